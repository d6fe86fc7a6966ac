/* What a file says of a model: its arguments, its symbols, its conditions and, on request, its
 * layers. Readers in formats/ fill one in, and it knows nothing of specs. */
#ifndef GRAPH_MODEL_H
#define GRAPH_MODEL_H

#include "base/map.h"
#include "base/quote.h"
#include "base/report.h"
#include "graph/graph.h"

enum model_format { MODEL_ONNX, MODEL_PT2, MODEL_CONFIG };

enum argument_kind {
    ARGUMENT_DICT,
    ARGUMENT_LIST,
    ARGUMENT_LEAF,    /* `value` describes it: a tensor, a symbolic integer, a sequence */
    ARGUMENT_CONSTANT /* a non-tensor that the export fixed */
};

/* What a config says of an axis to which it gives neither a size nor a name. */
struct unnamed_axis {
    bool is_static;        /* at a size that is not recorded */
    struct interval range; /* of one that is not static */
};

struct argument {
    enum argument_kind kind;
    const char *name;              /* NULL in a list */
    const struct argument *parent; /* NULL at the top */
    size_t index;                  /* among its parent's children */
    struct argument **children;
    size_t child_count;
    const struct value *value;               /* among the graph's inputs, if there is a graph */
    const struct unnamed_axis *unnamed_axes; /* from a config: one for each axis; else NULL */
};

/* The expression's own range is all that its kind allows, never the stored one: a spec may go
 * beyond that, and nothing may have been simplified away on its account. */
struct model_symbol {
    const struct expr *expr;
    bool is_data_dependent; /* PyTorch's u0 and its like, unless an input has it */
};

/* Of a symbol or of an expression. */
struct stored_range {
    struct stored_axis of;
    struct interval range;
};

/* A guard that PyTorch checks before the model runs, or an assertion within it. */
struct stored_condition {
    const char *text;              /* for messages */
    const struct expr *condition;  /* NULL if it is not understood */
    const struct expr *is_defined; /* as in struct expr_reader */
    bool is_assertion;             /* the graph has a node for it too */
};

/* Start from {0} and model_start. It must not move. */
struct model {
    struct arena arena; /* holds everything below; a failure shows here */
    struct algebra algebra;
    enum model_format format;

    struct argument arguments; /* in the file's order; a dict, unless a config has a list */
    struct argument defaulted; /* ONNX inputs that may replace the weight of their name; only with
                                  the layers, and never among the graph's inputs */
    struct map symbols_by_name;
    struct model_symbol **symbols; /* in order of first mention */
    size_t symbol_count;
    struct stored_range *ranges;
    size_t range_count;
    bool has_torch_ranges; /* a minimum of 2 may then be assumed rather than required */
    struct stored_condition *conditions;
    size_t condition_count;
    bool stores_guards;        /* even if none: before PyTorch 2.9 they were dropped on saving */
    bool has_later_schema;     /* than the reader knows, so conditions may have been missed */
    const char *torch_version; /* such as "2.9.1+cpu", or NULL */

    const struct graph *graph; /* NULL unless the layers were asked for */
    size_t value_count;
    const char **output_names; /* one for each output; if NULL, the values' own names serve */
};

/* The public handle. */
struct dynshape_model {
    struct model model;
    const char *name;
};

/* How much of a file to read. */
enum model_depth { READ_INTERFACE, READ_LAYERS };

void model_start(struct model *model, enum model_format format);
void model_free(struct model *model);

/* The symbol of this name, made at its first mention with this range. NULL if memory runs out. */
struct model_symbol *model_symbol(struct model *model, const char *name, size_t length,
                                  struct interval range);

/* A zeroed value with the next index, or NULL. The name is not copied. */
struct value *model_value(struct model *model, const char *name);

/* A zeroed last child, or NULL. The name is not copied. */
struct argument *add_argument(struct model *model, struct argument *parent, enum argument_kind kind,
                              const char *name);

/* Appends the range of a symbol or an expression. A failure shows in the arena. */
void model_add_range(struct model *model, struct stored_axis of, struct interval range);

/* For messages: `batch.images[0]`, without the quotes or with them. */
struct quoted argument_path(const struct argument *argument);
struct quoted argument_name(const struct argument *argument);

#endif
