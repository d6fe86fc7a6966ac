#include "cli/io/guard.h"

#include "base/text.h"
#include "cli/io/document.h"
#include "cli/io/paths.h"

#include <unistd.h>

struct guard guard_for(const struct arguments *arguments, const struct output *result) {
    const struct command *command = arguments->command;
    struct guard guard = {.result = result};
    const int failed =
        result->path ? stat(result->path, &guard.file) : fstat(result->descriptor, &guard.file);
    guard.is_active = !failed && S_ISREG(guard.file.st_mode);
    /* Through a descriptor, the new version would be added to the old one. */
    if (result->path && !result->appends && arguments->operand_count &&
        command->renews_first_operand && command->renews_first_operand(arguments)) {
        guard.replaceable = arguments->operands[0];
    }
    if (result->path && !result->appends && command->renews_second_operand &&
        arguments->operand_count > 1) {
        guard.replaceable = arguments->operands[1];
    }
    return guard;
}

bool guard_covers(const struct guard *guard, const char *path) {
    struct stat input;
    return guard->is_active &&
           (equals(path, "-") ? fstat(STDIN_FILENO, &input) : stat(path, &input)) == 0 &&
           is_same_file(&input, &guard->file);
}

bool guard_admits(struct guard *guard, const char *path) {
    if (path == guard->replaceable || !guard_covers(guard, path)) {
        return true;
    }
    const char *output = guard->result->path;
    if (output && equals(output, path)) {
        complain("will not overwrite %s, which this command reads; give -o another file", path);
    } else {
        complain("will not write to %s: it is the same file as %s, which this command reads",
                 output ? output : "the output", document_name(path));
    }
    guard->has_refused = true;
    return false;
}

bool guard_admits_arguments(struct guard *guard, const struct arguments *arguments) {
    for (size_t i = 0; !arguments->command->reads_no_operand && i < arguments->operand_count; i++) {
        if (!guard_admits(guard, arguments->operands[i])) {
            return false;
        }
    }
    for (size_t i = 0; i < arguments->option_count; i++) {
        const struct given_option *given = &arguments->options[i];
        const char *takes = given->option->value_name;
        if (given->option != &output_option && takes && equals(takes, "FILE") &&
            !guard_admits(guard, given->value)) {
            return false;
        }
    }
    return true;
}

static bool admits_named(struct guard *guard, const struct project *project, const char *path) {
    if (!path || !guard_covers(guard, path)) {
        return true;
    }
    complain("will not overwrite %s, which %s names; write to another file, or add --isolated",
             path, project->path);
    guard->has_refused = true;
    return false;
}

bool guard_admits_project(struct guard *guard, const struct project *project) {
    if (!guard_admits(guard, project->path)) {
        return false;
    }
    /* The shell's > has emptied the file already, and a refusal would only leave it so. */
    if (!guard->result->path && !guard->file.st_size) {
        return true;
    }
    const bool renews = guard->replaceable && guard_covers(guard, guard->replaceable);
    for (size_t i = 0; i < project->model_count; i++) {
        const struct project_model *entry = &project->models[i];
        if (!admits_named(guard, project, entry->model) ||
            !admits_named(guard, project, entry->ops) ||
            !admits_named(guard, project, renews ? NULL : entry->spec)) {
            return false;
        }
    }
    return true;
}
