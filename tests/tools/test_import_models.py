"""`import` on small models written by hand: large archives, and a finding for all that is lost."""

import io
import json
import os
import resource
import subprocess
import zipfile

import pytest

DYNAMIC = "_DimHint.DYNAMIC"
GRAPH = "m/models/model.json"
MIB = 1 << 20
LEAF = {"type": None, "context": None, "children_spec": []}
A, B, INNER = (f"Symbol('{name}', integer=True)" for name in ("s0", "s1", "u9"))


def tree(kind, context, *children):
    return {"type": kind, "context": context, "children_spec": children}


def symbolic(srepr):
    return {"as_expr": {"expr_str": srepr}}


def asserting(srepr):
    node = {
        "target": "torch.ops.aten._assert_scalar.default",
        "inputs": [{"arg": {"as_sym_bool": {"as_name": "holds"}}}],
    }
    return {"nodes": [node], "sym_bool_values": {"holds": symbolic(srepr)}}


def program(sizes=(A, B), ranges=None, body=None, argument=LEAF, integer=None, schema=8):
    """One argument, x: a tensor, or an integer. By default s0 is in 3..4 and s1 in 3..9."""
    ranges = {"s0": (3, 4), "s1": (3, 9)} | (ranges or {})
    arg = {"as_sym_int": {"as_name": "x"}} if integer else {"as_tensor": {"name": "x"}}
    call = tree("builtins.tuple", "null", argument), tree("builtins.dict", "[]")
    in_spec = json.dumps([1, tree("builtins.tuple", "null", *call)])
    values = {
        "tensor_values": {"x": {"sizes": [symbolic(size) for size in sizes]}},
        "sym_int_values": {"x": symbolic(integer)},
    }
    module = {
        "graph": values | (body or {}),
        "signature": {"input_specs": [{"user_input": {"arg": arg}}]},
        "module_call_graph": [{"signature": {"in_spec": in_spec, "forward_arg_names": ["x"]}}],
    }
    bounds = {key: {"min_val": low, "max_val": high} for key, (low, high) in ranges.items()}
    version = {"major": schema, "minor": 0}
    return json.dumps(
        {"graph_module": module, "range_constraints": bounds, "schema_version": version}
    )


