/* A config records too little to be a model by itself, so here the example inputs complete it. */
#ifndef IMPORT_CONFIG_H
#define IMPORT_CONFIG_H

#include "formats/config/data.h"
#include "import/importer.h"
#include "import/known_shapes.h"

/* Fills the importer's model from JSON, and notes the shapes that its spec must take. */
void model_from_config(struct importer *importer, const struct buffer *text,
                       struct shape_list *shapes);

/* Counts the inputs that share a fault, so that it is reported once. */
struct repeated_fault {
    const char *name; /* of the first */
    struct place place;
    size_t count;
};

struct config_import {
    struct importer *importer;
    const struct config *config;
    struct shape_list *shapes;
    struct map axes_by_name; /* a few names serve many axes, and each is parsed once */
    struct repeated_fault no_rank;
    struct repeated_fault tables_differ;
};

/* Where a new argument goes. */
struct slot {
    struct argument *parent;
    const char *key; /* NULL in a list */
};

/* config_input.c: adds a tensor, with no shape if its rank is not known. `example` may be NULL. */
void add_config_input(struct config_import *import, struct slot slot,
                      const struct config_input *input, const dynshape_node *example);
void report_repeated_faults(const struct config_import *import);

#endif
