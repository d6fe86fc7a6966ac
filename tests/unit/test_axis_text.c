/* What the name of an axis in ONNX or a config stands for. */
#include "graph/axis_text.h"
#include "support/unit.h"
#include "symbolic/print.h"

/* `size` is as it prints, which is "?" if there is none. */
static void assert_axis(const char *text, const char *size, size_t symbol_count, bool keeps_text) {
    struct model model;
    struct buffer printed = {0};
    model_start(&model, MODEL_ONNX);
    const struct stored_axis axis = axis_from_text(&model, text);
    expr_write(&printed, axis.size);
    assert_string_equal(buffer_text(&printed), size);
    assert_ptr_equal(axis.text, keeps_text ? text : NULL);
    if (axis.size) {
        assert_int_equal(model.symbol_count, symbol_count);
    }
    buffer_free(&printed);
    model_free(&model);
}

static void formulas_are_expressions(void **state) {
    (void)state;
    assert_axis("8", "8", 0, false);
    assert_axis("2*4", "8", 0, true);
    assert_axis("(1 + n)*2", "2*n + 2", 1, true);
    assert_axis("größe//2", "größe // 2", 1, true);
    assert_axis("past+seq", "past + seq", 2, true);
    assert_axis("Max(0, n)", "n", 1, true);
}

static void other_names_are_one_symbol(void **state) {
    (void)state;
    static const char *const names[] = {
        "n",  "batch size", "True", "rows or columns", "a<b", "1.5", "(n", "n)",
        "n+", "h×w + 1",    "n+01", "Dim.n",           "f(n)"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_axis(names[i], names[i], 1, true);
    }
}

static void what_is_not_understood_keeps_its_text(void **state) {
    (void)state;
    static const char *const texts[] = {"n^2",      "n/2",      "row-row",
                                        "Mod(n, 2", "Dim.AUTO", "_DimHint.DYNAMIC(min=2)"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_axis(texts[i], "?", 0, true);
    }
}

static void placeholders_are_nothing(void **state) {
    (void)state;
    static const char *const texts[] = {"", "?", "-1", "None", "<unknown>", "unk"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_axis(texts[i], "?", 0, false);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(formulas_are_expressions),
                                       cmocka_unit_test(other_names_are_one_symbol),
                                       cmocka_unit_test(what_is_not_understood_keeps_its_text),
                                       cmocka_unit_test(placeholders_are_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
