"""The C library's functions. DYNSHAPE_LIBRARY names a build other than the wheel's."""

import ctypes
import itertools
import os
from collections.abc import Callable, Iterator
from ctypes import POINTER, c_bool, c_char_p, c_int, c_int64, c_size_t, c_uint, c_void_p
from enum import IntEnum
from pathlib import Path
from typing import Any

from ._structs import Change, Finding, ModelOutput, Range, Rule, Term

UNBOUNDED = -1
UNBOUND = -1
CHECK_TRACING = 1
SAMPLE_INVALID = 1
MAX_DOCUMENT_BYTES = 64 << 20


class Status(IntEnum):
    OK = 0
    INVALID = 1
    NO_MEMORY = 2
    MISUSE = 3
    IO_ERROR = 4
    UNSUPPORTED = 5


class NodeKind(IntEnum):
    NULL = 0
    INTEGER = 1
    TENSOR = 2
    LIST = 3
    DICT = 4


class AxisKind(IntEnum):
    SIZE = 0
    EXPRESSION = 1
    STATIC = 2
    AUTO = 3
    DYNAMIC = 4
    NULL = 5


_HANDLE = c_void_p
_RESULT = POINTER(c_void_p)
_DOCUMENT = (c_char_p, c_size_t, c_char_p)

# The result's type, then the parameters'.
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "version": (c_char_p,),
    "status_message": (c_char_p, c_int),
    "free": (None, _HANDLE),
    "findings_new": (c_int, _RESULT),
    "findings_free": (None, _HANDLE),
    "findings_ignore": (c_int, _HANDLE, c_char_p),
    "findings_count": (c_size_t, _HANDLE),
    "findings_get": (POINTER(Finding), _HANDLE, c_size_t),
    "spec_load": (c_int, *_DOCUMENT, _HANDLE, _RESULT),
    "spec_dump": (c_int, _HANDLE, _RESULT),
    "spec_free": (None, _HANDLE),
    "spec_tree": (_HANDLE, _HANDLE),
    "dim_count": (c_size_t, _HANDLE),
    "dim_name": (c_char_p, _HANDLE, c_size_t),
    "dim_range": (Range, _HANDLE, c_size_t),
    "dim_values": (POINTER(c_int64), _HANDLE, c_size_t, POINTER(c_size_t)),
    "dim_opt": (c_bool, _HANDLE, c_size_t, POINTER(c_int64)),
    "constraint_text": (c_char_p, _HANDLE, c_size_t),
    "slot_count": (c_size_t, _HANDLE),
    "slot_node": (_HANDLE, _HANDLE, c_size_t),
    "slot_find": (c_bool, _HANDLE, c_char_p, POINTER(c_size_t)),
    "fits": (c_bool, _HANDLE, _HANDLE, _HANDLE),
    "node_kind_of": (c_int, _HANDLE),
    "node_name": (c_char_p, _HANDLE),
    "node_child_count": (c_size_t, _HANDLE),
    "node_child": (_HANDLE, _HANDLE, c_size_t),
    "node_axis_count": (c_size_t, _HANDLE),
    "node_axis": (_HANDLE, _HANDLE, c_size_t),
    "axis_kind_of": (c_int, _HANDLE),
    "axis_text": (c_char_p, _HANDLE),
    "axis_range": (Range, _HANDLE, _HANDLE),
    "axis_constant": (c_int64, _HANDLE),
    "axis_term": (POINTER(Term), _HANDLE, c_size_t),
    "inputs_load": (c_int, *_DOCUMENT, _HANDLE, _RESULT),
    "inputs_free": (None, _HANDLE),
    "check": (c_int, _HANDLE, _HANDLE, c_uint, _HANDLE, POINTER(c_int64)),
    "complete_draft": (c_int, *_DOCUMENT, _HANDLE, c_uint, _HANDLE, _RESULT),
    "diff": (c_int, _HANDLE, _HANDLE, _RESULT),
    "difference_free": (None, _HANDLE),
    "difference_verdict": (c_int, _HANDLE),
    "difference_change": (POINTER(Change), _HANDLE, c_size_t),
    "difference_counterexample": (c_char_p, _HANDLE),
    "rule_get": (POINTER(Rule), c_size_t),
    "spec_outputs": (_HANDLE, _HANDLE),
    "node_path": (c_int, _HANDLE, _RESULT),
    "axis_effective_range": (Range, _HANDLE, _HANDLE),
    "spec_with_ranges": (c_int, _HANDLE, _HANDLE, c_size_t, _HANDLE, _RESULT),
    "sampler_new": (c_int, _HANDLE, _HANDLE, _HANDLE, _RESULT),
    "sampler_free": (None, _HANDLE),
    "sampler_boundary_count": (c_size_t, _HANDLE),
    "sampler_next": (c_int, _HANDLE, POINTER(c_char_p)),
    "refine": (c_int, _HANDLE, *_DOCUMENT, _HANDLE, _RESULT, _RESULT),
    "import": (c_int, c_char_p, _HANDLE, _HANDLE, _RESULT),
    "emit": (c_int, _HANDLE, c_int, _HANDLE, _HANDLE, _RESULT),
    "model_open": (c_int, c_char_p, c_char_p, _HANDLE, _RESULT),
    "model_free": (None, _HANDLE),
    "model_spec": (c_int, _HANDLE, _HANDLE, _RESULT),
    "verify": (c_int, _HANDLE, _HANDLE, _HANDLE, _HANDLE, _RESULT),
    "proof_free": (None, _HANDLE),
    "proof_output": (POINTER(ModelOutput), _HANDLE, c_size_t),
    "infer": (c_int, _HANDLE, _HANDLE, _HANDLE, _HANDLE, _RESULT, _RESULT, _RESULT),
    "draw": (c_int, _HANDLE, _HANDLE, c_int, _HANDLE, _HANDLE, _RESULT, POINTER(c_size_t)),
    "traffic_new": (c_int, _RESULT),
    "traffic_free": (None, _HANDLE),
    "traffic_add": (c_int, _HANDLE, _HANDLE, c_size_t, _HANDLE),
    "traffic_spec": (c_int, _HANDLE, _HANDLE, _RESULT),
    "ops_load": (c_int, *_DOCUMENT, _HANDLE, _RESULT),
    "ops_free": (None, _HANDLE),
    "op_name": (c_char_p, _HANDLE, c_size_t, POINTER(c_char_p)),
    "op_find": (c_int, _HANDLE, c_char_p, _HANDLE, _RESULT),
    "op_free": (None, _HANDLE),
    "op_apply": (c_int, _HANDLE, c_char_p, _HANDLE, _HANDLE, _RESULT),
    "op_result_free": (None, _HANDLE),
}


