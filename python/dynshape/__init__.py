"""Dump, load and validate the dynamic-shape spec of an exported model, and prove it.

Parsing, rules and solving are the C library's. Wherever a function takes a spec, that is a `Spec`,
a dict or the path of a JSON file. Only `dump` and `load` import PyTorch.
"""

from . import _native
from ._commands import check, fmt, lint
from ._diff import Change, Difference, Verdict, diff
from ._export import dump, load
from ._spec import RootDim, Spec, SpecSource
from .findings import DynshapeError, DynshapeWarning, Finding

__all__ = [
    "Change",
    "Difference",
    "DynshapeError",
    "DynshapeWarning",
    "Finding",
    "RootDim",
    "Spec",
    "SpecSource",
    "Verdict",
    "check",
    "diff",
    "dump",
    "fmt",
    "lint",
    "load",
]
__version__ = _native.decode(_native.c.dynshape_version())
