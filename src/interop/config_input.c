/* Puts one input of a config together from its dynamic axes and its example shape. */
#include "base/text.h"
#include "interop/config.h"

bool is_json_axis_map(const json_value *value) {
    JSON_FOR_EACH (entry, value) {
        if (!json_key(entry) || !is_axis_key(json_key(entry))) {
            return false;
        }
    }
    return json_type_of(value) == JSON_OBJECT;
}

bool is_ranged_axis(const json_value *value) {
    const json_value *name = json_first(value);
    const json_value *max = json_next(json_next(name));
    return json_type_of(value) == JSON_ARRAY && json_string(name) &&
           json_type_of(json_next(name)) == JSON_INTEGER && !json_next(max) &&
           (json_type_of(max) == JSON_INTEGER || json_type_of(max) == JSON_NULL);
}

static struct place place_of(const json_value *value) {
    return at_origin(json_origin(value));
}

static bool lists_every_axis(const struct config_input *input) {
    return json_type_of(input->axes) == JSON_ARRAY && !input->lists_axis_numbers;
}

static void add_ranged_axis(struct importer *importer, const json_value *axis) {
    const json_value *name = json_first(axis);
    dynshape_range range = {0, DYNSHAPE_UNBOUNDED};
    json_integer(json_next(name), &range.min);
    json_integer(json_next(json_next(name)), &range.max);
    importer_add_range(importer, json_string(name), range);
    dynshape_add_axis(importer->source, json_string(name));
}

/* torch.onnx names an axis that is only listed by its number in the same way. */
static void add_numbered_axis(struct importer *importer, const char *input, size_t index) {
    struct buffer name = {0};
    buffer_format(&name, "%s dynamic axes %zu", plain(input).text, index);
    builder_add_written_axis(importer->source, &name);
    buffer_free(&name);
}

static void add_written_axis(struct importer *importer, const json_value *axis) {
    int64_t size = 0;
    if (is_ranged_axis(axis)) {
        add_ranged_axis(importer, axis);
    } else if (json_string(axis)) {
        dynshape_add_axis(importer->source, json_string(axis));
    } else if (json_integer(axis, &size) && size < 0) {
        dynshape_add_hint(importer->source, DYNSHAPE_AXIS_DYNAMIC, 0, DYNSHAPE_UNBOUNDED);
    } else if (json_type_of(axis) == JSON_INTEGER) {
        dynshape_add_size(importer->source, size);
    } else {
        report(importer->reporter, RULE_BAD_MODEL, place_of(axis), "this is %s, not an axis",
               json_type_name(axis));
        report_help(importer->reporter, "write a size, a name, or [name, min, max]");
    }
}

static void place_axes(struct importer *importer, const struct config_input *input, size_t rank,
                       const json_value **placed) {
    int64_t position = 0;
    JSON_FOR_EACH (entry, input->axes) {
        int64_t index = position++;
        const bool has_index = json_key(entry)
                                   ? parse_integer(json_key(entry), &index)
                                   : lists_every_axis(input) || json_integer(entry, &index);
        index += index < 0 ? (int64_t)rank : 0;
        if (has_index && (uint64_t)index < rank) {
            placed[index] = entry;
            continue;
        }
        report(importer->reporter, RULE_BAD_MODEL,
               json_key(entry) ? at_key(place_of(entry)) : place_of(entry),
               "this is not an axis of %s, whose rank is %zu", quote(input->name).text, rank);
        report_help(importer->reporter, "axes count from 0, or from -1 at the end");
    }
}

static void add_tensor(struct importer *importer, const struct config_input *input, size_t rank) {
    const json_value **placed = ARENA_ARRAY(&importer->scratch, const json_value *, rank);
    if (!placed) {
        return;
    }
    place_axes(importer, input, rank, placed);
    dynshape_begin_tensor(importer->source, input->name);
    const json_value *size = json_first(input->shape);
    for (size_t i = 0; i < rank; i++, size = json_next(size)) {
        if (placed[i] && !json_key(placed[i]) && input->lists_axis_numbers) {
            add_numbered_axis(importer, input->name, i + 1);
        } else if (json_type_of(placed[i]) > JSON_NULL) {
            add_written_axis(importer, placed[i]);
        } else if (json_type_of(size) > JSON_NULL) {
            add_written_axis(importer, size);
        } else if (input->example && input->example->count == rank) {
            builder_copy_axis(importer->source, &input->example->axes[i]);
        } else {
            dynshape_add_null(importer->source, NULL);
        }
    }
    dynshape_end(importer->source);
}

void add_config_input(struct importer *importer, const struct config_input *input) {
    struct reporter *reporter = importer->reporter;
    if (json_type_of(input->axes) > JSON_NULL && !json_is_container(input->axes)) {
        report(reporter, RULE_BAD_MODEL, place_of(input->axes), "the axes of %s are %s",
               quote(input->name).text, json_type_name(input->axes));
        report_help(reporter, "map axis numbers to names, as in {\"0\": \"batch\"}");
    } else if (json_type_of(input->shape) == JSON_ARRAY) {
        add_tensor(importer, input, json_count(input->shape));
    } else if (input->example) {
        add_tensor(importer, input, input->example->count);
    } else if (lists_every_axis(input)) {
        add_tensor(importer, input, json_count(input->axes));
    } else if (json_first(input->axes)) {
        report(reporter, RULE_BAD_MODEL, place_of(input->axes), "the rank of %s is not recorded",
               quote(input->name).text);
        report_help(reporter, "give the inputs' shapes with --inputs FILE, as in {%s: [2, 16]}",
                    quote(input->name).text);
    } else {
        dynshape_add_null(importer->source, input->name);
    }
}
