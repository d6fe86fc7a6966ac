#include "cli/reports/unified_diff.h"

#include "base/arena.h"
#include "base/text.h"

/* Fixes are small and local, so the texts are brought back in step by a bounded search. A longer
 * change gives a diff that is correct but not the shortest. */
enum { CONTEXT_LINES = 3, SEARCH_LINES = 48 };

struct lines {
    const char **starts; /* one more than `count` */
    size_t count;
};

/* The old lines from `old` to `old_end` become the new ones from `new` to `new_end`. */
struct change {
    size_t old, old_end, new, new_end;
};

static struct lines split(struct arena *arena, const char *text) {
    size_t room = 2;
    for (const char *at = text; *at; at++) {
        room += *at == '\n';
    }
    struct lines lines = {ARENA_ARRAY(arena, const char *, room), 0};
    while (lines.starts && *(lines.starts[lines.count] = text)) {
        text += strcspn(text, "\n");
        text += *text == '\n';
        lines.count++;
    }
    return lines;
}

static size_t length_of(const struct lines *lines, size_t index) {
    return (size_t)(lines->starts[index + 1] - lines->starts[index]);
}

/* The ends of the two texts count as a match. */
static bool in_step(const struct lines *old, size_t i, const struct lines *new, size_t j) {
    if (i >= old->count || j >= new->count) {
        return i == old->count && j == new->count;
    }
    return length_of(old, i) == length_of(new, j) &&
           memcmp(old->starts[i], new->starts[j], length_of(old, i)) == 0;
}

static size_t min_size(size_t a, size_t b) {
    return a < b ? a : b;
}

static struct change next_change(const struct lines *old, size_t i, const struct lines *new,
                                 size_t j) {
    while (i < old->count && in_step(old, i, new, j)) {
        i++;
        j++;
    }
    for (size_t distance = 0; distance <= SEARCH_LINES; distance++) {
        for (size_t removed = 0; removed <= distance; removed++) {
            if (in_step(old, i + removed, new, j + distance - removed)) {
                return (struct change){i, i + removed, j, j + distance - removed};
            }
        }
    }
    return (struct change){i, min_size(i + SEARCH_LINES, old->count), j,
                           min_size(j + SEARCH_LINES, new->count)};
}

static bool is_empty(struct change change) {
    return change.old == change.old_end && change.new == change.new_end;
}

static void write_lines(struct buffer *out, char mark, const struct lines *lines, size_t start,
                        size_t end) {
    for (size_t i = start; i < end; i++) {
        buffer_char(out, mark);
        buffer_append(out, lines->starts[i], length_of(lines, i));
        if (lines->starts[i + 1][-1] != '\n') {
            buffer_string(out, "\n\\ No newline at end of file\n");
        }
    }
}

/* Writes the hunk that begins with `change`, and returns the first change after it. */
static struct change write_hunk(struct buffer *out, const struct lines *old,
                                const struct lines *new, struct change change) {
    const struct change first = change;
    const size_t before = min_size(CONTEXT_LINES, first.old);
    struct buffer body = {0};
    struct change last = change;
    for (size_t written = first.old - before;
         !is_empty(change) && change.old - written <= (size_t)2 * CONTEXT_LINES;
         change = next_change(old, last.old_end, new, last.new_end)) {
        write_lines(&body, ' ', old, written, change.old);
        write_lines(&body, '-', old, change.old, change.old_end);
        write_lines(&body, '+', new, change.new, change.new_end);
        written = change.old_end;
        last = change;
    }
    const size_t after = min_size(CONTEXT_LINES, old->count - last.old_end);
    write_lines(&body, ' ', old, last.old_end, last.old_end + after);
    buffer_format(out, "@@ -%zu,%zu +%zu,%zu @@\n%s", first.old - before + 1,
                  last.old_end - first.old + before + after, first.new - before + 1,
                  last.new_end - first.new + before + after, buffer_text(&body));
    out->failed |= body.failed;
    buffer_free(&body);
    return change;
}

/* patch reads a name in double quotes as C reads a string. */
static void write_header(struct buffer *out, const char *mark, const char *name) {
    bool is_plain = true;
    for (const char *at = name; *at; at++) {
        is_plain = is_plain && (is_word_byte(*at) || strchr("./-+<>", *at));
    }
    buffer_format(out, "%s %s", mark, is_plain ? name : "\"");
    for (const char *at = name; !is_plain && *at; at++) {
        if (*at >= ' ' && *at <= '~' && *at != '"' && *at != '\\') {
            buffer_char(out, *at);
        } else {
            buffer_format(out, "\\%03o", (unsigned char)*at);
        }
    }
    buffer_string(out, is_plain ? "\n" : "\"\n");
}

void write_unified_diff(struct buffer *out, const char *name, const char *old, const char *new) {
    struct arena arena = {0};
    const struct lines old_lines = split(&arena, old);
    const struct lines new_lines = split(&arena, new);
    if (old_lines.starts && new_lines.starts && !equals(old, new)) {
        write_header(out, "---", name);
        write_header(out, "+++", name);
        struct change change = next_change(&old_lines, 0, &new_lines, 0);
        while (!is_empty(change)) {
            change = write_hunk(out, &old_lines, &new_lines, change);
        }
    }
    out->failed |= arena.failed;
    arena_free(&arena);
}
