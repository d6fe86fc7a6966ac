"""What no `Dim` can state: in `dump`'s options, and to and from PyTorch 2.14's `ShapesSpec`."""

import warnings
from dataclasses import dataclass

import pytest
import torch
from torch import ones
from torch.export import Dim, export

import dynshape as ds

HAS_SHAPES_SPEC = torch.__version__ >= "2.14"
needs_shapes_spec = pytest.mark.skipif(not HAS_SHAPES_SPEC, reason="ShapesSpec came in 2.14")
if HAS_SHAPES_SPEC:
    from torch.fx.experimental import dynamic_spec as api

SPEC = {
    "dynamic_shapes": {
        "ids": ["batch", "seq"],
        "mask": ["batch", "past + seq"],
        "kv": [["batch", "past"]],
    },
    "dims": {
        "batch": {"min": 1, "max": 8, "derived": [], "values": [1, 2, 8], "opt": 2},
        "past": {"min": 0, "max": 16, "derived": []},
        "seq": {"min": 1, "max": 12, "derived": []},
    },
    "sums": ["past + seq"],
    "constraints": ["batch*seq <= 32"],
}


class Loose(torch.nn.Module):
    """Runs at any shapes, so whatever is refused is refused for the spec."""

    def forward(self, ids, mask, kv):
        return ids.sum() + mask.sum() + kv[0].sum()


class Total(torch.nn.Module):
    def forward(self, x, y=None, *rest, **more):
        return sum(
            t.sum()
            for t in torch.utils._pytree.tree_leaves((x, y, rest, more))
            if torch.is_tensor(t)
        )


@dataclass
class Pair:
    left: torch.Tensor
    right: torch.Tensor


torch.export.register_dataclass(Pair, serialized_type_name="test_shapes_spec.Pair")


def call(batch, seq, past, total=None):
    return ones(batch, seq), ones(batch, total or past + seq), (ones(batch, past),)


def accepts(function, *args):
    try:
        function(*args)
    except (RuntimeError, AssertionError, ds.DynshapeError):
        return False
    return True


def test_dump_takes_a_sum_and_the_other_keys():
    batch, seq, past = Dim("batch", min=1, max=8), Dim("seq", min=1, max=12), Dim("past", max=16)
    spec = ds.dump(
        ([batch, seq], {0: batch, 1: "seq + past"}, ([batch, past],)),
        call(2, 3, 5),
        model=Loose(),
        constraints=["seq*batch <= 32"],
        values={batch: (1, 2, 8)},
        opt={"batch": 2},
        outputs={"y": [batch, "seq // 2"]},
    )
    assert spec == {**SPEC, "outputs": {"y": ["batch", "seq // 2"]}}
    with pytest.raises(ds.DynshapeError, match="no root dim 'bach'"):
        ds.dump([[batch]], (ones(2),), opt={"bach": 2})


def test_load_warns_of_each_loss():
    with pytest.warns(ds.DynshapeWarning) as caught:
        ds.load(SPEC)
    places = [str(warning.message).split(":")[0] for warning in caught]
    assert places == ["/dims/batch/values", "/constraints", "/sums"]
    with warnings.catch_warnings(action="error"):
        ds.load(SPEC, ignore=["lossy-conversion"])


def test_an_unregistered_class_gets_advice():
    class Cache:
        pass

    args = (*call(2, 3, 5)[:2], Cache())
    for attempt in (
        lambda: ds.dump((None, None, [{0: Dim("n")}]), args, model=Loose()),
        lambda: ds.load(SPEC, args, ignore="lossy"),
        lambda: ds.check(SPEC, args),
    ):
        with pytest.raises(ds.DynshapeError, match="Cache is not registered as a pytree node"):
            attempt()


@pytest.mark.skipif(HAS_SHAPES_SPEC, reason="this PyTorch has ShapesSpec")
def test_an_older_pytorch_is_named():
    with pytest.raises(ds.DynshapeError, match=r"needs PyTorch 2\.14 or later, and this is 2\."):
        ds.load(SPEC, shapes_spec=True)


@needs_shapes_spec
def test_the_export_takes_just_what_the_spec_does():
    with warnings.catch_warnings(action="error", category=ds.DynshapeWarning):
        shapes = ds.load(SPEC, call(2, 3, 5), shapes_spec=True)
        assert ds.dump(shapes, call(2, 3, 5), model=Loose()) == SPEC
        assert ds.dump(ds.load(SPEC, shapes_spec=True), call(2, 3, 5), model=Loose()) == SPEC
    module = export(Loose(), call(2, 3, 5), dynamic_shapes=shapes).module()
    for sizes in [(1, 1, 0), (8, 4, 16), (2, 12, 1)]:
        assert accepts(module, *call(*sizes)), sizes
    for sizes in [(2, 3, 5, 9), (8, 5, 5), (3, 3, 5), (2, 13, 5), (2, 0, 5), (2, 3, 17)]:
        assert not accepts(module, *call(*sizes)), sizes


