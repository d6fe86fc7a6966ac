#include "formats/onnx/nodes.h"

#include "formats/onnx/claim.h"
#include "formats/onnx/fields.h"
#include "formats/onnx/operators.h"
#include "formats/onnx/values.h"

#define SCOPES_KEY "pkg.torch.onnx.name_scopes"

/* The dynamo exporter prints the paths of the modules around a node, and then the node's own name:
 * ['', 'down', 'down.0', 'conv2d']. Returns the innermost path, or NULL if there is none. */
static const char *read_module_path(struct wire *wire, struct wire_bytes list) {
    const char *text = wire_length(list) <= WIRE_WINDOW_BYTES ? wire_view(wire, list) : NULL;
    if (!text) {
        return NULL;
    }
    int64_t quotes[4]; /* the last ones, from the end */
    size_t found = 0;
    for (int64_t i = wire_length(list); i-- > 0 && found < COUNT_OF(quotes);) {
        if (text[i] == '"' || text[i] == '\\') {
            return NULL; /* a name with an escape or a quote in it */
        }
        if (text[i] == '\'') {
            quotes[found++] = list.start + i;
        }
    }
    if (found < COUNT_OF(quotes) || quotes[3] + 1 == quotes[2]) {
        return NULL;
    }
    return claim_text_if_any(wire, (struct wire_bytes){quotes[3] + 1, quotes[2]});
}

static void read_metadata(struct wire *wire, struct wire_bytes entry, struct node *node) {
    if (wire_equals(wire, wire_find(wire, entry, ENTRY_KEY), SCOPES_KEY)) {
        node->scope = read_module_path(wire, wire_find(wire, entry, ENTRY_VALUE));
    }
}

static void resolve_operator(struct layer_reader *reader, struct stored_operator stored,
                             struct node *node) {
    struct operator_name name;
    if (!name_operator(reader->wire, stored, &name)) {
        return;
    }
    const int64_t *version =
        reader->within ? map_get(&reader->within->versions, name.domain) : NULL;
    version = version ? version : map_get(&reader->versions, name.domain);
    const struct local_function *called = map_get(&reader->functions, name.key);
    node->op = name.op;
    node->version = version ? *version : 0;
    node->function = called ? &called->function : NULL;
    if (called && reader->within) {
        add_need(&reader->wire->scratch, reader->within->calls, called->index);
    }
}

struct attribute_fields read_node(struct layer_reader *reader, struct wire_bytes message,
                                  struct unlinked_node *node) {
    struct wire *wire = reader->wire;
    struct attribute_fields attributes = {0};
    struct stored_operator stored = {0};
    const int64_t offset = message.start;
    node->node = claim_array(wire, wire_kept(wire), 1, sizeof(struct node));
    if (!node->node) {
        return attributes;
    }
    node->node->name = "";
    for (struct wire_field field; wire_next(wire, &message, &field);) {
        if (wire_holds(wire, &field, NODE_INPUT)) {
            add_name(wire, &node->inputs, claim_text(wire, &wire->scratch, field.content));
        } else if (wire_holds(wire, &field, NODE_OUTPUT)) {
            add_name(wire, &node->outputs, claim_text(wire, wire_kept(wire), field.content));
        } else if (wire_holds(wire, &field, NODE_NAME)) {
            node->node->name = claim_text(wire, wire_kept(wire), field.content);
        } else if (wire_holds(wire, &field, NODE_OP_TYPE)) {
            stored.name = field.content;
        } else if (wire_holds(wire, &field, NODE_DOMAIN)) {
            stored.domain = field.content;
        } else if (wire_holds(wire, &field, NODE_OVERLOAD)) {
            stored.overload = field.content;
        } else if (wire_holds(wire, &field, NODE_METADATA)) {
            read_metadata(wire, field.content, node->node);
        } else if (wire_holds(wire, &field, NODE_ATTRIBUTE)) {
            attributes.bytes.start = attributes.count++ ? attributes.bytes.start : field.offset;
            attributes.bytes.end = field.content.end;
        }
    }
    if (!wire_length(stored.name) && !wire->failed) {
        wire_refuse(wire, RULE_BAD_MODEL, "at byte %lld of the ONNX model, node %s has no operator",
                    (long long)offset, quote(node->node->name).text);
    }
    resolve_operator(reader, stored, node->node);
    return attributes;
}
