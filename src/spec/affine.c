#include "spec/affine.h"

bool affine_solve(const struct affine *form, int64_t size, struct affine_solution *solution) {
    if (size < form->constant) {
        return false;
    }
    const uint64_t scaled = (uint64_t)size - (uint64_t)form->constant;
    const uint64_t coefficient = (uint64_t)form->terms[0].coefficient;
    if (scaled / coefficient > INT64_MAX) {
        return false;
    }
    solution->root = (int64_t)(scaled / coefficient);
    solution->remainder = (int64_t)(scaled % coefficient);
    return true;
}

void affine_write_term(struct buffer *out, size_t index, int64_t coefficient, const char *name) {
    if (index) {
        buffer_string(out, " + ");
    }
    if (coefficient != 1) {
        buffer_integer(out, coefficient);
        buffer_char(out, '*');
    }
    buffer_string(out, name);
}

void affine_write_constant(struct buffer *out, size_t term_count, int64_t constant) {
    if (term_count == 0) {
        buffer_integer(out, constant);
    } else if (constant) {
        /* The parser yields no INT64_MIN, so this negation is safe. */
        buffer_string(out, constant < 0 ? " - " : " + ");
        buffer_integer(out, constant < 0 ? -constant : constant);
    }
}
