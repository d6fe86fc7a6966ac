/* Opens a model with its layers. */
#include "analysis/verify/verification.h"
#include "formats/open.h"

#include <errno.h>
#include <stdlib.h>

static dynshape_status open_layers(const char *path, struct reporter *reporter,
                                   struct model *model) {
#ifdef HAVE_ISL
    return open_model(path, READ_LAYERS, reporter, model, NULL);
#else
    (void)path;
    model_start(model, MODEL_CONFIG);
    report(reporter, RULE_BAD_MODEL, at_origin(0), "this build of dynshape cannot verify models");
    report_help(reporter, "install libisl-dev, and build it again");
    return DYNSHAPE_UNSUPPORTED;
#endif
}

dynshape_status dynshape_model_open(const char *path, const char *name, dynshape_findings *findings,
                                    dynshape_model **model) {
    if (model) {
        *model = NULL;
    }
    if (!path || !model) {
        return DYNSHAPE_MISUSE;
    }
    dynshape_model *opened = malloc(sizeof *opened);
    if (!opened) {
        return DYNSHAPE_NO_MEMORY;
    }
    struct reporter reporter;
    reporter_start(&reporter, findings, (struct source){.name = name ? name : path});
    dynshape_status status = open_layers(path, &reporter, &opened->model);
    const int cause = errno;
    if (status == DYNSHAPE_OK && !opened->model.graph) {
        report(&reporter, RULE_BAD_MODEL, at_origin(0), "this is text, not an .onnx or a .pt2");
        report_help(&reporter, "give the model first, and then its spec");
    }
    opened->name = arena_string(&opened->model.arena, reporter.source.name);
    reporter.out_of_memory |= !opened->name;
    status = worse_status(status, reporter_finish(&reporter));
    if (status == DYNSHAPE_OK) {
        *model = opened;
    } else {
        dynshape_model_free(opened);
    }
    errno = cause;
    return status;
}

void dynshape_model_free(dynshape_model *model) {
    if (model) {
        model_free(&model->model);
        free(model);
    }
}
