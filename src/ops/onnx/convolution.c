/* Convolutions: plain, quantized, transposed and deformable. */
#include "ops/onnx/convolution.h"

static int64_t read_groups(struct step *step, const char *name) {
    const int64_t groups = integer_attribute(step, name, 1);
    if (groups < 1) {
        stop_damaged(step, "has %lld for its attribute \"%s\", which must be positive",
                     (long long)groups, name);
    }
    return groups;
}

static void require_groups(struct step *step, struct tensor_axis channels, int64_t groups) {
    require(step, expr_is(expr_modulo(channels.tensor->sizes[channels.axis], groups), 0),
            "cannot part the {} channels of {} into {} groups", channels, channels.tensor, groups);
}

static void require_channels(struct step *step, struct convolution c, const struct expr *wanted) {
    const size_t axis = channel_axis(c.image, c.layout);
    require(step, expr_equal(c.image->sizes[axis], wanted),
            "has weights for {} channels, and its input {} has {}", wanted, c.image,
            axis_of(c.image, axis));
}

/* The windows of a kernel whose sizes are those of the weights. */
static const struct window *kernel_windows(struct step *step, struct convolution c) {
    require_rank(step, c.weights, 2, MAX_RANK);
    require_rank(step, c.image, c.weights->rank, c.weights->rank);
    const size_t count = c.weights->rank - 2;
    const struct integers stated = integers_attribute(step, "kernel_shape");
    require_that(step, !any_attribute(step, "kernel_shape") || stated.count == count,
                 "has a kernel_shape of {} axes, and the weights {}", stated.count, c.weights);
    for (size_t i = 0; i < count; i++) {
        const size_t axis = spatial_axis(i, c.weight_layout);
        if (stated.count) {
            require(step, expr_is(c.weights->sizes[axis], stated.items[i]),
                    "has {} in its kernel_shape, and the weights {}", stated.items[i], c.weights,
                    axis_of(c.weights, axis));
        }
        trust_only(step, expr_at_least(c.weights->sizes[axis], 1),
                   "has the empty kernel {}, on which the runtime may never return", c.weights);
    }
    const struct window *windows = read_windows(step, count);
    if (count && windows->auto_pad != PAD_AS_LISTED && any_attribute(step, "pads")) {
        stop_damaged(step, "has both \"auto_pad\" and \"pads\"");
    }
    return windows;
}

static const struct expr *convolved_size(struct step *step, struct tensor_axis axis,
                                         const struct window *window, const struct expr *kernel) {
    const struct expr *size = axis.tensor->sizes[axis.axis];
    if (window->auto_pad == PAD_SAME) {
        require_that(step, window->dilation == 1,
                     "is dilated and pads by SAME_UPPER or SAME_LOWER, which the runtime refuses");
        require(step, expr_at_least(size, 1), "cannot slide along axis {} of {}, which is empty",
                axis.axis, axis.tensor, axis);
        return count_windows(size, 1, number(step, -1), window->stride);
    }
    const struct expr *least =
        expr_plus(window_span(window, kernel), -window->before - window->after);
    require(step, size_reaches(step, size, least),
            "needs axis {} of {} to be at least {}, for its kernel to fit", axis.axis, axis.tensor,
            least, axis);
    return count_windows(size, expr_bounds(least).low, expr_times(least, -1), window->stride);
}

struct shape convolution_shape(struct step *step, struct convolution c) {
    const struct window *windows = kernel_windows(step, c);
    const int64_t groups = read_groups(step, "group");
    const struct expr *filters = c.weights->sizes[0];
    require_channels(
        step, c, expr_times(c.weights->sizes[channel_axis(c.weights, c.weight_layout)], groups));
    require_groups(step, axis_of(c.weights, 0), groups);
    trust_only(step, expr_at_least(c.weights->sizes[channel_axis(c.weights, c.weight_layout)], 1),
               "has the weights {} for no channel, on which the runtime may never return",
               c.weights);
    struct shape shape = shape_of(c.image);
    shape.sizes[channel_axis(c.image, c.layout)] = filters;
    for (size_t i = 0; i + 2 < shape.rank; i++) {
        const size_t axis = spatial_axis(i, c.layout);
        shape.sizes[axis] = convolved_size(step, axis_of(c.image, axis), &windows[i],
                                           c.weights->sizes[spatial_axis(i, c.weight_layout)]);
    }
    if (c.bias) {
        const struct expr *count = size_product(c.bias, 0, c.bias->rank);
        trust_only(step, expr_less_equal(filters, count),
                   "reads past the end of the bias {}, for its {} filters", c.bias, filters);
        warn_unless(step, expr_and(number(step, c.bias->rank == 1), expr_equal(count, filters)),
                    "has the bias {} for {} filters", c.bias, filters);
    }
    return shape;
}

