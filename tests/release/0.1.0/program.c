/* Calls every function of 0.1.0, and prints what that release promises to keep. Runs in files/. */
#include <dynshape/dynshape.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TEXT(literal) literal, sizeof(literal) - 1
#define MUST(call) require((call) == DYNSHAPE_OK, #call)
#define SHOW(value) printf("%s = %" PRId64 "\n", #value, (int64_t)(value))

static void require(bool condition, const char *what) {
    if (!condition) {
        printf("failed: %s\n", what);
        exit(1);
    }
}

static const char *or_dash(const char *text) {
    return text ? text : "-";
}

/* A later release may add warnings, so only the one that is expected is looked for. */
static void show_finding(dynshape_findings *findings, const char *rule) {
    const dynshape_finding *found = NULL;
    for (size_t i = 0; (found = dynshape_findings_get(findings, i)); i++) {
        if (strcmp(found->rule->name, rule) == 0) {
            printf("%s %d \"%s\" %s %zu:%zu-%zu %zu+%zu fixable=%d message=%d\n", rule,
                   (int)found->rule->severity, found->file, found->pointer, found->line,
                   found->column, found->end_column, found->offset, found->length, found->fixable,
                   *found->message != 0);
        }
    }
    dynshape_findings_clear(findings);
    require(dynshape_findings_count(findings) == 0, "clear");
}

static void show_and_free(dynshape_spec *spec) {
    char *json = NULL;
    MUST(dynshape_spec_dump(spec, &json));
    printf("%s", json);
    dynshape_free(json);
    dynshape_spec_free(spec);
}

static void walk(const dynshape_spec *spec, const dynshape_node *node) {
    char *path = NULL;
    MUST(dynshape_node_path(node, &path));
    const char *name = dynshape_node_name(node);
    printf("node %d %s %s\n", (int)dynshape_node_kind_of(node), or_dash(name),
           node == dynshape_spec_tree(spec) ? "-" : path);
    dynshape_free(path);
    for (size_t i = 0; i < dynshape_node_axis_count(node); i++) {
        const dynshape_axis *axis = dynshape_node_axis(node, i);
        const dynshape_range range = dynshape_axis_range(spec, axis);
        printf(" axis %d %s %" PRId64 "..%" PRId64 " %" PRId64, (int)dynshape_axis_kind_of(axis),
               or_dash(dynshape_axis_text(axis)), range.min, range.max,
               dynshape_axis_constant(axis));
        const dynshape_term *term = NULL;
        for (size_t j = 0; (term = dynshape_axis_term(axis, j)); j++) {
            printf(" + %" PRId64 "*%s", term->coefficient, dynshape_dim_name(spec, term->dim));
        }
        printf("\n");
    }
    for (size_t i = 0; i < dynshape_node_child_count(node); i++) {
        walk(spec, dynshape_node_child(node, i));
    }
}

static void build_and_walk(dynshape_findings *findings) {
    dynshape_builder *builder = NULL;
    MUST(dynshape_builder_new(&builder));
    dynshape_add_dim(builder, "n", 1, 8);
    dynshape_add_dim(builder, "m", 0, DYNSHAPE_UNBOUNDED);
    dynshape_begin_dict(builder, NULL);
    dynshape_begin_list(builder, "pair");
    dynshape_begin_tensor(builder, NULL);
    dynshape_add_size(builder, 3);
    dynshape_add_axis(builder, "1 + n*2");
    dynshape_add_axis(builder, "m");
    dynshape_add_axis(builder, "n + m");
    dynshape_add_hint(builder, DYNSHAPE_AXIS_STATIC, 0, DYNSHAPE_UNBOUNDED);
    dynshape_add_hint(builder, DYNSHAPE_AXIS_AUTO, 2, 9);
    dynshape_add_null(builder, NULL);
    dynshape_end(builder);
    dynshape_add_null(builder, NULL);
    dynshape_end(builder);
    dynshape_add_integer(builder, "steps", DYNSHAPE_AXIS_DYNAMIC, 0, DYNSHAPE_UNBOUNDED);
    dynshape_end(builder);
    dynshape_spec *spec = NULL;
    MUST(dynshape_builder_finish(builder, findings, &spec));
    dynshape_builder_free(builder);
    dynshape_findings_clear(findings);
    walk(spec, dynshape_spec_tree(spec));
    size_t dim = 0;
    SHOW(dynshape_dim_count(spec));
    SHOW(dynshape_dim_find(spec, "n", &dim));
    SHOW(dynshape_dim_range(spec, dim).max);
    show_and_free(spec);
}

