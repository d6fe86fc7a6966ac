"""`import` reads what torch.export.save writes, and refuses archives that are damaged."""

import collections
import dataclasses
import json
import random
import struct
import subprocess
import sys
import zipfile

import pytest
import torch
from torch.export import Dim
from torch.utils import _pytree as pytree

DYNAMIC = "_DimHint.DYNAMIC"
MIB = 1 << 20


@dataclasses.dataclass
class Batch:
    ids: torch.Tensor
    unused: object
    mask: torch.Tensor


Pair = collections.namedtuple("Pair", "left right")
torch.export.register_dataclass(Batch, serialized_type_name="tests.Batch")
pytree._register_namedtuple(Pair, serialized_type_name="tests.Pair")


def module(function):
    """A module whose forward() is `function`, which takes self first."""
    return type("Model", (torch.nn.Module,), {"forward": function})()


def strings_in(tree):
    return [leaf for leaf in pytree.tree_leaves(tree) if isinstance(leaf, str)]


@pytest.fixture
def export(tmp_path):
    def run(function, args, shapes, kwargs=None, **options):
        program = torch.export.export(
            module(function), args, kwargs, dynamic_shapes=shapes, **options
        )
        torch.export.save(program, tmp_path / "model.pt2")
        return tmp_path / "model.pt2"

    return run


@pytest.fixture
def imported(dynshape):
    """Imports a model, naming its roots in order of first use. Returns the tree, the ranges and
    the warnings."""

    def run(path, *names):
        spec = json.loads(dynshape("import", path).stdout)
        words = " ".join(strings_in(spec["dynamic_shapes"])).replace("*", " ").split()
        roots = dict.fromkeys(word for word in words if word in spec["dims"])
        renamings = ",".join(f"{old}={new}" for old, new in zip(roots, names, strict=True))
        process = dynshape("import", path, *(["--rename", renamings] if names else []))
        spec = json.loads(process.stdout)
        ranges = {name: (dim["min"], dim["max"]) for name, dim in spec["dims"].items()}
        lines = process.stderr.splitlines()
        return spec["dynamic_shapes"], ranges, [line for line in lines if "[lossy-" in line]

    return run


def test_tuple_cache_with_a_sum(export, imported):
    def forward(_, ids, past, mask):
        return [torch.cat([item, ids], 1) * mask for layer in past for item in layer]

    batch, seq, cached = (
        Dim("batch", min=1, max=8),
        Dim("seq", min=3, max=9),
        Dim("n", min=4, max=99),
    )
    past = tuple((torch.ones(2, 5), torch.ones(2, 5)) for _ in range(2))
    shapes = ({0: batch, 1: seq}, (({0: batch, 1: cached},) * 2,) * 2, {0: batch, 1: Dim.AUTO})
    path = export(forward, (torch.ones(2, 3), past, torch.ones(2, 8)), shapes)
    assert imported(path, "b", "seq", "n") == (
        {"ids": ["b", "seq"], "past": [[["b", "n"]] * 2] * 2, "mask": ["b", "n + seq"]},
        {"b": (1, 8), "seq": (3, 9), "n": (4, 99)},
        [],
    )


def test_keywords_keep_the_order_of_the_call(export, imported):
    def forward(_, x, first=None, mode="", last=None):
        return x.sum() + first.sum() + last.sum() * len(mode)

    kwargs = {"last": torch.ones(5, 7), "mode": "sum", "first": torch.ones(4)}
    shapes = {"x": None, "last": {0: Dim("n", min=3, max=9)}, "mode": None, "first": None}
    tree, _, _ = imported(export(forward, (torch.ones(()),), shapes, kwargs), "n")
    assert list(tree.items()) == [("x", []), ("last", ["n", 7]), ("mode", None), ("first", [4])]


@pytest.mark.parametrize("strict", [False, True])
def test_nested_dicts(export, imported, strict):
    def forward(_, data):
        return data["z"]["it's"] + data["z"]["a"][0] + data["by_layer"][3]

    axis = {0: Dim("n", min=3, max=9)}
    data = {"z": {"it's": torch.ones(4), "a": [torch.ones(4)]}, "by_layer": {3: torch.ones(4)}}
    path = export(forward, (data,), (pytree.tree_map(lambda _: axis, data),), strict=strict)
    tree, _, warnings = imported(path, "n")
    assert tree == {"data": {"z": {"it's": ["n"], "a": [["n"]]}, "by_layer": {"3": ["n"]}}}
    assert warnings == []


