/* Rules on what PyTorch's own loader refuses. */
#include "base/rules/families.h"

const dynshape_rule torch_rules[RULE_COUNT] = {
    [RULE_TORCH_NULL_MAX] =
        {.name = "torch-null-max",
         .severity = DYNSHAPE_WARNING,
         .summary = "PyTorch's loader refuses an unbounded dim.",
         .explanation = "PyTorch writes \"max\": null for a dim with no upper bound, and then "
                        "cannot load it. Most deployment tools need a bound too.",
         .command = "lint example",
         .bad = "{\"dynamic_shapes\": {\"x\": [\"n\", 3]},\n"
                " \"dims\": {\"n\": {\"min\": 1, \"max\": null, \"derived\": []}}}",
         .good = sound_spec},
    [RULE_TORCH_RESERVED_NAME] =
        {.name = "torch-reserved-name",
         .severity = DYNSHAPE_WARNING,
         .summary = "PyTorch's loader takes the dim name for something else.",
         .explanation =
             "The loader evaluates names with sympy, in which N, S, E, I, O, Q, "
             "sequence, shape, input and many more already have a meaning. A name with a character "
             "newer than Unicode 13 draws this too, as Python 3.10 cannot parse it.",
         .command = "lint example",
         .bad = "{\"dynamic_shapes\": {\"x\": [\"N\", 3]},\n"
                " \"dims\": {\"N\": {\"min\": 1, \"max\": 64, \"derived\": []}}}",
         .good = sound_spec},
    [RULE_TORCH_SCHEMA_KEY] =
        {.name = "torch-schema-key",
         .severity = DYNSHAPE_WARNING,
         .summary = "PyTorch's loader refuses the \"$schema\" key.",
         .explanation = "The key gives editors completion and checks. Keep it and ignore this "
                        "warning, unless PyTorch loads the file directly.",
         .command = "lint example",
         .bad = "{\"$schema\": \"dynshape.schema.json\", \"dynamic_shapes\": null, \"dims\": {}}",
         .good = "{\"dynamic_shapes\": null, \"dims\": {}}"},
    [RULE_TORCH_EXTENSION] = {.name = "torch-extension",
                              .severity = DYNSHAPE_WARNING,
                              .summary = "PyTorch's loader refuses the extensions of the format.",
                              .explanation = "These are sums, values, opt, constraints, outputs "
                                             "and bounded hints. Keep them and ignore this "
                                             "warning, unless PyTorch loads the file directly.",
                              .fix = "removes an empty \"sums\" or \"constraints\" list",
                              .command = "lint example",
                              .bad = "{\"dynamic_shapes\": {\"x\": [\"_DimHint.DYNAMIC(min=1, "
                                     "max=64)\", 3]}, \"dims\": {}}",
                              .good = sound_spec},
};
