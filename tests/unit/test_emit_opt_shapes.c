/* Whole shapes to tune for. */
#include "support/failing_calls.h"
#include "support/specs.h"
#include "support/unit.h"

#define TIED                                                                                       \
    SPEC_WITH_SUMS("{'x': ['a + 3*b', '2*a + 1'], 'y': ['b', 2]}",                                 \
                   DIM("a", 0, 3, "'2*a + 1'") ", 'b': {'min': 1, 'max': 4, 'derived': [], "       \
                                               "'values': [1, 2, 4]}",                             \
                   "'a + 3*b'")

static dynshape_status emit_for(const dynshape_spec *spec, const dynshape_opt_shape *shapes,
                                size_t count, struct results *results) {
    const dynshape_emit_options options = {
        .size = sizeof options, .opt_shapes = shapes, .opt_shape_count = count};
    return dynshape_emit(spec, DYNSHAPE_TARGET_TRTEXEC, &options, results->findings,
                         &results->text);
}

static void shapes_are_taken_just_where_they_fit(void **state) {
    (void)state;
    dynshape_spec *spec = spec_or_fail(TIED);
    size_t taken = 0;
    for (int i = 0; i < 18 * 10 * 6 * 2; i++) {
        const int64_t x[] = {i % 18 - 1, i / 18 % 10 - 1};
        const int64_t y[] = {i / 180 % 6, 2 + i / 1080};
        int64_t bindings[2];
        const bool fits = dynshape_fits(spec, (dynshape_shape[]){{x, 2}, {y, 2}}, bindings);
        struct results results = {0};
        assert_int_equal(
            emit_for(spec, (dynshape_opt_shape[]){{"x", x, 2}, {"y", y, 2}}, 2, &results),
            fits ? DYNSHAPE_OK : DYNSHAPE_INVALID);
        char expected[64];
        (void)snprintf(expected, sizeof expected, "--optShapes=x:%dx%d,y:%dx2 ", (int)x[0],
                       (int)x[1], (int)y[0]);
        assert_true(!fits || strstr(results.text, expected));
        taken += fits;
        dynshape_free(results.text);
    }
    assert_int_equal(taken, 4 * 3);
    dynshape_spec_free(spec);
}

static dynshape_status emit_for_x(const struct subject *subject, struct results *results) {
    return emit_for(subject->spec, &(dynshape_opt_shape){"x", (int64_t[]){7, subject->flags}, 2}, 1,
                    results);
}

static void running_out_of_memory_is_reported(void **state) {
    (void)state;
    dynshape_spec *spec = spec_or_fail(TIED);
    struct subject subject = {.label = "opt shapes", .spec = spec, .flags = 3};
    assert_int_equal(fail_in_turn(emit_for_x, subject), DYNSHAPE_OK);
    subject.flags = 4;
    assert_int_equal(fail_in_turn(emit_for_x, subject), DYNSHAPE_INVALID);
    dynshape_spec_free(spec);
}

static void misuse_is_refused(void **state) {
    (void)state;
    dynshape_spec *spec = spec_or_fail(TIED);
    struct results results = {0};
    assert_int_equal(emit_for(spec, NULL, 1, &results), DYNSHAPE_MISUSE);
    assert_int_equal(emit_for(spec, &(dynshape_opt_shape){0}, 1, &results), DYNSHAPE_MISUSE);
    assert_int_equal(emit_for(spec, &(dynshape_opt_shape){"x", NULL, 2}, 1, &results),
                     DYNSHAPE_MISUSE);
    dynshape_spec_free(spec);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(shapes_are_taken_just_where_they_fit),
                                       cmocka_unit_test(running_out_of_memory_is_reported),
                                       cmocka_unit_test(misuse_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
