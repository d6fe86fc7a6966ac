#include "analysis/ranges/constraints.h"

#include "analysis/ranges/settings.h"
#include "base/text.h"
#include "spec/constraint.h"

/* Appends the term with its pinned dims multiplied out, or takes it from the bound if it has no
 * others. Returns false on overflow. */
static bool rewrite_term(struct buffer *out, const struct monomial *term, const struct dim *dims,
                         int64_t *bound) {
    int64_t coefficient = term->coefficient;
    size_t degree = 0;
    bool fits = true;
    for (size_t i = 0; i < term->degree; i++) {
        const struct dim *dim = &dims[term->dims[i]];
        if (!dim_is_pinned(dim)) {
            degree++;
        } else if (!dim->range.low) {
            return true;
        } else {
            fits = fits && multiply_int64(coefficient, dim->range.low, &coefficient);
        }
    }
    if (!fits || !degree) {
        return fits && add_int64(*bound, -coefficient, bound);
    }
    buffer_string(out, out->length ? " + " : "");
    buffer_integer(out, coefficient);
    for (size_t i = 0; i < term->degree; i++) {
        if (!dim_is_pinned(&dims[term->dims[i]])) {
            buffer_format(out, "*%s", dims[term->dims[i]].name);
        }
    }
    return true;
}

void rewrite_constraints(dynshape_builder *builder, const dynshape_spec *spec,
                         const struct dim *dims, struct reporter *reporter) {
    struct buffer text = {0};
    for (size_t i = 0; i < spec->constraint_count; i++) {
        const struct constraint *constraint = &spec->constraints[i];
        int64_t bound = constraint->bound;
        bool fits = true;
        buffer_truncate(&text, 0);
        for (size_t j = 0; fits && j < constraint->count; j++) {
            fits = rewrite_term(&text, &constraint->terms[j], dims, &bound);
        }
        if (!fits || bound < 0) {
            report(reporter, RULE_BAD_OPTION, at_constraint(reporter, spec, constraint),
                   "these sizes are too large for %s", quote(constraint->text).text);
            report_help(reporter, "choose smaller ones, or raise the bound in the spec");
        } else if (text.length) {
            buffer_string(&text, " <= ");
            buffer_integer(&text, bound);
            dynshape_add_constraint(builder, buffer_text(&text));
        }
    }
    builder_fail(builder, text.failed ? DYNSHAPE_NO_MEMORY : DYNSHAPE_OK);
    buffer_free(&text);
}

static bool has_dims_of(const dynshape_spec *spec, const struct constraint *constraint,
                        const dynshape_spec *copy, const struct constraint *rewritten) {
    for (size_t dim = next_constrained_dim(rewritten, 0); dim != SIZE_MAX;
         dim = next_constrained_dim(rewritten, dim + 1)) {
        const char *name = copy->dims[dim].name;
        if (!constraint_has_dim(constraint, spec_dim_named(spec, name, strlen(name)))) {
            return false;
        }
    }
    return true;
}

/* Pinning changes the text and the order, so a changed one is known by its dims. */
void place_constraints(dynshape_spec *copy, const dynshape_spec *spec) {
    for (size_t i = 0; i < copy->constraint_count; i++) {
        struct constraint *rewritten = &copy->constraints[i];
        for (size_t j = 0; j < spec->constraint_count; j++) {
            const struct constraint *constraint = &spec->constraints[j];
            if (equals(constraint->text, rewritten->text) ||
                (!rewritten->origin && has_dims_of(spec, constraint, copy, rewritten))) {
                rewritten->origin = constraint->origin;
                rewritten->written_index = constraint->written_index;
            }
        }
    }
}
