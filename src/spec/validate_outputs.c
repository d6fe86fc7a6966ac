/* The rules for "outputs". They run once it is known which dims the inputs give a value to. */
#include "spec/formula.h"
#include "spec/hint.h"
#include "spec/validate_expressions.h"

#include <inttypes.h>

#define AXIS_HELP "an output's axis is a size, an expression over the dims, or null for any size"
#define OUTPUTS_EXAMPLE "{\"logits\": [\"batch\", 10]}"

/* Returns whether each name is a dim that the inputs determine. */
static bool check_names(struct validator *validator, const struct site *site,
                        const struct expression *expression) {
    struct reporter *reporter = validator->reporter;
    for (size_t i = 0; i < expression->name_count; i++) {
        const struct span name = expression->names[i];
        const struct declared_dim *named =
            map_find(&validator->dims, expression->text + name.start, name.length);
        if (!named) {
            report_unknown_dim(validator, site, expression->text, name);
            return false;
        }
        if (!named->is_used && !named->is_mentioned && !validator->outline->has_unreadable_tree) {
            report(reporter, RULE_UNKNOWN_DIM, within(at_site(reporter, site), name),
                   "no input has the dim %s, so nothing gives it a value",
                   quote(named->dim.name).text);
            report_help(reporter, "put it on an axis of an input, or write null here for a size "
                                  "that the inputs' shapes do not decide");
            return false;
        }
    }
    return true;
}

static bool check_operators(struct reporter *reporter, const struct site *site,
                            const struct expression *expression) {
    const char *text = expression->text;
    if (expression->non_linear_span.length) {
        const struct span sign = expression->non_linear_span;
        report(reporter, RULE_NON_LINEAR_EXPRESSION, within(at_site(reporter, site), sign),
               "%s uses %s, which an output's axis may not", quote(text).text,
               quote_span(text + sign.start, sign.length).text);
        report_help(reporter, text[sign.start] == '/'   ? "write \"//\", which rounds down"
                              : text[sign.start] == '%' ? "write \"a - b*(a // b)\" for \"a %% b\""
                                                        : "write the power as a product");
    } else if (expression->overflow_span.length) {
        report(reporter, RULE_EXPRESSION_OUT_OF_RANGE,
               within(at_site(reporter, site), expression->overflow_span),
               "%s overflows a 64-bit integer", quote(text).text);
        report_help(reporter, "use smaller numbers");
    } else if (expression->zero_divisor_span.length) {
        report(reporter, RULE_EXPRESSION_OUT_OF_RANGE,
               within(at_site(reporter, site), expression->zero_divisor_span), "%s divides by 0",
               quote(text).text);
        report_help(reporter, "correct the divisor");
    } else {
        return true;
    }
    return false;
}

static void check_size(struct reporter *reporter, const struct site *site, int64_t size) {
    if (size < 0) {
        report(reporter, RULE_BAD_AXIS, at_site(reporter, site), "%" PRId64 " is not a size", size);
        report_help(reporter, AXIS_HELP);
    }
}

/* What an input's axis could say too is spelt as it would be there. */
static void settle_formula(struct validator *validator, const struct site *site,
                           const struct expression *expression) {
    dynshape_axis *axis = &site->node->axes[site->index];
    struct resolved resolved;
    if (expression->is_affine && !expression->term_count) {
        check_size(validator->reporter, site, expression->constant);
        *axis = (dynshape_axis){.kind = DYNSHAPE_AXIS_SIZE,
                                .origin = axis->origin,
                                .form = {.constant = expression->constant}};
        return;
    }
    if (!expression->is_affine || !expression_is_sound(expression)) {
        buffer_truncate(&validator->text, 0);
        formula_write(&validator->text, expression->text, NULL, NULL);
    } else if (!resolve_expression(validator, site, expression->text, &resolved)) {
        return;
    }
    if (validator->text.length > MAX_EXPRESSION_BYTES) {
        report(validator->reporter, RULE_LIMIT_EXCEEDED, at_site(validator->reporter, site),
               "in its canonical spelling the expression is longer than the limit of %d bytes",
               MAX_EXPRESSION_BYTES);
        return;
    }
    *axis = (dynshape_axis){
        .kind = DYNSHAPE_AXIS_FORMULA,
        .origin = axis->origin,
        .text = arena_string(&validator->spec->arena, buffer_text(&validator->text)),
        .bounds = EVERY_SIZE};
}

