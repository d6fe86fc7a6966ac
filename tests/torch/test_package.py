"""The Python package against real torch.export."""

import json
import pickle
import warnings
from collections import OrderedDict, namedtuple
from dataclasses import dataclass

import numpy as np
import pytest
import torch
from torch import ones
from torch.export import AdditionalInputs, Dim, ShapesCollection, export
from torch.utils import _pytree as pytree

import dynshape as ds

Pair = namedtuple("Pair", "left right")


@dataclass
class Batch:
    tokens: torch.Tensor
    weights: torch.Tensor


torch.export.register_dataclass(Batch, serialized_type_name="test_package.Batch")


def touch(*values):
    return [leaf + 1 for leaf in pytree.tree_leaves(values) if isinstance(leaf, torch.Tensor)]


class One(torch.nn.Module):
    def forward(self, x):
        return touch(x)


class Two(torch.nn.Module):
    def forward(self, x, y):
        return touch(x, y)


class Scaled(torch.nn.Module):
    def forward(self, x, k, mode):
        return x * k if mode == "scale" else x


class Starred(torch.nn.Module):
    def forward(self, x, *rest):
        return touch(x, rest)


class Gathering(torch.nn.Module):
    def forward(self, x, **rest):
        return touch(x, rest)


class Decoder(torch.nn.Module):
    def forward(self, ids, mask, past):
        return [torch.cat([cached, ids], 1) * mask for layer in past for cached in layer]


batch, seq, past = Dim("batch", max=8), Dim("seq", min=2, max=64), Dim("past", min=1, max=99)
h = Dim("h", min=2, max=16)
cache = tuple((ones(2, 5), ones(2, 5)) for _ in range(2))
cache_shapes = tuple(({0: batch, 1: past}, {0: batch, 1: past}) for _ in range(2))
collected = ones(3, 4), [ones(3), ones(5)]
collection = ShapesCollection()
collection[collected[0]] = collection[collected[1][0]] = {0: batch}
additional = AdditionalInputs()
additional.add((ones(3, 4),))
additional.add((ones(5, 4),))

CASES = {
    "tuple KV cache": (
        Decoder(),
        (ones(2, 3), ones(2, 8), cache),
        {},
        {"past": cache_shapes, "ids": (batch, seq), "mask": (batch, Dim.AUTO)},
    ),
    "keywords in another order": (
        Two(),
        (),
        {"y": ones(4, 8), "x": ones(4, 8)},
        {"x": {0: batch}, "y": {0: seq}},
    ),
    "nested dicts": (
        One(),
        ({"b": {"d": ones(3, 4), "c": [ones(3)]}, "a": ones(5)},),
        {},
        ({"a": [seq], "b": {"c": [[batch]], "d": {0: batch}}},),
    ),
    "dataclass": (One(), (Batch(ones(3, 5), ones(3)),), {}, ([(batch, seq), (batch,)],)),
    "namedtuple and OrderedDict": (
        Two(),
        (Pair(ones(3), ones(4)), OrderedDict(b=ones(3), a=ones(6))),
        {},
        (Pair([batch], None), OrderedDict(b=[batch], a=[seq])),
    ),
    "unbounded": (One(), (ones(3, 4),), {}, {"x": {0: Dim("batch")}}),
    "reserved name": (One(), (ones(3, 4),), {}, {"x": {0: Dim("N")}}),
    "derived": (Two(), (ones(3, 64), ones(7)), {}, {"x": {1: 16 * h}, "y": [2 * h - 1]}),
    "bounded hints": (
        One(),
        (ones(5, 6, 7),),
        {},
        {"x": [Dim.DYNAMIC(min=4, max=77), Dim.AUTO(max=9), Dim.STATIC]},
    ),
    "0-d tensor": (Two(), (ones(3), ones(())), {}, {"x": [batch], "y": None}),
    "dynamic integer": (
        Scaled(),
        (ones(3), 4, "scale"),
        {},
        {"x": [batch], "k": Dim.DYNAMIC(min=2, max=9), "mode": None},
    ),
    "list of integers": (Two(), (ones(3), [4, 5]), {}, ([batch], [Dim.DYNAMIC, None])),
    "ShapesCollection": (Two(), collected, {}, collection),
    "AdditionalInputs": (One(), (ones(3, 4),), {}, additional),
    "no shapes": (One(), (ones(3),), {}, ()),
    "all static": (Two(), (ones(3), (ones(2), None)), {}, None),
}


