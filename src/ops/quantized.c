#include "ops/quantized.h"

#include "base/text.h"

#define MICROSOFT(name) "com.microsoft::" name

#define CONV_FORMS "QLinearConv ConvInteger"
#define MATMUL_FORMS                                                                               \
    "QLinearMatMul MatMulInteger com.microsoft::DynamicQuantizeMatMul "                            \
    "com.microsoft::MatMulIntegerToFloat com.microsoft::MatMulNBits com.microsoft::MatMulBnb4"

/* ONNX Runtime's quantizer for ONNX. PyTorch's keeps each operator, between QDQ pairs. An operator
 * that runs on 8-bit data is its own form; Relu and Clip are folded into the range before them.
 * Tanh and HardSwish have no form in ONNX Runtime, but Paddle calibrates them. */
static const struct {
    const char *name;
    bool is_simulated;
    const char *forms;
} quantizable[] = {
    {"Add", false, MICROSOFT("QLinearAdd")},
    {"AveragePool", false, MICROSOFT("QLinearAveragePool")},
    {"BatchNormalization", false, ""},
    {"Clip", false, ""},
    {"Concat", false, MICROSOFT("QLinearConcat")},
    {"Conv", true, CONV_FORMS},
    {"ConvTranspose", false, ""},
    {"Gather", false, "Gather " MICROSOFT("GatherBlockQuantized")},
    {"Gemm", true, MICROSOFT("QGemm") " QLinearMatMul MatMulInteger"},
    {"GlobalAveragePool", false, MICROSOFT("QLinearGlobalAveragePool")},
    {"HardSwish", false, ""},
    {"LSTM", false, MICROSOFT("DynamicQuantizeLSTM")},
    {"LeakyRelu", false, MICROSOFT("QLinearLeakyRelu")},
    {"MatMul", true, MATMUL_FORMS},
    {"MaxPool", false, "MaxPool"},
    {"Mul", false, MICROSOFT("QLinearMul")},
    {"Relu", false, ""},
    {"Sigmoid", false, MICROSOFT("QLinearSigmoid")},
    {"Softmax", false, MICROSOFT("QLinearSoftmax")},
    {"Swish", false, MICROSOFT("QLinearSigmoid") " " MICROSOFT("QLinearMul")},
    {"Tanh", false, ""},
    {"Where", false, MICROSOFT("QLinearWhere")},
    {MICROSOFT("Attention"), false, MICROSOFT("QAttention")},
    {MICROSOFT("EmbedLayerNormalization"), false, MICROSOFT("QEmbedLayerNormalization")},
    {MICROSOFT("MoE"), false, MICROSOFT("QMoE")},
};

static const char ATEN_SIMULATED[] = "addmm conv1d conv2d conv3d convolution linear";

static const char ATEN_QUANTIZABLE[] =
    "_adaptive_avg_pool2d _native_batch_norm_legit_no_training _softmax adaptive_avg_pool2d "
    "adaptive_max_pool2d add add_ avg_pool2d batch_norm conv_transpose1d conv_transpose2d "
    "conv_transpose3d hardswish hardswish_ hardtanh hardtanh_ "
    "max_pool2d max_pool2d_with_indices mean relu relu6 relu6_ relu_ sigmoid silu silu_ softmax "
    "tanh";

/* Those that are taken on PyTorch's word, and so have no marks. */
static const struct {
    const char *name;
    struct weight_positions positions;
} unmarked[] = {
    {"aten::_native_batch_norm_legit_no_training", {1, 2}},
    {"aten::addmm", {2, 0}},
    {"aten::batch_norm", {1, 2}},
    {"aten::layer_norm", {1, 2}},
    {"aten::matmul", {1, NO_POSITION}},
    {"aten::mm", {1, NO_POSITION}},
    {"aten::native_layer_norm", {1, 2}},
    {"aten::prelu", {1, NO_POSITION}},
};

static bool is_among(const char *name, const char *names) {
    struct port word;
    while (next_port(&names, &word)) {
        if (span_equals(word.name, word.length, name)) {
            return true;
        }
    }
    return false;
}

static bool is_named_as_bias(const struct port *port) {
    return span_equals(port->name, port->length, "B") ||
           span_equals(port->name, port->length, "C") ||
           span_equals(port->name, port->length, "bias");
}

struct weight_positions weight_positions(const char *name, const struct op *op) {
    for (size_t i = 0; !op && i < COUNT_OF(unmarked); i++) {
        if (equals(name, unmarked[i].name)) {
            return unmarked[i].positions;
        }
    }
    struct weight_positions found = {NO_POSITION, NO_POSITION};
    const char *names = op ? op->inputs : "";
    struct port port;
    for (size_t i = 0; found.bias == NO_POSITION && next_port(&names, &port); i++) {
        if (found.weight == NO_POSITION) {
            found.weight = port.is_weight ? i : NO_POSITION;
        } else if (is_named_as_bias(&port)) {
            found.bias = i;
        }
    }
    return found;
}

struct quantization quantization_of(const char *name) {
    if (take(&name, "aten::")) {
        const bool is_simulated = is_among(name, ATEN_SIMULATED);
        return (struct quantization){is_simulated || is_among(name, ATEN_QUANTIZABLE), is_simulated,
                                     ""};
    }
    for (size_t i = 0; i < COUNT_OF(quantizable); i++) {
        if (equals(name, quantizable[i].name)) {
            return (struct quantization){true, quantizable[i].is_simulated, quantizable[i].forms};
        }
    }
    return (struct quantization){false, false, ""};
}

bool is_quantized_form(const char *name) {
    if (starts_with(name, "QLinear") || starts_with(name, MICROSOFT("QLinear")) ||
        starts_with(name, "quantized::")) {
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(quantizable); i++) {
        if (!equals(name, quantizable[i].name) && is_among(name, quantizable[i].forms)) {
            return true;
        }
    }
    return false;
}

bool is_quantize(const char *name) {
    return is_among(name, "QuantizeLinear DynamicQuantizeLinear " MICROSOFT("QuantizeLinear")) ||
           starts_with(name, "quantized_decomposed::quantize_");
}

bool is_dequantize(const char *name) {
    return is_among(name, "DequantizeLinear " MICROSOFT("DequantizeLinear")) ||
           starts_with(name, "quantized_decomposed::dequantize_");
}
