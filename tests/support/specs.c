#include "support/specs.h"

#include "base/buffer.h"
#include "support/unit.h"

char *with_double_quotes(const char *quoted) {
    char *json = strdup(quoted);
    REQUIRE(json, "no memory for %.300s", quoted);
    for (char *at = json; *at; at++) {
        if (*at == '\'') {
            *at = '"';
        }
    }
    return json;
}

char *joined_rule_names(const dynshape_findings *findings) {
    struct buffer names = {0};
    assert_true(buffer_reserve(&names, 0));
    for (size_t i = 0; i < dynshape_findings_count(findings); i++) {
        buffer_format(&names, "%s%s", i ? " " : "", finding_or_fail(findings, i)->rule->name);
    }
    return names.bytes;
}

dynshape_findings *findings_or_fail(void) {
    dynshape_findings *findings = NULL;
    assert_int_equal(dynshape_findings_new(&findings), DYNSHAPE_OK);
    return findings;
}

const dynshape_finding *finding_or_fail(const dynshape_findings *findings, size_t index) {
    const dynshape_finding *finding = dynshape_findings_get(findings, index);
    REQUIRE(finding, "there is no finding %zu", index);
    return finding;
}

dynshape_spec *spec_or_fail(const char *quoted) {
    const struct outcome outcome = outcome_of(quoted);
    REQUIRE(outcome.spec, "%.2000s\ndoes not load: %s", quoted,
            joined_rule_names(outcome.findings));
    dynshape_findings_free(outcome.findings);
    return outcome.spec;
}

dynshape_inputs *inputs_or_fail(const char *quoted) {
    char *json = with_double_quotes(quoted);
    dynshape_inputs *inputs = NULL;
    const dynshape_status status =
        dynshape_inputs_load(json, strlen(json), "inputs.json", NULL, &inputs);
    free(json);
    REQUIRE(status == DYNSHAPE_OK, "%.2000s\ndoes not load as inputs", quoted);
    return inputs;
}

char *dump_or_fail(const dynshape_spec *spec) {
    char *json = NULL;
    const dynshape_status status = dynshape_spec_dump(spec, &json);
    REQUIRE(status == DYNSHAPE_OK && json, "no dump: %s", dynshape_status_message(status));
    return json;
}

struct outcome outcome_of_bytes(const char *bytes, size_t length) {
    /* An unterminated copy, freed at once, lets the sanitizers see an overread or a kept pointer.
     */
    char *copy = malloc(length ? length : 1);
    REQUIRE(copy, "no memory for %zu bytes", length);
    memcpy(copy, bytes, length);
    struct outcome outcome = {.findings = findings_or_fail()};
    outcome.status = dynshape_spec_load(copy, length, "spec.json", outcome.findings, &outcome.spec);
    free(copy);
    return outcome;
}

struct outcome outcome_of(const char *quoted) {
    char *json = with_double_quotes(quoted);
    const struct outcome outcome = outcome_of_bytes(json, strlen(json));
    free(json);
    return outcome;
}

void outcome_free(struct outcome *outcome) {
    dynshape_findings_free(outcome->findings);
    dynshape_spec_free(outcome->spec);
}

void assert_rules(const dynshape_findings *findings, const char *rules, const char *label) {
    char *names = joined_rule_names(findings);
    REQUIRE(strcmp(names, rules) == 0, "%.300s\ndraws \"%.300s\", not \"%s\"", label, names, rules);
    free(names);
}

void assert_all_or_nothing(const struct outcome *outcome, const char *label) {
    bool has_error = false;
    for (size_t i = 0; i < dynshape_findings_count(outcome->findings); i++) {
        has_error |= finding_or_fail(outcome->findings, i)->rule->severity == DYNSHAPE_ERROR;
    }
    REQUIRE(outcome->status == (has_error ? DYNSHAPE_INVALID : DYNSHAPE_OK) &&
                has_error == !outcome->spec,
            "%.300s\ngives status %d, %s error and %s spec", label, (int)outcome->status,
            has_error ? "an" : "no", outcome->spec ? "a" : "no");
}

void assert_outcome(const struct outcome *outcome, const char *rules, const char *label) {
    assert_rules(outcome->findings, rules, label);
    assert_all_or_nothing(outcome, label);
}

void assert_load_draws(const char *quoted, const char *rules) {
    struct outcome outcome = outcome_of(quoted);
    assert_outcome(&outcome, rules, quoted);
    outcome_free(&outcome);
}

void assert_spec_is(const dynshape_spec *spec, const char *quoted) {
    dynshape_spec *expected = spec_or_fail(quoted);
    char *wanted = dump_or_fail(expected);
    char *got = dump_or_fail(spec);
    assert_string_equal(got, wanted);
    dynshape_free(got);
    dynshape_free(wanted);
    dynshape_spec_free(expected);
}