def signature(program):
    """Each input's sizes, with symbols numbered in order of use, and their ranges."""
    names, inputs = {}, []
    for node in program.graph.find_nodes(op="placeholder"):
        value = node.meta["val"]
        sizes = list(value.shape) if isinstance(value, torch.Tensor) else [value]
        for index, size in enumerate(sizes):
            if isinstance(size, torch.SymInt):
                expression = size.node.expr
                for symbol in sorted(expression.free_symbols, key=str):
                    names.setdefault(symbol, type(symbol)(f"r{len(names)}"))
                sizes[index] = str(expression.subs(names))
        inputs.append((node.name, sizes))
    return inputs, [str(program.range_constraints.get(symbol)) for symbol in names]


@pytest.mark.parametrize("name", CASES)
def test_a_round_trip_exports_as_the_original_does(name, tmp_path):
    model, args, kwargs, shapes = CASES[name]
    path = tmp_path / "spec.json"
    path.write_text(json.dumps(ds.dump(shapes, args, kwargs, model=model)))
    direct = export(model, args, kwargs, dynamic_shapes=shapes)
    loaded = export(model, args, kwargs, dynamic_shapes=ds.load(path, args, kwargs))
    assert signature(loaded) == signature(direct)
    assert (shapes in (None, ())) == (not signature(direct)[1])
    ds.check(path, args, kwargs)


@pytest.mark.parametrize(
    "name", ["dataclass", "nested dicts", "derived", "keywords in another order"]
)
def test_the_saved_model_honours_the_dumped_spec(name, dynshape, write_json, tmp_path):
    model, args, kwargs, shapes = CASES[name]
    spec = write_json("spec.json", ds.dump(shapes, args, kwargs, model=model))
    torch.export.save(export(model, args, kwargs, dynamic_shapes=shapes), tmp_path / "model.pt2")
    imported = json.loads(dynshape("import", tmp_path / "model.pt2").stdout)
    assert ds.diff(spec, imported).verdict != "breaking"


def test_shapes_by_position_follow_the_signature():
    """PyTorch 2.9 would pair them with the keywords in the order of the call; 2.14 does not."""
    model, args, kwargs, by_name = CASES["keywords in another order"]
    expected = signature(export(model, args, kwargs, dynamic_shapes=by_name))
    named = ds.dump(({0: batch}, {0: seq}), args, kwargs, model=model)
    assert named == ds.dump(by_name, args, kwargs)

    positional = {**named, "dynamic_shapes": list(named["dynamic_shapes"].values())}
    shapes = ds.load(positional, args, kwargs, model=model)
    assert signature(export(model, args, kwargs, dynamic_shapes=shapes)) == expected
    call = {"y": ones(60, 8), "x": ones(2, 8)}
    with warnings.catch_warnings(action="error"):
        assert ds.check(positional, (), call, model=model) == {"batch": 2, "seq": 60}
    for use in ds.load, ds.check:
        with pytest.raises(ds.DynshapeError, match="pass model="):
            use(positional, (), call)


def test_a_null_tree_takes_any_call():
    spec, call = {"dynamic_shapes": None, "dims": {}}, {"y": (ones(3), ones(4)), "x": ones(2)}
    assert ds.load(spec, (), call) is None
    assert ds.check(spec, (), call) == {}


def test_star_arguments_go_through_the_model():
    model, args, shapes = Starred(), (ones(3), ones(4), ones(5)), (None, ([batch], [seq]))
    spec = ds.dump(shapes, args, model=model)
    with pytest.raises(ds.DynshapeError, match="pass model="):
        ds.load(spec, args)
    loaded = export(model, args, dynamic_shapes=ds.load(spec, args, model=model))
    assert signature(loaded) == signature(export(model, args, dynamic_shapes=shapes))


