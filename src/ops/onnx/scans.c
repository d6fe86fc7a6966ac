/* Scan, whose state keeps its shape. In operator set 8 every tensor has a batch axis first. */
#include "ops/onnx/stacking.h"

/* The axis that a list of axes, which may be missing, gives its nth tensor. */
static size_t listed_axis(struct step *step, const char *name, size_t index, size_t count,
                          size_t rank) {
    const struct integers axes = integers_attribute(step, name);
    if (axes.count && axes.count != count) {
        stop_damaged(step, "has %zu entries in \"%s\", for %zu tensors", axes.count, name, count);
    }
    return axis_in(step, axes.count ? axes.items[index] : 0, rank);
}

/* One turn's part of a tensor: without the batch axis, if any, and without `axis`. */
static const struct tensor *part_of(struct step *step, const struct tensor *x, size_t batch_axes,
                                    size_t axis) {
    struct shape shape = {0};
    append_sizes(step, &shape, x, batch_axes, axis < x->rank ? axis : x->rank);
    append_sizes(step, &shape, x, axis < x->rank ? axis + 1 : x->rank, x->rank);
    struct tensor *part = STEP_ARRAY(step, struct tensor, 1);
    *part = *made(step, new_shaped_tensor(step->run, x->type, &shape));
    /* A state is from values if any turn makes it so; until then it is only unknown. */
    part->is_from_values = x->is_from_values;
    part->producer = x->producer;
    part->value = x->value;
    return part;
}

static void keep_state(struct step *step, const struct tensor *before, const struct tensor *after) {
    const struct expr *is_same = number(step, before->rank == after->rank);
    for (size_t i = 0; before->rank == after->rank && i < before->rank; i++) {
        is_same = expr_and(is_same, expr_equal(before->sizes[i], after->sizes[i]));
    }
    trust_only(step, is_same, "turns its state of {} into {}", before, after);
}

/* The runtime's transposition divides by zero on some empty tensors. */
static void move_axis(struct step *step, bool moves, const struct expr *is_empty_tensor) {
    trust_only(step, expr_implies(number(step, moves), expr_not(is_empty_tensor)),
               "scans an empty tensor along a later axis");
}

static void scan(struct step *step) {
    const struct graph *body = required_attribute(step, "body", ATTRIBUTE_GRAPH)->graph;
    const size_t batch_axes = step->version == 8;
    const int64_t scanned = required_integer(step, "num_scan_inputs");
    const size_t count = body->input_count;
    if (count + batch_axes != step->input_count || body->output_count != step->output_count ||
        scanned < 1 || (size_t)scanned > count || count - (size_t)scanned > step->output_count) {
        stop_damaged(step, "has numbers of inputs and outputs that do not fit its body");
    }
    trust_only(step, number(step, !batch_axes || !step->inputs[0]),
               "is given the length of each sequence");
    const size_t states = count - (size_t)scanned;
    const struct tensor *lead = input(step, batch_axes + states);
    struct tensor_axis length = {0};
    const struct tensor **parts = STEP_ARRAY(step, const struct tensor *, count);
    for (size_t i = count; i-- > 0;) {
        const struct tensor *x = input(step, batch_axes + i);
        size_t axis = SIZE_MAX;
        require_rank(step, x, batch_axes + (i >= states), MAX_RANK);
        require_rank(step, lead, batch_axes, MAX_RANK);
        if (batch_axes) {
            require_same_size(step, axis_of(lead, 0), axis_of(x, 0));
        }
        if (i >= states) {
            axis = batch_axes
                       ? 1
                       : listed_axis(step, "scan_input_axes", i - states, (size_t)scanned, x->rank);
            length = length.tensor ? length : axis_of(x, axis);
            require_same_size(step, axis_of(x, axis), length);
            move_axis(step, axis != batch_axes, is_empty(x));
        }
        parts[i] = part_of(step, x, batch_axes, axis);
    }
    const struct expr *turns = length.tensor ? length.tensor->sizes[length.axis] : NULL;
    trust_only(
        step,
        expr_and(expr_at_least(turns, 1), expr_at_least(size_product(lead, 0, batch_axes), 1)),
        "scans {}, which has no step", lead);
    const struct expr *turn = turn_symbol(step->run, turns);
    struct turn_result result = {NULL, turn, step->run->algebra.count};
    const struct tensor **outputs = run_subgraph(step, body, parts, count, number(step, 1));
    for (size_t i = 0; i < step->output_count; i++) {
        if (outputs[i]->kind == TENSOR_UNREACHED) {
            stop_unreached(step);
        }
        result.tensor = of_kind(step, outputs[i], TENSOR_SHAPED);
        struct shape shape = {0};
        append_sizes(step, &shape, lead, 0, batch_axes);
        if (i < states) {
            keep_state(step, parts[i], result.tensor);
            append_sizes(step, &shape, parts[i], 0, parts[i]->rank);
        } else {
            const struct tensor *first = first_of_turns(step, &result, turns);
            const size_t axis = listed_axis(step, "scan_output_axes", i - states,
                                            step->output_count - states, first->rank + 1);
            move_axis(step, axis != 0, is_empty(first));
            append_sizes(step, &shape, first, 0, axis);
            append_size(step, &shape, turns);
            append_sizes(step, &shape, first, axis, first->rank);
        }
        struct tensor *out = set_output(step, i, result.tensor->type, &shape);
        out->is_from_values = result.tensor->is_from_values;
        out->is_guessed |= result.tensor->is_guessed;
    }
}

static const struct op ops[] = {
    {"Scan", "initial_state_and_scan_inputs...", "final_state_and_scan_outputs...", scan, 0, 0},
};

const struct op_family onnx_scan_ops = OP_FAMILY("Scans", ops);
