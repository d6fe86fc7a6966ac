/* Operators that cut tensors apart or join them along an axis. */
#include "ops/torch/views.h"

static size_t cut_axis(struct step *step) {
    return axis_in(step, setting(step, "dim", 0), input(step, 0)->rank);
}

static void give_part(struct step *step, size_t index, const struct stride *cut,
                      const struct expr *length) {
    const struct tensor *x = input(step, 0);
    struct stride *strides = plain_strides(step, x);
    struct shape shape = shape_of(x);
    if (!cut->start) {
        give_up(step, "starts at a place that is too intricate to follow");
    }
    strides[cut->axis] = *cut;
    shape.sizes[cut->axis] = length;
    give_view(step, index, &shape, strides);
}

static void give_entry(struct step *step, size_t index, size_t axis, const struct expr *place) {
    const struct tensor *x = input(step, 0);
    struct stride *strides = plain_strides(step, x);
    struct shape shape = {0};
    if (!place) {
        give_up(step, "reads at a place that is too intricate to follow");
    }
    append_sizes(step, &shape, x, 0, axis);
    append_sizes(step, &shape, x, axis + 1, x->rank);
    strides[axis] = (struct stride){place, NULL, 0};
    for (size_t i = axis + 1; i < x->rank; i++) {
        strides[i].axis--;
    }
    give_view(step, index, &shape, strides);
}

static const struct expr *from_either_end(struct step *step, const struct expr *index,
                                          const struct expr *size) {
    return always(step, expr_at_least(index, 0))
               ? index
               : expr_choice(expr_at_least(index, 0), index, expr_add(index, size));
}

static const struct expr *not_below(struct step *step, const struct expr *a, const struct expr *b) {
    return always(step, expr_less_equal(b, a)) ? a : expr_max(a, b);
}

static const struct expr *not_above(struct step *step, const struct expr *a, const struct expr *b) {
    return always(step, expr_less_equal(a, b)) ? a : expr_min(a, b);
}

static const struct expr *slice_end(struct step *step, const char *name, int64_t fallback,
                                    const struct expr *size) {
    const struct expr *index = size_argument_or(step, name, fallback);
    if (expr_bounds(index).low >= INT64_MAX / 2 || expr_bounds(index).high <= INT64_MIN / 2) {
        return expr_bounds(index).low > 0 ? size : number(step, 0);
    }
    return not_above(step, not_below(step, from_either_end(step, index, size), number(step, 0)),
                     size);
}

/* The operators that end in _scatter write `src` to the part that their namesakes read. */
static void write_to_part(struct step *step) {
    const struct tensor *source = optional_tensor(step, "src");
    if (source && step->output_count) {
        const struct shape part = shape_of(step->outputs[0]);
        require_shape(step, source, &part);
        set_output_like(step, 0, input(step, 0));
    }
}

static void slice(struct step *step) {
    const size_t axis = cut_axis(step);
    const struct expr *size = input(step, 0)->sizes[axis];
    const struct stride cut = {slice_end(step, "start", 0, size), size_argument_or(step, "step", 1),
                               axis};
    require(step, expr_at_least(cut.step, 1), "has a step of {}", cut.step);
    const struct expr *span = expr_subtract(slice_end(step, "end", INT64_MAX, size), cut.start);
    give_part(step, 0, &cut, expr_divide_up(not_below(step, span, number(step, 0)), cut.step));
    write_to_part(step);
}

static void unfold(struct step *step) {
    const struct tensor *x = input(step, 0);
    const size_t axis = dim_argument(step, "dimension", 0, x->rank);
    const struct expr *window = size_argument(step, "size");
    const struct expr *stride = size_argument(step, "step");
    if (!x->rank) {
        give_up(step, "unfolds a scalar");
    }
    require(step, expr_at_least(stride, 1), "has a step of {}", stride);
    require(step, expr_less_equal(window, x->sizes[axis]),
            "has a window of {}, too large for axis {} of {}", window, axis, x, axis_of(x, axis));
    struct shape shape = shape_of(x);
    shape.sizes[axis] = expr_plus(expr_divide(expr_subtract(x->sizes[axis], window), stride), 1);
    append_size(step, &shape, window);
    set_output(step, 0, x->type, &shape);
}

