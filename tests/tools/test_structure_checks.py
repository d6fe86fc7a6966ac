"""The checks of layers and circles pass what is allowed and fail on the rest."""

import subprocess
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"


def run(folder, *words):
    return subprocess.run(words, cwd=folder, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    ("file", "header", "complaint"),
    [
        ("src/import/a.c", '"formats/open.h"', None),
        ("src/symbolic/a.c", "<isl/set.h>", None),
        ("src/formats/pt2/a.c", "<zip.h>", None),
        ("src/cli/io/a.c", "<dynshape/spec.h>", None),
        ("src/cli/io/a.c", '"spec/tree.h"', "cli/ may not use spec"),
        ("src/cli/a.c", "<spec/tree.h>", "cli/ may not use spec"),
        ("src/cli/a.c", '"../spec/tree.h"', "may not use a relative path"),
        ("src/graph/a.h", '"formats/open.h"', "graph/ may not use formats"),
        ("src/formats/onnx/a.c", '"spec/spec.h"', "formats/ may not use spec"),
        ("src/ops/a.c", '"spec/spec.h"', "ops/ may not use spec"),
        ("src/spec/a.c", '"json/value.h"', "spec/ may not use json"),
        ("src/emit/a.c", '"draw/a.h"', "emit/ may not use draw"),
        ("src/analysis/verify/a.c", "<isl/set.h>", "may not use isl"),
        ("src/serde/a.c", "<cJSON.h>", "may not use cJSON"),
        ("src/import/a.c", "<zip.h>", "may not use zip"),
        ("src/graph/a.c", "<pb_decode.h>", "may not use nanopb"),
        ("include/dynshape/a.h", '"base/map.h"', "may not use base"),
        ("src/other/a.c", "<stdio.h>", "is in no layer"),
    ],
)
def test_layers(tmp_path, file, header, complaint):
    for folder in "include", "src", Path(file).parent:
        (tmp_path / folder).mkdir(parents=True, exist_ok=True)
    (tmp_path / file).write_text(f"#include {header}\n")
    result = run(tmp_path, SCRIPTS / "check-layers")
    assert result.returncode == (1 if complaint else 0)
    assert (complaint or "") in result.stderr


@pytest.mark.parametrize(("last_calls", "status"), [("outside", 0), ("a", 1)])
def test_circles(tmp_path, last_calls, status):
    for name, callee in ("a", "b"), ("b", "c"), ("c", last_calls):
        source = f"void {callee}(void); void {name}(void) {{ {callee}(); }}"
        (tmp_path / f"{name}.c").write_text(source)
    assert run(tmp_path, "cc", "-c", "a.c", "b.c", "c.c").returncode == 0
    result = run(tmp_path, SCRIPTS / "check-circles", "a.o", "b.o", "c.o")
    assert result.returncode == status
    assert ("b.o" in result.stderr) == bool(status)
