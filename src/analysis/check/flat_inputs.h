/* Pairs inputs that go by flat names, such as "past_0_key", with the nodes of a nested spec. */
#ifndef ANALYSIS_CHECK_FLAT_INPUTS_H
#define ANALYSIS_CHECK_FLAT_INPUTS_H

#include "spec/spec.h"

struct pairing {
    struct reporter *reporter; /* on the inputs */
    struct arena *scratch;
    bool is_draft;             /* which may leave arguments out */
    const dynshape_spec *spec; /* or the draft */
};

/* What the inputs have for a node of the spec: all of it, parts of it, or nothing. */
struct placed {
    const dynshape_node *given;
    struct placed *parts; /* one for each child of the node */
};

/* `partners` holds what the keys of `given`, the top of the inputs, pair with exactly. If any
 * other is a flat name, or is near one, this pairs the rest, reports every fault and returns
 * true. */
bool pair_flat_inputs(const struct pairing *pairing, const dynshape_node *given,
                      const dynshape_node **partners);

/* Turns the partners of the children of `given` around: one item for each child of `expected`.
 * NULL if memory runs out. */
struct placed *place_partners(struct arena *scratch, const dynshape_node *expected,
                              const dynshape_node *given, const dynshape_node **partners);

#endif
