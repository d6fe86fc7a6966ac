/* Sets of consecutive integers. Each operation returns an interval that holds every result, and is
 * exact on single values that do not overflow. */
#ifndef BASE_INTERVAL_H
#define BASE_INTERVAL_H

#include <dynshape/common.h>

#define NO_LOWER_BOUND INT64_MIN
#define NO_UPPER_BOUND INT64_MAX

/* Both ends are included. It is empty if `low` exceeds `high`. */
struct interval {
    int64_t low;
    int64_t high;
};

#define EVERY_INTEGER ((struct interval){NO_LOWER_BOUND, NO_UPPER_BOUND})
#define EVERY_SIZE ((struct interval){0, NO_UPPER_BOUND})

static inline struct interval interval_point(int64_t value) {
    return (struct interval){value, value};
}

static inline bool interval_is_empty(struct interval a) {
    return a.low > a.high;
}

/* The ends of int64_t also stand for what lies beyond them, so neither is a single value. */
static inline bool interval_is_point(struct interval a) {
    return a.low == a.high && a.low != NO_LOWER_BOUND && a.high != NO_UPPER_BOUND;
}

static inline bool interval_holds(struct interval a, int64_t value) {
    return a.low <= value && value <= a.high;
}

static inline struct interval interval_intersect(struct interval a, struct interval b) {
    return (struct interval){a.low > b.low ? a.low : b.low, a.high < b.high ? a.high : b.high};
}

static inline struct interval interval_hull(struct interval a, struct interval b) {
    return (struct interval){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

/* To and from the public type, whose `min` must not be negative. */
static inline struct interval interval_of_range(dynshape_range range) {
    return (struct interval){range.min,
                             range.max == DYNSHAPE_UNBOUNDED ? NO_UPPER_BOUND : range.max};
}

static inline dynshape_range range_of_interval(struct interval a) {
    return (dynshape_range){a.low, a.high == NO_UPPER_BOUND ? DYNSHAPE_UNBOUNDED : a.high};
}

/* A stated max of INT64_MAX holds the same sizes as none, but the public type tells them apart. */
static inline dynshape_range range_as_stated(struct interval a, bool has_max) {
    return (dynshape_range){a.low, has_max ? a.high : DYNSHAPE_UNBOUNDED};
}

/* The operands of these are not empty. */
struct interval interval_add(struct interval a, struct interval b);
struct interval interval_negate(struct interval a);
struct interval interval_multiply(struct interval a, struct interval b);

/* As Python's // and %, over the divisors other than 0. */
struct interval interval_divide(struct interval a, struct interval b);
struct interval interval_remainder(struct interval a, struct interval b);

/* The integers x for which coefficient*x + constant lies in `image`. The coefficient is positive.
 * The result may be empty. */
struct interval interval_preimage(struct interval image, int64_t coefficient, int64_t constant);

#endif
