"""Holds verdicts on a graph against ONNX Runtime at every point of its ranges.

"holds" needs every point to run, and every printed size to be the real one. "fails" needs a
counterexample that fits the spec and really fails. Parts of the ranges and single points are
verified too, so that a graph that fails somewhere still tests the rest.
"""

import itertools
import json
import math
from collections import Counter
from dataclasses import dataclass, field
from functools import cache

import numpy as np
import onnx
from sizes import spec_of
from workers import Runtime, Verifier

MOST_ELEMENTS = 200_000
FUNCTIONS = {
    "__builtins__": {"min": min, "max": max, "abs": abs, "round": round},
    "f32": lambda value: float(np.float32(value)),
    **{name: getattr(math, name) for name in ("floor", "ceil", "trunc", "sqrt")},
}


class DisagreementError(AssertionError):
    pass


@dataclass
class Tally:
    counts: Counter = field(default_factory=Counter)
    reasons: Counter = field(default_factory=Counter)  # why something was not judged
    faults: list = field(default_factory=list)

    @property
    def undecided_share(self):
        counts = self.counts
        return counts["undecided"] / max(1, counts["undecided"] + counts["holds"] + counts["fails"])

    def __str__(self):
        return ", ".join(f"{count} {what}" for what, count in sorted(self.counts.items()))


def points_of(ranges):
    return [dict(zip(ranges, sizes, strict=True)) for sizes in itertools.product(*ranges.values())]


def key(point):
    return tuple(point.values())


@cache
def compiled(expression):
    return compile(expression, "<size>", "eval")


def evaluate(size, point):
    try:
        return eval(compiled(size), FUNCTIONS, point) if isinstance(size, str) else size
    except (ArithmeticError, NameError, ValueError) as error:
        return repr(error)


def shape_fits(printed, real, point):
    if printed is None or real is None:
        return True
    return len(printed) == len(real) and all(
        size is None or evaluate(size, point) == length
        for size, length in zip(printed, real, strict=True)
    )


def grown_box(rng, ranges, start, is_wanted):
    """A box around a point that grows for as long as each point in it is wanted."""
    box = {dim: range(size, size + 1) for dim, size in start.items()}
    sides = [(dim, side) for dim in ranges for side in (-1, 1)]
    while sides:
        dim, side = rng.choice(sides)
        edge = box[dim].stop if side > 0 else box[dim].start - 1
        if edge in ranges[dim] and all(map(is_wanted, points_of(box | {dim: [edge]}))):
            box[dim] = range(min(edge, box[dim].start), max(edge + 1, box[dim].stop))
        else:
            sides.remove((dim, side))
    return box


class Judge:
    def __init__(self, folder):
        self.path = folder / "model.onnx"
        self.runtime = Runtime()
        self.verifier = Verifier()

    def measure(self, g, outputs):
        """Returns the model, and either why it cannot be judged or a Run for each point's key."""
        model = g.model(outputs)
        points = points_of(g.used_ranges())
        if sum(math.prod(t.shape_at(points[-1])) for t in g.inputs) > MOST_ELEMENTS:
            return model, "the inputs are too large"
        if refusal := self.runtime.load(model.SerializeToString()):
            return model, refusal
        runs = self.runtime.run([g.feeds(point) for point in points])
        for run in runs:
            if run.error and any(text in run.error for text in ("Numpy type", "bad_alloc")):
                return model, run.error
        return model, dict(zip(map(key, points), runs, strict=True))

    def judge(self, g, tally):
        """Counts in the tally, or raises DisagreementError."""
        model, runs = self.measure(g, g.outputs)
        if isinstance(runs, str):
            tally.counts["graphs not loaded"] += 1
            tally.reasons[runs[-200:]] += 1
            return
        self.path.write_bytes(model.SerializeToString())
        tally.counts["graphs judged"] += 1
        tally.counts["graphs that run"] += any(not run.error for run in runs.values())
        for box in self.boxes(g, runs):
            spec = spec_of({tensor.name: tensor.dims for tensor in g.inputs}, box)
            proof = self.verifier.verify(self.path, spec)
            if fault := self.fault_in(proof, g, box, runs):
                lines = [fault, *proof.findings, json.dumps(spec), onnx.printer.to_text(model)]
                raise DisagreementError("\n".join(lines))
            tally.counts[proof.verdict] += 1
            if proof.verdict == "undecided":
                tally.reasons[proof.findings[-1][:200] if proof.findings else "undecided"] += 1
            if proof.verdict == "holds" and any(s is None or None in s for s in proof.shapes):
                tally.counts["with unknown sizes"] += 1

    def boxes(self, g, runs):
        ranges = g.used_ranges()
        points = points_of(ranges)
        working = [point for point in points if not runs[key(point)].error]
        failing = [point for point in points if runs[key(point)].error]
        boxes = [ranges]
        for point in g.rng.sample(working, min(len(working), 3)):
            boxes.append(grown_box(g.rng, ranges, point, lambda p: not runs[key(p)].error))
        singles = [points[0], *g.rng.sample(working, min(len(working), 2))]
        for point in singles + g.rng.sample(failing, min(len(failing), 4)):
            boxes.append({dim: range(size, size + 1) for dim, size in point.items()})
        # One failing point hides the others, so each is also tried among working ones.
        for point in g.rng.sample(failing, min(len(failing), 3)):
            boxes.append(grown_box(g.rng, ranges, point, lambda p: not runs[key(p)].error))
        return [box for index, box in enumerate(boxes) if box not in boxes[:index]]

    def fault_in(self, proof, g, box, runs):
        points = points_of(box)
        if proof.verdict == "holds":
            for point in points:
                if all(is_valid(g.example | point) for is_valid in g.validity):
                    fault = fault_in_holds(proof, point, runs[key(point)])
                    if fault and fault_in_holds(proof, point, self.rerun(g, point)):
                        return fault
        elif proof.verdict == "fails":
            for point in points:
                if proof.counterexample == {t.name: list(t.shape_at(point)) for t in g.inputs}:
                    return None if runs[key(point)].error else f'"fails", but {point} runs'
            return f"the counterexample {proof.counterexample} does not fit the spec"
        elif proof.verdict == "refused":
            if not any("bad-model" in finding for finding in proof.findings):
                return "no verdict"
            if any(not run.error for run in runs.values()):
                return "a model that runs is called damaged"
        elif proof.verdict == "crashed":
            return "verify crashed"
        return None

    def rerun(self, g, point):
        return self.runtime.run_afresh(g.feeds(point))


def fault_in_holds(proof, point, run):
    if run.error:
        return f'"holds", but {point} fails: {run.error}'
    for index, (printed, real) in enumerate(zip(proof.shapes, run.shapes, strict=True)):
        if not shape_fits(printed, real, point):
            return f"output {index} is said to be {printed}, but at {point} it is {list(real)}"
    return None
