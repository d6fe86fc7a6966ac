/* TensorRT's optimization profile. Each of its points gives every root one value, from which the
 * axes follow, so the inputs agree with each other there. */
#include "interop/emit.h"

static void require_max(struct emitter *emitter, const struct affine *form, bool *is_reported) {
    struct reporter *reporter = &emitter->reporter;
    for (size_t i = 0; i < form->count; i++) {
        const size_t index = form->terms[i].dim;
        const struct dim *dim = &emitter->spec->dims[index];
        if (dim->is_unbounded && !is_reported[index]) {
            is_reported[index] = true;
            report(reporter, RULE_CANNOT_EMIT, at_dim_max(reporter, dim),
                   "%s needs a greatest size, and %s has no max", emitter->tool,
                   quote(dim->name).text);
            report_help(reporter, "write the largest size that you will serve in place of null");
        }
    }
}

static bool require_bounds(struct emitter *emitter) {
    struct reporter *reporter = &emitter->reporter;
    bool *is_reported = ARENA_ARRAY(&emitter->arena, bool, emitter->spec->dim_count);
    for (size_t i = 0; is_reported && i < emitter->input_count; i++) {
        const dynshape_node *shape = emitter->inputs[i].shape;
        for (size_t j = 0; j < shape->count; j++) {
            const dynshape_axis *axis = &shape->axes[j];
            if (axis_has_form(axis)) {
                require_max(emitter, &axis->form, is_reported);
            } else if (axis_is_open_hint(axis) && axis->bounds.max == DYNSHAPE_UNBOUNDED) {
                report(reporter, RULE_CANNOT_EMIT, at_axis(reporter, shape, j),
                       "%s needs a greatest size, and %s is %s", emitter->tool,
                       axis_path(shape, j).text, plain(axis->text).text);
                report_help(reporter, "write a dim with a max here, or add bounds as in "
                                      "\"_DimHint.DYNAMIC(min=1, max=512)\"");
            }
        }
    }
    return is_reported && !reporter->errors;
}

bool select_profile_inputs(struct emitter *emitter, const char *forbidden) {
    if (!flatten_inputs(emitter)) {
        return false;
    }
    select_sized_inputs(emitter, forbidden);
    return require_bounds(emitter);
}

static int64_t profile_size(const struct emitter *emitter, const struct flat_input *input,
                            size_t index, enum profile_point point) {
    /* Coefficients are positive, so all axes reach their ends together, where the roots do. */
    const dynshape_range range = input_range(emitter, input, index);
    if (point != PROFILE_OPT) {
        return point == PROFILE_MIN ? range.min : range.max;
    }
    const dynshape_axis *axis = &input->shape->axes[index];
    int64_t size = 0;
    if (axis_has_form(axis) && affine_evaluate(&axis->form, emitter->opt_values, &size)) {
        return size;
    }
    return input->given ? input->given->axes[index].form.constant : middle_of(range.min, range.max);
}

void write_profile_shape(struct buffer *out, const struct emitter *emitter,
                         const struct flat_input *input, enum profile_point point) {
    for (size_t i = 0; i < input->shape->count; i++) {
        buffer_string(out, i ? "x" : "");
        buffer_integer(out, profile_size(emitter, input, i, point));
    }
}
