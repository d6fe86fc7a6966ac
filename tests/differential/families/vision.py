"""Convolution, pooling, resizing and regions."""

from builder import generator, no_generator

no_generator("ONNX Runtime has no kernel for it", "ImageDecoder")

AUTO_PADS = ("NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER")


def numbers(g, count, *choices):
    return [g.pick(*choices) for _ in range(count)]


def image(g, count, channels, dtype="float32"):
    """An input with `count` spatial axes, or in a chain an earlier result."""
    if g.offered and g.chance(0.8):
        return g.tensor(count + 2, dtype)
    sides = [g.size() + g.pick(0, 0, 1, 3) for _ in range(count)]
    return g.input([g.pick(1, 1, 2, g.dim()), g.near(channels, 0.1), *sides], dtype)


def window(g, count):
    auto_pad = g.maybe(g.pick(*AUTO_PADS), 0.35)
    is_listed = auto_pad in (None, "NOTSET")
    return {
        "auto_pad": auto_pad,
        "pads": g.maybe(numbers(g, 2 * count, 0, 0, 1, 1, 2), 0.7) if is_listed else None,
        "strides": g.maybe(numbers(g, count, 1, 2, 2, 3), 0.7),
        "dilations": g.maybe(numbers(g, count, 1, 1, 2, 3), 0.3),
    }


