/* What the rest of an Olive config means for its "io_config". */
#include "base/text.h"
#include "formats/config/reader.h"

#include <strings.h>

#define EXPORTED_HELP "run Olive, and import the .onnx that it exports"

/* Olive takes a pass's type in any case, and a pass alone or in a list. */
static const json_value *find_conversion(const json_value *passes) {
    JSON_FOR_EACH (pass, passes) {
        const char *type = json_string(json_get(pass, "type"));
        if (type && strcasecmp(type, "OnnxConversion") == 0) {
            return pass;
        }
        const json_value *listed = json_type_of(pass) == JSON_ARRAY ? find_conversion(pass) : NULL;
        if (listed) {
            return listed;
        }
    }
    return NULL;
}

static const json_value *setting_of(const json_value *pass, const char *key) {
    const json_value *value = json_get(pass, key);
    return value ? value : json_get(json_get(pass, "config"), key);
}

static bool is_boolean(const struct config_reader *reader, const json_value *value, bool wanted) {
    return json_type_of(value) == JSON_BOOLEAN &&
           (reader->reporter->source.text[offset_of_origin(json_origin(value))] == 't') == wanted;
}

enum olive_exporter find_olive_exporter(const struct config_reader *reader,
                                        const json_value *document) {
    const json_value *pass = find_conversion(json_get(document, "passes"));
    if (!pass) {
        return EXPORTER_UNKNOWN;
    }
    return is_boolean(reader, setting_of(pass, "use_dynamo_exporter"), true) ? EXPORTER_DYNAMO
                                                                             : EXPORTER_LEGACY;
}

void check_olive_export(const struct config_reader *reader, const json_value *document) {
    const struct config_table *table = &reader->config->table;
    const json_value *pass = find_conversion(json_get(document, "passes"));
    const json_value *dynamic = setting_of(pass, "dynamic");
    if (!pass || !entry_states_axes(&table->root)) {
        return;
    }
    if (is_boolean(reader, dynamic, false)) {
        report(reader->reporter, RULE_LOSSY_CONVERSION, at_json(dynamic),
               "\"dynamic\" is false, so Olive exports a static model, but the spec follows %s",
               quote(table->key).text);
        report_help(reader->reporter, EXPORTED_HELP);
    } else if (table->is_nested && find_olive_exporter(reader, document) == EXPORTER_LEGACY) {
        report(reader->reporter, RULE_LOSSY_CONVERSION, at_json(pass),
               "the spec follows \"dynamic_shapes\", which this pass does not read");
        report_help(reader->reporter, "set \"use_dynamo_exporter\", or add \"dynamic_axes\"");
    }
}

void check_olive_cache(const struct config_reader *reader, const json_value *io_config) {
    const json_value *cache = json_get(io_config, "kv_cache");
    if (json_type_of(cache) > JSON_NULL && !is_boolean(reader, cache, false)) {
        report(reader->reporter, RULE_LOSSY_CONVERSION, at_key(at_json(cache)),
               "the inputs that Olive adds for \"kv_cache\" are left out");
        report_help(reader->reporter, "import the exported model to have them");
    }
}

static const json_value *find_function(const json_value *value) {
    const json_value *found = json_get(value, "io_config");
    found = json_string(found) ? found : NULL;
    for (const json_value *item = json_first(value); item && !found; item = json_next(item)) {
        found = find_function(item);
    }
    return found;
}

bool report_olive_without_inputs(struct reporter *reporter, const json_value *document) {
    const json_value *function = find_function(document);
    const json_value *model = json_get(document, "input_model");
    if (function) {
        report(reporter, RULE_BAD_MODEL, at_json(function),
               "\"io_config\" names the Python function %s, which dynshape does not run",
               quote(json_string(function)).text);
        report_help(reporter, "import the exported model, or what the function returns as JSON");
    } else if (model) {
        report(reporter, RULE_BAD_MODEL, at_key(at_json(model)),
               "this Olive config leaves it to the model to say what its inputs are");
        report_help(reporter, EXPORTED_HELP);
    }
    return function || model;
}
