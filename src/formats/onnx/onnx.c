/* Describes the inputs of an ONNX model to the importer. */
#include "base/quote.h"
#include "formats/onnx/model.h"

static void describe_axis(dynshape_builder *builder, const struct onnx_axis *axis) {
    if (axis->text) {
        dynshape_add_axis(builder, axis->text);
    } else if (axis->size >= 0) {
        dynshape_add_size(builder, axis->size);
    } else {
        dynshape_add_hint(builder, DYNSHAPE_AXIS_DYNAMIC, 0, DYNSHAPE_UNBOUNDED);
    }
}

static void describe_from_example(struct importer *importer, const char *name) {
    const dynshape_node *example = importer_example(importer, name);
    if (!example) {
        dynshape_add_null(importer->source, name);
        return;
    }
    dynshape_begin_tensor(importer->source, name);
    for (size_t i = 0; i < dynshape_node_axis_count(example); i++) {
        dynshape_add_size(importer->source, dynshape_axis_constant(dynshape_node_axis(example, i)));
    }
    dynshape_end(importer->source);
}

static void describe_input(struct importer *importer, const struct onnx_input *input) {
    if (input->other_type) {
        report(importer->reporter, RULE_LOSSY_CONVERSION, at_origin(0),
               "input %s is %s, so it becomes null", quote(input->name).text, input->other_type);
        report_help(importer->reporter, "null accepts anything; write its shapes into the spec");
        dynshape_add_null(importer->source, input->name);
    } else if (input->has_shape) {
        dynshape_begin_tensor(importer->source, input->name);
        for (size_t i = 0; i < input->rank; i++) {
            describe_axis(importer->source, &input->axes[i]);
        }
        dynshape_end(importer->source);
    } else {
        describe_from_example(importer, input->name);
    }
}

void read_onnx(struct importer *importer, FILE *file, int64_t size) {
    struct onnx_model model;
    if (!onnx_decode(importer, file, size, &model)) {
        return;
    }
    dynshape_begin_dict(importer->source, NULL);
    for (size_t i = 0; i < model.input_count; i++) {
        describe_input(importer, &model.inputs[i]);
    }
    dynshape_end(importer->source);
    onnx_add_ranges(importer, &model);
}
