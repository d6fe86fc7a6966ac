"""A spec that passes `lint --strict` loads in PyTorch with the same meaning, and every sound spec
that PyTorch dumps loads here without errors."""

import builtins
import json
import keyword
import math
import random
import re
import sys

import pytest
import sympy
import torch
from generate import (
    HINTS,
    LARGEST,
    NAMES,
    RESERVED_NAMES,
    Form,
    map_leaves,
    random_call,
    random_spec,
    write_spec,
)
from torch._export.serde.dynamic_shapes import _dump_dynamic_shapes, _load_dynamic_shapes
from torch.export import Dim

TORCH_HINTS = dict(zip(HINTS, [Dim.STATIC, Dim.AUTO, Dim.DYNAMIC], strict=True))


def in_order(value):
    """Text to compare values by, since == overlooks the order of keys and takes True for 1."""
    return json.dumps(value, default=repr, ensure_ascii=False)


def from_torch(leaf):
    if leaf is None or isinstance(leaf, int):
        return leaf
    if not isinstance(leaf, Dim):
        [text] = [text for text, hint in TORCH_HINTS.items() if hint == leaf]
        return text
    root = getattr(leaf, "root", leaf)
    a, b = (1, 0) if root is leaf else (leaf.fn(1) - leaf.fn(0), leaf.fn(0))
    form = Form(root.__name__, root.min, root.max, a, b)
    # PyTorch checks a derived range only when it is asked for it.
    assert (leaf.min, leaf.max) == (form.at(form.low), form.at(form.high))
    assert leaf.__name__ == str(form)
    return form


def meaning_in_torch(spec):
    return map_leaves(from_torch, _load_dynamic_shapes(spec, from_dict=True))


def torch_refuses(spec):
    try:
        meaning_in_torch(spec)
    except Exception:  # The loader evaluates names, so it can fail in any way.
        return True
    return False


def assert_same_meaning(result, meaning):
    try:
        loaded = meaning_in_torch(json.loads(result.path.read_bytes()))
    except Exception as error:
        raise AssertionError(f"PyTorch refuses {in_order(result.document)}") from error
    assert in_order(loaded) == in_order(meaning), result.document


@pytest.fixture(scope="module")
def generated(lint):
    rng = random.Random(1)
    specs, meanings = zip(*(random_spec(rng) for _ in range(1500)), strict=True)
    return list(zip(lint(specs), meanings, strict=True))


def test_clean_specs_mean_the_same_in_torch(generated, dynshape):
    clean = [(result, meaning) for result, meaning in generated if not result.findings]
    assert len(clean) > 600
    dynshape("lint", "--strict", *(result.path for result, _ in clean))
    for result, meaning in clean:
        assert_same_meaning(result, meaning)

    dims = [item for result, _ in clean for item in result.document["dims"].items()]
    assert {name for name, _ in dims} >= set(NAMES)
    assert any(name in entry["derived"] for name, entry in dims)
    assert any(entry["max"] == LARGEST for _, entry in dims)


def test_strict_stops_specs_that_torch_refuses(generated, dynshape):
    """For each of these rules, some spec breaks it alone, and would break the promise."""
    for rule in [
        *["torch-null-max", "torch-reserved-name", "torch-schema-key", "torch-extension"],
        *["non-canonical-expression", "undeclared-expression", "unknown-dim", "foreign-symbol"],
        *["bad-range", "bad-axis", "bad-dim-name", "missing-key", "unknown-key"],
        *["expression-syntax", "non-linear-expression", "expression-out-of-range"],
    ]:
        alone = (result for result, _ in generated if result.rules == {rule})
        witness = next((result for result in alone if torch_refuses(result.document)), None)
        assert witness, rule
        dynshape("lint", "--strict", witness.path, status=1)


def test_edge_specs_mean_the_same_in_torch(lint):
    meanings = [
        None,
        [],
        {},
        [[Form("d", LARGEST - 1, LARGEST)]],
        [[Form("d", 0, 1, LARGEST - 1)]],
        [[Form("d", 0, 1, 1, LARGEST - 2)]],
        [[Form("d", 0, 2**62 - 1, 2)]],
        [[Form("d", 1, LARGEST, 1, -1)]],
        [[Form("d", LARGEST - 1, LARGEST, 1, 1 - LARGEST)]],
        [[Form("d", 2**62, 2**62 + 1, 2, -LARGEST)]],
        [[Form("d" * 1024, 1, 8)]],
        json.loads("[" * 127 + "]" * 127),
    ]
    for result, meaning in zip(lint(list(map(write_spec, meanings))), meanings, strict=True):
        assert not result.findings, result.document
        assert_same_meaning(result, meaning)


