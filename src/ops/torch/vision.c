/* torchvision's operators, as its CPU kernels run them. Their meta functions check far less. */
#include "ops/torch/stored.h"

/* Bits of a variant. */
enum { IS_POSITION_SENSITIVE = 1, IS_ALIGNED = 2 };
enum { BOX_WIDTH = 5 }; /* the index of an image, and four coordinates */

static const struct expr *count_of(const struct tensor *tensor) {
    return size_product(tensor, 0, tensor->rank);
}

static const struct expr *has_shape(struct step *step, const struct tensor *tensor,
                                    const struct shape *shape) {
    const struct expr *is_same = number(step, tensor->rank == shape->rank);
    for (size_t i = 0; i < shape->rank && i < tensor->rank; i++) {
        is_same = expr_and(is_same, expr_equal(tensor->sizes[i], shape->sizes[i]));
    }
    return is_same;
}

static void require_box_width(struct step *step, const struct tensor *boxes, int64_t width) {
    require_rank(step, boxes, 2, MAX_RANK);
    require(step, expr_is(boxes->sizes[1], width), "needs {} numbers for each box, and reads {}",
            width, boxes, axis_of(boxes, 1));
}

static const struct expr *bin_count(struct step *step) {
    return expr_multiply(size_argument(step, "pooled_height"), size_argument(step, "pooled_width"));
}

static void trust_length(struct step *step, const struct expr *is_idle, const struct tensor *tensor,
                         const struct expr *needed) {
    trust_only(step, expr_or(is_idle, expr_less_equal(needed, count_of(tensor))),
               "would read past the end of {}, whose shape is {}", name_of(tensor), tensor);
}

static void pool_regions(struct step *step) {
    const struct tensor *x = tensor_argument(step, "input");
    const struct tensor *rois = tensor_argument(step, "rois");
    require_rank(step, x, 4, MAX_RANK);
    require_rank(step, rois, 1, MAX_RANK);
    if (step->op->variant) {
        require_box_width(step, rois, BOX_WIDTH);
    }
    const struct expr *channels = x->sizes[1];
    if (step->op->variant & IS_POSITION_SENSITIVE) {
        const struct expr *bins = bin_count(step);
        require(step, expr_at_least(bins, 1), "pools into no bins");
        require(step, expr_is(expr_remainder(channels, bins), 0),
                "needs the channels of {} to be a multiple of its {} bins", x, bins, axis_of(x, 1));
        channels = expr_divide(channels, bins);
    }
    const struct shape *shape =
        SHAPE(rois->sizes[0], channels, size_argument(step, "pooled_height"),
              size_argument(step, "pooled_width"));
    const struct expr *is_idle = is_empty(set_output(step, 0, x->type, shape));
    set_output(step, 1, ELEMENT_INT32, shape);
    trust_length(step, is_idle, rois, expr_times(rois->sizes[0], BOX_WIDTH));
    trust_only(step, expr_or(is_idle, expr_not(is_empty(x))),
               "would read regions of {}, which is empty", x);
}

