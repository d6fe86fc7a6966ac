#include "analysis/verify/outputs.h"
#include "base/options.h"
#include "base/text.h"
#include "ops/declared.h"
#include "ops/walk.h"
#include "json/source.h"

#include <stdlib.h>

struct proof {
    dynshape_proof view; /* first, so that each is the other's address */
    struct arena arena;
    dynshape_model_output *outputs;
    size_t output_count;
};

static const char *keep(struct proof *proof, struct buffer *text) {
    const char *kept = arena_string(&proof->arena, buffer_text(text));
    proof->arena.failed |= text->failed;
    buffer_free(text);
    return kept;
}

static void take_verdict(struct proof *proof, struct verification *verification) {
    const struct judgement *judgement = &verification->judgement;
    proof->view.verdict = judgement->left_out ? DYNSHAPE_PROOF_UNDECIDED : DYNSHAPE_PROOF_HOLDS;
    for (size_t i = 0; i < judgement->count; i++) {
        const struct fault *fault = &judgement->faults[i];
        if (fault->kind == FAULT_FAILS) {
            const struct step *step = fault->requirement->step;
            struct buffer text = {0};
            write_counterexample(&text, verification, fault->point);
            proof->view.verdict = DYNSHAPE_PROOF_FAILS;
            proof->view.counterexample = keep(proof, &text);
            proof->view.node_name = step ? arena_string(&proof->arena, step->node->name) : NULL;
            proof->view.node_op = step ? arena_string(&proof->arena, step->node->op) : NULL;
            return;
        }
        if (fault->kind != FAULT_ADVISORY) {
            proof->view.verdict = DYNSHAPE_PROOF_UNDECIDED;
        }
    }
}

/* Unless the model `has_run`, nothing is known of their shapes. */
static void take_outputs(struct proof *proof, struct verification *verification, bool has_run) {
    const struct model *model = verification->run.model;
    const struct graph *graph = model->graph;
    proof->outputs = ARENA_ARRAY(&proof->arena, dynshape_model_output, graph->output_count);
    for (size_t i = 0; proof->outputs && i < graph->output_count; i++) {
        const struct value *value = graph->outputs[i];
        const char *name = model->output_names ? model->output_names[i] : value->name;
        struct buffer text = {0};
        write_json_shape(&text, verification,
                         has_run ? tensor_of(&verification->run, value) : NULL);
        proof->outputs[proof->output_count++] =
            (dynshape_model_output){arena_string(&proof->arena, name), keep(proof, &text)};
    }
}

bool run_and_judge(struct verification *verification) {
    struct run *run = &verification->run;
    declare_ops(run, verification->options->ops);
    require_stored_conditions(run);
    run_model(run);
    if (run->reporter->errors || run->arena.failed) {
        return false;
    }
    require_stated_outputs(verification);
    require_declared_outputs(verification);
    verification->judgement = judge_run(run);
    confirm_failures(verification);
    return true;
}

/* Returns whether there is a verdict. */
static bool prove(struct proof *proof, struct verification *verification) {
    struct run *run = &verification->run;
    struct buffer text = {0};
    const enum pairing_outcome pairing = bind_inputs(verification);
    if (pairing == PAIRING_FOUND) {
        if (!run_and_judge(verification)) {
            return false;
        }
        take_verdict(proof, verification);
        report_judgement(verification);
    } else if (pairing == PAIRING_MISMATCH) {
        write_counterexample(&text, verification, (struct bindings){0});
        proof->view.verdict = DYNSHAPE_PROOF_FAILS;
        proof->view.counterexample = keep(proof, &text);
    }
    if (pairing == PAIRING_UNCLEAR || run->arena.failed) {
        return false;
    }
    take_outputs(proof, verification, pairing == PAIRING_FOUND);
    write_proof_summary(&text, verification, proof->view.verdict);
    proof->view.summary = keep(proof, &text);
    return true;
}

static int compare_sequences(const void *a, const void *b) {
    const size_t left = (*(struct finding *const *)a)->sequence;
    const size_t right = (*(struct finding *const *)b)->sequence;
    return (left > right) - (left < right);
}

/* Keeps the findings in the order of their telling, since one may lean on those before it. */
static dynshape_status finish_in_order(struct reporter *reporter) {
    dynshape_findings *list = reporter->list;
    const size_t before = list ? list->count : 0;
    const dynshape_status status = source_finish(reporter);
    if (list && list->count > before) {
        qsort(list->items + before, list->count - before, sizeof(struct finding *),
              compare_sequences);
    }
    return status;
}

const dynshape_verify_options *read_verify_options(const dynshape_verify_options *given,
                                                   dynshape_verify_options *copy) {
    const dynshape_verify_options *options = read_options(
        given, END_OF_FIELD(dynshape_verify_options, name_count, size_t), copy, sizeof *copy);
    copy->size = sizeof *copy; /* so that it can be handed on */
    return options && are_names_given(options) ? options : NULL;
}

dynshape_status verify_and_inspect(dynshape_model *model, const dynshape_spec *spec,
                                   const dynshape_verify_options *options,
                                   dynshape_findings *findings, struct inspector inspector,
                                   dynshape_proof **proof) {
    dynshape_verify_options copy;
    options = read_verify_options(options, &copy);
    if (proof) {
        *proof = NULL;
    }
    if (!model || !spec || !options || !proof) {
        return DYNSHAPE_MISUSE;
    }
    struct proof *made = calloc(1, sizeof *made);
    if (!made) {
        return DYNSHAPE_NO_MEMORY;
    }
    struct reporter on_model;
    struct verification verification = {.spec = spec, .options = options};
    verification.is_declared =
        !spec->source.text && spec->source.name && equals(spec->source.name, model->name);
    reporter_start(&on_model, findings, (struct source){.name = model->name});
    reporter_start(&verification.reporter, findings, spec->source);
    const bool has_verdict =
        run_start(&verification.run, &model->model, &on_model) && prove(made, &verification);
    if (has_verdict && inspector.inspect && !made->arena.failed) {
        inspector.inspect(inspector.context, &verification, &made->view);
    }
    on_model.out_of_memory |= verification.run.arena.failed || made->arena.failed;
    run_free(&verification.run);
    const dynshape_status of_model = reporter_finish(&on_model);
    const dynshape_status status = worse_status(of_model, finish_in_order(&verification.reporter));
    if (has_verdict && status <= DYNSHAPE_INVALID) {
        *proof = &made->view;
    } else {
        dynshape_proof_free(&made->view);
    }
    return status;
}

dynshape_status dynshape_verify(dynshape_model *model, const dynshape_spec *spec,
                                const dynshape_verify_options *options, dynshape_findings *findings,
                                dynshape_proof **proof) {
    return verify_and_inspect(model, spec, options, findings, (struct inspector){0}, proof);
}

void dynshape_proof_free(dynshape_proof *proof) {
    if (proof) {
        arena_free(&((struct proof *)proof)->arena);
        free(proof);
    }
}

const dynshape_model_output *dynshape_proof_output(const dynshape_proof *proof, size_t index) {
    const struct proof *whole = (const struct proof *)proof;
    return whole && index < whole->output_count ? &whole->outputs[index] : NULL;
}
