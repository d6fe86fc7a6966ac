"""A small Llama of transformers exports with its DynamicCache."""

import json

import pytest
import torch
from torch.export import Dim
from transformers import DynamicCache, LlamaConfig, LlamaModel
from transformers.integrations.executorch import register_dynamic_cache_export_support

import dynshape as ds

register_dynamic_cache_export_support()
LAYERS = 2


def call(batch, seq, past):
    cache = DynamicCache()
    for layer in range(LAYERS):
        cache.update(torch.ones(batch, 2, past, 8), torch.ones(batch, 2, past, 8), layer)
    ids = torch.ones(batch, seq, dtype=torch.int64)
    return {"past_key_values": cache, "input_ids": ids}


@pytest.mark.parametrize("way", ["emit", "load"])
def test_the_shapes_reach_the_cache(way, dynshape):
    config = LlamaConfig(
        vocab_size=8,
        hidden_size=16,
        intermediate_size=16,
        num_hidden_layers=LAYERS,
        num_attention_heads=2,
        attn_implementation="eager",
    )
    model = LlamaModel(config).eval()
    batch, seq, past = Dim("batch", max=8), Dim("seq", min=2, max=32), Dim("past", min=2, max=64)
    layers = [{0: batch, 2: past}] * LAYERS
    written = {"input_ids": (batch, seq), "past_key_values": [layers, layers]}
    spec = ds.dump(written, (), call(2, 3, 5), model=model)
    assert list(spec["dynamic_shapes"]["past_key_values"]) == ["key_cache", "value_cache"]

    if way == "emit":
        module = {}
        exec(dynshape("emit", "-", "--to", "python", stdin=json.dumps(spec)).stdout, module)
        shapes = module["dynamic_shapes_for"](**call(2, 3, 5))
    else:
        shapes = ds.load(spec, (), call(2, 3, 5))
    program = torch.export.export(model, (), call(2, 3, 5), dynamic_shapes=shapes)
    torch.testing.assert_close(
        program.module()(**call(4, 6, 9)).last_hidden_state,
        model(**call(4, 6, 9)).last_hidden_state,
    )
