"""The files that the benchmarks run on."""

import json
import random
import string
from pathlib import Path
from typing import Any

import torch
from torch.export import Dim

LAYERS = 12
GIB = 1 << 30

Json = Any


def dim(low: int, high: int, *derived: str) -> Json:
    return {"min": low, "max": high, "derived": list(derived)}


def write(path: Path, value: Json) -> Path:
    path.write_text(json.dumps(value))
    return path


def small_spec() -> Json:
    """About 600 bytes in the canonical layout, and nothing that PyTorch's loader refuses."""
    cached = ["batch", 8, "past", 64]
    return {
        "dynamic_shapes": {
            "image": ["batch", 3, "16*h", "16*w"],
            "ids": ["batch", "seq"],
            "mask": ["batch", "_DimHint.AUTO"],
            "kv": [cached, cached],
            "timestep": [],
            "position_ids": ["batch", "seq"],
            "cache_position": ["seq"],
            "mode": None,
        },
        "dims": {
            "batch": dim(1, 64),
            "h": dim(2, 32, "16*h"),
            "past": dim(1, 4096),
            "seq": dim(1, 512),
            "w": dim(2, 32, "16*w"),
        },
    }


def decoder_spec() -> Json:
    """The spec that decoder.c checks by hand."""
    layer = [["batch", 8, "past", 64]] * 2
    return {
        "dynamic_shapes": {
            "ids": ["batch", "seq"],
            "mask": ["batch", "past + seq"],
            "kv": [layer] * LAYERS,
        },
        "dims": {"batch": dim(1, 32), "past": dim(0, 4096), "seq": dim(1, 512)},
        "sums": ["past + seq"],
    }


def unrelated_names(count: int) -> list[str]:
    """In no order, and the same on every run. The digit keeps out reserved words."""
    generator = random.Random(0)
    names: dict[str, None] = {}
    while len(names) < count:
        letters = generator.choices(string.ascii_lowercase, k=7)
        letters.insert(generator.randint(1, 7), generator.choice(string.digits))
        names["".join(letters)] = None
    return list(names)


def scaled_files(folder: Path, count: int) -> None:
    """One input of `count` dims for each command."""
    folder.mkdir()
    names = unrelated_names(count)
    tree = {f"x{name}": [name, 3, f"2*{name}"] for name in names}
    dims = {name: dim(1, 64, f"2*{name}") for name in names}
    write(folder / "spec.json", {"dynamic_shapes": tree, "dims": dims})
    narrower = {name: dim(1, 32, f"2*{name}") for name in names}
    write(folder / "narrower.json", {"dynamic_shapes": tree, "dims": narrower})
    write(folder / "faulty.json", {"dynamic_shapes": [[-1] * count], "dims": {}})
    unlisted = {name: dim(1, 64) for name in names}
    write(folder / "unlisted.json", {"dynamic_shapes": tree, "dims": unlisted})
    write(folder / "inputs.json", {key: [2, 3, 4] for key in tree})
    axes = {f"x{name}": {"0": name} for name in names}
    write(folder / "config.json", {"dynamic_axes": axes})
    fixes = "".join(f"  {name} = Dim('{name}', max=32)\n" for name in names)
    (folder / "export.log").write_text(f"Suggested fixes:\n{fixes}")


def save_pt2(path: Path, weight_bytes: int) -> Path:
    model = torch.nn.Embedding(weight_bytes // 64, 16)
    example = (torch.zeros(3, dtype=torch.long),)
    torch.export.save(torch.export.export(model, example, dynamic_shapes=([Dim("n")],)), path)
    return path


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + _varint(value >> 7)


def _field(number: int, content: bytes, unwritten: int = 0) -> bytes:
    """A length-delimited protobuf field, which `unwritten` more bytes will complete."""
    return _varint(number << 3 | 2) + _varint(len(content) + unwritten) + content


def save_onnx(path: Path, weight_bytes: int) -> Path:
    """One input and one initializer, whose data ends the file."""
    shape = _field(2, _field(1, _field(2, b"n")))
    graph_input = _field(11, _field(1, b"x") + _field(2, _field(1, b"\x08\x01" + shape)))
    weight = _field(5, _field(8, b"w") + _field(9, b"", weight_bytes), weight_bytes)
    with path.open("wb") as file:
        file.write(
            b"\x08\x0a" + _field(8, b"\x10\x12") + _field(7, graph_input + weight, weight_bytes)
        )
        file.write(bytes(weight_bytes))
    return path
