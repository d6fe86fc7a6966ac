/* Stores each expression once. */
#include "symbolic/node.h"

#include "symbolic/extent.h"
#include "symbolic/relax.h"

#include <math.h>
#include <string.h>

/* Bounds the memory that any one model can take. */
enum { MAX_EXPRESSIONS = 1 << 22, FIRST_CAPACITY = 64 };

/* Against one step for a visit to a node. */
enum { STEPS_TO_STORE = 4 };

static uint64_t mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0x9E3779B97F4A7C15U;
    return hash ^ (hash >> 32);
}

static uint32_t hash_of(const struct outline_node *outline) {
    uint64_t hash = mix(outline->kind, (uint64_t)outline->integer);
    for (size_t i = 0; i < outline->count; i++) {
        hash = mix(mix(hash, outline->terms[i].expr->id), (uint64_t)outline->terms[i].coefficient);
    }
    return (uint32_t)mix(hash, outline->count);
}

static bool matches(const struct expr *e, const struct outline_node *outline) {
    if (e->kind != outline->kind || e->integer != outline->integer || e->count != outline->count) {
        return false;
    }
    for (size_t i = 0; i < e->count; i++) {
        if (e->terms[i].expr != outline->terms[i].expr ||
            e->terms[i].coefficient != outline->terms[i].coefficient) {
            return false;
        }
    }
    return true;
}

static bool make_room(struct algebra *algebra) {
    if (2 * (size_t)algebra->count < algebra->capacity) {
        return true;
    }
    const size_t capacity = algebra->capacity ? 4 * algebra->capacity : FIRST_CAPACITY;
    const struct expr **slots = ARENA_ARRAY(algebra->arena, const struct expr *, capacity);
    if (!slots) {
        return false;
    }
    for (size_t i = 0; i < algebra->capacity; i++) {
        if (algebra->slots[i]) {
            size_t at = algebra->slots[i]->hash & (capacity - 1);
            while (slots[at]) {
                at = (at + 1) & (capacity - 1);
            }
            slots[at] = algebra->slots[i];
        }
    }
    algebra->slots = slots;
    algebra->capacity = capacity;
    return true;
}

static struct expr *allocate(struct algebra *algebra, enum expr_kind kind, size_t count) {
    if (algebra->count == MAX_EXPRESSIONS) {
        return NULL;
    }
    struct expr *e = arena_array(algebra->arena, 1, sizeof *e + count * sizeof(struct term));
    if (e) {
        e->algebra = algebra;
        e->kind = (uint8_t)kind;
        e->id = algebra->count++;
        e->count = (uint32_t)count;
        e->spelt_size = 1;
        e->is_affine = true;
    }
    return e;
}

static bool is_affine_step(const struct expr *e) {
    switch (e->kind) {
    case EXPR_QUOTIENT:
        return constant_divisor(e) != 0;
    case EXPR_PRODUCT:
    case EXPR_REMAINDER:
    case EXPR_LOOKUP:
        return false;
    default:
        return !e->is_real;
    }
}

static void inherit(struct expr *e) {
    e->is_real = e->kind >= EXPR_REAL || (e->kind == EXPR_CHOICE && expr_operand(e, 1)->is_real);
    e->is_affine = is_affine_step(e);
    e->roles = e->kind == EXPR_LOOKUP && !e->table->values ? ROLE_OPAQUE : 0;
    union extent operands[MAX_TERMS];
    for (size_t i = 0; i < e->count; i++) {
        const struct expr *operand = expr_operand(e, i);
        e->is_affine &= operand->is_affine;
        e->roles |= operand->roles;
        e->symbol_mask |= operand->symbol_mask;
        e->depth = operand->depth >= e->depth ? (uint16_t)(operand->depth + 1) : e->depth;
        e->spelt_size += operand->spelt_size;
        operands[i] = operand->extent;
    }
    e->spelt_size = e->spelt_size > MAX_SPELT_SIZE ? MAX_SPELT_SIZE : e->spelt_size;
    e->extent = extent_of(e, operands);
    if (e->kind == EXPR_SUM) {
        e->extent.integers = interval_intersect(e->extent.integers, relaxed_bounds(e));
    }
}

static const struct expr *settled(const struct expr *e) {
    if (e->is_real) {
        const bool is_one_value =
            e->kind != EXPR_REAL && extent_is_finite(e->extent) && e->extent.low == e->extent.high;
        return is_one_value ? expr_real(e->algebra, e->extent.low) : e;
    }
    const bool is_one_value = e->kind != EXPR_INTEGER && interval_is_point(e->extent.integers);
    return is_one_value ? expr_integer(e->algebra, e->extent.integers.low) : e;
}

