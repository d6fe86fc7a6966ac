#include "import/names.h"

#include "base/identifier.h"
#include "base/suggest.h"
#include "base/text.h"
#include "spec/expression.h"

/* Leaves room in an expression's 1,024 bytes for a suffix that tells two names apart. */
enum { LONGEST_MADE_NAME = 200 };

/* The suffix counts up over the whole source, so that many names alike take linear time. */
static void make_name(struct symbols *symbols, struct symbol *symbol, struct map *names,
                      size_t *suffix) {
    struct arena *arena = symbols->importer->arena;
    struct buffer name = {0};
    make_identifier(&name, symbol->expr->name);
    if (name.length > LONGEST_MADE_NAME) {
        buffer_truncate(&name, LONGEST_MADE_NAME);
        buffer_truncate(&name, identifier_length(name.bytes));
    }
    const size_t stem = name.length;
    while (!name.failed && map_get(names, buffer_text(&name))) {
        buffer_truncate(&name, stem);
        buffer_format(&name, "_%zu", ++*suffix);
    }
    arena->failed |= name.failed;
    symbol->name = arena_string(arena, buffer_text(&name));
    if (symbol->name) {
        map_add(names, arena, symbol->name, symbol);
    }
    buffer_free(&name);
}

static void report_unknown_name(struct symbols *symbols, const char *from) {
    struct reporter *reporter = symbols->importer->reporter;
    struct suggestion suggestion = suggest_for(from, strlen(from));
    for (size_t i = 0; i < symbols->root_count; i++) {
        suggest_consider(&suggestion, symbols->roots[i]->name);
    }
    report(reporter, RULE_BAD_OPTION, at_origin(0), "there is no dim %s to rename",
           quote(from).text);
    if (suggestion.best) {
        report_help(reporter, "did you mean %s?", quote(suggestion.best).text);
    } else {
        report_help(reporter, "import without --rename to see the names");
    }
}

static void rename_roots(struct symbols *symbols, const struct map *names) {
    struct importer *importer = symbols->importer;
    struct reporter *reporter = importer->reporter;
    struct map renamed = {0};
    for (size_t i = 0; i < importer->options->renaming_count; i++) {
        const dynshape_renaming *renaming = &importer->options->renamings[i];
        struct symbol *symbol = map_get(names, renaming->from);
        if (!symbol) {
            report_unknown_name(symbols, renaming->from);
        } else if (map_add(&renamed, importer->arena, renaming->from, symbol)) {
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
    for (size_t i = 0; i < symbols->root_count && renamed.count; i++) {
        const struct symbol *symbol = symbols->roots[i];
        const struct symbol *twin = map_add(&taken, importer->arena, symbol->name, symbol);
        if (twin) {
            report(reporter, RULE_BAD_OPTION, at_origin(0), "%s and %s would both be named %s",
                   quote(twin->expr->name).text, quote(symbol->expr->name).text,
                   quote(symbol->name).text);
            report_help(reporter, "the source lets them differ, so each needs a name of its own");
        }
    }
}

void name_roots(struct symbols *symbols) {
    struct arena *arena = symbols->importer->arena;
    struct map names = {0};
    size_t suffix = 1;
    for (size_t i = 0; i < symbols->root_count; i++) {
        struct symbol *symbol = symbols->roots[i];
        if (is_identifier(symbol->expr->name) &&
            strlen(symbol->expr->name) <= MAX_EXPRESSION_BYTES) {
            symbol->name = symbol->expr->name;
            map_add(&names, arena, symbol->name, symbol);
        }
    }
    for (size_t i = 0; i < symbols->root_count && !arena->failed; i++) {
        if (!symbols->roots[i]->name) {
            make_name(symbols, symbols->roots[i], &names, &suffix);
        }
    }
    if (!arena->failed) {
        rename_roots(symbols, &names);
    }
}
