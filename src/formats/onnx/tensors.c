#include "formats/onnx/tensors.h"

#include "base/checked.h"
#include "formats/onnx/claim.h"
#include "formats/onnx/elements.h"
#include "formats/onnx/fields.h"
#include "formats/onnx/types.h"

#include <limits.h>

enum {
    MAX_REALS = 64, /* more are weights, and no scales or bounds */
    LOCATION_EXTERNAL = 1
};

struct sizes {
    int64_t *items;
    size_t count;
};

/* A tensor's data on its way in. */
struct filling {
    const struct element_format *format;
    size_t count;
    int64_t *integers;
    double *reals;
    size_t filled;
    bool has_excess;
    bool is_out_of_range; /* of int64_t */
};

static void read_sizes(struct wire *wire, struct wire_field *field, struct sizes *sizes) {
    for (uint64_t bits = 0; wire_next_number(wire, field, PB_WT_VARINT, &bits);) {
        int64_t *items =
            claim_item(wire, wire_kept(wire), sizes->items, sizes->count, sizeof *items);
        if (items) {
            items[sizes->count++] = (int64_t)bits;
            sizes->items = items;
        }
    }
}

/* Returns a fault, or NULL. */
static const char *count_elements(struct sizes sizes, int64_t *count) {
    bool is_empty = false;
    bool fits = true;
    *count = 1;
    for (size_t i = 0; i < sizes.count; i++) {
        if (sizes.items[i] < 0) {
            return "has a negative size";
        }
        is_empty |= sizes.items[i] == 0;
        fits &= multiply_int64(*count, sizes.items[i], count);
    }
    return fits || is_empty ? NULL : "has more than 2^63 elements";
}

static void give_shape(struct wire *wire, struct stored_tensor *tensor, enum element_type type,
                       struct sizes sizes) {
    tensor->constant = claim_array(wire, wire_kept(wire), 1, sizeof(struct constant));
    if (tensor->constant) {
        *tensor->constant =
            (struct constant){.type = type, .sizes = sizes.items, .rank = sizes.count};
        tensor->fault = count_elements(sizes, &tensor->constant->count);
    }
}

/* A unit is one element, or a byte that packs several with the first in its low bits. */
static void add_unit(struct filling *filling, uint64_t unit) {
    const struct element_format *format = filling->format;
    filling->has_excess |= filling->filled == filling->count;
    for (unsigned shift = 0; shift < CHAR_BIT && filling->filled < filling->count;
         shift += format->bits) {
        if (filling->reals) {
            filling->reals[filling->filled] = format->to_real(unit);
        } else if (!element_to_integer(format, unit >> shift,
                                       &filling->integers[filling->filled])) {
            filling->is_out_of_range = true;
        }
        filling->filled++;
    }
}

static void fill_from_raw(struct wire *wire, struct wire_bytes raw, struct filling *filling) {
    const int width = (int)(filling->format->bits + CHAR_BIT - 1) / CHAR_BIT;
    filling->has_excess = wire_length(raw) % width != 0;
    for (int64_t at = raw.start; at < raw.end && !filling->has_excess; at += width) {
        const char *bytes = wire_view(wire, (struct wire_bytes){at, at + width});
        if (!bytes) {
            return;
        }
        uint64_t unit = 0;
        for (int i = width; i-- > 0;) {
            unit = unit << CHAR_BIT | (unsigned char)bytes[i];
        }
        add_unit(filling, unit);
    }
}

static void fill_from_fields(struct wire *wire, struct wire_bytes message,
                             struct filling *filling) {
    const struct element_format *format = filling->format;
    for (struct wire_field field; wire_next(wire, &message, &field);) {
        uint64_t unit = 0;
        while (field.number == format->field && !filling->has_excess &&
               wire_next_number(wire, &field, format->wire_type, &unit)) {
            add_unit(filling, unit);
        }
    }
}