static struct convolution plain_inputs(struct step *step, const struct tensor *bias) {
    return (struct convolution){input(step, 0), input(step, 1), bias, CHANNELS_FIRST,
                                CHANNELS_FIRST};
}

static void conv(struct step *step) {
    const struct shape shape = convolution_shape(step, plain_inputs(step, optional_input(step, 2)));
    set_output(step, 0, input(step, 0)->type, &shape);
}

/* A scale or a zero point: one for all, or a list of `each`. */
static void require_parameter(struct step *step, const struct tensor *parameter,
                              const struct expr *each) {
    if (parameter && parameter->rank) {
        require_rank(step, parameter, 0, 1);
        require(step,
                expr_or(expr_is(parameter->sizes[0], 1), expr_equal(parameter->sizes[0], each)),
                "needs {} to hold one value{}, and its shape is {}", name_of(parameter),
                expr_is_constant(each, 1) ? "" : " or one for each filter", parameter,
                axis_of(parameter, 0));
    }
}

static void conv_integer(struct step *step) {
    require_parameter(step, optional_input(step, 2), number(step, 1));
    require_parameter(step, optional_input(step, 3), number(step, 1));
    const struct shape shape = convolution_shape(step, plain_inputs(step, NULL));
    set_output(step, 0, ELEMENT_INT32, &shape);
}

void quantized_convolution(struct step *step, enum layout layout) {
    const struct convolution c = {input(step, 0), input(step, 3), optional_input(step, 8), layout,
                                  CHANNELS_FIRST};
    const struct shape shape = convolution_shape(step, c);
    for (size_t i = 1; i < 8; i++) {
        if (i != 3) {
            require_parameter(step, input(step, i),
                              i == 4 || i == 5 ? c.weights->sizes[0] : number(step, 1));
        }
    }
    set_output(step, 0, input(step, 7)->type, &shape);
}

static void qlinear_conv(struct step *step) {
    quantized_convolution(step, CHANNELS_FIRST);
}

static void require_pixels(struct step *step, const struct tensor *image,
                           const struct tensor *result) {
    for (size_t i = 2; i < image->rank; i++) {
        require(step, expr_or(expr_at_least(image->sizes[i], 1), is_empty(result)),
                "cannot make {} out of {}: axis {} is empty", result, image, i, axis_of(image, i));
    }
}

/* `stated` is the size in output_shape, or -1. */
static const struct expr *transposed_size(struct step *step, struct tensor_axis axis,
                                          const struct window *window, const struct expr *span,
                                          int64_t extra, int64_t stated) {
    const struct expr *size = axis.tensor->sizes[axis.axis];
    const struct expr *spread = expr_times(size, window->stride);
    const struct expr *full = expr_add(spread, expr_plus(span, extra - window->stride));
    const struct expr *result = stated != -1 ? number(step, stated)
                                : window->auto_pad == PAD_SAME
                                    ? expr_min(full, spread)
                                    : expr_plus(full, -window->before - window->after);
    require(step, expr_at_least(result, 1), "would turn axis {} of {} into the size {}", axis.axis,
            axis.tensor, result, axis);
    /* The kernel works the input's size back out of the output's, and reads that much. */
    trust_only(step, number(step, extra < window->stride),
               "has an output_padding that is not below its stride, so it reads past its input");
    if (stated != -1) {
        trust_only(step,
                   expr_and(expr_at_least(size, 1), expr_less(result, expr_add(spread, span))),
                   "has {} frozen into its output_shape, more than axis {} of {} can fill, so it "
                   "reads past its input",
                   result, axis.axis, axis.tensor, axis);
    }
    return result;
}

