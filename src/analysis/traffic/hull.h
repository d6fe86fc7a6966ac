/* The linear relations that a series of vectors all obey. A zeroed struct has no columns.
 *
 * It works modulo a prime above 2^63, so nothing overflows. Two sizes that are congruent are equal:
 * a relation is therefore exact once both of its sides are known to be sizes. */
#ifndef ANALYSIS_TRAFFIC_HULL_H
#define ANALYSIS_TRAFFIC_HULL_H

#include <dynshape/common.h>

enum { MOST_HULL_COLUMNS = 32 };

typedef uint64_t residue;

residue residue_of(int64_t value);
residue residue_product(residue a, residue b);
residue residue_quotient(residue a, residue divisor);

/* In every vector, column c is the sum over k of rows[k][c] times column basis[k]. */
struct hull {
    size_t width;
    size_t rank;
    size_t basis[MOST_HULL_COLUMNS];
    residue rows[MOST_HULL_COLUMNS][MOST_HULL_COLUMNS];
};

/* Appends a column that has so far been `factor` times column `like`. */
void hull_widen(struct hull *hull, size_t like, residue factor);

/* Overwrites the vector. */
void hull_add(struct hull *hull, residue *vector);

/* Puts `column` in the basis in place of basis[row]; rows[row][column] is not 0. */
void hull_exchange(struct hull *hull, size_t row, size_t column);

#endif
