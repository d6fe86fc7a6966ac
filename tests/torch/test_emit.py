"""PyTorch exports from the `torch` and `python` output of emit."""

import json
import keyword
from collections import namedtuple

import pytest
import torch
from torch._export.serde.dynamic_shapes import _load_dynamic_shapes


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
