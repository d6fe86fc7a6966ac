/* Pooling, and the operators that spread windows back over an image. */
#include "ops/onnx/pooling.h"

#include <float.h>

/* The runtime pools along one to three axes, and takes an empty one only in an empty batch. */
static void require_poolable(struct step *step, const struct tensor *image) {
    require_rank(step, image, 3, 5);
    for (size_t i = 1; i < image->rank; i++) {
        require(step, expr_or(expr_at_least(image->sizes[i], 1), expr_is(image->sizes[0], 0)),
                "cannot pool {}: axis {} is empty", image, i, axis_of(image, i));
    }
}

/* Checks kernel_shape against the image, and the pads against it. */
static const int64_t *read_kernel(struct step *step, const struct tensor *image) {
    const size_t count = required_attribute(step, "kernel_shape", ATTRIBUTE_INTEGERS)->count;
    require_rank(step, image, count + 2, count + 2);
    const int64_t *kernel = window_attribute(step, "kernel_shape", count, 1);
    const int64_t *pads = window_attribute(step, "pads", 2 * count, INT32_MIN);
    for (size_t i = 0; i < count; i++) {
        if (pads[i] >= kernel[i] || pads[count + i] >= kernel[i]) {
            stop_damaged(step, "has a pad that is not smaller than its kernel");
        }
    }
    return kernel;
}

/* How the runtime works out ceil_mode, which is not exact on a very long axis. */
static const struct expr *count_in_single_precision(struct step *step, const struct expr *size,
                                                    const struct expr *room,
                                                    const struct window *window) {
    const struct expr *stride = number(step, window->stride);
    const struct expr *last =
        real_round(real_single(real_divide(real_single(room), real_single(stride))), EXPR_CEIL);
    return expr_add(last, expr_less(expr_multiply(last, stride), expr_plus(size, window->before)));
}

static const struct expr *pooled_size(struct step *step, struct tensor_axis axis,
                                      const struct window *window, int64_t kernel) {
    const struct expr *size = axis.tensor->sizes[axis.axis];
    const int64_t stride = window->stride;
    const int64_t span = (kernel - 1) * window->dilation + 1;
    const bool rounds_up = integer_attribute(step, "ceil_mode", 0) == 1;
    int64_t least = expr_bounds(axis.tensor->sizes[0]).low > 0;
    int64_t offset = window->before + window->after - span;
    trust_only(step, expr_at_most(size, INT32_MAX), "cuts the size of axis {} of {} to 32 bits",
               axis.axis, axis.tensor, axis);
    if (window->auto_pad == PAD_SAME) {
        const struct expr *count = count_windows(size, least, number(step, -1), stride);
        if (span == kernel) {
            return count;
        }
        /* The runtime pads as if the kernel were not dilated. */
        size = expr_times(count, stride);
        least *= stride;
        offset = kernel - span - stride;
    }
    const struct expr *room = expr_plus(size, offset);
    require(step, expr_at_least(room, 1 - 2 * stride),
            "has a window of {}, too large for axis {} of {}", span, axis.axis, axis.tensor, axis);
    warn_unless(step, size_reaches(step, size, number(step, (rounds_up ? 1 - stride : 0) - offset)),
                "has a window of {}, larger than axis {} of {}", span, axis.axis, axis.tensor,
                axis);
    if (!rounds_up) {
        return count_windows_toward_zero(step, size, least, number(step, offset), stride);
    }
    if (!always(step, expr_at_most(room, (int64_t)1 << FLT_MANT_DIG))) {
        return count_in_single_precision(step, size, room, window);
    }
    /* A last window that would start past the image is dropped. */
    offset = offset + stride < window->before ? offset + stride - 1 : window->before - 1;
    return count_windows(size, least, number(step, offset), stride);
}

struct shape pooling_shape(struct step *step, const struct tensor *image, enum layout layout) {
    const int64_t *kernel = read_kernel(step, image);
    require_poolable(step, image);
    const struct window *windows = read_windows(step, image->rank - 2);
    struct shape shape = shape_of(image);
    for (size_t i = 0; i + 2 < shape.rank; i++) {
        const size_t axis = spatial_axis(i, layout);
        shape.sizes[axis] = pooled_size(step, axis_of(image, axis), &windows[i], kernel[i]);
    }
    return shape;
}

struct shape global_pooling_shape(struct step *step, const struct tensor *image,
                                  enum layout layout) {
    require_poolable(step, image);
    struct shape shape = shape_of(image);
    for (size_t i = 0; i + 2 < shape.rank; i++) {
        shape.sizes[spatial_axis(i, layout)] = number(step, 1);
    }
    return shape;
}

static void pool(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct shape shape = pooling_shape(step, x, CHANNELS_FIRST);
    set_output(step, 0, x->type, &shape);
    if (step->output_count > 1) {
        set_output(step, 1, ELEMENT_INT64, &shape);
    }
}

static void global_pool(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct shape shape = global_pooling_shape(step, x, CHANNELS_FIRST);
    set_output(step, 0, x->type, &shape);
}

static const struct expr *count_of(struct step *step, const struct shape *shape) {
    const struct expr *count = number(step, 1);
    for (size_t i = 0; i < shape->rank; i++) {
        count = expr_multiply(count, shape->sizes[i]);
    }
    return count;
}

