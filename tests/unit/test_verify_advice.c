/* Holds advice against evaluation at every point, on seeded random conditions. */
#include "analysis/verify/messages/advice.h"
#include "ops/walk.h"
#include "support/prng.h"
#include "support/unit.h"

enum { ROUNDS = 1500, MOST = 24, ATOMS = 3 };

/* a*n + b*m + c, compared with 0 or taken modulo `modulus`. */
struct atom {
    int64_t a, b, c;
    int64_t modulus; /* 0 for "is 0", 1 for "is at least 0" */
};

struct formula {
    struct atom atoms[ATOMS];
    size_t count;
    bool ends_in_or;
};

static struct formula random_formula(struct prng *prng) {
    struct formula formula = {.count = (size_t)prng_between(prng, 1, ATOMS),
                              .ends_in_or = prng_between(prng, 0, 3) == 0};
    for (size_t i = 0; i < formula.count; i++) {
        struct atom *atom = &formula.atoms[i];
        atom->a = prng_between(prng, -1, 2);
        atom->b = prng_between(prng, 0, 1) ? 0 : prng_between(prng, -1, 1);
        atom->c = prng_between(prng, -MOST, MOST);
        atom->modulus = prng_between(prng, 0, 4);
    }
    return formula;
}

static bool is_true(const struct formula *formula, int64_t n, int64_t m) {
    bool truth = true;
    for (size_t i = 0; i < formula->count; i++) {
        const struct atom atom = formula->atoms[i];
        const int64_t sum = atom.a * n + atom.b * m + atom.c;
        const bool next = atom.modulus == 1 ? sum >= 0 : !(atom.modulus ? sum % atom.modulus : sum);
        truth = formula->ends_in_or && i == ATOMS - 1 ? truth || next : truth && next;
    }
    return truth;
}

static const struct expr *expr_of(const struct formula *formula, const struct expr *const dims[2]) {
    const struct expr *truth = expr_integer(dims[0]->algebra, 1);
    for (size_t i = 0; i < formula->count; i++) {
        const struct atom atom = formula->atoms[i];
        const struct expr *sum =
            expr_plus(expr_add(expr_times(dims[0], atom.a), expr_times(dims[1], atom.b)), atom.c);
        const struct expr *next =
            atom.modulus == 1 ? expr_at_least(sum, 0)
                              : expr_is(atom.modulus ? expr_modulo(sum, atom.modulus) : sum, 0);
        truth =
            formula->ends_in_or && i == ATOMS - 1 ? expr_or(truth, next) : expr_and(truth, next);
    }
    return truth;
}

static bool is_advised(const struct advice *advice, const struct expr *const dims[2], int64_t n,
                       int64_t m) {
    struct binding items[] = {{dims[0], expr_integer(dims[0]->algebra, n)},
                              {dims[1], expr_integer(dims[0]->algebra, m)}};
    bool is = !advice->relation || expr_evaluate(advice->relation, (struct bindings){items, 2}).low;
    for (size_t i = 0; i < advice->count; i++) {
        const struct progression part = advice->parts[i];
        const int64_t value = part.dim == dims[0] ? n : m;
        is &= value >= part.low && value <= part.high && (value - part.low) % part.stride == 0;
    }
    return is;
}

static enum advice_kind check_advice(const struct formula *formula, size_t round) {
    struct run run = {.algebra.arena = &run.arena};
    const struct interval range = {1, MOST};
    const struct expr *const dims[] = {expr_symbol(&run.algebra, "n", ROLE_DIM, range),
                                       expr_symbol(&run.algebra, "m", ROLE_DIM, range)};
    run.facts = expr_integer(&run.algebra, 1);
    const struct advice advice =
        advise(&run, &(struct fault){.given = run.facts, .works = expr_of(formula, dims)}, true);
    bool can_be_met = false;
    for (int64_t n = 1; n <= MOST && advice.kind != ADVICE_NONE; n++) {
        for (int64_t m = 1; m <= MOST; m++) {
            const bool works = is_true(formula, n, m);
            const bool meets = advice.kind != ADVICE_HOPELESS && is_advised(&advice, dims, n, m);
            REQUIRE(works == meets || (works && advice.kind == ADVICE_SUFFICIENT),
                    "round %zu: wrong advice at %d, %d", round, (int)n, (int)m);
            can_be_met |= meets;
        }
    }
    REQUIRE(can_be_met == (advice.kind >= ADVICE_SUFFICIENT), "round %zu: empty advice", round);
    run_free(&run);
    return advice.kind;
}

static void advice_is_true(void **state) {
    (void)state;
    struct prng prng = {12};
    size_t counts[ADVICE_EXACT + 1] = {0};
    for (size_t round = 0; round < ROUNDS; round++) {
        const struct formula formula = random_formula(&prng);
        counts[check_advice(&formula, round)]++;
    }
    assert_true(counts[ADVICE_HOPELESS] && counts[ADVICE_SUFFICIENT]);
    assert_true(counts[ADVICE_EXACT] > ROUNDS / 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(advice_is_true)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
