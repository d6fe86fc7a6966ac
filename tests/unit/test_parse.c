/* Each operator that PyTorch writes in a guard or in srepr, against the value that Python gives. */
#include "base/text.h"
#include "support/unit.h"
#include "symbolic/parse.h"

typedef const struct expr *parser(struct expr_reader *reader, const char *text);

struct example {
    const char *text;
    int64_t value; /* at a = 14 and b = 4 */
};

static const struct expr *read_letter(void *context, const char **cursor) {
    const struct expr *const *letters = context;
    return take(cursor, "a") ? letters[0] : take(cursor, "b") ? letters[1] : NULL;
}

static void check_examples(parser *parse, const struct example *examples, size_t count) {
    struct arena arena = {0};
    struct algebra algebra = {.arena = &arena};
    const struct expr *symbols[] = {expr_symbol(&algebra, "a", ROLE_DIM, EVERY_INTEGER),
                                    expr_symbol(&algebra, "b", ROLE_DIM, EVERY_SIZE)};
    const struct expr *numbers[] = {expr_integer(&algebra, 14), expr_integer(&algebra, 4)};
    for (size_t i = 0; i < count; i++) {
        const char *text = examples[i].text;
        struct expr_reader reader = {&algebra, read_letter, symbols, NULL};
        REQUIRE(parse(&reader, text) && reader.is_defined, "%s is not understood", text);
        reader.context = numbers;
        REQUIRE(expr_is_constant(parse(&reader, text), examples[i].value), "%s is misread", text);
        REQUIRE(expr_is_constant(reader.is_defined, 1), "%s is taken to raise", text);
    }
    arena_free(&arena);
}

static void guards_have_the_values_of_python(void **state) {
    (void)state;
    static const struct example examples[] = {
        {"a - b*2 + 1", 7},
        {"-a // b", -4},
        {"-a % b", 2},
        {"-b**2", -16},
        {"a + 1 & 7 == 7", 1},
        {"a / b > 3.4 and a / b < 3.6", 1},
        {"not a <= b or a != 14", 1},
        {"b < a >= 15", 0},
        {"a if b > 4 else b if a > 0 else 0", 4},
        {"Piecewise((a, b > 4), (b, True))", 4},
        {"min(a, b, 9) + max(a, b) + abs(b - a)", 28},
        {"torch.sym_min(a, b) - torch.sym_max(a, b)", -10},
        {"round(a / b) + round((a - b) / b)", 6},
        {"math.trunc(-a / b)", -3},
        {"math.floor(-a / b)", -4},
        {"math.ceil(0.3*torch.sym_float(a))", 5},
        {"math.trunc(math.sqrt(a)) + math.trunc(torch._sym_sqrt(b))", 5},
        {"math.floor(1e-01*a)", 1}};
    check_examples(parse_python, examples, COUNT_OF(examples));
}

#define A "Symbol('a', integer=True)"
#define B "Symbol('b', positive=True, integer=True)"
#define MINUS_A "Mul(Integer(-1), " A ")"

static void srepr_has_the_values_of_sympy(void **state) {
    (void)state;
    static const struct example examples[] = {
        {"Add(" A ", " B ", Integer(-1))", 17},
        {"Max(Integer(1), Min(" A ", " B ", Integer(9)))", 4},
        {"Pow(" B ", Integer(2))", 16},
        {"PowByNatural(" B ", Integer(3))", 64},
        {"FloorDiv(" MINUS_A ", " B ")", -4},
        {"CleanDiv(" A ", Integer(7))", 2},
        {"CeilDiv(" A ", " B ")", 4},
        {"Mod(" A ", " B ")", 2},
        {"PythonMod(" MINUS_A ", Integer(5))", 1},
        {"ModularIndexing(" A ", Integer(2), " B ")", 3},
        {"LShift(" A ", Integer(2))", 56},
        {"RShift(" A ", Integer(2))", 3},
        {"BitwiseFn_bitwise_and(" A ", Integer(7))", 6},
        {"TruncToInt(IntTrueDiv(" MINUS_A ", " B "))", -3},
        {"FloorToInt(FloatTrueDiv(ToFloat(" MINUS_A "), Float('4.0', precision=53)))", -4},
        {"CeilToInt(Mul(Float('0.29999999999999999', precision=53), ToFloat(" A ")))", 5},
        {"RoundToInt(IntTrueDiv(" A ", " B "))", 4},
        {"TruncToInt(TruncToFloat(OpaqueUnaryFn_sqrt(ToFloat(" A "))))", 3},
        {"TruncToInt(FloatPow(ToFloat(" B "), Float('0.5', precision=53)))", 2},
        {"Piecewise(ExprCondPair(" A ", Equality(" A ", " B ")), ExprCondPair(" B ", true))", 4},
        {"Where(Unequality(" A ", " B "), Identity(" A "), " B ")", 14},
        {"And(GreaterThan(" B ", Integer(4)), LessThan(" B ", Integer(4)))", 1},
        {"Or(StrictGreaterThan(" B ", Integer(4)), StrictLessThan(" B ", Integer(4)))", 0},
        {"Not(Equality(" A ", " B "))", 1}};
    check_examples(parse_srepr, examples, COUNT_OF(examples));
}

static void a_negative_power_of_zero_is_undefined(void **state) {
    (void)state;
    struct arena arena = {0};
    struct algebra algebra = {.arena = &arena};
    const struct expr *letters[] = {expr_symbol(&algebra, "a", ROLE_DIM, EVERY_SIZE), NULL};
    struct expr_reader reader = {&algebra, read_letter, letters, NULL};
    assert_non_null(parse_python(&reader, "a**-1 > 0.5"));
    assert_ptr_equal(reader.is_defined, expr_truth(letters[0]));
    assert_non_null(parse_srepr(&reader, "Pow(" A ", Integer(-1))"));
    assert_ptr_equal(reader.is_defined, expr_truth(letters[0]));
    assert_non_null(parse_python(&reader, "a**2 > 5"));
    assert_true(expr_is_constant(reader.is_defined, 1));
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(guards_have_the_values_of_python),
                                       cmocka_unit_test(srepr_has_the_values_of_sympy),
                                       cmocka_unit_test(a_negative_power_of_zero_is_undefined)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
