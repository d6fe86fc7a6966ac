#include "formats/onnx/attributes.h"

#include "formats/onnx/claim.h"
#include "formats/onnx/elements.h"
#include "formats/onnx/fields.h"
#include "formats/onnx/tensors.h"
#include "formats/onnx/types.h"

struct attribute_type {
    uint32_t field; /* that holds its value */
    pb_wire_type_t wire_type;
    enum attribute_kind kind;
    bool is_list;
};

/* By number in AttributeType. */
static const struct attribute_type TYPES[] = {
    [1] = {ATTR_FLOAT, PB_WT_32BIT, ATTRIBUTE_REAL, false},
    [2] = {ATTR_INT, PB_WT_VARINT, ATTRIBUTE_INTEGER, false},
    [3] = {ATTR_STRING, PB_WT_STRING, ATTRIBUTE_TEXT, false},
    [4] = {ATTR_TENSOR, PB_WT_STRING, ATTRIBUTE_TENSOR, false},
    [5] = {ATTR_GRAPH, PB_WT_STRING, ATTRIBUTE_GRAPH, false},
    [6] = {ATTR_FLOATS, PB_WT_32BIT, ATTRIBUTE_REALS, true},
    [7] = {ATTR_INTS, PB_WT_VARINT, ATTRIBUTE_INTEGERS, true},
    [8] = {ATTR_STRINGS, PB_WT_STRING, ATTRIBUTE_TEXTS, true},
    [9] = {ATTR_TENSORS, PB_WT_STRING, ATTRIBUTE_OTHER, true},
    [10] = {ATTR_GRAPHS, PB_WT_STRING, ATTRIBUTE_OTHER, true},
    [11] = {ATTR_SPARSE_TENSOR, PB_WT_STRING, ATTRIBUTE_TENSOR, false},
    [12] = {ATTR_SPARSE_TENSORS, PB_WT_STRING, ATTRIBUTE_OTHER, true},
    [13] = {ATTR_TYPE_PROTO, PB_WT_STRING, ATTRIBUTE_TYPE, false},
    [14] = {ATTR_TYPE_PROTOS, PB_WT_STRING, ATTRIBUTE_OTHER, true}};

/* What a first pass over the message finds. */
struct survey {
    struct wire_bytes name;
    struct wire_bytes reference;
    uint64_t stated_type; /* 0 in the oldest files */
    const struct attribute_type *held_type;
    bool holds_two_types;
    size_t count;
    struct wire_field last; /* of the fields that hold a value */
};

static const struct attribute_type *type_held_in(uint32_t number) {
    for (size_t i = 0; i < COUNT_OF(TYPES); i++) {
        if (TYPES[i].field == number) {
            return &TYPES[i];
        }
    }
    return NULL;
}

static size_t count_items(struct wire *wire, struct wire_field field,
                          const struct attribute_type *type) {
    if (!type->is_list || type->wire_type == PB_WT_STRING) {
        return wire_is(wire, &field, type->field, type->wire_type);
    }
    size_t count = 0;
    for (uint64_t bits = 0; wire_next_number(wire, &field, type->wire_type, &bits);) {
        count++;
    }
    return count;
}

static void survey_value(struct wire *wire, const struct wire_field *field, struct survey *survey) {
    const struct attribute_type *type = type_held_in(field->number);
    const size_t count = type ? count_items(wire, *field, type) : 0;
    if (count) {
        survey->holds_two_types |= survey->held_type && survey->held_type != type;
        survey->held_type = type;
        survey->count += count;
        survey->last = *field;
    }
}

static struct survey survey_attribute(struct wire *wire, struct wire_bytes message) {
    struct survey survey = {0};
    for (struct wire_field field; wire_next(wire, &message, &field);) {
        if (wire_holds(wire, &field, ATTR_NAME)) {
            survey.name = field.content;
        } else if (wire_is(wire, &field, ATTR_TYPE, PB_WT_VARINT)) {
            survey.stated_type = field.bits;
        } else if (wire_holds(wire, &field, ATTR_REFERENCE)) {
            survey.reference = field.content;
        } else {
            survey_value(wire, &field, &survey);
        }
    }
    return survey;
}

static bool is_message(const struct attribute_type *type) {
    return type->kind == ATTRIBUTE_TENSOR || type->kind == ATTRIBUTE_GRAPH ||
           type->kind == ATTRIBUTE_TYPE;
}

/* Writers may leave out a number that is 0, and a text or a list that is empty. */
static const char *fault_of(const struct survey *survey, const struct attribute_type *type) {
    if (survey->holds_two_types) {
        return "holds values of two types";
    }
    if (survey->held_type && survey->held_type != type) {
        return "holds a value of another type than it states";
    }
    if (is_message(type) && survey->count == 0) {
        return "has no value";
    }
    return is_message(type) && survey->count > 1 ? "has more than one value" : NULL;
}

