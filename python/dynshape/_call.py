"""Calls into the C library, and frees what they return."""

import json
import os
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from ctypes import byref, c_void_p
from pathlib import Path
from typing import Any

from ._native import MAX_DOCUMENT_BYTES, Status, c, decode
from .findings import DynshapeError, Finding

SpecSource = Mapping[str, Any] | str | os.PathLike[str]

# In place of the library's advice on writing a tensor in JSON.
TENSOR_HELP = "pass a tensor; check also takes a shape in its place, as in check(spec, ((2, 3),))"


def _convert(native: Any) -> Finding:
    """A position in JSON that was made here would mean nothing to the caller."""
    rule = native.rule.contents
    is_in_file = bool(native.file)
    way_out = decode(native.help) if native.help else None
    if way_out and not is_in_file and "array of integers" in way_out:
        way_out = TENSOR_HELP
    return Finding(
        rule=decode(rule.name),
        severity="warning" if rule.severity else "error",
        message=decode(native.message),
        help=way_out,
        pointer=decode(native.pointer),
        file=os.fsdecode(native.file) if is_in_file else None,
        line=native.line if is_in_file else None,
        column=native.column if is_in_file else None,
    )


class Scope(ExitStack):
    """Owns the C objects of one public function, and holds the warnings of the latest call."""

    def __init__(self) -> None:
        super().__init__()
        self.warnings: list[Finding] = []

    def make(self, free: Callable[[c_void_p], None], function: Any, *arguments: object) -> c_void_p:
        """Calls a function whose last parameter receives its result."""
        result = c_void_p()
        _require(function(*arguments, byref(result)))
        self.callback(free, result)
        return result

    def judge(self, call: Callable[[c_void_p], int]) -> None:
        """Gives `call` a list for findings, and raises them if there is an error."""
        native = self.make(c.dynshape_findings_free, c.dynshape_findings_new)
        status = call(native)
        count = c.dynshape_findings_count(native) if status <= Status.INVALID else 0
        findings = [_convert(c.dynshape_findings_get(native, i).contents) for i in range(count)]
        if status == Status.INVALID:
            raise DynshapeError(findings)
        _require(status)
        self.warnings = findings

    def read(self, free: Callable[[c_void_p], None], function: Any, *arguments: object) -> c_void_p:
        """Calls a function whose last parameters are the findings and its result."""
        result = c_void_p()
        self.callback(free, result)
        self.judge(lambda findings: int(function(*arguments, findings, byref(result))))
        return result

    def spec(self, source: SpecSource) -> c_void_p:
        if isinstance(source, Mapping):
            document = json_document(dict(source))
        else:
            with Path(source).open("rb") as file:
                text = file.read(MAX_DOCUMENT_BYTES + 1)
            document = text, len(text), os.fsencode(source)
        return self.read(c.dynshape_spec_free, c.dynshape_spec_load, *document)

    def inputs(self, tree: object) -> c_void_p:
        return self.read(c.dynshape_inputs_free, c.dynshape_inputs_load, *json_document(tree))


def json_document(value: object) -> tuple[bytes, int, bytes | None]:
    text = json.dumps(value).encode()
    return text, len(text), None


def _require(status: int) -> None:
    if status != Status.OK:
        message = decode(c.dynshape_status_message(status))
        raise MemoryError(message) if status == Status.NO_MEMORY else RuntimeError(message)
