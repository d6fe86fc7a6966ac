/* Collects values, opt sizes and constraints. */
#include "base/utf8.h"
#include "spec/builder_state.h"

#include <string.h>

static bool may_go_on(dynshape_builder *builder, bool is_used_rightly) {
    builder_fail(builder,
                 builder && builder->spec && is_used_rightly ? DYNSHAPE_OK : DYNSHAPE_MISUSE);
    return builder && builder->status == DYNSHAPE_OK;
}

/* NULL if the builder has failed, as it does for a name that is not declared. */
static struct declared_dim *dim_to_set(dynshape_builder *builder, const char *name) {
    if (!may_go_on(builder, name) || !name) {
        return NULL;
    }
    struct declared_dim *declared = map_get(&builder->dims, name);
    if (!declared) {
        builder_fail(builder,
                     builder->outline.scratch.failed ? DYNSHAPE_NO_MEMORY : DYNSHAPE_MISUSE);
    }
    return declared;
}

void dynshape_set_dim_values(dynshape_builder *builder, const char *name, const int64_t *values,
                             size_t count) {
    struct declared_dim *declared = dim_to_set(builder, values || !count ? name : NULL);
    if (!declared) {
        return;
    }
    int64_t *kept = ARENA_ARRAY(&builder->spec->arena, int64_t, count);
    if (!kept) {
        builder_fail(builder, DYNSHAPE_NO_MEMORY);
        return;
    }
    if (values) {
        memcpy(kept, values, count * sizeof *kept);
    }
    declared->has_values = true;
    declared->dim.values = kept;
    declared->dim.value_count = count;
}

void dynshape_set_dim_opt(dynshape_builder *builder, const char *name, int64_t opt) {
    struct declared_dim *declared = dim_to_set(builder, name);
    if (declared) {
        declared->dim.has_opt = true;
        declared->dim.opt = opt;
    }
}

void dynshape_add_constraint(dynshape_builder *builder, const char *constraint) {
    if (!may_go_on(builder, constraint && utf8_is_valid_name(constraint))) {
        return;
    }
    struct arena *scratch = &builder->outline.scratch;
    struct declared_list *list = &builder->outline.constraints;
    const char *text = arena_string(scratch, constraint);
    struct declared_text *entries =
        arena_grow(scratch, list->entries, list->count, sizeof *entries);
    if (!text || !entries) {
        builder_fail(builder, DYNSHAPE_NO_MEMORY);
        return;
    }
    entries[list->count++] = (struct declared_text){.text = text};
    list->entries = entries;
}
