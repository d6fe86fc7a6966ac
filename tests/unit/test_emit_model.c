/* emit with a model, and the targets that need one most. */
#include "support/failing_calls.h"
#include "support/features.h"
#include "support/onnx_writer.h"
#include "support/specs.h"
#include "support/unit.h"

#include <unistd.h>

#define N DIM("n", 1, 8, "")
#define LOSSY "lossy-conversion"
#define TRITON DYNSHAPE_TARGET_TRITON
#define TRTEXEC DYNSHAPE_TARGET_TRTEXEC
#define F32 ELEMENT_FLOAT32
#define UNBATCHED "max_batch_size: 0\n"

/* y = op(x), beside an input that nothing reads, if `other` names it. */
struct tiny_model {
    const char *op;
    const char *x;
    const char *y;
    const char *other;
    const char *other_shape;
    enum element_type other_type;
};

static const struct example {
    dynshape_target target;
    bool needs_proof;
    struct tiny_model model;
    const char *spec;
    const char *rules;
    const char *part; /* of the text; NULL if there is none */
} examples[] = {
    {TRTEXEC,
     false,
     {"Relu", "b,3", "b,3", "kv_key", "b,5", F32},
     SPEC("{'KV': {'Key': ['n', '_DimHint.AUTO']}, 'x': ['n', null]}", N),
     LOSSY,
     "--maxShapes=x:8x3,kv_key:8x5\n"},
    {TRTEXEC,
     false,
     {"Relu", "b,3", "b,3", "m", "2,5", F32},
     SPEC("[['n', 3], null]", N),
     "",
     "--maxShapes=x:8x3,m:2x5\n"},
    {TRTEXEC,
     false,
     {"Relu", "b,3", "b,3", "m", "b,5", F32},
     SPEC("{'x': ['n', 3], 'm': null}", N),
     "cannot-emit",
     NULL},
    {TRTEXEC,
     false,
     {"Relu", "b,3", "b,3", "m", NULL, F32},
     SPEC("{'x': ['n', 3], 'm': null}", N),
     "cannot-emit",
     NULL},
    {DYNSHAPE_TARGET_OPENVINO,
     false,
     {"Relu", "b,3", "b,3", "m", "b,5", F32},
     SPEC("{'x': ['n', 3], 'm': null}", N),
     "",
     "x[1..8,3],m\n"},
    {DYNSHAPE_TARGET_DYNAMIC_AXES,
     false,
     {.op = "Relu", .x = "b,3"},
     SPEC("[['_DimHint.AUTO', '_DimHint.AUTO']]", ""),
     "",
     "\"x\": {\"0\": \"x_axis0\"}"},
    {TRTEXEC, false, {.op = "Relu", .x = "1,3"}, SPEC("{'x': ['n', 3]}", N), "size-mismatch", NULL},
    {TRTEXEC, false, {.op = "Relu", .x = "b,3"}, SPEC("{'x': ['n']}", N), "rank-mismatch", NULL},
    {DYNSHAPE_TARGET_PYTHON,
     false,
     {.op = "Relu", .x = "b"},
     SPEC("{'x': ['n'], 'z': ['n']}", N),
     "structure-mismatch",
     NULL},
    {DYNSHAPE_TARGET_TORCH_TENSORRT,
     false,
     {"Relu", "b", "b", "m", "", ELEMENT_BOOL},
     SPEC("{'x': ['n'], 'm': null}", N),
     "",
     "shape=(),\n        dtype=torch.bool,"},
    {DYNSHAPE_TARGET_TORCH_TENSORRT,
     false,
     {"Relu", "b", "b", "m", "", ELEMENT_STRING},
     SPEC("{'x': ['n'], 'm': null}", N),
     "cannot-emit",
     NULL},

    {TRITON,
     false,
     {"Relu", "b,3", "b,3", "m", "b", ELEMENT_BFLOAT16},
     SPEC("{'x': ['n', 3], 'm': null}", N),
     "",
     "TYPE_BF16\n    dims: [ 1 ]\n    reshape: { shape: [ ] }\n"},
    {TRITON,
     false,
     {.op = "Relu", .x = "b,3", .y = "b,3"},
     SPEC("{'x': ['_DimHint.DYNAMIC(max=6)', 3]}", ""),
     "",
     "max_batch_size: 6\n"},
    {TRITON,
     false,
     {.op = "Relu", .x = "b,3", .y = "b,3"},
     SPEC("{'x': ['n', 3]}", DIM("n", 2, 8, "")),
     LOSSY,
     "max_batch_size: 8\n"},
    {TRITON,
     false,
     {.op = "Relu", .x = "b,3", .y = "b,3"},
     SPEC("{'x': ['n', 3]}", DIM("n", 0, null, "")),
     LOSSY,
     UNBATCHED},
    {TRITON,
     false,
     {"Relu", "b,3", "b,3", "m", "c", F32},
     SPEC("{'x': ['n', 3], 'm': null}", N),
     LOSSY " " LOSSY,
     UNBATCHED},
    {TRITON,
     false,
     {"Relu", "b,3", "b,3", "m", "", ELEMENT_INT64},
     SPEC("{'x': ['n', 3], 'm': []}", N),
     LOSSY " " LOSSY,
     "TYPE_INT64\n    dims: [ 1 ]\n  }"},
    {TRITON,
     false,
     {.op = "Relu", .x = "b,c", .y = "b,c"},
     SPEC("{'x': ['n', 'n']}", N),
     LOSSY " " LOSSY " " LOSSY,
     UNBATCHED},
    {TRITON,
     false,
     {.op = "Transpose", .x = "b,3", .y = "3,b"},
     SPEC("{'x': ['n', 3]}", N),
     LOSSY " " LOSSY,
     "dims: [ 3, -1 ]"},
    {TRITON,
     false,
     {.op = "Relu", .x = "b,c", .y = "b,c"},
     SPEC("{'x': ['n', 5]}", N),
     "",
     "dims: [ 5 ]\n  }\n]\noutput [\n  {\n    name: \"y\"\n    data_type: TYPE_FP32\n    dims: [ "
     "-1 ]"},
    {TRITON,
     false,
     {.op = "Relu", .x = "b,0", .y = "b,0"},
     SPEC("{'x': ['n', 0]}", N),
     "cannot-emit cannot-emit",
     NULL},
    {TRITON,
     false,
     {"Relu", "b", "b", "m", "b", ELEMENT_COMPLEX64},
     SPEC("[['n'], ['n']]", N),
     "cannot-emit",
     NULL},
    {TRITON,
     false,
     {"Relu", "b", "b", "a\"\\\n\xC3\xA9", "b", F32},
     SPEC("[['n'], ['n']]", N),
     "",
     "name: \"a\\\"\\\\\\012\\303\\251\"\n"},

    /* The layers outrank what is declared, in both directions. */
    {TRITON,
     true,
     {.op = "Relu", .x = "b,3", .y = "b,open"},
     SPEC("{'x': ['n', 3]}", N),
     "doubtful-output",
     "dims: [ -1 ]"},
    {TRITON,
     true,
     {.op = "Relu", .x = "b,3", .y = "other,3"},
     SPEC("{'x': ['n', 3]}", N),
     "",
     "max_batch_size: 8\n"},
    {TRITON,
     true,
     {.op = "Relu", .x = "b,3"},
     SPEC("{'x': ['n', 3]}", N),
     "",
     "max_batch_size: 8\n"},
    {TRITON,
     true,
     {.op = "Transpose", .x = "b,c", .y = "b,c"},
     SPEC("{'x': ['n', 3]}", N),
     LOSSY " " LOSSY,
     UNBATCHED}};

