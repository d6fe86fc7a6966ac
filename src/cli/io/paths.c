#include "cli/io/paths.h"

#include "base/text.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

size_t folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}

/* Returns false if the path is no link. */
static bool follow_link(struct buffer *path) {
    char next[PATH_MAX];
    const ssize_t length = readlink(buffer_text(path), next, sizeof next);
    if (length > 0) {
        buffer_truncate(path, next[0] == '/' ? 0 : folder_length(buffer_text(path)));
        buffer_append(path, next, (size_t)length);
    }
    return length > 0;
}

int follow_links(const char *path, struct buffer *target) {
    buffer_string(target, path);
    for (int links = 0; links < MOST_LINKS && !target->failed; links++) {
        if (!follow_link(target)) {
            return 0;
        }
    }
    return target->failed ? ENOMEM : ELOOP;
}

static int descriptor_at(const char *path) {
    static const char *const own_folders[] = {"/dev/fd", "/proc/self/fd", "/proc/thread-self/fd"};
    const size_t length = folder_length(path);
    char given[PATH_MAX];
    char folder[PATH_MAX];
    int64_t number = 0;
    if (!parse_integer(path + length, &number) || number < 0 || number > INT_MAX ||
        length + 2 > sizeof given) {
        return NO_DESCRIPTOR;
    }
    (void)snprintf(given, sizeof given, "%.*s.", (int)length, path);
    if (!realpath(given, folder)) {
        return NO_DESCRIPTOR;
    }
    for (size_t i = 0; i < COUNT_OF(own_folders); i++) {
        if (realpath(own_folders[i], given) && equals(given, folder)) {
            return (int)number;
        }
    }
    return starts_with(folder, "/proc/") && ends_with(folder, "/fd") ? FOREIGN_DESCRIPTOR
                                                                     : NO_DESCRIPTOR;
}

int named_descriptor(const char *path) {
    struct buffer step = {0};
    int descriptor = NO_DESCRIPTOR;
    buffer_string(&step, path);
    for (int links = 0; links < MOST_LINKS && !step.failed; links++) {
        descriptor = descriptor_at(buffer_text(&step));
        if (descriptor != NO_DESCRIPTOR || !follow_link(&step)) {
            break;
        }
    }
    buffer_free(&step);
    return descriptor;
}
