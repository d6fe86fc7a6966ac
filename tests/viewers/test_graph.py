"""Holds `graph` against the programs that read it: Graphviz, and TensorBoard's own reader."""

import json
import random
import re
import subprocess
import xml.etree.ElementTree as ET

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

SVG = "{http://www.w3.org/2000/svg}"
ODD_NAMES = [
    *['a"b', "back\\", "\\N\\l", "two\nlines", "<b>x</b>", "&lt;", "{a|b}", "50%s", "größe"],
    *["", "twin", "twin", "twin#2", "/", "//a//", "a", "a/b", "a/(a)", "^up", "port:1", "relu_1"],
    *["constructor", "__proto__", "__root__", "toString/x", "/deep" * 100],
]


def node(op, inputs, outputs, name="", **attributes):
    return helper.make_node(op, inputs.split(), outputs.split(), name, **attributes)


def tensor(name, shape=None, kind=onnx.TensorProto.FLOAT):
    return helper.make_tensor_value_info(name, kind, shape)


@pytest.fixture
def save(tmp_path):
    def write(nodes, inputs, outputs, weights=None, functions=(), stored=()):
        initializers = [numpy_helper.from_array(a, name) for name, a in (weights or {}).items()]
        graph = helper.make_graph(
            nodes,
            "model",
            [tensor(name, shape) for name, shape in inputs.items()],
            [tensor(name) for name in outputs],
            initializers,
            value_info=stored,
        )
        sets = [helper.make_opsetid("", 19), helper.make_opsetid("local", 1)]
        path = tmp_path / "model.onnx"
        onnx.save(helper.make_model(graph, opset_imports=sets, functions=functions), path)
        return path

    return write


@pytest.fixture
def as_json(dynshape):
    return lambda *arguments: json.loads(dynshape("graph", *arguments, "--to", "json").stdout)


@pytest.fixture
def render(dynshape):
    def run(*arguments, form="json"):
        source = dynshape("graph", *arguments, "--to", "dot").stdout
        done = subprocess.run(
            ["dot", f"-T{form}"], input=source, capture_output=True, encoding="utf-8", check=True
        )
        assert not re.search("Warning|Error", done.stderr), done.stderr
        return json.loads(done.stdout) if form == "json" else ET.fromstring(done.stdout)

    return run


@pytest.fixture
def board(dynshape, tmp_path):
    def read(*arguments):
        dynshape("graph", *arguments, "--to", "tensorboard", "-o", tmp_path / "run")
        nodes = EventAccumulator(str(tmp_path / "run")).Reload().Graph().node
        by_name = {each.name: each for each in nodes}
        assert len(by_name) == len(nodes)
        assert all(name.split(":")[0] in by_name for each in nodes for name in each.input)
        return by_name

    return read


def texts(svg):
    return [element.text.replace("\xa0", " ").strip() for element in svg.iter(SVG + "text")]


def count_pieces(picture):
    pieces = {each["_gvid"]: {each["_gvid"]} for each in picture["objects"] if "nodes" not in each}
    for edge in picture.get("edges", []):
        joined = pieces[edge["tail"]] | pieces[edge["head"]]
        pieces.update(dict.fromkeys(joined, joined))
    return len({frozenset(piece) for piece in pieces.values()})


@pytest.fixture
def unet(repository):
    return repository / "examples/unet.onnx", repository / "examples/unet.any_height.json"


def test_graphviz_draws_modules_shapes_and_the_failing_layer(render, unet):
    picture = render(*unet)
    boxes = [each["label"] for each in picture["objects"] if "nodes" in each]
    assert boxes == [*(f"down.{i}" for i in range(4)), *(f"up.{i}" for i in range(3))]
    [red] = [each for each in picture["objects"] if each.get("color") == "red"]
    assert red["tooltip"] == "/up.0/Concat"
    assert {e["label"].strip() for e in picture["edges"] if e["head"] == red["_gvid"]} == {
        "[batch, 2, 2*(h // 8), 2*w]",
        "[batch, 2, h // 4, 2*w]",
    }


def test_the_picture_in_the_docs_is_current(render, unet, repository):
    shown = ET.parse(repository / "docs/unet.svg").getroot()
    assert sorted(texts(shown)) == sorted(texts(render(*unet, form="svg"))), "run `make pictures`"


def test_tensorboard_reads_scopes_and_shapes(board, unet):
    nodes = board(*unet)
    concat = nodes["up.0 (fails)/Concat (fails)"]
    assert list(concat.input) == ["up.0 (fails)/Resize", "down.2/Relu"]
    assert concat.attr["shape"].s == b"[batch, 4, 2*(h // 8), 2*w]"
    [shape] = concat.attr["_output_shapes"].list.shape
    assert [dim.size for dim in shape.dim] == [-1, 4, -1, -1]
    assert [nodes[name].op for name in nodes["down.0/Conv"].input] == ["Placeholder", "Const"]


