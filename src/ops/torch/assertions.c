/* The assertions in a graph, and the nodes that turn tensors into the numbers that they speak of.
 */
#include "ops/torch/stored.h"
#include "symbolic/substitute.h"

/* Where some values would make the condition true along with the facts. It may miss such places. */
static const struct expr *is_attainable(struct step *step, const struct expr *condition) {
    struct run *run = step->run;
    const struct expr *wanted = expr_and(run->facts, condition);
    struct bindings point = {0};
    if (solver_find(&run->solver, expr_and(run->path, wanted), &point) != ANSWER_SOMETIMES) {
        return number(step, 0);
    }
    complete_point(&point, wanted);
    return expr_substitute(wanted, with_roles(point, ROLE_DATA));
}

/* One on values alone is assumed, but only at shapes that leave it a chance: NMS cannot keep two
 * boxes of one. */
static void assert_that(struct step *step, const struct expr *stored, const struct expr *condition,
                        const char *text) {
    struct run *run = step->run;
    if (!condition) {
        give_up(step, "asserts {}, which is not understood", model_text(text));
    }
    const bool is_on_values = (condition->roles & (ROLE_DATA | ROLE_OPAQUE)) == ROLE_DATA &&
                              !has_symbol(run->model, stored, SYMBOL_BACKED);
    if (is_on_values && always(step, condition)) {
        return;
    }
    const struct expr *is_assumed = is_on_values ? is_attainable(step, condition) : number(step, 0);
    if (!expr_is_constant(is_assumed, 0)) {
        const struct expr *fact = expr_implies(expr_and(run->path, is_assumed), condition);
        if (!fact || !expr_and(run->facts, fact)) {
            give_up(step, "asserts {}, which is too intricate to follow", model_text(text));
        }
        run->facts = expr_and(run->facts, fact);
        state_condition(step, REQUIREMENT_ADVISORY, RULE_ASSUMED_CONDITION, number(step, 0),
                        WORDING("asserts {}, which depends on the values in a tensor and is "
                                "taken to be true",
                                model_text(text)));
    }
    state_condition(step, REQUIREMENT_EXACT, RULE_GUARD_FAILS, expr_or(is_assumed, condition),
                    WORDING("asserts {}", model_text(text)));
}

static const struct expr *stored_number(const struct attribute *argument) {
    return argument && argument->kind == ATTRIBUTE_SCALAR ? argument->exprs[0] : NULL;
}

static void assert_scalar(struct step *step) {
    const struct attribute *asserted = schema_argument(step, "self");
    const struct expr *stored = stored_number(asserted);
    const struct model *model = step->run->model;
    const char *text = NULL;
    for (size_t i = 0; stored && !text && i < model->condition_count; i++) {
        const struct stored_condition *known = &model->conditions[i];
        text = known->is_assertion && known->condition == stored ? known->text : NULL;
    }
    assert_that(step, stored, expr_truth(number_in(step, asserted)),
                text ? text : text_attribute(step, "assert_msg", ""));
}

static void constrain_range(struct step *step) {
    const struct expr *size = size_argument(step, "size");
    const struct expr *fits = number(step, 1);
    if (schema_argument(step, "min") || step->op->variant) {
        fits = expr_less_equal(size_argument_or(step, "min", 0), size);
    }
    if (schema_argument(step, "max")) {
        fits = expr_and(fits, expr_less_equal(size, size_argument(step, "max")));
    }
    assert_that(step, stored_number(schema_argument(step, "size")), fits, "min <= size <= max");
}

static void assert_element(struct step *step) {
    const struct expr *truth = expr_truth(only_element(step, input(step, 0)));
    state_condition(step, REQUIREMENT_EXACT, RULE_GUARD_FAILS, truth,
                    WORDING("asserts that {} is true", name_of(input(step, 0))));
}

static void assert_metadata(struct step *step) {
    if (schema_argument(step, "size") || schema_argument(step, "stride")) {
        take_stored_shapes(step, SAFE_FROM_TWO);
    }
}

static const struct expr *stored_result(struct step *step) {
    const struct value *result = step->output_count ? step->node->outputs[0] : NULL;
    return result && result->kind == VALUE_SCALAR ? result->axes[0].size : NULL;
}

/* Later nodes read the number from the file. */
static void give_number(struct step *step, const struct expr *own) {
    bind_unbacked(step, stored_result(step), own);
    const struct expr *stored = from_model(step->run, stored_result(step));
    if (stored && stored != own) {
        trust_only(step, own ? number_apply(NUMBER_EQUAL, own, stored) : number(step, 0),
                   "gives another number than tracing expected at these sizes");
    }
}

static void sym_size(struct step *step) {
    const struct tensor *x = input(step, 0);
    give_number(step, x->sizes[axis_in(step, setting(step, "dim", 0), x->rank)]);
}

static void sym_numel(struct step *step) {
    give_number(step, size_product(input(step, 0), 0, input(step, 0)->rank));
}

static void item(struct step *step) {
    const struct tensor *x = input(step, 0);
    require(step, expr_is(size_product(x, 0, x->rank), 1), "needs one element, and reads {}", x);
    if (x->is_from_values) {
        return;
    }
    give_number(step, nth_element(x, 0));
}

static const struct op ops[] = {
    ATEN("_assert_async", "self", assert_element, 0),
    ATEN("_assert_scalar", "", assert_scalar, 0),
    ATEN("_assert_tensor_metadata", "a", assert_metadata, 0),
    ATEN("_local_scalar_dense", "self", item, 0),
    ATEN("item", "self", item, 0),
    ATEN("sym_constrain_range", "", constrain_range, false),
    ATEN("sym_constrain_range_for_size", "", constrain_range, true),
    ATEN("sym_numel", "self", sym_numel, 0),
    ATEN("sym_size", "self", sym_size, 0),
};

const struct op_family torch_assertion_ops = OP_FAMILY("PyTorch: sizes and assertions", ops);