static void conv_transpose(struct step *step) {
    const struct convolution c = plain_inputs(step, optional_input(step, 2));
    const struct window *windows = kernel_windows(step, c);
    const int64_t groups = read_groups(step, "group");
    const size_t count = c.image->rank - 2;
    const int64_t *extras = window_attribute(step, "output_padding", count, 0);
    const struct integers stated = integers_attribute(step, "output_shape");
    require_that(step, !stated.count || stated.count == count || stated.count == count + 2,
                 "has an output_shape of {} axes for the input {}", stated.count, c.image);
    require_channels(step, c, c.weights->sizes[0]);
    require_groups(step, axis_of(c.image, 1), groups);
    struct shape shape = shape_of(c.image);
    shape.sizes[1] = expr_times(c.weights->sizes[1], groups);
    if (c.bias) {
        require_shape(step, c.bias, SHAPE(shape.sizes[1]));
    }
    for (size_t i = 0; i < count; i++) {
        shape.sizes[i + 2] =
            transposed_size(step, axis_of(c.image, i + 2), &windows[i],
                            window_span(&windows[i], c.weights->sizes[i + 2]), extras[i],
                            stated.count ? stated.items[stated.count - count + i] : -1);
    }
    const struct tensor *y = set_output(step, 0, c.image->type, &shape);
    if (count != 2) {
        require_pixels(step, c.image, y);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        trust_only(step, expr_or(expr_at_least(c.image->sizes[i + 2], extras[i] > 0), is_empty(y)),
                   "has an output_padding, so it reads from axis {} of {}, which is empty", i + 2,
                   c.image, axis_of(c.image, i + 2));
    }
}

static void deform_conv(struct step *step) {
    const struct convolution c = plain_inputs(step, optional_input(step, 3));
    require_rank(step, c.image, 4, 4);
    const struct window *windows = kernel_windows(step, c);
    const int64_t groups = read_groups(step, "group");
    const int64_t offset_groups = read_groups(step, "offset_group");
    require_channels(step, c, expr_times(c.weights->sizes[1], groups));
    require(step, expr_not(is_empty(c.weights)), "has the empty weights {}", c.weights);
    require_groups(step, axis_of(c.weights, 0), groups);
    require_groups(step, axis_of(c.image, 1), offset_groups);
    struct shape shape = shape_of(c.image);
    for (size_t i = 0; i < 2; i++) {
        const struct window *window = &windows[i];
        require_that(step, window->before >= 0 && window->after >= 0, "has a negative pad");
        const struct expr *room =
            expr_subtract(expr_plus(shape.sizes[i + 2], window->before + window->after),
                          window_span(window, c.weights->sizes[i + 2]));
        warn_unless(step, expr_at_least(room, 0), "has a kernel that is larger than axis {} of {}",
                    i + 2, c.image, axis_of(c.image, i + 2));
        shape.sizes[i + 2] =
            expr_plus(expr_divide_toward_zero(room, number(step, window->stride)), 1);
    }
    const struct expr *samples = expr_times(size_product(c.weights, 2, 4), offset_groups);
    shape.sizes[1] = expr_times(samples, 2);
    require_shape(step, input(step, 2), &shape);
    if (optional_input(step, 4)) {
        shape.sizes[1] = samples;
        require_shape(step, input(step, 4), &shape);
    }
    shape.sizes[1] = c.weights->sizes[0];
    if (c.bias) {
        require_shape(step, c.bias, SHAPE(shape.sizes[1]));
    }
    const struct expr *plane = expr_multiply(expr_plus(c.image->sizes[2], 1), c.image->sizes[3]);
    require(step, expr_at_most(plane, INT32_MAX),
            "cannot take {}, whose planes are too large to index with 32 bits", c.image,
            axis_of(c.image, 2), axis_of(c.image, 3));
    require_pixels(step, c.image, set_output(step, 0, c.image->type, &shape));
}

static const struct op ops[] = {
    {"Conv", "X @W @B?", "Y", conv, 0, 0},
    {"ConvInteger", "x @w x_zero_point? w_zero_point?", "y", conv_integer, 0, 0},
    {"ConvTranspose", "X @W @B?", "Y", conv_transpose, 0, 0},
    {"DeformConv", "X @W offset @B? mask?", "Y", deform_conv, 0, 0},
    {"QLinearConv", "x x_scale x_zero_point @w w_scale w_zero_point y_scale y_zero_point @B?", "y",
     qlinear_conv, 0, 0},
};

const struct op_family onnx_convolution_ops = OP_FAMILY("Convolution", ops);
