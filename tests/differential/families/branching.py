"""If, on sizes and on values."""

from builder import generator


def condition_on_sizes(g):
    size = g.scalar(g.dim())
    if g.chance(0.3):
        size = g.node("Mod", size, g.constant(g.int(2, 3)))
    condition = g.node(g.pick("Equal", "Less", "Greater"), size, g.scalar(g.size()))
    return g.node("Not", condition) if g.chance(0.2) else condition


def branch(g, x, depth):
    """Gives a tensor that may differ from x in sizes or rank, and may fail."""
    axis = g.axis(x)
    forms = [
        lambda: x,
        lambda: g.node("Concat", x, x, axis=axis),
        lambda: g.node("Gather", x, g.constant([g.int(-3, 3)]), axis=axis),
        lambda: g.with_axes("Squeeze", x, [axis]),
        lambda: g.node("Add", x, g.input(g.broadcastable(x.dims))),
        lambda: g.node("Reshape", x, g.constant([-1, g.int(1, 3)])),
        lambda: choice(g, x, depth + 1) if depth < 2 else x,
    ]
    return g.subgraph(g.pick(*forms))


def choice(g, x, depth=0):
    arms = {"then_branch": branch(g, x, depth), "else_branch": branch(g, x, depth)}
    return g.node("If", condition_on_sizes(g), **arms)


@generator("If", "idiom:If on sizes", since=11)
def if_on_sizes(g):
    return choice(g, g.tensor(rank=(1, 3)))


@generator("If", since=11, chains=False)
def if_on_values(g):
    x = g.tensor(rank=(1, 3))
    condition = g.input([], "bool", values=g.chance())
    return g.node("If", condition, then_branch=branch(g, x, 1), else_branch=branch(g, x, 1))


@generator("If", "idiom:If for a size", since=11)
def if_for_a_size(g):
    then, otherwise = (g.subgraph(lambda: g.ints(g.shape(2))) for _ in range(2))
    sizes = g.node("If", condition_on_sizes(g), then_branch=then, else_branch=otherwise)
    return g.node("Expand", g.tensor(rank=(0, 2)), sizes)


@generator("idiom:squeeze if 1", since=11)
def squeeze_if_one(g):
    x = g.tensor(rank=(1, 4))
    axis = g.axis(x)
    size = g.node("Gather", g.node("Shape", x), g.constant([axis]))
    then = g.subgraph(lambda: g.with_axes("Squeeze", x, [axis]))
    is_one = g.node("Equal", size, g.constant([1]))
    made = g.node("If", is_one, then_branch=then, else_branch=g.subgraph(lambda: x))
    return g.node("Flatten", made, axis=g.int(0, 1)) if g.chance() else made
