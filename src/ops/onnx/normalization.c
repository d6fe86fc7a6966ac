/* Operators that rescale a tensor by its own statistics, and keep its shape. */
#include "ops/onnx/normalization.h"

#include "ops/onnx/reduction.h"

static void softmax(struct step *step) {
    const struct tensor *x = input(step, 0);
    require_axis_unless_empty(step, integer_attribute(step, "axis", step->version < 13 ? 1 : -1),
                              x);
    set_output_like(step, 0, x);
}

static void require_one_for_each(struct step *step, const struct tensor *parameter, size_t own_axis,
                                 struct tensor_axis axis) {
    require(step, expr_equal(parameter->sizes[own_axis], axis.tensor->sizes[axis.axis]),
            "has {} values in {} for axis {} of {}", axis_of(parameter, own_axis),
            name_of(parameter), axis.axis, axis.tensor, axis);
}

static void batch_normalization(struct step *step) {
    const struct tensor *x = input(step, 0);
    require_rank(step, x, 1, MAX_RANK);
    const size_t rank = integer_attribute(step, "spatial", 1) || x->rank < 2 ? 1 : x->rank - 1;
    for (size_t i = 1; i <= 4; i++) {
        const struct tensor *parameter = input(step, i);
        require_rank(step, parameter, rank, rank);
        if (x->rank == 1) {
            require_shape(step, parameter, SHAPE(number(step, 1)));
        }
        for (size_t j = 0; j < rank && j + 1 < x->rank; j++) {
            require_one_for_each(step, parameter, j, axis_of(x, j + 1));
        }
    }
    if (step->version >= 14 &&
        step->output_count != (integer_attribute(step, "training_mode", 0) ? 3 : 1)) {
        stop_damaged(step, "must have three outputs in training mode, and otherwise one");
    }
    set_output_like(step, 0, x);
    for (size_t i = 1; i < step->output_count; i++) {
        set_output_like(step, i, input(step, 3));
    }
}

static void instance_normalization(struct step *step) {
    const struct tensor *x = input(step, 0);
    require_rank(step, x, 3, MAX_RANK);
    for (size_t i = 1; i <= 2; i++) {
        require_rank(step, input(step, i), 1, 1);
        require_one_for_each(step, input(step, i), 0, axis_of(x, 1));
    }
    trust_only(step, expr_implies(is_empty(x), expr_is(size_product(x, 0, 2), 0)),
               "takes the mean of the empty channels of {}, which may crash the runtime", x);
    set_output_like(step, 0, x);
}

static void require_broadcast_to(struct step *step, const struct tensor *parameter,
                                 const struct tensor *x) {
    require_rank(step, parameter, 0, x->rank);
    for (size_t i = 0; i < parameter->rank; i++) {
        const size_t axis = x->rank - parameter->rank + i;
        const struct expr *size = parameter->sizes[i];
        require(step, expr_or(expr_is(size, 1), expr_equal(size, x->sizes[axis])),
                "has {} values in {} for axis {} of {}", axis_of(parameter, i), name_of(parameter),
                axis, x, axis_of(x, axis));
    }
}

struct shape normalize_layer(struct step *step, const struct tensor *x, const struct tensor *scale,
                             const struct tensor *bias) {
    struct shape mean = shape_of(x);
    for (size_t i = axis_in(step, integer_attribute(step, "axis", -1), x->rank); i < x->rank; i++) {
        require(step, expr_at_least(x->sizes[i], 1),
                "cannot normalize axis {} of {}, which is empty", i, x, axis_of(x, i));
        mean.sizes[i] = number(step, 1);
    }
    require_broadcast_to(step, scale, x);
    if (bias) {
        trust_only(step, expr_not(is_empty(bias)),
                   "has the empty bias {}, which the runtime may take for none", bias);
        require_broadcast_to(step, bias, x);
    }
    return mean;
}

