"""Runs the tutorial with real transformers, PyTorch and ONNX Runtime."""

from pathlib import Path

import numpy as np
import pytest
from onnxruntime.capi.onnxruntime_pybind11_state import InvalidArgument

import dynshape as ds


def test_the_tutorial_runs_as_written(run_page):
    page = run_page("tutorial.md")
    assert len(Path("samples.jsonl").read_text().splitlines()) == 20
    (first,) = ds.sample("spec.json", 1, model="model.onnx")
    assert list(first) == [tensor.name for tensor in page["session"].get_inputs()]

    # The counterexample to the spec that is too wide: the runtime fails, and the gate refuses.
    request = {
        "input_ids": np.ones((1, 128), np.int64),
        "attention_mask": np.ones((1, 129), np.int64),
        "past_key_values_0_key": np.ones((1, 2, 1, 8), np.float32),
        "past_key_values_0_value": np.ones((1, 2, 1, 8), np.float32),
    }
    with pytest.raises(InvalidArgument, match="out of data bounds"):
        page["session"].run(None, request)
    with pytest.raises(ds.DynshapeError, match="constraint-violated"):
        page["serve"](request)
