/* Fails each allocation of opening a model and verifying it in turn. isl's own are not among them.
 *
 * This test is linked with an arena that calls malloc for every allocation. */
#include "support/allocations.h"
#include "support/failing_calls.h"
#include "support/specs.h"
#include "support/unit.h"

static dynshape_status fail_on(const char *path, const char *json) {
    dynshape_spec *spec = spec_or_fail(json);
    const dynshape_status status =
        fail_in_turn(open_and_verify, (struct subject){.text = path, .spec = spec});
    dynshape_spec_free(spec);
    return status;
}

static void models_that_hold(void **state) {
    (void)state;
    assert_int_equal(fail_on("examples/positions.onnx", SPEC("[[1, 'n']]", DIM("n", 1, 512, ""))),
                     DYNSHAPE_OK);
    assert_int_equal(fail_on("examples/pool.onnx", SPEC("[[1, 1, 'n']]", DIM("n", 1, 8, ""))),
                     DYNSHAPE_OK);
}

static void models_that_fail(void **state) {
    (void)state;
    assert_int_equal(fail_on("examples/positions.onnx", SPEC("[[1, 'n']]", DIM("n", 500, 520, ""))),
                     DYNSHAPE_INVALID);
    assert_int_equal(fail_on("examples/unet.onnx", SPEC("[[1, 3, 'n', 8]]", DIM("n", 8, 24, ""))),
                     DYNSHAPE_INVALID);
    assert_int_equal(fail_on("examples/pool.onnx", SPEC("{'other': [1]}", "")), DYNSHAPE_INVALID);
}

static void models_that_are_undecided(void **state) {
    (void)state;
    assert_int_equal(fail_on("examples/custom.onnx", SPEC("[['n']]", DIM("n", 1, 256, ""))),
                     DYNSHAPE_OK);
    assert_int_equal(fail_on("examples/positions.onnx", SPEC("[[1, '_DimHint.DYNAMIC']]", "")),
                     DYNSHAPE_OK);
}

static void a_pt2(void **state) {
    (void)state;
    fail_on("examples/pairs.pt2", SPEC("[['n']]", DIM("n", 8, 16, "")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(models_that_hold), cmocka_unit_test(models_that_fail),
        cmocka_unit_test(models_that_are_undecided), cmocka_unit_test(a_pt2)};
    watch_cjson();
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    print_message("%zu allocations were failed in turn.\n", failed_allocation_count());
    return failures;
}
