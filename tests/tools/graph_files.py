"""Writes ONNX files with no library, quickly enough for millions of nodes."""

FLOAT, INT64, BOOL = 1, 7, 9


def varint(value):
    value %= 1 << 64
    out = bytearray()
    while value > 127:
        out.append(value & 127 | 128)
        value >>= 7
    return bytes([*out, value])


def field(number, value):
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    content = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(content)) + content


def fields(number, values):
    return b"".join(field(number, value) for value in values)


def described(name, shape, kind):
    axes = fields(1, (field(2 if isinstance(size, str) else 1, size) for size in shape))
    return field(1, name) + field(2, field(1, field(1, kind) + field(2, axes)))


def graph_input(name, shape, kind=FLOAT):
    return field(11, described(name, shape, kind))


def outputs(*names):
    return fields(12, (field(1, name) for name in names))


def constant(name, values, kind=INT64):
    """A list gives a vector, and a number a scalar."""
    shape, values = ([len(values)], values) if isinstance(values, list) else ([], [values])
    data = fields(7 if kind == INT64 else 5, values)
    return field(5, fields(1, shape) + field(2, kind) + data + field(8, name))


def attribute(name, value):
    """Bytes are a graph's fields."""
    kind, number = {int: (2, 3), bytes: (5, 6), list: (7, 8)}[type(value)]
    return field(1, name) + field(20, kind) + fields(number, value if kind == 7 else [value])


def node(op, inputs, results, number=1, **attributes):
    """Names are parted by commas. `number` is the field's: 1 in a graph, and 7 in a function."""
    domain, _, name = op.rpartition("::")
    return field(
        number,
        fields(1, inputs.split(",") if inputs else [])
        + fields(2, results.split(","))
        + field(4, name)
        + (field(7, domain) if domain else b"")
        + fields(5, (attribute(*item) for item in attributes.items())),
    )


OPSETS = [field(1, "") + field(2, 19), field(1, "local") + field(2, 1)]


def function(name, *nodes):
    """local::name, from x to y."""
    head = field(1, name) + field(4, "x") + field(5, "y") + field(10, "local")
    return field(25, head + b"".join(nodes) + fields(9, OPSETS))


def model(*graph):
    return field(1, 9) + field(7, b"".join(graph)) + fields(8, OPSETS)