@pytest.mark.parametrize("name", ["custom.onnx", "positions.onnx", "pairs.pt2", "peaks.pt2"])
def test_each_example_reaches_both_viewers(render, board, as_json, repository, name):
    path = repository / "examples" / name
    assert count_pieces(render(path)) == 1
    ops = {each.op.lower() for each in board(path).values()}
    assert {each["op"].lower() for each in as_json(path)["nodes"]} <= ops


def test_names_stay_text(save, dynshape, as_json, render, board):
    values = ["x", *(f"{name}{i}" for i, name in enumerate(ODD_NAMES))]
    nodes = [
        helper.make_node("Relu", [values[i]], [values[i + 1]], name)
        for i, name in enumerate(ODD_NAMES)
    ]
    path = save(nodes, {"x": ["n"]}, values[-1:])
    whole = as_json(path)
    assert [each["name"] for each in whole["nodes"]] == ODD_NAMES
    assert list(whole["tensors"]) == values
    rows = dynshape("graph", path).stdout.split("\n\n")[0].splitlines()
    assert len(rows) == len(ODD_NAMES) + 3
    assert texts(render(path, form="svg")).count("[n]") == len(values)
    on_board = board(path)
    assert len(on_board) == len(ODD_NAMES) + 2
    parts = {part for name in on_board for part in name.split("/")}
    assert not parts & {"", "constructor", "__proto__", "__root__", "toString", "(a)"}
    assert not [part for part in parts if re.search(r"^\^|:|_\d+$", part)]


def test_graphviz_shows_names_letter_for_letter(save, render):
    names = ODD_NAMES[:9]
    path = save([helper.make_node("Sum", names, ["y"])], {name: [2] for name in names}, ["y"])
    assert {name.replace("\n", "\\u000a") for name in names} <= set(texts(render(path, form="svg")))


@pytest.mark.parametrize("seed", range(12))
def test_leaving_out_shape_arithmetic_keeps_the_picture_connected(save, render, seed):
    choose = random.Random(seed).choice
    inputs = [f"x{i}" for i in range(6)]
    nodes = [node("Shape", name, f"s{i}") for i, name in enumerate(inputs)]
    sizes = [f"s{i}" for i in range(6)]
    for i in range(6, 12):
        nodes.append(node("Max", f"s{i - 6} {choose(sizes)} s{i - 1}", f"s{i}"))
        sizes.append(f"s{i}")
    nodes += [node("Expand", f"{choose(inputs)} {choose(sizes)}", f"y{i}") for i in range(3)]
    nodes.append(node("Expand", "x0 s11", "y3"))
    path = save(nodes, {name: ["n"] for name in inputs}, ["y0", "y1", "y2", "y3"])
    short, whole = render(path), render(path, "--all")
    assert (len(short["objects"]), len(whole["objects"])) == (14, 26)
    assert count_pieces(short) == count_pieces(whole) == 1


def test_each_call_of_a_function_has_its_own_shapes_and_weights(save, as_json, render, board):
    body = [node("MatMul", "a w", "t", "product"), node("Relu", "t", "b")]
    sets = [helper.make_opsetid("", 19)]
    dense = helper.make_function("local", "Dense", ["a", "w"], ["b"], body, sets)
    nodes = [
        node("Dense", "x w1", "h", "first", domain="local"),
        node("Dense", "h w2", "y", "second", domain="local"),
    ]
    weights = {"w1": np.ones((4, 8), "f"), "w2": np.ones((8, 2), "f")}
    path = save(nodes, {"x": ["n", 4]}, ["y"], weights, [dense])
    whole = as_json(path)
    assert whole["tensors"]["first/t"]["shape"] == ["n", 8]
    assert whole["tensors"]["second/t"]["shape"] == ["n", 2]
    assert [each["weight_count"] for each in whole["nodes"]] == [0, 32, 0, 0, 16, 0]
    assert [each.get("parent") for each in whole["nodes"]] == [None, 0, 0, None, 3, 3]
    assert count_pieces(render(path)) == 1
    assert board(path)["second/product"].attr["shape"].s == b"[n, 2]"


def test_calls_that_multiply_are_refused_with_the_cause(save, dynshape):
    sets = [helper.make_opsetid("", 19), helper.make_opsetid("local", 1)]
    functions = [helper.make_function("local", "F0", ["a"], ["b"], [node("Relu", "a", "b")], sets)]
    for i in range(1, 30):
        calls = [node(f"F{i - 1}", a, b, domain="local") for a, b in ("at", "tb")]
        functions.append(helper.make_function("local", f"F{i}", ["a"], ["b"], calls, sets))
    nodes = [node("Concat", "x z", "c", axis=0), node("F29", "c", "y", domain="local")]
    path = save(nodes, {"x": [1, 2], "z": [1, 3]}, ["y"], functions=functions)
    assert "too large or too deep to draw" in dynshape("graph", path, status=1).stderr


