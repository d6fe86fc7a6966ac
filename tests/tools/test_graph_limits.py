"""Each hostile model gets a verdict or a refusal, under caps on memory, stack and processor time.

The cap on memory is on address space, so these tests need a build without sanitizers.
"""

import json
import resource
import subprocess
import zipfile

import hostile_graphs as hostile
import pytest
from graph_files import field, node, outputs

MIB = 1 << 20
NODES = 2_000_000
SECONDS = 60  # many times what any case takes; it is there to end a hang


@pytest.fixture
def run(build, tmp_path):
    def run_capped(command, model, memory=1024 * MIB):
        def cap():
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
            resource.setrlimit(resource.RLIMIT_STACK, (MIB, MIB))
            resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))

        path = tmp_path / "model" if isinstance(model, bytes) else model
        if isinstance(model, bytes):
            path.write_bytes(model)
        arguments = [build / "dynshape", *command.split(), path]
        return subprocess.run(
            arguments, capture_output=True, text=True, preexec_fn=cap, check=False
        )

    yield run_capped
    for path in tmp_path.iterdir():
        path.unlink()


def proof_of(process):
    assert process.returncode in (0, 1), process.stderr
    assert not process.stderr
    return json.loads(process.stdout)


def assert_refused(process, limit):
    assert process.returncode == 1, process.stderr
    assert "limit-exceeded" in process.stdout + process.stderr
    assert limit in process.stdout + process.stderr


def test_the_most_nodes_are_proved(run):
    proof = proof_of(run("verify --format json", hostile.chain(NODES), 2048 * MIB))
    assert proof["verdict"] == "holds"


def test_one_more_node_is_refused(run):
    assert_refused(run("verify", hostile.chain(NODES + 1)), f"{NODES} nodes")


@pytest.mark.parametrize("command", ["verify --strict", "infer --strict", "graph"])
def test_subgraphs_nest_to_the_limit(run, command):
    assert run(command, hostile.nested_branches(32)).returncode == 0
    assert_refused(run(command, hostile.nested_branches(33)), "32 levels")


@pytest.mark.parametrize(("grows", "size"), [(False, "n"), (True, f"{2**60 + 1}*n")])
def test_a_loop_of_very_many_steps_is_proved(run, grows, size):
    proof = proof_of(run("verify --format json", hostile.loops(1, 2**60, grows)))
    assert (proof["verdict"], proof["outputs"]) == ("holds", {"y": [size]})


def doubled(source, result, _):
    return node("Concat", f"{source},{source}", result, axis=0)


def squared(source, result):
    return node("Mul", f"{source},{source}", result)


# Each with the verdict that would be wrong.
HOSTILE = {
    "deep calls": (lambda: hostile.calls(5000, 1), "fails"),
    "doubling calls": (lambda: hostile.calls(40, 2), "fails"),
    "doubling wide calls": (lambda: hostile.wide_calls(40, 5000), "fails"),
    "nested long loops": (lambda: hostile.loops(32, 2**60, False), "fails"),
    "nested growing loops": (lambda: hostile.loops(32, 3, True), "fails"),
    "doubling sizes": (lambda: hostile.layers(200, doubled), "fails"),
    "doubling ranks": (lambda: hostile.layers(60, hostile.double_rank), "fails"),
    "doubling indices": (lambda: hostile.double_indices(300), "fails"),
    "doubling powers": (lambda: hostile.sized_by(200, squared), "holds"),
    "remainders": (lambda: hostile.sized_by(300, hostile.mixing("Div", "Mod", "Add")), "holds"),
    "minima": (lambda: hostile.sized_by(300, hostile.mixing("Div", "Min", "Add")), "holds"),
    "products": (lambda: hostile.sized_by(300, hostile.mixing("Add", "Add", "Mul")), "holds"),
    "hard conditions": (lambda: hostile.hard_conditions(3000), "fails"),
    "dims joined": (lambda: hostile.many_dims(4000, "Concat", axis=0), "fails"),
    "dims broadcast": (lambda: hostile.many_dims(4000, "Sum"), "holds"),
    "dims in pairs": (lambda: hostile.many_pairs(2000), "holds"),
    "huge tile": (lambda: hostile.huge("Tile", [2**63 - 1]), "fails"),
    "huge pad": (lambda: hostile.huge("Pad", [2**63 - 1] * 2), "fails"),
    "huge expand": (lambda: hostile.huge("Expand", [2**63 - 1]), "holds"),
    "huge reshape": (lambda: hostile.huge("Reshape", [2**62, 4, -1]), "holds"),
}


