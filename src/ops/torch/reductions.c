/* Operators that work along an axis, and may need it to have entries. */
#include "ops/torch/arguments.h"
#include "ops/torch/elementwise.h"
#include "symbolic/substitute.h"

#include <string.h>

static void require_entries(struct step *step, const struct tensor *x, size_t axis,
                            const struct expr *least) {
    require(step, expr_less_equal(least, x->sizes[axis]),
            "needs at least {} on axis {} of {}, and finds {}", least, axis, x, axis_of(x, axis));
}

/* The variant is true where there is no result for nothing. */
static void reduce(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct integers named = settings(step, "dim");
    if (!named.count && schema_argument(step, "dim") &&
        (strstr(step->op->name, "::any") || strstr(step->op->name, "::all"))) {
        set_output_like(step, 0, x)->type = result_type(step, 0);
        return;
    }
    const uint64_t axes = named.count && x->rank ? axes_in(step, named, x->rank) : UINT64_MAX;
    const bool keeps = setting(step, "keepdim", false);
    struct shape shape = {0};
    for (size_t i = 0; i < x->rank; i++) {
        const bool is_reduced = axes >> i & 1;
        if (is_reduced && step->op->variant) {
            require_entries(step, x, i, number(step, 1));
        }
        if (!is_reduced || keeps) {
            append_size(step, &shape, is_reduced ? number(step, 1) : x->sizes[i]);
        }
    }
    for (size_t i = 0; i < step->output_count; i++) {
        set_output(step, i, result_type(step, i), &shape);
    }
}

/* The variant is a number_operator, which is never 0. */
static void extreme(struct step *step) {
    (schema_argument(step, "other") ? torch_arithmetic : reduce)(step);
}

/* Followed where the elements do not change along the axis, as with a sum of ones. */
static const struct expr *running_total(const struct tensor *tensor,
                                        const struct expr *const *position) {
    const size_t axis = *(const size_t *)tensor->context;
    const struct expr *anywhere[MAX_RANK] = {0};
    memcpy(anywhere, position, tensor->rank * sizeof(const struct expr *));
    anywhere[axis] = fresh_symbol(tensor->run, ROLE_STEP, EVERY_SIZE);
    const struct expr *each = element_at(source_of(tensor, 0), anywhere);
    const bool is_even =
        each && anywhere[axis] && !each->is_real && expr_trend(each, anywhere[axis]) == TREND_FLAT;
    return is_even ? as_type(expr_multiply(each, expr_plus(position[axis], 1)), tensor->type)
                   : NULL;
}

static void cumsum(struct step *step) {
    const struct tensor *x = input(step, 0);
    size_t *axis = STEP_ARRAY(step, size_t, 1);
    *axis = dim_argument(step, "dim", 0, x->rank);
    struct tensor *out = set_output_like(step, 0, x);
    out->type = result_type(step, 0);
    define_elements(out, x->rank && is_integer_type(out->type) ? running_total : NULL, axis);
}

static void topk(struct step *step) {
    const struct tensor *x = input(step, 0);
    const size_t axis = dim_argument(step, "dim", -1, x->rank);
    struct shape shape = shape_of(x);
    if (x->rank) {
        shape.sizes[axis] = size_argument(step, "k");
        require_entries(step, x, axis, shape.sizes[axis]);
    }
    set_output(step, 0, x->type, &shape);
    set_output(step, 1, ELEMENT_INT64, &shape);
}

static void multinomial(struct step *step) {
    const struct tensor *x = input(step, 0);
    require_rank(step, x, 1, 2);
    const size_t last = x->rank - 1;
    struct shape shape = shape_of(x);
    shape.sizes[last] = size_argument(step, "num_samples");
    require(step, expr_at_least(shape.sizes[last], 1), "is asked for no samples");
    if (!setting(step, "replacement", false)) {
        require_entries(step, x, last, shape.sizes[last]);
    }
    require_entries(step, x, last, last ? expr_min(x->sizes[0], number(step, 1)) : number(step, 1));
    trust_only(step, expr_at_least(x->sizes[last], 1), "draws from {}, which is empty", x);
    set_output(step, 0, ELEMENT_INT64, &shape)->is_from_values = true;
}

/* The variant is true where only the first half of the result is kept. */
static void fourier(struct step *step) {
    const struct tensor *x = input(step, 0);
    const size_t axis = axis_in(step, setting(step, "dim", -1), x->rank);
    const struct expr *points =
        schema_argument(step, "n") ? size_argument(step, "n") : x->sizes[axis];
    require(step, expr_at_least(points, 1), "cannot transform {} points of {}", points, x,
            axis_of(x, axis));
    struct shape shape = shape_of(x);
    shape.sizes[axis] = step->op->variant ? expr_plus(expr_over(points, 2), 1) : points;
    const struct tensor *out = set_output(step, 0, result_type(step, 0), &shape);
    trust_only(step, expr_not(is_empty(out)), "transforms {}, which not every FFT library takes",
               x);
}

static const struct op ops[] = {
    ATEN("all", "self", reduce, false),
    ATEN("amax", "self", reduce, true),
    ATEN("amin", "self", reduce, true),
    ATEN("any", "self", reduce, false),
    ATEN("argmax", "self", reduce, true),
    ATEN("argmin", "self", reduce, true),
    ATEN("cumsum", "self", cumsum, 0),
    ATEN("fft_fft", "self", fourier, false),
    ATEN("fft_rfft", "self", fourier, true),
    ATEN("logsumexp", "self", reduce, false),
    ATEN("max", "self other?", extreme, NUMBER_MAX),
    ATEN("mean", "self", reduce, false),
    ATEN("min", "self other?", extreme, NUMBER_MIN),
    ATEN("multinomial", "self", multinomial, 0),
    ATEN("prod", "self", reduce, false),
    ATEN("std", "self", reduce, false),
    ATEN("sum", "self", reduce, false),
    ATEN("topk", "self", topk, 0),
    ATEN("var", "self", reduce, false),
    ATEN("var_mean", "self", reduce, false),
};

const struct op_family torch_reduction_ops = OP_FAMILY("PyTorch: reductions", ops);