@pytest.mark.parametrize("nested", [False, True])
def test_gathered_keywords_are_named_as_the_shapes_name_them(nested):
    model, args, kwargs = Gathering(), (ones(3),), {"q": ones(4), "p": ones(5)}
    keywords, written = {"p": [seq], "q": [batch]}, {"q": ["batch"], "p": ["seq"]}
    shapes = {"x": None, **({"rest": keywords} if nested else keywords)}
    spec = ds.dump(shapes, args, kwargs, model=model)
    assert spec["dynamic_shapes"] == {"x": [3], **({"rest": written} if nested else written)}
    assert ds.check(spec, args, kwargs, model=model) == {"batch": 4, "seq": 5}

    if torch.__version__ < (2, 14):
        pytest.skip("PyTorch 2.9 exports neither form")
    loaded = export(model, args, kwargs, dynamic_shapes=ds.load(spec, args, kwargs, model=model))
    assert signature(loaded) == signature(export(model, args, kwargs, dynamic_shapes=shapes))


def test_sorted_keys_load_through_the_model():
    model, args, kwargs, shapes = CASES["tuple KV cache"]
    spec = ds.dump(shapes, args, model=model)
    spec["dynamic_shapes"] = dict(reversed(spec["dynamic_shapes"].items()))
    with pytest.raises(ds.DynshapeError, match="pass model="):
        ds.load(spec, args)
    loaded = export(model, args, dynamic_shapes=ds.load(spec, args, model=model))
    assert signature(loaded) == signature(export(model, args, kwargs, dynamic_shapes=shapes))


def test_sums_and_derived_dims_of_reserved_names_export():
    dims = {
        "N": {"min": 1, "max": 8, "derived": ["2*N"]},
        "N_": {"min": 1, "max": 64, "derived": []},
        "lambda": {"min": 1, "max": None, "derived": []},
    }
    tensor = ["2*N", "lambda"]
    tree = {"ids": ["2*N", "N_"], "mask": ["2*N", "N_ + lambda"], "past": [[tensor, tensor]]}
    args = ones(4, 3), ones(4, 8), ((ones(4, 5), ones(4, 5)),)
    with pytest.warns(ds.DynshapeWarning, match=r"Dim.DYNAMIC takes the place of 'N_ \+ lambda'"):
        shapes = ds.load({"dynamic_shapes": tree, "dims": dims, "sums": ["N_ + lambda"]}, args)
    assert shapes["mask"][1] == Dim.DYNAMIC
    module = export(Decoder(), args, dynamic_shapes=shapes).module()
    assert module(ones(6, 2), ones(6, 9), ((ones(6, 7), ones(6, 7)),))[0].shape == (6, 9)


def test_load_warns_of_values_and_constraints_and_check_enforces_them():
    dims = {"n": {"min": 2, "max": 8, "derived": [], "values": [2, 4, 8], "opt": 4}}
    spec = {"dynamic_shapes": [["n"]], "dims": dims, "constraints": ["n*n <= 16"]}
    with pytest.warns(ds.DynshapeWarning, match="lossy-conversion") as caught:
        ((n,),) = ds.load(spec)
    assert (n.min, n.max, len(caught)) == (2, 8, 2)
    for size, rule in (3, "out-of-range"), (8, "constraint-violated"):
        with pytest.raises(ds.DynshapeError, match=rule):
            ds.check(spec, (ones(size),))


def test_dump_keeps_what_pytorch_drops():
    spec = ds.dump({"x": {-1: seq, 0: Dim.AUTO(min=2)}}, (ones(3, 4, 5),))
    assert spec["dynamic_shapes"] == {"x": ["_DimHint.AUTO(min=2)", 4, "seq"]}


def test_without_examples_arrays_are_lists():
    shapes = ds.load({"dynamic_shapes": [[[3, None]], None, {"a": []}], "dims": {}})
    assert shapes == ([[3, None]], None, {"a": []})


