"""usage: run.py BUILD_FOLDER

Runs each peer beside dynshape and prints the ratios as a Markdown table. Use `make bench`.
"""

import json
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
import workloads
from torch._export.serde.dynamic_shapes import _load_dynamic_shapes
from torch._export.utils import _check_input_constraints_for_graph
from torch.utils import _pytree as pytree

import dynshape

BUILD = Path(sys.argv[1]).resolve()
TOOL = BUILD / "dynshape"
PROJECT = Path(__file__).resolve().parent.parent
ROUNDS = 11
FILES = 10_000
SCALES = 20_000, 200_000

# The arguments, and the exit code that shows that the command did its work.
SCALED_COMMANDS = {
    "lint": ("lint spec.json", 0),
    "lint, all faults on one line": ("lint faulty.json", 1),
    "lint --diff": ("lint --diff unlisted.json", 1),
    "fmt": ("fmt spec.json", 0),
    "dump": ("dump unlisted.json --inputs inputs.json", 0),
    "show": ("show spec.json", 0),
    "check": ("check spec.json inputs.json", 0),
    "sample": ("sample spec.json --count 3", 0),
    "diff": ("diff spec.json narrower.json", 1),
    "refine": ("refine spec.json export.log", 0),
    "import": ("import config.json --inputs inputs.json", 0),
    "emit": ("emit spec.json --to trtexec", 0),
}


def row(work: str, peer: str, ratio: float, most: float | None = None) -> None:
    goal = "" if most is None else f"at most {most:g}: {'met' if ratio <= most else 'missed'}"
    print(f"| {work} | {peer} | {ratio:.3g} | {goal} |", flush=True)


@dataclass(frozen=True)
class Process:
    """`runs` makes one turn, and is chosen so that both sides' turns last about as long."""

    folder: Path
    command: Sequence[object]
    runs: int
    exit_code: int = 0

    def time_turn(self) -> float:
        line = shlex.join(map(str, self.command))
        with tempfile.NamedTemporaryFile("r") as report:
            options = ["-N", "-i", "--runs", str(self.runs), "--export-json", report.name]
            subprocess.run(
                ["hyperfine", *options, line], cwd=self.folder, capture_output=True, check=True
            )
            (result,) = json.loads(Path(report.name).read_text())["results"]
        if wrong := set(result["exit_codes"]) - {self.exit_code}:
            sys.exit(f"{line[:200]} exited {wrong.pop()}, not {self.exit_code}")
        return float(result["mean"])


def time_ratio(ours: Process, peer: Process) -> float:
    """The median over pairs of turns, so that a busy spell of the machine hits both sides."""
    return statistics.median(ours.time_turn() / peer.time_turn() for _ in range(ROUNDS))


def time_call(call: Callable[[], object], calls: int) -> float:
    def one_round() -> float:
        start = time.perf_counter()
        for _ in range(calls):
            call()
        return (time.perf_counter() - start) / calls

    return min(one_round() for _ in range(5))


def peak_bytes(*arguments: object) -> int:
    command = ["/usr/bin/time", "-f", "%M", str(TOOL), *map(str, arguments)]
    return 1024 * int(subprocess.run(command, capture_output=True, check=True).stderr.split()[-1])


def whole_process(folder: Path, spec: Path) -> None:
    ratio = time_ratio(
        Process(folder, [TOOL, "lint", spec], 200), Process(folder, ["cat", spec], 200)
    )
    row(f"`lint` of one {spec.stat().st_size}-byte spec, whole process", "`cat`", ratio, 1.25)

    many = folder / "many"
    many.mkdir()
    names = [f"{index}.json" for index in range(FILES)]
    for name in names:
        (many / name).write_bytes(spec.read_bytes())
    schema = PROJECT / "schema/dynshape.schema.json"
    ajv = [BUILD / "ajv/node_modules/.bin/ajv", "--spec=draft2020", "--strict=false"]
    ours = Process(many, [TOOL, "lint", *names], 3)
    jq = Process(many, ["jq", "empty", *names], 2)
    validator = Process(many, [*ajv, "-s", schema, "-d", "*.json"], 1)
    row(f"`lint` of {FILES:,} such files", "`jq empty`", time_ratio(ours, jq), 0.75)
    row(f"`lint` of {FILES:,} such files", "ajv, with the schema", time_ratio(ours, validator))


class Decoder(torch.nn.Module):  # type: ignore[misc]
    def forward(
        self, ids: torch.Tensor, mask: torch.Tensor, kv: list[list[torch.Tensor]]
    ) -> object:
        return ids + 1, mask + 1, [cached + 1 for layer in kv for cached in layer]


def time_torch_input_check(spec: Path) -> float:
    cache = [[torch.ones(4, 8, 100, 64) for _ in range(2)] for _ in range(workloads.LAYERS)]
    args = torch.ones(4, 3), torch.ones(4, 103), cache
    program = torch.export.export(Decoder(), args, dynamic_shapes=dynshape.load(spec, args))
    inputs = program.graph.find_nodes(op="placeholder")
    leaves = pytree.tree_flatten_with_path(args)[0]
    ranges = program.range_constraints
    return time_call(lambda: _check_input_constraints_for_graph(inputs, leaves, ranges), 50)


def in_process(folder: Path, spec: Path) -> None:
    decoder = workloads.write(folder / "decoder.json", workloads.decoder_spec())
    ours = json.loads(subprocess.check_output([BUILD / "bench/in_process", spec, decoder]))
    text = spec.read_text()
    loader = time_call(lambda: _load_dynamic_shapes(json.loads(text), from_dict=True), 20)
    row("load and validate that spec", "`cJSON_Parse`", ours["load"] / ours["parse"], 2)
    row("load and validate that spec", "PyTorch's loader", ours["load"] / loader, 0.01)
    work = f"check by slot, a decoder of {workloads.LAYERS} layers"
    row(work, "hand-written C", ours["by_slot"] / ours["by_hand"], 4)
    row(work, "PyTorch's input check", ours["by_slot"] / time_torch_input_check(decoder))


def scaling(folder: Path) -> None:
    folders = [folder / str(count) for count in SCALES]
    for place, count in zip(folders, SCALES, strict=True):
        workloads.scaled_files(place, count)
    for name, (arguments, code) in SCALED_COMMANDS.items():
        command = TOOL, *arguments.split()
        small, large = Process(folders[0], command, 10, code), Process(folders[1], command, 1, code)
        row(f"{name}, {SCALES[1]:,} dims", f"itself at {SCALES[0]:,}", time_ratio(large, small), 12)
    spec = folders[1] / "spec.json"
    row(
        "peak memory of that `lint`",
        "the file's size",
        peak_bytes("lint", spec) / spec.stat().st_size,
        16,
    )


def weights(folder: Path) -> None:
    for suffix, save in ("pt2", workloads.save_pt2), ("onnx", workloads.save_onnx):
        models = [save(folder / f"{size}.{suffix}", size) for size in (1024, workloads.GIB)]
        small, large = (Process(folder, [TOOL, "import", path], 50) for path in models)
        work = f"`import` of a .{suffix} with 1 GiB of weights"
        row(work, "1 KiB of weights", time_ratio(large, small), 2)
        for path in models:
            path.unlink()


def main() -> None:
    print("| work | against | ratio | goal |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        spec = workloads.write(folder / "small.json", workloads.small_spec())
        subprocess.run([TOOL, "fmt", "--write", spec], capture_output=True, check=True)
        whole_process(folder, spec)
        in_process(folder, spec)
        scaling(folder)
        weights(folder)


if __name__ == "__main__":
    main()
