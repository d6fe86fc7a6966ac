#include "support/shell.h"

#include "base/file.h"
#include "support/unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

bool put_build_on_path(void) {
    const char *build = getenv("DYNSHAPE_BUILD");
    if (!build) {
        (void)fputs("DYNSHAPE_BUILD must be the absolute path of the build folder\n", stderr);
        return false;
    }
    struct buffer path = {0};
    buffer_format(&path, "%s:%s/examples:%s", build, build, getenv("PATH"));
    const bool is_set = setenv("PATH", buffer_text(&path), 1) == 0 &&
                        setenv("LC_ALL", "C", 1) == 0 && unsetenv("NO_COLOR") == 0;
    buffer_free(&path);
    return is_set;
}

int run_script(const char *folder, const char *script, struct buffer *output) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        if (chdir(folder) == 0 && dup2(ends[1], 1) == 1 && dup2(ends[1], 2) == 2 &&
            freopen("/dev/null", "r", stdin)) {
            execl("/bin/sh", "sh", "-c", script, (char *)NULL);
        }
        _exit(127);
    }
    close(ends[1]);
    assert_int_equal(read_descriptor(ends[0], DYNSHAPE_MAX_DOCUMENT_BYTES, output), DYNSHAPE_OK);
    close(ends[0]);
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void run_or_fail(const char *script) {
    struct buffer output = {0};
    const int code = run_script(".", script, &output);
    (void)fputs(buffer_text(&output), stderr);
    buffer_free(&output);
    assert_int_equal(code, 0);
}
