"""Holds `verify`, or `infer`, against ONNX Runtime on random graphs. After `make`:

    scripts/conda-env runtimes python tests/differential/run.py Conv 'Reduce*' --seeds 300

A name is an operator, a pattern, a module of families/, "chain" (several operators in a row),
"exported" (a chain of what exporters write) or "elements" (the values that an operator gives to
tensors made from sizes). builder.py says how to add a generator.
"""

import argparse
import fnmatch
import shlex
import sys
import tempfile
from pathlib import Path

import graphs
from builder import GENERATORS
from inference import InferenceJudge
from judge import DisagreementError, Judge, Tally
from sizes import UnusableError

COMMAND = "scripts/conda-env runtimes python tests/differential/run.py"


def try_seeds(judge, name, seeds, most_faults=1):
    tally = Tally()
    for seed in seeds:
        try:
            judge.judge(graphs.build(name, seed, judge), tally)
        except UnusableError:
            tally.counts["graphs not built"] += 1
        except DisagreementError as error:
            again = f"{COMMAND} {shlex.quote(name)} --first {seed} --seeds 1"
            again += " --infer" if isinstance(judge, InferenceJudge) else ""
            tally.faults.append(f"{name}, seed {seed}: {error}\nTo repeat it: {again}")
            if len(tally.faults) == most_faults:
                break
    return tally


def names_for(pattern):
    if pattern in graphs.MIXES:
        return [pattern]
    return [
        op
        for op, generators in GENERATORS.items()
        if fnmatch.fnmatchcase(op, pattern)
        or op.endswith(f"::{pattern}")
        or any(each.build.__module__ == f"families.{pattern}" for each in generators)
    ] or sys.exit(f"no generator matches {pattern}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*", default=["*", *graphs.MIXES])
    parser.add_argument("--seeds", type=int, default=50, help="how many for each name")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--faults", type=int, default=1, help="leave a name after so many")
    parser.add_argument("--brief", action="store_true", help="one line for a fault")
    parser.add_argument("--why", action="store_true", help="say what was undecided or not loaded")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the last model")
    parser.add_argument("--infer", action="store_true", help="judge `infer` in place of `verify`")
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.seeds)
    has_faults = False
    with tempfile.TemporaryDirectory() as folder:
        judge = (InferenceJudge if options.infer else Judge)(options.keep or Path(folder))
        for name in [name for pattern in options.names for name in names_for(pattern)]:
            tally = try_seeds(judge, name, seeds, options.faults)
            has_faults |= bool(tally.faults)
            for fault in tally.faults:
                print("WRONG", fault.partition("\n")[0] if options.brief else fault)
            print(f"{name}: {tally}", flush=True)
            for reason, count in tally.reasons.most_common(8 if options.why else 0):
                print(f"    {count} x {reason}")
    return has_faults


if __name__ == "__main__":
    sys.exit(main())
