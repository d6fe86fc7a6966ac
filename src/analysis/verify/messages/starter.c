#include "analysis/verify/messages/starter.h"

#include "analysis/verify/messages/json_size.h"
#include "base/identifier.h"
#include "base/text.h"
#include "symbolic/node.h"
#include "symbolic/parse.h"
#include "symbolic/print.h"
#include "symbolic/substitute.h"
#include "json/write.h"

#include <stdio.h>

struct starter {
    struct run *run;
    struct bindings names; /* for a size of an input, or the symbol in it, the rule's own symbol */
    struct map taken;
};

static const struct expr *read_whole_name(void *context, const char **cursor) {
    *cursor += identifier_length(*cursor);
    return context;
}

/* A dim may be named `min` or `f32`, which an expression takes for something else. */
static bool can_stand_alone(const struct expr *symbol) {
    struct expr_reader reader = {symbol->algebra, read_whole_name, (void *)symbol, NULL};
    return symbol->name && is_identifier(symbol->name) &&
           parse_python(&reader, symbol->name) == symbol;
}

static void give_name(struct starter *starter, const struct expr *size) {
    struct run *run = starter->run;
    const char *name = size->kind == EXPR_SYMBOL && can_stand_alone(size) ? size->name : NULL;
    for (size_t i = starter->names.count; !name || map_get(&starter->taken, name); i++) {
        char made[32];
        (void)snprintf(made, sizeof made, "size%zu", i);
        if (!(name = arena_string(&run->arena, made))) {
            return;
        }
    }
    map_add(&starter->taken, &run->arena, name, name);
    const struct expr *symbol = expr_symbol(&run->algebra, name, ROLE_DIM, EVERY_SIZE);
    if (symbol) {
        bind_symbol(&starter->names, size, symbol);
    }
}

static const struct expr *name_for(void *context, const struct expr *size) {
    return bound_value(((struct starter *)context)->names, size);
}

/* NULL if the names do not give it. */
static const struct expr *in_names(struct starter *starter, const struct expr *size) {
    const struct expr *named = name_for(starter, size);
    named = named ? named : expr_rewrite(size, name_for, starter);
    return expr_is_printable(named) && expr_bounds(named).high >= 0 ? named : NULL;
}

static void name_size(struct starter *starter, const struct expr *size) {
    if (!in_names(starter, size)) {
        const struct expr *term = sum_count(size) == 1 ? sum_term(size, 0).expr : size;
        give_name(starter, term->kind == EXPR_SYMBOL && !name_for(starter, term) ? term : size);
    }
}

static void write_shape(struct buffer *out, struct starter *starter, const struct tensor *tensor,
                        bool is_input) {
    if (!tensor || tensor->kind != TENSOR_SHAPED) {
        buffer_string(out, "null");
        return;
    }
    buffer_char(out, '[');
    for (size_t i = 0; i < tensor->rank; i++) {
        if (is_input) {
            name_size(starter, tensor->sizes[i]);
        }
        write_json_size(out, i, in_names(starter, tensor->sizes[i]));
    }
    buffer_char(out, ']');
}

static void write_key(struct buffer *out, char letter, size_t index, size_t count) {
    buffer_format(out, "%s\"%c", index ? ", " : "", letter);
    if (count > 1) {
        buffer_format(out, "%zu", index);
    }
    buffer_string(out, "\": ");
}

void write_starter_rule(struct buffer *out, const struct step *step) {
    struct starter starter = {.run = step->run};
    buffer_char(out, '{');
    json_write_key(out, step->node->op);
    buffer_string(out, "{\"inputs\": {");
    for (size_t i = 0; i < step->input_count; i++) {
        write_key(out, 'x', i, step->input_count);
        write_shape(out, &starter, step->inputs[i], true);
    }
    buffer_string(out, "}, \"outputs\": {");
    for (size_t i = 0; i < step->output_count; i++) {
        write_key(out, 'y', i, step->output_count);
        write_shape(out, &starter, step->outputs[i], false);
    }
    buffer_string(out, "}}}");
}
