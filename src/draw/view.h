/* A verified model as plain layers and tensors, which every form is written from. Each subgraph,
 * and each call of a function, has layers and tensors of its own. */
#ifndef DRAW_VIEW_H
#define DRAW_VIEW_H

#include "base/buffer.h"
#include "base/map.h"
#include "graph/graph.h"

#include <dynshape/verify.h>

/* What a tensor's elements depend on. Each takes in those before it. */
enum flow { FLOW_CONSTANT, FLOW_SIZES, FLOW_DATA };

struct view_shape {
    bool has_rank;
    bool is_guess; /* it rests on what the file stores, since the run did not get there */
    size_t rank;
    const char **sizes; /* numbers and expressions; NULL where not known */
};

struct view_tensor {
    const char *name; /* unique */
    size_t index;
    const struct value *value;
    struct layer *producer;     /* NULL for a weight, or an input of a body */
    size_t port;                /* among its producer's outputs */
    struct view_tensor *source; /* of an input of a body: what is passed for it, or NULL */
    const struct layer *call;   /* of the function that it is local to, or NULL */
    bool is_output;

    enum element_type type;
    struct view_shape shape;
    bool is_reached;
    int64_t count; /* of elements, or -1 unless it is a number */

    enum flow flow;
    struct view_tensor *stored; /* of a constant: what the file holds for it, or NULL */
    bool is_dequantized;
    bool is_quantized_next; /* perhaps past an activation, which a runtime folds away */
    bool is_counted;        /* in the totals */
};

/* A box around layers: a module of the network, a layer that has bodies, or one of those. */
struct module {
    const char *name;
    size_t index;
    struct module *parent; /* NULL for the whole model */
};

/* A subgraph, or a function as one node calls it. */
struct body {
    const char *name;
    const struct graph *graph;
    struct view_tensor **inputs;
    struct layer **layers;        /* as the graph's nodes */
    struct view_tensor **results; /* as its outputs */
};

enum layer_kind { LAYER_NODE, LAYER_INPUT, LAYER_OUTPUT };
enum layer_state { STATE_FINE, STATE_UNDECIDED, STATE_FAILS };

enum quantized_state {
    QUANTIZED_NEVER,
    QUANTIZED_NOT_YET,
    QUANTIZED_OPERATOR,
    QUANTIZED_QDQ,
    QUANTIZED_STATE_COUNT
};

struct operand {
    struct view_tensor *tensor; /* NULL where one is left out */
    bool is_weight;
    bool is_passed_on; /* to a body */
};

struct layer {
    enum layer_kind kind;
    size_t index;
    const struct node *node; /* NULL for an input or an output of the model */
    const char *name;
    const char *short_name; /* within its module */
    const char *op;
    struct module *module;

    struct operand *operands;
    size_t operand_count;
    struct view_tensor **outputs; /* NULL where one is left out */
    size_t output_count;

    struct layer *owner; /* in whose body it lies, or NULL */
    const struct body *within;
    size_t depth; /* in bodies */
    struct body *bodies;
    size_t body_count;

    enum layer_state state;
    bool is_main; /* neither a constant nor shape arithmetic */
    int64_t weight_count;
    enum quantized_state quantized;
};

/* Start from {0}. It borrows from the model. */
struct view {
    struct arena arena; /* a failure shows here */
    const dynshape_proof *proof;
    bool shows_all;

    struct layer **layers; /* inputs, nodes, outputs; a layer stands before those of its bodies */
    size_t layer_count;
    struct body top;
    struct view_tensor **tensors;
    size_t tensor_count;
    struct module **modules; /* each after its parent; the first is the whole model */
    size_t module_count;

    /* Each stored tensor counts once, under the first layer that has it as a weight. */
    int64_t weights_by_state[QUANTIZED_STATE_COUNT];
};

static inline bool is_shown(const struct view *view, const struct layer *layer) {
    return view->shows_all || layer->is_main;
}

/* The tensor outside all bodies that this one stands for, or itself. */
static inline const struct view_tensor *outermost(const struct view_tensor *tensor) {
    while (tensor->source) {
        tensor = tensor->source;
    }
    return tensor;
}

/* Counts stop at INT64_MAX. */
static inline int64_t add_counts(int64_t a, int64_t b) {
    return a > INT64_MAX - b ? INT64_MAX : a + b;
}

#endif
