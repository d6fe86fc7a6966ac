/* What the parts of the .pt2 reader share. */
#ifndef FORMATS_PT2_PT2_H
#define FORMATS_PT2_PT2_H

#include "formats/pt2/form.h"
#include "import/importer.h"
#include "json/value.h"

/* A guard that spells a longer key is not understood. */
enum { PT2_MAX_KEY_BYTES = 512 };

/* An argument as guards refer to it. */
struct pt2_argument {
    struct map children;    /* key, field name or decimal index to pt2_argument */
    struct pt2_form *sizes; /* of a tensor's axes */
    size_t rank;
    struct pt2_form *value; /* of an integer argument, else NULL */
};

struct pt2_graph {
    struct importer *importer;
    struct pt2_algebra algebra;
    struct pt2_argument arguments; /* by name */
    struct pt2_argument leaves;    /* by position, flattened */
};

/* graph.c: reads the graph's JSON, which is terminated and may be altered. Needs no zip. */
void read_pt2_graph(struct importer *importer, char *text, size_t length);

/* graph.c: parses terminated text, or returns NULL having reported that `what` is faulty. */
json_value *pt2_parse_json(struct importer *importer, const char *text, size_t length,
                           const char *what);

/* graph.c: reports that `what` is not as PyTorch writes it. Returns false. */
bool pt2_malformed(struct importer *importer, const char *what);

/* arguments.c: describes the arguments of a "graph_module". Returns whether it could. */
bool pt2_read_arguments(struct pt2_graph *graph, const json_value *module);

/* leaves.c: a reader of the tensors and scalars that the arguments are flattened into. */
struct pt2_leaves {
    struct pt2_graph *graph;
    const json_value *next_input;
    struct map tensors;
    struct map integers;
    struct map taken;
    struct pt2_integer *dynamic_integers;
    size_t dynamic_integer_count;
};

void pt2_leaves_start(struct pt2_leaves *leaves, struct pt2_graph *graph, const json_value *module);

/* Describes the next leaf under `name`, which is NULL in a list. Messages call it `path`. */
bool pt2_read_leaf(struct pt2_leaves *leaves, const char *name, const char *path,
                   struct pt2_argument *argument);
bool pt2_leaves_finish(struct pt2_leaves *leaves);

/* srepr.c: these append the infix form of sympy's srepr, or return false if it has none. */
bool pt2_srepr_to_infix(const char *srepr, struct buffer *infix);
bool pt2_srepr_to_condition(const char *srepr, struct buffer *infix);

/* guards.c: whether a guard, in Python, is on the inputs and may fail for some that the spec
 * accepts. */
bool pt2_guard_is_lost(struct pt2_graph *graph, const char *guard);

#endif
