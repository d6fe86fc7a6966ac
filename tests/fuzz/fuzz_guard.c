/* Guards and sizes as a .pt2 stores them, and the solver. The input is an expression over a, b, c
 * and d, in Python or in sympy's srepr. */
#include "base/text.h"
#include "fuzz/properties.h"
#include "symbolic/decide/solver.h"
#include "symbolic/parse.h"
#include "symbolic/print.h"

#include <stdlib.h>

enum { SYMBOLS = 4, POINTS = 1 << SYMBOLS };

static const char *const NAMES[SYMBOLS] = {"a", "b", "c", "d"};
static const struct interval RANGES[SYMBOLS] = {{0, 9}, {1, 4096}, {2, NO_UPPER_BOUND}, {-5, 5}};
static const int64_t VALUES[SYMBOLS][2] = {{0, 7}, {1, 4095}, {2, 1000003}, {-5, 2}};

static const struct expr *read_name(void *context, const char **cursor) {
    const struct expr *const *symbols = context;
    for (size_t i = 0; i < SYMBOLS; i++) {
        if (**cursor == *NAMES[i] && !is_word_byte((*cursor)[1])) {
            ++*cursor;
            return symbols[i];
        }
    }
    return NULL;
}

/* At one of the points; any integer if it has no one value there. */
static struct interval value_at(const struct expr *e, const struct expr *const *symbols,
                                unsigned point) {
    struct binding items[SYMBOLS];
    for (size_t i = 0; i < SYMBOLS; i++) {
        items[i] = (struct binding){symbols[i],
                                    expr_integer(symbols[i]->algebra, VALUES[i][point >> i & 1])};
    }
    return expr_evaluate(e, (struct bindings){items, SYMBOLS});
}

static void expect_sound(struct expr_reader *reader, const struct expr *e) {
    const struct expr *const *symbols = reader->context;
    const struct expr *is_defined = reader->is_defined;
    if (!e || e->is_real || !is_defined) {
        return;
    }
    struct solver solver = {.is_hasty = true};
    const enum answer answer = solver_find(&solver, e, NULL);
    solver_free(&solver);

    struct buffer printed = {0};
    expr_write(&printed, e);
    const bool is_shallow = expr_is_printable(e) && 2 * e->depth < MAX_PARSE_DEPTH;
    const struct expr *again = is_shallow ? parse_python(reader, buffer_text(&printed)) : e;
    buffer_free(&printed);
    EXPECT(again);

    for (unsigned point = 0; point < POINTS; point++) {
        const struct interval value = value_at(e, symbols, point);
        if (value_at(is_defined, symbols, point).low == 1 && interval_is_point(value)) {
            EXPECT(!interval_is_empty(interval_intersect(value, value_at(again, symbols, point))));
            EXPECT(!interval_is_empty(interval_intersect(value, expr_bounds(e))));
            EXPECT(answer != ANSWER_NEVER || !value.low);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = terminated((struct bytes){(const char *)data, size});
    struct arena arena = {0};
    struct algebra algebra = {.arena = &arena};
    const struct expr *symbols[SYMBOLS];
    for (size_t i = 0; i < SYMBOLS; i++) {
        symbols[i] = expr_symbol(&algebra, NAMES[i], ROLE_DIM, RANGES[i]);
    }
    struct expr_reader reader = {.algebra = &algebra, .read_name = read_name, .context = symbols};
    expect_sound(&reader, parse_python(&reader, text));
    expect_sound(&reader, parse_srepr(&reader, text));
    arena_free(&arena);
    free(text);
    return 0;
}
