#include "analysis/check/solve.h"

#include "spec/constraint.h"

#include <inttypes.h>

/* If that axis was at fault the root stays unbound, and axes that depend on it are not judged. */
struct binding {
    const dynshape_node *leaf; /* of the axis that gave the value; NULL while there is none */
    size_t axis;
    bool is_called_specialized;
};

/* One axis of the spec, and the size that was given for it. */
struct sized_axis {
    const dynshape_node *leaf;
    size_t index;
    const dynshape_axis *axis;
    int64_t size;
};

struct solver {
    const dynshape_spec *spec;
    const struct slot_argument *arguments;
    struct reporter *reporter;
    bool is_tracing;
    struct binding *bindings;
    int64_t *values;
    struct buffer text;
    struct sized_axis small_hint; /* the first hint that a tracing example gives 0 or 1 */
    size_t small_hint_count;
};

/* Without a document, a finding points at the spec's node and has no position. */
static struct place at_argument(const struct solver *solver, const dynshape_node *leaf) {
    const dynshape_node *given = solver->arguments[leaf->slot].node;
    const struct place place = at_node(solver->reporter, given ? given : leaf);
    return given ? place : at_origin(0);
}

/* An array of hints and nulls also fits a list, whose integers then stand for its axes. */
static const dynshape_node *given_list(const struct solver *solver, const dynshape_node *leaf) {
    const dynshape_node *given = solver->arguments[leaf->slot].node;
    return given && given->kind == DYNSHAPE_NODE_LIST ? given : NULL;
}

static struct place at_size(const struct solver *solver, const struct sized_axis *sized) {
    const dynshape_node *given = solver->arguments[sized->leaf->slot].node;
    if (given_list(solver, sized->leaf)) {
        return at_node(solver->reporter, given->children[sized->index]);
    }
    const struct place place = at_axis(solver->reporter, given ? given : sized->leaf, sized->index);
    return given ? place : at_origin(0);
}

/* Names a tensor as the inputs do, since they may have names where the spec has none. */
static const dynshape_node *named_node(const struct solver *solver, const dynshape_node *leaf) {
    const dynshape_node *given = solver->arguments[leaf->slot].node;
    const dynshape_node *top = given;
    while (top && top->parent) {
        top = top->parent;
    }
    return top && top->kind == DYNSHAPE_NODE_DICT ? given : leaf;
}

static struct quoted axis_name(const struct solver *solver, const dynshape_node *leaf,
                               size_t axis) {
    const dynshape_node *list = given_list(solver, leaf);
    return list ? node_name(list->children[axis]) : axis_path(named_node(solver, leaf), axis);
}

/* Begins the message in the solver's buffer: "mask axis 1 is 6". */
static struct buffer *begin_message(struct solver *solver, const struct sized_axis *sized) {
    buffer_truncate(&solver->text, 0);
    buffer_format(&solver->text, "%s is %" PRId64,
                  axis_name(solver, sized->leaf, sized->index).text, sized->size);
    return &solver->text;
}

static void send_message(struct solver *solver, enum rule rule, const struct sized_axis *sized) {
    report(solver->reporter, rule, at_size(solver, sized), "%s", buffer_text(&solver->text));
}

static bool check_range(struct solver *solver, const struct sized_axis *sized) {
    const struct interval range = axis_sizes(solver->spec, sized->axis);
    const bool is_low = sized->size < range.low;
    if (interval_holds(range, sized->size)) {
        return true;
    }
    buffer_format(begin_message(solver, sized), ", but %s is at %s %" PRId64,
                  axis_has_form(sized->axis) ? escaped(sized->axis->text).text : "by its hint it",
                  is_low ? "least" : "most", is_low ? range.low : range.high);
    send_message(solver, RULE_OUT_OF_RANGE, sized);
    report_help(solver->reporter, "the axis takes %s",
                range_text(dynshape_axis_range(solver->spec, sized->axis)).text);
    return false;
}

