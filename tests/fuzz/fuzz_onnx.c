/* The ONNX reader. The input is a model. */
#include "fuzz/importing.h"

static void read_model(struct importer *importer, struct bytes source) {
    read_as_file(read_onnx, importer, source);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* An empty file is taken for JSON, and never reaches this reader. */
    if (size) {
        expect_import(read_model, (struct bytes){(const char *)data, size}, NULL);
    }
    return 0;
}
