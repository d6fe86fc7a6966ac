/* How `verify` pairs a spec with a model's inputs. Each counterexample is held against `check`. */
#include "support/allocations.h"
#include "support/onnx_writer.h"
#include "support/specs.h"
#include "support/tiny_models.h"
#include "support/tiny_programs.h"
#include "support/unit.h"

#include <stdio.h>
#include <unistd.h>

#if defined(HAVE_NANOPB) && defined(HAVE_ISL) && defined(HAVE_LIBZIP)

#define AUTO "'_DimHint.AUTO'"
#define DYNAMIC "'_DimHint.DYNAMIC'"
#define N DIM("n", 2, 9, "")
#define M DIM("m", 2, 9, "")
#define INPUT(name, shape) onnx_input(name, ELEMENT_FLOAT32, shape)
#define OUTPUT(name) onnx_output(name, ELEMENT_FLOAT32, NULL)

struct example {
    const char *spec;
    const char *expected; /* the verdict, or "none"; the rules of errors; the counterexample */
    const char *words;    /* in a message or a help, or NULL */
    const char *names[3];
};

static dynshape_model *opened(struct buffer file) {
    char path[] = TINY_MODEL_PATH;
    dynshape_model *model = NULL;
    write_temporary(path, file.bytes, file.length);
    free(file.bytes);
    assert_int_equal(dynshape_model_open(path, NULL, NULL, &model), DYNSHAPE_OK);
    unlink(path);
    return model;
}

static void assert_accepted(const dynshape_spec *spec, const char *counterexample) {
    dynshape_inputs *inputs = inputs_or_fail(counterexample);
    REQUIRE(dynshape_check(spec, inputs, 0, NULL, NULL) == DYNSHAPE_OK, "check refuses %s",
            counterexample);
    dynshape_inputs_free(inputs);
}

static bool is_as_expected(dynshape_model *model, const dynshape_spec *spec,
                           const struct example *example) {
    static const char *const verdicts[] = {"undecided", "holds", "fails"};
    dynshape_verify_options options = {.size = sizeof options, .names = example->names};
    while (options.name_count < COUNT_OF(example->names) && example->names[options.name_count]) {
        options.name_count++;
    }
    dynshape_findings *findings = findings_or_fail();
    dynshape_proof *proof = NULL;
    struct buffer got = {0};
    struct buffer words = {0};
    const dynshape_status status = dynshape_verify(model, spec, &options, findings, &proof);
    assert_int_equal(status, proof && !proof->counterexample ? DYNSHAPE_OK : DYNSHAPE_INVALID);
    buffer_format(&got, "%s", proof ? verdicts[proof->verdict] : "none");
    buffer_format(&words, "\n");
    for (size_t i = 0; i < dynshape_findings_count(findings); i++) {
        const dynshape_finding *finding = dynshape_findings_get(findings, i);
        if (finding->rule->severity == DYNSHAPE_ERROR) {
            buffer_format(&got, " %s", finding->rule->name);
        }
        buffer_format(&words, "%s: %s; %s\n", finding->pointer, finding->message,
                      finding->help ? finding->help : "");
    }
    if (proof && proof->counterexample) {
        assert_accepted(spec, proof->counterexample);
        buffer_format(&got, " %s", proof->counterexample);
    }
    char *expected = with_double_quotes(example->expected);
    char *wanted = with_double_quotes(example->words ? example->words : "");
    const bool is_right = strcmp(got.bytes, expected) == 0 && strstr(words.bytes, wanted);
    if (!is_right) {
        print_error("%s\ngives %s%s", example->spec, got.bytes, words.bytes);
    }
    free(expected);
    free(wanted);
    free(got.bytes);
    free(words.bytes);
    dynshape_proof_free(proof);
    dynshape_findings_free(findings);
    return is_right;
}

static void verify_all(struct buffer file, const struct example *examples, size_t count) {
    dynshape_model *model = opened(file);
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++) {
        dynshape_spec *spec = spec_or_fail(examples[i].spec);
        wrong += !is_as_expected(model, spec, &examples[i]);
        dynshape_spec_free(spec);
    }
    dynshape_model_free(model);
    assert_int_equal(wrong, 0);
}

