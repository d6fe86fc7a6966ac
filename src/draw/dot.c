/* Graphviz: modules as clusters, and shapes on edges. */
#include "base/quote.h"
#include "base/text.h"
#include "draw/edges.h"
#include "draw/forms.h"

/* What is shown of a module. The lists are in the model's order. */
struct cluster {
    size_t members; /* layers of its own, and modules that hold any */
    const struct layer *first_layer;
    const struct module *first_child;
    const struct module *next_sibling;
};

struct picture {
    struct buffer *out;
    struct view *view;
    struct cluster *clusters;
    const struct layer **next_layers;
    struct buffer text;
};

/* Within quotes, Graphviz reads both backslashes and HTML's entities. */
static void write_literal(struct buffer *out, const char *text) {
    for (; *text; text++) {
        buffer_string(out, *text == '"' || *text == '\\' ? "\\" : "");
        buffer_char(out, *text);
        buffer_string(out, *text == '&' ? "amp;" : "");
    }
}

/* A module with one member gets no box, and lends its name to that member. */
static bool has_box(const struct picture *picture, const struct module *module) {
    return !module->parent || picture->clusters[module->index].members > 1;
}

/* A list's items repeat its name: "/down.0/down.0.1/Conv". */
static bool is_repeated(const struct module *module, const char *inner) {
    return take(&inner, module->name) && *inner == '.';
}

static void write_path(struct picture *picture, const struct module *module) {
    if (!has_box(picture, module->parent) && !is_repeated(module->parent, module->name)) {
        write_path(picture, module->parent);
        buffer_char(picture->out, '/');
    }
    write_literal(picture->out, escaped(module->name).text);
}

static const char *style_of(const struct layer *layer) {
    if (layer->state == STATE_FAILS) {
        return ", color=red, fillcolor=\"#ffd9d9\", fontcolor=\"#a00000\", penwidth=2.5";
    }
    if (layer->state == STATE_UNDECIDED) {
        return ", color=\"#c77700\", fillcolor=\"#ffeec2\", penwidth=2";
    }
    if (!layer->node) {
        return ", color=\"#3d8b55\", fillcolor=\"#dff3e4\"";
    }
    if (layer->quantized >= QUANTIZED_OPERATOR) {
        return ", color=\"#7a55b5\", fillcolor=\"#ebe2fa\"";
    }
    if (layer->weight_count) {
        return ", color=\"#3f72b5\", fillcolor=\"#dceafb\"";
    }
    return layer->is_main ? "" : ", color=\"#c4c9d0\", fontcolor=\"#6b7280\"";
}

static void write_layer(struct picture *picture, const struct layer *layer, size_t depth) {
    struct buffer *out = picture->out;
    buffer_format(out, "%*sn%zu [label=\"", (int)(2 * depth), "", layer->index);
    if (!has_box(picture, layer->module)) {
        write_path(picture, layer->module);
        buffer_string(out, ": ");
    }
    write_literal(out, escaped(layer->node ? layer->op : layer->name).text);
    if (layer->weight_count) {
        buffer_string(out, "\\n");
        write_count(out, layer->weight_count);
        buffer_string(out, layer->weight_count == 1 ? " weight" : " weights");
    }
    if (layer->state != STATE_FINE) {
        buffer_string(out, "\\n");
        write_literal(out, quote(layer->name).text);
        buffer_format(out, "\\n%s", layer_state_word(layer->state));
    }
    buffer_string(out, "\", tooltip=\"");
    write_literal(out, escaped(layer->name).text);
    buffer_format(out, "\"%s];\n", style_of(layer));
}

static void write_module(struct picture *picture, const struct module *module, size_t depth) {
    struct buffer *out = picture->out;
    const struct cluster *cluster = &picture->clusters[module->index];
    const bool is_boxed = module->parent && has_box(picture, module);
    const int indent = (int)(2 * depth);
    if (is_boxed) {
        buffer_format(out, "%*ssubgraph cluster_%zu {\n%*s  label=\"", indent, "", module->index,
                      indent, "");
        write_path(picture, module);
        buffer_format(out, "\"; labelloc=t; labeljust=r; fillcolor=\"%s\";\n",
                      depth % 2 ? "#f4f6f9" : "#fcfdfe");
    }
    for (const struct layer *layer = cluster->first_layer; layer;
         layer = picture->next_layers[layer->index]) {
        write_layer(picture, layer, depth + is_boxed);
    }
    for (const struct module *child = cluster->first_child; child;
         child = picture->clusters[child->index].next_sibling) {
        write_module(picture, child, depth + is_boxed);
    }
    if (is_boxed) {
        buffer_format(out, "%*s}\n", indent, "");
    }
}

static void gather_clusters(struct picture *picture) {
    const struct view *view = picture->view;
    for (size_t i = view->layer_count; i-- > 0;) {
        const struct layer *layer = view->layers[i];
        struct cluster *cluster = &picture->clusters[layer->module->index];
        if (is_shown(view, layer)) {
            picture->next_layers[i] = cluster->first_layer;
            cluster->first_layer = layer;
            cluster->members++;
        }
    }
    for (size_t i = view->module_count; i-- > 1;) {
        struct cluster *parent = &picture->clusters[view->modules[i]->parent->index];
        if (picture->clusters[i].members) {
            picture->clusters[i].next_sibling = parent->first_child;
            parent->first_child = view->modules[i];
            parent->members++;
        }
    }
}

static void write_edge(struct picture *picture, const struct edge *edge) {
    struct buffer *out = picture->out;
    buffer_format(out, "  n%zu -> n%zu [", edge->from->index, edge->to->index);
    if (edge->tensor) {
        buffer_truncate(&picture->text, 0);
        write_view_shape(&picture->text, edge->tensor);
        buffer_string(out, "label=\" ");
        write_literal(out, buffer_text(&picture->text));
        buffer_char(out, '"');
    } else {
        buffer_string(out, "style=dashed");
    }
    buffer_string(out, edge->to->state == STATE_FAILS ? ", color=red, fontcolor=\"#a00000\"];\n"
                                                      : "];\n");
}

void draw_dot(struct buffer *out, struct view *view) {
    struct picture picture = {
        .out = out,
        .view = view,
        .clusters = ARENA_ARRAY(&view->arena, struct cluster, view->module_count),
        .next_layers = ARENA_ARRAY(&view->arena, const struct layer *, view->layer_count)};
    const struct edges edges = find_edges(view);
    if (view->arena.failed) {
        return;
    }
    gather_clusters(&picture);
    buffer_string(
        out, "digraph model {\n"
             "  graph [fontname=Helvetica, fontsize=11, fontcolor=\"#4b5563\", color=\"#c4c9d0\",\n"
             "         style=\"rounded,filled\", ranksep=0.2, nodesep=0.3];\n"
             "  node [fontname=Helvetica, fontsize=11, shape=box, style=\"rounded,filled\",\n"
             "        color=\"#6b7280\", fillcolor=white, height=0.28, margin=\"0.12,0.04\"];\n"
             "  edge [fontname=Helvetica, fontsize=10, color=\"#6b7280\", arrowsize=0.6];\n");
    write_module(&picture, view->modules[0], 1);
    for (size_t i = 0; i < edges.count; i++) {
        write_edge(&picture, &edges.items[i]);
    }
    buffer_format(out, "  label=\"verify: %s\"; labelloc=t;\n}\n",
                  verdict_word(view->proof->verdict));
    view->arena.failed |= picture.text.failed;
    buffer_free(&picture.text);
}
