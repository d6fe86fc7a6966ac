"""`verify` on the node tests that the onnx package ships, with small inputs made constants.

Run as a program, it lists what is wrong or not known, by operator:

    scripts/conda-env runtimes python tests/runtimes/test_node_suite.py [OPERATOR...]
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import onnx
import pytest

SUITE = Path(onnx.__file__).parent / "backend" / "test" / "data" / "node"
LARGEST_CONSTANT = 64  # elements
LEAST_KNOWN = 0.95

# ONNX Runtime refuses the first two, and gives the others another shape.
RUNTIME_DIFFERS = {
    "test_attention_4d_diff_heads_mask4d_padded_kv",
    "test_convinteger_with_padding",
    "test_dft_irfft",
    "test_dft_irfft_opset19",
}


@dataclass
class Outcome:
    test: str
    op: str
    kind: str  # "known", "not known", "wrong shape" or "false alarm"
    detail: str


def stored_tensor(folder, name):
    return onnx.load_tensor(folder / "test_data_set_0" / f"{name}.pb")


def is_tensor(value):
    return value.type.HasField("tensor_type")


def with_constants(folder):
    """The model, its spec, and the shape of each output (None if it is no tensor)."""
    model = onnx.load(folder / "model.onnx")
    graph, shapes, inputs = model.graph, {}, []
    for index, value in enumerate(graph.input):
        tensor = stored_tensor(folder, f"input_{index}") if is_tensor(value) else None
        if tensor and onnx.numpy_helper.to_array(tensor).size <= LARGEST_CONSTANT:
            tensor.name = value.name
            graph.initializer.append(tensor)
        else:
            shapes[value.name] = list(tensor.dims) if tensor else None
            inputs.append(value)
    del graph.input[:], graph.value_info[:]
    graph.input.extend(inputs)
    expected = []
    for index, value in enumerate(graph.output):
        expected.append(None)
        if is_tensor(value):
            expected[-1] = list(stored_tensor(folder, f"output_{index}").dims)
            value.type.tensor_type.ClearField("shape")  # or it could be taken on trust
    return model, {"dynamic_shapes": shapes, "dims": {}}, expected


def contradicts(printed, real):
    if printed is None or real is None:
        return False
    return len(printed) != len(real) or any(
        size not in (None, length) for size, length in zip(printed, real, strict=True)
    )


def kind_of(report, expected):
    if report.get("verdict") not in ("holds", "undecided"):
        return "false alarm"
    shapes = report["outputs"].values() or [None] * len(expected)
    pairs = list(zip(shapes, expected, strict=True))
    if any(contradicts(printed, real) for printed, real in pairs):
        return "wrong shape"
    is_known = all(real is None or printed == real for printed, real in pairs)
    return "known" if is_known and report["verdict"] == "holds" else "not known"


def outcomes_of(tool, scratch, ops=()):
    for folder in sorted(SUITE.glob("test_*")):
        model, spec, expected = with_constants(folder)
        used = {node.op_type for node in model.graph.node}
        if folder.name in RUNTIME_DIFFERS or (ops and used.isdisjoint(ops)):
            continue
        onnx.save(model, scratch / "model.onnx")
        (scratch / "spec.json").write_text(json.dumps(spec))
        command = [tool, "verify", "model.onnx", "spec.json", "--format", "json"]
        process = subprocess.run(command, cwd=scratch, capture_output=True, timeout=60, check=False)
        report = json.loads(process.stdout) if process.stdout.startswith(b"{") else {}
        messages = [finding["message"] for finding in report.get("findings", [])]
        shapes = f"{list(report.get('outputs', {}).values())} for {expected}"
        trouble = "" if report else f"exit {process.returncode}: {process.stdout + process.stderr}"
        detail = trouble or "; ".join([shapes, *messages[:1]])
        op = used.pop() if len(used) == 1 else "several operators"
        yield Outcome(folder.name, op, kind_of(report, expected), detail)


def listing(outcomes, most_each=3):
    groups = defaultdict(list)
    for outcome in outcomes:
        groups[outcome.kind, outcome.op].append(outcome)
    lines = []
    for (kind, op), group in sorted(groups.items()):
        if kind != "known":
            lines.append(f"{kind}: {op} ({len(group)})")
            lines += [f"    {each.test}: {each.detail[:250]}" for each in group[:most_each]]
    return "\n".join(lines)


def count_known(outcomes):
    return sum(outcome.kind == "known" for outcome in outcomes)


@pytest.fixture(scope="module")
def outcomes(build, tmp_path_factory):
    found = list(outcomes_of(build / "dynshape", tmp_path_factory.mktemp("nodes")))
    assert len(found) > 1000
    return found


@pytest.mark.parametrize("kind", ["wrong shape", "false alarm"])
def test_there_is_no(outcomes, kind):
    wrong = [outcome for outcome in outcomes if outcome.kind == kind]
    assert not wrong, listing(wrong)


def test_nearly_all_are_fully_known(outcomes):
    assert count_known(outcomes) >= LEAST_KNOWN * len(outcomes), listing(outcomes, most_each=1)


def test_the_tests_left_out_exist():
    assert {folder.name for folder in SUITE.iterdir()} >= RUNTIME_DIFFERS


def test_every_standard_operator_has_a_rule(registered_operators):
    schemas = [s for s in onnx.defs.get_all_schemas() if s.domain in ("", "ai.onnx.ml")]
    standard = {f"{s.domain}::{s.name}".removeprefix("::") for s in schemas}
    assert sorted(standard - registered_operators) == []


if __name__ == "__main__":
    built = Path(os.environ.get("DYNSHAPE_BUILD", Path(__file__).resolve().parents[2] / "build"))
    with tempfile.TemporaryDirectory() as temporary:
        found = list(outcomes_of(built.resolve() / "dynshape", Path(temporary), sys.argv[1:]))
    print(listing(found, most_each=100 if sys.argv[1:] else 3))
    print(f"{count_known(found)} of {len(found)} are fully known")
