#include "import/known_shapes.h"

#include "analysis/check/solve.h"
#include "serde/load.h"
#include "json/source.h"

void note_shapes(struct shape_list *list, struct arena *arena, struct known_shapes shapes) {
    struct known_shapes *items = arena_grow(arena, list->items, list->count, sizeof *items);
    if (items) {
        items[list->count++] = shapes;
        list->items = items;
    }
}

/* A copy of the spec's tensor. With `takes_sizes` it has the config's sizes and positions; without,
 * an axis for which the shape has a name or -1 is null, and so goes unchecked. */
static dynshape_node *copy_for_shape(struct arena *scratch, const dynshape_node *leaf,
                                     const struct config_entry *shape, bool takes_sizes) {
    dynshape_node *copy = ARENA_NEW(scratch, dynshape_node);
    dynshape_axis *axes = ARENA_ARRAY(scratch, dynshape_axis, leaf->count);
    if (!copy || !axes) {
        return NULL;
    }
    for (size_t i = 0; i < leaf->count; i++) {
        const struct config_axis *axis = &shape->axes[i];
        const dynshape_axis size = {.kind = DYNSHAPE_AXIS_SIZE,
                                    .origin = axis->place.origin,
                                    .form.constant =
                                        axis->kind == CONFIG_AXIS_SIZE ? axis->size : 0};
        const dynshape_axis kept = axis->kind == CONFIG_AXIS_SIZE ? leaf->axes[i] : null_axis(0);
        axes[i] = takes_sizes ? size : kept;
    }
    *copy = *leaf;
    copy->origin = shape->origin;
    copy->axes = axes;
    return copy;
}

static struct slot_argument argument_of(struct arena *scratch, const dynshape_node *tensor) {
    int64_t *sizes = tensor ? ARENA_ARRAY(scratch, int64_t, tensor->count) : NULL;
    if (!sizes) {
        return (struct slot_argument){0};
    }
    for (size_t i = 0; i < tensor->count; i++) {
        sizes[i] = tensor->axes[i].form.constant;
    }
    return (struct slot_argument){
        .is_given = true, .shape = {sizes, tensor->count}, .node = tensor};
}

static dynshape_status check_call(const dynshape_spec *spec, const struct slot_argument *arguments,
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
    struct slot_argument *stated = ARENA_ARRAY(&scratch, struct slot_argument, spec->slot_count);
    struct slot_argument *given = ARENA_ARRAY(&scratch, struct slot_argument, spec->slot_count);
    dynshape_spec view = *spec;
    view.slots = ARENA_ARRAY(&scratch, const dynshape_node *, spec->slot_count);
    bool has_stated = false;
    size_t next = 0;
    for (size_t slot = 0; stated && given && view.slots && slot < spec->slot_count; slot++) {
        const dynshape_node *leaf = view.slots[slot] = spec->slots[slot];
        if (leaf->kind != DYNSHAPE_NODE_TENSOR || next == list->count) {
            continue;
        }
        const struct known_shapes *shapes = &list->items[next++];
        given[slot] = argument_of(&scratch, shapes->example);
        if (shapes->stated) {
            view.slots[slot] = copy_for_shape(&scratch, leaf, shapes->stated, false);
            stated[slot] =
                argument_of(&scratch, copy_for_shape(&scratch, leaf, shapes->stated, true));
            has_stated = true;
        }
    }
    dynshape_status status = scratch.failed ? DYNSHAPE_NO_MEMORY : DYNSHAPE_OK;
    if (status == DYNSHAPE_OK && has_stated) {
        status = check_call(&view, stated, DYNSHAPE_CHECK_TRACING, config, findings);
    }
    if (status == DYNSHAPE_OK && example) {
        status = check_call(spec, given, has_stated ? 0 : DYNSHAPE_CHECK_TRACING, example->source,
                            findings);
    }
    arena_free(&scratch);
    return status;
}
