"""Calls into the C library, and frees what they return."""

import json
import os
import sys
import warnings
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from ctypes import byref, c_void_p, get_errno
from pathlib import Path
from typing import Any

from ._native import MAX_DOCUMENT_BYTES, Status, c, decode, each, encode
from .findings import DynshapeError, DynshapeWarning, Finding, fault

FilePath = str | os.PathLike[str]
Document = tuple[bytes, int, bytes | None]

# In place of the library's advice on writing a tensor in JSON.
_JSON_ADVICE = ("array of integers", "in plain digits")
TENSOR_HELP = "pass a tensor; check also takes a shape in its place, as in check(spec, ((2, 3),))"


def _outside_level() -> int:
    """The `stacklevel` of the first caller outside this package."""
    frame, level = sys._getframe(1), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    return level


def _convert(native: Any) -> Finding:
    """A position in JSON that was made here would mean nothing to the caller."""
    rule = native.rule.contents
    is_in_file = bool(native.file)
    way_out = decode(native.help) if native.help else None
    if way_out and not is_in_file and any(words in way_out for words in _JSON_ADVICE):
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

    def __init__(self, ignore: Iterable[str] = ()) -> None:
        super().__init__()
        self.ignored = tuple(strings(ignore))
        self.warnings: list[Finding] = []

    def __enter__(self) -> "Scope":
        if self.ignored:
            try:
                self.findings()  # refuses a prefix of no warning
            except BaseException:
                self.close()
                raise
        return self

    def kept(self, findings: Iterable[Finding]) -> list[Finding]:
        return [f for f in findings if f.severity == "error" or not f.rule.startswith(self.ignored)]

    def warn(self, findings: Iterable[Finding] | None = None, but: tuple[str, ...] = ()) -> None:
        """Issues these warnings, or those of the latest call."""
        for finding in self.kept(self.warnings if findings is None else findings):
            if not finding.rule.startswith(but):
                warnings.warn(str(finding), DynshapeWarning, stacklevel=_outside_level())

    def findings(self) -> c_void_p:
        native = self.make(c.dynshape_findings_free, c.dynshape_findings_new)
        for prefix in self.ignored:
            status = c.dynshape_findings_ignore(native, encode(prefix))
            if status == Status.MISUSE:
                raise fault("bad-option", f"ignore: {prefix!r} begins the name of no warning")
            require(status)
        return native

    def make(self, free: Callable[[c_void_p], None], function: Any, *arguments: object) -> c_void_p:
        """Calls a function whose last parameter receives its result."""
        result = c_void_p()
        require(function(*arguments, byref(result)))
        self.callback(free, result)
        return result

    def judge(self, call: Callable[[c_void_p], int]) -> None:
        """Gives `call` a list for findings, and raises them if there is an error."""
        with Scope() as brief:
            brief.ignored = self.ignored
            native = brief.findings()
            status = call(native)
            findings = [_convert(item.contents) for item in each(c.dynshape_findings_get, native)]
        if status == Status.INVALID or (status == Status.UNSUPPORTED and findings):
            raise DynshapeError(findings)
        require(status)
        self.warnings = findings

    def place(self, free: Callable[[c_void_p], None]) -> c_void_p:
        """Room for a result, which is freed with the scope."""
        result = c_void_p()
        self.callback(free, result)
        return result

    def read(self, free: Callable[[c_void_p], None], function: Any, *arguments: object) -> c_void_p:
        """Calls a function whose last parameters are the findings and its result."""
        result = self.place(free)
        self.judge(lambda findings: int(function(*arguments, findings, byref(result))))
        return result

    def decide(
        self, free: Callable[[c_void_p], None], function: Any, *arguments: object
    ) -> tuple[c_void_p, list[Finding]]:
        """As `read`, for a function that gives a result with its errors if the verdict is no."""
        result = self.place(free)
        try:
            self.judge(lambda findings: int(function(*arguments, findings, byref(result))))
        except DynshapeError as error:
            if not result:
                raise
            return result, error.findings
        return result, self.warnings

    def inputs(self, tree: object) -> c_void_p:
        return self.read(c.dynshape_inputs_free, c.dynshape_inputs_load, *json_document(tree))


def strings(items: Iterable[str]) -> list[str]:
    """A lone string is one item, not its letters."""
    return [items] if isinstance(items, str) else list(items)


def text_document(text: str | bytes, name: FilePath | None = None) -> Document:
    data = text.encode() if isinstance(text, str) else text
    return data, len(data), None if name is None else os.fsencode(name)


def json_document(value: object) -> Document:
    return text_document(json.dumps(value))


def document_of(source: Mapping[str, Any] | FilePath) -> Document:
    if isinstance(source, Mapping):
        return json_document(dict(source))
    with Path(source).open("rb") as file:
        return text_document(file.read(MAX_DOCUMENT_BYTES + 1), source)


def require(status: int) -> None:
    if status == Status.IO_ERROR:
        raise OSError(get_errno(), os.strerror(get_errno()))
    if status != Status.OK:
        message = decode(c.dynshape_status_message(status))
        raise MemoryError(message) if status == Status.NO_MEMORY else RuntimeError(message)
