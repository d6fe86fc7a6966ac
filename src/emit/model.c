/* Opens the model of dynshape_emit, and pairs its inputs with the spec. */
#include "analysis/verify/given_model.h"
#include "emit/emit.h"

dynshape_status open_and_pair(struct emitter *emitter, dynshape_findings *findings) {
    const dynshape_emit_options *options = emitter->options;
    emitter->model = ARENA_NEW(&emitter->arena, dynshape_model);
    if (!emitter->model) {
        return DYNSHAPE_NO_MEMORY;
    }
    emitter->model->name = options->model_path;
    const dynshape_status status =
        open_given_model(options->model_path, findings, &emitter->model->model);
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