def test_a_size_that_changes_in_a_loop_is_not_claimed(save, as_json):
    steps = [node("Concat", "state x", "longer", axis=0), node("Identity", "go", "again")]
    truth = onnx.TensorProto.BOOL
    inputs = [tensor("i", [], onnx.TensorProto.INT64), tensor("go", [], truth), tensor("state")]
    body = helper.make_graph(steps, "body", inputs, [tensor("again", [], truth), tensor("longer")])
    loop = helper.make_node("Loop", ["turns", "", "x"], ["y"], body=body)
    whole = as_json(save([loop], {"x": [1, "n"]}, ["y"], {"turns": np.array(3)}))
    assert whole["tensors"]["longer"]["shape"] == [None, "n"]
    assert whole["tensors"]["y"]["shape"] == [4, "n"]
    assert whole["nodes"][0]["operands"] == ["turns", None, "x"]


def test_past_a_layer_that_always_fails_stored_shapes_are_guesses(save, as_json):
    nodes = [node("Concat", "x z", "c", axis=0), node("Relu", "c", "y"), node("Relu", "x", "side")]
    inputs = {"x": ["n", 2], "z": ["n", 3]}
    whole = as_json(save(nodes, inputs, ["y", "side"], stored=[tensor("c", ["n", 2])]))
    assert [each.get("verdict") for each in whole["nodes"]] == ["fails", None, None]
    assert whole["tensors"]["c"] == {"dtype": "float32", "shape": None, "guess": ["n", 2]}
    assert whole["tensors"]["side"]["shape"] == ["n", 2]


def test_weights_and_their_quantized_forms(save, as_json, dynshape):
    nodes = [
        node("MatMul", "x w", "a", "plain"),
        node("Transpose", "w", "turned"),
        node("MatMul", "a turned", "b", "tied"),
        node("DequantizeLinear", "q scales", "real", axis=1),
        node("MatMul", "b real", "c", "qdq"),
        node("QuantizeLinear", "c scale", "d"),
        node("MatMulInteger", "d q2", "e", "integer"),
        node("DequantizeLinear", "d scale", "f"),
        node("Sigmoid", "f", "g", "between"),
        node("QuantizeLinear", "g scale", "h"),
        node("Sigmoid", "f", "i", "after"),
    ]
    weights = {
        "w": np.ones((4, 8), "f"),
        "q": np.ones((4, 3), "i1"),
        "q2": np.ones((3, 5), "u1"),
        "scales": np.ones(3, "f"),
        "scale": np.array(1, "f"),
    }
    path = save(nodes, {"x": ["n", 4]}, ["e", "h", "i"], weights)
    whole = as_json(path)
    assert {n["name"]: (n["weight_count"], n["quantized"]) for n in whole["nodes"]} == {
        "": (0, None),
        "plain": (32, None),
        "tied": (32, None),
        "qdq": (12, "qdq"),
        "integer": (15, "operator"),
        "between": (0, "qdq"),
        "after": (0, None),
    }
    assert whole["weight_count"] == 32 + 12 + 15
    assert re.search(r"can be quantized: +32 weights in 2 layers", dynshape("graph", path).stdout)


def test_tensorboard_gets_shape_arithmetic_and_stray_constants_out_of_the_way(save, board):
    nodes = [
        node("Identity", "w", "shared", "stray"),
        node("Shape", "x", "sizes", "/block/Shape"),
        node("ConstantOfShape", "sizes", "zeros", "/block/fill"),
        node("Sum", "x zeros shared", "y", "/block/Sum"),
    ]
    path = save(nodes, {"x": ["n", 4]}, ["y"], {"w": np.ones(4, "f")})
    tidy = board(path)
    assert list(tidy["block/Sum"].input) == ["x", "block/[shapes]/fill", "block/stray"]
    assert "Const" not in tidy["block/[shapes]/fill"].op
    assert "block/fill" in board(path, "--all")


@pytest.mark.parametrize(("factor", "expected"), [(0, "(n + 3) // 4"), (1, None)])
def test_a_sum_of_quotients_is_written_as_one_only_where_it_is_one(save, as_json, factor, expected):
    """The size is (n + ceil(n/2) - n // 2 + 2 + factor*(n // 900)) // 4."""
    nodes = [
        node("Shape", "x", "n"),
        node("Add", "n one", "next"),
        node("Div", "next two", "up"),
        node("Div", "n two", "down"),
        node("Sub", "up down", "odd"),
        node("Div", "n far", "late"),
        node("Mul", "late factor", "drift"),
        node("Add", "n odd", "even"),
        node("Add", "even two", "padded"),
        node("Add", "padded drift", "sum"),
        node("Div", "sum four", "size"),
        node("ConstantOfShape", "size", "y"),
    ]
    numbers = {"one": 1, "two": 2, "four": 4, "far": 900, "factor": factor}
    path = save(nodes, {"x": ["n"]}, ["y"], {k: np.array([v]) for k, v in numbers.items()})
    [size] = as_json(path, "--dim", "n=1..2000")["tensors"]["y"]["shape"]
    assert expected in (None, size)
    for n in range(1, 2001):
        assert eval(size, {"n": n}) == (n + n % 2 + 2 + factor * (n // 900)) // 4