static void report_between_sizes(struct solver *solver, const struct sized_axis *sized,
                                 int64_t remainder) {
    const int64_t step = sized->axis->form.terms[0].coefficient;
    const int64_t below = sized->size - remainder;
    int64_t above = 0;
    struct buffer *message = begin_message(solver, sized);
    buffer_format(message, ", but %s goes in steps of %" PRId64 ": ",
                  escaped(sized->axis->text).text, step);
    if (add_int64(below, step, &above)) {
        buffer_format(message, "the nearest sizes that fit are %" PRId64 " and %" PRId64, below,
                      above);
    } else {
        buffer_format(message, "the nearest size that fits is %" PRId64, below);
    }
    send_message(solver, RULE_NOT_A_MULTIPLE, sized);
    report_help(solver->reporter, "pad or crop the input");
}

/* Returns whether the size, which is within the axis's range, lies between two listed values. */
static bool report_unlisted(struct solver *solver, const struct sized_axis *sized,
                            struct affine_solution solution) {
    const struct affine *form = &sized->axis->form;
    const struct dim *dim = &solver->spec->dims[form->terms[0].dim];
    if (!dim->value_count || (!solution.remainder && dim_takes(dim, solution.root))) {
        return false;
    }
    const size_t next = values_below(dim, solution.root + 1);
    int64_t nearest[2] = {0};
    for (size_t i = 0; i < 2; i++) {
        struct affine_total total = {0};
        affine_total_add(&total, form->terms[0].coefficient, dim->values[next - 1 + i]);
        affine_total_finish(total, form->constant, &nearest[i]);
    }
    buffer_format(begin_message(solver, sized),
                  ", but %s takes only its listed values: the nearest sizes that fit are %" PRId64
                  " and %" PRId64,
                  escaped(dim->name).text, nearest[0], nearest[1]);
    send_message(solver, RULE_OUT_OF_RANGE, sized);
    report_help(solver->reporter, "pad or crop the input");
    return true;
}

#define SPECIALIZED_REASON "; PyTorch fixes a dynamic size that is 0 or 1 in the example"

/* Once for a root, however many axes use it. `value` is that of the expression `name`. */
static void warn_if_specialized(struct solver *solver, const struct sized_axis *sized,
                                const char *name, int64_t value) {
    struct binding *binding = &solver->bindings[sized->axis->form.terms[0].dim];
    if (!solver->is_tracing || value > 1 || value < 0 || binding->is_called_specialized) {
        return;
    }
    binding->is_called_specialized = true;
    struct buffer *message = begin_message(solver, sized);
    if (value != sized->size) {
        buffer_format(message, ", which makes %s = %" PRId64, escaped(name).text, value);
    }
    buffer_string(message, SPECIALIZED_REASON);
    send_message(solver, RULE_SPECIALIZED_EXAMPLE, sized);
    report_help(solver->reporter, "trace with an example in which %s is 2 or more",
                quote(name).text);
}

/* One warning for all, as a batch of 1 is on every tensor of a cache. */
static void warn_of_small_hints(struct solver *solver) {
    if (!solver->small_hint_count) {
        return;
    }
    const size_t others = solver->small_hint_count - 1;
    struct buffer *message = begin_message(solver, &solver->small_hint);
    if (others) {
        buffer_format(message, ", and %zu more %s 0 or 1", others,
                      others == 1 ? "axis with a hint is" : "axes with a hint are");
    }
    buffer_string(message, SPECIALIZED_REASON);
    send_message(solver, RULE_SPECIALIZED_EXAMPLE, &solver->small_hint);
    report_help(solver->reporter, "trace with an example in which %s is 2 or more",
                others ? "each of them" : "this axis");
}

static void bind(struct solver *solver, const struct sized_axis *sized) {
    const struct affine *form = &sized->axis->form;
    const size_t dim = form->terms[0].dim;
    const char *root = solver->spec->dims[dim].name;
    struct affine_solution solution;
    solver->bindings[dim] = (struct binding){sized->leaf, sized->index, false};
    if (!check_range(solver, sized)) {
        return;
    }
    if (!affine_solve(form, sized->size, &solution)) {
        buffer_format(begin_message(solver, sized), ", which would put %s above 2^63-1",
                      escaped(root).text);
        send_message(solver, RULE_OUT_OF_RANGE, sized);
    } else if (report_unlisted(solver, sized, solution)) {
        return;
    } else if (solution.remainder) {
        report_between_sizes(solver, sized, solution.remainder);
    } else {
        solver->values[dim] = solution.root;
        if (solution.root <= 1) {
            warn_if_specialized(solver, sized, root, solution.root);
        } else {
            warn_if_specialized(solver, sized, sized->axis->text, sized->size);
        }
    }
}

