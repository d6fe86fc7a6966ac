"""A write that fails or is cut short loses no file, and the tool never exits 0 after it."""

import json
import os
import resource
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

DRAFT_AND_INPUTS = "vision.draft.json --inputs vision.inputs.json"
COMMANDS = [
    *(f"lint untidy.json --format {name}" for name in ["concise", "json", "sarif", "junit"]),
    "lint untidy.json",
    "fmt vision.json",
    f"dump {DRAFT_AND_INPUTS}",
    "show vision.json",
    "explain",
    "check vision.json vision.inputs.json",
    "check vision.json vision.inputs.json --format json",
    "sample vision.json",
    "diff vision.json vision.json",
    "refine vision.json export.log",
    "import olive.json",
    "emit vision.json --to python",
]
PRINTERS = [*COMMANDS, "--help", "--version", "lint --help"]
REWRITERS = ["fmt --write untidy.json", "lint --fix mendable.json"]
WRITERS = [
    *(f"{command} -o {name}" for command in COMMANDS for name in ["old.txt", "new.txt"]),
    *REWRITERS,
    "fmt untidy.json -o untidy.json",
    "refine vision.json export.log -o vision.json",
]
ENDLESS = f"sample vision.json --count {10**15}"
FATAL_SIGNALS = [
    signal.Signals[f"SIG{name}"]
    for name in [
        "KILL",
        "TERM",
        "HUP",
        "INT",
        "QUIT",
        "ABRT",
        "ALRM",
        "USR1",
        "USR2",
        "XCPU",
        "RTMAX",
    ]
]


@pytest.fixture
def folder(repository, tmp_path, write_json):
    for path in (repository / "examples").glob("*.json"):
        shutil.copy(path, tmp_path)
    unused = {"n": {"min": 1, "max": 8, "derived": []}}
    write_json("untidy.json", {"dims": unused, "dynamic_shapes": [[1]]})
    write_json("mendable.json", {"dynamic_shapes": [["n"]], "dims": {"n": {"min": 1, "max": 8}}})
    (tmp_path / "export.log").write_text("Suggested fixes:\n  batch = 4\n")
    (tmp_path / "old.txt").write_text("precious\n")
    return tmp_path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def start(build, folder):
    """Starts a command in the folder. Whatever still runs after the test is killed."""
    started = []

    def start_command(command, stdout=subprocess.PIPE, **options):
        words = [build / "dynshape", *command.split()]
        started.append(
            subprocess.Popen(words, cwd=folder, stdout=stdout, stderr=subprocess.PIPE, **options)
        )
        return started[-1]

    yield start_command
    for process in started:
        with process:
            process.kill()


def finish(process):
    _, complaint = process.communicate(timeout=120)
    return process.returncode, complaint.decode()


def assert_cannot_write(process, cause):
    status, complaint = finish(process)
    assert status == 2, complaint
    assert "cannot write" in complaint
    assert cause in complaint


