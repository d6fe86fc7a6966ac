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
};

/* `examples` is zeroed, and `inputs` may be NULL. A failure shows in the arena. */
void index_examples(struct examples *examples, struct arena *arena, const dynshape_inputs *inputs);

/* The tensor, or NULL. */
const dynshape_node *find_example(const struct examples *examples, const char *name);

#endif
