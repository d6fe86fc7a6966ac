/* What holds for every spec, tried on random ones and on very large ones. */
#include "base/buffer.h"
#include "support/prng.h"
#include "support/random_spec.h"
#include "support/specs.h"
#include "support/unit.h"

enum { SEEDS = 500 };

static char *varied_spec_json(uint64_t seed) {
    return random_spec_json(seed, (struct random_spec_options){.small_ranges = seed % 3 == 0,
                                                               .no_hints = seed % 5 == 0,
                                                               .no_sums = seed % 7 == 0,
                                                               .outputs = seed % 2 == 0,
                                                               .constraints = seed % 4 < 2,
                                                               .spelling = seed});
}

static void assert_same_axis(const dynshape_axis *left, const dynshape_axis *right) {
    assert_int_equal(dynshape_axis_kind_of(left), dynshape_axis_kind_of(right));
    assert_int_equal(dynshape_axis_constant(left), dynshape_axis_constant(right));
    if (dynshape_axis_text(left)) {
        assert_string_equal(dynshape_axis_text(left), dynshape_axis_text(right));
    }
}

static void assert_same_tree(const dynshape_node *left, const dynshape_node *right) {
    assert_int_equal(dynshape_node_kind_of(left), dynshape_node_kind_of(right));
    assert_int_equal(dynshape_node_child_count(left), dynshape_node_child_count(right));
    assert_int_equal(dynshape_node_axis_count(left), dynshape_node_axis_count(right));
    if (dynshape_node_name(left)) {
        assert_string_equal(dynshape_node_name(left), dynshape_node_name(right));
    }
    for (size_t i = 0; i < dynshape_node_child_count(left); i++) {
        assert_same_tree(dynshape_node_child(left, i), dynshape_node_child(right, i));
    }
    for (size_t i = 0; i < dynshape_node_axis_count(left); i++) {
        assert_same_axis(dynshape_node_axis(left, i), dynshape_node_axis(right, i));
    }
}

/* Compares through the getters too, since equal dumps would hide what dumping loses. */
static void assert_round_trip(const dynshape_spec *spec) {
    char *json = dump_or_fail(spec);
    struct outcome again = outcome_of_bytes(json, strlen(json));
    REQUIRE(again.spec, "this dump does not load:\n%.2000s", json);
    assert_same_tree(dynshape_spec_tree(spec), dynshape_spec_tree(again.spec));
    if (dynshape_spec_outputs(spec)) {
        assert_same_tree(dynshape_spec_outputs(spec), dynshape_spec_outputs(again.spec));
    }
    assert_int_equal(dynshape_dim_count(spec), dynshape_dim_count(again.spec));
    for (size_t i = 0; i < dynshape_dim_count(spec); i++) {
        assert_string_equal(dynshape_dim_name(spec, i), dynshape_dim_name(again.spec, i));
        assert_int_equal(dynshape_dim_range(spec, i).min, dynshape_dim_range(again.spec, i).min);
        assert_int_equal(dynshape_dim_range(spec, i).max, dynshape_dim_range(again.spec, i).max);
    }
    char *second_json = dump_or_fail(again.spec);
    assert_string_equal(second_json, json);
    dynshape_free(second_json);
    outcome_free(&again);
    dynshape_free(json);
}

static void a_dump_loads_as_the_same_spec_and_dumps_as_the_same_text(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        char *json = varied_spec_json(seed);
        dynshape_spec *spec = spec_or_fail(json);
        assert_round_trip(spec);
        dynshape_spec_free(spec);
        free(json);
    }
}

static void respelling_changes_nothing(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        char *plain = random_spec_json(seed, (struct random_spec_options){.constraints = seed % 2});
        char *respelt = random_spec_json(
            seed, (struct random_spec_options){.constraints = seed % 2, .spelling = ~seed});
        assert_string_not_equal(plain, respelt);
        dynshape_spec *spec = spec_or_fail(plain);
        assert_spec_is(spec, respelt);
        dynshape_spec_free(spec);
        free(respelt);
        free(plain);
    }
}

