#include "ops/elements.h"

#include "symbolic/substitute.h"

#include <string.h>

enum {
    MAX_SETTLED = 16, /* elements of a tensor that is worked out at once */
    MAX_LISTED = 64,  /* elements of one whose every element is remembered */
    MAX_ELEMENT_DEPTH = 256,
    MAX_ELEMENT_STEPS = 20000 /* for one question from outside */
};

struct element_memo {
    const struct expr **listed;   /* by offset; NULL where it is not worked out yet */
    const struct expr **position; /* the latest that was not listed, and its element */
    const struct expr *latest;
    struct table *table; /* of a constant, or of unknown elements */
    bool is_progression; /* the constant rises or falls evenly */
    struct extreme_element extremes[2];
    const struct expr *nonzero_count;
};

static struct element_memo *memo_of(const struct tensor *tensor) {
    if (!tensor->memo) {
        ((struct tensor *)tensor)->memo = ARENA_NEW(&tensor->run->arena, struct element_memo);
    }
    return tensor->memo;
}

const struct expr *offset_of(const struct tensor *tensor, const struct expr *const *position) {
    const struct expr *offset = expr_integer(&tensor->run->algebra, 0);
    for (size_t i = 0; i < tensor->rank; i++) {
        offset = expr_add(expr_multiply(offset, tensor->sizes[i]), position[i]);
    }
    return offset;
}

const struct expr *unknown_element(const struct tensor *tensor, const struct expr *const *position,
                                   struct interval range) {
    struct element_memo *memo = memo_of(tensor);
    if (memo && !memo->table) {
        memo->table = ARENA_NEW(&tensor->run->arena, struct table);
    }
    if (!memo || !memo->table || interval_is_empty(range)) {
        return NULL;
    }
    if (memo->table->bounds.low != range.low || memo->table->bounds.high != range.high) {
        memo->table = ARENA_NEW(&tensor->run->arena, struct table);
        if (!memo->table) {
            return NULL;
        }
        memo->table->bounds = range;
    }
    return expr_lookup(memo->table, offset_of(tensor, position));
}

static const struct expr *element_count(const struct tensor *tensor) {
    const struct expr *count = expr_integer(&tensor->run->algebra, 1);
    for (size_t i = 0; i < tensor->rank; i++) {
        count = expr_multiply(count, tensor->sizes[i]);
    }
    return count;
}

const struct expr *shared_nonzero_count(const struct tensor *tensor, const struct expr *fresh) {
    const struct expr *count = element_count(tensor);
    const struct tensor *earlier = tensor->same_elements;
    /* One with fewer elements has been repeated. */
    struct element_memo *memo =
        memo_of(earlier && count && element_count(earlier) == count ? earlier : tensor);
    if (memo && !memo->nonzero_count) {
        memo->nonzero_count = fresh;
    }
    return memo ? memo->nonzero_count : fresh;
}

static void tabulate(struct element_memo *memo, const struct constant *constant,
                     struct arena *arena) {
    const int64_t *values = constant->integers;
    struct table table = {values, (size_t)constant->count, interval_point(values[0])};
    memo->is_progression = true;
    for (size_t i = 1; i < table.count; i++) {
        table.bounds = interval_hull(table.bounds, interval_point(values[i]));
        memo->is_progression &= (uint64_t)values[i] - (uint64_t)values[i - 1] ==
                                (uint64_t)values[1] - (uint64_t)values[0];
    }
    memo->is_progression &= table.bounds.low > INT32_MIN && table.bounds.high < INT32_MAX;
    memo->table = ARENA_NEW(arena, struct table);
    if (memo->table) {
        *memo->table = table;
    }
}

