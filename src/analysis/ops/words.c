#include "analysis/ops/words.h"

#include "analysis/ops/lists.h"
#include "base/identifier.h"
#include "base/text.h"
#include "ops/tensor.h"
#include "symbolic/parse.h"

static const char *trimmed(struct arena *arena, const char *start, const char *end) {
    skip_spaces(&start);
    while (end > start && end[-1] == ' ') {
        end--;
    }
    return arena_copy(arena, start, start < end ? (size_t)(end - start) : 0);
}

static bool is_enclosed(const char *text, char open, char close) {
    return text[0] == open && text[1] && text[strlen(text) - 1] == close;
}

static const char *inside(struct arena *arena, const char *text) {
    return trimmed(arena, text + 1, text + strlen(text) - 1);
}

/* Parts the text outside quotes and parentheses. It may be in brackets, and end in a separator. */
static struct text_list split(struct arena *arena, const char *text, char separator) {
    struct text_list items = {0};
    const char *start = is_enclosed(text, '[', ']') ? inside(arena, text) : text;
    size_t depth = 0;
    bool is_quoted = false;
    for (const char *at = start; start && *start; at++) {
        is_quoted ^= *at == '"';
        depth += *at == '(';
        depth -= *at == ')' && depth;
        if (!*at || (*at == separator && !depth && !is_quoted)) {
            list_add(&items, arena, trimmed(arena, start, at));
            start = *at ? at + 1 : NULL;
        }
    }
    return arena->failed ? (struct text_list){0} : items;
}

/* Returns NAME, and leaves what follows "=" in `value`. */
static const char *read_pair(struct model *model, struct reporter *reporter, const char *word,
                             const char *example, const char **value) {
    const char *sign = strchr(word, '=');
    *value = sign ? trimmed(&model->arena, sign + 1, sign + strlen(sign)) : NULL;
    if (!sign || sign == word || (*value && !**value)) {
        report(reporter, RULE_BAD_OPTION, at_origin(0), "%s needs a name and a value, as in %s",
               quote(word).text, example);
        return NULL;
    }
    return *value ? trimmed(&model->arena, word, sign) : NULL;
}

static const struct expr *read_any_name(void *context, const char **cursor) {
    const size_t length = identifier_length(*cursor);
    const struct model_symbol *symbol =
        length ? model_symbol(context, *cursor, length, EVERY_SIZE) : NULL;
    *cursor += length;
    return symbol ? symbol->expr : NULL;
}

static const struct expr *read_known_name(void *context, const char **cursor) {
    const struct model *model = context;
    return map_find(&model->symbols_by_name, *cursor, identifier_length(*cursor))
               ? read_any_name(context, cursor)
               : NULL;
}

/* As in 2x3x8, or in nx3x8, which is a slip rather than a name. */
static bool has_times_sign(const char *text) {
    for (const char *at = text; *at && !strpbrk(text, ",["); at++) {
        if ((at[0] == 'x' && is_digit(at[1])) || (is_digit(at[0]) && at[1] == 'x')) {
            return true;
        }
    }
    return false;
}

bool read_shape_word(struct model *model, struct reporter *reporter, const char *word,
                     struct value **input) {
    const char *text = NULL;
    const char *name = read_pair(model, reporter, word, "X=2x3x8", &text);
    if (!name) {
        return false;
    }
    const bool is_numeric = has_times_sign(text);
    const struct text_list sizes =
        split(&model->arena, equals(text, "scalar") ? "" : text, is_numeric ? 'x' : ',');
    struct value *value = *input = model_value(model, name);
    struct stored_axis *axes = ARENA_ARRAY(&model->arena, struct stored_axis, sizes.count);
    if (!value || !axes) {
        return false;
    }
    if (sizes.count > MAX_RANK) {
        report(reporter, RULE_BAD_OPTION, at_origin(0), "a shape may have %d axes", MAX_RANK);
        return false;
    }
    for (size_t i = 0; i < sizes.count; i++) {
        struct expr_reader reader = {&model->algebra, read_any_name, model, NULL};
        const struct expr *size = axes[i].size = parse_python(&reader, sizes.items[i]);
        if (!size || size->is_real || expr_bounds(size).high < 0 ||
            (is_numeric && !expr_is_integer(size, NULL))) {
            report(reporter, RULE_BAD_OPTION, at_origin(0), "%s is not a size, in %s",
                   quote(sizes.items[i]).text, quote(word).text);
            report_help(reporter, "write a shape as 2x3x8, as n,3,2*h with names, or as scalar");
            return false;
        }
    }
    value->kind = VALUE_TENSOR;
    value->has_shape = true;
    value->axes = axes;
    value->rank = sizes.count;
    return true;
}

