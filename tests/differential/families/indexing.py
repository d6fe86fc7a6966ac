"""Operators that go by positions: indexing, selecting and masking; and random numbers."""

import numpy as np
from builder import generator
from families.reshaping import data, shown


def indices(g, dims, x, axis):
    """From values, or from sizes and then perhaps out of range."""
    if g.chance(0.3):
        return g.indices(dims, x, axis)
    made = g.counting(dims, g.pick(0, 0, -1, -3, -g.dim() * (g.opset >= 11)))
    if g.opset >= 10 and g.chance():
        return g.node("Mod", made, g.scalar(g.pick(2, 3, x.dims[axis] + 1)))
    return made


def coordinates(g, dims, x, first, count):
    if g.chance(0.3):
        rows = g.counting([*dims, count], g.pick(0, -1, -2))
        return g.node("Mod", rows, g.constant(g.int(1, 3)), fmod=1)
    columns = [indices(g, [*dims, 1], x, first + axis) for axis in range(count)]
    return g.node("Concat", *columns, axis=-1)


@generator("Gather")
def gather(g):
    x = data(g, (1, 3), 0.2)
    axis = g.axis(x)
    return shown(g, x, g.node("Gather", x, indices(g, g.shape((0, 2)), x, axis), axis=axis))


@generator("GatherElements", "ScatterElements", since=11)
@generator("Scatter", since=9, until=10)
def by_element(g):
    x = data(g, (1, 3), 0.3)
    axis, dims = g.axis(x), g.near(x.dims, 0.3)
    dims[axis] = g.size()
    places = indices(g, dims, x, axis)
    if g.op == "GatherElements":
        return shown(g, x, g.node(g.op, x, places, axis=axis))
    updates = g.counting(dims, 30) if x.dtype == "int64" else g.like(g.near(dims, 0.1))
    made = g.node(g.op, x, places, updates, axis=axis)
    return shown(g, x, made) if x.rank == 1 else made


@generator("GatherND", since=11)
def gather_nd(g):
    x = data(g, (1, 3), 0.2)
    batch = g.int(0, x.rank - 1) if g.opset >= 12 else 0
    dims = g.near(x.dims[:batch], 0.3) + g.shape((0, 2))
    places = coordinates(g, dims, x, batch, g.int(1, x.rank - batch))
    return shown(g, x, g.node("GatherND", x, places, batch_dims=batch or None))


@generator("ScatterND", since=11)
def scatter_nd(g):
    x = g.tensor((1, 3))
    count, dims = g.int(1, x.rank), g.shape((0, 2))
    updates = g.like(g.near(dims + x.dims[count:], 0.1))
    reduction = g.maybe(g.pick("add", "mul")) if g.opset >= 16 else None
    return g.node(g.op, x, coordinates(g, dims, x, 0, count), updates, reduction=reduction)


@generator("TensorScatter", since=24)
def tensor_scatter(g):
    cache = g.tensor((3, 4))
    axis, dims = g.int(1, cache.rank - 1), g.near(cache.dims, 0.1)
    dims[axis] = g.pick(1, g.size())
    starts = g.maybe(g.counting(g.near(dims[:1]), g.pick(0, 0, -1, g.dim())), 0.7)
    return g.node(g.op, cache, g.like(dims), starts, axis=axis, mode=g.maybe("circular"))


def flags(g, dims):
    """Booleans from values, all alike, or a few known ones."""
    kind = g.int(0, 2)
    if kind == 0:
        return g.input(dims, "bool", values=g.chance())
    if kind == 1:
        return g.node("ConstantOfShape", g.ints(dims), value=np.array([g.chance(0.8)]))
    shape = [min(3, g.fixed(size)) for size in dims]
    return g.constant(np.reshape([g.chance(0.7) for _ in np.ndindex(*shape)], shape).astype(bool))


@generator("NonZero", since=9)
def nonzero(g):
    made = g.node("NonZero", flags(g, g.shape((0, 3))))
    return [made, g.reveal(made)] if g.chance(0.4) else made


@generator("Compress", since=9)
def compress(g):
    x = data(g, (1, 3), 0.2)
    axis = g.maybe(g.axis(x))
    return shown(g, x, g.node("Compress", x, flags(g, g.shape(1)), axis=axis))


@generator("Unique", since=11)
def unique(g):
    x = g.tensor((1, 3))
    return g.node("Unique", x, axis=g.maybe(g.axis(x)), outputs=g.int(1, 4))


@generator("TopK")
def top_k(g):
    x = g.tensor((1, 3))
    axis = g.axis(x)
    if g.opset < 10:
        return g.node("TopK", x, k=g.int(1, 3), axis=axis, outputs=2)
    k = g.pick(0, 1, 2, x.dims[axis], g.dim() - 1)
    return g.node("TopK", x, g.ints([k]), axis=axis, outputs=2)


@generator("Trilu", since=14)
def trilu(g):
    x = data(g, (2, 3))
    return shown(g, x, g.node("Trilu", x, g.maybe(g.scalar(g.size() - 2)), upper=g.maybe(0)))


@generator("EyeLike", since=9)
def eye_like(g):
    made = g.node("EyeLike", g.tensor(2), k=g.maybe(g.int(-2, 2)))
    return [made, g.reveal(made)] if g.chance() else made


@generator("CumSum", since=11)
@generator("CumProd", since=26, until=26, chains=False)
def accumulate(g):
    dims, kind = g.shape((1, 2)), g.int(0, 2)
    if kind == 0:
        x = g.like(dims)
    elif kind == 1:
        dims = [g.int(1, 3) for _ in dims]
        x = g.counting(dims, g.pick(1, -1))
    else:
        value = np.array([1 if g.op == "CumProd" else g.int(1, 3)], g.pick("int64", "float32"))
        x = g.node("ConstantOfShape", g.ints(dims), value=value)
    axis = g.constant(g.axis(len(dims)) if g.chance(0.9) else 2)
    made = g.node(g.op, x, axis, exclusive=g.maybe(1), reverse=g.maybe(1))
    return [made, g.reveal(made)] if kind else made


@generator("OneHot", since=9)
def one_hot(g):
    x = g.input(g.shape((1, 3)), "int64")
    depth = g.pick(g.scalar, lambda size: g.ints([size]))(g.size())
    return g.node("OneHot", x, depth, g.like(g.near([2])), axis=g.maybe(g.axis(x.rank + 1)))


@generator("ReverseSequence", since=10)
def reverse_sequence(g):
    x, batch = g.tensor((2, 3)), g.int(0, 1)
    dims = g.near([x.dims[batch]])
    lengths = g.input(dims, "int64", 0) if g.chance() else g.counting(dims, g.int(-1, 1))
    return g.node(g.op, x, lengths, batch_axis=batch, time_axis=1 - batch)


@generator("RandomNormal", "RandomUniform", until=21)
def random_of_shape(g):
    return g.node(g.op, shape=[g.int(0, 3) for _ in range(g.int(1, 3))])


@generator("RandomNormalLike", "RandomUniformLike", until=21)
@generator("Bernoulli", since=15, until=21)
def random_like(g):
    return g.node(g.op, g.tensor())


@generator("Multinomial", until=21)
def multinomial(g):
    return g.node(g.op, g.tensor(2), sample_size=g.maybe(g.int(0, 3)))
