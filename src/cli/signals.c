#include "cli/signals.h"

#include "base/compiler.h"

#include <signal.h>
#include <stddef.h>
#include <unistd.h>

/* The file of -o, and one that is being rewritten. */
static const char *_Atomic doomed[2];

static void remove_and_end(int number) {
    for (size_t i = 0; i < COUNT_OF(doomed); i++) {
        const char *path = doomed[i];
        if (path) {
            unlink(path);
        }
    }
    (void)raise(number); /* the default action is back by now */
}

static void catch_signals(void) {
    static const int numbers[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction action;
        /* One that the caller ignores, as nohup does, stays ignored. */
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL) {
            action.sa_handler = remove_and_end;
            action.sa_flags = (int)SA_RESETHAND;
            sigaction(numbers[i], &action, NULL);
        }
    }
}

void remove_on_signal(const char *path) {
    catch_signals();
    doomed[doomed[0] != NULL] = path;
}

void keep_on_signal(const char *path) {
    for (size_t i = 0; i < COUNT_OF(doomed); i++) {
        if (doomed[i] == path) {
            doomed[i] = NULL;
        }
    }
}
