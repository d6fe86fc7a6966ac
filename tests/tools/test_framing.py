"""`check` cuts a stream into documents, however their lines are broken."""

import json
import random
import re
import subprocess

import pytest

SPEC = {
    "dynamic_shapes": [["n", 3], {"a]": ["n"], 'b"{': [["n"], ["n"]]}],
    "dims": {"n": {"min": 1, "max": 99, "derived": []}},
}


def inputs(n):
    return json.dumps([[n, 3], {"a]": [n], 'b"{': [[n], [n]]}])


def broken(text, generator):
    share = generator.random()
    breaks = ["\n", "\n", "\n", "\r\n", "\r", "\n\n", " \n\t"]
    return "".join(
        token + (generator.choice(breaks) if generator.random() < share else "")
        for token in re.findall(r'"(?:\\.|[^"])*"|\d+|\S', text)
    )


@pytest.fixture
def verdicts(dynshape, write_json):
    def run(text):
        files = write_json("spec.json", SPEC), write_json("log", text.encode())
        output = dynshape("check", *files, "--format", "json", status=(0, 1)).stdout
        return [json.loads(line) for line in output.splitlines()]

    return run


@pytest.mark.parametrize("seed", range(20))
def test_documents_broken_anywhere(verdicts, seed):
    generator = random.Random(seed)
    text = "\n".join(broken(inputs(n), generator) for n in range(1, 100))
    assert [(v["ok"], v["bindings"]) for v in verdicts(text)] == [
        (True, {"n": n}) for n in range(1, 100)
    ]


def test_a_log_with_lines_cut_anywhere(verdicts):
    whole = inputs(2)
    cuts = [whole[:length] for length in range(1, len(whole))]
    found = verdicts("".join(f"{whole}\n{cut}\n{whole}\n" for cut in cuts))
    assert [verdict["ok"] for verdict in found] == [True, False, True] * len(cuts)
    lines = [verdict["findings"][0]["line"] for verdict in found[1::3]]
    assert lines == list(range(2, len(found), 3))


def test_a_log_of_nothing_but_cut_lines(verdicts):
    assert len(verdicts(inputs(2) + "\n" + "[[2, 3],\n" * 2000)) == 2001


def test_a_verdict_is_not_held_back_by_a_later_open_line(build, write_json):
    words = [build / "dynshape", "check", write_json("spec.json", SPEC), "--format", "json"]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(f"{inputs(2)}\n[[2, 3],\n".encode())
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["ok"]
