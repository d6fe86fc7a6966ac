"""Small models for `verify`, and a way to call each operator that is listed as safe."""

from dataclasses import dataclass

import torch
from torch import nn
from torch.nn import functional

aten = torch.ops.aten


@dataclass
class Case:
    """`shapes` is that of the input, as in "a 2 b". `decided_from` is the least size from which
    no verdict may be undecided; None allows it anywhere."""

    forward: object
    shapes: str = "a b"
    decided_from: int | None = 0
    layer: nn.Module | None = None


class Model(nn.Module):
    def __init__(self, case):
        super().__init__()
        self.function, self.layer = case.forward, case.layer

    def forward(self, x):
        return self.function(x) if self.layer is None else self.function(self.layer, x)


def through(layer, shapes, decided_from=0):
    return Case(lambda layer, x: layer(x), shapes, decided_from, layer)


def positions(x, axis=1):
    return torch.arange(x.shape[axis])


def table(indices):
    return functional.embedding(indices, torch.ones(9, 2))


def spectra(x):
    window = torch.ones(8)
    z = torch.stft(x, 8, 2, window=window, center=False, return_complex=True)
    frames = torch.fft.irfft(z, dim=1)
    transforms = torch.fft.ifft, torch.fft.fft2, torch.fft.ifft2, torch.fft.rfft2, torch.fft.irfft2
    return (
        x.diff(),
        torch.istft(z, 8, 2, window=window, center=False),
        functional.fold(frames, (1, 32), (1, 8), stride=(1, 2)),
        *(transform(frames) for transform in transforms),
    )


class Transformer(nn.Module):
    def __init__(self):
        super().__init__()
        self.positions, self.norm = nn.Embedding(9, 4), nn.LayerNorm(4)
        self.qkv, self.out = nn.Linear(4, 12), nn.Linear(4, 4)

    def forward(self, x):
        batch, length, _ = x.shape
        x = x + self.positions(torch.arange(length).unsqueeze(0))
        q, k, v = (
            part.view(batch, length, 2, 2).transpose(1, 2)
            for part in self.qkv(self.norm(x)).split(4, dim=2)
        )
        y = functional.scaled_dot_product_attention(q, k, v, is_causal=True)
        return (x + functional.gelu(self.out(y.transpose(1, 2).reshape(batch, length, 4))))[:, -1]


def cnn():
    return nn.Sequential(
        nn.Conv2d(2, 4, 3, padding=1),
        nn.BatchNorm2d(4),
        nn.ReLU(inplace=True),
        nn.MaxPool2d(2),
        nn.Conv2d(4, 4, 1, groups=2),
        nn.AdaptiveAvgPool2d(1),
        nn.Flatten(),
        nn.Dropout(),
        nn.Linear(4, 3),
    )


def without_gradients(x):
    with torch.no_grad():
        looked_up = table(positions(x))
    with torch.autocast("cpu", enabled=False):
        return looked_up + x.amax()


def shifted_through_a_view(x):
    indices = positions(x)
    indices[1:].add_(3)
    return table(indices)


def cond_on_sizes(x):
    return torch.cond(x.shape[0] > 3, lambda x: table(positions(x)).sum(), lambda x: x.sum(), (x,))


def cond_on_values(x):
    return torch.cond(
        x.sum() > 0, lambda x: table(positions(x)), lambda x: table(positions(x)) * 2, (x,)
    )


WHOLE_MODELS = {
    "cnn": through(cnn(), "a 2 b 4"),
    "transformer": through(Transformer(), "a b 4"),
    "cond_on_sizes": Case(cond_on_sizes),
    "cond_on_values": Case(cond_on_values),
    "nonzero": Case(lambda x: (x.nonzero().float().relu().sum(0), x[x > 0.5] * 2)),
    "blocks": Case(without_gradients),
}

