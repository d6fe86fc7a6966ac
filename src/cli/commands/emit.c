#include "base/quote.h"
#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/commands/dim_option.h"
#include "cli/commands/model_options.h"

#include <dynshape/emit.h>

/* In the order of dynshape_target. */
static const char *const targets[] = {"torch",       "python",         "trtexec",
                                      "onnxruntime", "openvino",       "dynamic-axes",
                                      "triton",      "torch-tensorrt", NULL};

static const struct option to_option = {
    .name = "to", .value_name = "TARGET", .help = "the form to write", .choices = targets};
static const struct option opt_option = {
    .name = "opt",
    .value_name = "DIM=N",
    .help = "a size to tune for, or a shape as in image=4x3x512x512",
    .repeats = true};
static const struct option model_option = {
    .name = "model",
    .value_name = "FILE",
    .help = "take names, order, types and fixed sizes from this .onnx or .pt2"};

/* "4x3x512" or "scalar". A lack of memory shows in the arena. */
static bool read_sizes(struct arena *arena, const char *text, dynshape_opt_shape *shape) {
    int64_t *sizes = ARENA_ARRAY(arena, int64_t, strlen(text));
    *shape = (dynshape_opt_shape){.sizes = sizes};
    if (!sizes || equals(text, "scalar")) {
        return true;
    }
    do {
        if (!take_integer(&text, &sizes[shape->rank++])) {
            return false;
        }
    } while (take(&text, "x"));
    return !*text;
}

static enum exit_code read_opts(struct job *job, dynshape_emit_options *options) {
    const char **items = option_items(&job->arguments, &opt_option, &job->arena);
    if (!items) {
        return EXIT_TROUBLE;
    }
    const size_t count = count_items(items);
    dynshape_opt_size *sizes = ARENA_ARRAY(&job->arena, dynshape_opt_size, count);
    dynshape_opt_shape *shapes = ARENA_ARRAY(&job->arena, dynshape_opt_shape, count);
    for (size_t i = 0; sizes && shapes && i < count; i++) {
        const char *sign = strrchr(items[i], '=');
        dynshape_opt_shape shape;
        if (!sign || !sign[1] || !read_sizes(&job->arena, sign + 1, &shape)) {
            return usage_error(job->arguments.command, NULL,
                               "--opt is written as in batch=4 or image=4x3x512x512, not %s",
                               quote(items[i]).text);
        }
        shape.input = arena_copy(&job->arena, items[i], (size_t)(sign - items[i]));
        if (shape.rank == 1) {
            sizes[options->opt_size_count++] = (dynshape_opt_size){shape.input, *shape.sizes};
        } else {
            shapes[options->opt_shape_count++] = shape;
        }
    }
    options->opt_sizes = sizes;
    options->opt_shapes = shapes;
    return job->arena.failed ? out_of_memory() : EXIT_FINE;
}

static enum exit_code run(struct job *job) {
    const char *to = option_value(&job->arguments, &to_option);
    if (!to) {
        return usage_error(job->arguments.command, NULL,
                           "emit needs --to with torch, python, trtexec, onnxruntime, openvino, "
                           "dynamic-axes, triton or torch-tensorrt");
    }
    size_t target = 0;
    while (targets[target] && !equals(targets[target], to)) {
        target++;
    }
    const char *model = option_value(&job->arguments, &model_option);
    if (!model && target == DYNSHAPE_TARGET_TRITON) {
        return usage_error(job->arguments.command, NULL,
                           "--to triton needs --model FILE, for the types and the outputs");
    }
    dynshape_emit_options options = {.size = sizeof options, .model_path = model_file(model)};
    if (read_opts(job, &options) != EXIT_FINE ||
        !job_read_names(job, &options.names, &options.name_count)) {
        return EXIT_TROUBLE;
    }
    dynshape_spec *spec = job_load_spec(job, job->arguments.operands[0]);
    dynshape_inputs *example = NULL;
    char *text = NULL;
    enum exit_code code = spec ? apply_dim_option(job, &spec) : EXIT_TROUBLE;
    code = code == EXIT_FINE ? job_load_inputs(job, &example) : code;
    if (code == EXIT_FINE) {
        options.example = example;
        code = job_report_on_model(
            job, model,
            dynshape_emit(spec, (dynshape_target)target, &options, job->findings, &text));
    }
    if (code == EXIT_FINE) {
        code = job_deliver_text(job, text);
    }
    dynshape_free(text);
    dynshape_inputs_free(example);
    dynshape_spec_free(spec);
    return code;
}

const struct command emit_command = {
    .name = "emit",
    .operands = "SPEC",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Write a spec's shapes for PyTorch or a deployment tool.",
    .example = "emit examples/vision.json --to trtexec --opt batch=8",
    .options = (const struct option *const[]){&to_option, &model_option, &opt_option, &dim_option,
                                              &inputs_option, &names_option, FINDINGS_OPTIONS,
                                              &output_option, NULL},
    .run = run};
