#include "spec/node_flat_name.h"
#include "spec/spec.h"
#include "support/specs.h"
#include "support/unit.h"

static void a_leaf_is_named_in_each_style(void **state) {
    (void)state;
    static const char *const names[FLAT_STYLES] = {[FLAT_UNDERSCORES] = "Batch_Caf\xC3\xA9-RGB_1",
                                                   [FLAT_DOTS] = "Batch.Caf\xC3\xA9-RGB.1",
                                                   [FLAT_DYNAMO] = "batch_caf__rgb_1"};
    dynshape_spec *spec = spec_or_fail(SPEC("{'Batch': {'Caf\xC3\xA9-RGB': [[1], [2]]}}", ""));
    for (enum flat_style style = 0; style < FLAT_STYLES; style++) {
        struct buffer name = {0};
        assert_true(node_write_flat_name(&name, style, spec->slots[1]));
        assert_string_equal(buffer_text(&name), names[style]);
        assert_int_equal(flat_name_is_dynamo_spelling(names[style]), style == FLAT_DYNAMO);
        buffer_free(&name);
    }
    dynshape_spec_free(spec);
}

static void a_positional_argument_has_no_name(void **state) {
    (void)state;
    dynshape_spec *spec = spec_or_fail(SPEC("[{'key': [1]}]", ""));
    struct buffer name = {0};
    assert_false(node_write_flat_name(&name, FLAT_UNDERSCORES, spec->slots[0]));
    assert_string_equal(buffer_text(&name), "");
    buffer_free(&name);
    dynshape_spec_free(spec);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_leaf_is_named_in_each_style),
                                       cmocka_unit_test(a_positional_argument_has_no_name)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
