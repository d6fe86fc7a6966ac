#include "analysis/verify/messages/help.h"

#include "analysis/verify/messages/listed_advice.h"
#include "analysis/verify/messages/wording.h"
#include "symbolic/node.h"
#include "symbolic/print.h"

#include <inttypes.h>
#include <string.h>

/* The first axis that is a multiple of this dim, or NULL. */
static const dynshape_axis *axis_of_dim(const struct verification *verification,
                                        const struct expr *dim, const dynshape_node **leaf) {
    for (size_t i = 0; i < verification->spec->slot_count; i++) {
        *leaf = verification->spec->slots[i];
        for (size_t j = 0; j < (*leaf)->count; j++) {
            const dynshape_axis *axis = &(*leaf)->axes[j];
            if (axis_has_form(axis) && axis->form.count == 1 && !axis->form.constant &&
                verification->dims[axis->form.terms[0].dim] == dim) {
                return axis;
            }
        }
    }
    return NULL;
}

static void write_progression(struct buffer *out, const struct verification *verification,
                              const struct progression *part, const char *verb) {
    const struct interval range = expr_bounds(part->dim);
    const bool has_low = part->low - range.low >= part->stride;
    const bool has_high = range.high - part->high >= part->stride;
    const int64_t offset = part->low % part->stride;
    buffer_format(out, "%s %s", escaped(part->dim->name).text, verb);
    if (part->low == part->high) {
        buffer_format(out, " %" PRId64, part->low);
        return;
    }
    if (part->stride > 1) {
        const dynshape_node *leaf = NULL;
        const dynshape_axis *axis = axis_of_dim(verification, part->dim, &leaf);
        if (offset) {
            buffer_format(out, " %" PRId64 " more than", offset);
        }
        buffer_format(out, " a multiple of %" PRId64, part->stride);
        if (axis && !offset && axis->form.terms[0].coefficient > 1) {
            buffer_format(out, " (%s a multiple of ", escaped(axis->text).text);
            expr_write(out, expr_times(expr_integer(part->dim->algebra, part->stride),
                                       axis->form.terms[0].coefficient));
            buffer_char(out, ')');
        }
        buffer_string(out, has_low || has_high ? "," : "");
    }
    if (has_low && has_high) {
        buffer_format(out, " from %" PRId64 " to %" PRId64, part->low, part->high);
    } else if (has_low || has_high) {
        buffer_format(out, " at %s %" PRId64, has_low ? "least" : "most",
                      has_low ? part->low : part->high);
    }
}

/* Solves a comparison for a dim that has its side to itself, or else for its constant. */
static bool write_solved(struct buffer *out, const struct verification *verification,
                         const struct expr *relation, const char *verb) {
    if (relation->kind != EXPR_IS_ZERO && relation->kind != EXPR_NOT_NEGATIVE) {
        return false;
    }
    const struct expr *sum = expr_operand(relation, 0);
    size_t on_side[2] = {0};
    struct term alone = {0};
    for (size_t i = 0; i < sum_count(sum); i++) {
        on_side[sum_term(sum, i).coefficient > 0]++;
    }
    for (size_t i = 0; i < sum_count(sum); i++) {
        const struct term term = sum_term(sum, i);
        if (term.expr->kind == EXPR_SYMBOL && (term.coefficient == 1 || term.coefficient == -1) &&
            on_side[term.coefficient > 0] == 1) {
            alone = term;
        }
    }
    if (!on_side[0] || !on_side[1]) {
        alone.coefficient = on_side[1] ? 1 : -1;
        alone.expr = expr_times(expr_subtract(sum, expr_integer(sum->algebra, sum_constant(sum))),
                                alone.coefficient);
    }
    const struct expr *rest = expr_subtract(alone.expr, expr_times(sum, alone.coefficient));
    if (!expr_is_printable(rest)) {
        return false;
    }
    const dynshape_node *leaf = NULL;
    const dynshape_axis *axis = axis_of_dim(verification, alone.expr, &leaf);
    expr_write(out, alone.expr);
    if (axis && axis->form.terms[0].coefficient == 1) {
        buffer_format(out, " (%s)", axis_path(leaf, (size_t)(axis - leaf->axes)).text);
    }
    buffer_format(out, " %s %s", verb,
                  relation->kind == EXPR_IS_ZERO ? "equal to "
                  : alone.coefficient > 0        ? "at least "
                                                 : "at most ");
    expr_write(out, rest);
    return true;
}

