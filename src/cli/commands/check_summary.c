#include "cli/commands/check_summary.h"

#include "base/text.h"
#include "cli/reports/printer.h"
#include "json/write.h"

#include <stdio.h>
#include <stdlib.h>

/* A log can name a new place on every line, as with a stray key that holds a request's id. Past
 * this many groups, each rule gets one more for all its further places. */
enum { MOST_GROUPS = 1000 };

struct group {
    const dynshape_rule *rule;
    const char *pointer; /* NULL for all further places */
    const char *message; /* of the first finding */
    size_t line;         /* likewise */
    size_t count;        /* of documents */
    size_t latest_document;
    size_t sequence;
};

static struct group *find_group(struct summary *summary, const dynshape_rule *rule,
                                const char *pointer) {
    buffer_truncate(&summary->key, 0);
    buffer_string(&summary->key, rule->name);
    buffer_string(&summary->key, pointer ? " " : "");
    buffer_string(&summary->key, pointer ? pointer : "");
    return map_get(&summary->by_key, buffer_text(&summary->key));
}

static struct group *group_of(struct summary *summary, const dynshape_finding *finding,
                              size_t lines_before) {
    struct arena *arena = &summary->arena;
    const bool is_full = summary->group_count >= MOST_GROUPS;
    struct group *group = find_group(summary, finding->rule, finding->pointer);
    if (group || (is_full && (group = find_group(summary, finding->rule, NULL)))) {
        return group;
    }
    group = ARENA_NEW(arena, struct group);
    const char *key = arena_string(arena, buffer_text(&summary->key));
    struct group **groups =
        arena_grow(arena, summary->groups, summary->group_count, sizeof(struct group *));
    if (!group || !key || !groups) {
        return NULL;
    }
    *group = (struct group){.rule = finding->rule,
                            .pointer = is_full ? NULL : arena_string(arena, finding->pointer),
                            .message = arena_string(arena, finding->message),
                            .line = lines_before + (finding->line ? finding->line : 1),
                            .sequence = summary->group_count};
    summary->groups = groups;
    groups[summary->group_count++] = group;
    map_add(&summary->by_key, arena, key, group);
    return group;
}

bool summary_add(struct summary *summary, const dynshape_findings *findings, size_t lines_before,
                 bool is_refused) {
    summary->documents++;
    summary->refused += is_refused;
    for (size_t i = 0; i < dynshape_findings_count(findings); i++) {
        struct group *group = group_of(summary, dynshape_findings_get(findings, i), lines_before);
        if (!group) {
            return false;
        }
        group->count += group->latest_document != summary->documents;
        group->latest_document = summary->documents;
        summary->warnings += group->rule->severity == DYNSHAPE_WARNING;
    }
    return !summary->arena.failed && !summary->key.failed;
}

static int compare_groups(const void *left, const void *right) {
    const struct group *a = *(struct group *const *)left;
    const struct group *b = *(struct group *const *)right;
    if (a->rule->severity != b->rule->severity) {
        return a->rule->severity == DYNSHAPE_ERROR ? -1 : 1;
    }
    if (a->count != b->count) {
        return a->count > b->count ? -1 : 1;
    }
    return (a->sequence > b->sequence) - (a->sequence < b->sequence);
}

static void write_json(const struct summary *summary, struct buffer *out) {
    buffer_format(out, "{\"documents\": %zu, \"accepted\": %zu, \"refused\": %zu, \"groups\": [",
                  summary->documents, summary->documents - summary->refused, summary->refused);
    for (size_t i = 0; i < summary->group_count; i++) {
        const struct group *group = summary->groups[i];
        buffer_format(out,
                      "%s\n  {\"rule\": \"%s\", \"severity\": \"%s\", \"pointer\": ", i ? "," : "",
                      group->rule->name, severity_name(group->rule));
        if (group->pointer) {
            json_write_string(out, group->pointer);
        } else {
            buffer_string(out, "null");
        }
        buffer_format(out,
                      ", \"count\": %zu, \"example\": {\"line\": %zu, \"message\": ", group->count,
                      group->line);
        json_write_string(out, group->message);
        buffer_string(out, "}}");
    }
    buffer_string(out, summary->group_count ? "\n]}\n" : "]}\n");
}

static void write_text(const struct summary *summary, struct buffer *out) {
    const int width = snprintf(NULL, 0, "%zu", summary->documents);
    for (size_t i = 0; i < summary->group_count; i++) {
        const struct group *group = summary->groups[i];
        buffer_format(out, "%*zu  %s[%s]", width, group->count, severity_name(group->rule),
                      group->rule->name);
        if (!group->pointer || *group->pointer) {
            buffer_string(out, " at ");
            write_printable(out, group->pointer ? group->pointer : "other places");
        }
        buffer_format(out, "\n%*s  first on line %zu: %s\n", width, "", group->line,
                      group->message);
    }
    buffer_format(out, "Checked %zu document%s: %zu accepted, %zu refused.\n", summary->documents,
                  plural(summary->documents), summary->documents - summary->refused,
                  summary->refused);
}

void summary_write(struct summary *summary, struct buffer *out, bool as_json) {
    if (summary->group_count) {
        qsort(summary->groups, summary->group_count, sizeof(struct group *), compare_groups);
    }
    (as_json ? write_json : write_text)(summary, out);
}

void summary_free(struct summary *summary) {
    arena_free(&summary->arena);
    buffer_free(&summary->key);
}
