/* Turns each fault into a finding. */
#include "analysis/verify/messages/help.h"
#include "analysis/verify/messages/starter.h"
#include "analysis/verify/messages/wording.h"
#include "analysis/verify/outputs.h"
#include "base/text.h"
#include "ops/rule.h"
#include "symbolic/print.h"
#include "symbolic/substitute.h"

enum { MOST_SHOWN_INPUTS = 4, MOST_SHOWN_DIMS = 8 };

#define TRY_SAMPLES "run the model on the shapes that `dynshape sample` gives"

struct explanation {
    struct verification *verification;
    const struct fault *fault;
    const struct expr *cause; /* holds the symbols on which the fault depends; may be NULL */
    struct bindings point;
    struct advice advice;
    struct buffer message;
    struct buffer help;
};

static bool mentions(const struct expr *e, const struct expr *symbol) {
    return e && symbol && (e->symbol_mask & symbol->symbol_mask) && symbol->kind == EXPR_SYMBOL &&
           expr_trend(e, symbol) != TREND_FLAT;
}

static bool bears_on(const struct explanation *explanation, const struct tensor *input) {
    const struct expr *cause = explanation->cause;
    bool bears = !cause || !(cause->roles & (ROLE_DIM | ROLE_HINT));
    for (size_t i = 0; !bears && i < input->rank; i++) {
        bears = input->sizes[i]->symbol_mask & cause->symbol_mask;
    }
    return bears;
}

/* As in: at image = 1x3x20x16 (h = 20). */
static void write_point(struct explanation *explanation) {
    const struct verification *verification = explanation->verification;
    const dynshape_spec *spec = verification->spec;
    struct buffer *out = &explanation->message;
    const bool is_everywhere = expr_is_integer(explanation->cause, NULL);
    size_t inputs = 0;
    size_t dims = 0;
    for (size_t i = 0; i < spec->slot_count; i++) {
        const struct tensor *input = verification->slots[i];
        if (input && input->kind == TENSOR_SHAPED && input->rank && bears_on(explanation, input) &&
            ++inputs <= MOST_SHOWN_INPUTS) {
            buffer_format(out, "%s%s = ", inputs > 1 ? ", " : "\nat ",
                          node_path(spec->slots[i]).text);
            write_sizes(out, input, "x", &explanation->point);
        }
    }
    if (inputs > MOST_SHOWN_INPUTS) {
        buffer_format(out, " and %zu more", inputs - MOST_SHOWN_INPUTS);
    }
    for (size_t i = 0; i < spec->dim_count && dims < MOST_SHOWN_DIMS; i++) {
        if (is_everywhere || mentions(explanation->cause, verification->dims[i])) {
            buffer_format(out, "%s%s = ",
                          dims++   ? ", "
                          : inputs ? " ("
                                   : "\nat ",
                          escaped(spec->dims[i].name).text);
            write_value(out, verification->dims[i], &explanation->point);
        }
    }
    buffer_string(out, inputs && dims ? ")" : "");
}

/* The judge lists no layer that asks just what this one does, since it cannot be the first. */
static void write_repeats(struct explanation *explanation) {
    const struct run *run = &explanation->verification->run;
    const struct requirement *first = explanation->fault->requirement;
    const struct requirement *end = run->requirements + run->requirement_count;
    const struct step *latest = first->step;
    const bool is_listed = explanation->fault->kind != FAULT_FAILS || !first->step ||
                           expr_is_integer(first->condition, NULL);
    size_t count = explanation->fault->repeats;
    for (const struct requirement *next = first; !is_listed && next < end; next++) {
        if (next->condition == first->condition && next->kind == first->kind && next->step &&
            next->step->node != latest->node && next->step->node != first->step->node) {
            latest = next->step;
            count++;
        }
    }
    if (count) {
        buffer_format(&explanation->message, "\n%zu later %s%s this", count,
                      first->step ? "layer" : "condition", count == 1 ? " repeats" : "s repeat");
    }
}

static void write_subject(struct explanation *explanation) {
    if (explanation->fault->requirement->step) {
        write_layer(&explanation->message, explanation->fault->requirement->step);
        buffer_char(&explanation->message, ' ');
    }
}

static void explain_certain(struct explanation *explanation) {
    const struct requirement *requirement = explanation->fault->requirement;
    write_subject(explanation);
    write_wording(&explanation->message, requirement->wording, &explanation->point);
    if (requirement->rule != RULE_ASSUMED_CONDITION) {
        write_point(explanation);
    }
    /* The file words an assertion or a guard in names of its own. */
    if (requirement->rule == RULE_GUARD_FAILS && expr_is_printable(requirement->condition) &&
        !expr_is_integer(requirement->condition, NULL)) {
        buffer_string(&explanation->message, "\nit needs ");
        expr_write(&explanation->message, requirement->condition);
    }
    const struct fixed_sizes fixed =
        write_sources(&explanation->message, requirement, &explanation->point);
    write_remedy(&explanation->help, explanation->verification, explanation->fault,
                 &explanation->advice, fixed);
}

