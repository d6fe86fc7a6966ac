/* A model's symbols on their way to being dims. */
#ifndef IMPORT_SYMBOLS_H
#define IMPORT_SYMBOLS_H

#include "import/importer.h"
#include "import/linear.h"

struct symbol {
    const struct expr *expr;
    const char *name; /* of a root's dim */

    size_t uses; /* by axes and integer arguments */
    bool is_on_axis;
    bool is_root;       /* it is in an axis that increases with it */
    bool is_determined; /* it is the only symbol of such an axis */
    bool is_in_integer; /* it is the only symbol of such an integer argument */
    bool is_in_a_range; /* its own, or that of an expression */
    bool is_data_dependent;

    const struct stored_range *own_range; /* or NULL */
    bool has_range;                       /* its own, or through a derived dim */
    int64_t derived_min;                  /* the least that its derived dims require */
    struct interval stated;               /* what the model's ranges come to */
    struct interval range;                /* the part of that in which each of its axes is a size */
    const struct expr *in_spec;           /* a symbol that takes the values which the spec allows */
};

/* What became of a stored range, if it is worth a finding. */
enum range_fault { RANGE_OK, RANGE_EMPTY, RANGE_IS_SECOND, RANGE_UNMET };

struct symbols {
    struct importer *importer;
    const struct argument **leaves; /* in order */
    size_t leaf_count;
    struct symbol *all;    /* one for each of the model's */
    struct symbol **by_id; /* of their expressions */
    struct symbol **roots; /* in order of first use */
    size_t root_count;
    enum range_fault *range_faults; /* one for each of the model's ranges */
};

struct symbol_list {
    struct symbol *const *items;
    size_t count;
};

static inline struct symbol *symbol_of_term(const struct symbols *symbols, const struct expr *e,
                                            size_t index) {
    return symbols->by_id[term_of(e, index).expr->id];
}

/* How many axes of a leaf the spec states: none unless it is a tensor. */
static inline size_t axis_count(const struct value *value) {
    return value->kind == VALUE_TENSOR && value->has_shape ? value->rank : 0;
}

static inline bool is_dynamic_integer(const struct value *value) {
    return value->kind == VALUE_SCALAR && value->type == ELEMENT_INT64 &&
           !expr_is_integer(value->axes[0].size, NULL);
}

/* Fills in `symbols`, which has only its importer. Returns false if memory runs out. */
bool collect_symbols(struct symbols *symbols);

/* Each once. `e` is one of the model's, or NULL. */
struct symbol_list symbols_in(const struct symbols *symbols, const struct expr *e);

#endif
