/* Integer expressions, the conditions on them, and the floating point that sizes go through.
 *
 * An expression is in normal form and is stored once, so equal forms are equal pointers. The form
 * uses the symbols' ranges: it is the same function as what was asked for wherever each symbol is
 * in its range and no divisor is 0. Integers are mathematical and never wrap.
 *
 * NULL is an expression that could not be built: it overflowed, passed a limit, mixed up integers
 * and reals, or memory ran out. Every function takes NULL, and gives NULL where it matters. */
#ifndef SYMBOLIC_EXPR_H
#define SYMBOLIC_EXPR_H

#include "base/arena.h"
#include "base/interval.h"

enum expr_kind {
    EXPR_INTEGER,
    EXPR_SYMBOL,
    EXPR_SUM,       /* `integer` plus the terms, of which none is a sum or an integer */
    EXPR_PRODUCT,   /* of two or more operands in order of id, with repeats */
    EXPR_QUOTIENT,  /* Python's // */
    EXPR_REMAINDER, /* Python's %, by a divisor that is no constant */
    EXPR_MIN,
    EXPR_MAX,
    EXPR_CHOICE, /* condition, then, otherwise; real if its arms are */
    EXPR_LOOKUP, /* `table` at the operand */
    EXPR_FLOOR,  /* these four round a real */
    EXPR_CEIL,
    EXPR_TRUNC,
    EXPR_ROUND, /* halves go to the even side */

    /* Conditions, which are the integers 0 and 1. */
    EXPR_IS_ZERO,
    EXPR_NOT_NEGATIVE,
    EXPR_NOT,
    EXPR_AND,
    EXPR_OR,
    EXPR_REAL_BELOW,
    EXPR_REAL_EQUAL,

    /* Reals, which are doubles and round as doubles do. */
    EXPR_REAL,
    EXPR_RATIO, /* an integer over `integer`, a power of two; rounded only if that is 1 */
    EXPR_REAL_SUM,
    EXPR_REAL_PRODUCT,
    EXPR_REAL_QUOTIENT,
    EXPR_SQRT,
    EXPR_LOG,   /* has bounds and no value, since libraries differ in the last digit */
    EXPR_SINGLE /* rounded to single precision */
};

/* What decides a symbol's value. These are bits. */
enum symbol_role {
    ROLE_DIM = 1,    /* the input's shape */
    ROLE_STEP = 2,   /* nothing: a run meets every value, as with a position in a tensor */
    ROLE_HINT = 4,   /* the shape of an axis on which the spec leaves the last word to the model */
    ROLE_DATA = 8,   /* the values in a tensor */
    ROLE_OPAQUE = 16 /* something that could not be followed */
};

/* The values of an expression: `integers`, or `low` to `high` for a real. A real with an infinite
 * end may be anything, NaN too. */
union extent {
    struct interval integers;
    struct {
        double low;
        double high;
    };
};

struct term {
    int64_t coefficient; /* in a sum: neither 0 nor INT64_MIN; elsewhere 0 */
    const struct expr *expr;
};

/* A function of one integer that is known by its values, or else only by their bounds. */
struct table {
    const int64_t *values; /* or NULL */
    size_t count;
    struct interval bounds;
};

struct expr {
    struct algebra *algebra;
    uint8_t kind; /* an expr_kind */
    bool is_real;
    bool is_affine; /* made only of what Presburger arithmetic can say */
    uint8_t roles;  /* of all the symbols in it */
    uint16_t depth;
    uint8_t answer; /* scratch of the solver */
    uint32_t id;    /* greater than that of any operand */
    uint32_t hash;
    uint32_t spelt_size;  /* its nodes, counting repeats, up to a cap */
    uint32_t visit;       /* scratch of program_of */
    uint32_t slot;        /* likewise */
    uint32_t count;       /* of terms */
    uint64_t symbol_mask; /* expressions whose masks do not meet share no symbol */
    union {
        int64_t integer;
        double real;
        const char *name; /* of a symbol; NULL if it has none that a person would know */
        const struct table *table;
    };
    union extent extent;
    struct term terms[];
};

enum { SMALL_INTEGERS = 66 };

/* Owns expressions. Start from {.arena = ...}; it must not move once it is in use. */
struct algebra {
    struct arena *arena; /* a failure shows here */
    const struct expr **slots;
    size_t capacity;
    uint32_t count;
    uint32_t symbol_count;
    uint32_t visits;
    uint64_t work; /* steps spent on building expressions and on going through them */
    const struct expr *small[SMALL_INTEGERS]; /* from -1 up */
};

static inline const struct expr *expr_operand(const struct expr *e, size_t index) {
    return e->terms[index].expr;
}

/* Whether it is an integer constant. `value` may be NULL. */
static inline bool expr_is_integer(const struct expr *e, int64_t *value) {
    if (e && e->kind == EXPR_INTEGER && value) {
        *value = e->integer;
    }
    return e && e->kind == EXPR_INTEGER;
}

