#include "spec/spec.h"

#include "spec/flat_index.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

dynshape_spec *spec_new(void) {
    struct arena arena = {0};
    dynshape_spec *spec = ARENA_NEW(&arena, dynshape_spec);
    if (spec) {
        spec->arena = arena;
    }
    return spec;
}

void dynshape_spec_free(dynshape_spec *spec) {
    if (spec) {
        flat_index_free(spec->flat_index);
        struct arena arena = spec->arena;
        arena_free(&arena);
    }
}

dynshape_status spec_hand_over(dynshape_spec *spec, dynshape_status status,
                               dynshape_spec **result) {
    if (status != DYNSHAPE_OK) {
        dynshape_spec_free(spec);
        spec = NULL;
    }
    *result = spec;
    return status;
}

const struct flat_index *spec_flat_index(const dynshape_spec *spec) {
    struct flat_index *kept = spec->flat_index;
    if (kept) {
        return kept;
    }
    /* Every spec is on the heap, so this one field may be written through a const pointer. */
    const union {
        const dynshape_spec *shared;
        dynshape_spec *owned;
    } holder = {spec};
    struct flat_index *made = flat_index_new(spec->tree);
    if (atomic_compare_exchange_strong(&holder.owned->flat_index, &kept, made)) {
        return made;
    }
    flat_index_free(made);
    return kept;
}

size_t spec_dim_named(const dynshape_spec *spec, const char *name, size_t length) {
    size_t low = 0;
    size_t high = spec->dim_count;
    /* Of the names that begin so, the shortest comes first. */
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (strncmp(spec->dims[middle].name, name, length) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool form_end(const dynshape_spec *spec, const struct affine *form, bool is_upper,
                     int64_t *end) {
    struct affine_total total = {0};
    for (size_t i = 0; i < form->count; i++) {
        const struct dim *dim = &spec->dims[form->terms[i].dim];
        affine_total_add(&total, form->terms[i].coefficient,
                         is_upper ? dim->range.high : dim->range.low);
    }
    return affine_total_finish(total, form->constant, end);
}

bool form_min(const dynshape_spec *spec, const struct affine *form, int64_t *min) {
    return form_end(spec, form, false, min);
}

bool form_max(const dynshape_spec *spec, const struct affine *form, int64_t *max) {
    return form_end(spec, form, true, max);
}

bool form_is_unbounded(const dynshape_spec *spec, const struct affine *form) {
    for (size_t i = 0; i < form->count; i++) {
        if (!spec->dims[form->terms[i].dim].has_max) {
            return true;
        }
    }
    return false;
}

struct interval axis_sizes(const dynshape_spec *spec, const dynshape_axis *axis) {
    if (!axis_has_form(axis)) {
        return axis->bounds;
    }
    /* Validation has shown that the ends fit. */
    struct interval sizes = EVERY_SIZE;
    form_min(spec, &axis->form, &sizes.low);
    if (!form_is_unbounded(spec, &axis->form)) {
        form_max(spec, &axis->form, &sizes.high);
    }
    return sizes;
}

void form_write(struct buffer *out, const dynshape_spec *spec, const struct affine *form) {
    for (size_t i = 0; i < form->count; i++) {
        affine_write_term(out, i, form->terms[i].coefficient, spec->dims[form->terms[i].dim].name);
    }
    affine_write_constant(out, form->count, form->constant);
}

struct quoted range_text(dynshape_range range) {
    struct quoted result;
    if (range.max == DYNSHAPE_UNBOUNDED) {
        (void)snprintf(result.text, sizeof result.text, "%" PRId64 "..", range.min);
    } else {
        (void)snprintf(result.text, sizeof result.text, "%" PRId64 "..%" PRId64, range.min,
                       range.max);
    }
    return result;
}

void point_to_dim(struct reporter *reporter, const char *name, const char *field) {
    point_to_key(reporter, "dims");
    point_to_key(reporter, name);
    if (field) {
        point_to_key(reporter, field);
    }
}

struct place at_dim(struct reporter *reporter, const struct dim *dim) {
    point_to_dim(reporter, dim->name, NULL);
    return at_key(at_origin(dim->origin));
}

struct place at_dim_max(struct reporter *reporter, const struct dim *dim) {
    if (dim->origin && !dim->max_origin) {
        return at_dim(reporter, dim); /* a draft may leave the key out */
    }
    point_to_dim(reporter, dim->name, "max");
    return at_origin(dim->max_origin);
}
