/* Works out the roots from the whole shapes of --opt, which need not cover every input. */
#include "emit/emit.h"
#include "spec/constraint.h"

#include <inttypes.h>

struct tuned_axis {
    const dynshape_node *leaf;
    size_t index;
    const dynshape_axis *axis; /* with the size of the model or the example, if they fix it */
    int64_t size;
    bool is_solved;
};

static bool is_set(const struct emitter *emitter, size_t root) {
    return emitter->opt_sources[root] == OPT_OPTION;
}

static void refuse(struct emitter *emitter, const struct tuned_axis *tuned, struct buffer *why) {
    struct reporter *reporter = &emitter->reporter;
    report(reporter, RULE_BAD_OPTION, at_axis(reporter, tuned->leaf, tuned->index),
           "--opt gives %s the size %" PRId64 ", but %s", axis_path(tuned->leaf, tuned->index).text,
           tuned->size, emitter_keep(emitter, why));
}

static bool check_range(struct emitter *emitter, const struct tuned_axis *tuned) {
    const struct interval sizes = axis_sizes(emitter->spec, tuned->axis);
    struct buffer why = {0};
    if (interval_holds(sizes, tuned->size)) {
        return true;
    }
    if (interval_is_point(sizes)) {
        buffer_format(&why, "it is fixed at %" PRId64, sizes.low);
    } else {
        buffer_format(&why, "its range is %s",
                      range_text(dynshape_axis_range(emitter->spec, tuned->axis)).text);
    }
    refuse(emitter, tuned, &why);
    report_help(&emitter->reporter, "tune for a shape that the spec takes");
    return false;
}

static size_t count_open_roots(const struct emitter *emitter, const struct affine *form) {
    size_t count = 0;
    for (size_t i = 0; i < form->count; i++) {
        count += !is_set(emitter, form->terms[i].dim);
    }
    return count;
}

/* What the form can come to without the term `left_out`, given the roots that are set. */
static struct interval other_terms(const struct emitter *emitter, const struct affine *form,
                                   const dynshape_term *left_out) {
    struct interval total = interval_point(form->constant);
    for (const dynshape_term *term = form->terms; term < form->terms + form->count; term++) {
        const struct interval root = is_set(emitter, term->dim)
                                         ? interval_point(emitter->opt_values[term->dim])
                                         : emitter->spec->dims[term->dim].range;
        if (term != left_out) {
            total = interval_add(total, interval_multiply(root, interval_point(term->coefficient)));
        }
    }
    return total;
}

/* Of the sizes that leave the rest of the axis within reach, takes the nearest to the default. */
static bool set_root(struct emitter *emitter, const struct tuned_axis *tuned,
                     const dynshape_term *term) {
    const struct dim *dim = &emitter->spec->dims[term->dim];
    const struct interval share =
        interval_add(interval_point(tuned->size),
                     interval_negate(other_terms(emitter, &tuned->axis->form, term)));
    const struct dim fitting = dim_within(
        dim, interval_intersect(dim->range, interval_preimage(share, term->coefficient, 0)));
    if (interval_is_empty(fitting.range)) {
        return false;
    }
    emitter->opt_values[term->dim] = dim_round_down(&fitting, emitter->opt_values[term->dim]);
    emitter->opt_sources[term->dim] = OPT_OPTION;
    return true;
}

/* Moves the defaults of a sum's open roots toward its size, each by the same share of its way from
 * the min, so that the first root does not take it all. It only guides set_root, so it may round.
 */
static void scale_defaults(struct emitter *emitter, const struct tuned_axis *tuned) {
    const struct affine *form = &tuned->axis->form;
    const double wanted = (double)tuned->size - (double)other_terms(emitter, form, NULL).low;
    double ways = 0;
    for (const dynshape_term *term = form->terms; term < form->terms + form->count; term++) {
        const int64_t way =
            emitter->opt_values[term->dim] - emitter->spec->dims[term->dim].range.low;
        ways += is_set(emitter, term->dim) ? 0 : (double)term->coefficient * (double)way;
    }
    for (size_t i = 0; 0 <= wanted && wanted < ways && i < form->count; i++) {
        const size_t root = form->terms[i].dim;
        const struct dim *dim = &emitter->spec->dims[root];
        const int64_t way = emitter->opt_values[root] - dim->range.low;
        const double scaled = (double)way * wanted / ways;
        if (!is_set(emitter, root) && scaled < (double)way) {
            emitter->opt_values[root] = dim_round_down(dim, dim->range.low + (int64_t)scaled);
        }
    }
}

