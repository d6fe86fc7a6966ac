"""ONNX Runtime's own operators for transformers: attention, rotary positions, normalization."""

import numpy as np
from builder import generator, no_generator
from sizes import at


def own(*names):
    return [f"com.microsoft::{name}" for name in names]


no_generator(
    "the runtime has no CPU kernel",
    *own("PackedAttention", "PackedMultiHeadAttention", "RemovePadding", "RestorePadding"),
    *own("GroupNorm", "SkipGroupNorm"),
)


def sized(g, *dims, dtype="float32", values=None):
    return g.input(g.near(list(dims), 0.03), dtype, values)


def mask_for(g, batch, queries, keys):
    dims = g.pick(
        [batch], [2 * batch], [batch, keys], [batch, keys], [batch, queries, keys], [1, 1]
    )
    return g.input(g.near(dims, 0.1), "int32", 1 if len(dims) > 1 else 0)


def score_bias(g, batch, heads, queries, keys):
    return sized(g, g.pick(1, batch), g.pick(1, heads), queries, g.near(keys))


@generator(*own("Attention", "QAttention"), chains=False)
def attention(g):
    batch, length, past = g.shape(3)
    heads, head, width = g.int(1, 2), g.int(1, 3), g.int(1, 3)
    has_past = g.chance(0.4)
    keys = length + past if has_past else length
    cache = sized(g, 2, batch, heads, past, head) if has_past else None
    mask = mask_for(g, batch, length, keys) if g.chance() else None
    hidden = heads * head
    common = {"num_heads": heads, "unidirectional": g.maybe(1), "dtype": "float32"}
    common["outputs"] = 2 if has_past else g.int(1, 2)
    if g.op.endswith("QAttention"):
        x = sized(g, batch, length, width, dtype="uint8")
        weights = [g.weight([width, 3 * hidden], "uint8"), g.weight([3 * hidden])]
        scales = [g.constant(0.5), g.weight(g.pick([], [3 * hidden]))]
        return g.node(g.op, x, *weights, *scales, mask, None, None, cache, **common)
    listed = g.maybe([hidden, hidden, heads * g.int(1, 3)], 0.3)
    columns = sum(listed or [3 * hidden])
    weights = [g.weight([width, columns]), g.weight([g.near(columns, 0.03)])]
    bias = score_bias(g, batch, heads, length, keys) if g.chance(0.3) else None
    x = sized(g, batch, length, width)
    return g.node(g.op, x, *weights, mask, cache, bias, qkv_hidden_sizes=listed, **common)


@generator(*own("MultiHeadAttention"), chains=False)
def multi_head_attention(g):
    batch, queries, length, past = g.shape(4)
    heads, head = g.int(1, 2), g.int(1, 3)
    form = g.pick("plain", "plain", "past", "past", "cut")
    value_head = g.int(1, 3) if form == "plain" else head
    keys = length + past if form == "past" else length
    inputs = [sized(g, batch, queries, heads * head)]
    for size in (head, value_head):
        dims = [batch, heads, length, size] if form == "cut" else [batch, length, heads * size]
        inputs.append(sized(g, *dims))
    inputs += [
        g.maybe(g.weight([heads * (2 * head + value_head)]), 0.3),
        mask_for(g, batch, queries, keys) if g.chance(0.4) else None,
        score_bias(g, batch, heads, queries, keys) if g.chance(0.3) else None,
    ]
    if form == "past":
        inputs += [sized(g, batch, heads, past, head) for _ in range(2)]
    outputs = g.pick(3, 4) if form == "past" else g.pick(1, 1, 3)
    return g.node(
        g.op, *inputs, num_heads=heads, unidirectional=g.maybe(1), outputs=outputs, dtype="float32"
    )


@generator(*own("DecoderMaskedMultiHeadAttention"), chains=False)
def decoder_attention(g):
    batch, keys = g.shape(2)
    heads, head = g.int(1, 2), g.int(1, 3)
    query = sized(g, batch, g.near(1), heads * head)
    mask = sized(g, batch, keys + 1, dtype="int32") if g.chance(0.3) else None
    common = {"num_heads": heads, "dtype": "float32"}
    if g.chance():
        pair = [sized(g, batch, heads, keys + 1, head) for _ in range(2)]
        return g.node(g.op, query, *pair, mask, **common)
    pair = [g.input([batch, 1, heads * head]) for _ in range(2)]
    bias = score_bias(g, batch, heads, 1, keys + 1) if g.chance(0.3) else None
    past = [sized(g, batch, heads, keys + 2, head) for _ in range(2)]
    inputs = [query, *pair, mask, bias, *past, g.ints([keys], "int32")]
    return g.node(g.op, *inputs, past_present_share_buffer=1, outputs=3, **common)


