"""ONNX Runtime's own fused and quantized layers."""

import numpy as np
from builder import generator, no_generator
from families.microsoft_attention import own, sized

no_generator(
    "the runtime has no CPU kernel",
    *own("BiasAdd", "BiasDropout", "BiasSoftmax", "BiasSplitGelu", "GemmFastGelu", "NhwcConv"),
    *own("QLinearReduceMean"),
)


def grid(g):
    """A scale and a zero point."""
    return [g.weight([]), g.weight([], "uint8")]


def image(g, channels, is_last, dtype):
    batch, *sides = g.shape(3)
    return g.input([batch, *sides, channels] if is_last else [batch, channels, *sides], dtype)


def window(g):
    kernel = [g.int(1, 3), g.int(1, 3)]
    pads = [g.int(0, side - 1) for side in kernel * 2]
    padding = g.pick({}, {"pads": pads}, {"pads": pads}, {"auto_pad": "SAME_UPPER"})
    return {"kernel_shape": kernel, "strides": g.maybe([g.int(1, 3), g.int(1, 2)]), **padding}


@generator(*own("Gelu", "QuickGelu", "FastGelu", "BiasGelu"))
def activation(g):
    x = g.tensor(rank=(1, 3))
    has_bias = "Bias" in g.op or ("Fast" in g.op and g.chance())
    return g.node(g.op, x, g.input([g.near(x.dims[-1])]) if has_bias else None)


@generator(*own("FusedMatMul", "TransposeMatMul"), chains=False)
def fused_matmul(g):
    batch, (rows, inner, columns) = g.shape((0, 2)), g.shape(3)
    moves = "Fused" in g.op and batch and g.chance(0.3)
    operands, attributes = [], {}
    for name, sides in (("A", [rows, inner]), ("B", [g.near(inner), columns])):
        lead = g.near(batch, 0.1) if moves or g.chance() else g.broadcastable(batch)
        if g.chance():
            attributes[f"trans{name}"] = 1
            sides.reverse()
        dims = [*lead, *sides]
        if moves and g.chance(0.7):
            attributes[f"transBatch{name}"] = 1
            dims = [sides[0], *lead, sides[1]]
        operands.append(g.input([inner] if g.chance(0.05) else dims))
    return g.node(g.op, *operands, **attributes)


@generator(*own("FusedGemm", "QGemm"), chains=False)
def gemm(g):
    rows, inner, columns = g.size(), g.int(1, 3), g.int(1, 3)
    turns = {"transA": g.int(0, 1), "transB": g.int(0, 1)}
    a = [rows, g.near(inner)][:: 1 - 2 * turns["transA"]]
    b = [inner, columns][:: 1 - 2 * turns["transB"]]
    bias = g.broadcastable([rows, columns])
    if "Fused" in g.op:
        inputs = [g.input(a), g.weight(b), g.maybe(g.input(bias))]
        return g.node(g.op, *inputs, activation="Relu", **turns)
    each = g.pick([], [1], [g.near(columns)])
    inputs = [g.input(a, "uint8"), *grid(g), g.weight(b, "uint8"), g.weight(each)]
    inputs += [g.weight(each, "uint8"), g.maybe(g.input(bias, "int32"))]
    return g.node(g.op, *inputs, *g.pick([], grid(g)), **turns)


@generator(*own("FusedConv"), chains=False)
def fused_conv(g):
    x, attributes = image(g, g.near(2), False, "float32"), window(g)
    addend = None
    if g.chance():
        attributes = {"kernel_shape": [3, 3], "pads": [1] * 4}
        addend = g.input(g.near([x.dims[0], 3, *x.dims[2:]]))
    weights = [g.weight([3, 2, *attributes["kernel_shape"]]), g.maybe(g.weight([3]))]
    return g.node(g.op, x, *weights, addend, activation="Relu", **attributes)


@generator(*own("QLinearConv"), chains=False)
def quantized_conv(g):
    is_last, attributes = g.int(0, 1), window(g)
    weights = g.weight([3, 2, *attributes["kernel_shape"]], "uint8")
    inputs = [image(g, g.near(2), is_last, "uint8"), *grid(g), weights, *grid(g), *grid(g)]
    return g.node(g.op, *inputs, channels_last=is_last, **attributes)


@generator(*own("NhwcMaxPool", "QLinearAveragePool", "QLinearGlobalAveragePool"), chains=False)
def pool(g):
    attributes = {} if "Global" in g.op else window(g) | {"ceil_mode": g.maybe(1)}
    if "Nhwc" in g.op:
        return g.node(g.op, image(g, g.size(), True, "uint8"), **attributes)
    is_last = g.int(0, 1)
    x = image(g, g.size(), is_last, "uint8")
    return g.node(g.op, x, *grid(g), *grid(g), channels_last=is_last, **attributes)


@generator(*own("QLinearSigmoid", "QLinearLeakyRelu", "QLinearSoftmax"), chains=False)
def quantized_unary(g):
    x = g.tensor(rank=(1, 3), dtype="uint8")
    attributes = {"axis": g.axis(x), "opset": g.pick(11, 13)} if "Softmax" in g.op else {}
    return g.node(g.op, x, *grid(g), *grid(g), **attributes)


