#include "formats/onnx/elements.h"

#include "base/compiler.h"
#include "formats/onnx/fields.h"

#include <math.h>
#include <string.h>

double float32_to_real(uint64_t bits) {
    const uint32_t narrow = (uint32_t)bits;
    float real = 0;
    memcpy(&real, &narrow, sizeof real);
    return (double)real;
}

static double float64_to_real(uint64_t bits) {
    double real = 0;
    memcpy(&real, &bits, sizeof real);
    return real;
}

static double bfloat16_to_real(uint64_t bits) {
    return float32_to_real(bits << 16);
}

/* A sign, 5 bits of exponent with a bias of 15, and 10 bits of fraction. */
static double float16_to_real(uint64_t bits) {
    const int exponent = (int)(bits >> 10 & 0x1F);
    const int fraction = (int)(bits & 0x3FF);
    double size = exponent ? ldexp(0x400 + fraction, exponent - 25) : ldexp(fraction, -24);
    if (exponent == 0x1F) {
        size = (double)(fraction ? NAN : INFINITY);
    }
    return bits & 0x8000 ? -size : size;
}

static const struct element_format FORMATS[] = {
    [ELEMENT_BOOL] = {8, TENSOR_INT32_DATA, PB_WT_VARINT, .coding = CODING_BOOLEAN},
    [ELEMENT_INT2] = {2, TENSOR_INT32_DATA, PB_WT_VARINT, .coding = CODING_SIGNED},
    [ELEMENT_INT4] = {4, TENSOR_INT32_DATA, PB_WT_VARINT, .coding = CODING_SIGNED},
    [ELEMENT_INT8] = {8, TENSOR_INT32_DATA, PB_WT_VARINT, .coding = CODING_SIGNED},
    [ELEMENT_INT16] = {16, TENSOR_INT32_DATA, PB_WT_VARINT, .coding = CODING_SIGNED},
    [ELEMENT_INT32] = {32, TENSOR_INT32_DATA, PB_WT_VARINT, .coding = CODING_SIGNED},
    [ELEMENT_INT64] = {64, TENSOR_INT64_DATA, PB_WT_VARINT, .coding = CODING_SIGNED},
    [ELEMENT_UINT2] = {2, TENSOR_INT32_DATA, PB_WT_VARINT, .coding = CODING_UNSIGNED},
    [ELEMENT_UINT4] = {4, TENSOR_INT32_DATA, PB_WT_VARINT, .coding = CODING_UNSIGNED},
    [ELEMENT_UINT8] = {8, TENSOR_INT32_DATA, PB_WT_VARINT, .coding = CODING_UNSIGNED},
    [ELEMENT_UINT16] = {16, TENSOR_INT32_DATA, PB_WT_VARINT, .coding = CODING_UNSIGNED},
    [ELEMENT_UINT32] = {32, TENSOR_UINT64_DATA, PB_WT_VARINT, .coding = CODING_UNSIGNED},
    [ELEMENT_UINT64] = {64, TENSOR_UINT64_DATA, PB_WT_VARINT, .coding = CODING_UNSIGNED},
    [ELEMENT_FLOAT16] = {16, TENSOR_INT32_DATA, PB_WT_VARINT, .to_real = float16_to_real},
    [ELEMENT_BFLOAT16] = {16, TENSOR_INT32_DATA, PB_WT_VARINT, .to_real = bfloat16_to_real},
    [ELEMENT_FLOAT32] = {32, TENSOR_FLOAT_DATA, PB_WT_32BIT, .to_real = float32_to_real},
    [ELEMENT_FLOAT64] = {64, TENSOR_DOUBLE_DATA, PB_WT_64BIT, .to_real = float64_to_real}};

const struct element_format *element_format_of(enum element_type type) {
    return (size_t)type < COUNT_OF(FORMATS) && FORMATS[type].bits ? &FORMATS[type] : NULL;
}

bool element_to_integer(const struct element_format *format, uint64_t bits, int64_t *value) {
    const uint64_t sign = UINT64_C(1) << (format->bits - 1);
    bits &= sign | (sign - 1);
    if (format->coding == CODING_SIGNED) {
        *value = (int64_t)((bits ^ sign) - sign);
        return true;
    }
    *value = format->coding == CODING_BOOLEAN ? bits != 0 : (int64_t)bits;
    return *value >= 0;
}
