#include "ops/subgraph.h"

enum { MAX_CALL_DEPTH = 2 * MAX_GRAPH_DEPTH };

const struct tensor *scalar_tensor(struct step *step, enum element_type type,
                                   const struct expr *value) {
    struct tensor *tensor = STEP_ARRAY(step, struct tensor, 1);
    *tensor = *made(step, new_shaped_tensor(step->run, type, SCALAR_SHAPE));
    define_elements(tensor, same_everywhere, value);
    return tensor;
}

const struct tensor *of_kind(struct step *step, const struct tensor *tensor,
                             enum tensor_kind kind) {
    if (made(step, tensor)->kind != kind) {
        step->is_guessed |= tensor->is_guessed;
        give_up(step,
                kind == TENSOR_SEQUENCE ? "reads {}, which is not a sequence of known length"
                                        : "reads {}, which is not a tensor of one known rank",
                name_of(tensor));
    }
    return tensor;
}

const struct tensor **run_subgraph(struct step *step, const struct graph *graph,
                                   const struct tensor *const *inputs, size_t input_count,
                                   const struct expr *condition) {
    struct run *run = step->run;
    size_t depth = 0;
    for (const struct step *caller = step; caller; caller = caller->caller) {
        depth++;
    }
    if (depth > MAX_CALL_DEPTH) {
        give_up(step, "lies within more than {} subgraphs and functions", MAX_CALL_DEPTH);
    }
    if (run_is_spent(run)) {
        give_up(step, PAST_WORK_LIMIT);
    }
    if (input_count > graph->input_count) {
        stop_damaged(step, "gives %zu inputs to a graph that takes %zu", input_count,
                     graph->input_count);
    }
    const struct tensor **outputs = STEP_ARRAY(step, const struct tensor *, graph->output_count);
    struct tensor *absent = STEP_ARRAY(step, struct tensor, 1);
    *absent = (struct tensor){.kind = TENSOR_ABSENT, .run = run};
    for (size_t i = 0; i < graph->input_count; i++) {
        run->tensors[graph->inputs[i]->index] = i < input_count && inputs[i] ? inputs[i] : absent;
    }
    const struct expr *outer = run->path;
    run->path = expr_and(outer, condition);
    if (!run->path) {
        run->path = outer;
        give_up(step, "runs a subgraph on a condition that could not be followed");
    }
    run->run_graph(run, graph, step);
    /* The case may have narrowed within. */
    run->path = expr_and(outer, run->cases[run->case_index]);
    for (size_t i = 0; i < graph->output_count; i++) {
        outputs[i] = made(step, tensor_of(run, graph->outputs[i]));
    }
    return outputs;
}

void call_function(struct step *step) {
    const struct graph *body = &step->node->function->body;
    if (step->output_count > body->output_count) {
        stop_damaged(step, "takes %zu outputs from a function that gives %zu", step->output_count,
                     body->output_count);
    }
    const struct tensor **results =
        run_subgraph(step, body, step->inputs, step->input_count, number(step, 1));
    for (size_t i = 0; i < step->output_count; i++) {
        pass_through(step, i, results[i]);
    }
}
