"""The man page and the completions, read by real mandoc, bash and zsh."""

import os
import pty
import re
import select
import shlex
import shutil
import subprocess
import sys

import pytest

GENERATED = ["docs/dynshape.1", "completions/dynshape.bash", "completions/_dynshape"]
SHELLS = {
    "bash": (["bash", "--norc", "--noprofile", "-i"], "source {}/dynshape.bash"),
    "zsh": (["zsh", "-f", "-i"], "fpath=({} $fpath); autoload -U compinit; compinit -u -D"),
}


def test_generated_files_are_up_to_date(repository, build, tmp_path):
    (tmp_path / "docs").mkdir()
    shutil.copy(repository / "docs/dynshape.1", tmp_path / "docs")  # for its date
    script = repository / "scripts/generate_manual.py"
    subprocess.run([sys.executable, script, build / "dynshape", "--root", tmp_path], check=True)
    for name in GENERATED:
        assert (repository / name).read_text() == (tmp_path / name).read_text(), (
            f"{name} is stale: run python3 scripts/generate_manual.py build/dynshape"
        )


def mandoc(repository, output):
    command = ["mandoc", f"-T{output}", repository / "docs/dynshape.1"]
    process = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (process.returncode, process.stderr) == (0, ""), process.stdout
    return process.stdout


def test_man_page_is_clean(repository):
    assert mandoc(repository, "lint") == ""


def test_man_page_holds_every_option_and_rule(repository, dynshape):
    page = " ".join(re.sub(".\b", "", mandoc(repository, "ascii")).split())
    commands = re.findall(r"^  (\w+)", dynshape("--help").stdout, re.MULTILINE)
    assert "lint" in commands
    for command in commands:
        for line in dynshape(command, "--help").stdout.splitlines():
            if line.startswith(" "):
                assert " ".join(line.replace("`", "").split()) in page
    for line in dynshape("explain").stdout.splitlines():
        name, severity = line.split()[:2]
        assert f"{name} ({severity})" in page


def read_until(terminal, pattern):
    seen = b""
    while not (match := re.search(pattern, seen)):
        assert select.select([terminal], [], [], 60)[0], f"the shell went quiet after {seen!r}"
        seen += os.read(terminal, 4096)
    return match


@pytest.fixture(scope="module", params=SHELLS)
def type_line(request, repository, tmp_path_factory):
    """Types arguments at a shell's prompt. Returns those that the command then receives."""
    command, setup = SHELLS[request.param]
    home = tmp_path_factory.mktemp(request.param)
    (home / "my spec.json").touch()
    terminal, device = pty.openpty()
    shell = subprocess.Popen(
        ["setsid", "--ctty", *command],
        stdin=device,
        stdout=device,
        stderr=device,
        cwd=home,
        env={"PATH": os.environ["PATH"], "HOME": str(home), "TERM": "vt100"},
    )
    os.close(device)

    def enter(line):
        os.write(terminal, f"{line}\n".encode())
        return read_until(terminal, rb"(?s)<<([^%\r\n]*)>>.*ready>")[1].decode()

    try:
        load = setup.format(shlex.quote(str(repository / "completions")))
        enter(f"""{load}; PS1=ready'>'; dynshape() {{ printf '<<%s>>\\n' "$*"; }}; dynshape""")
        yield lambda keys: enter(f"dynshape {keys}")
    finally:
        shell.kill()
        shell.wait()
        os.close(terminal)


@pytest.mark.parametrize(
    ("keys", "completed"),
    [
        ("li\t", "lint"),
        ("--vers\t", "--version"),
        ("lint --stri\t", "lint --strict"),
        ("fmt a.json --wr\t", "fmt a.json --write"),
        ("lint --wr\t", "lint --wr"),
        ("lint --format sa\t", "lint --format sarif"),
        ("lint --format=ju\t", "lint --format=junit"),
        ("lint --format my\t", "lint --format my"),
        ("explain --format ma\t", "explain --format markdown"),
        ("explain foreign-s\t", "explain foreign-symbol"),
        ("lint --ignore torch-nu\t", "lint --ignore torch-null-max"),
        ("lint --select unused-dim,torch-nu\t", "lint --select unused-dim,torch-null-max"),
        ("lint --ignore foreign-s\t", "lint --ignore foreign-s"),
        ("lint my\t", "lint my spec.json"),
        ("lint --strict my\t", "lint --strict my spec.json"),
        ("dump --inputs my\t", "dump --inputs my spec.json"),
    ],
)
def test_tab_completes(type_line, keys, completed):
    assert type_line(keys) == completed
