#include "fuzz/proving.h"

#include "base/text.h"
#include "formats/onnx/onnx.h"
#include "fuzz/importing.h"
#include "support/onnx_text.h"
#include "support/onnx_writer.h"

#include <cJSON.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 3, FORMS = DYNSHAPE_DRAW_TENSORBOARD + 1, USUAL_OPSET = 19 };

struct trial {
    dynshape_model *model;
    dynshape_verify_options options;
    dynshape_findings *findings;
    size_t length; /* of the spec's text */
};

static void expect_json(const char *text) {
    cJSON *value = cJSON_Parse(text);
    EXPECT(value);
    cJSON_Delete(value);
}

static bool gives(const struct trial *trial, const dynshape_spec *spec,
                  dynshape_proof_verdict verdict) {
    dynshape_proof *proof = NULL;
    EXPECT(dynshape_verify(trial->model, spec, &trial->options, NULL, &proof) <= DYNSHAPE_INVALID);
    const bool is_given = proof && proof->verdict == verdict;
    dynshape_proof_free(proof);
    return is_given;
}

/* A spec of these very shapes does not get this verdict. */
static void expect_point_denies(const struct trial *trial, const char *inputs,
                                dynshape_proof_verdict verdict) {
    struct buffer text = {0};
    dynshape_spec *point = NULL;
    buffer_format(&text, "{\"dynamic_shapes\": %s, \"dims\": {}}", inputs);
    if (dynshape_spec_load(text.bytes, text.length, NULL, NULL, &point) == DYNSHAPE_OK) {
        EXPECT(!gives(trial, point, verdict));
    }
    dynshape_spec_free(point);
    free(text.bytes);
}

/* A hint or a null takes the model's own size in a proof, and any size in a sample. */
static bool leaves_sizes_open(const dynshape_spec *spec) {
    char *dump = NULL;
    EXPECT(dynshape_spec_dump(spec, &dump) == DYNSHAPE_OK);
    const char *null = strstr(dump, "null");
    const char *dims = strstr(dump, "\n  \"dims\"");
    const bool is_open = strstr(dump, "_DimHint") || (null && (!dims || null < dims));
    dynshape_free(dump);
    return is_open;
}

static void expect_samples_run(const struct trial *trial, const dynshape_spec *spec) {
    dynshape_sampler *sampler = NULL;
    dynshape_sampler_new(spec, NULL, NULL, &sampler);
    for (size_t i = 0; sampler && i < SAMPLES; i++) {
        const char *inputs = NULL;
        EXPECT(dynshape_sampler_next(sampler, &inputs) == DYNSHAPE_OK);
        expect_point_denies(trial, inputs, DYNSHAPE_PROOF_FAILS);
    }
    dynshape_sampler_free(sampler);
}

/* Returns whether the spec fails. */
static bool expect_verified(const struct trial *trial, const dynshape_spec *spec) {
    dynshape_proof *proof = NULL;
    const dynshape_status status =
        dynshape_verify(trial->model, spec, &trial->options, trial->findings, &proof);
    expect_verdict(status, trial->findings, trial->length);
    if (!proof) {
        EXPECT(status == DYNSHAPE_INVALID);
        return false;
    }
    EXPECT((proof->verdict == DYNSHAPE_PROOF_FAILS) == (status == DYNSHAPE_INVALID));
    for (size_t i = 0; dynshape_proof_output(proof, i); i++) {
        expect_json(dynshape_proof_output(proof, i)->shape);
    }
    if (proof->verdict == DYNSHAPE_PROOF_FAILS) {
        const char *example = proof->counterexample;
        dynshape_inputs *inputs = load_inputs((struct bytes){example, strlen(example)});
        EXPECT(inputs && dynshape_check(spec, inputs, 0, NULL, NULL) == DYNSHAPE_OK);
        dynshape_inputs_free(inputs);
        if (proof->node_op) {
            expect_point_denies(trial, example, DYNSHAPE_PROOF_HOLDS);
        }
    } else if (proof->verdict == DYNSHAPE_PROOF_HOLDS && !leaves_sizes_open(spec)) {
        expect_samples_run(trial, spec);
    }
    dynshape_proof_free(proof);
    return status == DYNSHAPE_INVALID;
}

