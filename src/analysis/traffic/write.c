/* Names the roots, and writes what the requests showed as a spec. */
#include "analysis/traffic/doubts.h"
#include "analysis/traffic/roots.h"
#include "analysis/traffic/traffic.h"
#include "base/identifier.h"
#include "spec/builder.h"

enum { LONGEST_STEM = 24 }; /* bytes */

struct writer {
    struct explanation explanation;
    dynshape_builder *builder;
    const char **names; /* for each root; NULL if no axis is that root or derived from it */
    struct map taken;   /* a name, to how often it was wanted */
    struct buffer text;
};

/* The nearest key that is more than a number, or else the argument's position. */
static void write_stem(struct buffer *out, const dynshape_node *node) {
    while (node->parent->parent && (!node->name || is_axis_key(node->name))) {
        node = node->parent;
    }
    if (!node->name) {
        buffer_format(out, "arg%zu", node->index);
        return;
    }
    make_identifier(out, node->name);
    if (out->length > LONGEST_STEM) {
        size_t length = LONGEST_STEM;
        while (((unsigned char)out->bytes[length] & 0xC0) == 0x80) {
            length--;
        }
        buffer_truncate(out, length);
    }
}

/* Whether one root leads every tensor of rank 2 or more. `*root` is SIZE_MAX until one is met. */
static bool find_leading_root(const struct writer *writer, const dynshape_node *node,
                              size_t *root) {
    for (size_t i = 0; i < dynshape_node_child_count(node); i++) {
        if (!find_leading_root(writer, node->children[i], root)) {
            return false;
        }
    }
    if (node->kind != DYNSHAPE_NODE_TENSOR || node->count < 2) {
        return true;
    }
    const struct affine *form = &writer->explanation.forms[node->slot];
    if (!affine_is_root(form) || (*root != SIZE_MAX && *root != form->terms[0].dim)) {
        return false;
    }
    *root = form->terms[0].dim;
    return true;
}

static void name_root(struct writer *writer, size_t root, const dynshape_node *node, size_t axis) {
    struct arena *arena = writer->explanation.arena;
    write_stem(&writer->text, node);
    buffer_format(&writer->text, "_dim%zu", axis);
    size_t *uses = map_get(&writer->taken, buffer_text(&writer->text));
    if (uses) {
        buffer_format(&writer->text, "_%zu", ++*uses);
    }
    writer->names[root] = arena_string(arena, buffer_text(&writer->text));
    if (!uses && writer->names[root] && (uses = ARENA_NEW(arena, size_t))) {
        *uses = 1;
        map_add(&writer->taken, arena, writer->names[root], uses);
    }
    buffer_truncate(&writer->text, 0);
}

static void name_roots(struct writer *writer, const dynshape_node *node, bool from_derived) {
    for (size_t i = 0; i < dynshape_node_child_count(node); i++) {
        name_roots(writer, node->children[i], from_derived);
    }
    for (size_t i = 0; node->kind == DYNSHAPE_NODE_TENSOR && i < node->count; i++) {
        const struct affine *form = &writer->explanation.forms[node->slot + i];
        if (form->count == 1 && !writer->names[form->terms[0].dim] &&
            (from_derived || affine_is_root(form))) {
            name_root(writer, form->terms[0].dim, node, i);
        }
    }
}

static void write_terms(struct writer *writer, const struct affine *form) {
    for (size_t i = 0; i < form->count; i++) {
        affine_write_term(&writer->text, i, form->terms[i].coefficient,
                          writer->names[form->terms[i].dim]);
    }
}

/* Among scalars alone, a hint would be read as an axis or as an axis map. */
static void write_scalar(struct writer *writer, const dynshape_node *node, bool is_among_scalars) {
    const struct interval values = writer->explanation.columns->items[node->slot].sizes;
    const bool is_ambiguous = is_among_scalars && (!node->name || is_axis_key(node->name));
    if (values.low >= 0 && values.low < values.high && !is_ambiguous) {
        dynshape_add_integer(writer->builder, node->name, DYNSHAPE_AXIS_DYNAMIC, values.low,
                             values.high);
    } else {
        dynshape_add_null(writer->builder, node->name);
    }
}

static void write_node(struct writer *writer, const dynshape_node *node) {
    const bool has_only_scalars =
        node->parent && node_is_container(node) && holds_only_scalars(node);
    builder_begin_like(writer->builder, node, node->name);
    for (size_t i = 0; i < node->count; i++) {
        if (node->kind == DYNSHAPE_NODE_TENSOR) {
            const struct affine *form = &writer->explanation.forms[node->slot + i];
            write_terms(writer, form);
            builder_add_written_form(writer->builder, &writer->text, form->count, form->constant);
        } else if (node_is_scalar(node->children[i])) {
            write_scalar(writer, node->children[i], has_only_scalars);
        } else {
            write_node(writer, node->children[i]);
        }
    }
    dynshape_end(writer->builder);
}

