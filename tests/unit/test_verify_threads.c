/* Threads that share one spec and one set of rules, each with its own model and a stack of 1 MiB.
 */
#include "support/specs.h"
#include "support/unit.h"

#include <pthread.h>

enum { THREADS = 4, STACK_BYTES = 1 << 20 };

struct work {
    const dynshape_spec *spec;
    const dynshape_ops *ops;
    char *results[3]; /* the counterexample, the inferred spec and the drawing */
};

static void *verify_infer_and_draw(void *context) {
    struct work *work = context;
    const dynshape_verify_options verify = {.size = sizeof verify, .ops = work->ops};
    const dynshape_infer_options infer = {.size = sizeof infer, .verify = &verify};
    const dynshape_draw_options draw = {.size = sizeof draw, .verify = &verify};
    dynshape_findings *findings = NULL;
    dynshape_model *model = NULL;
    dynshape_proof *proof = NULL;
    dynshape_spec *inferred = NULL;
    dynshape_findings_new(&findings);
    dynshape_model_open("examples/unet.onnx", NULL, findings, &model);
    dynshape_verify(model, work->spec, &verify, findings, &proof);
    dynshape_infer(model, work->spec, &infer, findings, &inferred, NULL, NULL);
    work->results[0] = proof && proof->counterexample ? strdup(proof->counterexample) : NULL;
    dynshape_spec_dump(inferred, &work->results[1]);
    dynshape_draw(model, work->spec, DYNSHAPE_DRAW_DOT, &draw, findings, &work->results[2], NULL);
    dynshape_spec_free(inferred);
    dynshape_proof_free(proof);
    dynshape_model_free(model);
    dynshape_findings_free(findings);
    return NULL;
}

static void threads_agree(void **state) {
    (void)state;
    static const char rules[] =
        "{\"acme::Same\": {\"inputs\": {\"x\": [\"n\", \"c\", \"h\", \"w\"]},"
        " \"outputs\": {\"y\": [\"n\", \"c\", \"h\", \"w\"]}}}";
    dynshape_ops *ops = NULL;
    assert_int_equal(dynshape_ops_load(rules, strlen(rules), NULL, NULL, &ops), DYNSHAPE_OK);
    dynshape_spec *spec = spec_or_fail(SPEC("[[1, 3, 'n', 8]]", DIM("n", 8, 100000, "")));
    struct work works[THREADS];
    pthread_t threads[THREADS];
    pthread_attr_t attributes;
    assert_int_equal(pthread_attr_init(&attributes), 0);
    assert_int_equal(pthread_attr_setstacksize(&attributes, STACK_BYTES), 0);
    for (size_t i = 0; i < THREADS; i++) {
        works[i] = (struct work){.spec = spec, .ops = ops};
        assert_int_equal(pthread_create(&threads[i], &attributes, verify_infer_and_draw, &works[i]),
                         0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    }
    for (size_t i = THREADS; i-- > 0;) {
        for (size_t j = 0; j < COUNT_OF(works[i].results); j++) {
            assert_non_null(works[i].results[j]);
            assert_string_equal(works[i].results[j], works[0].results[j]);
            free(works[i].results[j]);
        }
    }
    pthread_attr_destroy(&attributes);
    dynshape_spec_free(spec);
    dynshape_ops_free(ops);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(threads_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
