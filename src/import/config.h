/* From an Olive, dynamic_axes or dynamic_shapes config to a spec. */
#ifndef IMPORT_CONFIG_H
#define IMPORT_CONFIG_H

#include "formats/config/data.h"
#include "import/importer.h"

/* Reads the bytes of a JSON file. */
void read_config(struct importer *importer, const char *bytes, size_t length);

/* Counts the inputs that share a fault, so that it is reported once. */
struct repeated_fault {
    const char *name; /* of the first */
    struct place place;
    size_t count;
};

struct config_import {
    struct importer *importer;
    const struct config *config;
    struct repeated_fault no_rank;
    struct repeated_fault tables_differ;
};

/* config_input.c: adds a tensor, or null if nothing is known of it. `example` may be NULL. */
void add_config_input(struct config_import *import, const char *key,
                      const struct config_input *input, const dynshape_node *example);
void report_repeated_faults(const struct config_import *import);

#endif
