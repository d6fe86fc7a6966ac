#include "formats/pt2/form.h"

#include "base/checked.h"
#include "spec/expression.h"

static const struct pt2_form UNKNOWN = {0};
static const struct pt2_interval ANY_VALUE = {INT64_MIN, INT64_MAX};
static const struct pt2_interval ANY_SIZE = {0, INT64_MAX};

static struct pt2_form form_of(struct pt2_atom *atom) {
    return atom ? (struct pt2_form){.is_known = true, .count = 1, .terms = {{1, atom}}} : UNKNOWN;
}

static struct pt2_atom *new_atom(struct pt2_algebra *algebra, struct pt2_interval range) {
    struct pt2_atom *atom = ARENA_NEW(algebra->arena, struct pt2_atom);
    if (atom) {
        *atom = (struct pt2_atom){.id = algebra->atom_count++, .range = range};
    }
    return atom;
}

struct pt2_form pt2_fresh(struct pt2_algebra *algebra, struct pt2_interval range) {
    return form_of(new_atom(algebra, range));
}

static struct pt2_form named(struct pt2_algebra *algebra, const char *name, size_t length,
                             struct pt2_interval range) {
    struct pt2_atom *atom = map_find(&algebra->atoms, name, length);
    if (!atom) {
        const char *key = arena_copy(algebra->arena, name, length);
        atom = key ? new_atom(algebra, range) : NULL;
        if (atom) {
            map_add(&algebra->atoms, algebra->arena, key, atom);
        }
    }
    return form_of(atom);
}

static void write_key(struct buffer *key, char operation, const struct pt2_form *form) {
    buffer_char(key, operation);
    buffer_integer(key, form->constant);
    for (size_t i = 0; i < form->count; i++) {
        buffer_format(key, " %zu:", form->terms[i].atom->id);
        buffer_integer(key, form->terms[i].coefficient);
    }
}

/* The same operation on equal operands gives the same atom. */
static struct pt2_form opaque(struct pt2_algebra *algebra, char operation, const struct pt2_form *a,
                              const struct pt2_form *b, struct pt2_interval range) {
    if (!a->is_known || !b->is_known) {
        return UNKNOWN;
    }
    struct buffer key = {0};
    write_key(&key, operation, a);
    write_key(&key, operation, b);
    algebra->arena->failed |= key.failed;
    const struct pt2_form form =
        key.failed ? UNKNOWN : named(algebra, key.bytes, key.length, range);
    buffer_free(&key);
    return form;
}

struct pt2_form pt2_parse_form(struct pt2_algebra *algebra, const char *infix) {
    struct expression expression;
    expression_parse(&expression, infix);
    if (!expression_is_sound(&expression)) {
        return UNKNOWN;
    }
    struct pt2_form form = pt2_constant(expression.constant);
    for (size_t i = 0; i < expression.term_count; i++) {
        const struct span name = expression.names[expression.terms[i].name];
        form = pt2_add(form, expression.terms[i].coefficient,
                       named(algebra, infix + name.start, name.length, ANY_SIZE));
    }
    return form;
}

static bool add_product(int64_t *total, int64_t a, int64_t b) {
    int64_t product = 0;
    return multiply_int64(a, b, &product) && add_int64(*total, product, total);
}

static size_t id_at(const struct pt2_form *form, size_t index) {
    return index < form->count ? form->terms[index].atom->id : SIZE_MAX;
}

struct pt2_form pt2_add(struct pt2_form a, int64_t factor, struct pt2_form b) {
    struct pt2_form sum = pt2_constant(a.constant);
    if (!a.is_known || !b.is_known || !add_product(&sum.constant, factor, b.constant)) {
        return UNKNOWN;
    }
    for (size_t i = 0, j = 0; i < a.count || j < b.count;) {
        const size_t left = id_at(&a, i);
        const size_t right = id_at(&b, j);
        struct pt2_term term = left <= right ? a.terms[i++] : (struct pt2_term){0, b.terms[j].atom};
        if (right <= left && !add_product(&term.coefficient, factor, b.terms[j++].coefficient)) {
            return UNKNOWN;
        }
        if (term.coefficient) {
            if (sum.count == PT2_MAX_TERMS) {
                return UNKNOWN;
            }
            sum.terms[sum.count++] = term;
        }
    }
    return sum;
}

static bool is_finite(int64_t bound) {
    return bound != INT64_MIN && bound != INT64_MAX;
}

/* total + factor*bound, or `none` if either is unbounded or the result does not fit. */
static int64_t extend(int64_t total, int64_t factor, int64_t bound, int64_t none) {
    return is_finite(total) && is_finite(bound) && add_product(&total, factor, bound) ? total
                                                                                      : none;
}

