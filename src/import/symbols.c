/* Finds the symbols of a source, and gives each the name of a dim. */
#include "import/symbols.h"

#include "base/identifier.h"
#include "base/suggest.h"
#include "base/text.h"
#include "spec/expression.h"
#include "spec/hint.h"

/* Leaves room in an expression's 1,024 bytes for a suffix that tells two names apart. */
enum { LONGEST_MADE_NAME = 200 };

static bool is_word(const char *text, size_t length, const char *lower_word) {
    size_t same = 0;
    while (same < length && lower_case(text[same]) == lower_word[same]) {
        same++;
    }
    return same == length && !lower_word[same];
}

/* Whether the text calls one of the functions with which sympy and PyTorch print a size. */
static bool calls_a_function(const char *text) {
    static const char *const functions[] = {
        "max",        "min",        "abs",          "floor",      "ceiling",
        "ceil",       "floordiv",   "ceildiv",      "cleandiv",   "truediv",
        "inttruediv", "mod",        "pythonmod",    "floortoint", "ceiltoint",
        "trunctoint", "roundtoint", "powbynatural", "piecewise"};
    while (*text) {
        const size_t length = identifier_length(text);
        for (size_t i = 0; text[length] == '(' && i < COUNT_OF(functions); i++) {
            if (is_word(text, length, functions[i])) {
                return true;
            }
        }
        text += length ? length : 1;
    }
    return false;
}

static struct symbol *symbol_for(struct symbols *symbols, const char *text, size_t length) {
    struct arena *scratch = &symbols->importer->scratch;
    struct symbol *symbol = map_find(&symbols->by_text, text, length);
    if (symbol) {
        return symbol;
    }
    symbol = ARENA_NEW(scratch, struct symbol);
    const char *kept = arena_copy(scratch, text, length);
    struct symbol **all =
        arena_grow(scratch, symbols->all, symbols->count, sizeof(struct symbol *));
    if (!symbol || !kept || !all) {
        return NULL;
    }
    *symbol = (struct symbol){.text = kept, .range = {0, DYNSHAPE_UNBOUNDED}};
    all[symbols->count++] = symbol;
    symbols->all = all;
    map_add(&symbols->by_text, scratch, kept, symbol);
    return symbol;
}

static void add_term(struct symbols *symbols, struct source_axis *axis, int64_t coefficient,
                     const char *text, size_t length) {
    struct symbol *symbol = symbol_for(symbols, text, length);
    if (symbol && axis->terms) {
        axis->terms[axis->term_count++] = (struct symbol_term){coefficient, symbol};
    }
}

static void read_axis(struct symbols *symbols, struct source_axis *axis) {
    struct arena *scratch = &symbols->importer->scratch;
    struct expression expression;
    expression_parse(&expression, axis->text);
    const bool is_size = !expression.name_count && !expression.non_linear_span.length &&
                         !expression.overflow_span.length && expression.constant >= 0;
    if (expression.syntax && !calls_a_function(axis->text)) {
        axis->terms = ARENA_NEW(scratch, struct symbol_term);
        add_term(symbols, axis, 1, axis->text, strlen(axis->text));
    } else if ((is_size && !expression.syntax) || expression_is_sound(&expression)) {
        axis->constant = expression.constant;
        axis->terms = ARENA_ARRAY(scratch, struct symbol_term, expression.term_count);
        for (size_t i = 0; i < expression.term_count; i++) {
            const struct span name = expression.names[expression.terms[i].name];
            add_term(symbols, axis, expression.terms[i].coefficient, axis->text + name.start,
                     name.length);
        }
    } else {
        axis->loss = "is not a linear, increasing expression";
    }
    if (axis->term_count == 1) {
        axis->terms[0].symbol->is_determined = true;
    }
}

static void collect_axis(struct symbols *symbols, const dynshape_node *node, size_t index) {
    struct arena *scratch = &symbols->importer->scratch;
    const char *text = node->axes[index].text;
    struct hint hint;
    if (node->axes[index].state != AXIS_TEXT || map_get(&symbols->axes_by_text, text) ||
        hint_parse(text, &hint) == HINT_OK || is_placeholder(text)) {
        return;
    }
    struct source_axis *axis = ARENA_NEW(scratch, struct source_axis);
    struct source_axis **axes =
        arena_grow(scratch, symbols->axes, symbols->axis_count, sizeof(struct source_axis *));
    if (axis && axes) {
        *axis = (struct source_axis){.text = text, .node = node, .index = index};
        axes[symbols->axis_count++] = axis;
        symbols->axes = axes;
        map_add(&symbols->axes_by_text, scratch, text, axis);
        read_axis(symbols, axis);
    }
}

