/* A spec without extensions, reserved names or a null max, which PyTorch's loader takes. */
#include "emit/emit.h"
#include "spec/builder.h"

struct lowering {
    const char **names;
    struct buffer text;
};

static void lower_max(struct emitter *emitter, const dynshape_axis *axis, int64_t *maxes) {
    if (!axis_has_form(axis) || axis->form.count != 1 || affine_is_root(&axis->form)) {
        return;
    }
    const size_t index = axis->form.terms->dim;
    const struct dim *dim = &emitter->spec->dims[index];
    const int64_t greatest = affine_preimage(&axis->form, AFFINE_SIZES).high;
    const int64_t max = greatest < AFFINE_MAX ? greatest : AFFINE_MAX;
    if (!dim->has_max && max < maxes[index]) {
        maxes[index] = max;
    }
}

int64_t *finite_maxes(struct emitter *emitter) {
    const dynshape_spec *spec = emitter->spec;
    int64_t *maxes = ARENA_ARRAY(&emitter->arena, int64_t, spec->dim_count);
    for (size_t i = 0; maxes && i < spec->dim_count; i++) {
        maxes[i] = spec->dims[i].range.high;
    }
    for (size_t i = 0; maxes && i < spec->slot_count; i++) {
        for (size_t axis = 0; axis < spec->slots[i]->count; axis++) {
            lower_max(emitter, &spec->slots[i]->axes[axis], maxes);
        }
    }
    return maxes;
}

static void add_dims(struct emitter *emitter, dynshape_builder *builder, const char **names) {
    const dynshape_spec *spec = emitter->spec;
    struct reporter *reporter = &emitter->reporter;
    const int64_t *maxes = finite_maxes(emitter);
    if (!maxes) {
        return;
    }
    for (size_t i = 0; i < spec->dim_count; i++) {
        const struct dim *dim = &spec->dims[i];
        if (maxes[i] <= dim->range.low) {
            report(reporter, RULE_CANNOT_EMIT, at_dim_max(reporter, dim),
                   "%s needs a max for %s, and none above its min fits in 64 bits", emitter->tool,
                   quote(dim->name).text);
            report_help(reporter, "lower the min, or write sizes in place of the dim");
        }
        dynshape_add_dim(builder, names[i], dim->range.low, maxes[i]);
    }
}

static void lower_axis(void *context, dynshape_builder *builder, const dynshape_node *node,
                       size_t index) {
    struct lowering *lowering = context;
    const dynshape_axis *axis = &node->axes[index];
    if (axis_is_sum(axis)) {
        dynshape_add_axis(builder, hint_name(DYNSHAPE_AXIS_DYNAMIC));
    } else if (axis_is_open_hint(axis)) {
        dynshape_add_axis(builder, hint_name(axis->kind));
    } else if (axis->kind == DYNSHAPE_AXIS_EXPRESSION) {
        write_renamed_form(&lowering->text, &axis->form, lowering->names);
        builder_add_written_axis(builder, &lowering->text);
    } else {
        builder_copy_axis(builder, axis);
    }
}

/* Finishes the builder, and writes its spec. */
static void write_lowered(struct emitter *emitter, dynshape_builder *builder) {
    struct reporter *reporter = &emitter->reporter;
    dynshape_spec *lowered = NULL;
    char *json = NULL;
    dynshape_status status = builder_finish_derived(builder, NULL, NULL, &lowered);
    if (status == DYNSHAPE_OK) {
        status = dynshape_spec_dump(lowered, &json);
    }
    if (status == DYNSHAPE_OK) {
        buffer_string(&emitter->out, json);
    } else if (status != DYNSHAPE_INVALID) {
        reporter->out_of_memory = true;
    } else if (!reporter->errors && !emitter->arena.failed) {
        report(reporter, RULE_LIMIT_EXCEEDED, at_key(at_node(reporter, emitter->spec->tree)),
               "the result would exceed 64 MiB, or an expression in it 1,024 bytes");
        report_help(reporter, "shorten the names of the dims");
    }
    dynshape_free(json);
    dynshape_spec_free(lowered);
}

void emit_torch(struct emitter *emitter) {
    struct lowering lowering = {.names = choose_dim_names(emitter, is_torch_name)};
    dynshape_builder *builder = NULL;
    if (!lowering.names || dynshape_builder_new(&builder) != DYNSHAPE_OK) {
        emitter->reporter.out_of_memory = true;
        return;
    }
    add_dims(emitter, builder, lowering.names);
    if (node_is_container(emitter->spec->tree)) {
        builder_copy_tree(builder, emitter->spec->tree, lower_axis, &lowering);
    }
    buffer_free(&lowering.text);
    write_lowered(emitter, builder);
    report_losses(emitter, LOSES_OPT | LOSES_SUMS | LOSES_HINT_BOUNDS);
    if (emitter->spec->outputs && !emitter->reporter.errors) {
        struct reporter *reporter = &emitter->reporter;
        report(reporter, RULE_LOSSY_CONVERSION, at_key(at_node(reporter, emitter->spec->outputs)),
               "%s has no place for \"" OUTPUTS_KEY "\", so they are dropped", emitter->tool);
        report_help(reporter,
                    "keep this spec for `dynshape verify`, which holds the model to them");
    }
}
