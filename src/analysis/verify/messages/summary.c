/* What a verification comes to: its sentences, and the shapes of the outputs. */
#include "analysis/verify/messages/json_size.h"
#include "analysis/verify/messages/staircase.h"
#include "analysis/verify/verification.h"
#include "base/text.h"
#include "ops/rule.h"
#include "spec/effective.h"
#include "symbolic/print.h"
#include "symbolic/substitute.h"

#include <inttypes.h>

enum {
    MOST_LISTED_DIMS = 8,
    MOST_LISTED_VALUES = 6,
    MOST_LISTED_CONSTRAINTS = 4,
    MOST_LIFTED_DIMS = 8
};

static void write_sizes(struct buffer *out, const struct dim *dim, struct interval range) {
    range.high = dim->greatest < range.high ? dim->greatest : range.high;
    const size_t count = dim->value_count ? values_below(dim, range.high) + 1 : 0;
    if (!count || count > MOST_LISTED_VALUES) {
        buffer_format(out, "%" PRId64 "..%" PRId64 "%s", range.low, range.high,
                      count ? " as listed" : "");
        return;
    }
    for (size_t i = 0; i < count; i++) {
        buffer_format(out, "%s%" PRId64, i ? ", " : "{", dim->values[i]);
    }
    buffer_char(out, '}');
}

static void write_constraints(struct buffer *out, const dynshape_spec *spec) {
    for (size_t i = 0; i < spec->constraint_count && i < MOST_LISTED_CONSTRAINTS; i++) {
        buffer_format(out, "%s%s", i ? " and " : ", where ",
                      escaped(spec->constraints[i].text).text);
    }
    if (spec->constraint_count > MOST_LISTED_CONSTRAINTS) {
        buffer_format(out, " and %zu more", spec->constraint_count - MOST_LISTED_CONSTRAINTS);
    }
}

static void write_ranges(struct buffer *out, const struct verification *verification) {
    const dynshape_spec *spec = verification->spec;
    size_t unbounded = 0;
    for (size_t i = 0; i < spec->dim_count; i++) {
        const struct interval range = expr_bounds(verification->dims[i]);
        unbounded += !dim_is_bounded(&spec->dims[i]);
        if (i < MOST_LISTED_DIMS) {
            buffer_format(out, "%s%s = ", i ? ", " : ": ", escaped(spec->dims[i].name).text);
            write_sizes(out, &spec->dims[i], range);
        }
    }
    if (spec->dim_count > MOST_LISTED_DIMS) {
        buffer_format(out, " and %zu more", spec->dim_count - MOST_LISTED_DIMS);
    }
    write_constraints(out, spec);
    buffer_char(out, '.');
    if (unbounded) {
        buffer_format(out, " %zu dim%s no max, and %s proved to %d past %s min.", unbounded,
                      unbounded == 1 ? " has" : "s have", unbounded == 1 ? "was" : "were",
                      UNBOUNDED_REACH, unbounded == 1 ? "its" : "their");
    }
}

static bool has_open_hint(const struct given_inputs *given) {
    for (size_t i = 0; i < given->axis_count; i++) {
        const struct given_axis *axis = &given->axes[i];
        if ((axis->size->roles & ROLE_HINT) && !(axis->stated && axis->stated->has_max)) {
            return true;
        }
    }
    return false;
}

static void write_declared(struct buffer *out, const struct run *run) {
    for (size_t i = 0; i < run->declared_count; i++) {
        if (!i) {
            buffer_format(out, " This rests on the declared rule%s for ",
                          plural(run->declared_count));
        }
        buffer_format(out, "%s%s", i ? ", " : "", escaped(run->declared[i]->name).text);
    }
    buffer_string(out, run->declared_count ? "." : "");
}