const struct expr *node_store(struct algebra *algebra, struct outline_node outline) {
    for (size_t i = 0; i < outline.count; i++) {
        if (!outline.terms[i].expr || outline.terms[i].expr->depth >= MAX_EXPR_DEPTH) {
            return NULL;
        }
    }
    if (outline.count > MAX_TERMS || !make_room(algebra)) {
        return NULL;
    }
    algebra->work += STEPS_TO_STORE + outline.count;
    const uint32_t hash = hash_of(&outline);
    size_t at = hash & (algebra->capacity - 1);
    for (; algebra->slots[at]; at = (at + 1) & (algebra->capacity - 1)) {
        if (algebra->slots[at]->hash == hash && matches(algebra->slots[at], &outline)) {
            return settled(algebra->slots[at]);
        }
    }
    struct expr *e = allocate(algebra, outline.kind, outline.count);
    if (!e) {
        return NULL;
    }
    e->hash = hash;
    e->integer = outline.integer;
    for (size_t i = 0; i < outline.count; i++) {
        e->terms[i] = outline.terms[i];
    }
    inherit(e);
    if (outline.known) {
        e->extent = extent_intersect(e, e->extent, *outline.known);
    }
    /* Bounds cross only in an expression that is defined nowhere. */
    if (!e->is_real && interval_is_empty(e->extent.integers)) {
        return NULL;
    }
    algebra->slots[at] = e;
    return settled(e);
}

const struct expr *node_unary(enum expr_kind kind, const struct expr *a) {
    const struct term terms[] = {{0, a}};
    return a ? node_store(a->algebra, (struct outline_node){kind, 0, terms, 1, NULL}) : NULL;
}

const struct expr *node_binary(enum expr_kind kind, const struct expr *a, const struct expr *b) {
    const struct term terms[] = {{0, a}, {0, b}};
    return a ? node_store(a->algebra, (struct outline_node){kind, 0, terms, 2, NULL}) : NULL;
}

const struct expr *node_unordered(enum expr_kind kind, const struct expr *a, const struct expr *b) {
    if (!a || !b) {
        return NULL;
    }
    const bool is_swapped = a->count + a->roles == 0 || (b->count + b->roles != 0 && b->id < a->id);
    return is_swapped ? node_binary(kind, b, a) : node_binary(kind, a, b);
}

const struct expr *expr_integer(struct algebra *algebra, int64_t value) {
    const bool is_small = value >= -1 && value < SMALL_INTEGERS - 1;
    if (is_small && algebra->small[value + 1]) {
        return algebra->small[value + 1];
    }
    const struct expr *e =
        node_store(algebra, (struct outline_node){.kind = EXPR_INTEGER, .integer = value});
    if (is_small) {
        algebra->small[value + 1] = e;
    }
    return e;
}

const struct expr *expr_real(struct algebra *algebra, double value) {
    struct outline_node outline = {.kind = EXPR_REAL};
    value = value == 0 ? 0 : value; /* no size depends on the sign of a zero */
    memcpy(&outline.integer, &value, sizeof value);
    return isfinite(value) ? node_store(algebra, outline) : NULL;
}

static const struct expr *new_symbol(struct algebra *algebra, const char *name, unsigned roles,
                                     uint64_t mask, struct interval range) {
    if (range.low >= range.high) {
        return range.low == range.high ? expr_integer(algebra, range.low) : NULL;
    }
    struct expr *e = allocate(algebra, EXPR_SYMBOL, 0);
    if (e) {
        e->name = name;
        e->roles = (uint8_t)roles;
        e->symbol_mask = mask;
        e->extent.integers = range;
    }
    return e;
}

const struct expr *expr_symbol(struct algebra *algebra, const char *name, enum symbol_role role,
                               struct interval range) {
    const uint64_t mask = (uint64_t)1 << algebra->symbol_count % 64;
    algebra->symbol_count += range.low < range.high;
    return new_symbol(algebra, name, role, mask, range);
}

const struct expr *symbol_like(const struct expr *symbol, struct interval range) {
    return new_symbol(symbol->algebra, symbol->name, symbol->roles, symbol->symbol_mask, range);
}

const struct expr *expr_lookup(const struct table *table, const struct expr *index) {
    const struct term terms[] = {{0, index}};
    struct expr holder = {.integer = 0};
    holder.table = table;
    if (!table || !is_integral(index)) {
        return NULL;
    }
    return node_store(index->algebra,
                      (struct outline_node){EXPR_LOOKUP, holder.integer, terms, 1, NULL});
}
