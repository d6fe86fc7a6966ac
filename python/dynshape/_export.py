"""To and from what `torch.export.export` takes."""

import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ._arguments import arguments_of, describe, require_tuple
from ._call import Scope, json_document, strings
from ._draft import Drafter, arguments_for, plain_shapes
from ._native import NodeKind, c
from ._read_shapes_spec import Reader, find_shapes_spec, parameters_of
from ._registration import explaining_classes
from ._restore import NO_EXAMPLE, TOP
from ._spec import ROUTINE_WARNINGS, Spec, SpecSource, make_spec
from ._write_dims import DimRestorer
from ._write_shapes_spec import make_shapes_spec
from .findings import Finding


def dump(
    dynamic_shapes: object,
    args: Sequence[Any],
    kwargs: Mapping[str, Any] | None = None,
    *,
    model: object = None,
    constraints: Iterable[str] = (),
    values: Mapping[Any, Iterable[int]] | None = None,
    opt: Mapping[Any, int] | None = None,
    outputs: Mapping[str, Any] | Sequence[Any] | None = None,
    ignore: Iterable[str] = (),
) -> dict[str, Any]:
    """The spec for what `torch.export.export` takes as `dynamic_shapes`, `args` and `kwargs`.

    Shapes and arguments are matched by name, never by the order of a dict. `model` gives the names
    of positional arguments. The example must fit the shapes. What a spec cannot state of a
    `ShapesSpec`, or of the model's `@dynamic_spec`, draws a warning.

    An axis may also be a sum over the names of the `Dim`s, as in "past + seq". `constraints`,
    `values`, `opt` and `outputs` become the spec's keys of those names; `values` and `opt` go by
    `Dim` or by its name.
    """
    require_tuple(args)
    drafter = Drafter()
    limits, losses = strings(constraints), []
    if (shapes_spec := find_shapes_spec(dynamic_shapes, model)) is not None:
        reader, parameters = Reader(), parameters_of(shapes_spec, model)
        arguments = arguments_for(parameters, args, kwargs or {}, model)
        tree = reader.read(shapes_spec, parameters, arguments)
        drafter.dims, limits, losses = reader.dims, reader.constraints + limits, reader.losses
    else:
        shapes = plain_shapes(dynamic_shapes, args, kwargs or {}, model)
        arguments = arguments_for(shapes, args, kwargs or {}, model)
        tree = drafter.tree(shapes, arguments, is_top=True)
    draft = {"dynamic_shapes": tree, "dims": drafter.dims}
    if outputs is not None:
        draft["outputs"] = drafter.outputs(outputs)
    drafter.state("values", {d: list(map(operator.index, v)) for d, v in (values or {}).items()})
    drafter.state("opt", {dim: operator.index(size) for dim, size in (opt or {}).items()})
    if limits:
        draft["constraints"] = limits
    with Scope(ignore) as scope, explaining_classes(arguments):
        example = scope.inputs(describe(arguments, is_top=True))
        spec = make_spec(scope, c.dynshape_complete_draft, *json_document(draft), example, 0)
        scope.warn(losses + scope.warnings, but=ROUTINE_WARNINGS)
        return spec.to_dict()


def _losses(spec: Spec) -> Iterator[Finding]:
    """The limits on the inputs that no `Dim` can state, at the places where loading noted them."""
    noted = {f.pointer: f for f in spec.warnings if f.rule == "torch-extension"}
    within = "and takes every size within the ranges"
    messages = {
        f"/dims/{name}/values": f"PyTorch drops the spec's values, {within}"
        for name, dim in spec.dims.items()
        if dim.values
    }
    if spec.constraints:
        messages["/constraints"] = f"PyTorch drops the spec's constraints, {within}"
    if sums := spec.to_dict().get("sums"):
        messages["/sums"] = (
            f"no Dim is a sum, so Dim.DYNAMIC takes the place of {', '.join(map(repr, sums))}"
        )
    for pointer, message in messages.items():
        yield replace(
            noted.get(pointer, Finding("", "warning", "", pointer=pointer)),
            rule="lossy-conversion",
            message=message,
            help="run `check` on requests to keep enforcing them, or pass shapes_spec=True",
        )


def _reserved_names(spec: Spec) -> set[str]:
    # The warnings of a spec that was made, not loaded, are those of making it.
    findings = Spec.from_json(spec.to_json()).warnings
    return {f.pointer.removeprefix("/dims/") for f in findings if f.rule == "torch-reserved-name"}


def load(
    spec: SpecSource,
    args: Sequence[Any] | None = None,
    kwargs: Mapping[str, Any] | None = None,
    *,
    model: object = None,
    shapes_spec: bool = False,
    ignore: Iterable[str] = (),
) -> Any:
    """What `torch.export.export` takes as `dynamic_shapes`. Nothing in the spec is evaluated.

    The examples restore tuples and other pytree types; without them every array is a list. With no
    `model`, positional examples take the spec's names in order; with one, the result is by name. A
    name that sympy reserves gains an underscore. The spec's `outputs` are validated, and have no
    part in the result.

    No `Dim` can hold a sum, `values` or `constraints`, so each warns. With `shapes_spec` the result
    is a `ShapesSpec` of PyTorch 2.14, which holds them all.
    """
    loaded = Spec(spec)
    examples = (
        NO_EXAMPLE
        if args is None and kwargs is None
        else arguments_of(loaded, () if args is None else args, kwargs or {}, model)
    )
    if shapes_spec:
        return make_shapes_spec(loaded, examples, model)
    with Scope(ignore) as scope:
        scope.warn(_losses(loaded))
    tree = c.dynshape_spec_tree(loaded)
    if c.dynshape_node_kind_of(tree) == NodeKind.NULL:
        return None
    shapes = DimRestorer(loaded, _reserved_names(loaded)).tree(tree, examples, TOP)
    return tuple(shapes) if isinstance(shapes, list) else shapes
