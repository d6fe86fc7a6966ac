"""The rows that need a spec and no model. PyTorch is slow to import, so only its rows do."""

import json
import subprocess
from pathlib import Path

import numpy as np
import workloads
from measure import Bench, Call, Process, row, time_ratio

import dynshape

PROJECT = Path(__file__).resolve().parent.parent
FILES = 10_000
REQUESTS = 200_000
SCALES = 20_000, 200_000

# The arguments, and the exit code that shows that the command did its work.
SCALED_COMMANDS = {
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


def small_spec(bench: Bench) -> Path:
    spec = workloads.write(bench.folder / "small.json", workloads.small_spec())
    subprocess.run([bench.tool, "fmt", "--write", spec], capture_output=True, check=True)
    return spec


def one_file(bench: Bench) -> None:
    spec = small_spec(bench)
    ours = Process(bench.folder, [bench.tool, "lint", spec], 200)
    ratio = time_ratio(ours, Process(bench.folder, ["cat", spec], 200))
    row(f"`lint` of one {spec.stat().st_size}-byte spec", "`cat`", ratio, 1.25)


def lint_of_copies(bench: Bench) -> tuple[Process, list[str]]:
    text = small_spec(bench).read_bytes()
    many = bench.folder / "many"
    many.mkdir()
    names = [f"{index}.json" for index in range(FILES)]
    for name in names:
        (many / name).write_bytes(text)
    return Process(many, [bench.tool, "lint", *names], 3), names


def many_files(bench: Bench) -> None:
    ours, names = lint_of_copies(bench)
    jq = Process(ours.folder, ["jq", "empty", *names], 2)
    row(f"`lint` of {FILES:,} small specs", "`jq empty`", time_ratio(ours, jq), 0.6)


def against_ajv(bench: Bench) -> None:
    ours, _ = lint_of_copies(bench)
    schema = PROJECT / "schema/dynshape.schema.json"
    ajv = [bench.build / "ajv/node_modules/.bin/ajv", "--spec=draft2020", "--strict=false"]
    validator = Process(ours.folder, [*ajv, "-s", schema, "-d", "*.json"], 1)
    ratio = time_ratio(ours, validator, pairs=3)
    row(f"`lint` of {FILES:,} small specs", "ajv, with the schema", ratio)


def logged_requests(bench: Bench) -> None:
    spec = workloads.write(bench.folder / "spec.json", workloads.serving_spec())
    log = workloads.write_requests(bench.folder / "requests.jsonl", REQUESTS)
    ours = Process(bench.folder, [bench.tool, "check", spec, log], 2)
    ratio = time_ratio(ours, Process(bench.folder, ["jq", "empty", log], 1))
    row(f"`check` of {REQUESTS:,} logged requests", "`jq empty`", ratio, 0.33)


def python_check(_: Bench) -> None:
    source = workloads.decoder_spec(layers=32)
    cache = [[np.empty((4, 8, 100, 64), np.float16) for _ in range(2)] for _ in range(32)]
    args = np.ones((4, 3), np.int64), np.ones((4, 103), np.int64), cache
    spec = dynshape.Spec(source)
    ours, peer = (
        Call(lambda: spec.check(args), 1000),
        Call(lambda: dynshape.check(source, args), 100),
    )
    row("Python `Spec.check`, 66 tensors", "`dynshape.check`", time_ratio(ours, peer), 0.1)


def library(bench: Bench) -> None:
    import torch_peers

    spec = small_spec(bench)
    decoder = workloads.write(bench.folder / "decoder.json", workloads.decoder_spec())
    ours = json.loads(subprocess.check_output([bench.build / "bench/in_process", spec, decoder]))
    work = "load and validate a small spec"
    row(work, "`cJSON_Parse`", ours["load"] / ours["parse"], 2)
    row(work, "PyTorch's loader", ours["load"] / torch_peers.time_loader(spec), 0.01)
    work = f"check by slot, a decoder of {workloads.LAYERS} layers"
    row(work, "hand-written C", ours["by_slot"] / ours["by_hand"], 4)
    row(work, "PyTorch's input check", ours["by_slot"] / torch_peers.time_input_check(decoder))
    models = [
        torch_peers.save_pt2(bench.folder / f"{size}.pt2", size) for size in (1024, workloads.GIB)
    ]
    small, large = (Process(bench.folder, [bench.tool, "import", path], 50) for path in models)
    row("`import` of a .pt2 with 1 GiB of weights", "1 KiB of weights", time_ratio(large, small), 2)


def scaled(bench: Bench, commands: dict[str, tuple[str, int]], pairs: int, most: int) -> None:
    small, large = (workloads.scaled_files(bench.folder / str(count), count) for count in SCALES)
    for name, (arguments, code) in commands.items():
        command = bench.tool, *arguments.split()
        sides = Process(large, command, 1, code), Process(small, command, 5, code)
        ratio = time_ratio(*sides, pairs=pairs)
        row(f"{name}, {SCALES[1]:,} dims", f"itself at {SCALES[0]:,}", ratio, most)


def ten_times_the_dims(bench: Bench) -> None:
    scaled(bench, {"lint": ("lint spec.json", 0)}, pairs=11, most=14)
    spec = bench.folder / str(SCALES[1]) / "spec.json"
    peak = Process(bench.folder, [bench.tool, "lint", spec], 1).peak_bytes()
    row("peak memory of that `lint`", "the file's size", peak / spec.stat().st_size, 16)


def other_commands(bench: Bench) -> None:
    scaled(bench, SCALED_COMMANDS, pairs=3, most=12)
