"""`pip install`, used from outside the checkout, with no index and no PyTorch."""

import shutil
import sys
import tarfile
from pathlib import Path

import pytest

USE = """
import sys, dynshape
class Array: shape = (2, 3, 32, 48)
assert dynshape.lint("vision.json") == []
assert dynshape.check("vision.json", (Array(),)) == {"batch": 2, "h": 2, "w": 3}
assert dynshape.diff("vision.json", "vision.json").verdict == "compatible"
assert "torch" not in sys.modules and dynshape.__file__.startswith(sys.prefix)
print("dynshape", dynshape.__version__)
"""


def wheel_of(run, source, folder):
    run("make", "wheel", f"BUILD={folder}", f"PYTHON={sys.executable}", cwd=source)
    (wheel,) = folder.glob("*.whl")
    return wheel


def git_url_of(run, source, folder):
    clone = shutil.copytree(source, folder / "clone", ignore=shutil.ignore_patterns("build"))
    run("git", "init", "-q", cwd=clone)
    run("git", "add", "-A", cwd=clone)
    run("git", "-c", "user.name=test", "-c", "user.email=", "commit", "-qm", "all", cwd=clone)
    return f"git+{clone.as_uri()}"


@pytest.mark.parametrize("requirement_of", [wheel_of, git_url_of])
def test_the_package_and_the_command_work(run, source, tmp_path, requirement_of):
    requirement = requirement_of(run, source, tmp_path)
    run(sys.executable, "-m", "venv", "env", cwd=tmp_path)
    run("env/bin/pip", "install", "--no-index", requirement, cwd=tmp_path)
    shutil.copy(source / "examples/vision.json", tmp_path)
    version = run("env/bin/dynshape", "--version", cwd=tmp_path)
    assert run("env/bin/python", "-c", USE, cwd=tmp_path) == version
    assert "no findings" in run("env/bin/dynshape", "lint", "vision.json", cwd=tmp_path)
    for name in ["dynshape", "draft", "inputs", "ops", "project"]:
        script = f"from dynshape.schemas import schema_path; print(schema_path({name!r}))"
        found = Path(run("env/bin/python", "-c", script, cwd=tmp_path).strip())
        assert found.is_relative_to(tmp_path)
        assert found.read_bytes() == (source / f"schema/{name}.schema.json").read_bytes()


def test_the_source_archive_has_its_metadata(run, source, tmp_path):
    script = f"import build_backend; print(build_backend.build_sdist({str(tmp_path)!r}))"
    name = run(sys.executable, "-c", script, cwd=source / "python").split()[-1]
    with tarfile.open(tmp_path / name) as archive:
        names = {member.partition("/")[2] for member in archive.getnames()}
    assert {"PKG-INFO", "pyproject.toml", "src/cli/main.c"} <= names
