/* `verify` on exported programs: their stored conditions, and the rules for PyTorch's operators.
 * tests/torch/test_verify.py holds the same rules against PyTorch itself. */
#include "support/specs.h"
#include "support/tiny_programs.h"
#include "support/unit.h"

#include <stdio.h>

#if defined(HAVE_ISL) && defined(HAVE_LIBZIP)

/* Each program takes x, which goes unread, and y, of the shape [s2, s3]. The spec calls these a
 * and b. The weight w is 9x2, and the constant c has two integers. */
#define S2 SYMBOL("s2")
#define S3 SYMBOL("s3")
#define U0 "Symbol(`u0`, integer=True)"
#define A SREPR(S2)
#define B SREPR(S3)
#define INTEGERS(name, sizes) "'" name "': {'dtype': 5, 'sizes': [" sizes "]}"

#define READS(name, tensor) NAMED(name, TENSOR(tensor))
#define INT(name, value) NAMED(name, "{'as_int': " #value "}")
#define INTS(name, ...) NAMED(name, "{'as_ints': [" #__VA_ARGS__ "]}")
#define SIZES(name, items) NAMED(name, "{'as_sym_ints': [" items "]}")
#define CALL(op, inputs, output) NODE("torch.ops." op ".default", inputs, TENSOR(output))
#define ON_Y(op, ...) CALL("aten." op, READS("self", "y") __VA_ARGS__, "z")
#define SIZE_OF(tensor, axis, name)                                                                \
    NODE("torch.ops.aten.sym_size.int", READS("self", tensor) "," INT("dim", axis),                \
         NUMBER("int", name))
#define POSITIONS                                                                                  \
    SIZE_OF("y", 1, "n") "," CALL("aten.arange", NAMED("end", NUMBER("int", "n")), "p")
#define LOOK_UP(indices)                                                                           \
    CALL("aten.embedding", READS("weight", "w") "," READS("indices", indices), "z")
#define ASSERTION                                                                                  \
    NODE("_operator.ge", NAMED("a", NUMBER("int", "n")) "," INT("b", 3), NUMBER("bool", "t"))      \
    "," NODE("torch.ops.aten._assert_scalar.default", NAMED("self", NUMBER("bool", "t")), "")

struct question {
    int least; /* of both a and b */
    int most;
    const char *expected; /* the verdict, the rule of each finding, and the counterexample's y */
    const char *words;    /* in a finding, the summary or the output's shape; or NULL */
};

static dynshape_model *opened(struct tiny_program program) {
    struct buffer tensors = {0};
    buffer_format(&tensors,
                  INTEGERS("c", FIXED(2)) "," SHAPED("y", A "," B) "," SHAPED(
                      "w", FIXED(9) "," FIXED(2)) "%s%s",
                  program.tensors ? "," : "", program.tensors ? program.tensors : "");
    program.tensors = tensors.bytes;
    program.names = "'x', 'y'";
    program.positional = LEAF "," LEAF;
    program.inputs = "{'tensor_constant': {'arg': {'name': 'c'}, 'tensor_constant_name': 'c0'}},"
                     "{'parameter': {'arg': {'name': 'w'}}}," USER_INPUT(
                         TENSOR("x")) "," USER_INPUT(TENSOR("y"));
    program.outputs =
        program.nodes && strstr(program.nodes, "'z'") ? USER_OUTPUT(TENSOR("z")) : NULL;
    program.integers = program.integers ? program.integers : "'n':" B;
    dynshape_model *model = open_tiny_program(program);
    free(tensors.bytes);
    return model;
}

