#include "interop/config_examples.h"

#include "analysis/solve.h"
#include "serde/load.h"
#include "json/source.h"

void note_shapes(struct shape_list *list, struct arena *arena, struct known_shapes shapes) {
    struct known_shapes *items = arena_grow(arena, list->items, list->count, sizeof *items);
    if (items) {
        items[list->count++] = shapes;
        list->items = items;
    }
}

/* The spec's tensor with the config's sizes and positions, or NULL unless they are all sizes. */
static const dynshape_node *stated_tensor(struct arena *scratch, const dynshape_node *leaf,
                                          const struct config_entry *shape) {
    dynshape_node *tensor = shape ? ARENA_NEW(scratch, dynshape_node) : NULL;
    dynshape_axis *axes = tensor ? ARENA_ARRAY(scratch, dynshape_axis, shape->axis_count) : NULL;
    if (!axes) {
        return NULL;
    }
    for (size_t i = 0; i < shape->axis_count; i++) {
        if (shape->axes[i].kind != CONFIG_AXIS_SIZE) {
            return NULL;
        }
        axes[i] = (dynshape_axis){.kind = DYNSHAPE_AXIS_SIZE,
                                  .origin = shape->axes[i].place.origin,
                                  .form.constant = shape->axes[i].size};
    }
    *tensor = *leaf;
    tensor->origin = shape->origin;
    tensor->count = shape->axis_count;
    tensor->axes = axes;
    return tensor;
}

static struct argument argument_of(struct arena *scratch, const dynshape_node *tensor) {
    int64_t *sizes = tensor ? ARENA_ARRAY(scratch, int64_t, tensor->count) : NULL;
    if (!sizes) {
        return (struct argument){0};
    }
    for (size_t i = 0; i < tensor->count; i++) {
        sizes[i] = tensor->axes[i].form.constant;
    }
    return (struct argument){.is_given = true, .shape = {sizes, tensor->count}, .node = tensor};
}

static dynshape_status check_call(const dynshape_spec *spec, const struct argument *arguments,
                                  unsigned flags, struct source source,
                                  dynshape_findings *findings) {
    struct reporter reporter;
    reporter_start(&reporter, findings, source);
    solve_arguments(spec, arguments, flags, &reporter, NULL);
    return source_finish(&reporter);
}

/* The config's shapes and the example are two calls, in which a dim may take two values. The
 * model is traced with the config's if it has any. */
dynshape_status check_known_shapes(const dynshape_spec *spec, const struct shape_list *list,
                                   struct source config, const dynshape_inputs *example,
                                   dynshape_findings *findings) {
    struct arena scratch = {0};
    struct argument *stated = ARENA_ARRAY(&scratch, struct argument, spec->slot_count);
    struct argument *given = ARENA_ARRAY(&scratch, struct argument, spec->slot_count);
    bool has_stated = false;
    size_t next = 0;
    for (size_t slot = 0; stated && given && slot < spec->slot_count && next < list->count;
         slot++) {
        const dynshape_node *leaf = spec->slots[slot];
        if (leaf->kind == DYNSHAPE_NODE_TENSOR) {
            const struct known_shapes *shapes = &list->items[next++];
            stated[slot] = argument_of(&scratch, stated_tensor(&scratch, leaf, shapes->stated));
            given[slot] = argument_of(&scratch, shapes->example);
            has_stated |= stated[slot].is_given;
        }
    }
    dynshape_status status = scratch.failed ? DYNSHAPE_NO_MEMORY : DYNSHAPE_OK;
    if (status == DYNSHAPE_OK && has_stated) {
        status = check_call(spec, stated, DYNSHAPE_CHECK_TRACING, config, findings);
    }
    if (status == DYNSHAPE_OK && example) {
        status = check_call(spec, given, has_stated ? 0 : DYNSHAPE_CHECK_TRACING, example->source,
                            findings);
    }
    arena_free(&scratch);
    return status;
}