def test_classes_and_variadic_arguments(export, imported):
    def forward(_, batch, pair, ordered, *rest, bias):
        tensors = [batch.ids, batch.mask, pair.left, pair.right, *ordered.values(), *rest]
        return sum(tensors) + bias

    ones = [torch.ones(4) for _ in range(9)]
    ordered = collections.OrderedDict(b=ones[4], a=ones[5])
    args = (Batch(ones[0], None, ones[1]), Pair(ones[2], ones[3]), ordered, ones[6], ones[7])
    axis = {0: Dim("n", min=3, max=9)}
    shapes = {
        "batch": [axis, axis],
        "pair": Pair(axis, axis),
        "ordered": collections.OrderedDict(b=axis, a=axis),
        "rest": (axis, axis),
        "bias": axis,
    }
    with torch.serialization.safe_globals([Batch, Pair]):
        tree, _, warnings = imported(export(forward, args, shapes, {"bias": ones[8]}), "n")
    assert tree == {
        "batch": {"ids": ["n"], "mask": ["n"]},
        "pair": [["n"], ["n"]],
        "ordered": {"b": ["n"], "a": ["n"]},
        "rest_0": ["n"],
        "rest_1": ["n"],
        "bias": ["n"],
    }
    assert warnings == []


def test_derived_dims_meet_their_guards(export, imported):
    def forward(_, x, y):
        return x.reshape(-1, 4).sum(1) + y[1:]

    h = Dim("h", min=3, max=16)
    path = export(forward, (torch.ones(20), torch.ones(6)), ({0: 4 * h}, {0: h + 1}))
    assert imported(path, "h") == ({"x": ["4*h"], "y": ["h + 1"]}, {"h": (3, 16)}, [])


def test_a_guard_that_the_shapes_do_not_imply(export, imported):
    def forward(_, x):
        return x + 1 if x.shape[0] != 7 else x

    _, _, warnings = imported(export(forward, (torch.ones(5),), ({0: Dim.AUTO},)), "n")
    assert sum("L['x'].size()[0] != 7" in warning for warning in warnings) == 1


def test_integer_arguments(export, imported):
    def forward(_, x, k, fixed):
        torch._check(k >= 3)
        torch._check(k <= 50)
        return x * k + fixed

    path = export(forward, (torch.ones(2), 5, 6), (None, Dim.DYNAMIC, None))
    assert imported(path) == ({"x": [2], "k": f"{DYNAMIC}(min=3, max=50)", "fixed": None}, {}, [])


@pytest.mark.skipif(torch.__version__ < (2, 14), reason="ShapesSpec is new in PyTorch 2.14")
def test_shapes_spec(export, imported):
    from torch.fx.experimental.dynamic_spec import ShapesSpec, ShapeVar, TensorSpec

    batch = ShapeVar("batch", min=3, max=64)
    shapes = ShapesSpec({"x": TensorSpec([batch, 3]), "y": TensorSpec([batch, 3])})
    path = export(lambda _, x, y: x + y, (torch.ones(8, 3), torch.ones(8, 3)), shapes)
    assert imported(path, "b") == ({"x": ["b", 3], "y": ["b", 3]}, {"b": (3, 64)}, [])

    shapes = ShapesSpec({"x": TensorSpec([batch])}, assumptions=[batch % 2 == 0])
    _, _, (warning,) = imported(export(lambda _, x: x + 1, (torch.ones(8),), shapes), "b")
    assert "% 2 == 0" in warning

    shapes = ShapesSpec({"x": TensorSpec([batch])}, assumptions=[(batch == 8) | (batch == 16)])
    _, _, (warning,) = imported(export(lambda _, x: x + 1, (torch.ones(8),), shapes), "b")
    assert " or " in warning


@pytest.mark.parametrize(("exported_max", "status"), [(64, 0), (128, 0), (32, 1)])
def test_diff_tells_whether_a_model_honours_its_spec(
    export, dynshape, write_json, exported_max, status
):
    dims = {"batch": {"min": 1, "max": 64, "derived": []}}
    spec = write_json("spec.json", {"dynamic_shapes": {"x": ["batch", 3]}, "dims": dims})
    shapes = ({0: Dim("batch", min=1, max=exported_max)},)
    path = export(lambda _, x: x + 1, (torch.ones(2, 3),), shapes)
    shipped = dynshape("import", path).stdout
    process = dynshape("diff", "--format", "json", spec, "-", stdin=shipped, status=status)
    assert json.loads(process.stdout)["verdict"] == ("breaking" if status else "compatible")


def peak_memory(build, path):
    """In bytes. A child starts from its parent's peak, so a small Python stands in between."""
    script = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-S", "-c", script, build / "dynshape", "import", path]
    return int(subprocess.check_output(command)) * 1024


def test_weights_are_not_read(build, tmp_path):
    peaks = []
    for width in (4, 1 << 14):
        model = torch.nn.Linear(width, width, bias=False, device="meta").to_empty(device="cpu")
        path = tmp_path / "model.pt2"
        torch.export.save(torch.export.export(model, (torch.ones(2, width),)), path)
        size = path.stat().st_size
        peaks.append(peak_memory(build, path))
        path.unlink()
    assert size > 1024 * MIB
    assert peaks[1] - peaks[0] < 32 * MIB