static void ask(dynshape_model *model, const struct question *question) {
    static const char *const verdicts[] = {"undecided", "holds", "fails"};
    struct buffer text = {0};
    struct buffer got = {0};
    struct buffer words = {0};
    buffer_format(&text,
                  "{'dynamic_shapes': [[6, 3], ['a', 'b']], 'dims': {"
                  "'a': {'min': %d, 'max': %d, 'derived': []},"
                  "'b': {'min': %d, 'max': %d, 'derived': []}}}",
                  question->least, question->most, question->least, question->most);
    dynshape_spec *spec = spec_or_fail(text.bytes);
    dynshape_findings *findings = findings_or_fail();
    dynshape_proof *proof = NULL;
    dynshape_verify(model, spec, NULL, findings, &proof);
    REQUIRE(proof, "no verdict for %s", question->expected);
    buffer_format(&got, "%s", verdicts[proof->verdict]);
    buffer_format(&words, "%s\n%s\n", proof->summary, dynshape_proof_output(proof, 0)->shape);
    for (size_t i = 0; i < dynshape_findings_count(findings); i++) {
        const dynshape_finding *finding = dynshape_findings_get(findings, i);
        buffer_format(&got, " %s", finding->rule->name);
        buffer_format(&words, "%s\n", finding->message);
    }
    if (proof->counterexample) {
        const char *y = strrchr(proof->counterexample, '[');
        buffer_format(&got, " %.*s", (int)strlen(y) - 1, y);
    }
    REQUIRE(strcmp(got.bytes, question->expected) == 0 &&
                (!question->words || strstr(words.bytes, question->words)),
            "%d..%d gives %s, not %s\n%s", question->least, question->most, got.bytes,
            question->expected, words.bytes);
    dynshape_proof_free(proof);
    dynshape_findings_free(findings);
    dynshape_spec_free(spec);
    free(text.bytes);
    free(got.bytes);
    free(words.bytes);
}

static void ask_all(struct tiny_program program, const struct question *questions) {
    dynshape_model *model = opened(program);
    for (; questions->expected; questions++) {
        ask(model, questions);
    }
    dynshape_model_free(model);
}

#define PROGRAM(...) ((struct tiny_program){__VA_ARGS__})
#define GRAPH(its_nodes, its_tensors)                                                              \
    PROGRAM(.nodes = (its_nodes), .tensors = (its_tensors), .guards = "")
#define ASK(program, ...) ask_all(program, (const struct question[]){__VA_ARGS__, {0}})

static void ranges_are_enforced_but_for_a_minimum_of_two(void **state) {
    (void)state;
    ASK(PROGRAM(.ranges = "'s2': {'min_val': 2, 'max_val': 8}"), {0, 8, "holds", NULL},
        {0, 9, "fails guard-fails [9, 0]", "at most 8 on axis 0 of \"y\""});
    ASK(PROGRAM(.ranges = "'s3': {'min_val': 3, 'max_val': null}"), {3, 99, "holds", NULL},
        {2, 9, "fails guard-fails [2, 2]", "at least 3"});
    ASK(PROGRAM(.ranges = "'2*s0': {'min_val': 8, 'max_val': 10}"),
        {2, 3, "fails guard-fails [2, 2]", "at least 8 on axis 0 of \"x\""});
    /* No input has the size s0 itself, so PyTorch would not check this one. */
    ASK(PROGRAM(.ranges = "'s0': {'min_val': 4, 'max_val': 5}"),
        {2, 3, "undecided undecided-layer", "\"s0\" of at least 4"});
}

static void guards_are_said_in_the_dims_of_the_spec(void **state) {
    (void)state;
    ASK(PROGRAM(.guards = "'L[`y`].size()[1] != 5'"), {0, 4, "holds", NULL},
        {2, 9, "fails guard-fails [2, 5]", "it needs b != 5"});
    ASK(PROGRAM(.guards = "'L[`y`].size()[1] // L[`y`].size()[0] < 9'"), {1, 8, "holds", NULL},
        {0, 8, "undecided undecided-layer", "may divide by 0"});
    ASK(PROGRAM(.guards = "'math.tan(L[`y`].size()[1]) > 0'"),
        {2, 3, "undecided undecided-layer", "is not understood"});
}

#define BRANCH(nodes)                                                                              \
    "{'as_graph': {'graph': {'inputs': [" TENSOR("y") "], 'outputs': [" TENSOR(                    \
        "y") "], 'nodes': [" nodes "], 'sym_int_values': {'n':" B                                  \
             "}, 'sym_bool_values': {'t':" SREPR(                                                  \
                 "GreaterThan(" S3                                                                 \
                 ", Integer(3))") "},"                                                             \
                                  "'tensor_values': {" SHAPED("y", A "," B) "}}}}"
#define ASSERTING BRANCH(SIZE_OF("y", 1, "n") "," ASSERTION)
#define COND(predicate, then, otherwise)                                                           \
    CALL("higher_order.cond",                                                                      \
         NAMED("", predicate) "," NAMED("", then) "," NAMED("", otherwise) "," NAMED(              \
             "", "{'as_tensors': [{'name': 'y'}]}"),                                               \
         "z")

