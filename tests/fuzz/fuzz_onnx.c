/* The ONNX reader, at both depths, and the proofs of what it reads. The input is a model. */
#include "formats/onnx/onnx.h"
#include "fuzz/importing.h"
#include "fuzz/proving.h"

#include <stdlib.h>

static void read_model(struct reading *reading, struct bytes source) {
    read_as_file(read_onnx, reading, source);
}

struct walk {
    size_t value_count;
    bool *is_made; /* by index */
};

static void expect_made(const struct walk *walk, const struct value *const *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        EXPECT(!values[i] || walk->is_made[values[i]->index]);
    }
}

static void make(struct walk *walk, const struct value *const *values, size_t count,
                 const struct node *producer) {
    for (size_t i = 0; i < count; i++) {
        if (values[i]) {
            EXPECT(values[i]->index < walk->value_count && !walk->is_made[values[i]->index]);
            EXPECT(values[i]->producer == producer);
            walk->is_made[values[i]->index] = true;
        }
    }
}

/* Each value is made once, and before any use of it. */
static void expect_order(struct walk *walk, const struct graph *graph) {
    make(walk, graph->inputs, graph->input_count, NULL);
    make(walk, graph->weights, graph->weight_count, NULL);
    for (size_t i = 0; i < graph->node_count; i++) {
        const struct node *node = graph->nodes[i];
        expect_made(walk, node->inputs, node->input_count);
        for (size_t j = 0; j < node->attribute_count; j++) {
            if (node->attributes[j].kind == ATTRIBUTE_GRAPH) {
                expect_order(walk, node->attributes[j].graph);
            }
        }
        make(walk, node->outputs, node->output_count, node);
    }
    expect_made(walk, graph->outputs, graph->output_count);
}

static void expect_layers(struct bytes source) {
    dynshape_findings *findings = new_findings();
    struct reporter reporter;
    dynshape_model opened = {.name = "model"};
    struct model *model = &opened.model;
    reporter_start(&reporter, findings, (struct source){.name = "model"});
    model_start(model, MODEL_ONNX);
    read_model(&(struct reading){.reporter = &reporter, .model = model, .depth = READ_LAYERS},
               source);
    expect_outcome(reporter_finish(&reporter), model->graph, findings, source.length);
    if (model->graph) {
        struct walk walk = {model->value_count, calloc(model->value_count + 1, sizeof(bool))};
        EXPECT(walk.is_made && model->graph->input_count == model->arguments.child_count);
        expect_order(&walk, model->graph);
        free(walk.is_made);
        expect_proofs(&opened, (struct bytes){"", 0}, NULL);
    }
    model_free(model);
    dynshape_findings_free(findings);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const struct bytes source = {(const char *)data, size};
    /* An empty file is taken for JSON, and never reaches this reader. */
    if (size) {
        expect_model_import(read_model, MODEL_ONNX, source);
        expect_layers(source);
    }
    return 0;
}
