#include "formats/onnx/operators.h"

#include "formats/onnx/claim.h"
#include "formats/onnx/fields.h"

#include <string.h>

/* No UTF-8 holds this byte. */
#define BEFORE_OVERLOAD "\xFF"

static const char *read_domain(struct wire *wire, struct wire_bytes bytes) {
    const bool is_standard = !wire_length(bytes) || wire_equals(wire, bytes, "ai.onnx");
    return is_standard ? "" : claim_text(wire, &wire->scratch, bytes);
}

/* NULL if either text is. */
static const char *join(struct wire *wire, const char *first, const char *joint,
                        const char *second) {
    const size_t size = first && second ? strlen(first) + strlen(joint) + strlen(second) + 1 : 0;
    char *text = size ? claim_array(wire, wire_kept(wire), size, 1) : NULL;
    if (text) {
        stpcpy(stpcpy(stpcpy(text, first), joint), second);
    }
    return text;
}

bool name_operator(struct wire *wire, struct stored_operator stored, struct operator_name *name) {
    name->domain = read_domain(wire, stored.domain);
    name->op = claim_text(wire, wire_kept(wire), stored.name);
    if (name->domain && *name->domain) {
        name->op = join(wire, name->domain, "::", name->op);
    }
    name->key = wire_length(stored.overload)
                    ? join(wire, name->op, BEFORE_OVERLOAD,
                           claim_text(wire, &wire->scratch, stored.overload))
                    : name->op;
    return name->domain && name->key;
}

static void read_opset(struct wire *wire, struct wire_bytes message, struct map *versions) {
    const char *domain = read_domain(wire, wire_find(wire, message, OPSET_DOMAIN));
    int64_t *version = claim_array(wire, &wire->scratch, 1, sizeof *version);
    if (!domain || !version) {
        return;
    }
    for (struct wire_field field; wire_next(wire, &message, &field);) {
        if (wire_is(wire, &field, OPSET_VERSION, PB_WT_VARINT)) {
            *version = field.bits <= INT64_MAX ? (int64_t)field.bits : 0;
        }
    }
    /* Of two imports of one domain, ONNX Runtime takes the later. */
    int64_t *earlier = map_add(versions, &wire->scratch, domain, version);
    if (earlier) {
        *earlier = *version;
    }
}

void read_opsets(struct wire *wire, struct wire_bytes message, uint32_t number,
                 struct map *versions) {
    for (struct wire_field field; wire_next(wire, &message, &field);) {
        if (wire_holds(wire, &field, number)) {
            read_opset(wire, field.content, versions);
        }
    }
}
