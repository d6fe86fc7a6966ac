/* The tensors and scalars of the graph's signature, in the order of the flattened arguments. */
#include "base/text.h"
#include "formats/pt2/pt2.h"

struct pt2_integer {
    const char *path;
    struct pt2_form form;
};

/* A size or an integer's value, as the file gives it. */
struct size {
    enum { SIZE_MALFORMED, SIZE_FIXED, SIZE_INFIX, SIZE_OTHER } kind;
    const char *srepr;
    struct buffer infix;
    struct pt2_form form;
};

static void index_members(struct map *map, struct arena *arena, const json_value *object) {
    if (json_type_of(object) == JSON_OBJECT) {
        JSON_FOR_EACH (member, object) {
            map_add(map, arena, json_key(member), member);
        }
    }
}

void pt2_leaves_start(struct pt2_leaves *leaves, struct pt2_graph *graph,
                      const json_value *module) {
    const json_value *inputs = json_get(json_get(module, "signature"), "input_specs");
    const json_value *values = json_get(module, "graph");
    *leaves = (struct pt2_leaves){.graph = graph, .next_input = json_first(inputs)};
    index_members(&leaves->tensors, graph->algebra.arena, json_get(values, "tensor_values"));
    index_members(&leaves->integers, graph->algebra.arena, json_get(values, "sym_int_values"));
}

/* Passes over weights, buffers and the like. */
static const json_value *take_input(struct pt2_leaves *leaves) {
    while (leaves->next_input) {
        const json_value *input = leaves->next_input;
        leaves->next_input = json_next(input);
        if (json_get(input, "user_input") || json_get(input, "constant_input")) {
            return input;
        }
    }
    return NULL;
}

/* Each value serves one input, so that a small file cannot describe a huge spec. */
static const json_value *take_value(struct pt2_leaves *leaves, const struct map *values,
                                    const json_value *name) {
    const char *key = json_string(name);
    if (!key || map_add(&leaves->taken, leaves->graph->algebra.arena, key, name)) {
        return NULL;
    }
    return map_get(values, key);
}

/* The caller frees `infix`. */
static struct size read_size(struct pt2_graph *graph, const json_value *value) {
    struct size size = {.srepr = json_string(json_get(json_get(value, "as_expr"), "expr_str"))};
    const bool has_infix = size.srepr && pt2_srepr_to_infix(size.srepr, &size.infix);
    graph->importer->scratch.failed |= size.infix.failed;
    int64_t fixed = 0;
    if (has_infix ? parse_integer(buffer_text(&size.infix), &fixed)
                  : json_integer(json_get(value, "as_int"), &fixed)) {
        size.kind = SIZE_FIXED;
        size.form = pt2_constant(fixed);
    } else if (has_infix) {
        size.kind = SIZE_INFIX;
        size.form = pt2_parse_form(&graph->algebra, buffer_text(&size.infix));
    } else if (size.srepr) {
        size.kind = SIZE_OTHER;
    }
    for (size_t i = 0; i < size.form.count; i++) {
        size.form.terms[i].atom->uses++;
    }
    return size;
}

static bool read_axis(struct pt2_graph *graph, const json_value *value, const char *path,
                      struct pt2_argument *tensor) {
    struct importer *importer = graph->importer;
    struct size size = read_size(graph, value);
    const bool is_sound =
        size.kind != SIZE_MALFORMED && (size.kind != SIZE_FIXED || size.form.constant >= 0);
    if (size.kind == SIZE_FIXED) {
        dynshape_add_size(importer->source, size.form.constant);
    } else if (size.kind == SIZE_INFIX) {
        builder_add_written_axis(importer->source, &size.infix);
    } else if (size.kind == SIZE_OTHER) {
        dynshape_add_hint(importer->source, DYNSHAPE_AXIS_DYNAMIC, 0, DYNSHAPE_UNBOUNDED);
        report(importer->reporter, RULE_LOSSY_CONVERSION, at_origin(0),
               "axis %zu of %s becomes DYNAMIC: a spec cannot say %s", tensor->rank,
               quote(path).text, quote(size.srepr).text);
        report_help(importer->reporter, "the model may refuse sizes that the spec accepts");
    }
    tensor->sizes[tensor->rank++] =
        size.form.is_known ? size.form
                           : pt2_fresh(&graph->algebra, (struct pt2_interval){0, INT64_MAX});
    buffer_free(&size.infix);
    return is_sound || pt2_malformed(importer, "a size in \"tensor_values\"");
}

static bool read_tensor(struct pt2_graph *graph, const json_value *sizes, const char *name,
                        const char *path, struct pt2_argument *tensor) {
    struct importer *importer = graph->importer;
    if (json_type_of(sizes) != JSON_ARRAY) {
        return pt2_malformed(importer, "an input's entry in \"tensor_values\"");
    }
    tensor->sizes = ARENA_ARRAY(&importer->scratch, struct pt2_form, json_count(sizes));
    dynshape_begin_tensor(importer->source, name);
    JSON_FOR_EACH (size, sizes) {
        if (!tensor->sizes || !read_axis(graph, size, path, tensor)) {
            return false;
        }
    }
    dynshape_end(importer->source);
    return true;
}

