/* The JSON of an exported program: its ranges, its arguments and its guards. */
#include "base/text.h"
#include "formats/pt2/pt2.h"

/* "in_spec" spends two levels on each level of the arguments. */
enum { MAX_GRAPH_NESTING = 2 * MAX_NESTING + 8 };

/* PyTorch raises it for a change that older readers would misread. */
enum { LATEST_SCHEMA = 8 };

bool pt2_malformed(struct importer *importer, const char *what) {
    /* A failed allocation can make a sound file look faulty. */
    if (!importer->scratch.failed) {
        report(importer->reporter, RULE_BAD_MODEL, at_origin(0),
               "in the model's graph, %s is missing or not as PyTorch writes it", what);
        report_help(importer->reporter,
                    "save the model with torch.export.save of PyTorch 2.6 to 2.14");
    }
    return false;
}

json_value *pt2_parse_json(struct importer *importer, const char *text, size_t length,
                           const char *what) {
    /* Positions in a member of an archive are of no use, so only the first message is passed on. */
    dynshape_findings *faults = NULL;
    if (dynshape_findings_new(&faults) != DYNSHAPE_OK) {
        importer->scratch.failed = true;
        return NULL;
    }
    struct reporter inner;
    reporter_start(&inner, faults, (struct source){"", text, length});
    json_value *value = json_parse(&inner, MAX_GRAPH_NESTING);
    const dynshape_status status = reporter_finish(&inner);
    if (status == DYNSHAPE_INVALID) {
        const dynshape_finding *fault = dynshape_findings_get(faults, 0);
        const bool is_limit = fault->rule == dynshape_rule_get(RULE_LIMIT_EXCEEDED);
        report(importer->reporter, is_limit ? RULE_LIMIT_EXCEEDED : RULE_BAD_MODEL, at_origin(0),
               "%s cannot be read as JSON: %s", what, fault->message);
        report_help(importer->reporter, "save the model again with torch.export.save");
    }
    importer->scratch.failed |= status == DYNSHAPE_NO_MEMORY;
    dynshape_findings_free(faults);
    if (status != DYNSHAPE_OK) {
        json_free(value);
        return NULL;
    }
    return value;
}

/* PyTorch 2.6 writes an operand such as -inf as Python's json module does, which is not JSON. No
 * shape depends on one, so each becomes 0. */
static void zero_non_finite_numbers(char *text) {
    for (char *at = text; *(at += strcspn(at, "\"IN"));) {
        const char *end = at;
        if (take(&end, "Infinity") || take(&end, "NaN")) {
            memset(at, ' ', (size_t)(end - at));
            *at = '0';
        } else if (*at == '"') {
            do {
                at += *at == '\\' && at[1] ? 2 : 1;
                at += strcspn(at, "\"\\");
            } while (*at == '\\');
        }
        at += *at != '\0';
    }
}

/* A bound that is null, or too large for any size, leaves `bound` as it is. */
static bool read_bound(const json_value *value, int64_t *bound) {
    return json_integer(value, bound) || json_type_of(value) == JSON_NULL ||
           json_type_of(value) == JSON_NUMBER;
}

static bool read_range(const json_value *entry, struct pt2_interval *range) {
    *range = (struct pt2_interval){INT64_MIN, INT64_MAX};
    const bool is_sound = read_bound(json_get(entry, "min_val"), &range->low) &&
                          read_bound(json_get(entry, "max_val"), &range->high) &&
                          range->low <= range->high;
    range->high = range->high >= AFFINE_MAX ? INT64_MAX : range->high;
    return is_sound;
}

static bool is_symbol(const struct pt2_form *form) {
    return form->count == 1 && form->terms[0].coefficient == 1 && !form->constant;
}

/* Guards are proved over the ranges that the spec will have, where a derived dim's lower minimum
 * wins over its root's. */
static void widen_root(const struct pt2_form *form, int64_t min) {
    int64_t excess = 0;
    if (form->count == 1 && !__builtin_sub_overflow(min, form->constant, &excess)) {
        const struct pt2_term term = form->terms[0];
        const int64_t low = excess > 0 ? (excess - 1) / term.coefficient + 1 : 0;
        term.atom->range.low = low < term.atom->range.low ? low : term.atom->range.low;
    }
}

static bool read_ranges(struct pt2_graph *graph, const json_value *ranges) {
    if (json_type_of(ranges) != JSON_OBJECT) {
        return pt2_malformed(graph->importer, "\"range_constraints\"");
    }
    graph->importer->has_torch_ranges = true;
    struct pt2_interval range;
    JSON_FOR_EACH (entry, ranges) {
        if (!read_range(entry, &range)) {
            return pt2_malformed(graph->importer, "a range in \"range_constraints\"");
        }
        const struct pt2_form form = pt2_parse_form(&graph->algebra, json_key(entry));
        if (range.low < 0 && is_symbol(&form)) {
            form.terms[0].atom->stored = range;
        }
        if (range.high < 0) {
            continue; /* of a value, since no size is negative */
        }
        range.low = range.low < 0 ? 0 : range.low;
        const int64_t max = range.high == INT64_MAX ? DYNSHAPE_UNBOUNDED : range.high;
        importer_add_range(graph->importer, json_key(entry), (dynshape_range){range.low, max});
        if (is_symbol(&form)) {
            form.terms[0].atom->range = range;
        }
    }
    JSON_FOR_EACH (entry, ranges) {
        if (read_range(entry, &range) && range.high >= 0) {
            const struct pt2_form form = pt2_parse_form(&graph->algebra, json_key(entry));
            widen_root(&form, range.low < 0 ? 0 : range.low);
        }
    }
    return true;
}

