"""Each limit refuses under a cap on memory, and input that just meets it works.

The cap is on address space, so these tests need a build without sanitizers.
"""

import contextlib
import itertools
import json
import resource
import subprocess
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

import pytest

MIB = 1 << 20
DOCUMENT_BYTES = 64 * MIB
GRAPH_BYTES = 512 * MIB
INFLATED_GRAPH_BYTES = 96 * MIB
NESTING = 128
EXPRESSION_BYTES = 1024

LARGE_CAP = 320 * MIB  # room for the largest document, in a buffer that doubles
SMALL_CAP = 32 * MIB

DIMS = {"n": {"min": 1, "max": 8, "derived": []}}
DOCUMENTS = {
    "spec": json.dumps({"dynamic_shapes": {"x": ["n"]}, "dims": DIMS}).encode(),
    "inputs": b'{"x": [2]}',
    "config": b'{"dynamic_axes": {"x": {"0": "n"}}}',
    "log": b"Suggested fixes:\n  n = 4\n",
}

# Every place where a command reads JSON, as @, with the kind of document that belongs there.
READERS = {
    "lint @": "spec",
    "fmt @": "spec",
    "show @": "spec",
    "dump @ --inputs inputs": "spec",
    "check @ inputs": "spec",
    "sample @": "spec",
    "diff @ spec": "spec",
    "diff spec @": "spec",
    "refine @ log": "spec",
    "emit @ --to python": "spec",
    "check spec @": "inputs",
    "dump spec --inputs @": "inputs",
    "sample spec --inputs @": "inputs",
    "emit spec --to trtexec --inputs @": "inputs",
    "import config --inputs @": "inputs",
    "import @ --inputs inputs": "config",
}
SPEC_READERS = [command for command, kind in READERS.items() if kind == "spec"]


@dataclass
class Outcome:
    status: int
    output: str

    def assert_works(self):
        assert self.status == 0, self.output[:2000]

    def assert_refuses(self, limit):
        assert self.status in (1, 2), self.output[:2000]
        assert "limit-exceeded" in self.output, self.output[:2000]
        assert limit in self.output, self.output[:2000]


@pytest.fixture
def run(build, tmp_path):
    """Runs a command beside DOCUMENTS. @ is `source`: a path, or chunks to send through a pipe."""
    for name, document in DOCUMENTS.items():
        (tmp_path / name).write_bytes(document)

    def run_capped(command, source, cap=LARGE_CAP):
        is_file = isinstance(source, Path)
        words = [(source if is_file else "-") if w == "@" else w for w in command.split()]
        with tempfile.TemporaryFile() as output:
            process = subprocess.Popen(
                [build / "dynshape", *words],
                cwd=tmp_path,
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (cap, cap)),  # noqa: PLW1509
            )
            with contextlib.suppress(BrokenPipeError), process.stdin:
                process.stdin.writelines([] if is_file else source)
            status = process.wait()
            output.seek(0)
            return Outcome(status, output.read().decode())

    return run_capped


