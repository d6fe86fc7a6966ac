/* Flattens the tree into tensors and integers, in the order in which torch.onnx lists a model's
 * inputs. */
#include "analysis/check/pairing.h"
#include "emit/emit.h"
#include "serde/load.h"
#include "spec/node_flat_name.h"

struct flattener {
    struct emitter *emitter;
    struct pairing pairing;
    struct buffer path;
    bool has_name;          /* whether the argument being walked has one */
    size_t argument_length; /* of that name */
    size_t name_bytes;      /* long keys above many tensors could make this quadratic */
};

static void add_input(struct flattener *flattener, struct flat_input input) {
    struct emitter *emitter = flattener->emitter;
    input.is_stated = input.shape == input.leaf;
    input.is_integer = !input.shape;
    if (flattener->has_name && flattener->name_bytes <= DYNSHAPE_MAX_DOCUMENT_BYTES) {
        const char *path = buffer_text(&flattener->path);
        flattener->name_bytes += flattener->path.length;
        input.path = arena_string(&emitter->arena, path);
        input.has_odd_key = flattener->path.length > flattener->argument_length &&
                            !flat_name_is_dynamo_spelling(path);
    }
    struct flat_input *inputs =
        arena_grow(&emitter->arena, emitter->inputs, emitter->input_count, sizeof *inputs);
    if (inputs) {
        emitter->inputs = inputs;
        inputs[emitter->input_count++] = input;
    }
}

/* Extends the path to a child. An argument may take its name from its partner in the example. */
static void enter(struct flattener *flattener, const dynshape_node *child,
                  const dynshape_node *given) {
    if (!child->parent->parent) {
        const char *name = child->name || !given ? child->name : given->name;
        flattener->has_name = name != NULL;
        flat_name_begin(&flattener->path, FLAT_UNDERSCORES, name ? name : "");
        flattener->argument_length = flattener->path.length;
    } else {
        node_add_flat_step(&flattener->path, FLAT_UNDERSCORES, child);
    }
}

/* Adds the tensors that the example has where the spec has only nulls, and the integers that it
 * has where the spec has a list of hints. */
static void add_given(struct flattener *flattener, const dynshape_node *leaf,
                      const dynshape_node *given, bool is_leafs_partner) {
    if (given->kind == DYNSHAPE_NODE_TENSOR) {
        add_input(flattener, (struct flat_input){.leaf = leaf, .shape = given, .given = given});
    }
    const size_t length = flattener->path.length;
    for (size_t i = 0; i < dynshape_node_child_count(given); i++) {
        enter(flattener, given->children[i], NULL);
        if (is_leafs_partner && i < leaf->count && axis_is_dynamic(&leaf->axes[i])) {
            add_input(flattener, (struct flat_input){.leaf = leaf});
        } else {
            add_given(flattener, leaf, given->children[i], false);
        }
        buffer_truncate(&flattener->path, length);
    }
}

/* For each child of `node`, what the example has. */
static const struct placed *given_children(struct flattener *flattener, const dynshape_node *node,
                                           struct placed place) {
    const dynshape_node **partners =
        place.given ? pair_children(&flattener->pairing, node, place.given) : NULL;
    return place.parts ? place.parts
                       : place_partners(&flattener->emitter->arena, node, place.given, partners);
}

static void add_node(struct flattener *flattener, const dynshape_node *node, struct placed place) {
    const dynshape_node *given = place.given;
    if (node_is_container(node)) {
        const struct placed *children = given_children(flattener, node, place);
        const size_t length = flattener->path.length;
        for (size_t i = 0; children && i < node->count; i++) {
            enter(flattener, node->children[i], children[i].given);
            add_node(flattener, node->children[i], children[i]);
            buffer_truncate(&flattener->path, length);
        }
    } else if (node->kind == DYNSHAPE_NODE_TENSOR &&
               (given ? given->kind == node->kind : !node->count || !tensor_is_all_null(node))) {
        add_input(flattener, (struct flat_input){.leaf = node, .shape = node, .given = given});
    } else if (node->kind == DYNSHAPE_NODE_INTEGER) {
        if (axis_is_dynamic(node->axes)) {
            add_input(flattener, (struct flat_input){.leaf = node});
        }
    } else if (given) {
        add_given(flattener, node, given, true);
    } else if (!flattener->emitter->unseen_count++) {
        flattener->emitter->unseen = node;
    }
}

bool flatten_inputs(struct emitter *emitter) {
    struct reporter *reporter = &emitter->reporter;
    const dynshape_emit_options *options = emitter->options;
    /* The example has been checked, and its findings are in the list already. */
    struct reporter silent;
    reporter_start(&silent, NULL, (struct source){0});
    struct flattener flattener = {.emitter = emitter,
                                  .pairing = {&silent, &emitter->arena, false, emitter->spec}};
    add_node(&flattener, emitter->spec->tree,
             (struct placed){.given = options->example ? options->example->tree : NULL});
    emitter->arena.failed |= reporter_finish(&silent) == DYNSHAPE_NO_MEMORY;
    emitter->arena.failed |= flattener.path.failed;
    buffer_free(&flattener.path);
    if (flattener.name_bytes > DYNSHAPE_MAX_DOCUMENT_BYTES && !options->name_count) {
        report(reporter, RULE_LIMIT_EXCEEDED, at_key(at_node(reporter, emitter->spec->tree)),
               "the flat names of the inputs come to more than 64 MiB");
        report_help(reporter, "shorten the keys, or add --names");
        return false;
    }
    return !emitter->arena.failed;
}
