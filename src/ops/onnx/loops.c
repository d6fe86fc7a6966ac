/* Loop. A few known turns are run one by one. Otherwise the body is run once for all turns, so the
 * time does not depend on how many there are. */
#include "ops/onnx/invariant.h"
#include "ops/onnx/stacking.h"

#include <string.h>

enum { MAX_UNROLLED_TURNS = 32, MAX_UNROLLED_STEPS = 100000, MAX_ROUNDS = 8 };

struct loop {
    struct step *step;
    const struct graph *body;
    size_t carried_count;
    const struct expr *most_turns; /* NULL for no limit */
    const struct expr *starts;
};

/* Returns the body's outputs: the condition, what is carried, and what is stacked. */
static const struct tensor **run_turn(const struct loop *loop, const struct expr *turn,
                                      const struct tensor *const *carried,
                                      const struct expr *given) {
    struct step *step = loop->step;
    const struct tensor **inputs = STEP_ARRAY(step, const struct tensor *, loop->carried_count + 2);
    const struct tensor *scalars[] = {scalar_tensor(step, ELEMENT_INT64, turn),
                                      scalar_tensor(step, ELEMENT_BOOL, number(step, 1))};
    for (size_t i = 0; i < 2; i++) {
        /* The runtime gives these two the rank that the body declares. */
        struct tensor *scalar = STEP_ARRAY(step, struct tensor, 1);
        const struct expr **one = STEP_ARRAY(step, const struct expr *, 1);
        *one = number(step, 1);
        *scalar = *scalars[i];
        scalar->rank = loop->body->inputs[i]->has_shape && loop->body->inputs[i]->rank;
        scalar->sizes = one;
        inputs[i] = scalar;
    }
    memcpy(inputs + 2, carried, loop->carried_count * sizeof(const struct tensor *));
    return run_subgraph(step, loop->body, inputs, loop->carried_count + 2, given);
}

static bool always_fails(const struct loop *loop, const struct tensor *const *outputs) {
    for (size_t i = 0; i < loop->body->output_count; i++) {
        if (outputs[i]->kind == TENSOR_UNREACHED) {
            return true;
        }
    }
    return false;
}

static const struct expr *goes_on(const struct loop *loop, const struct tensor *const *outputs) {
    return nth_element(of_kind(loop->step, outputs[0], TENSOR_SHAPED), 0);
}

static void give_results(const struct loop *loop, const struct tensor *const *carried) {
    for (size_t i = 0; i < loop->carried_count; i++) {
        pass_through(loop->step, i, carried[i]);
    }
}

static const struct value *stacked_value(const struct loop *loop, size_t output) {
    return loop->body->outputs[output + 1];
}

/* Returns false, having required nothing, unless the number of turns is a small constant. */
static bool unroll(const struct loop *loop) {
    struct step *step = loop->step;
    const size_t requirement_count = step->run->requirement_count;
    const struct tensor **turns[MAX_UNROLLED_TURNS];
    const struct tensor *const *carried = step->inputs + 2;
    const struct expr *continues = loop->starts;
    size_t count = 0;
    for (;; count++) {
        if (loop->most_turns) {
            continues =
                expr_and(continues, expr_less(number(step, (int64_t)count), loop->most_turns));
        }
        if (expr_is_constant(continues, 0) && count) {
            break;
        }
        if (!expr_is_constant(continues, 1) || count == MAX_UNROLLED_TURNS ||
            expr_bounds(loop->most_turns).low > MAX_UNROLLED_TURNS ||
            step->run->steps > MAX_UNROLLED_STEPS) {
            step->run->requirement_count = requirement_count;
            return false;
        }
        turns[count] = run_turn(loop, number(step, (int64_t)count), carried, continues);
        if (always_fails(loop, turns[count])) {
            stop_unreached(step);
        }
        continues = goes_on(loop, turns[count]);
        carried = turns[count] + 1;
    }
    give_results(loop, carried);
    for (size_t i = loop->carried_count; i < step->output_count; i++) {
        const struct tensor **items = STEP_ARRAY(step, const struct tensor *, count);
        for (size_t j = 0; j < count; j++) {
            items[j] = turns[j][i + 1];
        }
        stack_items(step, i, items, count);
    }
    return true;
}

/* The turns that the body's condition allows: all, those up to a bound that the sizes give, or an
 * unknown number. `unknown` keeps the last from being a new symbol in each round. */
static const struct expr *allowed_turns(const struct loop *loop, const struct turn_result *result,
                                        const struct expr *condition, const struct expr **unknown) {
    struct step *step = loop->step;
    if (expr_is_constant(condition, 0) || expr_is_constant(condition, 1)) {
        return condition->integer ? loop->most_turns : number(step, 1);
    }
    if (condition && condition->kind == EXPR_NOT_NEGATIVE) {
        const struct expr *margin = expr_operand(condition, 0);
        const struct expr *first = expr_at_turn(result, margin, number(step, 0));
        int64_t fall = 0;
        if (expr_is_integer(expr_subtract(first, expr_at_turn(result, margin, number(step, 1))),
                            &fall) &&
            fall > 0 && expr_subtract(first, expr_times(result->turn, fall)) == margin) {
            return expr_max(expr_plus(expr_over(first, fall), 2), number(step, 1));
        }
    }
    if (!*unknown) {
        *unknown = fresh_symbol(
            step->run, condition && (condition->roles & ROLE_DATA) ? ROLE_DATA : ROLE_OPAQUE,
            (struct interval){1, NO_UPPER_BOUND});
    }
    return *unknown;
}

