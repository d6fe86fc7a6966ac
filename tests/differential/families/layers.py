"""Layers that run along a sequence: recurrence, attention and Fourier transforms."""

from builder import generator
from sizes import at


@generator("RNN", "GRU", "LSTM")
def recurrent(g):
    gates = {"RNN": 1, "GRU": 3, "LSTM": 4}[g.op]
    direction = g.pick(None, "reverse", "bidirectional")
    ways, hidden, width = 1 + (direction == "bidirectional"), g.int(1, 3), g.int(1, 3)
    length, batch = g.size(), g.size()
    # An LSTM would read past its weights if its input were wider than they are.
    x = g.like([length, batch, g.int(1, width) if g.op == "LSTM" else g.near(width)])
    lengths = g.input([g.near(batch)], "int32", lambda _, point: at(length, point))
    inputs = [
        g.weight([ways, gates * hidden, width]),
        g.weight([ways, gates * hidden, hidden]),
        g.maybe(g.weight([ways, g.near(2 * gates * hidden, 0.05)])),
        g.maybe(lengths, 0.3),
        g.maybe(g.input([ways, g.near(batch, 0.3), hidden])),
    ]
    if g.op == "LSTM":
        inputs += [
            g.maybe(g.input([ways, g.near(batch), hidden])),
            g.maybe(g.weight([ways, 3 * hidden])),
        ]
    outputs = g.int(1, 3 if g.op == "LSTM" else 2)
    return g.node(g.op, x, *inputs, hidden_size=hidden, direction=direction, outputs=outputs)


@generator("Attention", since=23)
def attention(g):
    batch, queries, keys, past = g.shape(4)
    shared, width, value_width, is_packed = g.int(1, 2), g.int(1, 3), g.int(1, 3), g.chance()
    heads = shared * g.int(1, 2)

    def operand(count, length, size):
        if is_packed:
            return g.input([g.near(batch, 0.05), length, count * size])
        return g.input(g.near([batch, count, length, size], 0.04))

    inputs = [
        operand(heads, queries, width),
        operand(shared, keys, width),
        operand(shared, keys, value_width),
    ]
    has_past = g.chance()
    outer = g.broadcastable([batch, heads])
    rows = queries if is_packed else g.near(queries)
    inputs.append(g.maybe(g.input([*outer, rows, g.near(keys + past if has_past else keys)])))
    if has_past:
        inputs += [g.input(g.near([batch, shared, past, w], 0.05)) for w in (width, value_width)]
    elif g.opset >= 24 and g.chance():
        inputs += [None, None, g.input([g.near(batch)], "int64")]
    counts = {"q_num_heads": heads, "kv_num_heads": shared} if is_packed else {}
    outputs = g.pick(1, 3, 3, 3, 4)
    return g.node(g.op, *inputs, is_causal=g.maybe(1), outputs=outputs, **counts)


@generator("RotaryEmbedding", since=23)
def rotary_embedding(g):
    batch, length, heads, pairs = g.size(), g.size(), g.int(1, 3), g.int(1, 3)
    is_packed = g.chance()
    x = g.like(
        [batch, length, heads * 2 * pairs] if is_packed else [batch, heads, length, 2 * pairs]
    )
    turned = g.maybe(2 * g.int(1, pairs + 1), 0.3)
    half = g.near(turned // 2 if turned else pairs)
    has_positions = g.chance(0.7)
    dims = [g.pick(length, g.size()), half] if has_positions else [*g.near([batch, length]), half]
    cosines, sines, positions = g.input(dims), g.input(g.near(dims, 0.05)), None
    if has_positions and g.chance():
        positions = g.counting([batch, length])
    elif has_positions:
        positions = g.indices(g.near([batch, length]), cosines, 0)
    count = heads if is_packed or turned else None
    return g.node(g.op, x, cosines, sines, positions, num_heads=count, rotary_embedding_dim=turned)


@generator("DFT", since=17)
def dft(g):
    dims = g.shape((2, 3))
    x = g.like([*dims, g.near(g.int(1, 2), 0.1)])
    axis = g.int(0, len(dims) - 1) - g.pick(0, x.rank)
    length = g.maybe(g.scalar(g.size()))
    mode = g.pick({}, {"onesided": 1}, {"inverse": 1})
    if g.opset >= 20:
        return g.node(g.op, x, length, g.maybe(g.constant(axis)), **mode)
    return g.node(g.op, x, length, axis=g.maybe(axis), **mode)


@generator("STFT", since=17)
def stft(g):
    frame = g.pick(g.int(1, 4), g.dim() + 1)
    x = g.like([g.size(), g.size() + g.int(0, 6), *g.pick([1], [1], [])])
    window = g.maybe(g.input([g.near(frame)]), 0.7)
    length = g.maybe(g.scalar(frame), 0.5 if window else 1)
    hop = g.scalar(g.pick(1, 2, 3, g.dim() + 1))
    return g.node(g.op, x, hop, window, length, onesided=g.pick(None, 0, 1))


@generator("BlackmanWindow", "HammingWindow", "HannWindow", since=17)
def window(g):
    return g.node(g.op, g.scalar(g.size() - g.pick(0, 0, 2)), periodic=g.maybe(0))


@generator("MelWeightMatrix", since=17)
def mel_weight_matrix(g):
    sizes = (g.size(), 8 * g.size() + g.int(0, 1), 8000)
    edges = (g.pick(0.0, 100.0), g.pick(2000.0, 4000.0, 4500.0))
    return g.node(g.op, *map(g.scalar, sizes), *map(g.constant, edges))
