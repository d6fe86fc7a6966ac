/* What an Olive, dynamic_axes or dynamic_shapes config says, as plain data. */
#ifndef FORMATS_CONFIG_DATA_H
#define FORMATS_CONFIG_DATA_H

#include "base/map.h"
#include "base/report.h"

enum config_axis_kind {
    CONFIG_AXIS_UNSTATED,
    CONFIG_AXIS_SIZE,
    CONFIG_AXIS_ANY,      /* a negative size */
    CONFIG_AXIS_NAMED,    /* by any text */
    CONFIG_AXIS_NUMBERED, /* only listed by its number, so `name` is made up */
};

struct config_axis {
    enum config_axis_kind kind;
    int64_t index;      /* as written, so it may count from the end or lie outside the tensor */
    struct place place; /* of the index */
    int64_t size;
    const char *name;
    bool has_range;
    int64_t min;
    int64_t max; /* INT64_MAX for no bound */
};

/* An entry of a table, or a shape. An entry of dynamic_shapes may hold others instead of axes, and
 * [["n", 2, 8]] has both: it is one axis with a range, or a list of one tensor. */
struct config_entry {
    const char *key;  /* NULL in a list */
    const char *name; /* flat, as in "past_0_1" */
    origin_t origin;
    bool is_tensor;
    bool is_list; /* a tensor's axes are all there, in order; or the children have no keys */
    struct config_axis *axes;
    size_t axis_count;
    struct config_entry *children;
    size_t child_count;
};

/* One of "input_names". Any of its entries may be NULL. */
struct config_input {
    const char *name;
    const struct config_entry *shape;
    const struct config_entry *axes;       /* from the table that the exporter reads */
    const struct config_entry *other_axes; /* from the other one */
};

struct config_table {
    const char *key;
    bool is_nested; /* dynamic_shapes, which follows the arguments and has no outputs */
    struct config_entry root;
};

struct config {
    struct config_table table;
    struct config_table other_table; /* its key is NULL unless the config has both */
    struct config_input *inputs;     /* none if the config does not list them */
    size_t input_count;
    struct map outputs;
};

/* Returns whether `config`, which is zeroed, was filled without a fault. It lives in `arena`.
 * {"x": [0, 2]} is taken for dynamic_axes only if `has_shapes` says that shapes come from
 * elsewhere. */
bool parse_config(struct reporter *reporter, struct arena *arena, const char *bytes, size_t length,
                  bool has_shapes, struct config *config);

/* Appends a child's key, or its index if the key is NULL, to a flat name, which is empty at the
 * top. */
void extend_flat_name(struct buffer *name, const char *key, size_t index);

/* The value for an exported input's name in a map of flat names, or NULL. It finds
 * "past.0.key" under that name, "past_0_key" or "past_0_0". */
void *find_by_flat_name(const struct map *map, struct arena *arena, const char *name);

/* Whether the entry, which may be NULL, says anything of an axis. */
bool entry_states_axes(const struct config_entry *entry);

/* Warns, if anything is lost, that no input takes the entry's axes. */
void report_unused_entry(struct reporter *reporter, const struct config *config,
                         const struct config_table *table, const struct config_entry *entry);

#endif
