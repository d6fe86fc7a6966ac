"""The kinds of random graph: one operator alone, its elements, and a chain of several."""

import importlib
import random
from pathlib import Path

from builder import GENERATORS, NEWEST_OPSET, Builder, listed
from judge import key, points_of
from sizes import UnusableError, at, size_of

for module in sorted((Path(__file__).parent / "families").glob("*.py")):
    importlib.import_module(f"families.{module.stem}")

CHAIN = "chain"
EXPORTED = "exported"  # a chain of nothing but idioms
ELEMENTS = "elements"  # any one operator on tensors made from sizes, with its elements shown
MIXES = (CHAIN, EXPORTED, ELEMENTS)
IDIOM = "idiom:"  # begins the name of a generator that writes several nodes as exporters do


def single(op, seed):
    generator = random.Random(seed).choice(GENERATORS[op])
    g = Builder(f"{op} {seed}", generator.opsets)
    g.op = op
    g.outputs = listed(generator.build(g))
    return g


def elements(seed):
    usable = [each for each in all_generators() if each.chains and each.opsets[-1] >= 11]
    generator = random.Random(seed).choice([e for e in usable if not e.op.startswith(IDIOM)])
    g = Builder(f"{ELEMENTS} {seed}", [opset for opset in generator.opsets if opset >= 11])
    g.op, g.computes_inputs = generator.op, True
    g.outputs = [g.reveal(g.pick(*listed(generator.build(g))))]
    return g


def all_generators():
    return [generator for op in sorted(GENERATORS) for generator in GENERATORS[op]]


def nearest_size(g, points, lengths):
    """What a spec can say that matches the measured lengths best."""
    candidates = [lengths[-1], *(size for tensor in g.inputs for size in tensor.dims)]
    for dim in points[-1]:
        candidates += [size_of({dim: a}, max(0, lengths[-1] - a * points[-1][dim])) for a in (1, 2)]
    pairs = list(zip(points, lengths, strict=True))
    return max(dict.fromkeys(candidates), key=lambda s: sum(at(s, p) == n for p, n in pairs))


def add_step(g, generator, judge):
    """Offers the step's results to later steps. It must run somewhere."""
    g.op = generator.op
    results = listed(generator.build(g))
    _, runs = judge.measure(g, results)
    if isinstance(runs, str):
        raise UnusableError(runs)
    points = [point for point in points_of(g.used_ranges()) if not runs[key(point)].error]
    if not points:
        raise UnusableError("it runs nowhere")
    for index, tensor in enumerate(results):
        shapes = [runs[key(point)].shapes[index] for point in points]
        if None not in shapes and len(set(map(len, shapes))) == 1:
            tensor.dtype = runs[key(points[0])].dtypes[index]
            tensor.measured = list(zip(points, shapes, strict=True))
            tensor.dims = [nearest_size(g, points, sizes) for sizes in zip(*shapes, strict=True)]
            g.offered.append(tensor)
    g.outputs += [tensor for tensor in results if tensor not in g.outputs]


def chain(kind, seed, judge):
    g = Builder(f"{kind} {seed}", range(11, NEWEST_OPSET + 1))
    usable = [
        generator
        for generator in all_generators()
        if generator.chains and not generator.undecided and g.opset in generator.opsets
    ]
    idioms = [generator for generator in usable if generator.op.startswith(IDIOM)] or usable
    for _ in range(g.int(2, 6)):
        parts = (g.inputs, g.initializers, g.nodes, g.functions, g.validity)
        lengths = list(map(len, parts))
        try:
            add_step(g, g.pick(*(idioms if kind == EXPORTED or g.chance(0.4) else usable)), judge)
        except UnusableError:
            for part, length in zip(parts, lengths, strict=True):
                del part[length:]
    if not g.outputs:
        raise UnusableError("no step runs")
    return g


def build(name, seed, judge):
    if name == ELEMENTS:
        return elements(seed)
    return chain(name, seed, judge) if name in (CHAIN, EXPORTED) else single(name, seed)
