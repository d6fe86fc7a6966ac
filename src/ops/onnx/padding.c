/* Operators that grow a tensor by padding or repeating it, or move blocks between its axes. */
#include "ops/onnx/contents.h"

enum pad_mode { PAD_CONSTANT, PAD_REFLECT, PAD_EDGE, PAD_WRAP };

struct padding {
    const struct expr *before[MAX_RANK];
    const struct expr *after[MAX_RANK];
    const struct expr *value;
};

static const struct expr *padded_element(const struct tensor *tensor,
                                         const struct expr *const *position) {
    const struct padding *padding = tensor->context;
    const struct tensor *x = source_of(tensor, 0);
    const struct expr *own[MAX_RANK];
    const struct expr *is_inside = expr_integer(&tensor->run->algebra, 1);
    for (size_t i = 0; i < x->rank; i++) {
        own[i] = expr_subtract(position[i], padding->before[i]);
        is_inside =
            expr_and(is_inside, expr_and(expr_at_least(own[i], 0), expr_less(own[i], x->sizes[i])));
    }
    return number_choice(is_inside, element_at(x, own), padding->value);
}

static struct padding *padding_of(struct step *step, const struct tensor *x) {
    const struct tensor *list = optional_input(step, 1);
    const struct exprs pads = listed_argument(step, 1, "pads");
    const struct integers axes = constant_argument(step, 3, "axes");
    const size_t count = axes.items ? axes.count : x->rank;
    if (!pads.items) {
        stop_damaged(step, "has no pads");
    }
    if (list && (list->rank != 2 || !expr_is_constant(list->sizes[0], 1))) {
        require_rank(step, list, 1, 1);
    }
    require_that(step, pads.count == 2 * count, "has {} pads for {} axes of {}", pads.count, count,
                 x);
    struct padding *padding = STEP_ARRAY(step, struct padding, 1);
    for (size_t i = 0; i < x->rank; i++) {
        padding->before[i] = padding->after[i] = number(step, 0);
    }
    for (size_t i = 0; i < count; i++) {
        const size_t axis = axes.items ? axis_in(step, axes.items[i], x->rank) : i;
        padding->before[axis] = pads.items[i];
        padding->after[axis] = pads.items[count + i];
    }
    padding->value =
        optional_input(step, 2)
            ? only_element(step, step->inputs[2])
            : as_type(expr_real(&step->run->algebra, real_attribute(step, "value", 0)), x->type);
    return padding;
}

/* Every mode but the constant one copies from what negative pads leave of the axis. Of an empty
 * tensor the runtime asks only that an empty axis stays so. */
static void require_source(struct step *step, enum pad_mode mode, struct tensor_axis axis,
                           const struct expr *before, const struct expr *after) {
    const struct tensor *x = axis.tensor;
    const struct expr *size = x->sizes[axis.axis];
    const struct expr *zero = number(step, 0);
    const struct expr *left =
        expr_add(size, expr_add(expr_min(before, zero), expr_min(after, zero)));
    require(step, expr_implies(expr_is(size, 0), expr_at_most(expr_add(before, after), 0)),
            "has nothing to pad axis {} of {} with, since it is empty", axis.axis, x, axis);
    require(step, expr_or(is_empty(x), expr_at_least(left, 1)),
            "crops all of axis {} of {}, which leaves nothing to pad with", axis.axis, x, axis);
    if (mode == PAD_REFLECT) {
        require(step,
                expr_or(is_empty(x), expr_and(expr_less(before, left), expr_less(after, left))),
                "cannot reflect {} entries on axis {} of {}: the axis must be longer than that",
                expr_max(before, after), axis.axis, x, axis);
    }
}

static void pad(struct step *step) {
    const struct tensor *x = input(step, 0);
    const enum pad_mode mode =
        (enum pad_mode)choice_attribute(step, "mode", "constant reflect edge wrap");
    require_rank(step, x, 1, MAX_RANK);
    const struct padding *padding = padding_of(step, x);
    if (mode == PAD_WRAP) {
        require(step, expr_not(is_empty(x)), "cannot wrap {}, which is empty", x);
    }
    struct shape shape = shape_of(x);
    for (size_t i = 0; i < x->rank; i++) {
        if (mode != PAD_CONSTANT) {
            require_source(step, mode, axis_of(x, i), padding->before[i], padding->after[i]);
        }
        shape.sizes[i] = expr_add(x->sizes[i], expr_add(padding->before[i], padding->after[i]));
    }
    define_elements(set_output(step, 0, x->type, &shape),
                    mode == PAD_CONSTANT ? padded_element : NULL, padding);
}

