#include "formats/trtexec/flags.h"

#include "base/quote.h"
#include "base/suggest.h"
#include "base/text.h"
#include "formats/trtexec/words.h"
#include "json/encoding.h"

static const char *const flag_names[] = {"--minShapes", "--optShapes", "--maxShapes", "--shapes",
                                         NULL};

struct flag_reader {
    struct reporter *reporter;
    struct arena *arena;
    struct trtexec_flags *flags;
    struct word_reader words;
    const char *profile_number;
    struct map profiles; /* by number */
    struct flag_profile **end;
};

const char *flag_of_point(enum shape_point point) {
    return flag_names[point];
}

bool is_trtexec_text(struct arena *arena, const struct buffer *bytes) {
    struct buffer decoded = {0};
    decode_text(buffer_text(bytes), bytes->length, &decoded);
    const char *text = buffer_text(&decoded);
    const char *start = text + strspn(text, " \t\r\n");
    /* A config may quote a command, in a string or in a comment above its first brace. */
    const bool may_be_json = *start == '{' || strstr(text, "\n{\n") || strstr(text, "\n{\"") ||
                             strstr(text, "\n{\r") ||
                             (*start == '[' && start[1 + strspn(start + 1, " \t\r\n")] == '{');
    bool has_mark = strstr(text, "trtexec") && strstr(text, "--onnx");
    for (size_t i = 0; flag_names[i]; i++) {
        has_mark |= strstr(text, flag_names[i]) != NULL;
    }
    arena->failed |= decoded.failed;
    buffer_free(&decoded);
    return has_mark && !may_be_json;
}

/* Reads "1x3x224" or "scalar", which lies from `start` up to `end`. */
static bool read_sizes(struct flag_reader *reader, const struct word *word, size_t start,
                       size_t end, struct flag_shape *shape) {
    if (span_equals(word->text + start, end - start, "scalar")) {
        return true;
    }
    for (size_t at = start; at <= end; at++) {
        const size_t stop = at + strcspn(word->text + at, "x,");
        const char *cursor = word->text + at;
        struct flag_size size = {.place = in_word(word, at, stop)};
        if (!take_integer(&cursor, &size.value) || cursor != word->text + stop || size.value < 0) {
            const char *text = arena_copy(reader->arena, word->text + start, end - start);
            report(reader->reporter, RULE_BAD_MODEL, size.place, "the shape of %s is %s, not sizes",
                   quote(shape->name).text, quote(text ? text : "").text);
            report_help(reader->reporter,
                        text && strpbrk(text, "$%")
                            ? "variables are not expanded; write their values"
                            : "write sizes of 0 or more, as in 1x3x224, or scalar");
            return false;
        }
        shape->sizes = arena_grow(reader->arena, shape->sizes, shape->rank, sizeof size);
        if (!shape->sizes) {
            return false;
        }
        shape->sizes[shape->rank++] = size;
        at = stop;
    }
    return true;
}

/* Reads "name:1x3", whose name may hold colons. NULL after a fault. */
static struct flag_shape *read_shape(struct flag_reader *reader, const struct word *word,
                                     size_t start, size_t end) {
    size_t sizes = end;
    while (sizes > start && word->text[sizes - 1] != ':') {
        sizes--;
    }
    const bool has_name = sizes > start + 1;
    struct flag_shape *shape = ARENA_NEW(reader->arena, struct flag_shape);
    const char *name =
        arena_copy(reader->arena, word->text + start, (has_name ? sizes - 1 : end) - start);
    if (!shape || !name) {
        return NULL;
    }
    if (!has_name) {
        report(reader->reporter, RULE_BAD_MODEL, in_word(word, start, end),
               "expected a name and a shape, not %s", *name ? quote(name).text : "nothing");
        report_help(reader->reporter, strpbrk(name, "$%")
                                          ? "variables are not expanded; write their values"
                                          : "write ids:1x16,mask:1x16, with no spaces");
        return NULL;
    }
    *shape = (struct flag_shape){.name = name, .place = in_word(word, start, sizes - 1)};
    return read_sizes(reader, word, sizes, end, shape) ? shape : NULL;
}

static void read_shapes(struct flag_reader *reader, const struct word *word, size_t start,
                        struct shape_flag *flag) {
    struct flag_shape **last = &flag->first;
    do {
        const size_t end = start + strcspn(word->text + start, ",");
        struct flag_shape *shape = read_shape(reader, word, start, end);
        if (!shape) {
            return;
        }
        if (map_add(&flag->shapes, reader->arena, shape->name, shape)) {
            report(reader->reporter, RULE_DUPLICATE_KEY, shape->place, "%s has %s twice",
                   flag->name, quote(shape->name).text);
            report_help(reader->reporter, "remove one of the two");
            return;
        }
        *last = shape;
        last = &shape->next;
        start = end + 1;
    } while (start < word->length); /* trtexec lets a comma end the list */
}

