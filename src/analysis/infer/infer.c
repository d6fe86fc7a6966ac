/* Runs the model, narrows the spec by what fails, and begins again. The last run is the proof. */
#include "analysis/check/check.h"
#include "analysis/infer/loss.h"
#include "analysis/infer/ways.h"
#include "base/options.h"
#include "json/source.h"

#include <dynshape/infer.h>
#include <string.h>

enum { MAX_ROUNDS = 32, ROUNDS_PER_DIM = 2 };

/* An attempt begins no further round once its rounds have cost as much as this many proofs may. */
enum { PROOFS_OF_WORK = 3 };

#define RESULT_NAME "<inferred>"

enum outcome { OUTCOME_FOUND, OUTCOME_NARROWED, OUTCOME_NO_SHAPE, OUTCOME_GIVEN_UP };

struct inference {
    dynshape_model *model;
    const dynshape_spec *given;
    const dynshape_verify_options *options;
    const dynshape_inputs *example; /* or NULL */
    dynshape_findings *findings;
    struct region region;
    struct account account;
    struct trial first; /* of the given spec */
    bool is_hasty;
    uint64_t work;         /* of this attempt's rounds */
    dynshape_spec *result; /* NULL while nothing has changed */
};

/* Notes the example's sizes in the region. */
static dynshape_status place_example(struct inference *inference, const dynshape_spec *spec,
                                     dynshape_findings *findings, int64_t **sizes) {
    *sizes = ARENA_ARRAY(&inference->region.arena, int64_t, spec->dim_count);
    const dynshape_status status =
        *sizes ? check_inputs(spec, inference->example, 0, every_warning(), findings, *sizes)
               : DYNSHAPE_NO_MEMORY;
    for (size_t i = 0; status == DYNSHAPE_OK && i < spec->dim_count; i++) {
        region_dim_named(&inference->region, spec->dims[i].name)->example = (*sizes)[i];
    }
    return status;
}

/* Passes on all that dynshape_verify says of a spec that fails, and nothing of one that does not.
 */
static dynshape_status report_failure(struct inference *inference, const dynshape_spec *spec) {
    dynshape_proof *proof = NULL;
    dynshape_status status =
        dynshape_verify(inference->model, spec, inference->options, NULL, &proof);
    if (status == DYNSHAPE_INVALID) {
        dynshape_proof_free(proof);
        status = dynshape_verify(inference->model, spec, inference->options, inference->findings,
                                 &proof);
    }
    dynshape_proof_free(proof);
    return status;
}

static dynshape_status report_no_result(struct inference *inference, const char *message,
                                        const char *help) {
    struct reporter reporter;
    reporter_start(&reporter, inference->findings, inference->given->source);
    report(&reporter, RULE_CANNOT_INFER, at_origin(0), "%s", message);
    report_help(&reporter, "%s", help);
    return source_finish(&reporter);
}

static dynshape_status check_example(struct inference *inference) {
    int64_t *sizes = NULL;
    dynshape_spec *fixed = NULL;
    dynshape_status status =
        place_example(inference, inference->given, inference->findings, &sizes);
    if (status == DYNSHAPE_OK) {
        status = spec_at(inference->given, sizes, "<the example>", &fixed);
    }
    if (status == DYNSHAPE_OK) {
        status = report_failure(inference, fixed);
    }
    if (status == DYNSHAPE_INVALID && fixed) {
        status =
            report_no_result(inference, "the model refuses the example, so no spec can keep it",
                             "pass inputs on which the model runs");
    }
    dynshape_spec_free(fixed);
    return status;
}

static const struct expr *at_example(struct inference *inference, struct trial *trial) {
    const struct verification *verification = &trial->verification;
    const struct expr *there = trial->works;
    for (size_t i = 0; i < verification->spec->dim_count; i++) {
        const struct expr *symbol = verification->dims[i];
        const int64_t size = region_dim_named(&inference->region, symbol->name)->example;
        there = interval_holds(expr_bounds(symbol), size) ? expr_and(there, expr_is(symbol, size))
                                                          : there;
    }
    return there;
}

/* The first that finds a change makes it. */
static const struct {
    bool (*narrow)(struct chooser *chooser);
    bool may_drop; /* shapes that work */
} ways[] = {{tie_all_working, false}, {narrow_to_hulls, false},      {constrain_all_working, false},
            {relate_all_kept, true},  {relate_to_meet_demand, true}, {narrow_one_alone, true},
            {narrow_to_slices, true}};

