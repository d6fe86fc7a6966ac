/* The tensors of the example inputs, by the flat names that ONNX and configs use. */
#ifndef IMPORT_EXAMPLES_H
#define IMPORT_EXAMPLES_H

#include "base/map.h"

#include <dynshape/inputs.h>

struct named_example {
    const char *name; /* as in "past_0_1" */
    const dynshape_node *tensor;
};

struct examples {
    struct named_example *items; /* in order */
    size_t count;
    struct map by_name; /* of items */
    struct map respelt; /* the tensors at the top, by torch.onnx's spelling of their keys */
};

/* `examples` is zeroed, and `inputs` may be NULL. A failure shows in the arena. */
void index_examples(struct examples *examples, struct arena *arena, const dynshape_inputs *inputs);

/* The tensor, or NULL. */
const dynshape_node *find_example(const struct examples *examples, const char *name);

/* A tensor at the top whose key is `name`, or else the only one that torch.onnx would spell alike,
 * as it does "past.0.Key" and "past_0_key". NULL if there is none. */
const dynshape_node *find_respelt_example(const struct examples *examples, struct arena *arena,
                                          const char *name);

#endif
