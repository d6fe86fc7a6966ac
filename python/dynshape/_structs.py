"""The C library's structs. One that is only ever lent declares just its leading fields."""

from ctypes import (
    POINTER,
    Structure,
    c_bool,
    c_char_p,
    c_int,
    c_int64,
    c_size_t,
    c_uint,
    c_uint64,
    c_void_p,
    sizeof,
)

_STRINGS = POINTER(c_char_p)


class Range(Structure):
    _fields_ = (("min", c_int64), ("max", c_int64))


class Term(Structure):
    _fields_ = (("coefficient", c_int64), ("dim", c_size_t))


class Shape(Structure):
    _fields_ = (("sizes", c_void_p), ("rank", c_size_t))


class Rule(Structure):
    _fields_ = (
        ("name", c_char_p),
        ("severity", c_int),
        ("summary", c_char_p),
        ("explanation", c_char_p),
        ("fix", c_char_p),
        ("command", c_char_p),
        ("spec", c_char_p),
        ("bad", c_char_p),
        ("good", c_char_p),
    )


class Finding(Structure):
    _fields_ = (
        ("rule", POINTER(Rule)),
        ("message", c_char_p),
        ("help", c_char_p),
        ("file", c_char_p),
        ("pointer", c_char_p),
        ("line", c_size_t),
        ("column", c_size_t),
    )


class Change(Structure):
    _fields_ = (("verdict", c_int), ("path", c_char_p), ("message", c_char_p))


class Proof(Structure):
    _fields_ = (
        ("verdict", c_int),
        ("summary", c_char_p),
        ("counterexample", c_char_p),
        ("node_name", c_char_p),
        ("node_op", c_char_p),
    )


class ModelOutput(Structure):
    _fields_ = (("name", c_char_p), ("shape", c_char_p))


class Op(Structure):
    _fields_ = (
        ("name", c_char_p),
        ("signature", c_char_p),
        ("inputs", _STRINGS),
        ("weights", _STRINGS),
        ("outputs", _STRINGS),
        ("quantized_forms", _STRINGS),
        ("bias", c_char_p),
        ("quantizable", c_bool),
        ("simulated", c_bool),
        ("quantized", c_bool),
    )


class OpResult(Structure):
    _fields_ = (
        ("verdict", c_int),
        ("shapes", _STRINGS),
        ("conditions", _STRINGS),
        ("undecided_unless", _STRINGS),
        ("unread", _STRINGS),
    )


class RangeSetting(Structure):
    _fields_ = (("dim", c_char_p), ("range", Range))


class OptSize(Structure):
    _fields_ = (("dim", c_char_p), ("size", c_int64))


class OptShape(Structure):
    _fields_ = (("input", c_char_p), ("sizes", POINTER(c_int64)), ("rank", c_size_t))


class Renaming(Structure):
    _fields_ = (("old", c_char_p), ("new", c_char_p))


class Options(Structure):
    """Tells the library its size, and keeps alive the arrays and structs that it points to."""

    def __init__(self, **fields: object) -> None:
        super().__init__(size=sizeof(self), **fields)


class VerifyOptions(Options):
    _fields_ = (
        ("size", c_size_t),
        ("names", _STRINGS),
        ("name_count", c_size_t),
        ("ops", c_void_p),
    )


class InferOptions(Options):
    _fields_ = (("size", c_size_t), ("verify", POINTER(VerifyOptions)), ("example", c_void_p))


class DrawOptions(Options):
    _fields_ = (("size", c_size_t), ("verify", POINTER(VerifyOptions)), ("shows_all", c_bool))


class SampleOptions(Options):
    _fields_ = (
        ("size", c_size_t),
        ("flags", c_uint),
        ("seed", c_uint64),
        ("example", c_void_p),
        ("model_path", c_char_p),
        ("names", _STRINGS),
        ("name_count", c_size_t),
    )


class ImportOptions(Options):
    _fields_ = (
        ("size", c_size_t),
        ("name", c_char_p),
        ("example", c_void_p),
        ("renamings", POINTER(Renaming)),
        ("renaming_count", c_size_t),
    )


class EmitOptions(Options):
    _fields_ = (
        ("size", c_size_t),
        ("example", c_void_p),
        ("opt_sizes", POINTER(OptSize)),
        ("opt_size_count", c_size_t),
        ("names", _STRINGS),
        ("name_count", c_size_t),
        ("model_path", c_char_p),
        ("opt_shapes", POINTER(OptShape)),
        ("opt_shape_count", c_size_t),
    )


class OpArguments(Options):
    _fields_ = (
        ("size", c_size_t),
        ("shapes", _STRINGS),
        ("attributes", _STRINGS),
        ("opset", c_int64),
        ("output_count", c_size_t),
    )
