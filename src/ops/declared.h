/* Rules that a team declares for its own operators. They are plain data: each size is kept as text
 * and read anew in the terms of each layer, so that applying a rule never writes to it. */
#ifndef OPS_DECLARED_H
#define OPS_DECLARED_H

#include "ops/rule.h"

struct declared_size {
    const char *text;  /* Python over the rule's names; NULL if it may be anything */
    const char *binds; /* the one name that is new here, in which `text` is linear; or NULL */
};

struct declared_tensor {
    const char *name;
    bool has_shape;
    size_t rank;
    struct declared_size *sizes;
};

struct declared_place {
    size_t input;
    size_t axis;
};

struct declared_op {
    struct op op; /* first, so that each is the other's address */
    struct declared_tensor *inputs;
    size_t input_count;
    struct declared_tensor *outputs;
    size_t output_count;
    struct declared_place *order; /* of the inputs' sizes, such that no name is used unbound */
    size_t order_count;
};

struct dynshape_ops {
    struct arena arena;
    struct declared_op *items;
    size_t count;
};

/* The rule of every declared operator. */
void apply_declared(struct step *step);

/* Adds them, if there are any, to those that the run knows. A failure shows in its arena. */
void declare_ops(struct run *run, const struct dynshape_ops *ops);

#endif
