/* Finds the project file, with one system call for each folder above the working one. */
#include "base/text.h"
#include "cli/io/paths.h"
#include "cli/project/project.h"

#include <limits.h>
#include <unistd.h>

bool has_project_name(const char *path) {
    return equals(path + folder_length(path), PROJECT_FILE);
}

bool project_find(struct project *project, struct arena *arena) {
    char folder[PATH_MAX + 1];
    if (!getcwd(folder, PATH_MAX)) {
        return true; /* the working folder has been removed, and is in no project */
    }
    size_t length = strlen(folder);
    if (folder[length - 1] != '/') {
        folder[length++] = '/';
    }
    project->working_folder = arena_copy(arena, folder, length);
    struct buffer path = {0};
    for (size_t climbed = 0; length && !path.failed; climbed += strlen("../")) {
        struct stat status;
        buffer_string(&path, PROJECT_FILE);
        /* A broken link counts, so that it is reported and not passed over. */
        if (lstat(buffer_text(&path), &status) == 0) {
            project->path = arena_string(arena, buffer_text(&path));
            project->folder = arena_copy(arena, folder, length);
            break;
        }
        buffer_truncate(&path, climbed);
        buffer_string(&path, "../");
        folder[length - 1] = '\0';
        length = folder_length(folder);
    }
    const bool failed = path.failed || arena->failed;
    buffer_free(&path);
    return !failed;
}
