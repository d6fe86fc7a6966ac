/* Loading and comparing specs. A `quoted` parameter is JSON with ' in place of ", which keeps
 * tables readable. Returned text is the caller's to free. */
#ifndef SUPPORT_SPECS_H
#define SUPPORT_SPECS_H

#include <dynshape/dynshape.h>

/* Pieces of quoted JSON. */
#define SPEC(tree, dims) "{'dynamic_shapes': " tree ", 'dims': {" dims "}}"
#define SPEC_WITH_SUMS(tree, dims, sums)                                                           \
    "{'dynamic_shapes': " tree ", 'dims': {" dims "}, 'sums': [" sums "]}"
#define DIM(name, min, max, derived)                                                               \
    "'" name "': {'min': " #min ", 'max': " #max ", 'derived': [" derived "]}"

/* All that a call which makes a spec gives back. */
struct outcome {
    dynshape_status status;
    dynshape_findings *findings;
    dynshape_spec *spec;
};

char *with_double_quotes(const char *quoted);

/* The rules of the findings, in order, with a space between them. */
char *joined_rule_names(const dynshape_findings *findings);

dynshape_findings *findings_or_fail(void);
const dynshape_finding *finding_or_fail(const dynshape_findings *findings, size_t index);
dynshape_spec *spec_or_fail(const char *quoted);
dynshape_inputs *inputs_or_fail(const char *quoted);

/* Free the result with dynshape_free. */
char *dump_or_fail(const dynshape_spec *spec);

struct outcome outcome_of_bytes(const char *bytes, size_t length);
struct outcome outcome_of(const char *quoted);
void outcome_free(struct outcome *outcome);

/* In these, `label` names the case if it fails, and `rules` is as from joined_rule_names. */
void assert_rules(const dynshape_findings *findings, const char *rules, const char *label);

/* Either there is a spec and no error, or an error and no spec. */
void assert_all_or_nothing(const struct outcome *outcome, const char *label);

/* Both of the above. */
void assert_outcome(const struct outcome *outcome, const char *rules, const char *label);

void assert_load_draws(const char *quoted, const char *rules);

/* The two dump to the same text. */
void assert_spec_is(const dynshape_spec *spec, const char *quoted);

#endif
