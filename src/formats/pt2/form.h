/* Just enough algebra to prove guards. A form is linear in atoms, each a symbol or a piece that is
 * not linear, such as `s0 // 2`. Unlike in spec/affine.h, coefficients may be negative. */
#ifndef FORMATS_PT2_FORM_H
#define FORMATS_PT2_FORM_H

#include "base/map.h"

#include <stdint.h>

enum { PT2_MAX_TERMS = 8 };

/* INT64_MIN and INT64_MAX stand for no bound. */
struct pt2_interval {
    int64_t low;
    int64_t high;
};

struct pt2_atom {
    size_t id;
    struct pt2_interval range;
    struct pt2_interval stored; /* the file's own range, if that reaches below 0 */
    size_t uses;                /* by axes and integer arguments */
};

struct pt2_term {
    int64_t coefficient; /* never 0 */
    struct pt2_atom *atom;
};

/* A zeroed struct is a value of which nothing is known, as is any result that does not fit. */
struct pt2_form {
    bool is_known;
    int64_t constant;
    size_t count;
    struct pt2_term terms[PT2_MAX_TERMS]; /* in order of id */
};

struct pt2_algebra {
    struct arena *arena; /* a failure shows here */
    struct map atoms;    /* by name, or by operator and operands */
    size_t atom_count;
};

static inline struct pt2_form pt2_constant(int64_t value) {
    return (struct pt2_form){.is_known = true, .constant = value};
}

static inline bool pt2_is_constant(const struct pt2_form *form) {
    return form->is_known && !form->count;
}

/* A value that equals no other. */
struct pt2_form pt2_fresh(struct pt2_algebra *algebra, struct pt2_interval range);

/* The form of linear infix text. A symbol ranges from 0 up until its atom is told otherwise. */
struct pt2_form pt2_parse_form(struct pt2_algebra *algebra, const char *infix);

/* a + factor*b */
struct pt2_form pt2_add(struct pt2_form a, int64_t factor, struct pt2_form b);

struct pt2_form pt2_multiply(struct pt2_algebra *algebra, struct pt2_form a, struct pt2_form b);
struct pt2_form pt2_floor_divide(struct pt2_algebra *algebra, struct pt2_form a, struct pt2_form b);
struct pt2_form pt2_remainder(struct pt2_algebra *algebra, struct pt2_form a, struct pt2_form b);
struct pt2_form pt2_minimum(struct pt2_algebra *algebra, struct pt2_form a, struct pt2_form b);

/* Holds every value that the form can take. */
struct pt2_interval pt2_bounds(const struct pt2_form *form);

bool pt2_is_never_zero(const struct pt2_form *form);

#endif
