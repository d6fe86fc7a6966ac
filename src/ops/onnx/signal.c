/* Fourier transforms, and the windows and filters that go with them. */
#include "ops/rule.h"

enum { FLOAT32_EXACT = 1 << 24 };

static const struct expr *one_side(const struct expr *length) {
    return expr_plus(expr_over(length, 2), 1);
}

/* The last axis holds the parts of a number, except in a matrix, which is real. */
static void require_signal(struct step *step, const struct tensor *x) {
    require_rank(step, x, 2, MAX_RANK);
    const struct expr *parts = x->sizes[x->rank - 1];
    if (x->rank > 2) {
        require(step, expr_or(expr_is(parts, 1), expr_is(parts, 2)),
                "needs the last axis of {} to be 1 (real) or 2 (complex)", x,
                axis_of(x, x->rank - 1));
    }
}

static int64_t transformed_axis(struct step *step) {
    if (step->version < 20 || !optional_input(step, 2)) {
        return integer_attribute(step, "axis", step->version < 20 ? 1 : -2);
    }
    only_element(step, input(step, 2));
    return constants_of(step, input(step, 2)).items[0];
}

static void dft(struct step *step) {
    const struct tensor *x = input(step, 0);
    const bool is_one_sided = integer_attribute(step, "onesided", 0) != 0;
    require_signal(step, x);
    const size_t axis = axis_in(step, transformed_axis(step), x->rank);
    if (axis + 1 == x->rank || x->rank == 2) {
        give_up(step, "is given {}, which has no last axis for the parts of a number", x);
    }
    const struct expr *length = x->sizes[axis];
    if (optional_input(step, 1)) {
        length = only_element(step, input(step, 1));
        require(step, expr_at_least(length, 1), "is asked for a length of {}", length);
    }
    require(step, expr_at_least(x->sizes[axis], 1),
            "crashes the runtime on {}, whose axis {} is empty", x, axis, axis_of(x, axis));
    warn_unless(
        step, number(step, !is_one_sided || !integer_attribute(step, "inverse", 0)),
        "is one-sided and inverse, for which the runtime gives half of a complex result and "
        "the standard a whole real one");
    struct shape shape = shape_of(x);
    shape.sizes[axis] = is_one_sided ? one_side(length) : length;
    shape.sizes[x->rank - 1] = number(step, 2);
    set_output(step, 0, x->type, &shape);
}

/* The runtime divides in single precision, which rounds up to a whole number only past 2^24. */
static const struct expr *hops_within(const struct expr *room, const struct expr *hop) {
    return expr_choice(
        expr_at_most(expr_add(room, hop), FLOAT32_EXACT), expr_divide(room, hop),
        real_round(real_single(real_divide(real_single(real_of(room)), real_single(real_of(hop)))),
                   EXPR_FLOOR));
}

static void stft(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct tensor *window = optional_input(step, 2);
    require_rank(step, x, 2, 3);
    require_signal(step, x);
    const struct expr *hop = only_element(step, input(step, 1));
    trust_only(step, expr_at_least(hop, 1), "has a frame step of {}", hop);
    const struct expr *frame = optional_input(step, 3) ? only_element(step, input(step, 3)) : NULL;
    require_that(step, window || frame, "has neither a window nor a frame length");
    if (window) {
        require_rank(step, window, 1, 1);
        if (frame) {
            require(step, expr_equal(frame, window->sizes[0]),
                    "has a window of {} for frames of {}", axis_of(window, 0), frame);
        }
        frame = window->sizes[0];
    }
    trust_only(step, expr_at_least(frame, 1), "has frames of {} samples", frame);
    require(step, expr_less_equal(frame, x->sizes[1]),
            "needs {} samples for one frame, and {} has {}", frame, x, axis_of(x, 1));
    const struct expr *frames = expr_plus(hops_within(expr_subtract(x->sizes[1], frame), hop), 1);
    const struct expr *bins = integer_attribute(step, "onesided", 1) ? one_side(frame) : frame;
    set_output(step, 0, x->type, SHAPE(x->sizes[0], frames, bins, number(step, 2)));
}

static enum element_type asked_type(struct step *step) {
    const int64_t type = integer_attribute(step, "output_datatype", ELEMENT_FLOAT32);
    if (type < 1 || type > INT16_MAX) {
        stop_damaged(step, "asks for the type %lld, which there is not", (long long)type);
    }
    return (enum element_type)type;
}

static void window(struct step *step) {
    set_output(step, 0, asked_type(step), SHAPE(only_element(step, input(step, 0))));
}

/* The bin of an edge, worked out in single precision as the runtime does. */
static void require_edge(struct step *step, const struct tensor *edge, const struct expr *length,
                         const struct expr *rate) {
    const struct expr *hertz = only_element(step, edge);
    if (edge->is_from_values || input(step, 1)->is_from_values || input(step, 2)->is_from_values) {
        return;
    }
    const struct expr *scaled =
        real_single(real_multiply(real_single(real_of(expr_plus(length, 1))), hertz));
    const struct expr *bin =
        real_round(real_single(real_divide(scaled, real_single(real_of(rate)))), EXPR_FLOOR);
    require(step, expr_and(expr_at_least(bin, 0), expr_less(bin, one_side(length))),
            "has the edge {} in bin {}, and a transform of {} has {} bins", name_of(edge), bin,
            length, one_side(length));
}

static void mel_weight_matrix(struct step *step) {
    const struct expr *bands = only_element(step, input(step, 0));
    const struct expr *length = only_element(step, input(step, 1));
    const struct expr *rate = only_element(step, input(step, 2));
    trust_only(step, expr_and(expr_at_least(length, 0), expr_at_least(rate, 1)),
               "has a transform of {} at a rate of {}", length, rate);
    require_edge(step, input(step, 3), length, rate);
    require_edge(step, input(step, 4), length, rate);
    set_output(step, 0, asked_type(step), SHAPE(one_side(length), bands));
}

static const struct op ops[] = {
    {"BlackmanWindow", "size", "output", window, 0, 0},
    {"DFT", "input dft_length? axis?", "output", dft, 0, 0},
    {"HammingWindow", "size", "output", window, 0, 0},
    {"HannWindow", "size", "output", window, 0, 0},
    {"MelWeightMatrix", "num_mel_bins dft_length sample_rate lower_edge_hertz upper_edge_hertz",
     "output", mel_weight_matrix, 0, 0},
    {"STFT", "signal frame_step window? frame_length?", "output", stft, 0, 0},
};

const struct op_family onnx_signal_ops = OP_FAMILY("Signals", ops);
