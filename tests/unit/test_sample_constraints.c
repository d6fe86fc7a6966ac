/* `sample` on specs with `values`, `opt` and `constraints`, held against enumeration. */
#include "support/restricted_spec.h"
#include "support/specs.h"
#include "support/unit.h"

#include <dynshape/sample.h>

enum { SEEDS = 1500, MOST_BOUNDARIES = 64 };

struct subject {
    struct restricted_spec model;
    dynshape_spec *spec;
    char *text;
    dynshape_sampler *sampler;
};

static dynshape_sampler *sampler_or_fail(const dynshape_spec *spec, unsigned flags) {
    const dynshape_sample_options options = {.size = sizeof options, .flags = flags, .seed = 0};
    dynshape_sampler *sampler = NULL;
    assert_int_equal(dynshape_sampler_new(spec, &options, NULL, &sampler), DYNSHAPE_OK);
    return sampler;
}

/* Lends the next line, and gives the status of checking it. */
static dynshape_status check_next(dynshape_sampler *sampler, const dynshape_spec *spec,
                                  dynshape_findings *findings, int64_t *roots, const char **json) {
    assert_int_equal(dynshape_sampler_next(sampler, json), DYNSHAPE_OK);
    dynshape_inputs *inputs = inputs_or_fail(*json);
    const dynshape_status status = dynshape_check(spec, inputs, 0, findings, roots);
    dynshape_inputs_free(inputs);
    return status;
}

static void next_roots(const struct subject *subject, int64_t *roots) {
    const char *json = NULL;
    REQUIRE(check_next(subject->sampler, subject->spec, NULL, roots, &json) == DYNSHAPE_OK &&
                !restricted_breaks(&subject->model, roots),
            "%s does not fit %s", json, subject->text);
}

static void for_each_spec(void (*test)(const struct subject *), unsigned flags, uint64_t seeds) {
    uint64_t count = 0;
    for (uint64_t seed = 0; seed < seeds; seed++) {
        struct subject subject = {.model = random_restricted(&(struct prng){seed}, seed)};
        subject.spec = load_restricted(&subject.model, &subject.text);
        if (subject.spec) {
            subject.sampler = sampler_or_fail(subject.spec, flags);
            test(&subject);
            count++;
        }
        dynshape_sampler_free(subject.sampler);
        dynshape_spec_free(subject.spec);
        free(subject.text);
    }
    assert_true(count > seeds / 2);
}

static bool can_rise(const struct restricted_spec *model, const int64_t *roots, size_t root) {
    int64_t raised[ROOTS] = {roots[0], roots[1], roots[2]};
    while (++raised[root] < model->roots[root].min + WIDEST) {
        if (restricted_takes(&model->roots[root], raised[root])) {
            return !restricted_breaks(model, raised);
        }
    }
    return false;
}

/* Whether the point has one root above its minimum at most, at a size that the spec singles out. */
static bool is_wanted(const struct restricted_spec *model, const int64_t *roots) {
    size_t raised = 0;
    bool is_special = true;
    for (size_t i = 0; i < ROOTS; i++) {
        const struct restricted_root *root = &model->roots[i];
        if (roots[i] > root->min) {
            raised++;
            is_special = root->taken & (root->taken + 1) || roots[i] - root->min == root->opt ||
                         !can_rise(model, roots, i);
        }
    }
    return raised < 2 && is_special && !restricted_breaks(model, roots);
}

static size_t occurrences(int64_t (*points)[ROOTS], size_t count, const int64_t *roots) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        found += memcmp(points[i], roots, sizeof points[i]) == 0;
    }
    return found;
}

