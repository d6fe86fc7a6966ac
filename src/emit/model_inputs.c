/* Lists the inputs as the model has them: its names, its order and the sizes that it fixes. */
#include "analysis/verify/given_model.h"
#include "emit/emit.h"

struct lister {
    struct emitter *emitter;
    const struct input_pair **pairs; /* by the index of the value */
    const dynshape_node **given;     /* by slot: the example's tensor for the whole leaf */
    struct map given_by_path;        /* its tensors, for those that lie under a null */
};

static void index_example(struct lister *lister) {
    struct emitter *emitter = lister->emitter;
    for (size_t i = 0; i < emitter->input_count; i++) {
        const struct flat_input *input = &emitter->inputs[i];
        if (input->given) {
            lister->given[input->leaf->slot] = input->given;
        }
        if (input->given && input->path) {
            map_add(&lister->given_by_path, &emitter->arena, input->path, input->given);
        }
    }
}

static const dynshape_node *given_for(const struct lister *lister, const struct input_pair *pair) {
    const struct value *value = pair->argument->value;
    const size_t slot = pair->node->slot;
    const dynshape_node *given = lister->emitter->pairing.partners[slot].whole == pair->argument
                                     ? lister->given[slot]
                                     : map_get(&lister->given_by_path, value->name);
    const bool fits =
        pair->kind == PAIR_TENSOR || !value->has_shape || (given && given->count == value->rank);
    return fits ? given : NULL;
}

static void fix_axis(struct emitter *emitter, const struct flat_input *input, dynshape_axis *axis,
                     int64_t size) {
    struct reporter *reporter = &emitter->reporter;
    const size_t index = (size_t)(axis - input->shape->axes);
    if (!axis_takes_fixed_size(emitter->spec, axis, size)) {
        report_fixed_size(reporter, at_input_axis(reporter, input, index),
                          input_axis_path(input, index).text,
                          dynshape_axis_range(emitter->spec, axis), size);
    } else if (!axis_has_form(axis)) {
        *axis = (dynshape_axis){
            .kind = DYNSHAPE_AXIS_SIZE, .origin = axis->origin, .form = {.constant = size}};
    }
}

static void take_shape(struct emitter *emitter, struct flat_input *input) {
    const struct value *value = input->argument->value;
    const size_t rank = input->is_stated ? input->leaf->count
                        : input->given   ? input->given->count
                                         : value->rank;
    dynshape_node *shape = ARENA_NEW(&emitter->arena, dynshape_node);
    dynshape_axis *axes = ARENA_ARRAY(&emitter->arena, dynshape_axis, rank);
    if (!shape || !axes) {
        return;
    }
    *shape = *input->leaf;
    shape->kind = DYNSHAPE_NODE_TENSOR;
    shape->count = rank;
    shape->axes = axes;
    input->shape = shape;
    for (size_t i = 0; i < rank; i++) {
        int64_t size = 0;
        axes[i] = input->is_stated ? input->leaf->axes[i] : null_axis(input->leaf->origin);
        if (model_fixes_axis(value, rank, i, &size)) {
            fix_axis(emitter, input, &axes[i], size);
        }
    }
}

static void add_pair(struct lister *lister, const struct input_pair *pair) {
    struct emitter *emitter = lister->emitter;
    const struct value *value = pair->argument->value;
    struct flat_input input = {.name = value->name,
                               .leaf = pair->node,
                               .argument = pair->argument,
                               .is_integer =
                                   pair->kind == PAIR_INTEGER || value->kind == VALUE_SCALAR,
                               .is_stated = pair->kind == PAIR_TENSOR};
    if (!input.is_integer && !is_sequence(pair->argument) && value->kind != VALUE_OTHER) {
        input.given = given_for(lister, pair);
        if (input.is_stated || input.given || value->has_shape) {
            take_shape(emitter, &input);
        }
    }
    struct flat_input *inputs =
        arena_grow(&emitter->arena, emitter->inputs, emitter->input_count, sizeof *inputs);
    if (inputs) {
        emitter->inputs = inputs;
        inputs[emitter->input_count++] = input;
    }
}

static void add_argument_inputs(struct lister *lister, const struct argument *argument) {
    if (argument->value && lister->pairs[argument->value->index]) {
        add_pair(lister, lister->pairs[argument->value->index]);
    }
    for (size_t i = 0; i < argument->child_count; i++) {
        add_argument_inputs(lister, argument->children[i]);
    }
}

bool take_model_inputs(struct emitter *emitter) {
    const struct model *model = &emitter->model->model;
    const size_t earlier_errors = emitter->reporter.errors;
    struct lister lister = {
        .emitter = emitter,
        .pairs = ARENA_ARRAY(&emitter->arena, const struct input_pair *, model->value_count),
        .given = ARENA_ARRAY(&emitter->arena, const dynshape_node *, emitter->spec->slot_count)};
    if (!lister.pairs || !lister.given) {
        return false;
    }
    index_example(&lister);
    for (size_t i = 0; i < emitter->pairing.count; i++) {
        const struct input_pair *pair = &emitter->pairing.pairs[i];
        if (pair->node && pair->argument->value) {
            lister.pairs[pair->argument->value->index] = pair;
        }
    }
    emitter->inputs = NULL;
    emitter->input_count = 0;
    emitter->unseen = NULL;
    add_argument_inputs(&lister, &model->arguments);
    add_argument_inputs(&lister, &model->defaulted);
    return emitter->reporter.errors == earlier_errors && !emitter->arena.failed;
}
