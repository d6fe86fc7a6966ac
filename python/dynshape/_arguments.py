"""The arguments of a call, as trees. PyTorch is used only if the caller has imported it."""

import inspect
import numbers
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ._native import NodeKind, c, children_of, find_slot, may_be_list, names_of
from .findings import fault

MODEL_HELP = "pass model=, whose signature names the arguments"


@dataclass(frozen=True)
class Container:
    """One level of a pytree."""

    children: list[Any]
    keys: list[str] | None  # None if the children go by position
    # Puts other children in the form that torch.export takes for the shapes of this container.
    rebuild: Callable[[list[Any]], Any]


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def is_tensor(value: object) -> bool:
    shape = getattr(value, "shape", None)
    return isinstance(shape, tuple | list) and not isinstance(value, numbers.Number)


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
    return Container(list(children), keys, tuple if isinstance(children, tuple) else list)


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


def attribute_names(value: object) -> list[str] | None:
    """The name of each child of a registered class, if it gives them all as attributes."""
    pytree = sys.modules.get("torch.utils._pytree")
    node = pytree.SUPPORTED_NODES.get(pytree._get_node_type(value)) if pytree else None
    if not pytree or not node or not node.flatten_with_keys_fn:
        return None
    keys = [key for key, _ in node.flatten_with_keys_fn(value)[0]]
    are_attributes = all(isinstance(key, pytree.GetAttrKey) for key in keys)
    return [key.name for key in keys] if are_attributes else None


def _partners(node: int | None, container: Container) -> Sequence[int | None]:
    """For each child, its node in the spec."""
    nodes, names = (children_of(node), names_of(node)) if node else ([], None)
    if names is not None and container.keys is not None:
        by_name = dict(zip(names, nodes, strict=True))
        return [by_name.get(key) for key in container.keys]
    return nodes if len(nodes) == len(container.children) else [None] * len(container.children)


def _is_shape(value: object, node: int | None) -> bool:
    """Whether these are sizes, and the spec has a tensor in their place."""
    if not node or c.dynshape_node_kind_of(node) != NodeKind.TENSOR:
        return False
    if not isinstance(value, list | tuple) or not all(map(is_integer, value)):
        return False
    return min(value, default=0) >= 0 or not may_be_list(node)


def describe(value: Any, node: int | None = None, *, is_top: bool = False) -> object:
    """The value as it stands in an inputs document. `node` is its place in a spec, if known."""
    if is_tensor(value):
        return [int(size) for size in value.shape]
    if not is_top and _is_shape(value, node):
        return [int(size) for size in value]
    container = as_container(value)
    if container is None:
        return int(value) if is_integer(value) else None
    pairs = zip(container.children, _partners(node, container), strict=True)
    children = [describe(child, partner) for child, partner in pairs]
    if container.keys is not None:
        return dict(zip(container.keys, children, strict=True))
    # A list of integers would read as a shape.
    is_shape = not is_top and all(isinstance(child, int) for child in children)
    return [None] * len(children) if is_shape else children


def describe_call(spec: object, arguments: Mapping[str, Any] | Sequence[Any]) -> object:
    """The inputs document of a call, whose names may be the spec's own or flat ones."""
    tree = c.dynshape_spec_tree(spec)
    if not isinstance(arguments, Mapping):
        return describe(arguments, tree, is_top=True)
    nodes = _partners(tree, Container(list(arguments.values()), list(map(str, arguments)), list))
    own_names = names_of(tree) or ()
    document = {}
    for (name, value), node in zip(arguments.items(), nodes, strict=True):
        slot = None if name in own_names else find_slot(spec, str(name))
        place = node if slot is None else c.dynshape_slot_node(spec, slot)
        document[str(name)] = describe(value, place)
    return document


def arguments_of(
    spec: object, args: Sequence[Any], kwargs: Mapping[str, Any], model: object
) -> dict[str, Any] | tuple[Any, ...]:
    """By name if the spec or the model has names, else by position."""
    require_tuple(args)
    tree = c.dynshape_spec_tree(spec)
    names = names_of(tree)
    if model is not None:
        return bind(model, args, kwargs, names)
    if c.dynshape_node_kind_of(tree) == NodeKind.NULL:
        return (*args, *kwargs.values())
    return by_position(args, kwargs) if names is None else name_in_order(names, args, kwargs)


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
        raise fault(
            "structure-mismatch", f"the model does not take these arguments: {error}"
        ) from None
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
        "structure-mismatch",
        "the shapes and the arguments cannot be paired: only one of the two has names",
        MODEL_HELP,
    )


def name_in_order(
    names: Sequence[str], args: Sequence[Any], kwargs: Mapping[str, Any]
) -> dict[str, Any]:
    """Gives the positional arguments the first of the names that no keyword takes."""
    free = [name for name in names if name not in kwargs]
    if len(args) > len(free):
        count = len(args) + len(kwargs)
        raise fault(
            "structure-mismatch",
            f"the call has {counted(count, 'argument')}, but the spec has {len(names)}",
            f"args holds every argument, so one shape is written ({tuple(args)},)"
            if all(map(is_integer, args)) and len(args) > 1
            else f"if the model takes *args, {MODEL_HELP}",
        )
    return {**dict(zip(free, args, strict=False)), **kwargs}


def require_tuple(args: object) -> None:
    if not isinstance(args, tuple | list):
        way_out = "pass it as kwargs" if isinstance(args, Mapping) else "write (x,)"
        raise TypeError(f"args must be a tuple of arguments, not {type(args).__name__}: {way_out}")
