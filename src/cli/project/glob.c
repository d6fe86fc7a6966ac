/* The project's globs, which are read as those of .gitignore are. */
#include "base/text.h"
#include "cli/project/project.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static const char *next_part(const char *path) {
    path += strcspn(path, "/");
    return path + strspn(path, "/");
}

static bool part_is(const char *path, const char *word) {
    return span_equals(path, strcspn(path, "/"), word);
}

static bool part_matches(const char *glob, const char *path) {
    char pattern[PATH_MAX];
    char name[NAME_MAX + 1];
    (void)snprintf(pattern, sizeof pattern, "%.*s", (int)strcspn(glob, "/"), glob);
    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(path, "/"), path);
    return fnmatch(pattern, name, 0) == 0;
}

/* Only the latest "**" is ever retried, which is enough and keeps the time polynomial. */
static bool parts_match(const char *glob, const char *path, bool or_folder) {
    const bool is_anchored = *glob == '/' || *next_part(glob);
    glob += strspn(glob, "/");
    const char *retried_glob = is_anchored ? NULL : glob;
    const char *retried_path = path;
    while (*glob || (*path && !or_folder)) {
        if (part_is(glob, ".")) {
            glob = next_part(glob);
        } else if (part_is(glob, "**")) {
            retried_glob = glob = next_part(glob);
            retried_path = path;
        } else if (*glob && *path && part_matches(glob, path)) {
            glob = next_part(glob);
            path = next_part(path);
        } else if (retried_glob && *retried_path) {
            glob = retried_glob;
            path = retried_path = next_part(retried_path);
        } else {
            return false;
        }
    }
    return true;
}

/* Resolves "." and ".." but no link, so that a linked folder keeps its name in the project. */
static bool spell_in_full(const char *working_folder, const char *path, char full[PATH_MAX]) {
    const char *start = *path == '/' ? "/" : working_folder;
    size_t length = strlen(start);
    if (length + strlen(path) + 2 > PATH_MAX) {
        return false;
    }
    memcpy(full, start, length);
    for (path += strspn(path, "/"); *path; path = next_part(path)) {
        if (part_is(path, "..")) {
            while (length > 1 && full[--length - 1] != '/') {
            }
        } else if (!part_is(path, ".")) {
            const size_t size = strcspn(path, "/");
            memcpy(full + length, path, size);
            length += size;
            full[length++] = '/';
        }
    }
    full[length] = '\0';
    return true;
}

bool project_glob_matches(const struct project *project, const char *glob, const char *path,
                          bool or_folder) {
    char full[PATH_MAX];
    /* A path that seems to lie outside may reach the project through a link. */
    const bool is_inside =
        !equals(path, "-") && ((spell_in_full(project->working_folder, path, full) &&
                                starts_with(full, project->folder)) ||
                               (realpath(path, full) && starts_with(full, project->folder)));
    return is_inside && parts_match(glob, full + strlen(project->folder), or_folder);
}
