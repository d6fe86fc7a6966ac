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
    const char *node;          /* the name of the one being read, or NULL */
};

/* Reports that something is not as PyTorch writes it. Returns false. */
PRINTF_LIKE(2, 3) bool pt2_malformed(struct pt2_reader *reader, const char *what, ...);

/* Parses terminated text, which messages call `what`. */
json_value *pt2_parse_json(struct pt2_reader *reader, const char *text, size_t length,
                           const char *what);

/* A copy that lasts as long as the model. */
static inline const char *pt2_keep(struct pt2_reader *reader, const char *text) {
    return arena_string(&reader->model->arena, text);
}

#endif
