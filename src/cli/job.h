/* What every command works with: its arguments, its files, its findings and its result. */
#ifndef CLI_JOB_H
#define CLI_JOB_H

#include "base/rules.h"
#include "cli/io/guard.h"
#include "cli/reports/formats.h"

#include <dynshape/dynshape.h>

struct job {
    struct arguments arguments;
    struct arena arena;
    struct output result; /* standard output, or the file of -o */
    struct output errors; /* standard error */
    bool has_result;      /* the file of -o is replaced only if this is set */
    struct guard guard;   /* ask it about a file that is neither named nor read by job_read */
    struct printer printer;
    struct project project;
    const char *subjects[2]; /* the files whose "per-file-ignores" apply; each may be NULL */
    rule_set ignored_warnings;
    dynshape_findings *findings;
    dynshape_ops *ops;           /* see job_load_ops */
    struct document **documents; /* each keeps its address until the job ends */
    size_t document_count;
};

/* Runs the command whose arguments the job holds, from start to finish. */
enum exit_code run_job(struct job *job);

static inline bool job_has(const struct job *job, const struct option *option) {
    return option_value(&job->arguments, option) != NULL;
}

/* A list that ignores the warnings which the command line and the project do. */
dynshape_status job_new_findings(const struct job *job, dynshape_findings **findings);

/* From now on, ignores the warnings that the project ignores for these files. At first they are the
 * operands. Either may be NULL. */
dynshape_status job_turn_to(struct job *job, const char *first, const char *second);

/* Makes findings the command's result. Until then they go to standard error. */
void job_print_to_result(struct job *job, const struct format *format);

/* Prints and clears the job's findings, and turns the status of the call that made them into an
 * exit code. */
enum exit_code job_report(struct job *job, dynshape_status status);

/* These read a file that the job keeps for excerpts. They return NULL having said why. */
const struct document *job_read(struct job *job, const char *path);
dynshape_spec *job_load_spec(struct job *job, const char *path); /* shows only its errors */

/* Loads the file of --inputs, if there is one. */
enum exit_code job_load_inputs(struct job *job, dynshape_inputs **inputs);

/* Whether --strict turns the warnings so far into a failure. */
bool job_fails_strictly(const struct job *job);

/* These make text or a spec the result, unless --strict forbids. */
enum exit_code job_deliver_text(struct job *job, const char *text);
enum exit_code job_deliver_spec(struct job *job, const dynshape_spec *spec);

/* dynshape_spec_dump; on a failure, says why. */
enum exit_code dump_spec(const dynshape_spec *spec, char **json);

#endif