/* Overwrites, inserts or deletes a byte, or cuts the text short. */
static struct buffer mutated(struct prng *prng, const char *json) {
    static const char likely[] = "{}[]\",:\\-+*()0189. nhu";
    const size_t length = strlen(json);
    const size_t at = prng_below(prng, length);
    char byte = likely[prng_below(prng, sizeof likely)];
    if (prng_one_in(prng, 4)) {
        byte = (char)prng_below(prng, 256);
    }
    const size_t resume = prng_one_in(prng, 20) ? length : at + prng_below(prng, 2);
    struct buffer text = {0};
    buffer_append(&text, json, at);
    buffer_append(&text, &byte, prng_one_in(prng, 3) ? 0 : 1);
    buffer_append(&text, json + resume, length - resume);
    return text;
}

static void damaged_text_gives_a_sound_spec_or_none(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct prng prng = {seed};
        char *json = varied_spec_json(seed);
        for (int round = 0; round < 30; round++) {
            struct buffer text = mutated(&prng, json);
            struct outcome outcome = outcome_of_bytes(text.bytes, text.length);
            assert_all_or_nothing(&outcome, text.bytes);
            if (outcome.spec) {
                assert_round_trip(outcome.spec);
            }
            for (size_t i = 1; i < dynshape_findings_count(outcome.findings); i++) {
                REQUIRE(finding_or_fail(outcome.findings, i - 1)->offset <=
                            finding_or_fail(outcome.findings, i)->offset,
                        "%s\nhas findings out of file order", text.bytes);
            }
            outcome_free(&outcome);
            buffer_free(&text);
        }
        free(json);
    }
}

/* This and the next would run for minutes if anything were quadratic. */
static void loads_200000_dims(void **state) {
    (void)state;
    const size_t count = 200000;
    struct buffer text = {0};
    buffer_string(&text, "{'dynamic_shapes': {");
    for (size_t i = 0; i < count; i++) {
        buffer_format(&text, "%s'x%zu': ['d_%zu']", i ? "," : "", i, i);
    }
    buffer_string(&text, "}, 'dims': {");
    for (size_t i = 0; i < count; i++) {
        buffer_format(&text, "%s'd_%zu': {'min': 0, 'max': %zu, 'derived': []}", i ? "," : "", i,
                      i + 1);
    }
    buffer_string(&text, "}}");
    struct outcome outcome = outcome_of(text.bytes);
    assert_outcome(&outcome, "", text.bytes);
    assert_int_equal(dynshape_dim_count(outcome.spec), count);
    size_t dim = 0;
    assert_true(dynshape_dim_find(outcome.spec, "d_123455", &dim));
    assert_int_equal(dynshape_dim_range(outcome.spec, dim).max, 123456);
    outcome_free(&outcome);
    buffer_free(&text);
}

static void reports_20000_faults_on_one_line(void **state) {
    (void)state;
    const size_t count = 20000;
    struct buffer text = {0};
    buffer_string(&text, "{'dims': {}, 'dynamic_shapes': [[");
    const size_t first_column = text.length + 1;
    for (size_t i = 0; i < count; i++) {
        buffer_string(&text, "-1,");
    }
    buffer_string(&text, "1]]}");
    struct outcome outcome = outcome_of(text.bytes);
    assert_int_equal(dynshape_findings_count(outcome.findings), count);
    for (size_t i = 0; i < count; i++) {
        const dynshape_finding *finding = finding_or_fail(outcome.findings, i);
        assert_string_equal(finding->rule->name, "bad-axis");
        assert_int_equal(finding->column, first_column + i * strlen("-1,"));
    }
    outcome_free(&outcome);
    buffer_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dump_loads_as_the_same_spec_and_dumps_as_the_same_text),
        cmocka_unit_test(respelling_changes_nothing),
        cmocka_unit_test(damaged_text_gives_a_sound_spec_or_none),
        cmocka_unit_test(loads_200000_dims),
        cmocka_unit_test(reports_20000_faults_on_one_line),
    };
    return cmocka_run_group_tests_name("properties", tests, NULL, NULL);
}