static void an_assertion_counts_where_its_branch_runs(void **state) {
    (void)state;
    ASK(PROGRAM(.nodes = SIZE_OF("y", 0, "m") "," NODE(
                    "_operator.gt", NAMED("a", NUMBER("int", "m")) "," INT("b", 4),
                    NUMBER("bool", "t")) "," COND(NUMBER("bool", "t"), ASSERTING, BRANCH("")),
                .integers = "'m':" A,
                .booleans = "'t':" SREPR("StrictGreaterThan(" S2 ", Integer(4))"),
                .tensors = SHAPED("z", A "," B)),
        {0, 4, "holds", NULL}, {3, 9, "holds", NULL},
        {2, 9, "fails guard-fails [5, 2]", "it needs b >= 3"});
}

static void a_branch_on_values_fails_only_if_both_sides_do(void **state) {
    (void)state;
#define FLAG CALL("aten.any", READS("self", "y"), "f") ","
    const char *tensors = "'f': {'dtype': 12, 'sizes': []}," SHAPED("z", A "," B);
    ASK(GRAPH(FLAG COND(TENSOR("f"), ASSERTING, BRANCH("")), tensors), {3, 9, "holds", NULL},
        {2, 9, "undecided undecided-layer", NULL});
    ASK(GRAPH(FLAG COND(TENSOR("f"), ASSERTING, ASSERTING), tensors),
        {1, 2, "fails guard-fails [1, 1]", NULL}, {2, 9, "fails guard-fails [2, 2]", NULL});
}

static void only_known_subgraphs_are_followed(void **state) {
    (void)state;
#define AROUND(op)                                                                                 \
    CALL("higher_order." op, INT("", 0) "," NAMED("", ASSERTING) "," READS("", "y"), "z")
    ASK(GRAPH(AROUND("wrap_with_set_grad_enabled"), SHAPED("z", A "," B)), {3, 9, "holds", NULL},
        {2, 9, "fails guard-fails [2, 2]", NULL});
    ASK(GRAPH(AROUND("map_impl"), SHAPED("z", A "," B)),
        {3, 9, "undecided undecided-layer", "subgraph"});
}

static void an_assertion_on_values_is_assumed_where_it_can_hold(void **state) {
    (void)state;
    ASK(PROGRAM(.nodes = ON_Y("nonzero", "") "," SIZE_OF("z", 0, "n") "," ASSERTION "," CALL(
                    "aten.max", READS("self", "z"), "m"),
                .tensors = INTEGERS("z", SREPR(U0) "," FIXED(2)) "," INTEGERS("m", ""),
                .integers = "'n':" SREPR(U0),
                .booleans = "'t':" SREPR("GreaterThan(" U0 ", Integer(3))")),
        {2, 9, "holds assumed-condition", "u0 >= 3"},
        {1, 9, "fails guard-fails assumed-condition [1, 1]", NULL});
}

static void other_operators_are_trusted_down_to_the_sizes_listed(void **state) {
    (void)state;
    const char *alike = SHAPED("z", A "," B);
    ASK(GRAPH(ON_Y("relu", ""), alike), {0, 9, "holds", NULL});
    ASK(GRAPH(ON_Y("softmax", ""), alike), {0, 9, "holds", "PyTorch's word"});
    ASK(GRAPH(ON_Y("cdist", ""), alike), {1, 9, "holds", NULL},
        {0, 9, "undecided undecided-layer", "safe at 0"});
    ASK(GRAPH(ON_Y("linalg_inv", ""), alike), {2, 9, "holds", NULL},
        {1, 9, "undecided undecided-layer", "safe at 0 or 1"});
    ASK(GRAPH(CALL("acme.fold", READS("self", "y"), "z"), alike),
        {2, 9, "undecided undecided-layer", "no rule"});
}

static void stored_shapes_are_not_believed_below_two(void **state) {
    (void)state;
#define TWO_ROWS CALL("aten.slice", READS("self", "y") "," INT("end", 2), "s") ","
    const char *tensors = SHAPED("s", FIXED(2) "," B) "," SHAPED("z", FIXED(2) "," B);
    ASK(GRAPH(TWO_ROWS CALL("aten.relu", READS("self", "s"), "z"), tensors),
        {2, 9, "holds", "[2, \"b\"]"}, {0, 9, "holds", "min("});
    ASK(GRAPH(TWO_ROWS CALL("aten.softmax", READS("self", "s"), "z"), tensors),
        {1, 9, "undecided undecided-layer", "not the shape that tracing expected"});
    ASK(GRAPH(ON_Y("squeeze", ""), SHAPED("z", A "," B)), {1, 9, "holds", "\nnull\n"});
}

