"""Small ONNX models that stand for a great deal of work, and large ones at the limits."""

from graph_files import BOOL, INT64, constant, function, graph_input, model, node, outputs

X = graph_input("x", ["n"])


def chain(count):
    """Each node has the same length, so that one template serves."""
    link = node("Relu", "AAAAAA", "BBBBBB").replace(b"AAAAAA", b"%06x").replace(b"BBBBBB", b"%06x")
    nodes = b"".join(link % (i, i + 1) for i in range(count))
    return model(graph_input("000000", ["n"]), nodes, outputs(f"{count:06x}"))


def layers(count, layer, *start):
    """`layer` makes the nodes from one name to the next, beginning at v0."""
    nodes = (layer(f"v{i}", f"v{i + 1}", i) for i in range(count))
    return model(*(start or [graph_input("v0", ["n"])]), *nodes, outputs(f"v{count}"))


def nested_branches(depth):
    body = node("Relu", "x", "y0") + outputs("y0")
    for i in range(1, depth + 1):
        other = node("Relu", "x", f"z{i}") + outputs(f"z{i}")
        body = node("If", "c", f"y{i}", then_branch=body, else_branch=other) + outputs(f"y{i}")
    return model(X, graph_input("c", [], BOOL), body)


def loops(depth, steps, grows):
    def body(level):
        i, c, v, w = (f"{name}{level}" for name in "icvw")
        inner = node("Concat", f"{v},x", w, axis=0) if grows else node("Relu", v, w)
        if level > 1:
            inner = node("Loop", f"steps,,{v}", w, body=body(level - 1))
        head = graph_input(i, [], INT64) + graph_input(c, [], BOOL) + graph_input(v, [f"s{level}"])
        return head + inner + outputs(c, w)

    loop = node("Loop", "steps,,x", "y", body=body(depth))
    return model(X, constant("steps", steps), loop, outputs("y"))


def calls(depth, times):
    """Each function calls the one before it."""
    names = ["x", *(f"t{i}" for i in range(times - 1)), "y"]
    functions = [function("F0", node("Relu", "x", "y", 7))]
    for level in range(depth):
        nodes = (node(f"local::F{level}", *names[i : i + 2], 7) for i in range(times))
        functions.append(function(f"F{level + 1}", *nodes))
    return model(X, node(f"local::F{depth}", "x", "y"), outputs("y")) + b"".join(functions)


def sized_by(count, layer):
    """The layers work on the sizes of x and w, and the result must broadcast with x."""
    return model(
        X,
        graph_input("w", ["m"]),
        constant("three", [3]),
        node("Shape", "x", "v0"),
        node("Shape", "w", "m"),
        *(layer(f"v{i}", f"v{i + 1}") for i in range(count)),
        node("ConstantOfShape", f"v{count}", "z"),
        node("Add", "x,z", "y"),
        outputs("y"),
    )


def mixing(first, second, join):
    return lambda a, b: (
        node(first, f"{a},three", f"{b}a")
        + node(second, f"{a},m", f"{b}b")
        + node(join, f"{b}a,{b}b", b)
    )


def double_rank(a, b, _):
    return (
        node("Shape", a, f"{b}s")
        + node("Concat", f"{b}s,{b}s", f"{b}t", axis=0)
        + node("ConstantOfShape", f"{b}t", b)
    )


def double_indices(count):
    """Each element depends on two of the layer before."""

    def layer(a, b):
        return node("Gather", f"{a},{a}", f"{b}g") + node("Max", f"{a},{b}g", b)

    return model(
        X,
        constant("zero", 0),
        constant("one", 1),
        node("Size", "x", "n"),
        node("Range", "zero,n,one", "v0"),
        *(layer(f"v{i}", f"v{i + 1}") for i in range(count)),
        outputs(f"v{count}"),
    )


def hard_conditions(count):
    """n*n is never k*m*m where k is no square, which no solver of linear conditions can show."""

    def condition(i):
        return (
            constant(f"k{i}", [4 * i + 2])
            + node("Mul", f"mm,k{i}", f"p{i}")
            + node("Sub", f"nn,p{i}", f"d{i}")
            + node("Abs", f"d{i}", f"a{i}")
            + node("ConstantOfShape", f"a{i}", f"z{i}")
            + node("Gather", f"z{i},zero", f"y{i}")
        )

    return model(
        X,
        graph_input("w", ["m"]),
        constant("zero", 0),
        node("Shape", "x", "n"),
        node("Shape", "w", "m"),
        node("Mul", "n,n", "nn"),
        node("Mul", "m,m", "mm"),
        *map(condition, range(count)),
        outputs(*(f"y{i}" for i in range(count))),
    )


def many_dims(count, op, **attributes):
    inputs = (graph_input(f"x{i}", [f"n{i}"]) for i in range(count))
    return model(
        *inputs, node(op, ",".join(f"x{i}" for i in range(count)), "y", **attributes), outputs("y")
    )


def many_pairs(count):
    pairs = (
        graph_input(f"x{i}", [f"n{i}"])
        + graph_input(f"w{i}", [f"m{i}"])
        + node("Add", f"x{i},w{i}", f"y{i}")
        for i in range(count)
    )
    return model(*pairs, outputs(*(f"y{i}" for i in range(count))))


def huge(op, values):
    return model(X, constant("k", values), node(op, "x,k", "y"), outputs("y"))


def wide_calls(depth, width):
    functions = [function("F0", node("Sum", ",".join(["x"] * width), "y", 7))]
    for level in range(depth):
        functions.append(
            function(
                f"F{level + 1}",
                node(f"local::F{level}", "x", "t", 7),
                node(f"local::F{level}", "t", "y", 7),
            )
        )
    return model(X, node(f"local::F{depth}", "x", "y"), outputs("y")) + b"".join(functions)
