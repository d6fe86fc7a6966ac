/* A spec as it was declared, by a file or by a builder, and the validation that both pass. */
#ifndef SPEC_OUTLINE_H
#define SPEC_OUTLINE_H

#include "spec/spec.h"

struct declared_text {
    const char *text; /* NULL if the entry was no string, which has been reported */
    origin_t origin;
};

/* A `derived`, `sums` or `constraints` list. */
struct declared_list {
    struct declared_text *entries;
    size_t count;
    origin_t origin;
    bool is_unreadable; /* its fault has been reported, and what it lacks cannot be told */
};

struct declared_dim {
    struct dim dim;
    origin_t min_origin;
    origin_t values_origin;
    origin_t opt_origin;
    bool has_values; /* tells an empty list from none */
    bool has_unreadable_range;
    bool has_bad_name;
    struct declared_list derived;

    /* What validation learns. */
    bool is_used;
    bool is_determined; /* it is an axis by itself, or as a derived dim */
    bool is_mentioned;  /* by something faulty, which may have been meant to use it */
};

enum outline_kind {
    OUTLINE_SPEC,  /* every expression must be listed */
    OUTLINE_BUILT, /* the lists follow from the axes */
    OUTLINE_DRAFT  /* so they do here, and axis maps and "Dim.AUTO" are allowed */
};

/* Text that the outline points to need only last until validation returns, except for the names
 * of dims and nodes, which belong to the spec. */
struct outline {
    enum outline_kind kind;
    struct arena scratch;
    origin_t origin;
    origin_t schema_origin;
    struct declared_dim **dims;
    size_t dim_count;
    struct declared_list sums;
    struct declared_list constraints;
    bool has_unreadable_dims;
    bool has_unreadable_tree;
};

/* Applies every rule, settles the axes of `spec->tree` and fills in the rest of the spec, which
 * is whole only if nothing has gone wrong in the reporter. */
void validate(dynshape_spec *spec, struct outline *outline, struct reporter *reporter);

#endif
