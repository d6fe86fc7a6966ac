"""Architectures of transformers, at their usual depth, as torch.onnx exports them."""

import warnings
from pathlib import Path

import onnx
import torch
import transformers
from workloads import Json, dim, write

TEXT = {"input_ids": ["batch", "seq"], "attention_mask": ["batch", "seq"]}
IMAGE = {"pixel_values": ["batch", 3, "height", "width"]}
FIXED_IMAGE = {"pixel_values": ["batch", 3, 224, 224]}
RANGES = {"batch": (1, 32), "seq": (2, 512), "height": (64, 1024), "width": (64, 1024)}
EXAMPLE = {"batch": 2, "seq": 7, "height": 64, "width": 96}
NARROW = {"hidden_size": 96, "intermediate_size": 192}

# The model's class, what is changed in its default configuration, and its inputs.
ARCHITECTURES: dict[str, tuple[str, Json, Json]] = {
    "bert": ("BertModel", NARROW, TEXT),
    "gpt2": ("GPT2Model", {"n_embd": 96, "use_cache": False}, TEXT),
    "t5_encoder": ("T5EncoderModel", {"d_model": 64, "d_ff": 128}, TEXT),
    "vit": ("ViTModel", NARROW, FIXED_IMAGE),
    "resnet": ("ResNetModel", {"hidden_sizes": [32, 64, 128, 256]}, IMAGE),
    "mobilenet_v2": ("MobileNetV2Model", {"tf_padding": False}, IMAGE),
    "convnext": ("ConvNextModel", {"hidden_sizes": [24, 48, 96, 192]}, IMAGE),
    "segformer": ("SegformerModel", {}, IMAGE),
}


class Positional(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, model: torch.nn.Module, names: list[str]) -> None:
        super().__init__()
        self.model, self.names = model, names

    def forward(self, *inputs: torch.Tensor) -> object:
        return self.model(**dict(zip(self.names, inputs, strict=True))).last_hidden_state


def export(path: Path, class_name: str, changes: Json, shapes: Json) -> None:
    kind = getattr(transformers, class_name)
    model = Positional(kind(kind.config_class(**changes)), list(shapes)).eval()
    element = torch.int64 if shapes is TEXT else torch.float32
    example = tuple(
        torch.ones([EXAMPLE.get(axis, axis) for axis in shape], dtype=element)
        for shape in shapes.values()
    )
    axes = {
        name: {index: axis for index, axis in enumerate(shape) if axis in RANGES}
        for name, shape in shapes.items()
    }
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            model, example, path, input_names=list(shapes), dynamic_axes=axes, dynamo=False
        )
    # The peer would be slowed by copying weights that it does not need.
    weights = path.with_suffix(".weights")
    weights.unlink(missing_ok=True)
    onnx.save(onnx.load(path), path, save_as_external_data=True, location=weights.name)
    dims = {axis: dim(*RANGES[axis]) for named in axes.values() for axis in named.values()}
    write(path.with_suffix(".json"), {"dynamic_shapes": shapes, "dims": dims})


def export_all(folder: Path) -> None:
    for name, recipe in ARCHITECTURES.items():
        export(folder / f"{name}.onnx", *recipe)