static const struct expr *turns_within(const struct loop *loop, const struct expr *allowed) {
    struct step *step = loop->step;
    const struct expr *turns = !loop->most_turns ? allowed : expr_min(allowed, loop->most_turns);
    return expr_choice(loop->starts, expr_max(turns, number(step, 0)), number(step, 0));
}

static struct invariant **guess_invariants(const struct loop *loop, const struct expr *runs) {
    struct step *step = loop->step;
    const size_t requirement_count = step->run->requirement_count;
    const struct expr *runs_twice = expr_at_least(turns_within(loop, number(step, 2)), 2);
    const struct first_turns turns = {step, step->run->algebra.count, runs, runs_twice};
    const struct tensor **first = run_turn(loop, number(step, 0), step->inputs + 2, runs);
    if (always_fails(loop, first)) {
        return NULL;
    }
    for (size_t i = 0; i < loop->carried_count; i++) {
        if (first[i + 1]->kind == TENSOR_UNKNOWN) {
            of_kind(step, first[i + 1], TENSOR_SHAPED); /* while the cause is still on record */
        }
    }
    const struct tensor **second = run_turn(loop, number(step, 1), first + 1, runs);
    second = always_fails(loop, second) ? first : second;
    step->run->requirement_count = requirement_count;
    struct invariant **invariants = STEP_ARRAY(step, struct invariant *, loop->carried_count);
    for (size_t i = 0; i < loop->carried_count; i++) {
        const struct tensor *seen[] = {step->inputs[i + 2], first[i + 1], second[i + 1]};
        invariants[i] = guess_invariant(&turns, seen);
    }
    return invariants;
}

static const struct tensor **carried_after(const struct loop *loop,
                                           struct invariant *const *invariants,
                                           const struct expr *turns) {
    const struct tensor **carried =
        STEP_ARRAY(loop->step, const struct tensor *, loop->carried_count);
    for (size_t i = 0; i < loop->carried_count; i++) {
        carried[i] = invariant_after(loop->step, invariants[i], turns);
    }
    return carried;
}

static void run_for_all_turns(const struct loop *loop, struct invariant *const *invariants) {
    struct step *step = loop->step;
    const size_t requirement_count = step->run->requirement_count;
    const struct expr *turn = turn_symbol(step->run, loop->most_turns);
    const struct expr *unknown = NULL;
    const struct expr *turns =
        turns_within(loop, loop->most_turns ? loop->most_turns : expr_plus(turn, 1));
    for (size_t round = 0; round < MAX_ROUNDS; round++) {
        step->run->requirement_count = requirement_count;
        struct turn_result result = {NULL, turn, step->run->algebra.count};
        const struct expr *given = expr_less(turn, turns);
        const struct tensor **outputs =
            run_turn(loop, turn, carried_after(loop, invariants, turn), given);
        if (always_fails(loop, outputs)) {
            break;
        }
        const struct expr *allowed = allowed_turns(loop, &result, goes_on(loop, outputs), &unknown);
        if (!allowed) {
            break;
        }
        const bool has_turns = turns_within(loop, allowed) == turns;
        bool is_proved = has_turns;
        turns = turns_within(loop, allowed);
        for (size_t i = 0; has_turns && i < loop->carried_count; i++) {
            is_proved &=
                confirm_invariant(step, invariants[i], outputs[i + 1], expr_plus(turn, 1), given);
        }
        if (is_proved) {
            give_results(loop, carried_after(loop, invariants, turns));
            for (size_t i = loop->carried_count; i < step->output_count; i++) {
                result.tensor = outputs[i + 1];
                stack_turns(step, i, &result, turns, stacked_value(loop, i));
            }
            return;
        }
    }
    step->run->requirement_count = requirement_count;
    give_up(step, "changes what it carries, or ends, in a way that could not be followed");
}

static const struct expr *optional_scalar(struct step *step, size_t index) {
    const struct tensor *given = optional_input(step, index);
    const struct expr *value =
        given ? only_element(step, of_kind(step, given, TENSOR_SHAPED)) : NULL;
    if (given && !value) {
        give_up(step, "reads {}, whose value could not be worked out", name_of(given));
    }
    return value;
}

static void loop(struct step *step) {
    const struct graph *body = required_attribute(step, "body", ATTRIBUTE_GRAPH)->graph;
    if (step->input_count < 2 || body->input_count != step->input_count ||
        body->output_count != step->output_count + 1 ||
        step->output_count + 2 < step->input_count) {
        stop_damaged(step, "has numbers of inputs and outputs that do not fit its body");
    }
    struct loop loop = {step, body, step->input_count - 2, optional_scalar(step, 0),
                        optional_scalar(step, 1)};
    loop.starts = loop.starts ? loop.starts : number(step, 1);
    for (size_t i = 2; i < step->input_count; i++) {
        input(step, i);
    }
    if (unroll(&loop)) {
        return;
    }
    const struct expr *runs = expr_at_least(turns_within(&loop, number(step, 1)), 1);
    struct invariant **invariants =
        expr_is_constant(runs, 0) ? NULL : guess_invariants(&loop, runs);
    if (invariants) {
        run_for_all_turns(&loop, invariants);
        return;
    }
    /* The first turn fails if there is one, so what follows sees a loop of none. */
    if (expr_is_constant(runs, 1)) {
        stop_unreached(step);
    }
    give_results(&loop, step->inputs + 2);
    for (size_t i = loop.carried_count; i < step->output_count; i++) {
        stack_nothing(step, i, stacked_value(&loop, i));
    }
}

static const struct op ops[] = {
    {"Loop", "M? cond? v_initial...", "v_final_and_scan_outputs...", loop, OP_TAKES_ANY_KIND, 0},
};

const struct op_family onnx_loop_ops = OP_FAMILY("Loops", ops);
