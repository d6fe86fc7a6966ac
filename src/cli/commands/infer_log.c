#include "cli/commands/infer_log.h"

#include "base/text.h"
#include "cli/commands/dim_option.h"
#include "cli/io/framing.h"
#include "json/foreign_file.h"

#include <fcntl.h>
#include <unistd.h>

enum { HEAD_BYTES = 512 };

struct log {
    struct job *job;
    dynshape_traffic *traffic;
    size_t requests;
    size_t faulty;
};

bool is_log(const char *path, bool if_piped) {
    const bool is_standard = equals(path, "-");
    struct stat status;
    if ((is_standard ? fstat(STDIN_FILENO, &status) : stat(path, &status)) != 0) {
        return false;
    }
    if (!S_ISREG(status.st_mode)) {
        return if_piped && !S_ISDIR(status.st_mode);
    }
    char head[HEAD_BYTES];
    const int descriptor = is_standard ? STDIN_FILENO : open(path, O_RDONLY);
    const ssize_t length = descriptor < 0 ? -1 : pread(descriptor, head, sizeof head, 0);
    if (!is_standard && descriptor >= 0) {
        close(descriptor);
    }
    return length >= 0 && !identify_binary(head, (size_t)length);
}

/* A faulty document is passed over. One of another structure ends the run. */
static enum exit_code add_document(struct log *log, struct document *document) {
    struct job *job = log->job;
    dynshape_inputs *request = NULL;
    dynshape_status status = dynshape_inputs_load(document->bytes.bytes, document->bytes.length,
                                                  document->name, job->findings, &request);
    const bool is_faulty = status == DYNSHAPE_INVALID;
    if (request) {
        status =
            dynshape_traffic_add(log->traffic, request, document->lines_before + 1, job->findings);
        dynshape_inputs_free(request);
    }
    log->requests += status == DYNSHAPE_OK;
    log->faulty += is_faulty;
    if (status > DYNSHAPE_INVALID) {
        return job_report(job, status);
    }
    print_findings(&job->printer, job->findings, document);
    dynshape_findings_clear(job->findings);
    return status == DYNSHAPE_OK || is_faulty ? EXIT_FINE : EXIT_FAULTS;
}

static enum exit_code read_log(struct log *log, const char *path) {
    struct framer framer = {.verdicts = &log->job->errors};
    struct document document = {.name = document_name(path)};
    enum exit_code code = EXIT_FINE;
    int error = lines_open(&framer.lines, path);
    while (!error && code == EXIT_FINE && next_document(&framer, &document)) {
        code = add_document(log, &document);
    }
    error = error ? error : framer.lines.error;
    const bool is_binary = framer.lines.head.length;
    framer_close(&framer);
    document_free(&document);
    if (!output_flush(&log->job->errors)) {
        return EXIT_TROUBLE; /* the framer has stopped short of the end */
    }
    if (error) {
        return cannot_read(path, error);
    }
    if (is_binary) {
        return complain("a pipe is read as a log; give a model as a file");
    }
    if (code == EXIT_FINE && !log->requests) {
        complain("%s %s, so there is nothing to infer from", document_name(path),
                 log->faulty ? "holds no sound request" : "is empty");
        return log->faulty ? EXIT_FAULTS : EXIT_TROUBLE;
    }
    return code;
}

/* Requests reach both ends of every range, so a narrower one refuses some. */
static bool narrows(const dynshape_spec *inferred, const dynshape_spec *spec) {
    for (size_t i = 0; i < dynshape_dim_count(inferred); i++) {
        const dynshape_range seen = dynshape_dim_range(inferred, i);
        size_t at = 0;
        if (!dynshape_dim_find(spec, dynshape_dim_name(inferred, i), &at)) {
            return true;
        }
        const dynshape_range given = dynshape_dim_range(spec, at);
        if (given.min > seen.min || (given.max != DYNSHAPE_UNBOUNDED && given.max < seen.max)) {
            return true;
        }
    }
    return false;
}

static void write_conclusion(const struct log *log, bool is_narrowed) {
    struct buffer *out = &log->job->errors.text;
    buffer_format(out, "Inferred from %zu request%s", log->requests, plural(log->requests));
    if (log->faulty) {
        buffer_format(out, "; %zu faulty document%s left out", log->faulty, plural(log->faulty));
    }
    buffer_string(out, is_narrowed ? ". With --dim the spec refuses some of them.\n" : ".\n");
    output_flush(&log->job->errors);
}

static enum exit_code deliver(const struct log *log) {
    struct job *job = log->job;
    dynshape_spec *inferred = NULL;
    dynshape_spec *spec = NULL;
    enum exit_code code =
        job_report(job, dynshape_traffic_spec(log->traffic, job->findings, &inferred));
    if (code == EXIT_FINE) {
        code = job_report(job, dynshape_spec_with_ranges(inferred, NULL, 0, job->findings, &spec));
    }
    code = code == EXIT_FINE ? apply_dim_option(job, &spec) : code;
    if (code == EXIT_FINE) {
        write_conclusion(log, narrows(inferred, spec));
        code = log->faulty && job->printer.is_strict ? EXIT_FAULTS : job_deliver_spec(job, spec);
    }
    dynshape_spec_free(spec);
    dynshape_spec_free(inferred);
    return worse_exit(code, log->faulty ? EXIT_FAULTS : EXIT_FINE);
}

enum exit_code infer_from_log(struct job *job, const char *path) {
    struct log log = {.job = job};
    if (dynshape_traffic_new(&log.traffic) != DYNSHAPE_OK) {
        return out_of_memory();
    }
    enum exit_code code = read_log(&log, path);
    code = code == EXIT_FINE ? deliver(&log) : code;
    dynshape_traffic_free(log.traffic);
    return code;
}
