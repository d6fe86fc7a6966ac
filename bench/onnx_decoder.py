"""A Llama decoder with a cache, in the nodes that torch.onnx's TorchScript exporter writes for it.

It is written directly because exporting hundreds of layers takes many minutes.
"""

import math
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from workloads import Json, dim

HEADS, CACHED_HEADS, HEAD_SIZE = 4, 2, 8
WIDTH = HEADS * HEAD_SIZE
END = 2**63 - 1

Operand = str | int | float | list[int]


class Writer:
    """An operand that is not a name becomes a Constant node, anew at each use."""

    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.weights: list[Any] = []
        self.scope = "/model"
        self.uses: Counter[str] = Counter()

    def __call__(self, op: str, *operands: Operand, **attributes: object) -> str:
        inputs = [each if isinstance(each, str) else self.constant(each) for each in operands]
        stem = f"{self.scope}/{op}"
        name = f"{stem}_{self.uses[stem]}" if self.uses[stem] else stem
        self.uses[stem] += 1
        self.nodes.append(helper.make_node(op, inputs, [f"{name}_output_0"], name, **attributes))
        return f"{name}_output_0"

    def constant(self, value: Operand) -> str:
        array = np.array(value, np.float32 if isinstance(value, float) else np.int64)
        return self("Constant", value=numpy_helper.from_array(array))

    def weight(self, *shape: int) -> str:
        name = f"onnx::Weight_{len(self.weights)}"
        content = bytes(4 * math.prod(shape))
        self.weights.append(helper.make_tensor(name, TensorProto.FLOAT, shape, content, raw=True))
        return name

    def size(self, x: str, axis: int) -> str:
        return self("Gather", self("Shape", x), axis, axis=0)

    def vector(self, *sizes: str | int) -> str:
        parts = [self("Unsqueeze", s, [0]) if isinstance(s, str) else [s] for s in sizes]
        return self("Concat", *parts, axis=0)

    def linear(self, x: str, rows: int, columns: int) -> str:
        return self("MatMul", x, self.weight(rows, columns))

    def norm(self, x: str) -> str:
        x = self("Cast", x, to=TensorProto.FLOAT)
        mean = self("ReduceMean", self("Pow", x, 2.0), axes=[-1])
        scaled = self("Mul", x, self("Div", 1.0, self("Sqrt", self("Add", mean, 1e-6))))
        return self("Mul", self.weight(WIDTH), self("Cast", scaled, to=TensorProto.FLOAT))

    def expand(self, x: str, *sizes: str | int) -> str:
        target = self("Reshape", self.vector(*sizes), [-1])
        one = numpy_helper.from_array(np.ones(1, np.int64))
        ones = self("ConstantOfShape", self("Shape", target), value=one)
        is_kept = self("Equal", target, self("Mul", ones, -1))
        return self("Expand", x, self("Where", is_kept, ones, target))

    def rotate(self, x: str, cos: str, sin: str) -> str:
        half = self("Div", self.size(x, 3), 2)
        half = self("Cast", self("Cast", half, to=TensorProto.INT64), to=TensorProto.INT64)
        low = self("Slice", x, [0], self("Unsqueeze", half, [0]), [3], [1])
        high = self("Slice", x, self("Unsqueeze", half, [0]), [END], [3], [1])
        turned = self("Concat", self("Neg", high), low, axis=-1)
        return self("Add", self("Mul", x, cos), self("Mul", turned, sin))

    def repeat_heads(self, x: str) -> str:
        batch, heads, total, size = (self.size(x, axis) for axis in range(4))
        copies = HEADS // CACHED_HEADS
        wide = self.expand(self("Unsqueeze", x, [2]), batch, heads, copies, total, size)
        return self("Reshape", wide, self.vector(batch, self("Mul", heads, copies), total, size))

    def attention(self, x: str, past: list[str], cos: str, sin: str, mask: str) -> list[str]:
        batch, seq = self.size(x, 0), self.size(x, 1)

        def project(heads: int) -> str:
            flat = self.linear(x, WIDTH, heads * HEAD_SIZE)
            split = self("Reshape", flat, self.vector(batch, seq, -1, HEAD_SIZE))
            return self("Transpose", split, perm=[0, 2, 1, 3])

        query = self.rotate(project(HEADS), cos, sin)
        key = self("Concat", past[0], self.rotate(project(CACHED_HEADS), cos, sin), axis=-2)
        value = self("Concat", past[1], project(CACHED_HEADS), axis=-2)
        keys = self("Transpose", self.repeat_heads(key), perm=[0, 1, 3, 2])
        scale = HEAD_SIZE**-0.25
        scores = self("MatMul", self("Mul", query, scale), self("Mul", keys, scale))
        shares = self("Softmax", self("Add", scores, self("Where", mask, 0.0, -math.inf)), axis=-1)
        shares = self("Where", self("IsNaN", shares), 0.0, shares)
        mixed = self("MatMul", shares, self.repeat_heads(value))
        mixed = self("Transpose", mixed, perm=[0, 2, 1, 3])
        joined = self("Reshape", mixed, self.vector(batch, seq, -1))
        return [self.linear(joined, WIDTH, WIDTH), key, value]

    def feed_forward(self, x: str) -> str:
        gate = self.linear(x, WIDTH, 2 * WIDTH)
        gate = self("Mul", gate, self("Sigmoid", gate))
        return self.linear(self("Mul", gate, self.linear(x, WIDTH, 2 * WIDTH)), 2 * WIDTH, WIDTH)

    def positions(self) -> tuple[str, str, str]:
        """The rotary embedding's cosines and sines, and the causal mask."""
        past = self.size("past_0_key", 2)
        total = self("Add", past, self.size("input_ids", 1))
        places = self("Unsqueeze", self("Range", past, total, 1), [1])
        angles = self.linear(self("Cast", places, to=TensorProto.FLOAT), 1, HEAD_SIZE // 2)
        angles = self("Concat", angles, angles, axis=-1)
        is_earlier = self("LessOrEqual", self("Range", 0, total, 1), places)
        is_real = self("Unsqueeze", self("Cast", "attention_mask", to=TensorProto.BOOL), [1, 2])
        return self("Cos", angles), self("Sin", angles), self("And", is_earlier, is_real)


def cache_names(layer: int) -> list[str]:
    return [f"past_{layer}_key", f"past_{layer}_value"]


def input_shapes(layers: int, total: str) -> dict[str, list[str | int]]:
    shapes: dict[str, list[str | int]] = {
        "input_ids": ["batch", "seq"],
        "attention_mask": ["batch", total],
    }
    for layer in range(layers):
        shapes |= {name: ["batch", CACHED_HEADS, "past", HEAD_SIZE] for name in cache_names(layer)}
    return shapes


def spec(layers: int) -> Json:
    return {
        "dynamic_shapes": input_shapes(layers, "past + seq"),
        "dims": {"batch": dim(1, 32), "past": dim(0, 4096), "seq": dim(1, 512)},
        "sums": ["past + seq"],
    }


def save(path: Path, layers: int, embedding_bytes: int = 8192) -> int:
    """Returns the number of nodes."""
    write = Writer()
    x = write("Gather", write.weight(embedding_bytes // (4 * WIDTH), WIDTH), "input_ids")
    positions = write.positions()
    outputs = []
    for layer in range(layers):
        write.scope = f"/model/layers.{layer}/self_attn"
        attended, *present = write.attention(write.norm(x), cache_names(layer), *positions)
        outputs += [(name, ["batch", CACHED_HEADS, "total", HEAD_SIZE]) for name in present]
        write.scope = f"/model/layers.{layer}/mlp"
        x = write("Add", x, attended)
        x = write("Add", x, write.feed_forward(write.norm(x)))
    write.scope = "/model/norm"
    outputs.append((write.norm(x), ["batch", "seq", WIDTH]))

    def describe(name: str, shape: object) -> object:
        is_integer = name in ("input_ids", "attention_mask")
        element = TensorProto.INT64 if is_integer else TensorProto.FLOAT
        return helper.make_tensor_value_info(name, element, shape)

    graph = helper.make_graph(
        write.nodes,
        "main_graph",
        [describe(*each) for each in input_shapes(layers, "total").items()],
        [describe(*each) for each in outputs],
        write.weights,
    )
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)]), path)
    return len(write.nodes)
