/* What the spec and the example know of the sizes of the flat inputs. */
#include "emit/emit.h"

bool input_is_dynamic(const struct flat_input *input) {
    for (size_t i = 0; input->shape && i < input->shape->count; i++) {
        if (axis_is_dynamic(&input->shape->axes[i])) {
            return true;
        }
    }
    return false;
}

/* The first axis whose size neither the spec nor the example gives, or else the rank. */
static size_t first_unknown_axis(const struct flat_input *input) {
    size_t axis = 0;
    while (axis < input->shape->count &&
           (input->given || !axis_is_static(&input->shape->axes[axis]))) {
        axis++;
    }
    return axis;
}

bool input_is_sized(const struct flat_input *input) {
    return input->shape && first_unknown_axis(input) == input->shape->count;
}

void require_sizes(struct emitter *emitter, bool needs_all) {
    struct reporter *reporter = &emitter->reporter;
    struct repeats unknown = {0};
    struct repeats shapeless = {0};
    bool has_shape = false;
    for (size_t i = 0; i < emitter->input_count; i++) {
        const struct flat_input *input = &emitter->inputs[i];
        const bool is_needed =
            needs_all && !input->is_integer && (input->argument || emitter->form == AS_TRACED_LIST);
        if (input_is_sized(input)) {
            has_shape = true;
        } else if (is_needed && !input->shape) {
            count_repeat(&shapeless, input, 0);
        } else if (is_needed || input_is_dynamic(input)) {
            count_repeat(&unknown, input, first_unknown_axis(input));
        }
    }
    if (unknown.count) {
        const struct flat_input *input = unknown.input;
        report(reporter, RULE_CANNOT_EMIT, at_input_axis(reporter, input, unknown.axis),
               "%s needs the size of %s, which is %s%s", emitter->tool,
               input_axis_path(input, unknown.axis).text,
               escaped(input->shape->axes[unknown.axis].text).text, and_more(unknown.count).text);
        report_help(reporter,
                    "add --inputs FILE with an example to take it from, or write a size here");
    } else if (shapeless.count) {
        report(reporter, RULE_CANNOT_EMIT, at_node(reporter, shapeless.input->leaf),
               "%s needs a shape for the model's input %s, which has none%s", emitter->tool,
               quote(shapeless.input->name).text, and_more(shapeless.count).text);
        report_help(reporter, "if it is a tensor, write its axes here; if not, export the model "
                              "with tensors in its place");
    } else if (!has_shape) {
        report(reporter, RULE_CANNOT_EMIT, at_key(at_node(reporter, emitter->spec->tree)),
               "the spec records no tensor's shape to give to %s", emitter->tool);
        report_help(reporter, "a static model needs none; to fix the sizes of a dynamic one, add "
                              "--inputs FILE with an example");
    }
}

const dynshape_axis *input_axis(const struct flat_input *input, size_t axis) {
    const dynshape_node *from =
        axis_is_static(&input->shape->axes[axis]) ? input->given : input->shape;
    return &from->axes[axis];
}