static void pool_regions_backward(struct step *step) {
    const int variant = step->op->variant;
    const struct tensor *grad = tensor_argument(step, "grad");
    const struct tensor *rois = tensor_argument(step, "rois");
    if (!variant) {
        require_box_width(step, rois, BOX_WIDTH);
    }
    const struct tensor *out =
        set_output(step, 0, grad->type,
                   SHAPE(size_argument(step, "batch_size"), size_argument(step, "channels"),
                         size_argument(step, "height"), size_argument(step, "width")));
    const struct expr *is_idle = is_empty(grad);
    const struct expr *channels = out->sizes[1];
    if (variant & IS_POSITION_SENSITIVE) {
        const struct expr *bins = bin_count(step);
        trust_only(step, expr_at_least(bins, 1), "pools into no bins");
        channels = expr_divide(channels, bins);
    } else if (grad->rank < 4) {
        require(step, is_idle, "needs {} to have rank 4, and its shape is {}", name_of(grad), grad);
    }
    if (!(variant & IS_ALIGNED)) {
        require_rank(step, rois, 1, MAX_RANK);
    }
    /* The kernels index by their settings, and compare them with nothing. */
    const struct expr *boxes = rois->rank ? rois->sizes[0] : number(step, 0);
    const struct shape *pooled = SHAPE(boxes, channels, size_argument(step, "pooled_height"),
                                       size_argument(step, "pooled_width"));
    trust_only(step, expr_or(is_idle, has_shape(step, grad, pooled)),
               "reads a gradient of {}, which is not what it pools {} into", grad, out);
    trust_length(step, is_idle, rois, expr_times(boxes, BOX_WIDTH));
    if (variant != IS_ALIGNED) {
        trust_length(step, is_idle, tensor_argument(step, variant ? "channel_mapping" : "argmax"),
                     count_of(grad));
    }
    trust_only(step, expr_or(is_idle, expr_not(is_empty(out))),
               "would write regions of {}, which is empty", out);
}

/* The best box is always kept. */
static void nms(struct step *step) {
    const struct tensor *boxes = tensor_argument(step, "dets");
    const struct tensor *scores = tensor_argument(step, "scores");
    require_rank(step, boxes, 2, 2);
    require_box_width(step, boxes, 4);
    require_shape(step, scores, SHAPE(boxes->sizes[0]));
    const struct tensor *source = boxes->is_from_values ? boxes : scores;
    set_output(step, 0, ELEMENT_INT64, SHAPE(unbacked_size(step, 0, source, 1, boxes->sizes[0])));
}

/* What deform_conv2d gives, and what its offset and mask must be. */
struct deformation {
    struct shape result;
    struct shape offset;
    struct shape mask;
    const struct expr *groups_fit;
    const struct expr *offset_groups_fit;
    const struct expr *settings_fit; /* only the forward kernel checks them */
};

static struct deformation deformation_of(struct step *step) {
    static const char *const names[2][3] = {{"stride_h", "pad_h", "dilation_h"},
                                            {"stride_w", "pad_w", "dilation_w"}};
    const struct tensor *x = tensor_argument(step, "input");
    const struct tensor *weight = tensor_argument(step, "weight");
    require_rank(step, x, 4, MAX_RANK);
    require_rank(step, weight, 4, MAX_RANK);
    const struct expr *groups = size_argument(step, "groups");
    const struct expr *offset_groups = size_argument(step, "offset_groups");
    struct deformation all = {
        .result = *SHAPE(x->sizes[0], weight->sizes[0], NULL, NULL),
        .settings_fit = expr_and(expr_at_least(groups, 1), expr_at_least(offset_groups, 1))};
    for (size_t i = 0; i < 2; i++) {
        const struct expr *kernel = weight->sizes[2 + i];
        const struct expr *stride = size_argument(step, names[i][0]);
        const struct expr *pad = size_argument(step, names[i][1]);
        const struct expr *dilation = size_argument(step, names[i][2]);
        const struct expr *is_still = expr_is(stride, 0);
        require(step, expr_implies(is_still, expr_is(x->sizes[0], 0)), "has 0 for its {}",
                names[i][0]);
        const struct expr *span = expr_plus(expr_multiply(dilation, expr_plus(kernel, -1)), 1);
        const struct expr *room =
            expr_subtract(expr_add(x->sizes[2 + i], expr_times(pad, 2)), span);
        all.result.sizes[2 + i] =
            expr_plus(expr_divide_toward_zero(room, expr_add(stride, is_still)), 1);
        const struct expr *least = expr_min(expr_min(kernel, stride), dilation);
        all.settings_fit =
            expr_and(all.settings_fit, expr_and(expr_at_least(least, 1), expr_at_least(pad, 0)));
    }
    all.groups_fit =
        expr_and(expr_and(expr_at_least(groups, 1),
                          expr_equal(expr_multiply(weight->sizes[1], groups), x->sizes[1])),
                 expr_is(expr_remainder(weight->sizes[0], expr_max(groups, number(step, 1))), 0));
    all.offset_groups_fit =
        expr_is(expr_remainder(x->sizes[1], expr_max(offset_groups, number(step, 1))), 0);
    all.mask = all.offset = all.result;
    all.mask.sizes[1] = expr_multiply(offset_groups, size_product(weight, 2, 4));
    all.offset.sizes[1] = expr_times(all.mask.sizes[1], 2);
    return all;
}

