/* The edges between the layers that are shown. */
#ifndef DRAW_EDGES_H
#define DRAW_EDGES_H

#include "draw/view.h"

struct edge {
    const struct layer *from;
    const struct layer *to;
    const struct view_tensor *tensor; /* NULL if it stands for layers that are left out */
};

struct edges {
    struct edge *items;
    size_t count;
};

/* Layers that are joined in the model stay joined, whatever is left out between them. A failure
 * shows in the view's arena. */
struct edges find_edges(struct view *view);

#endif
