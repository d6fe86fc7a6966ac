"""`dynshape.Spec`, whose quick check must agree with the full one."""

import contextlib
import copy
import pickle
import random
import subprocess
import sys
import weakref
from collections import OrderedDict
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

import dynshape as ds
from dynshape import _spec

MIXED = {
    "dynamic_shapes": {
        "x": ["n", "2*n + 1"],
        "k": "_DimHint.DYNAMIC(min=2, max=9)",
        "pads": ["_DimHint.DYNAMIC", None],
        "scalar": [],
        "nest": {"a": [["n"], None], "b": [None, None]},
        "any": None,
    },
    "dims": {"n": {"min": 1, "max": 8, "derived": ["2*n + 1"], "values": [1, 2, 8]}},
}
ODD = [None, True, -1, 0, 3, 2**64, 2.0, "ab", (), [], {}, [2], (2, 5), [[2]], {"a": 1}, object()]


@pytest.fixture
def decoder(repository):
    return ds.Spec(repository / "examples/decoder.json")


def request_of(batch, seq, past):
    cache = SimpleNamespace(shape=(batch, 8, past, 64))
    return {
        "ids": (batch, seq),
        "mask": [batch, past + seq],
        "kv": ((cache, cache), [cache, cache]),
        "use_cache": True,
    }


def test_a_path_a_dict_and_text_give_one_spec(decoder, repository):
    text = (repository / "examples/decoder.json").read_text()
    same = [ds.Spec(decoder.to_dict()), ds.Spec.from_json(text), ds.Spec.from_json(text.encode())]
    same += [pickle.loads(pickle.dumps(decoder)), copy.deepcopy(decoder), ds.Spec(decoder)]
    assert {*same} == {decoder}
    assert decoder != ds.Spec(MIXED)
    assert decoder.to_json() == text
    assert decoder.dims["seq"] == ds.RootDim(1, 512)


def test_faults_raise_with_their_place():
    with pytest.raises(ds.DynshapeError, match=r"a.json:2:\d+: error\[unknown-dim\]"):
        ds.Spec.from_json('{"dims": {},\n"dynamic_shapes": [["n"]]}', "a.json")


def test_it_never_changes(decoder):
    with pytest.raises(AttributeError):
        decoder.warnings = ()
    with pytest.raises(AttributeError):
        del decoder.warnings
    decoder.dims.clear()
    decoder.to_dict()["dims"].clear()
    assert list(decoder.dims) == ["batch", "past", "seq"]


def test_it_is_freed_once_with_its_last_reference(repository, monkeypatch):
    freed, free = [], _spec.c.dynshape_spec_free
    monkeypatch.setattr(_spec.c, "dynshape_spec_free", lambda p: (freed.append(p.value), free(p)))
    spec = ds.Spec(repository / "examples/decoder.json")
    spec.check(kwargs=request_of(2, 3, 4))
    address, alive = spec._as_parameter_.value, weakref.ref(spec)
    assert not freed
    del spec
    assert (alive(), freed) == (None, [address])


def test_a_fit_needs_no_findings(decoder, monkeypatch):
    monkeypatch.delattr(_spec, "check_fully")
    values, call = {"batch": 2, "past": 4, "seq": 3}, request_of(2, 3, 4)
    assert decoder.check(kwargs=call) == values
    assert decoder.check(tuple(call.values())) == values
    assert decoder.check(kwargs=OrderedDict(reversed(call.items()))) == values
    assert ds.check(decoder, (), call, model=lambda ids, mask, kv, use_cache: 0) == values  # noqa: ARG005


def test_a_refusal_has_its_findings(decoder):
    with pytest.raises(ds.DynshapeError) as caught:
        decoder.check(kwargs={**request_of(2, 3, 4), "mask": (2, 8)})
    assert [finding.pointer for finding in caught.value.findings] == ["/mask/1"]


