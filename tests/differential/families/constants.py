"""Operators that make a tensor from attributes or from sizes."""

import numpy as np
from builder import generator


@generator("Constant", since=9)
def constant(g):
    forms = {"value": np.arange(6).reshape(g.pick([6], [2, 3], [1, 6, 1]))}
    if g.opset >= 12:
        forms |= {"value_int": 3, "value_ints": [4, -1, 0], "value_float": 2.5}
        forms |= {
            "value_floats": [1.5, -2.5, 7.0],
            "value_string": "a",
            "value_strings": ["a", "b"],
        }
    name = g.pick(*forms)
    made = g.node("Constant", **{name: forms[name]})
    return made if "string" in name else [made, g.reveal(made)]


@generator("ConstantOfShape", since=9)
def constant_of_shape(g):
    value = g.maybe(np.array([g.int(0, 3)], g.pick("int64", "int32", "float32", "bool")))
    sizes = [size - g.pick(0, 0, 0, 1, 2) for size in g.shape()]
    made = g.node("ConstantOfShape", g.ints(sizes), value=value)
    return [made, g.reveal(made)] if g.chance(0.3) else made


@generator("Range", since=11)
def range_(g):
    dtype = g.pick("int64", "int64", "int32", "float32", "float64")
    start, limit = (g.pick(0, g.size(), g.size() - 3, -g.size()) for _ in range(2))
    fractions = (0.5, 0.1, -0.3, 0.7) if "float" in dtype else ()
    delta = g.pick(1, 1, 2, 3, -1, -2, g.dim(), g.dim() - 2, *fractions)
    made = g.node("Range", *(g.scalar(size, dtype) for size in (start, limit, delta)))
    return [made, g.reveal(made)] if g.chance() else made


@generator("Shape", since=9)
def shape(g):
    ends = {name: g.maybe(g.int(-5, 5)) for name in ("start", "end") if g.opset >= 15}
    made = g.node("Shape", g.tensor(), **ends)
    return [made, g.reveal(made)] if g.chance(0.7) else made


@generator("Size", since=9)
def size(g):
    made = g.node("Size", g.tensor())
    return [made, g.reveal(made)]
