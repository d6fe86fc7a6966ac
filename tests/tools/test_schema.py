"""The JSON Schemas accept all that the tool does, and refuse the rest where a schema can."""

import copy
import json
import random
import re
import sys

import pytest
from jsonschema import Draft202012Validator

LARGEST = 2**63 - 1
KINDS = ["dynshape", "draft", "inputs"]


def dim(low=1, high=8, derived=()):
    return {"min": low, "max": high, "derived": list(derived)}


def spec(tree, **dims):
    return {"dynamic_shapes": tree, "dims": dims}


def with_axis(axis):
    return spec([[axis, "d"]], d=dim())


def with_derived(text):
    return spec([[text]], d=dim(derived=[text]))


def with_name(name):
    return spec([[name]], **{name: dim()})


def with_sum(text):
    return {**spec([["a", "b", text]], a=dim(), b=dim()), "sums": [text]}


def with_constraint(text):
    return {**spec([["a", "b"]], a=dim(), b=dim()), "constraints": [text]}


ACCEPTED = [
    *map(with_constraint, ["a*b <= 99", " b*(a + 1)<=99 ", "a + b - 99 <= -1"]),
    spec([["d"]], d={**dim(2, 8), "values": [2, 4, 8], "opt": 4}),
    spec(None),
    spec([]),
    spec({}),
    spec([[], [None], {}, None, "_DimHint.DYNAMIC", [[1], "_DimHint.AUTO", None]]),
    spec({"past": {"0": [1], "1": [2]}, "empty": {"0": None}, "": {"0\n": "_DimHint.AUTO"}}),
    spec([["d"]], d=dim(LARGEST - 1, LARGEST)),
    spec([["d"]], d=dim(0, None, ["d", "d"])),
    {"$schema": "dynshape.schema.json", **spec(None), "sums": []},
    *map(with_name, ["_", "N", "δ", "批量", "ª", "e\u0301", "a·b", "\U00020000", "d" * 1024]),
    *map(with_axis, [0, LARGEST, None, "d + 0", "_DimHint.STATIC", "_DimHint.AUTO(max=0)"]),
    *map(with_axis, ["_DimHint.DYNAMIC( max = 07 , min = -0 )", "_DimHint.DYNAMIC(min=4, max=4)"]),
    *map(with_derived, ["1+d", " 2 * ( d - 1 ) ", "- -d*+3", "d + 00", "0*d*d + d", "d*(d-d) + d"]),
    *map(with_sum, ["a + b", "2*(b+a) - 1", "a - -b"]),
]

REFUSED = [
    *map(with_constraint, [7, "a*b", "a*b < 99", "a <= b", "a // 2 <= 99", "a <= 99\n"]),
    *(spec([["d"]], d={**dim(2, 8), "values": each}) for each in [2, [2], [2, 2, 8], [2, "8"]]),
    *(spec([["d"]], d={**dim(2, 8), "opt": each}) for each in [None, -1, "4"]),
    [],
    {"dims": {}},
    {"dynamic_shapes": None},
    {**spec(None), "version": 1},
    {**spec(None), "$schema": 1},
    {**spec(None), "sums": "a + b"},
    {"dynamic_shapes": None, "dims": []},
    *map(spec, [3, "_DimHint.AUTO", [3], {"x": 3}, {"x": True}, [[[1], 2]]]),
    spec(["d"], d=dim()),
    *(spec([["d"]], d=entry) for entry in [None, {**dim(), "step": 2}, dim(derived=[2])]),
    *(spec([["d"]], d=dim(low)) for low in [-1, "1", True, None, 1.5]),
    *(spec([["d"]], d=dim(0, high)) for high in [0, -1, LARGEST + 1, "8"]),
    spec([["d"]], d=dim(LARGEST, None)),
    *map(with_name, ["", "2d", "a b", "a.b", "a-b", "d\n", "d\0", "d\u00a0", "d" * 1025]),
    *map(with_axis, [-1, 1.5, True, LARGEST + 1, "", "4", "_DimHint.auto", "_DimHint.AUTO\n"]),
    *map(with_axis, ["_DimHint.STATIC(min=1)", "_DimHint.AUTO()", "_DimHint.AUTO(min=-1)"]),
    with_axis("_DimHint.AUTO(min=1, min=2)"),
    *map(
        with_derived, ["d/2", "d//2", "d%2", "d**2", "d^2", "d*d", "2d", "d +", "d + 01", "1.5*d"]
    ),
    *map(with_derived, ["3", "d\t+ 1", "f(d)", f"d + {10**19}", "d" + " " * 1024]),
    *map(with_sum, ["a", "2*a + 1", "a*b"]),
]

