/* What a runtime checks of the inputs' sizes before any layer runs, and what a .pt2 relies on. */
#include "analysis/verify/given.h"

#include <stdio.h>

static void require_input(struct run *run, enum requirement_kind kind, enum rule rule,
                          const struct expr *condition, struct wording wording) {
    add_requirement(run, (struct requirement){.kind = kind,
                                              .rule = rule,
                                              .path = run->path,
                                              .condition = condition,
                                              .wording = wording});
}

static void require_fixed(struct run *run, struct given_inputs *given, struct given_axis axis,
                          const struct expr *condition) {
    struct given_axis *fixed =
        arena_grow(&run->arena, given->fixed, given->fixed_count, sizeof *fixed);
    if (fixed) {
        fixed[given->fixed_count++] = axis;
        given->fixed = fixed;
        require_input(run, REQUIREMENT_EXACT, RULE_SIZE_MISMATCH, condition,
                      WORDING("the model fixes the size of an input"));
    }
}

static struct detail path_of(struct run *run, const struct argument *argument) {
    const char *path = arena_string(&run->arena, argument_name(argument).text);
    return detail_of_words(path ? path : "");
}

static struct detail place_of(struct run *run, const struct given_axis *axis) {
    char text[2 * QUOTE_BYTES];
    (void)snprintf(text, sizeof text, "%s axis %zu", argument_path(axis->argument).text,
                   axis->index);
    const char *kept = arena_string(&run->arena, text);
    return axis->is_integer ? path_of(run, axis->argument) : detail_of_words(kept ? kept : "");
}

static struct detail text_of(const struct given_axis *axis) {
    return model_text(axis->stored.text ? axis->stored.text : "");
}

static void require_fixed_sizes(struct run *run, struct given_inputs *given) {
    for (size_t i = 0; i < given->axis_count; i++) {
        const struct given_axis *axis = &given->axes[i];
        int64_t size = 0;
        if (expr_is_integer(axis->stored.size, &size) && !expr_is_constant(axis->size, size)) {
            require_fixed(run, given, *axis, expr_is(axis->size, size));
        }
    }
    for (size_t i = 0; i < given->pairing.count; i++) {
        const struct input_pair *pair = &given->pairing.pairs[i];
        if (pair->kind == PAIR_CONSTANT && pair->hint->kind == DYNSHAPE_AXIS_DYNAMIC &&
            !interval_is_point(pair->hint->bounds)) {
            require_fixed(run, given,
                          (struct given_axis){.argument = pair->argument,
                                              .node = pair->node,
                                              .stated = pair->hint,
                                              .is_integer = true},
                          expr_integer(&run->algebra, 0));
        }
    }
}

/* With guards, from PyTorch 2.9, a sum is checked and a multiple is not. Before, it is the other
 * way round. What is not checked is still assumed by every shape that the graph stores. */
static bool is_enforced(const struct model *model, const struct given_axis *axis) {
    const struct expr *stored = axis->stored.size;
    const bool is_sum = stored && stored->kind == EXPR_SUM && stored->is_affine;
    for (size_t i = 0; is_sum && i < stored->count; i++) {
        if (stored->terms[i].expr->kind != EXPR_SYMBOL) {
            return false;
        }
    }
    if (!is_sum) {
        return stored && stored->kind == EXPR_SYMBOL;
    }
    return stored->count == 1 ? !axis->binds || !model->stores_guards
                              : !axis->binds && model->stores_guards;
}

static void require_declared(struct run *run, const struct given_axis *axis) {
    const struct expr *declared = from_model(run, axis->stored.size);
    const struct expr *condition = expr_equal(axis->size, declared);
    if (expr_is_constant(condition, 1)) {
        return;
    }
    const struct detail text = text_of(axis);
    const struct detail place = place_of(run, axis);
    const bool is_exact = is_enforced(run->model, axis);
    require_input(
        run, is_exact ? REQUIREMENT_EXACT : REQUIREMENT_SUFFICIENT,
        is_exact ? RULE_GUARD_FAILS : RULE_UNDECIDED_LAYER, condition,
        !declared ? WORDING("{} was exported as {}, which is not understood", place, text)
        : axis->binds
            ? WORDING("{} is {}, but it was exported as {}", place, axis->size, text)
            : WORDING("{} is {}, but it was exported as {}, which the other inputs make {}", place,
                      axis->size, text, declared));
}

static void require_agreement(struct run *run, const struct given_axis *axis) {
    const struct given_axis *source = axis->source;
    if (expr_is_constant(axis->agrees, 1)) {
        return;
    }
    const struct detail first = place_of(run, source);
    const struct detail second = place_of(run, axis);
    require_input(run, REQUIREMENT_EXACT, RULE_GUARD_FAILS, axis->agrees,
                  source->stored.size == axis->stored.size
                      ? WORDING("{} is {} and {} is {}, but they were exported as equal", first,
                                source->size, second, axis->size)
                      : WORDING("{} is {} and {} is {}, but they were exported as {} and {}", first,
                                source->size, second, axis->size, text_of(source), text_of(axis)));
}

void require_declared_sizes(struct run *run, struct given_inputs *given) {
    require_fixed_sizes(run, given);
    /* ONNX Runtime checks no dim that has a name. */
    if (run->model->format != MODEL_PT2) {
        return;
    }
    for (size_t i = 0; i < given->axis_count; i++) {
        if (given->axes[i].source) {
            require_agreement(run, &given->axes[i]);
        }
    }
    /* A symbol means nothing until the axis that gives it is known to have its form. */
    for (int binds = 1; binds >= 0; binds--) {
        for (size_t i = 0; i < given->axis_count; i++) {
            const struct given_axis *axis = &given->axes[i];
            if (axis->binds == binds && !axis->source &&
                !expr_is_integer(axis->stored.size, NULL)) {
                require_declared(run, axis);
            }
        }
    }
    for (size_t i = 0; i < given->pairing.count; i++) {
        const struct input_pair *pair = &given->pairing.pairs[i];
        if (pair->kind == PAIR_CONSTANT && hint_has_bounds(pair->hint) &&
            (pair->hint->kind != DYNSHAPE_AXIS_DYNAMIC || interval_is_point(pair->hint->bounds))) {
            require_input(run, REQUIREMENT_SUFFICIENT, RULE_UNDECIDED_LAYER,
                          expr_is(fresh_symbol(run, ROLE_OPAQUE, EVERY_SIZE), 0),
                          WORDING("the export fixed {}, at a value that may be outside its hint",
                                  path_of(run, pair->argument)));
        }
    }
}
