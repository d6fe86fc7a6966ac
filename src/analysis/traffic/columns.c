#include "analysis/traffic/columns.h"

#include "base/checked.h"

#include <stdlib.h>

/* In lowest terms, with a positive denominator. */
struct ratio {
    int64_t numerator;
    int64_t denominator;
};

/* A column that leaves its group. Those of one group and one pace stay together. */
struct stray {
    size_t group;
    struct ratio pace;
    size_t column;
};

bool columns_start(struct columns *columns, struct arena *arena, size_t count) {
    columns->items = ARENA_ARRAY(arena, struct column, count);
    columns->groups = ARENA_ARRAY(arena, struct group, count);
    columns->strays = ARENA_ARRAY(arena, struct stray, count);
    columns->count = count;
    return !arena->failed;
}

void columns_free(struct columns *columns) {
    for (size_t i = 0; i < columns->group_count; i++) {
        tally_free(&columns->groups[i].tally);
    }
}

static struct ratio ratio_of(int64_t numerator, int64_t denominator) {
    const int64_t common = greatest_common_divisor(numerator, denominator);
    const int64_t divisor = denominator < 0 ? -common : common;
    return (struct ratio){numerator / divisor, denominator / divisor};
}

int64_t size_alongside(const struct column *column, const struct column *leader, int64_t size) {
    const struct ratio scale = ratio_of(column->first_move, leader->first_move);
    return column->first + (size - leader->first) / scale.denominator * scale.numerator;
}

static bool keeps_pace(const struct column *column, int64_t move, const struct column *leader,
                       int64_t lead) {
    if (column->first_move == leader->first_move) {
        return move == lead;
    }
    const struct ratio own = ratio_of(move, column->first_move);
    const struct ratio led = ratio_of(lead, leader->first_move);
    return own.numerator == led.numerator && own.denominator == led.denominator;
}

static size_t find_strays(struct columns *columns, const int64_t *row) {
    size_t count = 0;
    for (size_t i = 0; i < columns->count; i++) {
        struct column *column = &columns->items[i];
        column->sizes = interval_hull(column->sizes, interval_point(row[i]));
        if (column->is_integer) {
            continue;
        }
        const int64_t move = row[i] - column->first;
        column->step = column->step == 1 ? 1 : greatest_common_divisor(move, column->step);
        if (column->group != NO_GROUP) {
            const size_t at = columns->groups[column->group].leader;
            const struct column *leader = &columns->items[at];
            if (!keeps_pace(column, move, leader, row[at] - leader->first)) {
                columns->strays[count++] =
                    (struct stray){column->group, ratio_of(move, column->first_move), i};
            }
        } else if (move) {
            column->first_move = move;
            columns->strays[count++] = (struct stray){NO_GROUP, {move < 0 ? -1 : 1, 1}, i};
        }
    }
    return count;
}

static int compare_paces(const struct stray *a, const struct stray *b) {
    if (a->group != b->group) {
        return a->group < b->group ? -1 : 1;
    }
    if (a->pace.numerator != b->pace.numerator) {
        return a->pace.numerator < b->pace.numerator ? -1 : 1;
    }
    return (a->pace.denominator > b->pace.denominator) -
           (a->pace.denominator < b->pace.denominator);
}

static int compare_strays(const void *left, const void *right) {
    const struct stray *a = left;
    const struct stray *b = right;
    const int order = compare_paces(a, b);
    return order ? order : (a->column > b->column) - (a->column < b->column);
}

/* The new group's past follows from that of the group which it leaves. */
static bool found_group(struct columns *columns, const struct stray *stray) {
    const struct column *column = &columns->items[stray->column];
    struct group *group = &columns->groups[columns->group_count++];
    group->leader = stray->column;
    if (stray->group == NO_GROUP) {
        if (columns_have_hull(columns)) {
            hull_widen(&columns->hull, 0, 0);
        }
        return tally_add(&group->tally, column->first, columns->requests);
    }
    const struct column *leader = leader_of(columns, stray->group);
    if (columns_have_hull(columns)) {
        hull_widen(
            &columns->hull, stray->group,
            residue_quotient(residue_of(column->first_move), residue_of(leader->first_move)));
    }
    if (!tally_copy(&group->tally, &columns->groups[stray->group].tally)) {
        return false;
    }
    for (size_t i = 0; i < group->tally.count; i++) {
        int64_t *size = &group->tally.counters[i].size;
        *size = size_alongside(column, leader, *size);
    }
    return true;
}

static bool split_groups(struct columns *columns, const int64_t *row) {
    struct stray *strays = columns->strays;
    const size_t count = find_strays(columns, row);
    qsort(strays, count, sizeof *strays, compare_strays);
    for (size_t i = 0; i < count; i++) {
        if ((!i || compare_paces(&strays[i - 1], &strays[i])) &&
            !found_group(columns, &strays[i])) {
            return false;
        }
        columns->items[strays[i].column].group = columns->group_count - 1;
    }
    return true;
}

/* Two requests with one fingerprint count as one, which only makes for less evidence. */
static void count_if_different(struct columns *columns, const int64_t *row) {
    if (columns->different_requests == MOST_FINGERPRINTS) {
        return;
    }
    uint64_t fingerprint = 0;
    for (size_t i = 0; i < columns->count; i++) {
        if (!columns->items[i].is_integer) {
            fingerprint = (fingerprint + (uint64_t)row[i]) * UINT64_C(0x9E3779B97F4A7C15);
        }
    }
    for (size_t i = 0; i < columns->different_requests; i++) {
        if (columns->fingerprints[i] == fingerprint) {
            return;
        }
    }
    columns->fingerprints[columns->different_requests++] = fingerprint;
}

bool columns_add(struct columns *columns, const int64_t *row) {
    for (size_t i = 0; !columns->requests && i < columns->count; i++) {
        columns->items[i].first = row[i];
        columns->items[i].sizes = interval_point(row[i]);
        columns->items[i].group = NO_GROUP;
    }
    if (!split_groups(columns, row)) {
        return false;
    }
    for (size_t i = 0; i < columns->group_count; i++) {
        if (!tally_add(&columns->groups[i].tally, row[columns->groups[i].leader], 1)) {
            return false;
        }
    }
    if (columns_have_hull(columns)) {
        residue moves[MOST_HULL_COLUMNS] = {0};
        for (size_t i = 0; i < columns->group_count; i++) {
            moves[i] = residue_of(row[columns->groups[i].leader] - leader_of(columns, i)->first);
        }
        hull_add(&columns->hull, moves);
    }
    count_if_different(columns, row);
    columns->requests++;
    return true;
}