static void write_dims(struct writer *writer) {
    for (size_t i = 0; i < writer->explanation.root_count; i++) {
        const struct root *root = &writer->explanation.roots[i];
        if (writer->names[i]) {
            dynshape_add_dim(writer->builder, writer->names[i], root->range.low, root->range.high);
        }
        if (writer->names[i] && root->has_opt) {
            dynshape_set_dim_opt(writer->builder, writer->names[i], root->opt);
        }
    }
}

/* Whether a sum stayed short of what its roots allow by half of its narrowest term, or more. */
static bool is_capped(const struct explanation *explanation, const struct affine *sum,
                      int64_t greatest_seen) {
    int64_t greatest = sum->constant;
    int64_t narrowest = INT64_MAX;
    for (size_t i = 0; i < sum->count; i++) {
        const struct interval range = explanation->roots[sum->terms[i].dim].range;
        const int64_t width = sum->terms[i].coefficient * (range.high - range.low);
        greatest += sum->terms[i].coefficient * range.high; /* find_sums has shown that it fits */
        narrowest = width < narrowest ? width : narrowest;
    }
    return greatest - greatest_seen > narrowest / 2;
}

static void write_caps(struct writer *writer) {
    const struct explanation *explanation = &writer->explanation;
    for (size_t i = 0; i < explanation->columns->group_count; i++) {
        const size_t leader = explanation->columns->groups[i].leader;
        const struct affine *form = &explanation->forms[leader];
        const int64_t greatest = explanation->columns->items[leader].sizes.high;
        if (form->count > 1 && is_capped(explanation, form, greatest)) {
            write_terms(writer, form);
            buffer_string(&writer->text, " <= ");
            buffer_integer(&writer->text, greatest - form->constant);
            dynshape_add_constraint(writer->builder, buffer_text(&writer->text));
            buffer_truncate(&writer->text, 0);
        }
    }
}

/* Returns false if memory runs out. */
static bool write_spec(struct writer *writer, const dynshape_node *layout) {
    struct explanation *explanation = &writer->explanation;
    find_roots(explanation);
    if (!explanation->arena->failed) {
        find_sums(explanation);
    }
    writer->names = ARENA_ARRAY(explanation->arena, const char *, explanation->root_count);
    if (explanation->arena->failed) {
        return false;
    }
    size_t leading = SIZE_MAX;
    if (find_leading_root(writer, layout, &leading) && leading != SIZE_MAX) {
        writer->names[leading] = "batch";
    }
    name_roots(writer, layout, false);
    name_roots(writer, layout, true);
    if (explanation->arena->failed || writer->text.failed) {
        return false;
    }
    write_dims(writer);
    write_caps(writer);
    write_node(writer, layout);
    return !writer->text.failed;
}

static dynshape_status warn_of_log(const dynshape_traffic *traffic, dynshape_findings *findings) {
    struct reporter reporter;
    reporter_start(&reporter, findings, (struct source){.name = traffic->name});
    if (traffic->columns.requests == 1) {
        warn_of_array_of_requests(&reporter, traffic->layout);
    }
    if (!columns_have_hull(&traffic->columns)) {
        report(&reporter, RULE_LOSSY_CONVERSION, at_origin(0),
               "%zu sizes vary apart from each other, and sums are sought among %d at most",
               traffic->columns.group_count, MOST_HULL_COLUMNS);
        report_help(&reporter, "the spec accepts every request; write any sum into it yourself");
    }
    return reporter_finish(&reporter);
}

dynshape_status dynshape_traffic_spec(const dynshape_traffic *traffic, dynshape_findings *findings,
                                      dynshape_spec **spec) {
    if (spec) {
        *spec = NULL;
    }
    if (!traffic || !spec || (!traffic->has_failed && !traffic->layout)) {
        return DYNSHAPE_MISUSE;
    }
    struct arena scratch = {0};
    struct writer writer = {.explanation = {.columns = &traffic->columns, .arena = &scratch}};
    if (traffic->has_failed || warn_of_log(traffic, findings) != DYNSHAPE_OK ||
        dynshape_builder_new(&writer.builder) != DYNSHAPE_OK) {
        return DYNSHAPE_NO_MEMORY;
    }
    if (!write_spec(&writer, traffic->layout)) {
        builder_fail(writer.builder, DYNSHAPE_NO_MEMORY);
    }
    buffer_free(&writer.text);
    arena_free(&scratch);
    return builder_finish_derived(writer.builder, traffic->name, findings, spec);
}
