"""`import` on models from both of PyTorch's ONNX exporters, and on odd and damaged ones."""

import json
import random
import subprocess
import sys

import onnx
import pytest
import torch
from onnx import TensorProto, helper
from torch.export import Dim

RANGES_KEY = "pkg.torch.export.ExportedProgram.range_constraints"
LOSSY = "warning[lossy-conversion]"
DYNAMIC = "_DimHint.DYNAMIC"
MIB = 1 << 20


def tensor(name, shape):
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)


def model_of(*inputs, ranges=None, **graph_fields):
    graph = helper.make_graph([], "graph", inputs, [], **graph_fields)
    if ranges is not None:
        graph.metadata_props.add(key=RANGES_KEY, value=ranges)
    return helper.make_model(graph, producer_name="test").SerializeToString()


def varint(value):
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def field(number, content, missing=0):
    """A length-delimited field, less its last `missing` bytes."""
    return varint(number << 3 | 2) + varint(len(content) + missing) + content


def write_with_hole(path, numbers, size):
    """A model that holds `size` zeros under these nested field numbers, and then its input."""
    head = b""
    for number in reversed(numbers):
        head = field(number, head, size)
    tail = field(11, tensor("x", ["batch", 3]).SerializeToString())
    with path.open("wb") as file:
        file.write(b"\x08\x0a" + field(7, head, size + len(tail)))
        file.seek(size, 1)
        file.write(tail)
    return path


@pytest.fixture
def run_import(dynshape, write_json):
    return lambda model, *options, status=0: dynshape(
        "import", write_json("model.onnx", model), *options, status=status
    )


@pytest.fixture
def imported(run_import):
    """Returns the arguments, the range of each dim, and the findings as text."""

    def run(model, *options):
        process = run_import(model, *options)
        spec = json.loads(process.stdout)
        ranges = {name: (dim["min"], dim["max"]) for name, dim in spec["dims"].items()}
        return spec["dynamic_shapes"], ranges, process.stderr

    return run


