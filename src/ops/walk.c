#include "ops/walk.h"

#include "base/text.h"
#include "ops/damage.h"
#include "ops/registry.h"
#include "ops/subgraph.h"
#include "ops/torch/apply.h"
#include "symbolic/effort.h"

#include <string.h>

/* Calls, loops and cases can make a small file stand for any amount of work. A run gets this much,
 * and more for each value that the file spells out. */
enum { BASE_WORK = 1 << 26, WORK_PER_VALUE = 512, BASE_BYTES = 256 << 20, BYTES_PER_VALUE = 1024 };

/* An optional that holds nothing is how a function is given an input that its caller left out. */
static void take_inputs(struct step *step) {
    const bool takes_any = !step->op || (step->op->flags & OP_TAKES_ANY_KIND);
    for (size_t i = 0; i < step->input_count; i++) {
        const struct tensor *tensor = tensor_of(step->run, step->node->inputs[i]);
        step->inputs[i] = tensor && tensor->kind == TENSOR_ABSENT && !takes_any ? NULL : tensor;
        step->is_guessed |= tensor && tensor->is_guessed;
        if (tensor && tensor->kind == TENSOR_UNREACHED) {
            step->outcome = STEP_ALWAYS_FAILS;
        }
    }
}

static void check_inputs(struct step *step) {
    const char *names = step->op->inputs;
    for (size_t i = 0; *names; i++) {
        const size_t length = strcspn(names, " ");
        if (names[length - 1] != '?' && names[length - 1] != '.' && !optional_input(step, i)) {
            const bool is_weight = names[0] == '@';
            stop_damaged(step, "lacks its input %.*s", (int)(length - is_weight),
                         names + is_weight);
        }
        names += length + (names[length] == ' ');
    }
    for (size_t i = 0; i < step->input_count && !(step->op->flags & OP_TAKES_ANY_KIND); i++) {
        const struct tensor *tensor = step->inputs[i];
        if (tensor && tensor->kind != TENSOR_SHAPED) {
            give_up(step,
                    tensor->kind == TENSOR_UNKNOWN ? "reads {}, whose rank is not known"
                                                   : "reads {}, which is not a tensor",
                    name_of(tensor));
        }
    }
}

static void apply_rule(struct step *step) {
    if (run_is_spent(step->run)) {
        give_up(step, PAST_WORK_LIMIT);
    }
    if (step->run->model->format == MODEL_PT2) {
        apply_torch_node(step);
        return;
    }
    if (!step->op && step->node->function) {
        call_function(step);
        return;
    }
    if (!step->op) {
        give_up(step, HAS_NO_RULE);
    }
    if (step->op->flags & OP_IS_DECLARED) {
        step->op->rule(step);
        return;
    }
    if (!strchr(step->op->name, ':') &&
        (step->version < OLDEST_OPSET || step->version > NEWEST_OPSET)) {
        give_up(step, "is from operator set {}, and the rules are for {} to {}", step->version,
                OLDEST_OPSET, NEWEST_OPSET);
    }
    check_inputs(step);
    step->op->rule(step);
    for (size_t i = 0; i < step->output_count; i++) {
        if (step->node->outputs[i] && !step->outputs[i]) {
            give_up(step, "has an output {} of which its rule says nothing",
                    model_text(step->node->outputs[i]->name));
        }
    }
}

/* Apart from its caller, so that no variable is live across the jump. */
static void try_rule(struct step *step) {
    jmp_buf escape;
    step->escape = &escape;
    if (setjmp(escape) == 0) {
        apply_rule(step);
    }
    step->escape = NULL;
}

static void give_outputs(struct step *step) {
    struct run *run = step->run;
    for (size_t i = 0; i < step->output_count; i++) {
        const struct value *value = step->node->outputs[i];
        if (value && step->outcome != STEP_FOLLOWED) {
            step->outputs[i] = step->outcome == STEP_GIVEN_UP ? stored_tensor(run, value)
                                                              : new_tensor(run, TENSOR_UNREACHED);
        }
        struct tensor *tensor = step->outputs[i];
        if (value && tensor) {
            tensor->producer = step;
            tensor->value = value;
            tensor->is_guessed |= step->outcome == STEP_GIVEN_UP;
            run->tensors[value->index] = tensor;
            settle_small_tensor(tensor);
        }
    }
}

