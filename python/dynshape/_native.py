"""The C library's functions and structs. DYNSHAPE_LIBRARY names a build other than the wheel's."""

import ctypes
import itertools
import os
from collections.abc import Callable, Iterator
from ctypes import POINTER, c_bool, c_char_p, c_int, c_int64, c_size_t, c_uint, c_void_p
from enum import IntEnum
from pathlib import Path
from typing import Any

UNBOUNDED = -1
UNBOUND = -1
CHECK_TRACING = 1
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


class Range(ctypes.Structure):
    _fields_ = (("min", c_int64), ("max", c_int64))


class Term(ctypes.Structure):
    _fields_ = (("coefficient", c_int64), ("dim", c_size_t))


class Shape(ctypes.Structure):
    _fields_ = (("sizes", c_void_p), ("rank", c_size_t))


# The structs below are only ever lent, so each declares just its leading fields.
class Rule(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("severity", c_int))


class Finding(ctypes.Structure):
    _fields_ = (
        ("rule", POINTER(Rule)),
        ("message", c_char_p),
        ("help", c_char_p),
        ("file", c_char_p),
        ("pointer", c_char_p),
        ("line", c_size_t),
        ("column", c_size_t),
    )


class Change(ctypes.Structure):
    _fields_ = (("verdict", c_int), ("path", c_char_p), ("message", c_char_p))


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
