"""Reads PyTorch 2.14's `ShapesSpec` as the parts of a draft."""

import inspect
import re
import sys
from collections.abc import Iterator
from typing import Any

from ._arguments import as_container, attribute_names, is_tensor
from ._registration import is_opaque, registration_help
from .findings import Finding, fault

MODULE = "torch.fx.experimental.dynamic_spec"
DYNAMIC = "_DimHint.DYNAMIC"


def find_shapes_spec(dynamic_shapes: object, model: object) -> Any:
    """The `ShapesSpec` that `torch.export.export` would go by, or None."""
    api = sys.modules.get(MODULE)
    if api is None:
        return None
    attached = getattr(getattr(model, "forward", model), "_dynamic_spec", None)
    if attached is not None and dynamic_shapes is not None:
        raise fault(
            "bad-option",
            "the model has a @dynamic_spec, so torch.export takes no other shapes for it",
            "pass None as the shapes",
        )
    given = dynamic_shapes if attached is None else attached
    given = api.ShapesSpec(given) if isinstance(given, api.ParamsSpec) else given
    return given if isinstance(given, api.ShapesSpec) else None


def parameters_of(shapes_spec: Any, model: object) -> dict[str, Any]:
    """The spec of each argument, under the name that `bind` gives it."""
    params = shapes_spec._params
    if params is None:
        return {}
    named = {**params._named_args, **(params._varkw or {})}
    if params._varargs:
        listed = inspect.signature(getattr(model, "forward", model)).parameters if model else {}  # type: ignore[arg-type]
        name = next((p.name for p in listed.values() if p.kind == p.VAR_POSITIONAL), "*args")
        named[name] = sys.modules[MODULE].SeqSpec(params._varargs)
    return named


def _spell(terms: dict[Any, Any], names: dict[Any, str]) -> str:
    """A polynomial, from the coefficient of each product of symbols."""
    parts = []
    for product, coefficient in terms.items():
        powers = {} if product == 1 else product.as_powers_dict()
        factors = [names[symbol] for symbol, power in powers.items() for _ in range(power)]
        parts.append("*".join([str(coefficient), *factors]))
    return " + ".join(parts)


