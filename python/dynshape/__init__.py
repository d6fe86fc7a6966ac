"""Dump, load and validate the dynamic-shape spec of an exported model.

Parsing, rules and solving are the C library's. Wherever a function takes a spec, that is a dict or
the path of a JSON file. Only `dump` and `load` import PyTorch.
"""

import ctypes
import itertools
import json
import re
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from ._arguments import bind, by_position, describe, name_in_order, require_tuple
from ._call import Scope, SpecSource, json_document
from ._draft import arguments_for, make_draft, plain_shapes
from ._native import CHECK_TRACING, UNBOUND, NodeKind, c, decode, names_of
from ._restore import NO_EXAMPLE, TOP, Restorer, dim_names
from .findings import DynshapeError, DynshapeWarning, Finding

__all__ = [
    "Change",
    "Difference",
    "DynshapeError",
    "DynshapeWarning",
    "Finding",
    "check",
    "diff",
    "dump",
    "lint",
    "load",
]
__version__ = decode(c.dynshape_version())

Verdict = Literal["compatible", "undecided", "breaking"]
_VERDICTS: tuple[Verdict, ...] = ("compatible", "undecided", "breaking")


@dataclass(frozen=True)
class Change:
    verdict: Verdict
    path: str
    message: str


@dataclass(frozen=True)
class Difference:
    """`counterexample` is an inputs document that the old spec accepts and the new one refuses."""

    verdict: Verdict
    changes: list[Change]
    counterexample: Any


def _warn(findings: Sequence[Finding]) -> None:
    """Leaves out what concerns only PyTorch's own loader, would come with every call, or doubts an
    order that came from the model's signature."""
    for finding in findings:
        if not finding.rule.startswith(("torch-", "unchecked-axis", "matched-by-position")):
            warnings.warn(str(finding), DynshapeWarning, stacklevel=3)


def _dropped(findings: Sequence[Finding]) -> list[Finding]:
    """The limits on the inputs that no `Dim` can state, at the places where loading noted them."""
    return [
        replace(
            finding,
            rule="lossy-conversion",
            message=f"PyTorch drops the spec's {key}, and takes every size within the ranges",
            help="run `check` on requests to keep enforcing them",
        )
        for finding in findings
        for key in ("values", "constraints")
        if finding.rule == "torch-extension"
        and re.fullmatch(f"(/dims/[^/]+)?/{key}", finding.pointer)
    ]


def _arguments_of(
    spec: ctypes.c_void_p, args: Sequence[Any], kwargs: Mapping[str, Any], model: object
) -> dict[str, Any] | tuple[Any, ...]:
    """By name if the spec or the model has names, else by position."""
    require_tuple(args)
    tree = c.dynshape_spec_tree(spec)
    names = names_of(tree)
    if model is not None:
        return bind(model, args, kwargs, names)
    if c.dynshape_node_kind_of(tree) == NodeKind.NULL:
        return (*args, *kwargs.values())
    return by_position(args, kwargs) if names is None else name_in_order(names, args, kwargs)


def dump(
    dynamic_shapes: object,
    args: Sequence[Any],
    kwargs: Mapping[str, Any] | None = None,
    *,
    model: object = None,
) -> dict[str, Any]:
    """The spec for what `torch.export.export` takes as `dynamic_shapes`, `args` and `kwargs`.

    Shapes and arguments are matched by name, never by the order of a dict. `model` gives the names
    of positional arguments. The example must fit the shapes.
    """
    require_tuple(args)
    shapes = plain_shapes(dynamic_shapes, args, kwargs or {}, model)
    arguments = arguments_for(shapes, args, kwargs or {}, model)
    draft = json_document(make_draft(shapes, arguments))
    with Scope() as scope:
        example = scope.inputs(describe(arguments, is_top=True))
        spec = scope.read(c.dynshape_spec_free, c.dynshape_complete_draft, *draft, example, 0)
        _warn(scope.warnings)
        text = scope.make(c.dynshape_free, c.dynshape_spec_dump, spec)
        return dict(json.loads(ctypes.string_at(text)))


def load(
    spec: SpecSource,
    args: Sequence[Any] | None = None,
    kwargs: Mapping[str, Any] | None = None,
    *,
    model: object = None,
) -> Any:
    """What `torch.export.export` takes as `dynamic_shapes`. Nothing in the spec is evaluated.

    The examples restore tuples and other pytree types; without them every array is a list. With no
    `model`, positional examples take the spec's names in order; with one, the result is by name. A
    sum becomes `Dim.DYNAMIC`, and a name that sympy reserves gains an underscore. The spec's
    `outputs` are validated, and have no part in the result. Nor has an `opt`. PyTorch cannot hold
    `values` or `constraints`, so each warns.
    """
    with Scope() as scope:
        loaded = scope.spec(spec)
        reserved = {
            finding.pointer.removeprefix("/dims/")
            for finding in scope.warnings
            if finding.rule == "torch-reserved-name"
        }
        _warn(_dropped(scope.warnings))
        has_examples = args is not None or kwargs is not None
        examples = (
            _arguments_of(loaded, () if args is None else args, kwargs or {}, model)
            if has_examples
            else NO_EXAMPLE
        )
        tree = c.dynshape_spec_tree(loaded)
        if c.dynshape_node_kind_of(tree) == NodeKind.NULL:
            return None
        shapes = Restorer(loaded, reserved).tree(tree, examples, TOP)
        return tuple(shapes) if isinstance(shapes, list) else shapes


def lint(spec: SpecSource) -> list[Finding]:
    """Every error and warning. Findings are the result here, so none is raised."""
    with Scope() as scope:
        try:
            scope.spec(spec)
        except DynshapeError as error:
            return error.findings
        return scope.warnings


def check(
    spec: SpecSource,
    args: Sequence[Any] = (),
    kwargs: Mapping[str, Any] | None = None,
    *,
    model: object = None,
    tracing: bool = False,
) -> dict[str, int]:
    """The value of each dim in this call. Raises `DynshapeError` if the arguments do not fit.

    A tensor is anything with a `shape`, such as a NumPy array, or the shape itself, such as
    `(2, 3)`. With no `model`, positional arguments take the spec's names in order. `tracing` warns
    of sizes that export would fix.
    """
    with Scope() as scope:
        loaded = scope.spec(spec)
        arguments = _arguments_of(loaded, args, kwargs or {}, model)
        inputs = scope.inputs(describe(arguments, c.dynshape_spec_tree(loaded), is_top=True))
        names = dim_names(loaded)
        values = (ctypes.c_int64 * len(names))()
        flags = CHECK_TRACING if tracing else 0
        scope.judge(lambda findings: int(c.dynshape_check(loaded, inputs, flags, findings, values)))
        _warn(scope.warnings)
        return {name: value for name, value in zip(names, values, strict=True) if value != UNBOUND}


def diff(old: SpecSource, new: SpecSource) -> Difference:
    """Whether `new` accepts all that `old` did. Only an unsound spec raises."""
    with Scope() as scope:
        specs = scope.spec(old), scope.spec(new)
        native = scope.make(c.dynshape_difference_free, c.dynshape_diff, *specs)
        pointers = (c.dynshape_difference_change(native, i) for i in itertools.count())
        changes = [
            Change(_VERDICTS[change.verdict], decode(change.path), decode(change.message))
            for change in (pointer.contents for pointer in itertools.takewhile(bool, pointers))
        ]
        counterexample = c.dynshape_difference_counterexample(native)
        return Difference(
            _VERDICTS[c.dynshape_difference_verdict(native)],
            changes,
            json.loads(counterexample) if counterexample else None,
        )