static void test_boundaries(const struct subject *subject) {
    int64_t points[MOST_BOUNDARIES][ROOTS] = {{0}};
    const size_t count = dynshape_sampler_boundary_count(subject->sampler);
    struct restricted_point point;
    REQUIRE(count <= MOST_BOUNDARIES, "%zu boundaries", count);
    for (size_t i = 0; i < count; i++) {
        next_roots(subject, points[i]);
        REQUIRE(!occurrences(points, i, points[i]), "line %zu repeats: %s", i, subject->text);
    }
    for (size_t i = 0; i < ROOTS; i++) {
        REQUIRE(!can_rise(&subject->model, points[count > 1], i), "no maximum: %s", subject->text);
    }
    for (size_t position = 0; next_restricted_point(&subject->model, &position, &point);) {
        REQUIRE(!is_wanted(&subject->model, point.roots) || occurrences(points, count, point.roots),
                "point %zu is missing: %s", position, subject->text);
    }
    for (size_t i = 0; i < 20; i++) {
        next_roots(subject, point.roots);
    }
}

static void boundaries_fit_and_have_each_value_opt_and_edge(void **state) {
    (void)state;
    for_each_spec(test_boundaries, 0, SEEDS);
}

static void test_spread(const struct subject *subject) {
    const struct restricted_root *roots = subject->model.roots;
    bool is_seen[WIDEST][WIDEST][WIDEST] = {{{false}}};
    struct restricted_point point;
    for (size_t position = 0; next_restricted_point(&subject->model, &position, &point);) {
        const bool *wanted = &is_seen[point.roots[0] - roots[0].min][point.roots[1] - roots[1].min]
                                     [point.roots[2] - roots[2].min];
        for (size_t tries = 0; !*wanted && !restricted_breaks(&subject->model, point.roots);
             tries++) {
            int64_t drawn[ROOTS];
            REQUIRE(tries < 50000, "point %zu is never drawn: %s", position, subject->text);
            next_roots(subject, drawn);
            is_seen[drawn[0] - roots[0].min][drawn[1] - roots[1].min][drawn[2] - roots[2].min] =
                true;
        }
    }
}

static void random_samples_reach_every_point(void **state) {
    (void)state;
    for_each_spec(test_spread, 0, 60);
}

/* The constraints that some point breaks alone, and the roots whose first gap breaks none. */
static void expect_misses(const struct restricted_spec *model, unsigned *constraints,
                          unsigned *gaps) {
    struct restricted_point point;
    for (size_t position = 0; next_restricted_point(model, &position, &point);) {
        const unsigned broken = restricted_breaks(model, point.roots);
        *constraints |= broken & (broken - 1) ? 0 : broken;
    }
    for (size_t i = 0; i < ROOTS; i++) {
        int64_t roots[ROOTS] = {model->roots[0].min, model->roots[1].min, model->roots[2].min};
        const unsigned taken = model->roots[i].taken;
        roots[i] += __builtin_ctz(~taken);
        *gaps |= taken & (taken + 1) && !restricted_breaks(model, roots) ? 1U << i : 0;
    }
}

/* The roots of a line, if each axis is as the spec has it for them. */
static bool read_roots(const struct restricted_spec *model, const char *json, int64_t *roots) {
    uint64_t last = (uint64_t)model->axes[ROOTS].constant;
    char *end = (char *)json + 1;
    for (size_t i = 0; i < ROOTS; i++) {
        if (*end != (i ? ',' : '[')) {
            return false;
        }
        const int64_t size = strtoll(end + 1, &end, 10) - model->axes[i].constant;
        if (size < 0 || size % model->axes[i].coefficients[i]) {
            return false;
        }
        roots[i] = size / model->axes[i].coefficients[i];
        last += (uint64_t)model->axes[ROOTS].coefficients[i] * (uint64_t)roots[i];
    }
    return *end == ',' && strtoull(end + 1, &end, 10) == last && *end == ']';
}

static bool is_one_step_past(const struct restricted_spec *model, const int64_t *roots) {
    for (size_t i = 0; i < ROOTS; i++) {
        int64_t lowered[ROOTS] = {roots[0], roots[1], roots[2]};
        do {
            lowered[i]--;
        } while (lowered[i] > model->roots[i].min &&
                 !restricted_takes(&model->roots[i], lowered[i]));
        if (lowered[i] >= model->roots[i].min && !restricted_breaks(model, lowered)) {
            return true;
        }
    }
    return false;
}

