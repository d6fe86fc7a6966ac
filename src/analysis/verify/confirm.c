/* Holds each failure to its counterexample, by other means than those that found it. */
#include "analysis/verify/verification.h"
#include "base/checked.h"
#include "symbolic/substitute.h"

#include <dynshape/inputs.h>

enum { MAX_MOVES = 16 };

static bool is_too_large(const struct tensor *tensor, struct bindings point) {
    int64_t most = 1;
    int64_t count = 1;
    bool may_pass = false;
    bool passes = false;
    const size_t rank = tensor && tensor->kind == TENSOR_SHAPED ? tensor->rank : 0;
    for (size_t i = 0; i < rank; i++) {
        const int64_t high = expr_bounds(tensor->sizes[i]).high;
        may_pass |= high == NO_UPPER_BOUND || !multiply_int64(most, high, &most);
    }
    for (size_t i = 0; may_pass && i < rank; i++) {
        const int64_t size = expr_evaluate(tensor->sizes[i], point).low;
        if (size <= 0) {
            return false;
        }
        passes |= !multiply_int64(count, size, &count);
    }
    return passes;
}

/* Of the inputs, and what the layers give before `last`. */
static bool has_too_large_tensor(struct run *run, const struct step *last, struct bindings point) {
    const struct graph *graph = run->model->graph;
    bool has = false;
    while (last && last->caller) {
        last = last->caller;
    }
    for (size_t i = 0; i < graph->input_count && !has; i++) {
        has = is_too_large(run->tensors[graph->inputs[i]->index], point);
    }
    for (size_t i = 0; i < graph->node_count && !has && !(last && last->node == graph->nodes[i]);
         i++) {
        for (size_t j = 0; j < graph->nodes[i]->output_count && !has; j++) {
            const struct value *value = graph->nodes[i]->outputs[j];
            has = value && is_too_large(run->tensors[value->index], point);
        }
    }
    return has;
}

static bool fits_spec(struct verification *verification, struct bindings point) {
    struct buffer json = {0};
    dynshape_inputs *inputs = NULL;
    write_counterexample(&json, verification, point);
    dynshape_status status =
        dynshape_inputs_load(buffer_text(&json), json.length, "", NULL, &inputs);
    if (status == DYNSHAPE_OK) {
        status = dynshape_check(verification->spec, inputs, 0, NULL, NULL);
    }
    verification->run.arena.failed |= json.failed || status == DYNSHAPE_NO_MEMORY;
    dynshape_inputs_free(inputs);
    buffer_free(&json);
    return status == DYNSHAPE_OK;
}

/* The first requirement before the fault's that is false at its point, or NULL. One that was too
 * hard over a whole range is easy at a point, and one on a hinted axis has a size there. */
static const struct requirement *find_earlier(struct run *run, struct fault *fault) {
    const struct bindings shapes = with_roles(fault->point, ROLE_DIM | ROLE_HINT);
    for (const struct requirement *earlier = run->requirements; earlier < fault->requirement;
         earlier++) {
        if (earlier->kind != REQUIREMENT_EXACT || (earlier->step && earlier->step->is_guessed)) {
            continue;
        }
        const struct expr *broken = expr_substitute(where_broken(earlier), shapes);
        if (broken && !(broken->roles & ~(unsigned)ROLE_STEP) &&
            solver_find(&run->solver, broken, &fault->point) == ANSWER_SOMETIMES) {
            return earlier;
        }
    }
    return NULL;
}

/* Gives hinted axes sizes that the earlier layers take. If there are none, those are to blame. */
static void blame_first(struct run *run, struct fault *fault) {
    const struct bindings dims = with_roles(fault->point, ROLE_DIM);
    const struct expr *reached = expr_and(fault->given, where_broken(fault->requirement));
    const struct requirement *earlier = NULL;
    for (size_t round = 0; (earlier = find_earlier(run, fault)) && round < MAX_MOVES; round++) {
        reached = expr_and(reached, expr_not(where_broken(earlier)));
        if (solver_find(&run->solver, expr_substitute(reached, dims), &fault->point) !=
            ANSWER_SOMETIMES) {
            break;
        }
    }
    if (earlier) {
        *fault = (struct fault){.kind = FAULT_FAILS,
                                .requirement = earlier,
                                .point = fault->point,
                                .given = run->facts,
                                .works = expr_not(where_broken(earlier)),
                                .latest = earlier->step};
    }
}

static void fill_point(struct verification *verification, struct bindings *point) {
    for (size_t i = 0; i < verification->spec->dim_count; i++) {
        complete_point(point, verification->dims[i]);
    }
    for (size_t i = 0; i < verification->given.axis_count; i++) {
        complete_point(point, verification->given.axes[i].size);
    }
}

void confirm_failures(struct verification *verification) {
    struct run *run = &verification->run;
    struct judgement *judgement = &verification->judgement;
    bool is_all_decided = !judgement->left_out;
    for (size_t i = 0; i < judgement->count && !run->arena.failed; i++) {
        struct fault *fault = &judgement->faults[i];
        if (fault->kind == FAULT_FAILS) {
            fill_point(verification, &fault->point);
            if (!is_all_decided) {
                blame_first(run, fault);
            }
            const struct requirement *requirement = fault->requirement;
            complete_point(&fault->point, where_broken(requirement));
            const bool is_on_inputs =
                !requirement->step && requirement->rule != RULE_OUTPUT_MISMATCH;
            if (!is_on_inputs && has_too_large_tensor(run, requirement->step, fault->point)) {
                fault->kind = FAULT_TOO_LARGE;
            } else if (expr_evaluate(where_broken(requirement), fault->point).low != 1 ||
                       !fits_spec(verification, fault->point)) {
                fault->kind = FAULT_UNCONFIRMED;
            }
        }
        is_all_decided &= fault->kind == FAULT_FAILS || fault->kind == FAULT_ADVISORY;
    }
}
