/* Rules on a model against its spec. Their examples use the models under examples/. */
#include "base/rules/families.h"

#define SPEC_OF(inputs, dims) "{\"dynamic_shapes\": {" inputs "},\n \"dims\": {" dims "}}"
#define DIM_OF(name, min, max, derived)                                                            \
    "\"" name "\": {\"min\": " #min ", \"max\": " #max ", \"derived\": [" derived "]}"
#define DOUBLING(dims)                                                                             \
    "{\"dynamic_shapes\": {\"image\": [1, 3, \"h\", 16]},\n \"outputs\": {\"large\": [1, 3, "      \
    "\"2*h\", 32]},\n \"dims\": {" dims "}}"

const dynshape_rule verifying_rules[RULE_COUNT] = {
    [RULE_LAYER_FAILS] =
        {.name = "layer-fails",
         .severity = DYNSHAPE_ERROR,
         .summary = "An operator refuses its shapes.",
         .explanation =
             "The spec allows inputs on which the model stops with an error. The finding gives "
             "such inputs, the first layer that breaks on them, and where each clashing size came "
             "from. If the model was never meant for those inputs, narrow the spec. If a size is a "
             "constant that should have followed the input, tracing froze it: mend the model's "
             "code, and export it again.",
         .command = "verify examples/positions.onnx example",
         .bad = SPEC_OF("\"ids\": [1, \"seq\"]", DIM_OF("seq", 1, 1024, "")),
         .good = SPEC_OF("\"ids\": [1, \"seq\"]", DIM_OF("seq", 1, 512, ""))},
    [RULE_GUARD_FAILS] =
        {.name = "guard-fails",
         .severity = DYNSHAPE_ERROR,
         .summary = "A condition stored in a .pt2 is false.",
         .explanation =
             "torch.export stores the ranges and conditions under which its trace is right, and "
             "the loaded program refuses inputs that break one. The spec allows such inputs. "
             "Narrow the spec, or export again with wider dims and without the code that needs "
             "the condition.",
         .command = "verify examples/pairs.pt2 example",
         .bad = SPEC_OF("\"x\": [\"n\"]", DIM_OF("n", 8, 64, "")),
         .good = SPEC_OF("\"x\": [\"2*n\"]", DIM_OF("n", 4, 32, "\"2*n\""))},
    [RULE_OUTPUT_MISMATCH] =
        {.name = "output-mismatch",
         .severity = DYNSHAPE_ERROR,
         .summary = "An output differs from what the spec says of it.",
         .explanation = "The model runs, and returns another shape than the spec's \"outputs\" "
                        "promise. No runtime reports this. The usual cause is a size that the "
                        "export froze, and the finding names the layer that holds it.",
         .command = "verify examples/upscale.onnx example --ignore frozen-output",
         .bad = DOUBLING(DIM_OF("h", 16, 64, "")),
         .good = "{\"dynamic_shapes\": {\"image\": [1, 3, 16, 16]},\n"
                 " \"outputs\": {\"large\": [1, 3, 32, 32]},\n \"dims\": {}}"},
    [RULE_UNDECIDED_LAYER] =
        {.name = "undecided-layer",
         .severity = DYNSHAPE_WARNING,
         .summary = "A layer could be neither proved nor refuted.",
         .explanation =
             "The operator has no shape rule, its condition depends on the values in a tensor or "
             "on an axis that the spec only hints at, or the work limit was reached. The finding "
             "says which, and what was tried. The verdict is \"undecided\" even if this warning is "
             "ignored, and --strict then exits 1.",
         .command = "verify examples/custom.onnx example",
         .bad = SPEC_OF("\"x\": [\"seq\"]", DIM_OF("seq", 1, 256, "")),
         .good = SPEC_OF("\"x\": [\"seq\"]", DIM_OF("seq", 1, 128, ""))},
    [RULE_ASSUMED_CONDITION] =
        {.name = "assumed-condition",
         .severity = DYNSHAPE_WARNING,
         .summary = "A .pt2 asserts something that no input shape decides.",
         .explanation =
             "The program asserts a condition on sizes that depend on values alone, such as that "
             "NMS keeps two boxes. The proof takes it to be true. Inputs of an allowed shape can "
             "still break it, so make sure that your data cannot, or handle the case in the model.",
         .command = "verify examples/peaks.pt2 example",
         .bad = SPEC_OF("\"x\": [\"n\"]", DIM_OF("n", 2, 64, "")),
         .good = SPEC_OF("\"x\": [\"n\"]", DIM_OF("n", 2, 8, ""))},
    [RULE_FROZEN_OUTPUT] =
        {.name = "frozen-output",
         .severity = DYNSHAPE_WARNING,
         .summary = "An output does not follow the dims that the model declares for it.",
         .explanation =
             "The model declares an axis of an output dynamic, and its size is a constant; or it "
             "names the axis for a dim of an input, and the two differ. Often tracing froze a size "
             "that the code took from the input, and the model returns the wrong shape at every "
             "size but the example's.",
         .command = "verify examples/upscale.onnx example",
         .bad = SPEC_OF("\"image\": [1, 3, \"h\", \"h\"]", DIM_OF("h", 16, 64, "")),
         .good = SPEC_OF("\"image\": [1, 3, 16, 16]", "")},
    [RULE_LENIENT_RUNTIME] =
        {.name = "lenient-runtime",
         .severity = DYNSHAPE_WARNING,
         .summary = "The runtime lets through what the standard forbids.",
         .explanation =
             "ONNX Runtime runs a pooling window that is larger than its input, and an LSTM on an "
             "input of another width than its weights. The verdict follows the runtime, but "
             "PyTorch refuses these sizes, and the results there may mean nothing.",
         .command = "verify examples/pool.onnx example",
         .bad = SPEC_OF("\"audio\": [1, 1, \"length\"]", DIM_OF("length", 1, 4096, "")),
         .good = SPEC_OF("\"audio\": [1, 1, \"length\"]", DIM_OF("length", 2, 4096, ""))},
    [RULE_CANNOT_INFER] =
        {.name = "cannot-infer",
         .severity = DYNSHAPE_ERROR,
         .summary = "No part of the spec was found at which the model runs.",
         .explanation =
             "`infer` only narrows, so the spec must hold a shape that works. The errors before "
             "this one say what fails. If the message allows that such a shape exists, the search "
             "met its limit: pass one with --inputs, or narrow the ranges.",
         .command = "infer examples/positions.onnx example",
         .bad = SPEC_OF("\"ids\": [1, \"seq\"]", DIM_OF("seq", 600, 1024, "")),
         .good = SPEC_OF("\"ids\": [1, \"seq\"]", DIM_OF("seq", 1, 1024, ""))},
};
