"""A suggestion for a hinted axis, as PyTorch prints it, makes a spec that exports."""

import json

import pytest
import torch
from torch._export.serde.dynamic_shapes import _load_dynamic_shapes


class Model(torch.nn.Module):
    def forward(self, x, extra):
        torch._check(x.shape[0] <= 100)
        return x + extra["a b"][0]


def export(spec):
    example = (torch.ones(8), {"a b": [torch.ones(8)]})
    torch.export.export(Model(), example, dynamic_shapes=_load_dynamic_shapes(spec, from_dict=True))


def test_the_hinted_axis_becomes_the_dim(dynshape, write_json):
    spec = {
        "dynamic_shapes": {"x": ["n"], "extra": {"a b": [["_DimHint.DYNAMIC"]]}},
        "dims": {"n": {"min": 0, "max": 1000, "derived": []}},
    }
    with pytest.raises(torch._dynamo.exc.UserError) as error:
        export(spec)
    log = str(error.value)
    process = dynshape("refine", write_json("spec.json", spec), "-", stdin=log)
    refined = json.loads(process.stdout)

    assert refined["dynamic_shapes"]["extra"] == {"a b": [["n"]]}, log
    assert "skipped-fix" not in process.stderr
    export(refined)
