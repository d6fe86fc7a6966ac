"""Each function of the Python package gives what its command does."""

import json
import re
from dataclasses import asdict
from pathlib import Path
from types import SimpleNamespace
from typing import get_args

import pytest

import dynshape as ds

pytestmark = pytest.mark.filterwarnings("ignore::dynshape.DynshapeWarning")


@pytest.fixture(autouse=True)
def _in_examples(repository, monkeypatch):
    monkeypatch.chdir(repository / "examples")


@pytest.fixture
def tool(dynshape):
    return lambda line: dynshape(*line.split(), status=(0, 1)).stdout


def test_fmt_lint_and_explain(tool):
    assert ds.fmt("vision.json") == tool("fmt vision.json")
    rules = [finding["rule"] for finding in json.loads(tool("lint budget.json --format json"))]
    assert [finding.rule for finding in ds.lint(ds.Spec("budget.json"))] == rules != []
    assert ds.lint("budget.json", ignore="torch-") == []
    assert [rule.name for rule in ds.explain()] == [
        rule["name"] for rule in json.loads(tool("explain --format json"))
    ]
    rule = ds.explain("unknown-dim")
    assert rule.name in [finding.rule for finding in ds.lint(json.loads(rule.bad))]
    assert ds.lint(json.loads(rule.good)) == []


def test_show():
    table = ds.show("budget.json")
    assert table.inputs[3] == ds.Leaf(
        "mask", "tensor", [ds.Axis("batch", 1, 64), ds.Axis("past + seq", 1, 1024)]
    )
    assert table.dims["side"] == ds.RootDim(224, 512, (224, 384, 512), 384)
    assert table.constraints == ["batch*seq <= 8192", "past + seq <= 1024"]
    spec = {
        "dynamic_shapes": [["n"], None],
        "dims": {"n": {"min": 0, "max": None, "derived": []}},
        "outputs": {"y": ["n // 2", None]},
    }
    assert ds.show(spec).inputs[1] == ds.Leaf("args[1]", "null", [])
    assert [axis.size for axis in ds.show(spec).outputs[0].axes] == ["n // 2", None]


@pytest.mark.parametrize(
    ("flags", "options"),
    [("", {}), ("--count 40 --seed 7", {"count": 40, "seed": 7}), ("--invalid", {"invalid": True})],
)
def test_sample(tool, flags, options):
    lines = tool(f"sample budget.json {flags}").splitlines()
    assert ds.sample("budget.json", **options) == list(map(json.loads, lines)) != []


def test_refine(tool):
    log = Path("export.log")
    for source in (log, log.read_bytes(), RuntimeError(log.read_text())):
        refined = ds.refine("vision.json", source)
        assert refined.spec.to_json() == tool("refine vision.json export.log")
        assert refined.changes


def test_import(tool):
    spec = ds.import_spec("olive.json", rename={"sequence_length": "seq"}, dim={"seq": (2, 64)})
    assert spec.to_json() == tool("import olive.json --rename sequence_length=seq --dim seq=2..64")


def test_the_targets_are_the_tool_s_in_order(tool):
    listed = re.search(r"--to TARGET.*: (.*)", tool("emit --help"))[1]
    assert listed.split(", ") == list(get_args(ds.Target))


@pytest.mark.parametrize("to", [to for to in get_args(ds.Target) if to != "dynamic-axes"])
def test_emit(tool, to):
    flags, options = ("--model unet.onnx", {"model": "unet.onnx"}) if to == "triton" else ("", {})
    text = tool(f"emit unet.json --to {to} --dim h=4..16 {flags}")
    expected = json.loads(text) if to in ("torch", "onnxruntime") else text
    assert ds.emit("unet.json", to, dim={"h": (4, 16)}, **options) == expected


def test_emit_options():
    assert ds.emit("unet.json", "dynamic-axes", names=["x"], dim={"h": 4, "w": 4}) == {
        "x": {0: "batch"}
    }
    example = {"image": SimpleNamespace(shape=(2, 3, 32, 64))}
    flags = ds.emit("unet.json", "trtexec", opt={"batch": 5}, inputs=example)
    assert "--optShapes=image:5x3x32x64" in flags
    flags = ds.emit("unet.json", "trtexec", opt={"image": (4, 3, 512, 64)})
    assert "--optShapes=image:4x3x512x64" in flags


def test_only_a_proof_that_holds_is_true(tool):
    holds = ds.verify("unet.onnx", "unet.json")
    fails = ds.verify("unet.onnx", "unet.any_height.json")
    undecided = ds.verify("custom.onnx")
    assert [(proof.verdict, bool(proof)) for proof in (holds, fails, undecided)] == [
        ("holds", True),
        ("fails", False),
        ("undecided", False),
    ]
    report = json.loads(tool("verify unet.onnx unet.any_height.json --format json"))
    assert fails.counterexample == report["counterexample"]
    assert [f.rule for f in fails.findings] == [f["rule"] for f in report["findings"]]
    assert fails.node_op == "Concat"
    assert ds.check("unet.any_height.json", kwargs=fails.counterexample)
    assert holds.outputs == json.loads(tool("verify unet.onnx unet.json --format json"))["outputs"]


