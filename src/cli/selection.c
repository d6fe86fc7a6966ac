#include "cli/selection.h"

#include "base/quote.h"
#include "base/suggest.h"
#include "base/text.h"
#include "cli/io/messages.h"

const char *nearest_rule(const char *word) {
    struct suggestion suggestion = suggest_for(word, strlen(word));
    for (size_t i = 0; dynshape_rule_get(i); i++) {
        suggest_consider(&suggestion, dynshape_rule_get(i)->name);
    }
    return suggestion.best;
}

bool begins_a_rule(const char *prefix, dynshape_severity severity) {
    const dynshape_rule *rule = NULL;
    for (size_t i = 0; (rule = dynshape_rule_get(i)); i++) {
        if (rule->severity == severity && starts_with(rule->name, prefix)) {
            return true;
        }
    }
    return false;
}

static const char **read_prefixes(const struct arguments *arguments, const struct option *option,
                                  struct arena *arena) {
    const char **prefixes = option_items(arguments, option, arena);
    for (const char **prefix = prefixes; prefix && *prefix; prefix++) {
        if (begins_a_rule(*prefix, DYNSHAPE_WARNING)) {
            continue;
        }
        if (begins_a_rule(*prefix, DYNSHAPE_ERROR)) {
            usage_error(arguments->command, NULL,
                        "--%s takes warnings, and %s is an error, which is always reported",
                        option->name, quote(*prefix).text);
        } else {
            usage_error(arguments->command, nearest_rule(*prefix),
                        "no warning has a name that begins with %s", quote(*prefix).text);
        }
        return NULL;
    }
    return prefixes;
}

static bool has_any_prefix(const char *name, const char **prefixes) {
    while (prefixes && *prefixes && !starts_with(name, *prefixes)) {
        prefixes++;
    }
    return prefixes && *prefixes;
}

bool choose_ignored_warnings(const struct arguments *arguments, const struct project *project,
                             struct arena *arena, rule_set *warnings) {
    const char **selected = read_prefixes(arguments, &select_option, arena);
    const char **ignored = selected ? read_prefixes(arguments, &ignore_option, arena) : NULL;
    if (!ignored) {
        return false;
    }
    /* As in ruff, --select starts afresh, and --ignore adds to what the project ignores. */
    const bool starts_afresh = option_value(arguments, &select_option) != NULL;
    const char **also_ignored = starts_afresh ? NULL : project->ignore;
    selected = starts_afresh ? selected : project->select;
    for (enum rule index = 0; index < RULE_COUNT; index++) {
        const dynshape_rule *rule = dynshape_rule_get(index);
        if (rule->severity == DYNSHAPE_WARNING &&
            (has_any_prefix(rule->name, ignored) || has_any_prefix(rule->name, also_ignored) ||
             (selected && !has_any_prefix(rule->name, selected)))) {
            rule_set_add(warnings, index);
        }
    }
    return true;
}

dynshape_status ignore_for_file(dynshape_findings *findings, const struct project *project,
                                const char *path) {
    dynshape_status status = DYNSHAPE_OK;
    for (size_t i = 0; i < project->file_ignores_count; i++) {
        const struct file_ignores *entry = &project->file_ignores[i];
        if (!project_glob_matches(project, entry->glob, path, true)) {
            continue;
        }
        for (const char **prefix = entry->prefixes; status == DYNSHAPE_OK && *prefix; prefix++) {
            status = dynshape_findings_ignore(findings, *prefix);
        }
    }
    return status;
}
