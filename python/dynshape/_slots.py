"""The quick yes of `Spec.check`: shapes go to `dynshape_fits` by slot, with no JSON.

Whatever is refused here, or is of an unusual form, is left to `dynshape_check`.
"""

import struct
from collections.abc import Callable
from ctypes import Array, addressof, c_int64, sizeof
from itertools import chain
from numbers import Number
from typing import Any

from ._arguments import as_container
from ._native import UNBOUND, NodeKind, c, children_of, dim_names, each, find_slot, names_of
from ._structs import Shape

# Appends the shapes in a value, in order of slot. False if the value has another structure.
Gatherer = Callable[[Any, list[Any]], bool]
_SEQUENCES = (tuple, list)
_MOST_FLAT_ORDERS = 64


def _gather_nothing(_value: object, _shapes: list[Any]) -> bool:
    return True


def _gather_integer(value: object, shapes: list[Any]) -> bool:
    shapes.append((value,))
    return True


def _gather_tensor(value: object, shapes: list[Any]) -> bool:
    shapes.append(getattr(value, "shape", value))
    return True


def _gather_scalar(value: object, shapes: list[Any]) -> bool:
    """A NumPy number has the shape (), and is no tensor."""
    return not isinstance(value, Number) and _gather_tensor(value, shapes)


def _children(value: Any, names: list[str] | None) -> Any:
    """The items of a container in the spec's order, or None."""
    if type(value) is not dict:
        container = None if hasattr(value, "shape") else as_container(value)
        if container is None or container.keys is None:
            return container.children if container and names is None else None
        value = dict(zip(container.keys, container.children, strict=True))
    if names is None or len(value) != len(names):
        return None
    try:
        return [value[name] for name in names]
    except KeyError:
        return None


def _gatherer(node: int) -> Gatherer:
    kind = c.dynshape_node_kind_of(node)
    if kind == NodeKind.TENSOR:
        return _gather_tensor if c.dynshape_node_axis_count(node) else _gather_scalar
    if kind not in (NodeKind.LIST, NodeKind.DICT):
        return _gather_integer if kind == NodeKind.INTEGER else _gather_nothing
    names = names_of(node)
    parts = [_gatherer(child) for child in children_of(node)]
    holds_only_tensors = set(parts) == {_gather_tensor}

    def gather(value: Any, shapes: list[Any]) -> bool:
        items = value if names is None and type(value) in _SEQUENCES else _children(value, names)
        if items is None or len(items) != len(parts):
            return False
        if holds_only_tensors:  # spares a cache a call for each
            for item in items:
                shapes.append(getattr(item, "shape", item))
            return True
        for part, item in zip(parts, items, strict=True):  # noqa: SIM110 (all() is slower)
            if not part(item, shapes):
                return False
        return True

    return gather


class Slots:
    """Holds no reference to its spec, which would put off the freeing of both."""

    def __init__(self, spec: object) -> None:
        tree = c.dynshape_spec_tree(spec)
        self.names = names_of(tree)
        self.dims = dim_names(spec)
        self.gather = _gatherer(tree)
        leaves = list(each(c.dynshape_slot_node, spec))
        self.slot_count = len(leaves)
        self.filled = {
            slot: _gatherer(leaf)
            for slot, leaf in enumerate(leaves)
            if c.dynshape_node_kind_of(leaf) != NodeKind.NULL
        }
        self.ranks = [c.dynshape_node_axis_count(leaves[slot]) for slot in self.filled]
        self.layout = struct.Struct(f"{sum(self.ranks)}q")
        self.flat_orders: dict[tuple[str, ...], list[str]] = {}
        # A call takes buffers off this list for itself, so threads never share any.
        self.idle: list[tuple[Array[c_int64], Array[Shape], Array[c_int64]]] = []

    def _buffers(self) -> tuple[Array[c_int64], Array[Shape], Array[c_int64]]:
        try:
            return self.idle.pop()
        except IndexError:
            sizes, shapes = (c_int64 * sum(self.ranks))(), (Shape * self.slot_count)()
            address = addressof(sizes)
            for slot, rank in zip(self.filled, self.ranks, strict=True):
                shapes[slot] = Shape(address, rank)
                address += rank * sizeof(c_int64)
            return sizes, shapes, (c_int64 * len(self.dims))()

    def learn_flat_names(self, spec: object, names: tuple[str, ...]) -> None:
        """Takes the names of a call that `dynshape_check` has accepted."""
        by_slot = {find_slot(spec, str(name)): name for name in names}
        is_whole = len(by_slot) == len(names) and by_slot.keys() >= self.filled.keys()
        if is_whole and None not in by_slot and len(self.flat_orders) < _MOST_FLAT_ORDERS:
            self.flat_orders[names] = [by_slot[slot] for slot in self.filled]

    def _shapes(self, arguments: Any) -> list[Any] | None:
        shapes: list[Any] = []
        is_named = self.flat_orders and isinstance(arguments, dict)
        if is_named and (order := self.flat_orders.get(tuple(arguments))):
            for gather, name in zip(self.filled.values(), order, strict=True):
                if not gather(arguments[name], shapes):
                    return None
            return shapes
        return shapes if self.gather(arguments, shapes) else None

    def fit(self, spec: object, arguments: object) -> dict[str, int] | None:
        """The value of each dim if the arguments surely fit."""
        shapes = self._shapes(arguments)
        if shapes is None or not all(issubclass(t, _SEQUENCES) for t in set(map(type, shapes))):
            return None
        if list(map(len, shapes)) != self.ranks:
            return None
        flat = list(chain.from_iterable(shapes))
        if not set(map(type, flat)) <= {int}:
            return None
        buffers = sizes, native_shapes, values = self._buffers()
        try:
            self.layout.pack_into(sizes, 0, *flat)
            if not c.dynshape_fits(spec, native_shapes, values):
                return None
            return {dim: n for dim, n in zip(self.dims, values, strict=True) if n != UNBOUND}
        except struct.error:  # a size past 64 bits
            return None
        finally:
            self.idle.append(buffers)