/* The runtime has no kernel, and runs the standard's definition, in which one size serves for many
 * axes. */
static void center_crop_pad(struct step *step) {
    const struct tensor *x = input(step, 0);
    require_rank(step, x, 1, MAX_RANK);
    require_rank(step, input(step, 1), 1, 1);
    const struct exprs sizes = elements_of(step, input(step, 1));
    const struct integers axes = integers_attribute(step, "axes");
    const size_t count = axes.count ? axes.count : x->rank;
    trust_only(step, number(step, sizes.count == count), "has {} sizes for {} axes", sizes.count,
               count);
    require_that(step, (size_t)__builtin_popcountll(axes_in(step, axes, x->rank)) == axes.count,
                 "names an axis twice");
    struct shape shape = shape_of(x);
    for (size_t i = 0; i < count; i++) {
        trust_only(step, expr_at_least(sizes.items[i], 0), "is asked for the size {}",
                   sizes.items[i]);
        shape.sizes[axes.count ? axis_in(step, axes.items[i], x->rank) : i] = sizes.items[i];
    }
    set_output(step, 0, x->type, &shape);
}

static const struct expr *tiled_element(const struct tensor *tensor,
                                        const struct expr *const *position) {
    const struct tensor *x = source_of(tensor, 0);
    const struct expr *own[MAX_RANK];
    for (size_t i = 0; i < x->rank; i++) {
        own[i] = x->sizes[i] == tensor->sizes[i] ? position[i]
                                                 : expr_remainder(position[i], x->sizes[i]);
    }
    return element_at(x, own);
}

static void tile(struct step *step) {
    const struct tensor *x = input(step, 0);
    require_rank(step, input(step, 1), 1, 1);
    const struct exprs repeats = elements_of(step, input(step, 1));
    require_that(step, repeats.count == x->rank, "has {} repeats, and {} has {} axes",
                 repeats.count, x, x->rank);
    struct shape shape = shape_of(x);
    bool keeps_all = true;
    for (size_t i = 0; i < x->rank; i++) {
        require(step, expr_at_least(repeats.items[i], 0), "cannot repeat axis {} of {} {} times", i,
                x, repeats.items[i]);
        shape.sizes[i] = expr_multiply(x->sizes[i], repeats.items[i]);
        keeps_all &= expr_bounds(repeats.items[i]).low > 0;
    }
    struct tensor *out = set_output(step, 0, x->type, &shape);
    out->is_from_values = x->is_from_values;
    out->same_elements = !keeps_all ? NULL : x->same_elements ? x->same_elements : x;
    define_elements(out, tiled_element, NULL);
}

static const struct expr *block_size(struct step *step) {
    const int64_t size = required_integer(step, "blocksize");
    if (size < 1 || size > INT32_MAX) {
        stop_damaged(step, "has a block size of %lld", (long long)size);
    }
    require_rank(step, input(step, 0), 4, 4);
    return number(step, size);
}

static const struct expr *in_blocks(struct step *step, size_t axis, const struct expr *block) {
    const struct tensor *x = input(step, 0);
    require(step, expr_is(expr_remainder(x->sizes[axis], block), 0),
            "needs axis {} of {} to be a multiple of {}", axis, x, block, axis_of(x, axis));
    return expr_divide(x->sizes[axis], block);
}

static void depth_to_space(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct expr *block = block_size(step);
    choice_attribute(step, "mode", "DCR CRD");
    set_output(step, 0, x->type,
               SHAPE(x->sizes[0], in_blocks(step, 1, expr_multiply(block, block)),
                     expr_multiply(x->sizes[2], block), expr_multiply(x->sizes[3], block)));
}

static void space_to_depth(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct expr *block = block_size(step);
    const struct expr *height = in_blocks(step, 2, block);
    const struct expr *width = in_blocks(step, 3, block);
    const struct expr *depth = expr_multiply(x->sizes[1], expr_multiply(block, block));
    set_output(step, 0, x->type, SHAPE(x->sizes[0], depth, height, width));
}

static const struct op ops[] = {
    {"CenterCropPad", "input_data shape", "output_data", center_crop_pad, 0, 0},
    {"DepthToSpace", "input", "output", depth_to_space, 0, 0},
    {"Pad", "data pads? constant_value? axes?", "output", pad, 0, 0},
    {"SpaceToDepth", "input", "output", space_to_depth, 0, 0},
    {"Tile", "input repeats", "output", tile, 0, 0},
};

const struct op_family onnx_padding_ops = OP_FAMILY("Padding and tiling", ops);
