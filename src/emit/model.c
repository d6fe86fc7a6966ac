/* Opens the model of dynshape_emit, and pairs its inputs with the spec. */
#include "emit/emit.h"
#include "formats/open.h"

#include <errno.h>

/* Unlike dynshape_model_open, this works in a build that cannot verify. */
static dynshape_status read_model(dynshape_model *model, dynshape_findings *findings) {
    struct reporter reporter;
    reporter_start(&reporter, findings, (struct source){.name = model->name});
    dynshape_status status = open_model(model->name, READ_LAYERS, &reporter, &model->model, NULL);
    const int cause = errno;
    if (status == DYNSHAPE_OK && !model->model.graph) {
        report(&reporter, RULE_BAD_MODEL, at_origin(0), "this is text, not an .onnx or a .pt2");
        report_help(&reporter, "give --model the exported model that the spec is for");
    }
    status = worse_status(status, reporter_finish(&reporter));
    errno = cause;
    return status;
}

dynshape_status open_and_pair(struct emitter *emitter, dynshape_findings *findings) {
    const dynshape_emit_options *options = emitter->options;
    emitter->model = ARENA_NEW(&emitter->arena, dynshape_model);
    if (!emitter->model) {
        return DYNSHAPE_NO_MEMORY;
    }
    emitter->model->name = options->model_path;
    const dynshape_status status = read_model(emitter->model, findings);
    if (status != DYNSHAPE_OK) {
        return status;
    }
    const dynshape_verify_options names = {sizeof names, options->names, options->name_count, NULL};
    return pair_inputs(&emitter->model->model, emitter->spec, &names, &emitter->reporter,
                       &emitter->arena, &emitter->pairing) == PAIRING_FOUND
               ? DYNSHAPE_OK
               : DYNSHAPE_INVALID;
}

void close_model(struct emitter *emitter) {
    if (emitter->model) {
        model_free(&emitter->model->model);
    }
}
