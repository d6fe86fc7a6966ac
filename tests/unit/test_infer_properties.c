/* Holds infer against arithmetic at every point, on seeded random models of three dims. */
#include "support/onnx_text.h"
#include "support/prng.h"
#include "support/specs.h"
#include "support/unit.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 600, DIMS = 3, MOST_LAYERS = 3, WIDEST = 12 };

enum layer_kind {
    MULTIPLE,
    AT_MOST,
    AT_LEAST,
    ROUNDED,
    TIE,
    BROADCAST,
    SUM,
    BUDGET,
    POSITIONS,
    AREA,
    LAYER_KINDS
};

/* It asks something of the lengths of the inputs x, y and z. */
struct layer {
    enum layer_kind kind;
    size_t x, y, z;
    int64_t k;
};

struct problem {
    struct layer layers[MOST_LAYERS];
    size_t layer_count;
    int64_t low[DIMS];
    int64_t high[DIMS];
    int64_t scale[DIMS]; /* input i has the length scale[i]*dim i */
};

static void write_layer(struct buffer *text, struct layer layer, size_t index) {
    const int x = 'a' + (int)layer.x;
    const int y = 'a' + (int)layer.y;
    const int z = 'a' + (int)layer.z;
    const int k = (int)layer.k;
    buffer_format(text, "r%zu = ", index);
    switch (layer.kind) {
    case MULTIPLE:
        buffer_format(text, "Reshape(%c, {-1, %d}); ", x, k);
        break;
    case AT_MOST:
        buffer_format(text, "Reshape(Slice(@[%d], {0}, Shape(%c)), Shape(%c)); ", 3 * k, x, x);
        break;
    case AT_LEAST:
        buffer_format(text, "Gather(%c, %d); ", x, k);
        break;
    case ROUNDED:
        buffer_format(text, "Reshape(ConstantOfShape(Div(Add(Shape(%c), {%d}), {2})), {-1, 2}); ",
                      x, k);
        break;
    case TIE:
        buffer_format(text, "Reshape(%c, Add(Shape(%c), {%d})); ", x, y, k - 2);
        break;
    case BROADCAST:
        buffer_format(text, "Add(%c, %c); ", x, y);
        break;
    case SUM:
        buffer_format(text, "Reshape(Concat(%c, %c, axis=0), Shape(%c)); ", x, y, z);
        break;
    case BUDGET:
        buffer_format(text, "Gather(@[%d], Mul(Shape(%c), Shape(%c))); ", 12 * k, x, y);
        break;
    case POSITIONS:
        buffer_format(text, "Gather(@[%d], Range(Size(%c), Add(Size(%c), Size(%c)), 1)); ", 4 * k,
                      x, x, y);
        break;
    default:
        buffer_format(text,
                      "Reshape(ConstantOfShape(Concat(Shape(%c), Shape(%c), axis=0)), {-1, %d}); ",
                      x, y, k);
    }
}

static bool layer_runs(struct layer layer, const int64_t *lengths) {
    const int64_t x = lengths[layer.x];
    const int64_t y = lengths[layer.y];
    const int64_t k = layer.k;
    const bool runs[] = {[MULTIPLE] = x % k == 0,
                         [AT_MOST] = x <= 3 * k,
                         [AT_LEAST] = x > k,
                         [ROUNDED] = (x + k) / 2 % 2 == 0,
                         [TIE] = x == y + k - 2,
                         [BROADCAST] = x == y || x == 1 || y == 1,
                         [SUM] = x + y == lengths[layer.z],
                         [BUDGET] = x * y < 12 * k,
                         [POSITIONS] = x + y <= 4 * k,
                         [AREA] = x * y % k == 0};
    return runs[layer.kind];
}

static struct problem random_problem(struct prng *prng) {
    struct problem problem = {.layer_count = 1 + prng_below(prng, MOST_LAYERS)};
    for (size_t i = 0; i < problem.layer_count; i++) {
        const size_t x = prng_below(prng, DIMS);
        const size_t step = 1 + prng_below(prng, 2);
        problem.layers[i] =
            (struct layer){(enum layer_kind)prng_below(prng, LAYER_KINDS), x, (x + step) % DIMS,
                           (x + 2 * step) % DIMS, prng_between(prng, 2, 4)};
    }
    for (size_t i = 0; i < DIMS; i++) {
        problem.low[i] = prng_between(prng, 1, 4);
        problem.high[i] = problem.low[i] + prng_between(prng, 1, WIDEST - 1);
        problem.scale[i] = prng_one_in(prng, 5) ? 2 : 1;
    }
    return problem;
}