/* The items of a list or a single value, on their way in. One of the arrays is set. */
struct items {
    int64_t *integers;
    double *reals;
    const char **texts;
    size_t count;
    bool is_unreadable;
};

static void add_items(struct wire *wire, struct wire_field field, size_t room,
                      struct items *items) {
    if (items->texts && items->count < room) {
        const char *text = wire_length(field.content) <= MAX_CONSTANT_BYTES
                               ? claim_text_if_any(wire, field.content)
                               : NULL;
        items->texts[items->count++] = text;
        items->is_unreadable |= !text;
    }
    uint64_t bits = 0;
    while (items->integers && items->count < room &&
           wire_next_number(wire, &field, PB_WT_VARINT, &bits)) {
        items->integers[items->count++] = (int64_t)bits;
    }
    while (items->reals && items->count < room &&
           wire_next_number(wire, &field, PB_WT_32BIT, &bits)) {
        items->reals[items->count++] = float32_to_real(bits);
    }
}

static void read_items(struct wire *wire, struct wire_bytes message, const struct survey *survey,
                       const struct attribute_type *type, struct attribute *attribute) {
    struct arena *arena = wire_kept(wire);
    struct items items = {0};
    if (type->wire_type == PB_WT_VARINT) {
        attribute->integers = items.integers =
            claim_array(wire, arena, attribute->count, sizeof(int64_t));
    } else if (type->wire_type == PB_WT_32BIT) {
        attribute->reals = items.reals = claim_array(wire, arena, attribute->count, sizeof(double));
    } else {
        attribute->texts = items.texts =
            claim_array(wire, arena, attribute->count, sizeof(const char *));
    }
    if (type->is_list) {
        for (struct wire_field field; wire_next(wire, &message, &field);) {
            if (field.number == type->field) {
                add_items(wire, field, attribute->count, &items);
            }
        }
    } else {
        add_items(wire, survey->count ? survey->last : (struct wire_field){.type = type->wire_type},
                  1, &items);
    }
    if (items.is_unreadable) {
        attribute->kind = ATTRIBUTE_OTHER;
        attribute->texts = NULL;
    }
}

static void read_type_attribute(struct wire *wire, struct map *known_axes,
                                struct wire_bytes message, struct attribute *attribute) {
    struct value *value = model_value(wire->reading->model, "");
    const struct value **values =
        claim_array(wire, wire_kept(wire), 1, sizeof(const struct value *));
    if (value && values) {
        read_type(wire, message, value);
        resolve_axes(wire, known_axes, value);
        values[0] = value;
        attribute->values = values;
    }
}

static void read_reference(struct wire *wire, struct wire_bytes name, struct attribute *attribute) {
    const char **texts = claim_array(wire, wire_kept(wire), 1, sizeof(const char *));
    if (texts) {
        texts[0] = claim_text(wire, wire_kept(wire), name);
        attribute->kind = ATTRIBUTE_REFERENCE;
        attribute->texts = texts;
    }
}

struct stored_attribute read_attribute(struct wire *wire, struct map *known_axes,
                                       struct wire_bytes message) {
    const struct survey survey = survey_attribute(wire, message);
    struct stored_attribute stored = {
        .attribute = {claim_text(wire, wire_kept(wire), survey.name), ATTRIBUTE_OTHER, .count = 1}};
    struct attribute *attribute = &stored.attribute;
    if (wire_length(survey.reference)) {
        read_reference(wire, survey.reference, attribute);
        return stored;
    }
    if (survey.stated_type >= COUNT_OF(TYPES)) {
        return stored; /* of a later ONNX */
    }
    const struct attribute_type *type =
        survey.stated_type ? &TYPES[survey.stated_type] : survey.held_type;
    stored.fault = type ? fault_of(&survey, type) : "has neither a type nor a value";
    if (!type || stored.fault) {
        return stored;
    }
    attribute->kind = type->kind;
    attribute->count = type->is_list ? survey.count : 1;
    if (type->kind == ATTRIBUTE_TENSOR) {
        const struct stored_tensor tensor = type->field == ATTR_TENSOR
                                                ? read_tensor(wire, survey.last.content)
                                                : read_sparse_tensor(wire, survey.last.content);
        attribute->tensor = tensor.constant;
        stored.fault = tensor.fault;
    } else if (type->kind == ATTRIBUTE_GRAPH) {
        stored.graph = survey.last.content;
    } else if (type->kind == ATTRIBUTE_TYPE) {
        read_type_attribute(wire, known_axes, survey.last.content, attribute);
    } else if (type->kind != ATTRIBUTE_OTHER) {
        read_items(wire, message, &survey, type, attribute);
    }
    return stored;
}
