/* Operators that build sequences and take them apart. */
#include "ops/subgraph.h"

/* Up to this length, the items of a sequence are followed one by one. */
enum { MAX_LISTED_ITEMS = 1024 };

static const struct tensor *sequence_input(struct step *step, size_t index) {
    return of_kind(step, input(step, index), TENSOR_SEQUENCE);
}

static const struct tensor *tensor_input(struct step *step, size_t index) {
    return of_kind(step, input(step, index), TENSOR_SHAPED);
}

static void construct(struct step *step) {
    for (size_t i = 0; i < step->input_count; i++) {
        tensor_input(step, i);
    }
    const int64_t type =
        step->op->variant ? input(step, 0)->type : integer_attribute(step, "dtype", 1);
    pass_through(step, 0,
                 made(step, listed_sequence(step->run, (enum element_type)(type & INT16_MAX),
                                            step->inputs, step->input_count)));
}

static void length(struct step *step) {
    pass_through(step, 0,
                 scalar_tensor(step, ELEMENT_INT64, sequence_input(step, 0)->sequence->length));
}

/* A position that may count from the end, up to `slack` past the last item; by default the latter.
 */
static const struct expr *position_in(struct step *step, size_t index, int64_t slack) {
    const struct expr *count = sequence_input(step, 0)->sequence->length;
    const struct expr *last = expr_plus(count, slack - 1);
    if (!optional_input(step, index)) {
        require(step, expr_at_least(last, 0), "takes an item from an empty sequence");
        return last;
    }
    const struct expr *position = only_element(step, tensor_input(step, index));
    if (input(step, index)->is_from_values) {
        require(step, expr_at_least(last, 0), "takes an item from an empty sequence");
        return data_dependent_size(step, 0, last);
    }
    require(
        step,
        expr_and(expr_less_equal(expr_times(count, -1), position), expr_less_equal(position, last)),
        "takes position {} in a sequence of {}", position, count);
    return expr_choice(expr_at_least(position, 0), position, expr_add(position, count));
}

static void at(struct step *step) {
    const struct expr *position = position_in(step, 1, 0);
    const struct tensor *item = item_at(sequence_input(step, 0), position);
    require_that(step, !item || item->kind != TENSOR_UNREACHED,
                 "takes an item from an empty sequence");
    pass_through(step, 0, of_kind(step, item, TENSOR_SHAPED))->is_from_values |=
        input(step, 1)->is_from_values;
}

struct splice {
    const struct tensor *before;
    const struct expr *position;
    const struct tensor *added; /* NULL if the item at the position is taken out */
};

static const struct tensor *spliced_item(const struct sequence *sequence,
                                         const struct expr *index) {
    const struct splice *splice = sequence->context;
    const struct expr *is_earlier = expr_less(index, splice->position);
    const struct expr *source =
        expr_choice(is_earlier, index, expr_plus(index, splice->added ? -1 : 1));
    const bool is_appended = splice->added && splice->position == splice->before->sequence->length;
    const struct tensor *kept = item_at(splice->before, is_appended ? index : source);
    return splice->added ? either_tensor(expr_equal(index, splice->position), splice->added, kept)
                         : kept;
}

static void splice(struct step *step) {
    const bool inserts = step->op->variant;
    const struct tensor *before = sequence_input(step, 0);
    const struct tensor *added = inserts ? tensor_input(step, 1) : NULL;
    const struct expr *position = position_in(step, 1 + (size_t)inserts, inserts);
    const struct expr *count = expr_plus(before->sequence->length, inserts ? 1 : -1);
    const struct tensor *const *old = listed_items(before);
    int64_t at = 0;
    if (old && count && count->integer <= MAX_LISTED_ITEMS && expr_is_integer(position, &at)) {
        const struct tensor **items =
            STEP_ARRAY(step, const struct tensor *, (size_t)count->integer);
        for (int64_t i = 0; i < count->integer; i++) {
            items[i] = i < at ? old[i] : !inserts ? old[i + 1] : i == at ? added : old[i - 1];
        }
        pass_through(
            step, 0,
            made(step, listed_sequence(step->run, before->type, items, (size_t)count->integer)));
        return;
    }
    struct splice *change = STEP_ARRAY(step, struct splice, 1);
    *change = (struct splice){before, position, added};
    const struct sequence after = {count, spliced_item, change, before->sequence->depth + 1};
    pass_through(step, 0, made(step, new_sequence(step->run, before->type, after)));
}

struct pieces {
    const struct tensor *whole;
    size_t axis;
    const struct expr *width;    /* of all but the last, or NULL */
    const struct tensor *widths; /* otherwise */
    bool drops_axis;
};

