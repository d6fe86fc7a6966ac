/* What the ONNX reader makes of a file's layers. */
#include "formats/onnx/onnx.h"
#include "support/allocations.h"
#include "support/onnx_writer.h"
#include "support/texts.h"
#include "support/unit.h"

#include <dynshape/dynshape.h>

#ifdef HAVE_NANOPB

#define X onnx_input("x", ELEMENT_FLOAT32, "n,3")
#define OUTPUT(name) onnx_output(name, ELEMENT_FLOAT32, NULL)
#define RELU(input, output) onnx_node("Relu", input, output, NO_FIELDS)
#define RAW(bytes) bytes_field(9, bytes, sizeof(bytes) - 1)

static struct model model; /* the latest that was read */

static int free_model(void **state) {
    (void)state;
    model_free(&model);
    return 0;
}

static dynshape_status read_bytes(struct buffer bytes, dynshape_findings *findings) {
    struct reporter reporter;
    reporter_start(&reporter, findings, (struct source){.name = "model"});
    model_free(&model);
    model_start(&model, MODEL_ONNX);
    struct reading reading = {.reporter = &reporter,
                              .model = &model,
                              .depth = READ_LAYERS,
                              .file = fmemopen(bytes.bytes, bytes.length, "rb"),
                              .size = (int64_t)bytes.length};
    assert_non_null(reading.file);
    read_onnx(&reading);
    (void)fclose(reading.file);
    return reporter_finish(&reporter);
}

static const struct graph *graph_of_model(struct buffer bytes) {
    REQUIRE(read_bytes(bytes, NULL) == DYNSHAPE_OK && model.graph, "the model is refused");
    free(bytes.bytes);
    return model.graph;
}

static const struct graph *graph_of(struct buffer fields) {
    return graph_of_model(onnx_model(17, fields));
}

static void expect_refusal(struct buffer bytes, const char *rule, const char *message) {
    dynshape_findings *findings = NULL;
    assert_int_equal(dynshape_findings_new(&findings), DYNSHAPE_OK);
    assert_int_equal(read_bytes(bytes, findings), DYNSHAPE_INVALID);
    assert_int_equal(dynshape_findings_count(findings), 1);
    assert_string_equal(dynshape_findings_get(findings, 0)->rule->name, rule);
    assert_string_equal(dynshape_findings_get(findings, 0)->message, message);
    assert_null(model.graph);
    dynshape_findings_free(findings);
    free(bytes.bytes);
}

static void expect_damage(struct buffer fields, const char *message) {
    expect_refusal(onnx_model(17, FIELDS(X, fields)), "bad-model", message);
}

static void nodes_have_operators_versions_and_scopes(void **state) {
    (void)state;
    const struct buffer scopes =
        message_field(9, FIELDS(string_field(1, "pkg.torch.onnx.name_scopes"),
                                string_field(2, "['', 'down', 'down.0', 'relu']")));
    const struct graph *graph = graph_of_model(
        FIELDS(onnx_model(17, FIELDS(X, onnx_node("ai.onnx::Relu", "x", "a", scopes),
                                     onnx_node("acme::Fold", "a,,x", ",b", onnx_name("fold")),
                                     onnx_node("other::Op", "b", "y", NO_FIELDS), OUTPUT("y"))),
               onnx_opset("acme", 2)));
    const struct node *const *nodes = graph->nodes;
    assert_int_equal(graph->node_count, 3);
    assert_string_equal(nodes[0]->op, "Relu");
    assert_string_equal(nodes[0]->scope, "down.0");
    assert_int_equal(nodes[0]->version, 17);
    assert_string_equal(nodes[1]->op, "acme::Fold");
    assert_string_equal(nodes[1]->name, "fold");
    assert_int_equal(nodes[1]->version, 2);
    assert_int_equal(nodes[2]->version, 0);
    assert_ptr_equal(nodes[1]->inputs[0]->producer, nodes[0]);
    assert_null(nodes[1]->inputs[1]);
    assert_ptr_equal(nodes[1]->inputs[2], model.arguments.children[0]->value);
    assert_null(nodes[1]->outputs[0]);
    assert_ptr_equal(graph->outputs[0], nodes[2]->outputs[0]);
}