@pytest.mark.parametrize("name", HOSTILE)
def test_a_hostile_model_gets_a_verdict_that_is_not_wrong(run, name):
    make, wrong = HOSTILE[name]
    assert proof_of(run("verify --format json", make()))["verdict"] != wrong


@pytest.mark.parametrize("command", ["infer", "graph"])
@pytest.mark.parametrize(
    "name", ["doubling calls", "nested growing loops", "remainders", "huge expand"]
)
def test_infer_and_graph_end_too(run, name, command):
    process = run(command, HOSTILE[name][0](), 2048 * MIB)
    assert process.returncode == 0 or "error[" in process.stderr
    assert process.returncode in (0, 1)


def test_memory_that_runs_out_near_isl_is_reported(run, repository):
    """Lowers the cap in small steps, from where the proof works to where the tool cannot start."""
    model = repository / "examples/unet.onnx"
    expected = run("verify", model)
    shortages = 0
    memory = 16 * MIB
    while run("--version", model, memory).returncode == 0:
        process = run("verify", model, memory)
        if process.returncode == 2:
            assert "memory" in process.stderr
            shortages += 1
        else:
            assert (process.returncode, process.stdout) == (expected.returncode, expected.stdout)
        memory -= MIB // 4
    assert shortages


def test_a_flood_of_damaged_layers_is_cut_short(run):
    process = run(
        "verify", hostile.model(hostile.X, field(1, field(4, "Add")) * 10_000, outputs("x"))
    )
    assert process.returncode == 1
    assert (process.stdout + process.stderr).count("error[bad-model]") == 50
    assert "later layers were not looked at" in process.stdout + process.stderr


ONNX_JUNK = {
    "nodes": lambda size: field(1, field(4, "A")) * (size // 5),
    "results": lambda size: field(1, field(4, "A") + field(2, "") * (size // 2)),
    "outputs": lambda size: outputs("x") * (size // 5),
    "axes": lambda size: field(5, field(8, "w") + field(2, 1) + field(1, b"\1" * size)),
}


@pytest.mark.parametrize("kind", ONNX_JUNK)
def test_junk_in_onnx_takes_memory_in_proportion(run, kind):
    size = 4 * MIB
    proof_of(
        run(
            "verify --format json",
            hostile.model(hostile.X, ONNX_JUNK[kind](size), outputs("x")),
            100 * size,
        )
    )


def pt2_with(repository, path, junk, size):
    """A sound program, with a list of `junk` that brings it to `size` bytes."""
    with zipfile.ZipFile(repository / "tests/data/models/even_sizes.2.14.pt2") as model:
        (name,) = (name for name in model.namelist() if name.endswith("models/model.json"))
        graph = model.read(name)
    with zipfile.ZipFile(path, "w") as padded:
        padded.writestr(name, b'{"junk": [' + junk * (size // len(junk)) + b"0]," + graph[1:])
    return path


def test_a_graph_of_dense_junk_is_refused(run, repository, tmp_path):
    path = pt2_with(repository, tmp_path / "dense.pt2", b"0,", 32 * MIB)
    assert_refused(run("verify", path, 96 * MIB), "8 bytes")


def test_the_densest_junk_allowed_is_read_within_the_bound(run, repository, tmp_path):
    """Keys and strings cost most. The cap leaves out the 1 GiB that the bound has to spare."""
    size = 32 * MIB
    path = pt2_with(repository, tmp_path / "junk.pt2", b'{"a":"","b":"","c":""},'.ljust(33), size)
    assert run("import", path, 24 * size).returncode == 0
