#include "ops/subgraph.h"

static const struct tensor **run_branch(struct step *step, const char *name,
                                        const struct expr *condition) {
    const struct graph *graph = required_attribute(step, name, ATTRIBUTE_GRAPH)->graph;
    if (graph->output_count != step->output_count) {
        stop_damaged(step, "has %zu outputs, and its %s has %zu", step->output_count, name,
                     graph->output_count);
    }
    return always(step, expr_not(condition)) ? NULL : run_subgraph(step, graph, NULL, 0, condition);
}

static void branch(struct step *step) {
    const struct expr *condition = only_element(step, input(step, 0));
    const struct tensor **then = run_branch(step, "then_branch", condition);
    const struct tensor **otherwise = run_branch(step, "else_branch", expr_not(condition));
    if (!then && !otherwise) {
        stop_unreached(step); /* no shape gets here */
    }
    trust_only(
        step, step->run->is_as_inferred,
        "follows a reduction of an empty tensor, whose shape may not be the one for which the "
        "runtime has made room");
    for (size_t i = 0; i < step->output_count; i++) {
        const struct tensor *result =
            !then        ? otherwise[i]
            : !otherwise ? then[i]
                         : made(step, either_tensor(condition, then[i], otherwise[i]));
        if (then && otherwise && result->kind == TENSOR_UNKNOWN && !result->is_guessed &&
            !(condition->roles & ~(ROLE_DIM | ROLE_HINT))) {
            result = split_on(step, condition) ? then[i] : otherwise[i];
        }
        pass_through(step, i, result);
    }
}

static const struct op ops[] = {
    {"If", "cond", "outputs...", branch, 0, 0},
};

const struct op_family onnx_branching_ops = OP_FAMILY("Branches", ops);
