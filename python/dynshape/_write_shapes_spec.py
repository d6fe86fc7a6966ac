"""Turns a loaded spec into PyTorch 2.14's `ShapesSpec`."""

import functools
import importlib
import inspect
import math
import operator
from typing import Any

from ._arguments import MODEL_HELP, Container, attribute_names
from ._native import UNBOUNDED, AxisKind, NodeKind, c, each
from ._read_shapes_spec import MODULE
from ._restore import TOP, TreeRestorer
from ._spec import Spec
from .findings import fault


def _api() -> Any:
    import torch

    if torch.__version__ < "2.14.0.dev":  # which compares as a version
        raise fault(
            "bad-option",
            f"a ShapesSpec needs PyTorch 2.14 or later, and this is {torch.__version__}",
            "leave out shapes_spec, and run `check` on requests to enforce sums and constraints",
        )
    return importlib.import_module(MODULE)


class Writer(TreeRestorer):
    def __init__(self, spec: Spec) -> None:
        self.api, self.spec = _api(), spec
        self.assumptions: list[Any] = []
        self.forms = _single_root_forms(spec)
        self.stand_ins: dict[tuple[int, int, int], Any] = {}
        self.roots = {name: self.root(index, name) for index, name in enumerate(spec.dims)}
        self.by_index = list(self.roots.values())
        for text in spec.constraints:
            self.constrain(text)

    def root(self, index: int, name: str) -> Any:
        """PyTorch learns a variable only from an axis that is just that variable. So for a root
        that is only in `16*h`, that axis is the variable, and the root follows from it."""
        dim, forms = self.spec.dims[name], self.forms.get(index)
        if not forms:
            return None
        a, b = (1, 0) if (1, 0) in forms else forms[0]
        low, high, opt = (n if n is None else a * n + b for n in (dim.min, dim.max, dim.opt))
        label = name if (a, b) == (1, 0) else f"{name}_axis"
        size = self.api.ShapeVar(label, min=low, max=high, optimization_hint=opt)
        self.stand_ins[index, a, b] = size
        if dim.values:
            cases = (size == a * value + b for value in dim.values)
            self.assumptions.append(functools.reduce(operator.or_, cases))
        root = size - b if b else size
        if a == 1:
            return root
        self.assumptions.append(size % a == b % a)
        return root // a

    def constrain(self, text: str) -> None:
        """The canonical spelling is a sum of products, `<=`, and an integer."""
        total, limit = text.split(" <= ")
        products = (
            math.prod(int(f) if f.isdecimal() else self.roots[f] for f in product.split("*"))
            for product in total.split(" + ")
        )
        self.assumptions.append(sum(products) <= int(limit))

    def axis(self, axis: int) -> object:
        kind, constant = c.dynshape_axis_kind_of(axis), c.dynshape_axis_constant(axis)
        if kind in (AxisKind.AUTO, AxisKind.DYNAMIC):
            bounds = c.dynshape_axis_range(self.spec, axis)
            return self.api.ShapeVar(
                min=bounds.min, max=None if bounds.max == UNBOUNDED else bounds.max
            )
        if kind not in (AxisKind.SIZE, AxisKind.EXPRESSION):
            return None
        terms = _terms(axis)
        if len(terms) == 1 and (*terms[0], constant) in self.stand_ins:
            return self.stand_ins[(*terms[0], constant)]
        return sum(a * self.by_index[root] for root, a in terms) + constant

    def tensor(self, axes: list[object]) -> object:
        return self.api.TensorSpec(axes)

    def static(self, _example: object) -> object:
        return None

    def plain(self, items: list[object], names: list[str] | None) -> object:
        if names is None:
            return self.api.SeqSpec(items)
        return self.api.DictSpec(dict(zip(names, items, strict=True)))

    def rebuild(
        self, example: Any, _container: Container, items: list[object], path: str
    ) -> object:
        if isinstance(example, dict):
            return self.api.DictSpec(dict(zip(example, items, strict=True)))
        if isinstance(example, list | tuple):
            return self.api.SeqSpec(items)
        if (names := attribute_names(example)) is None:
            raise fault(
                "structure-mismatch",
                f"a ShapesSpec cannot reach into {path}: {type(example).__name__} is registered "
                "with keys that are not attributes",
                "pass its tensors as a list or a dict, or leave out shapes_spec",
            )
        return self.api.ObjectSpec(dict(zip(names, items, strict=True)))


def _terms(axis: int) -> list[tuple[int, int]]:
    terms = (term.contents for term in each(c.dynshape_axis_term, axis))
    return [(term.dim, term.coefficient) for term in terms]


def _single_root_forms(spec: Spec) -> dict[int, list[tuple[int, int]]]:
    """For each root, the a and b of the axes `a*root + b`."""
    forms: dict[int, list[tuple[int, int]]] = {}
    for leaf in each(c.dynshape_slot_node, spec):
        for axis in each(c.dynshape_node_axis, leaf):
            if len(terms := _terms(axis)) == 1:
                ((root, a),) = terms
                forms.setdefault(root, []).append((a, c.dynshape_axis_constant(axis)))
    return forms


def _gathered(model: Any) -> dict[str, str]:
    """PyTorch's key for each parameter that gathers arguments."""
    if model is None:
        return {}
    keys = {inspect.Parameter.VAR_POSITIONAL: "*args", inspect.Parameter.VAR_KEYWORD: "**kwargs"}
    parameters = inspect.signature(getattr(model, "forward", model)).parameters.values()
    return {p.name: key for p in parameters for kind, key in keys.items() if p.kind == kind}


def make_shapes_spec(spec: Spec, examples: object, model: object) -> Any:
    writer = Writer(spec)
    tree = c.dynshape_spec_tree(spec)
    if c.dynshape_node_kind_of(tree) == NodeKind.NULL:
        return writer.api.ShapesSpec()
    top = writer.tree(tree, examples, TOP)
    if not isinstance(top, writer.api.DictSpec):
        raise fault(
            "structure-mismatch",
            "a ShapesSpec goes by name, and the spec's arguments have none",
            f"with the examples, {MODEL_HELP}",
        )
    params = dict(top.items())
    for name, key in _gathered(model).items():
        if (entry := params.pop(name, None)) is not None:
            params[key] = entry._entries
    return writer.api.ShapesSpec(params, assumptions=writer.assumptions)
