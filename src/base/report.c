#include "base/report.h"

#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>

void reporter_start(struct reporter *reporter, dynshape_findings *list, struct source source) {
    memset(reporter, 0, offsetof(struct reporter, pointer));
    reporter->list = list;
    reporter->source = source;
    reporter->ignored = list ? list->ignored : (rule_set){0};
    reporter->pointer_length = 0;
    reporter->pointer_is_cut = false;
}

bool reporter_wants(const struct reporter *reporter, enum rule rule) {
    return reporter->list && !reporter->out_of_memory && !rule_set_has(&reporter->ignored, rule);
}

/* A pointer has a fixed room, as one long key above many faults would make reports quadratic. */
void point_to_key(struct reporter *reporter, const char *key) {
    size_t length = reporter->pointer_length;
    if (reporter->pointer_is_cut) {
        return;
    }
    reporter->pointer[length++] = '/';
    for (; *key && length + 2 < POINTER_BYTES; key++) {
        if (*key == '~' || *key == '/') {
            reporter->pointer[length++] = '~';
            reporter->pointer[length++] = *key == '~' ? '0' : '1';
        } else {
            reporter->pointer[length++] = *key;
        }
    }
    reporter->pointer_is_cut = length + 2 >= POINTER_BYTES;
    if (!reporter->pointer_is_cut) {
        reporter->pointer_length = length;
    }
}

void point_to_index(struct reporter *reporter, size_t index) {
    char digits[24];
    (void)snprintf(digits, sizeof digits, "%zu", index);
    point_to_key(reporter, digits);
}

/* Faults come in runs of one kind, so text that repeats the previous finding's is shared. */
static const char *copy_or_share(struct reporter *reporter, const char *text, size_t length,
                                 const char *previous) {
    if (previous && span_equals(text, length, previous)) {
        return previous;
    }
    const char *copy = arena_copy(&reporter->list->arena, text, length);
    reporter->out_of_memory |= !copy;
    return copy;
}

PRINTF_LIKE(3, 0)
static const char *format_or_share(struct reporter *reporter, const char *previous,
                                   const char *format, va_list arguments) {
    buffer_truncate(&reporter->text, 0);
    buffer_vformat(&reporter->text, format, arguments);
    reporter->out_of_memory |= reporter->text.failed;
    return copy_or_share(reporter, buffer_text(&reporter->text), reporter->text.length, previous);
}

static bool append(struct reporter *reporter, struct finding ***items, size_t *count,
                   struct finding *finding) {
    struct finding **grown =
        arena_grow(&reporter->list->arena, *items, *count, sizeof(struct finding *));
    if (!grown) {
        reporter->out_of_memory = true;
        return false;
    }
    grown[(*count)++] = finding;
    *items = grown;
    return true;
}

/* The finding reported before the pending one of this sequence, or a blank one. */
static const dynshape_finding *view_before(const struct reporter *reporter, size_t sequence) {
    static const dynshape_finding blank = {0};
    return sequence ? &reporter->pending[sequence - 1]->view : &blank;
}

void report(struct reporter *reporter, enum rule rule, struct place place, const char *format,
            ...) {
    const size_t pointer_length = reporter->pointer_length;
    reporter->pointer_length = 0;
    reporter->pointer_is_cut = false;
    reporter->latest = NULL;
    reporter->errors += dynshape_rule_get(rule)->severity == DYNSHAPE_ERROR;
    if (!reporter_wants(reporter, rule)) {
        return;
    }
    struct finding *finding = ARENA_NEW(&reporter->list->arena, struct finding);
    if (!finding) {
        reporter->out_of_memory = true;
        return;
    }
    const dynshape_finding *previous = view_before(reporter, reporter->pending_count);
    const char *file = reporter->source.name ? reporter->source.name : "";
    finding->place = place;
    finding->sequence = reporter->pending_count;
    finding->view.rule = dynshape_rule_get(rule);
    finding->view.file = copy_or_share(reporter, file, strlen(file), previous->file);
    finding->view.pointer =
        copy_or_share(reporter, reporter->pointer, pointer_length, previous->pointer);

    va_list arguments;
    va_start(arguments, format);
    finding->view.message = format_or_share(reporter, previous->message, format, arguments);
    va_end(arguments);

    if (!reporter->out_of_memory &&
        append(reporter, &reporter->pending, &reporter->pending_count, finding)) {
        reporter->latest = finding;
    }
}

void report_help(struct reporter *reporter, const char *format, ...) {
    struct finding *finding = reporter->latest;
    if (finding) {
        va_list arguments;
        va_start(arguments, format);
        const char *previous = view_before(reporter, finding->sequence)->help;
        finding->view.help = format_or_share(reporter, previous, format, arguments);
        va_end(arguments);
    }
}

void report_edit(struct reporter *reporter, enum edit_kind kind, origin_t target) {
    if (reporter->latest && target) {
        reporter->latest->edit = (struct edit){kind, target, NULL};
        reporter->latest->view.fixable = true;
    }
}

void report_edit_with(struct reporter *reporter, enum edit_kind kind, origin_t target,
                      const char *format, ...) {
    if (reporter->latest && target) {
        report_edit(reporter, kind, target);
        va_list arguments;
        va_start(arguments, format);
        reporter->latest->edit.json = format_or_share(reporter, NULL, format, arguments);
        va_end(arguments);
    }
}

static int compare_findings(const void *a, const void *b) {
    const struct finding *left = *(struct finding *const *)a;
    const struct finding *right = *(struct finding *const *)b;
    if (left->view.offset != right->view.offset) {
        return left->view.offset < right->view.offset ? -1 : 1;
    }
    return (left->sequence > right->sequence) - (left->sequence < right->sequence);
}

void reporter_sort(struct reporter *reporter) {
    if (reporter->pending_count > 1) {
        qsort(reporter->pending, reporter->pending_count, sizeof(struct finding *),
              compare_findings);
    }
}

dynshape_status reporter_finish(struct reporter *reporter) {
    dynshape_findings *list = reporter->list;
    for (size_t i = 0; i < reporter->pending_count && !reporter->out_of_memory; i++) {
        append(reporter, &list->items, &list->count, reporter->pending[i]);
    }
    buffer_free(&reporter->text);
    if (reporter->out_of_memory) {
        return DYNSHAPE_NO_MEMORY;
    }
    return reporter->errors ? DYNSHAPE_INVALID : DYNSHAPE_OK;
}
