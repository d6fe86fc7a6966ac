/* Reads a file of declared rules. */
#include "analysis/ops/lists.h"
#include "analysis/ops/sizes.h"
#include "base/identifier.h"
#include "base/quote.h"
#include "base/suggest.h"
#include "base/text.h"
#include "ops/registry.h"
#include "json/document.h"

#include <dynshape/ops.h>
#include <stdlib.h>

enum { MAX_DECLARED_TENSORS = 256 };

#define RULE_FORM "a rule is as in {\"inputs\": {\"x\": [\"n\", 8]}, \"outputs\": {\"y\": [\"n\"]}}"

struct loader {
    struct reporter reporter;
    struct arena *arena;
    struct map built_in;
    const json_value *path[3]; /* the rule, its side and the tensor, as far as they are known */
};

static struct place at(struct loader *loader, size_t depth) {
    for (size_t i = 0; i < depth; i++) {
        point_to_key(&loader->reporter, json_key(loader->path[i]));
    }
    return at_origin(json_origin(loader->path[depth - 1]));
}

static const char *read_size(struct loader *loader, const json_value *size, size_t axis) {
    int64_t number = 0;
    if (json_string(size)) {
        return arena_string(loader->arena, json_string(size));
    }
    if (json_integer(size, &number) && number >= 0) {
        struct buffer text = {0};
        buffer_integer(&text, number);
        return keep_text(loader->arena, &text);
    }
    if (json_type_of(size) != JSON_NULL) {
        at(loader, 3);
        point_to_index(&loader->reporter, axis);
        report(&loader->reporter, RULE_BAD_AXIS, at_origin(json_origin(size)),
               "a size must be a whole number from 0 up, an expression in quotes, or null");
        report_help(&loader->reporter, "for any size, write null or a name such as \"n\"");
    }
    return NULL;
}

static void read_tensor(struct loader *loader, const json_value *shape,
                        struct declared_tensor *tensor) {
    struct reporter *reporter = &loader->reporter;
    loader->path[2] = shape;
    tensor->name = arena_string(loader->arena, json_key(shape));
    tensor->has_shape = json_type_of(shape) == JSON_ARRAY;
    if (!is_identifier(json_key(shape))) {
        report(reporter, RULE_UNKNOWN_KEY, at_key(at(loader, 3)),
               "%s cannot name a tensor, since it is not an identifier",
               quote(json_key(shape)).text);
        report_help(reporter, "the name is the rule's own, and need not be the model's");
    } else if (!tensor->has_shape && json_type_of(shape) != JSON_NULL) {
        report(reporter, RULE_WRONG_TYPE, at(loader, 3), "a shape must be an array or null, not %s",
               json_type_name(shape));
    } else if (json_count(shape) > MAX_RANK) {
        report(reporter, RULE_LIMIT_EXCEEDED, at(loader, 3), "a shape may have %d axes", MAX_RANK);
    } else if ((tensor->sizes =
                    ARENA_ARRAY(loader->arena, struct declared_size, json_count(shape)))) {
        JSON_FOR_EACH (size, shape) {
            tensor->sizes[tensor->rank].text = read_size(loader, size, tensor->rank);
            tensor->rank++;
        }
    }
}

/* Returns the tensors' names, as struct op has them. */
static const char *read_side(struct loader *loader, const char *key,
                             struct declared_tensor **tensors, size_t *count) {
    struct reporter *reporter = &loader->reporter;
    const json_value *side = loader->path[1] = json_get(loader->path[0], key);
    struct buffer names = {0};
    if (!side) {
        report(reporter, RULE_MISSING_KEY, at_key(at(loader, 1)), "the rule for %s has no \"%s\"",
               quote(json_key(loader->path[0])).text, key);
        report_help(reporter, RULE_FORM);
    } else if (json_type_of(side) != JSON_OBJECT) {
        report(reporter, RULE_WRONG_TYPE, at(loader, 2), "\"%s\" must be an object, not %s", key,
               json_type_name(side));
        report_help(reporter, RULE_FORM);
    } else if (json_count(side) > MAX_DECLARED_TENSORS) {
        report(reporter, RULE_LIMIT_EXCEEDED, at(loader, 2), "a rule may have %d %s",
               MAX_DECLARED_TENSORS, key);
    } else if ((*tensors = ARENA_ARRAY(loader->arena, struct declared_tensor, json_count(side)))) {
        JSON_FOR_EACH (shape, side) {
            buffer_format(&names, "%s%s%s", *count ? " " : "", json_key(shape),
                          json_type_of(shape) == JSON_NULL && equals(key, "inputs") ? "?" : "");
            read_tensor(loader, shape, &(*tensors)[(*count)++]);
        }
    }
    return keep_text(loader->arena, &names);
}