static void nodes_follow_what_they_and_their_subgraphs_need(void **state) {
    (void)state;
    const struct buffer branches =
        FIELDS(onnx_subgraph("then_branch", FIELDS(RELU("c", "t"), OUTPUT("t"))),
               onnx_subgraph("else_branch", OUTPUT("d")));
    const struct graph *graph =
        graph_of(FIELDS(X, RELU("x", "a"), onnx_node("If", "x", "e", branches), RELU("b", "c"),
                        RELU("x", "f"), RELU("x", "d"), RELU("x", "b")));
    char order[7] = "";
    for (size_t i = 0; i < 6; i++) {
        order[i] = graph->nodes[i]->outputs[0]->name[0];
    }
    assert_string_equal(order, "abcdef");
    const struct attribute *attributes = graph->nodes[4]->attributes;
    assert_ptr_equal(attributes[0].graph->nodes[0]->inputs[0], graph->nodes[2]->outputs[0]);
    assert_ptr_equal(attributes[1].graph->outputs[0], graph->nodes[3]->outputs[0]);
}

static void a_subgraph_hides_names_from_outside(void **state) {
    (void)state;
    const struct graph *graph = graph_of(FIELDS(
        X,
        onnx_node("Loop", "x", "y",
                  onnx_subgraph("body", FIELDS(onnx_input("y", ELEMENT_BOOL, ""), OUTPUT("y"))))));
    const struct graph *body = graph->nodes[0]->attributes[0].graph;
    assert_ptr_equal(body->outputs[0], body->inputs[0]);
}

static void a_long_chain_may_be_stored_backwards(void **state) {
    (void)state;
    enum { LENGTH = 100000 };
    struct buffer fields = onnx_input("0", ELEMENT_FLOAT32, "n");
    for (int i = LENGTH; i > 0; i--) {
        char input[16];
        char output[16];
        (void)snprintf(input, sizeof input, "%d", i - 1);
        (void)snprintf(output, sizeof output, "%d", i);
        fields = FIELDS(fields, RELU(input, output));
    }
    const struct graph *graph = graph_of(fields);
    assert_int_equal(graph->node_count, LENGTH);
    for (size_t i = 1; i < LENGTH; i++) {
        assert_ptr_equal(graph->nodes[i]->inputs[0]->producer, graph->nodes[i - 1]);
    }
}

static struct attribute attribute_of(struct buffer field, enum attribute_kind kind, size_t count) {
    const struct attribute attribute =
        graph_of(FIELDS(X, onnx_node("Op", "x", "y", field)))->nodes[0]->attributes[0];
    assert_string_equal(attribute.name, "a");
    assert_int_equal(attribute.kind, kind);
    assert_int_equal(attribute.count, count);
    return attribute;
}

