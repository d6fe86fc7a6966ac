"""Comparing two specs."""

import json
from dataclasses import dataclass
from typing import Any, Literal

from ._call import Scope
from ._native import c, decode, each
from ._spec import Spec, SpecSource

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


def diff(old: SpecSource, new: SpecSource) -> Difference:
    """Whether `new` accepts all that `old` did. Only an unsound spec raises."""
    with Scope() as scope:
        specs = Spec(old), Spec(new)
        native = scope.make(c.dynshape_difference_free, c.dynshape_diff, *specs)
        pointers = each(c.dynshape_difference_change, native)
        changes = [
            Change(_VERDICTS[change.verdict], decode(change.path), decode(change.message))
            for change in (pointer.contents for pointer in pointers)
        ]
        counterexample = c.dynshape_difference_counterexample(native)
        return Difference(
            _VERDICTS[c.dynshape_difference_verdict(native)],
            changes,
            json.loads(counterexample) if counterexample else None,
        )
