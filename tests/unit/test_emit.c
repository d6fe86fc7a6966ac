#include "base/buffer.h"
#include "support/allocations.h"
#include "support/random_spec.h"
#include "support/small_spec.h"
#include "support/specs.h"
#include "support/unit.h"

#include <dynshape/emit.h>

#define N DIM("n", 1, 9, "")
#define TWO_N DIM("n", 1, 9, "'2*n'")
#define LOSSY "lossy-conversion"
#define DOUBT "doubtful-output"
#define TORCH DYNSHAPE_TARGET_TORCH
#define PYTHON DYNSHAPE_TARGET_PYTHON
#define TRTEXEC DYNSHAPE_TARGET_TRTEXEC
#define ONNXRUNTIME DYNSHAPE_TARGET_ONNXRUNTIME
#define OPENVINO DYNSHAPE_TARGET_OPENVINO
#define AXES DYNSHAPE_TARGET_DYNAMIC_AXES
#define DECODER                                                                                    \
    SPEC_WITH_SUMS("{'a': ['2*n', 'N'], 'b': [['2*n', 'N + n'], ['n', 'N + n']], 'c': null}",      \
                   TWO_N "," DIM("N", 0, 5, ""), "'N + n'")

static const struct example {
    dynshape_target target;
    const char *spec;
    const char *inputs;
    const char *rules;
    const char *part; /* of the text; NULL if there is none */
} examples[] = {
    {TRTEXEC, SPEC("{'x': ['n'], 's': [], 'm': null, 'l': [null]}", N), NULL, "",
     "--minShapes=x:1,s:scalar --optShapes=x:5,s:scalar --maxShapes=x:9,s:scalar\n"},
    {ONNXRUNTIME, SPEC("{'s': [], 'x': ['n']}", N), NULL, "", "opt_shapes\": \"x:5\","},
    {TRTEXEC, SPEC("[['n', null], null]", N), "{'x': [2, 7], 'y': {'k': [[4], 0]}}",
     "matched-by-position", "--optShapes=x:2x7,y_k_0:4 "},
    {TRTEXEC, SPEC("{'x': ['n'], 'y': [3]}", N), "{'y': [3], 'x': [2]}", "", "=x:2,y:3 "},
    {TRTEXEC, SPEC("{'x': ['n']}", N), "{'x': [10]}", "out-of-range", NULL},
    {TRTEXEC, SPEC("[['n'], ['n']]", N), NULL, "cannot-emit", NULL},
    {TRTEXEC, SPEC("{'x': ['n', null, null]}", N), NULL, "cannot-emit", NULL},
    {TRTEXEC, SPEC("{'x': ['n'], 'y': ['_DimHint.STATIC']}", N), NULL, "", "=x:9\n"},
    {TRTEXEC, SPEC("{'x': ['_DimHint.AUTO']}", ""), "{'x': [2]}", "cannot-emit", NULL},
    {TRTEXEC, SPEC("{'x': ['_DimHint.AUTO(min=2, max=6)']}", ""), NULL, "", "--optShapes=x:4 "},
    {TRTEXEC, SPEC("{'x': ['n', 'n']}", DIM("n", 1, null, "")), NULL, "cannot-emit", NULL},
    {TRTEXEC, SPEC("{'x': ['n']}", DIM("n", 2147483645, 2147483647, "")), NULL, "",
     "--optShapes=x:2147483646 "},
    {TRTEXEC, SPEC("{'x': ['2*n', '2*n']}", DIM("n", 1, 1073741824, "'2*n'")), NULL, "cannot-emit",
     NULL},
    {TRTEXEC, SPEC("{'x': ['n', null]}", N), "{'x': [1, 2147483648]}", "cannot-emit", NULL},
    {TRTEXEC, SPEC("{'x': ['n', 1, 1, 1, 1, 1, 1, 1]}", N), NULL, "", "=x:9x1x1x1x1x1x1x1\n"},
    {TRTEXEC, SPEC("{'x': ['n', 1, 1, 1, 1, 1, 1, 1, 1]}", N), NULL, "cannot-emit", NULL},
    {TRTEXEC, SPEC("{'x': ['_DimHint.AUTO', '_DimHint.AUTO']}", ""), NULL, "cannot-emit", NULL},
    {TRTEXEC, SPEC("{'x': ['n', null], 'y': ['n', null]}", N), NULL, "cannot-emit", NULL},
    {TRTEXEC, SPEC("{'x': [1, 3]}", ""), NULL, DOUBT, "--minShapes=x:1x3 "},
    {TRTEXEC, SPEC("{'x*': ['n']}", N), NULL, DOUBT, "x*:1"},
    {TRTEXEC, SPEC("{'x': {'RGB': ['n'], 'a.b': [1]}}", N), NULL, DOUBT, "x_RGB:1,x_a.b:1"},
    {TRTEXEC, SPEC("{'Past.0': ['n']}", N), NULL, "", "Past.0:1"},
    {TRTEXEC, SPEC("{'x': ['n'], 'k': '_DimHint.DYNAMIC'}", N), NULL, LOSSY, "=x:9\n"},
    {ONNXRUNTIME, SPEC("{'x': ['n'], 'k': '_DimHint.AUTO'}", N), NULL, LOSSY, "\"x:9\""},
    {AXES, SPEC("{'j': '_DimHint.AUTO', 'k': '_DimHint.DYNAMIC'}", ""), NULL, LOSSY, "{}\n"},
    {OPENVINO, SPEC("{'x': ['n'], 'k': '_DimHint.STATIC'}", N), NULL, "", "x[1..9]\n"},
    {OPENVINO, SPEC("{'a': [2, null], 'x': ['n'], 'b': ['_DimHint.STATIC']}", N), NULL, "",
     "a,x[1..9],b\n"},
    {OPENVINO, SPEC("{'x': ['n'], 'b': [null], 'c': null}", N), NULL, LOSSY, "x[1..9]\n"},
    {OPENVINO, SPEC("{'x': ['n'], 'b': [null], 'c': null}", N), "{'x': [1], 'b': [4], 'c': null}",
     "", "x[1..9],b[4]\n"},
    {OPENVINO, SPEC("{'a->b': ['n']}", N), NULL, "cannot-emit", NULL},
    {OPENVINO, SPEC("{'x': ['n'], 'a,b': ['_DimHint.STATIC']}", N), NULL, "cannot-emit", NULL},
    {OPENVINO, SPEC("{'a-b>': ['n']}", N), NULL, "", "a-b>[1..9]"},
    {PYTHON, SPEC("[['n', 'n - 1']]", DIM("n", 1, null, "'n - 1'")), NULL, "",
     "min=1, max=9223372036854775806)"},
    {PYTHON, SPEC("[['n', 'n + 1']]", DIM("n", 1, null, "'n + 1'")), NULL, "", "min=1)"},
    {TRTEXEC, SPEC("null", ""), NULL, "cannot-emit", NULL},
    {TRTEXEC, SPEC("null", ""), "{'x': [2]}", DOUBT, "--minShapes=x:2 "},
    {TRTEXEC, SPEC("{'x:0': ['n']}", N), NULL, "", "--minShapes=\"'x:0':1\" "},
    {TRTEXEC, SPEC("{'a,b': ['n'], 'a\\nb': [1]}", N), NULL, "cannot-emit", NULL},
    {ONNXRUNTIME, SPEC("{'x:0': ['n']}", N), NULL, "cannot-emit", NULL},
    {ONNXRUNTIME, SPEC("{'x': [2147483648]}", ""), NULL, "cannot-emit", NULL},
    {OPENVINO, SPEC("{'x[0]': ['n']}", N), NULL, "cannot-emit", NULL},
    {OPENVINO, SPEC("{'x': ['_DimHint.AUTO', 'n'], 's': []}", N), NULL, "", "x[?,1..9],s[]\n"},
    {OPENVINO, SPEC("{'k': '_DimHint.DYNAMIC(max=4)', 'x': ['n']}", N), NULL, LOSSY, "k,x[1..9]"},
    {OPENVINO, SPEC("{'k': ['_DimHint.DYNAMIC(max=4)'], 'x': ['n']}", N), "{'k': [null], 'x': [1]}",
     LOSSY, "k_0,x[1..9]"},
    {OPENVINO, DECODER, NULL, LOSSY " " LOSSY " " LOSSY " " LOSSY, "b_1[1..9,1..14]"},
    {AXES, DECODER, NULL, LOSSY " " LOSSY " " LOSSY " " LOSSY " " LOSSY, "\"1\": \"N + n\"}"},
    {AXES, SPEC("{'x': ['n', 'n']}", DIM("n", 0, null, "")), NULL, "", "\"1\": \"n\""},
    {AXES, SPEC("{'x': ['_DimHint.AUTO', 'x_axis0']}", DIM("x_axis0", 0, null, "")), NULL, "",
     "\"0\": \"x_axis0_\""},
    {AXES, SPEC("{'x': [[1]], 'x_0': [1], '': [1]}", ""), NULL, "cannot-emit cannot-emit", NULL},
    {AXES, SPEC("null", ""), NULL, "", "{}\n"},
    {TORCH, DECODER, NULL, LOSSY, "[\"2*n\", \"N_\"]"},
    {TORCH, SPEC("[['N', 'N_']]", DIM("N", 1, 2, "") "," DIM("N_", 1, 2, "")), NULL, "",
     "[\"N_1\", \"N_\"]"},
    {TORCH, SPEC("[['2*n + 1']]", DIM("n", 1, null, "'2*n + 1'")), NULL, "", "4611686018427387902"},
    {TORCH, SPEC("[['n + 1']]", DIM("n", 9223372036854775805, null, "'n + 1'")), NULL,
     "cannot-emit", NULL},
    {PYTHON, DECODER, NULL, LOSSY, "[2*n, Dim.DYNAMIC]"},
    {PYTHON, SPEC("{'a\\u0000\\\\': '_DimHint.AUTO(max=4)'}", ""), NULL, "",
     "\"a\\u0000\\\\\": Dim.AUTO(max=4),"},
};