static void attributes_of_every_kind(void **state) {
    (void)state;
    assert_true(attribute_of(onnx_int("a", -3), ATTRIBUTE_INTEGER, 1).integers[0] == -3);
    assert_true(attribute_of(onnx_float("a", 0.5F), ATTRIBUTE_REAL, 1).reals[0] == 0.5);
    assert_true(attribute_of(onnx_ints("a", "1,-2"), ATTRIBUTE_INTEGERS, 2).integers[1] == -2);
    assert_true(attribute_of(onnx_floats("a", "1,2.5"), ATTRIBUTE_REALS, 2).reals[1] == 2.5);
    assert_string_equal(attribute_of(onnx_string("a", "SAME"), ATTRIBUTE_TEXT, 1).texts[0], "SAME");
    attribute_of(onnx_string("a", "\xFF"), ATTRIBUTE_OTHER, 1);
    attribute_of(onnx_attribute("a", 99, NO_FIELDS), ATTRIBUTE_OTHER, 1);

    struct buffer field = onnx_attribute("a", 8, FIELDS(string_field(9, ""), string_field(9, "b")));
    assert_string_equal(attribute_of(field, ATTRIBUTE_TEXTS, 2).texts[1], "b");
    field = onnx_tensor_attribute("a", onnx_int64_tensor("2", "4,5"));
    assert_int_equal(attribute_of(field, ATTRIBUTE_TENSOR, 1).tensor->integers[1], 5);
    field = onnx_attribute("a", 13, message_field(14, onnx_tensor_type(ELEMENT_INT8, "2,2")));
    assert_int_equal(attribute_of(field, ATTRIBUTE_TYPE, 1).values[0]->rank, 2);
}

static void attributes_as_other_writers_store_them(void **state) {
    (void)state;
    const struct buffer untyped_and_packed =
        onnx_attribute("a", 0, FIELDS(string_field(8, "\x01\xAC\x02"), number_field(8, 7)));
    assert_memory_equal(attribute_of(untyped_and_packed, ATTRIBUTE_INTEGERS, 3).integers,
                        ((int64_t[]){1, 300, 7}), 3 * sizeof(int64_t));
    assert_true(attribute_of(onnx_attribute("a", 2, NO_FIELDS), ATTRIBUTE_INTEGER, 1).integers[0] ==
                0);
    assert_string_equal(attribute_of(onnx_attribute("a", 3, NO_FIELDS), ATTRIBUTE_TEXT, 1).texts[0],
                        "");
    attribute_of(onnx_ints("a", ""), ATTRIBUTE_INTEGERS, 0);
}

static const struct constant *constant_of(enum element_type type, const char *shape,
                                          struct buffer data) {
    return graph_of(onnx_initializer("w", FIELDS(onnx_tensor(type, shape), data)))
        ->weights[0]
        ->constant;
}

static void expect_integers(enum element_type type, struct buffer data, int64_t a, int64_t b) {
    assert_memory_equal(constant_of(type, "2", data)->integers, ((int64_t[]){a, b}), 2 * sizeof a);
}

static void expect_reals(enum element_type type, struct buffer data, double a, double b) {
    const double *reals = constant_of(type, "2", data)->reals;
    assert_true(reals[0] == a && reals[1] == b);
}

static void small_tensors_are_read(void **state) {
    (void)state;
    expect_integers(ELEMENT_INT8, RAW("\xFF\x7F"), -1, 127);
    expect_integers(ELEMENT_UINT16, RAW("\xFF\xFF\x00\x01"), 65535, 256);
    expect_integers(ELEMENT_INT4, RAW("\x7F"), -1, 7);
    expect_integers(ELEMENT_BOOL, RAW("\x00\x02"), 0, 1);
    expect_integers(ELEMENT_INT32, FIELDS(number_field(5, -2), number_field(5, 3)), -2, 3);
    expect_integers(ELEMENT_UINT32, string_field(11, "\x01\x02"), 1, 2);
    expect_integers(ELEMENT_INT64, FIELDS(number_field(7, INT64_MIN), number_field(7, INT64_MAX)),
                    INT64_MIN, INT64_MAX);
    expect_reals(ELEMENT_FLOAT16, RAW("\x00\xC1\x01\x00"), -2.5, 0x1p-24);
    expect_reals(ELEMENT_BFLOAT16, RAW("\x80\x3F\x00\xC0"), 1, -2);
    expect_reals(ELEMENT_FLOAT32, FIELDS(float_field(4, 0.1F), float_field(4, 2)), (double)0.1F, 2);
    expect_reals(ELEMENT_FLOAT64, RAW("\0\0\0\0\0\0\xF0\x3F\0\0\0\0\0\0\0\xC0"), 1, -2);
    assert_non_null(constant_of(ELEMENT_INT64, "0", NO_FIELDS)->integers);
}

