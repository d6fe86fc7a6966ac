"""The JSON Schemas and the tool agree on a spec's "outputs"."""

import json

import pytest
from jsonschema import Draft202012Validator


def stating(outputs):
    dims = {name: {"min": 2, "max": 8, "derived": []} for name in "bn"}
    return {"dynamic_shapes": [["b", "n"]], "dims": dims, "outputs": outputs}


def axis(value):
    return {"y": [value]}


SOUND = [
    {},
    [],
    [None, []],
    {"y": [None, None], "past": [[["b"], None], {"k": ["n", 3]}]},
    *map(axis, [0, 2**63 - 1, None, "b", "b*n - 1", "(n + 1) // 2", "-(-n//b)"]),
]

FAULTY = [
    None,
    3,
    "b",
    ["b", 3],
    {"y": 3},
    {"y": "b"},
    {"y": {"0": "b"}},
    {"y": [["b"], 3]},
    *map(axis, [-1, 1.5, True, "", "n / 2", "n % 2", "n ^ 2", "_DimHint.AUTO", "n" + " " * 1024]),
]


@pytest.mark.parametrize("kind", ["dynshape", "draft"])
@pytest.mark.parametrize(("cases", "is_sound"), [(SOUND, True), (FAULTY, False)])
def test_schema_and_lint_agree(kind, cases, is_sound, lint, repository):
    schema = json.loads((repository / f"schema/{kind}.schema.json").read_bytes())
    for result in lint([stating(outputs) for outputs in cases]):
        assert bool(result.errors) != is_sound, result.document
        assert Draft202012Validator(schema).is_valid(result.document) == is_sound, result.document
