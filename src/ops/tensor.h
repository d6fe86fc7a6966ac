/* What is known of a value while a graph is run on symbolic sizes. */
#ifndef OPS_TENSOR_H
#define OPS_TENSOR_H

#include "graph/graph.h"

enum { MAX_RANK = 32 };

enum tensor_kind {
    TENSOR_SHAPED,    /* its rank is known, and each size is an expression */
    TENSOR_UNKNOWN,   /* nothing is known of it */
    TENSOR_UNREACHED, /* a layer before it always fails */
    TENSOR_SEQUENCE,
    TENSOR_ABSENT /* an optional that holds nothing; one that holds something is that thing */
};

struct tensor;

/* The element at a position, which may be symbolic; NULL if it is not known. Such a rule is called
 * only when the element is needed, from any later step: so it may use nothing but expressions,
 * element_at, and what the tensor and its producer's inputs hold. */
typedef const struct expr *element_rule(const struct tensor *tensor,
                                        const struct expr *const *position);

struct tensor {
    enum tensor_kind kind;
    enum element_type type;
    size_t rank;
    const struct expr *const *sizes;

    bool is_guessed;     /* it lies past a layer that could not be followed */
    bool is_from_values; /* its elements depend on the values of inputs or weights */

    element_rule *element; /* or NULL */
    const void *context;   /* for that rule */
    const struct constant *constant;
    const struct tensor *same_elements; /* an earlier one that has just these, in any order */
    struct element_memo *memo;
    const struct sequence *sequence;

    struct run *run;
    const struct step *producer; /* NULL for an input or a weight */
    const struct value *value;   /* or NULL */
};

/* Sizes on their way into a tensor. */
struct shape {
    size_t rank;
    const struct expr *sizes[MAX_RANK];
};

/* One size of a tensor, kept so that a message can say where it came from. */
struct tensor_axis {
    const struct tensor *tensor;
    size_t axis;
};

static inline struct tensor_axis axis_of(const struct tensor *tensor, size_t axis) {
    return (struct tensor_axis){tensor, axis};
}

static inline bool is_real_type(enum element_type type) {
    return type == ELEMENT_FLOAT32 || type == ELEMENT_FLOAT64 || type == ELEMENT_FLOAT16 ||
           type == ELEMENT_BFLOAT16;
}

/* The values of an integer type or of booleans; empty for any other type. */
struct interval integer_type_range(enum element_type type);

static inline bool is_integer_type(enum element_type type) {
    return !interval_is_empty(integer_type_range(type));
}

/* An integer or a real as the type stores it: wrapped, cut toward zero or rounded. */
const struct expr *as_type(const struct expr *e, enum element_type type);

/* The number of elements if every size is a constant and that fits, else -1. */
int64_t constant_count(const struct tensor *tensor);

#endif