static void examples_give_their_text_and_findings(void **state) {
    (void)state;
    for (const struct example *row = examples; row < examples + COUNT_OF(examples); row++) {
        dynshape_spec *spec = spec_or_fail(row->spec);
        dynshape_inputs *inputs = row->inputs ? inputs_or_fail(row->inputs) : NULL;
        const dynshape_emit_options options = {.size = sizeof options, .example = inputs};
        dynshape_findings *findings = findings_or_fail();
        char *text = NULL;
        const dynshape_status status = dynshape_emit(spec, row->target, &options, findings, &text);
        assert_rules(findings, row->rules, row->spec);
        assert_int_equal(status, row->part ? DYNSHAPE_OK : DYNSHAPE_INVALID);
        REQUIRE(row->part ? text && strstr(text, row->part) : !text, "%s gave %s", row->spec,
                text ? text : "nothing");
        dynshape_free(text);
        dynshape_findings_free(findings);
        dynshape_inputs_free(inputs);
        dynshape_spec_free(spec);
    }
}

static void running_out_of_memory_is_reported(void **state) {
    (void)state;
    for (const struct example *row = examples; row < examples + COUNT_OF(examples); row++) {
        dynshape_spec *spec = spec_or_fail(row->spec);
        dynshape_inputs *inputs = row->inputs ? inputs_or_fail(row->inputs) : NULL;
        const dynshape_emit_options options = {.size = sizeof options, .example = inputs};
        bool has_failed = true;
        for (size_t failing = 1; has_failed; failing++) {
            dynshape_findings *findings = findings_or_fail();
            char *text = NULL;
            watch_allocations(failing);
            const dynshape_status status =
                dynshape_emit(spec, row->target, &options, findings, &text);
            has_failed = stop_watching_allocations().attempts >= failing;
            REQUIRE(has_failed == (status == DYNSHAPE_NO_MEMORY), "allocation %zu of %s", failing,
                    row->spec);
            dynshape_free(text);
            dynshape_findings_free(findings);
        }
        dynshape_inputs_free(inputs);
        dynshape_spec_free(spec);
    }
}

