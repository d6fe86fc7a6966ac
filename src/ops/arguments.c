/* How a rule reads its inputs and attributes. */
#include "base/quote.h"
#include "base/text.h"
#include "ops/rule.h"

enum { MAX_LIST_LENGTH = 8192 };

const struct tensor *input(struct step *step, size_t index) {
    if (!optional_input(step, index)) {
        stop_damaged(step, "lacks its input %zu", index);
    }
    return step->inputs[index];
}

static const struct attribute *named(const struct attribute *attributes, size_t count,
                                     const char *name) {
    for (size_t i = 0; i < count; i++) {
        if (equals(attributes[i].name, name)) {
            return &attributes[i];
        }
    }
    return NULL;
}

static const struct attribute *loose(const struct step *step, const char *name,
                                     enum attribute_kind kind) {
    const struct run *run = step->run;
    return run->loose_attribute ? run->loose_attribute(run->loose_context, name, kind) : NULL;
}

const struct attribute *any_attribute(const struct step *step, const char *name) {
    const struct attribute *found = loose(step, name, ATTRIBUTE_OTHER);
    found = found ? found : named(step->node->attributes, step->node->attribute_count, name);
    if (!found || found->kind != ATTRIBUTE_REFERENCE) {
        return found;
    }
    const struct step *call = step->caller;
    while (call && (call->op || !call->node->function)) {
        call = call->caller;
    }
    if (!call) {
        return found;
    }
    const struct attribute *given = any_attribute(call, found->texts[0]);
    const struct function *function = call->node->function;
    return given ? given : named(function->defaults, function->default_count, found->texts[0]);
}

const struct attribute *find_attribute(struct step *step, const char *name,
                                       enum attribute_kind kind) {
    static const char *const kinds[ATTRIBUTE_OTHER + 1] = {[ATTRIBUTE_INTEGER] = "an integer",
                                                           [ATTRIBUTE_REAL] = "a float",
                                                           [ATTRIBUTE_TEXT] = "a string",
                                                           [ATTRIBUTE_TENSOR] = "a tensor",
                                                           [ATTRIBUTE_GRAPH] = "a graph",
                                                           [ATTRIBUTE_INTEGERS] =
                                                               "a list of integers",
                                                           [ATTRIBUTE_REALS] = "a list of floats",
                                                           [ATTRIBUTE_TEXTS] = "a list of strings",
                                                           [ATTRIBUTE_TYPE] = "a type"};
    const struct attribute *found = loose(step, name, kind);
    found = found ? found : any_attribute(step, name);
    if (found && found->kind != kind) {
        stop_damaged(step, "has %s for its attribute \"%s\", which must be %s",
                     kinds[found->kind] ? kinds[found->kind] : "something else", name,
                     kinds[kind] ? kinds[kind] : "of another type");
    }
    return found;
}

const struct attribute *required_attribute(struct step *step, const char *name,
                                           enum attribute_kind kind) {
    const struct attribute *found = find_attribute(step, name, kind);
    if (!found) {
        stop_damaged(step, "lacks its attribute \"%s\"", name);
    }
    return found;
}

int64_t integer_attribute(struct step *step, const char *name, int64_t fallback) {
    const struct attribute *found = find_attribute(step, name, ATTRIBUTE_INTEGER);
    return found ? found->integers[0] : fallback;
}

int64_t required_integer(struct step *step, const char *name) {
    return required_attribute(step, name, ATTRIBUTE_INTEGER)->integers[0];
}

double real_attribute(struct step *step, const char *name, double fallback) {
    const struct attribute *found = find_attribute(step, name, ATTRIBUTE_REAL);
    return found ? found->reals[0] : fallback;
}

const char *text_attribute(struct step *step, const char *name, const char *fallback) {
    const struct attribute *found = find_attribute(step, name, ATTRIBUTE_TEXT);
    return found ? found->texts[0] : fallback;
}

