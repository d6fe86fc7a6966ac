/* The expression parser, alone and under the builder. The input is an expression over a, b and c.
 */
#include "base/utf8.h"
#include "fuzz/uses.h"
#include "spec/affine.h"

#include <stdlib.h>
#include <string.h>

/* The canonical spelling of what was parsed parses to the same. */
static void expect_canonical_form(int64_t a, int64_t b) {
    struct buffer text = {0};
    affine_write_term(&text, 0, a, "a");
    affine_write_constant(&text, 1, b);
    int64_t second_a = 0;
    int64_t second_b = 0;
    EXPECT(dynshape_parse_derived(buffer_text(&text), "a", NULL, &second_a, &second_b) ==
           DYNSHAPE_OK);
    EXPECT(a > 0 && a == second_a && b == second_b);
    buffer_free(&text);
}

static void expect_sound_build(const char *expression, dynshape_findings *findings) {
    static const struct {
        const char *name;
        dynshape_range range;
    } dims[] = {{"a", {2, 9}}, {"b", {0, DYNSHAPE_UNBOUNDED}}, {"c", {1, INT64_MAX / 4}}};
    dynshape_builder *builder = NULL;
    EXPECT(dynshape_builder_new(&builder) == DYNSHAPE_OK);
    for (size_t i = 0; i < sizeof dims / sizeof *dims; i++) {
        dynshape_add_dim(builder, dims[i].name, dims[i].range.min, dims[i].range.max);
    }
    dynshape_begin_dict(builder, NULL);
    dynshape_begin_tensor(builder, "x");
    dynshape_add_axis(builder, expression);
    for (size_t i = 0; i < sizeof dims / sizeof *dims; i++) {
        dynshape_add_axis(builder, dims[i].name);
    }
    dynshape_end(builder);
    dynshape_end(builder);
    dynshape_spec *spec = NULL;
    const dynshape_status status = dynshape_builder_finish(builder, findings, &spec);
    dynshape_builder_free(builder);
    expect_outcome(status, spec, findings, 0);
    if (spec) {
        expect_round_trip(spec);
        expect_usable(spec, NULL, 0);
    }
    dynshape_spec_free(spec);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = terminated((struct bytes){(const char *)data, size});
    dynshape_findings *findings = new_findings();
    int64_t a = 0;
    int64_t b = 0;
    const dynshape_status status = dynshape_parse_derived(text, "a", findings, &a, &b);
    if (utf8_is_valid_name(text)) {
        expect_verdict(status, findings, strlen(text));
        expect_sound_build(text, findings);
    } else {
        EXPECT(status == DYNSHAPE_MISUSE);
    }
    if (status == DYNSHAPE_OK) {
        expect_canonical_form(a, b);
    }
    dynshape_findings_free(findings);
    free(text);
    return 0;
}