static dynshape_model *model_of(const struct problem *problem) {
    struct buffer text = {0};
    struct buffer inputs = {0};
    buffer_format(&text, "a = [n]; b = [m]; c = [k]; ");
    for (size_t i = 0; i < problem->layer_count; i++) {
        write_layer(&text, problem->layers[i], i);
    }
    for (size_t i = 0; i < problem->layer_count; i++) {
        buffer_format(&text, "%sr%zu", i ? ", " : "", i);
    }
    const char *cursor = text.bytes;
    dynshape_model *model = model_of_graph(onnx_graph_from_text(&cursor, &inputs), 19, NULL);
    REQUIRE(model, "%s does not open", text.bytes);
    free(text.bytes);
    free(inputs.bytes);
    return model;
}

static dynshape_spec *spec_of(const struct problem *problem) {
    static const char *const names[DIMS] = {"p", "q", "r"};
    dynshape_builder *builder = NULL;
    dynshape_spec *spec = NULL;
    assert_int_equal(dynshape_builder_new(&builder), DYNSHAPE_OK);
    dynshape_begin_list(builder, NULL);
    for (size_t i = 0; i < DIMS; i++) {
        char axis[32];
        (void)snprintf(axis, sizeof axis, "%" PRId64 "*%s", problem->scale[i], names[i]);
        dynshape_add_dim(builder, names[i], problem->low[i], problem->high[i]);
        dynshape_begin_tensor(builder, NULL);
        dynshape_add_axis(builder, axis);
        dynshape_end(builder);
    }
    dynshape_end(builder);
    assert_int_equal(dynshape_builder_finish(builder, NULL, &spec), DYNSHAPE_OK);
    dynshape_builder_free(builder);
    return spec;
}

static bool is_working(const struct problem *problem, const int64_t *lengths) {
    bool works = true;
    for (size_t i = 0; i < DIMS; i++) {
        const int64_t dim = lengths[i] / problem->scale[i];
        works &= lengths[i] % problem->scale[i] == 0 && dim >= problem->low[i] &&
                 dim <= problem->high[i];
    }
    for (size_t i = 0; i < problem->layer_count; i++) {
        works &= layer_runs(problem->layers[i], lengths);
    }
    return works;
}

static dynshape_inputs *inputs_at(const int64_t *lengths) {
    char json[96];
    (void)snprintf(json, sizeof json, "[[%d], [%d], [%d]]", (int)lengths[0], (int)lengths[1],
                   (int)lengths[2]);
    return inputs_or_fail(json);
}

/* The lengths that are looked at: all of the spec's, and some on every side of them. */
enum { SIDE = 2 * (WIDEST + 4) + 1, POINTS = SIDE * SIDE * SIDE };

static void lengths_at(size_t point, int64_t *lengths) {
    for (size_t i = 0; i < DIMS; i++, point /= SIDE) {
        lengths[i] = (int64_t)(point % SIDE);
    }
}

struct census {
    size_t working;
    size_t kept;
    uint64_t columns[DIMS]; /* a bit for each length at which anything works */
    int64_t example[DIMS];
};

static struct census take_census(const struct problem *problem, struct prng *prng) {
    struct census census = {0};
    for (size_t point = 0; point < POINTS; point++) {
        int64_t lengths[DIMS];
        lengths_at(point, lengths);
        if (!is_working(problem, lengths)) {
            continue;
        }
        for (size_t i = 0; i < DIMS; i++) {
            census.columns[i] |= UINT64_C(1) << lengths[i];
        }
        if (prng_one_in(prng, ++census.working)) {
            memcpy(census.example, lengths, sizeof lengths);
        }
    }
    return census;
}