static void explain_value(struct solver *solver, const struct affine *form) {
    const bool is_root = affine_is_root(form);
    for (size_t i = 0; i < form->count; i++) {
        const size_t dim = form->terms[i].dim;
        const struct binding *binding = &solver->bindings[dim];
        if (!is_root) {
            buffer_format(&solver->text, "%s %s = %" PRId64, i ? "," : ":",
                          escaped(solver->spec->dims[dim].name).text, solver->values[dim]);
        }
        buffer_format(&solver->text, " from %s",
                      axis_name(solver, binding->leaf, binding->axis).text);
    }
}

static void compare(struct solver *solver, const struct sized_axis *sized) {
    const struct affine *form = &sized->axis->form;
    for (size_t i = 0; i < form->count; i++) {
        if (solver->values[form->terms[i].dim] == DYNSHAPE_UNBOUND) {
            return;
        }
    }
    int64_t expected = 0;
    const bool fits = affine_evaluate(form, solver->values, &expected);
    if (fits && expected == sized->size) {
        if (form->count && form->constant < 0) {
            warn_if_specialized(solver, sized, sized->axis->text, sized->size);
        }
        return;
    }
    struct buffer *message = begin_message(solver, sized);
    if (form->count == 0) {
        buffer_format(message, ", but the spec fixes it at %" PRId64, expected);
    } else if (fits) {
        buffer_format(message, ", but %s is %" PRId64, escaped(sized->axis->text).text, expected);
    } else {
        buffer_format(message, ", but %s is above 2^63-1", escaped(sized->axis->text).text);
    }
    explain_value(solver, form);
    send_message(solver, RULE_SIZE_MISMATCH, sized);
}

static void check_axis(struct solver *solver, const struct sized_axis *sized) {
    const dynshape_axis *axis = sized->axis;
    if (!axis_has_form(axis)) {
        if (check_range(solver, sized) && axis_is_open_hint(axis) &&
            sized->leaf->kind == DYNSHAPE_NODE_TENSOR && solver->is_tracing && sized->size <= 1 &&
            solver->small_hint_count++ == 0) {
            solver->small_hint = *sized;
        }
    } else if (axis->form.count == 1 && !solver->bindings[axis->form.terms[0].dim].leaf) {
        bind(solver, sized);
    } else {
        compare(solver, sized);
    }
}

static void report_rank(struct solver *solver, const dynshape_node *leaf) {
    const size_t rank = solver->arguments[leaf->slot].shape.rank;
    const dynshape_node *given = solver->arguments[leaf->slot].node;
    const struct quoted name = node_name(named_node(solver, leaf));
    const struct place place = at_argument(solver, leaf);
    /* In a document, [] and an array of nulls may be lists, which have no rank. */
    if (given && (rank == 0 || tensor_is_all_null(leaf))) {
        report(solver->reporter, RULE_RANK_MISMATCH, place, "%s is %s, but the spec has %s",
               name.text, node_description(given).text, node_description(leaf).text);
    } else {
        report(solver->reporter, RULE_RANK_MISMATCH, place,
               "%s has rank %zu, but the spec gives it rank %zu", name.text, rank, leaf->count);
    }
    buffer_truncate(&solver->text, 0);
    for (size_t i = 0; i < leaf->count && solver->text.length < QUOTE_BYTES; i++) {
        buffer_string(&solver->text, i ? ", " : "");
        if (leaf->axes[i].text) {
            buffer_string(&solver->text, leaf->axes[i].text);
        } else {
            buffer_integer(&solver->text, leaf->axes[i].form.constant);
        }
    }
    report_help(solver->reporter, "in the spec it is [%s]",
                escaped(buffer_text(&solver->text)).text);
}

/* An integer is no size, so a hint without bounds takes a negative one too. */
static void check_list_items(struct solver *solver, const dynshape_node *leaf) {
    const dynshape_node *list = given_list(solver, leaf);
    for (size_t i = 0; list && i < list->count; i++) {
        const dynshape_node *item = list->children[i];
        if (item->kind == DYNSHAPE_NODE_INTEGER && hint_has_bounds(&leaf->axes[i])) {
            check_range(solver,
                        &(struct sized_axis){leaf, i, &leaf->axes[i], item->axes->form.constant});
        }
    }
}

