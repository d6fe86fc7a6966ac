/* Drafts and inputs. The input is a draft, which may be a whole spec, a form feed, and inputs. */
#include "fuzz/uses.h"

static void expect_sound_completion(struct bytes draft, const dynshape_inputs *example,
                                    unsigned flags, size_t length) {
    dynshape_findings *findings = new_findings();
    dynshape_spec *spec = NULL;
    const dynshape_status status =
        dynshape_complete_draft(draft.start, draft.length, NULL, example, flags, findings, &spec);
    expect_outcome(status, spec, findings, length);
    if (spec) {
        expect_round_trip(spec);
        EXPECT(flags || dynshape_check(spec, example, 0, NULL, NULL) == DYNSHAPE_OK);
    }
    dynshape_spec_free(spec);
    dynshape_findings_free(findings);
}

static void expect_sound_check(struct bytes text, const dynshape_inputs *example, size_t length) {
    dynshape_spec *spec = NULL;
    if (dynshape_spec_load(text.start, text.length, NULL, NULL, &spec) != DYNSHAPE_OK) {
        return;
    }
    dynshape_findings *findings = new_findings();
    const dynshape_status status =
        dynshape_check(spec, example, DYNSHAPE_CHECK_TRACING, findings, NULL);
    expect_verdict(status, findings, length);
    EXPECT(dynshape_check(spec, example, 0, NULL, NULL) == status);
    expect_usable(spec, example, length);
    dynshape_findings_free(findings);
    dynshape_spec_free(spec);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct bytes rest = {(const char *)data, size};
    const struct bytes draft = take_document(&rest);
    dynshape_inputs *example = load_inputs(rest);
    if (example) {
        /* A finding may lie in either document. */
        const size_t draft_length = decoded_length(draft);
        const size_t inputs_length = decoded_length(rest);
        const size_t length = draft_length > inputs_length ? draft_length : inputs_length;
        expect_sound_completion(draft, example, 0, length);
        expect_sound_completion(draft, example, DYNSHAPE_TORCH_EXACT, length);
        expect_sound_check(draft, example, length);
    }
    dynshape_inputs_free(example);
    return 0;
}
