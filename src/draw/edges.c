#include "draw/edges.h"

struct vertex {
    size_t leader; /* of the layers that the edges so far join */
    size_t members;
    bool has_edge_in;
    bool is_visited;
    const struct layer *anchor; /* of a hidden layer: the first shown one that it depends on */
};

struct finder {
    struct view *view;
    struct edges edges;
    struct vertex *vertices;
    const struct layer **last_users; /* by tensor, so that x + x has one edge */
    const struct layer **stack;
};

static size_t leader_of(struct vertex *vertices, size_t index) {
    while (vertices[index].leader != index) {
        index = vertices[index].leader = vertices[vertices[index].leader].leader;
    }
    return index;
}

static void add_edge(struct finder *finder, struct edge edge) {
    struct edge *items =
        arena_grow(&finder->view->arena, finder->edges.items, finder->edges.count, sizeof edge);
    if (items) {
        items[finder->edges.count++] = edge;
        finder->edges.items = items;
    }
    struct vertex *vertices = finder->vertices;
    const size_t a = leader_of(vertices, edge.from->index);
    const size_t b = leader_of(vertices, edge.to->index);
    const size_t larger = vertices[a].members > vertices[b].members ? a : b;
    vertices[larger].members =
        a == b ? vertices[a].members : vertices[a].members + vertices[b].members;
    vertices[a].leader = vertices[b].leader = larger;
    vertices[edge.to->index].has_edge_in = true;
}

static void add_edge_if_needed(struct finder *finder, struct edge edge) {
    struct vertex *vertices = finder->vertices;
    if (edge.from &&
        (!vertices[edge.to->index].has_edge_in ||
         leader_of(vertices, edge.from->index) != leader_of(vertices, edge.to->index))) {
        add_edge(finder, edge);
    }
}

static const struct layer *maker_of(const struct view_tensor *tensor) {
    return tensor ? outermost(tensor)->producer : NULL;
}

static void add_direct_edge(struct finder *finder, const struct view_tensor *tensor,
                            const struct layer *to) {
    const struct layer *from = maker_of(tensor);
    if (from && is_shown(finder->view, from) && finder->last_users[tensor->index] != to) {
        finder->last_users[tensor->index] = to;
        add_edge(finder, (struct edge){from, to, outermost(tensor)});
    }
}

/* Each hidden layer is searched once. Whoever comes later takes its anchor, which by then is joined
 * to all else behind it. */
static void add_indirect_edges(struct finder *finder, const struct view_tensor *tensor,
                               const struct layer *to) {
    const struct layer *first = maker_of(tensor);
    if (!first) {
        return;
    }
    if (is_shown(finder->view, first)) {
        add_edge_if_needed(finder, (struct edge){first, to, outermost(tensor)});
        return;
    }
    add_edge_if_needed(finder, (struct edge){finder->vertices[first->index].anchor, to, NULL});
    size_t height = !finder->vertices[first->index].is_visited;
    finder->vertices[first->index].is_visited = true;
    finder->stack[0] = first;
    while (height) {
        const struct layer *hidden = finder->stack[--height];
        for (size_t i = 0; i < hidden->operand_count; i++) {
            const struct layer *from = maker_of(hidden->operands[i].tensor);
            struct vertex *vertex = from ? &finder->vertices[from->index] : NULL;
            if (vertex) {
                add_edge_if_needed(finder, (struct edge){vertex->anchor, to, NULL});
            }
            if (vertex && !vertex->is_visited && !is_shown(finder->view, from)) {
                vertex->is_visited = true;
                finder->stack[height++] = from;
            }
        }
    }
}

typedef void edge_adder(struct finder *finder, const struct view_tensor *tensor,
                        const struct layer *to);

/* A layer with bodies is drawn where their results meet, so what it passes to them comes last. */
static void add_edges_to(struct finder *finder, const struct layer *layer, edge_adder *add) {
    for (size_t i = 0; i < layer->body_count; i++) {
        for (size_t j = 0; j < layer->bodies[i].graph->output_count; j++) {
            add(finder, layer->bodies[i].results[j], layer);
        }
    }
    for (size_t i = 0; i < layer->operand_count; i++) {
        if (!layer->operands[i].is_passed_on || add == add_indirect_edges) {
            add(finder, layer->operands[i].tensor, layer);
        }
    }
}

static void start_vertex(struct finder *finder, const struct layer *layer) {
    const struct layer *anchor = is_shown(finder->view, layer) ? layer : NULL;
    for (size_t i = 0; i < layer->operand_count && !anchor; i++) {
        const struct layer *from = maker_of(layer->operands[i].tensor);
        anchor = from ? finder->vertices[from->index].anchor : NULL;
    }
    finder->vertices[layer->index] =
        (struct vertex){.leader = layer->index, .members = 1, .anchor = anchor};
}

struct edges find_edges(struct view *view) {
    struct finder finder = {
        .view = view,
        .vertices = ARENA_ARRAY(&view->arena, struct vertex, view->layer_count),
        .last_users = ARENA_ARRAY(&view->arena, const struct layer *, view->tensor_count),
        .stack = ARENA_ARRAY(&view->arena, const struct layer *, view->layer_count)};
    if (view->arena.failed) {
        return finder.edges;
    }
    for (size_t i = 0; i < view->layer_count; i++) {
        start_vertex(&finder, view->layers[i]);
    }
    edge_adder *const passes[] = {add_direct_edge, add_indirect_edges};
    for (size_t pass = 0; pass < COUNT_OF(passes); pass++) {
        for (size_t i = 0; i < view->layer_count; i++) {
            if (is_shown(view, view->layers[i])) {
                add_edges_to(&finder, view->layers[i], passes[pass]);
            }
        }
    }
    return finder.edges;
}
