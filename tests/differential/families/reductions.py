"""Reductions, normalizations and losses."""

from builder import generator

FOLLOWED = ("ReduceMax", "ReduceMin", "ReduceProd", "ReduceSum")
OTHERS = ("L1", "L2", "LogSum", "LogSumExp", "Mean", "SumSquare")


def reduced(g, x):
    since = 13 if g.op == "ReduceSum" else 18
    axes = g.maybe(g.axes(x), 0.8) if x.rank else None
    noop = g.maybe(1, 0.3) if g.opset >= since else None
    return g.with_axes(g.op, x, axes, since, keepdims=g.pick(None, 0, 1), noop_with_empty_axes=noop)


@generator(*FOLLOWED, *(f"Reduce{name}" for name in OTHERS))
def reduce(g):
    takes_booleans = g.op in FOLLOWED[:2] and g.opset >= 20
    return reduced(g, g.tensor(dtype="bool" if takes_booleans and g.chance() else "float32"))


@generator(*FOLLOWED, since=12, chains=False)
def reduce_sizes(g):
    is_listed = g.op in ("ReduceProd", "ReduceSum") or g.chance(0.3)
    x = g.ints(g.shape((1, 3))) if is_listed else g.counting([g.dim() + 1], g.size())
    return g.reveal(reduced(g, x))


@generator("ArgMax", "ArgMin")
def arg_extreme(g):
    x = g.tensor((1, 4))
    return g.node(g.op, x, axis=g.maybe(g.axis(x), 0.8), keepdims=g.pick(None, 0, 1))


@generator("Softmax", "LogSoftmax", "Hardmax", "LpNormalization")
def along_one_axis(g):
    x = g.tensor((1, 4))
    return g.node(g.op, x, axis=g.maybe(g.axis(x), 0.8))


@generator("MeanVarianceNormalization", since=9)
def mean_variance(g):
    x = g.tensor((1, 4))
    return g.node(g.op, x, axes=g.maybe(g.axes(x)) if x.rank == 4 else g.axes(x))


@generator("BatchNormalization")
def batch_normalization(g):
    x = g.tensor((2, 4))
    spatial = g.maybe(0) if g.opset < 9 else None
    parameters = [g.input(g.near(x.dims[1 : None if spatial == 0 else 2], 0.05)) for _ in range(4)]
    if g.opset >= 14 and g.chance(0.3):
        return g.node(g.op, x, *parameters, training_mode=1, outputs=3)
    return g.node(g.op, x, *parameters, spatial=spatial)


@generator("InstanceNormalization")
def instance_normalization(g):
    x = g.tensor((2, 5))
    return g.node(g.op, x, *(g.input([g.near(x.dims[1])]) for _ in range(2)))


@generator("LayerNormalization", since=17)
@generator("RMSNormalization", since=23)
def layer_normalization(g):
    x = g.tensor((1, 4))
    axis = g.axis(x)
    scale, bias = (g.input(g.broadcastable(g.pick(x.dims, x.dims[axis:]))) for _ in range(2))
    if g.op == "RMSNormalization":
        return g.node(g.op, x, scale, axis=axis)
    return g.node(g.op, x, scale, g.maybe(bias), axis=axis, outputs=g.int(1, 3))


@generator("GroupNormalization", since=18)
def group_normalization(g):
    groups = g.int(1, 3)
    channels = g.near(groups * (g.size() + 1), 0.3)
    x = g.like([g.size(), channels, *(size + 1 for size in g.shape((0, 2)))])
    parameters = (g.input([g.near(groups if g.opset < 21 else channels)]) for _ in range(2))
    return g.node(g.op, x, *parameters, num_groups=groups)


@generator("NegativeLogLikelihoodLoss", "SoftmaxCrossEntropyLoss", since=12)
def loss(g):
    x = g.tensor((2, 4))
    dims = g.near([x.dims[0], *x.dims[2:]])
    labels = g.counting(dims, g.int(-3, 1)) if g.chance(0.3) else g.indices(dims, x, 1)
    return g.node(
        g.op,
        x,
        labels,
        g.maybe(g.input([x.dims[1]])),
        reduction=g.pick(None, "none", "sum"),
        ignore_index=g.maybe(g.pick(-100, -3, 2)),
        outputs=g.int(1, 2) if g.op.startswith("Softmax") else 1,
    )
