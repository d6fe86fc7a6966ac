"""What exporters write around the operators: sizes read from tensors, and worked into others."""

import numpy as np
from builder import generator
from sizes import UnusableError

END = 2**63 - 1


def size_along(g, x, axis):
    shape = g.node("Shape", x)
    if g.chance(0.7):
        return g.node("Gather", shape, g.constant(axis), axis=0)
    one = g.node("Slice", shape, g.constant([axis]), g.constant([axis + 1 or END]))
    return g.with_axes("Squeeze", one, [0])


def sizes_of(g, x):
    """Now and then one is frozen, as tracing does."""
    return [
        g.constant(g.fixed(size)) if g.chance(0.07) else size_along(g, x, axis)
        for axis, size in enumerate(x.dims)
    ]


def apply(g, op, *operands):
    return g.node(op, *(g.constant(v) if isinstance(v, int | float) else v for v in operands))


def positions(g, count, start=0):
    return apply(g, "Range", start, apply(g, "Add", count, start), 1)


def sliced(g, x, axis, start, end, step=1):
    return g.node("Slice", x, g.ints([start]), g.ints([end]), g.ints([axis]), g.ints([step]))


def reshaped(g, x, sizes):
    return g.node("Reshape", x, g.ints(sizes), allowzero=g.maybe(1) if g.opset >= 14 else None)


@generator("idiom:split an axis", since=11)
def split_an_axis(g):
    x = g.tensor(rank=(1, 3))
    axis, parts, sizes = g.axis(x, negative=False), g.int(1, 4), sizes_of(g, x)
    rest = g.pick(-1, apply(g, "Div", sizes[axis], parts))
    sizes[axis : axis + 1] = g.pick([parts, rest], [rest, parts])
    order = g.rng.sample(range(x.rank + 1), x.rank + 1)
    return g.node("Transpose", reshaped(g, x, sizes), perm=order)


@generator("idiom:merge axes", since=11)
def merge_axes(g):
    x = g.tensor(rank=(2, 4))
    axis, sizes = g.int(0, x.rank - 2), sizes_of(g, x)
    merged = g.pick(-1, apply(g, "Mul", sizes[axis], sizes[axis + 1]))
    flat = reshaped(g, x, [*sizes[:axis], merged, *sizes[axis + 2 :]])
    return reshaped(g, flat, sizes) if g.chance(0.3) else flat


@generator("idiom:position table", since=11)
def position_table(g):
    x = g.tensor(rank=(1, 3))
    length, rows = size_along(g, x, x.rank - 1), g.int(2, 12)
    start = g.scalar(g.pick(0, 0, 2, g.dim()))
    if g.chance():
        return g.node("Add", x, g.node("Gather", g.weight([rows]), positions(g, length, start)))
    stored = sliced(g, g.constant(list(range(rows))), 0, start, apply(g, "Add", start, length))
    return g.node("Add", x, g.node("Gather", g.weight([g.near(rows, 0.4)]), stored))


@generator("idiom:causal mask", since=11)
def causal_mask(g):
    x = g.tensor(rank=(1, 3))
    length, past = size_along(g, x, x.rank - 1), g.pick(0, g.dim())
    keys = positions(g, apply(g, "Add", length, g.scalar(past)))
    queries = g.with_axes("Unsqueeze", positions(g, length, g.scalar(past)), [1])
    mask = g.input([g.near(x.dims[-1] + past, 0.4)])
    read = g.node("Gather", mask, keys) if g.chance() else mask
    return g.node("Where", g.node("Greater", keys, queries), g.constant(0.0), read)


@generator("idiom:mask read by pairs", since=12)
def mask_read_by_pairs(g):
    batch, length = g.size(), g.size()
    rows, columns = g.counting([batch, 1, 1]), g.counting([1, length, 1])
    shape = g.node("Shape", g.node("Add", rows, columns))
    pairs = g.node("Concat", *(g.node("Expand", each, shape) for each in (rows, columns)), axis=-1)
    return g.node("GatherND", g.input(g.near([batch, length], 0.3)), pairs)


@generator("idiom:relative positions", since=12)
def relative_positions(g):
    x = g.tensor(rank=(1, 3))
    places, reach = positions(g, size_along(g, x, g.axis(x))), g.int(1, 5)
    apart = g.node("Sub", g.with_axes("Unsqueeze", places, [1]), places)
    far = g.node("Abs", apart)
    buckets = [
        lambda: apply(g, "Add", apart, reach),
        lambda: apply(g, "Add", apply(g, "Clip", apart, -reach, reach), reach),
        lambda: apply(g, "Where", apply(g, "Less", far, reach), far, apply(g, "Div", far, 2)),
    ]
    return g.node("Gather", g.weight([g.near(2 * reach + 1, 0.3)]), g.pick(*buckets)())


@generator("idiom:expand", since=11)
def expand(g):
    x = g.tensor(rank=(1, 3))
    kept = [g.pick(-1, size, g.dim()) if size == 1 else g.pick(-1, size) for size in x.dims]
    sizes = g.ints([g.size(), *kept])
    ones = g.node("ConstantOfShape", g.node("Shape", sizes), value=np.array([1]))
    is_kept = g.node("Equal", sizes, apply(g, "Mul", ones, -1))
    return g.node("Expand", x, g.node("Where", is_kept, ones, sizes))


def padded(g, x, axis, before, after):
    """PyTorch lists pairs from the last axis, and the export turns that round."""
    pairs = g.ints([0, 0] * (x.rank - 1 - axis) + [before, after])
    missing = g.node("ConstantOfShape", g.constant([2 * axis]), value=np.array([0]))
    rows = g.node("Reshape", g.node("Concat", pairs, missing, axis=0), g.constant([-1, 2]))
    turned = g.node("Transpose", sliced(g, rows, 0, -1, -END, -1), perm=[1, 0])
    return g.node("Pad", x, g.node("Reshape", turned, g.constant([-1])))


