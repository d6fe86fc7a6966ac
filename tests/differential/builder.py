"""Builds random graphs. Each module in families/ registers generators for its operators:

    @generator("Gather")
    def gather(g):
        data = g.tensor(rank=(1, 3))
        axis = g.axis(data)
        return g.node("Gather", data, g.indices(g.shape((0, 2)), data, axis), axis=axis)

A generator returns the tensors to judge. It should give a node that works at some sizes and, now
and then, not at others: `g.near(size)` is for that. A size is an int or a symbolic Size, with
`+`, `-` and `* int`. run.py says how to run generators, and judge.py what is held against what.
"""

import copy
import itertools
import random
from dataclasses import dataclass, field

import numpy as np
import onnx
from onnx import helper, numpy_helper
from sizes import Size, UnusableError, at, size_of

NEWEST_OPSET = 25
GENERATORS = {}  # by operator, a list
WITHOUT_GENERATOR = {}  # by operator, the reason


@dataclass
class Generator:
    op: str
    build: object
    opsets: range
    undecided: str
    chains: bool


def generator(*ops, since=7, until=NEWEST_OPSET, undecided=None, chains=True):
    """Registers a function for operators ("Conv", "com.microsoft::QGemm"); `g.op` says which is
    meant. `undecided` is the reason, if its verdicts are rightly undecided most of the time."""

    def register(build):
        for op in ops:
            made = Generator(op, build, range(since, until + 1), undecided, chains)
            GENERATORS.setdefault(op, []).append(made)
        return build

    return register


def no_generator(reason, *ops):
    WITHOUT_GENERATOR.update(dict.fromkeys(ops, reason))


def element_type(dtype):
    """ONNX's number for a NumPy type, or for such a number."""
    return dtype if isinstance(dtype, int) else helper.np_dtype_to_tensor_dtype(np.dtype(dtype))


@dataclass(eq=False)
class Tensor:
    name: str
    dtype: object = None
    dims: list = None  # None for a node's output; in a chain, the nearest sizes that a spec can say
    values: object = None  # of an input
    measured: list = field(default_factory=list)  # (point, shape) for an earlier step of a chain
    declared_type: int = 0

    @property
    def rank(self):
        return len(self.dims)

    def shape_at(self, point):
        found = (shape for where, shape in self.measured if where.items() <= point.items())
        return next(found, None) or tuple(at(size, point) for size in self.dims)


