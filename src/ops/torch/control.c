/* Operators that run a subgraph. Their arguments go by position. */
#include "ops/subgraph.h"
#include "ops/torch/arguments.h"

static const struct graph *graph_at(struct step *step, size_t index) {
    const struct node *node = step->node;
    if (index >= node->attribute_count || node->attributes[index].kind != ATTRIBUTE_GRAPH) {
        stop_damaged(step, "has no graph as its argument %zu", index);
    }
    return node->attributes[index].graph;
}

/* The operands are the arguments from `first` on, with lists spread out. A number needs no tensor,
 * since the subgraph shares the model's symbols. */
static const struct tensor **run_on_operands(struct step *step, const struct graph *graph,
                                             size_t first, const struct expr *condition) {
    const struct tensor **operands = STEP_ARRAY(step, const struct tensor *, graph->input_count);
    size_t count = 0;
    for (size_t i = first; i < step->node->attribute_count; i++) {
        const struct attribute *given = &step->node->attributes[i];
        const bool has_tensors = given->kind == ATTRIBUTE_VALUE || given->kind == ATTRIBUTE_VALUES;
        for (size_t j = 0; j < given->count; j++, count++) {
            if (has_tensors && count < graph->input_count) {
                operands[count] = tensor_of(step->run, given->values[j]);
            }
        }
    }
    if (count != graph->input_count || graph->output_count < step->output_count) {
        give_up(step, "has operands or results that do not pair with those of its subgraph");
    }
    return run_subgraph(step, graph, operands, count, condition);
}

static bool gives_tensor(const struct step *step, size_t index) {
    return step->node->outputs[index] && step->node->outputs[index]->kind != VALUE_SCALAR;
}

static const struct tensor **run_branch(struct step *step, size_t index,
                                        const struct expr *condition) {
    const struct graph *graph = graph_at(step, index);
    return always(step, expr_not(condition)) ? NULL : run_on_operands(step, graph, 3, condition);
}

static void cond(struct step *step) {
    graph_at(step, 2);
    const struct attribute *predicate = &step->node->attributes[0];
    const struct tensor *flag = predicate->kind == ATTRIBUTE_VALUE ? input(step, 0) : NULL;
    if (flag && flag->kind != TENSOR_SHAPED) {
        give_up(step, "reads {}, whose rank is not known", name_of(flag));
    }
    const struct expr *condition =
        expr_truth(flag ? only_element(step, flag) : number_in(step, predicate));
    condition =
        condition ? condition : fresh_symbol(step->run, ROLE_OPAQUE, (struct interval){0, 1});
    const struct tensor **then = run_branch(step, 1, condition);
    const struct tensor **otherwise = run_branch(step, 2, expr_not(condition));
    if (!then && !otherwise) {
        give_up(step, "is never reached");
    }
    for (size_t i = 0; i < step->output_count; i++) {
        const struct tensor *result = !then ? otherwise[i]
                                      : !otherwise
                                          ? then[i]
                                          : either_tensor(condition, then[i], otherwise[i]);
        if (!result || (step->node->outputs[i] && !gives_tensor(step, i))) {
            give_up(step, "gives a result that is no tensor");
        }
        pass_through(step, i, result);
    }
}

/* The variant is the position of the graph, after the settings that it runs under. */
static void wrap(struct step *step) {
    const size_t position = (size_t)step->op->variant;
    const struct tensor **results =
        run_on_operands(step, graph_at(step, position), position + 1, number(step, 1));
    for (size_t i = 0; i < step->output_count; i++) {
        if (gives_tensor(step, i)) {
            pass_through(step, i, results[i]);
        }
    }
}

static const struct op ops[] = {
    {"higher_order::cond", "operands...", "results...", cond, OP_TAKES_ANY_KIND, 0},
    {"higher_order::wrap_with_autocast", "operands...", "results...", wrap, OP_TAKES_ANY_KIND, 4},
    {"higher_order::wrap_with_set_grad_enabled", "operands...", "results...", wrap,
     OP_TAKES_ANY_KIND, 1},
};

const struct op_family torch_control_ops = OP_FAMILY("PyTorch: subgraphs", ops);
