/* Copies parts of a finished spec into a builder. */
#include "spec/builder.h"

#include "spec/constraint.h"

void builder_copy_axis(dynshape_builder *builder, const dynshape_axis *axis) {
    if (axis->kind == DYNSHAPE_AXIS_SIZE) {
        dynshape_add_size(builder, axis->form.constant);
    } else if (axis->kind == DYNSHAPE_AXIS_NULL) {
        dynshape_add_null(builder, NULL);
    } else {
        dynshape_add_axis(builder, axis->text);
    }
}

void builder_copy_tree(dynshape_builder *builder, const dynshape_node *node, axis_rewriter *rewrite,
                       void *context) {
    if (node->kind == DYNSHAPE_NODE_NULL) {
        dynshape_add_null(builder, dynshape_node_name(node));
        return;
    }
    builder_begin_like(builder, node, dynshape_node_name(node));
    for (size_t i = 0; i < node->count; i++) {
        if (node_is_container(node)) {
            builder_copy_tree(builder, node->children[i], rewrite, context);
        } else {
            rewrite(context, builder, node, i);
        }
    }
    dynshape_end(builder);
}

static void keep_axis(void *context, dynshape_builder *builder, const dynshape_node *node,
                      size_t axis) {
    (void)context;
    builder_copy_axis(builder, &node->axes[axis]);
}

void builder_copy_outputs(dynshape_builder *builder, const dynshape_spec *spec,
                          axis_rewriter *rewrite, void *context) {
    if (spec->outputs) {
        dynshape_start_outputs(builder);
        builder_copy_tree(builder, spec->outputs, rewrite ? rewrite : keep_axis, context);
    }
}

void builder_copy_dim(dynshape_builder *builder, const struct dim *dim) {
    dynshape_add_dim(builder, dim->name, dim->range.low, dim_range(dim).max);
    if (dim->value_count) {
        dynshape_set_dim_values(builder, dim->name, dim->values, dim->value_count);
    }
    if (dim->has_opt) {
        dynshape_set_dim_opt(builder, dim->name, dim->opt);
    }
}

void builder_copy_constraints(dynshape_builder *builder, const dynshape_spec *spec) {
    for (size_t i = 0; i < spec->constraint_count; i++) {
        dynshape_add_constraint(builder, spec->constraints[i].text);
    }
}

void builder_copy_dims(dynshape_builder *builder, const dynshape_spec *spec) {
    for (size_t i = 0; i < spec->dim_count; i++) {
        builder_copy_dim(builder, &spec->dims[i]);
    }
    builder_copy_constraints(builder, spec);
}
