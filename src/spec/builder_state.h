/* The inside of a builder. */
#ifndef SPEC_BUILDER_STATE_H
#define SPEC_BUILDER_STATE_H

#include "spec/builder.h"
#include "spec/outline.h"

struct dynshape_builder {
    dynshape_status status; /* DYNSHAPE_INVALID stands for nesting too deep */
    dynshape_spec *spec;    /* NULL once finished */
    struct outline outline;
    struct map dims; /* name to declared_dim */
    bool is_in_outputs;
    dynshape_node *open;
    size_t depth;
    struct buffer text;
};

#endif