static void check_keys(struct loader *loader) {
    static const char *const keys[] = {"inputs", "outputs", NULL};
    JSON_FOR_EACH (member, loader->path[0]) {
        const char *key = json_key(member);
        if (!equals(key, keys[0]) && !equals(key, keys[1])) {
            const char *near = suggest_among(key, keys);
            loader->path[1] = member;
            report(&loader->reporter, RULE_UNKNOWN_KEY, at_key(at(loader, 2)),
                   "a rule has no key %s", quote(key).text);
            if (near) {
                report_help(&loader->reporter, "did you mean \"%s\"?", near);
            } else {
                report_help(&loader->reporter, RULE_FORM);
            }
        }
    }
}

static void read_rule(struct loader *loader, const json_value *rule, struct declared_op *op) {
    struct reporter *reporter = &loader->reporter;
    const size_t before = reporter->errors;
    const char *name = json_key(rule);
    loader->path[0] = rule;
    if (json_type_of(rule) != JSON_OBJECT) {
        report(reporter, RULE_WRONG_TYPE, at(loader, 1),
               "the rule for %s must be an object, not %s", quote(name).text, json_type_name(rule));
        report_help(reporter, RULE_FORM);
        return;
    }
    if (map_get(&loader->built_in, name)) {
        report(reporter, RULE_UNKNOWN_KEY, at_key(at(loader, 1)),
               "%s has a built-in rule, which cannot be replaced", quote(name).text);
        report_help(reporter, "remove this one; if the operator is your own, give it a domain");
    }
    check_keys(loader);
    op->op = (struct op){.name = arena_string(loader->arena, name),
                         .rule = apply_declared,
                         .flags = OP_TAKES_ANY_KIND | OP_IS_DECLARED};
    op->op.inputs = read_side(loader, "inputs", &op->inputs, &op->input_count);
    op->op.outputs = read_side(loader, "outputs", &op->outputs, &op->output_count);
    if (reporter->errors == before && !loader->arena->failed) {
        resolve_sizes(reporter, loader->arena, rule, op);
    }
}

static void read_rules(struct loader *loader, const json_value *top, dynshape_ops *ops) {
    if (json_type_of(top) != JSON_OBJECT) {
        report(&loader->reporter, RULE_WRONG_TYPE, at_origin(json_origin(top)),
               "rules must be an object with a key for each operator, not %s", json_type_name(top));
        return;
    }
    ops->items = ARENA_ARRAY(loader->arena, struct declared_op, json_count(top));
    JSON_FOR_EACH (rule, top) {
        const bool is_schema = equals(json_key(rule), "$schema") && json_string(rule);
        if (ops->items && !is_schema) {
            read_rule(loader, rule, &ops->items[ops->count++]);
        }
    }
}

dynshape_status dynshape_ops_load(const char *text, size_t length, const char *name,
                                  dynshape_findings *findings, dynshape_ops **ops) {
    if (ops) {
        *ops = NULL;
    }
    if (!ops || (!text && length)) {
        return DYNSHAPE_MISUSE;
    }
    dynshape_ops *made = calloc(1, sizeof *made);
    if (!made) {
        return DYNSHAPE_NO_MEMORY;
    }
    struct arena scratch = {0};
    struct loader loader = {.arena = &made->arena};
    reporter_start(&loader.reporter, findings, (struct source){.name = name});
    index_ops(&loader.built_in, &scratch);
    json_value *top = parse_document(&loader.reporter, &scratch, text, length);
    if (top) {
        read_rules(&loader, top, made);
    }
    json_free(top);
    loader.reporter.out_of_memory |= scratch.failed || made->arena.failed;
    const dynshape_status status = source_finish(&loader.reporter);
    arena_free(&scratch);
    if (status == DYNSHAPE_OK) {
        *ops = made;
    } else {
        dynshape_ops_free(made);
    }
    return status;
}

void dynshape_ops_free(dynshape_ops *ops) {
    if (ops) {
        arena_free(&ops->arena);
        free(ops);
    }
}
