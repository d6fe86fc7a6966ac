#include "formats/pt2/reader.h"

#include "base/quote.h"

bool pt2_malformed(struct pt2_reader *reader, const char *what, ...) {
    struct buffer subject = {0};
    if (reader->node) {
        buffer_format(&subject, "at the node %s, ", quote(reader->node).text);
    }
    va_list arguments;
    va_start(arguments, what);
    buffer_vformat(&subject, what, arguments);
    va_end(arguments);
    reader->scratch.failed |= subject.failed;

    /* A failed allocation can make a sound file look faulty. */
    if (!reader->is_malformed && !reader->scratch.failed && !reader->model->arena.failed) {
        report(reader->reporter, RULE_BAD_MODEL, at_origin(0),
               "in the model's graph, %s is missing or not as PyTorch writes it",
               buffer_text(&subject));
        report_help(reader->reporter,
                    "save the model with torch.export.save of PyTorch 2.6 to 2.14");
    }
    reader->is_malformed = true;
    buffer_free(&subject);
    return false;
}

json_value *pt2_parse_json(struct pt2_reader *reader, const char *text, size_t length,
                           const char *what) {
    /* Positions in a member of an archive are of no use, so only the first message is passed on. */
    dynshape_findings *faults = NULL;
    if (dynshape_findings_new(&faults) != DYNSHAPE_OK) {
        reader->scratch.failed = true;
        return NULL;
    }
    struct reporter inner;
    reporter_start(&inner, faults, (struct source){"", text, length});
    json_value *value = json_parse(&inner, PT2_MAX_JSON_DEPTH);
    const dynshape_status status = reporter_finish(&inner);
    if (status == DYNSHAPE_INVALID) {
        const dynshape_finding *fault = dynshape_findings_get(faults, 0);
        const bool is_limit = fault->rule == dynshape_rule_get(RULE_LIMIT_EXCEEDED);
        report(reader->reporter, is_limit ? RULE_LIMIT_EXCEEDED : RULE_BAD_MODEL, at_origin(0),
               "%s cannot be read as JSON: %s", what, fault->message);
        report_help(reader->reporter, "save the model again with torch.export.save");
    }
    reader->scratch.failed |= status == DYNSHAPE_NO_MEMORY;
    dynshape_findings_free(faults);
    if (status != DYNSHAPE_OK) {
        json_free(value);
        return NULL;
    }
    return value;
}

const json_value *pt2_array(struct pt2_reader *reader, const json_value *object, const char *key) {
    const json_value *array = json_get(object, key);
    if (json_type_of(array) != JSON_ARRAY) {
        pt2_malformed(reader, "\"%s\"", key);
        return NULL;
    }
    return array;
}

const char *pt2_position_name(struct pt2_reader *reader, const char *prefix, size_t position) {
    struct buffer name = {0};
    buffer_format(&name, "%s%zu", prefix, position);
    const char *kept = name.failed ? NULL : pt2_keep(reader, buffer_text(&name));
    reader->scratch.failed |= name.failed;
    buffer_free(&name);
    return kept;
}

bool pt2_append(struct pt2_reader *reader, const struct value ***values, size_t *count,
                const struct value *value) {
    const struct value **grown =
        arena_grow(&reader->model->arena, *values, *count, sizeof(const struct value *));
    if (grown) {
        grown[(*count)++] = value;
        *values = grown;
    }
    return grown != NULL;
}
