/* A model's own declaration as a spec. What a spec cannot say needs no finding here, since `verify`
 * reads it from the model. */
#include "import/names.h"
#include "import/ranges.h"
#include "import/write.h"

#include <dynshape/verify.h>

static void assume_minima(struct symbols *symbols) {
    for (size_t i = 0; i < symbols->root_count; i++) {
        struct symbol *root = symbols->roots[i];
        if (!root->has_range && root->range.low < 1 && root->range.high > 1) {
            root->range.low = 1;
        }
    }
}

static dynshape_builder *describe_declaration(struct importer *importer) {
    struct symbols symbols = {.importer = importer};
    if (!collect_symbols(&symbols)) {
        return NULL;
    }
    bound_symbols(&symbols);
    assume_minima(&symbols);
    name_roots(&symbols);
    return importer->arena->failed ? NULL : write_spec(&symbols);
}

dynshape_status dynshape_model_spec(dynshape_model *model, dynshape_findings *findings,
                                    dynshape_spec **spec) {
    if (spec) {
        *spec = NULL;
    }
    if (!model || !spec) {
        return DYNSHAPE_MISUSE;
    }
    const dynshape_import_options options = {.size = sizeof options};
    struct arena arena = {0};
    struct reporter reporter;
    reporter_start(&reporter, findings, (struct source){.name = model->name});
    struct importer importer = {.model = &model->model,
                                .arena = &arena,
                                .options = &options,
                                .reporter = &reporter,
                                .is_declaration = true};
    index_examples(&importer.examples, &arena, NULL);
    dynshape_builder *builder = describe_declaration(&importer);
    reporter.out_of_memory |= arena.failed;
    arena_free(&arena);
    const dynshape_status status = reporter_finish(&reporter);
    if (status != DYNSHAPE_OK) {
        dynshape_builder_free(builder);
        return status;
    }
    return builder_finish_derived(builder, model->name, findings, spec);
}
