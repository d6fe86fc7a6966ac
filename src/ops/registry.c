#include "ops/registry.h"

#include "base/text.h"

/* One to a line, in the order of the docs. */
// clang-format off
#define FOR_EACH_FAMILY(apply)                                                                     \
    apply(onnx_constant_ops)                                                                       \
    apply(onnx_elementwise_ops)                                                                    \
    apply(onnx_unary_ops)                                                                          \
    apply(onnx_reshaping_ops)                                                                      \
    apply(onnx_slicing_ops)                                                                        \
    apply(onnx_padding_ops)                                                                        \
    apply(onnx_indexing_ops)                                                                       \
    apply(onnx_selection_ops)                                                                      \
    apply(onnx_positional_ops)                                                                     \
    apply(onnx_random_ops)                                                                         \
    /* layers */                                                                                   \
    apply(onnx_matmul_ops)                                                                         \
    apply(onnx_reduction_ops)                                                                      \
    apply(onnx_normalization_ops)                                                                  \
    apply(onnx_quantization_ops)                                                                   \
    apply(onnx_recurrent_ops)                                                                      \
    apply(onnx_attention_ops)                                                                      \
    apply(onnx_einsum_ops)                                                                         \
    apply(onnx_signal_ops)                                                                         \
    apply(onnx_training_ops)                                                                       \
                                                                                                   \
    /* vision */                                                                                   \
    apply(onnx_convolution_ops)                                                                    \
    apply(onnx_pooling_ops)                                                                        \
    apply(onnx_resizing_ops)                                                                       \
    apply(onnx_region_ops)                                                                         \
                                                                                                   \
    /* control */                                                                                  \
    apply(onnx_string_ops)                                                                         \
    apply(onnx_learning_ops)                                                                       \
    apply(onnx_loop_ops)                                                                           \
    apply(onnx_scan_ops)                                                                           \
    apply(onnx_sequence_ops)                                                                       \
    apply(onnx_optional_ops)                                                                       \
    apply(onnx_branching_ops)                                                                      \
    /* ONNX Runtime's own */                                                                       \
    apply(microsoft_attention_ops)                                                                 \
    apply(microsoft_multi_head_ops)                                                                \
    apply(microsoft_decoding_ops)                                                                  \
    apply(microsoft_normalization_ops)                                                             \
    apply(microsoft_fused_ops)                                                                     \
    apply(microsoft_quantized_ops)                                                                 \
    apply(microsoft_packed_weight_ops)                                                             \
                                                                                                   \
    /* PyTorch's */                                                                                \
    apply(torch_assertion_ops)                                                                     \
    apply(torch_control_ops)                                                                       \
    apply(torch_creation_ops)                                                                      \
    apply(torch_elementwise_ops)                                                                   \
    apply(torch_view_ops)                                                                          \
    apply(torch_cutting_ops)                                                                       \
    apply(torch_indexing_ops)                                                                      \
    apply(torch_reduction_ops)                                                                     \
    apply(torch_window_ops)                                                                        \
    apply(torch_layer_ops)                                                                         \
    apply(torchvision_ops)                                                                         \
                                                                                                   \
    /* end */
// clang-format on

#define DECLARE(family) extern const struct op_family family;
#define ADDRESS(family) &(family),

FOR_EACH_FAMILY(DECLARE)

const struct op_family *op_family_get(size_t index) {
    static const struct op_family *const families[] = {FOR_EACH_FAMILY(ADDRESS)};
    return index < COUNT_OF(families) ? families[index] : NULL;
}

void index_ops(struct map *ops, struct arena *arena) {
    const struct op_family *family = NULL;
    for (size_t i = 0; (family = op_family_get(i)); i++) {
        for (size_t j = 0; j < family->count; j++) {
            map_add(ops, arena, family->ops[j].name, &family->ops[j]);
        }
    }
}

bool next_port(const char **names, struct port *port) {
    if (!**names) {
        return false;
    }
    port->is_weight = take(names, "@");
    port->name = *names;
    const size_t length = strcspn(*names, " ");
    port->is_optional = port->name[length - 1] == '?';
    port->repeats = port->name[length - 1] == '.';
    port->length = length - port->is_optional - (port->repeats ? strlen("...") : 0);
    *names += length + (port->name[length] == ' ');
    return true;
}