static void layer_normalization(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct shape mean = normalize_layer(step, x, input(step, 1), optional_input(step, 2));
    const bool is_brief = integer_attribute(step, "stash_type", 1) == ELEMENT_BFLOAT16;
    set_output_like(step, 0, x);
    for (size_t i = 1; i < step->output_count; i++) {
        set_output(step, i, is_brief ? ELEMENT_BFLOAT16 : ELEMENT_FLOAT32, &mean);
    }
}

static void rms_normalization(struct step *step) {
    normalize_layer(step, input(step, 0), input(step, 1), NULL);
    set_output_like(step, 0, input(step, 0))->type = input(step, 1)->type;
}

/* The runtime runs the standard's function, whose Reshapes take a 0 to mean a copy. */
static void group_normalization(struct step *step) {
    const struct tensor *x = input(step, 0);
    const int64_t groups = required_integer(step, "num_groups");
    if (groups < 1) {
        stop_damaged(step, "has %lld groups", (long long)groups);
    }
    require_rank(step, x, 2, MAX_RANK);
    require(step, expr_at_least(x->sizes[0], 1), "cannot take the empty batch {}", x,
            axis_of(x, 0));
    trust_only(step, expr_not(is_empty(x)), "is given the empty {}", x);
    require(step, expr_or(is_empty(x), expr_is(expr_modulo(x->sizes[1], groups), 0)),
            "cannot part the {} channels of {} into {} groups", axis_of(x, 1), x, groups);
    const struct expr *wanted = step->version < 21 ? number(step, groups) : x->sizes[1];
    for (size_t i = 1; i <= 2; i++) {
        const struct tensor *parameter = input(step, i);
        const struct expr *count = size_product(parameter, 0, parameter->rank);
        require(step, expr_or(is_empty(x), expr_or(expr_equal(count, wanted), expr_is(count, 1))),
                "has {} values in {}, and needs {} for {}", count, name_of(parameter), wanted, x,
                axis_of(x, 1));
    }
    set_output_like(step, 0, x);
}

static void lp_normalization(struct step *step) {
    const int64_t order = integer_attribute(step, "p", 2);
    if (order != 1 && order != 2) {
        stop_damaged(step, "has %lld for its attribute \"p\", which must be 1 or 2",
                     (long long)order);
    }
    const struct tensor *x = input(step, 0);
    const size_t axis = axis_in(step, integer_attribute(step, "axis", -1), x->rank);
    require(step, expr_at_least(x->sizes[axis], 1),
            "cannot normalize axis {} of {}, which is empty", axis, x, axis_of(x, axis));
    set_output_like(step, 0, x);
}

static void mean_variance_normalization(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct integers axes = integers_attribute(step, "axes");
    require_rank(step, x, 1, MAX_RANK);
    bool has_every_axis = axes.count || x->rank >= 4;
    for (size_t i = 0; i < axes.count; i++) {
        has_every_axis &= axes.items[i] >= -(int64_t)x->rank && axes.items[i] < (int64_t)x->rank;
    }
    if (!has_every_axis) {
        give_up(step, "names an axis that {} lacks", x);
    }
    set_output_like(step, 0, x);
}

static const struct op ops[] = {
    {"BatchNormalization", "X scale B input_mean input_var", "Y running_mean? running_var?",
     batch_normalization, 0, 0},
    {"GroupNormalization", "X scale bias", "Y", group_normalization, 0, 0},
    {"Hardmax", "input", "output", softmax, 0, 0},
    {"InstanceNormalization", "input scale B", "output", instance_normalization, 0, 0},
    {"LayerNormalization", "X Scale B?", "Y Mean? InvStdDev?", layer_normalization, 0, 0},
    {"LogSoftmax", "input", "output", softmax, 0, 0},
    {"LpNormalization", "input", "output", lp_normalization, 0, 0},
    {"MeanVarianceNormalization", "X", "Y", mean_variance_normalization, 0, 0},
    {"RMSNormalization", "X scale", "Y", rms_normalization, 0, 0},
    {"Softmax", "input", "output", softmax, 0, 0},
};

const struct op_family onnx_normalization_ops = OP_FAMILY("Normalization", ops);
