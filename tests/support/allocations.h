/* Counts allocations and makes them fail. Tests are linked so that every malloc, calloc, realloc
 * and free of the library comes through here. */
#ifndef SUPPORT_ALLOCATIONS_H
#define SUPPORT_ALLOCATIONS_H

#include <stddef.h>

struct allocation_counts {
    size_t attempts;
    long live; /* allocated and not freed */
};

/* Starts counting in this thread. The attempt of number `failing`, from 1, fails; 0 fails none. */
void watch_allocations(size_t failing);
struct allocation_counts stop_watching_allocations(void);

/* Sends cJSON's allocations through here too. */
void watch_cjson(void);

#endif