static enum outcome narrow(struct inference *inference, struct trial *trial) {
    if (!trial->has_run || !trial->fails) {
        return trial->has_run ? OUTCOME_FOUND : OUTCOME_NO_SHAPE;
    }
    const enum answer answer = inquire(&trial->inquiry, trial->works, NULL);
    if (answer != ANSWER_SOMETIMES) {
        return answer == ANSWER_NEVER && !inference->account.has_chosen ? OUTCOME_NO_SHAPE
                                                                        : OUTCOME_GIVEN_UP;
    }
    const struct expr *wanted = inference->example ? at_example(inference, trial) : NULL;
    const struct expr *ordinary = prefer_ordinary(trial, trial->works);
    struct chooser chooser = {.trial = trial,
                              .region = &inference->region,
                              .account = &inference->account,
                              .wanted = wanted ? wanted : ordinary,
                              .kept = wanted ? expr_or(ordinary, wanted) : ordinary,
                              .has_example = wanted != NULL};
    for (size_t i = 0; i < COUNT_OF(ways) && !trial->verification.run.arena.failed; i++) {
        trial->inquiry.unanswered = 0;
        if (ways[i].narrow(&chooser)) {
            inference->account.has_chosen |= ways[i].may_drop;
            return OUTCOME_NARROWED;
        }
    }
    return OUTCOME_GIVEN_UP;
}

static enum outcome try_region(struct inference *inference) {
    struct region *region = &inference->region;
    int64_t *sizes = NULL;
    dynshape_spec_free(inference->result);
    dynshape_status status = region_spec(region, RESULT_NAME, &inference->result);
    if (status == DYNSHAPE_OK && inference->example) {
        status = place_example(inference, inference->result, NULL, &sizes);
    }
    region->arena.failed |= status == DYNSHAPE_NO_MEMORY;
    if (status != DYNSHAPE_OK) {
        return OUTCOME_GIVEN_UP;
    }
    struct trial trial;
    trial_start(&trial, inference->model, inference->result, inference->options,
                inference->is_hasty);
    const enum outcome outcome = narrow(inference, &trial);
    inference->work += trial_work(&trial);
    region->arena.failed |= !trial_free(&trial);
    return outcome;
}

static enum outcome search(struct inference *inference) {
    const size_t limit = MAX_ROUNDS + ROUNDS_PER_DIM * inference->given->dim_count;
    enum outcome outcome = narrow(inference, &inference->first);
    const uint64_t max_work = PROOFS_OF_WORK * inference->first.verification.run.max_work;
    inference->work = 0;
    for (size_t round = 0;
         outcome == OUTCOME_NARROWED && round < limit && inference->work <= max_work; round++) {
        outcome = try_region(inference);
    }
    return outcome == OUTCOME_NARROWED ? OUTCOME_GIVEN_UP : outcome;
}

static dynshape_status refuse(struct inference *inference, enum outcome outcome) {
    const dynshape_status status = report_failure(inference, inference->given);
    if (!inference->first.has_run || status > DYNSHAPE_INVALID) {
        return status;
    }
    if (outcome == OUTCOME_NO_SHAPE) {
        return report_no_result(inference, "the model runs at no shape of the spec",
                                "widen the spec, or mend the model and export it again");
    }
    return report_no_result(
        inference, "no part of the spec was found at which the model runs, though there may be one",
        "narrow the ranges, or pass a shape that works as --inputs");
}

static dynshape_status copy_spec(const dynshape_spec *spec, dynshape_spec **copy) {
    char *json = NULL;
    dynshape_status status = dynshape_spec_dump(spec, &json);
    if (status == DYNSHAPE_OK) {
        status = dynshape_spec_load(json, strlen(json), RESULT_NAME, NULL, copy);
    }
    dynshape_free(json);
    return status;
}

/* A spec that needs no change is proved as it was given, so that warnings point into its file. If
 * the proof fails, nothing is said of it. */
static dynshape_status prove(struct inference *inference, dynshape_proof **proof) {
    dynshape_findings *findings = inference->findings;
    const size_t before = dynshape_findings_count(findings);
    const dynshape_status status =
        dynshape_verify(inference->model, inference->result ? inference->result : inference->given,
                        inference->options, findings, proof);
    if (status == DYNSHAPE_INVALID) {
        dynshape_proof_free(*proof);
        *proof = NULL;
    }
    if (status == DYNSHAPE_INVALID && findings) {
        findings->count = before;
    }
    return status;
}

