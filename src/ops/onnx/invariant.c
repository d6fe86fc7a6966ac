#include "ops/onnx/invariant.h"

#include "symbolic/substitute.h"

enum { MAX_FOLLOWED_ELEMENTS = 8 };

/* An integer that is `first` at turn 0, and from `second` on grows evenly. */
struct series {
    const struct expr *first;
    const struct expr *second;
    const struct expr *growth;
    enum symbol_role unknown; /* or 0: the series has been given up for a symbol of this role */
};

/* A sequence is described by its length, and by its added items as a series over their index. */
struct invariant {
    struct run *run;
    const struct tensor *initial;
    const struct tensor
        *later; /* a tensor of the rank and type; NULL for a sequence with no item */
    struct series length;
    struct series sizes[MAX_RANK];
    struct series elements[MAX_FOLLOWED_ELEMENTS];
    size_t element_count;
    bool is_from_values;
    bool is_guessed;
};

static bool has_inner_symbol(const struct expr *e, uint32_t first_inner_id) {
    const struct turn_result probe = {.first_inner_id = first_inner_id};
    return !e || expr_at_turn(&probe, e, NULL) != e;
}

static void weaken(struct series *series, const struct expr *actual) {
    series->unknown = actual && (actual->roles & ROLE_DATA) ? ROLE_DATA : ROLE_OPAQUE;
}

/* The constant that `change` is wherever `given` holds, or else `change`. A slice such as x[i:i +
 * 1] is empty only at sizes at which its turn is not taken. */
static const struct expr *settled(struct step *step, const struct expr *change,
                                  const struct expr *given) {
    struct run *run = step->run;
    struct bindings point = {0};
    given = expr_and(expr_and(run->facts, run->path), given);
    if (!change || !given || !(change->symbol_mask & given->symbol_mask) || !given->is_affine ||
        solver_find(&run->solver, given, &point) != ANSWER_SOMETIMES) {
        return change;
    }
    complete_point(&point, change);
    const struct expr *there = expr_substitute(change, point);
    return solver_proves(&run->solver, given, expr_equal(change, there)) ? there : change;
}

static struct series series_of(const struct first_turns *turns, const struct expr *first,
                               const struct expr *second, const struct expr *third) {
    struct series series = {first, second, expr_subtract(third, second), 0};
    if (!first || has_inner_symbol(second, turns->first_inner_id) ||
        has_inner_symbol(series.growth, turns->first_inner_id)) {
        weaken(&series, third);
        return series;
    }
    series.second =
        expr_add(first, settled(turns->step, expr_subtract(second, first), turns->takes_one));
    series.growth = settled(turns->step, series.growth, turns->takes_two);
    return series;
}

static const struct expr *series_at(struct run *run, const struct series *series,
                                    const struct expr *turn, struct interval range) {
    if (series->unknown) {
        return fresh_symbol(run, series->unknown, range);
    }
    const struct expr *even =
        expr_add(series->second, expr_multiply(expr_plus(turn, -1), series->growth));
    return expr_subtract(series->second, series->growth) == series->first
               ? even
               : expr_choice(expr_at_most(turn, 0), series->first, even);
}

static const struct tensor *last_item(struct step *step, const struct tensor *sequence) {
    const struct tensor *item =
        made(step, item_at(sequence, expr_plus(sequence->sequence->length, -1)));
    return item->kind == TENSOR_UNREACHED ? NULL : of_kind(step, item, TENSOR_SHAPED);
}

static void require_one_rank(struct step *step, const struct tensor *a, const struct tensor *b) {
    if (a->kind != b->kind || a->rank != b->rank) {
        step->is_guessed |= b->is_guessed;
        give_up(step, "carries {}, whose rank changes from turn to turn or is not known",
                name_of(b));
    }
}

struct invariant *guess_invariant(const struct first_turns *turns,
                                  const struct tensor *const seen[3]) {
    struct step *step = turns->step;
    struct invariant *invariant = STEP_ARRAY(step, struct invariant, 1);
    const struct tensor *shaped[3] = {seen[0], seen[1], seen[2]};
    require_one_rank(step, seen[0], seen[1]);
    require_one_rank(step, seen[0], seen[2]);
    *invariant = (struct invariant){.run = step->run, .initial = seen[0]};
    if (seen[0]->kind == TENSOR_SEQUENCE) {
        invariant->length = series_of(turns, seen[0]->sequence->length, seen[1]->sequence->length,
                                      seen[2]->sequence->length);
        shaped[0] = shaped[1] = last_item(step, seen[1]);
        shaped[2] = last_item(step, seen[2]);
        if (!shaped[1] || !shaped[2]) {
            return invariant;
        }
        require_one_rank(step, shaped[1], shaped[2]);
    }
    invariant->later = of_kind(step, shaped[2], TENSOR_SHAPED);
    for (size_t i = 0; i < shaped[0]->rank; i++) {
        struct series *size = &invariant->sizes[i];
        *size = series_of(turns, shaped[0]->sizes[i], shaped[1]->sizes[i], shaped[2]->sizes[i]);
        size->first =
            shaped[0] == seen[0] ? size->first : expr_subtract(size->second, size->growth);
    }
    invariant->is_from_values = shaped[0]->is_from_values || shaped[2]->is_from_values;
    const int64_t count = constant_count(seen[0]);
    if (shaped[0] == seen[0] && is_integer_type(seen[0]->type) && seen[0]->rank <= 1 && count > 0 &&
        count <= MAX_FOLLOWED_ELEMENTS && constant_count(seen[1]) == count &&
        constant_count(seen[2]) == count) {
        for (int64_t i = 0; i < count; i++) {
            invariant->elements[invariant->element_count++] = series_of(
                turns, nth_element(seen[0], i), nth_element(seen[1], i), nth_element(seen[2], i));
        }
    }
    return invariant;
}