@pytest.mark.parametrize(
    ("rule", "shapes", "args", "model"),
    [
        ("duplicate-key", ([batch], [Dim("batch", max=9)]), (ones(3), ones(3)), None),
        ("duplicate-key", ([batch], [2 * Dim("batch", max=9)]), (ones(3), ones(6)), None),
        ("structure-mismatch", {"y": [seq], "x": [batch]}, (ones(3), ones(3)), None),
        ("structure-mismatch", {"z": [batch]}, (ones(3),), One()),
        ("structure-mismatch", None, (ones(3), ones(3)), One()),
        ("structure-mismatch", ([[batch]],), ({"a": ones(3)},), None),
        ("structure-mismatch", collection, collected, None),
        ("structure-mismatch", collection, collected, One()),
        ("rank-mismatch", ({3: batch},), (ones(3),), None),
        ("out-of-range", ([batch],), (ones(30),), None),
        ("bad-axis", (["batch"],), (ones(3),), None),
    ],
)
def test_dump_raises_its_findings(rule, shapes, args, model):
    with pytest.raises(ds.DynshapeError) as caught:
        ds.dump(shapes, args, model=model)
    assert [finding.rule for finding in caught.value.findings] == [rule]
    assert pickle.loads(pickle.dumps(caught.value)).findings == caught.value.findings


def test_dump_warns_of_an_example_that_export_would_fix():
    with pytest.warns(ds.DynshapeWarning, match="specialized-example"):
        ds.dump(([batch],), (ones(1),))
    with pytest.raises(TypeError, match="tuple of arguments"):
        ds.dump(([batch],), ones(3))


def test_load_evaluates_nothing(tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w') and n"
    spec = {"dynamic_shapes": [[code]], "dims": {"n": {"min": 1, "max": 9, "derived": [code]}}}
    with pytest.raises(ds.DynshapeError, match="expression-syntax"):
        ds.load(spec)
    assert not (tmp_path / "ran").exists()


def test_check_takes_arrays_and_names_the_fault(repository):
    vision = repository / "examples/vision.json"
    assert ds.check(vision, (np.zeros((2, 3, 32, 48)),)) == {"batch": 2, "h": 2, "w": 3}
    with pytest.raises(ds.DynshapeError, match="nearest sizes that fit are 48 and 64"):
        ds.check(vision, kwargs={"image": ones(2, 3, 32, 50)})


def test_lint_and_diff_return_their_results(repository):
    first = ds.lint(repository / "examples/faulty.json")[0]
    assert (first.rule, first.line, first.help) == ("unknown-dim", 3, 'did you mean "batch"?')
    (in_dict,) = ds.lint({"dynamic_shapes": {"a\0": [-1]}, "dims": {}})
    assert (in_dict.pointer, in_dict.line) == ("/dynamic_shapes/a\0/0", None)

    difference = ds.diff(ds.dump(([seq],), (ones(3),)), ds.dump(([batch],), (ones(3),)))
    assert (difference.verdict, difference.counterexample) == ("breaking", [[9]])
    assert difference.changes[0].path == "args[0]"


@pytest.mark.parametrize("shape", [(2, 3), [2, 3], torch.Size([2, 3]), (np.int64(2), 3)])
def test_check_takes_a_shape_for_a_tensor(shape):
    spec = ds.dump(([batch, 3], {"k": [[batch, 3]]}), (ones(2, 3), {"k": [ones(2, 3)]}))
    assert ds.check(spec, (shape, {"k": [shape]})) == {"batch": 2}
    with pytest.raises(ds.DynshapeError, match="out-of-range"):
        ds.check(spec, ((9, 3), {"k": [shape]}))


def test_integers_in_a_list_stay_integers():
    spec = {"dynamic_shapes": {"pads": ["_DimHint.DYNAMIC", None], "axes": None}, "dims": {}}
    assert ds.check(spec, ((4, -1), (2, 3))) == {}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda spec: ds.check(spec, (2, 3)), r"one shape is written \(\(2, 3\),\)"),
        (lambda spec: ds.check(spec, ("text",)), "pass a tensor"),
        (lambda _: ds.dump({"x": [batch, 3]}, ((2, 3),)), "pass a tensor"),
        (lambda spec: ds.load(spec, ((2, 3),)), "is not the tensor of rank 2"),
        (lambda spec: ds.load(spec, (), {"y": ones(2, 3)}), "has 'y', which the spec lacks"),
        (lambda spec: ds.load(spec, ()), "lacks 'x'"),
    ],
)
def test_advice_speaks_of_python(call, message):
    with pytest.raises(ds.DynshapeError, match=message) as caught:
        call(ds.dump({"x": [batch, 3]}, (ones(2, 3),)))
    assert "array of integers" not in str(caught.value)
