/* What must hold of verify, infer and graph, for any model and any spec. */
#ifndef FUZZ_PROVING_H
#define FUZZ_PROVING_H

#include "fuzz/properties.h"
#include "graph/model.h"

/* `text` is a spec. If it is empty, the model's own declaration serves. `ops` may be NULL. */
void expect_proofs(dynshape_model *model, struct bytes text, const dynshape_ops *ops);

/* The same for a graph as in support/onnx_text.h, which "opset=N" may follow. */
void expect_proofs_of_text(struct bytes graph, struct bytes spec, const dynshape_ops *ops);

#endif
