/* Einsum. */
#include "ops/rule.h"

#include <string.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* An axis has the label of its letter, or one past those if "..." stands for it. */
enum { LOWER_CASE = 26, LETTER_COUNT = 52, LABEL_COUNT = LETTER_COUNT + MAX_RANK };

struct subscript {
    size_t labels[MAX_RANK];
    size_t count;
    size_t ellipsis; /* the number of letters before it, or SIZE_MAX */
};

struct equation {
    struct tensor_axis first[LABEL_COUNT];
    const struct expr *sizes[LABEL_COUNT];
    size_t uses[LABEL_COUNT];
    size_t places[LABEL_COUNT]; /* of letters, in the order of their first use */
    size_t letter_count;
    size_t ellipsis_rank;
};

static const char *equation_without_spaces(struct step *step) {
    const char *text = required_attribute(step, "equation", ATTRIBUTE_TEXT)->texts[0];
    char *packed = STEP_ARRAY(step, char, strlen(text) + 1);
    for (size_t length = 0; *text; text++) {
        if (*text != ' ') {
            packed[length++] = *text;
        }
    }
    return packed;
}

static struct subscript read_subscript(struct step *step, const char **cursor) {
    struct subscript subscript = {.ellipsis = SIZE_MAX};
    for (;;) {
        static const char letters[] = LETTERS;
        const char *letter = **cursor ? strchr(letters, **cursor) : NULL;
        if (letter && subscript.count == MAX_RANK) {
            give_up(step, "names more than {} axes of one tensor", MAX_RANK);
        }
        if (letter) {
            subscript.labels[subscript.count++] = (size_t)(letter - letters);
            *cursor += 1;
        } else if (subscript.ellipsis == SIZE_MAX && strncmp(*cursor, "...", 3) == 0) {
            subscript.ellipsis = subscript.count;
            *cursor += 3;
        } else {
            return subscript;
        }
    }
}

static size_t label_at(const struct subscript *subscript, size_t axis, size_t ellipsis_rank) {
    if (axis < subscript->ellipsis) {
        return subscript->labels[axis];
    }
    return axis - subscript->ellipsis < ellipsis_rank ? LETTER_COUNT + axis - subscript->ellipsis
                                                      : subscript->labels[axis - ellipsis_rank];
}

/* The runtime first turns each operand so that "..." leads and the letters follow in the order of
 * their first use. Some such turns of an empty tensor divide by zero. */
static bool is_in_order(struct equation *equation, const struct subscript *subscript,
                        size_t ellipsis_rank) {
    bool is_ordered = !ellipsis_rank || subscript->ellipsis == 0;
    size_t before = 0;
    for (size_t i = 0; i < subscript->count; i++) {
        size_t *place = &equation->places[subscript->labels[i]];
        *place = *place ? *place : ++equation->letter_count;
        is_ordered &= *place > before;
        before = *place;
    }
    return is_ordered;
}

/* A label broadcasts between operands, but not within one. */
static void bind_operand(struct step *step, struct equation *equation,
                         const struct subscript *subscript, const struct tensor *x) {
    require_rank(step, x, subscript->count,
                 subscript->ellipsis == SIZE_MAX ? subscript->count : MAX_RANK);
    const size_t spare = x->rank - subscript->count;
    require_that(step, !spare || !equation->ellipsis_rank || spare == equation->ellipsis_rank,
                 "takes \"...\" for {} axes of {}, and for {} of an earlier input", spare, x,
                 equation->ellipsis_rank);
    equation->ellipsis_rank = spare ? spare : equation->ellipsis_rank;
    struct tensor_axis own[LABEL_COUNT] = {0};
    for (size_t i = 0; i < x->rank; i++) {
        const size_t label = label_at(subscript, i, spare);
        const struct expr *before = equation->sizes[label];
        if (own[label].tensor) {
            require_same_size(step, own[label], axis_of(x, i));
        } else if (before && !expr_is_constant(before, 1)) {
            const struct tensor_axis first = equation->first[label];
            require(step, can_broadcast(before, x->sizes[i]),
                    "cannot pair axis {} of {} with axis {} of {}", first.axis, first.tensor, i, x,
                    first, axis_of(x, i));
            equation->sizes[label] = broadcast_size(step, before, x->sizes[i]);
        } else {
            equation->first[label] = axis_of(x, i);
            equation->sizes[label] = x->sizes[i];
        }
        own[label] = axis_of(x, i);
        equation->uses[label]++;
    }
    if (!is_in_order(equation, subscript, spare)) {
        trust_only(step, expr_not(is_empty(x)),
                   "rearranges the empty {}, which can crash the runtime", x);
    }
}

static struct shape implied_output(struct step *step, const struct equation *equation) {
    struct shape shape = {0};
    for (size_t i = 0; i < equation->ellipsis_rank; i++) {
        append_size(step, &shape, equation->sizes[LETTER_COUNT + i]);
    }
    for (size_t label = 0; label < LETTER_COUNT; label++) {
        if (equation->uses[label] == 1) {
            require_that(step, label < LOWER_CASE,
                         "leaves a capital letter to the output without \"->\", which the runtime "
                         "refuses");
            append_size(step, &shape, equation->sizes[label]);
        }
    }
    return shape;
}

static struct shape stated_output(struct step *step, const struct equation *equation,
                                  const struct subscript *subscript) {
    require_that(step, !equation->ellipsis_rank || subscript->ellipsis != SIZE_MAX,
                 "has \"...\" for axes of its inputs, and not in its output");
    struct shape shape = {0};
    bool is_taken[LABEL_COUNT] = {0};
    for (size_t i = 0; i < subscript->count + equation->ellipsis_rank; i++) {
        const size_t label = label_at(subscript, i, equation->ellipsis_rank);
        if (is_taken[label] || !equation->uses[label]) {
            stop_damaged(step, "has a letter in its output twice, or one that no input has");
        }
        is_taken[label] = true;
        append_size(step, &shape, equation->sizes[label]);
    }
    return shape;
}

static void einsum(struct step *step) {
    const enum element_type type = input(step, 0)->type;
    const char *cursor = equation_without_spaces(step);
    struct equation equation = {0};
    for (size_t i = 0; i < step->input_count; i++) {
        if (i && *cursor++ != ',') {
            stop_damaged(step, "has an equation that does not describe %zu inputs",
                         step->input_count);
        }
        const struct subscript subscript = read_subscript(step, &cursor);
        bind_operand(step, &equation, &subscript, input(step, i));
    }
    const bool is_stated = strncmp(cursor, "->", 2) == 0;
    cursor += is_stated ? 2 : 0;
    const struct subscript result = read_subscript(step, &cursor);
    if (*cursor || (!is_stated && result.ellipsis != SIZE_MAX)) {
        stop_damaged(step, "has an equation that does not describe %zu inputs", step->input_count);
    }
    const struct shape shape =
        is_stated ? stated_output(step, &equation, &result) : implied_output(step, &equation);
    set_output(step, 0, type, &shape);
}

static const struct op ops[] = {{"Einsum", "Inputs...", "Output", einsum, 0, 0}};

const struct op_family onnx_einsum_ops = OP_FAMILY("Einstein summation", ops);
