"""The commands that need only a spec."""

import json
from collections.abc import Iterable, Mapping, Sequence
from ctypes import byref, c_char_p, string_at
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ._arguments import arguments_of
from ._call import FilePath, Scope, require, text_document
from ._native import SAMPLE_INVALID, c, decode
from ._options import Inputs, example_of, existing, name_fields, size
from ._spec import Spec, SpecSource, check_fully, make_spec
from ._structs import SampleOptions
from .findings import DynshapeError, Finding


@dataclass(frozen=True)
class Refinement:
    """`changes` is prose, a line for each dim that changed."""

    spec: Spec
    changes: list[str]


def lint(spec: SpecSource, *, ignore: Iterable[str] = ()) -> list[Finding]:
    """Every error and warning. Findings are the result here, so none is raised."""
    with Scope(ignore) as scope:
        try:
            return scope.kept(Spec(spec.to_dict() if isinstance(spec, Spec) else spec).warnings)
        except DynshapeError as error:
            return scope.kept(error.findings)


def fmt(spec: SpecSource) -> str:
    """The spec's JSON in the canonical layout."""
    return Spec(spec).to_json()


def check(
    spec: SpecSource,
    args: Sequence[Any] = (),
    kwargs: Mapping[str, Any] | None = None,
    *,
    model: object = None,
    tracing: bool = False,
    ignore: Iterable[str] = (),
) -> dict[str, int]:
    """The value of each dim in this call. Raises `DynshapeError` if the arguments do not fit.

    A tensor is anything with a `shape`, such as a NumPy array, or the shape itself, such as
    `(2, 3)`. With no `model`, positional arguments take the spec's names in order. `tracing` warns
    of sizes that export would fix.
    """
    if isinstance(spec, Spec):
        return spec.check(args, kwargs, model=model, tracing=tracing, ignore=ignore)
    loaded = Spec(spec)
    return check_fully(loaded, arguments_of(loaded, args, kwargs or {}, model), tracing, ignore)


def sample(
    spec: SpecSource,
    count: int | None = None,
    *,
    seed: int = 0,
    invalid: bool = False,
    inputs: Inputs | None = None,
    model: FilePath | None = None,
    names: Iterable[str] | None = None,
    ignore: Iterable[str] = (),
) -> list[Any]:
    """Inputs documents that fit, or with `invalid` near misses that do not.

    The boundary samples come first, and with no `count` are all. With the path of an exported
    `model`, each is a flat dict under the names of its inputs.
    """
    loaded = Spec(spec)
    with Scope(ignore) as scope:
        options = SampleOptions(
            flags=SAMPLE_INVALID if invalid else 0,
            seed=size(seed, "seed"),
            example=example_of(scope, inputs),
            model_path=None if model is None else existing(model),
            **name_fields(names),
        )
        sampler = scope.read(
            c.dynshape_sampler_free, c.dynshape_sampler_new, loaded, byref(options)
        )
        scope.warn()
        count = c.dynshape_sampler_boundary_count(sampler) if count is None else count
        text, samples = c_char_p(), []
        for _ in range(size(count, "count")):
            require(c.dynshape_sampler_next(sampler, byref(text)))
            samples.append(json.loads(text.value or b""))
        return samples


def refine(
    spec: SpecSource, log: FilePath | bytes | BaseException, *, ignore: Iterable[str] = ()
) -> Refinement:
    """Applies the "Suggested fixes" of a failed export: its exception, or a log's path or bytes."""
    if isinstance(log, BaseException | bytes):
        document = text_document(log if isinstance(log, bytes) else str(log))
    else:
        document = text_document(Path(log).read_bytes(), log)
    with Scope(ignore) as scope:
        changes = scope.place(c.dynshape_free)
        refined = make_spec(scope, c.dynshape_refine, Spec(spec), *document, after=[byref(changes)])
        scope.warn()
        return Refinement(refined, decode(string_at(changes)).splitlines())
