/* Proves guards such as `(L['x'].size()[0] % 4) == 0`. A condition is a form too: 1 if it always
 * holds, 0 if it never does, and otherwise unknown. Text that is not understood proves nothing. */
#include "base/text.h"
#include "formats/pt2/pt2.h"

enum { MAX_GUARD_DEPTH = 48 };

struct prover {
    struct pt2_graph *graph;
    const char *cursor;
    size_t depth;
    bool has_given_up;
    bool is_internal; /* it names a symbol that no input holds */
};

static struct pt2_form parse_disjunction(struct prover *prover);

static struct pt2_form give_up(struct prover *prover) {
    prover->has_given_up = true;
    return (struct pt2_form){0};
}

static bool accept(struct prover *prover, const char *token) {
    skip_spaces(&prover->cursor);
    return !prover->has_given_up && take(&prover->cursor, token);
}

static struct pt2_form closed(struct prover *prover, struct pt2_form value) {
    return accept(prover, ")") ? value : give_up(prover);
}

static struct pt2_form negated(struct pt2_form value) {
    return pt2_add(pt2_constant(0), -1, value);
}

static struct pt2_form truth(bool always, bool never) {
    return always || never ? pt2_constant(always) : (struct pt2_form){0};
}

static bool is_false(const struct pt2_form *value) {
    return pt2_is_constant(value) && !value->constant;
}

/* step: "[" (string | integer) "]" | "." name */
static bool parse_step(struct prover *prover, char key[PT2_MAX_KEY_BYTES]) {
    const char *at = prover->cursor;
    size_t length = 0;
    if (take(&at, ".")) {
        while ((is_word_byte(*at) || (unsigned char)*at >= 0x80) &&
               length + 1 < PT2_MAX_KEY_BYTES) {
            key[length++] = *at++;
        }
        if (*at == '(') {
            return false;
        }
    } else if (take(&at, "[")) {
        const bool is_string = *at == '\'' || *at == '"';
        const char *end = !is_string ? "]" : *at++ == '"' ? "\"]" : "']";
        while (*at && *at != *end && length + 1 < PT2_MAX_KEY_BYTES) {
            if (take(&at, "\\") && *at != '\\' && *at != *end) {
                return false;
            }
            key[length++] = *at++;
        }
        if (!take(&at, end)) {
            return false;
        }
    } else {
        return false;
    }
    key[length] = '\0';
    prover->cursor = at;
    return true;
}

/* Guards go by the parameters of forward(), but the arguments list the items of *args as args_0
 * and so on, and those of **kwargs by their own names. */
static const struct pt2_argument *parse_parameter(struct prover *prover) {
    const struct map *arguments = &prover->graph->arguments.children;
    char name[PT2_MAX_KEY_BYTES];
    char item[PT2_MAX_KEY_BYTES];
    if (!parse_step(prover, name)) {
        return NULL;
    }
    const struct pt2_argument *argument = map_get(arguments, name);
    if (argument || !parse_step(prover, item)) {
        return argument;
    }
    if (!is_digit(item[0])) {
        return map_get(arguments, item);
    }
    char joined[2 * PT2_MAX_KEY_BYTES];
    (void)snprintf(joined, sizeof joined, "%s_%s", name, item);
    argument = map_get(arguments, joined);
    return !argument && equals(name, "flat_args") ? map_get(&prover->graph->leaves.children, item)
                                                  : argument;
}

/* reference: "L" step+ (".size()[" integer "]")? */
static struct pt2_form parse_reference(struct prover *prover) {
    const struct pt2_argument *argument = parse_parameter(prover);
    char key[PT2_MAX_KEY_BYTES];
    while (argument && parse_step(prover, key)) {
        argument = map_get(&argument->children, key);
    }
    if (argument && argument->value) {
        return *argument->value;
    }
    int64_t axis = 0;
    if (argument && accept(prover, ".size()[") && take_integer(&prover->cursor, &axis) &&
        accept(prover, "]") && (uint64_t)axis < argument->rank) {
        return argument->sizes[axis];
    }
    return give_up(prover);
}

/* symbol: ("s" | "u") digit+ */
static struct pt2_form parse_symbol(struct prover *prover) {
    const size_t length = 1 + strspn(prover->cursor + 1, "0123456789");
    struct pt2_atom *atom = map_find(&prover->graph->algebra.atoms, prover->cursor, length);
    prover->cursor += length;
    if (!atom || !atom->uses) {
        prover->is_internal = true;
        return (struct pt2_form){0};
    }
    return (struct pt2_form){.is_known = true, .count = 1, .terms = {{1, atom}}};
}

/* The operands of min or, with a `sign` of -1, of max: max(a, b) = -min(-a, -b). */
static struct pt2_form parse_extreme(struct prover *prover, int64_t sign) {
    struct pt2_form least = pt2_add(pt2_constant(0), sign, parse_disjunction(prover));
    while (accept(prover, ",")) {
        const struct pt2_form next = pt2_add(pt2_constant(0), sign, parse_disjunction(prover));
        least = pt2_minimum(&prover->graph->algebra, least, next);
    }
    return closed(prover, pt2_add(pt2_constant(0), sign, least));
}

