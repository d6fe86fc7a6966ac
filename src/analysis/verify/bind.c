/* Gives each input of the model a tensor, with the sizes that the spec gives it. */
#include "analysis/verify/verification.h"
#include "ops/elements.h"
#include "ops/sequence.h"

const struct expr *form_expr(struct verification *verification, const struct affine *form) {
    const struct expr *total = expr_integer(&verification->run.algebra, form->constant);
    for (size_t i = 0; i < form->count; i++) {
        total = expr_add(
            total, expr_times(verification->dims[form->terms[i].dim], form->terms[i].coefficient));
    }
    return total;
}

static void add_axis(struct verification *verification, struct given_axis axis) {
    struct given_inputs *given = &verification->given;
    struct given_axis *axes =
        arena_grow(&verification->run.arena, given->axes, given->axis_count, sizeof *axes);
    if (axis.stated && axis_has_form(axis.stated)) {
        axis.size = form_expr(verification, &axis.stated->form);
        /* A size that overflows here must not pass for a hint. */
        axis.size =
            axis.size ? axis.size : fresh_symbol(&verification->run, ROLE_OPAQUE, EVERY_SIZE);
    }
    if (axes) {
        axes[given->axis_count++] = axis;
        given->axes = axes;
    }
}

/* ONNX Runtime does not look at the shapes in a sequence, so a fixed size there binds only an axis
 * that leaves it wholly to the model. */
static bool may_differ(const struct argument *argument, const dynshape_axis *stated,
                       struct stored_axis stored) {
    return is_sequence(argument) && stated && expr_is_integer(stored.size, NULL) &&
           (axis_has_form(stated) || stated->kind == DYNSHAPE_AXIS_DYNAMIC ||
            hint_has_bounds(stated));
}

/* Without `is_stated`, the node is a null and the rank is the model's. */
static struct given_shape add_tensor(struct verification *verification,
                                     const struct argument *argument, const dynshape_node *node,
                                     bool is_stated) {
    const struct value *value = argument->value;
    const struct given_shape shape = {.first = verification->given.axis_count,
                                      .rank = is_stated ? node->count : value->rank,
                                      .is_known = is_stated || value->has_shape};
    const bool is_declared = value->has_shape && value->rank == shape.rank;
    for (size_t i = 0; i < shape.rank; i++) {
        const dynshape_axis *stated = is_stated ? &node->axes[i] : NULL;
        const bool takes_stored = is_declared && !may_differ(argument, stated, value->axes[i]);
        add_axis(
            verification,
            (struct given_axis){.argument = argument,
                                .node = node,
                                .stated = stated,
                                .index = i,
                                .stored = takes_stored ? value->axes[i] : (struct stored_axis){0}});
    }
    return shape;
}

static struct given_shape add_integer(struct verification *verification,
                                      const struct input_pair *pair) {
    const struct value *value = pair->argument->value;
    const struct given_shape shape = {
        .first = verification->given.axis_count, .rank = 1, .is_known = true, .is_integer = true};
    add_axis(verification,
             (struct given_axis){.argument = pair->argument,
                                 .node = pair->node,
                                 .stated = pair->hint,
                                 .is_integer = true,
                                 .stored = value->kind == VALUE_SCALAR ? value->axes[0]
                                                                       : (struct stored_axis){0}});
    return shape;
}

static void add_items(struct verification *verification, const struct input_pair *pair) {
    struct given_inputs *given = &verification->given;
    const dynshape_node *list = pair->node;
    struct given_shape *items =
        ARENA_ARRAY(&verification->run.arena, struct given_shape, list->count);
    for (size_t i = 0; items && i < list->count; i++) {
        const dynshape_node *item = node_is_container(list) ? list->children[i] : list;
        items[i] = add_tensor(verification, pair->argument, item,
                              item != list && item->kind == DYNSHAPE_NODE_TENSOR);
        if (item != list) {
            given->by_slot[item->slot] = items[i];
        }
    }
    given->by_value[pair->argument->value->index].items = items;
}

static void add_axes(struct verification *verification, const struct input_pair *pair) {
    struct given_inputs *given = &verification->given;
    const struct value *value = pair->argument->value;
    if (pair->kind == PAIR_INTEGER || (pair->kind == PAIR_NULL && value->kind == VALUE_SCALAR)) {
        given->by_value[value->index] = add_integer(verification, pair);
    } else if (pair->kind == PAIR_TENSOR) {
        given->by_value[value->index] = add_tensor(verification, pair->argument, pair->node, true);
        given->by_slot[pair->node->slot] = given->by_value[value->index];
    } else if (pair->kind == PAIR_NULL &&
               (value->kind == VALUE_TENSOR || value->kind == VALUE_OPTIONAL)) {
        given->by_value[value->index] = add_tensor(verification, pair->argument, pair->node, false);
    } else if (pair->kind == PAIR_SEQUENCE) {
        add_items(verification, pair);
    }
}

/* With `as_declared`, a size that the model fixes is the model's: where the spec's differs no layer
 * is run, so none is to be blamed. */
