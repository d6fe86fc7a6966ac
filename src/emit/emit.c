/* Checks the options of dynshape_emit against the spec, and runs a target. */
#include "emit/emit.h"

#include "analysis/check/check.h"
#include "base/options.h"
#include "base/suggest.h"
#include "json/source.h"

#include <inttypes.h>
#include <string.h>

static const struct target {
    const char *tool;
    void (*emit)(struct emitter *emitter);
} targets[] = {[DYNSHAPE_TARGET_TORCH] = {"PyTorch's loader", emit_torch},
               [DYNSHAPE_TARGET_PYTHON] = {"PyTorch", emit_python},
               [DYNSHAPE_TARGET_TRTEXEC] = {"trtexec", emit_trtexec},
               [DYNSHAPE_TARGET_ONNXRUNTIME] = {"ONNX Runtime", emit_onnxruntime},
               [DYNSHAPE_TARGET_OPENVINO] = {"OpenVINO", emit_openvino},
               [DYNSHAPE_TARGET_DYNAMIC_AXES] = {"dynamic_axes", emit_dynamic_axes}};

static void report_unknown_dim(struct emitter *emitter, const char *name) {
    const dynshape_spec *spec = emitter->spec;
    struct reporter *reporter = &emitter->reporter;
    struct suggestion suggestion = suggest_for(name, strlen(name));
    for (size_t i = 0; i < spec->dim_count; i++) {
        suggest_consider(&suggestion, spec->dims[i].name);
    }
    report(reporter, RULE_BAD_OPTION, at_key(at_node(reporter, spec->tree)),
           "--opt names %s, which is not a dim of the spec", quote(name).text);
    if (suggestion.best) {
        report_help(reporter, "did you mean %s?", quote(suggestion.best).text);
    } else {
        report_help(reporter, "name a key of \"dims\"; derived dims and sums follow from those");
    }
}

static void apply_opt_size(struct emitter *emitter, const dynshape_opt_size *opt, bool *is_set) {
    struct reporter *reporter = &emitter->reporter;
    size_t index = 0;
    if (!dynshape_dim_find(emitter->spec, opt->dim, &index)) {
        report_unknown_dim(emitter, opt->dim);
        return;
    }
    const struct dim *dim = &emitter->spec->dims[index];
    if (!interval_holds(dim->range, opt->size)) {
        report(reporter, RULE_BAD_OPTION, at_dim(reporter, dim),
               "--opt gives %s the size %" PRId64 ", outside its range %s", quote(dim->name).text,
               opt->size, range_text(dim_range(dim)).text);
        report_help(reporter, "give the size of the dim itself, not of an axis derived from it, "
                              "or widen the range");
    } else if (is_set[index] && emitter->opt_values[index] != opt->size) {
        report(reporter, RULE_BAD_OPTION, at_dim(reporter, dim), "--opt gives %s two sizes",
               quote(dim->name).text);
        report_help(reporter, "remove one of the two");
    } else {
        emitter->opt_values[index] = opt->size;
        is_set[index] = true;
    }
}

/* Returns the verdict on the example. */
static dynshape_status choose_opt_values(struct emitter *emitter, dynshape_findings *findings) {
    const dynshape_spec *spec = emitter->spec;
    const dynshape_emit_options *options = emitter->options;
    int64_t *values = ARENA_ARRAY(&emitter->arena, int64_t, spec->dim_count);
    bool *is_set = ARENA_ARRAY(&emitter->arena, bool, spec->dim_count);
    if (!values || !is_set) {
        return DYNSHAPE_NO_MEMORY;
    }
    if (options->example) {
        const dynshape_status status = check_inputs(
            spec, options->example, 0, rule_set_of(RULE_UNCHECKED_AXIS), findings, values);
        if (status != DYNSHAPE_OK) {
            return status;
        }
    }
    for (size_t i = 0; i < spec->dim_count; i++) {
        if (!options->example || values[i] == DYNSHAPE_UNBOUND) {
            values[i] = middle_of(spec->dims[i].range.low, spec->dims[i].range.high);
        }
    }
    emitter->opt_values = values;
    for (size_t i = 0; i < options->opt_size_count; i++) {
        apply_opt_size(emitter, &options->opt_sizes[i], is_set);
    }
    return DYNSHAPE_OK;
}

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
    dynshape_status status = choose_opt_values(&emitter, findings);
    if (status == DYNSHAPE_OK) {
        targets[target].emit(&emitter);
    }
    emitter.reporter.out_of_memory |= emitter.arena.failed || emitter.out.failed;
    status = worse_status(status, source_finish(&emitter.reporter));
    if (status == DYNSHAPE_OK) {
        status = buffer_release(&emitter.out, text);
    }
    buffer_free(&emitter.out);
    arena_free(&emitter.arena);
    return status;
}
