"""torchvision's eleven rules against its CPU kernels, on seeded calls of which most are spoilt."""

import collections
import faulthandler
import json
import os
import random
import resource

import pytest
import torch
import torchvision  # noqa: F401  (registers the operators)

CALLS = int(os.environ.get("DYNSHAPE_KERNEL_CALLS", "150"))
DIVISORS = ["stride_h", "stride_w", "groups", "offset_groups", "pooled_height", "pooled_width"]
INDICES = {"argmax", "channel_mapping"}
REGIONS = ["roi_align", "ps_roi_align", "roi_pool", "ps_roi_pool"]
OPERATORS = ["nms", "deform_conv2d", "_deform_conv2d_backward"]
OPERATORS += REGIONS + [f"_{name}_backward" for name in REGIONS]

torch.set_num_threads(1)  # a forked child has no others


def region_call(name, rng):
    rows, columns, boxes = rng.randint(1, 3), rng.randint(1, 3), rng.randint(0, 3)
    channels = rng.randint(1, 3)
    image = [rng.randint(1, 2), channels * (rows * columns if "ps_" in name else 1)]
    image += [rng.randint(1, 5), rng.randint(1, 5)]
    pooled = [boxes, channels, rows, columns]
    shapes = {"input": image, "grad": pooled, "rois": [boxes, 5]}
    shapes |= {"argmax": list(pooled), "channel_mapping": list(pooled)}
    settings = {"spatial_scale": 1.0, "sampling_ratio": 1, "aligned": False}
    settings |= {"pooled_height": rows, "pooled_width": columns}
    return shapes, settings | dict(
        zip(["batch_size", "channels", "height", "width"], image, strict=True)
    )


def deform_call(rng):
    groups, offset_groups, batch = rng.randint(1, 2), rng.randint(1, 2), rng.randint(0, 3)
    settings = {"groups": groups, "offset_groups": offset_groups, "use_mask": rng.random() < 0.5}
    kernel, image, result = [], [], []
    for axis in "hw":
        taps, stride, dilation = rng.randint(1, 3), rng.randint(1, 3), rng.randint(1, 2)
        pad, size = rng.randint(0, 2), rng.randint(2, 7)
        settings |= {f"stride_{axis}": stride, f"pad_{axis}": pad, f"dilation_{axis}": dilation}
        kernel.append(taps)
        image.append(size)
        result.append(max(1, (size + 2 * pad - dilation * (taps - 1) - 1) // stride + 1))
    filters, points = groups * rng.randint(1, 2), offset_groups * kernel[0] * kernel[1]
    shapes = {
        "grad": [batch, filters, *result],
        "input": [batch, groups * offset_groups, *image],
        "weight": [filters, offset_groups, *kernel],
        "offset": [batch, 2 * points, *result],
        "mask": [batch, points, *result] if settings["use_mask"] else [batch, 1],
        "bias": [filters],
    }
    return shapes, settings


def spoil(shapes, settings, rng):
    shape = rng.choice(list(shapes.values()))
    sizes = [name for name, value in settings.items() if type(value) is int]
    sizes = [name for name in sizes if name != "sampling_ratio"]
    match rng.randrange(6):
        case 0 if sizes:
            name = rng.choice(sizes)
            settings[name] = rng.choice([-1, 0, settings[name] + 1])
        case 1:
            shape.append(rng.randint(1, 2))
        case 2 if shape:
            shape.pop(rng.randrange(len(shape)))
        case _ if shape:
            axis = rng.randrange(len(shape))
            shape[axis] = rng.choice([0, 1, max(0, shape[axis] - 1), shape[axis] + 1])


def random_call(name, names, rng):
    if name == "nms":
        count = rng.randint(0, 5)
        shapes, settings = {"dets": [count, 4], "scores": [count]}, {"iou_threshold": 0.5}
    else:
        shapes, settings = deform_call(rng) if "deform" in name else region_call(name, rng)
    shapes = {key: shapes[key] for key in names if key in shapes}
    settings = {key: settings[key] for key in names if key in settings}
    for _ in range(rng.choice([0, 1, 1, 1, 2])):
        spoil(shapes, settings, rng)
    return shapes, settings


def kernel_shapes(operator, shapes, settings):
    """None if the kernel refuses. Zeros are valid boxes and indices."""
    tensors = {
        name: torch.zeros(shape, dtype=torch.int32 if name in INDICES else torch.float32)
        for name, shape in shapes.items()
    }
    try:
        results = operator(**tensors, **settings)
    except (RuntimeError, IndexError, ValueError):
        return None
    return [list(each.shape) for each in (results if isinstance(results, tuple) else [results])]


def in_child(function, *arguments):
    """None if the call ends its process, as a divisor of 0 does."""
    reading, writing = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            faulthandler.disable()
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            os.write(writing, json.dumps(function(*arguments)).encode())
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading, encoding="utf-8") as pipe:
        text = pipe.read()
    return None if os.waitpid(child, 0)[1] else json.loads(text)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("name", OPERATORS)
def test_rule_agrees_with_kernel(dynshape, name):
    operator = getattr(torch.ops.torchvision, name).default
    names = [argument.name for argument in operator._schema.arguments]
    rng = random.Random(name)
    verdicts = collections.Counter()
    differences = []
    for _ in range(CALLS):
        shapes, settings = random_call(name, names, rng)
        flags = [f"--shape={key}={json.dumps(shape)}" for key, shape in shapes.items()]
        flags += [f"--attr={key}={json.dumps(value)}" for key, value in settings.items()]
        process = dynshape("ops", f"torchvision::{name}", *flags, "--format=json", status=(0, 1))
        result = json.loads(process.stdout)
        verdicts[result["verdict"]] += 1
        if result["verdict"] == "undecided":
            continue  # the kernel may read outside its tensors, and whatever it does is chance
        call = (operator, shapes, settings)
        has_zero = any(settings.get(key) == 0 for key in DIVISORS)
        real = in_child(kernel_shapes, *call) if has_zero else kernel_shapes(*call)
        expected = real and ([[None]] if name == "nms" else real)
        if expected != (result["shapes"] if result["verdict"] == "accepts" else None):
            differences.append(f"{shapes} {settings}: {process.stderr or result['shapes']} {real}")
    assert not differences, "\n".join(differences[:8])
    print(name, dict(verdicts))
    assert verdicts["accepts"] > CALLS / 10, verdicts
    assert verdicts["refuses"], verdicts
