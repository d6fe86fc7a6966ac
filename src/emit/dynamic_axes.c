/* {"x": {"0": "batch"}}, for torch.onnx and Olive. */
#include "emit/emit.h"
#include "json/write.h"

/* In ONNX, axes of one name are equal, so a hint's must be no dim's. The input's name and the
 * axis number already set it apart from other hints, and from expressions. */
static const char *hint_label(struct emitter *emitter, const struct flat_input *input,
                              size_t axis) {
    struct buffer label = {0};
    size_t dim = 0;
    buffer_format(&label, "%s_axis%zu", input->name, axis);
    while (!label.failed && dynshape_dim_find(emitter->spec, buffer_text(&label), &dim)) {
        buffer_char(&label, '_');
    }
    return emitter_keep(emitter, &label);
}

static void write_axes(struct emitter *emitter, const struct flat_input *input) {
    const char *separator = "{";
    for (size_t i = 0; i < input->shape->count; i++) {
        const dynshape_axis *axis = &input->shape->axes[i];
        if (axis_is_dynamic(axis)) {
            buffer_format(&emitter->out, "%s\"%zu\": ", separator, i);
            json_write_string(&emitter->out,
                              axis_has_form(axis) ? axis->text : hint_label(emitter, input, i));
            separator = ", ";
        }
    }
    buffer_char(&emitter->out, '}');
}

void emit_dynamic_axes(struct emitter *emitter) {
    struct buffer *out = &emitter->out;

    bool is_empty = true;
    for (size_t i = 0; i < emitter->input_count; i++) {
        const struct flat_input *input = &emitter->inputs[i];
        if (input_is_dynamic(input)) {
            buffer_char(out, is_empty ? '{' : ',');
            json_write_break(out, 1);
            json_write_key(out, input->name);
            write_axes(emitter, input);
            is_empty = false;
        }
    }
    buffer_string(out, is_empty ? "{}\n" : "\n}\n");
    report_losses(emitter, LOSES_OPT | LOSES_SUMS | LOSES_MULTIPLES | LOSES_RELATIONS |
                               LOSES_RANGES | LOSES_HINT_BOUNDS | LOSES_INTEGERS);
}
