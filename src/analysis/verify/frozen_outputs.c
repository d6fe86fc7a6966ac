/* Holds the outputs of an ONNX model to the names that it gives their axes. Those of a .pt2 are
 * PyTorch's own inference, and say nothing of what its author meant. */
#include "analysis/verify/messages/origin.h"
#include "analysis/verify/outputs.h"
#include "base/text.h"

/* "Resizeout_dim_1" and "unk__7" are what exporters call an axis that they could not infer. */
static bool is_made_up(const char *name) {
    const char *end = name + strlen(name);
    const char *digits = end;
    while (digits > name && is_digit(digits[-1])) {
        digits--;
    }
    const bool is_numbered = digits < end && digits - name > 5 && starts_with(digits - 5, "_dim_");
    return is_numbered || starts_with(name, "unk__");
}

/* Whether a constant size is the file's doing, and would be the same under a wider spec. */
static bool is_fixed_by_file(struct tensor_axis place) {
    struct size_origin origin = trace_size(place);
    while (origin.kind == ORIGIN_LAYER) {
        const struct tensor *tensor = origin.place.tensor;
        const struct step *step = tensor->producer;
        const struct tensor *input = step && step->input_count ? step->inputs[0] : NULL;
        /* A window over a frozen size is frozen too. */
        if (!input || input->kind != TENSOR_SHAPED || input->rank != tensor->rank ||
            !(strstr(step->node->op, "Conv") || strstr(step->node->op, "Pool")) ||
            !expr_is_integer(input->sizes[origin.place.axis], NULL)) {
            return false;
        }
        origin = trace_size(axis_of(input, origin.place.axis));
    }
    return origin.kind != ORIGIN_INPUT && origin.kind != ORIGIN_REMAINDER;
}

/* A spec that fixes the input's axis which this one is to follow has no use for it being dynamic.
 * That is most likely the same axis of an input of its rank, and may else be any. */
static bool should_vary(const struct given_inputs *given, struct tensor_axis place) {
    bool any_varies = false;
    bool any_is_fixed = false;
    for (size_t i = 0; i < given->axis_count; i++) {
        const struct given_axis *axis = &given->axes[i];
        const bool varies = !expr_is_integer(axis->size, NULL);
        if (varies && axis->index == place.axis && !axis->is_integer &&
            axis->argument->value->rank == place.tensor->rank) {
            return true;
        }
        any_varies |= varies;
        any_is_fixed |= !varies && !expr_is_integer(axis->stored.size, NULL);
    }
    return any_varies && !any_is_fixed;
}

static void advise_of(struct run *run, const struct expr *condition, struct wording wording) {
    add_requirement(run, (struct requirement){.kind = REQUIREMENT_ADVISORY,
                                              .rule = RULE_FROZEN_OUTPUT,
                                              .path = run->path,
                                              .condition = condition,
                                              .wording = wording});
}

static void require_axis(struct verification *verification, const struct value *output,
                         struct tensor_axis place) {
    struct run *run = &verification->run;
    const struct given_inputs *given = &verification->given;
    const struct stored_axis stored = output->axes[place.axis];
    const struct expr *size = place.tensor->sizes[place.axis];
    if (!stored.text || expr_is_integer(stored.size, NULL) ||
        (size->roles & ~(unsigned)(ROLE_DIM | ROLE_HINT))) {
        return;
    }
    /* The runtime lets axes of one name differ, so any of them will do. */
    const struct given_axis *namesake = NULL;
    const struct expr *agrees = expr_integer(&run->algebra, 0);
    for (size_t i = 0; i < given->axis_count && !expr_is_constant(agrees, 1); i++) {
        const struct given_axis *axis = &given->axes[i];
        if (axis->stored.text && equals(axis->stored.text, stored.text)) {
            namesake = namesake ? namesake : axis;
            agrees = expr_or(agrees, expr_equal(size, axis->size));
        }
    }
    if (namesake && agrees) {
        advise_of(run, agrees,
                  WORDING("axis {} of the output {} is {}, but the model names it {}, which is {} "
                          "in the input {}",
                          place.axis, model_text(output->name), place, model_text(stored.text),
                          namesake->size, model_text(namesake->argument->value->name)));
    } else if (expr_is_integer(size, NULL) && !is_made_up(stored.text) && is_fixed_by_file(place) &&
               should_vary(given, place)) {
        advise_of(run, expr_integer(&run->algebra, 0),
                  WORDING("axis {} of the output {} is always {}, but the model declares it "
                          "dynamic, as {}",
                          place.axis, model_text(output->name), place, model_text(stored.text)));
    }
}

void require_declared_outputs(struct verification *verification) {
    struct run *run = &verification->run;
    const struct graph *graph = run->model->graph;
    for (size_t i = 0; run->model->format == MODEL_ONNX && i < graph->output_count; i++) {
        const struct value *output = graph->outputs[i];
        const struct tensor *tensor = tensor_of(run, output);
        const bool is_comparable = tensor && tensor->kind == TENSOR_SHAPED && !tensor->is_guessed &&
                                   output->has_shape && output->rank == tensor->rank;
        for (size_t axis = 0; is_comparable && axis < tensor->rank; axis++) {
            require_axis(verification, output, axis_of(tensor, axis));
        }
    }
}
