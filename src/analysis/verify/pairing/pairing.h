/* Finds, for each input of a model, the part of a spec that speaks of it. Sizes play no part. */
#ifndef ANALYSIS_VERIFY_PAIRING_PAIRING_H
#define ANALYSIS_VERIFY_PAIRING_PAIRING_H

#include "graph/model.h"
#include "spec/spec.h"

#include <dynshape/verify.h>

enum pair_kind {
    PAIR_TENSOR,   /* the node's axes are the input's */
    PAIR_INTEGER,  /* `hint` bounds the input's value */
    PAIR_CONSTANT, /* `hint` stands where the export fixed a non-tensor */
    PAIR_SEQUENCE, /* the node lists the tensors of a sequence, or nulls for them */
    PAIR_NULL,     /* the spec leaves the input to the model */
    PAIR_ABSENT    /* an optional value that the spec leaves out; there is no node */
};

struct input_pair {
    enum pair_kind kind;
    const struct argument *argument; /* has a value, unless it is a constant */
    const dynshape_node *node;
    const dynshape_axis *hint; /* one of the node's axes */
};

/* What a leaf of the spec stands for. With neither field, it is nothing that the model takes. */
struct leaf_partner {
    const struct argument *whole;  /* a container, too, if the leaf is null */
    const struct argument **items; /* of an array that is read as a list; each may be NULL */
};

struct input_pairing {
    struct input_pair *pairs;
    size_t count;
    struct leaf_partner *partners; /* by slot */
};

enum pairing_outcome {
    PAIRING_FOUND,
    PAIRING_MISMATCH, /* the model refuses all that the spec allows */
    PAIRING_UNCLEAR   /* there are two ways to pair them, a name is faulty, or memory ran out */
};

static inline bool is_sequence(const struct argument *argument) {
    return argument->value && (argument->value->kind == VALUE_SEQUENCE ||
                               argument->value->kind == VALUE_OPTIONAL_SEQUENCE);
}

static inline bool are_names_given(const dynshape_verify_options *options) {
    for (size_t i = 0; i < options->name_count; i++) {
        if (!options->names || !options->names[i]) {
            return false;
        }
    }
    return true;
}

/* Reports on the spec all that keeps the two apart. The result lives in `arena`, where a failure
 * shows. Only the names of `options` are read. */
enum pairing_outcome pair_inputs(const struct model *model, const dynshape_spec *spec,
                                 const dynshape_verify_options *options, struct reporter *reporter,
                                 struct arena *arena, struct input_pairing *pairing);

#endif
