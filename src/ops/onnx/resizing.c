/* Resize, and Upsample which came before it. */
#include "ops/rule.h"

#include <float.h>

enum interpolation { NEAREST, LINEAR, CUBIC };
enum aspect_policy { STRETCH, NOT_LARGER, NOT_SMALLER };

/* What becomes of each axis: its size, and how its scale compares with 1. */
struct resizing {
    const struct tensor *image;
    struct shape shape;
    const struct expr *is_kept[MAX_RANK];
    const struct expr *is_shrunk[MAX_RANK];
};

/* The entry of `given` for each axis, or NULL where the attribute "axes" leaves one out. */
static const struct expr **by_axis(struct step *step, const struct tensor *image,
                                   struct exprs given, const char *what) {
    const struct integers axes = integers_attribute(step, "axes");
    const size_t count = axes.count ? axes.count : image->rank;
    require_that(step, given.count == count, "has {} {} for {} axes of {}", given.count, what,
                 count, image);
    const struct expr **entries = STEP_ARRAY(step, const struct expr *, image->rank);
    for (size_t i = 0; i < count; i++) {
        const size_t axis = axes.count ? axis_in(step, axes.items[i], image->rank) : i;
        if (axes.count && axes.items[i] < 0) {
            give_up(step, "has a negative axis, with which the runtime writes out of bounds");
        }
        entries[axis] = given.items[i];
    }
    return entries;
}

/* Gives the axis this scale, and returns its size times the scale in single precision. */
static const struct expr *apply_scale(struct step *step, struct resizing *r, size_t axis,
                                      const struct expr *scale) {
    r->is_kept[axis] = real_equal(scale, number(step, 1));
    r->is_shrunk[axis] = real_below(scale, number(step, 1));
    if (step->version < 10) {
        require(step, expr_not(r->is_shrunk[axis]), "has a scale below 1 for axis {} of {}", axis,
                r->image, axis_of(r->image, axis));
    }
    require(step, real_below(number(step, 0), scale),
            "has a scale that is not positive for axis {} of {}", axis, r->image,
            axis_of(r->image, axis));
    return real_single(real_multiply(scale, real_single(r->image->sizes[axis])));
}

static void resize_by_scales(struct step *step, struct resizing *r, struct exprs given) {
    const struct expr **scales = by_axis(step, r->image, given, "scales");
    for (size_t i = 0; i < r->shape.rank; i++) {
        const struct expr *scale = scales[i] ? scales[i] : number(step, 1);
        r->shape.sizes[i] = real_round(apply_scale(step, r, i, scale), EXPR_FLOOR);
    }
}

/* One scale for all the listed axes: the least or the greatest that their sizes ask for. */
static void keep_aspect(struct step *step, struct resizing *r, const struct expr **sizes,
                        enum aspect_policy policy) {
    /* The runtime's search for the greatest starts above 0, so sizes of 0 pass there. */
    const struct expr *scale =
        expr_real(&step->run->algebra, policy == NOT_LARGER ? FLT_MAX : FLT_MIN);
    for (size_t i = 0; i < r->shape.rank; i++) {
        if (sizes[i]) {
            const struct expr *old = r->image->sizes[i];
            const struct expr *ratio = real_single(
                real_divide(real_single(sizes[i]), real_single(expr_max(old, number(step, 1)))));
            const struct expr *own = real_choice(expr_is(old, 0), number(step, 1), ratio);
            scale = number_apply(policy == NOT_LARGER ? NUMBER_MIN : NUMBER_MAX, scale, own);
        }
    }
    const struct expr *half = expr_real(&step->run->algebra, 0.5);
    for (size_t i = 0; i < r->shape.rank; i++) {
        if (sizes[i]) {
            r->shape.sizes[i] =
                real_round(real_add(apply_scale(step, r, i, scale), half), EXPR_FLOOR);
        }
    }
}

static void resize_to_sizes(struct step *step, struct resizing *r, const struct tensor *given) {
    const struct expr **sizes = by_axis(step, r->image, elements_of(step, given), "sizes");
    const enum aspect_policy policy = (enum aspect_policy)choice_attribute(
        step, "keep_aspect_ratio_policy", "stretch not_larger not_smaller");
    for (size_t i = 0; i < r->shape.rank; i++) {
        const struct expr *old = r->image->sizes[i];
        r->is_kept[i] = number(step, 1);
        r->is_shrunk[i] = number(step, 0);
        if (!sizes[i] || sizes[i] == old) {
            continue;
        }
        require(step, expr_or(expr_at_least(old, 1), expr_is(sizes[i], 0)),
                "cannot resize axis {} of {}, which is empty, to {}", i, r->image, sizes[i],
                axis_of(r->image, i));
        if (policy == STRETCH) {
            require(step, expr_or(expr_at_least(sizes[i], 1), expr_is(old, 0)),
                    "cannot resize axis {} of {} to {}", i, r->image, sizes[i],
                    axis_of(r->image, i));
            r->is_kept[i] = real_equal(real_single(sizes[i]), real_single(old));
            r->is_shrunk[i] = real_below(real_single(sizes[i]), real_single(old));
            r->shape.sizes[i] = sizes[i];
        }
    }
    if (policy != STRETCH) {
        keep_aspect(step, r, sizes, policy);
    }
}

