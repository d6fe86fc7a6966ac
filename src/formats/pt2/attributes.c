#include "formats/pt2/attributes.h"

#include "base/quote.h"
#include "base/text.h"
#include "formats/pt2/sizes.h"

#include <math.h>

/* Each reads one item of its kind into `slot`. */
typedef bool item_reader(struct pt2_scope *scope, const json_value *item, void *slot);

static bool read_integer(struct pt2_scope *scope, const json_value *item, void *slot) {
    (void)scope;
    return json_integer(item, slot);
}

static bool read_boolean(struct pt2_scope *scope, const json_value *item, void *slot) {
    return json_type_of(item) == JSON_BOOLEAN &&
           expr_is_integer(pt2_literal(scope->reader, item), slot);
}

/* PyTorch writes a float that is not finite as a string. */
static bool read_real(struct pt2_scope *scope, const json_value *item, void *slot) {
    double *real = slot;
    const char *text = json_string(item);
    if (text) {
        *real = equals(text, "Infinity") ? INFINITY : equals(text, "-Infinity") ? -INFINITY : NAN;
        return true;
    }
    const struct expr *number = pt2_literal(scope->reader, item);
    if (number) {
        *real = number->is_real ? number->real : (double)number->integer;
        return json_type_of(item) != JSON_BOOLEAN;
    }
    if (json_type_of(item) == JSON_NUMBER) {
        *real = *pt2_token_of(scope->reader, item) == '-' ? -INFINITY : INFINITY;
    }
    return json_type_of(item) == JSON_NUMBER;
}

static bool read_text(struct pt2_scope *scope, const json_value *item, void *slot) {
    const char **text = slot;
    *text = json_string(item) ? pt2_keep(scope->reader, json_string(item)) : NULL;
    return *text != NULL;
}

static bool read_scalar(struct pt2_scope *scope, const json_value *item, void *slot) {
    const struct expr **number = slot;
    const json_value *name = json_get(item, "as_name");
    if (!name) {
        *number = pt2_literal(scope->reader, json_first(item));
        return *number || json_get(item, "as_float");
    }
    const struct value *value = pt2_use(scope, VALUE_SCALAR, json_string(name));
    *number = value ? value->axes[0].size : NULL;
    return value != NULL;
}

static bool read_tensor(struct pt2_scope *scope, const json_value *item, void *slot) {
    const struct value **value = slot;
    *value = pt2_use(scope, VALUE_TENSOR, json_string(json_get(item, "name")));
    return *value != NULL;
}

static bool read_optional_tensor(struct pt2_scope *scope, const json_value *item, void *slot) {
    return json_get(item, "as_none") || read_tensor(scope, json_get(item, "as_tensor"), slot);
}

/* The operands of torch.cond are listed as tensors even where some are sizes. */
static bool read_operand(struct pt2_scope *scope, const json_value *item, void *slot) {
    const struct value **value = slot;
    *value = pt2_use(scope, VALUE_UNSTATED, json_string(json_get(item, "name")));
    return *value != NULL;
}

static bool read_type(struct pt2_scope *scope, const json_value *item, void *slot) {
    struct value *value = model_value(scope->reader->model, "");
    if (value) {
        value->kind = VALUE_TENSOR;
        value->type = pt2_element_type(item);
    }
    *(const struct value **)slot = value;
    return value && json_type_of(item) == JSON_INTEGER;
}

