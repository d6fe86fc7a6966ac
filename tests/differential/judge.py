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
from workers import OUT_OF_TIME, Runtime, Verifier

MOST_ELEMENTS = 200_000
WIDTHS = (30, 30, 100, 100, 300, 1000, 1000, 5000, 2**20)
FARTHEST = 30  # how far into a wide range the runtime is taken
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


def spec_for(g, box):
    return spec_of({tensor.name: tensor.dims for tensor in g.inputs}, box)


def point_of(g, shapes):
    point = {}
    for tensor in g.inputs:
        for size, length in zip(tensor.dims, shapes[tensor.name], strict=True):
            if len(getattr(size, "terms", ())) == 1:
                point[size.terms[0][0]] = (length - size.constant) // size.terms[0][1]
    return {dim: point[dim] for dim in g.used_ranges()}


def count_elements(g, point):
    return sum(math.prod(tensor.shape_at(point)) for tensor in g.inputs)


def is_beside_the_point(run):
    """It failed for want of memory or time, or of a NumPy type for its output."""
    causes = ("Numpy type", "bad_alloc", "Failed to allocate", OUT_OF_TIME)
    return any(cause in (run.error or "") for cause in causes)


def disagreement(fault, proof, spec, model):
    lines = [fault, *proof.findings, json.dumps(spec), onnx.printer.to_text(model)]
    return DisagreementError("\n".join(lines))


class Judge:
    def __init__(self, folder):
        self.path = folder / "model.onnx"
        self.runtime = Runtime()
        self.verifier = Verifier()

    def measure(self, g, outputs):
        """Returns the model, and either why it cannot be judged or a Run for each point's key."""
        model = g.model(outputs)
        points = points_of(g.used_ranges())
        if count_elements(g, points[-1]) > MOST_ELEMENTS:
            return model, "the inputs are too large"
        if refusal := self.runtime.load(model.SerializeToString()):
            return model, refusal
        runs = self.runtime.run([g.feeds(point) for point in points])
        for run in runs:
            if is_beside_the_point(run):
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
        proved = [box for box in self.boxes(g, runs) if self.judge_box(g, model, box, runs, tally)]
        # Whether values are valid is known only within the measured ranges.
        if proved and proved[0] and not g.validity:
            self.judge_wide_box(g, model, proved[0], tally)

    def verify(self, g, box):
        return self.verifier.verify(self.path, spec_for(g, box))

    def judge_box(self, g, model, box, runs, tally):
        """Returns whether it holds."""
        proof = self.verify(g, box)
        if fault := self.fault_in(proof, g, points_of(box), runs):
            raise disagreement(fault, proof, spec_for(g, box), model)
        tally.counts[proof.verdict] += 1
        if proof.verdict == "undecided":
            tally.reasons[proof.findings[-1][:200] if proof.findings else "undecided"] += 1
        if proof.verdict == "holds" and any(s is None or None in s for s in proof.shapes):
            tally.counts["with unknown sizes"] += 1
        return proof.verdict == "holds"

    def judge_wide_box(self, g, model, proved, tally):
        """Ranges too wide to enumerate take other ways through the solver. They are sampled."""
        width = g.pick(*WIDTHS)
        box = {dim: range(values[0], values[0] + width) for dim, values in proved.items()}
        proof = self.verify(g, box)
        if proof.verdict == "fails":
            points = [point_of(g, proof.counterexample)]
        else:
            points = [{d: g.pick(*values[:FARTHEST]) for d, values in box.items()} for _ in "ab"]
        points = [
            point
            for point in points
            if all(size in box[dim][:FARTHEST] for dim, size in point.items())
            and count_elements(g, point) <= MOST_ELEMENTS // 10
        ]
        runs = self.runtime.run([g.feeds(point) for point in points])
        if proof.verdict == "crashed" or (points and not any(map(is_beside_the_point, runs))):
            by_key = dict(zip(map(key, points), runs, strict=True))
            if fault := self.fault_in(proof, g, points, by_key):
                raise disagreement(fault, proof, spec_for(g, box), model)
            tally.counts[f"wide {proof.verdict}"] += 1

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

    def fault_in(self, proof, g, points, runs):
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
