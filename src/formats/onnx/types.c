#include "formats/onnx/types.h"

#include "formats/onnx/claim.h"
#include "formats/onnx/fields.h"
#include "graph/axis_text.h"

static const char *const TYPE_NAMES[] = {[TYPE_SEQUENCE] = "a sequence",
                                         [TYPE_MAP] = "a map",
                                         [TYPE_OPAQUE] = "an opaque value",
                                         [TYPE_SPARSE_TENSOR] = "a sparse tensor",
                                         [TYPE_OPTIONAL] = "an optional value"};

enum element_type element_type_of(uint64_t number) {
    return number <= INT32_MAX ? (enum element_type)number : ELEMENT_UNKNOWN;
}

static struct stored_axis read_dim(struct wire *wire, struct wire_bytes message) {
    struct algebra *algebra = &wire->reading->model->algebra;
    struct stored_axis axis = {0};
    for (struct wire_field field; wire_next(wire, &message, &field);) {
        if (wire_is(wire, &field, DIM_VALUE, PB_WT_VARINT)) {
            const bool is_negative = field.bits > INT64_MAX;
            axis = (struct stored_axis){
                .size = is_negative ? NULL : expr_integer(algebra, (int64_t)field.bits)};
        } else if (wire_holds(wire, &field, DIM_PARAM)) {
            axis = (struct stored_axis){.text = claim_formula(wire, field.content)};
        }
    }
    return axis;
}

static void read_shape(struct wire *wire, struct wire_bytes message, struct value *value) {
    value->has_shape = true;
    for (struct wire_field field; wire_next(wire, &message, &field);) {
        struct stored_axis *axes =
            wire_holds(wire, &field, SHAPE_DIM)
                ? claim_item(wire, wire_kept(wire), value->axes, value->rank, sizeof *axes)
                : NULL;
        if (axes) {
            axes[value->rank++] = read_dim(wire, field.content);
            value->axes = axes;
        }
    }
}

static void read_tensor_type(struct wire *wire, struct wire_bytes message, struct value *value) {
    for (struct wire_field field; wire_next(wire, &message, &field);) {
        if (wire_is(wire, &field, TYPE_ELEMENT, PB_WT_VARINT)) {
            value->type = element_type_of(field.bits);
        } else if (wire_holds(wire, &field, TYPE_SHAPE)) {
            read_shape(wire, field.content, value);
        }
    }
}

/* The kind of a value once its type goes on with this field of a TypeProto. */
static enum value_kind kind_within(enum value_kind outer, uint32_t number) {
    if (number == TYPE_TENSOR) {
        return outer == VALUE_UNSTATED ? VALUE_TENSOR : outer;
    }
    if (number == TYPE_SEQUENCE && outer == VALUE_OPTIONAL) {
        return VALUE_OPTIONAL_SEQUENCE;
    }
    if (number == TYPE_SEQUENCE && outer == VALUE_UNSTATED) {
        return VALUE_SEQUENCE;
    }
    return number == TYPE_OPTIONAL && outer == VALUE_UNSTATED ? VALUE_OPTIONAL : VALUE_OTHER;
}

/* It recurs at most twice, since types that nest deeper are VALUE_OTHER. */
static void read_type_within(struct wire *wire, struct wire_bytes message, enum value_kind outer,
                             struct value *value) {
    for (struct wire_field field; wire_next(wire, &message, &field);) {
        const char *name = field.number < COUNT_OF(TYPE_NAMES) ? TYPE_NAMES[field.number] : NULL;
        if (!name && !wire_holds(wire, &field, TYPE_TENSOR)) {
            continue;
        }
        const enum value_kind kind = kind_within(outer, field.number);
        if (kind != value->kind) {
            *value = (struct value){.name = value->name,
                                    .index = value->index,
                                    .kind = kind,
                                    .kind_name = outer == VALUE_UNSTATED ? name : value->kind_name};
        }
        if (field.number == TYPE_TENSOR) {
            read_tensor_type(wire, field.content, value);
        } else if (kind != VALUE_OTHER) {
            read_type_within(wire, wire_find(wire, field.content, TYPE_ELEMENT), kind, value);
        }
    }
}

void read_type(struct wire *wire, struct wire_bytes message, struct value *value) {
    read_type_within(wire, message, VALUE_UNSTATED, value);
}

void read_value_info(struct wire *wire, struct wire_bytes message, struct value *value) {
    value->name = "";
    for (struct wire_field field; wire_next(wire, &message, &field);) {
        if (wire_holds(wire, &field, INFO_NAME)) {
            const char *name = claim_text(wire, wire_kept(wire), field.content);
            value->name = name ? name : "";
        } else if (wire_holds(wire, &field, INFO_TYPE)) {
            read_type(wire, field.content, value);
        }
    }
}

void resolve_axes(struct wire *wire, struct map *known, struct value *value) {
    for (size_t i = 0; i < value->rank; i++) {
        struct stored_axis *axis = &value->axes[i];
        if (axis->text) {
            const struct stored_axis *same = map_add(known, &wire->scratch, axis->text, axis);
            *axis = same ? *same : axis_from_text(wire->reading->model, axis->text);
        }
    }
}
