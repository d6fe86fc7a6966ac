/* Runs the built programs through a shell. */
#ifndef SUPPORT_SHELL_H
#define SUPPORT_SHELL_H

#include "base/buffer.h"

/* Puts $DYNSHAPE_BUILD and its examples on the PATH. Returns false, having said why, if it cannot.
 */
bool put_build_on_path(void);

/* Appends what the script prints when it runs in `folder`, and returns its exit code. */
int run_script(const char *folder, const char *script, struct buffer *output);

/* Runs it in the current folder, and fails the test unless it exits 0. */
void run_or_fail(const char *script);

#endif
