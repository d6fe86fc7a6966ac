/* Counts sizes in bounded memory, by the method of Misra and Gries. A zeroed struct is empty. */
#ifndef ANALYSIS_TRAFFIC_TALLY_H
#define ANALYSIS_TRAFFIC_TALLY_H

#include <dynshape/common.h>

/* Up to this many different sizes the counts are exact. Beyond, each falls short by at most one
 * part in this many of all that was counted. */
enum { MOST_COUNTERS = 4096 };

struct counter {
    int64_t size;
    uint64_t count;
};

struct tally {
    struct counter *counters; /* in order of size */
    size_t count;
    size_t capacity;
    size_t different; /* sizes seen, up to MOST_COUNTERS */
};

void tally_free(struct tally *tally);

/* These return false if memory runs out. Only an empty tally takes more than 1 for `times`. */
bool tally_add(struct tally *tally, int64_t size, uint64_t times);
bool tally_copy(struct tally *copy, const struct tally *tally);

/* The least of the commonest sizes. Returns false if no size is known to have come twice. */
bool tally_commonest(const struct tally *tally, int64_t *size);

#endif
