/* Samples as requests to one model: a flat dict under the names of its inputs. */
#ifndef ANALYSIS_SAMPLE_REQUEST_H
#define ANALYSIS_SAMPLE_REQUEST_H

#include "analysis/sample/space.h"
#include "analysis/verify/pairing/pairing.h"

struct request_input {
    const char *name;
    const dynshape_node *node; /* what the spec has for it, which may be a null above it */
    const char *text;          /* its JSON, or NULL if that is the node's */
};

struct request {
    struct request_input *inputs; /* in the model's order */
    size_t count;
};

/* What the model says of each slot. Sizes that it rules out are reported. NULL if `arena` fails. */
const struct slot_in_model *slots_in_model(const struct input_pairing *pairing,
                                           const dynshape_spec *spec, struct reporter *reporter,
                                           struct arena *arena);

/* The result does not refer to the model. An input that can be given no shape is reported. */
struct request plan_request(const struct model *model, const struct input_pairing *pairing,
                            const struct sample_space *space, struct reporter *reporter,
                            struct arena *arena);

/* Whether the input is that top-level argument, or lies in it. */
bool request_input_is_in(const struct request_input *input, const dynshape_node *argument);

#endif
