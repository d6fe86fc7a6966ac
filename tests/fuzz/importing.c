#include "fuzz/importing.h"

#include <stdlib.h>

void expect_import(source_reader *read, struct bytes source, const dynshape_inputs *example) {
    const dynshape_import_options options = {.size = sizeof options, .example = example};
    dynshape_findings *findings = new_findings();
    struct reporter reporter;
    struct importer importer;
    reporter_start(&reporter, findings, (struct source){.name = "model"});
    EXPECT(importer_start(&importer, &reporter, &options));
    read(&importer, source);
    dynshape_spec *spec = NULL;
    const dynshape_status status = importer_finish(&importer, findings, &spec);
    expect_outcome(status, spec, findings, decoded_length(source));
    if (spec) {
        expect_round_trip(spec);
    }
    dynshape_spec_free(spec);
    dynshape_findings_free(findings);
}

void read_as_file(void (*read)(struct importer *, FILE *, int64_t), struct importer *importer,
                  struct bytes source) {
    char *copy = terminated(source);
    FILE *file = fmemopen(copy, source.length, "rb");
    EXPECT(file);
    read(importer, file, (int64_t)source.length);
    (void)fclose(file);
    free(copy);
}
