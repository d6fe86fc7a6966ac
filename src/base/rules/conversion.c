/* Rules on models, options and conversions. */
#include "base/rules/families.h"

const dynshape_rule conversion_rules[RULE_COUNT] = {
    [RULE_BAD_MODEL] = {.name = "bad-model",
                        .severity = DYNSHAPE_ERROR,
                        .summary = "The file is not a model or a config that can be read.",
                        .explanation =
                            "A model is a .pt2 from torch.export.save or an .onnx; `import` also "
                            "reads Olive or dynamic_axes JSON and a trtexec command. The file is "
                            "cut short, corrupt or of another kind, its graph has a node that no "
                            "shape can mend, or it leaves out a rank that --inputs must supply. A "
                            "build that lacks the library for the job says so under this rule too.",
                        .command = "import example",
                        .bad = "version https://git-lfs.github.com/spec/v1",
                        .good = "{\"input_names\": [\"x\"], \"input_shapes\": [[2, 3]], "
                                "\"dynamic_axes\": {\"x\": {\"0\": \"n\"}}}"},
    [RULE_BAD_OPTION] =
        {.name = "bad-option",
         .severity = DYNSHAPE_ERROR,
         .summary = "An option or a setting cannot be applied.",
         .explanation =
             "--dim and --rename must name dims that exist, and a range must leave the spec sound. "
             "--opt must give a dim a size, or an input a shape, that the spec takes. --names must "
             "give each tensor a name of its own. `ops` needs an operator that has a rule, and a "
             "shape for each input that it must have. In .dynshape.json, each warning must exist, "
             "and each path and glob be well formed.",
         .command = "emit example --to trtexec --opt n=16",
         .bad = "{\"dynamic_shapes\": {\"x\": [\"n\", 3]},\n"
                " \"dims\": {\"n\": {\"min\": 1, \"max\": 8, \"derived\": []}}}",
         .good = sound_spec},
    [RULE_CANNOT_EMIT] = {.name = "cannot-emit",
                          .severity = DYNSHAPE_ERROR,
                          .summary = "The target cannot express the spec.",
                          .explanation =
                              "A TensorRT profile needs a greatest size for every axis, and a hint "
                              "or a null records no size at all. Guessing one would fail in "
                              "production, so the finding says what to add.",
                          .command = "emit example --to trtexec",
                          .bad =
                              "{\"dynamic_shapes\": {\"x\": [\"n\", 3]},\n"
                              " \"dims\": {\"n\": {\"min\": 1, \"max\": null, \"derived\": []}}}",
                          .good = sound_spec},
    [RULE_LOSSY_CONVERSION] =
        {.name = "lossy-conversion",
         .severity = DYNSHAPE_WARNING,
         .summary = "A conversion cannot keep a constraint exactly.",
         .explanation =
             "The result accepts shapes that the source does not: a guard, a sum, a multiple, an "
             "equality or a range has no place in it. From `infer` on a model it is the other way "
             "round: the result leaves out shapes that work. From --dim, it says that a dim keeps "
             "only its listed values in the range, or loses its opt.",
         .command = "emit example --to openvino",
         .bad = "{\"dynamic_shapes\": {\"x\": [\"8*n\", 3]},\n"
                " \"dims\": {\"n\": {\"min\": 1, \"max\": 64, \"derived\": [\"8*n\"]}}}",
         .good = sound_spec},
    [RULE_LOSSY_CONVERSION_MINIMUM] =
        {.name = "lossy-conversion-minimum",
         .severity = DYNSHAPE_WARNING,
         .summary = "An imported minimum of 2 may be only PyTorch's default.",
         .explanation =
             "PyTorch assumes that a dynamic size is at least 2, and may store that as its "
             "minimum, so the spec can refuse a 0 or a 1 that the model takes. Ignoring this "
             "warning leaves lossy-conversion on; ignoring that one covers both.",
         .command = "import example",
         .bad = "{\"input_names\": [\"x\"], \"input_shapes\": [[2, 3]],\n"
                " \"dynamic_shapes\": {\"x\": {\"0\": [\"n\", 2, 64]}}}",
         .good = "{\"input_names\": [\"x\"], \"input_shapes\": [[2, 3]],\n"
                 " \"dynamic_shapes\": {\"x\": {\"0\": [\"n\", 1, 64]}}}"},
    [RULE_DOUBTFUL_OUTPUT] =
        {.name = "doubtful-output",
         .severity = DYNSHAPE_WARNING,
         .summary = "The target is likely to refuse or misread what emit wrote.",
         .explanation =
             "It depends on the model, which emit sees only with --model: trtexec refuses shape "
             "flags for a static model and reads * in a name as a wildcard, torch.onnx "
             "respells nested keys, and --names in the wrong order gives one input the "
             "shape of another.",
         .command = "emit example --to trtexec",
         .bad = "{\"dynamic_shapes\": {\"x\": [1, 3]}, \"dims\": {}}",
         .good = sound_spec},
};
