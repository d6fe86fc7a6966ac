"""Declared rules on ONNX nodes, and on a custom operator in a .pt2."""

import json
import random

import onnx
import pytest
import torch
from onnx import TensorProto, helper

FOLD = {"inputs": {"x": ["n", "2*c", "t"]}, "outputs": {"y": ["n", "c", "t // 2"]}}


@torch.library.custom_op("acme::fold", mutates_args=())
def fold(x: torch.Tensor, gain: float, other: torch.Tensor) -> torch.Tensor:
    n, channels, t = x.shape
    return x.reshape(n, channels // 2, 2, t).sum(2)[..., : t // 2] * gain + other.sum()


@fold.register_fake
def _(x, *_):
    return x.new_empty(x.shape[0], x.shape[1] // 2, x.shape[2] // 2)


class Folding(torch.nn.Module):
    def forward(self, x):
        return fold(x, 2.0, torch.ones(3))


@pytest.fixture
def one_node(tmp_path):
    def write(inputs, outputs, domain="acme"):
        def values(letter, shapes):
            return [
                helper.make_tensor_value_info(f"{letter}{i}", TensorProto.FLOAT, shape)
                for i, shape in enumerate(shapes)
            ]

        given, returned = values("in", inputs), values("out", outputs)
        names = [[value.name for value in side] for side in (given, returned)]
        graph = helper.make_graph(
            [helper.make_node("Fold", *names, domain=domain)], "g", given, returned
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("acme", 1)]
        onnx.save(helper.make_model(graph, opset_imports=opsets), tmp_path / "m.onnx")
        return tmp_path / "m.onnx"

    return write


@pytest.fixture
def verify(dynshape, write_json):
    def run(model, rules, *rest):
        ops = write_json("rules.json", rules)
        process = dynshape("verify", model, *rest, "--ops", ops, "--format=json", status=(0, 1))
        return json.loads(process.stdout)

    return run


def starter(result):
    return json.loads(result["findings"][0]["help"].partition("starting from ")[2])


@pytest.mark.parametrize(("domain", "name"), [("acme", "acme::Fold"), ("", "Fold")])
def test_a_rule_decides(one_node, verify, domain, name):
    model = one_node([["b", 6, "s"]], [None], domain)
    assert verify(model, {})["verdict"] == "undecided"
    result = verify(model, {name: FOLD})
    assert (result["verdict"], result["outputs"]) == ("holds", {"out0": ["b", 3, "s // 2"]})
    result = verify(one_node([["b", "k", "s"]], [None], domain), {name: FOLD})
    assert result["verdict"] == "fails"
    assert result["counterexample"]["in0"][1] % 2 == 1


def test_infer_narrows_to_a_rule(one_node, dynshape, write_json):
    ops = write_json("rules.json", {"acme::Fold": FOLD})
    spec = json.loads(dynshape("infer", one_node([[1, "k", 4]], [None]), "--ops", ops).stdout)
    assert spec["dynamic_shapes"]["in0"] == [1, "2*k", 4]


@pytest.mark.parametrize(
    ("given", "inputs", "output", "verdict", "shape"),
    [
        ([["a"], ["a"]], [["n"], ["n"]], ["n + 1"], "holds", ["a + 1"]),
        ([["a"], ["b"]], [["n"], ["n"]], ["n"], "fails", None),
        ([["a"], ["b"]], [["n"], [None]], [None, "n"], "holds", [None, "a"]),
        ([["a"]], [["n"], None], ["n"], "holds", ["a"]),
        ([[12], [3, 4]], [["h*w"], ["h", "w"]], ["w"], "holds", [4]),
        ([[13], [3, 4]], [["h*w"], ["h", "w"]], ["w"], "fails", None),
        ([[4, 12]], [["heads", "heads*d"]], ["d"], "holds", [3]),
        ([[0, 0]], [["heads", "heads*d"]], ["d"], "undecided", None),
        ([[1]], [["2*c + 3"]], ["c"], "fails", None),
        ([["a"]], [["n"]], ["n - 2"], "fails", None),
        ([["a", 2]], [["n"]], ["n"], "fails", None),
        ([["a"], ["a"]], [["n"]], ["n"], "undecided", None),
        ([["a"]], [["n"], ["n"]], ["n"], "undecided", None),
    ],
)
def test_names_bind_and_then_constrain(one_node, verify, given, inputs, output, verdict, shape):
    rule = {"inputs": dict(zip("xz", inputs, strict=False)), "outputs": {"y": output}}
    result = verify(one_node(given, [None]), {"acme::Fold": rule})
    assert result["verdict"] == verdict
    assert verdict != "holds" or result["outputs"]["out0"] == shape


def test_the_rule_to_start_from_loads_and_proves(one_node, verify):
    rng = random.Random(0)
    sizes = [0, 3, "a", "b", "2*c", "a + 1", "min", "f32", "size1", "größe", "batch size", None]

    def shapes(extra):
        ranks = [rng.randint(0, 3) for _ in range(rng.randint(1, 3))]
        return [rng.choices(sizes + extra, k=rank) for rank in ranks]

    for _ in range(60):
        model = one_node(shapes([]), [*shapes(["a*b", "a // 2", "other"]), None])
        rules = starter(verify(model, {}))
        assert verify(model, rules)["verdict"] == "holds", rules


def test_a_custom_operator_in_a_pt2(tmp_path, verify, write_json):
    hints = (dict.fromkeys(range(3), torch.export.Dim.DYNAMIC),)
    program = torch.export.export(Folding(), (torch.ones(3, 8, 10),), dynamic_shapes=hints)
    model = tmp_path / "m.pt2"
    torch.export.save(program, model)

    def spec(channels):
        derived = [channels] if channels != "k" else []
        dims = {"k": {"min": 4, "max": 9, "derived": derived}}
        return write_json("spec.json", {"dynamic_shapes": [[3, channels, 10]], "dims": dims})

    unknown = verify(model, {}, spec("2*k"))
    assert unknown["verdict"] == "undecided"
    assert verify(model, starter(unknown), spec("2*k"))["verdict"] == "holds"

    rules = {"acme::fold": {**FOLD, "inputs": {"other": [None], **FOLD["inputs"]}}}
    result = verify(model, rules, spec("2*k"))
    assert (result["verdict"], *result["outputs"].values()) == ("holds", [3, "k", 5])
    result = verify(model, rules, spec("k"))
    assert result["verdict"] == "fails"
    with pytest.raises(RuntimeError):
        Folding()(torch.ones(result["counterexample"][0]))

    rules["acme::fold"]["outputs"] = {"y": ["n", "c", "t"]}
    assert verify(model, rules, spec("2*k"))["verdict"] == "undecided"
