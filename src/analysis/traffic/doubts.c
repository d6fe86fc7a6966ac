#include "analysis/traffic/doubts.h"

#include "base/text.h"
#include "json/source.h"

static bool spells_size(const struct source *source, const dynshape_node *item) {
    const char *token = source->text + offset_of_origin(item->origin);
    take(&token, "\"");
    const size_t digits = strspn(token, "0123456789");
    token += digits;
    if (take(&token, ".")) {
        token += strspn(token, "0");
    }
    return digits && !is_word_byte(*token);
}

bool warn_of_misspelt_shape(struct reporter *reporter, const dynshape_node *node) {
    size_t sizes = 0;
    for (size_t i = 0; i < dynshape_node_child_count(node); i++) {
        if (warn_of_misspelt_shape(reporter, node->children[i])) {
            return true;
        }
        sizes += spells_size(&reporter->source, node->children[i]);
    }
    if (!node->parent || node->kind != DYNSHAPE_NODE_LIST || sizes < node->count) {
        return false;
    }
    report(reporter, RULE_UNCHECKED_AXIS, at_node(reporter, node),
           "%s is read as a list of non-tensors, so the spec says nothing of its sizes",
           node_name(node).text);
    report_help(reporter, "if it is a shape, log its sizes as 64-bit integers in plain digits");
    return true;
}

void warn_of_array_of_requests(struct reporter *reporter, const dynshape_node *top) {
    size_t objects = 0;
    for (size_t i = 0; top->kind == DYNSHAPE_NODE_LIST && i < top->count; i++) {
        objects += top->children[i]->kind == DYNSHAPE_NODE_DICT;
    }
    if (objects > 1 && objects == top->count) {
        report(reporter, RULE_MATCHED_BY_POSITION, at_origin(0),
               "this array is read as one request, with %zu arguments by position", objects);
        report_help(reporter, "if each is a request, put one on each line, without the array");
    }
}