/* The first axis that the spec leaves to the model, and on which the fault depends. */
static const struct given_axis *find_hinted(const struct explanation *explanation) {
    const struct given_inputs *given = &explanation->verification->given;
    const struct expr *cause = explanation->cause;
    for (size_t i = 0; cause && (cause->roles & ROLE_HINT) && i < given->axis_count; i++) {
        const struct expr *size = given->axes[i].size;
        if ((size->roles & ROLE_HINT) && (size->symbol_mask & cause->symbol_mask)) {
            return &given->axes[i];
        }
    }
    return NULL;
}

static void write_doubt(struct explanation *explanation) {
    const struct requirement *requirement = explanation->fault->requirement;
    const unsigned roles = explanation->cause ? explanation->cause->roles : 0;
    struct buffer *out = &explanation->message;
    const struct given_axis *hinted = find_hinted(explanation);
    if (requirement->step && requirement->step->is_guessed) {
        buffer_string(out,
                      "\nthis rests on shapes that the file stores past a layer that could not "
                      "be followed, and they may be stale");
    } else if (roles & ROLE_DATA) {
        buffer_string(out, "\nthat depends on the values in a tensor, and no input shape was found "
                           "at which all values fail");
        buffer_string(&explanation->help, "make sure that your data cannot lead there");
    } else if (hinted) {
        buffer_string(out, "\nthat depends on ");
        if (!hinted->is_integer) {
            buffer_format(out, "axis %zu of ", hinted->index);
        }
        buffer_format(out, "%s, which the spec leaves to the model",
                      argument_name(hinted->argument).text);
        buffer_string(&explanation->help, "give it a size or a dim in the spec, to get a verdict");
    } else {
        buffer_string(out, "\nthat depends on a size or an index that could not be followed");
    }
}

static void explain_possible(struct explanation *explanation) {
    const struct requirement *requirement = explanation->fault->requirement;
    const struct step *step = requirement->step;
    const bool is_exact = requirement->kind == REQUIREMENT_EXACT;
    write_subject(explanation);
    buffer_string(&explanation->message, !is_exact ? ""
                                         : step    ? "may fail: it "
                                                   : "it may be that ");
    write_wording(&explanation->message, requirement->wording, &explanation->point);
    if (explanation->cause && (explanation->cause->roles & (ROLE_DIM | ROLE_HINT))) {
        write_point(explanation);
    }
    if (is_exact) {
        write_sources(&explanation->message, requirement, &explanation->point);
        write_doubt(explanation);
    } else if (step && step->outcome == STEP_GIVEN_UP) {
        buffer_string(&explanation->message,
                      "\nlater layers were tried on the shapes that the file stores, if any, which "
                      "prove nothing");
    } else if (explanation->cause && (explanation->cause->roles & ROLE_HINT)) {
        write_doubt(explanation);
    } else {
        buffer_string(&explanation->message, "\nwhat the model does there is not known");
    }
}

static void explain_unsettled(struct explanation *explanation) {
    const struct fault *fault = explanation->fault;
    struct buffer *out = &explanation->message;
    write_subject(explanation);
    buffer_format(out, "%swas neither proved nor refuted: ",
                  fault->requirement->step ? "" : "a condition on the inputs or outputs ");
    if (fault->kind == FAULT_UNPROVED) {
        buffer_string(out, explanation->cause ? "the work limit was reached\nbounds, exact integer "
                                                "reasoning and a search of sizes were tried"
                                              : "its condition is too intricate to follow");
    } else {
        buffer_string(
            out, fault->kind == FAULT_TOO_LARGE
                     ? "the inputs that seem to break it would make a tensor pass 2^63 elements"
                     : "the inputs that seemed to break it did not pass a second check");
        write_point(explanation);
    }
    if (expr_is_printable(fault->requirement->condition)) {
        buffer_string(out, "\nit needs ");
        expr_write(out, fault->requirement->condition);
    }
    buffer_string(&explanation->help, explanation->cause && fault->kind != FAULT_UNCONFIRMED
                                          ? "narrower ranges may settle it; or else " TRY_SAMPLES
                                          : TRY_SAMPLES);
}

