/* Tells the layers that work on data from constants and shape arithmetic, and finds their weights
 * and whether they are quantized. */
#include "base/text.h"
#include "draw/build.h"
#include "ops/quantized.h"

static bool is_among(const char *op, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (equals(op, names[i])) {
            return true;
        }
    }
    return false;
}

static bool reads_only_sizes(const struct layer *layer) {
    static const char *const names[] = {"Shape", "Size", "aten::sym_size", "aten::sym_numel",
                                        "aten::sym_stride"};
    return is_among(layer->op, names, COUNT_OF(names)) || starts_with(layer->op, "aten::_assert");
}

/* Their stored inputs past the first are scales and the like. */
static bool takes_settings(const char *op) {
    static const char *const names[] = {"Resize", "Upsample"};
    return is_among(op, names, COUNT_OF(names)) || is_quantize(op) || is_dequantize(op);
}

static bool is_narrow(enum element_type type) {
    return type == ELEMENT_INT8 || type == ELEMENT_UINT8 || type == ELEMENT_INT4 ||
           type == ELEMENT_UINT4;
}

/* The registry names the weights of some operators. For the rest, such as a bias that is added or
 * a table that is looked up, it is any array of reals that the file stores. */
static bool is_weight_at(const struct layer *layer, size_t index, struct weight_positions named) {
    const struct view_tensor *tensor = layer->operands[index].tensor;
    const struct view_tensor *stored = tensor ? tensor->stored : NULL;
    if (!stored || (index && takes_settings(layer->op)) || reads_only_sizes(layer)) {
        return false;
    }
    if (index == named.weight || index == named.bias) {
        return true;
    }
    if (!stored->value->is_weight || stored->count <= 1) {
        return false;
    }
    if (is_quantized_form(layer->op)) {
        const bool is_summand = strstr(layer->op, "::QLinear") && (index == 0 || index == 3);
        return is_narrow(stored->type) && (stored->shape.rank > 1 || is_summand);
    }
    return is_real_type(stored->type) || is_narrow(stored->type) || tensor->is_dequantized ||
           is_dequantize(layer->op);
}

static enum quantized_state quantized_state_of(const struct layer *layer) {
    bool has_weight = false;
    bool has_narrow_weight = false;
    bool has_dequantized_weight = false;
    size_t data = 0;
    size_t dequantized = 0;
    size_t narrow = 0;
    for (size_t i = 0; i < layer->operand_count; i++) {
        const struct view_tensor *tensor = layer->operands[i].tensor;
        if (layer->operands[i].is_weight) {
            has_weight = true;
            has_narrow_weight |= is_narrow(tensor->type);
            has_dequantized_weight |= tensor->is_dequantized;
        } else if (tensor && tensor->flow == FLOW_DATA) {
            data++;
            dequantized += tensor->is_dequantized;
            narrow += is_narrow(tensor->type);
        }
    }
    const struct quantization known = quantization_of(layer->op);
    if (is_quantize(layer->op) || is_dequantize(layer->op)) {
        return QUANTIZED_NEVER;
    }
    if (is_quantized_form(layer->op) || has_narrow_weight ||
        (known.is_quantizable && data && narrow == data)) {
        return QUANTIZED_OPERATOR;
    }
    const bool lies_between_pairs = data && dequantized == data && layer->output_count &&
                                    layer->outputs[0] && layer->outputs[0]->is_quantized_next;
    if (has_dequantized_weight || (known.is_quantizable && !has_weight && lies_between_pairs)) {
        return QUANTIZED_QDQ;
    }
    return known.is_quantizable ? QUANTIZED_NOT_YET : QUANTIZED_NEVER;
}

/* A layer that takes a part of a stored tensor counts that part. */
static void count_weights(struct view *view, struct layer *layer) {
    for (size_t i = 0; i < layer->operand_count; i++) {
        const struct view_tensor *tensor = layer->operands[i].tensor;
        if (!layer->operands[i].is_weight || tensor->stored->count < 0) {
            continue;
        }
        struct view_tensor *stored = tensor->stored;
        const bool is_part = tensor->count >= 0 && tensor->count < stored->count;
        layer->weight_count =
            add_counts(layer->weight_count, is_part ? tensor->count : stored->count);
        if (!stored->is_counted) {
            int64_t *total = &view->weights_by_state[layer->quantized];
            *total = add_counts(*total, stored->count);
            stored->is_counted = true;
        }
    }
}

/* What is passed to a function or a branch of PyTorch is the same tensor there. In a loop it is
 * only the first of many. */
