"""PyTorch exports from the `torch` and `python` output of emit."""

import builtins
import json
import keyword
from collections import namedtuple
from dataclasses import dataclass

import pytest
import torch
from torch._export.serde.dynamic_shapes import _load_dynamic_shapes
from torch.utils import _pytree as pytree

import dynshape as ds


def dim(low, high, *derived):
    return {"min": low, "max": high, "derived": list(derived)}


@pytest.fixture
def from_python(dynshape):
    def run(spec):
        module = {}
        exec(dynshape("emit", "-", "--to", "python", stdin=json.dumps(spec)).stdout, module)
        return module

    return run


@pytest.fixture(params=["torch", "python"])
def shapes_of(request, dynshape, from_python):
    def from_torch(spec):
        text = dynshape("emit", "-", "--to", "torch", stdin=json.dumps(spec)).stdout
        dynshape("lint", "--strict", "-", stdin=text)
        return _load_dynamic_shapes(json.loads(text), from_dict=True)

    if request.param == "torch":
        return from_torch
    return lambda spec: from_python(spec)["dynamic_shapes"]


def ranges(program):
    return {(int(span.lower), span.upper) for span in program.range_constraints.values()}


class Decoder(torch.nn.Module):
    def forward(self, ids, mask, cache):
        key, value = cache[0]
        return (torch.cat([key + value, ids], 1) * mask).sum(1)


LAYER = [["N", "lambda"], ["N", "lambda"]]
DECODER = {
    "dynamic_shapes": {"ids": ["N", "S"], "mask": ["N", "S + lambda"], "cache": [LAYER]},
    "dims": {"N": dim(2, None), "S": dim(2, 50), "lambda": dim(2, 99)},
    "sums": ["S + lambda"],
}


def decoder_inputs(batch, seq, past, layer=list):
    cache = [layer([torch.ones(batch, past), torch.ones(batch, past)])]
    return torch.ones(batch, seq), torch.ones(batch, seq + past), cache


def test_a_decoder_with_a_sum_and_reserved_names_exports(shapes_of):
    shapes = shapes_of(DECODER)
    program = torch.export.export(Decoder(), decoder_inputs(3, 4, 5), dynamic_shapes=shapes)
    assert {(2, 50), (2, 99)} <= ranges(program)
    for sizes in [(2, 2, 2), (70, 50, 99)]:
        inputs = decoder_inputs(*sizes)
        torch.testing.assert_close(program.module()(*inputs), Decoder()(*inputs))


@pytest.mark.parametrize("layer", [tuple, namedtuple("Layer", "key value")._make])
@pytest.mark.parametrize("top", [dict, lambda tree: list(tree.values())])
def test_python_follows_the_tuples_of_the_example(from_python, layer, top):
    module = from_python(DECODER | {"dynamic_shapes": top(DECODER["dynamic_shapes"])})
    ids, mask, cache = decoder_inputs(3, 4, 5, layer)
    args, kwargs = (ids, mask), {"cache": tuple(cache)}
    shapes = module["dynamic_shapes_for"](*args, **kwargs)
    program = torch.export.export(Decoder(), args, kwargs, dynamic_shapes=shapes)
    assert {(2, 50), (2, 99)} <= ranges(program)


class Total(torch.nn.Module):
    def forward(self, x):
        return x.sum()


@pytest.mark.parametrize("high", [40, None])
def test_a_derived_dim_of_a_reserved_name_exports(shapes_of, high):
    spec = {
        "dynamic_shapes": [["2*N + 1", "N_", 3]],
        "dims": {"N": dim(2, high, "2*N + 1"), "N_": dim(3, 7)},
    }
    program = torch.export.export(Total(), (torch.ones(9, 5, 3),), dynamic_shapes=shapes_of(spec))
    assert (3, 7) in ranges(program)
    assert program.module()(torch.ones(81, 7, 3)) == 81 * 7 * 3


def test_awkward_names_stay_apart(shapes_of):
    names = [*keyword.kwlist, "Dim", "dynamic_shapes", "zip", "__debug__", "fi", "\ufb01", "批"]
    key = 'a"\\\n\0\U000e0001é'
    spec = {
        "dynamic_shapes": {key: [f"2*{name}" for name in names]},
        "dims": {name: dim(1, 2 + i, f"2*{name}") for i, name in enumerate(names)},
    }
    axes = shapes_of(spec)[key]
    assert [axis.max for axis in axes] == [4 + 2 * i for i in range(len(names))]
    assert len({axis.root.__name__ for axis in axes}) == len(names)


class Scaled(torch.nn.Module):
    def forward(self, x, k, scale, mode):
        return x * k * scale if mode == "scale" else x


def test_python_keeps_bounded_hints_and_integer_arguments(from_python):
    tree = {
        "x": ["_DimHint.DYNAMIC(min=4, max=77)", None],
        "k": "_DimHint.DYNAMIC",
        "scale": [],
        "mode": None,
    }
    shapes = from_python({"dynamic_shapes": tree, "dims": {}})["dynamic_shapes"]
    args = (torch.ones(8, 3), 5, torch.tensor(2.0), "scale")
    program = torch.export.export(Scaled(), args, dynamic_shapes=shapes)
    assert (4, 77) in ranges(program)
    assert program.module()(torch.ones(77, 3), 6, *args[2:]).sum() == 77 * 3 * 12


