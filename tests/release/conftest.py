"""Runs each test once for each release, against what that release's own build gave."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/include"))
RECORDING = os.environ.get("DYNSHAPE_RECORD")
assert RELEASES, "there is no release to guard"

# Only the kind of these fields is stable.
UNSTABLE_FIELDS = {
    *("message", "help", "summary", "explanation", "fix", "command", "spec", "bad", "good"),
    *("text", "ruleIndex", "version", "counterexample"),
}


def kind_of(value):
    """Prose may come or go, so it is of one kind with null."""
    return "prose" if value is None or isinstance(value, str) else type(value).__name__


def stable(value):
    """The value with its kind in place of each unstable field."""
    if isinstance(value, list):
        return [stable(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        key: kind_of(item) if key in UNSTABLE_FIELDS else stable(item)
        for key, item in value.items()
    }


def keeps(new, old):
    """Whether `new` is `old`, but for added fields and added objects in a list."""
    if isinstance(old, dict) and isinstance(new, dict):
        return all(key in new and keeps(new[key], old[key]) for key in old)
    if not (isinstance(old, list) and isinstance(new, list)):
        return type(new) is type(old) and new == old
    if all(isinstance(item, dict) for item in old + new):
        rest = iter(new)
        return all(any(keeps(item, wanted) for item in rest) for wanted in old)
    return len(new) == len(old) and all(map(keeps, new, old))


def pytest_generate_tests(metafunc):
    """A test marked `lines(FILE)` runs for each line of that file of each release."""
    releases = [release for release in RELEASES if RECORDING in (None, release.name)]
    marker = metafunc.definition.get_closest_marker("lines")
    if not marker:
        metafunc.parametrize("release", releases, ids=lambda release: release.name)
        return
    cases = [
        pytest.param(release, line, id=f"{release.name}/{marker.args[0]}:{number}")
        for release in releases
        for number, line in enumerate((release / marker.args[0]).read_text("utf-8").splitlines(), 1)
        if not line.startswith("#")
    ]
    metafunc.parametrize(("release", "line"), cases)


def pytest_configure(config):
    config.addinivalue_line("markers", "lines(file): run for each line of a release's file")


@pytest.fixture(scope="session")
def recordings():
    """For each release, a dict of results. Its file has a [case, result] pair on each line."""
    results = {release: {} for release in RELEASES}
    for release in () if RECORDING else RELEASES:
        lines = (release / "recorded.jsonl").read_text("utf-8").splitlines()
        results[release] = dict(map(json.loads, lines))
    yield results
    if RECORDING:
        release = Path(__file__).parent / RECORDING
        lines = [json.dumps(pair) + "\n" for pair in results[release].items()]
        (release / "recorded.jsonl").write_text("".join(lines), "utf-8")


@pytest.fixture
def expect(release, recordings):
    """Holds a result against the recorded one, or records it."""

    def compare(case, result):
        result = stable(result)
        if RECORDING:
            recordings[release].setdefault(case, result)
        recorded = recordings[release][case]
        if not keeps(result, recorded):
            assert result == recorded, case
            pytest.fail(f"{case}: a value has changed its type")

    return compare


@pytest.fixture
def run(release, build, tmp_path):
    """Runs a command in a copy of the release's files, with today's tool and library."""
    shutil.copytree(release / "files", tmp_path, dirs_exist_ok=True)
    environment = {**os.environ, "PATH": f"{build}{os.pathsep}{os.environ['PATH']}"}

    def run_there(*command, status=0):
        process = subprocess.run(
            command,
            cwd=tmp_path,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=600,
            check=False,
        )
        assert status in (None, process.returncode), process.stdout + process.stderr
        return process

    return run_there
