#include "formats/pt2/sizes.h"

#include "base/text.h"
#include "formats/pt2/spelling.h"
#include "symbolic/parse.h"

struct symbol_source {
    struct pt2_reader *reader;
    struct interval range; /* of a symbol that is new */
};

/* PyTorch names its floats zf0 and zuf0, and a model's symbols are all integers. */
static bool is_float_symbol(const char *name) {
    return (take(&name, "zf") || take(&name, "zuf")) && is_digit(*name);
}

static const struct expr *read_symbol(void *context, const char **cursor) {
    const struct symbol_source *source = context;
    struct model *model = source->reader->model;
    const char *name = *cursor;
    while (is_word_byte(**cursor) || (unsigned char)**cursor >= 0x80) {
        ++*cursor;
    }
    if (*cursor == name || **cursor == '(' || is_float_symbol(name)) {
        return NULL;
    }
    const size_t known = model->symbol_count;
    struct model_symbol *symbol =
        model_symbol(model, name, (size_t)(*cursor - name), source->range);
    if (symbol && model->symbol_count > known) {
        symbol->is_data_dependent = source->reader->is_past_arguments && *name == 'u';
    }
    return symbol ? symbol->expr : NULL;
}

static struct expr_reader reader_of(struct symbol_source *source) {
    return (struct expr_reader){
        .algebra = &source->reader->model->algebra, .read_name = read_symbol, .context = source};
}

const struct expr *pt2_take_symbol(struct pt2_reader *reader, const char **cursor) {
    return read_symbol(&(struct symbol_source){reader, EVERY_INTEGER}, cursor);
}

const struct expr *pt2_parse_infix(struct pt2_reader *reader, const char *text) {
    struct symbol_source source = {reader, EVERY_INTEGER};
    struct expr_reader parser = reader_of(&source);
    return parse_python(&parser, text);
}

struct stored_condition pt2_parse_assertion(struct pt2_reader *reader, const char *srepr) {
    struct symbol_source source = {reader, EVERY_INTEGER};
    struct expr_reader parser = reader_of(&source);
    const struct expr *condition = expr_truth(parse_srepr(&parser, srepr));
    return (struct stored_condition){.text = pt2_spell(&reader->model->arena, srepr),
                                     .condition = condition,
                                     .is_defined = parser.is_defined,
                                     .is_assertion = true};
}

const struct expr *pt2_literal(struct pt2_reader *reader, const json_value *literal) {
    struct algebra *algebra = &reader->model->algebra;
    const enum json_type type = json_type_of(literal);
    if (type != JSON_BOOLEAN && type != JSON_INTEGER && type != JSON_NUMBER) {
        return NULL;
    }
    const char *token = pt2_token_of(reader, literal);
    return type == JSON_BOOLEAN ? expr_integer(algebra, *token == 't')
                                : take_number(algebra, &token);
}

static bool read_srepr(struct symbol_source source, const char *srepr, struct stored_axis *axis) {
    struct pt2_reader *reader = source.reader;
    struct stored_axis *known = map_get(&reader->sizes_by_srepr, srepr);
    if (!known) {
        known = ARENA_NEW(&reader->scratch, struct stored_axis);
        if (!known) {
            return false;
        }
        struct expr_reader parser = reader_of(&source);
        known->size = parse_srepr(&parser, srepr);
        known->text = pt2_spell(&reader->model->arena, srepr);
        map_add(&reader->sizes_by_srepr, &reader->scratch, srepr, known);
    }
    *axis = *known;
    return axis->text != NULL;
}

/* No axis of an input is negative, and so neither is s0 where it has the size s0 or 2*s0. Where it
 * has the size s0 + 1, an empty input makes s0 negative. */
static struct interval range_in_size(const struct pt2_reader *reader, const char *srepr) {
    return reader->is_past_arguments || strstr(srepr, "Add(") ? EVERY_INTEGER : EVERY_SIZE;
}

bool pt2_read_size(struct pt2_reader *reader, const json_value *size, struct stored_axis *axis) {
    const char *srepr = pt2_srepr_of(size);
    int64_t fixed = 0;
    if (!srepr) {
        const bool is_integer = json_integer(json_get(size, "as_int"), &fixed);
        *axis = (struct stored_axis){.size = expr_integer(&reader->model->algebra, fixed)};
        return is_integer && fixed >= 0;
    }
    if (!read_srepr((struct symbol_source){reader, range_in_size(reader, srepr)}, srepr, axis)) {
        return false;
    }
    if (axis->size && axis->size->is_real) {
        axis->size = NULL;
    }
    return !expr_is_integer(axis->size, &fixed) || fixed >= 0;
}

bool pt2_read_number(struct pt2_reader *reader, const json_value *number, const char *literal_key,
                     struct stored_axis *axis) {
    const char *srepr = pt2_srepr_of(number);
    if (srepr) {
        return read_srepr((struct symbol_source){reader, EVERY_INTEGER}, srepr, axis);
    }
    const json_value *literal = json_get(number, literal_key);
    int64_t integer = 0;
    *axis = (struct stored_axis){.size = pt2_literal(reader, literal)};
    return equals(literal_key, "as_int") ? json_integer(literal, &integer) : literal != NULL;
}
