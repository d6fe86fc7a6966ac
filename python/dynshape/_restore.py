"""Turns a loaded spec into torch.export's `dynamic_shapes`."""

from collections.abc import Collection, Iterator
from ctypes import c_void_p
from typing import Any

from ._arguments import MODEL_HELP, Container, as_container, is_tensor
from ._native import UNBOUNDED, AxisKind, NodeKind, c, decode
from .findings import fault

NO_EXAMPLE = object()


def children_of(node: int) -> list[int]:
    return [c.dynshape_node_child(node, i) for i in range(c.dynshape_node_child_count(node))]


def names_of(node: int) -> list[str] | None:
    if c.dynshape_node_kind_of(node) != NodeKind.DICT:
        return None
    return [decode(c.dynshape_node_name(child)) for child in children_of(node)]


def dim_names(spec: c_void_p) -> list[str]:
    return [decode(c.dynshape_dim_name(spec, i)) for i in range(c.dynshape_dim_count(spec))]


def _bounds(native: Any) -> dict[str, Any]:
    return {"min": native.min or None, "max": None if native.max == UNBOUNDED else native.max}


def _static(example: object) -> object:
    """torch.export wants a None for each leaf, not one for a whole container."""
    container = None if is_tensor(example) else as_container(example)
    return container.rebuild(list(map(_static, container.children))) if container else None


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


class Restorer:
    def __init__(self, spec: c_void_p, reserved: Collection[str]) -> None:
        from torch.export import Dim

        self.spec = spec
        self.dim_type = Dim
        self.roots = [
            Dim(name, **_bounds(c.dynshape_dim_range(spec, index)))
            for index, name in enumerate(_usable_names(dim_names(spec), reserved))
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

    def leaf(self, node: int, container: Container | None, path: str) -> object:
        count = c.dynshape_node_axis_count(node)
        axes = [self.axis(c.dynshape_node_axis(node, i)) for i in range(count)]
        if c.dynshape_node_kind_of(node) == NodeKind.INTEGER:
            return axes[0]
        if container is None:
            return axes
        # An array of hints and nulls may be a list of non-tensors.
        if count != len(container.children):
            raise _mismatch(path)
        pairs = zip(axes, container.children, strict=True)
        return container.rebuild([_static(item) if axis is None else axis for axis, item in pairs])

    def tree(self, node: int, example: object, path: str) -> object:
        kind = c.dynshape_node_kind_of(node)
        if kind == NodeKind.NULL:
            return _static(example)
        container = None if is_tensor(example) else as_container(example)
        if kind in (NodeKind.INTEGER, NodeKind.TENSOR):
            return self.leaf(node, container, path)
        children, names = children_of(node), names_of(node)
        if example is NO_EXAMPLE:
            items = [self.tree(child, NO_EXAMPLE, path) for child in children]
            return items if names is None else dict(zip(names, items, strict=True))
        if container is None or len(children) != len(container.children):
            raise _mismatch(path)
        labels: list[Any] = container.keys or list(range(len(children)))
        if names is not None and container.keys is not None:
            by_name = dict(zip(names, children, strict=True))
            if by_name.keys() != set(container.keys):
                raise _mismatch(path)
            children = [by_name[key] for key in container.keys]
        return container.rebuild(
            [
                self.tree(child, item, f"{path}[{label!r}]")
                for child, item, label in zip(children, container.children, labels, strict=True)
            ]
        )


def _mismatch(path: str) -> Exception:
    return fault(
        "structure-mismatch",
        f"{path} does not have the structure that the spec gives it",
        f"if the spec lists its arguments in another order than the model, {MODEL_HELP}",
    )
