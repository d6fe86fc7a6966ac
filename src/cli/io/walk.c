#define _DEFAULT_SOURCE /* for d_type, which spares a stat call for each file */

#include "cli/io/walk.h"

#include "base/map.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

struct walker {
    const struct arguments *arguments;
    const struct project *project;
    struct arena *arena;
    struct file_list *list;
    struct map seen_paths;
    struct map seen_folders; /* by device and inode, so that a loop of links ends */
};

struct entry {
    const char *path;
    const char *name;
    bool is_plain_file;
};

static const char *without_leading_dot(const char *path) {
    while (take(&path, "./")) {
    }
    return path;
}

static void add_file(struct walker *walker, struct listed_file file) {
    struct file_list *list = walker->list;
    if (map_add(&walker->seen_paths, walker->arena, without_leading_dot(file.path), file.path)) {
        return;
    }
    struct listed_file *files = arena_grow(walker->arena, list->files, list->count, sizeof file);
    if (files) {
        files[list->count++] = file;
        list->files = files;
    }
}

/* A glob may match the whole path or any tail of it, so "build" and "old/x.json" work anywhere. */
static bool glob_matches(struct arena *arena, const char *glob, const char *path) {
    glob = without_leading_dot(glob);
    take(&glob, "**/");
    if (ends_with(glob, "/") && !(glob = arena_copy(arena, glob, strlen(glob) - 1))) {
        return false;
    }
    while (fnmatch(glob, path, 0) != 0) {
        path = strchr(path, '/');
        if (!path++) {
            return false;
        }
    }
    return true;
}

/* --exclude takes the place of the project's list. */
static bool project_excludes(const struct walker *walker, const char *path, bool or_folder) {
    const char **glob =
        option_value(walker->arguments, &exclude_option) ? NULL : walker->project->exclude;
    while (glob && *glob && !project_glob_matches(walker->project, *glob, path, or_folder)) {
        glob++;
    }
    return glob && *glob;
}

static bool is_excluded(struct walker *walker, const char *path) {
    size_t cursor = 0;
    const char *glob = NULL;
    while ((glob = next_option_value(walker->arguments, &exclude_option, &cursor))) {
        if (glob_matches(walker->arena, glob, path)) {
            return true;
        }
    }
    return project_excludes(walker, path, false);
}

static bool is_first_visit(struct walker *walker, const struct stat *folder) {
    char identity[48];
    (void)snprintf(identity, sizeof identity, "%jx:%jx", (uintmax_t)folder->st_dev,
                   (uintmax_t)folder->st_ino);
    const char *key = arena_string(walker->arena, identity);
    return key && !map_add(&walker->seen_folders, walker->arena, key, key);
}

/* By code point, where alphasort would follow the locale. */
static int compare_names(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static struct entry make_entry(struct arena *arena, const char *folder,
                               const struct dirent *found) {
    const char *prefix = equals(folder, ".") ? "" : folder;
    const char *slash = !*prefix || ends_with(prefix, "/") ? "" : "/";
    const size_t name_start = strlen(prefix) + strlen(slash);
    const size_t size = name_start + strlen(found->d_name) + 1;
    char *path = ARENA_ARRAY(arena, char, size);
    if (!path) {
        return (struct entry){0};
    }
    stpcpy(stpcpy(stpcpy(path, prefix), slash), found->d_name);
    return (struct entry){path, path + name_start, found->d_type == DT_REG};
}

static void walk_folder(struct walker *walker, const char *folder, const struct stat *status);

static void visit(struct walker *walker, const struct entry *entry) {
    const char *extension = strrchr(entry->name, '.');
    const bool is_json =
        extension && strcasecmp(extension, ".json") == 0 && !has_project_name(entry->name);
    struct stat status = {.st_mode = S_IFREG};
    const int error = entry->is_plain_file || stat(entry->path, &status) == 0 ? 0 : errno;
    if (!error && S_ISDIR(status.st_mode)) {
        if (entry->name[0] != '.' && !is_excluded(walker, entry->path)) {
            walk_folder(walker, entry->path, &status);
        }
    } else if (is_json && (error || S_ISREG(status.st_mode)) && !is_excluded(walker, entry->path)) {
        add_file(walker,
                 (struct listed_file){.path = entry->path, .is_regular = !error, .error = error});
    }
}

static void walk_folder(struct walker *walker, const char *folder, const struct stat *status) {
    if (!is_first_visit(walker, status)) {
        return;
    }
    struct dirent **found = NULL;
    const int count = scandir(folder, &found, NULL, compare_names);
    if (count < 0) {
        add_file(walker, (struct listed_file){.path = folder, .error = errno});
    }
    for (int i = 0; i < count; i++) {
        const struct entry entry = make_entry(walker->arena, folder, found[i]);
        free(found[i]);
        if (entry.path) {
            visit(walker, &entry);
        }
    }
    free(found);
}

bool list_files(const struct arguments *arguments, const struct project *project,
                struct arena *arena, struct file_list *list) {
    struct walker walker = {
        .arguments = arguments, .project = project, .arena = arena, .list = list};
    struct map named = {0};
    *list = (struct file_list){0};
    for (size_t i = 0; i < arguments->operand_count; i++) {
        const char *path = arguments->operands[i];
        struct stat status;
        const bool exists = !equals(path, "-") && stat(path, &status) == 0;
        if (exists && S_ISDIR(status.st_mode)) {
            walk_folder(&walker, path, &status);
        } else if (!option_value(arguments, &only_specs_option) ||
                   !(has_project_name(path) || project_excludes(&walker, path, true))) {
            add_file(&walker, (struct listed_file){
                                  .path = path, .is_regular = exists && S_ISREG(status.st_mode)});
            map_add(&named, arena, without_leading_dot(path), path);
        }
    }
    /* A file may have been met in a folder before it was named. */
    for (size_t i = 0; i < list->count; i++) {
        list->files[i].is_named = map_get(&named, without_leading_dot(list->files[i].path)) != NULL;
    }
    return !arena->failed;
}