static const struct tensor *piece(const struct sequence *sequence, const struct expr *index) {
    const struct pieces *pieces = sequence->context;
    const struct tensor *whole = pieces->whole;
    const struct expr *rest =
        expr_subtract(whole->sizes[pieces->axis], expr_multiply(index, pieces->width));
    struct shape shape = {0};
    for (size_t i = 0; i < whole->rank; i++) {
        if (i != pieces->axis || !pieces->drops_axis) {
            shape.sizes[shape.rank++] = i != pieces->axis ? whole->sizes[i]
                                        : pieces->widths  ? element_at(pieces->widths, &index)
                                        : expr_is_constant(pieces->width, 1)
                                            ? pieces->width
                                            : expr_min(pieces->width, rest);
        }
    }
    struct tensor *tensor = new_shaped_tensor(whole->run, whole->type, &shape);
    if (tensor) {
        tensor->is_from_values = whole->is_from_values;
    }
    return tensor;
}

static void split_to_sequence(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct tensor *split = optional_input(step, 1);
    struct pieces *pieces = STEP_ARRAY(step, struct pieces, 1);
    pieces->whole = x;
    pieces->axis = axis_in(step, integer_attribute(step, "axis", 0), x->rank);
    const struct expr *size = x->sizes[pieces->axis];
    const struct expr *count = NULL;
    if (split && split->rank) {
        require_rank(step, split, 1, 1);
        const struct exprs widths = elements_of(step, split);
        const struct expr *total = number(step, 0);
        trust_only(step, number(step, widths.count > 0), "is given an empty list of sizes");
        for (size_t i = 0; i < widths.count; i++) {
            require(step, expr_at_least(widths.items[i], 0), "is asked for a piece of size {}",
                    widths.items[i]);
            total = expr_add(total, widths.items[i]);
        }
        require(step, expr_equal(total, size), "cannot split axis {} of {} into {}", pieces->axis,
                x, elements_detail(split), axis_of(x, pieces->axis));
        pieces->widths = split;
        count = split->sizes[0];
    } else {
        pieces->width = split ? only_element(step, split) : number(step, 1);
        pieces->drops_axis = !integer_attribute(step, "keepdims", 1);
        require(step, expr_at_least(pieces->width, 1), "is asked for pieces of size {}",
                pieces->width);
        /* The standard has keepdims ignored if a size is given. The runtime drops the axis anyway.
         */
        const struct expr *is_thin = expr_or(expr_is(pieces->width, 1), expr_at_most(size, 1));
        require(step, expr_or(number(step, !pieces->drops_axis), expr_or(is_thin, is_empty(x))),
                "cannot drop axis {} from pieces of size {}", pieces->axis, pieces->width);
        count = expr_divide_up(size, pieces->width);
    }
    pass_through(
        step, 0,
        made(step, new_sequence(step->run, x->type, (struct sequence){count, piece, pieces, 0})));
}

/* Asks that the item, where there is one, can be joined to the first. Returns its size on the axis.
 */
static const struct expr *join_item(struct step *step, const struct tensor *first,
                                    const struct expr *index, size_t axis) {
    const struct tensor *sequence = input(step, 0);
    const struct tensor *item = of_kind(step, item_at(sequence, index), TENSOR_SHAPED);
    const struct expr *is_past = expr_less_equal(sequence->sequence->length, index);
    trust_only(step, number(step, item->rank == first->rank), "joins tensors of different ranks");
    for (size_t i = 0; i < first->rank; i++) {
        const struct expr *agrees = expr_or(is_past, expr_equal(first->sizes[i], item->sizes[i]));
        if (i != axis && !always(step, agrees)) {
            require(step, expr_or(agrees, expr_or(is_empty(first), is_empty(item))),
                    "cannot join {} and {}: axis {} differs", first, item, i, axis_of(first, i),
                    axis_of(item, i));
            trust_only(step, agrees, "joins {} and {}, one of which is empty", first, item);
        }
    }
    return axis < first->rank ? item->sizes[axis] : number(step, 1);
}

