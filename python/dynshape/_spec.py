"""A loaded spec."""

import json
import weakref
from collections.abc import Iterable, Mapping, Sequence
from ctypes import byref, c_int64, c_size_t, c_void_p, string_at
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn

from ._arguments import arguments_of, describe_call, name_in_order, require_tuple
from ._call import FilePath, Scope, document_of, text_document
from ._native import CHECK_TRACING, UNBOUND, UNBOUNDED, c, decode, dim_names, each
from ._registration import explaining_classes
from ._slots import Slots
from .findings import Finding

# What concerns only PyTorch's own loader, would come with every call, or doubts an order that came
# from the model's signature.
ROUTINE_WARNINGS = ("torch-", "unchecked-axis", "matched-by-position")


@dataclass(frozen=True)
class RootDim:
    min: int
    max: int | None
    values: tuple[int, ...] | None = None
    opt: int | None = None


class Spec:
    """A sound spec, loaded once from a path or a dict. It never changes, so threads may share it.

    A faulty one raises `DynshapeError`. `warnings` are those of loading it.
    """

    # ctypes passes this for the object, which so stays alive through each call.
    _as_parameter_: c_void_p
    warnings: tuple[Finding, ...]

    def __new__(cls, source: "SpecSource") -> "Spec":
        if isinstance(source, Spec):
            return source
        return make_spec(Scope(), c.dynshape_spec_load, *document_of(source), kind=cls)

    @classmethod
    def from_json(cls, text: str | bytes, name: FilePath | None = None) -> "Spec":
        """`name` is the file name for findings, which without it have no position."""
        return make_spec(Scope(), c.dynshape_spec_load, *text_document(text, name), kind=cls)

    def to_json(self) -> str:
        """The canonical layout."""
        with Scope() as scope:
            return string_at(scope.make(c.dynshape_free, c.dynshape_spec_dump, self)).decode()

    def to_dict(self) -> dict[str, Any]:
        return dict(json.loads(self.to_json()))

    @property
    def dims(self) -> dict[str, RootDim]:
        dims = {}
        for index, name in enumerate(dim_names(self)):
            bounds, count, opt = c.dynshape_dim_range(self, index), c_size_t(), c_int64()
            values = c.dynshape_dim_values(self, index, byref(count))
            dims[name] = RootDim(
                bounds.min,
                None if bounds.max == UNBOUNDED else bounds.max,
                tuple(values[: count.value]) if values else None,
                opt.value if c.dynshape_dim_opt(self, index, byref(opt)) else None,
            )
        return dims

    @property
    def constraints(self) -> list[str]:
        return [decode(text) for text in each(c.dynshape_constraint_text, self)]

    @cached_property
    def _slots(self) -> Slots:
        return Slots(self)

    def check(
        self,
        args: Sequence[Any] = (),
        kwargs: Mapping[str, Any] | None = None,
        *,
        model: object = None,
        tracing: bool = False,
        ignore: Iterable[str] = (),
    ) -> dict[str, int]:
        """As `dynshape.check`. Arguments that fit cost no JSON and no findings."""
        slots = self._slots
        if model is None and slots.names is not None:
            require_tuple(args)
            named = name_in_order(slots.names, args, kwargs or {}) if args else dict(kwargs or {})
            arguments: dict[str, Any] | tuple[Any, ...] = named
        else:
            arguments = arguments_of(self, args, kwargs or {}, model)
        values = None if tracing else slots.fit(self, arguments)
        if values is None:
            values = check_fully(self, arguments, tracing, ignore)
            if isinstance(arguments, dict) and not tracing:
                slots.learn_flat_names(self, tuple(arguments))
        return values

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a Spec never changes")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("a Spec never changes")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).from_json, (self.to_json(),)

    def __eq__(self, other: object) -> bool:
        return self.to_json() == other.to_json() if isinstance(other, Spec) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.to_json())

    def __repr__(self) -> str:
        return f"Spec({self.to_dict()!r})"


SpecSource = Spec | Mapping[str, Any] | FilePath


def make_spec(
    scope: Scope,
    function: Any,
    *arguments: object,
    after: Sequence[object] = (),
    kind: type[Spec] = Spec,
) -> Spec:
    """Calls a function whose parameters go on with the findings, a new spec, and then `after`."""
    spec, handle = object.__new__(kind), c_void_p()
    # At exit a daemon thread may still be using it.
    weakref.finalize(spec, c.dynshape_spec_free, handle).atexit = False  # type: ignore[misc]
    scope.judge(lambda findings: int(function(*arguments, findings, byref(handle), *after)))
    vars(spec).update(_as_parameter_=handle, warnings=tuple(scope.warnings))
    return spec


def check_fully(
    spec: Spec, arguments: Mapping[str, Any] | Sequence[Any], tracing: bool, ignore: Iterable[str]
) -> dict[str, int]:
    with Scope(ignore) as scope, explaining_classes(arguments):
        inputs = scope.inputs(describe_call(spec, arguments))
        names = dim_names(spec)
        values = (c_int64 * len(names))()
        flags = CHECK_TRACING if tracing else 0
        scope.judge(lambda findings: int(c.dynshape_check(spec, inputs, flags, findings, values)))
        scope.warn(but=ROUTINE_WARNINGS)
        return {name: value for name, value in zip(names, values, strict=True) if value != UNBOUND}
