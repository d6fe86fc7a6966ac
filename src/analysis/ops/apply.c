/* What one operator's rule says of given shapes. */
#include "analysis/ops/lists.h"
#include "analysis/ops/lookup.h"
#include "analysis/ops/probe.h"
#include "analysis/verify/messages/wording.h"
#include "base/options.h"
#include "symbolic/print.h"

#include <stdlib.h>

struct result {
    dynshape_op_result view; /* first, so that each is the other's address */
    struct arena arena;
};

/* The rule's requirements, taken in their order. */
struct tally {
    struct probe *probe;
    struct arena *arena;
    const struct expr *passes;     /* where all so far hold */
    const struct expr *is_unknown; /* where the first to be false is one that leaves doubt */
    const struct requirement *last_refusal;
    struct bindings refused_at;
    struct text_list conditions;
    struct text_list undecided_unless;
    bool is_undecided;
};

static enum answer find(struct run *run, const struct expr *condition, struct bindings *point) {
    if (!condition || expr_is_integer(condition, NULL)) {
        return !condition ? ANSWER_UNKNOWN : condition->integer ? ANSWER_SOMETIMES : ANSWER_NEVER;
    }
    return solver_find(&run->solver, condition, point);
}

static void report_requirement(struct probe *probe, enum rule rule, const char *lead,
                               const struct requirement *requirement, struct bindings *point) {
    struct buffer text = {0};
    write_wording(&text, requirement->wording, point);
    for (size_t i = 0, shown = 0; i < probe->model.symbol_count; i++) {
        const char *name = probe->model.symbols[i]->expr->name;
        const struct expr *symbol = map_get(&probe->run.model_symbols, name);
        if (symbol && bound_value(*point, symbol)) {
            buffer_format(&text, "%s%s = ", shown++ ? ", " : "\nfor instance at ",
                          escaped(name).text);
            write_value(&text, symbol, point);
        }
    }
    report(probe->reporter, rule, at_origin(0), "%s %s%s", escaped(probe->op->name).text, lead,
           buffer_text(&text));
    probe->run.arena.failed |= text.failed;
    buffer_free(&text);
}

/* Sizes of 1 or more make a clearer example than empty tensors do. */
static enum answer find_example(struct probe *probe, const struct expr *condition,
                                struct bindings *point) {
    const struct expr *filled = condition;
    for (size_t i = 0; i < probe->model.symbol_count; i++) {
        filled = expr_and(filled,
                          expr_at_least(from_model(&probe->run, probe->model.symbols[i]->expr), 1));
    }
    return find(&probe->run, filled, point) == ANSWER_SOMETIMES
               ? ANSWER_SOMETIMES
               : find(&probe->run, condition, point);
}

static void take_requirement(struct tally *tally, const struct requirement *requirement) {
    struct probe *probe = tally->probe;
    const struct expr *holds = expr_implies(requirement->path, requirement->condition);
    const struct expr *breaks = expr_and(tally->passes, expr_not(holds));
    const bool is_exact = requirement->kind == REQUIREMENT_EXACT;
    struct bindings point = {0};
    const enum answer answer = find_example(probe, breaks, &point);
    if (answer == ANSWER_NEVER) {
        return;
    }
    if (requirement->kind == REQUIREMENT_ADVISORY) {
        if (answer == ANSWER_SOMETIMES) {
            report_requirement(probe, requirement->rule, "", requirement, &point);
        }
        return;
    }
    const bool is_on_names = expr_is_printable(holds) && !(holds->roles & ~ROLE_DIM);
    if (is_on_names && !expr_is_integer(holds, NULL)) {
        struct buffer text = {0};
        expr_write(&text, holds);
        list_add(is_exact ? &tally->conditions : &tally->undecided_unless, tally->arena,
                 keep_text(tally->arena, &text));
    } else if (!is_on_names || !is_exact) {
        tally->is_undecided = true;
        report_requirement(probe, RULE_UNDECIDED_LAYER, is_exact ? "may fail: it " : "",
                           requirement, &point);
    }
    if (!is_exact || !holds) {
        tally->is_unknown = expr_or(tally->is_unknown, holds ? breaks : tally->passes);
    } else if (answer == ANSWER_SOMETIMES) {
        tally->last_refusal = requirement;
        tally->refused_at = point;
    }
    tally->passes = holds ? expr_and(tally->passes, holds) : tally->passes;
}