static struct tensor *tensor_from(struct verification *verification, const struct value *value,
                                  struct given_shape given, bool as_declared) {
    struct run *run = &verification->run;
    struct shape shape = {given.is_integer ? value->kind != VALUE_SCALAR && value->rank
                                           : given.rank,
                          {expr_integer(&run->algebra, 1)}};
    const bool is_shaped = given.is_known && shape.rank <= MAX_RANK;
    for (size_t i = 0; is_shaped && !given.is_integer && i < shape.rank; i++) {
        const struct given_axis *axis = &verification->given.axes[given.first + i];
        shape.sizes[i] = as_declared && expr_is_integer(axis->stored.size, NULL)
                             ? from_model(run, axis->stored.size)
                             : axis->size;
    }
    struct tensor *tensor =
        is_shaped ? new_shaped_tensor(run, value->type, &shape) : new_tensor(run, TENSOR_UNKNOWN);
    if (tensor) {
        tensor->type = value->type;
        tensor->value = value;
        tensor->is_from_values = !given.is_integer;
        tensor->element = given.is_integer ? same_everywhere : NULL;
        tensor->context = given.is_integer ? verification->given.axes[given.first].size : NULL;
    }
    return tensor;
}

static struct tensor *sequence_from(struct verification *verification, const struct value *value,
                                    size_t count) {
    const struct given_shape *shapes = verification->given.by_value[value->index].items;
    const struct tensor **items =
        ARENA_ARRAY(&verification->run.arena, const struct tensor *, count);
    for (size_t i = 0; items && i < count; i++) {
        items[i] = tensor_from(verification, value, shapes[i], false);
    }
    struct tensor *sequence = verification->run.arena.failed
                                  ? NULL
                                  : listed_sequence(&verification->run, value->type, items, count);
    if (sequence) {
        sequence->value = value;
    }
    return sequence;
}

static void give_tensor(struct verification *verification, const struct input_pair *pair) {
    struct run *run = &verification->run;
    const struct value *value = pair->argument->value;
    struct given_shape shape = verification->given.by_value[value->index];
    if (pair->kind == PAIR_SEQUENCE) {
        run->tensors[value->index] = sequence_from(verification, value, pair->node->count);
        return;
    }
    if (pair->node && !node_is_container(pair->node) && shape.is_known && !shape.is_integer &&
        verification->given.pairing.partners[pair->node->slot].whole == pair->argument) {
        verification->slots[pair->node->slot] = tensor_from(verification, value, shape, false);
    }
    /* A null may also be an optional that holds nothing. */
    shape.is_known &= pair->kind != PAIR_NULL || value->kind != VALUE_OPTIONAL;
    struct tensor *tensor = tensor_from(verification, value, shape, true);
    if (tensor && pair->kind == PAIR_ABSENT) {
        tensor->kind = TENSOR_ABSENT;
    }
    run->tensors[value->index] = tensor;
}

/* The layers read the weight, so an input that is given in its place must stand there. */
static void replace_defaults(struct run *run) {
    const struct argument *defaulted = &run->model->defaulted;
    const struct graph *graph = run->model->graph;
    struct map given = {0};
    for (size_t i = 0; i < defaulted->child_count; i++) {
        const struct value *input = defaulted->children[i]->value;
        if (run->tensors[input->index]) {
            map_add(&given, &run->arena, input->name, run->tensors[input->index]);
        }
    }
    for (size_t i = 0; given.count && i < graph->weight_count; i++) {
        run->tensors[graph->weights[i]->index] = map_get(&given, graph->weights[i]->name);
    }
}

enum pairing_outcome bind_inputs(struct verification *verification) {
    struct run *run = &verification->run;
    struct given_inputs *given = &verification->given;
    const dynshape_spec *spec = verification->spec;
    bind_dims(verification);
    verification->slots = ARENA_ARRAY(&run->arena, const struct tensor *, spec->slot_count);
    given->by_slot = ARENA_ARRAY(&run->arena, struct given_shape, spec->slot_count);
    given->by_value = ARENA_ARRAY(&run->arena, struct given_shape, run->model->value_count);
    const enum pairing_outcome outcome =
        pair_inputs(run->model, spec, verification->options, &verification->reporter, &run->arena,
                    &given->pairing);
    if (outcome != PAIRING_FOUND) {
        /* No leaf has a size from the model, so a counterexample follows the spec alone. */
        given->pairing.partners = ARENA_ARRAY(&run->arena, struct leaf_partner, spec->slot_count);
        return run->arena.failed ? PAIRING_UNCLEAR : outcome;
    }
    for (size_t i = 0; i < given->pairing.count; i++) {
        add_axes(verification, &given->pairing.pairs[i]);
    }
    bind_model_symbols(run, given->axes, given->axis_count);
    for (size_t i = 0; i < given->pairing.count && !run->arena.failed; i++) {
        if (given->pairing.pairs[i].kind != PAIR_CONSTANT) {
            give_tensor(verification, &given->pairing.pairs[i]);
        }
    }
    replace_defaults(run);
    require_declared_sizes(run, given);
    return run->arena.failed ? PAIRING_UNCLEAR : PAIRING_FOUND;
}
