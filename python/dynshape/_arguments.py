"""The arguments of a call, as trees. PyTorch is used only if the caller has imported it."""

import inspect
import numbers
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .findings import fault

MODEL_HELP = "pass model=, whose signature names the arguments"


@dataclass(frozen=True)
class Container:
    """One level of a pytree."""

    children: list[Any]
    keys: list[str] | None  # None if the children go by position
    # Puts other children in the form that torch.export takes for the shapes of this container.
    rebuild: Callable[[list[Any]], Any]


def is_tensor(value: object) -> bool:
    return isinstance(getattr(value, "shape", None), tuple) and not isinstance(
        value, numbers.Number
    )


def is_integer(value: object) -> bool:
    return isinstance(value, numbers.Integral) and not isinstance(value, bool)


def _keys_in(context: object, count: int) -> list[str] | None:
    """Reads a pytree context as `dynshape import` does. A dataclass has two lists of fields: those
    with a value, and those that are None."""
    if isinstance(context, list) and len(context) == 2 and isinstance(context[0], list):
        context = context[0]
    if isinstance(context, list) and len(context) == count:
        return [str(key) for key in context]
    return None


def _registered_container(value: object) -> Container | None:
    pytree = sys.modules.get("torch.utils._pytree")
    node_type = pytree._get_node_type(value) if pytree else None
    if not pytree or node_type not in pytree.SUPPORTED_NODES:
        return None
    node = pytree.SUPPORTED_NODES[node_type]
    children, context = node.flatten_fn(value)
    keys = _keys_in(list(value) if isinstance(value, dict) else context, len(children))
    if node_type in pytree.BUILTIN_TYPES:
        return Container(list(children), keys, lambda items: node.unflatten_fn(items, context))
    return Container(list(children), keys, list)


def as_container(value: object) -> Container | None:
    if registered := _registered_container(value):
        return registered
    if isinstance(value, Mapping):
        keys = [str(key) for key in value]
        return Container(
            list(value.values()), keys, lambda items: dict(zip(value, items, strict=True))
        )
    if isinstance(value, list | tuple):
        return Container(list(value), None, list if isinstance(value, list) else tuple)
    return None


def describe(value: Any, *, is_top: bool = False) -> object:
    """The value as it stands in an inputs document."""
    if is_tensor(value):
        return [int(size) for size in value.shape]
    container = as_container(value)
    if container is None:
        return int(value) if is_integer(value) else None
    children = [describe(child) for child in container.children]
    if container.keys is not None:
        return dict(zip(container.keys, children, strict=True))
    # A list of integers would read as a shape.
    is_shape = not is_top and all(isinstance(child, int) for child in children)
    return [None] * len(children) if is_shape else children


def bind(
    model: Any, args: Sequence[Any], kwargs: Mapping[str, Any], names: Collection[str] | None
) -> dict[str, Any]:
    """The arguments by name, in the order of the model's signature, as torch.export sees them.

    `names` are those of the shapes, or None if these go by position. What the model gathers in
    `**kwargs` is one argument if the shapes have it so, and else one for each keyword.
    """
    try:
        signature = inspect.signature(getattr(model, "forward", model))
        bound = dict(signature.bind(*args, **kwargs).arguments)
    except TypeError as error:
        raise fault("structure-mismatch", f"the model does not take these: {error}") from None
    for name, parameter in signature.parameters.items():
        if parameter.kind == parameter.VAR_KEYWORD and names is not None and name not in names:
            bound.update(bound.pop(name, {}))
    return bound


def by_position(args: Sequence[Any], kwargs: Mapping[str, Any]) -> tuple[Any, ...]:
    """The arguments in a row, unless their order would be that of a dict."""
    if len(kwargs) > 1:
        raise unnamed_arguments()
    return (*args, *kwargs.values())


def unnamed_arguments() -> Exception:
    return fault(
        "structure-mismatch", "there is no telling which shape is for which argument", MODEL_HELP
    )


def name_in_order(
    names: Sequence[str], args: Sequence[Any], kwargs: Mapping[str, Any]
) -> dict[str, Any]:
    """Gives the positional arguments the first of the names that no keyword takes."""
    free = [name for name in names if name not in kwargs]
    if len(args) > len(free):
        raise fault(
            "structure-mismatch",
            f"{len(args) + len(kwargs)} arguments were given, but the spec has {len(names)}",
            f"if the model takes *args, {MODEL_HELP}",
        )
    return {**dict(zip(free, args, strict=False)), **kwargs}


def require_tuple(args: object) -> None:
    if not isinstance(args, tuple | list):
        raise TypeError(f"args is a tuple of arguments, not {type(args).__name__}: write (x,)")