static void report_lost(struct reporter *reporter, const char *guard) {
    report(reporter, RULE_LOSSY_CONVERSION, at_origin(0),
           "the spec leaves out the model's guard %s", quote(guard).text);
    report_help(reporter, "the model may refuse inputs that the spec accepts%s",
                strchr(guard, '%') && strstr(guard, "== 0")
                    ? "; for a multiple of k, export the axis as k*d"
                    : "");
}

static void warn_if_lost(struct pt2_graph *graph, struct map *seen, const char *guard) {
    if (!map_add(seen, &graph->importer->scratch, guard, guard) &&
        pt2_guard_is_lost(graph, guard)) {
        report_lost(graph->importer->reporter, guard);
    }
}

/* Whether some symbol of the srepr is one that an input holds. */
static bool concerns_inputs(const struct pt2_graph *graph, const char *srepr) {
    static const char opening[] = "Symbol('";
    while ((srepr = strstr(srepr, opening))) {
        srepr += strlen(opening);
        const struct pt2_atom *atom = map_find(&graph->algebra.atoms, srepr, strcspn(srepr, "'"));
        if (atom && atom->uses) {
            return true;
        }
    }
    return false;
}

static void read_assertion(struct pt2_graph *graph, struct map *seen, const char *srepr) {
    struct arena *scratch = &graph->importer->scratch;
    struct buffer infix = {0};
    if (pt2_srepr_to_condition(srepr, &infix)) {
        const char *guard = arena_string(scratch, buffer_text(&infix));
        if (guard) {
            warn_if_lost(graph, seen, guard);
        }
    } else if (concerns_inputs(graph, srepr) && !map_add(seen, scratch, srepr, srepr)) {
        report_lost(graph->importer->reporter, srepr);
    }
    scratch->failed |= infix.failed;
    buffer_free(&infix);
}

/* The assumptions of a ShapesSpec are no guards, but assertions among the graph's nodes. A block
 * under torch.no_grad or torch.cond is a graph of its own. */
static void read_assertions(struct pt2_graph *graph, struct map *seen, const json_value *body) {
    struct map asserted = {0};
    JSON_FOR_EACH (node, json_get(body, "nodes")) {
        const char *target = json_string(json_get(node, "target"));
        const json_value *operand = json_get(json_first(json_get(node, "inputs")), "arg");
        const char *name = json_string(json_get(json_get(operand, "as_sym_bool"), "as_name"));
        if (name && target && equals(target, "torch.ops.aten._assert_scalar.default")) {
            map_add(&asserted, &graph->importer->scratch, name, node);
        }
        JSON_FOR_EACH (input, json_get(node, "inputs")) {
            read_assertions(graph, seen,
                            json_get(json_get(json_get(input, "arg"), "as_graph"), "graph"));
        }
    }
    JSON_FOR_EACH (value, json_get(body, "sym_bool_values")) {
        const char *srepr = json_string(json_get(json_get(value, "as_expr"), "expr_str"));
        if (srepr && json_key(value) && map_get(&asserted, json_key(value))) {
            read_assertion(graph, seen, srepr);
        }
    }
}

static void read_guards(struct pt2_graph *graph, const json_value *program) {
    struct map seen = {0};
    JSON_FOR_EACH (entry, json_get(program, "guards_code")) {
        if (!json_string(entry)) {
            pt2_malformed(graph->importer, "an entry of \"guards_code\"");
            return;
        }
        warn_if_lost(graph, &seen, json_string(entry));
    }
    read_assertions(graph, &seen, json_get(json_get(program, "graph_module"), "graph"));
}

static void warn_of_later_schema(struct reporter *reporter, const json_value *program) {
    int64_t major = 0;
    if (json_integer(json_get(json_get(program, "schema_version"), "major"), &major) &&
        major > LATEST_SCHEMA) {
        report(reporter, RULE_LOSSY_CONVERSION, at_origin(0),
               "the model has schema version %lld, and dynshape knows up to %d, so it may miss "
               "constraints",
               (long long)major, LATEST_SCHEMA);
        report_help(reporter, "upgrade dynshape, or save the model with PyTorch 2.6 to 2.14");
    }
}

void read_pt2_graph(struct importer *importer, char *text, size_t length) {
    zero_non_finite_numbers(text);
    json_value *program = pt2_parse_json(importer, text, length, "the model's graph");
    if (!program) {
        return;
    }
    warn_of_later_schema(importer->reporter, program);
    struct pt2_graph graph = {.importer = importer, .algebra = {.arena = &importer->scratch}};
    const json_value *module = json_get(program, "graph_module");
    if (!module) {
        pt2_malformed(importer, "\"graph_module\"");
    } else if (read_ranges(&graph, json_get(program, "range_constraints")) &&
               pt2_read_arguments(&graph, module)) {
        read_guards(&graph, program);
    }
    json_free(program);
}