/* Whether it is this very constant. A condition that is settled is the constant 0 or 1. */
static inline bool expr_is_constant(const struct expr *e, int64_t value) {
    return e && e->kind == EXPR_INTEGER && e->integer == value;
}

static inline struct interval expr_bounds(const struct expr *e) {
    return e && !e->is_real ? e->extent.integers : EVERY_INTEGER;
}

/* node.c */
const struct expr *expr_integer(struct algebra *algebra, int64_t value);
const struct expr *expr_real(struct algebra *algebra, double value); /* NULL unless finite */

/* A new symbol at each call, or a constant if the range is one value. The name is not copied. */
const struct expr *expr_symbol(struct algebra *algebra, const char *name, enum symbol_role role,
                               struct interval range);

/* The table is not copied. Past its ends it may be anything within its bounds. */
const struct expr *expr_lookup(const struct table *table, const struct expr *index);

/* polynomial.c */
const struct expr *expr_add(const struct expr *a, const struct expr *b);
const struct expr *expr_subtract(const struct expr *a, const struct expr *b);
const struct expr *expr_multiply(const struct expr *a, const struct expr *b);
const struct expr *expr_plus(const struct expr *a, int64_t constant);
const struct expr *expr_times(const struct expr *a, int64_t constant);

/* division.c: these round down, as Python does. */
const struct expr *expr_divide(const struct expr *a, const struct expr *b);
const struct expr *expr_remainder(const struct expr *a, const struct expr *b);
const struct expr *expr_over(const struct expr *a, int64_t divisor);
const struct expr *expr_modulo(const struct expr *a, int64_t divisor);
const struct expr *expr_divide_up(const struct expr *a, const struct expr *b);

/* logic.c: any integer serves as a condition, which is true unless it is 0. */
const struct expr *expr_truth(const struct expr *a);
const struct expr *expr_not(const struct expr *a);
const struct expr *expr_and(const struct expr *a, const struct expr *b);
const struct expr *expr_or(const struct expr *a, const struct expr *b);
const struct expr *expr_implies(const struct expr *a, const struct expr *b);
const struct expr *expr_equal(const struct expr *a, const struct expr *b);
const struct expr *expr_less(const struct expr *a, const struct expr *b);
const struct expr *expr_less_equal(const struct expr *a, const struct expr *b);
const struct expr *expr_is(const struct expr *a, int64_t constant);
const struct expr *expr_at_least(const struct expr *a, int64_t constant);
const struct expr *expr_at_most(const struct expr *a, int64_t constant);

/* choice.c */
const struct expr *expr_choice(const struct expr *condition, const struct expr *then,
                               const struct expr *otherwise);
const struct expr *expr_min(const struct expr *a, const struct expr *b);
const struct expr *expr_max(const struct expr *a, const struct expr *b);
const struct expr *expr_abs(const struct expr *a);
const struct expr *expr_divide_toward_zero(const struct expr *a, const struct expr *b);

/* reals.c: an integer operand is converted, as Python converts it. */
const struct expr *real_of(const struct expr *a);
const struct expr *real_add(const struct expr *a, const struct expr *b);
const struct expr *real_multiply(const struct expr *a, const struct expr *b);
const struct expr *real_divide(const struct expr *a, const struct expr *b);
const struct expr *real_sqrt(const struct expr *a);
const struct expr *real_log(const struct expr *a);
const struct expr *real_single(const struct expr *a);
const struct expr *real_below(const struct expr *a, const struct expr *b);
const struct expr *real_equal(const struct expr *a, const struct expr *b);
const struct expr *real_choice(const struct expr *condition, const struct expr *then,
                               const struct expr *otherwise);

/* To an integer, by EXPR_FLOOR, EXPR_CEIL, EXPR_TRUNC or EXPR_ROUND. An integer stays as it is. */
const struct expr *real_round(const struct expr *a, enum expr_kind rounding);

/* numbers.c: Python's operators, on integers and reals alike. */
enum number_operator {
    NUMBER_ADD,
    NUMBER_SUBTRACT,
    NUMBER_MULTIPLY,
    NUMBER_TRUE_DIVIDE,
    NUMBER_FLOOR_DIVIDE, /* of integers only, like the next two */
    NUMBER_REMAINDER,
    NUMBER_BITWISE_AND, /* with a mask of low bits, or of two conditions */
    NUMBER_POWER,       /* to a small whole constant, or to 0.5 */
    NUMBER_MIN,
    NUMBER_MAX,
    NUMBER_EQUAL,
    NUMBER_NOT_EQUAL,
    NUMBER_LESS,
    NUMBER_LESS_EQUAL,
    NUMBER_GREATER,
    NUMBER_GREATER_EQUAL
};

const struct expr *number_apply(enum number_operator operation, const struct expr *a,
                                const struct expr *b);
const struct expr *number_choice(const struct expr *condition, const struct expr *then,
                                 const struct expr *otherwise);
const struct expr *number_negate(const struct expr *a);
const struct expr *number_abs(const struct expr *a);

#endif
