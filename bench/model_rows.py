"""The rows on ONNX models. With bounded dims, a `verify` must prove its spec or the run ends."""

import json
import logging
import os
import shutil
import statistics
import subprocess
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import onnx
import onnx_decoder
import workloads
from measure import Bench, Call, Process, note, row, time_ratio
from onnxruntime.tools.symbolic_shape_infer import SymbolicShapeInference

LAYERS = 32
NARROW_RANGE = 4


def verify(bench: Bench, model: Path, runs: int, spec: Path | None = None) -> Process:
    options = "--strict", "--select", "undecided"
    command = bench.tool, "verify", *options, model, spec or model.with_suffix(".json")
    return Process(bench.folder, command, runs)


def save_decoder(bench: Bench, layers: int, embedding_bytes: int = 8192) -> tuple[Path, int]:
    path = bench.folder / f"decoder_{layers}_{embedding_bytes}.onnx"
    workloads.write(path.with_suffix(".json"), onnx_decoder.spec(layers))
    return path, onnx_decoder.save(path, layers, embedding_bytes)


def architecture_files(bench: Bench) -> list[Path]:
    """Exports are kept in the build folder, since making them takes longer than timing them."""
    kept = bench.build / "bench/architectures"
    if not bench.models and not kept.exists():
        import architectures as recipes

        unfinished = kept.with_suffix(".unfinished")
        unfinished.mkdir(parents=True, exist_ok=True)
        recipes.export_all(unfinished)
        unfinished.rename(kept)
    models = sorted((bench.models or kept).glob("*.onnx"))
    if not models:
        raise SystemExit(f"{bench.models or kept} holds no .onnx file")
    return models


def decoder(bench: Bench) -> None:
    path, nodes = save_decoder(bench, LAYERS)
    peer = Call(lambda: onnx.shape_inference.infer_shapes(onnx.load(path)), 5)
    work = f"`verify` of a {LAYERS}-layer decoder, {nodes:,} nodes"
    ratio = time_ratio(verify(bench, path, 15), peer)
    row(work, "`onnx.load` and `infer_shapes`, in process", ratio, 0.33)


def infer_symbolically(path: Path) -> None:
    SymbolicShapeInference.infer_shapes(onnx.load(path, load_external_data=False), auto_merge=True)


def architectures(bench: Bench) -> None:
    logging.getLogger(SymbolicShapeInference.__module__).setLevel(logging.ERROR)
    times = []
    models = architecture_files(bench)
    # The peer looks for weights in the current folder, and leaves a file there when it gives up.
    shutil.copytree(models[0].parent, bench.folder, dirs_exist_ok=True)
    os.chdir(bench.folder)
    for path in models:
        sides = verify(bench, path, 5), Call(partial(infer_symbolically, path), 1)
        try:
            sides[1].time_turn()
        except Exception as error:
            note(f"{path.stem} is left out, as ONNX Runtime gives up on it: {error!r:.80}")
            continue
        turns = [[side.time_turn() for side in sides] for _ in range(3)]
        ours, peer = map(statistics.median, zip(*turns, strict=True))
        note(f"{path.stem}: {1000 * ours:.1f} ms against {1000 * peer:.0f} ms")
        times.append((ours, peer))
    os.chdir(bench.build)
    ours, peer = map(sum, zip(*times, strict=True))
    work = f"`verify` of {len(times)} architectures, summed"
    row(work, "ONNX Runtime's symbolic inference, in process", ours / peer, 0.05)


def with_ranges(bench: Bench, model: Path, length: int | None) -> Process:
    """Each dim takes `length` values, or has no end. A table of positions may then be too short."""
    spec = json.loads(model.with_suffix(".json").read_text())
    for entry in spec["dims"].values():
        entry["max"] = length and min(entry["min"] + length - 1, entry["max"] or workloads.GIB)
    path = workloads.write(bench.folder / f"{model.stem}_{length}.spec", spec)
    process = verify(bench, model, 5, path)
    if length:
        return process
    command = [*map(str, process.command), "--format", "json"]
    done = subprocess.run(command, capture_output=True, check=False)
    if (verdict := json.loads(done.stdout)["verdict"]) != "holds":
        note(f"{model.stem} with unbounded dims: {verdict}")
    return replace(process, exit_code=int(verdict != "holds"))


def unbounded(bench: Bench) -> None:
    ratios = {
        path.stem: time_ratio(
            with_ranges(bench, path, None), with_ranges(bench, path, NARROW_RANGE), pairs=5
        )
        for path in [save_decoder(bench, LAYERS)[0], *architecture_files(bench)]
    }
    note(", ".join(f"{name}: {ratio:.2f}" for name, ratio in ratios.items()))
    work = f"`verify` with unbounded dims, the worst of {len(ratios)} models"
    row(work, f"itself with {NARROW_RANGE} values a dim", max(ratios.values()), 3)


def time_and_memory(work: str, peer: str, sides: Sequence[Process], most: float) -> None:
    small, large = sides
    row(f"{work}, time", peer, time_ratio(large, small), most)
    row(f"{work}, memory", peer, large.peak_bytes() / small.peak_bytes(), most)


def ten_times_the_nodes(bench: Bench) -> None:
    (small, few), (large, many) = (save_decoder(bench, count) for count in (LAYERS, 10 * LAYERS))
    for command in "verify", "graph":
        sides = [
            Process(bench.folder, [bench.tool, command, path, path.with_suffix(".json")], runs)
            for path, runs in ((small, 10), (large, 1))
        ]
        time_and_memory(f"`{command}` of {many:,} nodes", f"itself at {few:,}", sides, 13)


def weights(bench: Bench) -> None:
    models = [save_decoder(bench, 1, size)[0] for size in (1024, workloads.GIB)]
    sides = [verify(bench, path, 50) for path in models]
    time_and_memory("`verify` with an embedding of 1 GiB", "one of 1 KiB", sides, 2)
    small, large = (Process(bench.folder, [bench.tool, "import", path], 50) for path in models)
    row("`import` of that .onnx", "one of 1 KiB", time_ratio(large, small), 2)