static struct buffer zeros(size_t count) {
    static const char bytes[MAX_CONSTANT_BYTES + 1];
    return bytes_field(9, bytes, count);
}

static void other_tensors_have_only_a_shape(void **state) {
    (void)state;
    assert_non_null(constant_of(ELEMENT_UINT8, "65536", zeros(65536))->integers);
    assert_null(constant_of(ELEMENT_UINT8, "65537", zeros(65537))->integers);
    assert_non_null(constant_of(ELEMENT_FLOAT32, "64", zeros(256))->reals);
    assert_null(constant_of(ELEMENT_FLOAT32, "65", zeros(260))->reals);
    assert_null(constant_of(ELEMENT_INT64, "1", NO_FIELDS)->integers);
    assert_null(constant_of(ELEMENT_INT64, "1", FIELDS(zeros(8), number_field(14, 1)))->integers);
    assert_null(constant_of(ELEMENT_UINT64, "1", number_field(11, -1))->integers);

    const struct buffer values = FIELDS(string_field(8, "w"), onnx_float_tensor("1", "2"));
    const struct constant *sparse =
        graph_of(message_field(15, FIELDS(message_field(1, values), string_field(3, "\x04\x05"))))
            ->weights[0]
            ->constant;
    assert_int_equal(sparse->count, 20);
    assert_null(sparse->reals);
}

static void a_weight_replaces_an_input_or_an_earlier_weight(void **state) {
    (void)state;
    const struct graph *graph = graph_of(FIELDS(
        onnx_input("w", ELEMENT_INT64, "k"), X, onnx_initializer("w", onnx_int64_tensor("1", "1")),
        onnx_initializer("w", onnx_int64_tensor("1", "2"))));
    assert_int_equal(graph->input_count, 1);
    assert_int_equal(graph->weight_count, 1);
    assert_int_equal(graph->weights[0]->constant->integers[0], 2);
    assert_int_equal(model.defaulted.child_count, 1);
}

static void declarations_reach_the_values_that_nodes_give(void **state) {
    (void)state;
    const struct buffer sequence =
        message_field(2, message_field(4, message_field(1, onnx_tensor_type(ELEMENT_INT32, "4"))));
    const struct graph *graph = graph_of(
        FIELDS(onnx_output("y", ELEMENT_FLOAT32, "m,n,n^2"),
               onnx_value_info("y", ELEMENT_FLOAT32, "1"), onnx_value_info("x", ELEMENT_INT8, "1"),
               message_field(13, FIELDS(string_field(1, "s"), sequence)), X,
               onnx_node("Op", "x", "y,s", NO_FIELDS)));
    const struct value *x = graph->inputs[0];
    const struct value *y = graph->outputs[0];
    assert_int_equal(x->rank, 2);
    assert_ptr_equal(x->axes[0].size, model.symbols[0]->expr);
    assert_int_equal(y->rank, 3);
    assert_ptr_equal(y->producer, graph->nodes[0]);
    assert_ptr_equal(y->axes[1].size, x->axes[0].size);
    assert_null(y->axes[2].size);
    assert_string_equal(y->axes[2].text, "n^2");
    assert_int_equal(graph->nodes[0]->outputs[1]->kind, VALUE_SEQUENCE);
    assert_int_equal(graph->nodes[0]->outputs[1]->type, ELEMENT_INT32);
}

static struct buffer model_with_functions(void) {
    const struct buffer reference = onnx_attribute("axis", 2, string_field(21, "along"));
    return FIELDS(
        onnx_model(17, FIELDS(X, onnx_node("local::F", "x", "a", NO_FIELDS),
                              onnx_node("local::F", "a", "y", string_field(8, "other")))),
        onnx_function("local::F", "i", "o",
                      onnx_node("local::F", "i", "o", string_field(8, "other")),
                      message_field(11, FIELDS(string_field(1, "along"), number_field(3, 5)))),
        onnx_function("local::F", "i", "o", onnx_node("Softmax", "i", "o", reference),
                      FIELDS(string_field(13, "other"), message_field(9, number_field(2, 13)))));
}

