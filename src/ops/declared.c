#include "ops/declared.h"

#include "base/identifier.h"
#include "base/text.h"
#include "ops/torch/stored.h"
#include "symbolic/parse.h"

struct scope {
    struct step *step;
    struct map names;
    const char *new_name; /* stands for `trial`, until it is bound */
    const struct expr *trial;
};

static const struct expr *read_name(void *context, const char **cursor) {
    const struct scope *scope = context;
    const char *name = *cursor;
    const size_t length = identifier_length(name);
    *cursor += length;
    return scope->new_name && span_equals(name, length, scope->new_name)
               ? scope->trial
               : map_find(&scope->names, name, length);
}

static const struct expr *size_from(struct scope *scope, const char *text) {
    struct expr_reader reader = {&scope->step->run->algebra, read_name, scope, NULL};
    const struct expr *size = parse_python(&reader, text);
    if (!size) {
        give_up(scope->step, "has the declared size {}, which could not be worked out",
                model_text(text));
    }
    trust_only(scope->step, reader.is_defined, "divides by 0 in its declared size {}",
               model_text(text));
    return size;
}

/* Solves size = factor*name + rest. */
static void bind_name(struct scope *scope, const struct declared_size *declared,
                      struct tensor_axis place) {
    struct step *step = scope->step;
    scope->new_name = declared->binds;
    scope->trial = number(step, 0);
    const struct expr *rest = size_from(scope, declared->text);
    scope->trial = number(step, 1);
    const struct expr *factor = expr_subtract(size_from(scope, declared->text), rest);
    scope->new_name = NULL;
    trust_only(step, expr_not(expr_is(factor, 0)), "has the declared size {}, which leaves {} open",
               model_text(declared->text), model_text(declared->binds));
    const struct expr *share = expr_subtract(place.tensor->sizes[place.axis], rest);
    const struct expr *value = expr_divide(share, factor);
    const bool is_plain = expr_is_constant(rest, 0) && expr_is_constant(factor, 1);
    if (!is_plain) {
        require(step, expr_and(expr_is(expr_remainder(share, factor), 0), expr_at_least(value, 0)),
                "is declared to need axis {} of {} to be {}, which no {} gives", place.axis,
                place.tensor, model_text(declared->text), model_text(declared->binds), place);
    }
    if (!value) {
        give_up(step, "has the declared size {}, which could not be worked out",
                model_text(declared->text));
    }
    map_add(&scope->names, &step->run->arena, declared->binds, value);
}

/* A .pt2 names its arguments. Unless it has all of the rule's names, they go by position. */
static const struct tensor **pair_inputs(struct step *step, const struct declared_op *op) {
    const struct tensor **inputs = STEP_ARRAY(step, const struct tensor *, op->input_count);
    bool has_names = step->run->model->format == MODEL_PT2;
    for (size_t i = 0; i < op->input_count; i++) {
        has_names = has_names && optional_tensor(step, op->inputs[i].name);
    }
    size_t given = step->input_count;
    while (given && !step->inputs[given - 1]) {
        given--;
    }
    if (given > op->input_count) {
        give_up(step, "has {} inputs, and its declared rule has {}", given, op->input_count);
    }
    for (size_t i = 0; i < op->input_count; i++) {
        const struct declared_tensor *declared = &op->inputs[i];
        inputs[i] = has_names ? optional_tensor(step, declared->name) : optional_input(step, i);
        if (declared->has_shape && !inputs[i]) {
            give_up(step, "lacks the input {} of its declared rule", model_text(declared->name));
        }
        if (declared->has_shape && inputs[i]->kind != TENSOR_SHAPED) {
            give_up(step, "reads {}, which is not a tensor of known rank", name_of(inputs[i]));
        }
    }
    return inputs;
}

