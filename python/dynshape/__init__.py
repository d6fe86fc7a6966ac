"""Dump, load and validate the dynamic-shape spec of an exported model, and prove it.

Parsing, rules and solving are the C library's. Wherever a function takes a spec, that is a `Spec`,
a dict or the path of a JSON file. Only `dump` and `load` import PyTorch.
"""

from . import _native
from ._commands import Refinement, check, fmt, lint, refine, sample
from ._convert import Target, emit, import_spec
from ._describe import Axis, Leaf, Rule, Table, explain, show
from ._diff import Change, Difference, Verdict, diff
from ._export import dump, load
from ._operators import Operator, OpResult, apply_op, find_op, ops
from ._proofs import Inference, Proof, graph, infer, verify
from ._spec import RootDim, Spec, SpecSource
from ._traffic import infer_log
from .findings import DynshapeError, DynshapeWarning, Finding

__all__ = [
    "Axis",
    "Change",
    "Difference",
    "DynshapeError",
    "DynshapeWarning",
    "Finding",
    "Inference",
    "Leaf",
    "OpResult",
    "Operator",
    "Proof",
    "Refinement",
    "RootDim",
    "Rule",
    "Spec",
    "SpecSource",
    "Table",
    "Target",
    "Verdict",
    "apply_op",
    "check",
    "diff",
    "dump",
    "emit",
    "explain",
    "find_op",
    "fmt",
    "graph",
    "import_spec",
    "infer",
    "infer_log",
    "lint",
    "load",
    "ops",
    "refine",
    "sample",
    "show",
    "verify",
]
__version__ = _native.decode(_native.c.dynshape_version())