/* The runtime holds output_shape against the least that the windows cover only by their counts. */
static struct shape stated_unpooling(struct step *step, const struct tensor *stated,
                                     const struct shape *covered) {
    require_rank(step, stated, 1, 1);
    const struct exprs sizes = elements_of(step, stated);
    struct shape shape = {0};
    const struct expr *covers = number(step, sizes.count == covered->rank);
    for (size_t i = 0; i < sizes.count; i++) {
        append_size(step, &shape, sizes.items[i]);
        covers = expr_and(covers, expr_less_equal(covered->sizes[i], sizes.items[i]));
    }
    if (!always(step, covers)) {
        require(step,
                expr_or(covers, expr_less_equal(count_of(step, covered), count_of(step, &shape))),
                "cannot unpool {} into the shape {}, which is too small", input(step, 0),
                elements_detail(stated));
    }
    return shape;
}

static void max_unpool(struct step *step) {
    const struct tensor *x = input(step, 0);
    const int64_t *kernel = read_kernel(step, x);
    require_rank(step, x, 3, 5);
    const struct window *windows = read_windows(step, x->rank - 2);
    struct shape shape = shape_of(x);
    require_shape(step, input(step, 1), &shape);
    for (size_t i = 0; i + 2 < shape.rank; i++) {
        const struct window *window = &windows[i];
        shape.sizes[i + 2] = expr_plus(expr_times(x->sizes[i + 2], window->stride),
                                       kernel[i] - window->stride - window->before - window->after);
        trust_only(step, expr_at_least(shape.sizes[i + 2], 0),
                   "unpools axis {} of {} to a negative size", i + 2, x, axis_of(x, i + 2));
    }
    if (optional_input(step, 2)) {
        shape = stated_unpooling(step, input(step, 2), &shape);
    }
    const struct tensor *y = set_output(step, 0, x->type, &shape);
    require(step, expr_implies(is_empty(y), is_empty(x)), "has no room for {} in {}", x, y);
    if (!input(step, 1)->is_from_values) {
        const struct extreme_element last = extreme_element(input(step, 1), true, NULL);
        const struct extreme_element first = extreme_element(input(step, 1), false, NULL);
        trust_only(
            step,
            expr_and(expr_implies(last.is_met, expr_less(last.element, count_of(step, &shape))),
                     expr_implies(first.is_met, expr_at_least(first.element, 0))),
            "has an index outside its result {}", y);
    }
}

/* The runtime compares none of its input's sizes with the image. */
static void col2im(struct step *step) {
    const struct tensor *columns = input(step, 0);
    const struct exprs image = elements_of(step, input(step, 1));
    const struct exprs block = elements_of(step, input(step, 2));
    if (columns->rank != 3 || !image.count || block.count != image.count) {
        give_up(step, "needs an input of rank 3, and as many axes in its block as in its image");
    }
    const struct window *windows = read_windows(step, image.count);
    struct shape shape = *SHAPE(columns->sizes[0], columns->sizes[1]);
    const struct expr *cells = number(step, 1);
    const struct expr *blocks = number(step, 1);
    for (size_t i = 0; i < image.count; i++) {
        const struct window *window = &windows[i];
        const struct expr *room =
            expr_subtract(expr_plus(image.items[i], window->before + window->after),
                          window_span(window, block.items[i]));
        trust_only(step,
                   expr_and(expr_at_least(expr_min(image.items[i], block.items[i]), 1),
                            expr_at_least(room, 0)),
                   "has the block {}, which does not fit the image {}",
                   elements_detail(input(step, 2)), elements_detail(input(step, 1)));
        append_size(step, &shape, image.items[i]);
        cells = expr_multiply(cells, block.items[i]);
        blocks = expr_multiply(blocks, expr_plus(expr_over(room, window->stride), 1));
    }
    shape.sizes[1] = expr_divide(columns->sizes[1], cells);
    trust_only(step, expr_less_equal(blocks, columns->sizes[2]),
               "reads {} blocks from {}, past its end", blocks, columns, axis_of(columns, 2));
    warn_unless(step, expr_equal(blocks, columns->sizes[2]), "has room for {} blocks, and gets {}",
                blocks, axis_of(columns, 2));
    warn_unless(step, expr_is(expr_remainder(columns->sizes[1], cells), 0),
                "cannot part axis 1 of {} into blocks of {}", columns, cells, axis_of(columns, 1));
    set_output(step, 0, columns->type, &shape);
}

static void local_response(struct step *step) {
    const int64_t size = required_integer(step, "size");
    if (size < 1 || size % 2 == 0) {
        stop_damaged(step, "has the size %lld, and the runtime takes only a positive odd one",
                     (long long)size);
    }
    if (real_attribute(step, "alpha", 1) <= 0 || real_attribute(step, "beta", 1) <= 0) {
        stop_damaged(step, "has an alpha or a beta that is not positive");
    }
    require_rank(step, input(step, 0), 4, 4);
    set_output_like(step, 0, input(step, 0));
}

static const struct op ops[] = {
    {"AveragePool", "X", "Y", pool, 0, 0},
    {"Col2Im", "input image_shape block_shape", "output", col2im, 0, 0},
    {"GlobalAveragePool", "X", "Y", global_pool, 0, 0},
    {"GlobalLpPool", "X", "Y", global_pool, 0, 0},
    {"GlobalMaxPool", "X", "Y", global_pool, 0, 0},
    {"LRN", "X", "Y", local_response, 0, 0},
    {"LpPool", "X", "Y", pool, 0, 0},
    {"MaxPool", "X", "Y Indices?", pool, 0, 0},
    {"MaxUnpool", "X I output_shape?", "output", max_unpool, 0, 0},
};

const struct op_family onnx_pooling_ops = OP_FAMILY("Pooling", ops);
