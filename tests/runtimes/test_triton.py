"""protoc reads config.pbtxt, and it agrees with what ONNX Runtime says of the model."""

import json
import runpy
import subprocess
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import TensorProto, helper, numpy_helper

SCHEMA = Path(__file__).with_name("triton_subset.proto")
TYPES = {"float": "FP32", "float16": "FP16", "double": "FP64", "bfloat16": "BF16"}
BATCH = {"n": {"min": 1, "max": 8, "derived": []}}


def protoc(*arguments, stdin=b""):
    command = ["protoc", f"-I{SCHEMA.parent}", *arguments, SCHEMA]
    return subprocess.run(command, input=stdin, capture_output=True, check=True).stdout


@pytest.fixture(scope="module")
def config_of(dynshape, tmp_path_factory):
    folder = tmp_path_factory.mktemp("schema")
    protoc(f"--python_out={folder}")
    message = runpy.run_path(str(folder / "triton_subset_pb2.py"))["Config"]

    def run(spec, model):
        text = dynshape("emit", "-", "--to", "triton", "--model", model, stdin=json.dumps(spec))
        return message.FromString(protoc("--encode=Config", stdin=text.stdout.encode()))

    return run


def assert_port_fits(config, port, real, is_exact):
    """The checks of the server on a port, and of its ONNX Runtime backend on the model's."""
    kind = real.type.removeprefix("tensor(").removesuffix(")")
    names = port.DESCRIPTOR.fields_by_name["data_type"].enum_type.values_by_number
    assert names[port.data_type].name == "TYPE_" + TYPES.get(kind, kind.upper())
    assert port.dims
    assert all(size >= 1 or size == -1 for size in port.dims)
    assert config.max_batch_size or not port.HasField("reshape")
    sizes = list(port.reshape.shape if port.HasField("reshape") else port.dims)
    shape = [size if isinstance(size, int) else -1 for size in real.shape]
    if not shape:
        assert (sizes, config.max_batch_size) == ([1], 0)
        return
    if config.max_batch_size:
        assert shape.pop(0) == -1
    for ours, theirs in zip(sizes, shape, strict=True):
        assert ours == theirs or (theirs == -1 and not is_exact), port.name


def assert_loads(config, model):
    session = onnxruntime.InferenceSession(model, providers=["CPUExecutionProvider"])
    inputs = session.get_inputs() + session.get_overridable_initializers()
    for ports, reals in (config.input, inputs), (config.output, session.get_outputs()):
        assert [port.name for port in ports] == [real.name for real in reals]
        for port, real in zip(ports, reals, strict=True):
            assert_port_fits(config, port, real, is_exact=reals is not inputs)


def save(path, nodes, inputs, outputs, weights=()):
    graph = helper.make_graph(nodes, "model", inputs, outputs, weights)
    opsets = [helper.make_opsetid("", 17)]
    onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=8), path)
    return path


@pytest.mark.parametrize(
    ("name", "batch"),
    [
        ("tests/data/models/gpt_kv.dynamo.onnx", 8),
        ("tests/data/models/unet.dynamo.onnx", 0),
        ("tests/data/models/unet.legacy.onnx", 0),
        ("examples/unet.onnx", 8),
        ("examples/pool.onnx", 0),
    ],
)
def test_an_export_loads(dynshape, config_of, repository, name, batch):
    spec = json.loads(dynshape("import", repository / name).stdout)
    for dim in spec["dims"].values():
        dim["max"] = dim["max"] or 8
    config = config_of(spec, repository / name)
    assert config.max_batch_size == batch
    assert_loads(config, repository / name)


@pytest.mark.parametrize("shape", [[], ["n"], ["n", 3]])
def test_every_type_and_odd_names_load(config_of, tmp_path, shape):
    kinds = ["BOOL", "STRING", "FLOAT16", "BFLOAT16", "FLOAT", "DOUBLE"]
    kinds += [f"{sign}INT{bits}" for sign in ("", "U") for bits in (8, 16, 32, 64)]
    sides = [[f'{side} "{kind}" \\ \n é7 #}}' for kind in kinds] for side in ("in", "out")]
    inputs, outputs = (
        [
            helper.make_tensor_value_info(name, getattr(TensorProto, kind), shape)
            for name, kind in zip(names, kinds, strict=True)
        ]
        for names in sides
    )
    nodes = [helper.make_node("Identity", [a], [b]) for a, b in zip(*sides, strict=True)]
    model = save(tmp_path / "model.onnx", nodes, inputs, outputs)
    tree = dict.fromkeys(reversed(sides[0]), shape)
    config = config_of({"dynamic_shapes": tree, "dims": BATCH if shape else {}}, model)
    assert config.max_batch_size == (8 if shape else 0)
    assert_loads(config, model)


def test_an_input_with_a_default_is_optional(config_of, tmp_path):
    x, bias, y = (helper.make_tensor_value_info(name, TensorProto.FLOAT, ["n"]) for name in "xby")
    default = numpy_helper.from_array(np.zeros(1, np.float32), "b")
    nodes = [helper.make_node("Add", ["x", "b"], ["y"])]
    model = save(tmp_path / "model.onnx", nodes, [x, bias], [y], [default])
    config = config_of({"dynamic_shapes": {"x": ["n"], "b": ["n"]}, "dims": BATCH}, model)
    assert [port.optional for port in config.input] == [False, True]
    assert config.max_batch_size == 0
    assert_loads(config, model)
