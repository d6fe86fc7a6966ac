"""The schema for declared rules, and the registry's rules on arbitrary arguments."""

import json
import random

import pytest
from jsonschema import Draft202012Validator


def rule(shape, name="x"):
    return {"F": {"inputs": {name: shape}, "outputs": {}}}


SOUND = [{}, {"$schema": "s"}, rule(None), rule([]), rule([0, None, "2*n"]), rule(["n"], "größe")]
FAULTY = [[], {"F": 1}, {"$schema": 1}, {"F": {"inputs": {}}}, {"F": {"inputs": [], "outputs": {}}}]
FAULTY += [{"F": {"inputs": {}, "outputs": {}, "weights": {}}}, rule([], "a b"), rule([], "")]
FAULTY += [rule(shape) for shape in ("n", [-1], [1.5], [True], [""], [[1]], [2**63], [1] * 33)]


@pytest.fixture(scope="module")
def validator(repository):
    schema = json.loads((repository / "schema/ops.schema.json").read_bytes())
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


@pytest.mark.parametrize("rules", SOUND + FAULTY, ids=str)
def test_the_schema_and_the_tool_agree(dynshape, write_json, validator, rules):
    assert validator.is_valid(rules) == (rules in SOUND)
    dynshape("ops", "--ops", write_json("r.json", rules), status=0 if rules in SOUND else 2)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_example_loads_however_it_is_saved(
    dynshape, repository, write_json, validator, encoding
):
    text = (repository / "examples/acme.ops.json").read_text()
    validator.validate(json.loads(text))
    path = write_json("r.json", text.replace("\n", "\r\n").encode(encoding))
    assert "acme::Fold" in dynshape("ops", "--ops", path).stdout


def test_every_rule_answers_arbitrary_arguments(dynshape):
    rng = random.Random(0)
    names = ["axis", "axes", "dim", "kernel_shape", "kernel_size", "stride", "padding", "pads"]
    names += ["size", "shape", "mode", "to", "value", "num_heads", "hidden_size", "output_size"]
    values = ["0", "1", "-1", "2,2", "[]", "0.5", "n", "n,2", "text", "null", "true", '["a"]']
    for listed in json.loads(dynshape("ops", "--format=json").stdout):
        op = json.loads(dynshape("ops", listed["name"], "--format=json").stdout)
        for _ in range(3):
            rank = rng.randint(0, 4)
            flags = [
                f"--shape={name}=[{','.join(rng.choices('nn0123', k=rank))}]"
                for name in op["inputs"] + op["weights"]
            ]
            flags += [f"--attr={name}={rng.choice(values)}" for name in rng.sample(names, 6)]
            process = dynshape("ops", op["name"], *flags, "--format=json", status=(0, 1, 2))
            if process.returncode == 2:
                assert "error[bad-option]" in process.stderr, flags
            else:
                verdict = json.loads(process.stdout)["verdict"]
                assert (verdict == "refuses") == (process.returncode == 1), flags
                assert verdict not in ("refuses", "undecided") or process.stderr, flags