def test_verify_options():
    assert ds.verify("custom.onnx", ops="acme.ops.json")
    assert ds.verify("unet.onnx", "unet.any_height.json", dim={"h": 64, "w": 8})
    assert not ds.verify("custom.onnx", ignore=[f.rule for f in ds.verify("custom.onnx").findings])
    unnamed = {"dynamic_shapes": {"x": [1, 3, 16, 16]}, "dims": {}}
    assert ds.verify("unet.onnx", unnamed, names=["image"])


def test_infer(tool):
    inferred = ds.infer("unet.onnx", "unet.any_height.json")
    assert inferred.spec.to_json() == tool("infer unet.onnx unet.any_height.json")
    assert inferred
    assert inferred.changes
    assert not ds.infer("custom.onnx")


def test_infer_log(tool, tmp_path):
    requests = ds.sample("decoder.json", 60)
    log = tmp_path / "log.jsonl"
    log.write_bytes("".join(f"{json.dumps(r)}\r\n" for r in requests).encode("utf-8-sig"))
    assert ds.infer_log(log).to_json() == tool(f"infer {log}")
    assert ds.infer_log(iter(requests)) == ds.infer_log(log)
    log.write_text('{"x": [1]}\n\n{"x": [1, 2]}\n')
    with pytest.raises(ds.DynshapeError, match=r"log.jsonl:3:"):
        ds.infer_log(log)
    with pytest.raises(ds.DynshapeError, match="request 2: "):
        ds.infer_log([{"x": [1]}, {"y": [1]}])


def test_graph(tool, tmp_path):
    files = "unet.onnx", "unet.json"
    command = "graph unet.onnx unet.json"
    assert ds.graph(*files) == tool(command)
    assert ds.graph(*files, to="dot", all_layers=True) == tool(f"{command} --to dot --all")
    assert ds.graph(*files, to="json") == json.loads(tool(f"{command} --to json"))
    tool(f"{command} --to tensorboard -o {tmp_path}")
    assert ds.graph(*files, to="tensorboard") == next(tmp_path.iterdir()).read_bytes()
    with pytest.warns(ds.DynshapeWarning, match=r"error\["):
        ds.graph("unet.onnx", "unet.any_height.json")


def test_ops(tool):
    assert ds.ops(ops="acme.ops.json").keys() - ds.ops().keys() == {"acme::Smooth", "acme::Fold"}
    report = json.loads(
        tool("ops Conv --shape X=n,3,h,w --shape W=8x3x3x3 --attr strides=[2,2] --format json")
    )
    result = ds.apply_op("Conv", {"X": ("n", 3, "h", "w"), "W": (8, 3, 3, 3)}, {"strides": (2, 2)})
    assert report.items() <= {**asdict(ds.find_op("Conv2D")), **asdict(result)}.items()
    assert (result.verdict, bool(result)) == ("conditional", False)
    assert ds.apply_op("Add", {"A": ("max_len",), "B": ()}).shapes == [["max_len"]]
    assert ds.apply_op("Conv", {"X": (1, 3, 8, 8), "W": (8, 3, 3, 3)}, {"auto_pad": "VALID"})
    refused = ds.apply_op("Add", {"A": (2,), "B": (3,)})
    assert (refused.verdict, bool(refused), len(refused.findings)) == ("refuses", False, 1)


def test_warnings_point_at_the_caller_and_can_be_ignored(recwarn):
    ds.emit("budget.json", "openvino", ignore=["lossy"])
    assert not recwarn
    with pytest.warns(ds.DynshapeWarning, match="lossy-conversion") as caught:
        ds.emit("budget.json", "openvino")
    assert {warning.filename for warning in caught} == {__file__}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ds.lint("vision.json", ignore=["nope"]), "'nope' begins the name of no warning"),
        (lambda: ds.explain("unknown-dims"), "did you mean 'unknown-dim'"),
        (lambda: ds.emit("unet.json", "tensorrt"), "to takes one of"),
        (lambda: ds.emit("unet.json", "triton"), "model"),
        (lambda: ds.emit("unet.json", "trtexec", opt={"h": 2**64 + 4}), "integer from 0"),
        (lambda: ds.verify("unet.onnx", "unet.json", dim={"h": (2, -1)}), "integer from 0"),
        (lambda: ds.verify("unet.onnx", "unet.json", dim={"q": 4}), "bad-option"),
        (lambda: ds.verify("unet.json", "unet.json"), "give the model first"),
        (lambda: ds.sample("unet.json", -1), "count takes"),
        (lambda: ds.refine("unet.json", b"no fixes"), "error"),
        (lambda: ds.infer_log([]), "empty"),
        (lambda: ds.find_op("Convv"), "Conv"),
    ],
)
def test_bad_input_raises(call, message):
    with pytest.raises(ds.DynshapeError, match=message):
        call()


@pytest.mark.parametrize("function", [ds.verify, ds.infer, ds.graph, ds.import_spec, ds.infer_log])
def test_an_unreadable_file_is_an_os_error(function):
    with pytest.raises(FileNotFoundError, match="absent"):
        function("absent")
    with pytest.raises(IsADirectoryError):
        function(".")
