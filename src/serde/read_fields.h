/* What the readers of a spec's document and of its dims share. */
#ifndef SERDE_READ_FIELDS_H
#define SERDE_READ_FIELDS_H

#include "spec/outline.h"
#include "json/value.h"

struct reader {
    struct reporter *reporter;
    dynshape_spec *spec;
    struct outline *outline;
};

struct field {
    const json_value *value;
    bool is_repeated; /* so there is no telling which value was meant */
};

/* `dim` is the name of the dim that `value` is a field of, or NULL for a field of the document. */
struct place at_field(struct reporter *reporter, const char *dim, const json_value *value);

/* Fills `fields` in the order of `keys`. Returns whether every key was known. */
bool read_fields(struct reporter *reporter, const char *dim, const json_value *object,
                 const char *const *keys, struct field *fields);

void read_list(struct reader *reader, const char *dim, struct field field,
               struct declared_list *list);

#endif
