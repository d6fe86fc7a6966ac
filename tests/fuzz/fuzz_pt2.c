/* The .pt2 reader, and the proofs of what it reads. The input is a zip, or the graph's JSON alone,
 * since a checksum stops any mutation of the graph inside a zip. */
#include "formats/pt2/program.h"
#include "formats/pt2/pt2.h"
#include "fuzz/importing.h"
#include "fuzz/proving.h"

#include <stdlib.h>
#include <string.h>

static void read_archive_or_graph(struct reading *reading, struct bytes source) {
    if (source.length >= 2 && memcmp(source.start, "PK", 2) == 0) {
        read_as_file(read_pt2, reading, source);
        return;
    }
    char *text = terminated(source);
    read_pt2_program(reading, text, source.length);
    free(text);
}

/* `is_given` is by the index of a value. */
static void expect_new(const struct value *const *values, size_t count, const struct node *producer,
                       bool *is_given) {
    for (size_t i = 0; i < count; i++) {
        const struct value *value = values[i];
        EXPECT(value || producer);
        if (value) {
            EXPECT(value->name && value->producer == producer && !is_given[value->index]);
            EXPECT(value->kind != VALUE_SCALAR || value->rank == 1);
            is_given[value->index] = true;
        }
    }
}

static void expect_given(const struct value *const *values, size_t count, const bool *is_given) {
    for (size_t i = 0; i < count; i++) {
        EXPECT(!values[i] || !values[i]->name[0] || is_given[values[i]->index]);
    }
}

/* Each value is given once, and before it is used. */
static void expect_order(const struct graph *graph, bool *is_given) {
    expect_new(graph->inputs, graph->input_count, NULL, is_given);
    expect_new(graph->weights, graph->weight_count, NULL, is_given);
    for (size_t i = 0; i < graph->node_count; i++) {
        const struct node *node = graph->nodes[i];
        expect_given(node->inputs, node->input_count, is_given);
        for (size_t j = 0; j < node->attribute_count; j++) {
            if (node->attributes[j].kind == ATTRIBUTE_GRAPH) {
                expect_order(node->attributes[j].graph, is_given);
            }
        }
        expect_new(node->outputs, node->output_count, node, is_given);
    }
    expect_given(graph->outputs, graph->output_count, is_given);
}

static void expect_layers(struct bytes source) {
    dynshape_findings *findings = new_findings();
    struct reporter reporter;
    dynshape_model opened = {.name = "model"};
    struct model *model = &opened.model;
    reporter_start(&reporter, findings, (struct source){.name = "model"});
    model_start(model, MODEL_PT2);
    read_archive_or_graph(
        &(struct reading){.reporter = &reporter, .model = model, .depth = READ_LAYERS}, source);
    const dynshape_status status = reporter_finish(&reporter);
    expect_verdict(status, findings, source.length);
    if (status == DYNSHAPE_OK) {
        bool *is_given = ARENA_ARRAY(&model->arena, bool, model->value_count);
        EXPECT(model->graph && is_given);
        expect_order(model->graph, is_given);
        expect_proofs(&opened, (struct bytes){"", 0}, NULL);
    }
    model_free(model);
    dynshape_findings_free(findings);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const struct bytes source = {(const char *)data, size};
    expect_model_import(read_archive_or_graph, MODEL_PT2, source);
    expect_layers(source);
    return 0;
}
