#include "support/failing_calls.h"

#include "support/allocations.h"
#include "support/specs.h"
#include "support/unit.h"

enum { RECORD_BYTES = 1 << 16 };

static size_t failure_points;

size_t failed_allocation_count(void) {
    return failure_points;
}

void record_text(FILE *record, const char *text) {
    assert_true(fprintf(record, "%s\n", text ? text : "(none)") > 0);
}

void record_number(FILE *record, int64_t number) {
    assert_true(fprintf(record, "%lld ", (long long)number) > 0);
}

static void record_and_free(struct results *results) {
    const dynshape_finding *finding = NULL;
    for (size_t i = 0; i < dynshape_findings_count(results->findings); i++) {
        finding = finding_or_fail(results->findings, i);
        assert_true(fprintf(results->record, "%s:%zu:%zu %s %s %d: %s\n", finding->file,
                            finding->line, finding->column, finding->pointer, finding->rule->name,
                            finding->fixable, finding->message) > 0);
        record_text(results->record, finding->help);
    }
    char *json = results->spec ? dump_or_fail(results->spec) : NULL;
    record_text(results->record, json);
    record_text(results->record, results->text);
    assert_int_equal(fclose(results->record), 0);
    dynshape_free(json);
    dynshape_free(results->text);
    dynshape_spec_free(results->spec);
    dynshape_findings_free(results->findings);
}

struct run {
    dynshape_status status;
    size_t attempts;
    char record[RECORD_BYTES];
};

static void run_call(public_call *call, const struct subject *subject, bool with_findings,
                     size_t failing, struct run *run) {
    struct results results = {.record = fmemopen(run->record, sizeof run->record, "w")};
    assert_non_null(results.record);
    watch_allocations(failing);
    run->status = with_findings ? dynshape_findings_new(&results.findings) : DYNSHAPE_OK;
    run->status = run->status == DYNSHAPE_OK ? call(subject, &results) : run->status;
    run->attempts = stop_watching_allocations().attempts;
    REQUIRE(run->status != DYNSHAPE_NO_MEMORY || (failing && !results.spec && !results.text),
            "%s: a result without memory, at allocation %zu", subject->label, failing);
    record_and_free(&results);
    REQUIRE(stop_watching_allocations().live == 0, "%s: a leak when allocation %zu fails",
            subject->label, failing);
}

dynshape_status fail_in_turn(public_call *call, struct subject subject) {
    static struct run whole;
    static struct run failed;
    subject.label = subject.label ? subject.label : subject.text;
    /* A spec keeps the index that its first unknown name makes, which would look like a leak. */
    if (subject.spec) {
        assert_false(dynshape_slot_find(subject.spec, "no such input", NULL));
    }
    dynshape_status statuses[2];
    for (size_t with_findings = 0; with_findings < 2; with_findings++) {
        run_call(call, &subject, with_findings, 0, &whole);
        for (size_t failing = 1; failing <= whole.attempts; failing++, failure_points++) {
            run_call(call, &subject, with_findings, failing, &failed);
            REQUIRE(failed.status == DYNSHAPE_NO_MEMORY ||
                        (failed.status == whole.status && strcmp(failed.record, whole.record) == 0),
                    "%s: when allocation %zu fails, status %d and\n%s\nin place of %d and\n%s",
                    subject.label, failing, failed.status, failed.record, whole.status,
                    whole.record);
        }
        statuses[with_findings] = whole.status;
    }
    REQUIRE(statuses[0] == statuses[1] && whole.status != DYNSHAPE_MISUSE, "%s: statuses %d and %d",
            subject.label, statuses[0], statuses[1]);
    return whole.status;
}

static void record_proof(FILE *record, const dynshape_proof *proof) {
    const dynshape_model_output *output = NULL;
    record_number(record, proof->verdict);
    record_text(record, proof->summary);
    record_text(record, proof->counterexample);
    record_text(record, proof->node_name);
    record_text(record, proof->node_op);
    for (size_t i = 0; (output = dynshape_proof_output(proof, i)); i++) {
        record_text(record, output->name);
        record_text(record, output->shape);
    }
}

dynshape_status open_and_verify(const struct subject *subject, struct results *results) {
    dynshape_model *model = NULL;
    dynshape_proof *proof = NULL;
    dynshape_status status = dynshape_model_open(subject->text, NULL, results->findings, &model);
    if (model) {
        status = dynshape_verify(model, subject->spec, NULL, results->findings, &proof);
    }
    assert_int_equal(proof != NULL, status != DYNSHAPE_NO_MEMORY);
    if (proof) {
        record_proof(results->record, proof);
    }
    dynshape_proof_free(proof);
    dynshape_model_free(model);
    return status;
}