def _open_library() -> ctypes.CDLL:
    path = os.environ.get("DYNSHAPE_LIBRARY") or str(Path(__file__).with_name("libdynshape.so"))
    try:
        library = ctypes.CDLL(path, use_errno=True)
    except OSError as error:
        raise ImportError(
            f"dynshape cannot load its C library: {error}. It needs the system's cJSON "
            "(Debian: libcjson1)."
        ) from error
    for name, (result, *parameters) in _SIGNATURES.items():
        function = getattr(library, f"dynshape_{name}")
        function.restype = result
        function.argtypes = parameters
    return library


c = _open_library()


def decode(text: bytes) -> str:
    """The library holds U+0000 as two bytes."""
    return text.replace(b"\xc0\x80", b"\0").decode()


def decode_optional(text: bytes | None) -> str | None:
    return None if text is None else decode(text)


def encode(text: str) -> bytes:
    return text.encode().replace(b"\0", b"\xc0\x80")


def each(getter: Callable[..., Any], *owner: object) -> Iterator[Any]:
    """The items of a getter that gives NULL past the last."""
    return itertools.takewhile(bool, (getter(*owner, i) for i in itertools.count()))


def dim_names(spec: object) -> list[str]:
    return [decode(name) for name in each(c.dynshape_dim_name, spec)]


def find_slot(spec: object, name: str) -> int | None:
    slot = c_size_t()
    return slot.value if c.dynshape_slot_find(spec, encode(name), ctypes.byref(slot)) else None


def children_of(node: int) -> list[int]:
    return [c.dynshape_node_child(node, i) for i in range(c.dynshape_node_child_count(node))]


def names_of(node: int) -> list[str] | None:
    if c.dynshape_node_kind_of(node) != NodeKind.DICT:
        return None
    return [decode(c.dynshape_node_name(child)) for child in children_of(node)]


def may_be_list(leaf: int) -> bool:
    """Whether a tensor has only hints and nulls: the same JSON is a list of non-tensors."""
    axes = (c.dynshape_node_axis(leaf, i) for i in range(c.dynshape_node_axis_count(leaf)))
    return not {*map(c.dynshape_axis_kind_of, axes)} & {AxisKind.SIZE, AxisKind.EXPRESSION}