@generator("idiom:windows", since=11)
def windows(g):
    x = g.tensor(rank=(1, 3))
    axis, width, sizes = g.axis(x, negative=False), g.int(2, 4), sizes_of(g, x)
    missing = apply(g, "Mod", apply(g, "Sub", width, apply(g, "Mod", sizes[axis], width)), width)
    whole = g.cast(apply(g, "Add", sizes[axis], missing), "float32")
    count = g.cast(apply(g, "Div", whole, float(width)), "int64")
    parts = [*sizes[:axis], count, g.near(width), *sizes[axis + 1 :]]
    return reshaped(g, padded(g, x, axis, 0, missing), parts)


@generator("idiom:same padding", since=12)
def same_padding(g):
    x = g.tensor(rank=3)
    if not g.fixed(x.dims[1]):
        raise UnusableError("Conv may never return from an input of no channels")
    length, stride, kernel = size_along(g, x, 2), g.int(1, 3), g.int(1, 4)
    steps = g.node("Ceil", apply(g, "Div", g.cast(length, "float32"), float(stride)))
    reach = apply(g, "Mul", apply(g, "Sub", g.cast(steps, "int64"), 1), stride)
    total = apply(g, "Max", apply(g, "Sub", apply(g, "Add", reach, kernel), length), 0)
    half = apply(g, "Div", total, 2)
    wider = padded(g, x, 2, half, apply(g, "Sub", total, half))
    return g.node("Conv", wider, g.weight([2, x.dims[1], kernel]), strides=[stride])


@generator("idiom:skip connection", since=13)
def skip_connection(g):
    x = g.tensor(rank=(3, 4))
    factor, area = g.int(2, 3), x.rank - 2
    small = g.node("MaxPool", x, kernel_shape=[factor] * area, strides=[factor] * area)
    if g.chance():
        large = g.node("Resize", small, None, g.constant([1.0, 1.0] + [float(factor)] * area))
    else:
        lengths = g.cast(sliced(g, g.node("Shape", small), 0, 2, END), "float32")
        scaled = g.node("Floor", apply(g, "Mul", lengths, factor + g.pick(0.0, 0.0, 0.3)))
        leading = sliced(g, g.node("Shape", small), 0, 0, 2)
        sizes = g.node("Concat", leading, g.cast(scaled, "int64"), axis=0)
        large = g.node("Resize", small, None, None, sizes)
    return g.node("Concat", x, large, axis=1) if g.chance() else g.node("Add", x, large)


@generator("idiom:halves", since=11)
def halves(g):
    x = g.tensor(rank=(1, 4))
    axis = g.axis(x)
    half = apply(g, "Div", apply(g, "Add", size_along(g, x, axis), g.int(0, 1)), 2)
    bounds = g.pick([(0, half), (half, END)], [(0, END, 2), (1, END, 2)], [(1, END), (0, -1)])
    first, second = (sliced(g, x, axis, *each) for each in bounds)
    return (
        g.node("Mul", first, second) if g.chance() else g.node("Concat", second, first, axis=axis)
    )


@generator("idiom:cache", since=11)
def cache(g):
    x = g.tensor(rank=(1, 4))
    axis = g.axis(x, negative=False)
    past = g.like([g.dim() if i == axis else size for i, size in enumerate(x.dims)])
    joined = g.node("Concat", past, x, axis=axis)
    start = g.pick(-g.int(1, 5), g.node("Neg", size_along(g, x, axis)), size_along(g, past, axis))
    return [joined, sliced(g, joined, axis, start, END)]


@generator("idiom:square grid", since=11)
def square_grid(g):
    side = g.dim()
    flat = g.node("Flatten", g.input([side, g.near(side, 0.4)]), axis=0)
    root = g.cast(g.node("Sqrt", g.cast(size_along(g, flat, 1), "float32")), "int64")
    return reshaped(g, flat, [root, root])


@generator("idiom:last position", since=11)
def last_position(g):
    x = g.tensor(rank=(1, 3))
    axis = g.axis(x)
    place = apply(g, g.pick("Sub", "Div"), size_along(g, x, g.pick(axis, g.axis(x))), g.int(1, 2))
    return g.node("Gather", x, place, axis=axis)


@generator("idiom:moved positions", since=13)
def moved_positions(g):
    """Indices that are rearranged before they are used."""
    made = g.counting([g.size(), g.size()])
    moves = [
        lambda: g.node("Transpose", made),
        lambda: sliced(
            g, made, g.int(0, 1), g.int(-3, 2), g.pick(END, -1, 2, g.dim()), g.int(1, 2)
        ),
        lambda: sliced(g, made, g.int(0, 1), g.int(-2, 3), g.pick(-END, 0), -g.int(1, 2)),
        lambda: g.node("Concat", made, apply(g, "Add", made, g.int(-2, 3)), axis=g.int(0, 1)),
        lambda: g.node("Reshape", made, g.constant(g.pick([-1, 1], [1, -1], [-1, 2]))),
        lambda: g.node("Gather", made, g.constant(g.pick([0], [-1], [1, 0])), axis=g.int(0, 1)),
        lambda: g.node("Expand", made, g.ints([g.pick(1, g.dim()), g.pick(1, g.dim())])),
        lambda: g.node("Tile", made, g.ints([g.size(), g.int(1, 2)])),
    ]
    for _ in range(g.int(1, 3)):
        made = g.pick(*moves)()
    return g.reveal(made) if g.chance(0.4) else g.node("Gather", g.input([g.size() + 6]), made)
