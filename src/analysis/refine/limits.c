#include "analysis/refine/limits.h"

#include "spec/constraint.h"
#include "spec/formula.h"

#include <inttypes.h>
#include <string.h>

static struct dim as_dim(const struct refined_dim *root) {
    return (struct dim){.name = root->name,
                        .range = root->range,
                        .has_max = root->has_max,
                        .values = root->values,
                        .value_count = root->value_count};
}

/* Returns false if no root from 0 up gives the size, or one just below it. */
static bool solve_for_root(struct relation value, int64_t size, struct affine_solution *solution) {
    return affine_solve(&(struct affine){&(dynshape_term){value.scale, 0}, 1, value.offset}, size,
                        solution);
}

/* Returns whether any size is left. */
static bool confine_root(struct refinement *refinement, const struct dim *old,
                         struct relation value) {
    struct refined_dim *root = value.dim;
    const struct dim before = as_dim(root);
    int64_t *values = ARENA_ARRAY(refinement->arena, int64_t, old->value_count);
    size_t count = 0;
    for (size_t i = 0; values && i < old->value_count; i++) {
        struct affine_solution solution;
        if (solve_for_root(value, old->values[i], &solution) && !solution.remainder &&
            dim_takes(&before, solution.root)) {
            values[count++] = solution.root;
        }
    }
    if (count) {
        root->values = values;
        root->value_count = count;
        root->range = (struct interval){values[0], values[count - 1]};
        root->has_max = true;
    }
    return count || !values;
}

void carry_values(struct refinement *refinement) {
    for (size_t i = 0; i < refinement->spec->dim_count && has_no_fault(refinement); i++) {
        const struct dim *old = &refinement->spec->dims[i];
        const struct refined_dim *dim = &refinement->dims[i];
        struct refined_dim *root = dim->value.dim;
        if (!old->value_count) {
            continue;
        }
        if (root && !root->changed_by) {
            root->changed_by = dim->changed_by;
        }
        if (root ? confine_root(refinement, old, dim->value) : dim_takes(old, dim->value.offset)) {
            continue;
        }
        const struct torch_suggestion *cause = dim->changed_by ? dim->changed_by
                                               : root && root->changed_by
                                                   ? root->changed_by
                                                   : &refinement->suggestions.items[0];
        report(refinement->reporter, RULE_BAD_FIX, cause->place,
               "the fix %s leaves %s none of its listed values", quote(cause->text).text,
               quote(old->name).text);
        report_help(refinement->reporter,
                    "the model cannot take them: list sizes that meet the fix");
    }
}

/* An opt that the root no longer takes gives way to the nearest size below it, or else the min. */
static void carry_opt(const struct refinement *refinement, size_t index,
                      dynshape_builder *builder) {
    const struct relation value = refinement->dims[index].value;
    const struct dim root = as_dim(value.dim);
    struct affine_solution solution;
    const bool is_solved = solve_for_root(value, refinement->spec->dims[index].opt, &solution);
    dynshape_set_dim_opt(builder, root.name, dim_round_down(&root, is_solved ? solution.root : 0));
}

void add_refined_dims(const struct refinement *refinement, dynshape_builder *builder) {
    for (size_t i = 0; i < refinement->dim_count; i++) {
        if (is_root(&refinement->dims[i])) {
            const struct dim root = as_dim(&refinement->dims[i]);
            builder_copy_dim(builder, &root);
        }
    }
    /* A root's own opt is set last, and so outranks that of a dim which now follows from it. */
    for (int of_roots = 0; of_roots <= 1; of_roots++) {
        for (size_t i = 0; i < refinement->spec->dim_count; i++) {
            const struct refined_dim *dim = &refinement->dims[i];
            if (refinement->spec->dims[i].has_opt && dim->value.dim && is_root(dim) == of_roots) {
                carry_opt(refinement, i, builder);
            }
        }
    }
}

void describe_moved_opts(struct buffer *out, const struct refinement *refinement,
                         const dynshape_spec *refined) {
    for (size_t i = 0; i < refinement->spec->dim_count; i++) {
        const struct dim *old = &refinement->spec->dims[i];
        struct relation value = refinement->dims[i].value;
        size_t root = 0;
        int64_t opt = 0;
        if (old->has_opt && value.dim && dynshape_dim_find(refined, value.dim->name, &root) &&
            multiply_int64(value.scale, refined->dims[root].opt, &opt) &&
            add_int64(opt, value.offset, &opt) && opt != old->opt) {
            buffer_format(out, "%s: opt was %" PRId64 ", now %" PRId64 "\n",
                          escaped(old->name).text, old->opt, opt);
        }
    }
}

void write_refined_dim(void *context, struct buffer *out, const char *name, size_t length) {
    const struct refinement *refinement = context;
    const struct relation value =
        refinement->dims[spec_dim_named(refinement->spec, name, length)].value;
    const bool is_compound = value.dim && (value.scale != 1 || value.offset);
    buffer_string(out, is_compound ? "(" : "");
    if (value.dim) {
        affine_write_term(out, 0, value.scale, value.dim->name);
        affine_write_constant(out, 1, value.offset);
    } else {
        buffer_integer(out, value.offset);
    }
    buffer_string(out, is_compound ? ")" : "");
}

/* Whether a root is left in some term that no dim fixed at 0 wipes out. */
static bool still_varies(const struct refinement *refinement, const struct constraint *constraint) {
    for (size_t i = 0; i < constraint->count; i++) {
        bool has_root = false;
        bool has_zero = false;
        for (size_t j = 0; j < constraint->terms[i].degree; j++) {
            const struct relation value = refinement->dims[constraint->terms[i].dims[j]].value;
            has_root |= value.dim != NULL;
            has_zero |= !value.dim && !value.offset;
        }
        if (has_root && !has_zero) {
            return true;
        }
    }
    return false;
}

void add_refined_constraints(const struct refinement *refinement, dynshape_builder *builder) {
    const dynshape_spec *spec = refinement->spec;
    int64_t *fixed = ARENA_ARRAY(refinement->arena, int64_t, spec->dim_count);
    for (size_t i = 0; fixed && i < spec->dim_count; i++) {
        fixed[i] = refinement->dims[i].value.dim ? 0 : refinement->dims[i].value.offset;
    }
    struct buffer text = {0};
    for (size_t i = 0; fixed && i < spec->constraint_count; i++) {
        const struct constraint *constraint = &spec->constraints[i];
        if (still_varies(refinement, constraint)) {
            buffer_truncate(&text, 0);
            const char *left =
                arena_copy(refinement->arena, constraint->text, strcspn(constraint->text, "<"));
            formula_write(&text, left ? left : "", write_refined_dim, (void *)refinement);
            buffer_format(&text, " <= %" PRId64, constraint->bound);
            builder_fail(builder, text.failed || !left ? DYNSHAPE_NO_MEMORY : DYNSHAPE_OK);
            dynshape_add_constraint(builder, buffer_text(&text));
        } else if (!constraint_holds(constraint, fixed)) {
            report(refinement->reporter, RULE_BAD_FIX, refinement->suggestions.items[0].place,
                   "these fixes give sizes that break the constraint %s",
                   quote(constraint->text).text);
            report_help(refinement->reporter, "raise its bound, or remove it");
        }
    }
    buffer_free(&text);
}
