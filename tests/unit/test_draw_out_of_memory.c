/* Fails each allocation of drawing a model in turn, and checks the call's contract.
 *
 * This test is linked with an arena that calls malloc for every allocation. */
#include "support/allocations.h"
#include "support/failing_calls.h"
#include "support/specs.h"
#include "support/unit.h"

static dynshape_status draw(const struct subject *subject, struct results *results) {
    dynshape_model *model = NULL;
    char *bytes = NULL;
    size_t length = 0;
    dynshape_status status = dynshape_model_open(subject->text, NULL, results->findings, &model);
    if (model) {
        status = dynshape_draw(model, subject->spec, (dynshape_drawing_form)subject->flags, NULL,
                               results->findings, &bytes, &length);
    }
    assert_int_equal(bytes != NULL, status == DYNSHAPE_OK);
    if (bytes) {
        assert_int_equal(fwrite(bytes, 1, length, results->record), length);
    }
    dynshape_free(bytes);
    dynshape_model_free(model);
    return status;
}

static void fail_in_each_form(const char *path, const char *json) {
    dynshape_spec *spec = spec_or_fail(json);
    for (unsigned form = DYNSHAPE_DRAW_TABLE; form <= DYNSHAPE_DRAW_TENSORBOARD; form++) {
        assert_int_equal(
            fail_in_turn(draw, (struct subject){.text = path, .spec = spec, .flags = form}),
            DYNSHAPE_OK);
    }
    dynshape_spec_free(spec);
}

static void a_model_with_modules_that_fails(void **state) {
    (void)state;
    fail_in_each_form("examples/unet.onnx", SPEC("[[1, 3, 20, 8]]", ""));
}

static void shape_arithmetic_and_an_unknown_operator(void **state) {
    (void)state;
    fail_in_each_form("examples/positions.onnx", SPEC("[[1, 'n']]", DIM("n", 1, 512, "")));
    fail_in_each_form("examples/custom.onnx", SPEC("[['n']]", DIM("n", 1, 256, "")));
}

static void a_pt2(void **state) {
    (void)state;
    fail_in_each_form("examples/pairs.pt2", SPEC("[[8]]", ""));
}

static void misuse(void **state) {
    (void)state;
    dynshape_spec *spec = spec_or_fail(SPEC("[[1, 1, 8]]", ""));
    dynshape_model *model = NULL;
    char *bytes = NULL;
    const dynshape_draw_options unsized = {0};
    assert_int_equal(dynshape_model_open("examples/pool.onnx", NULL, NULL, &model), DYNSHAPE_OK);
    assert_int_equal(dynshape_draw(NULL, spec, DYNSHAPE_DRAW_DOT, NULL, NULL, &bytes, NULL),
                     DYNSHAPE_MISUSE);
    assert_int_equal(dynshape_draw(model, NULL, DYNSHAPE_DRAW_DOT, NULL, NULL, &bytes, NULL),
                     DYNSHAPE_MISUSE);
    assert_int_equal(dynshape_draw(model, spec, DYNSHAPE_DRAW_DOT, &unsized, NULL, &bytes, NULL),
                     DYNSHAPE_MISUSE);
    assert_int_equal(dynshape_draw(model, spec, DYNSHAPE_DRAW_DOT, NULL, NULL, NULL, NULL),
                     DYNSHAPE_MISUSE);
    assert_int_equal(dynshape_draw(model, spec, DYNSHAPE_DRAW_DOT, NULL, NULL, &bytes, NULL),
                     DYNSHAPE_OK);
    assert_non_null(strstr(bytes, "digraph"));
    dynshape_free(bytes);
    dynshape_model_free(model);
    dynshape_spec_free(spec);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_model_with_modules_that_fails),
                                       cmocka_unit_test(shape_arithmetic_and_an_unknown_operator),
                                       cmocka_unit_test(a_pt2), cmocka_unit_test(misuse)};
    watch_cjson();
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    print_message("%zu allocations were failed in turn.\n", failed_allocation_count());
    return failures;
}