static struct place place_of(const struct explanation *explanation) {
    struct verification *verification = explanation->verification;
    const dynshape_spec *spec = verification->spec;
    const struct dim *dim = NULL;
    const struct given_axis *hinted = find_hinted(explanation);
    if (verification->is_declared) {
        return at_origin(0);
    }
    if (hinted && explanation->fault->kind != FAULT_FAILS) {
        return hinted->stated ? at_axis(&verification->reporter, hinted->node,
                                        (size_t)(hinted->stated - hinted->node->axes))
                              : at_node(&verification->reporter, hinted->node);
    }
    for (size_t i = 0; i < spec->dim_count; i++) {
        const bool is_advised =
            explanation->advice.count && explanation->advice.parts[0].dim == verification->dims[i];
        if (is_advised || (!dim && mentions(explanation->cause, verification->dims[i]))) {
            dim = &spec->dims[i];
        }
    }
    return dim ? at_dim(&verification->reporter, dim)
               : at_key(at_node(&verification->reporter, spec->tree));
}

/* The sizes of the nchwc operators hang on the vector width of a processor, which no file gives. */
static void write_rule_help(struct buffer *help, const struct step *step) {
    if (starts_with(step->node->op, "com.microsoft.nchwc::")) {
        buffer_string(help, "ONNX Runtime laid this model out for one kind of processor; verify "
                            "the original, or one saved with ORT_ENABLE_EXTENDED");
        return;
    }
    buffer_string(help, "declare its rule with --ops FILE, starting from ");
    write_starter_rule(help, step);
}

static void report_fault(struct verification *verification, const struct fault *fault,
                         bool is_sure) {
    const struct requirement *requirement = fault->requirement;
    const bool is_certain = fault->kind == FAULT_FAILS || fault->kind == FAULT_ADVISORY;
    const enum rule rule = is_certain ? requirement->rule : RULE_UNDECIDED_LAYER;
    struct explanation explanation = {.verification = verification,
                                      .fault = fault,
                                      .cause =
                                          expr_implies(requirement->path, requirement->condition),
                                      .point = fault->point};
    if (reporter_wants(&verification->reporter, rule) &&
        (is_certain || fault->kind == FAULT_MAY_FAIL)) {
        explanation.advice = advise(&verification->run, fault, is_sure);
    }
    if (is_certain) {
        explain_certain(&explanation);
    } else if (fault->kind == FAULT_MAY_FAIL) {
        explain_possible(&explanation);
    } else {
        explain_unsettled(&explanation);
    }
    write_repeats(&explanation);
    if (!is_certain && explanation.advice.kind >= ADVICE_SUFFICIENT) {
        buffer_string(&explanation.help, explanation.help.length ? "; " : "");
        buffer_string(&explanation.help, "this doubt does not arise where ");
        write_advice(&explanation.help, verification, &explanation.advice, "is");
    }
    if (fault->kind == FAULT_MAY_FAIL && equals(requirement->wording.format, HAS_NO_RULE)) {
        buffer_string(&explanation.help, explanation.help.length ? "; or " : "");
        write_rule_help(&explanation.help, requirement->step);
    }
    struct place place;
    if (!refer_to_output(verification, fault, &place, &explanation.help)) {
        place = place_of(&explanation);
    }
    report(&verification->reporter, rule, place, "%s", buffer_text(&explanation.message));
    report_help(&verification->reporter, "%s",
                explanation.help.length ? buffer_text(&explanation.help) : TRY_SAMPLES);
    verification->run.arena.failed |= explanation.message.failed || explanation.help.failed;
    buffer_free(&explanation.message);
    buffer_free(&explanation.help);
}

static void report_faults(struct verification *verification, bool are_failures) {
    const struct judgement *judgement = &verification->judgement;
    bool is_sure = true;
    for (size_t i = 0; i < judgement->count && !verification->run.arena.failed; i++) {
        const struct fault *fault = &judgement->faults[i];
        if ((fault->kind == FAULT_FAILS) == are_failures &&
            !report_size_mismatch(verification, fault)) {
            report_fault(verification, fault, is_sure);
        }
        is_sure &= fault->kind == FAULT_FAILS || fault->kind == FAULT_ADVISORY;
        /* No layer is run on inputs that are always refused, so doubts about one are noise. */
        if (!are_failures && fault->kind == FAULT_FAILS && !fault->requirement->step &&
            fault->requirement->rule != RULE_OUTPUT_MISMATCH && expr_is_constant(fault->works, 0)) {
            return;
        }
    }
}

/* Failures come first, so that the first finding is that of the counterexample. */
void report_judgement(struct verification *verification) {
    const struct judgement *judgement = &verification->judgement;
    report_faults(verification, true);
    report_faults(verification, false);
    if (judgement->left_out) {
        report(
            &verification->reporter, RULE_UNDECIDED_LAYER,
            verification->is_declared
                ? at_origin(0)
                : at_key(at_node(&verification->reporter, verification->spec->tree)),
            "%zu more condition%s neither proved nor refuted, since the list of findings is full",
            judgement->left_out, judgement->left_out == 1 ? " was" : "s were");
        report_help(&verification->reporter, "mend those above, and verify again");
    }
}
