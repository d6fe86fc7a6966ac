"""The judge notices each kind of wrong answer, and outlives the runtime."""

import os

import pytest
from builder import Builder
from judge import DisagreementError, Judge, Tally
from sizes import size_of
from workers import DiedError, Proof, Worker


@pytest.mark.parametrize(
    ("least", "proof", "complaint"),
    [
        (0, Proof("holds", shapes=[["n"]]), "fails"),
        (1, Proof("holds", shapes=[["min(n, 3)"]]), "is said to be"),
        (1, Proof("holds", shapes=[["n", 1]]), "is said to be"),
        (0, Proof("fails", {"x0": [2, 2]}), "runs"),
        (1, Proof("fails", {"x0": [0, 0]}), "does not fit the spec"),
        (0, Proof("refused", findings=["bad-model: no"]), "called damaged"),
        (0, Proof("crashed"), "crashed"),
    ],
)
def test_a_wrong_answer_is_noticed(tmp_path, monkeypatch, least, proof, complaint):
    g = Builder(0, [19])
    g.ranges["n"] = range(least, 5)
    g.outputs = [g.node("Gather", g.input([size_of({"n": 1})] * 2), g.constant(0))]
    judge = Judge(tmp_path)
    judge.judge(g, Tally())
    monkeypatch.setattr(judge.verifier, "verify", lambda *_: proof)
    with pytest.raises(DisagreementError, match=complaint):
        judge.judge(g, Tally())


class Fragile:
    cpu_seconds = 0.2

    def answer(self):
        return 42

    def abort(self):
        os.abort()

    def hang(self):
        while True:
            pass


@pytest.mark.parametrize(("method", "cause"), [("abort", "died"), ("hang", "out of time")])
def test_a_worker_is_replaced(method, cause):
    worker = Worker(Fragile)
    with pytest.raises(DiedError, match=cause):
        worker.call(method)
    assert worker.call("answer") == 42
    worker.stop()