def endless(start, filler):
    """Fails the test, in place of hanging it, if the reader never lets go."""
    yield start
    yield from itertools.repeat(filler * (MIB // len(filler)), 1024)
    pytest.fail("the tool read 1 GiB and wanted more")


def padded(kind, size):
    document = DOCUMENTS[kind]
    return document[:-1].ljust(size - 1) + document[-1:]


@pytest.fixture(scope="module")
def large_file(tmp_path_factory):
    """Returns a sound document of a kind and a size. One file serves, to spare the disk."""
    path = tmp_path_factory.mktemp("large") / "large.json"
    holds = []

    def write(kind, size):
        if holds != [kind, size]:
            path.write_bytes(padded(kind, size))
            holds[:] = kind, size
        return path

    yield write
    path.unlink(missing_ok=True)


@pytest.mark.parametrize("command", READERS)
def test_the_largest_document_works(run, large_file, command):
    run(command, large_file(READERS[command], DOCUMENT_BYTES)).assert_works()


@pytest.mark.parametrize("command", READERS)
def test_one_more_byte_is_refused(run, large_file, command):
    run(command, large_file(READERS[command], DOCUMENT_BYTES + 1)).assert_refuses("64 MiB")


@pytest.mark.parametrize("command", ["lint @", "check spec @", "import @ --inputs inputs"])
def test_the_largest_document_works_from_a_pipe(run, command):
    run(command, [padded(READERS[command], DOCUMENT_BYTES)]).assert_works()


@pytest.mark.parametrize("command", READERS)
def test_an_endless_document_is_refused(run, command):
    run(command, endless(b'{"x": [', b"1, ")).assert_refuses("64 MiB")


@pytest.mark.parametrize("command", ["lint @", "check spec @", "import @"])
@pytest.mark.parametrize(
    ("start", "filler"),
    [(b"", b" "), (b'{"x": [\n', b"1,\n"), ('\ufeff{"x": ['.encode("utf-16-le"), b"1\0,\0")],
    ids=["spaces", "lines", "utf-16"],
)
def test_other_endless_text_is_refused(run, command, start, filler):
    run(command, endless(start, filler)).assert_refuses("64 MiB")


@pytest.mark.parametrize("command", READERS)
def test_too_little_memory_gives_no_verdict(run, command):
    outcome = run(command, endless(b'{"x": [', b"1, "), SMALL_CAP)
    assert outcome.status == 2
    assert "memory" in outcome.output


def nested(kind, depth):
    """A document whose brackets nest `depth` deep. The tree has the same shape in a spec of one
    depth and in inputs of one less."""
    lists = depth - (1 if kind == "inputs" else 2)
    deep = "[" * lists + "2" + "]" * lists
    return {
        "spec": f'{{"dynamic_shapes": {{"x": ["n"], "y": {deep}}}, "dims": {json.dumps(DIMS)}}}',
        "inputs": f'{{"x": [2], "y": {deep}}}',
        "config": f'{{"dynamic_axes": {{"x": {{"0": "n"}}}}, "other": [{deep}]}}',
    }[kind].encode()


@pytest.mark.parametrize("command", READERS)
def test_the_deepest_spec_works(run, write_json, command):
    write_json("spec", nested("spec", NESTING))
    write_json("inputs", nested("inputs", NESTING - 1))
    config = write_json("config", nested("config", NESTING))
    run(command, config.with_name(READERS[command]), SMALL_CAP).assert_works()


@pytest.mark.parametrize("command", READERS)
@pytest.mark.parametrize("depth", [NESTING + 1, 1_000_000])
def test_deeper_nesting_is_refused(run, write_json, command, depth):
    document = nested(READERS[command], depth)
    run(command, write_json("deep.json", document), SMALL_CAP).assert_refuses("128")
    run(command, [document], SMALL_CAP).assert_refuses("128")


def with_expression(size):
    axes = ["n", "(" * 500 + "n".center(size - 1000) + ")" * 500]
    return json.dumps({"dynamic_shapes": {"x": axes}, "dims": DIMS}).encode()


@pytest.mark.parametrize("command", SPEC_READERS)
def test_the_longest_expression_works(run, write_json, command):
    path = write_json("spec", with_expression(EXPRESSION_BYTES))
    write_json("inputs", {"x": [2, 2]})
    run(command, path, SMALL_CAP).assert_works()


@pytest.mark.parametrize("command", SPEC_READERS)
@pytest.mark.parametrize("size", [EXPRESSION_BYTES + 1, MIB])
def test_a_longer_expression_is_refused(run, write_json, command, size):
    document = with_expression(size)
    write_json("inputs", {"x": [2, 2]})
    run(command, write_json("long.json", document), SMALL_CAP).assert_refuses("1024")
    run(command, [document], SMALL_CAP).assert_refuses("1024")


def test_check_reads_a_log_larger_than_its_memory(run):
    """Half of the lines draw a finding, which must not pile up either."""
    pair = b'{"x": [2]}'.ljust(255) + b"\n" + b'{"x": [9]}'.ljust(255) + b"\n"
    pairs = 2 * SMALL_CAP // len(pair)
    outcome = run("check spec @ --format json", itertools.repeat(pair, pairs), SMALL_CAP)
    assert outcome.status == 1
    assert outcome.output.count('"ok": true') == outcome.output.count('"ok": false') == pairs


def test_check_goes_on_after_a_line_over_the_limit(run):
    line = DOCUMENTS["inputs"] + b"\n"
    chunks = [line, padded("inputs", DOCUMENT_BYTES + 1), b"\n", line]
    outcome = run("check spec @ --format json", chunks)
    outcome.assert_refuses("64 MiB")
    verdicts = [json.loads(line)["ok"] for line in outcome.output.splitlines() if line[0] == "{"]
    assert verdicts == [True, False, True]


@pytest.mark.parametrize("noise", [b"step 1 of many".ljust(63) + b"\n", b"."], ids=["lines", "one"])
def test_refine_reads_a_log_larger_than_its_memory(run, noise):
    chunks = [noise * (2 * SMALL_CAP // len(noise)), b"\n", DOCUMENTS["log"]]
    outcome = run("refine spec @", chunks, SMALL_CAP)
    outcome.assert_works()
    assert '"x": [4]' in outcome.output


def test_refine_refuses_endless_fixes(run):
    outcome = run("refine spec @", endless(b"Suggested fixes:\n", b"  n = 4\n"))
    assert outcome.status == 2
    assert "limit of 16 MiB" in outcome.output


@pytest.mark.parametrize(
    ("compression", "limit"),
    [(zipfile.ZIP_STORED, GRAPH_BYTES), (zipfile.ZIP_DEFLATED, INFLATED_GRAPH_BYTES)],
    ids=["stored", "compressed"],
)
@pytest.mark.parametrize("excess", [0, 1])
def test_a_graph_is_held_to_its_limit(run, repository, tmp_path, compression, limit, excess):
    with zipfile.ZipFile(repository / "tests/data/models/even_sizes.2.14.pt2") as model:
        (name,) = (name for name in model.namelist() if name.endswith("models/model.json"))
        graph = model.read(name)
    path = tmp_path / "padded.pt2"
    with zipfile.ZipFile(path, "w", compression, compresslevel=1) as padded:
        padded.writestr(name, graph.ljust(limit + excess))
    outcome = run("import @", path, SMALL_CAP if excess else 3 * limit)
    path.unlink()
    if excess:
        outcome.assert_refuses(f"{limit // MIB} MiB")
    else:
        outcome.assert_works()
