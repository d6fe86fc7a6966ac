/* The hull says which groups follow from others. A spec can say so only as a sum with positive
 * coefficients, so this looks for the basis in which most of them are such sums. */
#include "analysis/traffic/roots.h"

/* Any rank + 1 different requests lie in a hull of that rank; these must do so too. */
enum { SPARE_REQUESTS = 3 };

/* So that a sum fits in an expression, whatever its names and coefficients. */
enum { MOST_TERMS = 12 };

struct sum {
    dynshape_term terms[MOST_HULL_COLUMNS];
    struct affine form;
};

/* Sets the constant from the first request. Returns whether the sum is a size over all of its
 * roots' ranges, which is what makes the hull's relation exact. */
static bool complete(const struct explanation *explanation, const struct column *column,
                     struct affine *form) {
    struct affine_total least = {0};
    struct affine_total first = {0};
    struct affine_total greatest = {0};
    for (size_t i = 0; i < form->count; i++) {
        const struct root *root = &explanation->roots[form->terms[i].dim];
        affine_total_add(&least, form->terms[i].coefficient, root->range.low);
        affine_total_add(&first, form->terms[i].coefficient, root->first);
        affine_total_add(&greatest, form->terms[i].coefficient, root->range.high);
    }
    int64_t end = 0;
    if (!affine_total_finish(greatest, 0, &end)) {
        return false;
    }
    form->constant = column->first - (int64_t)first.value;
    return affine_total_finish(least, form->constant, &end) && end >= 0 &&
           affine_total_finish(greatest, form->constant, &end) && end <= AFFINE_MAX;
}

static bool as_sum(const struct explanation *explanation, const struct hull *hull,
                   const struct column *column, struct sum *sum) {
    const struct columns *columns = explanation->columns;
    const residue scale = residue_quotient(residue_of(column->step),
                                           residue_of(leader_of(columns, column->group)->step));
    sum->form = (struct affine){.terms = sum->terms};
    for (size_t k = 0; k < hull->rank; k++) {
        const dynshape_term part =
            explanation->forms[columns->groups[hull->basis[k]].leader].terms[0];
        const residue coefficient = residue_product(
            residue_product(hull->rows[k][column->group], scale), residue_of(part.coefficient));
        if (coefficient > INT64_MAX) {
            return false;
        }
        if (coefficient) {
            sum->terms[sum->form.count++] = (dynshape_term){(int64_t)coefficient, part.dim};
        }
    }
    return sum->form.count > 1 && sum->form.count <= MOST_TERMS &&
           complete(explanation, column, &sum->form);
}

static bool is_sum(const struct explanation *explanation, const struct hull *hull, size_t group) {
    struct sum sum;
    return as_sum(explanation, hull, leader_of(explanation->columns, group), &sum);
}

static size_t count_sums(const struct explanation *explanation, const struct hull *hull) {
    size_t count = 0;
    for (size_t group = 0; group < hull->width; group++) {
        count += is_sum(explanation, hull, group);
    }
    return count;
}

static int64_t height_of(const struct columns *columns, size_t group) {
    return leader_of(columns, group)->sizes.high / leader_of(columns, group)->step;
}

/* A sum is seldom lower than its parts. */
static void prefer_low_groups(const struct columns *columns, struct hull *hull) {
    for (bool is_lower = true; is_lower;) {
        is_lower = false;
        for (size_t k = 0; k < hull->rank; k++) {
            for (size_t group = 0; group < hull->width; group++) {
                if (hull->rows[k][group] &&
                    height_of(columns, group) < height_of(columns, hull->basis[k])) {
                    hull_exchange(hull, k, group);
                    is_lower = true;
                }
            }
        }
    }
}

static void prefer_more_sums(const struct explanation *explanation, struct hull *hull) {
    size_t most = count_sums(explanation, hull);
    for (size_t group = 0; group < hull->width; group++) {
        for (size_t k = 0; k < hull->rank && most < hull->width - hull->rank; k++) {
            const size_t former = hull->basis[k];
            if (former == group || !hull->rows[k][group]) {
                continue;
            }
            hull_exchange(hull, k, group);
            const size_t count = count_sums(explanation, hull);
            if (count > most) {
                most = count;
            } else {
                hull_exchange(hull, k, former);
            }
        }
    }
}

void find_sums(struct explanation *explanation) {
    const struct columns *columns = explanation->columns;
    struct hull hull = columns->hull;
    if (!columns_have_hull(columns) || hull.rank == hull.width ||
        columns->different_requests < hull.rank + 1 + SPARE_REQUESTS) {
        return;
    }
    prefer_low_groups(columns, &hull);
    prefer_more_sums(explanation, &hull);
    for (size_t i = 0; i < columns->count; i++) {
        struct sum sum;
        if (columns->items[i].group == NO_GROUP ||
            !as_sum(explanation, &hull, &columns->items[i], &sum)) {
            continue;
        }
        dynshape_term *terms = ARENA_ARRAY(explanation->arena, dynshape_term, sum.form.count);
        for (size_t j = 0; terms && j < sum.form.count; j++) {
            terms[j] = sum.terms[j];
        }
        explanation->forms[i] = (struct affine){terms, sum.form.count, sum.form.constant};
    }
}
