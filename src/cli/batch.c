#include "cli/batch.h"

#include "base/text.h"
#include "cli/walk.h"
#include "json/value.h"

#include <errno.h>

#define SPEC_KEY "dynamic_shapes"

enum { DEEPEST_NESTING = 128 };

struct attempt {
    struct loaded_file file;
    int error;
    bool is_spec;
};

/* For a file that holds the word and did not load: is it a faulty spec, or some other JSON? */
static bool is_meant_as_spec(const struct buffer *text, int *error) {
    struct reporter reporter;
    reporter_start(&reporter, NULL, (struct source){NULL, text->bytes, text->length});
    json_value *document =
        text->length <= DYNSHAPE_MAX_DOCUMENT_BYTES ? json_parse(&reporter, DEEPEST_NESTING) : NULL;
    const bool is_meant = !document || json_get(document, SPEC_KEY);
    json_free(document);
    *error = reporter_finish(&reporter) == DYNSHAPE_NO_MEMORY ? ENOMEM : 0;
    return is_meant;
}

static void load(const struct job *job, const struct listed_file *listed, struct attempt *attempt) {
    struct loaded_file *file = &attempt->file;
    *attempt = (struct attempt){.file.path = listed->path, .error = listed->error};
    if (attempt->error || (attempt->error = document_read(&file->document, listed->path))) {
        return;
    }
    const struct buffer *bytes = &file->document.bytes;
    const struct buffer *text = document_text(&file->document);
    attempt->error = text->failed ? ENOMEM : 0;
    const bool is_named = listed->is_named && !job_has(job, &only_specs_option);
    if (!is_named && !find_word(buffer_text(text), text->length, SPEC_KEY)) {
        return;
    }
    dynshape_status status = job_new_findings(job, &file->findings);
    if (status == DYNSHAPE_OK) {
        status = dynshape_spec_load(bytes->bytes, bytes->length, file->document.name,
                                    file->findings, &file->spec);
    }
    if (status != DYNSHAPE_OK && status != DYNSHAPE_INVALID) {
        attempt->error = ENOMEM;
    } else if (!attempt->error) {
        attempt->is_spec = file->spec || is_named || is_meant_as_spec(text, &attempt->error);
    }
}

static void release(struct attempt *attempt) {
    dynshape_spec_free(attempt->file.spec);
    dynshape_findings_free(attempt->file.findings);
    document_free(&attempt->file.document);
}

static enum exit_code report_unreadable(struct printer *printer, const char *path, int error) {
    printer->unreadable_files++;
    if (printer->format->unreadable_file) {
        printer->format->unreadable_file(printer, document_name(path), strerror(error));
    }
    return cannot_read(path, error);
}

enum exit_code for_each_spec(struct job *job, file_handler *handle, void *context) {
    struct printer *printer = &job->printer;
    struct file_list list;
    if (!list_files(&job->arguments, &job->arena, &list)) {
        return out_of_memory();
    }
    enum exit_code code = EXIT_FINE;
    for (size_t i = 0; i < list.count && output_drain(&job->result); i++) {
        struct attempt attempt;
        load(job, &list.files[i], &attempt);
        if (attempt.error) {
            code = report_unreadable(printer, attempt.file.path, attempt.error);
        } else if (attempt.is_spec) {
            printer->files++;
            code = worse_exit(code, handle(job, &attempt.file, context));
        }
        release(&attempt);
    }
    if (!printer->files && !printer->unreadable_files && !job_has(job, &only_specs_option)) {
        return complain("found no spec: in a folder, that is a .json file with the key \"" SPEC_KEY
                        "\" at its top level");
    }
    return code;
}