/* Turns "=a:1x2,b:3x4" into inputs by position and checks them. Returns what follows. */
static const char *assert_point_fits(const dynshape_spec *spec, const char *point) {
    struct buffer json = {0};
    buffer_string(&json, "[");
    for (; *point != ' ' && *point != '\n'; point++) {
        if (*point == '=' || *point == ',') {
            buffer_format(&json, *point == '=' ? "[" : "], [");
            point += strcspn(point, ":");
        } else {
            buffer_format(&json, "%c", *point == 'x' ? ',' : *point);
        }
    }
    buffer_string(&json, "]]");
    dynshape_inputs *inputs = inputs_or_fail(json.bytes);
    REQUIRE(dynshape_check(spec, inputs, 0, NULL, NULL) == DYNSHAPE_OK, "%s", json.bytes);
    dynshape_inputs_free(inputs);
    buffer_free(&json);
    return point;
}

static void every_point_of_a_profile_passes_check(void **state) {
    (void)state;
    struct prng prng = {5};
    size_t checked = 0;
    for (int i = 0; i < 2000; i++) {
        const struct small_spec small = random_small_spec(&prng, i % 2 ? INT32_MAX / 64 : 0);
        dynshape_spec *spec = build_small_spec(&small);
        if (!spec) {
            continue;
        }
        const dynshape_range range = dynshape_dim_range(spec, 0);
        const dynshape_opt_size opt = {dynshape_dim_name(spec, 0),
                                       prng_between(&prng, range.min, range.max)};
        const dynshape_emit_options options = {.size = sizeof options,
                                               .opt_sizes = &opt,
                                               .opt_size_count = opt.dim && i % 3,
                                               .names = (const char *const[]){"a", "b"},
                                               .name_count = 2};
        char *text = NULL;
        assert_int_equal(dynshape_emit(spec, TRTEXEC, &options, NULL, &text), DYNSHAPE_OK);
        for (const char *point = text; (point = strchr(point, '=')); checked++) {
            point = assert_point_fits(spec, point);
        }
        dynshape_free(text);
        dynshape_spec_free(spec);
    }
    assert_true(checked >= 3000);
}

