#include "base/interval.h"

#include "base/checked.h"

/* An end that overflows stops at the end of int64_t, which is still a true bound on either side. */
static int64_t clamped_sum(int64_t a, int64_t b) {
    int64_t sum = 0;
    return add_int64(a, b, &sum) ? sum : a < 0 ? INT64_MIN : INT64_MAX;
}

static int64_t clamped_product(int64_t a, int64_t b) {
    int64_t product = 0;
    return multiply_int64(a, b, &product) ? product : (a < 0) != (b < 0) ? INT64_MIN : INT64_MAX;
}

struct interval interval_add(struct interval a, struct interval b) {
    const bool has_low = a.low != NO_LOWER_BOUND && b.low != NO_LOWER_BOUND;
    const bool has_high = a.high != NO_UPPER_BOUND && b.high != NO_UPPER_BOUND;
    return (struct interval){has_low ? clamped_sum(a.low, b.low) : NO_LOWER_BOUND,
                             has_high ? clamped_sum(a.high, b.high) : NO_UPPER_BOUND};
}

struct interval interval_negate(struct interval a) {
    return (struct interval){a.high == NO_UPPER_BOUND ? NO_LOWER_BOUND
                                                      : clamped_product(a.high, -1),
                             clamped_product(a.low, -1)};
}

static struct interval product_of_ends(int64_t a, bool a_is_open, int64_t b, bool b_is_open) {
    const int64_t product = clamped_product(a, b);
    if (product == 0 || (!a_is_open && !b_is_open)) {
        return interval_point(product);
    }
    return product < 0 ? (struct interval){NO_LOWER_BOUND, product}
                       : (struct interval){product, NO_UPPER_BOUND};
}

struct interval interval_multiply(struct interval a, struct interval b) {
    if (a.low >= 0 && b.low >= 0) {
        return (struct interval){clamped_product(a.low, b.low), clamped_product(a.high, b.high)};
    }
    const bool a_falls = a.low == NO_LOWER_BOUND;
    const bool a_rises = a.high == NO_UPPER_BOUND;
    const bool b_falls = b.low == NO_LOWER_BOUND;
    const bool b_rises = b.high == NO_UPPER_BOUND;
    return interval_hull(interval_hull(product_of_ends(a.low, a_falls, b.low, b_falls),
                                       product_of_ends(a.low, a_falls, b.high, b_rises)),
                         interval_hull(product_of_ends(a.high, a_rises, b.low, b_falls),
                                       product_of_ends(a.high, a_rises, b.high, b_rises)));
}

static struct interval divide_by_positive(struct interval a, struct interval b) {
    const bool is_endless = b.high == NO_UPPER_BOUND;
    struct interval result = EVERY_INTEGER;
    if (b.low < 1 || b.high < 1) {
        return result;
    }
    if (a.low != NO_LOWER_BOUND) {
        result.low = a.low < 0 ? floor_divide(a.low, b.low) : is_endless ? 0 : a.low / b.high;
    }
    if (a.high != NO_UPPER_BOUND) {
        result.high = a.high >= 0 ? a.high / b.low : is_endless ? -1 : floor_divide(a.high, b.high);
    }
    return result;
}

struct interval interval_divide(struct interval a, struct interval b) {
    const struct interval above = interval_intersect(b, (struct interval){1, NO_UPPER_BOUND});
    const struct interval below = interval_intersect(b, (struct interval){NO_LOWER_BOUND, -1});
    if (interval_is_empty(below)) {
        return interval_is_empty(above) ? EVERY_INTEGER : divide_by_positive(a, above);
    }
    const struct interval mirrored = divide_by_positive(interval_negate(a), interval_negate(below));
    return interval_is_empty(above) ? mirrored
                                    : interval_hull(mirrored, divide_by_positive(a, above));
}

struct interval interval_remainder(struct interval a, struct interval b) {
    if (b.low == 0 && b.high == 0) {
        return EVERY_INTEGER;
    }
    struct interval result = {b.low >= 0 ? 0 : b.low + (b.low != NO_LOWER_BOUND),
                              b.high <= 0 ? 0 : b.high - (b.high != NO_UPPER_BOUND)};
    const struct interval quotient = interval_divide(a, b);
    if (interval_is_point(quotient) || (a.low >= 0 && b.low >= 0)) {
        result = interval_intersect(
            result, interval_add(a, interval_negate(interval_multiply(quotient, b))));
    }
    return result;
}

/* floor or ceil of (value - constant) / coefficient, with no overflow on the way. */
static int64_t solve_end(int64_t value, int64_t coefficient, int64_t constant, bool rounds_up) {
    const int64_t excess =
        floor_remainder(value, coefficient) - floor_remainder(constant, coefficient);
    const int64_t minuend = floor_divide(value, coefficient);
    int64_t quotient = 0;
    if (__builtin_sub_overflow(minuend, floor_divide(constant, coefficient), &quotient)) {
        return minuend < 0 ? INT64_MIN : INT64_MAX;
    }
    return clamped_sum(quotient, rounds_up ? excess > 0 : -(excess < 0));
}

struct interval interval_preimage(struct interval image, int64_t coefficient, int64_t constant) {
    return (struct interval){
        image.low == NO_LOWER_BOUND ? NO_LOWER_BOUND
                                    : solve_end(image.low, coefficient, constant, true),
        image.high == NO_UPPER_BOUND ? NO_UPPER_BOUND
                                     : solve_end(image.high, coefficient, constant, false)};
}
