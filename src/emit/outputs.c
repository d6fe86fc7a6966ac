/* The model's outputs: as it declares them, and as its layers make them where that is proved. */
#include "analysis/verify/outputs.h"
#include "base/text.h"
#include "emit/serving.h"
#include "ops/walk.h"
#include "symbolic/substitute.h"

#include <inttypes.h>

bool size_depends_on(const struct expr *size, const struct expr *part) {
    return size && part && (size->symbol_mask & part->symbol_mask) &&
           (part->kind != EXPR_SYMBOL || expr_trend(size, part) != TREND_FLAT);
}

struct survey {
    struct emitter *emitter;
    struct served_output *outputs; /* as the graph's; with no name where it has no value */
};

static bool is_declared_batch(const struct emitter *emitter, const struct expr *size) {
    for (size_t i = 0; size && !expr_is_integer(size, NULL) && i < emitter->input_count; i++) {
        if (declared_first_size(&emitter->inputs[i]) == size) {
            return true;
        }
    }
    return false;
}

static void take_declared(struct emitter *emitter, const struct value *value,
                          struct served_output *output) {
    const struct expr *batch = emitter->input_count ? declared_first_size(emitter->inputs) : NULL;
    const bool is_scalar = value->kind == VALUE_SCALAR;
    output->type = value->type;
    output->is_tensor = value->kind == VALUE_TENSOR || value->kind == VALUE_UNSTATED || is_scalar;
    output->has_shape = value->has_shape || is_scalar;
    output->rank = value->has_shape && !is_scalar ? value->rank : 0;
    output->sizes = ARENA_ARRAY(&emitter->arena, int64_t, output->rank);
    for (size_t i = 0; output->sizes && i < output->rank; i++) {
        if (!expr_is_integer(value->axes[i].size, &output->sizes[i]) || output->sizes[i] < 0) {
            output->sizes[i] = ANY_SIZE;
        }
        output->repeats_batch |= i && size_depends_on(value->axes[i].size, batch);
    }
    output->leads = output->rank && is_declared_batch(emitter, value->axes[0].size);
}

#ifdef HAVE_ISL
/* write_size simplifies by all that the spec says, which the normal form alone does not. */
static bool are_same_size(struct verification *verification, const struct expr *a,
                          const struct expr *b) {
    struct buffer left = {0};
    struct buffer right = {0};
    const bool are_same =
        a == b || (write_size(&left, verification, a) && write_size(&right, verification, b) &&
                   equals(buffer_text(&left), buffer_text(&right)));
    verification->run.arena.failed |= left.failed || right.failed;
    buffer_free(&left);
    buffer_free(&right);
    return are_same;
}

/* No batch is empty, so what the layers do with an empty one plays no part. */
static const struct expr *for_full_batch(struct run *run, const struct expr *size,
                                         const struct expr *batch) {
    const struct interval range = expr_bounds(batch);
    if (!size || !batch || batch->kind != EXPR_SYMBOL || range.low > 0 || range.high < 2) {
        return size;
    }
    const struct expr *full = fresh_symbol(run, ROLE_DIM, (struct interval){1, range.high});
    const struct expr *plain = expr_replace(expr_replace(size, batch, full), full, batch);
    return plain ? plain : size;
}

static bool is_named_by_an_input(const struct emitter *emitter, const struct expr *size) {
    for (size_t i = 0; i < emitter->input_count; i++) {
        const struct value *value = emitter->inputs[i].argument->value;
        for (size_t j = 0; j < value->rank; j++) {
            if (size_depends_on(size, value->axes[j].size)) {
                return true;
            }
        }
    }
    return false;
}

/* ONNX Runtime reports a size that it infers in place of the declared name, and it infers fewer
 * than are proved here. */
static void doubt_open_axes(struct emitter *emitter, const struct value *value,
                            const struct tensor *tensor, const char *name) {
    struct reporter *reporter = &emitter->reporter;
    for (size_t i = 0; value->has_shape && value->rank == tensor->rank && i < value->rank; i++) {
        int64_t size = 0;
        if (expr_is_integer(tensor->sizes[i], &size) &&
            !expr_is_integer(value->axes[i].size, NULL) &&
            !is_named_by_an_input(emitter, value->axes[i].size)) {
            report(reporter, RULE_DOUBTFUL_OUTPUT, at_key(at_node(reporter, emitter->spec->tree)),
                   "axis %zu of the output %s is always %" PRId64
                   ", but the model leaves it open, so it is written as -1",
                   i, quote(name).text, size);
            report_help(reporter,
                        "if ONNX Runtime infers that size, Triton refuses -1: declare the "
                        "size in the model, and the two agree");
            return;
        }
    }
}

