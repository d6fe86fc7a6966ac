/* Collects a description. builder_finish.c judges it. */
#include "base/utf8.h"
#include "spec/builder_state.h"
#include "spec/hint.h"

#include <stdlib.h>

dynshape_status dynshape_builder_new(dynshape_builder **builder) {
    if (!builder) {
        return DYNSHAPE_MISUSE;
    }
    dynshape_spec *spec = spec_new();
    *builder = spec ? calloc(1, sizeof **builder) : NULL;
    if (!*builder) {
        dynshape_spec_free(spec);
        return DYNSHAPE_NO_MEMORY;
    }
    (*builder)->spec = spec;
    (*builder)->outline.kind = OUTLINE_BUILT;
    return DYNSHAPE_OK;
}

void dynshape_builder_free(dynshape_builder *builder) {
    if (builder) {
        dynshape_spec_free(builder->spec);
        arena_free(&builder->outline.scratch);
        buffer_free(&builder->text);
        free(builder);
    }
}

void builder_fail(dynshape_builder *builder, dynshape_status status) {
    if (builder && builder->status == DYNSHAPE_OK) {
        builder->status = status;
    }
}

dynshape_status builder_status(const dynshape_builder *builder) {
    return builder->status;
}

/* Returns whether the builder is still sound, having failed it unless the condition holds. */
static bool require(dynshape_builder *builder, bool condition, dynshape_status otherwise) {
    if (!condition) {
        builder_fail(builder, otherwise);
    }
    return condition && builder && builder->status == DYNSHAPE_OK;
}

static bool is_working(dynshape_builder *builder) {
    return require(builder, builder && builder->spec, DYNSHAPE_MISUSE);
}

static bool is_text(const char *text) {
    return text && utf8_is_valid_name(text);
}

void dynshape_add_dim(dynshape_builder *builder, const char *name, int64_t min, int64_t max) {
    if (!is_working(builder) || !require(builder, is_text(name), DYNSHAPE_MISUSE)) {
        return;
    }
    struct outline *outline = &builder->outline;
    struct dim dim = {.range = interval_of_range((dynshape_range){min, max}),
                      .has_max = max != DYNSHAPE_UNBOUNDED};
    const struct declared_dim *twin = map_get(&builder->dims, name);
    if (twin && twin->dim.range.low == min && dim_range(&twin->dim).max == max) {
        return;
    }
    dim.name = arena_string(&builder->spec->arena, name);
    struct declared_dim *declared = ARENA_NEW(&outline->scratch, struct declared_dim);
    struct declared_dim **dims = arena_grow(&outline->scratch, outline->dims, outline->dim_count,
                                            sizeof(struct declared_dim *));
    if (require(builder, dim.name && declared && dims, DYNSHAPE_NO_MEMORY)) {
        declared->dim = dim;
        dims[outline->dim_count++] = declared;
        outline->dims = dims;
        map_add(&builder->dims, &outline->scratch, dim.name, declared);
    }
}

static dynshape_node **top_of(const dynshape_builder *builder) {
    return builder->is_in_outputs ? &builder->spec->outputs : &builder->spec->tree;
}

static bool can_hold(const dynshape_builder *builder, dynshape_node_kind kind, const char *name) {
    const dynshape_node *parent = builder->open;
    if (!parent) {
        return !*top_of(builder) && !name && kind != DYNSHAPE_NODE_TENSOR &&
               kind != DYNSHAPE_NODE_INTEGER;
    }
    return parent->kind == DYNSHAPE_NODE_DICT ? is_text(name)
                                              : parent->kind == DYNSHAPE_NODE_LIST && !name;
}

static void begin(dynshape_builder *builder, dynshape_node_kind kind, const char *name) {
    const bool nests = kind != DYNSHAPE_NODE_NULL && kind != DYNSHAPE_NODE_INTEGER;
    if (!is_working(builder) || !require(builder, can_hold(builder, kind, name), DYNSHAPE_MISUSE) ||
        !require(builder, !nests || builder->depth + 1 < MAX_NESTING, DYNSHAPE_INVALID)) {
        return;
    }
    struct arena *arena = &builder->spec->arena;
    dynshape_node *parent = builder->open;
    dynshape_node *node = ARENA_NEW(arena, dynshape_node);
    const char *kept_name = name ? arena_string(arena, name) : NULL;
    dynshape_node **siblings =
        parent ? arena_grow(arena, parent->children, parent->count, sizeof(dynshape_node *)) : NULL;
    if (!require(builder, node && !arena->failed, DYNSHAPE_NO_MEMORY)) {
        return;
    }
    *node = (dynshape_node){.kind = (uint8_t)kind, .name = kept_name, .parent = parent};
    if (siblings) {
        node->index = parent->count++;
        siblings[node->index] = node;
        parent->children = siblings;
    } else {
        node->name = builder->is_in_outputs ? OUTPUTS_KEY : TREE_KEY;
        *top_of(builder) = node;
    }
    builder->open = node;
    builder->depth++;
}

void dynshape_begin_dict(dynshape_builder *builder, const char *name) {
    begin(builder, DYNSHAPE_NODE_DICT, name);
}

