#include "import/import.h"

#include "base/options.h"
#include "formats/open.h"
#include "formats/trtexec/flags.h"
#include "import/axes.h"
#include "import/conditions.h"
#include "import/config.h"
#include "import/known_shapes.h"
#include "import/names.h"
#include "import/non_tensors.h"
#include "import/range_findings.h"
#include "import/ranges.h"
#include "import/trtexec.h"
#include "import/write.h"
#include "json/source.h"

#include <errno.h>

static bool has_failed(const struct importer *importer) {
    importer->reporter->out_of_memory |= importer->arena->failed;
    return importer->reporter->errors || importer->reporter->out_of_memory;
}

/* Returns a builder that holds the spec, or NULL. */
static dynshape_builder *describe_spec(struct importer *importer) {
    struct symbols symbols = {.importer = importer};
    if (!collect_symbols(&symbols)) {
        return NULL;
    }
    bound_symbols(&symbols);
    report_non_tensors(&symbols);
    report_lost_conditions(&symbols);
    report_unmatched_ranges(&symbols);
    name_roots(&symbols);
    if (importer->arena->failed) {
        return NULL;
    }
    report_changed_ranges(&symbols);
    report_lost_axes(&symbols);
    return write_spec(&symbols);
}

dynshape_status import_model(struct model *model, const struct buffer *config,
                             const dynshape_import_options *options, struct reporter *reporter,
                             dynshape_spec **spec) {
    dynshape_findings *findings = reporter->list;
    struct importer importer = {
        .model = model, .arena = &model->arena, .options = options, .reporter = reporter};
    struct shape_list shapes = {0};
    index_examples(&importer.examples, importer.arena, options->example);
    if (!has_failed(&importer) && model->format == MODEL_CONFIG) {
        (is_trtexec_text(importer.arena, config) ? model_from_trtexec
                                                 : model_from_config)(&importer, config, &shapes);
    }
    dynshape_builder *builder = has_failed(&importer) ? NULL : describe_spec(&importer);
    reporter->out_of_memory |= model->arena.failed;
    dynshape_status status = source_finish(reporter);
    if (status != DYNSHAPE_OK) {
        dynshape_builder_free(builder);
        return status;
    }
    dynshape_spec *made = NULL;
    status = builder_finish_derived(builder, reporter->source.name, findings, &made);
    if (status == DYNSHAPE_OK && shapes.count) {
        status = check_known_shapes(made, &shapes, reporter->source, options->example, findings);
    }
    return spec_hand_over(made, status, spec);
}

static bool are_sound_options(const dynshape_import_options *options) {
    if (options->renaming_count && !options->renamings) {
        return false;
    }
    for (size_t i = 0; i < options->renaming_count; i++) {
        if (!options->renamings[i].from || !options->renamings[i].to) {
            return false;
        }
    }
    return true;
}

dynshape_status dynshape_import(const char *path, const dynshape_import_options *options,
                                dynshape_findings *findings, dynshape_spec **spec) {
    dynshape_import_options copy;
    options = read_options(options, FIRST_IMPORT_OPTIONS_SIZE, &copy, sizeof copy);
    if (spec) {
        *spec = NULL;
    }
    if (!path || !spec || !options || !are_sound_options(options)) {
        return DYNSHAPE_MISUSE;
    }
    struct reporter reporter;
    struct model model;
    struct buffer config = {0};
    reporter_start(&reporter, findings,
                   (struct source){.name = options->name ? options->name : path});
    dynshape_status status = open_model(path, READ_INTERFACE, &reporter, &model, &config);
    const int io_error = errno;
    status = status == DYNSHAPE_OK ? import_model(&model, &config, options, &reporter, spec)
                                   : worse_status(status, reporter_finish(&reporter));
    buffer_free(&config);
    model_free(&model);
    errno = io_error;
    return status;
}
