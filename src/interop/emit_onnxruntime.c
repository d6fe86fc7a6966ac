/* The profile options of ONNX Runtime's TensorRT provider. */
#include "interop/emit.h"
#include "json/write.h"

#include <inttypes.h>

/* The provider reads each size into an int. */
static void require_small_sizes(struct emitter *emitter, const struct flat_input *input) {
    struct reporter *reporter = &emitter->reporter;
    for (size_t i = 0; i < input->shape->count; i++) {
        const int64_t max = input_range(emitter, input, i).max;
        if (max > INT32_MAX) {
            report(reporter, RULE_CANNOT_EMIT,
                   input->shape == input->leaf ? at_axis(reporter, input->leaf, i)
                                               : at_node(reporter, input->leaf),
                   "%s reads no size above %" PRId32 ", and %s reaches %" PRId64, emitter->tool,
                   INT32_MAX, axis_path(input->shape, i).text, max);
            report_help(reporter, "lower the max to the largest size that you will serve");
            return;
        }
    }
}

static const char *shapes_at(struct emitter *emitter, enum profile_point point) {
    struct buffer shapes = {0};
    for (size_t i = 0; i < emitter->input_count; i++) {
        const struct flat_input *input = &emitter->inputs[i];
        /* There is no spelling for a 0-d tensor, and only dynamic inputs are required. */
        if (input->shape->count) {
            buffer_format(&shapes, "%s%s:", shapes.length ? "," : "", input->name);
            write_profile_shape(&shapes, emitter, input, point);
        }
    }
    return emitter_keep(emitter, &shapes);
}

void emit_onnxruntime(struct emitter *emitter) {
    static const char *const keys[] = {"trt_profile_min_shapes", "trt_profile_opt_shapes",
                                       "trt_profile_max_shapes"};
    struct buffer *out = &emitter->out;
    if (!select_profile_inputs(emitter, ",:")) {
        return;
    }
    for (size_t i = 0; i < emitter->input_count; i++) {
        require_small_sizes(emitter, &emitter->inputs[i]);
    }
    for (enum profile_point point = PROFILE_MIN; point < PROFILE_POINTS; point++) {
        buffer_char(out, point == PROFILE_MIN ? '{' : ',');
        json_write_break(out, 1);
        json_write_key(out, keys[point]);
        json_write_string(out, shapes_at(emitter, point));
    }
    buffer_string(out, "\n}\n");
    report_losses(emitter, KEEPS_ONLY_RANGES);
}