class Pair(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.linear = torch.nn.Linear(4, 4)

    def forward(self, x, y):
        return self.linear(x).sum(1) + y.sum(1)


@pytest.fixture
def export(tmp_path):
    def run(**options):
        path = tmp_path / "exported.onnx"
        example = (torch.ones(3, 5, 4), torch.ones(3, 10, 4))
        torch.onnx.export(Pair().eval(), example, path, input_names=["x", "y"], **options)
        return path.read_bytes()

    return run


def pair_shapes():
    batch, seq = Dim("batch", min=1, max=8), Dim("seq", min=3, max=64)
    return {"x": {0: batch, 1: seq}, "y": {0: batch, 1: 2 * seq}}


@pytest.mark.parametrize("keep", [False, True])
def test_legacy_exporter(export, imported, keep):
    axes = {"x": {0: "batch size", 1: "seq"}, "y": {0: "batch size", 1: "2*seq"}}
    model = export(dynamo=False, dynamic_axes=axes, keep_initializers_as_inputs=keep)
    assert (len(onnx.load_from_string(model).graph.input) > 2) == keep
    shapes, ranges, _ = imported(model)
    assert shapes == {"x": ["batch_size", "seq", 4], "y": ["batch_size", "2*seq", 4]}
    assert ranges == {"batch_size": (0, None), "seq": (0, None)}


def test_dynamo_exporter_with_its_own_symbols(imported):
    example = (torch.ones(3, 5, 4), torch.ones(3, 10, 4))
    program = torch.export.export(Pair().eval(), example, dynamic_shapes=pair_shapes())
    model = torch.onnx.export(program, dynamo=True).model_proto.SerializeToString()
    shapes, ranges, findings = imported(model)
    batch, seq, _ = shapes["x"]
    assert shapes == {"x": [batch, seq, 4], "y": [batch, f"2*{seq}", 4]}
    assert (ranges, findings) == ({batch: (1, 8), seq: (3, 64)}, "")


def test_dynamo_exporter_with_renamed_symbols(export, imported):
    shapes, ranges, findings = imported(export(dynamo=True, dynamic_shapes=pair_shapes()))
    assert shapes == {"x": ["batch", "seq", 4], "y": ["batch", "2*seq", 4]}
    assert ranges == {"batch": (0, None), "seq": (0, None)}
    assert LOSSY in findings
    assert "3..64" in findings


@pytest.mark.parametrize("unknown", [None, -1, -7, "", "?", "*", "None", "-1"])
def test_unknown_axes_are_not_tied_together(imported, unknown):
    model = model_of(tensor("x", [unknown, unknown, 0, "3"]))
    assert imported(model) == ({"x": [DYNAMIC, DYNAMIC, 0, 3]}, {}, "")


def test_a_tensor_without_a_shape_is_null_or_takes_the_example(imported, write_json):
    model = model_of(tensor("x", None), tensor("scalar", []))
    assert imported(model) == ({"x": None, "scalar": []}, {}, "")
    example = write_json("inputs.json", {"x": [2, 3], "scalar": []})
    assert imported(model, "--inputs", example)[0] == {"x": [2, 3], "scalar": []}


def test_other_types_are_null(imported):
    element = helper.make_tensor_type_proto(TensorProto.FLOAT, ["n"])
    types = {
        "sequence": helper.make_sequence_type_proto(element),
        "map": helper.make_map_type_proto(TensorProto.INT64, element),
        "optional": helper.make_optional_type_proto(element),
        "sparse": helper.make_sparse_tensor_type_proto(TensorProto.FLOAT, ["n"]),
    }
    shapes, _, findings = imported(model_of(*(helper.make_value_info(*t) for t in types.items())))
    assert shapes == dict.fromkeys(types)
    assert findings.count(LOSSY) == len(types)


def test_sparse_initializers_are_no_inputs(imported):
    values = helper.make_tensor("w", TensorProto.FLOAT, [1], [1.0])
    indices = helper.make_tensor("x", TensorProto.INT64, [1], [0])
    sparse = helper.make_sparse_tensor(values, indices, [4])
    model = model_of(tensor("w", [4]), tensor("x", [2]), sparse_initializer=[sparse])
    assert imported(model)[0] == {"x": [2]}


def test_fields_come_in_any_order_and_graphs_merge(imported):
    def backwards(name, shape):
        return field(11, field(2, tensor(name, shape).type.SerializeToString()) + field(1, name))

    ranges = field(16, field(2, b"{n: VR[1, 9]}") + field(1, RANGES_KEY.encode()))
    unknown = varint(99 << 3 | 5) + bytes(4) + varint(99 << 3 | 1) + bytes(8)
    first = field(7, ranges + backwards(b"w", [1]) + unknown + backwards(b"z", ["n"]))
    second = field(7, backwards(b"a", [2]) + field(5, field(8, b"w")))
    shapes, ranges, _ = imported(first + unknown + second + b"\x08\x0a")
    assert list(shapes.items()) == [("z", ["n"]), ("a", [2])]
    assert ranges == {"n": (1, 9)}


def test_names_are_kept_whole(imported):
    names = ["a\0b", "a\0c", "input:0", "größe"]
    assert list(imported(model_of(*(tensor(name, [1]) for name in names)))[0]) == names


@pytest.mark.parametrize(
    ("stored", "expected", "is_lossy"),
    [
        ("{}", (0, None), False),
        ("{n: VR[3, int_oo]}", (3, None), False),
        ("{n: VR[3, 9223372036854775806]}", (3, None), False),
        ("{Max(1, u0): VR[1, 4], u1: VR[-5, -1], n: VR[-int_oo, 7]}", (0, 7), False),
        ("{s0: VR[1, 4], n: VR[1, 7]}", (1, 7), False),
        ("{u0: VR[1, 4], s0: VR[0, int_oo]}", (0, None), False),
        ("{s0: VR[1, 4]}", (0, None), True),
        ("{n: VR[4, 1]}", (0, None), True),
        ("{n: VR[1, 4], ", (0, None), True),
        ("{n: VR[1, 99999999999999999999]}", (0, None), True),
    ],
)
def test_stored_ranges(imported, stored, expected, is_lossy):
    _, ranges, findings = imported(model_of(tensor("x", ["n"]), ranges=stored))
    assert (ranges, LOSSY in findings) == ({"n": expected}, is_lossy)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (model_of(tensor("x", [1]), tensor("x", [2])), 'a second input is named "x"'),
        (model_of(tensor("", [1])), "an input has no name"),
        (model_of(tensor("x", ["abc"])).replace(b"abc", b"a\xc0\x80"), "not UTF-8"),
        (b"\x08\x0a" + field(7, b"", 2**64 - 1), "needs 18446744073709551615 bytes"),
        (b"\x08\x0a" + field(7, b"", 9), "the ONNX model is truncated"),
        (helper.make_tensor("t", 1, [1], [1.0]).SerializeToString(), "not an ONNX model"),
        (b"\x08\x01" + field(2, bytes(500)), "not an ONNX model"),
    ],
    ids=["twins", "nameless", "encoding", "length", "cut", "tensor", "saved-model"],
)
def test_bad_models(run_import, model, message):
    findings = run_import(model, status=1).stderr
    assert "error[bad-model]" in findings
    assert message in findings
    assert "at byte " in findings


