"""An exported model runs on every sample of its spec, and `check` refuses every near miss."""

import json

import pytest
import torch
from torch._export.serde.dynamic_shapes import _load_dynamic_shapes

SPEC = {
    "dynamic_shapes": {"image": ["batch", 3, "4*h"], "ids": ["batch", "n"], "bias": ["n + 1"]},
    "dims": {
        "batch": {"min": 1, "max": 8, "derived": []},
        "h": {"min": 2, "max": 16, "derived": ["4*h"]},
        "n": {"min": 2, "max": 40, "derived": ["n + 1"]},
    },
}
EXAMPLE = {"image": [2, 3, 20], "ids": [2, 7], "bias": [8]}


class Model(torch.nn.Module):
    def forward(self, image, ids, bias):
        patches = image.reshape(image.shape[0], 3, -1, 4).sum((1, 2, 3))
        return patches + (ids + bias[1:]).sum(1)


def tensors(shapes):
    return tuple(torch.ones(shape) for shape in shapes.values())


@pytest.fixture(scope="module")
def exported():
    shapes = _load_dynamic_shapes(SPEC, from_dict=True)
    return torch.export.export(Model(), tensors(EXAMPLE), dynamic_shapes=shapes).module()


def test_the_model_runs_on_every_sample(dynshape, write_json, exported):
    lines = dynshape("sample", write_json("spec.json", SPEC), "--count", 60).stdout.splitlines()
    assert len(lines) == 60
    for line in lines:
        arguments = tensors(json.loads(line))
        torch.testing.assert_close(exported(*arguments), Model()(*arguments), msg=line)


def test_every_near_miss_is_refused(dynshape, write_json):
    spec = write_json("spec.json", SPEC)
    misses = dynshape("sample", spec, "--invalid", "--count", 60).stdout
    checked = dynshape("check", "--format", "json", spec, "-", stdin=misses, status=1)
    results = [json.loads(line) for line in checked.stdout.splitlines()]
    assert [result["ok"] for result in results] == [False] * 60
    assert {finding["rule"] for result in results for finding in result["findings"]} == {
        "not-a-multiple",
        "out-of-range",
        "rank-mismatch",
        "size-mismatch",
        "structure-mismatch",
    }
