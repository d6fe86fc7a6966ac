#include "ops/torch/stored.h"

static bool is_unbacked(const struct model *model, const struct expr *stored) {
    const struct model_symbol *symbol = stored && stored->kind == EXPR_SYMBOL
                                            ? map_get(&model->symbols_by_name, stored->name)
                                            : NULL;
    return symbol && symbol->is_data_dependent;
}

bool has_symbol(const struct model *model, const struct expr *stored, enum symbol_backing backing) {
    if (!stored || stored->kind == EXPR_SYMBOL) {
        return stored && is_unbacked(model, stored) == (backing == SYMBOL_UNBACKED);
    }
    for (size_t i = 0; i < stored->count; i++) {
        if (has_symbol(model, expr_operand(stored, i), backing)) {
            return true;
        }
    }
    return false;
}

void bind_unbacked(struct step *step, const struct expr *stored, const struct expr *meaning) {
    struct run *run = step->run;
    if (meaning && is_unbacked(run->model, stored)) {
        map_add(&run->model_symbols, &run->arena, stored->name, meaning);
    }
}

static bool is_shaped(const struct value *value) {
    return value && value->kind == VALUE_TENSOR && value->has_shape && value->rank <= MAX_RANK;
}

const struct expr *unbacked_size(struct step *step, size_t axis, const struct tensor *source,
                                 int64_t least, const struct expr *most) {
    const struct value *value = step->output_count ? step->node->outputs[0] : NULL;
    const struct expr *stored =
        is_shaped(value) && axis < value->rank ? value->axes[axis].size : NULL;
    const struct expr *size = source->is_from_values
                                  ? data_dependent_size(step, least, most)
                                  : expr_min(fresh_symbol(step->run, ROLE_OPAQUE,
                                                          (struct interval){least, NO_UPPER_BOUND}),
                                             most);
    bind_unbacked(step, stored, size);
    return is_unbacked(step->run->model, stored) ? from_model(step->run, stored) : size;
}

static const struct expr *symbols_reach_two(struct step *step, const struct expr *stored) {
    if (!stored || stored->kind == EXPR_SYMBOL) {
        return stored ? expr_at_least(from_model(step->run, stored), 2) : number(step, 0);
    }
    const struct expr *all = number(step, 1);
    for (size_t i = 0; i < stored->count; i++) {
        all = expr_and(all, symbols_reach_two(step, expr_operand(stored, i)));
    }
    return all;
}

static bool has_batch(struct step *step) {
    const struct tensor *x = optional_input(step, 0);
    if (!x || x->kind != TENSOR_SHAPED || !x->rank) {
        return false;
    }
    const struct integers axes = settings(step, "dim");
    for (size_t i = 0; i < axes.count; i++) {
        if (axes.items[i] % (int64_t)x->rank == 0) {
            return false;
        }
    }
    return true;
}

/* With `is_batched`, the first axis of the first input need only be filled. */
static const struct expr *arguments_reach_two(struct step *step, bool is_batched) {
    const struct node *node = step->node;
    const struct expr *all =
        is_batched ? expr_at_least(step->inputs[0]->sizes[0], 1) : number(step, 1);
    for (size_t i = 0; i < node->input_count; i++) {
        for (size_t j = is_batched && !i; node->inputs[i] && j < node->inputs[i]->rank; j++) {
            all = expr_and(all, symbols_reach_two(step, node->inputs[i]->axes[j].size));
        }
    }
    for (size_t i = 0; i < node->attribute_count; i++) {
        const struct attribute *argument = &node->attributes[i];
        const bool is_symbolic =
            argument->kind == ATTRIBUTE_SCALAR || argument->kind == ATTRIBUTE_SCALARS;
        for (size_t j = 0; is_symbolic && j < argument->count; j++) {
            all = expr_and(all, symbols_reach_two(step, argument->exprs[j]));
        }
    }
    return all;
}

static const struct expr *has_stored_shape(struct step *step, size_t index) {
    const struct value *value = step->node->inputs[index];
    const struct tensor *tensor = step->inputs[index];
    if (!is_shaped(value) || !tensor || value->rank != tensor->rank) {
        return number(step, !is_shaped(value));
    }
    const struct expr *all = number(step, 1);
    for (size_t i = 0; i < value->rank; i++) {
        const struct expr *stored = from_model(step->run, value->axes[i].size);
        all = expr_and(all, stored ? expr_equal(stored, tensor->sizes[i]) : number(step, 0));
    }
    return all;
}