static void report_and_fix(dynshape_findings *findings) {
    static const char text[] = "{\"dynamic_shapes\": [[\"n\"]],\n \"dims\": {\"n\": {\"min\": 1.0, "
                               "\"max\": 4, \"derived\": []}}}";
    dynshape_spec *spec = NULL;
    SHOW(dynshape_spec_load(TEXT(text), "a.json", findings, &spec));
    show_finding(findings, "wrong-type");
    SHOW(dynshape_spec_load(TEXT(text), NULL, NULL, NULL));
    SHOW(dynshape_spec_load_file("missing.json", NULL, &spec));
    char *fixed = NULL;
    size_t count = 0;
    MUST(dynshape_fix(TEXT(text), NULL, findings, &fixed, &count));
    printf("%zu: %s\n", count, fixed);
    dynshape_free(fixed);
    int64_t a = 0;
    int64_t b = 0;
    MUST(dynshape_parse_derived("3*(n + 1) - 1", "n", NULL, &a, &b));
    SHOW(a);
    SHOW(b);
    const dynshape_rule *rule = NULL;
    for (size_t i = 0; (rule = dynshape_rule_get(i)); i++) {
        if (strcmp(rule->name, "unused-dim") == 0) {
            SHOW(rule->severity);
            SHOW(*rule->summary && *rule->explanation && *rule->fix && *rule->command &&
                 *rule->bad && *rule->good);
        }
    }
    SHOW(dynshape_findings_ignore(findings, "unknown-dim"));
    SHOW(*dynshape_version() && *dynshape_status_message(DYNSHAPE_UNSUPPORTED));
}

static void check_and_serve(const dynshape_spec *spec, const dynshape_inputs *example,
                            dynshape_findings *findings) {
    int64_t bindings[3] = {DYNSHAPE_UNBOUND, DYNSHAPE_UNBOUND, DYNSHAPE_UNBOUND};
    SHOW(dynshape_check(spec, example, DYNSHAPE_CHECK_TRACING, findings, bindings));
    SHOW(bindings[1]);
    show_finding(findings, "specialized-example");
    size_t slot = 0;
    SHOW(dynshape_slot_count(spec));
    SHOW(dynshape_slot_find(spec, "image", &slot));
    SHOW(dynshape_node_axis_count(dynshape_slot_node(spec, slot)));
    int64_t sizes[] = {8, 3, 32, 48};
    const dynshape_shape shape = {sizes, 4};
    SHOW(dynshape_fits(spec, &shape, bindings));
    SHOW(bindings[2]);
    sizes[3] = 50;
    SHOW(dynshape_fits(spec, &shape, bindings));
    SHOW(dynshape_explain_shapes(spec, &shape, findings));
    show_finding(findings, "not-a-multiple");
}

static dynshape_status check_text(const dynshape_spec *spec, const char *json) {
    dynshape_inputs *inputs = NULL;
    MUST(dynshape_inputs_load(json, strlen(json), NULL, NULL, &inputs));
    const dynshape_status status = dynshape_check(spec, inputs, 0, NULL, NULL);
    dynshape_inputs_free(inputs);
    return status;
}

static void sample(const dynshape_spec *spec, const dynshape_inputs *example, unsigned flags) {
    const dynshape_sample_options options = {sizeof options, flags, 7, example};
    dynshape_sampler *sampler = NULL;
    MUST(dynshape_sampler_new(spec, &options, NULL, &sampler));
    const size_t boundary_count = dynshape_sampler_boundary_count(sampler);
    SHOW(boundary_count > 0);
    for (size_t i = 0; i < boundary_count + 10; i++) {
        const char *json = NULL;
        MUST(dynshape_sampler_next(sampler, &json));
        require(check_text(spec, json) == (flags ? DYNSHAPE_INVALID : DYNSHAPE_OK), json);
    }
    dynshape_sampler_free(sampler);
}

