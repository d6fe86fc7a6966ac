/* Convolution, pooling and interpolation. The variant is the number of spatial axes. */
#include "base/text.h"
#include "ops/torch/stored.h"

#include <string.h>

/* A list of one serves for every axis. */
static const struct expr *per_axis(struct step *step, const char *name, size_t axis,
                                   const struct expr *fallback) {
    const struct exprs given = sizes_argument(step, name);
    if (given.count != 1 && axis >= given.count && (given.count || !fallback)) {
        give_up(step, "has too few numbers in {}", model_text(name));
    }
    return given.count ? given.items[given.count == 1 ? 0 : axis] : fallback;
}

static const struct expr *window_span(struct step *step, const struct expr *kernel, size_t axis) {
    const struct expr *dilation = per_axis(step, "dilation", axis, number(step, 1));
    return expr_plus(expr_multiply(dilation, expr_plus(kernel, -1)), 1);
}

static void require_filled(struct step *step, const struct tensor *x, size_t first,
                           const struct expr *is_excused) {
    for (size_t i = first; i < x->rank; i++) {
        require(step, expr_or(is_excused, expr_at_least(x->sizes[i], 1)),
                "cannot take {}, whose axis {} is empty", x, i, axis_of(x, i));
    }
}

static void require_window(struct step *step, struct tensor_axis place, const struct expr *fits,
                           const struct expr *span) {
    require(step, fits, "has a window of {}, too large for axis {} of {}", span, place.axis,
            place.tensor, place);
}

static const struct expr *convolved_size(struct step *step, struct tensor_axis place, size_t axis,
                                         const struct expr *span, bool is_transposed) {
    const struct expr *size = place.tensor->sizes[place.axis];
    const struct expr *stride = per_axis(step, "stride", axis, number(step, 1));
    const struct attribute *padding = schema_argument(step, "padding");
    const bool is_named = padding && padding->kind == ATTRIBUTE_TEXT;
    require(step, expr_at_least(stride, 1), "has a stride of {}", stride);
    const struct expr *added = !is_named
                                   ? expr_times(per_axis(step, "padding", axis, number(step, 0)), 2)
                               : equals(padding->texts[0], "same") ? expr_plus(span, -1)
                                                                   : number(step, 0);
    if (is_transposed) {
        const struct expr *extra = per_axis(step, "output_padding", axis, number(step, 0));
        const struct expr *result = expr_add(expr_multiply(expr_plus(size, -1), stride),
                                             expr_subtract(expr_add(span, extra), added));
        require(step, expr_at_least(result, 0), "would give the size {} for axis {} of {}", result,
                place.axis, place.tensor, place);
        trust_only(step, expr_and(expr_at_least(result, 1), expr_at_least(size, 1)),
                   "has an empty axis, which not every kernel takes");
        return result;
    }
    const struct expr *room = expr_subtract(expr_add(size, added), span);
    require_window(step, place, expr_at_least(room, 0), span);
    if (is_named) {
        trust_only(step, expr_at_least(size, 1), "pads an empty axis by name");
    }
    return expr_plus(expr_divide(room, stride), 1);
}

static void convolution(struct step *step) {
    const struct tensor *x = tensor_argument(step, "input");
    const struct tensor *weight = tensor_argument(step, "weight");
    const bool is_transposed =
        setting(step, "transposed", strstr(step->op->name, "transpose") != 0);
    require_rank(step, weight, 3, 5);
    require_rank(step, x, weight->rank - (step->op->variant != 0), weight->rank);
    const size_t channels = x->rank + 1 - weight->rank;
    const struct expr *groups = size_argument_or(step, "groups", 1);
    const struct expr *grouped = expr_multiply(weight->sizes[1], groups);
    const struct expr *taken = is_transposed ? weight->sizes[0] : grouped;
    require(step, expr_equal(x->sizes[channels], taken), "needs {} channels, and reads {}", taken,
            x, axis_of(x, channels));
    trust_only(step, expr_not(is_empty(weight)), "has the empty weight {}", weight);
    require_filled(step, x, channels + 1, channels ? expr_is(x->sizes[0], 0) : number(step, 0));
    struct shape shape = shape_of(x);
    shape.sizes[channels] = is_transposed ? grouped : weight->sizes[0];
    for (size_t i = 0; i + 2 < weight->rank; i++) {
        shape.sizes[channels + 1 + i] =
            convolved_size(step, axis_of(x, channels + 1 + i), i,
                           window_span(step, weight->sizes[2 + i], i), is_transposed);
    }
    set_output(step, 0, result_type(step, 0), &shape);
}