static void test_misses(const struct subject *subject) {
    const struct restricted_spec *model = &subject->model;
    unsigned wanted[2] = {0};
    expect_misses(model, &wanted[0], &wanted[1]);
    /* The second round is made from random inputs. */
    for (int round = 0; round < 2; round++) {
        unsigned found[2] = {0};
        for (size_t i = 0; i < dynshape_sampler_boundary_count(subject->sampler); i++) {
            dynshape_findings *findings = findings_or_fail();
            const char *json = NULL;
            int64_t roots[ROOTS];
            unsigned untaken = 0;
            REQUIRE(check_next(subject->sampler, subject->spec, findings, NULL, &json) ==
                        DYNSHAPE_INVALID,
                    "%s fits %s", json, subject->text);
            const bool is_regular = read_roots(model, json, roots);
            for (size_t root = 0; is_regular && root < ROOTS; root++) {
                untaken |= restricted_takes(&model->roots[root], roots[root]) ? 0 : 1U << root;
            }
            const unsigned broken = is_regular ? restricted_breaks(model, roots) : 0;
            if (is_regular && !untaken) {
                assert_rules(findings, "constraint-violated", subject->text);
                REQUIRE(is_one_step_past(model, roots), "%s is far from %s", json, subject->text);
                found[0] |= broken & (broken - 1) ? 0 : broken;
            } else if (is_regular && !broken && !(untaken & (untaken - 1))) {
                const size_t root = (size_t)__builtin_ctz(untaken);
                const bool is_gap = roots[root] - model->roots[root].min ==
                                    __builtin_ctz(~model->roots[root].taken);
                assert_rules(findings, "out-of-range", subject->text);
                found[1] |= is_gap ? untaken & wanted[1] : 0;
            }
            dynshape_findings_free(findings);
        }
        REQUIRE(found[0] == wanted[0] && found[1] == wanted[1], "a miss is missing: %s",
                subject->text);
    }
}

static void near_misses_break_each_rule_alone(void **state) {
    (void)state;
    for_each_spec(test_misses, DYNSHAPE_SAMPLE_INVALID, SEEDS);
}

#define UNBOUNDED(min, constraint)                                                                 \
    "{'dynamic_shapes': [['a', 'b', 'a + b']], 'dims': {" DIM("a", min, null, "") "," DIM(         \
        "b", min, null, "") "}, 'sums': ['a + b'], 'constraints': ['" constraint "']}"

static void unbounded_roots_reach_the_edge(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {UNBOUNDED(1, "a*b <= 8100"), "[[90, 90, 180]]"},
        {UNBOUNDED(1, "a*b <= 8100"), "[[1, 8100, 8101]]"},
        {UNBOUNDED(0, "a*b <= 8100"), "[[8100, 1, 8101]]"},
        {UNBOUNDED(1, "a*b <= 9223372036854775807"), "[[3037000500, 3037000499, 6074000999]]"},
        {UNBOUNDED(0, "a + b <= 9223372036854775806"),
         "[[0, 9223372036854775806, 9223372036854775806]]"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        dynshape_spec *spec = spec_or_fail(cases[i][0]);
        for (unsigned flags = 0; flags <= DYNSHAPE_SAMPLE_INVALID; flags++) {
            dynshape_sampler *sampler = sampler_or_fail(spec, flags);
            bool is_found = flags;
            for (size_t line = 0; line < 200; line++) {
                const char *json = NULL;
                assert_int_equal(check_next(sampler, spec, NULL, NULL, &json),
                                 flags ? DYNSHAPE_INVALID : DYNSHAPE_OK);
                is_found |=
                    line < dynshape_sampler_boundary_count(sampler) && !strcmp(json, cases[i][1]);
            }
            REQUIRE(is_found, "%s is missing", cases[i][1]);
            dynshape_sampler_free(sampler);
        }
        dynshape_spec_free(spec);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(boundaries_fit_and_have_each_value_opt_and_edge),
        cmocka_unit_test(random_samples_reach_every_point),
        cmocka_unit_test(near_misses_break_each_rule_alone),
        cmocka_unit_test(unbounded_roots_reach_the_edge)};
    return cmocka_run_group_tests_name("sample with constraints", tests, NULL, NULL);
}
