#include "analysis/domain/search.h"

enum { MAX_HALVINGS = 1024, STEPS_ALONE = 1 << 16 };

bool domain_search_start(struct domain_search *search, struct domain *domain,
                         const struct interval *ranges, int64_t *point, size_t count,
                         struct arena *arena) {
    *search = (struct domain_search){domain, ranges, point, ARENA_ARRAY(arena, int64_t, count),
                                     ARENA_ARRAY(arena, int64_t, count)};
    if (!search->ceiling || !search->corner) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        point[i] = search->ceiling[i] = search->corner[i] = ranges[i].low;
    }
    return true;
}

/* Puts the corner where each variable could go by itself, so that the box from the point to the
 * corner has every allowed point below the ceiling. Returns the widest side, or NULL. */
static const size_t *shrink_box(struct domain_search *search, const struct variables *moved) {
    const size_t *widest = NULL;
    int64_t most = 0;
    for (size_t i = 0; i < moved->count; i++) {
        const size_t variable = moved->items[i];
        search->corner[variable] =
            domain_largest(search->domain, search->point, variable, search->ceiling[variable]);
        if (search->corner[variable] - search->point[variable] > most) {
            most = search->corner[variable] - search->point[variable];
            widest = &moved->items[i];
        }
    }
    return widest;
}

/* The point is allowed on entry. `last_step` is where the domain's count runs out. */
static enum answer search_box(struct domain_search *search, const struct goal *goal,
                              uint64_t last_step, size_t halvings) {
    int64_t *point = search->point;
    if (goal->may_hold(goal->context, point, point)) {
        return ANSWER_SOMETIMES;
    }
    const size_t *widest = shrink_box(search, &goal->variables);
    if (!widest || !goal->may_hold(goal->context, point, search->corner)) {
        return ANSWER_NEVER;
    }
    search->domain->steps += goal->variables.count;
    if (search->domain->steps > last_step || halvings > MAX_HALVINGS) {
        return ANSWER_UNKNOWN;
    }
    const size_t variable = *widest;
    const int64_t low = point[variable];
    const int64_t ceiling = search->ceiling[variable];
    const int64_t middle = low + (search->corner[variable] - low) / 2;
    search->ceiling[variable] = middle;
    enum answer answer = search_box(search, goal, last_step, halvings + 1);
    search->ceiling[variable] = ceiling;
    if (answer == ANSWER_NEVER) {
        point[variable] = domain_next(search->domain, variable, middle);
        answer = search_box(search, goal, last_step, halvings + 1);
        point[variable] = answer == ANSWER_SOMETIMES ? point[variable] : low;
    }
    return answer;
}

/* Raising one variable alone gives the plainest point, and reaches the far ends at once. */
static bool find_alone(struct domain_search *search, const struct goal *goal, size_t index) {
    struct goal alone = *goal;
    alone.variables = (struct variables){&goal->variables.items[index], 1};
    const size_t variable = *alone.variables.items;
    const uint64_t steps =
        (uint64_t)STEPS_ALONE * (1 + domain_limit_count(search->domain, variable));
    const enum answer answer = search_box(search, &alone, search->domain->steps + steps, 0);
    search->corner[variable] = search->ranges[variable].low;
    return answer == ANSWER_SOMETIMES;
}

enum answer domain_search_find(struct domain_search *search, const struct goal *goal,
                               uint64_t steps) {
    const struct variables *moved = &goal->variables;
    bool is_found = false;
    for (size_t i = 0; i < moved->count; i++) {
        search->ceiling[moved->items[i]] = search->ranges[moved->items[i]].high;
    }
    for (size_t i = 0; i < moved->count && !is_found; i++) {
        is_found = find_alone(search, goal, i);
    }
    const enum answer answer =
        is_found ? ANSWER_SOMETIMES : search_box(search, goal, search->domain->steps + steps, 0);
    for (size_t i = 0; i < moved->count; i++) {
        search->corner[moved->items[i]] = search->ranges[moved->items[i]].low;
    }
    return answer;
}

void domain_search_reset(struct domain_search *search, const struct goal *goal) {
    for (size_t i = 0; i < goal->variables.count; i++) {
        search->point[goal->variables.items[i]] = search->ranges[goal->variables.items[i]].low;
    }
}
