/* Reads dynamic_axes, dynamic_shapes and input shapes into entries. */
#include "base/flat_name.h"
#include "base/text.h"
#include "formats/config/reader.h"

/* Without a bound, one long key above many tensors or axes would take quadratic memory. */
enum { LONGEST_NESTED_NAME = 1024 };

static bool is_number(const char *key) {
    int64_t index = 0;
    return key && parse_integer(key, &index);
}

bool is_json_axis_map(const json_value *value) {
    JSON_FOR_EACH (entry, value) {
        if (!is_number(json_key(entry))) {
            return false;
        }
    }
    return json_type_of(value) == JSON_OBJECT;
}

/* ["batch", 1, 8], as older releases of Olive write it. */
static bool is_ranged_axis(const json_value *value) {
    const json_value *name = json_first(value);
    const json_value *max = json_next(json_next(name));
    return json_type_of(value) == JSON_ARRAY && json_string(name) &&
           json_type_of(json_next(name)) == JSON_INTEGER && !json_next(max) &&
           (json_type_of(max) == JSON_INTEGER || json_type_of(max) == JSON_NULL);
}

static void read_axis(const struct config_reader *reader, const json_value *value,
                      struct config_axis *axis) {
    const json_value *name = value;
    if (is_ranged_axis(value)) {
        name = json_first(value);
        axis->has_range = true;
        axis->max = INT64_MAX;
        json_integer(json_next(name), &axis->min);
        json_integer(json_next(json_next(name)), &axis->max);
    }
    if (json_integer(value, &axis->size) ||
        json_loose_integer(&reader->reporter->source, value, &axis->size)) {
        axis->kind = axis->size < 0 ? CONFIG_AXIS_ANY : CONFIG_AXIS_SIZE;
    } else if (json_string(name)) {
        axis->kind = CONFIG_AXIS_NAMED;
        axis->name = arena_string(reader->arena, json_string(name));
    } else if (json_type_of(value) != JSON_NULL) {
        report(reader->reporter, RULE_BAD_MODEL, at_json(value), "this is %s, not an axis",
               json_type_of(value) == JSON_NUMBER ? "a fraction or too large a number"
                                                  : json_type_name(value));
        report_help(reader->reporter, "write a size, a name, or [name, min, max]");
    }
}

/* torch.onnx names such an axis after its place in the list, not after its number. */
static void read_axis_number(const struct config_reader *reader, const json_value *value,
                             const struct config_entry *entry, struct config_axis *axis) {
    if (!json_integer(value, &axis->index)) {
        report(reader->reporter, RULE_BAD_MODEL, axis->place,
               "a list in \"dynamic_axes\" holds axis numbers, not %s",
               json_type_of(value) == JSON_NUMBER ? "a fraction" : json_type_name(value));
        report_help(reader->reporter, "to name the axes, write {\"0\": \"batch\"}");
        return;
    }
    struct buffer name = {0};
    if (strnlen(entry->name, LONGEST_NESTED_NAME) < LONGEST_NESTED_NAME) {
        buffer_string(&name, entry->name);
    } else {
        buffer_format(&name, "input %zu", (size_t)entry->origin);
    }
    buffer_format(&name, " dynamic axes %zu", entry->axis_count);
    axis->kind = CONFIG_AXIS_NUMBERED;
    axis->name = arena_string(reader->arena, buffer_text(&name));
    reader->arena->failed |= name.failed;
    buffer_free(&name);
}

static void read_tensor(const struct config_reader *reader, const json_value *value,
                        bool lists_numbers, struct config_entry *entry) {
    struct reporter *reporter = reader->reporter;
    entry->is_tensor = true;
    entry->is_list = json_type_of(value) == JSON_ARRAY && !lists_numbers;
    if (json_type_of(value) != JSON_NULL && !json_is_container(value)) {
        report(reporter, RULE_BAD_MODEL, at_json(value), "the axes of %s are %s",
               quote(entry->name).text, json_type_name(value));
        report_help(reporter, "map axis numbers to names, as in {\"0\": \"batch\"}");
    }
    entry->axes = ARENA_ARRAY(reader->arena, struct config_axis, json_count(value));
    const size_t errors = reporter->errors;
    for (const json_value *item = json_first(value);
         item && entry->axes && reporter->errors == errors; item = json_next(item)) {
        struct config_axis *axis = &entry->axes[entry->axis_count];
        axis->index = (int64_t)entry->axis_count++;
        axis->place = json_key(item) ? at_key(at_json(item)) : at_json(item);
        if (!json_key(item) && lists_numbers) {
            read_axis_number(reader, item, entry, axis);
        } else if (!json_key(item) || parse_integer(json_key(item), &axis->index)) {
            read_axis(reader, item, axis);
        } else {
            report(reporter, RULE_BAD_MODEL, axis->place, "%s is not an axis number",
                   quote(json_key(item)).text);
            report_help(reporter, "map axis numbers to names, as in {\"0\": \"batch\"}");
        }
    }
}