static void functions_have_overloads_defaults_and_versions(void **state) {
    (void)state;
    const struct graph *graph = graph_of_model(model_with_functions());
    const struct function *first = graph->nodes[0]->function;
    const struct function *other = graph->nodes[1]->function;
    assert_ptr_equal(first->body.nodes[0]->function, other);
    assert_int_equal(first->default_count, 1);
    assert_int_equal(first->defaults[0].integers[0], 5);
    const struct node *softmax = other->body.nodes[0];
    assert_ptr_equal(softmax->inputs[0], other->body.inputs[0]);
    assert_int_equal(softmax->version, 13);
    assert_int_equal(softmax->attributes[0].kind, ATTRIBUTE_REFERENCE);
    assert_string_equal(softmax->attributes[0].texts[0], "along");
}

static void faults_of_linking_name_the_node(void **state) {
    (void)state;
    expect_damage(
        FIELDS(RELU("b", "c"), RELU("b", "a"), onnx_node("Add", "x,a", "b", onnx_name("p"))),
        "the graph has a cycle: Add \"p\" depends on its own output");
    expect_damage(onnx_node("If", "x", "y", onnx_subgraph("then_branch", OUTPUT("y"))),
                  "the graph has a cycle: the If that gives \"y\" depends on its own output");
    expect_damage(RELU("z", "y"),
                  "the Relu that gives \"y\" takes \"z\", which no input, weight or node gives");
    expect_damage(OUTPUT("y"), "no input, weight or node gives the output \"y\"");
    expect_damage(FIELDS(onnx_node("Abs", "x", "y", onnx_name("p")),
                         onnx_node("Neg", "x", "y", onnx_name("q"))),
                  "Neg \"q\" gives \"y\", and so does Abs \"p\"");
    expect_damage(onnx_node("Abs", "x", "x", onnx_name("p")),
                  "Abs \"p\" gives \"x\", which is already an input");
}

static void expect_bad_attribute(struct buffer fields, const char *fault) {
    char message[128];
    (void)snprintf(message, sizeof message, "attribute \"a\" of Op \"p\" %s", fault);
    expect_damage(onnx_node("Op", "x", "y", FIELDS(fields, onnx_name("p"))), message);
}

static void malformed_attributes_and_weights_are_named(void **state) {
    (void)state;
    expect_bad_attribute(onnx_attribute("a", 2, string_field(4, "1")),
                         "holds a value of another type than it states");
    expect_bad_attribute(onnx_attribute("a", 0, FIELDS(number_field(3, 1), float_field(2, 1))),
                         "holds values of two types");
    expect_bad_attribute(onnx_attribute("a", 5, NO_FIELDS), "has no value");
    expect_bad_attribute(onnx_attribute("a", 0, NO_FIELDS), "has neither a type nor a value");
    expect_bad_attribute(FIELDS(onnx_int("a", 1), onnx_int("a", 2)), "is given twice");
    expect_bad_attribute(onnx_attribute("a", 2, string_field(21, "b")),
                         "refers to an attribute of a function, but is in none");
    expect_bad_attribute(onnx_tensor_attribute("a", onnx_int64_tensor("1", "1,2")),
                         "holds more or less data than its shape says");
    expect_damage(onnx_initializer("w", FIELDS(onnx_tensor(ELEMENT_INT32, "2"), zeros(7))),
                  "weight \"w\" holds more or less data than its shape says");
    expect_damage(onnx_initializer("w", onnx_tensor(ELEMENT_INT8, "-1")),
                  "weight \"w\" has a negative size");
    expect_damage(onnx_initializer("w", onnx_tensor(ELEMENT_INT8, "4294967296,4294967296")),
                  "weight \"w\" has more than 2^63 elements");
}

