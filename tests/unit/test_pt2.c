/* From a .pt2 to a model: its arguments, conditions and layers, and what a damaged one draws. */
#include "formats/open.h"
#include "support/allocations.h"
#include "support/specs.h"
#include "support/texts.h"
#include "support/tiny_models.h"
#include "support/tiny_programs.h"
#include "support/unit.h"
#include "symbolic/print.h"

#include <math.h>
#include <unistd.h>

#define ATEN(name) "torch.ops.aten." name
#define RELU(from, to) NODE(ATEN("relu.default"), NAMED("self", TENSOR(from)), TENSOR(to))
#define ASSERT(name) NODE(ATEN("_assert_scalar.default"), NAMED("self", NUMBER("bool", name)), "")

struct opened {
    struct model model;
    dynshape_findings *findings;
    dynshape_status status;
};

static int start(void **state) {
    *state = calloc(1, sizeof(struct opened));
    return !*state;
}

static int finish(void **state) {
    struct opened *opened = *state;
    model_free(&opened->model);
    dynshape_findings_free(opened->findings);
    free(opened);
    return 0;
}

/* Replaces what was open, and skips the test if this build cannot read a .pt2. */
static void open_file(struct opened *opened, const char *path, enum model_depth depth) {
    struct reporter reporter;
    model_free(&opened->model);
    reporter_start(&reporter, opened->findings, (struct source){.name = path});
    const dynshape_status status = open_model(path, depth, &reporter, &opened->model, NULL);
    opened->status = worse_status(status, reporter_finish(&reporter));
    if (status == DYNSHAPE_UNSUPPORTED) {
        skip();
    }
}

static void save(char *path, struct tiny_program program) {
    const struct buffer file = tiny_program_file(program);
    write_temporary(path, file.bytes, file.length);
    free(file.bytes);
}

static void open_program(struct opened *opened, struct tiny_program program,
                         enum model_depth depth) {
    char path[] = TINY_MODEL_PATH;
    save(path, program);
    dynshape_findings_free(opened->findings);
    opened->findings = findings_or_fail();
    open_file(opened, path, depth);
    assert_int_equal(unlink(path), 0);
}

static const struct model *model_of(void **state, struct tiny_program program) {
    struct opened *opened = *state;
    open_program(opened, program, READ_LAYERS);
    REQUIRE(opened->status == DYNSHAPE_OK, "%s", finding_or_fail(opened->findings, 0)->message);
    return &opened->model;
}

static void assert_prints(const struct expr *e, const char *expected) {
    struct buffer text = {0};
    expr_write(&text, e);
    assert_string_equal(buffer_text(&text), expected);
    buffer_free(&text);
}

static void assert_refused(void **state, struct tiny_program program, const char *rule,
                           const char *piece) {
    struct opened *opened = *state;
    open_program(opened, program, READ_LAYERS);
    assert_int_equal(opened->status, DYNSHAPE_INVALID);
    assert_rules(opened->findings, rule, piece);
    const char *message = finding_or_fail(opened->findings, 0)->message;
    REQUIRE(strstr(message, piece), "\"%s\" is not in: %s", piece, message);
}

/* clang-format off */
/* forward(x, d={"k": [y, 7]}, n) */
static const struct tiny_program NESTED = {
    .names = "'x', 'd', 'n'",
    .positional = LEAF "," DICT(KEY("k"), TUPLE(LEAF "," LEAF)) "," LEAF,
    .inputs = USER_INPUT(TENSOR("x")) ","
              USER_INPUT(TENSOR("y")) ", {'constant_input': {}},"
              USER_INPUT(NUMBER("int", "n")),
    .tensors = SHAPED("y", FIXED(5) "," SREPR("Add(" SYMBOL("s2") ", Integer(1))")),
    .integers = "'n':" SREPR(SYMBOL("s3")),
    .ranges = "'s2 + 1': {'min_val': 2, 'max_val': null},"
              "'u0': {'min_val': -3, 'max_val': 9223372036854775806}"};
/* clang-format on */

