"""Writes the small models under examples/. Their weights are zeros, since only shapes matter.

`make example-models` runs it, with the onnx package and PyTorch.
"""

import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
Shape = list[int | str]


def tensor(name: str, shape: Shape, element: int = TensorProto.FLOAT) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, element, shape)


class Layers:
    """A graph in the making. A layer's output has the layer's name, unless it is given one."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.weights: list[onnx.TensorProto] = []

    def add(self, name: str, *inputs: str, output: str = "", **attributes: object) -> str:
        op = name.rsplit("/", 1)[1]
        self.nodes.append(helper.make_node(op, inputs, [output or name], name, **attributes))
        return output or name

    def constant(self, name: str, values: object) -> str:
        self.weights.append(numpy_helper.from_array(np.asarray(values), name))
        return name

    def weight(self, name: str, *shape: int) -> str:
        return self.constant(name, np.zeros(shape, np.float32))

    def conv(self, block: str, x: str, into: int, out_of: int) -> str:
        weight = self.weight(f"{block}.weight", into, out_of, 3, 3)
        return self.add(f"/{block}/Relu", self.add(f"/{block}/Conv", x, weight, pads=[1] * 4))

    def save(
        self, name: str, given: onnx.ValueInfoProto, result: onnx.ValueInfoProto, *domains: str
    ) -> None:
        graph = helper.make_graph(self.nodes, name, [given], [result], self.weights)
        opsets = [helper.make_opsetid("", 17), *(helper.make_opsetid(d, 1) for d in domains)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=8)
        onnx.save(model, EXAMPLES / f"{name}.onnx")


def unet() -> None:
    """Three halvings, so its skip connections need multiples of 8."""
    net = Layers()
    skips = [net.conv("down.0", "image", 2, 3)]
    for level in (1, 2, 3):
        x = net.add(f"/down.{level}/MaxPool", skips[-1], kernel_shape=[2, 2], strides=[2, 2])
        skips.append(net.conv(f"down.{level}", x, 2, 2))
    twice = net.constant("twice", np.array([1, 1, 2, 2], np.float32))
    x = skips.pop()
    for level in (0, 1, 2):
        x = net.add(f"/up.{level}/Resize", x, "", twice, mode="nearest")
        x = net.conv(f"up.{level}", net.add(f"/up.{level}/Concat", x, skips.pop(), axis=1), 2, 4)
    net.add("/head/Conv", x, net.weight("head.weight", 1, 2, 1, 1), output="mask")
    image = tensor("image", ["batch", 3, "h", "w"])
    net.save("unet", image, tensor("mask", ["batch", 1, "h", "w"]))


def positions() -> None:
    """A position table of 512 rows."""
    net = Layers()
    words = net.add("/words/Gather", net.weight("words.weight", 16, 2), "ids")
    shape = net.add("/positions/Shape", "ids")
    length = net.add("/length/Gather", shape, net.constant("one", 1))
    places = net.add("/positions/Range", net.constant("zero", 0), length, "one")
    rows = net.add("/positions/Gather", net.weight("positions.weight", 512, 2), places)
    net.add("/embed/Add", words, rows, output="hidden")
    ids = tensor("ids", ["batch", "seq"], TensorProto.INT64)
    net.save("positions", ids, tensor("hidden", ["batch", "seq", 2]))


def upscale() -> None:
    """Meant to double its input, and traced at 16x16: the result is always 32x32."""
    net = Layers()
    shape = net.add("/Shape", "image", end=2)
    sizes = net.add("/Concat", shape, net.constant("traced_size", [32, 32]), axis=0)
    net.add("/Resize", "image", "", "", sizes, mode="nearest", output="large")
    image = tensor("image", ["batch", 3, "h", "w"])
    net.save("upscale", image, tensor("large", ["batch", 3, "large_h", "large_w"]))


def pool() -> None:
    """A window of 2."""
    net = Layers()
    net.add("/MaxPool", "audio", kernel_shape=[2], strides=[2], output="peaks")
    net.save("pool", tensor("audio", [1, 1, "length"]), tensor("peaks", [1, 1, "half"]))


def custom() -> None:
    """Hands inputs longer than 128 to an operator of its own."""

    def branch(name: str, domain: str = "") -> onnx.GraphProto:
        inner = Layers()
        result = tensor(inner.add(name, "x", domain=domain), ["seq"])
        return helper.make_graph(inner.nodes, name, [], [result])

    net = Layers()
    is_long = net.add("/Greater", net.add("/Size", "x"), net.constant("limit", 128))
    long, short = branch("/long/Smooth", domain="acme"), branch("/short/Relu")
    net.add("/If", is_long, then_branch=long, else_branch=short, output="y")
    net.save("custom", tensor("x", ["seq"]), tensor("y", ["seq"]), "acme")


class Pairs(torch.nn.Module):
    """Takes an even length only."""

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return x.reshape(-1, 2)


class Peaks(torch.nn.Module):
    """Asserts that an input longer than 8 has two values above zero."""

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        def second(x: torch.Tensor) -> torch.Tensor:
            found = x[x > 0]
            torch._check(found.shape[0] >= 2)
            return found[1].clone()

        result: torch.Tensor = torch.cond(x.shape[0] > 8, second, lambda x: x.sum(), (x,))
        return result


def export(name: str, module: torch.nn.Module) -> None:
    program = torch.export.export(
        module, (torch.ones(16),), dynamic_shapes={"x": {0: torch.export.Dim.DYNAMIC}}
    )
    # These name the files of the machine that ran the export.
    for part in program.graph_module.modules():
        for node in part.graph.nodes:
            node.meta.pop("stack_trace", None)
            node.meta.pop("from_node", None)
    with TemporaryDirectory() as folder:
        saved = Path(folder, f"{name}.pt2")
        torch.export.save(program, saved)
        with zipfile.ZipFile(saved) as old, zipfile.ZipFile(EXAMPLES / saved.name, "w") as new:
            for entry in old.namelist():
                new.writestr(zipfile.ZipInfo(entry), old.read(entry), zipfile.ZIP_DEFLATED)


if __name__ == "__main__":
    for write in (unet, positions, upscale, pool, custom):
        write()
    export("pairs", Pairs())
    export("peaks", Peaks())
