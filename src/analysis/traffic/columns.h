/* What each axis has done over the requests, and which axes have moved together. */
#ifndef ANALYSIS_TRAFFIC_COLUMNS_H
#define ANALYSIS_TRAFFIC_COLUMNS_H

#include "analysis/traffic/hull.h"
#include "analysis/traffic/tally.h"
#include "base/arena.h"
#include "base/interval.h"

#define NO_GROUP SIZE_MAX

/* An axis of a tensor, or an integer argument. A "move" is a size less the first request's. */
struct column {
    bool is_integer; /* it has only `sizes`, in which a non-integer counts as -1 */
    struct interval sizes;
    int64_t first;
    int64_t first_move; /* that was not 0 */
    int64_t step;       /* the greatest divisor of all moves */
    size_t group;       /* NO_GROUP while it has not moved */
};

/* Columns whose moves have always been in the same positive proportion. Groups only ever split. */
struct group {
    size_t leader;      /* its first column */
    struct tally tally; /* of the leader's sizes */
};

enum { MOST_FINGERPRINTS = 2 * MOST_HULL_COLUMNS };

struct columns {
    struct column *items;
    size_t count;
    struct group *groups;
    size_t group_count;
    struct stray *strays; /* room for splitting groups */
    struct hull hull;     /* of the leaders' moves, while it has room for every group */
    uint64_t requests;
    uint64_t fingerprints[MOST_FINGERPRINTS];
    size_t different_requests; /* up to MOST_FINGERPRINTS */
};

/* These return false if memory runs out. `row` has a size for each column. */
bool columns_start(struct columns *columns, struct arena *arena, size_t count);
bool columns_add(struct columns *columns, const int64_t *row);

void columns_free(struct columns *columns);

static inline bool columns_have_hull(const struct columns *columns) {
    return columns->group_count <= MOST_HULL_COLUMNS;
}

static inline const struct column *leader_of(const struct columns *columns, size_t group) {
    return &columns->items[columns->groups[group].leader];
}

/* What `column` was in a request where `leader`, of the same group then, had `size`. */
int64_t size_alongside(const struct column *column, const struct column *leader, int64_t size);

#endif