def zipped(text, name=GRAPH, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        archive.writestr(name, text)
    return data.getvalue()


def pt2(**parts):
    return zipped(program(**parts))


def field(number, *parts):
    content = b"".join(part.encode() if isinstance(part, str) else part for part in parts)
    head = b""
    for value in (number << 3 | 2, len(content)):
        rest = value
        while rest > 127:
            head, rest = head + bytes([rest & 127 | 128]), rest >> 7
        head += bytes([rest])
    return head + content


def onnx(*inputs, ranges="{}"):
    """Each input is a name followed by its dim_params."""
    graph = field(
        16, field(1, "pkg.torch.export.ExportedProgram.range_constraints"), field(2, ranges)
    )
    for name, *axes in inputs:
        shape = field(2, *(field(1, field(2, axis)) for axis in axes))
        graph += field(11, field(1, name), field(2, field(1, shape)))
    return b"\x08\x0a" + field(2, "test") + field(7, graph)


def config(*axes):
    return json.dumps({"io_config": {"input_names": ["x"], "dynamic_shapes": {"x": axes}}}).encode()


@pytest.fixture
def imported(dynshape, write_json):
    """Returns x, the ranges, and the warnings other than for a minimum of 2."""

    def run(source):
        process = dynshape(
            "import", write_json("source", source) if isinstance(source, bytes) else source
        )
        spec = json.loads(process.stdout)
        ranges = {name: (dim["min"], dim["max"]) for name, dim in spec["dims"].items()}
        lines = process.stderr.splitlines()
        warnings = [line for line in lines if "[lossy-" in line and "PyTorch's default" not in line]
        return spec["dynamic_shapes"]["x"], ranges, warnings

    return run


PLAIN = (["s0", "s1"], {"s0": (3, 4), "s1": (3, 9)}, [])


class SparseFile(io.FileIO):
    def write(self, data):
        if len(data) < MIB:
            return super().write(data)
        self.seek(len(data), os.SEEK_CUR)
        return len(data)


def test_an_archive_past_4_gib(imported, tmp_path):
    path = tmp_path / "large.pt2"
    zeros = bytes(16 * MIB)
    with SparseFile(path, "w") as file, zipfile.ZipFile(file, "w") as archive:
        with archive.open("m/data/weights/weight_0", "w", force_zip64=True) as member:
            for _ in range(257):
                member.write(zeros)
        archive.writestr(GRAPH, program())
        assert archive.getinfo(GRAPH).header_offset > 1 << 32
    assert imported(path) == PLAIN
    path.unlink()


def test_sizes_in_the_zip64_field(imported, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 1)
    assert imported(pt2()) == PLAIN


def test_more_members_than_a_plain_zip_holds(imported):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for index in range(1 << 16):
            archive.writestr(f"m/data/weights/weight_{index}", "")
        archive.writestr(GRAPH, program())
    assert imported(data.getvalue()) == PLAIN


@pytest.mark.parametrize("name", ["m/models/v1/enc.json", "m/models/a/b/model.json"])
def test_a_model_name_with_slashes(imported, name):
    assert imported(zipped(program(), name)) == PLAIN


def test_an_encrypted_archive_is_not_called_corrupt(dynshape, write_json):
    data = bytearray(pt2())
    data[data.rindex(b"PK\1\2") + 8] |= 1
    assert "is encrypted" in dynshape("import", write_json("m", bytes(data)), status=1).stderr


def test_a_libzip_that_cannot_be_loaded(build, write_json, tmp_path):
    for number in (4, 5):
        (tmp_path / f"libzip.so.{number}").write_text("no library")
    command = [build / "dynshape", "import", write_json("m.pt2", pt2())]
    environment = os.environ | {"LD_LIBRARY_PATH": str(tmp_path)}
    process = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert (process.returncode, "install libzip" in process.stderr) == (2, True)


@pytest.mark.parametrize(
    ("opening", "piece", "count", "closing", "finding"),
    [
        ("[", "0,", 25 * MIB, "0]", "limit-exceeded"),
        ("[", "[],", 5 * MIB, "0]", "limit-exceeded"),
        ('"', "0\\u002c", 5 * MIB, '"', "limit-exceeded"),
        ('"', "a", 100 * MIB, '"', "limit-exceeded"),
        ("[", '"' + "a" * 30 + '",', 2999000, "0]", "bad-model"),
    ],
    ids=["numbers", "arrays", "escapes", "string", "at-the-limits"],
)
def test_a_small_archive_takes_bounded_memory(
    build, write_json, opening, piece, count, closing, finding
):
    path = write_json("m.pt2", zipped(opening + piece * count + closing))
    process = subprocess.run(
        [build / "dynshape", "import", path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert (process.returncode, finding in process.stderr) == (1, True)


@pytest.mark.parametrize("is_nested", [False, True])
@pytest.mark.parametrize(
    ("srepr", "shown"),
    [
        (f"Or(Equality({A}, {B}), Equality({B}, Integer(5)))", "(s0 == s1) or (s1 == 5)"),
        (f"And(GreaterThan({A}, Integer(4)), LessThan({B}, Integer(9)))", "(s0 >= 4) and"),
        (f"Not(Equality({A}, {B}))", "not (s0 == s1)"),
        (f"LessThan(Max({A}, {B}), Integer(8))", "max(s0, s1) <= 8"),
        (f"Equality(Mul(Integer(2), Min({A}, {B})), Integer(6))", "2*(min(s0, s1)) == 6"),
        (f"Equality(CeilToInt(IntTrueDiv({B}, Integer(2))), Integer(3))", "CeilToInt"),
        (f"Or(GreaterThan({A}, Integer(3)), Equality({B}, Integer(5)))", None),
        (f"LessThan(Max({A}, {B}), Integer(9))", None),
        (f"Not(Equality({A}, Integer(1)))", None),
        (f"Equality(CeilToInt({INNER}), Integer(3))", None),
    ],
)
def test_an_assertion_is_proved_or_named(imported, srepr, shown, is_nested):
    body = asserting(srepr)
    if is_nested:
        body = {"nodes": [{"inputs": [{"arg": {"as_graph": {"graph": body}}}]}]}
    _, _, warnings = imported(pt2(body=body))
    assert [shown in warning for warning in warnings] == ([True] if shown else [])


@pytest.mark.parametrize(
    ("value", "stored", "shown"),
    [
        (A, (-100, 100), "min -100"),
        (A, (-9, -1), "min -9"),
        (A, (None, 100), "no min"),
        (f"Add({A}, Integer(-5))", (0, 100), "min -5"),
        (f"Add({A}, Integer(5))", (0, 100), None),
        (A, (0, 100), None),
    ],
)
def test_a_negative_integer(imported, value, stored, shown):
    _, _, warnings = imported(pt2(integer=value, ranges={"s0": stored}))
    assert [shown in warning for warning in warnings] == ([True] if shown else [])


def test_a_later_schema(imported):
    _, _, (warning,) = imported(pt2(schema=9))
    assert "schema version 9" in warning


@pytest.mark.parametrize("key", [0.5, 1.0, 1e-07, -3, 1 << 70, True, False, None])
def test_keys_are_spelt_as_python_does(imported, key):
    plain = tree("builtins.dict", json.dumps([key]), LEAF)
    default = tree("collections.defaultdict", {"dict_context": [key]}, LEAF)
    for argument in (plain, default):
        assert imported(pt2(argument=argument))[::2] == ({str(key): ["s0", "s1"]}, [])


def test_a_dict_keyed_by_tuples(imported):
    x, _, (warning,) = imported(pt2(argument=tree("builtins.dict", "[[1, 2]]", LEAF)))
    assert (x, 'the dict "x" becomes a list' in warning) == ([["s0", "s1"]], True)


def with_derived(source, root, derived):
    if source == "config":
        return config(["s0", *root], ["2*s0", *derived])
    if source == "onnx":
        ranges = f"{{s0: VR{list(root)}, 2*s0: VR{list(derived)}}}"
        return onnx(("x", "s0", "2*s0"), ranges=ranges)
    return pt2(sizes=(A, f"Mul(Integer(2), {A})"), ranges={"s0": root, "2*s0": derived})


@pytest.mark.parametrize("source", ["pt2", "onnx", "config"])
@pytest.mark.parametrize(
    ("root", "derived", "exported", "configured"),
    [
        ((1, 10), (8, 20), ((4, 10), 0), ((4, 10), 0)),
        ((1, 10), (7, 15), ((4, 7), 0), ((4, 7), 0)),
        ((2, 10), (2, 20), ((1, 10), 0), ((2, 10), 0)),
        ((5, 10), (2, 20), ((1, 10), 1), ((5, 10), 0)),
        ((1, 10), (40, 50), ((1, 10), 1), ((1, 10), 1)),
        ((1, 10), (7, 7), ((4, 10), 1), ((4, 10), 1)),
    ],
)
def test_a_derived_range_is_applied_or_named(imported, source, root, derived, exported, configured):
    _, ranges, warnings = imported(with_derived(source, root, derived))
    assert (ranges["s0"], len(warnings)) == (configured if source == "config" else exported)


@pytest.mark.parametrize(
    ("axes", "shown"),
    [
        ([["n", -5, 10]], "is -5"),
        ([["a", 0, 9], ["b", 0, 9], ["a + b", 3, 18]], "3..18"),
    ],
)
def test_a_minimum_that_a_config_loses(imported, axes, shown):
    _, _, (warning,) = imported(config(*axes))
    assert shown in warning


def test_a_range_on_a_placeholder_is_kept_or_named(imported):
    x, ranges, warnings = imported(config(["?", 1, 8]))
    assert ranges == {}
    assert x == [f"{DYNAMIC}(min=1, max=8)"] or len(warnings) == 1


@pytest.mark.parametrize("text", ["?", "??", "*", "-", "_", "", "-1", "None", "UNK", "<unknown>"])
def test_placeholders_are_not_one_dim(imported, text):
    for source in (onnx(("x", text, text)), config(text, text)):
        assert imported(source) == ([DYNAMIC, DYNAMIC], {}, [])


@pytest.mark.parametrize("text", ["unk__12", "N", "nonempty", "size(px)", "长"])
def test_other_names_are_one_dim(imported, text):
    (first, second), ranges, warnings = imported(onnx(("x", text, text)))
    assert (first, list(ranges), warnings) == (second, [first], [])


@pytest.mark.parametrize("text", ["Max(1, n)", "floor(n/2) + 1", "2*CeilToInt(IntTrueDiv(n, 2))"])
def test_a_function_of_a_dim_is_no_name(imported, text):
    x, _, (warning,) = imported(onnx(("x", "n", text)))
    assert (x, text in warning) == (["n", DYNAMIC], True)


def test_the_range_of_an_integer_argument_in_onnx(imported):
    _, _, (warning,) = imported(onnx(("x", "s0"), ("k",), ranges="{s0: VR[3, 9], s1: VR[4, 50]}"))
    assert "s1 is 4..50" in warning


@pytest.mark.parametrize(("names", "cause"), [("xx", 'named "x"'), (["x", ""], "no name")])
def test_a_whole_onnx_file_is_not_called_corrupt(dynshape, write_json, names, cause):
    path = write_json("m.onnx", onnx(*((name, "n") for name in names)))
    message = dynshape("import", path, status=1).stderr
    assert cause in message
    assert "corrupt" not in message
