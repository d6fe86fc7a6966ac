/* A network's layers as plain data, the same for every file format. It all lives in its model's
 * arena, and all text in it is UTF-8 from the file. */
#ifndef GRAPH_GRAPH_H
#define GRAPH_GRAPH_H

#include "symbolic/expr.h"

enum { MAX_NODES = 2000000, MAX_GRAPH_DEPTH = 32, MAX_CONSTANT_BYTES = 64 << 10 };

/* Numbered as in ONNX, which has more: any value from 0 up may occur. */
enum element_type {
    ELEMENT_UNKNOWN = 0,
    ELEMENT_FLOAT32 = 1,
    ELEMENT_UINT8 = 2,
    ELEMENT_INT8 = 3,
    ELEMENT_UINT16 = 4,
    ELEMENT_INT16 = 5,
    ELEMENT_INT32 = 6,
    ELEMENT_INT64 = 7,
    ELEMENT_STRING = 8,
    ELEMENT_BOOL = 9,
    ELEMENT_FLOAT16 = 10,
    ELEMENT_FLOAT64 = 11,
    ELEMENT_UINT32 = 12,
    ELEMENT_UINT64 = 13,
    ELEMENT_COMPLEX64 = 14,
    ELEMENT_COMPLEX128 = 15,
    ELEMENT_BFLOAT16 = 16,
    ELEMENT_UINT4 = 21,
    ELEMENT_INT4 = 22,
    ELEMENT_UINT2 = 25,
    ELEMENT_INT2 = 26
};

/* An axis as the file stores it. With neither field, the file says that it may be anything. */
struct stored_axis {
    const struct expr *size; /* over the model's symbols; NULL if `text` is not understood */
    const char *text;        /* for messages, unless it is a number */
};

/* A tensor that the file itself gives. */
struct constant {
    enum element_type type;
    const int64_t *sizes; /* none is negative */
    size_t rank;
    int64_t count; /* of elements */

    /* At most one is set, in row-major order: neither if the data is too large, kept elsewhere, or
     * of a type that no size goes through. Booleans are integers. */
    const int64_t *integers;
    const double *reals;
};

enum value_kind {
    VALUE_UNSTATED,
    VALUE_TENSOR,
    VALUE_SEQUENCE, /* of tensors, which the other fields describe; so is an optional */
    VALUE_OPTIONAL,
    VALUE_OPTIONAL_SEQUENCE,
    VALUE_SCALAR, /* an integer, a truth value or a float that is no tensor, as PyTorch has them */
    VALUE_OTHER
};

/* What flows along an edge. Its type and shape are what the file claims. */
struct value {
    const char *name;
    size_t index; /* below the model's `value_count`; no two values of a model share one */
    enum value_kind kind;
    const char *kind_name; /* for messages, such as "a map"; NULL for a tensor, or if not known */
    enum element_type type;
    bool has_shape;
    bool is_weight;           /* an initializer, a parameter or a buffer */
    struct stored_axis *axes; /* of a scalar: one, which is its value */
    size_t rank;
    const struct constant *constant; /* of a weight, else NULL */
    const struct node *producer;     /* NULL for an input or a weight */
    const char *data_key;            /* in a .pt2's list of constants, or NULL */
};

enum attribute_kind {
    ATTRIBUTE_INTEGER, /* or a boolean */
    ATTRIBUTE_REAL,
    ATTRIBUTE_TEXT,
    ATTRIBUTE_TENSOR,
    ATTRIBUTE_GRAPH,
    ATTRIBUTE_INTEGERS,
    ATTRIBUTE_REALS,
    ATTRIBUTE_TEXTS,
    ATTRIBUTE_TYPE,      /* `values[0]` describes it */
    ATTRIBUTE_SCALAR,    /* a symbolic number, in `exprs[0]` */
    ATTRIBUTE_SCALARS,   /* a list with such numbers in it */
    ATTRIBUTE_VALUE,     /* a tensor argument by name; it is among the node's inputs too */
    ATTRIBUTE_VALUES,    /* a list of them, in which NULL is None */
    ATTRIBUTE_REFERENCE, /* in a function: the caller's attribute named `texts[0]` */
    ATTRIBUTE_NONE,
    ATTRIBUTE_OTHER
};

/* A kind that is no list has a count of 1. */
struct attribute {
    const char *name;
    enum attribute_kind kind;
    size_t count;
    union {
        const int64_t *integers;
        const double *reals;
        const char *const *texts;
        const struct constant *tensor;
        const struct graph *graph;
        const struct expr *const *exprs; /* over the model's symbols; NULL if not understood */
        const struct value *const *values;
    };
};

struct node {
    const char *name;     /* may be empty, and need not be unique */
    const char *op;       /* "Conv", "com.microsoft::QGemm", "aten::conv2d" */
    const char *overload; /* PyTorch's, such as "default"; else NULL */
    const char *scope;    /* the path of its module where the file has one apart from the name */
    int64_t version;      /* of the operator set that `op` is from, or 0 */
    const struct value **inputs; /* NULL where one is left out, as in `outputs` */
    size_t input_count;
    const struct value **outputs;
    size_t output_count;
    const struct attribute *attributes;
    size_t attribute_count;
    const struct function *function; /* that the model defines for `op`, or NULL */
};

/* Each node comes after those that give its inputs, and those that give what its subgraphs take
 * from outside. The file's order is kept wherever it allows that. */
struct graph {
    const struct value **inputs; /* no weight is among them */
    size_t input_count;
    const struct value **weights;
    size_t weight_count;
    const struct node **nodes;
    size_t node_count;
    const struct value **outputs;
    size_t output_count;
};

/* No function calls itself, even through others. */
struct function {
    struct graph body;
    const struct attribute *defaults;
    size_t default_count;
};

#endif