static void explain(struct emitter *emitter, const struct tuned_axis *tuned, size_t open) {
    const struct affine *form = &tuned->axis->form;
    const struct quoted text = quote(tuned->axis->text);
    const char *help = "tune for a shape that the spec takes";
    struct buffer why = {0};
    struct affine_solution solution = {0};
    if (!open) {
        buffer_format(&why, "the other sizes of --opt make %s %" PRId64, text.text,
                      other_terms(emitter, form, NULL).low);
    } else if (open > 1) {
        buffer_format(&why, "that does not say how to split %s", text.text);
        help = "give its dims too, or the shapes of the inputs that have them";
    } else if (form->count > 1) {
        buffer_format(&why, "%s cannot come to that with the other sizes of --opt", text.text);
    } else if (affine_solve(form, tuned->size, &solution) && solution.remainder) {
        const uint64_t below = (uint64_t)(tuned->size - solution.remainder);
        buffer_format(&why, "%s goes from %" PRIu64 " to %" PRIu64 " in one step", text.text, below,
                      below + (uint64_t)form->terms->coefficient);
    } else {
        buffer_format(&why, "%" PRId64 " is not among the values of %s", solution.root,
                      quote(emitter->spec->dims[form->terms->dim].name).text);
    }
    refuse(emitter, tuned, &why);
    report_help(&emitter->reporter, "%s", help);
}

static void solve_axis(struct emitter *emitter, struct tuned_axis *tuned) {
    const struct affine *form = &tuned->axis->form;
    const size_t open = count_open_roots(emitter, form);
    bool fits = true;
    for (size_t i = 0; fits && i < form->count; i++) {
        fits = is_set(emitter, form->terms[i].dim) || set_root(emitter, tuned, &form->terms[i]);
    }
    if (!fits || other_terms(emitter, form, NULL).low != tuned->size) {
        explain(emitter, tuned, open);
    }
    tuned->is_solved = true;
}

/* Solves each axis that leaves no choice. Returns the first that is left, or NULL. */
static struct tuned_axis *solve_forced(struct emitter *emitter, struct tuned_axis *axes,
                                       size_t count) {
    struct tuned_axis *open = NULL;
    for (bool has_moved = true; has_moved;) {
        has_moved = false;
        open = NULL;
        for (struct tuned_axis *tuned = axes; tuned < axes + count; tuned++) {
            if (!tuned->is_solved && count_open_roots(emitter, &tuned->axis->form) <= 1) {
                solve_axis(emitter, tuned);
                has_moved = true;
            } else if (!tuned->is_solved && !open) {
                open = tuned;
            }
        }
    }
    return open;
}

static struct tuned_axis axis_of_shape(const struct tuned_input *tuned, size_t index) {
    const struct flat_input *input = tuned->input;
    const dynshape_axis *axis = input ? &input->shape->axes[index] : &tuned->leaf->axes[index];
    return (struct tuned_axis){.leaf = tuned->leaf,
                               .index = index,
                               .axis = input && input->given ? input_axis(input, index) : axis,
                               .size = tuned->shape.sizes[index]};
}

void solve_opt_shapes(struct emitter *emitter, const struct tuned_input *tuned, size_t count) {
    struct tuned_axis *axes = NULL;
    size_t axis_count = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < tuned[i].shape.rank; j++) {
            const struct tuned_axis axis = axis_of_shape(&tuned[i], j);
            if (check_range(emitter, &axis) && axis.axis->kind == DYNSHAPE_AXIS_EXPRESSION) {
                axes = arena_grow(&emitter->arena, axes, axis_count, sizeof *axes);
                if (!axes) {
                    return;
                }
                axes[axis_count++] = axis;
            }
        }
    }
    for (struct tuned_axis *open; axes && (open = solve_forced(emitter, axes, axis_count));) {
        scale_defaults(emitter, open);
        solve_axis(emitter, open);
    }
}
