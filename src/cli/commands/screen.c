#include "cli/commands/screen.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    ITEMS_A_TURN = 16,
    LEAST_ITEMS_A_THREAD = 32, /* fewer take less time than a thread does to start */
    MOST_THREADS = 8,
    STACK_BYTES = 1 << 21 /* some systems give a thread too little for the deepest document */
};

struct screening {
    size_t count;
    screen_test *passes;
    void *context;
    atomic_size_t next;
    atomic_size_t failed;
};

/* An item that fails is worked on twice, so this ends once most do. */
static void *take_turns(void *argument) {
    struct screening *screening = argument;
    for (;;) {
        const size_t first = atomic_fetch_add(&screening->next, ITEMS_A_TURN);
        if (first >= screening->count || screening->failed > ITEMS_A_TURN + first / 2) {
            return NULL;
        }
        for (size_t i = first; i < first + ITEMS_A_TURN && i < screening->count; i++) {
            if (!screening->passes(screening->context, i)) {
                screening->failed++;
            }
        }
    }
}

static size_t threads_for(size_t count) {
    size_t threads = count / LEAST_ITEMS_A_THREAD;
    threads = threads < MOST_THREADS ? threads : MOST_THREADS;
    const long processors = threads > 1 ? sysconf(_SC_NPROCESSORS_ONLN) : 1;
    return processors > 0 && (size_t)processors < threads ? (size_t)processors : threads;
}

void screen(size_t count, screen_test *passes, void *context) {
    struct screening screening = {.count = count, .passes = passes, .context = context};
    const size_t threads = threads_for(count);
    pthread_attr_t attributes;
    if (threads < 2 || pthread_attr_init(&attributes) != 0) {
        return;
    }
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    pthread_t others[MOST_THREADS];
    size_t started = 0;
    while (started + 1 < threads &&
           pthread_create(&others[started], &attributes, take_turns, &screening) == 0) {
        started++;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    take_turns(&screening);
    while (started) {
        pthread_join(others[--started], NULL);
    }
}
