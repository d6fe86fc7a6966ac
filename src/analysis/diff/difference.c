/* The result of a diff, as callers read it. */
#include "analysis/diff/differ.h"

#include <stdlib.h>

void dynshape_difference_free(dynshape_difference *difference) {
    if (difference) {
        arena_free(&difference->arena);
        buffer_free(&difference->counterexample);
        free(difference);
    }
}

dynshape_verdict dynshape_difference_verdict(const dynshape_difference *difference) {
    return difference->verdict;
}

const dynshape_change *dynshape_difference_change(const dynshape_difference *difference,
                                                  size_t index) {
    return index < difference->change_count ? &difference->changes[index] : NULL;
}

const char *dynshape_difference_counterexample(const dynshape_difference *difference) {
    return difference->counterexample.length ? difference->counterexample.bytes : NULL;
}
