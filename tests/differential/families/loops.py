"""Loop and Scan."""

from builder import generator
from onnx import TensorProto, helper

TURN_AND_CONDITION = [("int64", 0), ("bool", 0)]


def limits(g):
    """The most turns, the first condition, and the body's condition as a function of the turn."""
    most = g.scalar(g.pick(g.dim(), g.dim(), g.dim() - 1, 0, 1, 3, 40))
    first = g.pick(None, g.constant(True), g.node("Less", g.scalar(g.dim()), g.constant(3)))
    if g.chance(0.6):
        return most, first, lambda _: g.constant(True)
    bound = g.scalar(g.size())
    stride = g.constant(g.int(1, 2))
    return g.maybe(most), first, lambda turn: g.node("Less", g.node("Mul", turn, stride), bound)


def changed(g, state, x, turn):
    way = g.pick("add", "grow", "shrink", "double", "read")
    if way == "add":
        return g.node("Add", state, g.input(g.broadcastable(x.dims)))
    if way == "grow":
        return g.node("Concat", state, g.input([g.size(), *g.near(x.dims[1:])]), axis=0)
    if way == "shrink":
        return g.node("Slice", state, g.constant([1]), g.constant([1000]))
    if way == "double":
        return g.node("Max", state, g.node("Neg", state))
    return g.node("Add", state, g.node("Gather", g.input([g.size(), *x.dims]), turn))


@generator("Loop", since=11)
def carrying_a_tensor(g):
    x = g.tensor(rank=(1, 2))
    most, first, goes_on = limits(g)
    stacks = g.chance(0.4)

    def body(turn, _, state):
        after = changed(g, state, x, turn)
        return [goes_on(turn), after, *([g.pick(after, x, turn)] if stacks else [])]

    graph = g.subgraph(body, [*TURN_AND_CONDITION, ("float32", x.rank)])
    return g.node("Loop", most, first, x, body=graph, outputs=1 + stacks)


@generator("Loop", since=11)
def counting(g):
    most, first, goes_on = limits(g)
    table, stride = g.input([g.size() + g.int(0, 9)]), g.scalar(g.pick(1, 2, -1, g.dim()))

    def body(turn, _, counter, total):
        total = g.node("Add", total, g.node("Gather", table, counter))
        return [goes_on(turn), g.node("Add", counter, stride), total]

    graph = g.subgraph(body, [*TURN_AND_CONDITION, ("int64", 0), ("float32", 0)])
    counter, total = g.node(
        "Loop", most, first, g.constant(0), g.constant(0.0), body=graph, outputs=2
    )
    return [g.reveal(counter), total]


@generator("Loop", since=16)
def collecting(g):
    x = g.tensor(rank=(1, 2))
    most, first, goes_on = limits(g)

    def body(turn, _, state, items):
        after = changed(g, state, x, turn)
        return [goes_on(turn), after, g.node("SequenceInsert", items, after)]

    graph = g.subgraph(body, [*TURN_AND_CONDITION, ("float32", x.rank), ("float32", None)])
    name = graph.input[3].name
    graph.input[3].CopyFrom(helper.make_tensor_sequence_value_info(name, TensorProto.FLOAT, None))
    start = g.node("SequenceConstruct", x) if g.chance(0.3) else g.node("SequenceEmpty")
    _, items = g.node("Loop", most, first, x, start, body=graph, outputs=2)
    if g.chance():
        return g.node("SequenceAt", items, g.scalar(g.pick(0, -1, 1, g.dim())))
    return g.node("ConcatFromSequence", items, axis=0, new_axis=g.maybe(1))


@generator("Scan", since=8)
def scan(g):
    batch = [g.size()] if g.opset == 8 else []
    row, length = g.shape((0, 2)), g.size()
    axis = 0 if batch else g.int(0, len(row))
    state = g.input(g.near(batch + row))
    scanned = [g.input(g.near([*batch, *row[:axis], length, *row[axis:]])) for _ in range(2)]

    def body(before, a, b):
        return [g.node("Add", before, a), g.node("Mul", a, b)]

    graph = g.subgraph(body, [("float32", len(row))] * 3)
    axes = {"scan_input_axes": [axis] * 2, "scan_output_axes": [g.int(0, len(row))]}
    inputs = [None] * len(batch) + [state, *scanned]
    return g.node(
        "Scan", *inputs, body=graph, num_scan_inputs=2, outputs=2, **({} if batch else axes)
    )
