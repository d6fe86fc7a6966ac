/* What a .pt2 checks before it runs. Its assertions are nodes, and have rules. */
#include "analysis/verify/verification.h"
#include "ops/torch/stored.h"

static void add(struct run *run, enum requirement_kind kind, const struct expr *condition,
                struct wording wording) {
    const enum rule rule = kind == REQUIREMENT_EXACT ? RULE_GUARD_FAILS : RULE_UNDECIDED_LAYER;
    if (!expr_is_constant(condition, 1)) {
        add_requirement(run, (struct requirement){.kind = kind,
                                                  .rule = rule,
                                                  .path = run->path,
                                                  .condition = condition,
                                                  .wording = wording});
    }
}

static void doubt(struct run *run, struct wording wording) {
    add(run, REQUIREMENT_SUFFICIENT, expr_integer(&run->algebra, 0), wording);
}

/* By the id of each stored size: the first axis of an input that has it. */
static struct tensor_axis *index_input_axes(struct run *run) {
    const struct graph *graph = run->model->graph;
    struct tensor_axis *places =
        ARENA_ARRAY(&run->arena, struct tensor_axis, run->model->algebra.count);
    for (size_t i = 0; places && i < graph->input_count; i++) {
        const struct value *value = graph->inputs[i];
        for (size_t j = 0; j < value->rank; j++) {
            const struct expr *size = value->axes[j].size;
            if (size && !places[size->id].tensor) {
                places[size->id] = axis_of(tensor_of(run, value), j);
            }
        }
    }
    return places;
}

static void require_bound(struct run *run, const struct stored_range *stored,
                          struct tensor_axis place, bool is_maximum) {
    const struct tensor *tensor = place.tensor;
    const bool is_axis = tensor && tensor->kind == TENSOR_SHAPED && place.axis < tensor->rank &&
                         tensor->value && tensor->value->kind == VALUE_TENSOR;
    const struct expr *size =
        is_axis ? tensor->sizes[place.axis] : from_model(run, stored->of.size);
    const int64_t bound = is_maximum ? stored->range.high : stored->range.low;
    const struct expr *fits = is_maximum ? expr_at_most(size, bound) : expr_at_least(size, bound);
    const char *side = is_maximum ? "at most" : "at least";
    if (is_axis) {
        add(run, REQUIREMENT_EXACT, fits,
            WORDING("the model was exported for sizes of {} {} on axis {} of {}, and gets {}", side,
                    bound, place.axis, model_text(tensor->value->name), size));
    } else {
        /* PyTorch checks only a range that an input has, but its tracing relied on them all. */
        add(run, tensor ? REQUIREMENT_EXACT : REQUIREMENT_SUFFICIENT, fits,
            WORDING("the model was exported for {} of {} {}, and gets {}",
                    model_text(stored->of.text), side, bound, size));
    }
}

static void require_ranges(struct run *run, const struct tensor_axis *places, bool are_on_inputs) {
    for (size_t i = 0; i < run->model->range_count; i++) {
        const struct stored_range *stored = &run->model->ranges[i];
        const struct expr *of = stored->of.size;
        if (!of && !are_on_inputs) {
            doubt(run, WORDING("the model stores a range for {}, which is not understood",
                               model_text(stored->of.text)));
        }
        /* The range of a value-dependent size is asserted where that size arises. */
        if (!of || (places[of->id].tensor != NULL) != are_on_inputs ||
            has_symbol(run->model, of, SYMBOL_UNBACKED)) {
            continue;
        }
        if (stored->range.low > 2) {
            require_bound(run, stored, places[of->id], false);
        }
        if (stored->range.high != NO_UPPER_BOUND) {
            require_bound(run, stored, places[of->id], true);
        }
    }
}

static void require_guards(struct run *run, bool are_understood) {
    for (size_t i = 0; i < run->model->condition_count; i++) {
        const struct stored_condition *guard = &run->model->conditions[i];
        if (guard->is_assertion) {
            continue;
        }
        const struct expr *is_defined =
            guard->is_defined ? from_model(run, guard->is_defined) : expr_integer(&run->algebra, 1);
        const struct expr *holds = expr_implies(is_defined, from_model(run, guard->condition));
        if (are_understood && holds) {
            add(run, REQUIREMENT_EXACT, holds,
                WORDING("the model refuses these inputs by its guard {}", model_text(guard->text)));
        } else if (!are_understood && holds) {
            add(run, REQUIREMENT_SUFFICIENT, is_defined,
                WORDING("the model's guard {} may divide by 0", model_text(guard->text)));
        } else if (!are_understood) {
            doubt(run, WORDING("the model's guard {} is not understood", model_text(guard->text)));
        }
    }
}

/* What is certain comes first, so that a doubt hides no failure. */
void require_stored_conditions(struct run *run) {
    const struct tensor_axis *places =
        run->model->format == MODEL_PT2 ? index_input_axes(run) : NULL;
    if (!places) {
        return;
    }
    require_ranges(run, places, true);
    require_guards(run, true);
    require_ranges(run, places, false);
    require_guards(run, false);
    if (run->model->has_later_schema) {
        doubt(run, WORDING("the model is from a later PyTorch than dynshape knows, and may store "
                           "conditions in a new way"));
    }
}
