/* RNN, GRU and LSTM. */
#include "ops/onnx/recurrent.h"

enum { BIAS = 3, LENGTHS, FIRST_STATE, FIRST_CELL, PEEPHOLES };

static void require_lengths(struct step *step, const struct tensor *lengths,
                            const struct recurrence *layer) {
    require_rank(step, lengths, 1, 1);
    require_same_size(step, axis_of(lengths, 0), layer->batch);
    if (lengths->is_from_values) {
        return;
    }
    const struct expr *length = layer->length.tensor->sizes[layer->length.axis];
    for (int is_greatest = 1; is_greatest >= 0; is_greatest--) {
        const struct extreme_element given = extreme_element(lengths, is_greatest, NULL);
        const struct expr *fits =
            is_greatest ? expr_less_equal(given.element, length) : expr_at_least(given.element, 0);
        require(step, expr_implies(given.is_met, fits), "is asked for {} steps of a sequence of {}",
                given.element, layer->length);
    }
}

static void require_state(struct step *step, const struct tensor *state,
                          const struct recurrence *layer) {
    if (!state) {
        return;
    }
    const struct tensor *x = layer->batch.tensor;
    struct shape shape = *SHAPE(NULL, NULL, layer->hidden);
    shape.sizes[layer->length.axis] = layer->directions;
    require_shape(step, state, &shape);
    require(step, expr_equal(state->sizes[layer->batch.axis], x->sizes[layer->batch.axis]),
            "has the initial state {}, for a batch of {}, and its input {} has a batch of {}",
            state, axis_of(state, layer->batch.axis), x, layer->batch);
}

struct recurrence recur(struct step *step, enum gate_count gates) {
    const struct tensor *x = input(step, 0);
    const bool is_batch_first = integer_attribute(step, "layout", 0) != 0;
    const bool is_both = choice_attribute(step, "direction", "forward reverse bidirectional") == 2;
    const int64_t hidden = required_integer(step, "hidden_size");
    if (hidden < 1 || hidden > INT32_MAX) {
        stop_damaged(step, "has a hidden size of %lld", (long long)hidden);
    }
    require_rank(step, x, 3, 3);
    const struct recurrence layer = {axis_of(x, is_batch_first), axis_of(x, !is_batch_first),
                                     number(step, 1 + is_both), number(step, hidden)};
    const struct expr *length = x->sizes[layer.length.axis];
    const struct expr *batch = x->sizes[layer.batch.axis];
    if (optional_input(step, BIAS)) {
        require_shape(step, input(step, BIAS),
                      SHAPE(layer.directions, number(step, 2 * hidden * gates)));
    }
    if (optional_input(step, LENGTHS)) {
        require_lengths(step, input(step, LENGTHS), &layer);
    }
    require_state(step, optional_input(step, FIRST_STATE), &layer);
    require_state(step, optional_input(step, FIRST_CELL), &layer);
    if (optional_input(step, PEEPHOLES)) {
        require_shape(step, input(step, PEEPHOLES),
                      SHAPE(layer.directions, number(step, 3 * hidden)));
    }
    if (gates != RNN_GATES) {
        require(step, expr_at_least(batch, 1), "crashes the runtime on the empty batch {}", x,
                layer.batch);
    }
    if (gates == GRU_GATES && !optional_input(step, LENGTHS)) {
        require(step, expr_at_least(length, 1), "crashes the runtime on the empty sequence {}", x,
                layer.length);
    }
    set_output(step, 0, x->type,
               is_batch_first ? SHAPE(batch, length, layer.directions, layer.hidden)
                              : SHAPE(length, layer.directions, batch, layer.hidden));
    for (size_t i = 1; i < step->output_count; i++) {
        set_output(step, i, x->type,
                   is_batch_first ? SHAPE(batch, layer.directions, layer.hidden)
                                  : SHAPE(layer.directions, batch, layer.hidden));
    }
    return layer;
}

static void checked_layer(struct step *step) {
    const enum gate_count gates = (enum gate_count)step->op->variant;
    const struct recurrence layer = recur(step, gates);
    const struct tensor *x = input(step, 0);
    const struct tensor *w = input(step, 1);
    const struct expr *rows = expr_times(layer.hidden, gates);
    require_shape(step, w, SHAPE(layer.directions, rows, NULL));
    require_shape(step, input(step, 2), SHAPE(layer.directions, rows, layer.hidden));
    require(step, expr_equal(x->sizes[2], w->sizes[2]),
            "has weights for a width of {}, and its input {} is {} wide", axis_of(w, 2), x,
            axis_of(x, 2));
    if (gates == GRU_GATES) {
        trust_only(step, expr_at_least(x->sizes[2], 1), "is given {}, which has no features", x);
    }
}

/* The runtime does not look at the shapes of an LSTM's weights. */
static void lstm(struct step *step) {
    const struct recurrence layer = recur(step, LSTM_GATES);
    const struct tensor *x = input(step, 0);
    for (size_t i = 1; i <= 2; i++) {
        const struct tensor *weights = input(step, i);
        if (weights->rank != 3) {
            give_up(step, "has the weights {}, which the runtime reads unchecked", weights);
        }
        const struct expr *fits =
            expr_and(expr_equal(weights->sizes[0], layer.directions),
                     expr_equal(weights->sizes[1], expr_times(layer.hidden, LSTM_GATES)));
        trust_only(step,
                   i == 1 ? fits : expr_and(fits, expr_equal(weights->sizes[2], layer.hidden)),
                   "has the weights {} for a hidden size of {}, which the runtime reads unchecked",
                   weights, layer.hidden);
    }
    const struct tensor *w = input(step, 1);
    warn_unless(step, expr_equal(x->sizes[2], w->sizes[2]),
                "has weights for a width of {}, and its input {} is {} wide", axis_of(w, 2), x,
                axis_of(x, 2));
}

static const struct op ops[] = {
    {"GRU", "X @W @R B? sequence_lens? initial_h?", "Y? Y_h?", checked_layer, 0, GRU_GATES},
    {"LSTM", "X @W @R B? sequence_lens? initial_h? initial_c? P?", "Y? Y_h? Y_c?", lstm, 0, 0},
    {"RNN", "X @W @R B? sequence_lens? initial_h?", "Y? Y_h?", checked_layer, 0, RNN_GATES},
};

const struct op_family onnx_recurrent_ops = OP_FAMILY("Recurrent layers", ops);
