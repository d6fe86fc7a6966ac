#include "fuzz/properties.h"

#include "base/compiler.h"
#include "base/text.h"
#include "base/utf8.h"
#include "json/encoding.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void property_failed(const char *condition, const char *file, int line) {
    (void)fprintf(stderr, "%s:%d: property failed: %s\n", file, line, condition);
    abort();
}

struct bytes take_document(struct bytes *rest) {
    const char *end = memchr(rest->start, '\f', rest->length);
    const struct bytes first = {rest->start, end ? (size_t)(end - rest->start) : rest->length};
    const size_t taken = first.length + (end != NULL);
    *rest = (struct bytes){rest->start + taken, rest->length - taken};
    return first;
}

char *terminated(struct bytes bytes) {
    char *copy = calloc(bytes.length + 1, 1);
    EXPECT(copy);
    return memcpy(copy, bytes.start, bytes.length);
}

dynshape_findings *new_findings(void) {
    dynshape_findings *findings = NULL;
    EXPECT(dynshape_findings_new(&findings) == DYNSHAPE_OK);
    return findings;
}

size_t decoded_length(struct bytes document) {
    if (detect_encoding(document.start, document.length).encoding == ENCODING_UTF32) {
        return 0;
    }
    struct buffer decoded = {0};
    decode_text(document.start, document.length, &decoded);
    const size_t length = decoded.length;
    buffer_free(&decoded);
    return length;
}

/* The loops over bytes would only slow the fuzzer, and distract it, if they were traced. */
__attribute__((no_sanitize("coverage"))) static void expect_printable(const char *message,
                                                                      bool has_lines) {
    EXPECT(*message && utf8_is_valid_name(message));
    for (const char *at = message; *at; at++) {
        EXPECT(((unsigned char)*at >= ' ' && *at != '\x7F') || (has_lines && *at == '\n'));
    }
}

/* These give a counterexample and its sources on lines of their own. */
static bool is_on_proof(const char *rule) {
    static const char *const rules[] = {
        "layer-fails",   "guard-fails",    "output-mismatch", "structure-mismatch",
        "rank-mismatch", "size-mismatch",  "undecided-layer", "assumed-condition",
        "frozen-output", "lenient-runtime"};
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (equals(rule, rules[i])) {
            return true;
        }
    }
    return false;
}

static void expect_sound_finding(const dynshape_finding *finding, size_t length) {
    expect_printable(finding->message, is_on_proof(finding->rule->name));
    if (finding->help) {
        expect_printable(finding->help, false);
    }
    EXPECT(finding->pointer[0] == '\0' || finding->pointer[0] == '/');
    EXPECT(finding->offset <= length && finding->length <= length - finding->offset);
    if (finding->line) {
        EXPECT(finding->column >= 1 && finding->end_column >= finding->column);
        EXPECT((finding->line - 1) + (finding->column - 1) <= finding->offset);
        EXPECT(finding->end_column - finding->column <= finding->length);
    }
}

void expect_verdict(dynshape_status status, dynshape_findings *findings, size_t length) {
    const size_t count = dynshape_findings_count(findings);
    bool has_error = false;
    for (size_t i = 0; i < count; i++) {
        const dynshape_finding *finding = dynshape_findings_get(findings, i);
        has_error |= finding->rule->severity == DYNSHAPE_ERROR;
        expect_sound_finding(finding, length);
    }
    EXPECT(status == (has_error ? DYNSHAPE_INVALID : DYNSHAPE_OK));
    dynshape_findings_clear(findings);
}

void expect_outcome(dynshape_status status, const void *result, dynshape_findings *findings,
                    size_t length) {
    EXPECT((status == DYNSHAPE_OK) == (result != NULL));
    expect_verdict(status, findings, length);
}

dynshape_inputs *load_inputs(struct bytes text) {
    dynshape_findings *findings = new_findings();
    dynshape_inputs *inputs = NULL;
    const dynshape_status status =
        dynshape_inputs_load(text.start, text.length, NULL, findings, &inputs);
    expect_outcome(status, inputs, findings, decoded_length(text));
    dynshape_findings_free(findings);
    return inputs;
}

static void expect_no_change(const dynshape_spec *old_spec, const dynshape_spec *new_spec) {
    dynshape_difference *difference = NULL;
    EXPECT(dynshape_diff(old_spec, new_spec, &difference) == DYNSHAPE_OK);
    EXPECT(!dynshape_difference_change(difference, 0));
    dynshape_difference_free(difference);
}

void expect_same_meaning(const dynshape_spec *first, const dynshape_spec *second) {
    expect_no_change(first, second);
    expect_no_change(second, first);
}

void expect_round_trip(const dynshape_spec *spec) {
    char *dump = NULL;
    char *second_dump = NULL;
    dynshape_spec *loaded = NULL;
    EXPECT(dynshape_spec_dump(spec, &dump) == DYNSHAPE_OK);
    EXPECT(dynshape_spec_load(dump, strlen(dump), NULL, NULL, &loaded) == DYNSHAPE_OK);
    EXPECT(dynshape_spec_dump(loaded, &second_dump) == DYNSHAPE_OK);
    EXPECT(strcmp(dump, second_dump) == 0);
    expect_same_meaning(spec, loaded);
    dynshape_spec_free(loaded);
    dynshape_free(second_dump);
    dynshape_free(dump);
}