static const struct expr *constant_element(const struct tensor *tensor, const struct expr *offset) {
    const struct constant *constant = tensor->constant;
    struct algebra *algebra = &tensor->run->algebra;
    int64_t at = 0;
    if (constant->count == 1 || expr_is_integer(offset, &at)) {
        return at < 0 || at >= constant->count ? NULL
               : constant->integers            ? expr_integer(algebra, constant->integers[at])
                                               : expr_real(algebra, constant->reals[at]);
    }
    struct element_memo *memo = constant->integers && constant->count ? memo_of(tensor) : NULL;
    if (memo && !memo->table) {
        tabulate(memo, constant, &tensor->run->arena);
    }
    if (memo && memo->is_progression) {
        const int64_t *values = constant->integers;
        return expr_plus(expr_times(offset, values[1] - values[0]), values[0]);
    }
    return memo ? expr_lookup(memo->table, offset) : NULL;
}

static const struct expr *by_rule(const struct tensor *tensor, const struct expr *const *position) {
    struct run *run = tensor->run;
    run->element_steps = run->element_depth ? run->element_steps + 1 : 0;
    if (!tensor->element || run->element_depth == MAX_ELEMENT_DEPTH ||
        run->element_steps > MAX_ELEMENT_STEPS || run_is_spent(run)) {
        return NULL;
    }
    run->element_depth++;
    const struct expr *element = tensor->element(tensor, position);
    run->element_depth--;
    return element && element->is_real == is_real_type(tensor->type) ? element : NULL;
}

static const struct expr *listed_element(const struct tensor *tensor, struct element_memo *memo,
                                         const struct expr *const *position, int64_t offset) {
    struct run *run = tensor->run;
    if (!memo->listed) {
        memo->listed =
            ARENA_ARRAY(&run->arena, const struct expr *, (size_t)constant_count(tensor));
    }
    if (memo->listed && !memo->listed[offset]) {
        const struct expr *element = by_rule(tensor, position);
        if (tensor->is_from_values && element && (element->roles & ROLE_OPAQUE)) {
            element = NULL;
        }
        memo->listed[offset] =
            element || !is_integer_type(tensor->type)
                ? element
                : fresh_symbol(run, tensor->is_from_values ? ROLE_DATA : ROLE_OPAQUE,
                               integer_type_range(tensor->type));
    }
    return memo->listed ? memo->listed[offset] : NULL;
}

/* The offset of a constant position within a tensor that is small enough to list, else -1. */
static int64_t listed_offset(const struct tensor *tensor, const struct expr *const *position) {
    const int64_t count = constant_count(tensor);
    int64_t offset = count > 0 && count <= MAX_LISTED ? 0 : -1;
    for (size_t i = 0; offset >= 0 && i < tensor->rank; i++) {
        const int64_t size = tensor->sizes[i]->integer;
        int64_t at = 0;
        const bool is_inside =
            size == 1 || (expr_is_integer(position[i], &at) && at >= 0 && at < size);
        offset = is_inside ? offset * size + at : -1;
    }
    return offset;
}

const struct expr *element_at(const struct tensor *tensor, const struct expr *const *position) {
    if (tensor->kind != TENSOR_SHAPED) {
        return NULL;
    }
    if (tensor->constant) {
        return constant_element(tensor, offset_of(tensor, position));
    }
    struct element_memo *memo = memo_of(tensor);
    const int64_t offset = listed_offset(tensor, position);
    if (!memo || offset >= 0) {
        return memo ? listed_element(tensor, memo, position, offset) : NULL;
    }
    const size_t bytes = tensor->rank * sizeof(const struct expr *);
    if (memo->position && memcmp(memo->position, position, bytes) == 0) {
        return memo->latest;
    }
    const struct expr *element = by_rule(tensor, position);
    memo->latest =
        element ? element : unknown_element(tensor, position, integer_type_range(tensor->type));
    if (!memo->position) {
        memo->position = ARENA_ARRAY(&tensor->run->arena, const struct expr *, tensor->rank);
    }
    if (memo->position) {
        memcpy(memo->position, position, bytes);
    }
    return memo->latest;
}

const struct expr *element_at_offset(const struct tensor *tensor, const struct expr *offset) {
    if (tensor->constant) {
        return constant_element(tensor, offset);
    }
    const struct expr *position[MAX_RANK] = {0};
    size_t first = 0;
    while (first + 1 < tensor->rank && expr_is_constant(tensor->sizes[first], 1)) {
        position[first++] = expr_integer(&tensor->run->algebra, 0);
    }
    for (size_t i = tensor->rank; i-- > first;) {
        position[i] = i == first ? offset : expr_remainder(offset, tensor->sizes[i]);
        offset = i == first ? offset : expr_divide(offset, tensor->sizes[i]);
    }
    return element_at(tensor, position);
}

