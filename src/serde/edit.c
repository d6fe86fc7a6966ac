#include "serde/edit.h"

#include <stdlib.h>
#include <string.h>

/* Values are visited in document order, so the edits are used up from the front. */
struct editor {
    const char *text;
    const struct edit *next;
    const struct edit *end;
    struct buffer *out; /* NULL while passing over a value that is removed */
};

struct edits {
    const char *replacement;
    bool removes;
    const struct edit *appends;
    size_t append_count;
};

static int compare_edits(const void *a, const void *b) {
    const struct edit *left = a;
    const struct edit *right = b;
    if (left->target != right->target) {
        return left->target < right->target ? -1 : 1;
    }
    if (left->kind != right->kind) {
        return left->kind < right->kind ? -1 : 1;
    }
    return left->json ? strcmp(left->json, right->json) : 0;
}

static struct edits take_edits(struct editor *editor, const json_value *value) {
    struct edits edits = {0};
    for (; editor->next < editor->end && editor->next->target <= json_origin(value);
         editor->next++) {
        const struct edit *edit = editor->next;
        edits.removes |= edit->kind == EDIT_REMOVE;
        if (edit->kind == EDIT_REPLACE) {
            edits.replacement = edit->json;
        } else if (edit->kind == EDIT_APPEND && edits.append_count++ == 0) {
            edits.appends = edit;
        }
    }
    return edits;
}

static void copy(const struct editor *editor, size_t start, size_t end) {
    if (editor->out) {
        buffer_append(editor->out, editor->text + start, end - start);
    }
}

static void add(const struct editor *editor, const char *text) {
    if (editor->out) {
        buffer_string(editor->out, text);
    }
}

static size_t end_of_space(const struct editor *editor, size_t offset) {
    while (is_json_space(editor->text[offset])) {
        offset++;
    }
    return offset;
}

static size_t write_value(struct editor *editor, const json_value *value,
                          const struct edits *edits);

/* A new item is laid out like the last one: on a line of its own, or after a space. */
static void append_items(const struct editor *editor, const struct edits *edits, size_t kept,
                         size_t last_start) {
    const size_t indent_end = end_of_space(editor, last_start);
    const bool has_own_line = memchr(editor->text + last_start, '\n', indent_end - last_start);
    for (size_t i = 0; i < edits->append_count; i++) {
        if (i && strcmp(edits->appends[i].json, edits->appends[i - 1].json) == 0) {
            continue;
        }
        if (kept++) {
            add(editor, has_own_line ? "," : ", ");
            copy(editor, last_start, has_own_line ? indent_end : last_start);
        }
        add(editor, edits->appends[i].json);
    }
}

/* An item takes the white space before it along, and the first that is kept gets the first's. */
static size_t write_container(struct editor *editor, const json_value *container,
                              const struct edits *edits) {
    const size_t open = offset_of_origin(json_origin(container));
    struct buffer *out = editor->out;
    size_t kept = 0;
    size_t item_start = open + 1;
    size_t item_end = open + 1;
    copy(editor, open, open + 1);
    JSON_FOR_EACH (item, container) {
        const struct edits item_edits = take_edits(editor, item);
        item_start = item_end == open + 1 ? item_end : end_of_space(editor, item_end) + 1;
        editor->out = item_edits.removes ? NULL : out;
        if (kept) {
            copy(editor, item_end, end_of_space(editor, item_start));
        } else if (editor->out) {
            copy(editor, open + 1, end_of_space(editor, open + 1));
        }
        copy(editor, end_of_space(editor, item_start), offset_of_origin(json_origin(item)));
        item_end = write_value(editor, item, &item_edits);
        kept += !item_edits.removes;
    }
    editor->out = out;
    append_items(editor, edits, kept, item_start);
    const size_t close = end_of_space(editor, item_end);
    const bool keeps_space = kept || !(json_first(container) || edits->append_count);
    copy(editor, keeps_space ? item_end : close, close + 1);
    return close + 1;
}

/* Returns the offset at which the value ends in the old text. */
static size_t write_value(struct editor *editor, const json_value *value,
                          const struct edits *edits) {
    if (json_is_container(value)) {
        return write_container(editor, value, edits);
    }
    const size_t start = offset_of_origin(json_origin(value));
    const size_t end = start + token_length(editor->text + start);
    if (edits->replacement) {
        add(editor, edits->replacement);
    } else {
        copy(editor, start, end);
    }
    return end;
}

void apply_edits(const struct source *source, const json_value *document, struct edit *edits,
                 size_t count, struct buffer *out) {
    qsort(edits, count, sizeof *edits, compare_edits);
    struct editor editor = {source->text, edits, edits + count, out};
    const struct edits own = take_edits(&editor, document);
    copy(&editor, 0, offset_of_origin(json_origin(document)));
    copy(&editor, write_value(&editor, document, &own), source->length);
}
