/* The ONNX reader. The input is a model. */
#include "formats/onnx/onnx.h"
#include "fuzz/importing.h"

static void read_model(struct reading *reading, struct bytes source) {
    read_as_file(read_onnx, reading, source);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* An empty file is taken for JSON, and never reaches this reader. */
    if (size) {
        expect_model_import(read_model, MODEL_ONNX, (struct bytes){(const char *)data, size});
    }
    return 0;
}