const struct expr *nth_element(const struct tensor *tensor, int64_t offset) {
    return element_at_offset(tensor, expr_integer(&tensor->run->algebra, offset));
}

const struct expr *broadcast_element(const struct tensor *tensor, const struct tensor *result,
                                     const struct expr *const *position) {
    const struct expr *own[MAX_RANK] = {0};
    const size_t skipped = result->rank - tensor->rank;
    for (size_t i = 0; i < tensor->rank; i++) {
        own[i] = tensor->sizes[i] == result->sizes[skipped + i]
                     ? position[skipped + i]
                     : expr_choice(expr_is(tensor->sizes[i], 1),
                                   expr_integer(&tensor->run->algebra, 0), position[skipped + i]);
    }
    return element_at(tensor, own);
}

const struct expr *same_everywhere(const struct tensor *tensor,
                                   const struct expr *const *position) {
    (void)position;
    return tensor->context;
}

void settle_small_tensor(const struct tensor *tensor) {
    const int64_t count = tensor->element && !tensor->is_from_values ? constant_count(tensor) : -1;
    for (int64_t i = 0; count <= MAX_SETTLED && i < count; i++) {
        nth_element(tensor, i);
    }
}

static struct extreme_element find_extreme(const struct tensor *tensor, bool is_greatest,
                                           const struct expr *last) {
    struct algebra *algebra = &tensor->run->algebra;
    const struct expr *position[MAX_RANK] = {0};
    for (size_t i = 0; i < tensor->rank; i++) {
        const int64_t most = expr_bounds(tensor->sizes[i]).high;
        const struct interval range = {0, most < 1 ? 0 : most - (most != NO_UPPER_BOUND)};
        position[i] =
            last && i + 1 == tensor->rank ? last : fresh_symbol(tensor->run, ROLE_STEP, range);
    }
    struct extreme_element extreme = {element_at(tensor, position), expr_integer(algebra, 1)};
    for (size_t i = 0; i < tensor->rank; i++) {
        const bool is_free = position[i] && position[i]->kind == EXPR_SYMBOL && position[i] != last;
        const enum trend trend = is_free ? expr_trend(extreme.element, position[i]) : TREND_ANY;
        if (trend != TREND_ANY) {
            /* The end of an empty axis is outside the symbol's range, but is then never met. */
            const struct expr *end = trend != TREND_FLAT && (trend == TREND_RISES) == is_greatest
                                         ? expr_plus(tensor->sizes[i], -1)
                                         : expr_integer(algebra, 0);
            extreme.element = expr_replace(extreme.element, position[i], end);
            position[i] = expr_integer(algebra, 0);
        }
        extreme.is_met = expr_and(extreme.is_met, expr_less(position[i], tensor->sizes[i]));
    }
    return extreme;
}

struct extreme_element extreme_element(const struct tensor *tensor, bool is_greatest,
                                       const struct expr *last) {
    if (last) {
        return find_extreme(tensor, is_greatest, last);
    }
    tensor = tensor->same_elements ? tensor->same_elements : tensor;
    struct element_memo *memo = memo_of(tensor);
    if (!memo) {
        return (struct extreme_element){0};
    }
    const struct constant *constant = tensor->constant;
    if (constant && constant->integers && constant->count && !memo->table) {
        tabulate(memo, constant, &tensor->run->arena);
    }
    if (constant && constant->integers && memo->table) {
        struct algebra *algebra = &tensor->run->algebra;
        const struct interval bounds = memo->table->bounds;
        return (struct extreme_element){
            expr_integer(algebra, is_greatest ? bounds.high : bounds.low),
            expr_integer(algebra, 1)};
    }
    if (!memo->extremes[is_greatest].is_met) {
        memo->extremes[is_greatest] = find_extreme(tensor, is_greatest, NULL);
    }
    return memo->extremes[is_greatest];
}