static void expect_inferred(const struct trial *trial, const dynshape_spec *spec) {
    const dynshape_infer_options options = {.size = sizeof options, .verify = &trial->options};
    dynshape_spec *inferred = NULL;
    const dynshape_status status =
        dynshape_infer(trial->model, spec, &options, trial->findings, &inferred, NULL, NULL);
    expect_outcome(status, inferred, trial->findings, SIZE_MAX);
    if (inferred) {
        EXPECT(!gives(trial, inferred, DYNSHAPE_PROOF_FAILS));
        expect_round_trip(inferred);
    }
    dynshape_spec_free(inferred);
}

/* One form for each model, since each is a proof of its own. */
static void expect_drawn(const struct trial *trial, const dynshape_spec *spec) {
    const size_t choice = trial->model->model.value_count;
    const dynshape_drawing_form form = (dynshape_drawing_form)(choice % FORMS);
    const dynshape_draw_options options = {sizeof options, &trial->options, choice / FORMS % 2};
    char *bytes = NULL;
    const dynshape_status status =
        dynshape_draw(trial->model, spec, form, &options, NULL, &bytes, NULL);
    EXPECT(status == (bytes ? DYNSHAPE_OK : DYNSHAPE_INVALID));
    if (bytes && form == DYNSHAPE_DRAW_JSON) {
        expect_json(bytes);
    }
    dynshape_free(bytes);
}

void expect_proofs(dynshape_model *model, struct bytes text, const dynshape_ops *ops) {
    const struct trial trial = {
        model, {.size = sizeof trial.options, .ops = ops}, new_findings(), decoded_length(text)};
    dynshape_spec *spec = NULL;
    const dynshape_status status =
        text.length ? dynshape_spec_load(text.start, text.length, NULL, trial.findings, &spec)
                    : dynshape_model_spec(model, trial.findings, &spec);
    expect_outcome(status, spec, trial.findings, trial.length);
    if (spec) {
        if (expect_verified(&trial, spec)) {
            expect_inferred(&trial, spec);
        }
        expect_drawn(&trial, spec);
    }
    dynshape_spec_free(spec);
    dynshape_findings_free(trial.findings);
}

static void expect_proofs_of_file(struct bytes file, struct bytes spec, const dynshape_ops *ops) {
    dynshape_model opened = {.name = "model"};
    struct reporter reporter;
    reporter_start(&reporter, NULL, (struct source){.name = opened.name});
    model_start(&opened.model, MODEL_ONNX);
    read_as_file(
        read_onnx,
        &(struct reading){.reporter = &reporter, .model = &opened.model, .depth = READ_LAYERS},
        file);
    if (reporter_finish(&reporter) == DYNSHAPE_OK) {
        expect_proofs(&opened, spec, ops);
    }
    model_free(&opened.model);
}

void expect_proofs_of_text(struct bytes graph, struct bytes spec, const dynshape_ops *ops) {
    char *text = terminated(graph);
    const char *cursor = text;
    struct buffer inputs = {0};
    struct buffer fields;
    if (try_graph_from_text(&cursor, &inputs, &fields)) {
        int64_t opset = USUAL_OPSET;
        cursor = strstr(cursor, "opset=");
        if (cursor && take(&cursor, "opset=")) {
            take_integer(&cursor, &opset);
        }
        fields = FIELDS(onnx_model(opset, fields), onnx_opset("com.microsoft", 1),
                        onnx_opset("ai.onnx.ml", 5));
        expect_proofs_of_file((struct bytes){fields.bytes, fields.length}, spec, ops);
    }
    free(fields.bytes);
    free(inputs.bytes);
    free(text);
}
