"""Runs each peer beside dynshape, and prints the table of docs/performance.md. Use `make bench`."""

import argparse
import tempfile
from pathlib import Path

import model_rows
import spec_rows
from measure import Bench

GROUPS = {
    "decoder": model_rows.decoder,
    "architectures": model_rows.architectures,
    "unbounded": model_rows.unbounded,
    "nodes": model_rows.ten_times_the_nodes,
    "weights": model_rows.weights,
    "requests": spec_rows.logged_requests,
    "lint-many": spec_rows.many_files,
    "lint-one": spec_rows.one_file,
    "dims": spec_rows.ten_times_the_dims,
    "python": spec_rows.python_check,
    "ajv": spec_rows.against_ajv,
    "library": spec_rows.library,
    "commands": spec_rows.other_commands,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("rows", nargs="*", help=f"of {', '.join(GROUPS)}; all by default")
    parser.add_argument("--models", type=Path, help="NAME.onnx and NAME.json for each architecture")
    options = parser.parse_args()
    if unknown := [name for name in options.rows if name not in GROUPS]:
        parser.error(f"there are no rows named {unknown[0]}: choose from {', '.join(GROUPS)}")
    build = options.build.resolve()
    models = options.models and options.models.resolve()
    print("| work | against | ratio | goal |\n|---|---|---|---|", flush=True)
    for name in options.rows or GROUPS:
        with tempfile.TemporaryDirectory() as folder:
            GROUPS[name](Bench(build, Path(folder), models))


if __name__ == "__main__":
    main()