@generator(*own("GroupQueryAttention"), since=13, chains=False)
def group_query_attention(g):
    batch, length = g.pick(1, g.size()), g.pick(1, g.dim(), g.size())
    past = g.pick(None, g.dim(), g.size())
    shared, head = g.int(1, 2), g.pick(8, 16, 16, 16, 32)
    heads = shared * g.int(1, 2)
    total = g.near(length + (past or 0))
    if g.chance():
        inputs = [sized(g, batch, length, (heads + 2 * shared) * head), None, None]
    else:
        inputs = [sized(g, batch, length, count * head) for count in (heads, shared, shared)]
    room = None if past is None else g.pick(past, past, past, total)
    inputs += [None if past is None else sized(g, batch, shared, room, head) for _ in range(2)]
    if g.chance():
        last = sized(g, batch, dtype="int32", values=lambda _, point: at(total, point) - 1)
    else:
        place = g.node("Sub", g.scalar(g.near(total)), g.constant(1))
        last = g.cast(g.node("Expand", place, g.ints(g.pick([batch], [batch, 1]))), "int32")
    inputs += [last, g.scalar(total, "int32")]
    rotates = head > 8 and g.chance()
    rows = g.int(3, 20)
    inputs += [g.weight([rows, 8]) if rotates else None for _ in range(2)]
    inputs += [
        sized(g, batch, g.near(length), dtype="int64", values=0) if g.chance(0.2) else None,
        score_bias(g, batch, heads, length, total) if g.chance(0.2) else None,
        g.maybe(g.weight([g.near(heads)]), 0.2),
    ]
    return g.node(
        g.op,
        *inputs,
        num_heads=heads,
        kv_num_heads=shared,
        do_rotary=int(rotates),
        local_window_size=g.maybe(2, 0.2),
        outputs=3,
        dtype="float32",
    )


@generator(*own("RotaryEmbedding"), since=14, chains=False)
def rotary_embedding(g):
    batch, length = g.shape(2)
    heads, half, rest = g.int(1, 3), g.int(1, 2), g.pick(0, 0, 2)
    head = 2 * half + rest
    x = g.input(g.near(g.pick([batch, length, heads * head], [batch, heads, length, head]), 0.1))
    form = g.int(0, 2)
    if form == 0:
        positions = g.ints([g.size()])
    elif form == 1:
        positions = sized(g, batch, length, dtype="int64", values=0)
    else:
        positions = g.node("Expand", g.counting([length], g.size()), g.ints([batch, length]))
    rows = g.int(2, 12)
    return g.node(
        g.op,
        x,
        positions,
        g.weight([rows, half]),
        g.weight([g.near(rows, 0.03), half]),
        num_heads=heads if rest else g.maybe(heads),
        rotary_embedding_dim=2 * half if rest else None,
        interleaved=g.maybe(1),
        is_packed_batching=g.maybe(1, 0.2),
        dtype="float32",
    )


@generator(*own("EmbedLayerNormalization", "QEmbedLayerNormalization"), since=14, chains=False)
def embed_layer(g):
    batch, length = g.shape(2)
    is_quantized, has_segments, width = "::Q" in g.op, g.chance(), g.int(1, 3)

    def ids():
        return sized(g, batch, length, dtype="int32", values=0)

    def table(*dims):
        return g.weight([*dims, g.near(width, 0.02)], "uint8" if is_quantized else "float32")

    inputs = [ids(), ids() if has_segments else None, table(3), table(g.int(1, 8))]
    inputs += [table(2) if has_segments else None, table(), table(), ids() if g.chance() else None]
    if is_quantized:
        for value in (np.float32(1), np.uint8(0)):
            inputs += [
                g.constant(np.array(value)) if i != 2 or has_segments else None for i in range(5)
            ]
    elif g.chance(0.3):
        counted = g.with_axes("Unsqueeze", g.counting([g.near(length)], g.int(0, 2)), [0])
        inputs.append(g.cast(counted, "int32") if g.chance() else ids())
    return g.node(g.op, *inputs, outputs=2 if is_quantized else g.int(2, 3))


@generator(*own("SkipLayerNormalization", "SkipSimplifiedLayerNormalization"), chains=False)
def skip_layer(g):
    dims = [*g.shape((1, 2)), g.int(1, 4)]
    skip = g.near(g.pick(dims, dims, dims[-2:], [1, *dims[-2:]]))
    vectors = [g.weight([g.near(dims[-1], 0.05)]) for _ in range(g.int(1, 2))]
    made = g.node(g.op, sized(g, *dims), g.input(skip), *vectors, outputs=4, dtype="float32")
    g.nodes[-1].output[1:3] = ["", ""]  # which the CPU kernel never gives
    return [made[0], made[3]]


@generator("SimplifiedLayerNormalization")
def simplified_layer(g):
    x = g.tensor(rank=(1, 3))
    axis = g.axis(x)
    return g.node(g.op, x, g.weight(g.near(x.dims[axis:])), axis=axis, dtype="float32")
