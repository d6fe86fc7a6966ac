"""A spec from the requests that a model has been given."""

import os
from collections.abc import Iterable, Iterator
from ctypes import c_void_p
from dataclasses import replace
from pathlib import Path
from typing import Any

from ._call import Document, FilePath, Scope, json_document, text_document
from ._native import c
from ._options import Ranges, shapes_in, with_ranges
from ._spec import Spec, make_spec
from .findings import DynshapeError, Finding, fault


def _documents(log: FilePath | Iterable[Any]) -> Iterator[tuple[int, Document]]:
    if isinstance(log, str | os.PathLike):
        with Path(log).open("rb") as file:
            for number, line in enumerate(file, 1):
                if line.strip():
                    yield number, text_document(line.rstrip(), log)
    else:
        yield from enumerate((json_document(shapes_in(request)) for request in log), 1)


def _placed(finding: Finding, number: int) -> Finding:
    if finding.line:
        return replace(finding, line=number)
    return replace(finding, message=f"request {number}: {finding.message}")


def _add(traffic: c_void_p, number: int, document: Document) -> None:
    with Scope() as scope:
        try:
            request = scope.read(c.dynshape_inputs_free, c.dynshape_inputs_load, *document)
            scope.judge(lambda found: int(c.dynshape_traffic_add(traffic, request, number, found)))
        except DynshapeError as error:
            raise DynshapeError(_placed(finding, number) for finding in error.findings) from None


def infer_log(
    log: FilePath | Iterable[Any], *, dim: Ranges | None = None, ignore: Iterable[str] = ()
) -> Spec:
    """The simplest tight spec that accepts every request. The first faulty one raises.

    `log` is the path of a JSON Lines file, or inputs documents, in which tensors may stand.
    """
    with Scope(ignore) as scope:
        traffic = scope.make(c.dynshape_traffic_free, c.dynshape_traffic_new)
        number = 0
        for number, document in _documents(log):
            _add(traffic, number, document)
        if not number:
            raise fault("bad-option", "the log is empty, so there is nothing to infer from")
        spec = make_spec(scope, c.dynshape_traffic_spec, traffic)
        scope.warn()
        return with_ranges(scope, spec, dim)