static void torch_output_draws_no_warning_and_is_stable(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 500; seed++) {
        char *json = random_spec_json(seed, (struct random_spec_options){0});
        dynshape_spec *spec = spec_or_fail(json);
        char *text = NULL;
        char *again = NULL;
        REQUIRE(dynshape_emit(spec, TORCH, NULL, NULL, &text) == DYNSHAPE_OK, "%s", json);
        struct outcome outcome = outcome_of_bytes(text, strlen(text));
        assert_outcome(&outcome, "", json);
        assert_int_equal(dynshape_emit(outcome.spec, TORCH, NULL, NULL, &again), DYNSHAPE_OK);
        assert_string_equal(again, text);
        outcome_free(&outcome);
        dynshape_free(again);
        dynshape_free(text);
        dynshape_spec_free(spec);
        free(json);
    }
}

static void misuse_is_refused(void **state) {
    (void)state;
    dynshape_spec *spec = spec_or_fail(SPEC("null", ""));
    const size_t size = sizeof(dynshape_emit_options);
    const dynshape_emit_options faulty[] = {
        {.size = 0},
        {.size = size, .name_count = 1},
        {.size = size, .opt_size_count = 1},
        {.size = size, .names = (const char *const[]){NULL}, .name_count = 1},
        {.size = size, .opt_sizes = &(dynshape_opt_size){NULL, 1}, .opt_size_count = 1}};
    char *text = NULL;
    for (size_t i = 0; i < COUNT_OF(faulty); i++) {
        assert_int_equal(dynshape_emit(spec, TORCH, &faulty[i], NULL, &text), DYNSHAPE_MISUSE);
    }
    assert_int_equal(dynshape_emit(NULL, TORCH, NULL, NULL, &text), DYNSHAPE_MISUSE);
    assert_int_equal(dynshape_emit(spec, TORCH, NULL, NULL, NULL), DYNSHAPE_MISUSE);
    dynshape_spec_free(spec);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(examples_give_their_text_and_findings),
        cmocka_unit_test(running_out_of_memory_is_reported),
        cmocka_unit_test(every_point_of_a_profile_passes_check),
        cmocka_unit_test(torch_output_draws_no_warning_and_is_stable),
        cmocka_unit_test(misuse_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
