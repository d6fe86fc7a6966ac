/* a[1..8,3,2..],b[?] */
#include "interop/emit.h"

static void write_dimension(struct buffer *out, dynshape_range range) {
    if (range.min == range.max) {
        buffer_integer(out, range.min);
    } else if (range.min == 0 && range.max == DYNSHAPE_UNBOUNDED) {
        buffer_char(out, '?');
    } else {
        buffer_string(out, range_text(range).text);
    }
}

void emit_openvino(struct emitter *emitter) {
    struct buffer *out = &emitter->out;
    if (!flatten_inputs(emitter)) {
        return;
    }
    select_sized_inputs(emitter, ",[]()<");
    if (emitter->reporter.errors) {
        return;
    }
    for (size_t i = 0; i < emitter->input_count; i++) {
        const struct flat_input *input = &emitter->inputs[i];
        buffer_format(out, "%s%s[", i ? "," : "", input->name);
        for (size_t axis = 0; axis < input->shape->count; axis++) {
            buffer_string(out, axis ? "," : "");
            write_dimension(out, input_range(emitter, input, axis));
        }
        buffer_char(out, ']');
    }
    buffer_char(out, '\n');
    report_losses(emitter, KEEPS_ONLY_RANGES);
}
