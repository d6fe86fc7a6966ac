#include "analysis/ops/sizes.h"

#include "base/identifier.h"
#include "base/quote.h"
#include "base/suggest.h"
#include "base/text.h"
#include "symbolic/parse.h"
#include "symbolic/substitute.h"

struct name {
    const char *text;
    const struct expr *symbol;
    bool is_bound;
    struct name *next;
};

struct resolver {
    struct reporter *reporter;
    struct arena *arena;
    struct algebra algebra;
    const json_value *rule;
    struct map by_text;
    struct name *names;

    /* Of the size that was read last. */
    struct name *unbound;
    bool has_more_unbound;
};

static const struct expr *read_name(void *context, const char **cursor) {
    struct resolver *resolver = context;
    const size_t length = identifier_length(*cursor);
    struct name *name = length ? map_find(&resolver->by_text, *cursor, length) : NULL;
    if (!name) {
        const char *text = length ? arena_copy(resolver->arena, *cursor, length) : NULL;
        name = text ? ARENA_NEW(resolver->arena, struct name) : NULL;
        if (!name) {
            return NULL;
        }
        *name = (struct name){text, expr_symbol(&resolver->algebra, text, ROLE_DIM, EVERY_SIZE),
                              false, resolver->names};
        resolver->names = name;
        map_add(&resolver->by_text, resolver->arena, text, name);
    }
    *cursor += length;
    if (!name->is_bound) {
        resolver->has_more_unbound |= resolver->unbound && resolver->unbound != name;
        resolver->unbound = resolver->unbound ? resolver->unbound : name;
    }
    return name->symbol;
}

static const struct expr *read_size(struct resolver *resolver, const char *text) {
    struct expr_reader reader = {&resolver->algebra, read_name, resolver, NULL};
    resolver->unbound = NULL;
    resolver->has_more_unbound = false;
    return parse_python(&reader, text);
}

static bool is_linear_in(const struct expr *size, const struct expr *symbol) {
    const struct expr *rest = expr_replace(size, symbol, expr_integer(size->algebra, 0));
    const struct expr *factor =
        expr_subtract(expr_replace(size, symbol, expr_integer(size->algebra, 1)), rest);
    return !expr_is_constant(factor, 0) && expr_add(expr_multiply(factor, symbol), rest) == size;
}

static struct place place_of(struct resolver *resolver, const char *side,
                             const struct declared_tensor *tensor, size_t axis) {
    const json_value *size = json_first(json_get(json_get(resolver->rule, side), tensor->name));
    for (size_t i = 0; i < axis; i++) {
        size = json_next(size);
    }
    point_to_key(resolver->reporter, json_key(resolver->rule));
    point_to_key(resolver->reporter, side);
    point_to_key(resolver->reporter, tensor->name);
    point_to_index(resolver->reporter, axis);
    return at_origin(json_origin(size));
}

static bool check_syntax(struct resolver *resolver, const char *side,
                         const struct declared_tensor *tensors, size_t count) {
    const size_t before = resolver->reporter->errors;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < tensors[i].rank; j++) {
            const char *text = tensors[i].sizes[j].text;
            const struct expr *size = text ? read_size(resolver, text) : NULL;
            if (!text || (size && !size->is_real && expr_bounds(size).high >= 0)) {
                continue;
            }
            report(resolver->reporter, RULE_EXPRESSION_SYNTAX,
                   place_of(resolver, side, &tensors[i], j), "%s is %s", quote(text).text,
                   !size           ? "not an expression that can be read"
                   : size->is_real ? "not a whole number"
                                   : "negative");
            report_help(resolver->reporter, size && size->is_real
                                                ? "divide with //, or round with floor or ceil"
                                                : "write a size as in \"n\", \"2*c + 1\" or "
                                                  "\"t // 2\", and null for any size");
        }
    }
    return resolver->reporter->errors == before;
}

