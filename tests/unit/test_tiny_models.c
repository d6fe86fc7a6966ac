/* Importing hand-written models: which guards of a .pt2 are proved, and odd parts of an .onnx. */
#include "support/specs.h"
#include "support/tiny_models.h"
#include "support/unit.h"

#include <unistd.h>

#define LOSSY "lossy-conversion"

/* Frees the model, and skips the test if this build cannot read it. */
static struct outcome import(struct buffer model) {
    struct outcome outcome = {.findings = findings_or_fail()};
    char path[] = TINY_MODEL_PATH;
    write_temporary(path, model.bytes, model.length);
    free(model.bytes);
    outcome.status = dynshape_import(path, NULL, outcome.findings, &outcome.spec);
    assert_int_equal(unlink(path), 0);
    if (outcome.status == DYNSHAPE_UNSUPPORTED) {
        outcome_free(&outcome);
        skip();
    }
    return outcome;
}

static void assert_guards_draw(const char *const *guards, size_t count, const char *rules) {
    for (size_t i = 0; i < count; i++) {
        struct outcome outcome = import(tiny_pt2(guards[i]));
        assert_outcome(&outcome, rules, guards[i]);
        outcome_free(&outcome);
    }
}

/* In these two, s0 is in 3..4 and s1 in 3..9, and x has the sizes 2*s0 and s1. */
static void guards_that_always_hold_draw_nothing(void **state) {
    (void)state;
    static const char *const guards[] = {"L['x'].size()[0] % 2 == 0",
                                         "L['x'].size()[0] // 2 == s0",
                                         "(2*s0 + 1) // 2 == s0",
                                         "-s1 // 2 >= -5",
                                         "s1 % 4 < 4",
                                         "s1 // s0 >= 0 and s1 % s0 >= 0",
                                         "s0*s1 == s1*s0",
                                         "s0*s1 <= 36 and s0*3 >= 6",
                                         "min(s0, 4) == s0",
                                         "min(s0, s1) <= 4",
                                         "max(s0, s1, 1) >= 3",
                                         "not s1 == 1",
                                         "False or s1 > 2",
                                         "True",
                                         "u0 > 5",
                                         "u0 <= u1",
                                         "u0 > 5 or s0 > 2"};
    assert_guards_draw(guards, COUNT_OF(guards), "");
}

static void other_guards_are_reported_as_lost(void **state) {
    (void)state;
    static const char *const guards[] = {"L['x'].size()[0] % 4 == 0",
                                         "s1 // 2 == s0",
                                         "-s1 // 2 >= -4",
                                         "s1 % 4 < 3",
                                         "s0*s1 < 36",
                                         "min(s0, s1) == s0",
                                         "max(s0, s1) > 3",
                                         "s1 > 2 and s0 > 3",
                                         "s1 > 3 or False",
                                         "not s1 == 3",
                                         "u0 == s1",
                                         "u0 <= L['x'].size()[0]",
                                         "s1 * 9223372036854775807 * 2 < 0",
                                         "L['x'].size()[2] > 0",
                                         "L['x'].stride()[0] > 0",
                                         "L['y'].size()[0] > 0",
                                         "(s1 > 0",
                                         "s1 > 0 ?"};
    assert_guards_draw(guards, COUNT_OF(guards), LOSSY);
}

#define ONNX_SPEC(min, max)                                                                        \
    SPEC("{'x': ['s0', '_DimHint.DYNAMIC'], 'shapeless': null, 'sequence': null}",                 \
         DIM("s0", min, max, ""))

static void stored_ranges_of_onnx(void **state) {
    (void)state;
    /* The first warning is for the sequence. */
    static const char *const cases[][3] = {
        {"{}", LOSSY, ONNX_SPEC(0, null)},
        {"{s0: VR[3, int_oo]}", LOSSY, ONNX_SPEC(3, null)},
        {"{s0: VR[-int_oo, 8], u0: VR[-5, -1]}", LOSSY, ONNX_SPEC(0, 8)},
        {"{s0: VR[8, 3]}", LOSSY " " LOSSY, ONNX_SPEC(0, null)},
        {"none", LOSSY " " LOSSY, ONNX_SPEC(0, null)}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome = import(tiny_onnx(cases[i][0]));
        assert_outcome(&outcome, cases[i][1], cases[i][0]);
        assert_spec_is(outcome.spec, cases[i][2]);
        outcome_free(&outcome);
    }
}

/* The last 4 bytes of the .onnx follow its graph, so it is whole without them. */
static void truncated_models_are_refused(void **state) {
    (void)state;
    struct buffer (*const makers[])(const char *) = {tiny_onnx, tiny_pt2};
    for (size_t i = 0; i < COUNT_OF(makers); i++) {
        struct buffer whole = makers[i]("{}");
        free(whole.bytes);
        for (size_t length = 4; length + 4 < whole.length; length += 7) {
            struct buffer part = makers[i]("{}");
            part.length = length;
            struct outcome outcome = import(part);
            assert_outcome(&outcome, "bad-model", "a truncated model");
            outcome_free(&outcome);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(guards_that_always_hold_draw_nothing),
                                       cmocka_unit_test(other_guards_are_reported_as_lost),
                                       cmocka_unit_test(stored_ranges_of_onnx),
                                       cmocka_unit_test(truncated_models_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
