/* The rules of operators, and verify, infer and graph. The input is a graph as text, and then
 * perhaps a spec: a change to a number or a list there is still a model, where one to protobuf
 * seldom is. */
#include "fuzz/proving.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct bytes rest = {(const char *)data, size};
    const struct bytes graph = take_document(&rest);
    expect_proofs_of_text(graph, rest, NULL);
    return 0;
}