static void write_model(char *path, const struct tiny_model *model) {
    const struct buffer bytes = onnx_model(
        17, FIELDS(onnx_input("x", F32, model->x),
                   model->other ? onnx_input(model->other, model->other_type, model->other_shape)
                                : NO_FIELDS,
                   onnx_node(model->op, "x", "y", NO_FIELDS), onnx_output("y", F32, model->y)));
    const int descriptor = mkstemp(path);
    assert_true(descriptor >= 0);
    assert_int_equal(write(descriptor, bytes.bytes, bytes.length), bytes.length);
    close(descriptor);
    free(bytes.bytes);
}

static dynshape_status emit_subject(const struct subject *subject, struct results *results) {
    const dynshape_emit_options options = {.size = sizeof options, .model_path = subject->text};
    return dynshape_emit(subject->spec, (dynshape_target)subject->flags, &options,
                         results->findings, &results->text);
}

static void check_example(const struct example *example) {
    char path[] = "/tmp/dynshape-emit-XXXXXX";
    write_model(path, &example->model);
    dynshape_spec *spec = spec_or_fail(example->spec);
    const struct subject subject = {
        .label = example->spec, .text = path, .spec = spec, .flags = example->target};
    struct results results = {.findings = findings_or_fail()};
    const dynshape_status status = emit_subject(&subject, &results);
    assert_rules(results.findings, example->rules, example->spec);
    assert_int_equal(status, example->part ? DYNSHAPE_OK : DYNSHAPE_INVALID);
    REQUIRE(!example->part || strstr(results.text, example->part), "%s gives %s", example->spec,
            results.text);
    assert_int_equal(fail_in_turn(emit_subject, subject), status);
    unlink(path);
    dynshape_free(results.text);
    dynshape_findings_free(results.findings);
    dynshape_spec_free(spec);
}

static void check_examples(bool needs_proof) {
    if (needs_proof ? !can_verify(".onnx") : !can_read_models(".onnx")) {
        skip();
    }
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        if (examples[i].needs_proof == needs_proof) {
            check_example(&examples[i]);
        }
    }
}

static void declarations_give_names_sizes_and_batches(void **state) {
    (void)state;
    check_examples(false);
}

static void proved_shapes_decide_the_batch(void **state) {
    (void)state;
    check_examples(true);
}

static void triton_needs_a_model_that_can_be_read(void **state) {
    (void)state;
    dynshape_spec *spec = spec_or_fail(SPEC("{'x': ['n']}", N));
    const dynshape_emit_options options = {.size = sizeof options, .model_path = "no/such.onnx"};
    char *text = NULL;
    assert_int_equal(dynshape_emit(spec, TRITON, NULL, NULL, &text), DYNSHAPE_INVALID);
    assert_int_equal(dynshape_emit(spec, TRITON, &options, NULL, &text), DYNSHAPE_IO_ERROR);
    assert_null(text);
    dynshape_spec_free(spec);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(declarations_give_names_sizes_and_batches),
                                       cmocka_unit_test(proved_shapes_decide_the_batch),
                                       cmocka_unit_test(triton_needs_a_model_that_can_be_read)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