const struct expr *is_as_traced(struct step *step) {
    const struct expr *all = arguments_reach_two(step, false);
    for (size_t i = 0; i < step->input_count; i++) {
        all = expr_and(all, has_stored_shape(step, i));
    }
    return all;
}

static void take_stored_shape(struct step *step, size_t index) {
    const struct value *value = step->node->outputs[index];
    bool is_from_values = false;
    for (size_t i = 0; i < step->input_count; i++) {
        is_from_values |= step->inputs[i] && step->inputs[i]->is_from_values;
    }
    if (!is_shaped(value)) {
        give_up(step, "gives {}, for which the file stores no shape", model_text(value->name));
    }
    struct shape shape = {0};
    for (size_t i = 0; i < value->rank; i++) {
        const struct expr *stored = value->axes[i].size;
        if (is_unbacked(step->run->model, stored)) {
            const enum symbol_role role = is_from_values ? ROLE_DATA : ROLE_OPAQUE;
            bind_unbacked(step, stored, fresh_symbol(step->run, role, EVERY_SIZE));
        }
        append_size(step, &shape, from_model(step->run, stored));
    }
    set_output(step, index, value->type, &shape);
}

void take_stored_shapes(struct step *step, enum safe_from least) {
    const struct expr *has_empty = number(step, 0);
    for (size_t i = 0; i < step->input_count; i++) {
        if (step->inputs[i]) {
            trust_only(step, has_stored_shape(step, i),
                       "reads {}, which is not the shape that tracing expected at these sizes",
                       step->inputs[i]);
            has_empty = expr_or(has_empty, is_empty(step->inputs[i]));
        }
    }
    if (least >= SAFE_FROM_TWO) {
        const struct expr *traced = arguments_reach_two(step, false);
        trust_only(step,
                   least == SAFE_WITH_BATCH_OF_ONE && has_batch(step)
                       ? expr_or(traced, arguments_reach_two(step, true))
                       : traced,
                   "was traced for sizes of 2 or more, and is not known to be safe at 0 or 1");
    } else if (least == SAFE_FROM_ONE) {
        trust_only(step, expr_or(expr_not(has_empty), arguments_reach_two(step, false)),
                   "was traced for sizes of 2 or more, and is not known to be safe at 0");
    }
    for (size_t i = 0; i < step->output_count; i++) {
        if (step->node->outputs[i] && step->node->outputs[i]->kind != VALUE_SCALAR) {
            take_stored_shape(step, i);
        }
    }
    step->run->trusted_steps++;
}

static bool must_equal(struct step *step, const struct expr *own, const struct expr *stored) {
    if (!stored || stored->is_real || (stored->roles & ~own->roles & ROLE_OPAQUE)) {
        return false;
    }
    const bool is_on_shapes = !((own->roles | stored->roles) & (ROLE_DATA | ROLE_OPAQUE));
    const bool are_constants = own->kind == EXPR_INTEGER && stored->kind == EXPR_INTEGER;
    return !are_constants &&
           ((is_on_shapes && has_guards(step) && always(step, is_as_traced(step))) ||
            always(step, expr_equal(own, stored)));
}

void adopt_stored_sizes(struct step *step) {
    for (size_t i = 0; i < step->output_count; i++) {
        const struct value *value = step->node->outputs[i];
        struct tensor *tensor = step->outputs[i];
        if (!is_shaped(value) || !tensor || tensor->kind != TENSOR_SHAPED ||
            value->rank != tensor->rank) {
            continue;
        }
        const struct expr **sizes = STEP_ARRAY(step, const struct expr *, tensor->rank);
        for (size_t j = 0; j < tensor->rank; j++) {
            const struct expr *own = tensor->sizes[j];
            bind_unbacked(step, value->axes[j].size, own);
            const struct expr *stored = from_model(step->run, value->axes[j].size);
            sizes[j] = stored != own && must_equal(step, own, stored) ? stored : own;
        }
        tensor->sizes = sizes;
    }
}
