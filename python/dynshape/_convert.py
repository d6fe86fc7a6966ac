"""From and to the forms of other tools."""

import json
from collections.abc import Iterable, Mapping
from ctypes import byref, string_at
from typing import Any, Literal, get_args

from ._call import FilePath, Scope
from ._native import c, encode
from ._options import Inputs, Ranges, choice, example_of, existing, name_fields, size, with_ranges
from ._spec import Spec, SpecSource, make_spec
from ._structs import EmitOptions, ImportOptions, OptSize, Renaming

# In the order of dynshape_target.
Target = Literal[
    "torch",
    "python",
    "trtexec",
    "onnxruntime",
    "openvino",
    "dynamic-axes",
    "triton",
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


def emit(
    spec: SpecSource,
    to: Target,
    *,
    opt: Mapping[str, int] | None = None,
    dim: Ranges | None = None,
    inputs: Inputs | None = None,
    names: Iterable[str] | None = None,
    model: FilePath | None = None,
    ignore: Iterable[str] = (),
) -> Any:
    """The spec in a target's form: a dict for "torch", "onnxruntime" and "dynamic-axes", else text.

    The axes of "dynamic-axes" are integers, as `torch.onnx.export` takes them.
    """
    target = choice(to, get_args(Target), "to")
    sizes = [OptSize(encode(name), size(n, f"opt[{name!r}]")) for name, n in (opt or {}).items()]
    with Scope(ignore) as scope:
        ranged = with_ranges(scope, Spec(spec), dim)
        options = EmitOptions(
            example=example_of(scope, inputs),
            opt_sizes=(OptSize * len(sizes))(*sizes),
            opt_size_count=len(sizes),
            model_path=None if model is None else existing(model),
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
