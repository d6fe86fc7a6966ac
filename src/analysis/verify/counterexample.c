/* Writes the inputs at a point so that `check` accepts them, and words a size that the model
 * refuses at once. */
#include "analysis/verify/verification.h"
#include "serde/write_inputs.h"
#include "json/write.h"

#include <inttypes.h>

struct example {
    struct verification *verification;
    struct bindings point;
};

/* A symbol that the point leaves out gets the same value each time, so the point need not grow. */
static int64_t value_at(struct example *example, const struct expr *e) {
    struct bindings point = example->point;
    complete_point(&point, e);
    return expr_evaluate(e, point).low;
}

static int64_t stated_size(struct example *example, const dynshape_axis *axis) {
    if (!axis_has_form(axis)) {
        return axis->bounds.low;
    }
    return value_at(example, form_expr(example->verification, &axis->form));
}

static void write_shape(struct example *example, struct buffer *out, struct given_shape shape) {
    buffer_string(out, shape.is_integer ? "" : "[");
    for (size_t i = 0; i < shape.rank; i++) {
        buffer_string(out, i ? ", " : "");
        buffer_integer(out,
                       value_at(example, example->verification->given.axes[shape.first + i].size));
    }
    buffer_string(out, shape.is_integer ? "" : "]");
}

static void write_argument(struct example *example, struct buffer *out,
                           const struct argument *argument) {
    const struct given_shape *shapes = example->verification->given.by_value;
    if (argument && argument->value && shapes[argument->value->index].is_known) {
        write_shape(example, out, shapes[argument->value->index]);
    } else if (!argument || argument->kind == ARGUMENT_LEAF ||
               argument->kind == ARGUMENT_CONSTANT) {
        buffer_string(out, "null");
    } else {
        buffer_char(out, argument->kind == ARGUMENT_DICT ? '{' : '[');
        for (size_t i = 0; i < argument->child_count; i++) {
            buffer_string(out, i ? ", " : "");
            if (argument->kind == ARGUMENT_DICT) {
                json_write_key(out, argument->children[i]->name);
            }
            write_argument(example, out, argument->children[i]);
        }
        buffer_char(out, argument->kind == ARGUMENT_DICT ? '}' : ']');
    }
}

static void write_leaf(void *context, struct buffer *out, const dynshape_node *leaf) {
    struct example *example = context;
    const struct given_inputs *given = &example->verification->given;
    const struct leaf_partner partner = given->pairing.partners[leaf->slot];
    if (given->by_slot[leaf->slot].is_known) {
        write_shape(example, out, given->by_slot[leaf->slot]);
    } else if (leaf->kind != DYNSHAPE_NODE_TENSOR) {
        const bool is_null = leaf->kind == DYNSHAPE_NODE_NULL;
        const bool is_leaf = partner.whole && partner.whole->value;
        write_argument(example, out, is_null || is_leaf ? partner.whole : NULL);
    } else {
        const struct value *value = partner.whole ? partner.whole->value : NULL;
        const struct given_shape *shapes = value ? given->by_value[value->index].items : NULL;
        buffer_char(out, '[');
        for (size_t i = 0; i < leaf->count; i++) {
            const struct argument *item = partner.items ? partner.items[i] : NULL;
            const bool is_null = leaf->axes[i].kind == DYNSHAPE_AXIS_NULL;
            buffer_string(out, i ? ", " : "");
            if (shapes) {
                write_shape(example, out, shapes[i]);
            } else if (partner.items) {
                write_argument(example, out, is_null || (item && item->value) ? item : NULL);
            } else {
                buffer_integer(out, stated_size(example, &leaf->axes[i]));
            }
        }
        buffer_char(out, ']');
    }
}

void write_counterexample(struct buffer *out, struct verification *verification,
                          struct bindings point) {
    write_inputs(out, verification->spec->tree, write_leaf, &(struct example){verification, point});
}

bool report_size_mismatch(struct verification *verification, const struct fault *fault) {
    struct reporter *reporter = &verification->reporter;
    const size_t index = (size_t)(fault->requirement - verification->run.requirements);
    if (index >= verification->given.fixed_count || fault->kind != FAULT_FAILS) {
        return false;
    }
    const struct given_axis *axis = &verification->given.fixed[index];
    const size_t position = (size_t)(axis->stated - axis->node->axes);
    const struct place place = at_axis(reporter, axis->node, position);
    const struct quoted name = argument_name(axis->argument);
    int64_t fixed = 0;
    if (!expr_is_integer(axis->stored.size, &fixed)) {
        report(reporter, RULE_SIZE_MISMATCH, place,
               "the spec has %s for %s, but the export fixed that argument", axis->stated->text,
               name.text);
        report_help(reporter, "write null for it, or export the model again with it dynamic");
        return true;
    }
    const struct quoted path = axis_path(axis->node, position);
    if (axis->stated->kind == DYNSHAPE_AXIS_SIZE) {
        report(reporter, RULE_SIZE_MISMATCH, place,
               "%s is %" PRId64 " in the spec, but the model fixes that axis of %s at %" PRId64,
               path.text, axis->stated->form.constant, name.text, fixed);
    } else {
        report(reporter, RULE_SIZE_MISMATCH, place,
               "%s is %s in the spec and so may be %" PRId64
               ", but the model fixes that axis of %s at %" PRId64,
               path.text, escaped(axis->stated->text).text,
               value_at(&(struct example){verification, fault->point}, axis->size), name.text,
               fixed);
    }
    report_help(reporter,
                "write %" PRId64 " there, or export the model again with that axis dynamic", fixed);
    return true;
}
