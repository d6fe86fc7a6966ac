/* Lays each request over the first, and passes its sizes on as a row. */
#include "analysis/traffic/traffic.h"

#include "analysis/check/pairing.h"
#include "analysis/traffic/doubts.h"
#include "serde/load.h"
#include "json/source.h"

#include <stdlib.h>

#define ONE_STRUCTURE_HELP                                                                         \
    "a spec has one structure and one rank for each tensor; give each kind of request its own log"

dynshape_status dynshape_traffic_new(dynshape_traffic **traffic) {
    if (!traffic) {
        return DYNSHAPE_MISUSE;
    }
    *traffic = calloc(1, sizeof **traffic);
    return *traffic ? DYNSHAPE_OK : DYNSHAPE_NO_MEMORY;
}

void dynshape_traffic_free(dynshape_traffic *traffic) {
    if (traffic) {
        columns_free(&traffic->columns);
        arena_free(&traffic->arena);
        free(traffic);
    }
}

static void add_finder(dynshape_traffic *traffic, dynshape_node *dict) {
    struct child_finder *finders =
        arena_grow(&traffic->arena, traffic->finders, traffic->finder_count, sizeof *finders);
    if (finders) {
        dict->slot = traffic->finder_count++;
        finders[dict->slot] = (struct child_finder){.dict = dict, .scratch = &traffic->arena};
        traffic->finders = finders;
    }
}

static dynshape_node *copy_layout(dynshape_traffic *traffic, const dynshape_node *node,
                                  const dynshape_node *parent, size_t *column_count) {
    struct arena *arena = &traffic->arena;
    dynshape_node *copy = ARENA_NEW(arena, dynshape_node);
    if (!copy) {
        return NULL;
    }
    *copy = (dynshape_node){.kind = node->kind,
                            .name = node->name ? arena_string(arena, node->name) : NULL,
                            .parent = parent,
                            .index = node->index,
                            .count = node->count,
                            .slot = *column_count};
    if (!node_is_container(node)) {
        copy->axes = ARENA_ARRAY(arena, dynshape_axis, node->count); /* messages look at them */
        *column_count += node_is_scalar(node) ? 1 : node->count;
        return copy;
    }
    if (node->kind == DYNSHAPE_NODE_DICT) {
        add_finder(traffic, copy);
    }
    copy->children = ARENA_ARRAY(arena, dynshape_node *, node->count);
    for (size_t i = 0; copy->children && i < node->count; i++) {
        copy->children[i] = copy_layout(traffic, node->children[i], copy, column_count);
    }
    return copy;
}

static void mark_scalars(struct columns *columns, const dynshape_node *node) {
    if (node_is_scalar(node)) {
        columns->items[node->slot].is_integer = true;
    }
    for (size_t i = 0; i < dynshape_node_child_count(node); i++) {
        mark_scalars(columns, node->children[i]);
    }
}

static bool adopt_layout(dynshape_traffic *traffic, const dynshape_inputs *request, size_t line) {
    size_t count = 0;
    traffic->first_line = line;
    traffic->name =
        request->source.name ? arena_string(&traffic->arena, request->source.name) : NULL;
    traffic->layout = copy_layout(traffic, request->tree, NULL, &count);
    traffic->row = ARENA_ARRAY(&traffic->arena, int64_t, count);
    if (!columns_start(&traffic->columns, &traffic->arena, count)) {
        return false;
    }
    mark_scalars(&traffic->columns, traffic->layout);
    return true;
}

struct reading {
    dynshape_traffic *traffic;
    struct reporter *reporter;
    size_t line;
};

static struct quoted describe(const dynshape_node *node) {
    return node->kind == DYNSHAPE_NODE_NULL ? escaped("given no shape") : node_description(node);
}

