/* Makes a graph out of nodes that name their inputs and outputs, and that come in any order. */
#ifndef GRAPH_LINK_H
#define GRAPH_LINK_H

#include "base/quote.h"
#include "graph/model.h"

#define DAMAGED_GRAPH_HELP "export the model again, or mend the step that edited its graph"

/* Among a node's inputs and outputs, an empty name is one that is left out. */
struct names {
    const char **items;
    size_t count;
};

struct values {
    struct value **items;
    size_t count;
};

struct unlinked_node {
    struct node *node; /* whole but for its inputs and outputs */
    struct names inputs;
    struct names outputs;
    struct unlinked_graph *subgraphs; /* which nest at most MAX_GRAPH_DEPTH deep */
    size_t subgraph_count;
};

struct unlinked_graph {
    struct graph *graph; /* to be filled in */
    const struct value **inputs;
    size_t input_count;
    struct values weights; /* each replaces an input or an earlier weight of its name */
    struct unlinked_node *nodes;
    size_t node_count;
    struct names outputs;
    struct values declarations; /* of types and shapes, for the nodes' outputs of those names */
};

/* Links the subgraphs too, in which a name of their own hides one from outside. The names of nodes'
 * outputs must last as long as the model. Returns false after a bad-model finding, or after a
 * failure of `scratch` or of the model's arena. */
bool link_graph(struct model *model, struct arena *scratch, struct reporter *reporter,
                const struct unlinked_graph *graph);

struct node_label {
    char text[2 * QUOTE_BYTES + 32];
};

/* For messages: `Conv "/down/Conv"`, or `the Conv that gives "y"` if it has no name. */
struct node_label label_of_unlinked(const struct unlinked_node *node);

#endif
