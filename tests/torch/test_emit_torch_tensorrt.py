"""The `torch-tensorrt` output runs, and PyTorch exports from the Dims that its Inputs stand for."""

import json
import sys
from types import SimpleNamespace

import pytest
import torch

SPEC = {
    "dynamic_shapes": {"ids": ["N", "seq"], "mask": ["N", "seq"], "scale": []},
    "dims": {"N": {"min": 1, "max": 2, "derived": []}, "seq": {"min": 2, "max": 64, "derived": []}},
}


class Masked(torch.nn.Module):
    def forward(self, ids, mask, scale):
        return ids * mask * scale


@pytest.fixture
def inputs_of(dynshape, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch_tensorrt", SimpleNamespace(Input=dict))

    def run(spec, *options):
        module = {}
        process = dynshape("emit", "-", "--to", "torch-tensorrt", *options, stdin=json.dumps(spec))
        exec(process.stdout, module)
        return module["inputs"]

    return run


def test_pytorch_exports_from_the_inputs(inputs_of, tmp_path):
    example = (torch.ones(2, 5, dtype=torch.int64), torch.ones(2, 5).bool(), torch.tensor(2.0))
    axes = {0: torch.export.Dim("b"), 1: torch.export.Dim("s")}
    program = torch.export.export(Masked(), example, dynamic_shapes=(axes, axes, None))
    torch.export.save(program, tmp_path / "model.pt2")

    ids, mask, scale = inputs_of(SPEC, "--model", tmp_path / "model.pt2")
    assert [item["dtype"] for item in (ids, mask, scale)] == [item.dtype for item in example]
    assert ids["shared_dims"] == mask["shared_dims"]
    axes = {
        axis: torch.export.Dim(name, min=ids["min_shape"][axis], max=ids["max_shape"][axis])
        for axis, name in ids["shared_dims"].items()
    }
    traced = [torch.ones(item["opt_shape"], dtype=item["dtype"]) for item in (ids, mask)]
    traced.append(torch.ones(scale["shape"]))
    module = torch.export.export(
        Masked(), tuple(traced), dynamic_shapes=(axes, axes, None)
    ).module()
    for shape in ids["min_shape"], ids["max_shape"]:
        assert module(torch.ones(shape).long(), torch.ones(shape).bool(), traced[2]).shape == shape


@pytest.mark.parametrize("name", ['"); raise SystemExit("', "a\\", "a\nb\u2028", "{é}\U0001f600"])
def test_a_name_stays_text(inputs_of, name):
    (item,) = inputs_of({"dynamic_shapes": {name: [3]}, "dims": {}})
    assert item == {"shape": (3,), "name": name}
