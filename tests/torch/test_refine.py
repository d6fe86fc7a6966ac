"""An export that fails succeeds once its own error has gone through `refine`."""

import json
import traceback

import pytest
import torch
from torch._export.serde.dynamic_shapes import DynamicShapesSpec, RootDim, _load_dynamic_shapes


class Model(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, inputs):
        return self.function(*inputs)


def within(x):
    return x + 1 if 4 <= x.shape[0] <= 100 else x


def by_four(x):
    return x.reshape(-1, 4)


# The function, the example's shapes, the spec's axes, its dims, and the axes to end with.
CASES = {
    "size": (lambda x: x @ torch.ones(8), [[3, 8]], [["b", "f"]], {"b": 9, "f": 64}, [["b", 8]]),
    "range": (within, [[8]], [["n"]], {"n": 1000}, [["n"]]),
    "equal": (torch.add, [[5], [5]], [["a"], ["b"]], {"a": 64, "b": 32}, [["a"], ["a"]]),
    "offset": (
        lambda x, y: x + y[1:],
        [[5], [6]],
        [["a"], ["b"]],
        {"a": 64, "b": 65},
        [["a"], ["a + 1"]],
    ),
    "new root": (by_four, [[16]], [["n"]], {"n": 1024}, [["4*_n"]]),
    "unbounded new root": (by_four, [[16]], [["n"]], {"n": None}, [["4*_n"]]),
    "new root with no min": (
        lambda x: x[1:].reshape(-1, 3),
        [[16]],
        [["n"]],
        {"n": 100},
        [["3*_n - 2"]],
    ),
    "range of a derived dim": (
        lambda x, y: (within(x), y + 1),
        [[8], [4]],
        [["2*k"], ["k"]],
        {"k": 500},
        [["2*k"], ["k"]],
    ),
    "size of a derived dim": (
        lambda x, y: (x @ torch.ones(8), y + 1),
        [[8], [4]],
        [["2*k"], ["k"]],
        {"k": 500},
        [[8], [4]],
    ),
    "chain": (
        lambda x, y: by_four(x + y),
        [[16], [16]],
        [["a"], ["b"]],
        {"a": 64, "b": 64},
        [["4*_a"], ["4*_a"]],
    ),
    "hint": (within, [[8, 3]], [["n", "_DimHint.AUTO"]], {"n": 1000}, [["n", "_DimHint.AUTO"]]),
    "example of 1": (torch.neg, [[1, 3]], [["batch", 3]], {"batch": 8}, [[1, 3]]),
}


def log_of_export(function, shapes, spec):
    """What a CI job would print, or None if the export succeeds."""
    # Only in this form does PyTorch's loader take a null max.
    dims = {name: RootDim(**dim) for name, dim in spec["dims"].items()}
    dynamic_shapes = _load_dynamic_shapes(DynamicShapesSpec(spec["dynamic_shapes"], dims))
    example = [torch.ones(shape) for shape in shapes]
    try:
        torch.export.export(Model(function), (example,), dynamic_shapes=dynamic_shapes)
    except torch._dynamo.exc.UserError:
        lines = traceback.format_exc().splitlines()
        return "".join(f"10:00:{i:02}Z {line}\r\n" for i, line in enumerate(lines))
    return None


@pytest.mark.parametrize("name", CASES)
def test_a_refined_spec_exports(name, dynshape, write_json):
    function, shapes, axes, maxima, expected = CASES[name]
    derived = {"k": ["2*k"]}
    dims = {dim: {"min": 0, "max": m, "derived": derived.get(dim, [])} for dim, m in maxima.items()}
    spec = {"dynamic_shapes": [axes], "dims": dims}

    log = log_of_export(function, shapes, spec)
    assert log, "the export was meant to fail"
    process = dynshape("refine", write_json("spec.json", spec), "-", stdin=log)
    refined = json.loads(process.stdout)

    assert log_of_export(function, shapes, refined) is None, (log, refined)
    assert refined["dynamic_shapes"] == [expected], log
    assert ("specializing-fix" in process.stderr) == (name == "example of 1")


def test_a_suggestion_for_a_hint_does_not_block_the_others(dynshape, write_json):
    def function(x, y):
        return within(x) + y

    dims = {"n": {"min": 0, "max": 1000, "derived": []}}
    spec = {"dynamic_shapes": [[["n"], ["_DimHint.DYNAMIC"]]], "dims": dims}
    log = log_of_export(function, [[8], [8]], spec)
    process = dynshape("refine", write_json("spec.json", spec), "-", stdin=log)
    refined = json.loads(process.stdout)

    assert refined["dims"]["n"]["max"] == 100
    assert ("skipped-fix" in process.stderr) == ("size()[0] = n" in log)
    assert log_of_export(function, [[8], [8]], refined) is None
