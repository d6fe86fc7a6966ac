"""The commands that need only a spec."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ._arguments import arguments_of
from ._call import Scope
from ._spec import Spec, SpecSource, check_fully
from .findings import DynshapeError, Finding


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