static void arguments_keep_their_tree(void **state) {
    const struct model *model = model_of(state, NESTED);
    assert_int_equal(model->arguments.child_count, 3);
    const struct argument *list = model->arguments.children[1]->children[0];
    assert_string_equal(list->name, "k");
    assert_int_equal(list->kind, ARGUMENT_LIST);
    assert_int_equal(list->children[1]->kind, ARGUMENT_CONSTANT);

    const struct value *y = list->children[0]->value;
    assert_int_equal(y->type, ELEMENT_FLOAT32);
    assert_prints(y->axes[0].size, "5");
    assert_string_equal(y->axes[1].text, "s2 + 1");
    assert_int_equal(model->graph->input_count, 3);
    assert_ptr_equal(model->graph->inputs[1], y);
    assert_int_equal(model->graph->inputs[2]->kind, VALUE_SCALAR);

    assert_ptr_equal(model->ranges[0].of.size, y->axes[1].size);
    assert_int_equal(model->ranges[1].range.low, -3);
    assert_int_equal(model->ranges[1].range.high, NO_UPPER_BOUND);
    assert_string_equal(model->torch_version, "2.14.1");
    assert_false(model->stores_guards);
}

static void symbols_assume_only_what_is_always_true(void **state) {
    static const struct {
        const char *name;
        int64_t low;
    } expected[] = {{"s0", 0},
                    {"s1", 0},
                    {"s2", NO_LOWER_BOUND},
                    {"s3", NO_LOWER_BOUND},
                    {"u0", NO_LOWER_BOUND}};
    const struct model *model = model_of(state, NESTED);
    assert_int_equal(model->symbol_count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        const struct model_symbol *symbol = model->symbols[i];
        assert_string_equal(symbol->expr->name, expected[i].name);
        assert_int_equal(expr_bounds(symbol->expr).low, expected[i].low);
        assert_int_equal(expr_bounds(symbol->expr).high, NO_UPPER_BOUND);
        assert_int_equal(symbol->is_data_dependent, expected[i].name[0] == 'u');
    }
}

static void guards_refer_to_stored_sizes(void **state) {
    static const char *const examples[][2] = {{"'L[`x`].size()[1] != 1'", "s1 != 1"},
                                              {"'L[`d`][`k`][0].size()[1] != 0'", "s2 != -1"},
                                              {"'L[`flat_args`][1].size()[1] == 8'", "s2 == 7"},
                                              {"'L[`n`] >= 0'", "s3 >= 0"},
                                              {"'L[`x`].size()[2] == 1'", "?"},
                                              {"'L[`x`].stride()[0] == 1'", "?"},
                                              {"'L[`x`]._base.size()[1] == 1'", "?"},
                                              {"'L[`d`][`k`][1] == 7'", "?"},
                                              {"'inf > 1'", "?"}};
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        struct tiny_program program = NESTED;
        program.guards = examples[i][0];
        const struct model *model = model_of(state, program);
        assert_true(model->stores_guards);
        assert_int_equal(model->condition_count, 1);
        assert_false(model->conditions[0].is_assertion);
        assert_prints(model->conditions[0].condition, examples[i][1]);
    }
}

static void a_guard_keeps_the_divisor_that_cancels(void **state) {
    const struct model *model =
        model_of(state, (struct tiny_program){.guards = "'s0*s1 // s1 == s0'"});
    assert_ptr_equal(model->conditions[0].is_defined, expr_truth(model->symbols[1]->expr));
}

/* clang-format off */
static const struct tiny_program LAYERS = {
    .inputs = "{'parameter': {'arg': {'name': 'w'}}}," USER_INPUT(TENSOR("x")),
    .nodes = "{'target': 'torch.ops.aten.conv1d.default', 'metadata': {'nn_module_stack':"
             " 'L__self__,,Net;L__self__a.slice(0, 2).1,a.slice(0, 2).1,Conv'},"
             " 'inputs': [" NAMED("input", TENSOR("x")) "," NAMED("weight", TENSOR("w")) "],"
             " 'outputs': [" TENSOR("conv") "]},"
             NODE("_operator.add", NAMED("a", FIXED(1)), NUMBER("int", "sum")) ","
             NODE(ATEN("split.Tensor"), NAMED("self", TENSOR("conv")),
                  "{'as_tensors': [{'name': 'left'}, {'name': 'right'}]}, {'as_none': true}"),
    .tensors = SHAPED("w", FIXED(4) "," FIXED(3)) ","
               SHAPED("conv", FIXED(4)) ","
               SHAPED("left", SREPR("FloorDiv(" SYMBOL("s1") ", Integer(2))")) ","
               SHAPED("right", ""),
    .integers = "'sum':" SREPR("Add(" SYMBOL("s1") ", Integer(1))"),
    .outputs = "{'buffer_mutation': {'arg': {'name': 'right'}}},"
               USER_OUTPUT(TENSOR("left")) ","
               USER_OUTPUT("{'as_none': true}") ","
               USER_OUTPUT(FIXED(3)),
    .returned = DICT(KEY("logits") "," KEY("past"), LEAF "," TUPLE(LEAF "," LEAF))};
