"""The registry of operators."""

import itertools
import json
from collections.abc import Iterable, Mapping, Sequence
from ctypes import POINTER, byref, c_char_p, cast
from dataclasses import dataclass
from typing import Any, Literal, get_args

from . import _structs
from ._call import Scope
from ._native import c, decode, decode_optional, each, encode
from ._options import Rules, rules_of, size, string_array
from .findings import Finding

# In the order of dynshape_op_verdict.
OpVerdict = Literal["undecided", "accepts", "refuses", "conditional"]


@dataclass(frozen=True)
class Operator:
    name: str
    signature: str
    inputs: list[str]
    weights: list[str]
    outputs: list[str]
    quantized_forms: list[str]
    bias: str | None
    quantizable: bool
    simulated: bool
    quantized: bool


@dataclass(frozen=True)
class OpResult:
    """True only if the verdict is "accepts". "conditional" needs both lists of conditions."""

    verdict: OpVerdict
    shapes: list[list[int | str | None] | None]
    conditions: list[str]
    undecided_unless: list[str]
    unread: list[str]
    findings: list[Finding]

    def __bool__(self) -> bool:
        return self.verdict == "accepts"


def _listed(native: Any) -> list[str]:
    items = (native[index] for index in itertools.count())
    return [decode(item) for item in itertools.takewhile(lambda item: item is not None, items)]


def ops(*, ops: Rules | None = None) -> dict[str, str]:
    """The family of each operator that has a rule, by name."""
    with Scope() as scope:
        rules, family = rules_of(scope, ops), c_char_p()
        names = each(lambda index: c.dynshape_op_name(rules, index, byref(family)))
        return {decode(name): decode(family.value or b"") for name in names}


def find_op(name: str, *, ops: Rules | None = None) -> Operator:
    """`name` may also be a layer's, such as "Conv2D"."""
    with Scope() as scope:
        handle = scope.read(
            c.dynshape_op_free, c.dynshape_op_find, rules_of(scope, ops), encode(name)
        )
        native = cast(handle, POINTER(_structs.Op)).contents
        return Operator(
            decode(native.name),
            decode(native.signature),
            _listed(native.inputs),
            _listed(native.weights),
            _listed(native.outputs),
            _listed(native.quantized_forms),
            decode_optional(native.bias),
            native.quantizable,
            native.simulated,
            native.quantized,
        )


def _shape_text(shape: Any) -> str:
    if isinstance(shape, str):
        return shape
    return ",".join(map(str, getattr(shape, "shape", shape))) or "scalar"


def apply_op(
    name: str,
    shapes: Mapping[str, Sequence[int | str] | Any],
    attributes: Mapping[str, object] | None = None,
    *,
    opset: int | None = None,
    output_count: int | None = None,
    ops: Rules | None = None,
    ignore: Iterable[str] = (),
) -> OpResult:
    """Applies an operator's rule to shapes such as `{"X": ("n", 3, "2*h")}`.

    `attributes` also takes the values of an input. A refusal is a result.
    """
    arguments = _structs.OpArguments(
        shapes=string_array(f"{key}={_shape_text(shape)}" for key, shape in shapes.items()),
        attributes=string_array(
            f"{key}={json.dumps(value)}" for key, value in (attributes or {}).items()
        ),
        opset=size(opset or 0, "opset"),
        output_count=size(output_count or 0, "output_count"),
    )
    with Scope(ignore) as scope:
        call = c.dynshape_op_apply, rules_of(scope, ops), encode(name), byref(arguments)
        handle, findings = scope.decide(c.dynshape_op_result_free, *call)
        native = cast(handle, POINTER(_structs.OpResult)).contents
        return OpResult(
            get_args(OpVerdict)[native.verdict],
            [json.loads(shape) for shape in _listed(native.shapes)],
            _listed(native.conditions),
            _listed(native.undecided_unless),
            _listed(native.unread),
            findings,
        )