struct pt2_interval pt2_bounds(const struct pt2_form *form) {
    if (!form->is_known) {
        return ANY_VALUE;
    }
    struct pt2_interval total = {form->constant, form->constant};
    for (size_t i = 0; i < form->count; i++) {
        const int64_t factor = form->terms[i].coefficient;
        const struct pt2_interval range = form->terms[i].atom->range;
        total.low = extend(total.low, factor, factor > 0 ? range.low : range.high, INT64_MIN);
        total.high = extend(total.high, factor, factor > 0 ? range.high : range.low, INT64_MAX);
    }
    return total;
}

static uint64_t magnitude(int64_t value) {
    return value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
}

bool pt2_is_never_zero(const struct pt2_form *form) {
    uint64_t divisor = 0;
    for (size_t i = 0; i < form->count; i++) {
        for (uint64_t other = magnitude(form->terms[i].coefficient); other;) {
            const uint64_t rest = divisor % other;
            divisor = other;
            other = rest;
        }
    }
    const struct pt2_interval range = pt2_bounds(form);
    return range.low > 0 || range.high < 0 || (divisor && magnitude(form->constant) % divisor);
}

struct pt2_form pt2_multiply(struct pt2_algebra *algebra, struct pt2_form a, struct pt2_form b) {
    if (pt2_is_constant(&a)) {
        return pt2_add(pt2_constant(0), a.constant, b);
    }
    if (pt2_is_constant(&b)) {
        return pt2_add(pt2_constant(0), b.constant, a);
    }
    const struct pt2_interval x = pt2_bounds(&a);
    const struct pt2_interval y = pt2_bounds(&b);
    struct pt2_interval range = ANY_VALUE;
    if (x.low >= 0 && y.low >= 0) {
        range.low = extend(0, x.low, y.low, 0);
        range.high = is_finite(x.high) ? extend(0, x.high, y.high, INT64_MAX) : INT64_MAX;
    }
    return id_at(&a, 0) <= id_at(&b, 0) ? opaque(algebra, '*', &a, &b, range)
                                        : opaque(algebra, '*', &b, &a, range);
}

/* These round as Python does. The divisor is positive. */
static int64_t floor_quotient(int64_t value, int64_t divisor) {
    return value / divisor - (value % divisor < 0);
}

struct pt2_form pt2_floor_divide(struct pt2_algebra *algebra, struct pt2_form a,
                                 struct pt2_form b) {
    if (!a.is_known || !pt2_is_constant(&b) || b.constant <= 0) {
        const bool is_size = pt2_bounds(&a).low >= 0 && pt2_bounds(&b).low > 0;
        return opaque(algebra, '/', &a, &b, is_size ? ANY_SIZE : ANY_VALUE);
    }
    /* (d*whole + rest) // d = whole + rest // d */
    const int64_t divisor = b.constant;
    struct pt2_form whole = pt2_constant(floor_quotient(a.constant, divisor));
    struct pt2_form rest = pt2_constant(floor_remainder(a.constant, divisor));
    for (size_t i = 0; i < a.count; i++) {
        const struct pt2_term term = a.terms[i];
        if (term.coefficient % divisor) {
            rest.terms[rest.count++] = term;
        } else {
            whole.terms[whole.count++] = (struct pt2_term){term.coefficient / divisor, term.atom};
        }
    }
    if (!rest.count) {
        return whole;
    }
    struct pt2_interval range = pt2_bounds(&rest);
    range.low = is_finite(range.low) ? floor_quotient(range.low, divisor) : INT64_MIN;
    range.high = is_finite(range.high) ? floor_quotient(range.high, divisor) : INT64_MAX;
    return pt2_add(whole, 1, opaque(algebra, '/', &rest, &b, range));
}

struct pt2_form pt2_remainder(struct pt2_algebra *algebra, struct pt2_form a, struct pt2_form b) {
    if (!a.is_known || !pt2_is_constant(&b) || b.constant <= 0) {
        return opaque(algebra, '%', &a, &b, pt2_bounds(&b).low > 0 ? ANY_SIZE : ANY_VALUE);
    }
    struct pt2_form rest = pt2_constant(floor_remainder(a.constant, b.constant));
    for (size_t i = 0; i < a.count; i++) {
        const int64_t coefficient = floor_remainder(a.terms[i].coefficient, b.constant);
        if (coefficient) {
            rest.terms[rest.count++] = (struct pt2_term){coefficient, a.terms[i].atom};
        }
    }
    return rest.count ? opaque(algebra, '%', &rest, &b, (struct pt2_interval){0, b.constant - 1})
                      : rest;
}

struct pt2_form pt2_minimum(struct pt2_algebra *algebra, struct pt2_form a, struct pt2_form b) {
    const struct pt2_form difference = pt2_add(a, -1, b);
    const struct pt2_interval gap = pt2_bounds(&difference);
    if (gap.high <= 0 || gap.low >= 0) {
        return gap.high <= 0 ? a : b;
    }
    const struct pt2_interval x = pt2_bounds(&a);
    const struct pt2_interval y = pt2_bounds(&b);
    const struct pt2_interval range = {x.low < y.low ? x.low : y.low,
                                       x.high < y.high ? x.high : y.high};
    return opaque(algebra, '<', &a, &b, range);
}
