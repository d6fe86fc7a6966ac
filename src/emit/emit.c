/* Checks the options of dynshape_emit against the spec, and runs a target. */
#include "emit/emit.h"

#include "base/options.h"
#include "json/source.h"

#include <errno.h>

static const struct target {
    const char *tool;
    void (*emit)(struct emitter *emitter);
} targets[] = {[DYNSHAPE_TARGET_TORCH] = {"PyTorch's loader", emit_torch},
               [DYNSHAPE_TARGET_PYTHON] = {"PyTorch", emit_python},
               [DYNSHAPE_TARGET_TRTEXEC] = {"trtexec", emit_trtexec},
               [DYNSHAPE_TARGET_ONNXRUNTIME] = {"ONNX Runtime", emit_onnxruntime},
               [DYNSHAPE_TARGET_OPENVINO] = {"OpenVINO", emit_openvino},
               [DYNSHAPE_TARGET_DYNAMIC_AXES] = {"dynamic_axes", emit_dynamic_axes},
               [DYNSHAPE_TARGET_TRITON] = {"Triton", emit_triton}};

static bool are_sound(const dynshape_emit_options *options) {
    if ((options->opt_size_count && !options->opt_sizes) ||
        (options->name_count && !options->names)) {
        return false;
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
    struct emitter emitter = {.spec = spec, .options = options, .tool = targets[target].tool};
    reporter_start(&emitter.reporter, findings, spec->source);
    dynshape_status status = options->model_path ? open_and_pair(&emitter, findings) : DYNSHAPE_OK;
    const int cause = errno;
    if (status == DYNSHAPE_OK) {
        status = choose_opt_values(&emitter, findings);
    }
    if (status == DYNSHAPE_OK) {
        targets[target].emit(&emitter);
    }
    emitter.reporter.out_of_memory |= emitter.arena.failed || emitter.out.failed;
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
