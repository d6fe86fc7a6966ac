#include "analysis/traffic/roots.h"

#include <stdlib.h>

enum {
    FEWEST_REQUESTS = 4,    /* that tie axes */
    FEWEST_SIZES = 4,       /* that show a step or a proportion, which any two have */
    AMPLE_REQUESTS = 16,    /* in so many, one size fewer will do */
    ODDS_AGAINST_LUCK = 500 /* that sizes keep to a step */
};

/* Brings the columns of a group together, and among them those that have always been equal. */
static int compare_members(const void *left, const void *right) {
    const struct column *a = *(const struct column *const *)left;
    const struct column *b = *(const struct column *const *)right;
    if (a->group != b->group) {
        return a->group < b->group ? -1 : 1;
    }
    if (a->step != b->step) {
        return a->step < b->step ? -1 : 1;
    }
    return (a->first > b->first) - (a->first < b->first);
}

static bool shows_proportions(const struct columns *columns, const struct tally *tally) {
    return tally->different + (columns->requests >= AMPLE_REQUESTS) >= FEWEST_SIZES;
}

/* Either luck is unlikely, or the requests have come to every size of the series many times. */
static bool shows_step(const struct columns *columns, const struct column *column, int64_t step) {
    const size_t different = columns->groups[column->group].tally.different;
    int64_t odds = 1;
    for (size_t i = 1; i < different && odds < ODDS_AGAINST_LUCK; i++) {
        odds *= step < ODDS_AGAINST_LUCK ? step : ODDS_AGAINST_LUCK;
    }
    const int64_t steps = (column->sizes.high - column->sizes.low) / column->step;
    return odds >= ODDS_AGAINST_LUCK ||
           ((uint64_t)steps + 1 == different && columns->requests / AMPLE_REQUESTS >= different);
}

/* Makes a root of which `base` is `coefficient` times, and a remainder. */
static void add_root(struct explanation *explanation, const struct column *base,
                     int64_t coefficient) {
    const struct columns *columns = explanation->columns;
    struct root *root = &explanation->roots[explanation->root_count++];
    *root = (struct root){.range = {base->sizes.low / coefficient, base->sizes.high / coefficient},
                          .first = base->first / coefficient};
    root->has_opt = tally_commonest(&columns->groups[base->group].tally, &root->opt);
    if (root->has_opt) {
        root->opt = size_alongside(base, leader_of(columns, base->group), root->opt) / coefficient;
    }
}

/* Writes a column in terms of the latest root. Returns false if no spec could hold that. */
static bool derive(struct explanation *explanation, const struct column *column,
                   int64_t coefficient) {
    const size_t root = explanation->root_count - 1;
    const struct interval range = explanation->roots[root].range;
    dynshape_term *term = ARENA_NEW(explanation->arena, dynshape_term);
    int64_t greatest = 0;
    if (!term || !multiply_int64(coefficient, range.high, &greatest)) {
        return false;
    }
    *term = (dynshape_term){coefficient, root};
    struct affine *form = &explanation->forms[column - explanation->columns->items];
    *form = (struct affine){term, 1, column->sizes.high - greatest};
    return affine_is_root(form) || column->sizes.high <= AFFINE_MAX;
}

static bool share_one_root(struct explanation *explanation, const struct column **members,
                           size_t count) {
    int64_t step = members[0]->step;
    for (size_t i = 1; i < count; i++) {
        step = greatest_common_divisor(step, members[i]->step);
    }
    const int64_t unit = shows_step(explanation->columns, members[0], step) ? 1 : step;
    add_root(explanation, members[0], members[0]->step / unit);
    for (size_t i = 0; i < count; i++) {
        if (!derive(explanation, members[i], members[i]->step / unit)) {
            explanation->root_count--;
            return false;
        }
    }
    return true;
}

static void explain_group(struct explanation *explanation, const struct column **members,
                          size_t count) {
    const struct columns *columns = explanation->columns;
    if (shows_proportions(columns, &columns->groups[members[0]->group].tally) &&
        share_one_root(explanation, members, count)) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        if (!i || columns->requests < FEWEST_REQUESTS ||
            compare_members(&members[i - 1], &members[i])) {
            add_root(explanation, members[i], 1);
        }
        derive(explanation, members[i], 1);
    }
}

void find_roots(struct explanation *explanation) {
    const struct columns *columns = explanation->columns;
    struct arena *arena = explanation->arena;
    const struct column **members = ARENA_ARRAY(arena, const struct column *, columns->count);
    explanation->forms = ARENA_ARRAY(arena, struct affine, columns->count);
    explanation->roots = ARENA_ARRAY(arena, struct root, columns->count);
    if (!members || !explanation->forms || !explanation->roots) {
        return;
    }
    size_t count = 0;
    for (size_t i = 0; i < columns->count; i++) {
        explanation->forms[i].constant = columns->items[i].first;
        if (columns->items[i].group != NO_GROUP) {
            members[count++] = &columns->items[i];
        }
    }
    qsort(members, count, sizeof(const struct column *), compare_members);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && members[end]->group == members[start]->group) {
            end++;
        }
        explain_group(explanation, members + start, end - start);
    }
}