/* Only the nearest neighbour can be taken along every axis. */
static void require_kernel(struct step *step, const struct resizing *r, const struct tensor *y) {
    const enum interpolation mode =
        (enum interpolation)choice_attribute(step, "mode", "nearest linear cubic");
    const bool is_smoothed = integer_attribute(step, "antialias", 0) != 0;
    const bool excludes = integer_attribute(step, "exclude_outside", 0) != 0;
    if (mode == NEAREST ? is_smoothed || excludes : mode == LINEAR && excludes && !is_smoothed) {
        stop_damaged(step, "has \"%s\", which does not go with its mode",
                     excludes ? "exclude_outside" : "antialias");
    }
    if (mode == NEAREST) {
        choice_attribute(step, "nearest_mode", "round_prefer_floor round_prefer_ceil floor ceil");
        return;
    }
    const size_t rank = r->shape.rank;
    if (rank == 2 || (mode == LINEAR && rank == 3)) {
        return;
    }
    const char *name = mode == LINEAR ? "linear" : "cubic";
    require_that(step, rank == 4 || (mode == LINEAR && rank == 5),
                 "has no {} interpolation for {}, of rank {}", name, r->image, rank);
    const struct expr *is_channels_last = rank == 4 ? r->is_kept[3] : number(step, 0);
    if (mode == CUBIC && !is_smoothed) {
        is_channels_last =
            expr_and(is_channels_last, expr_not(expr_or(r->is_shrunk[1], r->is_shrunk[2])));
    }
    require(step, r->is_kept[0], "cannot resize {} to {}: {} interpolation must keep the batch",
            r->image, y, name, axis_of(r->image, 0), axis_of(y, 0));
    require(step, expr_or(r->is_kept[1], is_channels_last),
            "cannot resize {} to {}: {} interpolation must keep the channels", r->image, y, name,
            axis_of(r->image, 1), axis_of(y, 1));
}

/* The region moves the samples, and has no say in the shape. */
static void require_region(struct step *step, const struct tensor *y) {
    const size_t transform =
        choice_attribute(step, "coordinate_transformation_mode",
                         "half_pixel tf_crop_and_resize half_pixel_symmetric pytorch_half_pixel "
                         "align_corners asymmetric tf_half_pixel_for_nn");
    const struct tensor *region = optional_input(step, 1);
    if (transform != 1 || !region) {
        return;
    }
    const size_t listed = integers_attribute(step, "axes").count;
    const struct expr *count = size_product(region, 0, region->rank);
    if (listed) {
        trust_only(step, expr_at_least(count, 2 * (int64_t)listed),
                   "reads past the end of its roi {}", region);
    } else {
        require(step, expr_or(expr_is(count, 2 * (int64_t)y->rank), is_empty(y)),
                "needs a start and an end for each of {} axes, and its roi is {}", y->rank, region);
    }
}

static struct exprs attribute_scales(struct step *step) {
    const struct attribute *given = required_attribute(step, "scales", ATTRIBUTE_REALS);
    const struct expr **items = STEP_ARRAY(step, const struct expr *, given->count);
    for (size_t i = 0; i < given->count; i++) {
        items[i] = expr_real(&step->run->algebra, given->reals[i]);
        if (!items[i]) {
            stop_damaged(step, "has a scale that is not a finite number");
        }
    }
    return (struct exprs){items, given->count};
}

static void resize(struct step *step) {
    struct resizing r = {.image = input(step, 0), .shape = shape_of(input(step, 0))};
    const bool has_region = step->version >= 11;
    const struct tensor *scales = optional_input(step, has_region ? 2 : 1);
    const struct tensor *sizes = optional_input(step, 3);
    require_rank(step, r.image, 1, MAX_RANK);
    if (step->version < 9) {
        resize_by_scales(step, &r, attribute_scales(step));
    } else if (scales && constant_count(scales) != 0) {
        require_that(step, !sizes, "has both scales and sizes");
        resize_by_scales(step, &r, elements_of(step, scales));
    } else if (sizes) {
        resize_to_sizes(step, &r, sizes);
    } else {
        refuse(step, "has neither scales nor sizes");
    }
    const struct tensor *y = set_output(step, 0, r.image->type, &r.shape);
    require_kernel(step, &r, y);
    require_region(step, y);
}

static void upsample(struct step *step) {
    if (step->version >= 10) {
        stop_damaged(step, "is in no operator set from 10 on, where Resize replaces it");
    }
    resize(step);
}

static const struct op ops[] = {
    {"Resize", "X roi? scales? sizes?", "Y", resize, 0, 0},
    {"Upsample", "X scales?", "Y", upsample, 0, 0},
};

const struct op_family onnx_resizing_ops = OP_FAMILY("Resizing", ops);