void write_advice(struct buffer *out, const struct verification *verification,
                  const struct advice *advice, const char *verb) {
    const struct expr *relation = advice->relation;
    const size_t count = !relation ? 0 : relation->kind == EXPR_AND ? relation->count : 1;
    for (size_t i = 0; i < count; i++) {
        const struct expr *part = count > 1 ? expr_operand(relation, i) : relation;
        buffer_string(out, list_separator(i, count));
        if (!write_solved(out, verification, part, verb)) {
            buffer_char(out, '`');
            expr_write(out, part);
            buffer_format(out, "` %s true", verb);
        }
    }
    for (size_t i = 0; i < advice->count; i++) {
        buffer_string(out, list_separator(i, advice->count));
        write_progression(out, verification, &advice->parts[i], verb);
    }
}

static bool fixes_every_dim(const struct advice *advice) {
    bool fixes = advice->count > 0;
    for (size_t i = 0; i < advice->count; i++) {
        fixes &= advice->parts[i].low == advice->parts[i].high;
    }
    return fixes;
}

/* A constant that asks for a multiple or a minimum is likely the model's design, and not a slip. */
static bool caps_a_dim(const struct advice *advice) {
    const struct progression *part = &advice->parts[0];
    return !advice->count || (part->stride == 1 && part->high < expr_bounds(part->dim).high);
}

static void write_export_again(struct buffer *out, const struct step *frozen_in) {
    buffer_string(out, "export again with the sizes of ");
    write_layer(out, frozen_in);
    buffer_string(out, " taken from the input");
}

static void write_frozen(struct buffer *out, const struct advice *advice,
                         struct fixed_sizes fixed) {
    buffer_string(out, advice->kind == ADVICE_EXACT ? "only " : "");
    for (size_t i = 0; i < advice->count; i++) {
        buffer_format(out, "%s%s = %" PRId64, i ? ", " : "",
                      escaped(advice->parts[i].dim->name).text, advice->parts[i].low);
    }
    if (fixed.frozen_in) {
        buffer_string(out, " works here: the export froze a size; ");
        write_export_again(out, fixed.frozen_in);
    } else {
        buffer_format(out,
                      " works here: the model stores %s at one size; export again with that size "
                      "taken from the input",
                      quote(fixed.weight->name).text);
    }
    buffer_string(out, ", or fix the size in the spec");
}

static void write_spec_change(struct buffer *out, const struct advice *advice, bool has_file) {
    const struct progression *part = &advice->parts[0];
    buffer_string(out, has_file ? "; say so in the spec"
                                : "; say so in a spec, which `dynshape infer` begins");
    if (has_file && advice->count && part->stride > 1 && part->low < part->high) {
        buffer_format(out, ": write %" PRId64 "*%s", part->stride, escaped(part->dim->name).text);
        if (part->low % part->stride) {
            buffer_format(out, " + %" PRId64, part->low % part->stride);
        }
        buffer_format(out, " for %s, and scale its range", escaped(part->dim->name).text);
    }
}

