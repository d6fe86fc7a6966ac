/* a[1..8,3,2..],b[?] */
#include "emit/emit.h"

static void write_dimension(struct buffer *out, dynshape_range range) {
    if (range.min == range.max) {
        buffer_integer(out, range.min);
    } else if (range.min == 0 && range.max == DYNSHAPE_UNBOUNDED) {
        buffer_char(out, '?');
    } else {
        buffer_string(out, range_text(range).text);
    }
}

static void write_shape(struct emitter *emitter, const struct flat_input *input) {
    buffer_char(&emitter->out, '[');
    for (size_t axis = 0; axis < input->shape->count; axis++) {
        buffer_string(&emitter->out, axis ? "," : "");
        write_dimension(&emitter->out, dynshape_axis_range(emitter->spec, input_axis(input, axis)));
    }
    buffer_char(&emitter->out, ']');
}

void emit_openvino(struct emitter *emitter) {
    struct buffer *out = &emitter->out;

    require_sizes(emitter, false);
    check_characters(emitter, (const char *const[]){",", "[", "]", "(", ")", "<", "->", NULL});
    if (emitter->reporter.errors) {
        return;
    }
    /* ovc needs every input listed. A bare name keeps the shape that the model has. */
    for (size_t i = 0; i < emitter->input_count; i++) {
        const struct flat_input *input = &emitter->inputs[i];
        if (input->name) {
            buffer_format(out, "%s%s", out->length ? "," : "", input->name);
        }
        if (input_is_sized(input)) {
            write_shape(emitter, input);
        }
    }
    buffer_char(out, '\n');
    report_unseen(emitter, "ovc");
    report_losses(emitter, KEEPS_ONLY_RANGES | LOSES_OPT);
}
