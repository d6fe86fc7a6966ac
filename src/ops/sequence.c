#include "ops/sequence.h"

#include "symbolic/substitute.h"

enum { MAX_SEQUENCE_DEPTH = 12 };

const struct tensor *item_at(const struct tensor *sequence, const struct expr *index) {
    const struct sequence *items = sequence->sequence;
    if (!index || items->depth > MAX_SEQUENCE_DEPTH) {
        return new_tensor(sequence->run, TENSOR_UNKNOWN);
    }
    const bool is_past = expr_is_constant(expr_less(index, items->length), 0) ||
                         expr_is_constant(items->length, 0) || expr_bounds(index).high < 0;
    return is_past ? new_tensor(sequence->run, TENSOR_UNREACHED) : items->item(items, index);
}

struct tensor *new_sequence(struct run *run, enum element_type type, struct sequence sequence) {
    struct tensor *tensor = new_tensor(run, sequence.length ? TENSOR_SEQUENCE : TENSOR_UNKNOWN);
    struct sequence *kept = ARENA_NEW(&run->arena, struct sequence);
    if (!tensor || !kept) {
        return NULL;
    }
    *kept = sequence;
    tensor->type = type;
    tensor->sequence = kept;
    return tensor;
}

static const struct tensor *listed_item(const struct sequence *sequence, const struct expr *index) {
    const struct tensor *const *items = sequence->context;
    const struct interval reach =
        interval_intersect(expr_bounds(index), (struct interval){0, sequence->length->integer - 1});
    const struct tensor *item = items[reach.low];
    for (int64_t i = reach.low + 1; item && i <= reach.high; i++) {
        item = either_tensor(expr_at_least(index, i), items[i], item);
    }
    return item;
}

struct tensor *listed_sequence(struct run *run, enum element_type type,
                               const struct tensor *const *items, size_t count) {
    return new_sequence(
        run, type,
        (struct sequence){expr_integer(&run->algebra, (int64_t)count), listed_item, items, 0});
}

const struct tensor *const *listed_items(const struct tensor *sequence) {
    return sequence->sequence->item == listed_item ? sequence->sequence->context : NULL;
}

const struct expr *turn_symbol(struct run *run, const struct expr *count) {
    const int64_t most = expr_bounds(count).high;
    /* It stays a symbol even for one turn, so that another turn can be put in its place. */
    return fresh_symbol(run, ROLE_STEP,
                        (struct interval){0, most < 2 ? 1 : most - (most != NO_UPPER_BOUND)});
}

struct renewal {
    const struct turn_result *result;
    const struct expr *turn;
};

static const struct expr *renewed(void *context, const struct expr *symbol) {
    const struct renewal *renewal = context;
    if (symbol == renewal->result->turn) {
        return renewal->turn;
    }
    const bool is_inner = symbol->id >= renewal->result->first_inner_id;
    return is_inner ? expr_symbol(symbol->algebra, NULL,
                                  symbol->roles == ROLE_DATA ? ROLE_DATA : ROLE_OPAQUE,
                                  expr_bounds(symbol))
                    : symbol;
}

const struct expr *expr_at_turn(const struct turn_result *result, const struct expr *e,
                                const struct expr *turn) {
    /* An unknown element is the same expression at each turn, though not the same value. */
    const bool has_unknown_element = e && (e->roles & ROLE_OPAQUE) && !e->is_affine;
    return has_unknown_element ? NULL : expr_rewrite(e, renewed, &(struct renewal){result, turn});
}

struct tensor *tensor_at_turn(const struct turn_result *result, const struct expr *turn) {
    const struct tensor *general = result->tensor;
    struct shape shape = {general->rank, {0}};
    for (size_t i = 0; i < shape.rank; i++) {
        shape.sizes[i] = expr_at_turn(result, general->sizes[i], turn);
    }
    struct tensor *tensor =
        general->kind == TENSOR_SHAPED
            ? new_shaped_tensor(general->run, general->type, &shape)
            : new_tensor(general->run,
                         general->kind == TENSOR_UNREACHED ? TENSOR_UNREACHED : TENSOR_UNKNOWN);
    if (tensor) {
        tensor->is_guessed = general->is_guessed;
        tensor->is_from_values = general->is_from_values;
        tensor->producer = general->producer;
        tensor->value = general->value;
    }
    return tensor;
}

struct alternatives {
    const struct expr *condition;
    const struct tensor *then;
    const struct tensor *otherwise;
};

static const struct expr *either_element(const struct tensor *tensor,
                                         const struct expr *const *position) {
    const struct alternatives *both = tensor->context;
    return number_choice(both->condition, element_at(both->then, position),
                         element_at(both->otherwise, position));
}

static const struct tensor *either_item(const struct sequence *sequence, const struct expr *index) {
    const struct alternatives *both = sequence->context;
    return either_tensor(both->condition, item_at(both->then, index),
                         item_at(both->otherwise, index));
}

static struct tensor *joined(const struct alternatives *both) {
    const struct tensor *a = both->then;
    const struct tensor *b = both->otherwise;
    if (a->kind == TENSOR_SEQUENCE && b->kind == TENSOR_SEQUENCE) {
        const size_t depth =
            a->sequence->depth > b->sequence->depth ? a->sequence->depth : b->sequence->depth;
        const struct expr *length =
            expr_choice(both->condition, a->sequence->length, b->sequence->length);
        return new_sequence(a->run, a->type,
                            (struct sequence){length, either_item, both, depth + 1});
    }
    if (a->kind != TENSOR_SHAPED || b->kind != TENSOR_SHAPED || a->rank != b->rank) {
        return new_tensor(a->run, TENSOR_UNKNOWN);
    }
    struct shape shape = {a->rank, {0}};
    for (size_t i = 0; i < shape.rank; i++) {
        shape.sizes[i] = expr_choice(both->condition, a->sizes[i], b->sizes[i]);
    }
    struct tensor *tensor = new_shaped_tensor(a->run, a->type, &shape);
    if (tensor) {
        tensor->element = either_element;
        tensor->context = both;
    }
    return tensor;
}

const struct tensor *either_tensor(const struct expr *condition, const struct tensor *then,
                                   const struct tensor *otherwise) {
    if (!then || !otherwise || expr_is_integer(condition, NULL)) {
        return expr_is_constant(condition, 0)     ? otherwise
               : expr_is_integer(condition, NULL) ? then
                                                  : NULL;
    }
    if (then == otherwise || then->kind == TENSOR_UNREACHED ||
        otherwise->kind == TENSOR_UNREACHED ||
        (then->kind == TENSOR_ABSENT && otherwise->kind == TENSOR_ABSENT)) {
        return then->kind == TENSOR_UNREACHED ? otherwise : then;
    }
    struct alternatives *both = ARENA_NEW(&then->run->arena, struct alternatives);
    if (!both) {
        return NULL;
    }
    *both = (struct alternatives){condition, then, otherwise};
    struct tensor *either = joined(both);
    if (either) {
        either->is_guessed = then->is_guessed || otherwise->is_guessed;
        either->is_from_values = then->is_from_values || otherwise->is_from_values;
    }
    return either;
}