static void indices_that_come_from_sizes_are_followed(void **state) {
    (void)state;
    const char *tensors =
        INTEGERS("p", B) "," INTEGERS("q", B) "," INTEGERS("r", B) "," SHAPED("z", B "," FIXED(2));
    ASK(GRAPH(POSITIONS "," LOOK_UP("p"), tensors), {0, 9, "holds", NULL},
        {2, 99, "fails layer-fails [2, 10]", "reads index 9"});
    ASK(GRAPH(POSITIONS
              "," CALL("aten.add", READS("self", "p") "," INT("other", 2), "q") "," LOOK_UP("q"),
              tensors),
        {2, 9, "fails layer-fails [2, 8]", NULL});
    ASK(GRAPH(POSITIONS "," CALL("aten.ones_like", READS("self", "p"), "q") "," CALL(
                  "aten.cumsum", READS("self", "q"), "r") "," LOOK_UP("r"),
              tensors),
        {0, 8, "holds", NULL}, {2, 9, "fails layer-fails [2, 9]", NULL});
    ASK(GRAPH(POSITIONS "," CALL("aten.flip", READS("self", "p"), "q") "," LOOK_UP("q"), tensors),
        {2, 9, "undecided undecided-layer", "could not be followed"});
    ASK(GRAPH(POSITIONS "," CALL("aten.alias", READS("self", "p"), "q") "," CALL(
                  "aten.mul_", READS("self", "q") "," INT("other", 2), "r") "," LOOK_UP("p"),
              tensors),
        {2, 9, "undecided undecided-layer", NULL});
    ASK(GRAPH(POSITIONS "," ON_Y("index_select", "," READS("index", "p")),
              INTEGERS("p", B) "," SHAPED("z", B "," B)),
        {2, 9, "fails layer-fails [2, 3]", NULL});
}

static void constant_indices_are_read_where_they_lie_plainly(void **state) {
    (void)state;
#define CONSTANT(pickled, stride)                                                                  \
    "'c0': {'path_name': 'tensor_0', 'use_pickle': " #pickled                                      \
    ", 'tensor_meta': {'storage_offset': " FIXED(0) ", 'strides': [" FIXED(stride) "]}}"
    struct tiny_program program = {
        .nodes = ON_Y("index", "," NAMED("indices", "{'as_tensors': [{'name': 'c'}]}")),
        .tensors = SHAPED("z", FIXED(2) "," B),
        .constants = CONSTANT(false, 1),
        .elements = {1, -4}};
    ASK(program, {4, 9, "holds", NULL}, {2, 9, "fails layer-fails [2, 2]", "reads index -4"});
    const char *const unread[] = {CONSTANT(true, 1), CONSTANT(false, 2), "", NULL};
    for (size_t i = 0; i < COUNT_OF(unread); i++) {
        program.constants = unread[i];
        ASK(program, {4, 9, "undecided undecided-layer", "values are not read"});
    }
}

static void operators_fail_at_small_sizes(void **state) {
    (void)state;
    ASK(GRAPH(ON_Y("select", "," INT("index", 1)), SHAPED("z", B)), {2, 9, "holds", NULL},
        {1, 9, "fails layer-fails [1, 1]", NULL});
    ASK(GRAPH(ON_Y("argmax", "," INT("dim", 1)), INTEGERS("z", A)), {1, 9, "holds", NULL},
        {0, 9, "fails layer-fails [0, 0]", NULL});
    ASK(GRAPH(
            SIZE_OF("y", 1, "n") "," ON_Y("view", "," SIZES("size", "{'as_name': 'n'}," FIXED(-1))),
            SHAPED("z", B "," A)),
        {1, 9, "holds", "[\"b\", \"a\"]"}, {0, 9, "fails layer-fails [0, 0]", "size -1"});
    ASK(GRAPH(ON_Y("multinomial", "," INT("num_samples", 3)), INTEGERS("z", A "," FIXED(3))),
        {3, 9, "holds", NULL}, {2, 9, "fails layer-fails [2, 2]", NULL});
    ASK(GRAPH(ON_Y("max_pool1d", "," INTS("kernel_size", 2)),
              SHAPED("z", A "," SREPR("FloorDiv(" S3 ", Integer(2))"))),
        {2, 9, "holds", "b // 2"}, {1, 9, "fails layer-fails [1, 1]", "window of 2"});
}