OPERATORS = {
    "offset": Case(lambda x: table((positions(x) + 2)[None].expand(x.shape[0], -1).int())),
    "backward": Case(lambda x: table(7 - positions(x))),
    "cumsum": Case(lambda x: table(torch.ones_like(x, dtype=torch.long).cumsum(1))),
    "joined": Case(lambda x: table(torch.cat([positions(x, 0) * 2 // 3, positions(x)[1:]]))),
    "grid": Case(lambda x: table((positions(x)[None] - positions(x, 0)[:, None]).abs())),
    "clamped": Case(lambda x: table(positions(x).mul(3).clamp(max=8) % 9)),
    "chosen": Case(lambda x: table(torch.where(positions(x) < 9, positions(x), 0))),
    "stacked": Case(lambda x: table(torch.stack([positions(x), positions(x) + 1], 1).t()[1])),
    "flipped": Case(lambda x: table(positions(x).flip(0)), decided_from=None),
    "aliased": Case(shifted_through_a_view, decided_from=None),
    "constant": Case(lambda x: x[:, [0, 4]] + x[torch.tensor([[-2]]).int()].sum(), decided_from=1),
    "gather": Case(lambda x: x.gather(1, positions(x, 0)[:, None])),
    "index": Case(lambda x: x[positions(x, 0), positions(x, 0) - 2]),
    "index_apart": Case(lambda x: x[positions(x, 0), :, positions(x, 0)], "a 2 b"),
    "index_rows": Case(lambda x: x[positions(x) // 2], decided_from=1),
    "index_select": Case(lambda x: x.index_select(1, positions(x, 0)), decided_from=1),
    "index_copy": Case(lambda x: torch.zeros(9, 2).index_copy(0, positions(x, 0), x), "b 2"),
    "index_fill": Case(lambda x: x.index_fill(1, positions(x, 0), 1.0)),
    "index_put": Case(lambda x: torch.zeros(9, 2).index_put((positions(x, 0),), x), "b 2"),
    "scatter": Case(lambda x: x.scatter(1, positions(x, 0)[:, None], 1.0)),
    "take": Case(lambda x: x.take(positions(x) * 2)),
    "one_hot": Case(lambda x: functional.one_hot(positions(x), 9)),
    "select": Case(lambda x: x[1] + x[-1]),
    "slices": Case(lambda x: (x[:2].relu(), x[:, 1:] * 2, x[-2:, ::2], x[1:-1])),
    "narrow": Case(lambda x: x.narrow(1, 1, 1)),
    "squeeze": Case(lambda x: x.squeeze().sigmoid()),
    "view": Case(lambda x: x.view(x.shape[0], -1), "a b 2"),
    "unflatten": Case(lambda x: x.flatten().unflatten(0, (-1, 2)).repeat(2, 1), "a b 2"),
    "chunk": Case(lambda x: x.chunk(2)[0]),
    "split": Case(lambda x: x.split(3)),
    "unbind": Case(lambda x: x[:2].unbind(0)),
    "sym_max": Case(lambda x: x.new_zeros(torch.sym_max(x.shape[0], 2)), decided_from=2),
    "max": Case(lambda x: x.max()),
    "argmax": Case(lambda x: (x.argmax(1), x.min(1, keepdim=True).values)),
    "sums": Case(lambda x: (x.sum(0), x.mean(), x.var(1), x.logsumexp(1), x.prod(0), x.any(1))),
    "topk": Case(lambda x: tuple(x.topk(2))),
    "multinomial": Case(lambda x: x.multinomial(3)),
    "rfft": Case(torch.fft.rfft, decided_from=1),
    "shrink": Case(lambda x: functional.interpolate(x, scale_factor=0.3), "a 2 b"),
    "resize": Case(lambda x: functional.interpolate(x, size=(3, 4), mode="bilinear"), "a 2 b 2"),
    "conv": through(nn.Conv1d(2, 2, 2, stride=2, padding=1, dilation=3), "a 2 b"),
    "conv_same": through(nn.Conv1d(2, 2, 3, padding="same"), "a 2 b", 1),
    "conv_transpose": through(nn.ConvTranspose1d(2, 2, 2, 2, 1), "a 2 b", 2),
    "ceil_pool": through(nn.MaxPool2d(3, 2, ceil_mode=True), "a 2 b 3"),
    "avg_pool": through(nn.AvgPool1d(2, 2, 1, ceil_mode=True), "a 2 b"),
    "adaptive_pool": through(nn.AdaptiveAvgPool2d(2), "a 2 b 4"),
    "instance_norm": through(nn.InstanceNorm1d(2, affine=True), "a 2 b", 1),
    "group_norm": through(nn.GroupNorm(2, 2), "a 2 b", 1),
    "constant_pad": Case(lambda x: functional.pad(x, (1, -1)), decided_from=2),
    "reflect": Case(lambda x: functional.pad(x, (1, 0), "reflect"), "a 2 b"),
    "replicate": Case(lambda x: functional.pad(x, (1, 2), "replicate"), "a 2 b"),
    "circular": Case(lambda x: functional.pad(x, (2, 0), "circular"), "a 2 b"),
    "unfold": Case(lambda x: x.unfold(1, 2, 3)),
    "im2col": through(nn.Unfold((3, 2), (1, 2), (1, 0), (2, 1)), "a 2 b 4"),
    "im2col_unbatched": through(nn.Unfold(2), "a b 3"),
    "slice_scatter": Case(lambda x: x.slice_scatter(x[:, :2], 1, -2)),
    "select_scatter": Case(lambda x: x.select_scatter(x[0], 0, 1)),
    "batched": Case(spectra, "a 32", 1),
    "along_the_batch": Case(lambda x: torch.fft.irfft(x + 0j, dim=0), "a 4", 2),
    "unlisted": Case(lambda x: x.kthvalue(2)[0], decided_from=2),
}


def run_each(names, calls, x):
    """Calls each operator as `calls` says, or else on x alone."""
    return [calls.get(name, lambda op, x: op(x))(getattr(aten, name), x) for name in names]


def on_two(op, x):
    return op(x, x)


def normalized(op, x):
    return op(x, [2])


def image(x):
    return x[:, None].expand(-1, 4, -1, -1)


def recurrent(gates, state):
    weights = [torch.ones(gates * 2, 2)] * 2
    return lambda op, x: op(
        x, state(x.new_zeros(1, x.shape[0], 2)), weights, False, 1, 0.0, False, False, True
    )[0]


# x has the shape (a, b, 2).
CALLS = {
    **dict.fromkeys(["atan2", "fmax", "fmin", "logaddexp", "logical_xor", "pow"], on_two),
    **dict.fromkeys(["polar", "complex", "copy", "cosine_similarity", "cdist"], on_two),
    **dict.fromkeys(["bitwise_xor", "__xor__"], lambda op, x: op(x > 0, x > 1)),
    **dict.fromkeys(["addcmul", "addcdiv", "lerp"], lambda op, x: op(x, x, x)),
    **dict.fromkeys(["_softmax", "_log_softmax"], lambda op, x: op(x, 1, False)),
    **dict.fromkeys(["softmax", "log_softmax", "cumprod", "fill"], lambda op, x: op(x, 1)),
    **dict.fromkeys(["layer_norm", "rms_norm"], normalized),
    **dict.fromkeys(["bmm", "matmul"], lambda op, x: op(x.mT, x)),
    **dict.fromkeys(
        ["grid_sampler", "grid_sampler_2d"], lambda op, x: op(image(x), image(x), 0, 0, False)
    ),
    **dict.fromkeys(["fmod", "true_divide", "hypot", "isclose"], on_two),
    **dict.fromkeys(
        ["dropout", "alpha_dropout", "feature_dropout"], lambda op, x: op(x, 0.5, False)
    ),
    **dict.fromkeys(["movedim", "swapaxes"], lambda op, x: op(x, 0, 1)),
    **dict.fromkeys(["_safe_softmax", "glu"], lambda op, x: op(x, -1)),
    **dict.fromkeys(["pixel_shuffle", "channel_shuffle"], lambda op, x: op(image(x), 2)),
    **dict.fromkeys(["real", "imag"], lambda op, x: op(torch.complex(x, x))),
    "tile": lambda op, x: op(x, [2, 1]),
    "linspace": lambda op, x: op(0, 1, x.shape[1]),
    "eye": lambda op, x: op(x.shape[1]),
    "mv": lambda op, x: op(x.sum(2), x.sum((0, 2))),
    "dot": lambda op, x: op(x.sum((0, 2)), x.sum((0, 2))),
    "repeat_interleave": lambda op, x: op(x, 2, 1),
    "pixel_unshuffle": lambda op, x: op(image(x).repeat(1, 1, 2, 1), 2),
    "norm": lambda op, x: op(x, 2, [1]),
    "_scaled_dot_product_flash_attention_for_cpu": lambda op, x: op(*[x[:, None]] * 3)[0],
    "native_dropout": lambda op, x: op(x, 0.5, True)[0],
    "threshold": lambda op, x: op(x, 0.5, 0),
    "native_layer_norm": lambda op, x: op(x, [2], None, None, 1e-5)[0],
    "_native_batch_norm_legit_no_training": lambda op, x: op(
        x.mT, None, None, torch.ones(2), torch.ones(2), 0.1, 1e-5
    )[0],
    "batch_norm": lambda op, x: op(
        x.mT, None, None, torch.ones(2), torch.ones(2), False, 0.1, 1e-5, False
    ),
    "mm": lambda op, x: op(x.sum(2), x.sum(0)),
    "addmm": lambda op, x: op(x.sum(1), x.sum(2), x.sum(0)),
    "baddbmm": lambda op, x: op(x, x @ x.mT, x),
    "outer": lambda op, x: op(x.sum((1, 2)), x.sum((0, 2))),
    "einsum": lambda op, x: op("aic,ajc->aij", [x, x]),
    "flip": lambda op, x: op(x, [1]),
    "roll": lambda op, x: op(x, [1], [1]),
    "sort": lambda op, x: op(x, 1)[0],
    "prelu": lambda op, x: op(x, torch.ones(1)),
    "scaled_dot_product_attention": lambda op, x: op(x, x, x),
    "view_as_real": lambda op, x: op(torch.complex(x, x)),
    "affine_grid_generator": lambda op, x: op(
        x.new_ones(x.shape[0], 2, 3), [x.shape[0], 1, 2, 2], False
    ),
    "gru": recurrent(3, lambda state: state),
    "lstm": recurrent(4, lambda state: [state, state]),
    "meshgrid": lambda op, x: op([x.sum((1, 2)), x.sum((0, 2))], indexing="ij")[0],
    "native_group_norm": lambda op, x: op(
        x.mT.contiguous(), None, None, x.shape[0], 2, x.shape[1], 2, 1e-5
    )[0],
    "_weight_norm": lambda op, x: op(x, x.sum((1, 2), keepdim=True)),
}
