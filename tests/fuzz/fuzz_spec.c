/* The JSON scan, the loader and dynshape_fix. The input is a spec. */
#include "fuzz/uses.h"

#include <string.h>

/* `spec` is what the text loads as, or NULL. */
static void expect_sound_fix(struct bytes text, const dynshape_spec *spec,
                             dynshape_findings *findings) {
    char *fixed = NULL;
    size_t count = 0;
    const dynshape_status status =
        dynshape_fix(text.start, text.length, NULL, findings, &fixed, &count);
    EXPECT((fixed != NULL) == (count > 0));
    EXPECT(!spec || status == DYNSHAPE_OK);
    const struct bytes mended = fixed ? (struct bytes){fixed, strlen(fixed)} : text;
    expect_verdict(status, findings, decoded_length(mended));
    if (!fixed) {
        return;
    }
    char *fixed_again = NULL;
    EXPECT(dynshape_fix(fixed, mended.length, NULL, NULL, &fixed_again, NULL) == status);
    EXPECT(!fixed_again);
    dynshape_spec *fixed_spec = NULL;
    EXPECT(dynshape_spec_load(fixed, mended.length, NULL, NULL, &fixed_spec) == status);
    if (spec) {
        expect_same_meaning(spec, fixed_spec);
    }
    dynshape_spec_free(fixed_spec);
    dynshape_free(fixed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const struct bytes text = {(const char *)data, size};
    const size_t length = decoded_length(text);
    dynshape_findings *findings = new_findings();
    dynshape_spec *spec = NULL;
    const dynshape_status status = dynshape_spec_load(text.start, size, NULL, findings, &spec);
    expect_outcome(status, spec, findings, length);
    expect_sound_fix(text, spec, findings);
    if (spec) {
        expect_round_trip(spec);
        expect_usable(spec, NULL, length);
    }
    dynshape_spec_free(spec);
    dynshape_findings_free(findings);
    return 0;
}