/* clang-format on */

static void nodes_are_labelled_and_linked(void **state) {
    const struct graph *graph = model_of(state, LAYERS)->graph;
    assert_int_equal(graph->node_count, 3);
    const struct node *conv = graph->nodes[0];
    assert_string_equal(conv->name, "conv");
    assert_string_equal(conv->op, "aten::conv1d");
    assert_string_equal(conv->overload, "default");
    assert_string_equal(conv->scope, "a.slice(0, 2).1");
    assert_int_equal(conv->input_count, 2);
    assert_ptr_equal(conv->inputs[0], graph->inputs[0]);
    assert_ptr_equal(conv->inputs[1], graph->weights[0]);
    assert_int_equal(graph->weights[0]->constant->count, 12);

    const struct node *sum = graph->nodes[1];
    assert_string_equal(sum->op, "_operator::add");
    assert_null(sum->overload);
    assert_prints(sum->outputs[0]->axes[0].size, "s1 + 1");

    const struct node *split = graph->nodes[2];
    assert_string_equal(split->name, "left");
    assert_ptr_equal(split->inputs[0]->producer, conv);
    assert_int_equal(split->output_count, 3);
    assert_prints(split->outputs[0]->axes[0].size, "s1 // 2");
    assert_null(split->outputs[2]);
}

static void outputs_are_what_forward_returns(void **state) {
    const struct model *model = model_of(state, LAYERS);
    assert_int_equal(model->graph->output_count, 3);
    assert_string_equal(model->graph->outputs[0]->name, "left");
    assert_int_equal(model->graph->outputs[1]->kind, VALUE_OTHER);
    assert_prints(model->graph->outputs[2]->axes[0].size, "3");
    assert_string_equal(model->output_names[0], "logits");
    assert_string_equal(model->output_names[2], "past_1");

    struct tiny_program program = LAYERS;
    program.returned = TUPLE(LEAF "," TUPLE(LEAF "," LEAF));
    assert_string_equal(model_of(state, program)->output_names[1], "output_1_0");
    program.returned = DICT(KEY("a_1") "," KEY("a"), LEAF "," TUPLE(LEAF "," LEAF));
    assert_null(model_of(state, program)->output_names);
    program.returned = TUPLE(LEAF "," LEAF "," LEAF "," LEAF);
    assert_null(model_of(state, program)->output_names);
}

static const struct node *node_with(void **state, const char *argument) {
    struct buffer nodes = {0};
    buffer_format(&nodes, NODE("f", "", NUMBER("int", "n")) "," NODE("g", NAMED("", "%s"), ""),
                  argument);
    const struct model *model = model_of(
        state, (struct tiny_program){.nodes = nodes.bytes, .integers = "'n':" SREPR(SYMBOL("s1"))});
    free(nodes.bytes);
    return model->graph->nodes[1];
}

static const struct attribute *attribute_of(void **state, const char *argument,
                                            enum attribute_kind kind) {
    const struct attribute *attribute = node_with(state, argument)->attributes;
    assert_string_equal(attribute->name, "0");
    assert_int_equal(attribute->kind, kind);
    return attribute;
}