/* Declared sizes stay, since the server holds its configuration against them. */
static void take_proved(struct emitter *emitter, struct verification *verification,
                        const struct tensor *tensor, struct served_output *output) {
    if (!output->has_shape) {
        output->has_shape = true;
        output->rank = tensor->rank;
        output->sizes = ARENA_ARRAY(&emitter->arena, int64_t, tensor->rank);
        for (size_t i = 0; output->sizes && i < tensor->rank; i++) {
            output->sizes[i] = ANY_SIZE;
            expr_is_integer(tensor->sizes[i], &output->sizes[i]);
        }
    }
    const struct tensor *first =
        emitter->input_count ? tensor_of(&verification->run, emitter->inputs->argument->value)
                             : NULL;
    if (!first || first->kind != TENSOR_SHAPED || !first->rank) {
        return;
    }
    if (!tensor->rank || !output->rank) {
        output->leads = false;
    } else if (tensor->sizes[0] && !(tensor->sizes[0]->roles & ROLE_OPAQUE)) {
        output->leads = are_same_size(
            verification, for_full_batch(&verification->run, tensor->sizes[0], first->sizes[0]),
            first->sizes[0]);
    }
    for (size_t i = 1; i < tensor->rank; i++) {
        output->repeats_batch |= size_depends_on(
            for_full_batch(&verification->run, tensor->sizes[i], first->sizes[0]), first->sizes[0]);
    }
}

static void inspect(void *context, struct verification *verification, const dynshape_proof *proof) {
    const struct survey *survey = context;
    struct reporter *reporter = &survey->emitter->reporter;
    const struct graph *graph = verification->run.model->graph;
    for (size_t i = 0; i < graph->output_count; i++) {
        const struct tensor *tensor =
            survey->outputs[i].name ? tensor_of(&verification->run, graph->outputs[i]) : NULL;
        if (tensor && tensor->kind == TENSOR_SHAPED && !tensor->is_guessed) {
            take_proved(survey->emitter, verification, tensor, &survey->outputs[i]);
            if (verification->run.model->format == MODEL_ONNX) {
                doubt_open_axes(survey->emitter, graph->outputs[i], tensor,
                                survey->outputs[i].name);
            }
        }
    }
    if (proof->verdict == DYNSHAPE_PROOF_FAILS) {
        report(reporter, RULE_DOUBTFUL_OUTPUT, at_key(at_node(reporter, verification->spec->tree)),
               "the model does not hold at every shape that the spec allows");
        report_help(reporter, "`dynshape verify MODEL SPEC` shows where");
    }
}

static void prove_outputs(struct survey *survey) {
    struct emitter *emitter = survey->emitter;
    const dynshape_verify_options options = {sizeof options, emitter->options->names,
                                             emitter->options->name_count, NULL};
    dynshape_proof *proof = NULL;
    emitter->arena.failed |=
        verify_and_inspect(emitter->model, emitter->spec, &options, NULL,
                           (struct inspector){inspect, survey}, &proof) == DYNSHAPE_NO_MEMORY;
    dynshape_proof_free(proof);
}
#endif

struct served_outputs list_outputs(struct emitter *emitter) {
    const struct model *model = &emitter->model->model;
    const struct graph *graph = model->graph;
    struct survey survey = {
        emitter, ARENA_ARRAY(&emitter->arena, struct served_output, graph->output_count)};
    for (size_t i = 0; survey.outputs && i < graph->output_count; i++) {
        if (graph->outputs[i]) {
            survey.outputs[i].name = output_name(model, i);
            take_declared(emitter, graph->outputs[i], &survey.outputs[i]);
        }
    }
#ifdef HAVE_ISL
    if (!emitter->arena.failed) {
        prove_outputs(&survey);
    }
#endif
    struct served_outputs outputs = {survey.outputs, 0};
    struct map seen = {0};
    for (size_t i = 0; !emitter->arena.failed && i < graph->output_count; i++) {
        const char *name = survey.outputs[i].name;
        if (name && !map_add(&seen, &emitter->arena, name, name)) {
            outputs.items[outputs.count++] = survey.outputs[i];
        }
    }
    return outputs;
}