static const struct expr *joined_size(struct step *step, const struct tensor *first, size_t axis) {
    const struct expr *count = input(step, 0)->sequence->length;
    const struct expr *width = axis < first->rank ? first->sizes[axis] : number(step, 1);
    int64_t known = 0;
    if (expr_is_integer(count, &known) && known <= MAX_LISTED_ITEMS) {
        for (int64_t i = 1; i < known; i++) {
            width = expr_add(width, join_item(step, first, number(step, i), axis));
        }
        return width;
    }
    const struct expr *index = turn_symbol(step->run, count);
    const struct expr *any = join_item(step, first, index, axis);
    const struct expr *last = expr_plus(count, -1);
    if (always(step, expr_implies(expr_less(index, count), expr_equal(any, width)))) {
        return expr_multiply(count, width);
    }
    if (always(step, expr_implies(expr_less(index, last), expr_equal(any, width)))) {
        return expr_add(expr_multiply(last, width), join_item(step, first, last, axis));
    }
    return fresh_symbol(step->run, any->roles & ROLE_DATA ? ROLE_DATA : ROLE_OPAQUE, EVERY_SIZE);
}

static void concat_from_sequence(struct step *step) {
    const struct tensor *sequence = sequence_input(step, 0);
    const bool stacks = integer_attribute(step, "new_axis", 0);
    require(step, expr_at_least(sequence->sequence->length, 1), "has nothing to join: {} is empty",
            name_of(sequence));
    const struct tensor *first = of_kind(step, item_at(sequence, number(step, 0)), TENSOR_SHAPED);
    const struct tensor *any =
        made(step, item_at(sequence, turn_symbol(step->run, sequence->sequence->length)));
    const size_t axis = axis_in(step, required_integer(step, "axis"), first->rank + stacks);
    struct shape shape = {0};
    append_sizes(step, &shape, first, 0, axis);
    append_size(step, &shape, joined_size(step, first, stacks ? SIZE_MAX : axis));
    append_sizes(step, &shape, first, axis + !stacks, first->rank);
    set_output(step, 0, first->type, &shape)->is_from_values = any->is_from_values;
}

static const struct tensor *mapped_item(const struct sequence *sequence, const struct expr *index) {
    return tensor_at_turn(sequence->context, index);
}

static void sequence_map(struct step *step) {
    const struct graph *body = required_attribute(step, "body", ATTRIBUTE_GRAPH)->graph;
    if (body->input_count != step->input_count || body->output_count != step->output_count) {
        stop_damaged(step, "has other numbers of inputs and outputs than its body");
    }
    const struct expr *count = sequence_input(step, 0)->sequence->length;
    const struct expr *turn = turn_symbol(step->run, count);
    const uint32_t first_inner_id = step->run->algebra.count;
    const struct tensor **inputs = STEP_ARRAY(step, const struct tensor *, step->input_count);
    for (size_t i = 0; i < step->input_count; i++) {
        inputs[i] = input(step, i);
        if (inputs[i]->kind == TENSOR_SEQUENCE) {
            const struct expr *own = inputs[i]->sequence->length;
            require(step, expr_less_equal(count, own), "maps sequences of {} and {} items", count,
                    own);
            warn_unless(step, expr_equal(count, own), "maps sequences of {} and {} items", count,
                        own);
            inputs[i] = made(step, item_at(inputs[i], turn));
        }
    }
    const struct tensor **outputs =
        run_subgraph(step, body, inputs, step->input_count, expr_less(turn, count));
    struct turn_result *results = STEP_ARRAY(step, struct turn_result, step->output_count);
    for (size_t i = 0; i < step->output_count; i++) {
        results[i] = (struct turn_result){outputs[i], turn, first_inner_id};
        const struct sequence mapped = {count, mapped_item, &results[i], 0};
        pass_through(step, i, made(step, new_sequence(step->run, outputs[i]->type, mapped)))
            ->is_guessed |= outputs[i]->is_guessed;
    }
}

static const struct op ops[] = {
    {"ConcatFromSequence", "input_sequence", "concat_result", concat_from_sequence,
     OP_TAKES_ANY_KIND, 0},
    {"SequenceAt", "input_sequence position", "tensor", at, OP_TAKES_ANY_KIND, 0},
    {"SequenceConstruct", "inputs...", "output_sequence", construct, OP_TAKES_ANY_KIND, true},
    {"SequenceEmpty", "", "output", construct, 0, false},
    {"SequenceErase", "input_sequence position?", "output_sequence", splice, OP_TAKES_ANY_KIND,
     false},
    {"SequenceInsert", "input_sequence tensor position?", "output_sequence", splice,
     OP_TAKES_ANY_KIND, true},
    {"SequenceLength", "input_sequence", "length", length, OP_TAKES_ANY_KIND, 0},
    {"SequenceMap", "input_sequence additional_inputs...", "out_sequence...", sequence_map,
     OP_TAKES_ANY_KIND, 0},
    {"SplitToSequence", "input split?", "output_sequence", split_to_sequence, 0, 0},
};

const struct op_family onnx_sequence_ops = OP_FAMILY("Sequences", ops);