/* The first of the spatial axes, before which come channels and perhaps a batch. */
static size_t first_spatial_axis(struct step *step) {
    const size_t count = (size_t)step->op->variant;
    require_rank(step, input(step, 0), count + 1, count + 2);
    return input(step, 0)->rank - count;
}

static void give_pooled(struct step *step, const struct shape *shape) {
    set_output(step, 0, input(step, 0)->type, shape);
    set_output(step, 1, ELEMENT_INT64, shape);
}

static void pool(struct step *step) {
    const struct tensor *x = input(step, 0);
    const size_t first = first_spatial_axis(step);
    require_filled(step, x, first, number(step, 0));
    trust_only(step, expr_at_least(x->sizes[first - 1], 1), "pools {}, which has no channels", x);
    struct shape shape = shape_of(x);
    for (size_t i = first; i < x->rank; i++) {
        const struct expr *kernel = per_axis(step, "kernel_size", i - first, NULL);
        const struct expr *stride = per_axis(step, "stride", i - first, kernel);
        const struct expr *padding = per_axis(step, "padding", i - first, number(step, 0));
        const struct expr *span = window_span(step, kernel, i - first);
        const struct expr *reach = expr_add(x->sizes[i], padding);
        const struct expr *room = expr_subtract(expr_add(reach, padding), span);
        require(step, expr_at_least(stride, 1), "has a stride of {}", stride);
        const struct expr *last = expr_divide(room, stride);
        if (setting(step, "ceil_mode", false)) {
            /* The last window must start within the input or the padding before it. */
            last = expr_divide_up(room, stride);
            last = expr_subtract(last, expr_less_equal(reach, expr_multiply(last, stride)));
        }
        require_window(step, axis_of(x, i), expr_at_least(last, 0), span);
        if (equals(step->op->name, "aten::avg_pool3d")) {
            require_window(step, axis_of(x, i), expr_less_equal(kernel, x->sizes[i]), span);
        }
        shape.sizes[i] = expr_plus(last, 1);
    }
    give_pooled(step, &shape);
}

/* What torch.nn.functional.unfold calls: a column for each place of the window. */
static void image_to_columns(struct step *step) {
    const struct tensor *x = input(step, 0);
    const size_t first = first_spatial_axis(step);
    require_filled(step, x, first - 1, number(step, 0));
    const struct expr *rows = x->sizes[first - 1];
    const struct expr *columns = number(step, 1);
    for (size_t i = first; i < x->rank; i++) {
        const struct expr *kernel = per_axis(step, "kernel_size", i - first, NULL);
        const struct expr *span = window_span(step, kernel, i - first);
        rows = expr_multiply(rows, kernel);
        columns =
            expr_multiply(columns, convolved_size(step, axis_of(x, i), i - first, span, false));
    }
    set_output(step, 0, x->type,
               first == 2 ? SHAPE(x->sizes[0], rows, columns) : SHAPE(rows, columns));
}

/* An average to a single place is worked out as a mean, which takes an empty axis. */
static void adaptive_pool(struct step *step) {
    const struct tensor *x = input(step, 0);
    const size_t first = first_spatial_axis(step);
    const struct expr *is_mean = number(step, starts_with(step->op->name, "aten::adaptive_avg"));
    struct shape shape = shape_of(x);
    for (size_t i = first; i < x->rank; i++) {
        shape.sizes[i] = per_axis(step, "output_size", i - first, NULL);
        is_mean = expr_and(is_mean, expr_is(shape.sizes[i], 1));
        trust_only(step, expr_at_least(shape.sizes[i], 1), "may be asked for an empty result");
    }
    require_filled(step, x, first, is_mean);
    trust_only(step, expr_at_least(x->sizes[first - 1], 1), "pools {}, which has no channels", x);
    give_pooled(step, &shape);
}

