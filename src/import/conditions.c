#include "import/conditions.h"

#include "base/identifier.h"
#include "import/ranges.h"

#include <string.h>

/* Whether it is only about sizes that the model computes, on which no spec has a bearing. */
static bool is_internal(const struct symbols *symbols, const struct expr *condition) {
    const struct symbol_list used = symbols_in(symbols, condition);
    for (size_t i = 0; i < used.count; i++) {
        if (used.items[i]->uses) {
            return false;
        }
    }
    return used.count > 0;
}

/* For a condition that is not understood, of which there is only the text. */
static bool names_an_input_symbol(const struct symbols *symbols, const char *text) {
    const struct map *by_name = &symbols->importer->model->symbols_by_name;
    while (*text) {
        const size_t length = identifier_length(text);
        const struct model_symbol *symbol = length ? map_find(by_name, text, length) : NULL;
        if (symbol && symbols->by_id[symbol->expr->id]->uses) {
            return true;
        }
        text += length ? length : 1;
    }
    return false;
}

static bool is_lost(const struct symbols *symbols, const struct stored_condition *stored) {
    if (!stored->condition) {
        return !stored->is_assertion || names_an_input_symbol(symbols, stored->text);
    }
    if (is_internal(symbols, stored->condition)) {
        return false;
    }
    return !expr_is_constant(expr_in_spec(symbols, stored->condition), 1) ||
           !expr_is_constant(expr_in_spec(symbols, stored->is_defined), 1);
}

void report_lost_conditions(const struct symbols *symbols) {
    const struct importer *importer = symbols->importer;
    for (size_t i = 0; i < importer->model->condition_count; i++) {
        const struct stored_condition *stored = &importer->model->conditions[i];
        if (!is_lost(symbols, stored)) {
            continue;
        }
        const bool wants_multiple = strchr(stored->text, '%') && strstr(stored->text, "== 0");
        report(importer->reporter, RULE_LOSSY_CONVERSION, at_origin(0),
               "the spec leaves out the model's guard %s", quote(stored->text).text);
        report_help(importer->reporter, "the model may refuse inputs that the spec accepts%s",
                    wants_multiple ? "; for a multiple of k, export the axis as k*d" : "");
    }
}
