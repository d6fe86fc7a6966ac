#include "formats/pt2/scope.h"

#include "base/quote.h"
#include "formats/pt2/sizes.h"

static const struct {
    const char *table;
    const char *argument_key;
    const char *literal_key;
    enum element_type type;
} SORTS[PT2_SORTS] = {
    [PT2_TENSOR] = {"tensor_values", "as_tensor", NULL, ELEMENT_UNKNOWN},
    [PT2_INTEGER] = {"sym_int_values", "as_sym_int", "as_int", ELEMENT_INT64},
    [PT2_BOOLEAN] = {"sym_bool_values", "as_sym_bool", "as_bool", ELEMENT_BOOL},
    [PT2_FLOAT] = {"sym_float_values", "as_sym_float", "as_float", ELEMENT_FLOAT64},
};

/* By the numbers of ScalarType in PyTorch's schema. */
enum element_type pt2_element_type(const json_value *dtype) {
    static const enum element_type types[] = {
        [1] = ELEMENT_UINT8,       [2] = ELEMENT_INT8,    [3] = ELEMENT_INT16,
        [4] = ELEMENT_INT32,       [5] = ELEMENT_INT64,   [6] = ELEMENT_FLOAT16,
        [7] = ELEMENT_FLOAT32,     [8] = ELEMENT_FLOAT64, [10] = ELEMENT_COMPLEX64,
        [11] = ELEMENT_COMPLEX128, [12] = ELEMENT_BOOL,   [13] = ELEMENT_BFLOAT16,
        [28] = ELEMENT_UINT16,     [34] = ELEMENT_UINT32, [35] = ELEMENT_UINT64};
    int64_t number = 0;
    return json_integer(dtype, &number) && (uint64_t)number < COUNT_OF(types) ? types[number]
                                                                              : ELEMENT_UNKNOWN;
}

struct pt2_scope pt2_scope_of(struct pt2_reader *reader, const json_value *body) {
    struct pt2_scope scope = {.reader = reader, .body = body};
    for (size_t sort = 0; sort < PT2_SORTS; sort++) {
        JSON_FOR_EACH (entry, json_get(body, SORTS[sort].table)) {
            if (json_key(entry)) {
                map_add(&scope.stored[sort], &reader->scratch, json_key(entry), entry);
            }
        }
    }
    return scope;
}

static bool report_entry(struct pt2_reader *reader, enum pt2_sort sort, const char *name) {
    return reader->is_past_arguments
               ? pt2_malformed(reader, "the entry for %s in \"%s\"", quote(name).text,
                               SORTS[sort].table)
               : pt2_malformed(reader, "an input's entry in \"%s\"", SORTS[sort].table);
}

static bool describe_tensor(struct pt2_reader *reader, const json_value *entry,
                            struct value *value) {
    const json_value *sizes = json_get(entry, "sizes");
    if (json_type_of(sizes) != JSON_ARRAY) {
        return report_entry(reader, PT2_TENSOR, value->name);
    }
    value->kind = VALUE_TENSOR;
    value->type = pt2_element_type(json_get(entry, "dtype"));
    value->axes = ARENA_ARRAY(&reader->model->arena, struct stored_axis, json_count(sizes));
    JSON_FOR_EACH (size, sizes) {
        if (!value->axes || !pt2_read_size(reader, size, &value->axes[value->rank++])) {
            return pt2_malformed(reader, "a size in \"tensor_values\"");
        }
    }
    return true;
}

static bool describe_scalar(struct pt2_reader *reader, enum pt2_sort sort, const json_value *entry,
                            struct value *value) {
    value->kind = VALUE_SCALAR;
    value->type = SORTS[sort].type;
    value->axes = ARENA_NEW(&reader->model->arena, struct stored_axis);
    value->rank = 1;
    return (value->axes && pt2_read_number(reader, entry, SORTS[sort].literal_key, value->axes)) ||
           report_entry(reader, sort, value->name);
}

struct value *pt2_define(struct pt2_scope *scope, enum pt2_sort sort, const char *name) {
    struct pt2_reader *reader = scope->reader;
    const char *kept = pt2_keep(reader, name ? name : "");
    struct value *value = kept ? model_value(reader->model, kept) : NULL;
    if (!value) {
        return NULL;
    }
    const bool is_new = name && !map_add(&scope->values, &reader->scratch, kept, value);
    const json_value *entry = is_new ? map_get(&scope->stored[sort], name) : NULL;
    value->has_shape = true;
    const bool is_sound = sort == PT2_TENSOR ? describe_tensor(reader, entry, value)
                                             : describe_scalar(reader, sort, entry, value);
    return is_sound ? value : NULL;
}

const struct value *pt2_use(struct pt2_scope *scope, enum value_kind kind, const char *name) {
    const struct value *value = name ? map_get(&scope->values, name) : NULL;
    if (value && (kind == VALUE_UNSTATED || kind == value->kind)) {
        return value;
    }
    pt2_malformed(scope->reader, "the %s %s", kind == VALUE_SCALAR ? "number" : "tensor",
                  quote(name ? name : "").text);
    return NULL;
}

struct pt2_mention pt2_mention_in(const json_value *argument) {
    for (enum pt2_sort sort = 0; sort < PT2_SORTS; sort++) {
        const json_value *content = json_get(argument, SORTS[sort].argument_key);
        const json_value *name = json_get(content, sort == PT2_TENSOR ? "name" : "as_name");
        if (sort == PT2_TENSOR ? content : name) {
            return (struct pt2_mention){true, sort, json_string(name)};
        }
    }
    return (struct pt2_mention){0};
}
