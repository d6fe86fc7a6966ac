"""Fixtures for the tests that run the built tool."""

import json
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parent.parent


@dataclass
class Linted:
    """A document, the file that holds it, and what `lint` found there."""

    document: object
    path: Path
    findings: list

    @property
    def errors(self):
        return [finding for finding in self.findings if finding["severity"] == "error"]

    @property
    def rules(self):
        return {finding["rule"] for finding in self.findings}


def write_document(path, document):
    is_raw = isinstance(document, bytes)
    path.write_bytes(document if is_raw else json.dumps(document, ensure_ascii=False).encode())
    return path


@pytest.fixture(scope="session")
def repository():
    return REPOSITORY


@pytest.fixture(scope="session")
def build():
    """The folder that holds the tool and the libraries."""
    folder = Path(os.environ.get("DYNSHAPE_BUILD", REPOSITORY / "build")).resolve()
    assert (folder / "dynshape").is_file(), f"there is no dynshape in {folder}: run make"
    return folder


@pytest.fixture(scope="session")
def dynshape(build):
    """Runs the tool and returns the finished process. `status` is the exit code to insist on,
    or a tuple of them."""

    def run(*arguments, stdin="", status=0):
        process = subprocess.run(
            [build / "dynshape", *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
            check=False,
        )
        allowed = status if isinstance(status, tuple) else (status,)
        assert process.returncode in allowed, (arguments[:8], stdin, process.stdout, process.stderr)
        return process

    return run


def run_session(block):
    for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
        process = subprocess.run(
            ["sh", "-c", command], capture_output=True, encoding="utf-8", check=False
        )
        assert process.stderr + process.stdout == expected, command


@pytest.fixture
def run_page(build, tmp_path, monkeypatch):
    """Runs the `python` and `shell-session` blocks of a page in docs/. Returns what it defined."""

    def run(page):
        text = (REPOSITORY / "docs" / page).read_text(encoding="utf-8")
        blocks = re.findall(r"^```(\S+)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
        assert blocks
        monkeypatch.chdir(tmp_path)
        monkeypatch.setenv("PATH", f"{build}{os.pathsep}{os.environ['PATH']}")
        names = {"__name__": "page"}
        for language, block in blocks:
            if language == "python":
                exec(block, names)
            else:
                assert language == "shell-session"
                run_session(block)
        return names

    return run


@pytest.fixture
def write_json(tmp_path):
    """Writes a value as JSON, or bytes as they are, to a temporary file. Returns its path."""
    return lambda name, document: write_document(tmp_path / name, document)


@pytest.fixture(scope="session")
def lint(dynshape, tmp_path_factory):
    """Lints a list of documents (values or bytes) in one process. Returns a Linted for each."""

    def run(documents):
        folder = tmp_path_factory.mktemp("lint")
        results = {}
        for index, document in enumerate(documents):
            path = write_document(folder / f"{index}.json", document)
            results[path.name] = Linted(document, path, [])
        paths = [result.path for result in results.values()]
        process = dynshape("lint", "--format", "json", *paths, status=(0, 1))
        for finding in json.loads(process.stdout):
            results[Path(finding["file"]).name].findings.append(finding)
        assert process.returncode == any(result.errors for result in results.values())
        return list(results.values())

    return run


@pytest.fixture(scope="session")
def registered_operators(dynshape):
    """The names of the ONNX operators that have rules."""
    names = {op["name"] for op in json.loads(dynshape("ops", "--format", "json").stdout)}
    assert "Reshape" in names
    of_pytorch = ("aten::", "higher_order::", "torchvision::")
    return {name for name in names if not name.startswith(of_pytorch)}