static void classify_source(struct view_tensor *tensor, const struct layer *user) {
    if (!tensor || tensor->producer || tensor->stored || tensor->flow) {
        return;
    }
    if (tensor->value->is_weight) {
        tensor->stored = tensor;
        return;
    }
    const struct layer *owner = user->owner;
    const bool is_in_loop = owner && equals(owner->op, "Loop");
    if (!tensor->source || is_in_loop) {
        tensor->flow = tensor->value->kind == VALUE_SCALAR ? FLOW_SIZES : FLOW_DATA;
        return;
    }
    tensor->flow = tensor->source->flow;
    tensor->stored = tensor->source->stored;
    tensor->is_dequantized = tensor->source->is_dequantized;
}

/* What the operands come to. */
struct intake {
    enum flow flow;
    size_t weights;
    const struct view_tensor *first_weight;
};

static struct intake take_operands(struct layer *layer, struct weight_positions named) {
    struct intake intake = {FLOW_CONSTANT, 0, NULL};
    for (size_t i = 0; i < layer->operand_count; i++) {
        struct operand *operand = &layer->operands[i];
        classify_source(operand->tensor, layer);
        operand->is_weight = !operand->is_passed_on && is_weight_at(layer, i, named);
        if (operand->tensor && operand->tensor->flow > intake.flow) {
            intake.flow = operand->tensor->flow;
        }
        if (operand->is_weight && !intake.weights++) {
            intake.first_weight = operand->tensor;
        }
    }
    for (size_t i = 0; i < layer->node->attribute_count && !intake.flow; i++) {
        const enum attribute_kind kind = layer->node->attributes[i].kind;
        intake.flow =
            kind == ATTRIBUTE_SCALAR || kind == ATTRIBUTE_SCALARS ? FLOW_SIZES : FLOW_CONSTANT;
    }
    intake.flow = reads_only_sizes(layer) ? FLOW_SIZES : intake.flow;
    return intake;
}

static void classify_node(struct view *view, struct layer *layer, const struct map *ops) {
    const struct weight_positions named = weight_positions(layer->op, map_get(ops, layer->op));
    const struct intake intake = take_operands(layer, named);
    const bool has_named_weight = named.weight < layer->operand_count &&
                                  layer->operands[named.weight].is_weight &&
                                  !takes_settings(layer->op);
    /* A weight that is only turned or dequantized counts where it is used. */
    const bool holds_weights =
        intake.weights > 1 || (intake.weights && intake.flow) || has_named_weight;
    const enum flow flow = holds_weights || layer->body_count ? FLOW_DATA : intake.flow;
    layer->is_main = flow == FLOW_DATA || layer->state != STATE_FINE;
    if (flow == FLOW_DATA) {
        layer->quantized = quantized_state_of(layer);
        count_weights(view, layer);
    }
    const struct view_tensor *carried = intake.first_weight    ? intake.first_weight
                                        : layer->operand_count ? layer->operands[0].tensor
                                                               : NULL;
    for (size_t i = 0; i < layer->output_count; i++) {
        struct view_tensor *output = layer->outputs[i];
        if (!output) {
            continue;
        }
        output->flow = flow;
        output->is_dequantized = is_dequantize(layer->op);
        layer->is_main |= output->is_output;
        if (flow == FLOW_CONSTANT) {
            output->stored = carried                         ? carried->stored
                             : equals(layer->op, "Constant") ? output
                                                             : NULL;
            output->is_dequantized |= carried && carried->is_dequantized;
        }
    }
}

static void mark_quantized_tensors(struct view *view) {
    static const char *const folded[] = {"Relu", "Clip", "aten::relu", "aten::relu_",
                                         "aten::hardtanh"};
    for (size_t i = view->layer_count; i-- > 0;) {
        const struct layer *layer = view->layers[i];
        struct view_tensor *first = layer->operand_count ? layer->operands[0].tensor : NULL;
        const struct view_tensor *output = layer->output_count ? layer->outputs[0] : NULL;
        if (first && output) {
            first->is_quantized_next |=
                is_quantize(layer->op) ||
                (output->is_quantized_next && is_among(layer->op, folded, COUNT_OF(folded)));
        }
    }
}

void classify_layers(struct view *view, const struct map *ops) {
    mark_quantized_tensors(view);
    for (size_t i = 0; i < view->layer_count; i++) {
        struct layer *layer = view->layers[i];
        if (layer->node) {
            classify_node(view, layer, ops);
        } else {
            layer->is_main = true;
        }
        if (layer->kind == LAYER_INPUT) {
            layer->outputs[0]->flow = FLOW_DATA;
        }
    }
}