def limit_files_to(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.mark.parametrize("command", PRINTERS + WRITERS)
def test_each_command_succeeds_when_it_can_write(start, command):
    status, complaint = finish(start(command))
    assert status == 0, complaint


@pytest.mark.parametrize("command", [*PRINTERS, ENDLESS])
def test_a_closed_pipe(start, closed_pipe, command):
    assert finish(start(command, closed_pipe))[0] == -signal.SIGPIPE


@pytest.mark.parametrize("command", [*PRINTERS, ENDLESS])
def test_a_closed_pipe_with_sigpipe_ignored(start, closed_pipe, command):
    """Python ignores SIGPIPE, and the tool inherits that unless signals are restored."""
    assert_cannot_write(start(command, closed_pipe, restore_signals=False), "Broken pipe")


@pytest.mark.parametrize("command", [*PRINTERS, ENDLESS])
def test_standard_output_on_a_full_disk(start, command):
    with Path("/dev/full").open("wb") as full:
        assert_cannot_write(start(command, full), "No space left")


@pytest.mark.parametrize("command", PRINTERS)
def test_standard_output_closed(start, folder, command):
    before = contents(folder)
    assert_cannot_write(start(command, preexec_fn=lambda: os.close(1)), "Bad file descriptor")
    assert contents(folder) == before


@pytest.mark.parametrize("command", [*WRITERS, f"{ENDLESS} -o old.txt"])
@pytest.mark.parametrize("room", [0, 2])
def test_a_file_that_cannot_grow(start, folder, command, room):
    before = contents(folder)
    assert_cannot_write(start(command, preexec_fn=limit_files_to(room)), "File too large")
    assert contents(folder) == before


def test_check_stops_reading_when_it_cannot_write(start, closed_pipe):
    command = "check vision.json - --format json"
    process = start(command, closed_pipe, stdin=subprocess.PIPE, bufsize=0, restore_signals=False)
    process.stdin.write(b'{"image": [2, 3, 32, 32]}\n' * 2)
    assert process.wait(timeout=120) == 2


def test_import_cannot_copy_a_piped_model(start, repository):
    model = (repository / "tests/data/models/unet.dynamo.onnx").read_bytes()
    process = start("import -", stdin=subprocess.PIPE, preexec_fn=limit_files_to(100))
    output, complaint = process.communicate(model, timeout=120)
    assert (process.returncode, output) == (2, b"")
    assert b"File too large" in complaint


def wait_for_a_temporary_file(folder, process):
    while not any(path.stat().st_size for path in folder.glob(".dynshape-*")):
        assert process.poll() is None


@pytest.mark.parametrize("name", ["old.txt", "new.txt"])
@pytest.mark.parametrize("number", FATAL_SIGNALS)
def test_a_kill_during_a_write(start, folder, name, number):
    before = contents(folder)

    def prepare():
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if number != signal.SIGKILL:  # a job in the background inherits some as ignored
            signal.signal(number, signal.SIG_DFL)

    command = f"check vision.json - --format json -o {name}"
    process = start(command, stdin=subprocess.PIPE, preexec_fn=prepare)
    process.stdin.write(b'{"image": [2, 3, 32, 32]}\n' * 5000)
    process.stdin.flush()
    wait_for_a_temporary_file(folder, process)
    process.send_signal(number)
    assert process.wait() == -number
    after = contents(folder)
    if number == signal.SIGKILL:  # which no program can tidy up after
        after = {name: after[name] for name in after if not name.startswith(".dynshape-")}
    assert after == before


@pytest.mark.parametrize("command", ["fmt --write many", "lint --fix many"])
def test_a_kill_among_rewrites_leaves_each_file_old_or_new(start, folder, command):
    old = json.dumps(
        {"dynamic_shapes": [["n"]], "dims": {"n": {"min": 1, "max": 8, "derived": []}}}
    )
    old = old.replace('"max": 8', '"max": "8"') if "--fix" in command else old
    paths = [folder / "many" / f"{index:03}.json" for index in range(200)]
    paths[0].parent.mkdir()
    for path in paths:
        path.write_text(old)
    process = start(command, subprocess.DEVNULL)
    while process.poll() is None and paths[0].read_text() == old:
        pass
    process.kill()
    process.wait()
    interrupted = {path.read_text() for path in paths}

    assert finish(start(command))[0] == 0
    (new,) = {path.read_text() for path in paths}
    assert new != old
    assert interrupted <= {old, new}


@pytest.mark.parametrize("command", WRITERS)
def test_no_file_is_written_in_place(start, folder, tmp_path_factory, command):
    """So there is no moment at which a kill could leave half of one. A hard link would show it."""
    links = tmp_path_factory.mktemp("links")
    before = contents(folder)
    for name in before:
        os.link(folder / name, links / name)
    assert finish(start(command))[0] == 0
    assert contents(folder) != before
    assert contents(links) == before