void dynshape_begin_list(dynshape_builder *builder, const char *name) {
    begin(builder, DYNSHAPE_NODE_LIST, name);
}

void dynshape_begin_tensor(dynshape_builder *builder, const char *name) {
    begin(builder, DYNSHAPE_NODE_TENSOR, name);
}

void builder_begin_integer(dynshape_builder *builder, const char *name) {
    begin(builder, DYNSHAPE_NODE_INTEGER, name);
}

void builder_begin_like(dynshape_builder *builder, const dynshape_node *node, const char *name) {
    begin(builder, (dynshape_node_kind)node->kind, name);
}

/* A list of scalars is written as a tensor is, so it becomes the node that loading would give. */
static void turn_scalars_into_axes(dynshape_builder *builder, dynshape_node *list) {
    if (!holds_only_scalars(list)) {
        return;
    }
    dynshape_axis *axes = ARENA_ARRAY(&builder->spec->arena, dynshape_axis, list->count);
    if (require(builder, axes, DYNSHAPE_NO_MEMORY)) {
        for (size_t i = 0; i < list->count; i++) {
            axes[i] = list->children[i]->count ? list->children[i]->axes[0] : null_axis(0);
        }
        list->kind = DYNSHAPE_NODE_TENSOR;
        list->axes = axes;
    }
}

void dynshape_end(dynshape_builder *builder) {
    if (is_working(builder) && require(builder, builder->open, DYNSHAPE_MISUSE)) {
        dynshape_node *node = builder->open;
        if (node->kind == DYNSHAPE_NODE_LIST && node->parent) {
            turn_scalars_into_axes(builder, node);
        }
        builder->open = (dynshape_node *)node->parent;
        builder->depth--;
    }
}

static bool takes_axes(const dynshape_builder *builder) {
    return builder->open && !node_is_container(builder->open);
}

static void add_axis(dynshape_builder *builder, dynshape_axis axis) {
    if (!is_working(builder) || !require(builder, takes_axes(builder), DYNSHAPE_MISUSE)) {
        return;
    }
    dynshape_node *node = builder->open;
    dynshape_axis *axes = arena_grow(&builder->spec->arena, node->axes, node->count, sizeof axis);
    if (require(builder, axes, DYNSHAPE_NO_MEMORY)) {
        axes[node->count++] = axis;
        node->axes = axes;
    }
}

void dynshape_add_null(dynshape_builder *builder, const char *name) {
    if (is_working(builder) && takes_axes(builder) && !name) {
        add_axis(builder, null_axis(0));
    } else {
        begin(builder, DYNSHAPE_NODE_NULL, name);
        dynshape_end(builder);
    }
}

void dynshape_add_integer(dynshape_builder *builder, const char *name, dynshape_axis_kind hint,
                          int64_t min, int64_t max) {
    builder_begin_integer(builder, name);
    dynshape_add_hint(builder, hint, min, max);
    dynshape_end(builder);
}

void dynshape_add_size(dynshape_builder *builder, int64_t size) {
    add_axis(builder, (dynshape_axis){.kind = DYNSHAPE_AXIS_SIZE, .form = {.constant = size}});
}

void dynshape_add_axis(dynshape_builder *builder, const char *expression) {
    if (is_working(builder) && require(builder, is_text(expression), DYNSHAPE_MISUSE)) {
        const char *text = arena_string(&builder->outline.scratch, expression);
        if (require(builder, text, DYNSHAPE_NO_MEMORY)) {
            add_axis(builder, (dynshape_axis){.state = AXIS_TEXT, .text = text});
        }
    }
}

void builder_add_written_axis(dynshape_builder *builder, struct buffer *text) {
    if (require(builder, !text->failed, DYNSHAPE_NO_MEMORY)) {
        dynshape_add_axis(builder, buffer_text(text));
    }
    buffer_truncate(text, 0);
}

void builder_add_written_form(dynshape_builder *builder, struct buffer *text, size_t term_count,
                              int64_t constant) {
    if (term_count) {
        affine_write_constant(text, term_count, constant);
        builder_add_written_axis(builder, text);
    } else {
        dynshape_add_size(builder, constant);
    }
}

void dynshape_add_hint(dynshape_builder *builder, dynshape_axis_kind hint, int64_t min,
                       int64_t max) {
    if (is_working(builder) && require(builder, is_hint_kind(hint), DYNSHAPE_MISUSE)) {
        const struct hint bounded = hint_with_bounds(hint, (dynshape_range){min, max});
        hint_write(&builder->text, &bounded);
        builder_add_written_axis(builder, &builder->text);
    }
}

void dynshape_start_outputs(dynshape_builder *builder) {
    if (is_working(builder) &&
        require(builder, !builder->open && !builder->is_in_outputs, DYNSHAPE_MISUSE)) {
        if (!builder->spec->tree) {
            dynshape_add_null(builder, NULL);
        }
        builder->is_in_outputs = true;
    }
}

void builder_set_schema(dynshape_builder *builder, const char *schema) {
    if (schema && is_working(builder)) {
        builder->spec->schema = arena_string(&builder->spec->arena, schema);
    }
}