#define VERIFY_ALL(file, examples) verify_all(file, examples, COUNT_OF(examples))
#define CASE(spec, expected)                                                                       \
    {                                                                                              \
        spec, expected, NULL, {                                                                    \
            NULL                                                                                   \
        }                                                                                          \
    }
#define SAYS(spec, expected, words)                                                                \
    {                                                                                              \
        spec, expected, words, {                                                                   \
            NULL                                                                                   \
        }                                                                                          \
    }

static struct buffer adding(const char *a, const char *a_shape, const char *b,
                            const char *b_shape) {
    char operands[64];
    (void)snprintf(operands, sizeof operands, "%s,%s", a, b);
    return onnx_model(17, FIELDS(INPUT(a, a_shape), INPUT(b, b_shape),
                                 onnx_node("Add", operands, "sum", NO_FIELDS), OUTPUT("sum")));
}

static void flat_inputs_pair_by_name_or_in_order(void **state) {
    (void)state;
    static const struct example examples[] = {
        CASE(SPEC("{'mask': [3], 'image': ['n', 3]}", N), "holds"),
        CASE(SPEC("{'mask': [3], 'mode': null, 'more': [], 'image': ['n', 3]}", N), "holds"),
        CASE(SPEC("[['n', 3], [3]]", N), "holds"),
        CASE(SPEC("[['n', 3], null, [3]]", N), "holds"),
        CASE(SPEC("[['n', 3], null]", N), "holds"),
        CASE(SPEC("null", ""), "holds"),
        CASE(SPEC("[['n', 3], null, null]", N), "none structure-mismatch"),
        SAYS(SPEC("[['n', 3, null, " AUTO "], [3]]", N), "fails rank-mismatch [[2, 3, 0, 0], [3]]",
             "has rank 4 in the spec, [n, 3, null, _DimHint.AUTO], but"),
        CASE(SPEC("[]", ""), "fails structure-mismatch []"),
        CASE(SPEC("{}", ""), "fails structure-mismatch structure-mismatch {}"),
        CASE(SPEC("[['n', 3]]", N), "fails structure-mismatch [[2, 3]]"),
        SAYS(SPEC("{'imgae': ['n', 3], 'mask': [3]}", N),
             "fails structure-mismatch {'imgae': [2, 3], 'mask': [3]}",
             "did you mean 'image'? the model takes 'image', 'mask'; the spec has 'imgae', 'mask'"),
        SAYS(SPEC("{'image': [" DYNAMIC ", 3]}", ""), "fails structure-mismatch {'image': [0, 3]}",
             "lacks the model"),
        SAYS(SPEC("{'image': ['n'], 'mask': null}", N),
             "fails rank-mismatch {'image': [2], 'mask': null}", "/dynamic_shapes/image: "),
        CASE(SPEC("{'first': ['n', 3], 'second': [3]}", N),
             "fails structure-mismatch structure-mismatch structure-mismatch structure-mismatch "
             "{'first': [2, 3], 'second': [3]}"),
        {SPEC("{'a': [3], 'b': ['n', 3]}", N), "holds", NULL, {"mask", "image"}},
        {SPEC("[[3], ['n', 3]]", N), "none bad-option", "mean 'image'", {"mask", "imag"}},
        {SPEC("[[3], ['n', 3]]", N), "none bad-option", "1 name for 2", {"mask"}},
        {SPEC("[[3], [3]]", ""), "none structure-mismatch", "both", {"mask", "mask"}}};
    VERIFY_ALL(adding("image", "b,3", "mask", "3"), examples);
}

static void paths_are_joined_in_each_way(void **state) {
    (void)state;
    static const struct example nested[] = {
        CASE(SPEC("{'kv': [['n'], {'key': ['n']}]}", N), "holds"),
        CASE(SPEC("{'KV': [['n'], {'key': ['n']}], 'kv.1.key': null}", N),
             "fails structure-mismatch {'KV': [[2], {'key': [2]}], 'kv.1.key': null}"),
        CASE(SPEC("{'KV': [['n']], 'kv.1.key': ['n']}", N), "holds"),
        CASE(SPEC("{'kv': [['n']], 'kv_0': ['n'], 'kv.1.key': ['n']}", N),
             "none structure-mismatch")};
    VERIFY_ALL(adding("kv_0", "b", "kv.1.key", "b"), nested);
    static const struct example twice[] = {
        CASE(SPEC("{'kv': [[2]]}", ""), "none structure-mismatch")};
    VERIFY_ALL(adding("kv_0", "b", "kv.0", "b"), twice);
    static const struct example nulls[] = {
        CASE(SPEC("{'kv': [null, null, null]}", ""), "fails layer-fails {'kv': [[2], [3], null]}")};
    VERIFY_ALL(adding("kv_0", "2", "kv_1", "3"), nulls);
}

