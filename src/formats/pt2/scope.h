/* The values of one graph by name. A subgraph has names of its own, and takes all that it uses as
 * inputs. */
#ifndef FORMATS_PT2_SCOPE_H
#define FORMATS_PT2_SCOPE_H

#include "formats/pt2/reader.h"

/* A graph describes each of these in a table of its own. */
enum pt2_sort { PT2_TENSOR, PT2_INTEGER, PT2_BOOLEAN, PT2_FLOAT, PT2_SORTS };

struct pt2_scope {
    struct pt2_reader *reader;
    const json_value *body;
    struct map stored[PT2_SORTS]; /* the entries of the tables */
    struct map values;            /* those that are defined so far */
};

struct pt2_scope pt2_scope_of(struct pt2_reader *reader, const json_value *body);

/* Makes the value that the table describes under `name`, which is NULL if the file gives none. A
 * name is defined once, so that a small file cannot describe a huge model. */
struct value *pt2_define(struct pt2_scope *scope, enum pt2_sort sort, const char *name);

/* The value that is defined as `name` so far, which must be of `kind` unless that is UNSTATED. */
const struct value *pt2_use(struct pt2_scope *scope, enum value_kind kind, const char *name);

/* An Argument of PyTorch's schema that stands for one value. */
struct pt2_mention {
    bool is_named; /* else it is a constant, None, or something that no size goes through */
    enum pt2_sort sort;
    const char *name;
};

struct pt2_mention pt2_mention_in(const json_value *argument);

/* ELEMENT_UNKNOWN for a ScalarType that ONNX lacks, or that no size goes through. */
enum element_type pt2_element_type(const json_value *dtype);

#endif
