"""ONNX Runtime runs a model at each point of the emitted profile."""

import json

import numpy as np
import onnxruntime
import pytest
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.capi.onnxruntime_pybind11_state import RuntimeException

SPEC = {
    "dynamic_shapes": {
        "ids": ["batch", "seq"],
        "mask": ["batch", "past + seq"],
        "cache": [["batch", "past"]],
        "image": ["batch", "4*h"],
    },
    "dims": {
        "batch": {"min": 1, "max": 8, "derived": []},
        "h": {"min": 2, "max": 17, "derived": ["4*h"]},
        "past": {"min": 0, "max": 99, "derived": []},
        "seq": {"min": 1, "max": 50, "derived": []},
    },
    "sums": ["past + seq"],
}


@pytest.fixture(scope="module")
def emit(dynshape):
    return lambda *options: json.loads(
        dynshape("emit", "-", *options, stdin=json.dumps(SPEC)).stdout
    )


@pytest.fixture(scope="module")
def session(emit):
    """A model that fails unless the sum, the multiple and the shared batch all hold."""
    inputs = [
        helper.make_tensor_value_info(name, TensorProto.FLOAT, list(axes.values()))
        for name, axes in emit("--to", "dynamic-axes").items()
    ]
    nodes = [
        helper.make_node("Concat", ["cache_0", "ids"], ["all"], axis=1),
        helper.make_node("Mul", ["all", "mask"], ["masked"]),
        helper.make_node("Reshape", ["image", "by_four"], ["patches"]),
        helper.make_node("Flatten", ["patches"], ["pixels"]),
        helper.make_node("Concat", ["masked", "pixels"], ["out"], axis=1),
    ]
    output = helper.make_tensor_value_info("out", TensorProto.FLOAT, [None, None])
    by_four = numpy_helper.from_array(np.array([0, -1, 4], np.int64), "by_four")
    graph = helper.make_graph(nodes, "decoder", inputs, [output], [by_four])
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    return onnxruntime.InferenceSession(
        model.SerializeToString(), providers=["CPUExecutionProvider"]
    )


def feeds(shapes):
    pairs = (entry.split(":") for entry in shapes.split(","))
    return {name: np.ones(tuple(map(int, sizes.split("x"))), np.float32) for name, sizes in pairs}


@pytest.mark.parametrize(
    ("point", "shape"), [("min", (1, 1 + 8)), ("opt", (3, 74 + 36)), ("max", (8, 149 + 68))]
)
def test_the_model_runs_at(emit, session, point, shape):
    options = emit("--to", "onnxruntime", "--opt", "batch=3")
    (out,) = session.run(None, feeds(options[f"trt_profile_{point}_shapes"]))
    assert out.shape == shape


@pytest.mark.parametrize(
    "shapes",
    ["ids:3x25,mask:3x75,cache_0:3x49,image:3x36", "ids:3x25,mask:3x74,cache_0:3x49,image:3x38"],
)
def test_the_model_refuses_a_broken_sum_or_multiple(session, shapes):
    with pytest.raises(RuntimeException, match=r"74 by 75|cannot be reshaped"):
        session.run(None, feeds(shapes))