static void sizes_are_held_against_the_declaration(void **state) {
    (void)state;
    static const struct example examples[] = {
        SAYS(SPEC("{'x': [2, 4], 'y': [2, 3]}", ""),
             "fails size-mismatch {'x': [2, 4], 'y': [2, 3]}",
             "/dynamic_shapes/x/1: x axis 1 is 4 in the spec, but the model fixes that axis of 'x' "
             "at 3"),
        CASE(SPEC("{'x': [2, 'k'], 'y': [2, 3]}", DIM("k", 3, 4, "")),
             "fails size-mismatch {'x': [2, 4], 'y': [2, 3]}"),
        CASE(SPEC("{'x': [2, " DYNAMIC "], 'y': null}", ""),
             "fails size-mismatch {'x': [2, 4], 'y': [2, 3]}"),
        CASE(SPEC("{'x': [2, '_DimHint.DYNAMIC(max=3)'], 'y': null}", ""),
             "fails size-mismatch {'x': [2, 2], 'y': [2, 3]}"),
        CASE(SPEC("{'x': [2, '_DimHint.AUTO(min=5)'], 'y': null}", ""),
             "fails size-mismatch {'x': [2, 5], 'y': [2, 3]}"),
        CASE(SPEC("{'x': ['n', 3], 'y': [1, 3]}", N), "holds"),
        CASE(SPEC("{'x': [" DYNAMIC ", " AUTO "], 'y': ['n', null]}", N), "holds"),
        CASE(SPEC("{'x': [" DYNAMIC ", 3], 'y': [" AUTO ", 3]}", ""), "holds"),
        CASE(SPEC("{'x': ['n', 3], 'y': ['_DimHint.AUTO(max=8)', 3]}", N),
             "fails layer-fails {'x': [9, 3], 'y': [8, 3]}")};
    VERIFY_ALL(adding("x", "b,3", "y", "b,3"), examples);
    static const struct example unrelated[] = {
        CASE(SPEC("{'x': [4], 'y': [" AUTO "]}", ""), "undecided"),
        CASE(SPEC("{'x': [1], 'y': null}", ""), "holds")};
    VERIFY_ALL(adding("x", "a", "y", "?"), unrelated);
    static const struct example scalars[] = {
        CASE(SPEC("{'x': [4], 'y': []}", ""), "holds"),
        CASE(SPEC("{'x': [4], 'y': [4]}", ""), "holds"),
        CASE(SPEC("{'x': [4], 'y': [3]}", ""), "fails layer-fails {'x': [4], 'y': [3]}")};
    VERIFY_ALL(adding("x", "a", "y", ""), scalars);
}

static void an_integer_is_a_tensor_of_one_element(void **state) {
    (void)state;
    static const struct example examples[] = {
        CASE(SPEC("{'x': [4], 'i': '_DimHint.DYNAMIC(max=3)'}", ""), "holds"),
        CASE(SPEC("{'x': [4], 'i': '_DimHint.DYNAMIC(max=4)'}", ""), "undecided"),
        CASE(SPEC("[[4], '_DimHint.DYNAMIC(min=4, max=6)']", ""), "fails layer-fails [[4], 4]")};
    VERIFY_ALL(onnx_model(17, FIELDS(INPUT("x", "a"), onnx_input("i", ELEMENT_INT64, ""),
                                     onnx_node("Gather", "x,i", "y", NO_FIELDS), OUTPUT("y"))),
               examples);
}

static void an_unknown_rank_matters_only_if_it_is_read(void **state) {
    (void)state;
    static const struct example examples[] = {CASE(SPEC("{'x': [2], 'y': null}", ""), "undecided"),
                                              CASE(SPEC("{'x': [2], 'y': [5, 2]}", ""), "holds")};
    VERIFY_ALL(adding("x", "a", "y", NULL), examples);
    static const struct example unread[] = {CASE(SPEC("null", ""), "holds")};
    VERIFY_ALL(onnx_model(17, FIELDS(INPUT("x", "2"), INPUT("y", NULL), OUTPUT("x"))), unread);
}

