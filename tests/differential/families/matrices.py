"""Matrix products, Einsum and quantization."""

from builder import generator, no_generator


def factors(g, dtype="float32"):
    a = g.tensor((1, 4), dtype)
    if g.chance(0.15):
        return a, g.like([g.near(a.dims[-1])], dtype)
    batch = [g.size()] * g.pick(0, 0, 0, 1) + g.broadcastable(a.dims[:-2])
    dims = [*batch, g.near(a.dims[-1]), g.size()]
    return a, g.weight(dims, dtype) if g.chance(0.2) else g.like(dims, dtype)


@generator("MatMul")
def matmul(g):
    return g.node("MatMul", *factors(g, g.pick("float32", "float32", "float64")))


def one_value(g):
    return g.pick([], [], [g.near(1)])


def per_column(g, b):
    whole = [*b.dims[:-2], 1, b.dims[-1]]
    return g.near(g.pick([], [], [1], b.dims[-1:] if b.rank == 2 else [], whole))


@generator("MatMulInteger", since=10)
def matmul_integer(g):
    a, b = factors(g, "uint8")
    points = (g.maybe(g.input(dims, "uint8")) for dims in (one_value(g), per_column(g, b)))
    return g.node("MatMulInteger", a, b, *points)


@generator("QLinearMatMul", since=10)
def qlinear_matmul(g):
    def parameters(dims):
        return g.input(dims, values=1), g.input(dims, "uint8")

    a, b = factors(g, "uint8")
    of_a, of_b, of_y = map(parameters, (one_value(g), per_column(g, b), one_value(g)))
    return g.node("QLinearMatMul", a, *of_a, b, *of_b, *of_y)


@generator("Gemm")
def gemm(g):
    a, turns_a, turns_b, columns = g.tensor(2), g.int(0, 1), g.int(0, 1), g.size()
    dims = [g.near(a.dims[1 - turns_a]), columns][:: -1 if turns_b else 1]
    b = g.weight(dims) if g.chance(0.3) else g.like(dims)
    c = g.input(g.broadcastable([a.dims[turns_a], columns]))
    return g.node("Gemm", a, b, g.maybe(c) if g.opset >= 11 else c, transA=turns_a, transB=turns_b)


@generator("Det", since=11)
def det(g):
    side = g.size()
    return g.node("Det", g.like([*g.shape((0, 2)), side, g.near(side, 0.4)]))


@generator("Einsum", since=12)
def einsum(g):
    sizes = {letter: g.size() for letter in "ijkB"} | {"...": None}
    spare = g.shape((0, 2))
    terms = [g.rng.choices("iijjkkB", k=g.int(0, 3)) for _ in range(g.pick(1, 2, 2, 2, 3))]
    for term in terms:
        if not term or g.chance(0.25):
            term.insert(g.int(0, len(term)), "...")
    operands = [
        g.like(g.near([size for x in term for size in (spare if x == "..." else [sizes[x]])]))
        for term in terms
    ]
    used = sorted({label for term in terms for label in term})
    kept = [label for label in g.rng.sample(used, len(used)) if label == "..." or g.chance()]
    result = f" -> {''.join(kept)}" if g.chance(0.75) else ""
    return g.node("Einsum", *operands, equation=",".join(map("".join, terms)) + result)


@generator("QuantizeLinear", "DequantizeLinear", since=10)
def quantize(g):
    x = g.tensor((1, 3), "float32" if g.op == "QuantizeLinear" else "uint8")
    dims, attributes = one_value(g), {}
    if g.opset >= 13 and g.chance(0.7):
        axis = attributes["axis"] = g.axis(x)
        dims = [g.near(x.dims[axis])]
        if g.opset >= 21 and g.chance():
            block = attributes["block_size"] = g.int(1, 3)
            dims = g.near(x.dims)
            dims[axis] = -(-g.fixed(x.dims[axis]) // block)
    zero_point = g.maybe(g.input(g.near(dims), "uint8"))
    return g.node(g.op, x, g.input(dims, values=1), zero_point, **attributes)


@generator("DynamicQuantizeLinear", since=11)
def dynamic_quantize(g):
    return g.node(g.op, g.tensor(), outputs=3)


no_generator(
    "the runtime has no kernel",
    "CausalConvWithState",
    "LinearAttention",
    "ai.onnx.preview::FlexAttention",
    *(f"ai.onnx.preview.training::{op}" for op in ("Adagrad", "Adam", "Gradient", "Momentum")),
)
