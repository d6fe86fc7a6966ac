/* The public, read-only view of a spec. */
#include "spec/constraint.h"

#include <stdlib.h>
#include <string.h>

size_t dynshape_dim_count(const dynshape_spec *spec) {
    return spec->dim_count;
}

const char *dynshape_dim_name(const dynshape_spec *spec, size_t dim) {
    return dim < spec->dim_count ? spec->dims[dim].name : NULL;
}

dynshape_range dynshape_dim_range(const dynshape_spec *spec, size_t dim) {
    return dim < spec->dim_count ? dim_range(&spec->dims[dim]) : (dynshape_range){0, 0};
}

const int64_t *dynshape_dim_values(const dynshape_spec *spec, size_t dim, size_t *count) {
    if (count) {
        *count = dim < spec->dim_count ? spec->dims[dim].value_count : 0;
    }
    return dim < spec->dim_count ? spec->dims[dim].values : NULL;
}

bool dynshape_dim_opt(const dynshape_spec *spec, size_t dim, int64_t *opt) {
    const bool has_opt = dim < spec->dim_count && spec->dims[dim].has_opt;
    if (has_opt && opt) {
        *opt = spec->dims[dim].opt;
    }
    return has_opt;
}

const char *dynshape_constraint_text(const dynshape_spec *spec, size_t index) {
    return index < spec->constraint_count ? spec->constraints[index].text : NULL;
}

static int compare_name_with_dim(const void *name, const void *dim) {
    return strcmp(name, ((const struct dim *)dim)->name);
}

bool dynshape_dim_find(const dynshape_spec *spec, const char *name, size_t *dim) {
    const struct dim *found =
        name ? bsearch(name, spec->dims, spec->dim_count, sizeof *found, compare_name_with_dim)
             : NULL;
    if (found && dim) {
        *dim = (size_t)(found - spec->dims);
    }
    return found != NULL;
}

const dynshape_node *dynshape_spec_tree(const dynshape_spec *spec) {
    return spec->tree;
}

const dynshape_node *dynshape_spec_outputs(const dynshape_spec *spec) {
    return spec->outputs;
}

dynshape_node_kind dynshape_node_kind_of(const dynshape_node *node) {
    return (dynshape_node_kind)node->kind;
}

const char *dynshape_node_name(const dynshape_node *node) {
    return node->parent ? node->name : NULL;
}

dynshape_status dynshape_node_path(const dynshape_node *node, char **path) {
    if (path) {
        *path = NULL;
    }
    if (!node || !path) {
        return DYNSHAPE_MISUSE;
    }
    struct buffer text = {0};
    node_write_path(&text, node);
    return buffer_release(&text, path);
}

size_t dynshape_node_child_count(const dynshape_node *node) {
    return node_is_container(node) ? node->count : 0;
}

const dynshape_node *dynshape_node_child(const dynshape_node *node, size_t index) {
    return index < dynshape_node_child_count(node) ? node->children[index] : NULL;
}

size_t dynshape_node_axis_count(const dynshape_node *node) {
    return node_is_container(node) ? 0 : node->count;
}

const dynshape_axis *dynshape_node_axis(const dynshape_node *node, size_t index) {
    return index < dynshape_node_axis_count(node) ? &node->axes[index] : NULL;
}

dynshape_axis_kind dynshape_axis_kind_of(const dynshape_axis *axis) {
    return (dynshape_axis_kind)axis->kind;
}

const char *dynshape_axis_text(const dynshape_axis *axis) {
    return axis->text;
}

dynshape_range dynshape_axis_range(const dynshape_spec *spec, const dynshape_axis *axis) {
    const bool has_max =
        axis_has_form(axis) ? !form_is_unbounded(spec, &axis->form) : axis->has_max;
    return range_as_stated(axis_sizes(spec, axis), has_max);
}

int64_t dynshape_axis_constant(const dynshape_axis *axis) {
    return axis_has_form(axis) ? axis->form.constant : 0;
}

const dynshape_term *dynshape_axis_term(const dynshape_axis *axis, size_t index) {
    return axis_has_form(axis) && index < axis->form.count ? &axis->form.terms[index] : NULL;
}