static void an_input_with_an_initializer_may_be_left_out(void **state) {
    (void)state;
    static const struct example examples[] = {
        CASE(SPEC("{'x': [3]}", ""), "holds"), CASE(SPEC("[[3]]", ""), "holds"),
        CASE(SPEC("{'x': ['n'], 'bias': ['n']}", N), "holds"),
        CASE(SPEC("{'x': [2], 'bias': null}", ""), "fails layer-fails {'x': [2], 'bias': null}")};
    VERIFY_ALL(onnx_model(17, FIELDS(INPUT("x", "a"), INPUT("bias", "b"),
                                     onnx_initializer("bias", onnx_tensor(ELEMENT_FLOAT32, "3")),
                                     onnx_node("Add", "x,bias", "sum", NO_FIELDS), OUTPUT("sum"))),
               examples);
}

static struct buffer wrapped_input(const char *name, unsigned type_field, const char *shape) {
    const struct buffer element = message_field(1, onnx_tensor_type(ELEMENT_FLOAT32, shape));
    return message_field(
        11, FIELDS(string_field(1, name), message_field(2, message_field(type_field, element))));
}

static void sequences_and_optionals_are_inputs_too(void **state) {
    (void)state;
    enum { SEQUENCE = 4, OPTIONAL = 9 };
    static const struct example sequences[] = {
        CASE(SPEC("{'s': [['n', 3], [4, 3]]}", N), "holds"),
        CASE(SPEC("[[['n', 3], null]]", N), "holds"),
        CASE(SPEC("{'s': [null, null]}", ""), "holds"),
        CASE(SPEC("{'s': [[2, 3], [2, 4]]}", ""), "fails layer-fails {'s': [[2, 3], [2, 4]]}"),
        CASE(SPEC("{'s': [[2, 4], [2, 4]]}", ""), "holds"),
        CASE(SPEC("{'s': [[2], [2]]}", ""), "holds"),
        CASE(SPEC("{'s': []}", ""), "fails layer-fails {'s': []}"),
        CASE(SPEC("{'s': [2, 3]}", ""), "fails structure-mismatch {'s': [2, 3]}"),
        CASE(SPEC("{'s': null}", ""), "undecided")};
    VERIFY_ALL(onnx_model(17, FIELDS(wrapped_input("s", SEQUENCE, "b,3"),
                                     onnx_node("ConcatFromSequence", "s", "y", onnx_int("axis", 0)),
                                     OUTPUT("y"))),
               sequences);
    static const struct example optionals[] = {
        CASE(SPEC("{'x': [2], 'o': ['n']}", N), "holds"),
        CASE(SPEC("{'x': [2]}", ""), "fails layer-fails {'x': [2]}"),
        CASE(SPEC("[[2]]", ""), "fails layer-fails [[2]]"),
        CASE(SPEC("{'x': [2], 'o': null}", ""), "undecided")};
    VERIFY_ALL(
        onnx_model(18, FIELDS(INPUT("x", "2"), wrapped_input("o", OPTIONAL, "b"),
                              onnx_node("OptionalGetElement", "o", "y", NO_FIELDS), OUTPUT("y"))),
        optionals);
}

#define S(name) SREPR(SYMBOL(name))
#define CONSTANT_INPUT "{'constant_input': {'name': 'c', 'value': {'as_int': 3}}}"
#define OPEN(name) "'" name "': {'min_val': 2, 'max_val': null}"

/* f(d={"p": [a], "q": [b]}, rest=(count, constant)), in which count is a. */
static struct buffer tree_program(void) {
    return tiny_program_file((struct tiny_program){
        .names = "'d', 'rest'",
        .positional = DICT(KEY("p") "," KEY("q"), LEAF "," LEAF) "," TUPLE(LEAF "," LEAF),
        .inputs = USER_INPUT(TENSOR("p")) "," USER_INPUT(TENSOR("q")) "," USER_INPUT(
            NUMBER("int", "count")) "," CONSTANT_INPUT,
        .outputs = USER_OUTPUT(TENSOR("p")),
        .tensors = SHAPED("p", S("a")) "," SHAPED("q", FIXED(4)),
        .integers = "'count': " S("a"),
        .ranges = OPEN("a"),
        .guards = ""});
}

