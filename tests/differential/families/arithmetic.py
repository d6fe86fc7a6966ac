"""Random arithmetic on sizes, in integers and floating point, shown as an empty tensor's size."""

from builder import generator


def integer(g, leaf, depth):
    if depth <= 0:
        return leaf() if g.chance(0.8) else g.constant(g.int(-3, 9))

    def operand():
        return integer(g, leaf, depth - g.int(1, 2))

    def divisor():
        varying = g.node("Add", leaf(), g.constant(g.int(1, 3)))
        return varying if g.chance(0.3) else g.constant(g.pick(2, 2, 3, 4, 7, 8, -2, -3))

    forms = [
        lambda: g.node(g.pick("Add", "Sub", "Sub", "Min", "Max"), operand(), operand()),
        lambda: g.node(g.pick("Add", "Sub", "Mul"), operand(), g.constant(g.int(-4, 8))),
        lambda: g.node("Mul", operand(), leaf()),
        lambda: g.node("Div", operand(), divisor()),
        lambda: g.node("Mod", operand(), divisor()),
        lambda: g.node(g.pick("Neg", "Abs", "Sign"), operand()),
        lambda: g.node("Where", truth(g, leaf, depth - 1), operand(), operand()),
        lambda: g.cast(truth(g, leaf, depth - 1), "int64"),
        lambda: g.cast(g.cast(operand(), g.pick("int32", "int32", "int8", "uint8")), "int64"),
        lambda: g.cast(real(g, leaf, depth, g.pick("float32", "float32", "float64")), "int64"),
        lambda: g.cast(real(g, leaf, depth, "float32"), "int64"),
    ]
    return g.pick(*forms)()


def real(g, leaf, depth, dtype):
    if depth <= 0:
        return g.cast(integer(g, leaf, g.pick(0, 0, 1) + depth), dtype)

    def operand():
        return real(g, leaf, depth - g.int(1, 2), dtype)

    def factor():
        return g.constant(g.pick(0.5, 2, 2, 3, 7, 0.1, 0.7, 1 / 3, 1.5, -0.25, -3), dtype)

    forms = [
        lambda: g.node(g.pick("Add", "Sub", "Mul", "Min", "Max"), operand(), operand()),
        lambda: g.node(g.pick("Add", "Mul", "Div", "Div"), operand(), factor()),
        lambda: g.node(g.pick("Mul", "Div"), operand(), factor()),
        lambda: g.node("Div", operand(), g.cast(g.node("Add", leaf(), g.constant(1)), dtype)),
        lambda: g.node(g.pick("Floor", "Ceil", "Round"), real(g, leaf, depth, dtype)),
        lambda: g.node("Sqrt", g.node("Abs", operand())),
    ]
    return g.pick(*forms)()


def truth(g, leaf, depth):
    if depth > 0 and g.chance(0.3):
        both = [truth(g, leaf, depth - 1) for _ in range(2)]
        return g.node("Not", g.node(g.pick("And", "Or", "Xor"), *both))
    is_real = g.chance(0.3)
    sides = [
        real(g, leaf, each, "float32") if is_real else integer(g, leaf, each)
        for each in (depth, depth - 1)
    ]
    return g.node(g.pick("Equal", "Less", "Greater", "LessOrEqual", "GreaterOrEqual"), *sides)


def shown(g, value):
    return g.node("ConstantOfShape", g.ints([0, value]))


@generator("idiom:arithmetic", since=13)
def arithmetic(g):
    shape = g.node("Shape", x := g.tensor(rank=(1, 3)))

    def leaf():
        return g.node("Gather", shape, g.constant(g.axis(x))) if g.chance() else g.scalar(g.dim())

    value = integer(g, leaf, g.int(1, 4))
    return shown(g, g.node("Add", value, g.constant(g.pick(0, 0, 100))))


@generator("idiom:arithmetic on large sizes", since=13, chains=False)
def arithmetic_on_large_sizes(g):
    """Around the sizes at which float32 begins to round."""
    low = g.pick(90, 4090, 2**22 - 3, 2**23 - 3, 2**24 - 6, 2**24 - 2, 3 * 2**23, 2**25 - 3)
    g.ranges["n"] = range(low, low + 9)
    g.example["n"] = low
    dims = [g.dim(), g.dim()]
    for size in dims:
        g.input([0, size])
    return shown(g, g.node("Abs", integer(g, lambda: g.scalar(g.pick(*dims)), g.int(1, 2))))


@generator("idiom:arithmetic on positions", since=13)
def arithmetic_on_positions(g):
    rows = g.counting([g.dim(), 1], start=g.pick(0, 0, 1, g.dim()))
    columns = g.counting([g.size()])
    indices = integer(g, lambda: g.pick(rows, rows, columns, g.scalar(g.dim())), g.int(1, 3))
    return g.node("Gather", g.input([g.pick(4, 9, 20, g.dim(), 2 * g.dim() + 1)]), indices)
