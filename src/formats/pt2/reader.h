/* What the readers of a program's parts share. Each returns false or NULL after a fault, which it
 * has reported, or when memory runs out, which shows in one of the two arenas. */
#ifndef FORMATS_PT2_READER_H
#define FORMATS_PT2_READER_H

#include "graph/model.h"
#include "json/value.h"

/* "in_spec" spends two levels of JSON on each level of the arguments. */
enum { PT2_MAX_TREE_DEPTH = 128, PT2_MAX_JSON_DEPTH = 2 * PT2_MAX_TREE_DEPTH + 8 };

struct pt2_reader {
    struct reporter *reporter;
    struct model *model;
    const char *text;          /* of the program */
    struct arena scratch;      /* for what the model does not keep */
    struct map sizes_by_srepr; /* a graph repeats a few sizes many times */
    bool is_past_arguments;    /* so that no input holds a symbol that is new */
    bool is_malformed;
    const char *node;  /* the name of the one being read, or NULL */
    size_t node_count; /* with those of subgraphs */
};

/* Reports that something is not as PyTorch writes it, unless a cause has been reported already.
 * Returns false. */
PRINTF_LIKE(2, 3) bool pt2_malformed(struct pt2_reader *reader, const char *what, ...);

/* Parses terminated text, which messages call `what`. */
json_value *pt2_parse_json(struct pt2_reader *reader, const char *text, size_t length,
                           const char *what);

/* The member of an object that must be an array. */
const json_value *pt2_array(struct pt2_reader *reader, const json_value *object, const char *key);

/* Where a value of the program is spelt. */
static inline const char *pt2_token_of(const struct pt2_reader *reader, const json_value *value) {
    return reader->text + offset_of_origin(json_origin(value));
}

/* A copy that lasts as long as the model. */
static inline const char *pt2_keep(struct pt2_reader *reader, const char *text) {
    return arena_string(&reader->model->arena, text);
}

/* Such as "3" or "arg_3". The model keeps it. */
const char *pt2_position_name(struct pt2_reader *reader, const char *prefix, size_t position);

/* Grows one of the model's lists of values. */
bool pt2_append(struct pt2_reader *reader, const struct value ***values, size_t *count,
                const struct value *value);

#endif