static void a_program_keeps_its_tree(void **state) {
    (void)state;
    static const struct example examples[] = {
        CASE(SPEC("{'rest': [" DYNAMIC ", null], 'd': {'q': [4], 'p': ['n']}}", N), "holds"),
        CASE(SPEC("[{'q': null, 'p': ['n']}, [null, " AUTO "]]", N), "holds"),
        CASE(SPEC("[null, [null, null]]", ""), "holds"),
        CASE(SPEC("null", ""), "holds"),
        CASE(SPEC("[null, [null, '_DimHint.AUTO(min=7)']]", ""), "undecided"),
        CASE(SPEC("[{'q': [5], 'p': ['n']}, null]", N),
             "fails size-mismatch [{'q': [5], 'p': [2]}, [2, null]]"),
        CASE(SPEC("[null, [null, " DYNAMIC "]]", ""),
             "fails size-mismatch [{'p': [2], 'q': [4]}, [2, null]]"),
        CASE(SPEC("[{'q': [4], 'p': ['n']}, ['_DimHint.DYNAMIC(max=8)', null]]", N),
             "fails guard-fails [{'q': [4], 'p': [9]}, [8, null]]"),
        SAYS(SPEC("{'d': null, 'rset': null}", ""),
             "fails structure-mismatch {'d': null, 'rset': null}", "did you mean 'rest'"),
        CASE(SPEC("[[[2], [4]], null]", ""), "fails structure-mismatch [[[2], [4]], null]"),
        CASE(SPEC("[null, [null]]", ""), "fails structure-mismatch [null, [0]]"),
        CASE(SPEC("[{'p': " AUTO ", 'q': []}, null]", ""),
             "fails structure-mismatch rank-mismatch [{'p': null, 'q': []}, null]"),
        CASE(SPEC("[null]", ""), "fails structure-mismatch [null]"),
        {SPEC("null", ""), "none bad-option", NULL, {"p"}}};
    VERIFY_ALL(tree_program(), examples);
}

/* f(t), where t has the sizes a + b, 2*a + 1, b and, with `is_tied`, a + 1. */
static struct buffer derived_program(const char *guards, bool is_tied) {
#define DERIVED_SIZES                                                                              \
    SREPR("Add(" SYMBOL("a") ", " SYMBOL("b") ")")                                                 \
    "," SREPR("Add(Mul(Integer(2), " SYMBOL("a") "), Integer(1))") "," S("b")
    return tiny_program_file((struct tiny_program){
        .names = "'t'",
        .inputs = USER_INPUT(TENSOR("t")),
        .outputs = USER_OUTPUT(TENSOR("t")),
        .tensors = is_tied
                       ? SHAPED("t", DERIVED_SIZES "," SREPR("Add(" SYMBOL("a") ", Integer(1))"))
                       : SHAPED("t", DERIVED_SIZES),
        .ranges = OPEN("a") "," OPEN("b"),
        .guards = guards});
}

static void derived_sizes_are_enforced_as_pytorch_does(void **state) {
    (void)state;
#define ODD DIM("n", 2, 9, "'2*n + 1'")
    static const struct example with_guards[] = {
        CASE(SPEC_WITH_SUMS("[['m + n', '2*n + 1', 'm']]", M "," ODD, "'m + n'"), "holds"),
        CASE(SPEC("[[" AUTO ", '2*n + 1', " DYNAMIC "]]", ODD), "holds"),
        CASE(SPEC("[[7, " AUTO ", 3]]", ""), "holds"),
        CASE(SPEC("[[7, 5, 3]]", ""), "fails guard-fails [[7, 5, 3]]"),
        CASE(SPEC("[[5, 6, 3]]", ""), "undecided")};
    VERIFY_ALL(derived_program("", false), with_guards);
    static const struct example without_guards[] = {
        CASE(SPEC("[[7, 5, 3]]", ""), "undecided"),
        CASE(SPEC("[[5, 6, 3]]", ""), "fails guard-fails [[5, 6, 3]]")};
    VERIFY_ALL(derived_program(NULL, false), without_guards);
    static const struct example tied[] = {
        CASE(SPEC("[[5, 5, 3, 3]]", ""), "holds"),
        CASE(SPEC("[[5, 6, 3, 3]]", ""), "fails guard-fails [[5, 6, 3, 3]]")};
    VERIFY_ALL(derived_program("", true), tied);
}

