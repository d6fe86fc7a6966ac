/* Operators that pick boxes, sample an image within boxes or on a grid, or decode one. */
#include "ops/rule.h"

#include <strings.h>

static void non_max_suppression(struct step *step) {
    const struct tensor *boxes = input(step, 0);
    const struct tensor *scores = input(step, 1);
    const int64_t box_format = integer_attribute(step, "center_point_box", 0);
    if (box_format != 0 && box_format != 1) {
        stop_damaged(step, "has a center_point_box that is neither 0 nor 1");
    }
    require_shape(step, boxes, SHAPE(NULL, NULL, number(step, 4)));
    require_rank(step, scores, 3, 3);
    require_same_size(step, axis_of(boxes, 0), axis_of(scores, 0));
    require_same_size(step, axis_of(boxes, 1), axis_of(scores, 2));
    for (size_t i = 2; i < step->input_count; i++) {
        if (optional_input(step, i)) {
            trust_only(step, expr_not(is_empty(input(step, i))), "reads a value from the empty {}",
                       name_of(input(step, i)));
        }
    }
    const struct expr *zero = number(step, 0);
    const struct expr *overlap = optional_input(step, 3) ? nth_element(input(step, 3), 0) : NULL;
    if (overlap) {
        require(step,
                expr_not(expr_or(real_below(overlap, zero), real_below(number(step, 1), overlap))),
                "has an iou_threshold outside 0..1");
    }
    const struct expr *limit = optional_input(step, 2) ? nth_element(input(step, 2), 0) : zero;
    const struct expr *each = expr_min(expr_max(limit, zero), boxes->sizes[1]);
    const struct expr *lists = size_product(scores, 0, 2);
    const struct expr *count = data_dependent_size(step, 0, expr_multiply(lists, each));
    if (!optional_input(step, 4)) {
        /* Only a score threshold can drop the best box of a class. */
        count = expr_max(count, expr_multiply(lists, expr_min(each, number(step, 1))));
    }
    set_output(step, 0, ELEMENT_INT64, SHAPE(count, number(step, 3)))->is_from_values = true;
}

/* The runtime reads the first `rank` sizes, and does not look for more. */
static void require_leading_axes(struct step *step, const struct tensor *tensor, size_t rank) {
    require_rank(step, tensor, rank, MAX_RANK);
    if (tensor->rank > rank) {
        give_up(step, "needs {} to have rank {}, which the runtime does not check", name_of(tensor),
                rank);
    }
}

static void set_region_output(struct step *step, int64_t height, int64_t width) {
    const struct tensor *x = input(step, 0);

    set_output(
        step, 0, x->type,
        SHAPE(input(step, 1)->sizes[0], x->sizes[1], number(step, height), number(step, width)));
}

static void roi_align(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct tensor *rois = input(step, 1);
    const struct tensor *owners = input(step, 2);
    const char *mode = text_attribute(step, "mode", "avg");
    if (strcasecmp(mode, "avg") != 0 && strcasecmp(mode, "max") != 0) {
        stop_damaged(step, "has a mode that is neither avg nor max");
    }
    if (integer_attribute(step, "sampling_ratio", 0) < 0) {
        stop_damaged(step, "has a negative sampling_ratio");
    }
    require_leading_axes(step, x, 4);
    require_shape(step, rois, SHAPE(NULL, number(step, 4)));
    require_rank(step, owners, 1, 1);
    require_same_size(step, axis_of(rois, 0), axis_of(owners, 0));
    require_indices(step, owners, NULL, axis_of(x, 0), false, number(step, 1));
    const struct expr *has_pixels = expr_at_least(expr_min(x->sizes[2], x->sizes[3]), 1);
    trust_only(step, expr_or(has_pixels, expr_or(is_empty(rois), expr_is(x->sizes[1], 0))),
               "samples the empty image {}, out of bounds", x);
    set_region_output(step, integer_attribute(step, "output_height", 1),
                      integer_attribute(step, "output_width", 1));
}

