"""What a spec says, and what a rule means."""

import difflib
from ctypes import string_at
from dataclasses import dataclass
from typing import Literal, overload

from ._call import Scope
from ._native import UNBOUNDED, AxisKind, NodeKind, c, decode, decode_optional, each
from ._spec import RootDim, Spec, SpecSource
from .findings import fault


@dataclass(frozen=True)
class Axis:
    """`size` is as in the spec. `min` and `max` are within its constraints."""

    size: int | str | None
    min: int
    max: int | None


@dataclass(frozen=True)
class Leaf:
    """An integer has one axis, and a null, of which the spec says nothing, has none."""

    path: str
    kind: Literal["null", "integer", "tensor"]
    axes: list[Axis]


@dataclass(frozen=True)
class Table:
    inputs: list[Leaf]
    outputs: list[Leaf]
    dims: dict[str, RootDim]
    constraints: list[str]


@dataclass(frozen=True)
class Rule:
    """`dynshape COMMAND` draws the rule if the file "example" holds `bad`, and not for `good`."""

    name: str
    severity: Literal["error", "warning"]
    summary: str
    explanation: str
    fix: str | None
    command: str
    spec: str | None
    bad: str
    good: str


def _axis(spec: Spec, axis: int) -> Axis:
    bounds, kind = c.dynshape_axis_effective_range(spec, axis), c.dynshape_axis_kind_of(axis)
    size: int | str | None = None
    if kind == AxisKind.SIZE:
        size = c.dynshape_axis_constant(axis)
    elif kind != AxisKind.NULL:
        size = decode(c.dynshape_axis_text(axis))
    return Axis(size, bounds.min, None if bounds.max == UNBOUNDED else bounds.max)


def _leaves(spec: Spec, node: int) -> list[Leaf]:
    kind = c.dynshape_node_kind_of(node)
    if kind in (NodeKind.LIST, NodeKind.DICT):
        return [
            leaf for child in each(c.dynshape_node_child, node) for leaf in _leaves(spec, child)
        ]
    with Scope() as scope:
        path = decode(string_at(scope.make(c.dynshape_free, c.dynshape_node_path, node)))
    axes = [_axis(spec, axis) for axis in each(c.dynshape_node_axis, node)]
    return [Leaf(path, ("null", "integer", "tensor")[kind], axes)]


def show(spec: SpecSource) -> Table:
    """The spec's inputs, outputs, dims and constraints, as data."""
    loaded = Spec(spec)
    outputs = c.dynshape_spec_outputs(loaded)
    return Table(
        _leaves(loaded, c.dynshape_spec_tree(loaded)),
        _leaves(loaded, outputs) if outputs else [],
        loaded.dims,
        loaded.constraints,
    )


@overload
def explain(rule: str) -> Rule: ...
@overload
def explain(rule: None = None) -> list[Rule]: ...
def explain(rule: str | None = None) -> Rule | list[Rule]:
    """Why a rule exists, with a bad and a good example; or every rule."""
    rules = {
        decode(native.name): Rule(
            decode(native.name),
            "warning" if native.severity else "error",
            decode(native.summary),
            decode(native.explanation),
            decode_optional(native.fix),
            decode(native.command),
            decode_optional(native.spec),
            # An example of a file that is not UTF-8 is not UTF-8.
            native.bad.decode(errors="surrogateescape"),
            decode(native.good),
        )
        for native in (pointer.contents for pointer in each(c.dynshape_rule_get))
    }
    if rule is None:
        return list(rules.values())
    if rule not in rules:
        close = difflib.get_close_matches(rule, rules, 1)
        way_out = f"did you mean {close[0]!r}?" if close else "explain() gives them all"
        raise fault("bad-option", f"there is no rule {rule!r}", way_out)
    return rules[rule]