def test_unicode_names_mean_the_same_in_torch(lint):
    rng = random.Random(2)
    letters = [c for c in map(chr, range(0x80, sys.maxunicode)) if f"a{c}".isidentifier()]
    others = [letter for letter in letters if not letter.isalpha()]
    names = rng.sample(letters, 150) + [f"a{letter}" for letter in rng.sample(others, 150)]
    meanings = [[[Form(name, 1, 8), Form(name, 1, 8, 2, 1)]] for name in names]
    results = lint(list(map(write_spec, meanings)))
    clean = [pair for pair in zip(results, meanings, strict=True) if not pair[0].findings]
    assert len(clean) > 250
    for result, meaning in clean:
        assert_same_meaning(result, meaning)


def to_torch(axis):
    if not isinstance(axis, Form):
        return TORCH_HINTS.get(axis, axis)
    dim = Dim(axis.name, min=axis.low, max=axis.high)
    dim = dim if axis.a == 1 else axis.a * dim
    return dim + axis.b if axis.b else dim


def example_value(argument):
    if not isinstance(argument.example, list):
        return argument.example
    # An expanded scalar has no storage to overflow, though its element count must fit.
    return torch.empty((), device="meta").expand(argument.example)


def torch_dump(call):
    shapes = map_leaves(lambda argument: map_leaves(to_torch, argument.axes), call)
    values = map_leaves(example_value, call)
    args, kwargs = ((), values) if isinstance(values, dict) else (tuple(values), None)
    return json.loads(json.dumps(_dump_dynamic_shapes(shapes, args, kwargs, to_dict=True)))


def fits_in_tensors(call):
    examples = []
    map_leaves(lambda argument: examples.append(argument.example), call)
    shapes = [shape for shape in examples if isinstance(shape, list)]
    return all(math.prod(max(size, 1) for size in shape) <= LARGEST for shape in shapes)


@pytest.fixture(scope="module")
def dumped():
    rng = random.Random(3)
    calls = filter(fits_in_tensors, iter(lambda: random_call(rng), None))
    return [(call, torch_dump(call)) for call in (next(calls) for _ in range(500))]


def test_torch_dumps_load_and_format_unchanged(dumped, lint, dynshape):
    results = lint([spec for _, spec in dumped])
    assert set().union(*(result.rules for result in results)) == {"torch-null-max"}
    for result in results:
        formatted = json.loads(dynshape("fmt", result.path).stdout)
        assert in_order(formatted) == in_order(result.document)


def test_dump_equals_torch_dump(dumped, dynshape, write_json):
    for call, expected in dumped:
        draft = write_spec(map_leaves(lambda argument: argument.axes, call))
        for entry in draft["dims"].values():
            del entry["derived"]
        inputs = write_json("inputs.json", map_leaves(lambda argument: argument.example, call))
        process = dynshape("dump", "-", "--inputs", inputs, "--torch-exact", stdin=in_order(draft))
        assert in_order(json.loads(process.stdout)) == in_order(expected), draft


def test_unusual_torch_dumps_load(lint, dynshape):
    d = Dim("d", min=1, max=8)
    example = (torch.empty(4, device="meta"),)
    shapes = [None, [[(d + 1) - 1]], [[Dim.DYNAMIC(min=2, max=8)]]]
    shapes += [[[Dim(name, max=8)]] for name in RESERVED_NAMES]
    results = lint([_dump_dynamic_shapes(shape, example, to_dict=True) for shape in shapes])
    assert [result.errors for result in results] == [[]] * len(shapes)

    root_in_own_list = results[1]
    assert root_in_own_list.document["dims"]["d"]["derived"] == ["d"]
    assert json.loads(dynshape("fmt", root_in_own_list.path).stdout)["dims"]["d"]["derived"] == []


@pytest.mark.filterwarnings("ignore")
def test_reserved_names_are_those_that_torch_refuses(repository, lint):
    """Only a name that Python or sympy defines can be taken for anything but a symbol."""
    table = set(re.findall(r'"(\w+)"', (repository / "src/spec/reserved_names.inc").read_text()))
    defined = {*dir(sympy), *dir(builtins), *keyword.kwlist, *keyword.softkwlist}
    names = sorted(table | defined | set("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"))
    specs = [write_spec([[Form(name, 1, 8), Form(name, 1, 8, 2, 1)]]) for name in names]

    assert {name for name, spec in zip(names, specs, strict=True) if torch_refuses(spec)} == table
    for name, result in zip(names, lint(specs), strict=True):
        assert result.rules == ({"torch-reserved-name"} if name in table else set()), name