static void report_other_kind(const struct reading *reading, const dynshape_node *first,
                              const dynshape_node *given) {
    const bool are_tensors = first->kind == DYNSHAPE_NODE_TENSOR && given->kind == first->kind;
    report(reading->reporter, are_tensors ? RULE_RANK_MISMATCH : RULE_STRUCTURE_MISMATCH,
           at_node(reading->reporter, given), "%s is %s on line %zu, but %s on line %zu",
           node_name(given).text, describe(given).text, reading->line, describe(first).text,
           reading->traffic->first_line);
    report_help(reading->reporter, ONE_STRUCTURE_HELP);
}

static void report_lone_key(const struct reading *reading, struct place place,
                            const dynshape_node *child, size_t line_with, size_t line_without) {
    report(reading->reporter, RULE_STRUCTURE_MISMATCH, place,
           "%s is on line %zu, but not on line %zu", node_name(child).text, line_with,
           line_without);
    report_help(reading->reporter, ONE_STRUCTURE_HELP);
}

static void report_missing_key(const struct reading *reading, const dynshape_node *first,
                               const dynshape_node *given) {
    struct arena scratch = {0};
    struct child_finder finder = {.dict = given, .scratch = &scratch};
    size_t i = 0;
    while (i + 1 < first->count && find_child(&finder, first->children[i]->name, i)) {
        i++;
    }
    report_lone_key(reading, at_node(reading->reporter, given), first->children[i],
                    reading->traffic->first_line, reading->line);
    reading->reporter->out_of_memory |= scratch.failed;
    arena_free(&scratch);
}

static bool read_node(const struct reading *reading, const dynshape_node *first,
                      const dynshape_node *given);

static bool read_dict(const struct reading *reading, const dynshape_node *first,
                      const dynshape_node *given) {
    for (size_t i = 0; i < given->count; i++) {
        const dynshape_node *child = given->children[i];
        const dynshape_node *partner =
            find_child(&reading->traffic->finders[first->slot], child->name, i);
        if (!partner) {
            report_lone_key(reading, at_key(at_node(reading->reporter, child)), child,
                            reading->line, reading->traffic->first_line);
        }
        if (!partner || !read_node(reading, partner, child)) {
            return false;
        }
    }
    if (given->count < first->count) {
        report_missing_key(reading, first, given);
    }
    return given->count == first->count;
}

/* Returns false, having reported the first difference, unless the two have one structure. */
static bool read_node(const struct reading *reading, const dynshape_node *first,
                      const dynshape_node *given) {
    int64_t *row = reading->traffic->row;
    if (node_is_scalar(first) && node_is_scalar(given)) {
        row[first->slot] = given->count ? given->axes[0].form.constant : -1;
        return true;
    }
    if (first->kind == DYNSHAPE_NODE_DICT && given->kind == DYNSHAPE_NODE_DICT) {
        return read_dict(reading, first, given);
    }
    if (first->kind != given->kind || first->count != given->count) {
        report_other_kind(reading, first, given);
        return false;
    }
    for (size_t i = 0; i < given->count; i++) {
        if (given->kind == DYNSHAPE_NODE_TENSOR) {
            row[first->slot + i] = given->axes[i].form.constant;
        } else if (!read_node(reading, first->children[i], given->children[i])) {
            return false;
        }
    }
    return true;
}

dynshape_status dynshape_traffic_add(dynshape_traffic *traffic, const dynshape_inputs *request,
                                     size_t line, dynshape_findings *findings) {
    if (!traffic || !request) {
        return DYNSHAPE_MISUSE;
    }
    struct reporter reporter;
    reporter_start(&reporter, findings, request->source);
    const struct reading reading = {traffic, &reporter, line};
    if (!traffic->has_failed && !traffic->layout &&
        report_spec_as_inputs(&reporter, NULL, request->tree)) {
        return source_finish(&reporter);
    }
    if (!traffic->layout) {
        warn_of_misspelt_shape(&reporter, request->tree);
    }
    traffic->has_failed = traffic->has_failed ||
                          (!traffic->layout && !adopt_layout(traffic, request, line)) ||
                          (read_node(&reading, traffic->layout, request->tree) &&
                           !columns_add(&traffic->columns, traffic->row)) ||
                          traffic->arena.failed;
    reporter.out_of_memory |= traffic->has_failed;
    return source_finish(&reporter);
}
