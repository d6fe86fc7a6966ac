/* Olive configs and dynamic_axes. */
#ifndef INTEROP_CONFIG_H
#define INTEROP_CONFIG_H

#include "interop/importer.h"
#include "json/value.h"

/* Reads the bytes of a JSON file. */
void read_config(struct importer *importer, const char *bytes, size_t length);

/* One input, as a config describes it. Either JSON value may be NULL. */
struct config_input {
    const char *name;
    const json_value *axes;
    bool lists_axis_numbers; /* an array in `axes` does, as in dynamic_axes; else it holds axes */
    const json_value *shape;
    const dynshape_node *example; /* or NULL */
};

/* config_input.c */
void add_config_input(struct importer *importer, const struct config_input *input);
bool is_json_axis_map(const json_value *value);
bool is_ranged_axis(const json_value *value); /* ["batch", 1, 8] */

#endif