void write_proof_summary(struct buffer *out, const struct verification *verification,
                         dynshape_proof_verdict verdict) {
    const struct judgement *judgement = &verification->judgement;
    const size_t trusted = verification->run.trusted_steps;
    size_t assumed = 0;
    bool is_refused = !judgement->count;
    for (size_t i = 0; i < judgement->count; i++) {
        const struct fault *fault = &judgement->faults[i];
        assumed += fault->requirement->rule == RULE_ASSUMED_CONDITION;
        is_refused |=
            fault->kind == FAULT_FAILS && fault->requirement->rule != RULE_OUTPUT_MISMATCH;
    }
    const bool has_set_ranges = verification->spec->has_set_ranges;
    const char *shapes = has_set_ranges              ? "in the given ranges"
                         : verification->is_declared ? "that it declares"
                                                     : "of the spec";
    if (verdict == DYNSHAPE_PROOF_FAILS) {
        buffer_string(out, !is_refused ? "The model returns a shape that the spec does not allow."
                           : has_set_ranges ? "The model refuses inputs in the given ranges."
                           : verification->is_declared
                               ? "The model refuses inputs that it declares."
                               : "The spec allows inputs that the model refuses.");
        write_declared(out, &verification->run);
        return;
    }
    if (verdict == DYNSHAPE_PROOF_UNDECIDED) {
        buffer_format(out,
                      "The model is neither proved to run at every shape %s, nor shown to fail.",
                      shapes);
        return;
    }
    buffer_format(out, "The model runs at every shape %s", shapes);
    write_ranges(out, verification);
    if (has_open_hint(&verification->given)) {
        buffer_format(out, " A hint with no max was proved to %d past its min.", UNBOUNDED_REACH);
    }
    write_declared(out, &verification->run);
    if (trusted) {
        buffer_format(out, " %zu operator%s taken on PyTorch's word, with the stored shapes.",
                      trusted, trusted == 1 ? " was" : "s were");
    }
    if (verification->run.trusts_indices) {
        buffer_string(out,
                      " Indices that come from values, such as token ids, were taken to be valid.");
    }
    buffer_string(out, assumed ? " What it asserts of tensor values was taken to be true." : "");
    if (verification->run.model->format == MODEL_PT2 && !verification->run.model->stores_guards) {
        buffer_string(out, " The file stores no guards, as before PyTorch 2.9: where the code "
                           "branched on a size, it takes the traced branch at every size.");
    }
}

static bool is_over_dims(const struct verification *verification, const struct expr *size) {
    struct arena scratch = {0};
    struct program program;
    bool is_over = expr_is_printable(size) && program_of(&program, size, &scratch);
    for (size_t i = 0; is_over && i < program.symbol_count; i++) {
        const struct expr *symbol = program.instructions[program.symbols[i]].expr;
        size_t dim = 0;
        is_over = dynshape_dim_find(verification->spec, symbol->name, &dim) &&
                  verification->dims[dim] == symbol;
    }
    arena_free(&scratch);
    return is_over;
}

/* Whether the model is known to refuse every shape at which `dim` is 0. Beside a doubt, a failure
 * is certain only at its own point. */
static bool fails_at_zero(const struct judgement *judgement, const struct expr *dim) {
    const struct expr *zero = expr_integer(dim->algebra, 0);
    bool fails = false;
    for (size_t i = 0; i < judgement->count; i++) {
        const struct fault *fault = &judgement->faults[i];
        const struct requirement *asked = fault->requirement;
        if (fault->kind != FAULT_FAILS && fault->kind != FAULT_ADVISORY) {
            return false;
        }
        if (fault->kind == FAULT_FAILS && asked->rule == RULE_LAYER_FAILS) {
            const struct expr *passes = expr_implies(asked->path, asked->condition);
            fails |= expr_is_constant(expr_replace(passes, dim, zero), 0);
        }
    }
    return fails && !judgement->left_out;
}

/* An output has a size only where the model runs, so the cases for a 0 that it refuses can go. */
static const struct expr *without_refused_zeros(struct verification *verification,
                                                const struct expr *size) {
    struct run *run = &verification->run;
    struct binding lifted[MOST_LIFTED_DIMS];
    struct bindings back = {lifted, 0};
    const struct expr *plain = size;
    for (size_t i = 0; i < verification->spec->dim_count && back.count < MOST_LIFTED_DIMS; i++) {
        const struct expr *dim = verification->dims[i];
        const struct interval range = expr_bounds(dim);
        if (range.low == 0 && range.high > 0 && expr_trend(size, dim) != TREND_FLAT &&
            fails_at_zero(&verification->judgement, dim)) {
            const struct expr *positive =
                fresh_symbol(run, ROLE_DIM, (struct interval){1, range.high});
            plain = expr_replace(plain, dim, positive);
            lifted[back.count++] = (struct binding){positive, dim};
        }
    }
    plain = back.count ? expr_substitute(plain, back) : size;
    return plain ? plain : size;
}

static const struct expr *plain_size(struct verification *verification, const struct expr *size) {
    return as_staircase(&verification->run.solver, without_refused_zeros(verification, size));
}

bool write_size(struct buffer *out, struct verification *verification, const struct expr *size) {
    if (size->kind != EXPR_INTEGER) {
        size = plain_size(verification, size);
        if (!is_over_dims(verification, size)) {
            return false;
        }
    }
    expr_write(out, size);
    return true;
}

void write_json_shape(struct buffer *out, struct verification *verification,
                      const struct tensor *tensor) {
    if (!tensor || tensor->kind != TENSOR_SHAPED || tensor->is_guessed) {
        buffer_string(out, "null");
        return;
    }
    buffer_char(out, '[');
    for (size_t i = 0; i < tensor->rank; i++) {
        const struct expr *size = plain_size(verification, tensor->sizes[i]);
        write_json_size(out, i, is_over_dims(verification, size) ? size : NULL);
    }
    buffer_char(out, ']');
}
