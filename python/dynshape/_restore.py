"""Walks a loaded spec beside the examples, whose containers the shapes must have."""

from abc import ABC, abstractmethod
from typing import Any

from ._arguments import MODEL_HELP, Container, as_container, counted, is_tensor
from ._native import NodeKind, c, children_of, may_be_list, names_of
from ._registration import is_opaque, registration_help
from .findings import fault

NO_EXAMPLE = object()
TOP = "inputs"


class TreeRestorer(ABC):
    """Pairs the spec's tree with the examples. A subclass makes the shapes."""

    @abstractmethod
    def axis(self, axis: int) -> object: ...

    @abstractmethod
    def tensor(self, axes: list[object]) -> object: ...

    @abstractmethod
    def static(self, example: object, /) -> object: ...

    @abstractmethod
    def plain(self, items: list[object], names: list[str] | None) -> object:
        """A container for which there is no example."""

    @abstractmethod
    def rebuild(
        self, example: Any, container: Container, items: list[object], path: str, /
    ) -> object: ...

    def leaf(self, node: int, example: object, container: Container | None, path: str) -> object:
        count = c.dynshape_node_axis_count(node)
        axes = [self.axis(c.dynshape_node_axis(node, i)) for i in range(count)]
        if c.dynshape_node_kind_of(node) == NodeKind.INTEGER:
            return axes[0]
        if container is None:
            return self.tensor(axes)
        # An array of hints and nulls may be a list of non-tensors.
        if count != len(container.children) or not may_be_list(node):
            raise _mismatch(path, f"is not the tensor of rank {count} that the spec has")
        pairs = zip(axes, container.children, strict=True)
        items = [self.static(item) if axis is None else axis for axis, item in pairs]
        return self.rebuild(example, container, items, path)

    def tree(self, node: int, example: object, path: str) -> object:
        kind = c.dynshape_node_kind_of(node)
        if kind == NodeKind.NULL:
            return self.static(example)
        container = None if is_tensor(example) else as_container(example)
        if kind in (NodeKind.INTEGER, NodeKind.TENSOR):
            return self.leaf(node, example, container, path)
        children, names = children_of(node), names_of(node)
        if example is NO_EXAMPLE:
            items = [self.tree(child, NO_EXAMPLE, path) for child in children]
            return self.plain(items, names)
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
        items = [
            self.tree(child, item, f"{path}[{label!r}]")
            for child, item, label in zip(children, container.children, labels, strict=True)
        ]
        return self.rebuild(example, container, items, path)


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