/* Like a size, an integer in a spec is never negative. */
static void warn_if_negative(struct reporter *reporter, const struct pt2_form *value,
                             const char *path) {
    if (value->count != 1) {
        return;
    }
    struct pt2_atom atom = *value->terms[0].atom;
    struct pt2_form stored = *value;
    atom.range = atom.stored.low < 0 ? atom.stored : atom.range;
    stored.terms[0].atom = &atom;
    const int64_t low = pt2_bounds(&stored).low;
    if (low == INT64_MIN) {
        report(reporter, RULE_LOSSY_CONVERSION, at_origin(0),
               "the integer %s has no min, but a spec's integers start at 0", quote(path).text);
    } else if (low < 0) {
        report(reporter, RULE_LOSSY_CONVERSION, at_origin(0),
               "the integer %s has the min %lld, but a spec's integers start at 0",
               quote(path).text, (long long)low);
    }
    if (low < 0) {
        report_help(reporter, "to accept negative values, write null for it in the spec");
    }
}

static bool read_integer(struct pt2_leaves *leaves, const json_value *value, const char *name,
                         const char *path, struct pt2_argument *argument) {
    struct importer *importer = leaves->graph->importer;
    struct size size = read_size(leaves->graph, value);
    buffer_free(&size.infix);
    if (size.kind == SIZE_MALFORMED) {
        return pt2_malformed(importer, "an input's entry in \"sym_int_values\"");
    }
    if (size.kind == SIZE_FIXED) {
        dynshape_add_null(importer->source, name);
        return true;
    }
    warn_if_negative(importer->reporter, &size.form, path);
    struct pt2_interval range = pt2_bounds(&size.form);
    range.low = range.low < 0 ? 0 : range.low;
    range.high = range.high < range.low ? INT64_MAX : range.high;
    dynshape_add_integer(importer->source, name, DYNSHAPE_AXIS_DYNAMIC, range.low,
                         range.high == INT64_MAX ? DYNSHAPE_UNBOUNDED : range.high);

    const char *kept_path = arena_string(&importer->scratch, quote(path).text);
    struct pt2_integer *integers = arena_grow(&importer->scratch, leaves->dynamic_integers,
                                              leaves->dynamic_integer_count, sizeof *integers);
    argument->value = ARENA_NEW(&importer->scratch, struct pt2_form);
    if (!kept_path || !integers || !argument->value) {
        return false;
    }
    /* The spec keeps its bounds and nothing that ties it to other values. */
    *argument->value = pt2_fresh(&leaves->graph->algebra, range);
    integers[leaves->dynamic_integer_count++] = (struct pt2_integer){kept_path, size.form};
    leaves->dynamic_integers = integers;
    return true;
}

bool pt2_read_leaf(struct pt2_leaves *leaves, const char *name, const char *path,
                   struct pt2_argument *argument) {
    struct importer *importer = leaves->graph->importer;
    const json_value *input = take_input(leaves);
    if (!input) {
        return pt2_malformed(importer, "the number of \"input_specs\"");
    }
    const json_value *arg = json_get(json_get(input, "user_input"), "arg");
    const json_value *tensor = json_get(arg, "as_tensor");
    const json_value *integer = json_get(json_get(arg, "as_sym_int"), "as_name");
    if (tensor) {
        const json_value *value = take_value(leaves, &leaves->tensors, json_get(tensor, "name"));
        return read_tensor(leaves->graph, json_get(value, "sizes"), name, path, argument);
    }
    if (integer) {
        const json_value *value = take_value(leaves, &leaves->integers, integer);
        return read_integer(leaves, value, name, path, argument);
    }
    dynshape_add_null(importer->source, name);
    return true;
}

static bool is_free_symbol(const struct pt2_form *form) {
    return form->count == 1 && form->terms[0].coefficient == 1 && form->terms[0].atom->uses == 1;
}

bool pt2_leaves_finish(struct pt2_leaves *leaves) {
    struct importer *importer = leaves->graph->importer;
    if (take_input(leaves)) {
        return pt2_malformed(importer, "the number of \"input_specs\"");
    }
    for (size_t i = 0; i < leaves->dynamic_integer_count; i++) {
        const struct pt2_integer *integer = &leaves->dynamic_integers[i];
        if (!is_free_symbol(&integer->form)) {
            report(importer->reporter, RULE_LOSSY_CONVERSION, at_origin(0),
                   "the model ties the integer %s to other sizes, and a spec keeps only its bounds",
                   integer->path);
            report_help(importer->reporter, "the model may refuse values that the spec accepts");
        }
    }
    return true;
}
