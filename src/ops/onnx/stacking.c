#include "ops/onnx/stacking.h"

/* The runtime compares only the numbers of elements. */
static void require_stackable(struct step *step, const struct tensor *first,
                              const struct tensor *other, const struct expr *given) {
    const struct expr *is_same = number(step, first->rank == other->rank);
    for (size_t i = 0; first->rank == other->rank && i < first->rank; i++) {
        is_same = expr_and(is_same, expr_equal(first->sizes[i], other->sizes[i]));
    }
    if (!always(step, expr_implies(given, is_same))) {
        const struct expr *is_as_large =
            expr_equal(size_product(first, 0, first->rank), size_product(other, 0, other->rank));
        require(step, expr_implies(given, is_as_large),
                "cannot stack {} from one turn on {} from another", other, first);
        trust_only(step, expr_implies(given, is_same), "stacks {} from one turn on {} from another",
                   other, first);
    }
}

static const struct expr *listed_element(const struct tensor *tensor,
                                         const struct expr *const *position) {
    const struct tensor *item = item_at(tensor->context, position[0]);
    return item ? element_at(item, position + 1) : NULL;
}

void stack_items(struct step *step, size_t output, const struct tensor *const *items,
                 size_t count) {
    const struct tensor *first = of_kind(step, items[0], TENSOR_SHAPED);
    struct shape shape = *SHAPE(number(step, (int64_t)count));
    append_sizes(step, &shape, first, 0, first->rank);
    struct tensor *out = set_output(step, output, first->type, &shape);
    out->is_from_values = false;
    for (size_t i = 0; i < count; i++) {
        require_stackable(step, first, of_kind(step, items[i], TENSOR_SHAPED), number(step, 1));
        out->is_from_values |= items[i]->is_from_values;
        out->is_guessed |= items[i]->is_guessed;
    }
    define_elements(out, listed_element,
                    made(step, listed_sequence(step->run, first->type, items, count)));
}

/* Where the body declares no number, the runtime has what its own inference finds, or else 0. */
static const struct expr *size_with_no_turn(struct step *step, const struct value *declared,
                                            size_t axis) {
    int64_t size = 0;
    return expr_is_integer(declared->axes[axis].size, &size)
               ? number(step, size)
               : fresh_symbol(step->run, ROLE_OPAQUE, EVERY_SIZE);
}

#define NO_TURN_WORDS "may have no turn, and its body declares no shape for {}"

void stack_nothing(struct step *step, size_t output, const struct value *declared) {
    trust_only(step, number(step, declared->has_shape), NO_TURN_WORDS, model_text(declared->name));
    struct shape shape = *SHAPE(number(step, 0));
    for (size_t i = 0; i < declared->rank; i++) {
        append_size(step, &shape, size_with_no_turn(step, declared, i));
    }
    set_output(step, output, declared->type, &shape);
}

const struct tensor *first_of_turns(struct step *step, const struct turn_result *result,
                                    const struct expr *turns) {
    const struct tensor *any = of_kind(step, result->tensor, TENSOR_SHAPED);
    const struct tensor *first =
        of_kind(step, tensor_at_turn(result, number(step, 0)), TENSOR_SHAPED);
    require_stackable(step, first, any,
                      expr_and(expr_at_least(result->turn, 1), expr_less(result->turn, turns)));
    return first;
}

static const struct expr *turn_element(const struct tensor *tensor,
                                       const struct expr *const *position) {
    const struct turn_result *result = tensor->context;
    for (size_t i = 1; i < tensor->rank; i++) {
        if (!expr_is_integer(position[i], NULL)) {
            return NULL; /* its symbols would be taken for the loop's own */
        }
    }
    return expr_at_turn(result, element_at(result->tensor, position + 1), position[0]);
}

void stack_turns(struct step *step, size_t output, const struct turn_result *result,
                 const struct expr *turns, const struct value *declared) {
    const struct tensor *first = first_of_turns(step, result, turns);
    const struct expr *runs =
        always(step, expr_at_least(turns, 1)) ? number(step, 1) : expr_at_least(turns, 1);
    const bool is_declared = declared->has_shape && declared->rank == first->rank;
    trust_only(step, expr_or(runs, number(step, is_declared)), NO_TURN_WORDS,
               model_text(declared->name));
    struct shape shape = *SHAPE(turns);
    for (size_t i = 0; i < first->rank; i++) {
        append_size(step, &shape,
                    is_declared
                        ? expr_choice(runs, first->sizes[i], size_with_no_turn(step, declared, i))
                        : first->sizes[i]);
    }
    struct turn_result *kept = STEP_ARRAY(step, struct turn_result, 1);
    *kept = *result;
    struct tensor *out = set_output(step, output, first->type, &shape);
    out->is_from_values = first->is_from_values;
    out->is_guessed |= first->is_guessed;
    define_elements(out, turn_element, kept);
}
