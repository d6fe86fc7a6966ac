"""The options that several commands share, in the C library's forms."""

import operator
import os
from collections.abc import Iterable, Mapping, Sequence
from ctypes import Array, c_char_p, c_void_p
from pathlib import Path
from typing import Any

from ._arguments import as_container, is_integer, is_tensor
from ._call import FilePath, Scope, document_of, strings
from ._native import UNBOUNDED, c, encode
from ._spec import Spec, make_spec
from ._structs import Range, RangeSetting
from .findings import fault

# An inputs document or its path. A tensor may stand for its shape.
Inputs = Mapping[str, Any] | Sequence[Any] | FilePath
# A size pins a dim; a pair is its min and its max, which may be None.
Ranges = Mapping[str, int | tuple[int, int | None]]
Rules = Mapping[str, Any] | FilePath


def size(value: Any, option: str) -> int:
    """ctypes would wrap a number that is too large."""
    if not is_integer(value) or not 0 <= value < 2**63:
        raise fault("bad-option", f"{option} takes an integer from 0 to 2^63-1, not {value!r}")
    return operator.index(value)


def choice(value: str, choices: Sequence[str], option: str) -> int:
    if value not in choices:
        raise fault("bad-option", f"{option} takes one of {', '.join(choices)}, not {value!r}")
    return choices.index(value)


def string_array(items: Iterable[str]) -> Array[c_char_p]:
    """It ends in NULL."""
    encoded = [encode(item) for item in items]
    return (c_char_p * (len(encoded) + 1))(*encoded)


def name_fields(names: Iterable[str] | None) -> dict[str, object]:
    if names is None:
        return {}
    array = string_array(strings(names))
    return {"names": array, "name_count": len(array) - 1}


def existing(path: FilePath) -> bytes:
    """Raises the OSError that names the file."""
    Path(path).stat()
    return os.fsencode(path)


def shapes_in(value: Any) -> object:
    """The inputs document with a shape for each tensor."""
    if is_tensor(value):
        return [int(length) for length in value.shape]
    container = as_container(value)
    if container is None:
        return int(value) if is_integer(value) else None
    children = list(map(shapes_in, container.children))
    return children if container.keys is None else dict(zip(container.keys, children, strict=True))


def example_of(scope: Scope, inputs: Inputs | None) -> c_void_p | None:
    if isinstance(inputs, str | os.PathLike):
        return scope.read(c.dynshape_inputs_free, c.dynshape_inputs_load, *document_of(inputs))
    return None if inputs is None else scope.inputs(shapes_in(inputs))


def rules_of(scope: Scope, ops: Rules | None) -> c_void_p | None:
    if ops is None:
        return None
    rules = scope.read(c.dynshape_ops_free, c.dynshape_ops_load, *document_of(ops))
    scope.warn()
    return rules


def _setting(name: str, bounds: int | tuple[int, int | None]) -> RangeSetting:
    option = f"dim[{name!r}]"
    low, high = bounds if isinstance(bounds, tuple | list) and len(bounds) == 2 else (bounds,) * 2
    return RangeSetting(
        encode(name), Range(size(low, option), UNBOUNDED if high is None else size(high, option))
    )


def with_ranges(scope: Scope, spec: Spec, dim: Ranges | None) -> Spec:
    if not dim:
        return spec
    settings = [_setting(*item) for item in dim.items()]
    array = (RangeSetting * len(settings))(*settings)
    copy = make_spec(scope, c.dynshape_spec_with_ranges, spec, array, len(settings))
    scope.warn()
    return copy