static bool is_small(const struct element_format *format, int64_t count) {
    return count <= (format->to_real ? MAX_REALS : MAX_CONSTANT_BYTES * CHAR_BIT / format->bits);
}

static void read_data(struct wire *wire, struct wire_bytes message, struct wire_bytes raw,
                      struct stored_tensor *tensor) {
    struct constant *constant = tensor->constant;
    struct filling filling = {.format = element_format_of(constant->type),
                              .count = (size_t)constant->count};
    if (!filling.format || !is_small(filling.format, constant->count)) {
        return;
    }
    if (filling.format->to_real) {
        filling.reals = claim_array(wire, wire_kept(wire), filling.count, sizeof(double));
    } else {
        filling.integers = claim_array(wire, wire_kept(wire), filling.count, sizeof(int64_t));
    }
    if (wire_length(raw)) {
        fill_from_raw(wire, raw, &filling);
    } else {
        fill_from_fields(wire, message, &filling);
    }
    if (filling.has_excess || filling.filled < filling.count) {
        tensor->fault = "holds more or less data than its shape says";
    } else if (!filling.is_out_of_range) {
        constant->integers = filling.integers;
        constant->reals = filling.reals;
    }
}

static bool holds_elements(const struct wire_field *field) {
    const bool is_data = field->number == TENSOR_FLOAT_DATA || field->number == TENSOR_INT32_DATA ||
                         field->number == TENSOR_INT64_DATA || field->number == TENSOR_RAW_DATA ||
                         field->number == TENSOR_DOUBLE_DATA || field->number == TENSOR_UINT64_DATA;
    return is_data && (field->type != PB_WT_STRING || wire_length(field->content));
}

struct stored_tensor read_tensor(struct wire *wire, struct wire_bytes message) {
    struct stored_tensor tensor = {0};
    struct sizes sizes = {0};
    enum element_type type = ELEMENT_UNKNOWN;
    struct wire_bytes raw = {0};
    bool has_data = false; /* models are also shared with their weights stripped */
    bool is_external = false;
    bool is_segment = false;
    struct wire_bytes rest = message;
    for (struct wire_field field; wire_next(wire, &rest, &field);) {
        has_data |= holds_elements(&field);
        is_segment |= field.number == TENSOR_SEGMENT;
        if (field.number == TENSOR_DIMS) {
            read_sizes(wire, &field, &sizes);
        } else if (wire_is(wire, &field, TENSOR_DATA_TYPE, PB_WT_VARINT)) {
            type = element_type_of(field.bits);
        } else if (wire_holds(wire, &field, TENSOR_NAME)) {
            tensor.name = field.content;
        } else if (wire_holds(wire, &field, TENSOR_RAW_DATA)) {
            raw = field.content;
        } else if (wire_is(wire, &field, TENSOR_DATA_LOCATION, PB_WT_VARINT)) {
            is_external = field.bits == LOCATION_EXTERNAL;
        }
    }
    give_shape(wire, &tensor, type, sizes);
    if (tensor.constant && !tensor.fault && !is_external && !is_segment &&
        (has_data || tensor.constant->count == 0)) {
        read_data(wire, message, raw, &tensor);
    }
    return tensor;
}

struct stored_tensor read_sparse_tensor(struct wire *wire, struct wire_bytes message) {
    struct wire_bytes values = wire_find(wire, message, SPARSE_VALUES);
    struct stored_tensor tensor = {.name = wire_find(wire, values, TENSOR_NAME)};
    struct sizes sizes = {0};
    enum element_type type = ELEMENT_UNKNOWN;
    for (struct wire_field field; wire_next(wire, &values, &field);) {
        if (wire_is(wire, &field, TENSOR_DATA_TYPE, PB_WT_VARINT)) {
            type = element_type_of(field.bits);
        }
    }
    for (struct wire_field field; wire_next(wire, &message, &field);) {
        if (field.number == SPARSE_DIMS) {
            read_sizes(wire, &field, &sizes);
        }
    }
    give_shape(wire, &tensor, type, sizes);
    return tensor;
}
