#include "cli/commands/batch.h"

#include "base/file.h"
#include "base/findings.h"
#include "base/suggest.h"
#include "base/text.h"
#include "cli/commands/screen.h"
#include "cli/io/walk.h"
#include "cli/selection.h"
#include "json/value.h"

#include <errno.h>

#define SPEC_KEY "dynamic_shapes"

enum { DEEPEST_NESTING = 128, MOST_TYPOS = 2 };

/* Larger files are loaded one at a time, so that threads add little to the peak of memory. */
enum { MOST_SCREENED_BYTES = 1 << 18 };

struct attempt {
    struct loaded_file file;
    int error;
    bool is_spec;
};

/* Case and separators aside. A third typo would take in "dynamic_axes", which is another tool's. */
static bool is_near_spec_key(const char *key) {
    char letters[2 * sizeof SPEC_KEY];
    size_t length = 0;
    for (; *key && length < sizeof letters; key++) {
        if (!strchr("_-. ", *key)) {
            letters[length++] = (char)lower_case(*key);
        }
    }
    struct suggestion suggestion = suggest_for(letters, length);
    return suggest_consider(&suggestion, "dynamicshapes") && suggestion.best_distance <= MOST_TYPOS;
}

static bool has_keys_of_spec(const json_value *document) {
    if (json_get(document, "dims")) {
        JSON_FOR_EACH (member, document) {
            if (is_near_spec_key(json_key(member))) {
                return true;
            }
        }
    }
    return json_get(document, SPEC_KEY) != NULL;
}

static bool has_word(const struct buffer *text, const char *word) {
    return find_word(buffer_text(text), text->length, word) != NULL;
}

/* For a file that did not load: is it a faulty spec, or some other JSON? */
static bool is_meant_as_spec(const struct buffer *text, int *error) {
    struct reporter reporter;
    reporter_start(&reporter, NULL, (struct source){NULL, text->bytes, text->length});
    json_value *document =
        text->length <= DYNSHAPE_MAX_DOCUMENT_BYTES ? json_parse(&reporter, DEEPEST_NESTING) : NULL;
    const bool is_meant = document ? has_keys_of_spec(document) : has_word(text, SPEC_KEY);
    json_free(document);
    *error = reporter_finish(&reporter) == DYNSHAPE_NO_MEMORY ? ENOMEM : 0;
    return is_meant;
}

static bool is_always_read(const struct job *job, const struct listed_file *listed) {
    return listed->is_named && !job_has(job, &only_specs_option);
}

static bool has_words_of_spec(const struct buffer *text) {
    return has_word(text, SPEC_KEY) || has_word(text, "\"dims\"");
}

