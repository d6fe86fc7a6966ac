/* Runs a test on many items at once, so that a slower pass in order can skip those that pass. */
#ifndef CLI_COMMANDS_SCREEN_H
#define CLI_COMMANDS_SCREEN_H

#include <stdbool.h>
#include <stddef.h>

/* Called from several threads, at most once for an index. It prints nothing. */
typedef bool screen_test(void *context, size_t index);

/* Tests none, some or all of the indexes below `count`: it gives up where threads would not pay.
 * No thread outlives the call, and only the caller's takes signals. */
void screen(size_t count, screen_test *passes, void *context);

#endif