@needs_shapes_spec
def test_a_root_that_is_on_no_axis_by_itself():
    dims = {"h": {"min": 1, "max": 6, "derived": ["2*h - 1", "4*h + 1"]}}
    spec = ds.Spec(
        {
            "dynamic_shapes": {"x": ["4*h + 1", "2*h - 1"]},
            "dims": dims,
            "constraints": ["h*h <= 16"],
        }
    )
    shapes = ds.load(spec, shapes_spec=True)
    module = export(Total(), (ones(9, 3),), dynamic_shapes=shapes).module()
    for x in (ones(a, b) for a in range(28) for b in range(12)):
        assert accepts(module, x) == accepts(spec.check, (x,)), x.shape


@needs_shapes_spec
def test_containers_and_gathered_arguments_come_back():
    n, k = api.ShapeVar("n", min=2, max=9), api.IntVar("k", min=1, max=5)
    row = api.TensorSpec([n])
    params = {
        "x": api.ObjectSpec({"right": row}),
        "y": api.DictSpec({1: api.TensorSpec([2 * n + 1])}),
        "*args": [row],
        "**kwargs": {"k": k},
    }
    args, kwargs = (Pair(ones(4), ones(3)), {0: ones(2), 1: ones(7)}, ones(3), ones(6)), {"k": 3}
    spec = ds.dump(api.ParamsSpec(params), args, kwargs, model=Total())
    assert spec["dynamic_shapes"] == {
        "x": {"left": [4], "right": ["n"]},
        "y": {"0": [2], "1": ["2*n + 1"]},
        "rest": [["n"], [6]],
        "k": "_DimHint.DYNAMIC(min=1, max=5)",
    }
    shapes = ds.load(spec, args, kwargs, model=Total(), shapes_spec=True)
    assert ds.dump(shapes, args, kwargs, model=Total()) == spec
    export(Total(), args, kwargs, dynamic_shapes=shapes)


@needs_shapes_spec
def test_dump_reads_the_decorator():
    class Marked(torch.nn.Module):
        @api.dynamic_spec({"x": api.TensorSpec([api.ShapeVar("b", max=8), None])})
        def forward(self, x, y):
            return x, y

    args = ones(2, 3), ones(4)
    assert ds.dump(None, args, model=Marked())["dynamic_shapes"] == {"x": ["b", 3], "y": [4]}
    with pytest.raises(ds.DynshapeError, match="has a @dynamic_spec"):
        ds.dump({"x": None, "y": None}, args, model=Marked())


@needs_shapes_spec
def test_assumptions_become_ranges_and_constraints():
    a, b = api.ShapeVar(), api.ShapeVar()
    limits = [2 * a > 3, 3 * a < 30, (b >= 2) & (b <= 7), a * (b + 1) < 40]
    spec = ds.dump(api.ShapesSpec({"x": api.TensorSpec([a, b])}, assumptions=limits), (ones(3, 4),))
    assert ds.Spec(spec).dims == {"anon": ds.RootDim(2, 9), "anon_": ds.RootDim(2, 7)}
    assert spec["constraints"] == ["anon + anon*anon_ <= 39"]


@needs_shapes_spec
def test_what_a_spec_cannot_state_warns():
    a, b = api.ShapeVar("a", min=2), api.ShapeVar("b", min=2)
    shapes = api.ShapesSpec(
        {"x": api.TensorSpec([a, b, a * b]), "y": a}, assumptions=[a % 2 == 0, a <= b]
    )
    with pytest.warns(ds.DynshapeWarning) as caught:
        spec = ds.dump(shapes, (ones(2, 3, 6), 2), model=Total())
    assert spec["dynamic_shapes"]["x"] == ["a", "b", "_DimHint.DYNAMIC"]
    assert [str(warning.message).split("state ")[1].split(", so")[0] for warning in caught] == [
        "that the integer argument a equals another size",
        "the assumption Eq(Mod(a, 2), 0)",
        "the assumption a <= b",
        "the axis a*b",
    ]
    with pytest.raises(ds.DynshapeError, match="has 'z', which inputs lacks"):
        ds.dump(api.ShapesSpec({"z": None}), (ones(2),), model=Total())
