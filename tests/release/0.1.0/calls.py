"""Uses every name of the 0.1.0 package, and prints what that release promises. Runs in files/."""

import json
import warnings
from dataclasses import asdict
from pathlib import Path

import torch
from torch.export import Dim

import dynshape


class Model(torch.nn.Module):
    def forward(self, x, y):
        return x.sum(1) + y.sum(1)


def show(value):
    print(json.dumps(value))


model, x, y = Model(), torch.ones(4, 6), torch.ones(4, 3)
batch, half = Dim("batch", min=1, max=64), Dim("half", min=2, max=16)
shapes = {"x": {0: batch, 1: 2 * half}, "y": {0: batch}}
spec = dynshape.dump(dynamic_shapes=shapes, args=(x,), kwargs={"y": y}, model=model)
show(spec)
show(dynshape.dump(({0: Dim.AUTO}, {1: Dim.DYNAMIC}), (x, y)))

loaded = dynshape.load(spec=spec, args=(x,), kwargs={"y": y}, model=model)
show(dynshape.dump(loaded, (x, y), model=model))
program = torch.export.export(model, (x,), {"y": y}, dynamic_shapes=loaded)
show(program.module()(torch.ones(2, 8), y=torch.ones(2, 3)).tolist())
show([type(dynshape.load(spec, (x, y))).__name__, list(dynshape.load("vision.json"))])

show(dynshape.check(spec, (x, y)))
show(dynshape.check(spec=spec, args=(x,), kwargs={"y": y}, model=model))
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    show(dynshape.check(Path("vision.json"), (torch.ones(1, 3, 32, 32),), tracing=True))
show(any(warning.category is dynshape.DynshapeWarning for warning in caught))
try:
    dynshape.check(spec, (torch.ones(4, 7), y))
except dynshape.DynshapeError as error:
    show([isinstance(error, ValueError), [asdict(finding) for finding in error.findings]])

findings = dynshape.lint(spec="faulty.json")
show([asdict(finding) for finding in findings])
show([asdict(finding) for finding in dynshape.lint(json.loads(Path("untidy.json").read_text()))])

difference = dynshape.diff(old=spec, new=json.loads(json.dumps(spec).replace("64", "32")))
show(asdict(difference))
show(asdict(dynshape.diff("vision.json", "vision.json")))

show(asdict(dynshape.Finding("unused-dim", "warning", "text", "way out", "/dims", "a.json", 1, 2)))
show(asdict(dynshape.Difference("breaking", [dynshape.Change("breaking", "x", "text")], None)))
show([issubclass(dynshape.DynshapeWarning, UserWarning), isinstance(dynshape.__version__, str)])