static void max_roi_pool(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct tensor *rois = input(step, 1);
    const struct integers pooled = integers_attribute(step, "pooled_shape");
    if (pooled.count != 2 || pooled.items[0] < 1 || pooled.items[1] < 1) {
        stop_damaged(step, "needs a positive height and width in its attribute \"pooled_shape\"");
    }
    if (real_attribute(step, "spatial_scale", 1) <= 0) {
        stop_damaged(step, "has a spatial_scale that is not positive");
    }
    require_leading_axes(step, x, 4);
    require_leading_axes(step, rois, 2);
    require_shape(step, rois, SHAPE(NULL, number(step, 5)));
    require(step, expr_or(expr_at_least(x->sizes[0], 1), is_empty(rois)),
            "has regions in the empty batch {}", x, axis_of(x, 0));
    for (int is_greatest = 0; !rois->is_from_values && is_greatest < 2; is_greatest++) {
        const struct extreme_element owner = extreme_element(rois, is_greatest, number(step, 0));
        const struct expr *index = real_round(owner.element, EXPR_TRUNC);
        require(step,
                expr_implies(owner.is_met,
                             expr_and(expr_at_least(index, 0), expr_less(index, x->sizes[0]))),
                "has a region in image {} of {}", index, x, axis_of(x, 0));
    }
    set_region_output(step, pooled.items[0], pooled.items[1]);
}

static void grid_sample(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct tensor *grid = input(step, 1);
    const size_t mode = choice_attribute(
        step, "mode", step->version < 20 ? "bilinear nearest bicubic" : "linear nearest cubic");
    require_rank(step, x, 4, mode == 2 ? 4 : 5);
    require_rank(step, grid, x->rank, x->rank);
    require_same_size(step, axis_of(x, 0), axis_of(grid, 0));
    const size_t last = grid->rank - 1;
    require(step, expr_is(grid->sizes[last], (int64_t)last - 1),
            "needs {} coordinates for each point, and its grid is {}", last - 1, grid,
            axis_of(grid, last));
    struct shape shape = *SHAPE(x->sizes[0], x->sizes[1]);
    append_sizes(step, &shape, grid, 1, last);
    const struct tensor *y = set_output(step, 0, x->type, &shape);
    if (choice_attribute(step, "padding_mode", "zeros border reflection")) {
        trust_only(step, expr_implies(is_empty(x), is_empty(y)),
                   "samples the edge of the empty image {}, out of bounds", x);
    }
}

static void affine_grid(struct step *step) {
    const struct tensor *theta = input(step, 0);
    require_rank(step, input(step, 1), 1, 1);
    const struct exprs sizes = elements_of(step, input(step, 1));
    require_that(step, sizes.count == 4 || sizes.count == 5, "needs 4 or 5 sizes, and has {}",
                 sizes.count);
    const struct expr *coordinates = number(step, (int64_t)sizes.count - 2);
    require_shape(step, theta, SHAPE(sizes.items[0], coordinates, expr_plus(coordinates, 1)));
    struct shape shape = *SHAPE(theta->sizes[0]);
    for (size_t i = 2; i < sizes.count; i++) {
        require(step, expr_at_least(sizes.items[i], 1),
                "cannot make an empty grid, for the size {}", elements_detail(input(step, 1)));
        append_size(step, &shape, sizes.items[i]);
    }
    append_size(step, &shape, coordinates);
    set_output(step, 0, theta->type, &shape);
}

static void image_decoder(struct step *step) {
    const bool is_grey = choice_attribute(step, "pixel_format", "RGB BGR Grayscale") == 2;
    require_rank(step, input(step, 0), 1, 1);
    const struct expr *height = data_dependent_size(step, 0, NULL);
    const struct expr *width = data_dependent_size(step, 0, NULL);
    set_output(step, 0, ELEMENT_UINT8, SHAPE(height, width, number(step, is_grey ? 1 : 3)))
        ->is_from_values = true;
}

static const struct op ops[] = {
    {"AffineGrid", "theta size", "grid", affine_grid, 0, 0},
    {"GridSample", "X grid", "Y", grid_sample, 0, 0},
    {"ImageDecoder", "encoded_stream", "image", image_decoder, 0, 0},
    {"MaxRoiPool", "X rois", "Y", max_roi_pool, 0, 0},
    {"NonMaxSuppression",
     "boxes scores max_output_boxes_per_class? iou_threshold? score_threshold?", "selected_indices",
     non_max_suppression, 0, 0},
    {"RoiAlign", "X rois batch_indices", "Y", roi_align, 0, 0},
};

const struct op_family onnx_region_ops = OP_FAMILY("Regions and sampling", ops);
