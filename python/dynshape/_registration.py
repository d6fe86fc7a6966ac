"""Explains a refusal that is due to a class which PyTorch cannot take apart."""

import numbers
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from ._arguments import as_container, is_tensor
from .findings import DynshapeError, Finding


def is_opaque(value: object) -> bool:
    is_plain = value is None or isinstance(value, numbers.Number | str | bytes)
    return not is_plain and not is_tensor(value) and as_container(value) is None


def registration_help(value: object) -> str:
    kind = type(value)
    is_cache = any(base.__module__ == "transformers.cache_utils" for base in kind.__mro__)
    way = (
        "transformers.integrations.executorch.register_dynamic_cache_export_support()"
        if is_cache and kind.__name__ == "DynamicCache"
        else "torch.export.register_dataclass or torch.utils._pytree.register_pytree_node"
    )
    return (
        f"{kind.__name__} is not registered as a pytree node, so any tensors in it are hidden, "
        f"from torch.export too: first call {way}"
    )


def _opaque_values(value: object, pointer: str) -> Iterator[tuple[str, object]]:
    if is_opaque(value):
        yield pointer, value
    elif not is_tensor(value) and (container := as_container(value)):
        for index, child in enumerate(container.children):
            key = container.keys[index] if container.keys else str(index)
            yield from _opaque_values(
                child, f"{pointer}/{key.replace('~', '~0').replace('/', '~1')}"
            )


@contextmanager
def explaining_classes(arguments: object) -> Iterator[None]:
    """The library sees such an object as a null, and would advise on JSON."""
    try:
        yield
    except DynshapeError as error:
        opaque = dict(_opaque_values(arguments, ""))

        def explained(finding: Finding) -> Finding:
            value = opaque.get(finding.pointer.removeprefix("/dynamic_shapes"))
            return finding if value is None else replace(finding, help=registration_help(value))

        error.findings[:] = map(explained, error.findings)
        raise