static dynshape_op_verdict judge(struct tally *tally) {
    struct probe *probe = tally->probe;
    struct run *run = &probe->run;
    for (size_t i = 0; i < run->requirement_count; i++) {
        take_requirement(tally, &run->requirements[i]);
    }
    if (tally->last_refusal &&
        find(run, expr_or(tally->passes, tally->is_unknown), NULL) == ANSWER_NEVER) {
        report_requirement(probe, RULE_LAYER_FAILS, "", tally->last_refusal, &tally->refused_at);
        return DYNSHAPE_OP_REFUSES;
    }
    if (!tally->is_undecided && find(run, tally->passes, NULL) != ANSWER_SOMETIMES) {
        report(probe->reporter, RULE_UNDECIDED_LAYER, at_origin(0),
               "no sizes were found at which %s is known to accept these shapes",
               escaped(probe->op->name).text);
        return DYNSHAPE_OP_UNDECIDED;
    }
    return tally->is_undecided                                        ? DYNSHAPE_OP_UNDECIDED
           : tally->conditions.count || tally->undecided_unless.count ? DYNSHAPE_OP_CONDITIONAL
                                                                      : DYNSHAPE_OP_ACCEPTS;
}

static const char *json_shape(struct arena *arena, const struct tensor *tensor) {
    if (!tensor || tensor->kind != TENSOR_SHAPED || tensor->is_guessed) {
        return "null";
    }
    struct buffer text = {0};
    buffer_char(&text, '[');
    for (size_t i = 0; i < tensor->rank; i++) {
        const struct expr *size = tensor->sizes[i];
        const char *mark = expr_is_integer(size, NULL) ? "" : "\"";
        buffer_string(&text, i ? ", " : "");
        if (expr_is_printable(size)) {
            buffer_string(&text, mark);
            expr_write(&text, size);
            buffer_string(&text, mark);
        } else {
            buffer_string(&text, "null");
        }
    }
    buffer_char(&text, ']');
    return keep_text(arena, &text);
}

static void conclude(struct result *result, struct probe *probe) {
    struct run *run = &probe->run;
    struct arena *arena = &result->arena;
    struct tally tally = {.probe = probe,
                          .arena = arena,
                          .passes = run->facts,
                          .is_unknown = expr_integer(&run->algebra, 0)};
    const dynshape_op_verdict verdict = judge(&tally);
    const bool has_run = verdict == DYNSHAPE_OP_ACCEPTS || verdict == DYNSHAPE_OP_CONDITIONAL;
    struct text_list shapes = {0};
    struct text_list unread = {0};
    for (size_t i = 0; i < probe->node.output_count; i++) {
        const struct tensor *output = run->tensors[probe->node.outputs[i]->index];
        list_add(&shapes, arena, json_shape(arena, verdict == DYNSHAPE_OP_REFUSES ? NULL : output));
    }
    for (size_t i = 0; has_run && i < probe->attribute_count; i++) {
        if (!probe->attributes[i].is_read) {
            list_add(&unread, arena, arena_string(arena, probe->attributes[i].plain.name));
        }
    }
    result->view =
        (dynshape_op_result){verdict, list_end(&shapes, arena), list_end(&tally.conditions, arena),
                             list_end(&tally.undecided_unless, arena), list_end(&unread, arena)};
}

dynshape_status dynshape_op_apply(const dynshape_ops *ops, const char *name,
                                  const dynshape_op_arguments *arguments,
                                  dynshape_findings *findings, dynshape_op_result **result) {
    dynshape_op_arguments copy;
    arguments = read_options(arguments, END_OF_FIELD(dynshape_op_arguments, output_count, size_t),
                             &copy, sizeof copy);
    if (result) {
        *result = NULL;
    }
    if (!name || !arguments || !result) {
        return DYNSHAPE_MISUSE;
    }
    struct result *made = calloc(1, sizeof *made);
    if (!made) {
        return DYNSHAPE_NO_MEMORY;
    }
    struct reporter reporter;
    reporter_start(&reporter, findings, (struct source){.name = ARGUMENTS_NAME});
    const struct op *op = look_up_op(ops, name, &reporter);
    if (op) {
        struct probe probe;
        if (probe_run(&probe, ops, op, arguments, &reporter)) {
            conclude(made, &probe);
        }
        reporter.out_of_memory |= probe.run.arena.failed || made->arena.failed;
        probe_free(&probe);
    }
    const dynshape_status status = reporter_finish(&reporter);
    if (made->view.shapes && status <= DYNSHAPE_INVALID) {
        *result = &made->view;
    } else {
        dynshape_op_result_free(&made->view);
    }
    return status;
}

void dynshape_op_result_free(dynshape_op_result *result) {
    if (result) {
        arena_free(&((struct result *)result)->arena);
        free(result);
    }
}