@generator(*own("QLinearAdd", "QLinearMul", "QLinearWhere"), chains=False)
def quantized_binary(g):
    dims = g.shape((0, 3))
    inputs = [g.input(g.broadcastable(dims), "bool")] if "Where" in g.op else []
    for _ in range(2):
        inputs += [g.input(g.broadcastable(dims), "uint8"), *grid(g)]
    return g.node(g.op, *inputs, *grid(g))


@generator(*own("QLinearConcat"), chains=False)
def quantized_concat(g):
    dims = g.shape((1, 3))
    axis, inputs = g.axis(len(dims)), grid(g)
    for _ in range(g.int(1, 3)):
        part = g.near(dims)
        part[axis] = g.size()
        inputs += [g.input(part, "uint8"), *grid(g)]
    return g.node(g.op, *inputs, axis=axis)


@generator(*own("QuantizeLinear", "DequantizeLinear"), chains=False)
def convert(g):
    x = g.tensor(rank=(1, 3), dtype="uint8" if "Dequ" in g.op else "float32")
    axis = g.axis(x)
    each = g.pick([], [x.dims[axis]])
    return g.node(g.op, x, g.weight(each), g.weight(each, "uint8"), axis=axis)


@generator(*own("DynamicQuantizeMatMul", "MatMulIntegerToFloat"), chains=False)
def product_to_float(g):
    inner, columns = g.int(1, 3), g.int(1, 3)
    dims, each = [*g.shape((0, 2)), g.near(inner)], g.pick([], [1], [columns])
    b, scale, zero = g.weight([inner, columns], "uint8"), g.weight(each), g.weight(each, "uint8")
    bias = g.maybe(g.weight([columns]))
    if "Dynamic" in g.op:
        return g.node(g.op, g.input(dims), b, scale, g.maybe(zero), bias)
    a_scale, a_zero = grid(g)
    return g.node(g.op, g.input(dims, "uint8"), b, a_scale, scale, a_zero, g.maybe(zero), bias)


@generator(*own("DynamicQuantizeLSTM"), chains=False)
def dynamic_lstm(g):
    (length, batch), ways, hidden, width = g.shape(2), g.int(1, 2), g.int(1, 2), g.int(1, 3)
    weights = [g.weight([ways, rows, 4 * hidden], "uint8") for rows in (width, hidden)]
    states = [g.maybe(g.input([ways, g.near(batch), hidden])) for _ in range(2)]
    each = g.pick([ways], [ways, 4 * hidden])
    scales = [g.weight(each), g.weight(each, "uint8")] * 2
    inputs = [
        g.input([length, batch, g.int(1, width)]),
        *weights,
        None,
        None,
        *states,
        None,
        *scales,
    ]
    direction = "forward" if ways == 1 else "bidirectional"
    return g.node(g.op, *inputs, hidden_size=hidden, direction=direction, outputs=3)


@generator(*own("MatMulNBits", "MatMulBnb4"), chains=False)
def packed_matmul(g):
    depth, columns, block = g.pick(4, 16, 40), g.int(1, 3), g.pick(16, 32)
    a = g.input([*g.shape((0, 2)), g.near(depth)])
    sizes = {"K": depth, "N": columns, "block_size": block}
    if "Bnb4" in g.op:
        count = depth * columns
        weights = [g.weight([count // 2], "uint8"), g.weight([-(-count // block)])]
        return g.node(g.op, a, *weights, quant_type=1, **sizes)
    bits, blocks = g.pick(4, 8), -(-depth // block)
    weights = [
        g.weight([columns, blocks, block * bits // 8], "uint8"),
        g.weight(g.pick([columns * blocks], [columns, blocks])),
        g.maybe(g.weight([columns * -(-blocks * bits // 8)], "uint8")),
        None,
        g.maybe(g.weight([columns])),
    ]
    return g.node(g.op, a, *weights, bits=bits, accuracy_level=g.maybe(4), **sizes)


@generator(*own("GatherBlockQuantized"), since=14, chains=False)
def gather_blocks(g):
    rows, bits, blocks = g.int(1, 8), g.pick(4, 8), g.int(1, 3)
    data = g.weight([rows, blocks * 2 * bits], "uint8")
    counted = g.counting([g.size()], g.int(-3, 1))
    indices = counted if g.chance() else g.indices(g.shape((1, 2)), data, 0)
    zero = g.maybe(g.weight([rows, -(-blocks * bits // 8)], "uint8"))
    scales = g.weight([rows, g.near(blocks, 0.05)])
    return g.node(g.op, data, indices, scales, zero, bits=bits, block_size=16)


@generator(*own("MoE", "QMoE"), chains=False)
def mixture_of_experts(g):
    tokens, experts, width, inner = g.size(), g.int(2, 3), g.pick(4, 8), g.pick(2, 4)
    is_quantized = "::Q" in g.op
    is_gated = is_quantized or g.chance()
    lead = g.pick([tokens], [2, tokens])
    inputs = [g.input([*lead, width]), sized(g, g.near(len(lead) * tokens), experts)]
    for outputs, depth in ((inner * (1 + is_gated), width), (width, inner)):
        if is_quantized:
            packed = np.ones([experts, outputs, depth // 2], "uint8")
            inputs += [g.constant(packed), g.weight([experts, outputs])]
        else:
            inputs.append(g.weight([experts, outputs, depth]))
        inputs.append(g.maybe(g.weight([experts, outputs])))
    kind = {"activation_type": "swiglu", "swiglu_fusion": 1} if is_gated else {}
    return g.node(g.op, *inputs, k=g.int(1, 2), **kind)
