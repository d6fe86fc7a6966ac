/* Holds the spec of a config against the shapes that it was made from. */
#ifndef IMPORT_KNOWN_SHAPES_H
#define IMPORT_KNOWN_SHAPES_H

#include "formats/config/data.h"
#include "spec/spec.h"

#include <dynshape/inputs.h>

/* Of one tensor. Either may be NULL. */
struct known_shapes {
    const struct config_entry *stated; /* by the config */
    const dynshape_node *example;
};

/* One item for each tensor of the spec, in order; or none, for a source that is no config. */
struct shape_list {
    struct known_shapes *items;
    size_t count;
};

void note_shapes(struct shape_list *list, struct arena *arena, struct known_shapes shapes);

/* `example` may be NULL. */
dynshape_status check_known_shapes(const dynshape_spec *spec, const struct shape_list *list,
                                   struct source config, const dynshape_inputs *example,
                                   dynshape_findings *findings);

#endif