#define BAD_SETTINGS "has a negative padding, or a kernel, stride, dilation or group count below 1"

static void require_windows(struct step *step, const struct deformation *all, int64_t least,
                            const struct expr *is_excused) {
    const struct tensor *x = tensor_argument(step, "input");
    for (size_t i = 2; i < 4; i++) {
        require(step, expr_or(is_excused, expr_at_least(all->result.sizes[i], least)),
                "has a window that is too large for axis {} of {}", i, x, axis_of(x, i));
    }
}

static void require_groups(struct step *step, const struct expr *fit) {
    const struct tensor *x = tensor_argument(step, "input");
    require(step, fit, "cannot share the channels of {} and of the weight {} among its groups", x,
            tensor_argument(step, "weight"), axis_of(x, 1));
}

static void deform_conv2d(struct step *step) {
    const struct deformation all = deformation_of(step);
    const struct tensor *x = tensor_argument(step, "input");
    const struct tensor *mask = tensor_argument(step, "mask");
    const struct tensor *bias = tensor_argument(step, "bias");
    const struct expr *is_idle = expr_is(x->sizes[0], 0);
    require_rank(step, x, 4, 4);
    require_rank(step, tensor_argument(step, "weight"), 4, 4);
    require(step, all.settings_fit, BAD_SETTINGS);
    require_windows(step, &all, 1, number(step, 0));
    require_groups(step, expr_and(all.groups_fit, all.offset_groups_fit));
    require_shape(step, tensor_argument(step, "offset"), &all.offset);
    if (setting(step, "use_mask", false)) {
        require_shape(step, mask, &all.mask);
    }
    require_rank(step, mask, 1, MAX_RANK);
    require_same_size(step, axis_of(mask, 0), axis_of(x, 0));
    require(step, expr_or(is_idle, expr_equal(count_of(bias), all.result.sizes[1])),
            "needs a bias of {} elements, and reads {}", all.result.sizes[1], bias);
    trust_only(step, expr_or(is_idle, expr_not(is_empty(x))), "samples {}, which is empty", x);
    set_output(step, 0, x->type, &all.result);
}

/* The backward kernel checks nothing, but reshapes each tensor to what it expects. Returns whether
 * the tensor has that shape already. */
static const struct expr *require_reshapes(struct step *step, const struct expr *is_idle,
                                           const char *name, const struct shape *shape) {
    const struct tensor *tensor = tensor_argument(step, name);
    const struct expr *count = number(step, 1);
    for (size_t i = 0; i < shape->rank; i++) {
        count = expr_multiply(count, shape->sizes[i]);
    }
    require(step, expr_or(is_idle, expr_equal(count_of(tensor), count)),
            "needs {} elements in its {}, and reads {}", count, name, tensor);
    return has_shape(step, tensor, shape);
}

/* The same for a tensor from which it takes four sizes. */
static const struct expr *require_four_axes(struct step *step, const struct expr *is_idle,
                                            const char *name) {
    struct shape shape = {0};
    append_sizes(step, &shape, tensor_argument(step, name), 0, 4);
    return require_reshapes(step, is_idle, name, &shape);
}

/* Without use_mask it still takes a row of the mask for each block of up to 32 images. */
static const struct expr *require_unused_mask(struct step *step, const struct expr *batch) {
    const struct tensor *mask = tensor_argument(step, "mask");
    const struct expr *rows = mask->rank ? mask->sizes[0] : number(step, 0);
    require(step, expr_or(expr_is(batch, 0), expr_at_least(rows, 1)),
            "needs a row in its mask, and reads {}", mask);
    return expr_or(expr_at_most(batch, 32), expr_less_equal(batch, rows));
}

