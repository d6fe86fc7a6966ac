/* The registry's C API, and the list in the docs. */
#include "ops/quantized.h"
#include "support/shell.h"
#include "support/unit.h"

#include <dynshape/dynshape.h>

static void the_docs_list_every_operator(void **state) {
    (void)state;
    assert_true(put_build_on_path());
    run_or_fail("dynshape ops --format markdown | diff docs/operators.md - ||"
                "{ echo 'Run make manual'; false; }");
}

static void each_operator_and_quantized_form_is_found_by_its_name(void **state) {
    (void)state;
    const char *name = NULL;
    size_t forms = 0;
    for (size_t i = 0; (name = dynshape_op_name(NULL, i, NULL)); i++) {
        dynshape_op *op = NULL;
        assert_int_equal(dynshape_op_find(NULL, name, NULL, &op), DYNSHAPE_OK);
        assert_string_equal(op->name, name);
        assert_true(!op->simulated || (op->quantizable && op->weights[0]));
        for (const char *const *each = op->quantized_forms; *each; each++, forms++) {
            dynshape_op *form = NULL;
            assert_int_equal(dynshape_op_find(NULL, *each, NULL, &form), DYNSHAPE_OK);
            assert_true(form->quantized || strcmp(form->name, name) == 0);
            dynshape_op_free(form);
        }
        dynshape_op_free(op);
    }
    assert_true(forms > 0);
}

static void weights_are_where_the_runtimes_take_them(void **state) {
    (void)state;
    static const struct {
        const char *name;
        struct weight_positions expected;
    } cases[] = {{"Conv", {1, 2}},
                 {"Gemm", {1, 2}},
                 {"MatMul", {1, NO_POSITION}},
                 {"ConvInteger", {1, NO_POSITION}},
                 {"MatMulInteger", {1, NO_POSITION}},
                 {"QLinearConv", {3, 8}},
                 {"QLinearMatMul", {3, NO_POSITION}},
                 {"com.microsoft::QGemm", {3, 6}},
                 {"com.microsoft::MatMulNBits", {1, 5}},
                 {"com.microsoft::DynamicQuantizeMatMul", {1, 4}},
                 {"com.microsoft::MatMulIntegerToFloat", {1, 6}},
                 {"aten::addmm", {2, 0}},
                 {"aten::linear", {1, 2}},
                 {"Add", {NO_POSITION, NO_POSITION}}};
    struct arena arena = {0};
    struct map ops = {0};
    index_ops(&ops, &arena);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct weight_positions found =
            weight_positions(cases[i].name, map_get(&ops, cases[i].name));
        REQUIRE(found.weight == cases[i].expected.weight && found.bias == cases[i].expected.bias,
                "%s", cases[i].name);
    }
    arena_free(&arena);
}

static void misuse_is_refused(void **state) {
    (void)state;
    dynshape_ops *ops = NULL;
    dynshape_op *op = NULL;
    dynshape_op_result *result = NULL;
    assert_int_equal(dynshape_ops_load(NULL, 2, NULL, NULL, &ops), DYNSHAPE_MISUSE);
    assert_int_equal(dynshape_ops_load("{}", 2, NULL, NULL, NULL), DYNSHAPE_MISUSE);
    assert_int_equal(dynshape_op_find(NULL, NULL, NULL, &op), DYNSHAPE_MISUSE);
    assert_int_equal(
        dynshape_op_apply(NULL, "Relu", &(dynshape_op_arguments){.size = 1}, NULL, &result),
        DYNSHAPE_MISUSE);
    assert_int_equal(dynshape_op_apply(NULL, "Relu", NULL, NULL, &result), DYNSHAPE_INVALID);
    assert_null(result);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_docs_list_every_operator),
        cmocka_unit_test(each_operator_and_quantized_form_is_found_by_its_name),
        cmocka_unit_test(weights_are_where_the_runtimes_take_them),
        cmocka_unit_test(misuse_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