static void each_argument_is_an_attribute(void **state) {
    assert_int_equal(attribute_of(state, "{'as_ints': [2, -1]}", ATTRIBUTE_INTEGERS)->integers[1],
                     -1);
    assert_int_equal(attribute_of(state, "{'as_bool': true}", ATTRIBUTE_INTEGER)->integers[0], 1);
    assert_string_equal(attribute_of(state, "{'as_string': 'NaN'}", ATTRIBUTE_TEXT)->texts[0],
                        "NaN");
    assert_int_equal(attribute_of(state, "{'as_scalar_type': 5}", ATTRIBUTE_TYPE)->values[0]->type,
                     ELEMENT_INT64);
    attribute_of(state, "{'as_none': true}", ATTRIBUTE_NONE);
    attribute_of(state, "{'as_device': {'type': 'cpu'}}", ATTRIBUTE_OTHER);

    const struct attribute *sizes = attribute_of(
        state, "{'as_sym_ints': [{'as_name': 'n'}, {'as_int': 4}]}", ATTRIBUTE_SCALARS);
    assert_prints(sizes->exprs[0], "s1");
    assert_prints(sizes->exprs[1], "4");

    const struct node *index =
        node_with(state, "{'as_optional_tensors': [{'as_none': true}," TENSOR("x") "]}");
    assert_int_equal(index->input_count, 2);
    assert_null(index->inputs[0]);
    assert_ptr_equal(index->inputs[1], index->attributes->values[1]);
}

static void floats_need_not_be_finite(void **state) {
    const double *reals =
        attribute_of(state, "{'as_floats': [1e-05, 2, -Infinity, 'Infinity', NaN]}",
                     ATTRIBUTE_REALS)
            ->reals;
    assert_true(reals[0] == 1e-05 && reals[1] == 2);
    assert_true(reals[2] == -INFINITY && reals[3] == INFINITY && isnan(reals[4]));
}

/* clang-format off */
/* These enclose the nodes of a subgraph, which has an x of its own. */
#define OPEN_BLOCK \
    "{'target': 'torch.ops.higher_order.cond', 'name': 'block', 'outputs': []," \
    " 'inputs': [{'arg': {'as_graph': {'graph': {" \
    "  'inputs': [" TENSOR("x") "], 'outputs': [" TENSOR("x") "]," \
    "  'tensor_values': {" SHAPED("x", SREPR(SYMBOL("s1"))) "}," \
    "  'sym_bool_values': {'b':" SREPR("Equality(Mod(" SYMBOL("s1") ",Integer(4)),Integer(0))") "}," \
    "  'nodes': ["
#define CLOSE_BLOCK "]}}}}]}"
/* clang-format on */

static const struct tiny_program ASSERTS_IN_BLOCK = {
    .nodes = OPEN_BLOCK NODE("_operator.eq", "", NUMBER("bool", "b")) "," ASSERT("b") CLOSE_BLOCK};

static void subgraphs_have_local_names_and_shared_symbols(void **state) {
    const struct model *model = model_of(state, ASSERTS_IN_BLOCK);
    const struct node *cond = model->graph->nodes[0];
    assert_string_equal(cond->op, "higher_order::cond");
    const struct graph *block = cond->attributes[0].graph;
    assert_ptr_not_equal(block->inputs[0], model->graph->inputs[0]);
    assert_ptr_equal(block->inputs[0]->axes[0].size, model->graph->inputs[0]->axes[1].size);
    assert_ptr_equal(block->outputs[0], block->inputs[0]);

    assert_int_equal(model->condition_count, 1);
    assert_true(model->conditions[0].is_assertion);
    assert_string_equal(model->conditions[0].text, "s1 % 4 == 0");
    assert_int_equal(block->nodes[1]->attributes[0].kind, ATTRIBUTE_SCALAR);
    assert_ptr_equal(block->nodes[1]->attributes[0].exprs[0], model->conditions[0].condition);
}

static void a_float_symbol_is_not_taken_for_an_integer(void **state) {
    const struct model *model = model_of(
        state, (struct tiny_program){
                   .nodes = NODE("_operator.gt", "", NUMBER("bool", "b")) "," ASSERT("b"),
                   .booleans = "'b':" SREPR("StrictGreaterThan(Symbol(`zuf0`), Integer(0))")});
    assert_null(model->conditions[0].condition);
}

