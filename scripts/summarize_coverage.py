"""Prints the line and branch coverage of the library and of the tool, and lists what was missed."""

import argparse
import json
import subprocess
from collections import Counter
from pathlib import Path
from typing import Any

Counts = Counter[tuple[Any, ...]]


def read_counts(gcov: str, build: Path) -> tuple[Counts, Counts]:
    """How often each (file, line) and each (file, line, branch) of src/ ran, over all objects."""
    notes = sorted((build / "obj").rglob("*.gcno"))
    command = [gcov, "--json-format", "--stdout", "--branch-probabilities", *map(str, notes)]
    reports = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    lines: Counts = Counter()
    branches: Counts = Counter()
    for report in reports.splitlines():
        for source in json.loads(report)["files"]:
            name = source["file"]
            for line in source["lines"] if name.startswith("src/") else []:
                lines[name, line["line_number"]] += line["count"]
                for index, branch in enumerate(line["branches"]):
                    branches[name, line["line_number"], index] += branch["count"]
    return lines, branches


def share(counts: Counts, of_tool: bool) -> str:
    ran = [count > 0 for key, count in counts.items() if key[0].startswith("src/cli/") == of_tool]
    return f"{sum(ran) / len(ran):.1%} ({sum(ran)} of {len(ran)})"


def list_missed(lines: Counts, branches: Counts) -> str:
    missed = {key[:2]: "a branch is never taken" for key, count in branches.items() if not count}
    missed |= {key: "never runs" for key, count in lines.items() if not count}
    return "".join(f"{name}:{line}: {what}\n" for (name, line), what in sorted(missed.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gcov", help="the gcov program")
    parser.add_argument("build", type=Path, help="a build made with --coverage, after its tests")
    arguments = parser.parse_args()
    lines, branches = read_counts(arguments.gcov, arguments.build)
    for part, of_tool in [("library", False), ("tool", True)]:
        print(f"{part:8} lines {share(lines, of_tool)}, branches {share(branches, of_tool)}")
    missed = arguments.build / "missed.txt"
    missed.write_text(list_missed(lines, branches))
    print(f"What was missed is listed in {missed}.")


if __name__ == "__main__":
    main()