/* As PyTorch 2.6 saves them. */
static void rules_stand_in_for_guards_that_were_dropped(void **state) {
    (void)state;
    ASK(PROGRAM(.nodes =
                    NODE("torch.ops.aten.chunk.default", READS("self", "y") "," INT("chunks", 3),
                         "{'as_tensors': [{'name': 'z'}, {'name': 'u'}, {'name': 'v'}]}"),
                .tensors = SHAPED("z", FIXED(2) "," B) "," SHAPED("u", FIXED(2) "," B) "," SHAPED(
                    "v", FIXED(2) "," B)),
        {5, 9, "holds", "(a + 2) // 3"}, {5, 9, "holds", "stores no guards"},
        {3, 9, "fails layer-fails [4, 3]", "3 pieces"});
}

static void torchvision_is_held_to_its_kernels(void **state) {
    (void)state;
#define IMAGE                                                                                      \
    SIZE_OF("y", 1, "n")                                                                           \
    "," CALL("aten.ones", SIZES("size", FIXED(1) ",{'as_name': 'n'}," FIXED(4) "," FIXED(4)),      \
             "i") ","
#define ONES(name, ...) CALL("aten.ones", INTS("size", __VA_ARGS__), name) ","
    const char *tensors = SHAPED("i", FIXED(1) "," B "," FIXED(4) "," FIXED(4)) "," SHAPED(
        "r", "") "," SHAPED("k", "") "," SHAPED("o", "") "," SHAPED("z", "");
    ASK(GRAPH(IMAGE ONES("r", 3, 5) CALL("torchvision.ps_roi_pool",
                                         READS("input", "i") "," READS("rois", "r") "," INT(
                                             "pooled_height", 2) "," INT("pooled_width", 1),
                                         "z"),
              tensors),
        {2, 9, "fails layer-fails [2, 3]", "multiple of its 2 bins"});
    ASK(GRAPH(IMAGE ONES("r", 1) ONES("k", 1, 2, 1, 1) ONES("o", 1, 2, 4, 4) CALL(
                  "torchvision.deform_conv2d",
                  READS("input", "i") "," READS("weight", "k") "," READS("offset", "o") "," READS("mask", "r") "," READS(
                      "bias",
                      "r") "," INT("stride_h",
                                   1) "," INT("stride_w",
                                              1) "," INT("pad_h",
                                                         0) "," INT("pad_w",
                                                                    0) "," INT("dilation_h",
                                                                               1) "," INT("dilation"
                                                                                          "_w",
                                                                                          1) "," INT("groups",
                                                                                                     1) "," INT("offset_groups",
                                                                                                                1),
                  "z"),
              tensors),
        {2, 9, "fails layer-fails [2, 3]", "among its groups"});
    ASK(GRAPH(ONES("r", 3)
                  CALL("torchvision.nms", READS("dets", "y") "," READS("scores", "r"), "z"),
              SHAPED("r", FIXED(3)) "," INTEGERS("z", SREPR(U0))),
        {3, 4, "fails layer-fails layer-fails [3, 3]", "needs 4 numbers for each box"});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranges_are_enforced_but_for_a_minimum_of_two),
        cmocka_unit_test(guards_are_said_in_the_dims_of_the_spec),
        cmocka_unit_test(an_assertion_counts_where_its_branch_runs),
        cmocka_unit_test(a_branch_on_values_fails_only_if_both_sides_do),
        cmocka_unit_test(only_known_subgraphs_are_followed),
        cmocka_unit_test(an_assertion_on_values_is_assumed_where_it_can_hold),
        cmocka_unit_test(other_operators_are_trusted_down_to_the_sizes_listed),
        cmocka_unit_test(stored_shapes_are_not_believed_below_two),
        cmocka_unit_test(indices_that_come_from_sizes_are_followed),
        cmocka_unit_test(constant_indices_are_read_where_they_lie_plainly),
        cmocka_unit_test(operators_fail_at_small_sizes),
        cmocka_unit_test(rules_stand_in_for_guards_that_were_dropped),
        cmocka_unit_test(torchvision_is_held_to_its_kernels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#else

static void programs_are_skipped(void **state) {
    (void)state;
    print_message("programs are skipped: this build lacks libzip or isl\n");
    skip();
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(programs_are_skipped)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#endif
