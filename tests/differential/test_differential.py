"""Every verdict on seeded random graphs is held against ONNX Runtime. run.py runs more seeds."""

import graphs
import pytest
from builder import GENERATORS, WITHOUT_GENERATOR
from judge import Judge
from run import try_seeds

SEEDS = 8
SPARE_SEEDS = 60  # for an operator of which the first gave too little to judge
CHAIN_SEEDS = 60
ELEMENT_SEEDS = 200
MOST_UNDECIDED = 0.5  # for one operator
MOST_UNDECIDED_IN_CHAINS = 0.2


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    return Judge(tmp_path_factory.mktemp("differential"))


@pytest.mark.parametrize("op", sorted(GENERATORS))
def test_one_operator(judge, op):
    may_be_undecided = any(generator.undecided for generator in GENERATORS[op])
    for count in (SEEDS, SPARE_SEEDS):
        tally = try_seeds(judge, op, range(count))
        if tally.faults:
            pytest.fail(tally.faults[0], pytrace=False)
        is_decided = tally.counts["holds"] and tally.undecided_share <= MOST_UNDECIDED
        if tally.counts["graphs that run"] and (is_decided or may_be_undecided):
            return
    pytest.fail(f"too little was judged: {tally}\n{tally.reasons.most_common(3)}", pytrace=False)


@pytest.mark.parametrize("kind", [graphs.CHAIN, graphs.EXPORTED])
def test_chains(judge, kind):
    tally = try_seeds(judge, kind, range(CHAIN_SEEDS))
    if tally.faults:
        pytest.fail(tally.faults[0], pytrace=False)
    assert tally.counts["graphs that run"] >= CHAIN_SEEDS * 0.8, str(tally)
    assert tally.undecided_share <= MOST_UNDECIDED_IN_CHAINS, tally.reasons.most_common(5)


def test_elements(judge):
    """Most operators' elements are not followed, so many of these are rightly undecided."""
    tally = try_seeds(judge, graphs.ELEMENTS, range(ELEMENT_SEEDS))
    if tally.faults:
        pytest.fail(tally.faults[0], pytrace=False)
    assert tally.counts["holds"] >= ELEMENT_SEEDS / 4, str(tally)


def test_every_operator_has_a_generator_or_a_reason(registered_operators):
    assert sorted(registered_operators - GENERATORS.keys() - WITHOUT_GENERATOR.keys()) == []
