"""Holds each verdict on a .pt2 against the loaded module, at every point of small ranges."""

import itertools
import json
import re
import warnings

import pytest
import torch
from torch.export import Dim
from verify_cases import CALLS, OPERATORS, WHOLE_MODELS, Case, Model, run_each

EXAMPLE = {"a": 6, "b": 8}
SIZES = {"a": (0, 1, 2, 3, 4, 6, 7), "b": (0, 1, 2, 3, 5, 8, 9, 10)}


def listed(repository, name):
    source = (repository / "src/ops/torch/listed.c").read_text()
    return re.search(rf"{name}\[\] =([^;]*);", source)[1].replace('"', "").split()


def shapes_at(case, point):
    return [[point.get(size) if size in point else int(size) for size in case.shapes.split()]]


def export(case, path, strict=False, decomposed=False):
    inputs = tuple(torch.rand(shape) for shape in shapes_at(case, EXAMPLE))
    hints = tuple(Dim.AUTO if size in EXAMPLE else None for size in case.shapes.split())
    program = torch.export.export(
        Model(case).eval(), inputs, dynamic_shapes=(hints,), strict=strict
    )
    torch.export.save(program.run_decompositions() if decomposed else program, path)
    return torch.export.load(path).module()


def real_shapes(module, shapes):
    """Those of the outputs, or None if the module refuses the inputs."""
    try:
        outputs = module(*(torch.rand(shape) + 0.01 for shape in shapes))
    except (AssertionError, IndexError, RuntimeError, ValueError, ZeroDivisionError):
        return None
    return [list(output.shape) for output in torch.utils._pytree.tree_leaves(outputs)]


def messages(result):
    return "; ".join(finding["message"] for finding in result["findings"])


@pytest.fixture
def compare(dynshape, tmp_path, write_json):
    path = tmp_path / "model.pt2"

    def verify(shapes, dims):
        spec = write_json("spec.json", {"dynamic_shapes": shapes, "dims": dims})
        return json.loads(dynshape("verify", path, spec, "--format", "json", status=(0, 1)).stdout)

    def check_point(case, module, point):
        shapes = shapes_at(case, point)
        result = verify(shapes, {})
        if result["verdict"] == "undecided":
            least = case.decided_from
            assert least is None or min(point.values()) < least, (point, messages(result))
            return None  # Some kernels abort the process there.
        truth = real_shapes(module, shapes)
        assert (result["verdict"] == "holds") == (truth is not None), (point, result)
        if result["verdict"] == "holds":
            for claimed, real in zip(result["outputs"].values(), truth, strict=True):
                assert all(a in (None, b) for a, b in zip(claimed, real, strict=True)), point
        return truth is not None

    def check_range(case, module, runs, low, high):
        dims = {name: {"min": low, "max": high, "derived": []} for name in next(iter(runs))[0]}
        result = verify(shapes_at(case, {name: name for name in dims}), dims)
        if result["verdict"] == "holds":
            for (names, at), ran in runs.items():
                if low <= min(at) and max(at) <= high and not ran:
                    shapes = shapes_at(case, dict(zip(names, at, strict=True)))
                    assert real_shapes(module, shapes) is not None, at
        elif result["verdict"] == "fails":
            assert real_shapes(module, result["counterexample"]) is None, result
        else:
            assert case.decided_from is None or low < case.decided_from, messages(result)

    def run(case, **options):
        with warnings.catch_warnings(action="ignore"):
            module = export(case, path, **options)
            names = tuple(name for name in SIZES if name in case.shapes)
            runs = {
                (names, at): check_point(case, module, dict(zip(names, at, strict=True)))
                for at in itertools.product(*(SIZES[name] for name in names))
            }
            assert any(runs.values()) or case.decided_from is None
            for low, high in itertools.product((0, 1, 2, 6), (8, 10)):
                check_range(case, module, runs, low, high)

    return run


@pytest.mark.parametrize(
    "options", [{}, {"strict": True}, {"decomposed": True}], ids=["plain", "strict", "decomposed"]
)
@pytest.mark.parametrize("name", WHOLE_MODELS)
def test_whole_models(compare, name, options):
    compare(WHOLE_MODELS[name], **options)


@pytest.mark.parametrize("name", OPERATORS)
def test_operators_with_rules(compare, name):
    compare(OPERATORS[name])


@pytest.mark.parametrize(
    ("kind", "least"), [("POINTWISE", 0), ("SAFE_AT_ZERO", 0), ("SAFE_AT_ONE", 1)]
)
def test_listed_operators_run_where_they_are_listed_as_safe(repository, kind, least):
    for name in listed(repository, kind):
        for a, b in itertools.product(range(least, 3), repeat=2):
            [output] = run_each([name], CALLS, torch.rand(a, b, 2))
            assert kind != "POINTWISE" or output.shape == (a, b, 2), name


@pytest.mark.parametrize(
    ("kind", "least"), [("POINTWISE", 0), ("SAFE_AT_ZERO", 0), ("SAFE_AT_ONE", 1)]
)
def test_listed_operators_keep_their_stored_shapes(compare, repository, kind, least):
    # PyTorch unrolls a recurrent layer in tracing, which fixes its length.
    names = [name for name in listed(repository, kind) if name not in ("gru", "lstm")]
    compare(Case(lambda x: run_each(names, CALLS, x), "a b 2", least))
