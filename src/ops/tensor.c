#include "ops/tensor.h"

#include "base/checked.h"

struct interval integer_type_range(enum element_type type) {
    switch (type) {
    case ELEMENT_BOOL:
        return (struct interval){0, 1};
    case ELEMENT_INT8:
        return (struct interval){INT8_MIN, INT8_MAX};
    case ELEMENT_UINT8:
        return (struct interval){0, UINT8_MAX};
    case ELEMENT_INT16:
        return (struct interval){INT16_MIN, INT16_MAX};
    case ELEMENT_UINT16:
        return (struct interval){0, UINT16_MAX};
    case ELEMENT_INT32:
        return (struct interval){INT32_MIN, INT32_MAX};
    case ELEMENT_UINT32:
        return (struct interval){0, UINT32_MAX};
    case ELEMENT_INT64:
        return EVERY_INTEGER;
    case ELEMENT_UINT64:
        return EVERY_SIZE;
    default:
        return (struct interval){1, 0};
    }
}

static bool lies_within(struct interval inner, struct interval outer) {
    return inner.low >= outer.low && inner.high <= outer.high;
}

static const struct expr *as_integer_type(const struct expr *e, enum element_type type) {
    const struct interval range = integer_type_range(type);
    if (type == ELEMENT_BOOL) {
        return number_apply(NUMBER_NOT_EQUAL, e, expr_integer(e->algebra, 0));
    }
    const struct expr *whole = real_round(e, EXPR_TRUNC);
    if (lies_within(expr_bounds(whole), range)) {
        return whole;
    }
    /* C leaves a real that does not fit undefined, and 2^64 is beyond an expression. */
    if (e->is_real || type == ELEMENT_UINT64) {
        return NULL;
    }
    return expr_plus(expr_modulo(expr_plus(whole, -range.low), range.high - range.low + 1),
                     range.low);
}

const struct expr *as_type(const struct expr *e, enum element_type type) {
    if (!e || is_integer_type(type)) {
        return e ? as_integer_type(e, type) : NULL;
    }
    if (type == ELEMENT_FLOAT32 || type == ELEMENT_FLOAT64) {
        return type == ELEMENT_FLOAT32 ? real_single(e) : real_of(e);
    }
    /* Half precision is followed only through the integers that it holds exactly. */
    const int64_t exact = type == ELEMENT_FLOAT16 ? 2048 : 256;
    const struct expr *whole = real_round(e, EXPR_FLOOR);
    const bool is_exact = is_real_type(type) && real_of(whole) == real_of(e) &&
                          lies_within(expr_bounds(whole), (struct interval){-exact, exact});
    return is_exact ? real_of(e) : NULL;
}

int64_t constant_count(const struct tensor *tensor) {
    int64_t count = 1;
    for (size_t i = 0; i < tensor->rank; i++) {
        int64_t size = 0;
        if (!expr_is_integer(tensor->sizes[i], &size) || size < 0 ||
            !multiply_int64(count, size, &count)) {
            return -1;
        }
    }
    return count;
}