/* A first size, and one other far from it, are no progression. */
static bool is_grid(const struct problem *problem, const struct census *census) {
    size_t cells = 1;
    for (size_t i = 0; i < DIMS; i++) {
        const uint64_t column = census->columns[i];
        const int count = __builtin_popcountll(column);
        const int first = __builtin_ctzll(column);
        const int stride = count > 1 ? __builtin_ctzll(column & (column - 1)) - first : 1;
        for (int j = 0; j < count; j++) {
            cells *= first + j * stride < SIDE && (column >> (first + j * stride) & 1);
        }
        cells *= count == 2 && first == problem->scale[i] && stride > first ? 0 : (size_t)count;
    }
    return cells == census->working;
}

static bool fits(const dynshape_spec *spec, const int64_t *lengths) {
    const dynshape_shape shapes[DIMS] = {{&lengths[0], 1}, {&lengths[1], 1}, {&lengths[2], 1}};
    int64_t bindings[DIMS];
    return dynshape_fits(spec, shapes, bindings);
}

static size_t count_kept(const struct problem *problem, const dynshape_spec *spec, size_t round) {
    size_t kept = 0;
    for (size_t point = 0; point < POINTS; point++) {
        int64_t lengths[DIMS];
        lengths_at(point, lengths);
        if (fits(spec, lengths)) {
            REQUIRE(is_working(problem, lengths), "round %zu: it keeps %d, %d, %d", round,
                    (int)lengths[0], (int)lengths[1], (int)lengths[2]);
            kept++;
        }
    }
    return kept;
}

enum result { NO_SHAPE, UNCHANGED, EXACT, LOSSY, RESULTS };

static enum result check_result(const struct problem *problem, const struct census *census,
                                bool has_example, size_t round) {
    dynshape_model *model = model_of(problem);
    dynshape_spec *spec = spec_of(problem);
    dynshape_inputs *example = has_example ? inputs_at(census->example) : NULL;
    const dynshape_infer_options options = {sizeof options, NULL, example};
    struct outcome outcome = {.findings = findings_or_fail()};
    dynshape_proof *proof = NULL;
    char *changes = NULL;
    enum result result = NO_SHAPE;
    outcome.status =
        dynshape_infer(model, spec, &options, outcome.findings, &outcome.spec, NULL, &changes);
    char *rules = joined_rule_names(outcome.findings);
    REQUIRE(outcome.status == (census->working ? DYNSHAPE_OK : DYNSHAPE_INVALID),
            "round %zu: %zu shapes work, and it says %s", round, census->working, rules);
    if (outcome.spec) {
        const size_t kept = count_kept(problem, outcome.spec, round);
        const bool is_exact = kept == census->working;
        dynshape_verify(model, outcome.spec, NULL, NULL, &proof);
        REQUIRE(kept && proof->verdict == DYNSHAPE_PROOF_HOLDS, "round %zu: no proof", round);
        REQUIRE(!example || fits(outcome.spec, census->example), "round %zu: no example", round);
        REQUIRE(is_exact || !is_grid(problem, census), "round %zu: a grid became %s", round,
                changes);
        REQUIRE(strcmp(rules, is_exact ? "" : "lossy-conversion") == 0,
                "round %zu: %zu of %zu are kept, with \"%s\"", round, kept, census->working, rules);
        result = !*changes ? UNCHANGED : is_exact ? EXACT : LOSSY;
    }
    free(rules);
    dynshape_free(changes);
    dynshape_proof_free(proof);
    outcome_free(&outcome);
    dynshape_inputs_free(example);
    dynshape_spec_free(spec);
    dynshape_model_free(model);
    return result;
}

static void what_is_kept_works_and_what_is_lost_is_told(void **state) {
    (void)state;
    size_t counts[RESULTS] = {0};
    for (size_t round = 0; round < ROUNDS; round++) {
        struct prng prng = {round};
        const struct problem problem = random_problem(&prng);
        const struct census census = take_census(&problem, &prng);
        counts[check_result(&problem, &census, census.working && round % 3 == 0, round)]++;
    }
    assert_true(counts[NO_SHAPE] && counts[UNCHANGED]);
    assert_true(counts[EXACT] > ROUNDS / 5 && counts[LOSSY] > ROUNDS / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_kept_works_and_what_is_lost_is_told)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