# Each is refused as a spec, and completes from the inputs [[4, 4]] as a draft.
DRAFTS_ONLY = [
    spec([{"0": "d", "-1": "d"}], d=dim()),
    spec([{"0": "_DimHint.AUTO", "1": None}]),
    spec([["Dim.AUTO", "torch.export.Dim.DYNAMIC(min=2)"]]),
    spec([["d", None]], d={}),
    spec([["d", None]], d={"min": 1, "max": 8}),
]


def is_text(value):
    return isinstance(value, str)


def is_whole_float(value):
    return isinstance(value, float) and value.is_integer()


def has_crossed_bounds(value):
    """A bound of the right size, or a well-formed hint, is faulty only beside the other bound."""
    if is_text(value):
        bounds = dict(re.findall(r"(min|max) *= *(\d+)", value))
        return int(bounds.get("min", 0)) > int(bounds.get("max", LARGEST))
    return isinstance(value, int) and 0 < value <= LARGEST


def has_unbalanced_parentheses(text):
    depths = [text[:end].count("(") - text[:end].count(")") for end in range(len(text) + 1)]
    return min(depths) < 0 or depths[-1] != 0


def has_unicode_non_letter(text):
    words = re.split(r"[-+*() ]", text)
    return any(not word.isascii() and not word.isidentifier() for word in words)


def anything(_):
    return True


# What a schema cannot say: the rule, the values at which it may draw an error that the schema
# misses, and a spec that shows it. Any other error must be caught by the schema too.
INEXPRESSIBLE = {
    # A validator sees parsed values, not text.
    "repeated key": ("duplicate-key", anything, b'{"dynamic_shapes":null,"dims":{},"dims":{}}'),
    "4.0 for a bound": ("wrong-type", is_whole_float, spec([["d"]], d=dim(4.0))),
    "4.0 for a size": ("bad-axis", is_whole_float, with_axis(4.0)),
    "bytes and nesting": ("limit-exceeded", anything, with_name("δ" * 513)),
    # It cannot compare one value with another.
    "min below max": ("bad-range", has_crossed_bounds, spec([["d"]], d=dim(8, 8))),
    "a hint's min and max": (
        "bad-axis",
        has_crossed_bounds,
        with_axis("_DimHint.AUTO(min=2,max=1)"),
    ),
    "declared names": ("unknown-dim", is_text, with_axis("e")),
    "listed expressions": ("undeclared-expression", is_text, with_axis("2*d")),
    "the root alone": ("foreign-symbol", is_text, with_derived("2*e")),
    "the roots of a sum": ("bad-sum", is_text, with_sum("a + a")),
    # A pattern cannot count or calculate, and has no portable Unicode classes.
    "parentheses": ("expression-syntax", has_unbalanced_parentheses, with_derived("(d")),
    "products": (
        "non-linear-expression",
        lambda text: not re.search(r"[/%^]|\*\*", text),
        with_derived("(d + 1)*d"),
    ),
    "coefficients": (
        "non-increasing-expression",
        lambda text: re.search(r"[^-+*() 0-9]", text),
        with_derived("9 - d"),
    ),
    "ranges": ("expression-out-of-range", is_text, with_derived("d - 2")),
    "letters in a name": ("bad-dim-name", has_unicode_non_letter, spec(None, **{"→": dim()})),
    "letters in an axis": ("expression-syntax", has_unicode_non_letter, with_axis("d→")),
}


def is_inexpressible(document, finding):
    value, key = document, None
    for step in finding["pointer"].split("/")[1:]:
        key = step.replace("~1", "/").replace("~0", "~")
        value = value[int(key) if isinstance(value, list) else key]
    culprit = key if finding["rule"] == "bad-dim-name" else value
    return any(
        rule == finding["rule"] and fits(culprit) for rule, fits, _ in INEXPRESSIBLE.values()
    )


