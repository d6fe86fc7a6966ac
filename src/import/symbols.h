/* The symbols and expressions on the axes of a source, on their way to being dims. */
#ifndef IMPORT_SYMBOLS_H
#define IMPORT_SYMBOLS_H

#include "import/importer.h"

struct symbol {
    const char *text; /* as the source has it */
    const char *name; /* of the dim */
    dynshape_range range;
    bool has_stored_range;
    int64_t root_min;    /* as stored for the symbol itself */
    int64_t derived_min; /* the least that its derived dims require */
    bool is_determined;  /* it is an axis by itself, or in a derived dim */
};

struct symbol_term {
    int64_t coefficient;
    struct symbol *symbol;
};

/* One for each distinct text. */
struct source_axis {
    const char *text;
    const dynshape_node *node; /* of its first use */
    size_t index;
    const char *loss; /* why a spec cannot say it, or NULL */
    struct symbol_term *terms;
    size_t term_count;
    int64_t constant;
};

struct symbols {
    struct importer *importer;
    struct map by_text;
    struct symbol **all;
    size_t count;
    struct map axes_by_text;
    struct source_axis **axes;
    size_t axis_count;
};

/* Whether an axis's text stands for "unknown". As a name it would tie unrelated axes together. */
bool is_placeholder(const char *text);

/* These are called in order. A failure shows in the importer's scratch arena. */
void collect_symbols(struct symbols *symbols, const dynshape_node *node);
void name_symbols(struct symbols *symbols);
void bound_symbols(struct symbols *symbols);

static inline bool symbol_is_fixed(const struct symbol *symbol) {
    return symbol->range.min == symbol->range.max;
}

#endif
