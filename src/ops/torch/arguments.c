#include "ops/torch/arguments.h"

#include <string.h>

static _Noreturn void give_up_on(struct step *step, const char *name) {
    give_up(step, "has no argument {} in a form that its rule can follow", model_text(name));
}

const struct attribute *schema_argument(const struct step *step, const char *name) {
    const struct attribute *found = any_attribute(step, name);
    return found && found->kind != ATTRIBUTE_NONE ? found : NULL;
}

const struct tensor *optional_tensor(const struct step *step, const char *name) {
    const struct attribute *found = schema_argument(step, name);
    return found && found->kind == ATTRIBUTE_VALUE ? tensor_of(step->run, found->values[0]) : NULL;
}

const struct tensor *tensor_argument(struct step *step, const char *name) {
    const struct tensor *tensor = optional_tensor(step, name);
    if (!tensor) {
        give_up_on(step, name);
    }
    return tensor;
}

struct tensors tensors_argument(struct step *step, const char *name) {
    const struct attribute *found = schema_argument(step, name);
    if (!found || found->kind != ATTRIBUTE_VALUES) {
        give_up_on(step, name);
    }
    const struct tensor **items = STEP_ARRAY(step, const struct tensor *, found->count);
    for (size_t i = 0; i < found->count; i++) {
        items[i] = tensor_of(step->run, found->values[i]);
    }
    return (struct tensors){items, found->count};
}

const struct expr *number_in(struct step *step, const struct attribute *argument) {
    switch (argument ? argument->kind : ATTRIBUTE_NONE) {
    case ATTRIBUTE_INTEGER:
        return number(step, argument->integers[0]);
    case ATTRIBUTE_REAL:
        return expr_real(&step->run->algebra, argument->reals[0]);
    case ATTRIBUTE_SCALAR:
        return from_model(step->run, argument->exprs[0]);
    default:
        return NULL;
    }
}

const struct expr *size_argument(struct step *step, const char *name) {
    const struct expr *size = number_in(step, schema_argument(step, name));
    if (!size || size->is_real) {
        give_up_on(step, name);
    }
    return size;
}

const struct expr *size_argument_or(struct step *step, const char *name, int64_t fallback) {
    return schema_argument(step, name) ? size_argument(step, name) : number(step, fallback);
}

struct exprs sizes_argument(struct step *step, const char *name) {
    const struct attribute *found = schema_argument(step, name);
    const size_t count = found ? found->count : 0;
    const struct expr **items = STEP_ARRAY(step, const struct expr *, count);
    for (size_t i = 0; i < count; i++) {
        items[i] = found->kind == ATTRIBUTE_INTEGERS  ? number(step, found->integers[i])
                   : found->kind == ATTRIBUTE_SCALARS ? from_model(step->run, found->exprs[i])
                                                      : number_in(step, found);
        if (!items[i] || items[i]->is_real) {
            give_up_on(step, name);
        }
    }
    return (struct exprs){items, count};
}

int64_t setting(struct step *step, const char *name, int64_t fallback) {
    int64_t value = 0;
    if (!expr_is_integer(size_argument_or(step, name, fallback), &value)) {
        give_up_on(step, name);
    }
    return value;
}

struct integers settings(struct step *step, const char *name) {
    const struct exprs given = sizes_argument(step, name);
    int64_t *items = STEP_ARRAY(step, int64_t, given.count);
    for (size_t i = 0; i < given.count; i++) {
        if (!expr_is_integer(given.items[i], &items[i])) {
            give_up_on(step, name);
        }
    }
    return (struct integers){items, given.count};
}

size_t dim_argument(struct step *step, const char *name, int64_t fallback, size_t rank) {
    return axis_in(step, setting(step, name, fallback), rank ? rank : 1);
}

enum element_type result_type(const struct step *step, size_t index) {
    const struct value *stored = index < step->output_count ? step->node->outputs[index] : NULL;
    if (stored && stored->type != ELEMENT_UNKNOWN) {
        return stored->type;
    }
    return optional_input(step, 0) ? step->inputs[0]->type : ELEMENT_UNKNOWN;
}

bool is_in_place(const struct node *node) {
    const size_t length = strlen(node->op);
    const bool ends_in_mark = length > 2 && node->op[length - 1] == '_';
    return ends_in_mark && (node->op[length - 2] != '_' ||
                            (strstr(node->op, "::__i") && !strstr(node->op, "::__invert")));
}
