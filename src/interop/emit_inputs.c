/* Flattens the tree into named tensors, in the order in which torch.onnx lists a model's inputs. */
#include "analysis/pairing.h"
#include "base/text.h"
#include "base/utf8.h"
#include "interop/emit.h"
#include "serde/load.h"

struct flattener {
    struct emitter *emitter;
    struct pairing pairing;
    struct buffer path;
    bool has_name;     /* whether the argument being walked has one */
    size_t name_bytes; /* long keys above many tensors could make this quadratic */
};

static void add_input(struct flattener *flattener, struct flat_input input) {
    struct emitter *emitter = flattener->emitter;
    const dynshape_emit_options *options = emitter->options;
    if (options->name_count) {
        const size_t index = emitter->input_count;
        input.name = index < options->name_count ? options->names[index] : NULL;
    } else if (flattener->has_name && flattener->name_bytes <= DYNSHAPE_MAX_DOCUMENT_BYTES) {
        flattener->name_bytes += flattener->path.length;
        input.name = arena_string(&emitter->arena, buffer_text(&flattener->path));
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
        buffer_string(&flattener->path, name ? name : "");
    } else if (child->name) {
        buffer_format(&flattener->path, "_%s", child->name);
    } else {
        buffer_format(&flattener->path, "_%zu", child->index);
    }
}

/* Adds the tensors that the example has where the spec has only nulls. */
static void add_given(struct flattener *flattener, const dynshape_node *leaf,
                      const dynshape_node *given) {
    if (given->kind == DYNSHAPE_NODE_TENSOR) {
        add_input(flattener, (struct flat_input){NULL, leaf, given, given});
    }
    const size_t length = flattener->path.length;
    for (size_t i = 0; i < dynshape_node_child_count(given); i++) {
        enter(flattener, given->children[i], NULL);
        add_given(flattener, leaf, given->children[i]);
        buffer_truncate(&flattener->path, length);
    }
}

/* For each child of `node`, its partner in the example or NULL. */
static const dynshape_node **given_children(struct flattener *flattener, const dynshape_node *node,
                                            const dynshape_node *given) {
    const dynshape_node **children =
        ARENA_ARRAY(&flattener->emitter->arena, const dynshape_node *, node->count);
    const dynshape_node **partners = given ? pair_children(&flattener->pairing, node, given) : NULL;
    for (size_t i = 0; children && partners && i < given->count; i++) {
        if (partners[i]) {
            children[partners[i]->index] = given->children[i];
        }
    }
    return children;
}

static void add_node(struct flattener *flattener, const dynshape_node *node,
                     const dynshape_node *given) {
    if (node_is_container(node)) {
        const dynshape_node **children = given_children(flattener, node, given);
        const size_t length = flattener->path.length;
        for (size_t i = 0; children && i < node->count; i++) {
            enter(flattener, node->children[i], children[i]);
            add_node(flattener, node->children[i], children[i]);
            buffer_truncate(&flattener->path, length);
        }
    } else if (node->kind == DYNSHAPE_NODE_TENSOR &&
               (given ? given->kind == node->kind : !node->count || !tensor_is_all_null(node))) {
        add_input(flattener, (struct flat_input){NULL, node, node, given});
    } else if (given) {
        add_given(flattener, node, given);
    }
}

static void report_name_count(struct emitter *emitter) {
    struct reporter *reporter = &emitter->reporter;
    const size_t count = emitter->options->name_count;
    report(reporter, RULE_BAD_OPTION, at_key(at_node(reporter, emitter->spec->tree)),
           "--names gives %zu name%s for %zu tensor%s", count, plural(count), emitter->input_count,
           plural(emitter->input_count));
    report_help(reporter, "name each tensor in order, static ones too; a null counts only where "
                          "--inputs shows a tensor");
}

static void check_names(struct emitter *emitter) {
    struct reporter *reporter = &emitter->reporter;
    const enum rule rule = emitter->options->name_count ? RULE_BAD_OPTION : RULE_CANNOT_EMIT;
    struct map seen = {0};
    for (size_t i = 0; i < emitter->input_count; i++) {
        const struct flat_input *input = &emitter->inputs[i];
        if (!input->name) {
            report(reporter, rule, at_node(reporter, input->leaf),
                   "%s needs a name for each input, and the spec lists them by position",
                   emitter->tool);
            report_help(reporter,
                        "add --names with %zu name%s, or --inputs FILE with an object of arguments",
                        emitter->input_count, plural(emitter->input_count));
            return;
        }
        const struct flat_input *earlier = map_add(&seen, &emitter->arena, input->name, input);
        if (earlier) {
            report(reporter, rule, at_node(reporter, input->leaf), "%s and %s are both named %s",
                   node_path(earlier->shape).text, node_path(input->shape).text,
                   quote(input->name).text);
            report_help(reporter, "give each tensor a name of its own with --names");
        } else if (!*input->name || !utf8_is_valid_name(input->name)) {
            report(reporter, rule, at_node(reporter, input->leaf), "the name of %s is %s",
                   node_path(input->shape).text, *input->name ? "not UTF-8" : "empty");
            report_help(reporter, "give it the name that the model has for it with --names");
        }
    }
}

