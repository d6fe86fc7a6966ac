#include "formats/pt2/program.h"

#include "base/text.h"
#include "formats/pt2/arguments.h"
#include "formats/pt2/conditions.h"
#include "formats/pt2/layers.h"
#include "formats/pt2/sizes.h"

/* PyTorch raises it for a change that older readers would misread. */
enum { LATEST_SCHEMA = 8 };

/* The closing quote of the string that opens at `at`, or the end of the text. */
static char *end_of_string(char *at) {
    do {
        at += *at == '\\' && at[1] ? 2 : 1;
        at += strcspn(at, "\"\\");
    } while (*at == '\\');
    return at;
}

/* PyTorch 2.6 writes an operand such as -inf as Python's json module does, which is not JSON.
 * Infinity becomes a number that overflows, and NaN a string, as it is in later versions. */
static void respell_non_finite_numbers(char *text) {
    static const char infinity[sizeof "Infinity" - 1] = "1e999   ";
    static const char not_a_number[sizeof "NaN" - 1] = "\"?\"";
    for (char *at = text; *(at += strcspn(at, "\"IN")); at += *at != '\0') {
        if (starts_with(at, "Infinity")) {
            memcpy(at, infinity, sizeof infinity);
        } else if (starts_with(at, "NaN")) {
            memcpy(at, not_a_number, sizeof not_a_number);
        }
        at = *at == '"' ? end_of_string(at) : at;
    }
}

static void read_versions(struct pt2_reader *reader, const json_value *program) {
    const char *version = json_string(json_get(program, "torch_version"));
    reader->model->torch_version = version ? pt2_keep(reader, version) : NULL;
    int64_t major = 0;
    if (json_integer(json_get(json_get(program, "schema_version"), "major"), &major) &&
        major > LATEST_SCHEMA) {
        reader->model->has_later_schema = true;
        report(reader->reporter, RULE_LOSSY_CONVERSION, at_origin(0),
               "the model has schema version %lld, and dynshape knows up to %d, so it may miss "
               "constraints",
               (long long)major, LATEST_SCHEMA);
        report_help(reader->reporter,
                    "upgrade dynshape, or save the model with PyTorch 2.6 to 2.14");
    }
}

/* A bound that is null, or too large for any size, leaves `bound` as it is. */
static bool read_bound(const json_value *value, int64_t *bound) {
    return json_integer(value, bound) || json_type_of(value) == JSON_NULL ||
           json_type_of(value) == JSON_NUMBER;
}

static bool read_range(const json_value *entry, struct interval *range) {
    *range = EVERY_INTEGER;
    const bool is_sound = read_bound(json_get(entry, "min_val"), &range->low) &&
                          read_bound(json_get(entry, "max_val"), &range->high) &&
                          !interval_is_empty(*range);
    /* PyTorch writes this for an unbacked symbol that has no bound. */
    range->high = range->high == INT64_MAX - 1 ? NO_UPPER_BOUND : range->high;
    return is_sound;
}

/* Leaves the expressions for parse_ranges, since the arguments must mention their symbols first. */
static bool read_ranges(struct pt2_reader *reader, const json_value *ranges) {
    struct model *model = reader->model;
    if (json_type_of(ranges) != JSON_OBJECT) {
        return pt2_malformed(reader, "\"range_constraints\"");
    }
    model->has_torch_ranges = true;
    JSON_FOR_EACH (entry, ranges) {
        struct interval range;
        if (!read_range(entry, &range)) {
            return pt2_malformed(reader, "a range in \"range_constraints\"");
        }
        model_add_range(model, (struct stored_axis){.text = pt2_keep(reader, json_key(entry))},
                        range);
    }
    return !model->arena.failed;
}

static void parse_ranges(struct pt2_reader *reader) {
    for (size_t i = 0; i < reader->model->range_count; i++) {
        struct stored_axis *of = &reader->model->ranges[i].of;
        of->size = pt2_parse_infix(reader, of->text);
    }
}

static bool read_program(struct pt2_reader *reader, const json_value *program,
                         enum model_depth depth) {
    read_versions(reader, program);
    const json_value *module = json_get(program, "graph_module");
    if (!module) {
        return pt2_malformed(reader, "\"graph_module\"");
    }
    struct pt2_scope scope = pt2_scope_of(reader, json_get(module, "graph"));
    struct pt2_references references = {0};
    if (!read_ranges(reader, json_get(program, "range_constraints")) ||
        !pt2_read_arguments(&scope, module, &references)) {
        return false;
    }
    reader->is_past_arguments = true;
    parse_ranges(reader);
    return pt2_read_conditions(reader, program, &references) &&
           (depth == READ_INTERFACE || pt2_read_layers(&scope, module));
}

void read_pt2_program(struct reading *reading, char *text, size_t length) {
    struct pt2_reader reader = {
        .reporter = reading->reporter, .model = reading->model, .text = text};
    respell_non_finite_numbers(text);
    json_value *program = pt2_parse_json(&reader, text, length, "the model's graph");
    if (program) {
        read_program(&reader, program, reading->depth);
    }
    json_free(program);
    reading->model->arena.failed |= reader.scratch.failed;
    arena_free(&reader.scratch);
}