static void refine_and_diff(const dynshape_spec *spec) {
    dynshape_spec *refined = NULL;
    char *changes = NULL;
    MUST(dynshape_refine(spec, TEXT("Suggested fixes:\n  batch = Dim('batch', min=1, max=32)\n"),
                         "log", NULL, &refined, &changes));
    SHOW(*changes != 0);
    dynshape_free(changes);
    dynshape_difference *difference = NULL;
    MUST(dynshape_diff(spec, refined, &difference));
    SHOW(dynshape_difference_verdict(difference));
    const dynshape_change *change = dynshape_difference_change(difference, 0);
    printf("%d %s %d\n", (int)change->verdict, change->path, *change->message != 0);
    SHOW(check_text(spec, dynshape_difference_counterexample(difference)));
    SHOW(check_text(refined, dynshape_difference_counterexample(difference)));
    dynshape_difference_free(difference);
    show_and_free(refined);
}

static void emit(const dynshape_spec *spec, const dynshape_inputs *example,
                 dynshape_findings *findings) {
    const dynshape_opt_size opt_sizes[] = {{"batch", 8}, {"w", 4}};
    const char *const names[] = {"pixels"};
    const dynshape_emit_options options = {sizeof options, example, opt_sizes, 2, names, 1};
    const dynshape_target targets[] = {DYNSHAPE_TARGET_TRTEXEC, DYNSHAPE_TARGET_ONNXRUNTIME,
                                       DYNSHAPE_TARGET_OPENVINO, DYNSHAPE_TARGET_DYNAMIC_AXES,
                                       DYNSHAPE_TARGET_TORCH};
    char *text = NULL;
    for (size_t i = 0; i < sizeof targets / sizeof *targets; i++) {
        MUST(dynshape_emit(spec, targets[i], i < 2 ? &options : NULL, findings, &text));
        printf("%s", text);
        dynshape_free(text);
    }
    dynshape_findings_clear(findings);
    MUST(dynshape_emit(spec, DYNSHAPE_TARGET_PYTHON, NULL, NULL, &text));
    SHOW(strstr(text, "dynamic_shapes = ") != NULL);
    dynshape_free(text);
}

static void import(dynshape_findings *findings) {
    const dynshape_renaming renamings[] = {{"n", "rows"}};
    const dynshape_import_options options = {sizeof options, "config", NULL, renamings, 1};
    dynshape_spec *spec = NULL;
    MUST(dynshape_findings_ignore(findings, "lossy-conversion"));
    MUST(dynshape_import("minimum.json", &options, findings, &spec));
    SHOW(dynshape_findings_count(findings));
    show_and_free(spec);
}

int main(void) {
    dynshape_findings *findings = NULL;
    dynshape_spec *spec = NULL;
    dynshape_inputs *example = NULL;
    MUST(dynshape_findings_new(&findings));
    MUST(dynshape_spec_load_file("vision.json", NULL, &spec));
    MUST(dynshape_inputs_load(TEXT("{\"image\": [1, 3, 224, 224]}"), "inputs", NULL, &example));
    build_and_walk(findings);
    report_and_fix(findings);
    check_and_serve(spec, example, findings);
    sample(spec, NULL, 0);
    sample(spec, example, DYNSHAPE_SAMPLE_INVALID);
    refine_and_diff(spec);
    emit(spec, example, findings);
    import(findings);
    dynshape_spec_free(spec);
    MUST(dynshape_complete_draft(TEXT("{\"dynamic_shapes\": {\"image\": null}, \"dims\": {}}"),
                                 NULL, example, DYNSHAPE_TORCH_EXACT, NULL, &spec));
    show_and_free(spec);
    dynshape_inputs_free(example);
    dynshape_findings_free(findings);
    return 0;
}