bool flatten_inputs(struct emitter *emitter) {
    struct reporter *reporter = &emitter->reporter;
    const dynshape_emit_options *options = emitter->options;
    const size_t earlier_errors = reporter->errors;
    /* The example has been checked, and its findings are in the list already. */
    struct reporter silent;
    reporter_start(&silent, NULL, (struct source){0});
    struct flattener flattener = {.emitter = emitter, .pairing = {&silent, &emitter->arena, false}};
    add_node(&flattener, emitter->spec->tree, options->example ? options->example->tree : NULL);
    emitter->arena.failed |= reporter_finish(&silent) == DYNSHAPE_NO_MEMORY;
    emitter->arena.failed |= flattener.path.failed;
    buffer_free(&flattener.path);
    if (emitter->arena.failed) {
        return false;
    }
    if (flattener.name_bytes > DYNSHAPE_MAX_DOCUMENT_BYTES) {
        report(reporter, RULE_LIMIT_EXCEEDED, at_key(at_node(reporter, emitter->spec->tree)),
               "the flat names of the inputs come to more than 64 MiB");
        report_help(reporter, "shorten the keys, or add --names");
    } else if (options->name_count && options->name_count != emitter->input_count) {
        report_name_count(emitter);
    } else {
        check_names(emitter);
    }
    return reporter->errors == earlier_errors && !emitter->arena.failed;
}

bool input_is_dynamic(const struct flat_input *input) {
    for (size_t i = 0; i < input->shape->count; i++) {
        if (axis_is_dynamic(&input->shape->axes[i])) {
            return true;
        }
    }
    return false;
}

/* The first axis whose size neither the spec nor the example gives, or else the rank. */
static size_t first_unknown_axis(const struct flat_input *input) {
    size_t axis = 0;
    while (axis < input->shape->count &&
           (input->given || !axis_is_static(&input->shape->axes[axis]))) {
        axis++;
    }
    return axis;
}

static void check_characters(struct emitter *emitter, const struct flat_input *input,
                             const char *forbidden) {
    struct reporter *reporter = &emitter->reporter;
    const char *end = input->name + strlen(input->name);
    for (const char *at = input->name; at < end;) {
        const struct code_point point = utf8_decode_name(at, (size_t)(end - at));
        if (code_point_is_unprintable(point.value) || strchr(forbidden, *at)) {
            report(reporter, RULE_CANNOT_EMIT, at_node(reporter, input->leaf),
                   "%s cannot take the name %s, which holds %s", emitter->tool,
                   quote(input->name).text, quote_span(at, point.length).text);
            report_help(reporter, "rename the model's input, and add --names with the new names");
            return;
        }
        at += point.length;
    }
}

void select_sized_inputs(struct emitter *emitter, const char *forbidden) {
    struct reporter *reporter = &emitter->reporter;
    size_t kept = 0;
    for (size_t i = 0; i < emitter->input_count; i++) {
        const struct flat_input *input = &emitter->inputs[i];
        const size_t axis = first_unknown_axis(input);
        if (axis < input->shape->count) {
            if (!input_is_dynamic(input)) {
                continue;
            }
            /* Once a tensor: one example mends all of its axes. */
            report(reporter, RULE_CANNOT_EMIT, at_axis(reporter, input->leaf, axis),
                   "%s needs the size of %s, which is %s", emitter->tool,
                   axis_path(input->leaf, axis).text, plain(input->leaf->axes[axis].text).text);
            report_help(reporter,
                        "add --inputs FILE with an example to take it from, or write a size here");
        }
        check_characters(emitter, input, forbidden);
        emitter->inputs[kept++] = *input;
    }
    emitter->input_count = kept;
    if (!kept) {
        report(reporter, RULE_CANNOT_EMIT, at_key(at_node(reporter, emitter->spec->tree)),
               "the spec records no shape to give to %s", emitter->tool);
        report_help(reporter, "add --inputs FILE with an example; a static model needs no shapes");
    }
}

dynshape_range input_range(const struct emitter *emitter, const struct flat_input *input,
                           size_t axis) {
    const dynshape_node *from =
        axis_is_static(&input->shape->axes[axis]) ? input->given : input->shape;
    return dynshape_axis_range(emitter->spec, &from->axes[axis]);
}
