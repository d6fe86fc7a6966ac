"""What PyTorch does in dynshape's place."""

import json
import warnings
from pathlib import Path

import torch
import workloads
from measure import Call
from torch._export.serde.dynamic_shapes import _load_dynamic_shapes
from torch._export.utils import _check_input_constraints_for_graph
from torch.export import Dim
from torch.utils import _pytree as pytree

import dynshape


def time_loader(spec: Path) -> float:
    text = spec.read_text()
    return Call(lambda: _load_dynamic_shapes(json.loads(text), from_dict=True), 20).best_time()


class Decoder(torch.nn.Module):  # type: ignore[misc]
    def forward(
        self, ids: torch.Tensor, mask: torch.Tensor, kv: list[list[torch.Tensor]]
    ) -> object:
        return ids + 1, mask + 1, [cached + 1 for layer in kv for cached in layer]


def time_input_check(spec: Path) -> float:
    cache = [[torch.ones(4, 8, 100, 64) for _ in range(2)] for _ in range(workloads.LAYERS)]
    args = torch.ones(4, 3), torch.ones(4, 103), cache
    with warnings.catch_warnings(action="ignore"):  # that no Dim is a sum
        shapes = dynshape.load(spec, args)
    program = torch.export.export(Decoder(), args, dynamic_shapes=shapes)
    inputs = program.graph.find_nodes(op="placeholder")
    leaves = pytree.tree_flatten_with_path(args)[0]
    ranges = program.range_constraints
    return Call(lambda: _check_input_constraints_for_graph(inputs, leaves, ranges), 50).best_time()


def save_pt2(path: Path, weight_bytes: int) -> Path:
    model = torch.nn.Embedding(weight_bytes // 64, 16)
    example = (torch.zeros(3, dtype=torch.long),)
    torch.export.save(torch.export.export(model, example, dynamic_shapes=([Dim("n")],)), path)
    return path
