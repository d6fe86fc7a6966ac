"""The commands that follow a spec through a model's graph."""

import json
from collections.abc import Iterable
from ctypes import POINTER, byref, c_size_t, c_void_p, cast, pointer, string_at
from dataclasses import dataclass
from typing import Any, Literal, get_args

from . import _structs
from ._call import FilePath, Scope
from ._native import c, decode, decode_optional, each
from ._options import (
    Inputs,
    Ranges,
    Rules,
    choice,
    example_of,
    existing,
    name_fields,
    rules_of,
    with_ranges,
)
from ._spec import Spec, SpecSource, make_spec
from .findings import Finding

# Each in the order of its enum in C.
ProofVerdict = Literal["undecided", "holds", "fails"]
Form = Literal["table", "json", "dot", "tensorboard"]


@dataclass(frozen=True)
class Proof:
    """True only if the verdict is "holds".

    `counterexample` is an inputs document that fits the spec and breaks the model, first at the
    layer `node_name`. `outputs` has the shape of each in the spec's dims, with None for unknown.
    """

    verdict: ProofVerdict
    summary: str
    counterexample: Any
    node_name: str | None
    node_op: str | None
    outputs: dict[str, list[int | str | None] | None]
    findings: list[Finding]

    def __bool__(self) -> bool:
        return self.verdict == "holds"


@dataclass(frozen=True)
class Inference:
    """True only if the proof of `spec` holds. `changes` is prose, a line for each."""

    spec: Spec
    proof: Proof
    changes: list[str]

    def __bool__(self) -> bool:
        return bool(self.proof)


class _Subject:
    """A model, and the spec and the options with which to follow it."""

    def __init__(
        self,
        scope: Scope,
        path: FilePath,
        spec: SpecSource | None,
        dim: Ranges | None,
        names: Iterable[str] | None,
        ops: Rules | None,
    ) -> None:
        self.options = _structs.VerifyOptions(ops=rules_of(scope, ops), **name_fields(names))
        self.model = scope.read(c.dynshape_model_free, c.dynshape_model_open, existing(path), None)
        self.warnings = scope.warnings
        whole = make_spec(scope, c.dynshape_model_spec, self.model) if spec is None else Spec(spec)
        self.spec = with_ranges(scope, whole, dim)


def _proof(handle: c_void_p, findings: list[Finding]) -> Proof:
    native = cast(handle, POINTER(_structs.Proof)).contents
    outputs = (output.contents for output in each(c.dynshape_proof_output, handle))
    return Proof(
        get_args(ProofVerdict)[native.verdict],
        decode(native.summary),
        json.loads(native.counterexample or "null"),
        decode_optional(native.node_name),
        decode_optional(native.node_op),
        {decode(output.name): json.loads(output.shape) for output in outputs},
        findings,
    )


def verify(
    model: FilePath,
    spec: SpecSource | None = None,
    *,
    dim: Ranges | None = None,
    names: Iterable[str] | None = None,
    ops: Rules | None = None,
    ignore: Iterable[str] = (),
) -> Proof:
    """Whether an .onnx or a .pt2 runs at every shape of `spec`, or of what it declares.

    A model that fails is a result. Only a file or an option that cannot be used raises.
    """
    with Scope(ignore) as scope:
        subject = _Subject(scope, model, spec, dim, names, ops)
        arguments = subject.model, subject.spec, byref(subject.options)
        proof, findings = scope.decide(c.dynshape_proof_free, c.dynshape_verify, *arguments)
        return _proof(proof, subject.warnings + findings)


def infer(
    model: FilePath,
    spec: SpecSource | None = None,
    *,
    dim: Ranges | None = None,
    inputs: Inputs | None = None,
    names: Iterable[str] | None = None,
    ops: Rules | None = None,
    ignore: Iterable[str] = (),
) -> Inference:
    """Narrows `spec`, or what the model declares, to shapes that run, `inputs` among them."""
    with Scope(ignore) as scope:
        subject = _Subject(scope, model, spec, dim, names, ops)
        options = _structs.InferOptions(
            verify=pointer(subject.options), example=example_of(scope, inputs)
        )
        proof, changes = scope.place(c.dynshape_proof_free), scope.place(c.dynshape_free)
        arguments = subject.model, subject.spec, byref(options)
        inferred = make_spec(
            scope, c.dynshape_infer, *arguments, after=[byref(proof), byref(changes)]
        )
        findings = subject.warnings + scope.warnings
        scope.warn(findings)
        return Inference(inferred, _proof(proof, findings), decode(string_at(changes)).splitlines())


def graph(
    model: FilePath,
    spec: SpecSource | None = None,
    *,
    to: Form = "table",
    all_layers: bool = False,
    dim: Ranges | None = None,
    names: Iterable[str] | None = None,
    ops: Rules | None = None,
    ignore: Iterable[str] = (),
) -> Any:
    """The model's layers with their shapes: text, a dict for "json", bytes for "tensorboard".

    A model that fails is drawn too, and each finding of its proof is issued as a warning.
    """
    form = choice(to, get_args(Form), "to")
    with Scope(ignore) as scope:
        subject = _Subject(scope, model, spec, dim, names, ops)
        options = _structs.DrawOptions(verify=pointer(subject.options), shows_all=all_layers)
        native, length = scope.place(c.dynshape_free), c_size_t()
        arguments = subject.model, subject.spec, form, byref(options)
        scope.judge(
            lambda findings: int(
                c.dynshape_draw(*arguments, findings, byref(native), byref(length))
            )
        )
        scope.warn(subject.warnings + scope.warnings)
        drawing = string_at(native, length.value)
    if to == "tensorboard":
        return drawing
    return json.loads(drawing) if to == "json" else drawing.decode()