static void damage_names_the_node(void **state) {
    static const char *const examples[][2] = {
        {RELU("b", "a") "," RELU("a", "b"), "at the node \"a\", the tensor \"b\" is missing"},
        {RELU("x", "c"), "at the node \"c\", the entry for \"c\" in \"tensor_values\""},
        {RELU("x", "a") "," RELU("x", "a"), "at the node \"a\", the entry for \"a\""},
        {NODE("f", NAMED("dim", "{'as_int': 1.5}"), TENSOR("a")), "\"a\", the argument \"dim\""},
        {NODE("f", NAMED("size", "{'as_ints': 3}"), ""), "node \"f\", the argument \"size\""},
        {NODE("f", NAMED("size", "3"), ""), "node \"f\", the argument \"size\""},
        {NODE("f", NAMED("n", NUMBER("int", "x")), ""), "node \"f\", the number \"x\""},
        {"{'name': 'a'}", "at the node \"a\", \"target\""},
        {"{'target': 'f', 'inputs': []}", "at the node \"f\", \"outputs\""},
        {RELU("x", "a") "," OPEN_BLOCK RELU("a", "b") CLOSE_BLOCK, "\"b\", the tensor \"a\""}};
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        const struct tiny_program program = {.nodes = examples[i][0],
                                             .tensors = SHAPED("a", "") "," SHAPED("b", "")};
        assert_refused(state, program, "bad-model", examples[i][1]);

        struct opened *opened = *state;
        open_program(opened, program, READ_INTERFACE);
        assert_int_equal(opened->status, DYNSHAPE_OK);
        assert_null(opened->model.graph);
    }
    assert_refused(state, (struct tiny_program){.outputs = USER_OUTPUT(TENSOR("y"))}, "bad-model",
                   "graph, the tensor \"y\" is missing");
}

static struct buffer nested_blocks(size_t depth) {
    struct buffer nodes = {0};
    append_copies(&nodes, OPEN_BLOCK, depth);
    append_copies(&nodes, CLOSE_BLOCK, depth);
    return nodes;
}

static void depth_has_a_limit(void **state) {
    struct buffer nodes = nested_blocks(MAX_GRAPH_DEPTH);
    assert_non_null(model_of(state, (struct tiny_program){.nodes = nodes.bytes})->graph);
    free(nodes.bytes);
    nodes = nested_blocks(MAX_GRAPH_DEPTH + 1);
    assert_refused(state, (struct tiny_program){.nodes = nodes.bytes}, "limit-exceeded",
                   "\"block\", subgraphs are nested deeper than the limit of 32");
    free(nodes.bytes);
}

static void the_number_of_nodes_has_a_limit(void **state) {
    struct buffer nodes = {0};
    append_copies(&nodes, "0,", MAX_NODES);
    buffer_format(&nodes, "0");
    assert_refused(state, (struct tiny_program){.nodes = nodes.bytes}, "limit-exceeded",
                   "more nodes than the limit of 2000000");
    free(nodes.bytes);
}

static void a_lack_of_memory_is_never_blamed_on_the_file(void **state) {
    struct opened *opened = *state;
    const struct tiny_program programs[] = {NESTED, LAYERS, ASSERTS_IN_BLOCK};
    watch_cjson();
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        char path[] = TINY_MODEL_PATH;
        save(path, programs[i]);
        for (size_t failing = 1, attempts = 1; failing <= attempts; failing++) {
            watch_allocations(failing);
            open_file(opened, path, READ_LAYERS);
            model_free(&opened->model);
            const struct allocation_counts counts = stop_watching_allocations();
            attempts = counts.attempts + 1;
            assert_int_equal(counts.live, 0);
            assert_int_equal(opened->status, failing < attempts ? DYNSHAPE_NO_MEMORY : DYNSHAPE_OK);
        }
        assert_int_equal(unlink(path), 0);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, start, finish)

int main(void) {
    const struct CMUnitTest tests[] = {TEST(arguments_keep_their_tree),
                                       TEST(symbols_assume_only_what_is_always_true),
                                       TEST(guards_refer_to_stored_sizes),
                                       TEST(a_guard_keeps_the_divisor_that_cancels),
                                       TEST(nodes_are_labelled_and_linked),
                                       TEST(outputs_are_what_forward_returns),
                                       TEST(each_argument_is_an_attribute),
                                       TEST(floats_need_not_be_finite),
                                       TEST(subgraphs_have_local_names_and_shared_symbols),
                                       TEST(a_float_symbol_is_not_taken_for_an_integer),
                                       TEST(damage_names_the_node),
                                       TEST(depth_has_a_limit),
                                       TEST(the_number_of_nodes_has_a_limit),
                                       TEST(a_lack_of_memory_is_never_blamed_on_the_file)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