static const struct expr *scaled_size(struct step *step, const struct expr *size, size_t axis) {
    const struct attribute *scales = schema_argument(step, "scale_factors");
    if (!scales || axis >= scales->count ||
        (scales->kind != ATTRIBUTE_REALS && scales->kind != ATTRIBUTE_SCALARS)) {
        give_up(step, "has neither a size nor a scale for each axis");
    }
    const struct expr *scale = scales->kind == ATTRIBUTE_REALS
                                   ? expr_real(&step->run->algebra, scales->reals[axis])
                                   : from_model(step->run, scales->exprs[axis]);
    return real_round(real_multiply(size, scale), EXPR_TRUNC);
}

static void upsample(struct step *step) {
    const struct tensor *x = input(step, 0);
    const size_t rank = (size_t)step->op->variant + 2;
    require_rank(step, x, rank, rank);
    require_filled(step, x, 1, number(step, 0));
    struct shape shape = shape_of(x);
    for (size_t i = 2; i < rank; i++) {
        shape.sizes[i] = schema_argument(step, "output_size")
                             ? per_axis(step, "output_size", i - 2, NULL)
                             : scaled_size(step, x->sizes[i], i - 2);
        require(step, expr_at_least(shape.sizes[i], 1), "would shrink axis {} of {} to nothing", i,
                x, axis_of(x, i));
    }
    set_output(step, 0, x->type, &shape);
}

#define CONVOLUTION(name, axes) ATEN(name, "input @weight @bias?", convolution, axes)

static const struct op ops[] = {
    ATEN("_adaptive_avg_pool2d", "self", adaptive_pool, 2),
    ATEN("_upsample_bicubic2d_aa", "input", upsample, 2),
    ATEN("_upsample_bilinear2d_aa", "input", upsample, 2),
    ATEN("_upsample_nearest_exact1d", "input", upsample, 1),
    ATEN("_upsample_nearest_exact2d", "input", upsample, 2),
    ATEN("adaptive_avg_pool1d", "self", adaptive_pool, 1),
    ATEN("adaptive_avg_pool2d", "self", adaptive_pool, 2),
    ATEN("adaptive_avg_pool3d", "self", adaptive_pool, 3),
    ATEN("adaptive_max_pool1d", "self", adaptive_pool, 1),
    ATEN("adaptive_max_pool2d", "self", adaptive_pool, 2),
    ATEN("avg_pool1d", "self", pool, 1),
    ATEN("avg_pool2d", "self", pool, 2),
    ATEN("avg_pool3d", "self", pool, 3),
    CONVOLUTION("conv1d", 1),
    CONVOLUTION("conv2d", 2),
    CONVOLUTION("conv3d", 3),
    CONVOLUTION("conv_transpose1d", 1),
    CONVOLUTION("conv_transpose2d", 2),
    CONVOLUTION("conv_transpose3d", 3),
    CONVOLUTION("convolution", 0),
    ATEN("im2col", "self", image_to_columns, 2),
    ATEN("max_pool1d", "self", pool, 1),
    ATEN("max_pool2d", "self", pool, 2),
    ATEN("max_pool2d_with_indices", "self", pool, 2),
    ATEN("max_pool3d", "self", pool, 3),
    ATEN("max_pool3d_with_indices", "self", pool, 3),
    ATEN("upsample_bicubic2d", "input", upsample, 2),
    ATEN("upsample_bilinear2d", "input", upsample, 2),
    ATEN("upsample_linear1d", "input", upsample, 1),
    ATEN("upsample_nearest1d", "input", upsample, 1),
    ATEN("upsample_nearest2d", "input", upsample, 2),
    ATEN("upsample_nearest3d", "input", upsample, 3),
    ATEN("upsample_trilinear3d", "input", upsample, 3),
};

const struct op_family torch_window_ops = OP_FAMILY("PyTorch: convolution and pooling", ops);