static void a_declaration_is_a_spec(void **state) {
    (void)state;
    dynshape_model *model = opened(adding("x", "?,x_0,3", "y:0", "2*h,?,3"));
    dynshape_findings *findings = findings_or_fail();
    dynshape_spec *spec = NULL;
    assert_int_equal(dynshape_model_spec(model, findings, &spec), DYNSHAPE_OK);
    assert_rules(findings, "", "the declaration");
    assert_spec_is(spec, SPEC("{'x': ['x_0_2', 'x_0', 3], 'y:0': ['2*h', 'y_0_1', 3]}",
                              DIM("h", 1, null, "'2*h'") "," DIM("x_0", 1, null, "") "," DIM(
                                  "x_0_2", 1, null, "") "," DIM("y_0_1", 1, null, "")));
    dynshape_proof *proof = NULL;
    assert_int_equal(dynshape_verify(model, spec, NULL, NULL, &proof), DYNSHAPE_INVALID);
    REQUIRE(proof && proof->counterexample, "there is no counterexample");
    assert_accepted(spec, proof->counterexample);
    dynshape_proof_free(proof);
    dynshape_spec_free(spec);
    dynshape_model_free(model);

    model = opened(tiny_program_file((struct tiny_program){.guards = ""}));
    assert_int_equal(dynshape_model_spec(model, findings, &spec), DYNSHAPE_OK);
    assert_spec_is(
        spec, SPEC("{'x': ['2*s0', 's1']}", DIM("s0", 3, 4, "'2*s0'") "," DIM("s1", 3, 9, "")));
    dynshape_spec_free(spec);
    assert_int_equal(dynshape_model_spec(NULL, findings, &spec), DYNSHAPE_MISUSE);
    dynshape_model_free(model);
    dynshape_findings_free(findings);
}

/* Fails each allocation in turn, and expects that to be said and nothing to leak. */
static void starve(dynshape_model *model, const char *quoted) {
    dynshape_spec *given = quoted ? spec_or_fail(quoted) : NULL;
    for (size_t failing = 1;; failing++) {
        dynshape_spec *declared = NULL;
        dynshape_proof *proof = NULL;
        watch_allocations(failing);
        const dynshape_status status = given ? dynshape_verify(model, given, NULL, NULL, &proof)
                                             : dynshape_model_spec(model, NULL, &declared);
        dynshape_proof_free(proof);
        dynshape_spec_free(declared);
        const struct allocation_counts counts = stop_watching_allocations();
        assert_int_equal(counts.live, 0);
        if (counts.attempts < failing) {
            break;
        }
        assert_int_equal(status, DYNSHAPE_NO_MEMORY);
    }
    dynshape_spec_free(given);
}

static void a_lack_of_memory_is_no_verdict(void **state) {
    (void)state;
    dynshape_model *model = opened(adding("x", "?,3", "y_0", "b,3"));
    starve(model, NULL);
    starve(model, SPEC("{'x': [1, 4], 'y': [null]}", ""));
    starve(model, SPEC("{'x': [1], 'z': [[2, 3]]}", ""));
    dynshape_model_free(model);
    model = opened(tree_program());
    starve(model, SPEC("[{'q': [5], 'p': ['n']}, [null, null]]", N));
    dynshape_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flat_inputs_pair_by_name_or_in_order),
        cmocka_unit_test(paths_are_joined_in_each_way),
        cmocka_unit_test(sizes_are_held_against_the_declaration),
        cmocka_unit_test(an_integer_is_a_tensor_of_one_element),
        cmocka_unit_test(an_unknown_rank_matters_only_if_it_is_read),
        cmocka_unit_test(an_input_with_an_initializer_may_be_left_out),
        cmocka_unit_test(sequences_and_optionals_are_inputs_too),
        cmocka_unit_test(a_program_keeps_its_tree),
        cmocka_unit_test(derived_sizes_are_enforced_as_pytorch_does),
        cmocka_unit_test(a_lack_of_memory_is_no_verdict),
        cmocka_unit_test(a_declaration_is_a_spec)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#else

static void pairing_is_skipped(void **state) {
    (void)state;
    print_message("pairing is skipped: this build lacks nanopb, libzip or isl\n");
    skip();
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(pairing_is_skipped)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#endif
