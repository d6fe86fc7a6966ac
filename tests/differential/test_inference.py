"""What `infer` prints for seeded random graphs is held against ONNX Runtime."""

import graphs
import pytest
from inference import InferenceJudge, is_grid
from run import try_seeds

SEEDS = 80


@pytest.mark.parametrize("kind", [graphs.CHAIN, graphs.EXPORTED])
def test_chains(tmp_path, kind):
    tally = try_seeds(InferenceJudge(tmp_path), kind, range(SEEDS))
    if tally.faults:
        pytest.fail(tally.faults[0], pytrace=False)
    assert tally.counts["exact"] >= SEEDS / 10, str(tally)


def test_what_counts_as_a_grid():
    assert is_grid([(2, 1), (4, 1), (6, 1), (2, 2), (4, 2), (6, 2)])
    assert not is_grid([(1, 1), (2, 2)])
    assert not is_grid([(1,), (2,), (4,)])
    assert not is_grid([(1,), (7,)])
