/* TensorRT's optimization profile. Each of its points gives every root one value, from which the
 * axes follow, so the inputs agree with each other there. */
#include "emit/emit.h"

#include <inttypes.h>

/* nvinfer1::Dims::MAX_DIMS */
enum { GREATEST_RANK = 8 };

static void require_max(struct emitter *emitter, const struct affine *form, bool *is_reported) {
    struct reporter *reporter = &emitter->reporter;
    for (size_t i = 0; i < form->count; i++) {
        const size_t index = form->terms[i].dim;
        const struct dim *dim = &emitter->spec->dims[index];
        if (!dim->has_max && !is_reported[index]) {
            is_reported[index] = true;
            report(reporter, RULE_CANNOT_EMIT, at_dim_max(reporter, dim),
                   "%s needs a greatest size, and %s has no max", emitter->tool,
                   quote(dim->name).text);
            report_help(reporter, "write the largest size that you will serve in place of null");
        }
    }
}

static void require_bounds(struct emitter *emitter) {
    struct reporter *reporter = &emitter->reporter;
    struct repeats open = {0};
    bool *is_reported = ARENA_ARRAY(&emitter->arena, bool, emitter->spec->dim_count);
    for (size_t i = 0; is_reported && i < emitter->input_count; i++) {
        const dynshape_node *shape = emitter->inputs[i].shape;
        for (size_t j = 0; j < shape->count; j++) {
            const dynshape_axis *axis = &shape->axes[j];
            if (axis_has_form(axis)) {
                require_max(emitter, &axis->form, is_reported);
            } else if (axis_is_open_hint(axis) && !axis->has_max) {
                count_repeat(&open, &emitter->inputs[i], j);
            }
        }
    }
    if (open.count) {
        const dynshape_node *shape = open.input->shape;
        report(reporter, RULE_CANNOT_EMIT, at_axis(reporter, shape, open.axis),
               "%s needs a greatest size, and %s is %s%s", emitter->tool,
               axis_path(shape, open.axis).text, escaped(shape->axes[open.axis].text).text,
               and_more(open.count).text);
        report_help(reporter, "write a dim with a max here, or add bounds as in "
                              "\"_DimHint.DYNAMIC(min=1, max=512)\"");
    }
}

/* Both readers put each size in an int. */
static void require_small_shapes(struct emitter *emitter) {
    struct reporter *reporter = &emitter->reporter;
    struct repeats large = {0};
    struct repeats deep = {0};
    for (size_t i = 0; i < emitter->input_count; i++) {
        const struct flat_input *input = &emitter->inputs[i];
        if (input->shape->count > GREATEST_RANK) {
            count_repeat(&deep, input, 0);
        }
        for (size_t axis = 0; axis < input->shape->count; axis++) {
            if (axis_sizes(emitter->spec, input_axis(input, axis)).high > INT32_MAX) {
                count_repeat(&large, input, axis);
            }
        }
    }
    if (deep.count) {
        report(reporter, RULE_CANNOT_EMIT, at_node(reporter, deep.input->leaf),
               "TensorRT takes no rank above %d, and %s has rank %zu%s", GREATEST_RANK,
               input_path(deep.input).text, deep.input->shape->count, and_more(deep.count).text);
        report_help(reporter, "merge axes of this input, and reshape it inside the model");
    }
    if (large.count) {
        const struct flat_input *input = large.input;
        report(reporter, RULE_CANNOT_EMIT, at_input_axis(reporter, input, large.axis),
               "%s reads no size above %" PRId32 ", and %s reaches %" PRId64 "%s", emitter->tool,
               INT32_MAX, input_axis_path(input, large.axis).text,
               axis_sizes(emitter->spec, input_axis(input, large.axis)).high,
               and_more(large.count).text);
        report_help(reporter, "write no more than the largest size that you will serve");
    }
}

bool select_profile_inputs(struct emitter *emitter, const char *const *forbidden) {

    require_sizes(emitter, true);
    /* The model knows the sizes of a static tensor. A dynamic one stays for its other faults. */
    size_t kept = 0;
    for (size_t i = 0; i < emitter->input_count; i++) {
        if (input_is_sized(&emitter->inputs[i]) || input_is_dynamic(&emitter->inputs[i])) {
            emitter->inputs[kept++] = emitter->inputs[i];
        }
    }
    emitter->input_count = kept;
    if (forbidden) {
        check_characters(emitter, forbidden);
    }
    require_bounds(emitter);
    if (!emitter->reporter.errors) {
        require_small_shapes(emitter);
    }
    return !emitter->reporter.errors && !emitter->arena.failed;
}

int64_t profile_size(const struct emitter *emitter, const struct flat_input *input, size_t index,
                     enum profile_point point) {
    /* Coefficients are positive, so all axes reach their ends together, where the roots do. */
    const struct interval range = axis_sizes(emitter->spec, input_axis(input, index));
    if (point != PROFILE_OPT) {
        return point == PROFILE_MIN ? range.low : range.high;
    }
    const dynshape_axis *axis = &input->shape->axes[index];
    int64_t size = 0;
    if (axis_has_form(axis) && affine_evaluate(&axis->form, emitter->opt_values, &size)) {
        return size;
    }
    const int64_t *tuned = input->is_stated ? emitter->opt_shapes[input->leaf->slot] : NULL;
    if (tuned) {
        return tuned[index];
    }
    size =
        input->given ? input->given->axes[index].form.constant : middle_of(range.low, range.high);
    return emitter->form == AS_TRACED_LIST && size < 2 && range.high >= 2 ? 2 : size;
}

void write_profile_shape(struct buffer *out, const struct emitter *emitter,
                         const struct flat_input *input, enum profile_point point) {
    for (size_t i = 0; i < input->shape->count; i++) {
        buffer_string(out, i ? "x" : "");
        buffer_integer(out, profile_size(emitter, input, i, point));
    }
}
