#include "analysis/traffic/hull.h"

#include <string.h>

#define PRIME (UINT64_MAX - 58)

residue residue_of(int64_t value) {
    return value < 0 ? PRIME + (uint64_t)value : (uint64_t)value;
}

static residue difference(residue a, residue b) {
    return a >= b ? a - b : a + (PRIME - b);
}

static residue sum(residue a, residue b) {
    return difference(a, PRIME - b);
}

/* By doubling, over the bits of `b` or of its negative: sizes and coefficients have few. */
residue residue_product(residue a, residue b) {
    const bool is_negative = b > PRIME / 2;
    residue product = 0;
    for (b = is_negative ? PRIME - b : b; a && b; b >>= 1) {
        product = b & 1 ? sum(product, a) : product;
        a = sum(a, a);
    }
    return is_negative ? difference(0, product) : product;
}

/* By Fermat's little theorem. */
residue residue_quotient(residue a, residue divisor) {
    for (uint64_t power = PRIME - 2; power && divisor != 1; power >>= 1) {
        a = power & 1 ? residue_product(a, divisor) : a;
        divisor = residue_product(divisor, divisor);
    }
    return a;
}

void hull_widen(struct hull *hull, size_t like, residue factor) {
    for (size_t k = 0; k < hull->rank; k++) {
        hull->rows[k][hull->width] = residue_product(hull->rows[k][like], factor);
    }
    hull->width++;
}

/* Makes vector[column] 0 with a multiple of a row that has 1 there. */
static void eliminate(const struct hull *hull, residue *vector, size_t row, size_t column) {
    const residue factor = vector[column];
    for (size_t c = 0; factor && c < hull->width; c++) {
        vector[c] = difference(vector[c], residue_product(hull->rows[row][c], factor));
    }
}

void hull_exchange(struct hull *hull, size_t row, size_t column) {
    const residue inverse = residue_quotient(1, hull->rows[row][column]);
    for (size_t c = 0; c < hull->width; c++) {
        hull->rows[row][c] = residue_product(hull->rows[row][c], inverse);
    }
    for (size_t k = 0; k < hull->rank; k++) {
        if (k != row) {
            eliminate(hull, hull->rows[k], row, column);
        }
    }
    hull->basis[row] = column;
}

void hull_add(struct hull *hull, residue *vector) {
    if (hull->rank == hull->width) {
        return;
    }
    for (size_t k = 0; k < hull->rank; k++) {
        eliminate(hull, vector, k, hull->basis[k]);
    }
    for (size_t c = 0; c < hull->width; c++) {
        if (vector[c]) {
            memcpy(hull->rows[hull->rank], vector, hull->width * sizeof *vector);
            hull_exchange(hull, hull->rank++, c);
            return;
        }
    }
}
