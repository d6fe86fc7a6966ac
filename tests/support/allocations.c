#include "support/allocations.h"

#include <cJSON.h>
#include <stdbool.h>

/* The linker's --wrap option gives these their meaning. */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);
void __real_free(void *memory);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *memory, size_t size);
void __wrap_free(void *memory);

static _Thread_local struct allocation_counts counts;
static _Thread_local size_t failing_attempt;

void watch_allocations(size_t failing) {
    counts = (struct allocation_counts){0};
    failing_attempt = failing;
}

struct allocation_counts stop_watching_allocations(void) {
    failing_attempt = 0;
    return counts;
}

static bool may_allocate(long blocks) {
    const bool may = ++counts.attempts != failing_attempt;
    counts.live += may ? blocks : 0;
    return may;
}

void *__wrap_malloc(size_t size) {
    return may_allocate(1) ? __real_malloc(size) : NULL;
}

void *__wrap_calloc(size_t count, size_t size) {
    return may_allocate(1) ? __real_calloc(count, size) : NULL;
}

void *__wrap_realloc(void *memory, size_t size) {
    return may_allocate(memory ? 0 : 1) ? __real_realloc(memory, size) : NULL;
}

void __wrap_free(void *memory) {
    counts.live -= memory != NULL;
    __real_free(memory);
}

void watch_cjson(void) {
    cJSON_InitHooks(&(cJSON_Hooks){__wrap_malloc, __wrap_free});
}
