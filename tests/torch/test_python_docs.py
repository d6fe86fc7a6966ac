"""Runs the pages whose examples need PyTorch: `python` blocks, and `shell-session` blocks."""

import os
import re
import subprocess

import pytest


def run_session(block):
    for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
        process = subprocess.run(
            ["sh", "-c", command], capture_output=True, encoding="utf-8", check=False
        )
        assert process.stderr + process.stdout == expected, command


@pytest.mark.parametrize("page", ["tutorial.md", "python.md"])
def test_the_page_runs_as_written(page, repository, build, tmp_path, monkeypatch):
    text = (repository / "docs" / page).read_text(encoding="utf-8")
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
