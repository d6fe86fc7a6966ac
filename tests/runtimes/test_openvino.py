"""OpenVINO's parser of shapes reads what emit writes, and prints the same bounds back.

conda-forge's libopenvino comes without headers or Python bindings, and the C API parses no text,
so this calls ov::PartialShape through its symbols. Splitting the names off is not OpenVINO's work.
"""

import ctypes
import json
import re
import sys
from pathlib import Path


class String(ctypes.Structure):
    """std::string, as libstdc++ lays it out."""

    _fields_ = (("data", ctypes.c_char_p), ("size", ctypes.c_size_t), ("short", ctypes.c_char * 16))


def as_openvino_reads(text):
    library = ctypes.CDLL(str(min(Path(sys.prefix, "lib").glob("libopenvino.so.*"))))
    parse = library["_ZN2ov12PartialShapeC1ERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE"]
    parse.restype = None
    to_string = library["_ZNK2ov12PartialShape9to_stringB5cxx11Ev"]
    to_string.restype = String
    shape = (ctypes.c_uint64 * 64)()
    parse(shape, ctypes.byref(String(text.encode(), len(text))))
    printed = to_string(shape)
    return (printed.short if printed.size < 16 else printed.data).decode()


def test_openvino_reads_each_kind_of_axis(dynshape):
    spec = {
        "dynamic_shapes": {
            "image": ["batch", 3, "16*h", "n"],
            "hints": ["_DimHint.AUTO", "_DimHint.DYNAMIC(max=77)", 0],
            "scale": [],
            "wide": ["big"],
        },
        "dims": {
            "batch": {"min": 1, "max": 8, "derived": []},
            "big": {"min": 1, "max": 2**63 - 2, "derived": []},
            "h": {"min": 2, "max": 32, "derived": ["16*h"]},
            "n": {"min": 2, "max": None, "derived": []},
        },
    }
    text = dynshape("emit", "-", "--to", "openvino", stdin=json.dumps(spec)).stdout
    shapes = re.findall(r"(\w+)(\[.*?\])", text)
    assert {name: as_openvino_reads(shape) for name, shape in shapes} == {
        "image": "[1..8,3,32..512,2..]",
        "hints": "[?,..77,0]",
        "scale": "[]",
        "wide": f"[1..{2**63 - 2}]",
    }