static void run_graph(struct run *run, const struct graph *graph, const struct step *caller) {
    for (size_t i = 0; i < graph->node_count && !run->arena.failed; i++) {
        const struct node *node = graph->nodes[i];
        struct step *step = ARENA_NEW(&run->arena, struct step);
        const struct tensor **inputs =
            ARENA_ARRAY(&run->arena, const struct tensor *, node->input_count);
        struct tensor **outputs = ARENA_ARRAY(&run->arena, struct tensor *, node->output_count);
        if (!step || !inputs || !outputs) {
            return;
        }
        *step = (struct step){.run = run,
                              .node = node,
                              .op = map_get(&run->ops, node->op),
                              .caller = caller,
                              .inputs = inputs,
                              .input_count = node->input_count,
                              .outputs = outputs,
                              .output_count = node->output_count,
                              .version = node->version,
                              .is_guessed = caller && caller->is_guessed};
        if (run->last_step) {
            run->last_step->next = step;
        } else {
            run->first_step = step;
        }
        run->last_step = step;
        run->steps++;
        take_inputs(step);
        if (run->reporter->errors >= MAX_DAMAGED_LAYERS) {
            step->outcome = STEP_ALWAYS_FAILS;
        }
        if (step->outcome == STEP_FOLLOWED && !run->arena.failed) {
            try_rule(step);
        }
        give_outputs(step);
    }
}

bool run_start(struct run *run, const struct model *model, struct reporter *reporter) {
    *run = (struct run){
        .algebra.arena = &run->arena, .model = model, .reporter = reporter, .run_graph = run_graph};
    run->max_work = BASE_WORK / EFFORT_DIVISOR + (uint64_t)WORK_PER_VALUE * model->value_count;
    run->max_bytes = BASE_BYTES / EFFORT_DIVISOR + (uint64_t)BYTES_PER_VALUE * model->value_count;
    run->solver.max_work = 2 * run->max_work;
    index_ops(&run->ops, &run->arena);
    run->tensors = ARENA_ARRAY(&run->arena, const struct tensor *, model->value_count);
    run->facts = expr_integer(&run->algebra, 1);
    run->path = run->facts;
    run->is_as_inferred = run->facts;
    run->cases = arena_grow(&run->arena, NULL, 0, sizeof(const struct expr *));
    if (run->cases) {
        run->cases[run->case_count++] = run->path;
    }
    return !run->arena.failed;
}

void run_free(struct run *run) {
    solver_free(&run->solver);
    arena_free(&run->arena);
}

/* So that giving up takes one pass through the model, and not one for each case. */
static void merge_remaining_cases(struct run *run) {
    const struct expr **merged = &run->cases[run->case_index];
    while (run->case_count > run->case_index + 1) {
        *merged = expr_or(*merged, run->cases[--run->case_count]);
    }
}

void run_model(struct run *run) {
    const size_t count = run->model->value_count;
    run_graph(run, run->model->graph, NULL);
    const struct tensor **joined =
        run->case_count > 1 ? ARENA_ARRAY(&run->arena, const struct tensor *, count) : NULL;
    if (!joined) {
        return;
    }
    memcpy(joined, run->tensors, count * sizeof(const struct tensor *));
    while (++run->case_index < run->case_count && !run->arena.failed && !run->reporter->errors) {
        if (run_is_spent(run)) {
            merge_remaining_cases(run);
        }
        run->path = run->cases[run->case_index];
        run_graph(run, run->model->graph, NULL);
        for (size_t i = 0; i < count; i++) {
            joined[i] = !joined[i] || !run->tensors[i] ? run->tensors[i]
                                                       : either_tensor(run->cases[run->case_index],
                                                                       run->tensors[i], joined[i]);
        }
    }
    run->tensors = joined;
    run->path = expr_integer(&run->algebra, 1);
}