/* Sums wait for a second pass, since the axes that bind their roots may come after them.
 * Returns whether it left an axis to the other pass. */
static bool check_axes(struct solver *solver, bool sums) {
    bool has_left_one = false;
    for (size_t slot = 0; slot < solver->spec->slot_count; slot++) {
        const dynshape_node *leaf = solver->spec->slots[slot];
        const struct slot_argument *argument = &solver->arguments[slot];
        if (!sums) {
            check_list_items(solver, leaf);
        }
        if (argument->is_given && argument->shape.rank != leaf->count) {
            if (!sums) {
                report_rank(solver, leaf);
            }
            continue;
        }
        for (size_t i = 0; argument->is_given && i < leaf->count; i++) {
            const dynshape_axis *axis = &leaf->axes[i];
            if (sums == axis_is_sum(axis)) {
                check_axis(solver, &(struct sized_axis){leaf, i, axis, argument->shape.sizes[i]});
            } else {
                has_left_one = true;
            }
        }
    }
    return has_left_one;
}

/* A constraint over a root that has no value is not judged. The finding stands at the axis that
 * gave the last of its roots a value. */
static void check_constraint(struct solver *solver, const struct constraint *constraint) {
    const struct binding *last = NULL;
    for (size_t i = 0; i < constraint->count; i++) {
        for (size_t j = 0; j < constraint->terms[i].degree; j++) {
            const size_t dim = constraint->terms[i].dims[j];
            const struct binding *binding = &solver->bindings[dim];
            if (solver->values[dim] == DYNSHAPE_UNBOUND) {
                return;
            }
            if (!last || binding->leaf->slot > last->leaf->slot ||
                (binding->leaf == last->leaf && binding->axis > last->axis)) {
                last = binding;
            }
        }
    }
    if (!last || constraint_holds(constraint, solver->values)) {
        return;
    }
    const uint64_t total = constraint_total(constraint, solver->values);
    buffer_truncate(&solver->text, 0);
    buffer_format(&solver->text, "the spec needs %s, but that comes to %s%" PRIu64,
                  escaped(constraint->text).text, total == UINT64_MAX ? "at least " : "", total);
    const char *separator = ":";
    for (size_t dim = next_constrained_dim(constraint, 0); dim != SIZE_MAX;
         dim = next_constrained_dim(constraint, dim + 1)) {
        const struct binding *binding = &solver->bindings[dim];
        buffer_format(&solver->text, "%s %s = %" PRId64 " from %s", separator,
                      escaped(solver->spec->dims[dim].name).text, solver->values[dim],
                      axis_name(solver, binding->leaf, binding->axis).text);
        separator = ",";
    }
    send_message(solver, RULE_CONSTRAINT_VIOLATED,
                 &(struct sized_axis){.leaf = last->leaf, .index = last->axis});
    report_help(solver->reporter, "split the request, or shorten an input");
}

void solve_arguments(const dynshape_spec *spec, const struct slot_argument *arguments,
                     unsigned flags, struct reporter *reporter, int64_t *bindings) {
    struct arena scratch = {0};
    struct solver solver = {.spec = spec,
                            .arguments = arguments,
                            .reporter = reporter,
                            .is_tracing = flags & DYNSHAPE_CHECK_TRACING,
                            .bindings = ARENA_ARRAY(&scratch, struct binding, spec->dim_count),
                            .values = bindings ? bindings
                                               : ARENA_ARRAY(&scratch, int64_t, spec->dim_count)};
    if (solver.bindings && solver.values) {
        for (size_t i = 0; i < spec->dim_count; i++) {
            solver.values[i] = DYNSHAPE_UNBOUND;
        }
        if (check_axes(&solver, false)) {
            check_axes(&solver, true);
        }
        for (size_t i = 0; i < spec->constraint_count; i++) {
            check_constraint(&solver, &spec->constraints[i]);
        }
        warn_of_small_hints(&solver);
    }
    reporter->out_of_memory |= scratch.failed || solver.text.failed;
    buffer_free(&solver.text);
    arena_free(&scratch);
}