static const struct variant {
    const char *key;
    item_reader *read;
    enum attribute_kind kind;
    bool is_list;
} VARIANTS[] = {
    {"as_tensor", read_tensor, ATTRIBUTE_VALUE, false},
    {"as_tensors", read_operand, ATTRIBUTE_VALUES, true},
    {"as_optional_tensor", read_optional_tensor, ATTRIBUTE_VALUE, false},
    {"as_optional_tensors", read_optional_tensor, ATTRIBUTE_VALUES, true},
    {"as_int", read_integer, ATTRIBUTE_INTEGER, false},
    {"as_ints", read_integer, ATTRIBUTE_INTEGERS, true},
    {"as_bool", read_boolean, ATTRIBUTE_INTEGER, false},
    {"as_bools", read_boolean, ATTRIBUTE_INTEGERS, true},
    {"as_float", read_real, ATTRIBUTE_REAL, false},
    {"as_floats", read_real, ATTRIBUTE_REALS, true},
    {"as_string", read_text, ATTRIBUTE_TEXT, false},
    {"as_strings", read_text, ATTRIBUTE_TEXTS, true},
    {"as_sym_int", read_scalar, ATTRIBUTE_SCALAR, false},
    {"as_sym_ints", read_scalar, ATTRIBUTE_SCALARS, true},
    {"as_sym_bool", read_scalar, ATTRIBUTE_SCALAR, false},
    {"as_sym_bools", read_scalar, ATTRIBUTE_SCALARS, true},
    {"as_sym_float", read_scalar, ATTRIBUTE_SCALAR, false},
    {"as_sym_floats", read_scalar, ATTRIBUTE_SCALARS, true},
    {"as_scalar_type", read_type, ATTRIBUTE_TYPE, false},
    {"as_memory_format", read_integer, ATTRIBUTE_INTEGER, false},
    {"as_layout", read_integer, ATTRIBUTE_INTEGER, false},
    {"as_operator", read_text, ATTRIBUTE_TEXT, false},
};

/* Gives the attribute room for its items, each of `*item_size` bytes. */
static void *make_room(struct arena *arena, struct attribute *attribute, size_t *item_size) {
    const enum attribute_kind kind = attribute->kind;
    *item_size = kind == ATTRIBUTE_INTEGER || kind == ATTRIBUTE_INTEGERS ? sizeof(int64_t)
                 : kind == ATTRIBUTE_REAL || kind == ATTRIBUTE_REALS     ? sizeof(double)
                                                                         : sizeof(void *);
    void *items = arena_array(arena, attribute->count, *item_size);
    attribute->integers = items; /* and so every member of the union */
    return items;
}

static bool read_variant(struct pt2_scope *scope, const struct variant *variant,
                         const json_value *content, struct attribute *attribute) {
    attribute->kind = variant->kind;
    attribute->count = variant->is_list ? json_count(content) : 1;
    size_t item_size = 0;
    char *items = make_room(&scope->reader->model->arena, attribute, &item_size);
    if (!items || (variant->is_list && json_type_of(content) != JSON_ARRAY)) {
        return false;
    }
    const json_value *item = variant->is_list ? json_first(content) : content;
    for (size_t i = 0; i < attribute->count; i++, item = json_next(item)) {
        if (!variant->read(scope, item, items + i * item_size)) {
            return false;
        }
    }
    if (attribute->kind == ATTRIBUTE_VALUE && !attribute->values[0]) {
        attribute->kind = ATTRIBUTE_NONE;
    }
    return true;
}

static bool read_content(struct pt2_scope *scope, const json_value *content,
                         struct attribute *attribute) {
    for (size_t i = 0; i < COUNT_OF(VARIANTS); i++) {
        if (equals(json_key(content), VARIANTS[i].key)) {
            return read_variant(scope, &VARIANTS[i], content, attribute);
        }
    }
    attribute->kind = equals(json_key(content), "as_none") ? ATTRIBUTE_NONE : ATTRIBUTE_OTHER;
    attribute->count = 1;
    return true;
}

bool pt2_read_attribute(struct pt2_scope *scope, const json_value *argument,
                        struct attribute *attribute) {
    const bool is_union = json_type_of(argument) == JSON_OBJECT && json_count(argument) == 1;
    return (is_union && read_content(scope, json_first(argument), attribute)) ||
           pt2_malformed(scope->reader, "the argument %s", quote(attribute->name).text);
}
