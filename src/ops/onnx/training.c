/* Losses, and the steps of optimizers. */
#include "base/text.h"
#include "ops/rule.h"

static void require_classes(struct step *step, const struct tensor *labels,
                            struct tensor_axis classes) {
    if (labels->is_from_values || !any_attribute(step, "ignore_index")) {
        require_indices(step, labels, NULL, classes, true, number(step, 1));
        return;
    }
    const struct expr *position[MAX_RANK] = {0};
    const struct expr *is_met = number(step, 1);
    for (size_t i = 0; i < labels->rank; i++) {
        const int64_t most = expr_bounds(labels->sizes[i]).high;
        position[i] =
            fresh_symbol(step->run, ROLE_STEP,
                         (struct interval){0, most < 1 ? 0 : most - (most != NO_UPPER_BOUND)});
        is_met = expr_and(is_met, expr_less(position[i], labels->sizes[i]));
    }
    /* A label that is ignored reads class 0. */
    const struct expr *label = element_at(labels, position);
    const struct expr *read =
        expr_choice(expr_is(label, required_integer(step, "ignore_index")), number(step, 0), label);
    const struct expr *count = classes.tensor->sizes[classes.axis];
    require(step,
            expr_implies(is_met, expr_and(expr_less_equal(expr_times(count, -1), read),
                                          expr_less(read, count))),
            "has the label {}, and {} classes", label, classes);
}

/* The runtime runs the standard's function, whose GatherElements takes fewer labels than scores. */
static void likelihood_loss(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct tensor *labels = input(step, 1);
    const struct tensor *weights = optional_input(step, 2);
    const bool is_reduced = choice_attribute(step, "reduction", "mean sum none") != 2;
    require_rank(step, x, 2, MAX_RANK);
    require_rank(step, labels, x->rank - 1, x->rank - 1);
    for (size_t i = 0; i < labels->rank; i++) {
        const size_t axis = i ? i + 1 : 0;
        require(step, expr_less_equal(labels->sizes[i], x->sizes[axis]),
                "has the labels {} for the scores {}", labels, x, axis_of(labels, i),
                axis_of(x, axis));
        warn_unless(step, expr_less_equal(x->sizes[axis], labels->sizes[i]),
                    "has the labels {} for the scores {}", labels, x, axis_of(labels, i),
                    axis_of(x, axis));
    }
    require_classes(step, labels, axis_of(x, 1));
    if (weights) {
        require_rank(step, weights, 1, 1);
        trust_only(step, expr_equal(weights->sizes[0], x->sizes[1]),
                   "has {} weights for {} classes", axis_of(weights, 0), axis_of(x, 1));
    }
    const struct shape each = shape_of(labels);
    set_output(step, 0, x->type, is_reduced ? SCALAR_SHAPE : &each);
}

/* Its function reshapes the scores to three axes and back, and takes a 0 to mean a copy. */
static void cross_entropy_loss(struct step *step) {
    const struct tensor *x = input(step, 0);
    require_rank(step, x, 2, MAX_RANK);
    for (size_t i = 0; i < x->rank; i++) {
        require(step, expr_at_least(x->sizes[i], i != 2), "cannot take {}, whose axis {} is empty",
                x, i, axis_of(x, i));
    }
    likelihood_loss(step);
    set_output_like(step, 1, x);
}

/* After the rate and the count come the tensors, their gradients, and each kind of state. */
static void optimizer(struct step *step) {
    const size_t kinds = 2 + (size_t)step->op->variant;
    const size_t count = step->input_count < 2 ? 0 : (step->input_count - 2) / kinds;
    if (!count || step->input_count != 2 + count * kinds) {
        stop_damaged(step, "needs %zu inputs for each tensor, after its first two", kinds);
    }
    only_element(step, input(step, 0));
    only_element(step, input(step, 1));
    for (size_t i = 0; i < count; i++) {
        const struct tensor *x = input(step, 2 + i);
        for (size_t kind = 1; kind < kinds; kind++) {
            const struct tensor *other = input(step, 2 + kind * count + i);
            const struct expr *is_alike = number(step, other->rank == x->rank);
            for (size_t j = 0; j < x->rank && j < other->rank; j++) {
                is_alike = expr_and(is_alike, expr_equal(x->sizes[j], other->sizes[j]));
            }
            trust_only(step, is_alike, "updates {} from {}, which has another shape", x, other);
            set_output_like(step, (kind - 1) * count + i, x);
        }
    }
}

/* At other tensors than those that it names, it would run part of the graph again. */
static void gradient(struct step *step) {
    const struct attribute *xs = required_attribute(step, "xs", ATTRIBUTE_TEXTS);
    const struct attribute *zs = find_attribute(step, "zs", ATTRIBUTE_TEXTS);
    for (size_t i = 0; i < xs->count + (zs ? zs->count : 0); i++) {
        const char *name = zs && i >= xs->count ? zs->texts[i - xs->count] : xs->texts[i];
        const struct tensor *x = input(step, i);
        if (!equals(step->node->inputs[i]->name, name)) {
            give_up(step, "takes a gradient with {} in place of {}", name_of(x), model_text(name));
        }
        if (i < xs->count) {
            set_output_like(step, i, x);
        }
    }
}

static const struct op ops[] = {
    {"NegativeLogLikelihoodLoss", "input target weight?", "loss", likelihood_loss, 0, 0},
    {"SoftmaxCrossEntropyLoss", "scores labels weights?", "output log_prob?", cross_entropy_loss, 0,
     0},
    {"ai.onnx.preview.training::Adagrad", "R T inputs...", "outputs...", optimizer, 0, 1},
    {"ai.onnx.preview.training::Adam", "R T inputs...", "outputs...", optimizer, 0, 2},
    {"ai.onnx.preview.training::Gradient", "Inputs...", "Outputs...", gradient, 0, 0},
    {"ai.onnx.preview.training::Momentum", "R T inputs...", "outputs...", optimizer, 0, 1},
};

const struct op_family onnx_training_ops = OP_FAMILY("Training", ops);
