/* Checks the options of dynshape_emit against the spec, and runs a target. */
#include "emit/emit.h"

#include "base/options.h"
#include "json/source.h"

#include <errno.h>

static const struct target {
    const char *tool;
    void (*emit)(struct emitter *emitter);
    enum input_form form;
} targets[] = {
    [DYNSHAPE_TARGET_TORCH] = {"PyTorch's loader", emit_torch, AS_TREE},
    [DYNSHAPE_TARGET_PYTHON] = {"PyTorch", emit_python, AS_TREE},
    [DYNSHAPE_TARGET_TRTEXEC] = {"trtexec", emit_trtexec, AS_LIST},
    [DYNSHAPE_TARGET_ONNXRUNTIME] = {"ONNX Runtime", emit_onnxruntime, AS_LIST},
    [DYNSHAPE_TARGET_OPENVINO] = {"OpenVINO", emit_openvino, AS_LIST},
    [DYNSHAPE_TARGET_DYNAMIC_AXES] = {"dynamic_axes", emit_dynamic_axes, AS_LIST},
    [DYNSHAPE_TARGET_TRITON] = {"Triton", emit_triton, AS_LIST},
    [DYNSHAPE_TARGET_TORCH_TENSORRT] = {"Torch-TensorRT", emit_torch_tensorrt, AS_TRACED_LIST}};

static bool are_sound(const dynshape_emit_options *options) {
    if ((options->opt_size_count && !options->opt_sizes) ||
        (options->name_count && !options->names) ||
        (options->opt_shape_count && !options->opt_shapes)) {
        return false;
    }
    for (size_t i = 0; i < options->opt_shape_count; i++) {
        const dynshape_opt_shape *shape = &options->opt_shapes[i];
        if (!shape->input || (shape->rank && !shape->sizes)) {
            return false;
        }
    }
    for (size_t i = 0; i < options->opt_size_count; i++) {
        if (!options->opt_sizes[i].dim) {
            return false;
        }
    }
    for (size_t i = 0; i < options->name_count; i++) {
        if (!options->names[i]) {
            return false;
        }
    }
    return true;
}

static void run_target(struct emitter *emitter, dynshape_target target) {
    struct reporter *reporter = &emitter->reporter;
    if (target == DYNSHAPE_TARGET_TRITON && !emitter->model) {
        report(reporter, RULE_CANNOT_EMIT, at_key(at_node(reporter, emitter->spec->tree)),
               "Triton needs the types and the outputs, which a spec does not have");
        report_help(reporter, "add --model FILE");
        return;
    }
    emitter->has_names = emitter->form != AS_TREE && name_inputs(emitter);
    settle_opt_values(emitter);
    if ((emitter->has_names || emitter->form == AS_TREE) && !emitter->arena.failed) {
        targets[target].emit(emitter);
    }
}

dynshape_status dynshape_emit(const dynshape_spec *spec, dynshape_target target,
                              const dynshape_emit_options *options, dynshape_findings *findings,
                              char **text) {
    dynshape_emit_options copy;
    options = read_options(options, FIRST_EMIT_OPTIONS_SIZE, &copy, sizeof copy);
    if (text) {
        *text = NULL;
    }
    if (!spec || !text || (size_t)target >= COUNT_OF(targets) || !options || !are_sound(options)) {
        return DYNSHAPE_MISUSE;
    }
    struct emitter emitter = {.spec = spec,
                              .options = options,
                              .tool = targets[target].tool,
                              .form = targets[target].form};
    reporter_start(&emitter.reporter, findings, spec->source);
    dynshape_status status = options->model_path ? open_and_pair(&emitter, findings) : DYNSHAPE_OK;
    const int cause = errno;
    if (status == DYNSHAPE_OK) {
        status = default_opt_values(&emitter, findings);
    }
    if (status == DYNSHAPE_OK) {
        run_target(&emitter, target);
    }
    emitter.reporter.out_of_memory |= emitter.arena.failed || emitter.out.failed ||
                                      (emitter.model && emitter.model->model.arena.failed);
    status = worse_status(status, source_finish(&emitter.reporter));
    if (status == DYNSHAPE_OK) {
        status = buffer_release(&emitter.out, text);
    }
    buffer_free(&emitter.out);
    close_model(&emitter);
    arena_free(&emitter.arena);
    errno = cause;
    return status;
}