/* Whether the size can be taken next: it has no new name, or one for which it can be solved. */
static bool try_size(struct resolver *resolver, struct declared_size *declared) {
    const struct expr *size = read_size(resolver, declared->text);
    struct name *name = resolver->unbound;
    if (name && size && !resolver->has_more_unbound && is_linear_in(size, name->symbol)) {
        name->is_bound = true;
        declared->binds = name->text;
    }
    return !name || name->is_bound;
}

/* A size that cannot be solved yet, such as h*w, waits for later ones to bind its names. */
static void order_sizes(struct resolver *resolver, struct declared_op *op) {
    size_t count = 0;
    for (size_t i = 0; i < op->input_count; i++) {
        count += op->inputs[i].rank;
    }
    struct declared_place *waiting = ARENA_ARRAY(resolver->arena, struct declared_place, count);
    op->order = ARENA_ARRAY(resolver->arena, struct declared_place, count);
    count = 0;
    for (size_t i = 0; waiting && op->order && i < op->input_count; i++) {
        for (size_t j = 0; j < op->inputs[i].rank; j++) {
            if (op->inputs[i].sizes[j].text) {
                waiting[count++] = (struct declared_place){i, j};
            }
        }
    }
    for (size_t before = SIZE_MAX; count < before;) {
        before = count;
        count = 0;
        for (size_t i = 0; i < before; i++) {
            const struct declared_place at = waiting[i];
            if (try_size(resolver, &op->inputs[at.input].sizes[at.axis])) {
                op->order[op->order_count++] = at;
            } else {
                waiting[count++] = at;
            }
        }
    }
    for (size_t i = 0; i < count; i++) {
        const struct declared_tensor *tensor = &op->inputs[waiting[i].input];
        const char *text = tensor->sizes[waiting[i].axis].text;
        if (read_size(resolver, text) && resolver->unbound) {
            report(resolver->reporter, RULE_NON_LINEAR_EXPRESSION,
                   place_of(resolver, "inputs", tensor, waiting[i].axis),
                   "%s does not settle %s, and no other input does", quote(text).text,
                   quote(resolver->unbound->text).text);
            report_help(resolver->reporter,
                        "a size binds one new name, as \"c\", \"2*c + 1\" and \"heads*c\" do");
        }
    }
}

static void check_output(struct resolver *resolver, const struct declared_tensor *tensor) {
    for (size_t i = 0; i < tensor->rank; i++) {
        const char *text = tensor->sizes[i].text;
        if (!text || !read_size(resolver, text) || !resolver->unbound) {
            continue;
        }
        const char *unbound = resolver->unbound->text;
        struct suggestion suggestion = suggest_for(unbound, strlen(unbound));
        for (const struct name *name = resolver->names; name; name = name->next) {
            if (name->is_bound) {
                suggest_consider(&suggestion, name->text);
            }
        }
        report(resolver->reporter, RULE_UNKNOWN_DIM, place_of(resolver, "outputs", tensor, i),
               "no input binds %s", quote(unbound).text);
        if (suggestion.best) {
            report_help(resolver->reporter, "did you mean %s?", quote(suggestion.best).text);
        } else {
            report_help(resolver->reporter, "write null for a size that depends on values");
        }
    }
}

void resolve_sizes(struct reporter *reporter, struct arena *arena, const json_value *rule,
                   struct declared_op *op) {
    struct resolver resolver = {
        .reporter = reporter, .arena = arena, .algebra.arena = arena, .rule = rule};
    const size_t before = reporter->errors;
    if (check_syntax(&resolver, "inputs", op->inputs, op->input_count)) {
        order_sizes(&resolver, op);
    }
    check_syntax(&resolver, "outputs", op->outputs, op->output_count);
    const bool is_sound = reporter->errors == before;
    for (size_t i = 0; is_sound && i < op->output_count; i++) {
        check_output(&resolver, &op->outputs[i]);
    }
}