static void load(struct job *job, const struct listed_file *listed, struct attempt *attempt) {
    struct loaded_file *file = &attempt->file;
    *attempt = (struct attempt){.file.path = listed->path, .error = listed->error};
    if (attempt->error || (attempt->error = document_read(&file->document, listed->path))) {
        return;
    }
    const struct buffer *bytes = &file->document.bytes;
    const struct buffer *text = document_text(&file->document);
    attempt->error = text->failed ? ENOMEM : 0;
    const bool is_named = is_always_read(job, listed);
    if (!is_named && !has_words_of_spec(text)) {
        return;
    }
    dynshape_status status = job_turn_to(job, listed->path, NULL);
    if (status == DYNSHAPE_OK) {
        status = job_new_findings(job, &file->findings);
    }
    if (status == DYNSHAPE_OK && has_project_name(listed->path)) {
        struct project project = {.path = listed->path, .document = file->document};
        status = project_parse(&project, &job->arena, file->findings);
        file->is_project = true;
    } else if (status == DYNSHAPE_OK) {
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

static void note_unreadable(struct printer *printer, const char *path, const char *cause) {
    printer->unreadable_files++;
    if (printer->format->unreadable_file) {
        printer->format->unreadable_file(printer, document_name(path), cause);
    }
}

/* Runs before anything is written. The result may go to a file in a folder that is no spec, as the
 * report of an earlier run is, and that file is then left off the list. */
static bool guard_specs(struct job *job, struct file_list *list) {
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        const struct listed_file *listed = &list->files[i];
        if (listed->is_named || !guard_covers(&job->guard, listed->path)) {
            list->files[kept++] = *listed;
            continue;
        }
        struct attempt attempt;
        load(job, listed, &attempt);
        release(&attempt);
        if ((attempt.is_spec || attempt.error) && !guard_admits(&job->guard, listed->path)) {
            return false;
        }
    }
    list->count = kept;
    return true;
}

/* Asked before the file is opened, which for a named pipe might wait for ever. */
static bool refuses_to_rewrite(struct printer *printer, const struct listed_file *listed) {
    static const char cause[] = "it is a pipe or a device, not a regular file";
    struct stat status;
    if (!listed->is_named || equals(listed->path, "-") || stat(listed->path, &status) != 0 ||
        S_ISREG(status.st_mode)) {
        return false;
    }
    note_unreadable(printer, listed->path, cause);
    complain("cannot rewrite %s: %s; give it as - on standard input to have the result printed",
             listed->path, cause);
    return true;
}

struct screened_files {
    const struct job *job;
    const struct listed_file *files;
    bool *is_clean;
};

/* A screen_test. Whatever fails it, for any reason, is loaded again in its turn. */
static bool loads_cleanly(void *context, size_t index) {
    const struct screened_files *screened = context;
    const struct job *job = screened->job;
    const struct listed_file *listed = &screened->files[index];
    dynshape_findings findings = {.ignored = job->ignored_warnings};
    struct buffer text = {0};
    dynshape_spec *spec = NULL;
    const bool is_clean = listed->is_regular && !has_project_name(listed->path) &&
                          read_file(listed->path, MOST_SCREENED_BYTES, &text) == DYNSHAPE_OK &&
                          text.length <= MOST_SCREENED_BYTES &&
                          (is_always_read(job, listed) || has_words_of_spec(&text)) &&
                          ignore_for_file(&findings, &job->project, listed->path) == DYNSHAPE_OK &&
                          dynshape_spec_load(text.bytes, text.length, listed->path, &findings,
                                             &spec) == DYNSHAPE_OK &&
                          !findings.count;
    dynshape_spec_free(spec);
    dynshape_findings_clear(&findings);
    buffer_free(&text);
    screened->is_clean[index] = is_clean;
    return is_clean;
}

static struct attempt clean_attempt(const char *path) {
    return (struct attempt){.file = {.path = path, .document.name = path, .is_clean = true},
                            .is_spec = true};
}

enum exit_code for_each_spec(struct job *job, enum batch_use use, file_handler *handle,
                             void *context) {
    struct printer *printer = &job->printer;
    struct file_list list;
    if (!list_files(&job->arguments, &job->project, &job->arena, &list)) {
        return out_of_memory();
    }
    if (!guard_specs(job, &list)) {
        return EXIT_TROUBLE;
    }
    bool *is_clean = ARENA_ARRAY(&job->arena, bool, list.count);
    if (!is_clean) {
        return out_of_memory();
    }
    if (use == BATCH_READS_FINDINGS) {
        screen(list.count, loads_cleanly, &(struct screened_files){job, list.files, is_clean});
    }
    enum exit_code code = EXIT_FINE;
    for (size_t i = 0; i < list.count && output_drain(&job->result); i++) {
        if (use == BATCH_REWRITES && refuses_to_rewrite(printer, &list.files[i])) {
            code = EXIT_TROUBLE;
            continue;
        }
        struct attempt attempt;
        if (is_clean[i]) {
            attempt = clean_attempt(list.files[i].path);
        } else {
            load(job, &list.files[i], &attempt);
        }
        if (attempt.error) {
            note_unreadable(printer, attempt.file.path, strerror(attempt.error));
            code = cannot_read(attempt.file.path, attempt.error);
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