/* Whether it is ranges and steps, a tie of two dims, or a limit on a sum. */
static bool is_inferable(const struct advice *advice) {
    const struct expr *relation = advice->relation;
    if (!relation || (relation->kind != EXPR_IS_ZERO && relation->kind != EXPR_NOT_NEGATIVE)) {
        return !relation;
    }
    const struct expr *sum = expr_operand(relation, 0);
    size_t on_side[2] = {0};
    for (size_t i = 0; i < sum_count(sum); i++) {
        const struct term term = sum_term(sum, i);
        if (term.expr->kind != EXPR_SYMBOL) {
            return false;
        }
        on_side[term.coefficient > 0]++;
    }
    return relation->kind == EXPR_IS_ZERO ? on_side[0] == 1 && on_side[1] == 1 : !on_side[1];
}

/* A name that a shell would not take as it is gives way to a placeholder. */
static const char *as_operand(const char *name, const char *placeholder) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._/-";
    return name && *name && *name != '-' && !name[strspn(name, plain)] ? name : placeholder;
}

static void write_infer_command(struct buffer *out, const struct verification *verification) {
    buffer_format(out, "; `dynshape infer %s",
                  as_operand(verification->run.reporter->source.name, "MODEL"));
    if (!verification->is_declared) {
        buffer_format(out, " %s", as_operand(verification->spec->source.name, "SPEC"));
    }
    buffer_string(out, verification->spec->has_set_ranges
                           ? "`, with the same --dim, writes that spec"
                           : "` writes that spec");
}

void write_remedy(struct buffer *out, struct verification *verification, const struct fault *fault,
                  const struct advice *advice, struct fixed_sizes fixed) {
    const enum rule rule = fault->requirement->rule;
    const bool has_advice = advice->kind >= ADVICE_SUFFICIENT;
    if (rule == RULE_ASSUMED_CONDITION) {
        buffer_string(out, "make sure that your data meets it, or handle the case in the model");
    } else if (rule == RULE_FROZEN_OUTPUT) {
        buffer_string(out, "if it should follow the input, export again with its size taken from "
                           "the input; if not, declare the size that it has");
    } else if ((fixed.frozen_in || fixed.weight) && fault->kind == FAULT_FAILS && has_advice &&
               fixes_every_dim(advice)) {
        write_frozen(out, advice, fixed);
    } else if (fault->kind == FAULT_FAILS && write_listed_advice(out, verification, fault)) {
        return;
    } else if (has_advice) {
        const bool is_must = advice->kind == ADVICE_EXACT && fault->kind == FAULT_FAILS;
        buffer_string(out, is_must ? "" : "this does not happen where ");
        write_advice(out, verification, advice, is_must ? "must be" : "is");
        const bool has_command = is_must && is_inferable(advice);
        const char *otherwise = has_command ? "; or" : ", or";
        if (has_command) {
            write_infer_command(out, verification);
        } else {
            write_spec_change(out, advice, !verification->is_declared);
        }
        if (rule == RULE_GUARD_FAILS) {
            buffer_format(out, "%s export again without that condition", otherwise);
        } else if (fixed.frozen_in && fault->kind == FAULT_FAILS && caps_a_dim(advice)) {
            buffer_format(out, "%s ", otherwise);
            write_export_again(out, fixed.frozen_in);
        } else if (fixed.weight && fault->kind == FAULT_FAILS) {
            buffer_format(out, "%s export a model with another size of %s", otherwise,
                          quote(fixed.weight->name).text);
        }
    } else {
        const bool is_alone = !fault->repeats && fault->given == verification->run.facts;
        buffer_string(out, advice->kind != ADVICE_HOPELESS
                               ? "no simple rule was found for the sizes that work; "
                           : is_alone ? "no shape of the spec is free of this; "
                                      : "no shape of the spec is free of all these faults; ");
        buffer_string(out, "change the spec's sizes, or ");
        if (fixed.frozen_in) {
            write_export_again(out, fixed.frozen_in);
        } else if (fixed.weight) {
            buffer_format(out, "export a model with another size of %s",
                          quote(fixed.weight->name).text);
        } else {
            buffer_string(out, "mend the model and export it again");
        }
    }
}
