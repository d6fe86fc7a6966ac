#include "json/foreign_config.h"

#include "base/text.h"

static bool is_shape(const json_value *value) {
    JSON_FOR_EACH (size, value) {
        if (json_type_of(size) != JSON_INTEGER) {
            return false;
        }
    }
    return json_type_of(value) == JSON_ARRAY;
}

static bool is_paddle_table(const json_value *table) {
    JSON_FOR_EACH (shapes, table) {
        if (json_type_of(shapes) != JSON_ARRAY || json_count(shapes) != 3) {
            return false;
        }
        JSON_FOR_EACH (shape, shapes) {
            if (!is_shape(shape)) {
                return false;
            }
        }
    }
    return json_type_of(table) == JSON_OBJECT && json_first(table);
}

static enum foreign_kind kind_of(const json_value *object) {
    const json_value *shapes = json_get(object, "dynamic_shapes");
    const bool has_axes = json_is_container(json_get(object, "dynamic_axes"));
    const bool is_io_config = json_key(object) && equals(json_key(object), "io_config");
    if (is_paddle_table(shapes) || is_paddle_table(json_get(object, "trt_dynamic_shapes"))) {
        return FOREIGN_PADDLE;
    }
    if ((is_io_config && json_type_of(object) == JSON_OBJECT) ||
        (json_get(object, "input_names") && (shapes || has_axes))) {
        return FOREIGN_OLIVE;
    }
    return has_axes ? FOREIGN_DYNAMIC_AXES : FOREIGN_NONE;
}

static void search(const json_value *value, struct foreign_config *found) {
    const enum foreign_kind kind = kind_of(value);
    if (kind == FOREIGN_NONE) {
        JSON_FOR_EACH (item, value) {
            search(item, found);
        }
    } else if (found->kind == FOREIGN_NONE) {
        *found = (struct foreign_config){kind, value, NULL};
    } else if (found->kind == kind && !found->rival) {
        found->rival = value;
    }
}

struct foreign_config find_foreign_config(const json_value *document) {
    struct foreign_config found = {FOREIGN_NONE, NULL, NULL};
    search(document, &found);
    return found;
}

static bool is_inputs_document(const json_value *document) {
    JSON_FOR_EACH (member, document) {
        if (is_shape(member) && json_first(member)) {
            return true;
        }
    }
    return false;
}

const char *describe_non_spec(const json_value *document) {
    if (json_get(document, "model_type") || json_get(document, "architectures")) {
        return "a Hugging Face model config, not a spec";
    }
    if (json_get(document, "nbformat")) {
        return "a notebook, not a spec";
    }
    if (json_get(document, "max_batch_size") && json_get(document, "input")) {
        return "a Triton model config, not a spec";
    }
    return is_inputs_document(document) ? "more like inputs than a spec" : "not a spec";
}
