/* Linear, normalization and padding layers. */
#include "ops/torch/stored.h"

static void linear(struct step *step) {
    const struct tensor *x = tensor_argument(step, "input");
    const struct tensor *weight = tensor_argument(step, "weight");
    const struct tensor *bias = optional_tensor(step, "bias");
    if (weight->rank != 2 || (bias && (bias->rank != 1 || bias->sizes[0] != weight->sizes[0]))) {
        take_stored_shapes(step, SAFE_FROM_ONE);
        return;
    }
    require_rank(step, x, 1, MAX_RANK);
    require_same_size(step, axis_of(x, x->rank - 1), axis_of(weight, 1));
    struct shape shape = shape_of(x);
    shape.sizes[x->rank - 1] = weight->sizes[0];
    set_output(step, 0, result_type(step, 0), &shape);
}

static void batch_statistics(struct step *step) {
    const struct tensor *x = input(step, 0);
    if (setting(step, "training", false)) {
        require(step, expr_not(is_empty(x)), "cannot take the statistics of {}, which is empty", x);
    }
    take_stored_shapes(step, SAFE_FROM_ZERO);
}

static void instance_norm(struct step *step) {
    const struct tensor *x = input(step, 0);
    require_rank(step, x, 2, MAX_RANK);
    if (optional_tensor(step, "weight")) {
        require(step, expr_at_least(x->sizes[0], 1), "cannot take {}, whose batch is empty", x,
                axis_of(x, 0));
    }
    take_stored_shapes(step, step->input_count > 1 ? SAFE_FROM_ONE : SAFE_FROM_ZERO);
}

/* Releases differ on an empty axis other than the batch. */
static void group_norm(struct step *step) {
    const struct tensor *x = input(step, 0);
    require_rank(step, x, 2, MAX_RANK);
    for (size_t i = 1; i < x->rank; i++) {
        trust_only(step, expr_at_least(x->sizes[i], 1), "normalizes {}, whose axis {} is empty", x,
                   i, axis_of(x, i));
    }
    take_stored_shapes(step, SAFE_FROM_ZERO);
}

enum padding { PAD_CONSTANT, PAD_REFLECT, PAD_REPLICATE, PAD_CIRCULAR };

static void pad(struct step *step) {
    const struct tensor *x = input(step, 0);
    const enum padding mode =
        schema_argument(step, "mode")
            ? (enum padding)choice_attribute(step, "mode", "constant reflect replicate circular")
            : (enum padding)step->op->variant;
    const struct exprs amounts =
        sizes_argument(step, schema_argument(step, "pad") ? "pad" : "padding");
    require_rank(step, x, amounts.count / 2, MAX_RANK);
    struct shape shape = shape_of(x);
    for (size_t i = 0; i < amounts.count / 2; i++) {
        const size_t axis = x->rank - 1 - i;
        const struct expr *size = x->sizes[axis];
        const struct expr *before = amounts.items[2 * i];
        const struct expr *after = amounts.items[2 * i + 1];
        const struct expr *zero = number(step, 0);
        const struct expr *kept =
            expr_add(size, expr_add(expr_min(before, zero), expr_min(after, zero)));
        shape.sizes[axis] = expr_add(size, expr_add(before, after));
        if (mode == PAD_REFLECT || mode == PAD_CIRCULAR) {
            require(step,
                    expr_less_equal(expr_plus(expr_max(before, after), mode == PAD_REFLECT), size),
                    "cannot pad axis {} of {} by {} and {} from its own entries", axis, x, before,
                    after, axis_of(x, axis));
        } else if (mode == PAD_REPLICATE) {
            require(step, expr_at_least(size, 1), "cannot repeat the edge of {}", x,
                    axis_of(x, axis));
        } else {
            require(step, expr_at_least(kept, 0), "cannot crop axis {} of {} so far", axis, x,
                    axis_of(x, axis));
        }
        const struct expr *only_adds = expr_and(expr_at_least(before, 0), expr_at_least(after, 0));
        trust_only(step, expr_or(only_adds, expr_at_least(kept, 1)), "crops all of axis {} of {}",
                   axis, x);
    }
    const bool has_batch = x->rank > amounts.count / 2 + 1;
    for (size_t i = has_batch; mode != PAD_CONSTANT && i < x->rank; i++) {
        trust_only(step, expr_at_least(x->sizes[i], 1), "pads {}, whose axis {} is empty", x, i);
    }
    set_output(step, 0, x->type, &shape);
}

#define NORMALIZATION(name, rule) ATEN(name, "input @weight? @bias?", rule, 0)

static const struct op ops[] = {
    NORMALIZATION("_native_batch_norm_legit", batch_statistics),
    NORMALIZATION("_native_batch_norm_legit_functional", batch_statistics),
    ATEN("constant_pad_nd", "self", pad, PAD_CONSTANT),
    NORMALIZATION("group_norm", group_norm),
    NORMALIZATION("instance_norm", instance_norm),
    ATEN("linear", "input @weight @bias?", linear, 0),
    ATEN("pad", "self", pad, PAD_CONSTANT),
    ATEN("reflection_pad1d", "self", pad, PAD_REFLECT),
    ATEN("reflection_pad2d", "self", pad, PAD_REFLECT),
    ATEN("replication_pad1d", "self", pad, PAD_REPLICATE),
    ATEN("replication_pad2d", "self", pad, PAD_REPLICATE),
};

const struct op_family torch_layer_ops = OP_FAMILY("PyTorch: layers", ops);
