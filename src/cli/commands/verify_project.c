#include "cli/commands/verify_project.h"

#include "cli/commands/ops_option.h"

static enum exit_code say_what_to_do(const struct job *job) {
    const struct command *command = job->arguments.command;
    static const char example[] = "{\"models\": [{\"model\": \"a.onnx\", \"spec\": \"a.json\"}]}";
    if (job_has(job, &isolated_option)) {
        return usage_error(command, NULL, "with --isolated, verify needs MODEL [SPEC]");
    }
    if (job->project.path) {
        return usage_error(
            command, NULL,
            "verify needs MODEL [SPEC], since %s lists no models; list them as in %s",
            job->project.path, example);
    }
    return usage_error(command, NULL,
                       "verify needs MODEL [SPEC], or a " PROJECT_FILE
                       " in this folder or above, as in %s",
                       example);
}

/* Each entry is proved as the command line that spells it out would be. `given` has room for one
 * more option. */
static enum exit_code prove_entry(struct job *job, struct arguments given,
                                  struct proof_series *series, pair_prover *prove) {
    const struct project_model *entry = series->entry;
    const struct arguments bare = job->arguments;
    given.operands = (const char *[]){entry->model, entry->spec};
    given.operand_count = entry->spec ? 2 : 1;
    if (entry->ops && !job_has(job, &ops_option)) {
        given.options[given.option_count++] = (struct given_option){&ops_option, entry->ops};
    }
    job->arguments = given;
    const enum exit_code code = job_turn_to(job, entry->model, entry->spec) == DYNSHAPE_OK
                                    ? prove(job, series)
                                    : out_of_memory();
    job->arguments = bare;
    dynshape_findings_clear(job->findings);
    dynshape_ops_free(job->ops);
    job->ops = NULL;
    while (job->document_count) {
        document_free(job->documents[--job->document_count]);
    }
    job->documents = NULL;
    return code;
}

/* All are asked before the first word is written. */
static bool guard_entries(struct job *job) {
    for (size_t i = 0; i < job->project.model_count; i++) {
        const struct project_model *entry = &job->project.models[i];
        if (!guard_admits(&job->guard, entry->model) ||
            (entry->spec && !guard_admits(&job->guard, entry->spec)) ||
            (entry->ops && !guard_admits(&job->guard, entry->ops))) {
            return false;
        }
    }
    return true;
}

enum exit_code verify_project(struct job *job, const struct format *format, pair_prover *prove) {
    if (!job->project.model_count) {
        return say_what_to_do(job);
    }
    struct arguments given = job->arguments;
    given.options = ARENA_ARRAY(&job->arena, struct given_option, given.option_count + 1);
    if (!given.options) {
        return out_of_memory();
    }
    for (size_t i = 0; i < given.option_count; i++) {
        given.options[i] = job->arguments.options[i];
    }
    if (!guard_entries(job)) {
        return EXIT_TROUBLE;
    }
    /* The job's own printer stays on standard error, for the files that do not load. */
    const struct printer for_errors = job->printer;
    job_print_to_result(job, format);
    struct proof_series series = {.printer = job->printer};
    job->printer = for_errors;

    enum exit_code code = EXIT_FINE;
    begin_proofs(&series);
    for (size_t i = 0; i < job->project.model_count && output_flush(&job->result); i++) {
        series.entry = &job->project.models[i];
        begin_entry(&series);
        output_flush(&job->result);
        code = worse_exit(code, prove_entry(job, given, &series, prove));
    }
    series.printer.had_trouble = code == EXIT_TROUBLE;
    end_proofs(&series, &job->errors.text);
    output_flush(&job->result); /* ahead of a closing count on standard error */
    return code;
}
