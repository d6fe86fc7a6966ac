#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/commands/dim_option.h"
#include "cli/commands/model_options.h"
#include "cli/commands/ops_option.h"

#include <errno.h>

/* TensorBoard reads each file that has "tfevents" in its name. */
#define EVENT_FILE "events.out.tfevents.dynshape"

enum { NEW_FOLDER_MODE = 0777 };

/* In the order of dynshape_drawing_form. */
static const char *const forms[] = {"table", "json", "dot", "tensorboard", NULL};

static const struct option to_option = {.name = "to",
                                        .value_name = "FORM",
                                        .choices = forms,
                                        .help = "the form to write; tensorboard needs -o FOLDER"};
static const struct option all_option = {
    .name = "all", .help = "show constants and shape arithmetic as other layers"};

static dynshape_drawing_form chosen_form(const struct job *job) {
    const char *name = option_value(&job->arguments, &to_option);
    dynshape_drawing_form form = DYNSHAPE_DRAW_TABLE;
    while (name && !equals(forms[form], name)) {
        form++;
    }
    return form;
}

/* Makes the result the event file in the folder of -o. */
static enum exit_code aim_at_event_file(struct job *job) {
    const char *folder = job->result.path;
    struct stat found;
    if (!folder || !*folder) {
        return usage_error(&graph_command, NULL,
                           "--to tensorboard needs a folder, as in -o runs/unet");
    }
    if (stat(folder, &found) == 0 && !S_ISDIR(found.st_mode)) {
        return complain("%s is not a folder; --to tensorboard writes into one", folder);
    }
    struct buffer path = {0};
    buffer_format(&path, "%s%s" EVENT_FILE, folder, ends_with(folder, "/") ? "" : "/");
    const char *kept = path.failed ? NULL : arena_string(&job->arena, buffer_text(&path));
    buffer_free(&path);
    if (!kept) {
        return out_of_memory();
    }
    job->result = output_to_path(kept);
    job->guard = guard_for(&job->arguments, &job->result);
    return guard_admits_arguments(&job->guard, &job->arguments) ? EXIT_FINE : EXIT_TROUBLE;
}

static enum exit_code make_folders_above(struct job *job, const char *file) {
    char *path = arena_string(&job->arena, file);
    if (!path) {
        return out_of_memory();
    }
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, NEW_FOLDER_MODE) != 0 && errno != EEXIST) {
            return complain("cannot make the folder %s: %s", path, strerror(errno));
        }
        *slash = '/';
    }
    return EXIT_FINE;
}

static enum exit_code deliver(struct job *job, const struct model_operands *given) {
    const dynshape_draw_options options = {sizeof options, &given->options,
                                           job_has(job, &all_option)};
    const dynshape_drawing_form form = chosen_form(job);
    char *bytes = NULL;
    size_t length = 0;
    enum exit_code code = job_report(job, dynshape_draw(given->model, given->spec, form, &options,
                                                        job->findings, &bytes, &length));
    code = code == EXIT_FINE && job_fails_strictly(job) ? EXIT_FAULTS : code;
    if (code == EXIT_FINE && form == DYNSHAPE_DRAW_TENSORBOARD && job->result.path) {
        code = make_folders_above(job, job->result.path);
    }
    if (code == EXIT_FINE) {
        buffer_append(&job->result.text, bytes, length);
        job->has_result = true;
    }
    dynshape_free(bytes);
    return code;
}

static enum exit_code run(struct job *job) {
    struct model_operands given = {0};
    if (!job_read_verify_options(job, &given.options)) {
        return EXIT_TROUBLE;
    }
    if (chosen_form(job) == DYNSHAPE_DRAW_TENSORBOARD && aim_at_event_file(job) != EXIT_FINE) {
        return EXIT_TROUBLE;
    }
    enum exit_code code = job_load_model_operands(job, &given);
    code = code == EXIT_FINE ? deliver(job, &given) : code;
    free_model_operands(&given);
    return code;
}

const struct command graph_command = {
    .name = "graph",
    .operands = "MODEL [SPEC]",
    .least_operands = 1,
    .most_operands = 2,
    .summary = "Show a model's layers, with their shapes in the spec's dims.",
    .example = "graph examples/unet.onnx examples/unet.json --to dot",
    .options = (const struct option *const[]){&to_option, &all_option, &dim_option, &names_option,
                                              &ops_option, FINDINGS_OPTIONS, &output_option, NULL},
    .run = run};
