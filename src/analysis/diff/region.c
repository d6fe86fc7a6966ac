#include "analysis/diff/region.h"

#include "serde/write_inputs.h"

struct hint_variable {
    dynshape_term term;
    struct affine form;
};

static size_t count_dynamic_axes(const dynshape_spec *spec) {
    size_t count = 0;
    for (size_t slot = 0; slot < spec->slot_count; slot++) {
        for (size_t i = 0; i < spec->slots[slot]->count; i++) {
            count += spec->slots[slot]->axes[i].kind == DYNSHAPE_AXIS_DYNAMIC;
        }
    }
    return count;
}

static void keep_within_int64(struct region *region, const struct affine *form) {
    int64_t least = 0;
    affine_evaluate(form, region->point, &least);
    for (size_t i = 0; i < form->count; i++) {
        const size_t variable = form->terms[i].dim;
        const int64_t steps = (INT64_MAX - least) / form->terms[i].coefficient;
        if (steps < region->ranges[variable].high - region->ranges[variable].low) {
            region->ranges[variable].high = region->ranges[variable].low + steps;
        }
    }
}

static void set_range(struct region *region, size_t variable, struct interval range) {
    region->ranges[variable] = range;
    region->point[variable] = range.low;
}

bool region_of(struct region *region, const dynshape_spec *spec, bool counts_dynamic,
               struct arena *arena) {
    const size_t hint_count = counts_dynamic ? count_dynamic_axes(spec) : 0;
    const size_t total = spec->dim_count + hint_count;
    struct hint_variable *hint = ARENA_ARRAY(arena, struct hint_variable, hint_count);
    *region = (struct region){.spec = spec,
                              .ranges = ARENA_ARRAY(arena, struct interval, total),
                              .point = ARENA_ARRAY(arena, int64_t, total),
                              .forms = ARENA_ARRAY(arena, const struct affine **, spec->slot_count),
                              .variable_count = total};
    if (!hint || !region->ranges || !region->point || !region->forms) {
        return false;
    }
    size_t variable = 0;
    for (; variable < spec->dim_count; variable++) {
        set_range(region, variable, spec->dims[variable].range);
    }
    for (size_t slot = 0; slot < spec->slot_count; slot++) {
        const dynshape_node *leaf = spec->slots[slot];
        const struct affine **forms = ARENA_ARRAY(arena, const struct affine *, leaf->count);
        if (!forms) {
            return false;
        }
        region->forms[slot] = forms;
        for (size_t i = 0; i < leaf->count; i++) {
            const dynshape_axis *axis = &leaf->axes[i];
            if (axis_has_form(axis)) {
                forms[i] = &axis->form;
                keep_within_int64(region, forms[i]);
            } else if (counts_dynamic && axis->kind == DYNSHAPE_AXIS_DYNAMIC) {
                set_range(region, variable, axis->bounds);
                *hint = (struct hint_variable){{1, variable++}, {&hint->term, 1, 0}};
                forms[i] = &(hint++)->form;
            }
        }
    }
    return true;
}

bool region_restrict(struct region *region, struct arena *arena) {
    region->is_searched = domain_of(&region->domain, region->spec, arena) &&
                          domain_search_start(&region->search, &region->domain, region->ranges,
                                              region->point, region->variable_count, arena);
    for (size_t i = 0; region->is_searched && i < region->spec->dim_count; i++) {
        region->ranges[i].high =
            domain_largest(&region->domain, region->point, i, region->ranges[i].high);
    }
    return region->is_searched;
}

int64_t region_next(const struct region *region, size_t variable) {
    const int64_t value = region->point[variable];
    return region->is_searched ? domain_next(&region->domain, variable, value) : value + 1;
}

/* Every coefficient is positive, so the variables can be raised one after another. */
bool region_raise_above(struct region *region, const struct affine *form, int64_t limit) {
    int64_t size = 0;
    bool fits = affine_evaluate(form, region->point, &size);
    for (size_t i = 0; i < form->count && fits && size <= limit && limit < INT64_MAX; i++) {
        const dynshape_term term = form->terms[i];
        const int64_t wanted = (limit - size) / term.coefficient + 1;
        const int64_t affordable = (INT64_MAX - size) / term.coefficient;
        int64_t steps = region->ranges[term.dim].high - region->point[term.dim];
        steps = steps < wanted ? steps : wanted;
        region->point[term.dim] += steps < affordable ? steps : affordable;
        fits = affine_evaluate(form, region->point, &size);
    }
    return fits && size > limit;
}

void region_reset(struct region *region, const struct affine *form) {
    for (size_t i = 0; i < form->count; i++) {
        region->point[form->terms[i].dim] = region->ranges[form->terms[i].dim].low;
    }
}

struct point_writer {
    const struct region *region;
    bool fits;
};

static int64_t size_at_point(struct point_writer *writer, const dynshape_node *leaf, size_t axis) {
    const struct affine *form = region_form(writer->region, leaf, axis);
    if (!form) {
        const struct interval bounds = leaf->axes[axis].bounds;
        return interval_holds(bounds, 1) ? 1 : bounds.low;
    }
    int64_t size = 0;
    writer->fits &= affine_evaluate(form, writer->region->point, &size);
    return size;
}

static void write_leaf(void *writer, struct buffer *out, const dynshape_node *leaf) {
    const bool is_tensor = leaf->kind == DYNSHAPE_NODE_TENSOR;
    buffer_string(out, leaf->kind == DYNSHAPE_NODE_NULL ? "null" : "");
    buffer_string(out, is_tensor ? "[" : "");
    for (size_t i = 0; i < leaf->count; i++) {
        buffer_string(out, i ? ", " : "");
        buffer_integer(out, size_at_point(writer, leaf, i));
    }
    buffer_string(out, is_tensor ? "]" : "");
}

bool region_write_point(const struct region *region, struct buffer *out) {
    struct point_writer writer = {region, true};
    if (node_is_container(region->spec->tree)) {
        write_inputs(out, region->spec->tree, write_leaf, &writer);
    } else {
        buffer_string(out, "[]");
    }
    return writer.fits;
}