class Builder:
    def __init__(self, seed, opsets):
        self.rng = random.Random(seed)
        self.opset = self.pick(opsets[0], opsets[-1], *self.rng.choices(opsets, k=4))
        self.op = None
        self.domains = {"com.microsoft": 1, "ai.onnx.ml": 5}  # used if a node is from there
        self.ranges = {}
        for dim, width in (("n", self.pick(3, 5, 8, 12)), ("m", self.pick(1, 2, 4)), ("k", 2)):
            low = self.pick(0, 0, 0, 1, 1, 2, 3)
            self.ranges[dim] = range(low, low + width + 1)
        self.example = {dim: self.pick(*values[1:]) for dim, values in self.ranges.items()}
        self.inputs, self.initializers, self.nodes, self.functions = [], [], [], []
        self.outputs = []
        self.offered = []  # results of a chain's earlier steps
        self.validity = []  # functions of a point: whether the inputs' values can be valid there
        self.declares_sizes = self.chance(0.3)
        self.computes_inputs = False  # from sizes, so that their elements can be followed
        self.copies_inputs = random.Random(f"copies {seed}").random() < 0.5
        self.names = itertools.count()

    # Choices

    def pick(self, *choices):
        return self.rng.choice(choices)

    def chance(self, probability=0.5):
        return self.rng.random() < probability

    def int(self, low, high):
        return self.rng.randint(low, high)

    def maybe(self, value, probability=0.5):
        """The value or None, which leaves out an attribute or an input."""
        return value if self.chance(probability) else None

    def axis(self, tensor_or_rank, negative=True):
        rank = getattr(tensor_or_rank, "rank", tensor_or_rank)
        return self.axes(rank, 1, negative)[0]

    def axes(self, tensor_or_rank, count=None, negative=True):
        """Distinct axes in any order. From opset 11, some are counted from the end."""
        rank = getattr(tensor_or_rank, "rank", tensor_or_rank)
        if rank < (1 if count is None else count):
            raise UnusableError("too few axes")
        chosen = self.rng.sample(range(rank), self.int(1, rank) if count is None else count)
        return [
            a - rank if negative and self.opset >= 11 and self.chance(0.3) else a for a in chosen
        ]

    # Sizes

    def dim(self):
        return size_of({self.pick("n", "n", "n", "m", "m", "k"): 1})

    def size(self):
        """Fixed, a dim, derived or a sum."""
        kind = self.rng.random()
        if kind < 0.4:
            return self.pick(0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6)
        if kind < 0.85:
            return self.dim()
        return self.pick(1, 2, 3) * self.dim() + self.pick(0, 1, 2, self.dim())

    def shape(self, rank=(0, 4)):
        """`rank` is a number, or the least and the greatest."""
        return [self.size() for _ in range(self.int(*rank) if isinstance(rank, tuple) else rank)]

    def fixed(self, size):
        """What the size is at one point, as an export would freeze it."""
        return at(size, self.example)

    def near(self, size, probability=0.15):
        """The size (or each of a list), but now and then one that may clash with it."""
        if isinstance(size, list | tuple):
            return [self.near(each, probability) for each in size]
        if not self.chance(probability):
            return size
        return self.pick(1, size + 1, self.fixed(size), self.dim(), self.size())

    def broadcastable(self, dims):
        kept = dims[self.pick(0, 0, self.int(0, len(dims))) :]
        return [1 if self.chance(0.25) else self.near(size) for size in kept]

    # Tensors

    def input(self, dims, dtype="float32", values=None):
        """A new input. `values` is what to fill it with, or a function of (shape, point), in which
        `sizes.at(size, point)` gives any size. Reals are random without it, and the rest is 1."""
        dims = [size if isinstance(size, Size) else int(size) for size in dims]
        lowest = {dim: values[0] for dim, values in self.ranges.items()}
        if any(at(s, lowest) < 0 or any(f < 0 for _, f in getattr(s, "terms", ())) for s in dims):
            raise UnusableError("a size may be negative")
        if self.computes_inputs and values is None and np.dtype(dtype).kind in "fib":
            return self.cast(self.counting(dims, start=self.pick(0, 0, 1, -2, -5)), dtype)
        return self.fed(dims, dtype, values)

    def fed(self, dims, dtype="float32", values=None):
        self.inputs.append(Tensor(self.name("x"), np.dtype(dtype), dims, values))
        return self.inputs[-1]

    def tensor(self, rank=(0, 4), dtype="float32"):
        """The operator's main input: in a chain an earlier result if one fits, else a new input."""
        low, high = rank if isinstance(rank, tuple) else (rank, rank)
        fitting = [t for t in self.offered if low <= t.rank <= high and t.dtype == np.dtype(dtype)]
        if fitting:
            return self.pick(fitting[-1], fitting[-1], self.pick(*fitting))
        return self.input(self.shape(rank), dtype)

    def like(self, dims, dtype="float32"):
        """An input of these sizes, or in a chain perhaps an earlier result that resembles it."""
        fitting = [t for t in self.offered if t.dims == list(dims) and t.dtype == np.dtype(dtype)]
        return self.pick(*fitting) if fitting and self.chance(0.8) else self.input(dims, dtype)

    def indices(self, dims, into, axis, dtype="int64"):
        """An input of indices along an axis of `into`. Where that axis is empty and they are not,
        no value is valid, so "holds" promises nothing."""
        made = self.input(dims, dtype, values=0)
        self.valid_where(lambda point: into.shape_at(point)[axis] or 0 in made.shape_at(point))
        return made

    def valid_where(self, condition):
        """Says at which points the inputs' values are valid, by a function of the point."""
        self.validity.append(condition)

    def constant(self, value, dtype=None):
        """An initializer. Python's ints become int64, and its floats float32."""
        array = np.asarray(value, dtype)
        if dtype is None and not isinstance(value, np.ndarray) and array.dtype == np.float64:
            array = array.astype(np.float32 if array.size else np.int64)
        self.initializers.append(numpy_helper.from_array(array, self.name("c")))
        return Tensor(self.initializers[-1].name, array.dtype, list(array.shape))

    def weight(self, dims, dtype="float32", fill=1):
        """An initializer of these sizes, frozen."""
        shape = [self.fixed(size) for size in dims]
        if min(shape, default=0) < 0:
            raise UnusableError("a size is negative")
        return self.constant(np.full(shape, fill, dtype))

    def scalar(self, size, dtype="int64"):
        """A 0-d tensor that holds the size, computed from the inputs' shapes if it is symbolic."""
        if not isinstance(size, Size):
            return self.constant(size, dtype)
        total = self.constant(size.constant) if size.constant else None
        for dim, factor in size.terms:
            holder, axis = self.holder_of(dim)
            term = self.node("Gather", self.node("Shape", holder), self.constant(axis))
            term = term if factor == 1 else self.node("Mul", term, self.constant(factor))
            total = self.node("Add", term, total) if total else term
        total = total if np.dtype(dtype) == np.int64 else self.cast(total, dtype)
        return Tensor(total.name, np.dtype(dtype), [])

    def ints(self, sizes, dtype="int64"):
        """A vector of sizes or 0-d tensors: a constant, or computed as exporters do."""
        if not any(isinstance(size, Size | Tensor) for size in sizes):
            return self.constant(list(sizes), dtype)
        scalars = [size if isinstance(size, Tensor) else self.scalar(size, dtype) for size in sizes]
        parts = [self.with_axes("Unsqueeze", scalar, [0]) for scalar in scalars]
        return Tensor(self.node("Concat", *parts, axis=0).name, np.dtype(dtype), [len(sizes)])

    def counting(self, dims, start=0):
        """An int64 tensor of start, start + 1..., whose elements depend on sizes alone."""
        if self.opset < 11:
            shape = [self.fixed(size) for size in dims]
            return self.constant(np.arange(np.prod(shape, dtype=int)).reshape(shape) + start)
        count = self.constant(1)
        for size in dims:
            count = self.node("Mul", count, self.scalar(size))
        first = self.scalar(start)
        flat = self.node("Range", first, self.node("Add", count, first), self.constant(1))
        zero = {"allowzero": 1} if self.opset >= 14 else {}
        made = flat if len(dims) == 1 else self.node("Reshape", flat, self.ints(dims), **zero)
        return Tensor(made.name, np.dtype("int64"), list(dims))

    def reveal(self, tensor):
        """An empty tensor whose sizes show some elements of this one, to test those. It fails where
        the tensor is empty."""
        flat = self.node("Reshape", self.cast(tensor, "int64"), self.constant([-1]))
        places = self.pick([0], [-1], [0, -1], [0, -1], [1, -1], [-2, 2])
        shown = self.node("Gather", flat, self.constant(places))
        sizes = self.node("Add", shown, self.constant(100))
        shape = self.node("Concat", self.constant([0]), sizes, axis=0)
        if self.opset < 9:
            return tensor
        return self.node("ConstantOfShape", shape)

    # Nodes

    def node(self, op, *inputs, outputs=1, dtype=None, **attributes):
        """Adds a node, and returns its output, or a list if `outputs` is not 1. An input or an
        attribute that is None is left out. `dtype` declares the outputs' type, for the operators
        whose type the runtime does not infer."""
        domain, _, op_type = op.rpartition("::")
        declared = element_type(dtype) if dtype else 0
        made = [Tensor(self.name("t"), declared_type=declared) for _ in range(outputs)]
        names = [tensor.name if tensor else "" for tensor in inputs]
        while names and not names[-1]:
            names.pop()
        node = helper.make_node(op_type, names, [t.name for t in made], self.name(op_type))
        node.domain = domain
        for name, value in attributes.items():
            if isinstance(value, np.ndarray):
                node.attribute.append(helper.make_attribute(name, numpy_helper.from_array(value)))
            elif value is not None:
                kind = onnx.AttributeProto.INTS if isinstance(value, list) and not value else None
                node.attribute.append(helper.make_attribute(name, value, attr_type=kind))
        self.nodes.append(node)
        return made[0] if outputs == 1 else made

    def cast(self, tensor, dtype):
        made = self.node("Cast", tensor, to=element_type(dtype))
        return Tensor(made.name, dtype if isinstance(dtype, int) else np.dtype(dtype), tensor.dims)

    def with_axes(self, op, tensor, axes, since=13, **attributes):
        """A node whose `axes` became an input at opset `since`."""
        if self.opset < since or axes is None:
            return self.node(op, tensor, axes=axes, **attributes)
        return self.node(op, tensor, self.constant(axes), **attributes)

    def subgraph(self, build, inputs=()):
        """A graph for an attribute. `build` takes a tensor for each (dtype, rank or None) of
        `inputs`, may use outer tensors, and returns the outputs."""
        outer, self.nodes = self.nodes, []
        formal = [Tensor(self.name("b"), np.dtype(dtype)) for dtype, _ in inputs]
        try:
            results = [self.node("Identity", tensor) for tensor in listed(build(*formal))]
        finally:
            inner, self.nodes = self.nodes, outer
        declared = [
            helper.make_tensor_value_info(
                tensor.name, element_type(dtype), None if rank is None else [None] * rank
            )
            for tensor, (dtype, rank) in zip(formal, inputs, strict=True)
        ]
        return helper.make_graph(inner, self.name("graph"), declared, map(output_info, results))

    # The whole

    def name(self, prefix):
        return f"{prefix}{next(self.names)}"

    def holder_of(self, dim):
        """An input that has the dim as an axis, and that axis."""
        alone = size_of({dim: 1})
        holder = next((t for t in self.inputs if alone in t.dims), None) or self.fed([alone])
        return holder, holder.dims.index(alone)

    def used_ranges(self):
        axes = [size for tensor in self.inputs for size in tensor.dims if isinstance(size, Size)]
        used = {dim for size in axes for dim, _ in size.terms}
        return {dim: values for dim, values in self.ranges.items() if dim in used}

    def model(self, outputs):
        for size in [size for tensor in self.inputs for size in tensor.dims]:
            if isinstance(size, Size) and len(size.terms) > 1:
                for dim, _ in size.terms:
                    self.holder_of(dim)
        if not self.inputs:
            self.fed([1])
        inputs = [
            helper.make_tensor_value_info(
                tensor.name, element_type(tensor.dtype), list(map(self.declared, tensor.dims))
            )
            for tensor in self.inputs
        ]
        graph = helper.make_graph(
            self.nodes_on_copies(), "graph", inputs, map(output_info, outputs), self.initializers
        )
        used = domains_in(graph.node) | {function.domain for function in self.functions}
        versions = {"": self.opset} | {d: self.domains.get(d, 1) for d in sorted(used) if d}
        imports = [helper.make_opsetid(domain, version) for domain, version in versions.items()]
        return helper.make_model(
            graph, opset_imports=imports, ir_version=10, functions=self.functions
        )

    def nodes_on_copies(self):
        """An empty tensor that the runtime makes has no memory, unlike an empty input, and some
        kernels crash only on the former."""
        if not self.copies_inputs:
            return self.nodes
        copies = {t.name: f"{t.name}_copy" for t in self.inputs if t.rank and t.dtype == np.float32}
        nodes = [helper.make_node("Concat", [old], [new], axis=0) for old, new in copies.items()]
        for node in map(copy.deepcopy, self.nodes):
            node.input[:] = [copies.get(name, name) for name in node.input]
            nodes.append(node)
        return nodes

    def declared(self, size):
        """Fixed sizes are mostly kept from the runtime, which would refuse a clash on loading."""
        return str(size) if isinstance(size, Size) else size if self.declares_sizes else None

    def feeds(self, point):
        point = self.example | point
        return {tensor.name: filled(tensor, point) for tensor in self.inputs}


NOISE = np.random.default_rng(0).uniform(-1, 1, 1009)


def filled(tensor, point):
    shape = tensor.shape_at(point)
    values = tensor.values(shape, point) if callable(tensor.values) else tensor.values
    if values is None and tensor.dtype.kind == "f":
        return np.resize(NOISE, shape).astype(tensor.dtype)
    if values is None:
        values = "a" if tensor.dtype.kind in "OU" else 1
    return np.full(shape, values, object if tensor.dtype.kind == "U" else tensor.dtype)


def listed(tensors):
    return [tensors] if isinstance(tensors, Tensor) else [tensor for tensor in tensors if tensor]


def output_info(tensor):
    if tensor.declared_type:
        return helper.make_tensor_value_info(tensor.name, tensor.declared_type, None)
    return helper.make_empty_tensor_value_info(tensor.name)


def domains_in(nodes):
    inner = [domains_in(attribute.g.node) for node in nodes for attribute in node.attribute]
    return {node.domain for node in nodes}.union(*inner)