static struct buffer function_that_calls(const char *op, const char *called) {
    return onnx_function(op, "i", "o", onnx_node(called, "i", "o", NO_FIELDS), NO_FIELDS);
}

static void functions_are_defined_once_and_do_not_recur(void **state) {
    (void)state;
    expect_refusal(FIELDS(onnx_model(17, X), function_that_calls("d::F", "d::G"),
                          function_that_calls("d::G", "d::F")),
                   "bad-model", "function \"d::F\" calls itself, directly or through others");
    expect_refusal(FIELDS(onnx_model(17, X), function_that_calls("d::F", "Abs"),
                          function_that_calls("d::F", "Neg")),
                   "bad-model", "function \"d::F\" is defined twice");
}

static struct buffer nested(int depth) {
    struct buffer graph = RELU("x", "y");
    for (int i = 0; i < depth; i++) {
        graph = onnx_node("If", "x", "y", onnx_subgraph("then_branch", graph));
    }
    return onnx_model(17, FIELDS(X, graph));
}

static void subgraphs_and_nodes_have_limits(void **state) {
    (void)state;
    graph_of_model(nested(MAX_GRAPH_DEPTH));
    expect_refusal(nested(MAX_GRAPH_DEPTH + 1), "limit-exceeded",
                   "at the If that gives \"y\", subgraphs nest deeper than the limit of 32 levels");
    struct buffer node = onnx_node("N", "", "", NO_FIELDS);
    struct buffer nodes = {0};
    append_copies(&nodes, node.bytes, MAX_NODES + 1);
    free(node.bytes);
    expect_refusal(onnx_model(17, nodes), "limit-exceeded",
                   "the model has more than the limit of 2000000 nodes");
}

static void a_lack_of_memory_is_no_fault_of_the_file(void **state) {
    (void)state;
    struct buffer files[] = {model_with_functions(), nested(MAX_GRAPH_DEPTH)};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        bool has_failed = true;
        for (size_t failing = 1; has_failed; failing++) {
            model_free(&model);
            watch_allocations(failing);
            const dynshape_status status = read_bytes(files[i], NULL);
            model_free(&model);
            const struct allocation_counts counts = stop_watching_allocations();
            has_failed = counts.attempts >= failing;
            assert_int_equal(status, has_failed ? DYNSHAPE_NO_MEMORY : DYNSHAPE_OK);
            assert_int_equal(counts.live, 0);
        }
        free(files[i].bytes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_have_operators_versions_and_scopes),
        cmocka_unit_test(nodes_follow_what_they_and_their_subgraphs_need),
        cmocka_unit_test(a_subgraph_hides_names_from_outside),
        cmocka_unit_test(a_long_chain_may_be_stored_backwards),
        cmocka_unit_test(attributes_of_every_kind),
        cmocka_unit_test(attributes_as_other_writers_store_them),
        cmocka_unit_test(small_tensors_are_read),
        cmocka_unit_test(other_tensors_have_only_a_shape),
        cmocka_unit_test(a_weight_replaces_an_input_or_an_earlier_weight),
        cmocka_unit_test(declarations_reach_the_values_that_nodes_give),
        cmocka_unit_test(functions_have_overloads_defaults_and_versions),
        cmocka_unit_test(faults_of_linking_name_the_node),
        cmocka_unit_test(malformed_attributes_and_weights_are_named),
        cmocka_unit_test(functions_are_defined_once_and_do_not_recur),
        cmocka_unit_test(subgraphs_and_nodes_have_limits),
        cmocka_unit_test(a_lack_of_memory_is_no_fault_of_the_file)};
    return cmocka_run_group_tests(tests, NULL, free_model);
}

#else

int main(void) {
    puts("Skipped: this build cannot read .onnx files (libnanopb-dev).");
    return 0;
}

#endif
