"""Turns a loaded spec into `Dim`s in the examples' containers."""

from collections.abc import Collection, Iterator
from typing import Any

from ._arguments import Container, as_container, is_tensor
from ._native import UNBOUNDED, AxisKind, c, children_of, dim_names
from ._restore import TreeRestorer

GREATEST_SIZE = 2**63 - 2


def _bounds(native: Any) -> dict[str, Any]:
    return {"min": native.min or None, "max": None if native.max == UNBOUNDED else native.max}


def _usable_names(names: list[str], reserved: Collection[str]) -> Iterator[str]:
    """PyTorch hands a dim's name to sympy, which would take a reserved one for something else."""
    taken = set(names)
    for index, name in enumerate(names):
        usable = name
        if name in reserved:
            usable = f"{name}_" if name.isascii() else f"dim{index}"
            while usable in taken:
                usable += "_"
            taken.add(usable)
        yield usable


def _terms(node: int) -> Iterator[tuple[int, int, int]]:
    """The root, coefficient and constant of each axis that has one root."""
    for child in children_of(node):
        yield from _terms(child)
    for index in range(c.dynshape_node_axis_count(node)):
        axis = c.dynshape_node_axis(node, index)
        if (term := c.dynshape_axis_term(axis, 0)) and not c.dynshape_axis_term(axis, 1):
            yield term.contents.dim, term.contents.coefficient, c.dynshape_axis_constant(axis)


def _root_bounds(spec: object) -> list[dict[str, Any]]:
    """PyTorch raises KeyError: 'max' on n - 1 beside another axis of an unbounded n, so that n
    gets the greatest max at which its derived dims fit."""
    bounds = [_bounds(c.dynshape_dim_range(spec, i)) for i in range(c.dynshape_dim_count(spec))]
    terms = set(_terms(c.dynshape_spec_tree(spec)))
    capped = {root for root, a, b in terms if a == 1 and b < 0 and bounds[root]["max"] is None}
    for root, a, b in terms:
        if root in capped:
            bounds[root]["max"] = min(
                bounds[root]["max"] or GREATEST_SIZE, (GREATEST_SIZE - b) // a
            )
    return bounds


class DimRestorer(TreeRestorer):
    def __init__(self, spec: object, reserved: Collection[str]) -> None:
        from torch.export import Dim

        self.spec = spec
        self.dim_type = Dim
        names = _usable_names(dim_names(spec), reserved)
        self.roots = [
            Dim(name, **bounds) for name, bounds in zip(names, _root_bounds(spec), strict=True)
        ]
        self.derived: dict[tuple[int, int, int], Any] = {}

    def expression(self, axis: int) -> object:
        if c.dynshape_axis_term(axis, 1):
            return self.dim_type.DYNAMIC
        term = c.dynshape_axis_term(axis, 0).contents
        key = index, a, b = term.dim, term.coefficient, c.dynshape_axis_constant(axis)
        if key not in self.derived:
            scaled = self.roots[index] if a == 1 else a * self.roots[index]
            self.derived[key] = scaled + b if b else scaled
        return self.derived[key]

    def axis(self, axis: int) -> object:
        kind = AxisKind(c.dynshape_axis_kind_of(axis))
        if kind == AxisKind.SIZE:
            return c.dynshape_axis_constant(axis)
        if kind == AxisKind.EXPRESSION:
            return self.expression(axis)
        if kind == AxisKind.NULL:
            return None
        hint = getattr(self.dim_type, kind.name)
        bounds = _bounds(c.dynshape_axis_range(self.spec, axis))
        return hint if bounds == {"min": None, "max": None} else hint(**bounds)

    def tensor(self, axes: list[object]) -> object:
        return axes

    def static(self, example: object) -> object:
        """torch.export wants a None for each leaf, not one for a whole container."""
        container = None if is_tensor(example) else as_container(example)
        return container.rebuild(list(map(self.static, container.children))) if container else None

    def plain(self, items: list[object], names: list[str] | None) -> object:
        return items if names is None else dict(zip(names, items, strict=True))

    def rebuild(
        self, _example: Any, container: Container, items: list[object], _path: str
    ) -> object:
        return container.rebuild(items)