struct snapshot {
    const struct invariant *invariant;
    const struct expr *turns;
};

static const struct expr *carried_element(const struct tensor *tensor,
                                          const struct expr *const *position) {
    const struct snapshot *snapshot = tensor->context;
    int64_t at = 0;
    if (!expr_is_integer(offset_of(tensor, position), &at) || at < 0 ||
        (size_t)at >= snapshot->invariant->element_count ||
        snapshot->invariant->elements[at].unknown) {
        return NULL;
    }
    return series_at(tensor->run, &snapshot->invariant->elements[at], snapshot->turns,
                     EVERY_INTEGER);
}

static struct tensor *shaped_after(const struct invariant *invariant, const struct expr *turns) {
    struct shape shape = {invariant->later->rank, {0}};
    for (size_t i = 0; i < shape.rank; i++) {
        shape.sizes[i] = series_at(invariant->run, &invariant->sizes[i], turns, EVERY_SIZE);
    }
    struct tensor *tensor = new_shaped_tensor(invariant->run, invariant->later->type, &shape);
    if (tensor) {
        tensor->is_from_values = invariant->is_from_values;
        tensor->is_guessed = invariant->is_guessed;
    }
    return tensor;
}

static const struct tensor *carried_item(const struct sequence *sequence,
                                         const struct expr *index) {
    const struct invariant *invariant = sequence->context;
    const struct expr *added = expr_subtract(index, invariant->initial->sequence->length);
    const struct tensor *old = item_at(invariant->initial, index);
    if (!invariant->later || !old) {
        return old;
    }
    const struct tensor *any = shaped_after(invariant, expr_plus(added, 1));
    if (!any || old->kind != TENSOR_SHAPED || old->rank != any->rank) {
        return either_tensor(expr_at_least(added, 0), any, old);
    }
    /* The loop may have replaced an old item, so only its proved sizes are kept, and no element. */
    struct shape shape = shape_of(any);
    for (size_t i = 0; i < shape.rank; i++) {
        shape.sizes[i] = invariant->sizes[i].unknown
                             ? any->sizes[i]
                             : expr_choice(expr_at_least(added, 0), any->sizes[i], old->sizes[i]);
    }
    struct tensor *item = new_shaped_tensor(invariant->run, any->type, &shape);
    if (item) {
        item->is_from_values = any->is_from_values;
    }
    return item;
}

const struct tensor *invariant_after(struct step *step, const struct invariant *invariant,
                                     const struct expr *turns) {
    /* A later weakening must not change what has been handed out. */
    struct invariant *kept = STEP_ARRAY(step, struct invariant, 1);
    struct tensor *tensor = STEP_ARRAY(step, struct tensor, 1);
    *kept = *invariant;
    if (invariant->initial->kind == TENSOR_SEQUENCE) {
        const struct sequence items = {series_at(step->run, &invariant->length, turns, EVERY_SIZE),
                                       carried_item, kept, invariant->initial->sequence->depth + 1};
        *tensor = *made(step, new_sequence(step->run, invariant->initial->type, items));
    } else {
        struct snapshot *snapshot = STEP_ARRAY(step, struct snapshot, 1);
        *snapshot = (struct snapshot){kept, turns};
        *tensor = *made(step, shaped_after(invariant, turns));
        define_elements(tensor, carried_element, snapshot);
    }
    tensor->is_guessed = invariant->is_guessed;
    tensor->producer = invariant->initial->producer;
    tensor->value = invariant->initial->value;
    return tensor;
}

static bool confirm(struct step *step, struct series *series, const struct expr *expected,
                    const struct expr *actual, const struct expr *given) {
    if (series->unknown || always(step, expr_implies(given, expr_equal(expected, actual)))) {
        return true;
    }
    weaken(series, actual);
    return false;
}

bool confirm_invariant(struct step *step, struct invariant *invariant, const struct tensor *actual,
                       const struct expr *turns, const struct expr *given) {
    const struct tensor *expected = invariant_after(step, invariant, turns);
    require_one_rank(step, expected, actual);
    bool holds = invariant->is_guessed || !actual->is_guessed;
    invariant->is_guessed |= actual->is_guessed;
    if (actual->kind == TENSOR_SEQUENCE) {
        const struct expr *length = actual->sequence->length;
        const struct expr *index = turn_symbol(step->run, length);
        holds &= confirm(step, &invariant->length, expected->sequence->length, length, given);
        given = expr_and(given, expr_less(index, length));
        actual = made(step, item_at(actual, index));
        if (actual->kind == TENSOR_UNREACHED || !holds) {
            return holds;
        }
        if (!invariant->later) {
            give_up(step, "carries a sequence whose items could not be followed");
        }
        expected = of_kind(step, carried_item(expected->sequence, index), TENSOR_SHAPED);
        require_one_rank(step, expected, actual);
    }
    for (size_t i = 0; i < actual->rank; i++) {
        holds &= confirm(step, &invariant->sizes[i], expected->sizes[i], actual->sizes[i], given);
    }
    if (invariant->element_count && constant_count(actual) != (int64_t)invariant->element_count) {
        invariant->element_count = 0;
        holds = false;
    }
    for (size_t i = 0; i < invariant->element_count; i++) {
        holds &= confirm(step, &invariant->elements[i], nth_element(expected, (int64_t)i),
                         nth_element(actual, (int64_t)i), given);
    }
    holds &= invariant->is_from_values || !actual->is_from_values;
    invariant->is_from_values |= actual->is_from_values;
    return holds;
}