static bool may_be_tensor(const json_value *value) {
    bool has_number = false;
    JSON_FOR_EACH (axis, value) {
        if (json_is_container(axis) && !is_ranged_axis(axis)) {
            return false;
        }
        has_number |= is_number(json_key(axis));
    }
    return has_number || !json_key(json_first(value));
}

static bool may_hold_tensors(const json_value *value) {
    JSON_FOR_EACH (item, value) {
        if (!json_is_container(item) && json_type_of(item) != JSON_NULL) {
            return false;
        }
    }
    return json_type_of(value) == JSON_ARRAY;
}

void extend_flat_name(struct buffer *name, const char *key, size_t index) {
    if (name->length && key) {
        flat_name_add_key(name, FLAT_UNDERSCORES, key);
    } else if (name->length) {
        flat_name_add_index(name, FLAT_UNDERSCORES, index);
    } else if (key) {
        flat_name_begin(name, FLAT_UNDERSCORES, key);
    } else {
        buffer_integer(name, (int64_t)index);
    }
}

static void read_children(const struct config_reader *reader, const json_value *container,
                          bool is_nested, struct buffer *name, struct config_entry *parent) {
    const size_t length = name->length;
    parent->origin = json_origin(container);
    parent->is_list = json_type_of(container) == JSON_ARRAY;
    parent->children = ARENA_ARRAY(reader->arena, struct config_entry, json_count(container));
    JSON_FOR_EACH (item, container) {
        extend_flat_name(name, json_key(item), parent->child_count);
        const struct config_entry named = {
            .key = json_key(item) ? arena_string(reader->arena, json_key(item)) : NULL,
            .name = arena_string(reader->arena, buffer_text(name)),
            .origin = json_origin(item)};
        if (reader->arena->failed) {
            return;
        }
        struct config_entry *entry = &parent->children[parent->child_count++];
        *entry = named;
        const bool can_nest = is_nested && name->length <= LONGEST_NESTED_NAME;
        if (!can_nest || may_be_tensor(item)) {
            read_tensor(reader, item, !is_nested, entry);
        }
        if (can_nest && (!entry->is_tensor || may_hold_tensors(item))) {
            read_children(reader, item, true, name, entry);
        }
        buffer_truncate(name, length);
    }
}

static void read_table(const struct config_reader *reader, const json_value *value,
                       struct config_table *table) {
    struct buffer name = {0};
    read_children(reader, value, table->is_nested, &name, &table->root);
    reader->arena->failed |= name.failed;
    buffer_free(&name);
}

void read_axes_table(const struct config_reader *reader, const json_value *value,
                     struct config_table *table) {
    *table = (struct config_table){.key = AXES_KEY};
    read_table(reader, value, table);
}

void read_shapes_table(const struct config_reader *reader, const json_value *value,
                       struct config_table *table) {
    *table = (struct config_table){.key = SHAPES_KEY, .is_nested = true};
    read_table(reader, value, table);
}

const struct config_entry *read_input_shape(const struct config_reader *reader,
                                            const json_value *value, const char *name) {
    if (json_type_of(value) > JSON_NULL && json_type_of(value) != JSON_ARRAY) {
        report(reader->reporter, RULE_BAD_MODEL, at_json(value), "the shape of %s is %s",
               quote(name).text, json_type_name(value));
        report_help(reader->reporter, "give each input an array of sizes, as in [[2, 16], [2]]");
    }
    struct config_entry *shape =
        json_type_of(value) == JSON_ARRAY ? ARENA_NEW(reader->arena, struct config_entry) : NULL;
    if (shape) {
        *shape = (struct config_entry){.name = name, .origin = json_origin(value)};
        read_tensor(reader, value, false, shape);
    }
    return shape;
}
