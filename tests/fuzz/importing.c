#include "fuzz/importing.h"

#include "import/import.h"

#include <stdlib.h>

/* `read` is NULL for a config. */
static void expect_import(source_reader *read, enum model_format format, struct bytes source,
                          const dynshape_inputs *example) {
    const dynshape_import_options options = {.size = sizeof options, .example = example};
    dynshape_findings *findings = new_findings();
    struct reporter reporter;
    struct model model;
    struct buffer config = {0};
    reporter_start(&reporter, findings, (struct source){.name = "model"});
    model_start(&model, format);
    if (read) {
        read(&(struct reading){.reporter = &reporter, .model = &model, .depth = READ_INTERFACE},
             source);
    } else {
        buffer_append(&config, source.start, source.length);
    }
    dynshape_spec *spec = NULL;
    const dynshape_status status = import_model(&model, &config, &options, &reporter, &spec);
    buffer_free(&config);
    model_free(&model);
    expect_outcome(status, spec, findings, decoded_length(source));
    if (spec) {
        expect_round_trip(spec);
    }
    dynshape_spec_free(spec);
    dynshape_findings_free(findings);
}

void expect_model_import(source_reader *read, enum model_format format, struct bytes source) {
    expect_import(read, format, source, NULL);
}

void expect_config_import(struct bytes source, const dynshape_inputs *example) {
    expect_import(NULL, MODEL_CONFIG, source, example);
}

void read_as_file(void (*read)(struct reading *), struct reading *reading, struct bytes source) {
    char *copy = terminated(source);
    reading->file = fmemopen(copy, source.length, "rb");
    reading->size = (int64_t)source.length;
    EXPECT(reading->file);
    read(reading);
    (void)fclose(reading->file);
    free(copy);
}
