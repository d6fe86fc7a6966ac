"""Turns torch.export's `dynamic_shapes` into a draft, which the C library completes."""

from collections.abc import Mapping, Sequence
from typing import Any

from ._arguments import (
    MODEL_HELP,
    Container,
    as_container,
    bind,
    by_position,
    is_integer,
    is_tensor,
    name_in_order,
    unnamed_arguments,
)
from .findings import fault


def plain_shapes(
    dynamic_shapes: object, args: Sequence[Any], kwargs: Mapping[str, Any], model: object
) -> object:
    """Brings the other things that torch.export takes as `dynamic_shapes` to a tree or None."""
    from torch.export import AdditionalInputs, ShapesCollection

    if isinstance(dynamic_shapes, AdditionalInputs | ShapesCollection):
        if model is None:
            kind = type(dynamic_shapes).__name__
            raise fault("structure-mismatch", f"{kind} gives no shapes without a model", MODEL_HELP)
        bind(model, args, kwargs, None)  # a bad call draws a finding, not PyTorch's TypeError
        return dynamic_shapes.dynamic_shapes(model, tuple(args), dict(kwargs))
    is_empty = isinstance(dynamic_shapes, Mapping | list | tuple) and not dynamic_shapes
    return None if is_empty else dynamic_shapes


def arguments_for(
    dynamic_shapes: object, args: Sequence[Any], kwargs: Mapping[str, Any], model: object
) -> dict[str, Any] | tuple[Any, ...]:
    """Names the arguments if that can be done without relying on the order of any dict."""
    if model is not None:
        names = dynamic_shapes if isinstance(dynamic_shapes, Mapping) else None
        return bind(model, args, kwargs, () if dynamic_shapes is None else names)
    if isinstance(dynamic_shapes, Mapping):
        free = [name for name in dynamic_shapes if name not in kwargs]
        if not args or len(args) == len(free) == 1:
            return name_in_order(free, args, kwargs)
        raise unnamed_arguments()
    if dynamic_shapes is None and kwargs and not args:
        return dict(kwargs)
    return by_position(args, kwargs)


def _range(bounds: Mapping[str, int | None]) -> str:
    return f"{bounds['min']}..{'' if bounds['max'] is None else bounds['max']}"


class Drafter:
    def __init__(self) -> None:
        self.dims: dict[str, dict[str, Any]] = {}
        self.takes_any_text = False  # else only sums, which no Dim can be

    def declare(self, root: Any) -> None:
        # Where there is no bound, PyTorch has an infinity of its own.
        bounds = {"min": int(root.min), "max": int(root.max) if is_integer(root.max) else None}
        first = self.dims.setdefault(root.__name__, bounds)
        if first != bounds:
            raise fault(
                "duplicate-key",
                f"the dim {root.__name__!r} has two ranges, {_range(first)} and {_range(bounds)}",
                "give the two different names, or use one Dim for both",
            )

    def axis(self, axis: Any) -> object:
        from torch.export.dynamic_shapes import Dim, _DimHint, _StaticDim

        if isinstance(axis, _DimHint):
            bounds = ((name, getattr(axis, name)) for name in ("min", "max"))
            written = ", ".join(f"{name}={bound}" for name, bound in bounds if is_integer(bound))
            return f"_DimHint.{axis.type.name}" + (f"({written})" if written else "")
        if isinstance(axis, _StaticDim):
            return axis.value
        if isinstance(axis, Dim):
            self.declare(getattr(axis, "root", axis))
            return axis.__name__
        if axis is None or (isinstance(axis, str) and (self.takes_any_text or "+" in axis)):
            return axis
        if is_integer(axis):
            return int(axis)
        raise fault(
            "bad-axis",
            f"{axis!r} is not an axis",
            'write a Dim, a hint, a size, None or a sum such as "past + seq" for each',
        )

    def leaf(self, shape: Any) -> object:
        """Whatever does not fit the example is kept in form, for the C library to name."""
        if isinstance(shape, Mapping):
            return {str(key): self.leaf(axis) for key, axis in shape.items()}
        if isinstance(shape, list | tuple):
            return [self.leaf(axis) for axis in shape]
        return self.axis(shape)

    def by_position(self, shapes: list[Any], container: Container) -> object:
        if len(shapes) != len(container.children):
            return self.leaf(shapes)
        drafts = [self.tree(*pair) for pair in zip(shapes, container.children, strict=True)]
        return drafts if container.keys is None else dict(zip(container.keys, drafts, strict=True))

    def tree(self, shapes: Any, example: object, *, is_top: bool = False) -> object:
        if is_integer(example) and is_integer(shapes):
            return None
        container = None if is_tensor(example) else as_container(example)
        given = as_container(shapes)
        if container is None or given is None:
            return self.leaf(shapes)
        if given.keys is None:
            # A plain dict has no order that a list of shapes could follow.
            is_plain_dict = type(example) is dict and not is_top
            return (
                self.leaf(shapes) if is_plain_dict else self.by_position(given.children, container)
            )
        examples = dict(zip(container.keys or [], container.children, strict=False))
        return {
            key: self.tree(shape, examples.get(key))
            for key, shape in zip(given.keys, given.children, strict=True)
        }

    def outputs(self, shapes: object) -> object:
        self.takes_any_text = True
        return self.leaf(shapes)

    def state(self, key: str, by_dim: Mapping[Any, object]) -> None:
        """Gives dims their `values` or their `opt`."""
        for dim, value in by_dim.items():
            name = getattr(dim, "__name__", dim)
            if name not in self.dims:
                raise fault(
                    "bad-option",
                    f"{key}: the shapes have no root dim {name!r}",
                    f"they have {', '.join(self.dims) or 'none'}",
                )
            self.dims[name][key] = value