static void narrow(struct step *step) {
    const struct tensor *x = input(step, 0);
    const size_t axis = cut_axis(step);
    const struct expr *length = size_argument(step, "length");
    const struct expr *start = from_either_end(step, size_argument(step, "start"), x->sizes[axis]);
    require(
        step,
        expr_and(expr_at_least(start, 0), expr_less_equal(expr_add(start, length), x->sizes[axis])),
        "cannot take {} entries from {} on axis {} of {}", length, start, axis, x,
        axis_of(x, axis));
    give_part(step, 0, &(struct stride){start, number(step, 1), axis}, length);
}

static void select_entry(struct step *step) {
    const struct tensor *x = input(step, 0);
    const size_t axis = cut_axis(step);
    const struct expr *index = size_argument(step, "index");
    const struct expr *place = from_either_end(step, index, x->sizes[axis]);
    /* An index that comes from values is taken to be valid. */
    const struct expr *fits =
        index->roles == ROLE_DATA
            ? expr_at_least(x->sizes[axis], 1)
            : expr_and(expr_at_least(place, 0), expr_less(place, x->sizes[axis]));
    require(step, fits, "reads index {} on axis {} of {}, which has {} entries", index, axis, x,
            axis_of(x, axis));
    give_entry(step, 0, axis, place);
    write_to_part(step);
}

/* The loaded graph takes each traced piece from the list, used or not, and ignores any more. */
static void require_pieces(struct step *step, size_t axis, const struct expr *has_enough) {
    const struct tensor *x = input(step, 0);
    require(step, has_enough, "cannot cut axis {} of {} into the {} pieces that were traced", axis,
            x, step->output_count, axis_of(x, axis));
}

static void give_even_pieces(struct step *step, size_t axis, const struct expr *length) {
    const struct expr *size = input(step, 0)->sizes[axis];
    for (size_t i = 0; i < step->output_count; i++) {
        const struct expr *start = expr_times(length, (int64_t)i);
        give_part(step, i, &(struct stride){start, number(step, 1), axis},
                  i + 1 < step->output_count ? length
                                             : not_above(step, length, expr_subtract(size, start)));
    }
}

static const struct expr *reaches_last_piece(const struct step *step, const struct expr *length,
                                             const struct expr *size) {
    return expr_less(expr_times(length, (int64_t)step->output_count - 1), size);
}

static void chunk(struct step *step) {
    const size_t axis = cut_axis(step);
    const struct expr *size = input(step, 0)->sizes[axis];
    const struct expr *chunks = size_argument(step, "chunks");
    require(step, expr_at_least(chunks, 1), "is asked for {} chunks", chunks);
    const struct expr *length = expr_divide_up(size, chunks);
    require_pieces(step, axis, expr_or(expr_is(size, 0), reaches_last_piece(step, length, size)));
    give_even_pieces(step, axis, length);
}

static void split_with_sizes(struct step *step) {
    const struct tensor *x = input(step, 0);
    const size_t axis = cut_axis(step);
    const struct exprs lengths =
        sizes_argument(step, schema_argument(step, "split_sizes") ? "split_sizes" : "split_size");
    const struct expr *start = number(step, 0);
    for (size_t i = 0; i < lengths.count; i++) {
        give_part(step, i, &(struct stride){start, number(step, 1), axis}, lengths.items[i]);
        start = expr_add(start, lengths.items[i]);
    }
    require(step, expr_equal(start, x->sizes[axis]),
            "cannot cut axis {} of {} into pieces that add up to {}", axis, x, start,
            axis_of(x, axis));
}

static void split(struct step *step) {
    const struct attribute *given = schema_argument(step, "split_size");
    if (given && (given->kind == ATTRIBUTE_INTEGERS || given->kind == ATTRIBUTE_SCALARS)) {
        split_with_sizes(step);
        return;
    }
    const size_t axis = cut_axis(step);
    const struct expr *size = input(step, 0)->sizes[axis];
    const struct expr *length = size_argument(step, "split_size");
    require(step, expr_or(expr_at_least(length, 1), expr_and(expr_is(length, 0), expr_is(size, 0))),
            "is asked for pieces of size {}", length);
    if (step->output_count > 1) {
        require_pieces(step, axis, reaches_last_piece(step, length, size));
    }
    give_even_pieces(step, axis, length);
}

