/* Fails each allocation in turn, for flat names and trtexec command lines.
 *
 * This test is linked with an arena that calls malloc for every allocation. */
#include "support/allocations.h"
#include "support/failing_calls.h"
#include "support/specs.h"
#include "support/unit.h"

static const char nested[] = "{\"dynamic_shapes\": {\"kv\": [{\"K\": [\"b\"], \"v\": [\"b\"]}]},"
                             " \"dims\": {\"b\": {\"min\": 1, \"max\": 4, \"derived\": []}}}";

/* The spec is loaded anew, as it keeps its index of names. */
static dynshape_status check(const struct subject *subject, struct results *results) {
    dynshape_spec *spec = NULL;
    dynshape_status status = dynshape_spec_load(nested, strlen(nested), "name", NULL, &spec);
    if (status == DYNSHAPE_OK) {
        status = dynshape_check(spec, subject->example, 0, results->findings, NULL);
    }
    dynshape_spec_free(spec);
    return status;
}

static dynshape_status complete(const struct subject *subject, struct results *results) {
    return dynshape_complete_draft(nested, strlen(nested), "name", subject->example,
                                   DYNSHAPE_TORCH_EXACT, results->findings, &results->spec);
}

static dynshape_status import(const struct subject *subject, struct results *results) {
    return dynshape_import(subject->text, NULL, results->findings, &results->spec);
}

static void pairing_flat_names(void **state) {
    (void)state;
    dynshape_inputs *good = inputs_or_fail("{'kv_0_k': [2], 'kv.0.v': [2]}");
    dynshape_inputs *misspelt = inputs_or_fail("{'kv_0_k': [2], 'kv_0_w': [2]}");
    assert_int_equal(fail_in_turn(check, (struct subject){"good", .example = good}), DYNSHAPE_OK);
    assert_int_equal(fail_in_turn(complete, (struct subject){"draft", .example = good}),
                     DYNSHAPE_OK);
    assert_int_equal(fail_in_turn(check, (struct subject){"misspelt", .example = misspelt}),
                     DYNSHAPE_INVALID);
    dynshape_inputs_free(good);
    dynshape_inputs_free(misspelt);
}

static void importing_a_profile(void **state) {
    (void)state;
    const struct subject subject = {"profile", .text = "tests/fuzz/corpus/config/trtexec.txt"};
    assert_int_equal(fail_in_turn(import, subject), DYNSHAPE_OK);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(pairing_flat_names),
                                       cmocka_unit_test(importing_a_profile)};
    watch_cjson();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
