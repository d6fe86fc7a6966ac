import os
import subprocess

import pytest


@pytest.fixture(scope="session")
def run():
    """Runs a command as a user would: apart from this checkout's build and Python path."""
    inherited = ("MAKEFLAGS", "MAKELEVEL", "PYTHONPATH", "DYNSHAPE_LIBRARY", "CFLAGS", "BUILD")
    base = {name: value for name, value in os.environ.items() if name not in inherited}

    def run_command(*command, cwd, **environment):
        process = subprocess.run(
            list(map(str, command)),
            cwd=cwd,
            env=base | {name: str(value) for name, value in environment.items()},
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        assert process.returncode == 0, process.stdout + process.stderr
        return process.stdout

    return run_command


@pytest.fixture(scope="session")
def source(run, repository, tmp_path_factory):
    """The unpacked archive of `make dist`, so these tests also show that it is complete."""
    folder = tmp_path_factory.mktemp("dist")
    run("make", "dist", f"BUILD={folder}", cwd=repository)
    (archive,) = folder.glob("dynshape-*.tar.gz")
    run("tar", "-xf", archive, cwd=folder)
    return folder / archive.name.removesuffix(".tar.gz")