static void unbind(struct step *step) {
    const size_t axis = cut_axis(step);
    require_pieces(step, axis,
                   expr_at_least(input(step, 0)->sizes[axis], (int64_t)step->output_count));
    for (size_t i = 0; i < step->output_count; i++) {
        give_entry(step, i, axis, number(step, (int64_t)i));
    }
}

struct joint {
    size_t axis;
    bool is_new;
};

static const struct expr *joined_element(const struct tensor *tensor,
                                         const struct expr *const *position) {
    const struct joint *joint = tensor->context;
    const struct expr *start = expr_integer(&tensor->run->algebra, 0);
    const struct expr *element = NULL;
    bool is_first = true;
    for (size_t i = 0; i < tensor->producer->input_count; i++) {
        const struct tensor *part = source_of(tensor, i);
        if (part->rank + joint->is_new != tensor->rank) {
            continue;
        }
        const struct expr *own[MAX_RANK] = {0};
        for (size_t j = 0; j < part->rank; j++) {
            own[j] = j == joint->axis && !joint->is_new
                         ? expr_subtract(position[j], start)
                         : position[j + (joint->is_new && j >= joint->axis)];
        }
        const struct expr *here = as_type(element_at(part, own), tensor->type);
        element =
            is_first ? here : number_choice(expr_less(position[joint->axis], start), element, here);
        start = joint->is_new ? expr_plus(start, 1) : expr_add(start, part->sizes[joint->axis]);
        is_first = false;
    }
    return element;
}

/* cat passes over a tensor of the shape [0], whatever the rank of the others. */
static void join(struct step *step) {
    struct joint *joint = STEP_ARRAY(step, struct joint, 1);
    joint->is_new = step->op->variant;
    const struct tensor *first = input(step, 0);
    for (size_t i = 1; !joint->is_new && first->rank == 1 && i < step->input_count; i++) {
        first = input(step, i)->rank == 1 ? first : input(step, i);
    }
    joint->axis = axis_in(step, setting(step, "dim", 0), first->rank + joint->is_new);
    const struct expr *total = number(step, 0);
    for (size_t i = 0; i < step->input_count; i++) {
        const struct tensor *next = input(step, i);
        if (next->rank != first->rank) {
            require(step, next->rank == 1 && !joint->is_new ? is_empty(next) : number(step, 0),
                    "cannot join {} and {}: their ranks differ", first, next);
            continue;
        }
        for (size_t j = 0; j < first->rank; j++) {
            if (joint->is_new || j != joint->axis) {
                require(step, expr_equal(first->sizes[j], next->sizes[j]),
                        "cannot join {} and {}: axis {} differs", first, next, j, axis_of(first, j),
                        axis_of(next, j));
            }
        }
        total = joint->is_new ? expr_plus(total, 1) : expr_add(total, next->sizes[joint->axis]);
    }
    struct shape shape = {0};
    append_sizes(step, &shape, first, 0, joint->axis);
    append_size(step, &shape, total);
    append_sizes(step, &shape, first, joint->axis + !joint->is_new, first->rank);
    define_elements(set_output(step, 0, result_type(step, 0), &shape), joined_element, joint);
}

static const struct op ops[] = {
    ATEN("cat", "tensors...", join, false),
    ATEN_VIEW("chunk", "self", chunk, 0),
    ATEN("concat", "tensors...", join, false),
    ATEN_VIEW("narrow", "self", narrow, 0),
    ATEN_VIEW("select", "self", select_entry, 0),
    ATEN("select_scatter", "self src", select_entry, 0),
    ATEN_VIEW("slice", "self", slice, 0),
    ATEN("slice_scatter", "self src", slice, 0),
    ATEN_VIEW("split", "self", split, 0),
    ATEN_VIEW("split_with_sizes", "self", split_with_sizes, 0),
    ATEN("stack", "tensors...", join, true),
    ATEN_VIEW("unbind", "self", unbind, 0),
    ATEN_VIEW("unfold", "self", unfold, 0),
};

const struct op_family torch_cutting_ops = OP_FAMILY("PyTorch: slicing and joining", ops);