def test_threads_share_a_spec(decoder):
    def serve(batch):
        for past in range(500):
            values = decoder.check(kwargs=request_of(batch, batch, past))
            assert values == {"batch": batch, "past": past, "seq": batch}

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(serve, range(1, 9)))


def mutated(value, generator):
    """With one part replaced, left out or added."""
    if not isinstance(value, dict | list) or not value or generator.random() < 0.15:
        nearby = value + generator.choice((-1, 1)) if type(value) is int else None
        shaped = SimpleNamespace(shape=(generator.randrange(3),) * generator.randrange(3))
        return generator.choice([nearby, shaped, generator.choice(ODD)])
    value, chance = copy.copy(value), generator.random()
    key = generator.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if chance < 0.05:
        del value[key]
    elif chance < 0.1:
        value = {**value, "extra": value[key]} if isinstance(value, dict) else [*value, value[key]]
    else:
        value[key] = mutated(value[key], generator)
    return value


def flattened(call):
    cache = {f"kv_{i}_{j}": call["kv"][i][j] for i in (0, 1) for j in (0, 1)}
    return {"ids": call["ids"], "mask": call["mask"], **cache}


def outcome(check):
    with contextlib.suppress(ds.DynshapeError):
        return check()
    return None


@pytest.mark.parametrize("name", ["decoder.json", "budget.json", None])
def test_the_quick_check_agrees_with_the_full_one(name, repository):
    source = repository / "examples" / name if name else MIXED
    spec, generator, verdicts = ds.Spec(source), random.Random(1), set()
    example = {"x": [2, 5], "k": 3, "pads": [4, 4], "scalar": [], "any": None}
    example["nest"] = {"a": [[2], None], "b": [3, 3]}
    inputs = None if name else example
    calls = ds.sample(spec, 100, inputs=inputs) + ds.sample(spec, 50, invalid=True, inputs=inputs)
    sound = calls[:100] + [flattened(call) for call in calls[:100] if "kv" in call]
    calls += sound + [mutated(generator.choice(sound), generator) for _ in range(1500)]
    for call in (call for call in calls if isinstance(call, dict)):
        full = outcome(lambda call=call: ds.check(source, kwargs=call))
        assert outcome(lambda call=call: spec.check(kwargs=call)) == full, call
        verdicts.add(full is None)
    assert verdicts == {True, False}


def test_an_unregistered_class_is_named(decoder):
    class Cache:
        pass

    with pytest.raises(ds.DynshapeError, match="Cache is not registered as a pytree node"):
        decoder.check(kwargs={**request_of(2, 3, 4), "kv": Cache()})


def test_only_dump_and_load_import_torch(repository):
    script = """
import sys
class Guard:
    def find_spec(self, name, *_):
        assert name.split(".")[0] not in ("torch", "sympy", "numpy"), name
sys.meta_path.insert(0, Guard())
import dynshape
spec = dynshape.import_spec("examples/pairs.pt2")
spec.check(kwargs=dynshape.sample(spec)[0])
dynshape.verify("examples/pairs.pt2", spec)
dynshape.emit(spec, "python")
"""
    subprocess.run([sys.executable, "-c", script], cwd=repository, check=True)


def test_flat_names_are_quick_once_seen(decoder, monkeypatch):
    def flat(past):
        cache = {f"kv_{i}_{j}": (2, 8, past, 64) for i in (1, 0) for j in (0, 1)}
        return {**cache, "ids": (2, 3), "mask": (2, past + 3)}

    assert decoder.check(kwargs=flat(4))["past"] == 4
    with pytest.raises(ds.DynshapeError, match="kv_1_0"):
        decoder.check(kwargs={**flat(4), "kv_1_0": (2, 8, 5, 64)})
    monkeypatch.delattr(_spec, "check_fully")
    assert decoder.check(kwargs=flat(9)) == {"batch": 2, "past": 9, "seq": 3}