static const struct expr *read_item(struct model *model, const char *text) {
    struct expr_reader reader = {&model->algebra, read_known_name, model, NULL};
    int64_t integer = equals(text, "true") || equals(text, "True");
    if (integer || equals(text, "false") || equals(text, "False") ||
        parse_integer(text, &integer)) {
        return expr_integer(&model->algebra, integer);
    }
    return parse_python(&reader, text);
}

/* The inputs and arguments that are lists even of one number. */
static bool is_always_list(const char *name) {
    static const char *const names[] = {"K",       "axes",   "ends",          "input",
                                        "repeats", "scales", "scale_factors", "shape",
                                        "sizes",   "split",  "starts",        "steps"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (equals(name, names[i])) {
            return true;
        }
    }
    return false;
}

static void read_numbers(struct model *model, struct given_attribute *given, bool is_list) {
    const size_t count = given->plain.count;
    int64_t *integers = ARENA_ARRAY(&model->arena, int64_t, count);
    double *reals = ARENA_ARRAY(&model->arena, double, count);
    bool is_real = starts_with(given->plain.name, "scale");
    bool is_symbolic = false;
    for (size_t i = 0; integers && reals && i < count; i++) {
        const struct expr *item = given->items[i];
        is_symbolic |= !expr_is_integer(item, &integers[i]) && item->kind != EXPR_REAL;
        is_real |= item->is_real;
        reals[i] = item->kind == EXPR_REAL ? item->real : (double)integers[i];
    }
    given->constant.type = is_real ? ELEMENT_FLOAT32 : ELEMENT_INT64;
    given->constant.count = (int64_t)count;
    given->constant.sizes = &given->constant.count;
    given->constant.rank = is_list;
    if (is_symbolic) {
        given->plain.kind = is_list ? ATTRIBUTE_SCALARS : ATTRIBUTE_SCALAR;
        given->plain.exprs = given->items;
        return;
    }
    given->reals = reals;
    given->constant.reals = is_real ? reals : NULL;
    given->constant.integers = is_real ? NULL : integers;
    given->plain =
        attribute_as(given, is_real ? (is_list ? ATTRIBUTE_REALS : ATTRIBUTE_REAL)
                                    : (is_list ? ATTRIBUTE_INTEGERS : ATTRIBUTE_INTEGER));
}

bool read_attribute_word(struct model *model, struct reporter *reporter, const char *word,
                         struct given_attribute *given) {
    struct arena *arena = &model->arena;
    const char *text = NULL;
    const char *name = read_pair(model, reporter, word, "strides=2,2", &text);
    if (!name) {
        return false;
    }
    const bool has_brackets = is_enclosed(text, '[', ']');
    struct text_list items = split(arena, text, ',');
    const struct expr **numbers = ARENA_ARRAY(arena, const struct expr *, items.count);
    bool are_numbers = numbers != NULL;
    for (size_t i = 0; numbers && i < items.count; i++) {
        const char *item = items.items[i];
        item = items.items[i] = is_enclosed(item, '"', '"') ? inside(arena, item) : item;
        numbers[i] = item ? read_item(model, item) : NULL;
        are_numbers &= numbers[i] != NULL;
    }
    /* Bare text may have commas in it, as an equation of Einsum does. */
    if (!are_numbers && !has_brackets && items.count > 1) {
        items.items[0] = text;
        items.count = 1;
    }
    given->texts = items.items;
    given->plain = (struct attribute){.name = name,
                                      .kind = has_brackets ? ATTRIBUTE_TEXTS : ATTRIBUTE_TEXT,
                                      .count = items.count,
                                      .texts = items.items};
    if (equals(text, "null") || equals(text, "None")) {
        given->plain.kind = ATTRIBUTE_NONE;
    } else if (are_numbers) {
        given->items = numbers;
        read_numbers(model, given,
                     has_brackets || items.count != 1 || ends_with(text, ",") ||
                         is_always_list(name));
    }
    return !arena->failed;
}

struct attribute attribute_as(const struct given_attribute *given, enum attribute_kind kind) {
    struct attribute typed = {.name = given->plain.name, .kind = kind, .count = given->plain.count};
    const bool is_single = typed.count == 1;
    if (given->constant.integers &&
        (kind == ATTRIBUTE_INTEGERS || (kind == ATTRIBUTE_INTEGER && is_single))) {
        typed.integers = given->constant.integers;
    } else if (given->reals && (kind == ATTRIBUTE_REALS || (kind == ATTRIBUTE_REAL && is_single))) {
        typed.reals = given->reals;
    } else if (given->reals && kind == ATTRIBUTE_TENSOR) {
        typed.tensor = &given->constant;
        typed.count = 1;
    } else if (kind == ATTRIBUTE_TEXTS || (kind == ATTRIBUTE_TEXT && is_single)) {
        typed.texts = given->texts;
    } else {
        return given->plain;
    }
    return typed;
}
