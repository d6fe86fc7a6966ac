"""The files that the benchmarks run on."""

import json
import random
import string
from pathlib import Path
from typing import Any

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


def decoder_spec(layers: int = LAYERS) -> Json:
    """The spec that decoder.c checks by hand."""
    layer = [["batch", 8, "past", 64]] * 2
    return {
        "dynamic_shapes": {
            "ids": ["batch", "seq"],
            "mask": ["batch", "past + seq"],
            "kv": [layer] * layers,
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


def scaled_files(folder: Path, count: int) -> Path:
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
    return folder


def serving_spec() -> Json:
    """A model that answers questions on a picture."""
    return {
        "dynamic_shapes": {
            "pixel_values": ["batch", 3, "16*rows", "16*columns"],
            "input_ids": ["batch", "tokens"],
            "attention_mask": ["batch", "tokens"],
            "temperature": [],
        },
        "dims": {
            "batch": dim(1, 64),
            "columns": dim(2, 64, "16*columns"),
            "rows": dim(2, 64, "16*rows"),
            "tokens": dim(1, 4096),
        },
    }


def write_requests(path: Path, count: int) -> Path:
    """A log of requests that fit `serving_spec`, hardly any two alike."""
    generator = random.Random(0)
    with path.open("w") as log:
        for _ in range(count):
            batch, tokens = generator.randint(1, 64), generator.randint(1, 4096)
            request = {
                "pixel_values": [batch, 3, *(16 * generator.randint(2, 64) for _ in range(2))],
                "input_ids": [batch, tokens],
                "attention_mask": [batch, tokens],
                "temperature": [],
            }
            log.write(json.dumps(request) + "\n")
    return path
