#include "ops/torch/apply.h"

#include "base/text.h"
#include "ops/torch/listed.h"
#include "ops/torch/scalars.h"

#include <string.h>

enum { MAX_OP_NAME = 64, MAX_VIEW_CHAIN = 256 };

/* Those whose meta functions are PyTorch's own. */
static bool is_vouched_for(const char *op) {
    return starts_with(op, "aten::") || starts_with(op, "prims::") ||
           starts_with(op, "quantized_decomposed::");
}

static void check_arguments(struct step *step) {
    const struct node *node = step->node;
    const bool takes_any = step->op && (step->op->flags & OP_TAKES_ANY_KIND);
    for (size_t i = 0; i < step->input_count && !takes_any; i++) {
        if (step->inputs[i] && step->inputs[i]->kind != TENSOR_SHAPED) {
            give_up(step, "reads {}, whose rank is not known", name_of(step->inputs[i]));
        }
    }
    for (size_t i = 0; i < node->attribute_count && !step->op; i++) {
        if (node->attributes[i].kind == ATTRIBUTE_GRAPH) {
            give_up(step, "runs a subgraph in a way for which there is no rule");
        }
    }
}

/* Tracing never looks at an index, so its word says nothing of one that comes from sizes. */
static void check_for_indices(struct step *step) {
    static const char *const names[] = {"index", "indices", "offsets", "target", "repeats"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const struct attribute *given = schema_argument(step, names[i]);
        const bool has_tensors =
            given && (given->kind == ATTRIBUTE_VALUE || given->kind == ATTRIBUTE_VALUES);
        for (size_t j = 0; has_tensors && j < given->count; j++) {
            const struct tensor *indices = tensor_of(step->run, given->values[j]);
            if (indices && !indices->is_from_values && is_integer_type(indices->type)) {
                give_up(step, "takes the indices {}, which come from sizes, and has no rule",
                        name_of(indices));
            }
        }
    }
}

static void apply_without_rule(struct step *step, const char *op) {
    if (!is_vouched_for(op)) {
        give_up(step, HAS_NO_RULE);
    }
    check_for_indices(step);
    if (is_pointwise(op) && step->input_count) {
        const struct shape shape = broadcast(step, step->inputs, step->input_count, 0);
        for (size_t i = 0; i < step->output_count; i++) {
            set_output(step, i, result_type(step, i), &shape);
        }
    } else {
        const struct tensor *first = optional_input(step, 0);
        take_stored_shapes(step, listed_safety(op, first ? first->rank : 0));
    }
    for (size_t i = 0; is_random(op) && i < step->output_count; i++) {
        if (step->outputs[i]) {
            step->outputs[i]->is_from_values = true;
        }
    }
}

/* The tensor whose memory this one may share; NULL if that is too far to look. */
static const struct tensor *base_of(const struct tensor *tensor) {
    for (size_t i = 0; i < MAX_VIEW_CHAIN; i++) {
        const struct step *maker = tensor->producer;
        if (!maker || !optional_input(maker, 0) ||
            (maker->op && !(maker->op->flags & OP_GIVES_VIEW) && !is_in_place(maker->node))) {
            return tensor;
        }
        tensor = maker->inputs[0];
    }
    return NULL;
}

/* What is written to a tensor shows in all its views, so their elements are no longer known. */
static void forget_elements(struct step *step, const struct tensor *written) {
    struct run *run = step->run;
    if (!written || written->is_from_values) {
        return;
    }
    const struct tensor *base = base_of(written);
    const bool takes_values =
        step->output_count && step->outputs[0] && step->outputs[0]->is_from_values;
    for (size_t i = 0; i < run->model->value_count; i++) {
        const struct tensor *view = run->tensors[i];
        if (!view || view->is_from_values || (!view->element && !view->constant && !takes_values)) {
            continue;
        }
        const struct tensor *own_base = base_of(view);
        if (!base || !own_base || own_base->value == base->value) {
            struct tensor *changed = STEP_ARRAY(step, struct tensor, 1);
            *changed = *view;
            define_elements(changed, NULL, NULL);
            changed->same_elements = NULL;
            changed->constant = NULL;
            changed->memo = NULL;
            changed->is_from_values = takes_values && base && own_base;
            run->tensors[i] = changed;
        }
    }
}

void apply_torch_node(struct step *step) {
    const struct node *node = step->node;
    char plain[MAX_OP_NAME] = "";
    const size_t length = strlen(node->op);
    if (is_in_place(node) && length < sizeof plain) {
        memcpy(plain, node->op, length - 1);
        step->op = step->op ? step->op : map_get(&step->run->ops, plain);
    }
    if (step->op && !strchr(step->op->name, ':')) {
        step->op = NULL;
    }
    check_arguments(step);
    if (step->op) {
        step->op->rule(step);
    } else if (is_python_function(node)) {
        apply_python_function(step);
    } else {
        apply_without_rule(step, plain[0] ? plain : node->op);
    }
    const struct tensor *written = is_in_place(node) ? optional_input(step, 0) : NULL;
    const bool keeps_shape = step->op ? !(step->op->flags & OP_GIVES_VIEW) : is_pointwise(plain);
    if (written && keeps_shape && step->output_count && step->outputs[0]) {
        const struct shape shape = shape_of(step->outputs[0]);
        require_shape(step, written, &shape);
    }
    adopt_stored_sizes(step);
    forget_elements(step, written ? written : optional_tensor(step, "out"));
}