/* Later layers of a .pt2 were traced with what the operator's own meta function gave. */
static void compare_with_trace(struct step *step, const struct value *value,
                               const struct tensor *tensor) {
    if (step->run->model->format != MODEL_PT2 || value->kind != VALUE_TENSOR || !value->has_shape) {
        return;
    }
    const struct expr *agrees = number(step, value->rank == tensor->rank);
    for (size_t i = 0; i < value->rank && i < tensor->rank; i++) {
        const struct expr *stored = value->axes[i].size;
        if (stored && !(tensor->sizes[i]->roles & ROLE_DATA) &&
            !has_symbol(step->run->model, stored, SYMBOL_UNBACKED)) {
            agrees = expr_and(agrees, expr_equal(from_model(step->run, stored), tensor->sizes[i]));
        }
    }
    trust_only(step, expr_implies(is_as_traced(step), agrees),
               "gives {} by its declared rule, which is not what the file stores for {}", tensor,
               model_text(value->name));
}

static void give_output(struct scope *scope, const struct declared_tensor *declared, size_t index) {
    struct step *step = scope->step;
    const struct value *value = index < step->output_count ? step->node->outputs[index] : NULL;
    if (!declared->has_shape) {
        struct tensor *unknown = STEP_ARRAY(step, struct tensor, 1);
        *unknown = (struct tensor){.kind = TENSOR_UNKNOWN, .run = step->run};
        pass_through(step, index, unknown);
        return;
    }
    struct shape shape = {0};
    for (size_t i = 0; i < declared->rank; i++) {
        const char *text = declared->sizes[i].text;
        append_size(step, &shape,
                    text ? size_from(scope, text) : data_dependent_size(step, 0, NULL));
    }
    const struct tensor *tensor = set_output(step, index, result_type(step, index), &shape);
    if (value) {
        compare_with_trace(step, value, tensor);
    }
}

static void note_use(struct step *step) {
    struct run *run = step->run;
    for (size_t i = 0; i < run->declared_count; i++) {
        if (run->declared[i] == step->op) {
            return;
        }
    }
    const struct op **used =
        arena_grow(&run->arena, run->declared, run->declared_count, sizeof(const struct op *));
    if (used) {
        used[run->declared_count++] = step->op;
        run->declared = used;
    }
}

void apply_declared(struct step *step) {
    const struct declared_op *op = (const struct declared_op *)step->op;
    const struct tensor **inputs = pair_inputs(step, op);
    struct scope scope = {.step = step};
    for (size_t i = op->output_count; i < step->output_count; i++) {
        if (step->node->outputs[i] && step->node->outputs[i]->kind != VALUE_OTHER) {
            give_up(step, "has an output {} of which its declared rule says nothing",
                    model_text(step->node->outputs[i]->name));
        }
    }
    note_use(step);
    for (size_t i = 0; i < op->input_count; i++) {
        const struct declared_tensor *declared = &op->inputs[i];
        require_that(step, !declared->has_shape || inputs[i]->rank == declared->rank,
                     "is declared to need rank {} for its input {}, and reads {}", declared->rank,
                     model_text(declared->name), inputs[i]);
    }
    for (size_t i = 0; i < op->order_count; i++) {
        const struct declared_place at = op->order[i];
        const struct declared_size *declared = &op->inputs[at.input].sizes[at.axis];
        const struct tensor_axis place = axis_of(inputs[at.input], at.axis);
        if (declared->binds) {
            bind_name(&scope, declared, place);
        } else {
            const struct expr *size = size_from(&scope, declared->text);
            require(step, expr_equal(place.tensor->sizes[at.axis], size),
                    "is declared to need axis {} of {} to be {}", at.axis, place.tensor, size,
                    place);
        }
    }
    for (size_t i = 0; i < op->output_count; i++) {
        give_output(&scope, &op->outputs[i], i);
    }
}

void declare_ops(struct run *run, const struct dynshape_ops *ops) {
    for (size_t i = 0; ops && i < ops->count; i++) {
        map_add(&run->ops, &run->arena, ops->items[i].op.name, &ops->items[i].op);
    }
}