@pytest.fixture(scope="module")
def bomb(tmp_path_factory):
    """An archive whose graph inflates to 513 MiB."""
    path = tmp_path_factory.mktemp("bomb") / "model.pt2"
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("model/models/model.json", "w") as member,
    ):
        for _ in range(513):
            member.write(b" " * MIB)
    return path.read_bytes()


def declaring(archive, size):
    """The archive of one member, with a false size in its header and in the directory."""
    data = bytearray(archive)
    struct.pack_into("<I", data, 22, size)
    struct.pack_into("<I", data, data.rindex(b"PK\1\2") + 24, size)
    return bytes(data)


@pytest.mark.parametrize(
    ("size", "finding"), [(513 * MIB, "limit-exceeded"), (1000, "not of the declared size")]
)
def test_a_graph_over_the_limit(dynshape, write_json, bomb, size, finding):
    path = write_json("model.pt2", declaring(bomb, size))
    assert finding in dynshape("import", path, status=1).stderr


def test_a_graph_shorter_than_declared(dynshape, write_json, tmp_path):
    with zipfile.ZipFile(tmp_path / "short.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("model/models/model.json", "{}")
    path = write_json("model.pt2", declaring((tmp_path / "short.zip").read_bytes(), 50 * MIB))
    assert "not of the declared size" in dynshape("import", path, status=1).stderr


def test_foreign_archives_are_named(dynshape, tmp_path):
    model = torch.nn.Linear(2, 2)
    torch.save(model.state_dict(), tmp_path / "torch.save")
    torch.jit.trace(model, torch.ones(2)).save(tmp_path / "TorchScript")
    for kind, member in [("NumPy", "x.npy"), ("AOTInductor", "m/data/aotinductor/model/m.so")]:
        with zipfile.ZipFile(tmp_path / kind, "w") as archive:
            archive.writestr(member, "")
    for kind in ("torch.save", "TorchScript", "NumPy", "AOTInductor"):
        message = dynshape("import", tmp_path / kind, status=1).stderr.splitlines()[0]
        assert "bad-model" in message
        assert f" {kind} " in message


@pytest.fixture
def altered(repository, tmp_path):
    """Rewrites the graph of a model whose one input is x: [2*s6], with s6 from 1 to 4."""

    def run(size=None, **members):
        with zipfile.ZipFile(repository / "tests/data/models/even_sizes.2.14.pt2") as archive:
            name = next(name for name in archive.namelist() if name.endswith("/model.json"))
            program = json.loads(archive.read(name)) | members
        if size:
            sizes = program["graph_module"]["graph"]["tensor_values"]["x"]["sizes"]
            sizes.append({"as_expr": {"expr_str": size}})
        with zipfile.ZipFile(tmp_path / "model.pt2", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(name, json.dumps(program))
        return tmp_path / "model.pt2"

    return run


def test_non_finite_operands(altered, imported):
    path = altered(operands=[float("-inf"), 'a "NaN\\', float("nan"), float("inf")])
    assert imported(path, "k") == ({"x": ["2*k"]}, {"k": (1, 4)}, [])


@pytest.mark.parametrize(
    "size",
    [
        "Max(Integer(1), Symbol('s6'))",
        "FloorDiv(Symbol('s6', integer=True), Integer(2))",
        "Mul(Symbol('s6'), Symbol('s6'))",
        "Add(" * 1000,
    ],
    ids=["max", "quotient", "product", "deep"],
)
def test_sizes_that_a_spec_cannot_say(altered, imported, size):
    tree, _, warnings = imported(altered(size), "k")
    assert (tree, len(warnings)) == ({"x": ["2*k", DYNAMIC]}, 1)


def test_a_guard_is_quiet_only_if_it_always_holds(altered, dynshape):
    rng = random.Random(0)

    def term(depth):
        if depth == 0:
            return rng.choice(["X", "X", str(rng.randint(-3, 9))])
        left, right, divisor = term(depth - 1), term(rng.randrange(depth)), rng.randint(1, 4)
        forms = ["({} + {})", "({} - {})", "{}*{}", "min({}, {})", "max({}, {})"]
        return rng.choice([*forms, "({0} // {2})", "({0} % {2})"]).format(left, right, divisor)

    relations = ["==", "!=", "<", "<=", ">", ">="]
    guards = {f"{term(2)} {rng.choice(relations)} {term(1)}" for _ in range(3000)}
    spelt = {guard: guard.replace("X", "L['x'].size()[0]") for guard in guards}
    warnings = dynshape("import", altered(guards_code=sorted(spelt.values()))).stderr
    short = [guard for guard in guards if len(spelt[guard]) < 110]
    quiet = [guard for guard in short if f'"{spelt[guard]}"' not in warnings]
    assert len(quiet) > 500
    assert [guard for guard in quiet if not all(eval(guard, {"X": x}) for x in (2, 4, 6, 8))] == []


def test_guards_on_variadic_keywords(altered, imported):
    guards = [f"L['kwargs']['x'].size()[0] >= {least}" for least in (2, 3)]
    _, _, (warning,) = imported(altered(guards_code=guards), "k")
    assert guards[1] in warning