struct integers integers_attribute(struct step *step, const char *name) {
    const struct attribute *found = find_attribute(step, name, ATTRIBUTE_INTEGERS);
    return found ? (struct integers){found->integers, found->count} : (struct integers){0};
}

size_t choice_attribute(struct step *step, const char *name, const char *choices) {
    const char *text = text_attribute(step, name, NULL);
    size_t index = 0;
    for (const char *at = choices; text; index++) {
        const size_t length = strcspn(at, " ");
        if (span_equals(at, length, text)) {
            break;
        }
        if (!at[length]) {
            stop_damaged(step, "has %s for its attribute \"%s\", which takes one of: %s",
                         quote(text).text, name, choices);
        }
        at += length + 1;
    }
    return index;
}

struct exprs elements_of(struct step *step, const struct tensor *tensor) {
    const int64_t count = constant_count(tensor);
    if (count < 0 || count > MAX_LIST_LENGTH) {
        give_up(step, "reads {}, whose length is not a small constant", name_of(tensor));
    }
    const struct expr **items = STEP_ARRAY(step, const struct expr *, (size_t)count);
    for (int64_t i = 0; i < count; i++) {
        items[i] = nth_element(tensor, i);
        if (!items[i]) {
            give_up(step,
                    tensor->is_from_values ? "depends on the values in {}"
                                           : "reads {}, whose values could not be worked out",
                    name_of(tensor));
        }
    }
    return (struct exprs){items, (size_t)count};
}

struct integers constants_of(struct step *step, const struct tensor *tensor) {
    const struct exprs elements = elements_of(step, tensor);
    int64_t *items = STEP_ARRAY(step, int64_t, elements.count);
    for (size_t i = 0; i < elements.count; i++) {
        if (!expr_is_integer(elements.items[i], &items[i])) {
            give_up(step,
                    tensor->is_from_values ? "depends on the values in {}"
                                           : "reads {}, which is not a list of constants",
                    name_of(tensor));
        }
    }
    return (struct integers){items, elements.count};
}

const struct expr *only_element(struct step *step, const struct tensor *tensor) {
    const struct expr *position[MAX_RANK];
    for (size_t i = 0; i < tensor->rank; i++) {
        position[i] = number(step, 0);
        require(step, expr_is(tensor->sizes[i], 1),
                "needs {} to hold one value, and its shape is {}", name_of(tensor), tensor,
                axis_of(tensor, i));
    }
    return element_at(tensor, position);
}

struct exprs listed_argument(struct step *step, size_t index, const char *name) {
    if (optional_input(step, index)) {
        return elements_of(step, step->inputs[index]);
    }
    const struct integers given = constant_argument(step, index, name);
    const struct expr **items =
        given.items ? STEP_ARRAY(step, const struct expr *, given.count) : NULL;
    for (size_t i = 0; items && i < given.count; i++) {
        items[i] = number(step, given.items[i]);
    }
    return (struct exprs){items, items ? given.count : 0};
}

struct integers constant_argument(struct step *step, size_t index, const char *name) {
    static const int64_t nothing[1] = {0};
    if (optional_input(step, index)) {
        return constants_of(step, step->inputs[index]);
    }
    const struct integers given = integers_attribute(step, name);
    return given.count ? given : (struct integers){any_attribute(step, name) ? nothing : NULL, 0};
}

size_t axis_in(struct step *step, int64_t axis, size_t rank) {
    require_that(step, axis >= -(int64_t)rank && axis < (int64_t)rank,
                 "has no axis {} in a tensor of rank {}", axis, rank);
    return (size_t)(axis < 0 ? axis + (int64_t)rank : axis);
}

uint64_t axes_in(struct step *step, struct integers axes, size_t rank) {
    if (rank > MAX_RANK) {
        give_up(step, "gives a tensor of more than {} axes", MAX_RANK);
    }
    uint64_t bits = 0;
    for (size_t i = 0; i < axes.count; i++) {
        bits |= UINT64_C(1) << axis_in(step, axes.items[i], rank);
    }
    return bits;
}
