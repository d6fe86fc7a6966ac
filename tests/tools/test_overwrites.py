"""No command writes into a file that it reads, and a rewritten file keeps what it was."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

# A command, and a file that it reads.
READERS = [
    ("lint vision.json", "vision.json"),
    ("lint --fix mendable.json", "mendable.json"),
    ("lint --fix mendable.json vision.json", "vision.json"),
    ("lint --diff mendable.json", "mendable.json"),
    ("lint --fix --format sarif .", "vision.json"),
    ("fmt --write vision.json", "vision.json"),
    ("fmt --write .", "vision.json"),
    ("fmt --check .", "vision.json"),
    ("dump vision.draft.json --inputs vision.inputs.json", "vision.draft.json"),
    ("dump vision.draft.json --inputs vision.inputs.json", "vision.inputs.json"),
    ("show vision.json", "vision.json"),
    ("show - <vision.json", "vision.json"),
    ("show /dev/stdin <vision.json", "vision.json"),
    ("check vision.json requests.jsonl", "vision.json"),
    ("check vision.json requests.jsonl", "requests.jsonl"),
    ("check vision.json <requests.jsonl", "requests.jsonl"),
    ("sample vision.json --inputs - <vision.inputs.json", "vision.inputs.json"),
    ("diff vision.json decoder.json", "decoder.json"),
    ("refine vision.json export.log", "export.log"),
    ("refine vision.json vision.json", "vision.json"),
    ("import olive.json", "olive.json"),
    ("import model.onnx", "model.onnx"),
    ("import - <model.onnx", "model.onnx"),
    ("emit vision.json --to torch", "vision.json"),
]
MENDABLE = '{"dynamic_shapes": [["n"]], "dims": {"n": {"min": 1, "max": "8", "derived": []}}}'
UNTIDY = MENDABLE.replace('"8"', "8")
REWRITERS = [("lint --fix", MENDABLE), ("fmt --write", UNTIDY)]


@pytest.fixture
def shell(build, repository, tmp_path):
    for pattern in ["*.json", "*.jsonl", "*.log"]:
        for path in (repository / "examples").glob(pattern):
            shutil.copy(path, tmp_path)
    shutil.copy(repository / "tests/data/models/unet.dynamo.onnx", tmp_path / "model.onnx")
    (tmp_path / "mendable.json").write_text(MENDABLE)

    def run(line, status=0):
        process = subprocess.run(
            ["bash", "-ec", line],
            cwd=tmp_path,
            env=os.environ | {"PATH": f"{build}:{os.environ['PATH']}"},
            capture_output=True,
            text=True,
            timeout=60,
            check=False,
        )
        assert process.returncode == status, process.stderr
        return process

    return run


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("way", ["-o {}", "-o hard", "-o soft", ">>{}", "-o /dev/fd/5 5>>{}"])
@pytest.mark.parametrize(("command", "name"), READERS)
def test_an_input_is_not_written(shell, tmp_path, command, name, way):
    os.link(tmp_path / name, tmp_path / "hard")
    (tmp_path / "soft").symlink_to(name)
    before = contents(tmp_path)
    process = shell(f"dynshape {command} {way.format(name)}", status=2)
    assert "which this command reads" in process.stderr
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    "command",
    [
        "fmt a.json",
        "fmt - <a.json",
        "fmt --write - <a.json",
        "lint --fix - <a.json",
        "refine a.json export.log",
    ],
)
def test_a_spec_may_be_replaced_by_its_new_version_but_not_added_to(shell, tmp_path, command):
    shell("tr -d ' ' <vision.json >a.json")
    expected = shell(f"dynshape {command}").stdout
    shell(f"dynshape {command} -o /dev/stdout >>a.json", status=2)
    shell(f"dynshape {command} -o ./a.json")
    assert (tmp_path / "a.json").read_text() == expected


@pytest.mark.parametrize("way", ["-o ", ">"])
def test_a_report_may_lie_in_the_folder_that_is_linted(shell, way):
    shell("mkdir d; cp vision.json d")
    shell(f"for run in 1 2; do dynshape lint d --format sarif {way}d/report.json; done")


def test_a_rule_is_not_taken_for_a_file(shell):
    shell("touch unused-dim; dynshape explain unused-dim -o unused-dim; test -s unused-dim")


@pytest.mark.parametrize(
    "way",
    [
        "/dev/stdout >>log",
        "/dev/stderr 2>>log",
        "/dev/fd/7 7>>log",
        "/dev/../dev/fd//7 7>>log",
        "/proc/self/fd/1 >>log",
        "link >>log",
        "/proc/$$/fd/8",
    ],
)
def test_a_descriptor_is_written_to(shell, tmp_path, way):
    shell(
        "echo before >log; ln -s /dev/stdout link; exec 8>>log;"
        f"dynshape show vision.json -o {way}; echo after >&8"
    )
    table = shell("dynshape show vision.json").stdout
    assert (tmp_path / "log").read_text() == f"before\n{table}after\n"


def test_a_closed_descriptor(shell):
    process = shell("dynshape check vision.json requests.jsonl -o /dev/fd/3 3>&-", status=2)
    assert "Bad file descriptor" in process.stderr


@pytest.mark.parametrize("command", ["lint --fix", "fmt --write"])
@pytest.mark.parametrize("path", ["fifo", "<(cat mendable.json)", "/dev/stdin", "/dev/null"])
def test_only_a_regular_file_is_rewritten(shell, command, path):
    process = shell(f"mkfifo fifo; echo | dynshape {command} {path}", status=2)
    assert "not a regular file" in process.stderr
    assert not process.stdout


def test_a_deleted_file_is_not_rewritten(shell, tmp_path):
    line = "exec 5<mendable.json; rm mendable.json; dynshape lint --fix /dev/fd/5"
    assert "has been deleted" in shell(line, status=2).stderr
    assert not list(tmp_path.glob("mendable*"))


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can set up files of other users")
@pytest.mark.parametrize(("command", "text"), REWRITERS)
@pytest.mark.parametrize(
    ("user", "groups", "mode", "status", "owners"),
    [
        (0, [], 0o640, 0, (1001, 2001)),
        (1001, [2001], 0o640, 0, (1001, 2001)),
        (1002, [2001], 0o660, 0, (1002, 2001)),
        (1001, [], 0o640, 2, (1001, 2001)),
        (1001, [], 0o644, 0, (1001, 2002)),
    ],
)
def test_owner_group_and_mode(build, command, text, user, groups, mode, status, owners):
    with tempfile.TemporaryDirectory() as name:  # other users cannot enter pytest's folders
        folder = Path(name)
        folder.chmod(0o777)
        path = folder / "a.json"
        path.write_text(text)
        os.chown(path, 1001, 2001)
        path.chmod(mode)
        process = subprocess.run(
            [shutil.copy(build / "dynshape", folder), *command.split(), path],
            user=user,
            group=2002,
            extra_groups=groups,
            capture_output=True,
            check=False,
        )
        after = path.stat()
        assert process.returncode == status, process.stderr
        assert (after.st_uid, after.st_gid, after.st_mode & 0o7777) == (*owners, mode)
        assert (path.read_text() == text) == bool(status)
        assert bool(process.stderr) == (bool(status) or owners != (1001, 2001))
        assert not list(folder.glob(".dynshape-*"))
