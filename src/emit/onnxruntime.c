/* The profile options of ONNX Runtime's TensorRT provider. */
#include "emit/emit.h"
#include "json/write.h"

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
    if (!select_profile_inputs(emitter, (const char *const[]){",", ":", NULL})) {
        return;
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
