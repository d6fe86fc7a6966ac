/* Declared rules, and the arguments of `ops`. The input is a rules file, a graph as text, and then
 * lines: an operator's name, a shape for each line that begins with a capital, and attributes. */
#include "fuzz/proving.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_WORDS = 16 };

static void expect_applied(const dynshape_ops *ops, struct bytes lines) {
    char *text = terminated(lines);
    char *rest = NULL;
    const char *name = strtok_r(text, "\n", &rest);
    const char *words[2][MOST_WORDS + 1] = {{0}};
    size_t counts[2] = {0};
    for (size_t i = 0; name && i < MOST_WORDS; i++) {
        const char *word = strtok_r(NULL, "\n", &rest);
        const bool is_shape = word && *word >= 'A' && *word <= 'Z';
        words[is_shape][counts[is_shape]++] = word;
    }
    if (name) {
        const dynshape_op_arguments arguments = {
            .size = sizeof arguments, .shapes = words[true], .attributes = words[false]};
        dynshape_findings *findings = new_findings();
        dynshape_op_result *result = NULL;
        const dynshape_status status = dynshape_op_apply(ops, name, &arguments, findings, &result);
        expect_verdict(status, findings, 0);
        EXPECT((status == DYNSHAPE_OK) == (result && result->verdict != DYNSHAPE_OP_REFUSES));
        dynshape_op_result_free(result);
        dynshape_findings_free(findings);
    }
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct bytes rest = {(const char *)data, size};
    const struct bytes rules = take_document(&rest);
    dynshape_findings *findings = new_findings();
    dynshape_ops *ops = NULL;
    const dynshape_status status =
        dynshape_ops_load(rules.start, rules.length, NULL, findings, &ops);
    expect_outcome(status, ops, findings, decoded_length(rules));
    expect_proofs_of_text(take_document(&rest), (struct bytes){"", 0}, ops);
    expect_applied(ops, rest);
    dynshape_ops_free(ops);
    dynshape_findings_free(findings);
    return 0;
}
