"""Sequences and optionals, each seen through an operator that gives a tensor."""

from builder import generator
from onnx import TensorProto, helper


def any_sequence(g):
    """A sequence, and the sizes of an item that would fit in it."""
    x = g.tensor(rank=(1, 3))
    kind = g.pick("listed", "listed", "split", "split", "empty")
    if kind == "listed":
        others = [g.input(g.near(x.dims, 0.3)) for _ in range(g.int(0, 2))]
        return g.node("SequenceConstruct", x, *others), x.dims
    if kind == "empty":
        return g.node("SequenceEmpty"), x.dims
    return g.node("SplitToSequence", x, g.maybe(g.constant(2))), [1, *x.dims[1:]]


def position(g):
    return g.scalar(g.pick(0, 0, 1, -1, -2, 2, g.dim(), g.dim() - 2), g.pick("int64", "int32"))


def seen(g, sequence):
    way = g.pick("at", "length", "concat")
    if way == "at":
        return g.node("SequenceAt", sequence, position(g))
    if way == "length":
        return g.reveal(g.node("SequenceLength", sequence))
    return g.node("ConcatFromSequence", sequence, axis=g.pick(0, 0, -1), new_axis=g.maybe(1, 0.3))


@generator("SequenceConstruct", "SequenceEmpty", "SequenceAt", "SequenceLength", since=11)
@generator("ConcatFromSequence", since=11)
def read(g):
    return seen(g, any_sequence(g)[0])


@generator("SequenceInsert", since=11)
def insert(g):
    sequence, dims = any_sequence(g)
    for _ in range(g.int(1, 2)):
        sequence = g.node("SequenceInsert", sequence, g.input(g.near(dims)), g.maybe(position(g)))
    return seen(g, sequence)


@generator("SequenceErase", since=11)
def erase(g):
    return seen(g, g.node("SequenceErase", any_sequence(g)[0], g.maybe(position(g))))


@generator("SplitToSequence", since=11)
def split(g):
    x = g.tensor(rank=(1, 3))
    axis = g.axis(x)
    first = g.pick(0, 1, 2, g.dim())
    widths = g.pick(None, g.size(), [first, g.near(x.dims[axis] - first)])
    if widths is not None:
        widths = g.ints(widths) if isinstance(widths, list) else g.scalar(widths)
    return seen(g, g.node("SplitToSequence", x, widths, axis=axis, keepdims=g.pick(None, 0, 1)))


@generator("SequenceMap", since=17)
def sequence_map(g):
    sequence, dims = any_sequence(g)
    other = any_sequence(g)[0] if g.chance(0.3) else g.input(g.broadcastable(dims))
    body = g.subgraph(lambda a, b: g.node("Add", a, b), [("float32", None)] * 2)
    body.output[0].type.tensor_type.elem_type = TensorProto.FLOAT
    return seen(g, g.node("SequenceMap", sequence, other, body=body))


@generator("Optional", "OptionalGetElement", "OptionalHasElement", since=15)
def optional(g):
    x = g.tensor()
    if g.chance(0.7):
        held = g.node("Optional", x)
    else:
        held = g.node("Optional", type=helper.make_tensor_type_proto(TensorProto.FLOAT, None))
    if g.chance():
        return g.reveal(g.node("OptionalHasElement", held))
    return g.node("OptionalGetElement", held)