/* primary: integer | symbol | reference | "True" | "False"
 *        | ("min" | "max")? "(" disjunction ("," disjunction)* ")" */
static struct pt2_form parse_primary(struct prover *prover) {
    int64_t integer = 0;
    if (accept(prover, "(")) {
        return closed(prover, parse_disjunction(prover));
    }
    if (accept(prover, "min(") || accept(prover, "torch.sym_min(")) {
        return parse_extreme(prover, 1);
    }
    if (accept(prover, "max(") || accept(prover, "torch.sym_max(")) {
        return parse_extreme(prover, -1);
    }
    if ((*prover->cursor == 's' || *prover->cursor == 'u') && is_digit(prover->cursor[1])) {
        return parse_symbol(prover);
    }
    if (accept(prover, "L")) {
        return parse_reference(prover);
    }
    if (accept(prover, "True")) {
        return pt2_constant(1);
    }
    if (accept(prover, "False") || take_integer(&prover->cursor, &integer)) {
        return pt2_constant(integer);
    }
    return give_up(prover);
}

/* factor: "-"? primary */
static struct pt2_form parse_factor(struct prover *prover) {
    return accept(prover, "-") ? negated(parse_primary(prover)) : parse_primary(prover);
}

/* product: factor (("*" | "//" | "%") factor)* */
static struct pt2_form parse_product(struct prover *prover) {
    struct pt2_algebra *algebra = &prover->graph->algebra;
    struct pt2_form value = parse_factor(prover);
    for (;;) {
        if (accept(prover, "*")) {
            value = pt2_multiply(algebra, value, parse_factor(prover));
        } else if (accept(prover, "//")) {
            value = pt2_floor_divide(algebra, value, parse_factor(prover));
        } else if (accept(prover, "%")) {
            value = pt2_remainder(algebra, value, parse_factor(prover));
        } else {
            return value;
        }
    }
}

/* sum: product (("+" | "-") product)* */
static struct pt2_form parse_sum(struct prover *prover) {
    struct pt2_form value = parse_product(prover);
    while (accept(prover, "+") || accept(prover, "-")) {
        const int64_t sign = prover->cursor[-1] == '+' ? 1 : -1;
        value = pt2_add(value, sign, parse_product(prover));
    }
    return value;
}

/* comparison: sum (("==" | "!=" | "<=" | ">=" | "<" | ">") sum)? */
static struct pt2_form parse_comparison(struct prover *prover) {
    enum { BELOW = 1, EQUAL = 2, ABOVE = 4 };
    static const struct {
        const char *token;
        int allowed;
    } relations[] = {{"==", EQUAL},         {"!=", BELOW | ABOVE}, {"<=", BELOW | EQUAL},
                     {">=", EQUAL | ABOVE}, {"<", BELOW},          {">", ABOVE}};
    const struct pt2_form left = parse_sum(prover);
    for (size_t i = 0; i < COUNT_OF(relations); i++) {
        if (accept(prover, relations[i].token)) {
            const struct pt2_form difference = pt2_add(left, -1, parse_sum(prover));
            const struct pt2_interval range = pt2_bounds(&difference);
            const int possible = (range.low < 0 ? BELOW : 0) | (range.high > 0 ? ABOVE : 0) |
                                 (pt2_is_never_zero(&difference) ? 0 : EQUAL);
            return truth(!(possible & ~relations[i].allowed), !(possible & relations[i].allowed));
        }
    }
    return left;
}

/* negation: "not"? comparison */
static struct pt2_form parse_negation(struct prover *prover) {
    const bool is_negated = accept(prover, "not");
    const struct pt2_form value = parse_comparison(prover);
    return is_negated ? truth(is_false(&value), pt2_is_never_zero(&value)) : value;
}

/* conjunction: negation ("and" negation)* */
static struct pt2_form parse_conjunction(struct prover *prover) {
    struct pt2_form value = parse_negation(prover);
    while (accept(prover, "and")) {
        const struct pt2_form next = parse_negation(prover);
        value = truth(pt2_is_never_zero(&value) && pt2_is_never_zero(&next),
                      is_false(&value) || is_false(&next));
    }
    return value;
}

/* disjunction: conjunction ("or" conjunction)* */
static struct pt2_form parse_disjunction(struct prover *prover) {
    if (prover->depth == MAX_GUARD_DEPTH) {
        return give_up(prover);
    }
    prover->depth++;
    struct pt2_form value = parse_conjunction(prover);
    while (accept(prover, "or")) {
        const struct pt2_form next = parse_conjunction(prover);
        value = truth(pt2_is_never_zero(&value) || pt2_is_never_zero(&next),
                      is_false(&value) && is_false(&next));
    }
    prover->depth--;
    return value;
}

bool pt2_guard_is_lost(struct pt2_graph *graph, const char *guard) {
    struct prover prover = {.graph = graph, .cursor = guard};
    const struct pt2_form value = parse_disjunction(&prover);
    return !prover.is_internal &&
           (prover.has_given_up || *prover.cursor || !pt2_is_never_zero(&value));
}
