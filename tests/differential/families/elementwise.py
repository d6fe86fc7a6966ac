"""Operators that work on each element by itself."""

import numpy as np
from builder import generator

SINCE = {"Sinh": 9, "Cosh": 9, "Asinh": 9, "Acosh": 9, "Atanh": 9, "Erf": 9, "Shrink": 9}
SINCE |= {"IsNaN": 9, "Sign": 9, "IsInf": 10, "ThresholdedRelu": 10, "Round": 11, "Celu": 12}
SINCE |= {"HardSwish": 14, "Mish": 18, "Gelu": 20, "Swish": 24}
SINCE |= dict.fromkeys(("Abs", "Acos", "Asin", "Atan", "Ceil", "Cos", "Elu", "Exp", "Floor"), 7)
SINCE |= dict.fromkeys(("HardSigmoid", "LeakyRelu", "Log", "Neg", "Reciprocal", "Relu", "Selu"), 7)
SINCE |= dict.fromkeys(("Sigmoid", "Sin", "Softplus", "Softsign", "Sqrt", "Tan", "Tanh"), 7)


def unary(g):
    return g.node(g.op, g.tensor())


for name, since in SINCE.items():
    generator(name, since=since)(unary)


def numbers(g, dtype="int64", dims=None):
    """Numbers of either sign that come from sizes."""
    if dims is not None or g.chance():
        start = g.pick(0, 1, -3, g.dim() * (g.opset >= 11) - 4)
        return g.cast(g.counting(g.shape((1, 2)) if dims is None else dims, start), dtype)
    return g.scalar(g.pick(1, 2, 3, -2, g.dim(), g.dim() - 2, g.size()), dtype)


def pair(g, dtype):
    first = numbers(g, dtype)
    return first, numbers(g, dtype, g.broadcastable(first.dims)) if first.dims else numbers(
        g, dtype
    )


def shown(g, made):
    return [made, g.reveal(made)] if g.chance(0.8) else made


@generator("Abs", "Ceil", "Floor", "Neg", "Reciprocal", "Relu", "Round", "Sign", "Sqrt", since=14)
def function_of_sizes(g):
    if g.op in ("Abs", "Neg", "Sign") and g.chance():
        return shown(g, g.node(g.op, numbers(g)))
    x = g.node("Mul", numbers(g, "float32"), g.constant(g.pick(0.5, 0.3, 1.0, 2.5)))
    if g.op in ("Sqrt", "Reciprocal"):
        x = g.node("Add", g.node("Abs", x), g.constant(0.25))
    return shown(g, g.node(g.op, x))


@generator("Add", "Sub", "Mul", "Div", "Pow", "PRelu", "Greater", "Less")
@generator("Equal", since=11)
@generator("GreaterOrEqual", "LessOrEqual", since=12)
def binary(g):
    x = g.tensor()
    other = g.like(g.broadcastable(x.dims))
    return g.node(g.op, *g.pick((x, other), (other, x)))


@generator("Add", "Sub", "Mul", "Div", "Equal", "Greater", "Less", "Max", "Min", since=12)
@generator("GreaterOrEqual", "LessOrEqual", since=12)
def binary_on_sizes(g):
    reals = () if g.op == "Div" else ("float32",)
    return shown(g, g.node(g.op, *pair(g, g.pick("int64", "int32", *reals))))


@generator("Mod", since=10)
def mod(g):
    if g.chance(0.2):
        return g.node("Mod", numbers(g, "float32"), g.constant(g.pick(3.0, -2.0)), fmod=1)
    return shown(g, g.node("Mod", *pair(g, "int64"), fmod=g.maybe(1)))


@generator("Pow", since=12)
def power_of_sizes(g):
    base = numbers(g, g.pick("int64", "float32"))
    exponent = g.pick(0, 1, 2, 3, 2.0, 3.0, 0.5)
    base = g.node("Abs", base) if exponent == 0.5 else base
    return shown(g, g.node("Pow", base, g.constant(exponent)))


@generator("Max", "Min", "Sum", "Mean")
def variadic(g):
    if g.opset >= 9 and g.chance(0.3):
        return shown(g, g.node(g.op, *(numbers(g, "float32", []) for _ in range(g.int(1, 3)))))
    x = g.tensor()
    others = [g.pick(g.near, g.broadcastable)(x.dims) for _ in range(g.int(0, 3))]
    return g.node(g.op, x, *map(g.like, others))


@generator("And", "Or", "Xor", "Not", since=9)
def logical(g):
    operands = [g.cast(x, "bool") for x in pair(g, "int64")]
    return shown(g, g.node(g.op, *operands[: 1 if g.op == "Not" else 2]))


@generator("BitwiseAnd", "BitwiseOr", "BitwiseXor", "BitwiseNot", since=18)
def bitwise(g):
    if g.chance(0.3) and g.op != "BitwiseNot":
        return g.node(g.op, *pair(g, "int32"))
    mask = None if g.op == "BitwiseNot" else g.constant(g.pick(1, 3, 7))
    return shown(g, g.node(g.op, numbers(g), mask))


@generator("BitShift", since=11)
def bit_shift(g):
    x = g.cast(g.counting(g.shape((1, 2))), g.pick("uint8", "uint32", "uint64"))
    bits = g.constant(g.int(0, 5), x.dtype)
    return shown(g, g.node("BitShift", x, bits, direction=g.pick("LEFT", "RIGHT")))


@generator("Where", since=9)
def where(g):
    if g.chance():
        a, b = pair(g, "int64")
        return shown(g, g.node("Where", g.node("Less", a, b), a, g.node("Add", b, b)))
    x = g.tensor()
    condition = g.input(g.broadcastable(x.dims), "bool")
    return g.node("Where", condition, x, g.like(g.broadcastable(x.dims)))


@generator("Clip", since=9)
def clip(g):
    if g.opset < 11:
        return shown(g, g.node("Clip", numbers(g, "float32"), min=g.maybe(1.0), max=g.maybe(3.0)))
    if g.chance(0.3):
        return g.node("Clip", g.tensor(), g.input(g.pick([], [1], [1, 1], [g.dim()])))
    dtype = g.pick("float32", "int64") if g.opset >= 12 else "float32"
    limits = [g.maybe(g.scalar(g.size(), dtype), 0.7) for _ in range(2)]
    return shown(g, g.node("Clip", numbers(g, dtype), *limits))


@generator("Dropout")
def dropout(g):
    ratio = g.maybe(g.constant(g.pick(0.0, 0.5, 0.5, 1.0))) if g.opset >= 12 else None
    mode = g.maybe(g.constant(g.chance())) if g.opset >= 12 else None
    return g.node("Dropout", g.tensor(), ratio, mode, outputs=g.int(1, 2))


@generator("Cast", since=9)
@generator("CastLike", since=15)
def cast(g):
    x = g.node("Mul", numbers(g), g.constant(g.pick(1, 1, 7)))
    dtype = g.pick("bool", "int8", "uint8", "int32", "float16", "float32", "float64")
    made = g.cast(x, dtype) if g.op == "Cast" else g.node(g.op, x, g.input(g.shape(), dtype))
    return shown(g, made)


@generator("BitCast", since=26, until=26, chains=False)
def bit_cast(g):
    return g.node("BitCast", g.tensor(), to=6, dtype=np.int32)
