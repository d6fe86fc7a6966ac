"""Holds what `infer` prints against ONNX Runtime at every point of a graph's ranges.

Each shape that it keeps must run. Where those that run are a grid it must keep them all, and where
it leaves one out it must say so.
"""

import json
import math
import subprocess

from judge import Judge, disagreement, key, points_of, spec_for
from workers import BUILD, WALL_SECONDS, Proof


def is_grid(points):
    """Two values far apart are a coincidence, not a step."""
    columns = [sorted(set(column)) for column in zip(*points, strict=True)]
    return math.prod(map(len, columns)) == len(points) and all(
        column == list(range(column[0], column[-1] + 1, column[1] - column[0]))
        and (len(column) > 2 or column[1] == column[0] + 1)
        for column in columns
        if len(column) > 1
    )


def dynshape(*words):
    command = [BUILD / "dynshape", *words]
    return subprocess.run(
        command, capture_output=True, text=True, timeout=WALL_SECONDS, check=False
    )


class InferenceJudge(Judge):
    def judge(self, g, tally):
        model, runs = self.measure(g, g.outputs)
        points = points_of(g.used_ranges())
        # A run may fail for the values that it was fed, which no spec is about.
        if isinstance(runs, str) or g.validity:
            tally.counts["graphs not judged"] += 1
            return
        self.path.write_bytes(model.SerializeToString())
        spec, spec_path = spec_for(g, g.used_ranges()), self.path.with_name("spec.json")
        spec_path.write_text(json.dumps(spec))
        done = dynshape("infer", self.path, spec_path, "-o", spec_path)
        outcome, fault = self.assess(g, done, spec_path, points, runs)
        if fault:
            raise disagreement(fault, Proof(outcome, findings=[done.stderr]), spec, model)
        tally.counts[outcome] += 1

    def kept_by(self, g, spec_path, points):
        log = self.path.with_name("points.jsonl")
        rows = ({t.name: list(t.shape_at(point)) for t in g.inputs} for point in points)
        log.write_text("".join(json.dumps(row) + "\n" for row in rows))
        lines = dynshape("check", "--format", "json", spec_path, log).stdout.splitlines()
        return [p for p, line in zip(points, lines, strict=True) if json.loads(line)["ok"]]

    def assess(self, g, done, spec_path, points, runs):
        """Returns what happened, and what is wrong with it if anything is."""
        working = [point for point in points if not runs[key(point)].error]
        if done.returncode:
            is_right = done.returncode == 1 and not working
            return "no shape", None if is_right else f"exit {done.returncode}, but {working} run"
        proof = json.loads(dynshape("verify", self.path, spec_path, "--format", "json").stdout)
        if proof["verdict"] != "holds":
            return "undecided", "verify refuses the result" if proof["verdict"] == "fails" else None
        kept = self.kept_by(g, spec_path, points)
        for point in kept:
            if runs[key(point)].error and self.rerun(g, point).error:
                return "kept", f"it keeps {point}, which fails: {runs[key(point)].error}"
        if not kept:
            return "kept", "it keeps no shape of the spec"
        if all(point in kept for point in working):
            return "unchanged" if kept == points else "exact", None
        if is_grid(list(map(key, working))):
            return "lossy", f"the grid {working} became {kept}"
        return "lossy", None if "lossy-conversion" in done.stderr else "it does not tell its loss"
