/* Logs of torch.export. The input is a log, and then perhaps a form feed and the spec to refine. */
#include "fuzz/properties.h"

#include <string.h>

static const char USUAL_SPEC[] =
    "{\"dynamic_shapes\": {\"x\": [\"a\", \"b\", \"2*a + 1\", \"_DimHint.AUTO\"],"
    "  \"y\": [[\"c\", \"a + c\", 3], [\"d\", \"4*e - 4\", \"b + 2*d\"]]},"
    " \"dims\": {\"a\": {\"min\": 1, \"max\": 64, \"derived\": [\"2*a + 1\"]},"
    "  \"b\": {\"min\": 0, \"max\": null, \"derived\": []},"
    "  \"c\": {\"min\": 2, \"max\": 4096, \"derived\": []},"
    "  \"d\": {\"min\": 0, \"max\": null, \"derived\": []},"
    "  \"e\": {\"min\": 1, \"max\": 8, \"derived\": [\"4*e - 4\"]}},"
    " \"sums\": [\"a + c\", \"b + 2*d\"]}";

/* A spec and its refinement differ a little, which is when dynshape_diff has most to work out. */
static void expect_true_counterexample(const dynshape_spec *old_spec,
                                       const dynshape_spec *new_spec) {
    dynshape_difference *difference = NULL;
    EXPECT(dynshape_diff(old_spec, new_spec, &difference) == DYNSHAPE_OK);
    const char *json = dynshape_difference_counterexample(difference);
    if (json) {
        dynshape_inputs *inputs = load_inputs((struct bytes){json, strlen(json)});
        EXPECT(dynshape_check(old_spec, inputs, 0, NULL, NULL) == DYNSHAPE_OK);
        EXPECT(dynshape_check(new_spec, inputs, 0, NULL, NULL) == DYNSHAPE_INVALID);
        dynshape_inputs_free(inputs);
    }
    dynshape_difference_free(difference);
}

static void expect_sound_refinement(const dynshape_spec *spec, struct bytes log) {
    dynshape_findings *findings = new_findings();
    dynshape_spec *refined = NULL;
    char *changes = NULL;
    const dynshape_status status =
        dynshape_refine(spec, log.start, log.length, NULL, findings, &refined, &changes);
    expect_outcome(status, refined, findings, decoded_length(log));
    EXPECT((changes != NULL) == (refined != NULL));
    if (refined) {
        expect_round_trip(refined);
        expect_true_counterexample(spec, refined);
        expect_true_counterexample(refined, spec);
    }
    dynshape_free(changes);
    dynshape_spec_free(refined);
    dynshape_findings_free(findings);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static dynshape_spec *usual;
    if (!usual) {
        EXPECT(dynshape_spec_load(USUAL_SPEC, strlen(USUAL_SPEC), NULL, NULL, &usual) ==
               DYNSHAPE_OK);
    }
    struct bytes rest = {(const char *)data, size};
    const struct bytes log = take_document(&rest);
    dynshape_spec *given = NULL;
    if (rest.length) {
        dynshape_spec_load(rest.start, rest.length, NULL, NULL, &given);
    }
    expect_sound_refinement(given ? given : usual, log);
    dynshape_spec_free(given);
    return 0;
}
