/* Affine forms over root dims: the one type behind sizes, roots, derived dims and sums. */
#ifndef SPEC_AFFINE_H
#define SPEC_AFFINE_H

#include "base/buffer.h"
#include "base/checked.h"
#include "base/interval.h"

#include <dynshape/spec.h>

/* PyTorch reads 2^63-1 as infinity, so a derived dim or a sum stops one short of it. */
#define AFFINE_MAX (INT64_MAX - 1)
#define AFFINE_SIZES ((struct interval){0, AFFINE_MAX})

/* In normal form: coefficients are positive, and each dim occurs once, in order. */
struct affine {
    const dynshape_term *terms;
    size_t count;
    int64_t constant;
};

/* Adds up terms over values from 0 up. The total is unsigned, so that it is exact whenever adding
 * any constant could still bring it into int64_t. */
struct affine_total {
    uint64_t value;
    bool overflowed;
};

static inline void affine_total_add(struct affine_total *total, int64_t coefficient,
                                    int64_t value) {
    uint64_t product = 0;
    total->overflowed |= !multiply_uint64((uint64_t)coefficient, (uint64_t)value, &product) ||
                         !add_uint64(total->value, product, &total->value);
}

/* Returns false if the result exceeds INT64_MAX. */
static inline bool affine_total_finish(struct affine_total total, int64_t constant,
                                       int64_t *result) {
    return !total.overflowed && !__builtin_add_overflow(total.value, constant, result);
}

/* The form's value where dim i is values[i] >= 0. Returns false if it exceeds INT64_MAX. */
static inline bool affine_evaluate(const struct affine *form, const int64_t *values,
                                   int64_t *result) {
    struct affine_total total = {0};
    for (size_t i = 0; i < form->count; i++) {
        affine_total_add(&total, form->terms[i].coefficient, values[form->terms[i].dim]);
    }
    return affine_total_finish(total, form->constant, result);
}

static inline bool affine_is_root(const struct affine *form) {
    return form->count == 1 && form->terms[0].coefficient == 1 && form->constant == 0;
}

/* For a form of one term: the roots at which it lies in `sizes`. */
static inline struct interval affine_preimage(const struct affine *form, struct interval sizes) {
    return interval_preimage(sizes, form->terms[0].coefficient, form->constant);
}

/* For a form of one term: size = a*root + b + remainder, with 0 <= remainder < a. */
struct affine_solution {
    int64_t root;
    int64_t remainder;
};

/* Returns false if the root would be negative or exceed INT64_MAX. */
bool affine_solve(const struct affine *form, int64_t size, struct affine_solution *solution);

/* The canonical spelling is these, called in order: "2*past + seq - 1". */
void affine_write_term(struct buffer *out, size_t index, int64_t coefficient, const char *name);
void affine_write_constant(struct buffer *out, size_t term_count, int64_t constant);

#endif