void collect_symbols(struct symbols *symbols, const dynshape_node *node) {
    for (size_t i = 0; i < node->count && !symbols->importer->scratch.failed; i++) {
        if (node_is_container(node)) {
            collect_symbols(symbols, node->children[i]);
        } else {
            collect_axis(symbols, node, i);
        }
    }
}

/* The suffix counts up over the whole source, so that many names alike take linear time. */
static void make_name(struct symbols *symbols, struct symbol *symbol, struct map *names,
                      size_t *suffix) {
    struct arena *scratch = &symbols->importer->scratch;
    struct buffer name = {0};
    make_identifier(&name, symbol->text);
    if (name.length > LONGEST_MADE_NAME) {
        buffer_truncate(&name, LONGEST_MADE_NAME);
        buffer_truncate(&name, identifier_length(name.bytes));
    }
    const size_t stem = name.length;
    while (!name.failed && map_get(names, buffer_text(&name))) {
        buffer_truncate(&name, stem);
        buffer_format(&name, "_%zu", ++*suffix);
    }
    scratch->failed |= name.failed;
    symbol->name = arena_string(scratch, buffer_text(&name));
    if (symbol->name) {
        map_add(names, scratch, symbol->name, symbol);
    }
    buffer_free(&name);
}

static void report_unknown_name(struct symbols *symbols, const char *from) {
    struct reporter *reporter = symbols->importer->reporter;
    struct suggestion suggestion = suggest_for(from, strlen(from));
    for (size_t i = 0; i < symbols->count; i++) {
        suggest_consider(&suggestion, symbols->all[i]->name);
    }
    report(reporter, RULE_BAD_OPTION, at_origin(0), "there is no dim %s to rename",
           quote(from).text);
    if (suggestion.best) {
        report_help(reporter, "did you mean %s?", quote(suggestion.best).text);
    } else {
        report_help(reporter, "import without --rename to see the names");
    }
}

static void rename_symbols(struct symbols *symbols, const struct map *names) {
    struct importer *importer = symbols->importer;
    struct reporter *reporter = importer->reporter;
    struct map renamed = {0};
    for (size_t i = 0; i < importer->options->renaming_count; i++) {
        const dynshape_renaming *renaming = &importer->options->renamings[i];
        struct symbol *symbol = map_get(names, renaming->from);
        if (!symbol) {
            report_unknown_name(symbols, renaming->from);
        } else if (map_add(&renamed, &importer->scratch, renaming->from, symbol)) {
            report(reporter, RULE_BAD_OPTION, at_origin(0), "%s is renamed twice",
                   quote(renaming->from).text);
        } else if (!is_identifier(renaming->to)) {
            report(reporter, RULE_BAD_OPTION, at_origin(0), "the new name %s is not an identifier",
                   quote(renaming->to).text);
            report_help(reporter, "use letters, digits and underscores");
        } else {
            symbol->name = renaming->to;
        }
    }
    struct map taken = {0};
    for (size_t i = 0; i < symbols->count && renamed.count; i++) {
        const struct symbol *symbol = symbols->all[i];
        const struct symbol *twin = map_add(&taken, &importer->scratch, symbol->name, symbol);
        if (twin) {
            report(reporter, RULE_BAD_OPTION, at_origin(0), "%s and %s would both be named %s",
                   quote(twin->text).text, quote(symbol->text).text, quote(symbol->name).text);
            report_help(reporter, "the source lets them differ, so each needs a name of its own");
        }
    }
}

void name_symbols(struct symbols *symbols) {
    struct arena *scratch = &symbols->importer->scratch;
    struct map names = {0};
    size_t suffix = 1;
    for (size_t i = 0; i < symbols->count; i++) {
        struct symbol *symbol = symbols->all[i];
        if (is_identifier(symbol->text) && strlen(symbol->text) <= MAX_EXPRESSION_BYTES) {
            symbol->name = symbol->text;
            map_add(&names, scratch, symbol->name, symbol);
        }
    }
    for (size_t i = 0; i < symbols->count && !scratch->failed; i++) {
        if (!symbols->all[i]->name) {
            make_name(symbols, symbols->all[i], &names, &suffix);
        }
    }
    if (!scratch->failed) {
        rename_symbols(symbols, &names);
    }
}
