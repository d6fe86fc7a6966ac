/* Traces a size back to where it was made. */
#ifndef ANALYSIS_VERIFY_MESSAGES_ORIGIN_H
#define ANALYSIS_VERIFY_MESSAGES_ORIGIN_H

#include "ops/run.h"

enum origin_kind {
    ORIGIN_INPUT,
    ORIGIN_WEIGHT,
    ORIGIN_LAYER,    /* worked out by the tensor's producer */
    ORIGIN_CONSTANT, /* the size of a tensor that a layer holds */
    ORIGIN_TARGET,   /* written as a number in the shape that a layer is asked for */
    ORIGIN_REMAINDER /* what such numbers leave to a Reshape's -1 */
};

struct size_origin {
    enum origin_kind kind;
    struct tensor_axis place;    /* the earliest that has the size */
    const struct tensor *target; /* for the last two kinds */
};

struct size_origin trace_size(struct tensor_axis place);

/* For a size that a layer made: a constant size of its input that caps it, as in a Slice, or that
 * is a factor of it, as in a Reshape. The tensor is NULL if there is none. */
struct tensor_axis constant_behind(struct tensor_axis place);

/* Whether the file itself gives this element of a small tensor, so that no input can change it. */
bool is_literal_element(const struct tensor *tensor, int64_t offset);

#endif
