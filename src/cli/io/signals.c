#include "cli/io/signals.h"

#include "base/compiler.h"

#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef SIGRTMAX
#define LAST_SIGNAL SIGRTMAX
#else
#define LAST_SIGNAL 31
#endif

/* The file of -o, and one that is being rewritten. */
static const char *_Atomic doomed[2];

static void remove_and_end(int number) {
    for (size_t i = 0; i < COUNT_OF(doomed); i++) {
        const char *path = doomed[i];
        if (path) {
            unlink(path);
        }
    }
    /* Not SA_RESETHAND: with it, a signal that is sent twice can end the process too early. */
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

static bool ends_process(int number) {
    static const int harmless[] = {SIGCHLD, SIGCONT, SIGTSTP, SIGTTIN, SIGTTOU, SIGURG, SIGWINCH};
    for (size_t i = 0; i < COUNT_OF(harmless); i++) {
        if (number == harmless[i]) {
            return false;
        }
    }
    return true;
}

static void catch_signals(void) {
    static bool are_caught;
    for (int number = 1; !are_caught && number <= LAST_SIGNAL; number++) {
        struct sigaction action;
        /* One that the caller ignores, as nohup does, stays ignored. */
        if (ends_process(number) && sigaction(number, NULL, &action) == 0 &&
            action.sa_handler == SIG_DFL) {
            action.sa_handler = remove_and_end;
            action.sa_flags = 0;
            sigfillset(&action.sa_mask);
            sigaction(number, &action, NULL);
        }
    }
    are_caught = true;
}

int make_temporary(char *path) {
    const size_t slot = doomed[0] != NULL;
    if (doomed[slot]) {
        errno = EMFILE;
        return -1;
    }
    catch_signals();
    /* No signal may come between making the file and noting it. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    const int descriptor = mkstemp(path);
    const int cause = errno;
    doomed[slot] = descriptor < 0 ? NULL : path;
    sigprocmask(SIG_SETMASK, &before, NULL);
    errno = cause;
    return descriptor;
}

void keep_on_signal(const char *path) {
    for (size_t i = 0; i < COUNT_OF(doomed); i++) {
        if (doomed[i] == path) {
            doomed[i] = NULL;
        }
    }
}