class Both(torch.nn.Module):
    def forward(self, x, y):
        return sum(leaf.sum() for leaf in pytree.tree_leaves((x, y)))


@pytest.fixture(params=["emit", "load"])
def shapes_for(request, from_python):
    """The emitted function and the package's `load`, which promise the same."""

    def emitted(spec, args, kwargs=None, model=None):
        first = () if model is None else (model,)
        return from_python(spec)["dynamic_shapes_for"](*first, *args, **kwargs or {})

    def loaded(spec, args, kwargs=None, model=None):
        return ds.load(spec, args, kwargs, model=model)

    return emitted if request.param == "emit" else loaded


def shifted(other):
    derived = {"c - 1", other} - {"c"}
    return {"dynamic_shapes": [[other], ["c - 1"]], "dims": {"c": dim(3, None, *sorted(derived))}}


@pytest.mark.parametrize(("other", "small", "large"), [("c", 6, 5000), ("2*c + 1", 13, 10001)])
def test_an_unbounded_dim_less_one_exports(shapes_of, other, small, large):
    args = torch.ones(small), torch.ones(5)
    for shapes in shapes_of(shifted(other)), ds.load(shifted(other)):
        program = torch.export.export(Both(), args, dynamic_shapes=shapes)
        assert program.module()(torch.ones(large), torch.ones(4999)) == large + 4999


@dataclass
class Cache:
    """Flattens as a DynamicCache of transformers does."""

    keys: list
    values: list


class TupleCache(Cache):
    """Flattens to a tuple, which export then wants of the shapes too."""


def register(kind, sequence):
    fields = ["key_cache", "value_cache"]
    pytree.register_pytree_node(
        kind,
        lambda cache: (sequence([cache.keys, cache.values]), fields),
        lambda children, _: kind(*children),
        serialized_type_name=f"test_emit.{kind.__name__}",
        flatten_with_keys_fn=lambda cache: (
            list(zip(map(pytree.MappingKey, fields), [cache.keys, cache.values], strict=True)),
            fields,
        ),
    )


register(Cache, list)
register(TupleCache, tuple)


@dataclass
class Fields:
    key_cache: tuple
    unused: None
    value_cache: tuple


torch.export.register_dataclass(Fields, serialized_type_name="test_emit.Fields")


@pytest.mark.parametrize("make", [Cache, TupleCache, lambda k, v: Fields((*k,), None, (*v,))])
@pytest.mark.parametrize(
    "tree", [{"value_cache": [["v"]], "key_cache": [["k"]]}, [[["k"]], [["v"]]]]
)
def test_a_registered_class_takes_its_shapes(shapes_for, make, tree):
    spec = {"dynamic_shapes": {"x": None, "y": tree}, "dims": {"k": dim(2, 5), "v": dim(6, 9)}}
    args = make([torch.ones(2)], [torch.ones(2)]), make([torch.ones(3)], [torch.ones(7)])
    program = torch.export.export(Both(), args, dynamic_shapes=shapes_for(spec, args))
    assert ranges(program) == {(2, 5), (6, 9)}


def test_keys_that_are_not_strings_are_matched(shapes_for):
    spec = {"dynamic_shapes": {"x": {"1": ["k"], "0": [2]}, "y": None}, "dims": {"k": dim(2, 5)}}
    args = {0: torch.ones(2), 1: torch.ones(3)}, (torch.ones(2),)
    program = torch.export.export(Both(), args, dynamic_shapes=shapes_for(spec, args))
    assert ranges(program) == {(2, 5)}


@pytest.mark.parametrize("top", [dict, lambda tree: list(tree.values())])
def test_keywords_are_not_paired_in_the_order_of_the_call(shapes_for, top):
    spec = {"dynamic_shapes": top({"x": ["k"], "y": ["v"]})}
    spec["dims"] = {"k": dim(2, 5), "v": dim(2, 9)}
    call = {"y": torch.ones(4), "x": torch.ones(3)}
    for model in [Both(), None] if top is dict else [Both()]:
        shapes = shapes_for(spec, (), call, model)
        module = torch.export.export(Both(), (), call, dynamic_shapes=shapes).module()
        assert module(y=torch.ones(9), x=torch.ones(5)) == 14
    if top is not dict:
        with pytest.raises(ValueError, match="model"):
            shapes_for(spec, (), call)


@pytest.mark.parametrize(
    ("args", "kwargs", "message"),
    [((1, 2, 3), {}, "arguments"), ((1,), {"z": 2}, "'z'"), ((1, [2]), {}, r"inputs\['y'\] has")],
)
def test_a_call_that_does_not_fit_is_named(shapes_for, args, kwargs, message):
    spec = {"dynamic_shapes": {"x": None, "y": [[2], [2]]}, "dims": {}}
    with pytest.raises(ValueError, match=message):
        shapes_for(spec, args, kwargs)


def test_no_dim_hides_a_builtin_from_the_function(from_python):
    names = sorted(name for name in dir(builtins) if not name.startswith("_"))
    spec = {"dynamic_shapes": {"x": [names]}, "dims": {name: dim(1, 9) for name in names}}
    module = from_python(spec)
    function = module["dynamic_shapes_for"]
    nested = [code for code in function.__code__.co_consts if hasattr(code, "co_names")]
    used = {name for code in [function.__code__, *nested] for name in code.co_names}
    assert used & set(names)
    assert not used & set(names) & set(module)