static void deform_conv2d_backward(struct step *step) {
    static const char *const differentiated[] = {"input", "weight", "offset", "mask"};
    const struct deformation all = deformation_of(step);
    const struct tensor *x = tensor_argument(step, "input");
    const struct tensor *grad = tensor_argument(step, "grad");
    const struct tensor *bias = tensor_argument(step, "bias");
    const struct expr *is_idle = expr_is(x->sizes[0], 0);
    require_rank(step, grad, 4, MAX_RANK);
    require_windows(step, &all, 0, is_idle);
    require_groups(step, expr_or(is_idle, all.groups_fit));
    const struct expr *is_usual = require_four_axes(step, is_idle, "input");
    is_usual = expr_and(is_usual, require_four_axes(step, is_idle, "weight"));
    is_usual = expr_and(is_usual, require_reshapes(step, is_idle, "offset", &all.offset));
    is_usual = expr_and(is_usual, setting(step, "use_mask", false)
                                      ? require_reshapes(step, is_idle, "mask", &all.mask)
                                      : require_unused_mask(step, x->sizes[0]));
    is_usual = expr_and(is_usual, require_reshapes(step, is_idle, "grad", &all.result));
    trust_only(step, is_usual, "reads a tensor in a shape that it does not expect");
    for (size_t i = 0; i < COUNT_OF(differentiated); i++) {
        set_output_like(step, i, tensor_argument(step, differentiated[i]));
    }
    struct shape summed = bias->rank ? shape_of(bias) : *SHAPE(number(step, 1));
    const struct expr **last = &summed.sizes[summed.rank - 1];
    require(step, can_broadcast(*last, all.result.sizes[1]),
            "needs a bias of {} elements, and reads {}", all.result.sizes[1], bias);
    *last = broadcast_size(step, *last, all.result.sizes[1]);
    set_output(step, COUNT_OF(differentiated), bias->type, &summed);
    trust_only(step, all.settings_fit, BAD_SETTINGS);
    trust_only(step, all.offset_groups_fit,
               "cannot share the channels of {} among its offset groups", x);
    trust_only(step, expr_or(is_idle, expr_not(expr_or(is_empty(x), is_empty(grad)))),
               "has an empty input or gradient");
}

static const struct op ops[] = {
    {"torchvision::_deform_conv2d_backward", "grad input @weight offset mask @bias",
     "grad_input grad_weight grad_offset grad_mask grad_bias", deform_conv2d_backward, 0, 0},
    {"torchvision::_ps_roi_align_backward", "grad rois channel_mapping", "grad_input",
     pool_regions_backward, 0, IS_POSITION_SENSITIVE | IS_ALIGNED},
    {"torchvision::_ps_roi_pool_backward", "grad rois channel_mapping", "grad_input",
     pool_regions_backward, 0, IS_POSITION_SENSITIVE},
    {"torchvision::_roi_align_backward", "grad rois", "grad_input", pool_regions_backward, 0,
     IS_ALIGNED},
    {"torchvision::_roi_pool_backward", "grad rois argmax", "grad_input", pool_regions_backward, 0,
     0},
    {"torchvision::deform_conv2d", "input @weight offset mask @bias", "output", deform_conv2d, 0,
     0},
    {"torchvision::nms", "dets scores", "keep", nms, 0, 0},
    {"torchvision::ps_roi_align", "input rois", "output channel_mapping", pool_regions, 0,
     IS_POSITION_SENSITIVE | IS_ALIGNED},
    {"torchvision::ps_roi_pool", "input rois", "output channel_mapping", pool_regions, 0,
     IS_POSITION_SENSITIVE},
    {"torchvision::roi_align", "input rois", "output", pool_regions, 0, IS_ALIGNED},
    {"torchvision::roi_pool", "input rois", "output argmax", pool_regions, 0, 0},
};

const struct op_family torchvision_ops = OP_FAMILY("torchvision", ops);
