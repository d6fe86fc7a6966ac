#include "analysis/infer/account.h"

#include "analysis/verify/messages/wording.h"
#include "base/text.h"
#include "symbolic/node.h"

#include <inttypes.h>

/* A fault stands for the later layers that repeat it too, and one of those may be the stricter. */
static const struct requirement *first_broken(struct run *run, const struct fault *fault,
                                              const struct expr *where,
                                              const struct expr *subject) {
    const struct requirement *end = run->requirements + run->requirement_count;
    for (const struct requirement *next = fault->requirement; next < end; next++) {
        const struct expr *broken = where_broken(next);
        if (next->wording.format == fault->requirement->wording.format &&
            has_symbol_in(broken, subject) &&
            solver_find(&run->solver, expr_and(where, broken), NULL) == ANSWER_SOMETIMES) {
            return next;
        }
    }
    return fault->requirement;
}

const struct requirement *find_cause(struct trial *trial, const struct expr *dropped,
                                     const struct expr *subject) {
    struct run *run = &trial->verification.run;
    const struct fault *cause = NULL;
    const struct expr *refused = NULL;
    const struct expr *left = expr_and(run->facts, dropped);
    for (size_t i = 0; i < trial->demand_count; i++) {
        const struct demand *demand = &trial->demands[i];
        const struct expr *broken = expr_and(left, expr_not(demand->holds));
        if (has_symbol_in(demand->holds, subject) &&
            solver_find(&run->solver, broken, NULL) != ANSWER_NEVER) {
            refused = cause == demand->fault ? refused : broken;
            cause = demand->fault;
            left = expr_and(left, demand->holds);
        }
    }
    return cause ? first_broken(run, cause, refused, subject) : NULL;
}

static void add_cause(struct causes *causes, const char *name) {
    for (size_t i = 0; name && i < causes->count; i++) {
        name = equals(causes->names[i], name) ? NULL : name;
    }
    if (name && causes->count < MAX_CAUSES) {
        causes->names[causes->count++] = name;
    }
}

static const char *name_of(struct arena *arena, const struct requirement *requirement) {
    struct buffer text = {0};
    if (!requirement->step) {
        return requirement->rule == RULE_OUTPUT_MISMATCH ? "the spec's outputs"
               : requirement->rule == RULE_GUARD_FAILS   ? "a condition that the export stored"
                                                         : "the size that the model declares";
    }
    write_layer(&text, requirement->step);
    const char *name = arena_string(arena, buffer_text(&text));
    arena->failed |= text.failed;
    buffer_free(&text);
    return name;
}

void credit_dim(struct account *account, const struct requirement *cause,
                const struct region_dim *dim) {
    struct region *region = account->region;
    add_cause(&account->of_dims[dim - region->dims], cause ? name_of(&region->arena, cause) : NULL);
}

void credit_constraints(struct account *account, const struct requirement *cause, size_t first) {
    struct region *region = account->region;
    const char *name = cause ? name_of(&region->arena, cause) : NULL;
    while (account->constraint_count < region->constraint_count) {
        const size_t index = account->constraint_count;
        struct causes *all =
            arena_grow(&region->arena, account->of_constraints, index, sizeof *all);
        if (!all) {
            return;
        }
        all[index] = (struct causes){0};
        add_cause(&all[index], index < first ? NULL : name);
        account->of_constraints = all;
        account->constraint_count++;
    }
}

static void end_line(struct buffer *out, struct causes causes) {
    buffer_string(out, causes.count ? ", because of " : ", as the spec's constraints imply");
    for (size_t i = 0; i < causes.count; i++) {
        buffer_format(out, "%s%s", list_separator(i, causes.count), causes.names[i]);
    }
    buffer_char(out, '\n');
}

static void write_escaped(struct buffer *out, const struct expr *polynomial) {
    struct buffer text = {0};
    write_polynomial(&text, polynomial);
    buffer_string(out, escaped(buffer_text(&text)).text);
    out->failed |= text.failed;
    buffer_free(&text);
}

static void write_root(struct buffer *out, const struct region *region,
                       const struct region_dim *dim) {
    const struct quoted range = range_text(range_as_stated(dim->range, dim->has_max));
    if (dim->given == dim->symbol) {
        buffer_string(out, dim->values ? "one of " : range.text);
        for (size_t i = 0; dim->values && i < dim->value_count; i++) {
            buffer_format(out, "%s%" PRId64, list_separator(i, dim->value_count), dim->values[i]);
        }
        return;
    }
    const struct interval sizes = region_bounds(region, dim->given);
    if (sum_constant(dim->given)) {
        buffer_format(out, "%" PRId64 " more than ", sum_constant(dim->given));
    }
    buffer_format(out, "a multiple of %" PRId64 ", from %" PRId64,
                  sum_term(dim->given, 0).coefficient, sizes.low);
    if (dim->has_max) {
        buffer_format(out, " to %" PRId64, sizes.high);
    }
    buffer_string(out, " (");
    write_escaped(out, dim->given);
    buffer_format(out, " with %s = %s)", escaped(dim->symbol->name).text, range.text);
}

static void write_dim(struct buffer *out, const struct account *account, size_t index) {
    const struct region *region = account->region;
    const struct region_dim *dim = &region->dims[index];
    const struct dim *old = &region->spec->dims[index];
    if (dim->given == dim->symbol && dim->range.low == old->range.low &&
        dim->range.high == old->range.high && dim->value_count == old->value_count) {
        return;
    }
    buffer_format(out, "%s: was %s, now ", escaped(old->name).text,
                  range_text(dim_range(old)).text);
    if (dim->is_root) {
        write_root(out, region, dim);
    } else {
        buffer_string(out, sum_count(dim->given) ? "" : "fixed at ");
        write_escaped(out, dim->given);
    }
    end_line(out, account->of_dims[index]);
    const int64_t scale = dim->is_root ? sum_term(dim->given, 0).coefficient : 0;
    const struct affine form = {&(dynshape_term){scale, 0}, 1, sum_constant(dim->given)};
    int64_t opt = 0;
    if (dim->is_root && old->has_opt && affine_evaluate(&form, &dim->opt, &opt) &&
        opt != old->opt) {
        buffer_format(out, "%s: the size to tune for was %" PRId64 ", now %" PRId64 "\n",
                      escaped(old->name).text, old->opt, opt);
    }
}

void write_changes(struct buffer *out, const struct account *account) {
    const struct region *region = account->region;
    for (size_t i = 0; i < region->spec->dim_count; i++) {
        write_dim(out, account, i);
    }
    for (size_t i = 0; i < account->constraint_count; i++) {
        const struct expr *excess = region->constraints[i];
        if (account->of_constraints[i].count && is_constraint_needed(region, i)) {
            struct buffer text = {0};
            write_constraint(&text, excess);
            buffer_format(out, "%s: a new constraint", escaped(buffer_text(&text)).text);
            out->failed |= text.failed;
            buffer_free(&text);
            end_line(out, account->of_constraints[i]);
        }
    }
}