SPEC_SEEDS = [
    spec({"x": ["d", 3, "2*δ"], "n": "_DimHint.AUTO"}, d=dim(), δ=dim(2, None, ["2*δ"])),
    spec([[["d", None], {"k": ["_DimHint.DYNAMIC(min=4, max=77)"], "0": None}], None], d=dim()),
    with_derived("2*(d + 1) - 1"),
    {"$schema": "dynshape.schema.json", **with_sum("a + 2*b")},
]
DRAFT_SEEDS = [
    (spec({"x": {"0": "d", "-1": "2*d"}, "n": None}, d={"max": 8}), {"x": [4, 3, 8], "n": 1}),
    (spec([["Dim.AUTO", None], [{"1": "δ"}, {}]], δ={}), [[4, 4], [[4, 4], [4]]]),
    (with_sum("a + b"), [[2, 3, 5]]),
]
VALUES = [
    *[None, True, 0, 1, 4, 9, -1, 4.0, -1.0, 0.5, LARGEST, LARGEST + 1, [], {}, [None], [4], [-1]],
    *[
        "",
        "d",
        "2*d",
        "a + b",
        "_DimHint.STATIC",
        "Dim.AUTO",
        ["d"],
        {"0": "d"},
        {"0": None},
        dim(),
    ],
]
KEYS = ["0", "-1", "x", "d", "2d", "δ", "→", "min", "max", "derived", "sums", "dims", "$schema"]
CHARACTERS = "dabδ_019+-*/() .,=\n→"


def slots(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key])


def misspell(rng, text):
    at = rng.randint(0, len(text))
    return text[:at] + rng.choice(["", *CHARACTERS]) + text[at + rng.randint(0, 1) :]


def mutate(rng, seed):
    """A copy in which one value is misspelt, replaced, removed, renamed or given a neighbour."""
    document = copy.deepcopy(seed)
    parent, key = rng.choice(list(slots(document)))
    value = copy.deepcopy(rng.choice(VALUES))
    action = rng.randrange(5)
    if is_text(parent[key]) and rng.random() < 0.6:
        parent[key] = misspell(rng, parent[key])
    elif action == 0:
        del parent[key]
    elif action == 1 and isinstance(parent, list):
        parent.insert(key, value)
    elif action == 1:
        parent[rng.choice(KEYS)] = value
    elif action == 2 and isinstance(parent, dict):
        parent[misspell(rng, key)] = parent.pop(key)
    else:
        parent[key] = value
    return document


def random_expression(rng, depth):
    if depth == 0 or rng.random() < 0.2:
        return rng.choice(["d", "d", "0", "1", "2", "16"])
    form = rng.choice(["{} + {}", "{}+{}", "{} - {}", "{}*{}", "({})*({})", "( {} )", "-{}", "+{}"])
    return form.format(random_expression(rng, depth - 1), random_expression(rng, depth - 1))


@pytest.fixture(scope="module")
def schemas(repository):
    return {
        kind: json.loads((repository / f"schema/{kind}.schema.json").read_bytes()) for kind in KINDS
    }


@pytest.fixture(scope="module")
def is_valid(schemas):
    validators = {kind: Draft202012Validator(schema) for kind, schema in schemas.items()}
    return lambda kind, document: validators[kind].is_valid(document)


@pytest.fixture
def dump_errors(dynshape, write_json):
    """The rules that completing a draft breaks."""

    def run(draft, inputs):
        arguments = write_json("draft.json", draft), "--inputs", write_json("inputs.json", inputs)
        process = dynshape("dump", *arguments, status=(0, 1))
        rules = set(re.findall(r"error\[([a-z-]+)\]", process.stderr))
        assert bool(rules) == bool(process.returncode), process.stderr
        return rules

    return run


@pytest.mark.parametrize("kind", KINDS)
def test_schema_is_valid_and_self_contained(kind, schemas, is_valid):
    schema = schemas[kind]
    assert schema["$schema"] == Draft202012Validator.META_SCHEMA["$id"]
    Draft202012Validator.check_schema(schema, format_checker=Draft202012Validator.FORMAT_CHECKER)
    references = {parent[key] for parent, key in slots(schema) if key == "$ref"}
    assert references == {f"#/$defs/{name}" for name in schema["$defs"]}
    assert is_valid(kind, schema["examples"][0])


