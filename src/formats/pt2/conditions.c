#include "formats/pt2/conditions.h"

#include "base/text.h"
#include "formats/pt2/sizes.h"
#include "symbolic/parse.h"

struct collector {
    struct pt2_reader *reader;
    const struct pt2_references *references;
    struct map texts;
};

static void add_condition(struct collector *collector, struct stored_condition condition) {
    struct model *model = collector->reader->model;
    if (!condition.text ||
        map_add(&collector->texts, &collector->reader->scratch, condition.text, condition.text)) {
        return;
    }
    struct stored_condition *conditions =
        arena_grow(&model->arena, model->conditions, model->condition_count, sizeof *conditions);
    if (conditions) {
        conditions[model->condition_count++] = condition;
        model->conditions = conditions;
    }
}

/* name: reference | ("s" | "u") digit+ */
static const struct expr *read_name(void *context, const char **cursor) {
    const struct collector *collector = context;
    const char *name = *cursor;
    return (*name == 's' || *name == 'u') && is_digit(name[1])
               ? pt2_take_symbol(collector->reader, cursor)
               : pt2_take_reference(collector->references, cursor);
}

static void add_guard(struct collector *collector, const char *python) {
    struct expr_reader parser = {.algebra = &collector->reader->model->algebra,
                                 .read_name = read_name,
                                 .context = collector};
    const struct expr *condition = expr_truth(parse_python(&parser, python));
    add_condition(collector, (struct stored_condition){.text = pt2_keep(collector->reader, python),
                                                       .condition = condition,
                                                       .is_defined = parser.is_defined});
}

/* The entry of "sym_bool_values" that the node asserts, or NULL. */
static const char *name_asserted_by(const json_value *node) {
    const char *target = json_string(json_get(node, "target"));
    if (!target || !equals(target, "torch.ops.aten._assert_scalar.default")) {
        return NULL;
    }
    const json_value *operand = json_get(json_first(json_get(node, "inputs")), "arg");
    return json_string(json_get(json_get(operand, "as_sym_bool"), "as_name"));
}

/* A block under torch.no_grad or torch.cond is a graph of its own. */
static void add_assertions(struct collector *collector, const json_value *body) {
    struct map asserted = {0};
    JSON_FOR_EACH (node, json_get(body, "nodes")) {
        const char *name = name_asserted_by(node);
        if (name) {
            map_add(&asserted, &collector->reader->scratch, name, node);
        }
        JSON_FOR_EACH (input, json_get(node, "inputs")) {
            add_assertions(collector,
                           json_get(json_get(json_get(input, "arg"), "as_graph"), "graph"));
        }
    }
    JSON_FOR_EACH (entry, json_get(body, "sym_bool_values")) {
        const char *srepr = pt2_srepr_of(entry);
        if (srepr && json_key(entry) && map_get(&asserted, json_key(entry))) {
            add_condition(collector, pt2_parse_assertion(collector->reader, srepr));
        }
    }
}

bool pt2_read_conditions(struct pt2_reader *reader, const json_value *program,
                         const struct pt2_references *references) {
    struct collector collector = {.reader = reader, .references = references};
    const json_value *guards = json_get(program, "guards_code");
    reader->model->stores_guards = json_type_of(guards) == JSON_ARRAY;
    JSON_FOR_EACH (guard, guards) {
        if (!json_string(guard)) {
            return pt2_malformed(reader, "an entry of \"guards_code\"");
        }
        add_guard(&collector, json_string(guard));
    }
    add_assertions(&collector, json_get(json_get(program, "graph_module"), "graph"));
    return true;
}