static void validate_text(struct validator *validator, const struct site *site, const char *text) {
    struct reporter *reporter = validator->reporter;
    struct expression expression;
    struct hint hint;
    if (hint_parse(text, &hint) != HINT_NOT_A_HINT) {
        report(reporter, RULE_BAD_AXIS, at_site(reporter, site),
               "%s is a hint, which only an input can have", quote(text).text);
        report_help(reporter, AXIS_HELP);
        return;
    }
    expression_parse_formula(&expression, text);
    if (expression.syntax) {
        expression_report(&expression, reporter, at_site(reporter, site));
    } else if (check_names(validator, site, &expression) &&
               check_operators(reporter, site, &expression)) {
        settle_formula(validator, site, &expression);
        return;
    }
    mention_names(validator, text);
}

static void validate_axis(struct validator *validator, const dynshape_node *node, size_t index) {
    struct reporter *reporter = validator->reporter;
    const dynshape_axis *axis = &node->axes[index];
    const struct site site = {.node = node, .index = index, .origin = axis->origin};
    if (axis->state == AXIS_TEXT) {
        validate_text(validator, &site, axis->text);
    } else if (axis->state == AXIS_LITERAL) {
        report(reporter, RULE_BAD_AXIS, at_site(reporter, &site), "%s is not a size",
               escaped(axis->text).text);
        if (axis->form.constant >= 0) {
            report_help(reporter, "write %" PRId64, axis->form.constant);
            report_edit_with(reporter, EDIT_REPLACE, axis->origin, "%" PRId64, axis->form.constant);
        } else {
            report_help(reporter, AXIS_HELP);
        }
    } else if (axis->kind == DYNSHAPE_AXIS_SIZE) {
        check_size(reporter, &site, axis->form.constant);
    }
}

/* Axes where outputs belong are one mistake, however many a container has. */
static void validate_node(struct validator *validator, const dynshape_node *node) {
    struct reporter *reporter = validator->reporter;
    bool is_reported = false;
    for (size_t i = 0; i < node->count; i++) {
        const dynshape_node *child = node_is_container(node) ? node->children[i] : NULL;
        if (!child) {
            validate_axis(validator, node, i);
        } else if (child->kind != DYNSHAPE_NODE_INTEGER) {
            validate_node(validator, child);
        } else if (!is_reported) {
            report(reporter, RULE_WRONG_TYPE, at_node(reporter, child),
                   "%s is written like an axis, where an output belongs", node_name(child).text);
            report_help(reporter, "each output is an array of all its axes, or null, as in %s",
                        node->kind == DYNSHAPE_NODE_DICT ? OUTPUTS_EXAMPLE : "[[\"batch\", 10]]");
            is_reported = holds_only_scalars(node) && (!child->name || is_axis_key(child->name));
        }
    }
}

void validate_outputs(struct validator *validator) {
    struct reporter *reporter = validator->reporter;
    const dynshape_node *top = validator->spec->outputs;
    if (!top) {
        return;
    }
    if (!node_is_container(top)) {
        report(reporter, RULE_WRONG_TYPE, at_node(reporter, top),
               "\"" OUTPUTS_KEY "\" is %s, not an object or an array",
               top->kind == DYNSHAPE_NODE_NULL ? "null" : "a scalar");
        report_help(reporter, "write it as in " OUTPUTS_EXAMPLE ", or remove it");
        return;
    }
    report(reporter, RULE_TORCH_EXTENSION, at_key(at_node(reporter, top)),
           "PyTorch's loader refuses \"" OUTPUTS_KEY "\"");
    report_help(reporter, "`dynshape emit --to torch` writes a copy that it takes");
    validate_node(validator, top);
}