static dynshape_status accept(struct inference *inference, char **changes) {
    struct reporter reporter;
    struct buffer text = {0};
    reporter_start(&reporter, inference->findings, inference->given->source);
    if (inference->result) {
        report_loss(&reporter, inference->model, &inference->first, &inference->account);
        write_changes(&text, &inference->account);
    }
    dynshape_status status = source_finish(&reporter);
    if (status == DYNSHAPE_OK && !inference->result) {
        status = copy_spec(inference->given, &inference->result);
    }
    return worse_status(status, buffer_release(&text, changes));
}

/* Returns DYNSHAPE_OK with no proof if it was too hasty to find an answer. */
static dynshape_status attempt(struct inference *inference, dynshape_proof **proof,
                               char **changes) {
    struct region *region = &inference->region;
    trial_start(&inference->first, inference->model, inference->given, inference->options,
                inference->is_hasty);
    enum outcome outcome = search(inference);
    dynshape_status status = region->arena.failed ? DYNSHAPE_NO_MEMORY : DYNSHAPE_OK;
    if (status == DYNSHAPE_OK && outcome == OUTCOME_FOUND) {
        status = prove(inference, proof);
        outcome = status == DYNSHAPE_INVALID ? OUTCOME_GIVEN_UP : outcome;
        status = status == DYNSHAPE_OK        ? accept(inference, changes)
                 : status == DYNSHAPE_INVALID ? DYNSHAPE_OK
                                              : status;
    }
    if (status == DYNSHAPE_OK &&
        (outcome == OUTCOME_NO_SHAPE || (outcome == OUTCOME_GIVEN_UP && !inference->is_hasty))) {
        status = worse_status(refuse(inference, outcome), DYNSHAPE_INVALID);
    }
    return trial_free(&inference->first) && !region->arena.failed ? status : DYNSHAPE_NO_MEMORY;
}

/* A loose spec can make for hard questions that the result would not raise, so the first attempt
 * gives up on those early. Its proof is a full one all the same. */
static dynshape_status infer(struct inference *inference, dynshape_proof **proof, char **changes) {
    struct region *region = &inference->region;
    dynshape_status status = DYNSHAPE_OK;
    for (int tries = 0; tries < 2 && status == DYNSHAPE_OK && !*proof; tries++) {
        dynshape_spec_free(inference->result);
        inference->result = NULL;
        inference->is_hasty = tries == 0;
        region_start(region, inference->given);
        inference->account = (struct account){
            region, ARENA_ARRAY(&region->arena, struct causes, inference->given->dim_count), NULL,
            0, false};
        status = region->arena.failed ? DYNSHAPE_NO_MEMORY
                 : inference->example ? check_example(inference)
                                      : DYNSHAPE_OK;
        status = status == DYNSHAPE_OK ? attempt(inference, proof, changes) : status;
        region_free(region);
    }
    return status;
}

dynshape_status dynshape_infer(dynshape_model *model, const dynshape_spec *spec,
                               const dynshape_infer_options *options, dynshape_findings *findings,
                               dynshape_spec **inferred, dynshape_proof **proof, char **changes) {
    dynshape_infer_options copy;
    dynshape_verify_options verify_copy;
    options = read_options(options, END_OF_FIELD(dynshape_infer_options, example, void *), &copy,
                           sizeof copy);
    const dynshape_verify_options *verify =
        options ? read_verify_options(options->verify, &verify_copy) : NULL;
    if (inferred) {
        *inferred = NULL;
    }
    if (proof) {
        *proof = NULL;
    }
    if (changes) {
        *changes = NULL;
    }
    if (!model || !spec || !verify || !inferred) {
        return DYNSHAPE_MISUSE;
    }
    struct inference inference = {.model = model,
                                  .given = spec,
                                  .options = verify,
                                  .example = options->example,
                                  .findings = findings};
    dynshape_proof *made = NULL;
    char *text = NULL;
    const dynshape_status status = infer(&inference, &made, &text);
    if (status == DYNSHAPE_OK && changes) {
        *changes = text;
    } else {
        dynshape_free(text);
    }
    if (status == DYNSHAPE_OK && proof) {
        *proof = made;
    } else {
        dynshape_proof_free(made);
    }
    return spec_hand_over(inference.result, status, inferred);
}
