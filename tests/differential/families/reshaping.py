"""Operators that reshape, cut, join, pad or repeat tensors."""

from builder import generator

FAR = (2**31 - 1, 2**63 - 1, -(2**63), -(2**63) + 1, 10**9)


def data(g, rank=(0, 4), probability=0.35):
    """An input, or now and then a tensor whose elements are known."""
    if g.chance(probability):
        return g.counting(g.shape(rank))
    return g.tensor(rank)


def shown(g, x, made):
    return [made, g.reveal(made)] if x.dtype == "int64" and g.chance(0.8) else made


@generator("Identity")
def identity(g):
    x = data(g)
    return shown(g, x, g.node("Identity", x))


@generator("Reshape")
def reshape(g):
    x = data(g)
    sizes = g.near(g.rng.sample(x.dims, x.rank) if g.chance(0.4) else x.dims)
    sizes = [0 if g.chance(0.15) else size for size in sizes]
    if g.chance(0.6):
        at = g.int(0, len(sizes))
        sizes[at : at + g.int(0, 2)] = g.pick([-1], [-1], [-1, 2], [g.dim(), -1], [g.dim() - 1])
    allowzero = g.maybe(1, 0.3) if g.opset >= 14 else None
    return shown(g, x, g.node("Reshape", x, g.ints(sizes), allowzero=allowzero))


@generator("Flatten", since=9)
def flatten(g):
    x = data(g)
    return shown(g, x, g.node("Flatten", x, axis=g.int(-x.rank * (g.opset >= 11), x.rank)))


@generator("Squeeze")
def squeeze(g):
    x = data(g, (1, 4))
    ones = [axis for axis, size in enumerate(x.dims) if size == 1]
    return shown(g, x, g.with_axes("Squeeze", x, g.pick(None, ones or None, g.axes(x, 1))))


@generator("Unsqueeze")
def unsqueeze(g):
    x, count = data(g), g.int(1, 2)
    return shown(g, x, g.with_axes("Unsqueeze", x, g.axes(x.rank + count, count)))


@generator("Transpose")
def transpose(g):
    x = data(g, (1, 4))
    return shown(g, x, g.node("Transpose", x, perm=g.maybe(g.axes(x, x.rank, False), 0.8)))


@generator("Expand", since=8)
def expand(g):
    x = data(g, (0, 3))
    sizes = [g.size() - g.pick(0, 0, 1) if size == 1 else size for size in x.dims]
    return shown(g, x, g.node("Expand", x, g.ints(g.broadcastable(g.shape((0, 1)) + sizes))))


@generator("Concat")
def concat(g):
    x = data(g, (1, 3))
    axis, parts = g.axis(x), [x]
    for _ in range(g.int(0, 3)):
        dims = g.near(x.dims, 0.25 * (x.dtype != "int64"))
        dims[axis] = g.size()
        parts.append(g.counting(dims, 20) if x.dtype == "int64" else g.like(dims))
    return shown(g, x, g.node("Concat", *parts, axis=axis))


@generator("Slice")
def slice_(g):
    x = data(g, (1, 3))
    axes = g.axes(x)

    def ends():
        return [g.pick(0, g.int(-6, 6), g.size(), -g.size(), g.pick(*FAR)) for _ in axes]

    if g.opset < 10:
        starts, stops = ([g.fixed(end) for end in ends()] for _ in range(2))
        return shown(g, x, g.node("Slice", x, starts=starts, ends=stops, axes=g.maybe(axes)))
    steps = g.maybe(g.ints([g.pick(1, 1, 2, 3, -1, -1, -2, g.dim() - 2, 2**63 - 1) for _ in axes]))
    given = (g.ints(ends()), g.ints(ends()), g.maybe(g.constant(axes), 0.7), steps)
    return shown(g, x, g.node("Slice", x, *given))


@generator("Split")
def split(g):
    x, count = data(g, (1, 3)), g.int(2, 4)
    axis = g.axis(x)
    parts = [g.pick(0, 1, 1, 2, g.dim()) for _ in range(count - 1)]
    parts.append(g.near(x.dims[axis]) - sum(parts))
    if g.chance():
        given = {"num_outputs": count} if g.opset >= 18 else {}
        made = g.node("Split", x, axis=axis, outputs=count, **given)
    elif g.opset < 13:
        made = g.node("Split", x, axis=axis, outputs=count, split=list(map(g.fixed, parts)))
    else:
        made = g.node("Split", x, g.ints(parts), axis=axis, outputs=count)
    return [*made, g.reveal(g.pick(*made))] if x.dtype == "int64" else made


@generator("Tile")
def tile(g):
    x = data(g, (0, 3))
    repeats = [g.pick(0, 1, 1, 2, 2, 3, g.dim(), g.dim() - 1) for _ in x.dims]
    return shown(g, x, g.node("Tile", x, g.ints(repeats)))


@generator("Pad")
def pad(g):
    x = data(g, (1, 3), 0.3 * (g.opset >= 11))
    mode = g.pick("constant", "reflect", "edge", "wrap" if g.opset >= 19 else None)
    axes = g.maybe(g.axes(x)) if g.opset >= 18 else None
    pads = [g.pick(0, 0, 0, 1, 1, 2, 3, -1, -2, g.dim() - 1) for _ in 2 * (axes or x.dims)]
    if g.opset < 11:
        return g.node("Pad", x, pads=list(map(g.fixed, pads)), mode=mode)
    value = g.maybe(g.constant(7, x.dtype))
    made = g.node("Pad", x, g.ints(pads), value, axes and g.constant(axes), mode=mode)
    return shown(g, x, made) if mode == "constant" else made


@generator("CenterCropPad", since=18)
def center_crop_pad(g):
    x = g.tensor((1, 3))
    axes = g.maybe(g.axes(x))
    return g.node(g.op, x, g.ints(g.shape(len(axes or x.dims))), axes=axes)


@generator("DepthToSpace", "SpaceToDepth")
def blocks(g):
    block = g.int(1, 3)
    factors = (1, block * block, 1, 1) if g.op == "DepthToSpace" else (1, 1, block, block)
    x = g.tensor(4) if g.chance(0.3) else g.like(g.near([g.size() * f for f in factors]))
    mode = g.maybe("CRD") if g.op == "DepthToSpace" and g.opset >= 11 else None
    return g.node(g.op, x, blocksize=block, mode=mode)