@pytest.mark.parametrize("name", ["name", "expression", "sum", "size", "axisNumber", "oneLine"])
def test_spec_and_draft_share_definitions(name, schemas):
    assert schemas["dynshape"]["$defs"][name] == schemas["draft"]["$defs"][name]


def test_name_pattern_takes_every_identifier_character(schemas):
    pattern = re.compile(schemas["dynshape"]["$defs"]["name"]["pattern"])
    characters = map(chr, range(sys.maxunicode + 1))
    names = [name for each in characters for name in (each, "a" + each) if name.isidentifier()]
    assert [name for name in names if not pattern.search(name)] == []


def test_sound_specs_are_accepted(lint, is_valid):
    for result in lint(ACCEPTED + SPEC_SEEDS):
        assert not result.errors, result.document
        assert is_valid("dynshape", result.document), result.document
        assert is_valid("draft", result.document), result.document


def test_faulty_specs_are_refused(lint, is_valid, dump_errors):
    for result in lint(REFUSED):
        assert result.errors, result.document
        assert not is_valid("dynshape", result.document), result.document
        assert dump_errors(result.document, [[4, 4]]), result.document
        assert not is_valid("draft", result.document), result.document


def test_drafts_are_not_specs(lint, is_valid, dump_errors):
    for result in lint(DRAFTS_ONLY):
        assert result.errors, result.document
        assert not is_valid("dynshape", result.document), result.document
        assert not dump_errors(result.document, [[4, 4]]), result.document
        assert is_valid("draft", result.document), result.document


@pytest.mark.parametrize("gap", INEXPRESSIBLE)
def test_listed_gap_is_real(gap, lint, is_valid):
    rule, _, example = INEXPRESSIBLE[gap]
    [result] = lint([example])
    assert rule in result.rules
    assert is_valid("dynshape", json.loads(result.path.read_bytes()))


def test_generated_specs(lint, is_valid):
    rng = random.Random(1)
    documents = [mutate(rng, rng.choice(SPEC_SEEDS)) for _ in range(3000)]
    documents += [with_derived(random_expression(rng, 3)) for _ in range(1000)]
    accepted = refused = 0
    for result in lint(documents):
        if is_valid("dynshape", result.document):
            missed = [e for e in result.errors if not is_inexpressible(result.document, e)]
            assert not missed, result.document
            accepted += not result.errors
        else:
            assert result.errors, result.document
            refused += 1
    assert min(accepted, refused) > 500


def test_generated_drafts(dump_errors, is_valid):
    against_inputs = {"structure-mismatch", "rank-mismatch", "size-mismatch"}
    against_inputs |= {"out-of-range", "not-a-multiple"}
    gaps = {rule for rule, _, _ in INEXPRESSIBLE.values()}
    rng = random.Random(2)
    accepted = refused = 0
    for _ in range(900):
        seed, inputs = rng.choice(DRAFT_SEEDS)
        draft = mutate(rng, seed)
        errors = dump_errors(draft, inputs)
        if is_valid("draft", draft):
            assert errors <= gaps | against_inputs, draft
            accepted += not errors
        else:
            assert errors - against_inputs, draft
            refused += 1
    assert min(accepted, refused) > 80


def test_inputs(dump_errors, is_valid):
    rng = random.Random(3)
    documents = VALUES + [mutate(rng, rng.choice(DRAFT_SEEDS)[1]) for _ in range(300)]
    for inputs in documents:
        errors = dump_errors(spec(None), inputs)
        assert is_valid("inputs", inputs) == (errors <= {"bad-axis"}), (inputs, errors)


def test_a_negative_size_is_beyond_the_inputs_schema(dump_errors, is_valid):
    """To a validator these two are one document, and the second must pass."""
    assert dump_errors(spec(None), [[-1]]) == {"bad-axis"}
    assert not dump_errors(spec(None), [[-1.0]])
    assert is_valid("inputs", [[-1.0]])
