#include "ops/subgraph.h"

enum { MAX_CALL_DEPTH = 2 * MAX_GRAPH_DEPTH };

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
        outputs[i] = tensor_of(run, graph->outputs[i]);
        if (!outputs[i]) {
            give_up(step, "ran out of memory");
        }
    }
    return outputs;
}

struct alternatives {
    const struct expr *condition;
    const struct tensor *then;
    const struct tensor *otherwise;
};

static const struct expr *either_element(const struct tensor *tensor,
                                         const struct expr *const *position) {
    const struct alternatives *both = tensor->context;
    return number_choice(both->condition, element_at(both->then, position),
                         element_at(both->otherwise, position));
}

const struct tensor *either_tensor(const struct expr *condition, const struct tensor *then,
                                   const struct tensor *otherwise) {
    if (!then || !otherwise) {
        return NULL;
    }
    if (then == otherwise || then->kind == TENSOR_UNREACHED ||
        otherwise->kind == TENSOR_UNREACHED ||
        (then->kind == TENSOR_ABSENT && otherwise->kind == TENSOR_ABSENT)) {
        return then->kind == TENSOR_UNREACHED ? otherwise : then;
    }
    struct run *run = then->run;
    const bool are_alike = then->kind == TENSOR_SHAPED && otherwise->kind == TENSOR_SHAPED &&
                           then->rank == otherwise->rank;
    struct shape shape = {are_alike ? then->rank : 0, {0}};
    for (size_t i = 0; i < shape.rank; i++) {
        shape.sizes[i] = expr_choice(condition, then->sizes[i], otherwise->sizes[i]);
    }
    struct tensor *either =
        are_alike ? new_shaped_tensor(run, then->type, &shape) : new_tensor(run, TENSOR_UNKNOWN);
    struct alternatives *both = ARENA_NEW(&run->arena, struct alternatives);
    if (!either || !both) {
        return NULL;
    }
    *both = (struct alternatives){condition, then, otherwise};
    define_elements(either, either_element, both);
    either->is_guessed = then->is_guessed || otherwise->is_guessed;
    either->is_from_values = then->is_from_values || otherwise->is_from_values;
    return either;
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
