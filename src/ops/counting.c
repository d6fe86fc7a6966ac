#include "ops/counting.h"

#include "base/text.h"
#include "ops/rule.h"

enum { MAX_VISITS = 48 };

enum effect { COUNTS, KEEPS, ADDS, SUBTRACTS, MASKS, OTHER };

static enum effect effect_of(const struct node *node) {
    static const char *const names[OTHER] = {
        [COUNTS] = " CumSum cumsum ",
        [KEEPS] = (" Cast Expand Flatten Identity Reshape Slice Squeeze Unsqueeze _to_copy clone "
                   "contiguous expand reshape slice squeeze to type_as unsqueeze view "),
        [ADDS] = " Add add ",
        [SUBTRACTS] = " Sub sub ",
        [MASKS] = " Mul mul Where where masked_fill "};
    const char *op = node->op;
    take(&op, "aten::");
    const size_t length = strlen(op);
    for (size_t effect = 0; length && effect < OTHER; effect++) {
        for (const char *at = names[effect]; (at = strstr(at + 1, op));) {
            if (at[-1] == ' ' && at[length] == ' ') {
                return (enum effect)effect;
            }
        }
    }
    return OTHER;
}

/* An operand that does not come from values: the input, or else PyTorch's argument of that name. */
static const struct expr *known_operand(const struct step *step, size_t index, const char *name) {
    const struct tensor *given = optional_input(step, index);
    const struct attribute *number = any_attribute(step, name);
    if (given) {
        const bool is_known =
            given->kind == TENSOR_SHAPED && !given->is_from_values && constant_count(given) == 1;
        return is_known ? real_round(nth_element(given, 0), EXPR_CEIL) : NULL;
    }
    return !number ? NULL
           : number->kind == ATTRIBUTE_INTEGER
               ? expr_integer(&step->run->algebra, number->integers[0])
           : number->kind == ATTRIBUTE_SCALAR ? from_model(step->run, number->exprs[0])
                                              : NULL;
}

static const struct expr *counted_length(const struct step *step) {
    const struct tensor *x = step->inputs[0];
    const struct attribute *exclusive = any_attribute(step, "exclusive");
    int64_t axis = 0;
    if (!expr_is_integer(known_operand(step, 1, "dim"), &axis) || axis < -(int64_t)x->rank ||
        axis >= (int64_t)x->rank) {
        return NULL;
    }
    const bool skips_own =
        exclusive && exclusive->kind == ATTRIBUTE_INTEGER && exclusive->integers[0];
    return expr_plus(x->sizes[axis < 0 ? axis + (int64_t)x->rank : axis], -skips_own);
}

static const struct expr *trace_count(const struct tensor *tensor, size_t *visits) {
    const struct step *step = tensor && tensor->is_from_values ? tensor->producer : NULL;
    if (!step || !optional_input(step, 0) || ++*visits > MAX_VISITS) {
        return NULL;
    }
    const struct expr *count = NULL;
    switch (effect_of(step->node)) {
    case COUNTS:
        return counted_length(step);
    case KEEPS:
        return trace_count(step->inputs[0], visits);
    case ADDS:
        count = expr_add(trace_count(step->inputs[0], visits), known_operand(step, 1, "other"));
        return count ? count
                     : expr_add(trace_count(optional_input(step, 1), visits),
                                known_operand(step, 0, ""));
    case SUBTRACTS:
        return expr_subtract(trace_count(step->inputs[0], visits), known_operand(step, 1, "other"));
    case MASKS:
        for (size_t i = 0; !count && i < step->input_count; i++) {
            count = trace_count(step->inputs[i], visits);
        }
        return count;
    default:
        return NULL;
    }
}

const struct expr *greatest_count(const struct tensor *tensor) {
    size_t visits = 0;
    return trace_count(tensor, &visits);
}
