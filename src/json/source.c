#include "json/source.h"

#include "base/text.h"
#include "base/utf8.h"
#include "json/encoding.h"

#include <stdlib.h>

static void report_encoding(struct reporter *reporter, enum encoding encoding) {
    report(reporter, RULE_FILE_ENCODING, at_bytes(0, 0),
           encoding == ENCODING_UTF8 ? "the file begins with a byte-order mark"
                                     : "the file is UTF-16");
    report_help(reporter, "save it as plain UTF-8, which is what Python's json module reads");
    report_edit(reporter, EDIT_REENCODE, origin_of_offset(0));
}

static void keep_text(struct source *source, struct arena *arena, const char *text, size_t length) {
    source->text = arena_copy(arena, text, length);
    source->length = length;
}

bool source_open(struct reporter *reporter, struct arena *arena, const char *bytes, size_t length,
                 size_t limit) {
    struct source *source = &reporter->source;
    *source = (struct source){arena_string(arena, source->name ? source->name : ""), "", 0};
    const struct detected_encoding detected = detect_encoding(bytes, length);

    if (length > limit) {
        report(reporter, RULE_LIMIT_EXCEEDED, at_bytes(0, 0),
               "the document is larger than the limit of %zu MiB", limit >> 20);
    } else if (detected.encoding == ENCODING_UTF32) {
        report(reporter, RULE_JSON_SYNTAX, at_bytes(0, 0), "the file is UTF-32");
        report_help(reporter, "save it as UTF-8");
    } else if (detected.encoding == ENCODING_UTF8 && !detected.mark_length) {
        keep_text(source, arena, bytes, length);
    } else {
        struct buffer decoded = {0};
        decode_text(bytes, length, &decoded);
        keep_text(source, arena, buffer_text(&decoded), decoded.length);
        reporter->out_of_memory |= decoded.failed;
        buffer_free(&decoded);
        report_encoding(reporter, detected.encoding);
    }
    reporter->out_of_memory |= arena->failed;
    return !reporter->errors && !reporter->out_of_memory;
}

size_t token_length(const char *token) {
    size_t length = 1;
    if (*token == '"') {
        while (token[length] != '"') {
            length += token[length] == '\\' ? 2 : 1;
        }
        return length + 1;
    }
    if (*token != '[' && *token != '{') {
        length = strcspn(token, ",]} \t\r\n");
    }
    return length;
}

size_t key_offset(const char *text, size_t offset) {
    do {
        offset--;
    } while (text[offset] != '"');
    /* A quote inside the key follows a backslash; the one that opens it cannot. */
    do {
        offset--;
    } while (text[offset] != '"' || text[offset - 1] == '\\');
    return offset;
}

/* The offset, from its opening quote, of what a string decodes to at `decoded_offset`. */
static size_t offset_in_string(const char *string, size_t decoded_offset) {
    size_t offset = 1;
    for (size_t decoded = 0; decoded < decoded_offset; decoded++) {
        if (string[offset] == '"') {
            return offset + 1;
        }
        if (string[offset] != '\\' || string[offset + 1] != 'u') {
            offset += string[offset] == '\\' ? 2 : 1;
            continue;
        }
        char digits[5] = {0};
        memcpy(digits, string + offset + 2, 4);
        const uint32_t unit = (uint32_t)strtoul(digits, NULL, 16);
        decoded += (size_t)(unit == 0 || unit >= 0x80) + (unit >= 0x800) + is_high_surrogate(unit);
        offset += is_high_surrogate(unit) ? 12 : 6;
    }
    return offset;
}

static void find_offset(const char *text, struct finding *finding) {
    const struct place place = finding->place;
    size_t offset = offset_of_origin(place.origin);
    if (place.extent == EXTENT_KEY) {
        offset = key_offset(text, offset);
    }
    size_t start = place.span.start;
    size_t end = start + place.span.length;
    if (place.extent == EXTENT_IN_STRING) {
        start = offset_in_string(text + offset, start);
        end = offset_in_string(text + offset, end);
    } else if (place.extent != EXTENT_BYTES) {
        end = token_length(text + offset);
    }
    finding->view.offset = offset + start;
    finding->view.length = end - start;
}

static size_t count_code_points(const char *text, size_t length) {
    size_t count = 0;
    for (size_t i = 0; i < length; count++) {
        i += utf8_decode(text + i, length - i).length;
    }
    return count;
}

/* The findings are in order of offset, so one pass over the text serves them all. */
static void find_lines(struct reporter *reporter) {
    const struct source *source = &reporter->source;
    size_t offset = 0;
    size_t line = 1;
    size_t column = 1;
    for (size_t i = 0; i < reporter->pending_count; i++) {
        dynshape_finding *view = &reporter->pending[i]->view;
        if (!reporter->pending[i]->place.origin) {
            continue;
        }
        while (offset < view->offset) {
            const char *here = source->text + offset;
            const bool ends_line = *here == '\n' || (*here == '\r' && here[1] != '\n');
            line += ends_line;
            column = ends_line ? 1 : column + 1;
            offset += utf8_decode(here, source->length - offset).length;
        }
        view->line = line;
        view->column = column;
        view->end_column = column + count_code_points(source->text + view->offset, view->length);
    }
}

dynshape_status source_finish(struct reporter *reporter) {
    if (reporter->source.text && reporter->pending_count) {
        for (size_t i = 0; i < reporter->pending_count; i++) {
            if (reporter->pending[i]->place.origin) {
                find_offset(reporter->source.text, reporter->pending[i]);
            }
        }
        reporter_sort(reporter);
        find_lines(reporter);
    }
    return reporter_finish(reporter);
}
