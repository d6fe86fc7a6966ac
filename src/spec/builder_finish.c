/* Turns a builder's description into a spec. It reports what a file would have been refused for
 * as JSON, and leaves the rest to validation. */
#include "base/identifier.h"
#include "spec/builder_state.h"

static void report_repeated_keys(struct reporter *reporter, struct arena *scratch,
                                 const dynshape_node *node) {
    struct map keys = {0};
    for (size_t i = 0; i < dynshape_node_child_count(node); i++) {
        const dynshape_node *child = node->children[i];
        if (child->name && map_add(&keys, scratch, child->name, child)) {
            report(reporter, RULE_DUPLICATE_KEY, at_node(reporter, child),
                   "the key %s is already in this dict", quote(child->name).text);
        }
        report_repeated_keys(reporter, scratch, child);
    }
}

static void report_repeated_dims(const dynshape_builder *builder, struct reporter *reporter) {
    for (size_t i = 0; i < builder->outline.dim_count; i++) {
        const struct dim *dim = &builder->outline.dims[i]->dim;
        const struct declared_dim *first = map_get(&builder->dims, dim->name);
        if (first && &first->dim != dim) {
            report(reporter, RULE_DUPLICATE_KEY, at_dim(reporter, dim),
                   "the dim %s is declared both as %s and as %s", quote(dim->name).text,
                   range_text(dim_range(&first->dim)).text, range_text(dim_range(dim)).text);
            report_help(reporter, "give the two different names, or one range");
        }
    }
}

static dynshape_status finish(dynshape_builder *builder, struct reporter *reporter,
                              dynshape_spec **result) {
    if (!builder->spec->tree) {
        dynshape_add_null(builder, NULL);
    }
    builder_fail(builder, builder->open ? DYNSHAPE_MISUSE : DYNSHAPE_OK);
    dynshape_spec *spec = builder->spec;
    builder->spec = NULL;

    if (builder->status == DYNSHAPE_INVALID) {
        point_to_key(reporter, builder->is_in_outputs ? OUTPUTS_KEY : TREE_KEY);
        report(reporter, RULE_LIMIT_EXCEEDED, at_origin(0),
               "the document nests deeper than the limit of %d levels", MAX_NESTING);
    } else if (builder->status == DYNSHAPE_OK) {
        const char *name = reporter->source.name;
        spec->source.name = name ? arena_string(&spec->arena, name) : NULL;
        report_repeated_keys(reporter, &builder->outline.scratch, spec->tree);
        if (spec->outputs) {
            report_repeated_keys(reporter, &builder->outline.scratch, spec->outputs);
        }
        report_repeated_dims(builder, reporter);
        validate(spec, &builder->outline, reporter);
    }
    return spec_hand_over(spec, worse_status(builder->status, reporter_finish(reporter)), result);
}

dynshape_status dynshape_builder_finish(dynshape_builder *builder, dynshape_findings *findings,
                                        dynshape_spec **spec) {
    if (spec) {
        *spec = NULL;
    }
    if (!builder || !builder->spec || !spec) {
        return DYNSHAPE_MISUSE;
    }
    struct reporter reporter;
    reporter_start(&reporter, findings, (struct source){0});
    rule_set_add(&reporter.ignored, RULE_NON_CANONICAL_EXPRESSION); /* no file keeps the spelling */
    return finish(builder, &reporter, spec);
}

static void mark_named_dims(dynshape_builder *builder, const dynshape_node *node) {
    for (size_t i = 0; i < dynshape_node_child_count(node); i++) {
        mark_named_dims(builder, node->children[i]);
    }
    for (size_t i = 0; i < dynshape_node_axis_count(node); i++) {
        const char *text = node->axes[i].state == AXIS_TEXT ? node->axes[i].text : "";
        /* The "AUTO" of "_DimHint.AUTO" names no dim. */
        while (*text && *text != '.') {
            const size_t length = identifier_length(text);
            struct declared_dim *named = map_find(&builder->dims, text, length);
            if (named && text[length] != '.') {
                named->is_used = true;
            }
            text += length ? length : 1;
        }
    }
}

static void drop_unnamed_dims(dynshape_builder *builder) {
    struct outline *outline = &builder->outline;
    if (builder->spec->tree) {
        mark_named_dims(builder, builder->spec->tree);
    }
    size_t kept = 0;
    for (size_t i = 0; i < outline->dim_count; i++) {
        const struct declared_dim *first = map_get(&builder->dims, outline->dims[i]->dim.name);
        if (first && first->is_used) {
            outline->dims[kept++] = outline->dims[i];
        }
    }
    outline->dim_count = kept;
}

dynshape_status builder_finish_derived(dynshape_builder *builder, const char *name,
                                       dynshape_findings *findings, dynshape_spec **spec) {
    struct reporter reporter;
    reporter_start(&reporter, findings, (struct source){.name = name});
    reporter.ignored = every_warning();
    drop_unnamed_dims(builder);
    const dynshape_status status = finish(builder, &reporter, spec);
    dynshape_builder_free(builder);
    return status;
}
