"""How time and memory are measured, and how a row is printed."""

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

PAIRS = 7


@dataclass(frozen=True)
class Bench:
    """What a group of rows is given. `folder` is empty, and is removed afterwards."""

    build: Path
    folder: Path
    models: Path | None

    @property
    def tool(self) -> Path:
        return self.build / "dynshape"


def row(work: str, peer: str, ratio: float, most: float | None = None) -> None:
    goal = "" if most is None else f"at most {most:g}: {'met' if ratio <= most else 'missed'}"
    print(f"| {work} | {peer} | {ratio:.3g} | {goal} |", flush=True)


def note(text: str) -> None:
    """Goes beside the table, not into it."""
    print(text, file=sys.stderr, flush=True)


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

    def peak_bytes(self) -> int:
        command = ["/usr/bin/time", "-f", "%M", *map(str, self.command)]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, check=True)
        return 1024 * int(done.stderr.split()[-1])


@dataclass(frozen=True)
class Call:
    """A peer, or dynshape's package, in this process."""

    call: Callable[[], object]
    runs: int

    def time_turn(self) -> float:
        start = time.perf_counter()
        for _ in range(self.runs):
            self.call()
        return (time.perf_counter() - start) / self.runs

    def best_time(self) -> float:
        return min(self.time_turn() for _ in range(5))


def time_ratio(ours: Process | Call, peer: Process | Call, pairs: int = PAIRS) -> float:
    """The median over pairs of turns, so that a busy spell of the machine hits both sides."""
    return statistics.median(ours.time_turn() / peer.time_turn() for _ in range(pairs))
