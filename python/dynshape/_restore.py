"""Turns a loaded spec into torch.export's `dynamic_shapes`."""

from collections.abc import Collection, Iterator
from typing import Any

from ._arguments import MODEL_HELP, Container, as_container, counted, is_tensor
from ._native import UNBOUNDED, AxisKind, NodeKind, c, children_of, dim_names, may_be_list, names_of
from ._registration import is_opaque, registration_help
from .findings import fault

NO_EXAMPLE = object()
TOP = "inputs"
GREATEST_SIZE = 2**63 - 2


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


class Restorer:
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

    def leaf(self, node: int, container: Container | None, path: str) -> object:
        count = c.dynshape_node_axis_count(node)
        axes = [self.axis(c.dynshape_node_axis(node, i)) for i in range(count)]
        if c.dynshape_node_kind_of(node) == NodeKind.INTEGER:
            return axes[0]
        if container is None:
            return axes
        # An array of hints and nulls may be a list of non-tensors.
        if count != len(container.children) or not may_be_list(node):
            raise _mismatch(path, f"is not the tensor of rank {count} that the spec has")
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
        if is_opaque(example):
            raise fault(
                "structure-mismatch",
                f"{path} is of type {type(example).__name__}, "
                f"but the spec has {counted(len(children), 'item')} there",
                registration_help(example),
            )
        if container is None:
            raise _mismatch(
                path,
                f"is of type {type(example).__name__}, "
                f"but the spec has {counted(len(children), 'item')} there",
            )
        labels: list[Any] = container.keys or list(range(len(container.children)))
        if names is not None and container.keys is not None:
            by_name = dict(zip(names, children, strict=True))
            if by_name.keys() != set(container.keys):
                raise _mismatch(path, _key_difference(container.keys, names))
            children = [by_name[key] for key in container.keys]
        elif len(children) != len(labels):
            raise _mismatch(
                path, f"has {counted(len(labels), 'item')}, but the spec has {len(children)}"
            )
        return container.rebuild(
            [
                self.tree(child, item, f"{path}[{label!r}]")
                for child, item, label in zip(children, container.children, labels, strict=True)
            ]
        )


def _key_difference(given: list[str], wanted: list[str]) -> str:
    if stray := [key for key in given if key not in wanted]:
        return f"has {', '.join(map(repr, stray))}, which the spec lacks"
    return f"lacks {', '.join(repr(key) for key in wanted if key not in given)} of the spec"


def _mismatch(path: str, difference: str) -> Exception:
    """Arguments in the wrong order show only below the top."""
    if path == TOP:
        return fault("structure-mismatch", f"the call {difference}")
    way_out = f"if the spec lists its arguments in another order than the model, {MODEL_HELP}"
    return fault(
        "structure-mismatch",
        f"{path} {difference}",
        way_out,
    )