def convolution(g, dtype="float32"):
    count, group = g.pick(1, 1, 2, 2, 3), g.pick(1, 1, 2)
    x = image(g, count, group * g.pick(1, 2), dtype)
    kernel = numbers(g, count, 1, 1, 2, 3, 4)
    sizes = [g.near(group * g.pick(1, 2), 0.05), max(1, g.fixed(x.dims[1]) // group), *kernel]
    attributes = {"group": group, "kernel_shape": g.maybe(kernel), **window(g, count)}
    return x, sizes, attributes


@generator("Conv")
def conv(g):
    x, sizes, attributes = convolution(g)
    w = g.input([*sizes[:-1], g.dim() + 1]) if g.chance(0.15) else g.weight(sizes)
    return g.node("Conv", x, w, g.maybe(g.weight([g.near(sizes[0], 0.05)])), **attributes)


def parameter(g, dtype, each=1):
    return g.input(g.pick([], [], [1], [g.near(each, 0.3)]), dtype, values=1)


@generator("ConvInteger", since=10)
def conv_integer(g):
    x, sizes, attributes = convolution(g, "uint8")
    zero_points = [g.maybe(parameter(g, "uint8")) for _ in range(2)]
    return g.node(g.op, x, g.weight(sizes, "uint8"), *zero_points, **attributes)


@generator("QLinearConv", since=10)
def qlinear_conv(g):
    x, sizes, attributes = convolution(g, "uint8")
    of_x, of_w, of_y = (
        [parameter(g, "float32", each), parameter(g, "uint8", each)] for each in (1, sizes[0], 1)
    )
    bias = g.maybe(g.weight(sizes[:1], "int32"))
    return g.node(g.op, x, *of_x, g.weight(sizes, "uint8"), *of_w, *of_y, bias, **attributes)


@generator("ConvTranspose")
def conv_transpose(g):
    x, sizes, attributes = convolution(g)
    strides = attributes["strides"] or [1] * (x.rank - 2)
    stated = [max(1, g.fixed(size) * by) for size, by in zip(x.dims[2:], strides, strict=True)]
    return g.node(
        g.op,
        x,
        g.weight([x.dims[1], *sizes[1:]]),
        g.maybe(g.weight([g.near(sizes[1] * attributes["group"])])),
        output_padding=g.maybe([g.int(0, stride - 1) for stride in strides]),
        output_shape=g.maybe(stated, 0.2),
        **attributes,
    )


@generator("DeformConv", since=19)
def deform_conv(g):
    group, offset_group, kernel, pad = g.pick(1, 2), g.pick(1, 2), g.pick(1, 2, 3), g.pick(0, 1)
    stride = g.pick(1, 1, 2)
    sides = g.shape(2)
    x = g.input(
        [g.size(), g.near(2), *(side * stride + max(0, kernel - 2 * pad) for side in sides)]
    )
    sides = [side + 1 + max(0, 2 * pad - kernel) // stride for side in sides]
    samples = offset_group * kernel**2
    return g.node(
        g.op,
        x,
        g.weight([2, 2 // group, kernel, kernel]),
        g.input(g.near([x.dims[0], 2 * samples, *sides], 0.1)),
        g.maybe(g.weight([g.near(2)])),
        g.maybe(g.input(g.near([x.dims[0], samples, *sides], 0.05))),
        group=group,
        offset_group=offset_group,
        pads=[pad] * 4,
        strides=[stride] * 2,
    )


def pooling(g, op, x):
    count = x.rank - 2
    kernel = numbers(g, count, 1, 2, 2, 3, 3, 5)
    attributes = window(g, count)
    if attributes["pads"]:
        attributes["pads"] = [
            min(p, k - 1) for p, k in zip(attributes["pads"], kernel * 2, strict=True)
        ]
    if g.opset < {"MaxPool": 10, "LpPool": 18, "AveragePool": 19}[op]:
        attributes["dilations"] = None
    if g.opset >= (18 if op == "LpPool" else 10):
        attributes["ceil_mode"] = g.maybe(1, 0.4)
    outputs = 2 if op == "MaxPool" and g.opset >= 8 and g.chance(0.3) else 1
    return g.node(op, x, kernel_shape=kernel, outputs=outputs, **attributes)


@generator("MaxPool", "AveragePool", "LpPool")
def pool(g):
    return pooling(g, g.op, image(g, g.pick(1, 1, 2, 2, 3), 2))


@generator("idiom:backbone", since=10)
def backbone(g):
    """Pools and convolutions in a row, whose sizes are simplified by what each one requires."""
    x = g.input([g.pick(1, g.dim()), 1, g.pick(1, 1, 2, 5) * g.dim()])
    for _ in range(g.int(2, 6)):
        kernel = g.pick(1, 2, 2, 3, 3, 4)
        shared = {"strides": [g.pick(1, 2, 2, 3)], "pads": [g.pick(0, 0, kernel // 2)] * 2}
        if g.opset >= 13 and g.chance(0.2):
            x = g.node("Resize", x, None, g.constant([1.0, 1.0, 2.0]))
        elif g.chance(0.3):
            x = g.node("Conv", x, g.weight([1, 1, kernel]), **shared)
        else:
            x = g.node("MaxPool", x, kernel_shape=[kernel], ceil_mode=g.maybe(1, 0.2), **shared)
    return x


@generator("GlobalLpPool", until=21)
@generator("GlobalAveragePool", "GlobalMaxPool")
def global_pool(g):
    return g.node(g.op, g.tensor((2, 6) if g.chance(0.2) else (3, 4)))


@generator("LRN")
def local_response(g):
    return g.node(g.op, g.tensor(g.pick(3, 4, 4, 4, 4, 5)), size=g.pick(1, 3, 5))


@generator("MaxUnpool", since=9)
def max_unpool(g):
    count = g.pick(1, 2, 3)
    x = image(g, count, 2)
    stated = [*x.dims[:2], *(g.near(2 * side + g.pick(0, 1)) for side in x.dims[2:])]
    return g.node(
        g.op,
        x,
        g.input(g.near(x.dims, 0.05), "int64", values=0),
        g.maybe(g.ints(stated)),
        kernel_shape=numbers(g, count, 2, 2, 3),
        strides=g.maybe(numbers(g, count, 1, 2, 2), 0.8),
        pads=g.maybe(numbers(g, 2 * count, 0, 0, 1), 0.3),
    )


@generator("Col2Im", since=18)
def col2im(g):
    count = g.pick(1, 2, 2, 3)
    block, strides = numbers(g, count, 1, 2, 3), numbers(g, count, 1, 2)
    steps = [g.size(), *numbers(g, count - 1, 0, 1, 2)]
    cells, blocks = 1, 1
    for side, step in zip(block, steps, strict=True):
        cells, blocks = cells * side, blocks * (step + 1)
    sides = [n * stride + side for n, stride, side in zip(steps, strides, block, strict=True)]
    x = g.input([g.size(), g.near(g.size() * cells), g.near(blocks)])
    return g.node(g.op, x, g.ints(sides), g.ints(block), strides=strides)


def scales_for(g, count, *choices):
    kept = g.pick((), (0, 1), (0, 1), (0, count - 1))
    return [1.0 if axis in kept else g.pick(*choices) for axis in range(count)]


@generator("Upsample", until=9)
def upsample(g):
    x = g.tensor((1, 5))
    scales = scales_for(g, x.rank, 1.0, 1.3, 2.0, 2.5, 3.0)
    mode = g.pick(None, "nearest", "linear")
    if g.opset < 9:
        return g.node(g.op, x, scales=scales, mode=mode)
    return g.node(g.op, x, g.constant(scales), mode=mode)


@generator("Resize", since=10)
def resize(g):
    x = g.tensor(g.pick(1, 2, 3, 4, 4, 4, 4, 5))
    axes = g.maybe(g.axes(x, negative=False), 0.4) if g.opset >= 18 else None
    old = [x.dims[axis] for axis in axes] if axes else x.dims
    scales = scales_for(g, len(old), 0.3333, 0.5, 0.7, 1.0, 1.3, 2.0, 2.0)
    if g.opset < 11:
        return g.node(g.op, x, g.constant(scales), mode=g.pick(None, "linear"))
    mode = g.pick(None, "nearest", "linear", "linear", "cubic")
    transform = g.pick(None, "asymmetric", "align_corners", "tf_crop_and_resize")
    nothing = g.constant([], "float32") if g.opset < 13 or g.chance(0.3) else None
    roi = nothing
    if transform == "tf_crop_and_resize":
        roi = g.constant([0.0] * len(old) + [1.0] * (len(old) + g.pick(0, 0, 0, 0, 1)))
    attributes = {"mode": mode, "axes": axes, "coordinate_transformation_mode": transform}
    if g.opset >= 18 and mode in ("linear", "cubic"):
        attributes["antialias"] = g.maybe(1, 0.3)
    if g.chance():
        return g.node(g.op, x, roi, g.constant(scales), **attributes)
    if g.opset >= 18:
        attributes["keep_aspect_ratio_policy"] = g.maybe(g.pick("not_larger", "not_smaller"))
    sizes = [
        g.near(size, 0.1) if scale == 1 else g.pick(2 * size, g.size())
        for size, scale in zip(old, scales, strict=True)
    ]
    return g.node(g.op, x, roi, nothing, g.ints(sizes), **attributes)


@generator("NonMaxSuppression", since=10)
def non_max_suppression(g):
    batch, classes, count = g.shape(3)
    boxes = g.input([batch, count, g.near(4, 0.1)])
    scores = g.input([g.near(batch), classes, g.near(count)])
    limit = g.maybe(g.ints([g.pick(-1, 0, 1, 2, g.dim())]), 0.9)
    thresholds = [g.maybe(g.constant([value])) for value in (g.pick(0.0, 0.5, 0.5, 1.0, 2.0), 0.1)]
    return g.node(g.op, boxes, scores, limit, *thresholds)


@generator("RoiAlign", since=10, until=21)
def roi_align(g):
    x, count = image(g, 2, 2), g.size()
    owners = g.counting([count]) if g.chance(0.3) else g.indices([g.near(count)], x, 0)
    rois = g.input([count, g.near(4, 0.1)], values=1)
    return g.node(g.op, x, rois, owners, output_height=g.maybe(2), output_width=g.maybe(3))


@generator("MaxRoiPool", until=21)
def max_roi_pool(g):
    x = image(g, 2, 2)
    rois = g.input([g.size(), g.near(5)], values=0)
    if g.chance(0.3):
        rois = g.constant([[g.pick(0.0, 1.0, 2.5), 0.0, 0.0, 1.0, 1.0]])
    return g.node(g.op, x, rois, pooled_shape=numbers(g, 2, 1, 2, 3))


@generator("GridSample", since=16)
def grid_sample(g):
    x = g.tensor(g.pick(3, 4, 4, 4, 5))
    grid = g.input([g.near(x.dims[0]), *g.shape(x.rank - 2), g.near(x.rank - 2, 0.1)])
    mode = g.pick(None, "nearest", "cubic" if g.opset >= 20 else "bicubic")
    return g.node(g.op, x, grid, mode=mode, padding_mode=g.pick(None, "border", "reflection"))


@generator("AffineGrid", since=20)
def affine_grid(g):
    count = g.pick(2, 3)
    sizes = g.shape(count + 2)
    theta = g.input(g.near([sizes[0], count, count + 1], 0.1))
    return g.node(g.op, theta, g.ints(sizes), align_corners=g.maybe(1))


@generator("idiom:scaled_to_match", since=10)
def scaled_to_match(g):
    """Old exporters resize to a size by the quotient of two sizes, which is rounded."""
    x = g.input([1, 1, g.pick(1, 3, 7) * g.dim() + 1])
    wanted = g.pick(1, 2, 5) * g.dim() + g.pick(1, 11)
    old, new = (g.cast(g.ints([1, 1, side]), "float32") for side in (x.dims[2], wanted))
    roi = [g.constant([], "float32")] if g.opset >= 11 else []
    return g.node("Add", g.node("Resize", x, *roi, g.node("Div", new, old)), g.input([wanted]))
