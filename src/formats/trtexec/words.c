#include "formats/trtexec/words.h"

#include "base/log_text.h"
#include "base/text.h"
#include "json/source.h"

bool start_words(struct word_reader *reader, struct arena *arena, struct source source) {
    /* Each word but the last is followed by a byte that makes room for its terminator. */
    *reader = (struct word_reader){.text = source.text,
                                   .is_log = strstr(source.text, TRTEXEC_LOG_MARK) != NULL,
                                   .bytes = ARENA_ARRAY(arena, char, source.length + 1),
                                   .offsets = ARENA_ARRAY(arena, uint32_t, source.length + 1)};
    return reader->bytes && reader->offsets;
}

/* The length of a line continuation of sh, cmd.exe or PowerShell, or 0. */
static size_t continuation_at(const char *text) {
    if (!*text || !strchr("\\^`", *text)) {
        return 0;
    }
    const size_t end = 1 + strspn(text + 1, " \t\r");
    return text[end] == '\n' ? end + 1 : 0;
}

/* The length of what parts two words, or 0. */
static size_t gap_at(const char *text) {
    if (starts_with(text, NO_BREAK_SPACE)) {
        return strlen(NO_BREAK_SPACE);
    }
    return *text && strchr(" \t\r\n;|&<>`", *text) ? 1 : skip_colour(text, 0);
}

static void skip_to_word(struct word_reader *reader) {
    while (reader->text[reader->at]) {
        const char *here = reader->text + reader->at;
        const size_t gap = continuation_at(here) ? continuation_at(here) : gap_at(here);
        if (reader->is_log && !reader->is_on_marked_line) {
            const char *mark = strstr(here, TRTEXEC_LOG_MARK);
            reader->at += mark ? (size_t)(mark - here) : strlen(here);
            reader->is_on_marked_line = true;
        } else if (gap) {
            reader->is_on_marked_line = *here != '\n';
            reader->at += gap;
        } else if (*here == '#' && !reader->is_log) {
            reader->at += strcspn(here, "\n");
        } else {
            return;
        }
    }
}

bool next_word(struct word_reader *reader, struct word *word) {
    skip_to_word(reader);
    const char *text = reader->text;
    if (!text[reader->at]) {
        return false;
    }
    size_t length = 0;
    char open_quote = '\0';
    while (text[reader->at] && text[reader->at] != '\n') {
        const char *here = text + reader->at;
        if (continuation_at(here)) {
            reader->at += continuation_at(here);
            continue;
        }
        if (!open_quote && gap_at(here)) {
            break;
        }
        const bool is_escape = *here == '\\' && open_quote != '\'' && here[1] &&
                               strchr(open_quote ? "\"\\$`" : "\"\\$`' ", here[1]);
        reader->at += is_escape;
        if (!is_escape && (open_quote ? *here == open_quote : *here == '"' || *here == '\'')) {
            open_quote = (char)(open_quote ? '\0' : *here);
        } else if (text[reader->at] != '\'') { /* trtexec drops those that reach it */
            reader->offsets[length] = (uint32_t)reader->at;
            reader->bytes[length++] = text[reader->at];
        }
        reader->at++;
    }
    reader->offsets[length] = (uint32_t)reader->at;
    *word = (struct word){reader->bytes, reader->offsets, length, open_quote != '\0'};
    reader->bytes += length + 1;
    reader->offsets += length + 1;
    return true;
}

struct place in_word(const struct word *word, size_t start, size_t end) {
    const size_t first = word->offsets[start];
    return at_bytes(first, end > start ? word->offsets[end - 1] + 1 - first : 0);
}
