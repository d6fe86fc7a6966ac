/* What the files that turn a config's JSON into plain data share. */
#ifndef FORMATS_CONFIG_READER_H
#define FORMATS_CONFIG_READER_H

#include "base/quote.h"
#include "formats/config/data.h"
#include "json/value.h"

#define AXES_KEY "dynamic_axes"
#define SHAPES_KEY "dynamic_shapes"

struct config_reader {
    struct reporter *reporter;
    struct arena *arena; /* a failure shows here */
    struct config *config;
};

static inline struct place at_json(const json_value *value) {
    return at_origin(json_origin(value));
}

/* tables.c */
bool is_json_axis_map(const json_value *value);
void read_axes_table(const struct config_reader *reader, const json_value *value,
                     struct config_table *table);
void read_shapes_table(const struct config_reader *reader, const json_value *value,
                       struct config_table *table);
const struct config_entry *read_input_shape(const struct config_reader *reader,
                                            const json_value *value, const char *name);

/* pairing.c: gives each of the config's inputs its entry of one of its tables. */
void pair_entries(const struct config_reader *reader, const struct config_table *table);

/* olive.c */
enum olive_exporter { EXPORTER_UNKNOWN, EXPORTER_LEGACY, EXPORTER_DYNAMO };

enum olive_exporter find_olive_exporter(const struct config_reader *reader,
                                        const json_value *document);

/* Warns if the export that the document sets up does not read the config's table. */
void check_olive_export(const struct config_reader *reader, const json_value *document);
void check_olive_cache(const struct config_reader *reader, const json_value *io_config);

/* Returns false if the document, which describes no inputs, is not Olive's. */
bool report_olive_without_inputs(struct reporter *reporter, const json_value *document);

#endif
