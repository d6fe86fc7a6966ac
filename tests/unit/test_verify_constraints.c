/* Proofs under a spec's values and constraints. */
#include "base/buffer.h"
#include "support/onnx_text.h"
#include "support/onnx_writer.h"
#include "support/prng.h"
#include "support/specs.h"
#include "support/tiny_models.h"
#include "support/unit.h"

#include <inttypes.h>
#include <unistd.h>

/* Reads a row of a table for each element of x, so it needs b*s <= rows. */
#define READS_ROWS(rows) "x = [b, s]; Gather(@[" #rows ", 4], Range(0, Size(x), 1))"

static dynshape_model *model_of(const char *graph) {
    char path[] = TINY_MODEL_PATH;
    struct buffer inputs = {0};
    const struct buffer bytes = onnx_model(19, onnx_graph_from_text(&graph, &inputs));
    dynshape_model *model = NULL;
    write_temporary(path, bytes.bytes, bytes.length);
    assert_int_equal(dynshape_model_open(path, NULL, NULL, &model), DYNSHAPE_OK);
    assert_int_equal(unlink(path), 0);
    free(inputs.bytes);
    free(bytes.bytes);
    return model;
}

/* A counterexample must fit the spec. */
static void assert_verdict(dynshape_model *model, const char *dims, const char *constraint,
                           bool holds) {
    struct buffer json = {0};
    buffer_format(&json,
                  "{'dynamic_shapes': {'x': ['b', 's']}, 'dims': {%s}, 'constraints': ['%s']}",
                  dims, constraint);
    dynshape_spec *spec = spec_or_fail(json.bytes);
    dynshape_proof *proof = NULL;
    dynshape_verify(model, spec, NULL, NULL, &proof);
    REQUIRE(proof && proof->verdict == (holds ? DYNSHAPE_PROOF_HOLDS : DYNSHAPE_PROOF_FAILS),
            "%s\n%s", json.bytes, proof ? proof->summary : "");
    if (!holds) {
        dynshape_inputs *inputs = inputs_or_fail(proof->counterexample);
        assert_int_equal(dynshape_check(spec, inputs, 0, NULL, NULL), DYNSHAPE_OK);
        dynshape_inputs_free(inputs);
    }
    dynshape_proof_free(proof);
    dynshape_spec_free(spec);
    buffer_free(&json);
}

static void a_budget_proves_a_model_that_needs_just_that(void **state) {
    (void)state;
    static const char *const dims[] = {DIM("b", 1, 4096, "") "," DIM("s", 1, 4096, ""),
                                       DIM("b", 1, null, "") "," DIM("s", 1, null, ""),
                                       DIM("b", 0, 4096, "") "," DIM("s", 0, 4096, "")};
    dynshape_model *model = model_of(READS_ROWS(8192));
    for (size_t i = 0; i < COUNT_OF(dims); i++) {
        assert_verdict(model, dims[i], "b*s <= 8192", true);
        assert_verdict(model, dims[i], "b*s <= 8193", false);
        assert_verdict(model, dims[i], "2*b*s + s <= 16384", true);
        assert_verdict(model, dims[i], "b + s <= 181", true);
        assert_verdict(model, dims[i], "b + s <= 182", false);
    }
    dynshape_model_free(model);
}

static void verdicts_agree_with_enumeration(void **state) {
    (void)state;
    dynshape_model *model = model_of(READS_ROWS(40));
    size_t held = 0;
    enum { SEEDS = 200 };
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct prng prng = {seed};
        const int64_t p = prng_between(&prng, 0, 1);
        const int64_t q = prng_between(&prng, 1, 6);
        const int64_t bound = prng_between(&prng, 8, 70);
        struct buffer dims = {0};
        struct buffer constraint = {0};
        buffer_format(&constraint, "%" PRId64 "*b*s + %" PRId64 "*b + s <= %" PRId64, p, q, bound);
        buffer_string(&dims,
                      DIM("b", 1, 9, "") ", 's': {'min': 1, 'max': 30, 'derived': [], 'values': [");
        bool holds = true;
        for (int64_t s = 1; s <= 30; s++) {
            if (s == 1 || s == 30 || prng_one_in(&prng, 2 + seed % 8)) {
                buffer_format(&dims, "%" PRId64 "%s", s, s < 30 ? ", " : "]}");
                for (int64_t b = 1; b <= 9; b++) {
                    holds &= p * b * s + q * b + s > bound || b * s <= 40;
                }
            }
        }
        assert_verdict(model, dims.bytes, constraint.bytes, holds);
        held += holds;
        buffer_free(&dims);
        buffer_free(&constraint);
    }
    assert_in_range(held, SEEDS / 5, SEEDS - SEEDS / 5);
    dynshape_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_budget_proves_a_model_that_needs_just_that),
        cmocka_unit_test(verdicts_agree_with_enumeration),
    };
    return cmocka_run_group_tests_name("verify_constraints", tests, NULL, NULL);
}
