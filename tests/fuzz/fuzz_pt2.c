/* The .pt2 reader. The input is a zip, or the graph's JSON alone, since a checksum stops any
 * mutation of the graph inside a zip. */
#include "formats/pt2/program.h"
#include "formats/pt2/pt2.h"
#include "fuzz/importing.h"

#include <stdlib.h>
#include <string.h>

static void read_archive_or_graph(struct reading *reading, struct bytes source) {
    if (source.length >= 2 && memcmp(source.start, "PK", 2) == 0) {
        read_as_file(read_pt2, reading, source);
        return;
    }
    char *text = terminated(source);
    read_pt2_program(reading, text, source.length);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    expect_model_import(read_archive_or_graph, MODEL_PT2, (struct bytes){(const char *)data, size});
    return 0;
}