/* NULL if memory runs out. */
static struct shape_flag *flag_to_fill(struct flag_reader *reader, size_t index) {
    if (index == POINT_COUNT) {
        return &reader->flags->run;
    }
    struct flag_profile *profile = map_get(&reader->profiles, reader->profile_number);
    if (!profile && (profile = ARENA_NEW(reader->arena, struct flag_profile))) {
        map_add(&reader->profiles, reader->arena, reader->profile_number, profile);
        *reader->end = profile;
        reader->end = &profile->next;
    }
    return profile ? &profile->points[index] : NULL;
}

/* Leaves `word` at the flag's value, and returns where in it that begins. */
static size_t find_value(struct flag_reader *reader, struct word *word, size_t name_length) {
    if (word->text[name_length] == '=') {
        return name_length + 1;
    }
    return next_word(&reader->words, word) ? 0 : name_length;
}

static void read_shape_flag(struct flag_reader *reader, struct word *word, size_t index) {
    struct reporter *reporter = reader->reporter;
    const char *name = flag_names[index];
    const struct place place = in_word(word, 0, strlen(name));
    const size_t start = find_value(reader, word, strlen(name));
    struct shape_flag *flag = flag_to_fill(reader, index);
    if (word->has_open_quote) {
        report(reporter, RULE_BAD_MODEL, place, "a quote in %s is not closed", name);
    } else if (flag && !flag->name) {
        *flag = (struct shape_flag){.name = name, .place = place, .value = word->text + start};
        read_shapes(reader, word, start, flag);
    } else if (flag && !equals(flag->value, word->text + start)) {
        report(reporter, RULE_DUPLICATE_KEY, place, "%s is given again, with other shapes", name);
        report_help(reporter,
                    "import one command at a time, or begin each profile with --profile=N");
    }
}

/* As in "--minShapes=a:1x3 b:1x3", where the second shape would be lost. */
static bool looks_like_shape(const struct word *word) {
    const char *colon = strrchr(word->text, ':');
    return word->text[0] != '-' && colon &&
           (equals(colon, ":scalar") ||
            (is_digit(colon[1]) && !colon[1 + strspn(colon + 1, "0123456789x")]));
}

static void doubt_other_flag(struct flag_reader *reader, const struct word *word, size_t length) {
    struct suggestion suggestion = suggest_for(word->text, length);
    for (size_t i = 0; flag_names[i]; i++) {
        suggest_consider(&suggestion, flag_names[i]);
    }
    const bool is_for_calibration = find_word(word->text, length, "Calib") != NULL;
    if (suggestion.best && !is_for_calibration &&
        looks_like_shape(&(struct word){.text = word->text + length})) {
        report(reader->reporter, RULE_BAD_MODEL, in_word(word, 0, length),
               "trtexec has no such flag");
        report_help(reader->reporter, "did you mean %s?", suggestion.best);
    }
}

void read_trtexec_flags(struct reporter *reporter, struct arena *arena,
                        struct trtexec_flags *flags) {
    struct flag_reader reader = {reporter, arena, flags, .profile_number = "0",
                                 .end = &flags->first};
    if (!start_words(&reader.words, arena, reporter->source)) {
        return;
    }
    struct word word;
    bool follows_shapes = false;
    while (!reporter->errors && !arena->failed && next_word(&reader.words, &word)) {
        const size_t length = strcspn(word.text, "=");
        size_t index = 0;
        while (flag_names[index] && !span_equals(word.text, length, flag_names[index])) {
            index++;
        }
        if (flag_names[index]) {
            read_shape_flag(&reader, &word, index);
        } else if (span_equals(word.text, length, "--profile")) {
            const size_t start = find_value(&reader, &word, length);
            reader.profile_number = word.text + start;
        } else if (follows_shapes && looks_like_shape(&word)) {
            report(reporter, RULE_BAD_MODEL, in_word(&word, 0, word.length),
                   "%s belongs to no flag", quote(word.text).text);
            report_help(reporter, "join the shapes of a flag with commas, and no spaces");
        } else {
            doubt_other_flag(&reader, &word, length);
        }
        follows_shapes = flag_names[index] != NULL;
    }
}