def small_model():
    weights = helper.make_tensor("w", TensorProto.FLOAT, [2], [1.0, 2.0])
    inputs = tensor("x", ["n", 3]), tensor("w", [2]), tensor("y", ["2*n", None])
    return model_of(*inputs, ranges="{n: VR[1, 8]}", initializer=[weights])


def test_every_cut_is_refused_or_changes_nothing(run_import):
    model = small_model()
    whole = run_import(model).stdout
    accepted = []
    for length in range(1, len(model)):
        process = run_import(model[:length], status=(0, 1))
        if process.returncode == 0:
            assert process.stdout == whole
            accepted.append(length)
        else:
            assert "error[bad-model]" in process.stderr
    assert len(accepted) == 1  # between the graph and the operator set


def test_damage_gives_a_sound_spec_or_a_finding(run_import, lint):
    rng = random.Random(1)
    specs = []
    for _ in range(300):
        model = bytearray(small_model())
        model[rng.randrange(1, len(model))] = rng.randrange(256)
        process = run_import(bytes(model), status=(0, 1))
        if process.returncode == 0:
            specs.append(process.stdout.encode())
        else:
            assert "error[" in process.stderr
    assert specs
    assert not any(result.errors for result in lint(specs))


def test_names_and_axes_have_a_limit(dynshape, run_import, tmp_path):
    long_name = write_with_hole(tmp_path / "name.onnx", [11, 1], 1024 * MIB)
    assert "error[limit-exceeded]" in dynshape("import", long_name, status=1).stderr
    shape = field(2, field(1, field(2, field(1, b"") * 1_000_000)))
    many_axes = b"\x08\x0a" + field(7, field(11, field(1, b"x") + shape))
    assert "error[limit-exceeded]" in run_import(many_axes, status=1).stderr
    many_ranges = model_of(tensor("x", ["n"]), ranges="{" + "n: VR[1, 2], " * 200_000)
    assert "error[limit-exceeded]" in run_import(many_ranges, status=1).stderr


# A child's peak starts from its parent's size, so a bare interpreter stands between.
MEASURE = """
import os, sys
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], {}), 0)
print(usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024), file=sys.stderr)
sys.exit(status != 0)
"""


@pytest.mark.parametrize("size", [1024 * MIB, 5120 * MIB], ids=["1GiB", "5GiB"])
@pytest.mark.parametrize(
    "numbers",
    [[5, 9], [1, 5, 5, 9], [15, 1, 9], [16, 2]],
    ids=["initializer", "constant", "sparse", "metadata"],
)
def test_weights_take_no_memory(build, tmp_path, numbers, size):
    def measure(weights):
        path = write_with_hole(tmp_path / "model.onnx", numbers, weights)
        command = [sys.executable, "-IS", "-c", MEASURE, build / "dynshape", "import", path]
        process = subprocess.run(command, capture_output=True, check=True)
        path.unlink()
        assert json.loads(process.stdout)["dynamic_shapes"] == {"x": ["batch", 3]}
        return int(process.stderr)

    assert measure(size) - measure(16) < 32 * MIB
