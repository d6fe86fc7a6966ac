#include "analysis/traffic/tally.h"

#include <stdlib.h>
#include <string.h>

void tally_free(struct tally *tally) {
    free(tally->counters);
}

static size_t place_of(const struct tally *tally, int64_t size) {
    size_t low = 0;
    size_t high = tally->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (tally->counters[middle].size < size) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void take_one_from_each(struct tally *tally) {
    size_t kept = 0;
    for (size_t i = 0; i < tally->count; i++) {
        if (--tally->counters[i].count) {
            tally->counters[kept++] = tally->counters[i];
        }
    }
    tally->count = kept;
}

static bool set_capacity(struct tally *tally, size_t capacity) {
    struct counter *counters = realloc(tally->counters, capacity * sizeof *counters);
    if (counters) {
        tally->counters = counters;
        tally->capacity = capacity;
    }
    return counters != NULL;
}

bool tally_add(struct tally *tally, int64_t size, uint64_t times) {
    const size_t at = place_of(tally, size);
    if (at < tally->count && tally->counters[at].size == size) {
        tally->counters[at].count += times;
        return true;
    }
    if (tally->count == MOST_COUNTERS) {
        take_one_from_each(tally);
        return true;
    }
    if (tally->count == tally->capacity &&
        !set_capacity(tally, tally->capacity ? 2 * tally->capacity : 4)) {
        return false;
    }
    memmove(&tally->counters[at + 1], &tally->counters[at],
            (tally->count - at) * sizeof *tally->counters);
    tally->counters[at] = (struct counter){size, times};
    tally->count++;
    tally->different += tally->different < tally->count;
    return true;
}

bool tally_copy(struct tally *copy, const struct tally *tally) {
    if (!set_capacity(copy, tally->capacity)) {
        return false;
    }
    memcpy(copy->counters, tally->counters, tally->count * sizeof *tally->counters);
    copy->count = tally->count;
    copy->different = tally->different;
    return true;
}

bool tally_commonest(const struct tally *tally, int64_t *size) {
    uint64_t most = 1;
    for (size_t i = 0; i < tally->count; i++) {
        if (tally->counters[i].count > most) {
            most = tally->counters[i].count;
            *size = tally->counters[i].size;
        }
    }
    return most > 1;
}
