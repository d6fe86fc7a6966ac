"""From and to the forms of other tools."""

import json
from collections.abc import Iterable, Mapping, Sequence
from ctypes import byref, c_int64, string_at
from typing import Any, Literal, get_args

from ._call import FilePath, Scope
from ._native import c, encode
from ._options import Inputs, Ranges, choice, example_of, existing, name_fields, size, with_ranges
from ._spec import Spec, SpecSource, make_spec
from ._structs import EmitOptions, ImportOptions, OptShape, OptSize, Renaming

# In the order of dynshape_target.
Target = Literal[
    "torch",
    "python",
    "trtexec",
    "onnxruntime",
    "openvino",
    "dynamic-axes",
    "triton",
    "torch-tensorrt",
]
_JSON_TARGETS = ("torch", "onnxruntime", "dynamic-axes")


def import_spec(
    path: FilePath,
    *,
    rename: Mapping[str, str] | None = None,
    dim: Ranges | None = None,
    inputs: Inputs | None = None,
    ignore: Iterable[str] = (),
) -> Spec:
    """The spec of an exported model or of another tool's config. `dim` goes by the new names."""
    renamings = [Renaming(encode(old), encode(new)) for old, new in (rename or {}).items()]
    with Scope(ignore) as scope:
        options = ImportOptions(
            example=example_of(scope, inputs),
            renamings=(Renaming * len(renamings))(*renamings),
            renaming_count=len(renamings),
        )
        spec = make_spec(scope, c.dynshape_import, existing(path), byref(options))
        scope.warn()
        return with_ranges(scope, spec, dim)


def _opt_fields(opt: Mapping[str, int | Sequence[int]]) -> dict[str, object]:
    sizes, shapes = [], []
    for name, value in opt.items():
        option = f"opt[{name!r}]"
        if isinstance(value, tuple | list):
            shape = (c_int64 * len(value))(*(size(length, option) for length in value))
            shapes.append(OptShape(encode(name), shape, len(shape)))
        else:
            sizes.append(OptSize(encode(name), size(value, option)))
    return {
        "opt_sizes": (OptSize * len(sizes))(*sizes),
        "opt_size_count": len(sizes),
        "opt_shapes": (OptShape * len(shapes))(*shapes),
        "opt_shape_count": len(shapes),
    }


def emit(
    spec: SpecSource,
    to: Target,
    *,
    opt: Mapping[str, int | Sequence[int]] | None = None,
    dim: Ranges | None = None,
    inputs: Inputs | None = None,
    names: Iterable[str] | None = None,
    model: FilePath | None = None,
    ignore: Iterable[str] = (),
) -> Any:
    """The spec in a target's form: a dict for "torch", "onnxruntime" and "dynamic-axes", else text.

    `opt` gives a dim a size, or an input a whole shape.
    The axes of "dynamic-axes" are integers, as `torch.onnx.export` takes them.
    """
    target = choice(to, get_args(Target), "to")
    with Scope(ignore) as scope:
        ranged = with_ranges(scope, Spec(spec), dim)
        options = EmitOptions(
            example=example_of(scope, inputs),
            model_path=None if model is None else existing(model),
            **_opt_fields(opt or {}),
            **name_fields(names),
        )
        native = scope.read(c.dynshape_free, c.dynshape_emit, ranged, target, byref(options))
        scope.warn()
        text = string_at(native).decode()
    if to not in _JSON_TARGETS:
        return text
    document = json.loads(text)
    if to == "dynamic-axes":
        return {name: {int(i): dim for i, dim in axes.items()} for name, axes in document.items()}
    return document