class Reader:
    """Axes stay symbolic until all are seen, since a sum needs each root on an axis of its own."""

    def __init__(self) -> None:
        self.api = sys.modules[MODULE]
        self.dims: dict[str, dict[str, Any]] = {}
        self.constraints: list[str] = []
        self.losses: list[Finding] = []
        self.names: dict[Any, str] = {}  # of the symbols that are roots
        self.pinned: dict[Any, int] = {}

    def lose(self, what: object, outcome: str) -> None:
        # PyTorch numbers its symbols, as in batch#3.
        message = re.sub("#[0-9]+", "", f"a spec cannot state {what}, so {outcome}")
        self.losses.append(Finding("lossy-conversion", "warning", message))

    def read(self, shapes_spec: Any, parameters: dict[str, Any], arguments: object) -> object:
        tree = self.pair(self.api.DictSpec(parameters), arguments, "inputs")
        leaves = list(self.leaves(tree))
        axes = [axis for leaf in leaves if isinstance(leaf, self.api.TensorSpec) for axis in leaf]
        for axis in axes:
            self.declare(axis)
        integers = [leaf.node.expr for leaf in leaves if hasattr(leaf, "node")]
        for symbol in dict.fromkeys(integers):
            if symbol in self.names or integers.count(symbol) > 1:
                self.lose(f"that the integer argument {symbol} equals another size", "it is free")
        for assumption in shapes_spec.assumptions:
            self.assume(assumption.node.expr.subs(self.pinned))
        return self.written(tree)

    def pair(self, spec: Any, example: object, path: str) -> Any:
        """The spec in the example's structure. What it leaves out is static."""
        if not isinstance(spec, self.api.SeqSpec | self.api.DictSpec | self.api.ObjectSpec):
            return spec
        container = None if is_tensor(example) else as_container(example)
        children = container.children if container else []
        if isinstance(spec, self.api.SeqSpec):
            given = dict(enumerate(spec._entries))
            keys: list[Any] = list(range(len(children)))
        else:
            given = dict(spec.items())
            is_dict = isinstance(spec, self.api.DictSpec) and isinstance(example, dict)
            keys = list(example) if is_dict else attribute_names(example) or []  # type: ignore[call-overload]
        if stray := [key for key in given if key not in keys]:
            raise fault(
                "structure-mismatch",
                f"the {type(spec).__name__} has {', '.join(map(repr, stray))}, which {path} lacks",
                registration_help(example) if is_opaque(example) else None,
            )
        if container is None or not given:
            return None
        items = [
            self.pair(given.get(key), child, f"{path}[{key!r}]")
            for key, child in zip(keys, children, strict=True)
        ]
        return items if container.keys is None else dict(zip(container.keys, items, strict=True))

    def leaves(self, tree: Any) -> Iterator[Any]:
        if isinstance(tree, dict | list):
            for child in tree.values() if isinstance(tree, dict) else tree:
                yield from self.leaves(child)
        else:
            yield tree

    def declare(self, axis: Any) -> None:
        """Makes a root of the one symbol of an axis `a*symbol + b`."""
        symbols = axis.node.expr.free_symbols if hasattr(axis, "node") else set()
        if len(symbols) != 1 or not _is_linear(axis.node.expr):
            return
        (symbol,) = symbols
        known = axis.node.shape_env.var_to_range[symbol]
        low = max(int(known.lower), 0) if known.lower.is_Integer else 0
        high = int(known.upper) if known.upper.is_Integer else None
        if low == high:
            self.pinned[symbol] = low
            return
        if symbol not in self.names:
            wanted = symbol.name.rpartition("#")[0]
            name = wanted if wanted.isidentifier() else "dim"
            while name in self.dims:
                name += "_"
            self.names[symbol] = name
            self.dims[name] = {"min": low, "max": high}
        if getattr(axis, "optimization_hint", None) is not None:
            self.dims[self.names[symbol]]["opt"] = axis.optimization_hint

    def assume(self, condition: Any) -> None:
        import sympy

        if isinstance(condition, sympy.And):
            for part in condition.args:
                self.assume(part)
        elif condition != sympy.true and not (
            condition.free_symbols <= self.names.keys()
            and (self.list_values(condition) or self.bound(condition))
        ):
            self.lose(f"the assumption {condition}", "it is dropped, and the spec takes more")

    def list_values(self, condition: Any) -> bool:
        """Takes `(n == 1) | (n == 2) | ...`."""
        import sympy

        cases = [case.canonical for case in condition.args if isinstance(case, sympy.Eq)]
        if not isinstance(condition, sympy.Or) or len(cases) != len(condition.args):
            return False
        if not all(case.lhs == cases[0].lhs and case.rhs.is_Integer for case in cases):
            return False
        dim = self.dims.get(self.names.get(cases[0].lhs, ""))
        return dim is not None and _narrow(dim, 0, None, {int(case.rhs) for case in cases})

    def bound(self, condition: Any) -> bool:
        """Takes a bound on one root, or an upper bound on a sum of products."""
        if getattr(condition, "rel_op", None) not in ("<", "<=", ">", ">="):
            return False
        excess = (condition.lts - condition.gts + int("=" not in condition.rel_op)).expand()
        terms = dict(excess.as_coefficients_dict())
        if not all(map(_is_product, terms)) or not all(a.is_Integer for a in terms.values()):
            return False
        limit = -int(terms.pop(1, 0))
        if len(terms) == 1 and (symbol := next(iter(terms))).is_Symbol:
            a, dim = int(terms[symbol]), self.dims[self.names[symbol]]
            return _narrow(dim, 0, limit // a) if a > 0 else _narrow(dim, -(limit // -a), None)
        if any(a < 0 for a in terms.values()):
            return False
        self.constraints.append(f"{_spell(terms, self.names)} <= {limit}")
        return True

    def axis(self, axis: Any) -> object:
        if not hasattr(axis, "node"):
            return axis
        size = axis.node.expr.subs(self.pinned).expand()
        if size.is_Integer:
            return int(size)
        if _is_linear(size) and size.free_symbols <= self.names.keys():
            return _spell(dict(size.as_coefficients_dict()), self.names)
        self.lose(f"the axis {size}", "it becomes Dim.DYNAMIC")
        return DYNAMIC

    def integer(self, variable: Any) -> str:
        low, high = getattr(variable, "min", None), getattr(variable, "max", None)
        if low is None or low < 0:
            self.lose(
                f"that the integer argument {variable.node.expr} may be negative", "it may not"
            )
        bounds = [f"min={low}"] * (low is not None and low > 0) + [f"max={high}"] * (
            high is not None
        )
        return DYNAMIC + (f"({', '.join(bounds)})" if bounds else "")

    def written(self, tree: Any) -> object:
        if isinstance(tree, dict):
            return {key: self.written(child) for key, child in tree.items()}
        if isinstance(tree, list):
            return list(map(self.written, tree))
        if isinstance(tree, self.api.TensorSpec):
            return list(map(self.axis, tree))
        if isinstance(tree, int):
            self.lose(f"that an integer argument is {tree}", "it takes any value")
        return self.integer(tree) if hasattr(tree, "node") else None


def _is_product(term: Any) -> bool:
    powers = {} if term == 1 else term.as_powers_dict()
    return all(base.is_Symbol and int(power) == power > 0 for base, power in powers.items())


def _is_linear(size: Any) -> bool:
    """With positive coefficients, as a spec needs."""
    terms = size.expand().as_coefficients_dict().items()
    return all(a.is_Integer and (term == 1 or (term.is_Symbol and a > 0)) for term, a in terms)


def _narrow(dim: dict[str, Any], low: int, high: int | None, only: set[int] | None = None) -> bool:
    """False, with no change, if fewer than the two sizes of a dim would be left."""
    low = max(low, dim["min"])
    high = min((end for end in (high, dim["max"]) if end is not None), default=None)
    lists = [set(sizes) for sizes in (only, dim.get("values")) if sizes is not None]
    if lists:
        sizes = sorted(
            n for n in set.intersection(*lists) if low <= n and (high is None or n <= high)
        )
        if len(sizes) < 2:
            return False
        low, high, dim["values"] = sizes[0], sizes[-1], sizes
    elif high is not None and high <= low:
        return False
    dim.update(min=low, max=high)
    return True
