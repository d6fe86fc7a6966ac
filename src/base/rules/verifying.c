/* Rules on a model against its spec. */
#include "base/rules/families.h"

const dynshape_rule verifying_rules[RULE_COUNT] = {
    [RULE_LAYER_FAILS] = {.name = "layer-fails", .severity = DYNSHAPE_ERROR, .summary = "An operator refuses its shapes.", .explanation = "", .command = "", .bad = "", .good = ""},
    [RULE_GUARD_FAILS] = {.name = "guard-fails", .severity = DYNSHAPE_ERROR, .summary = "A condition stored in a .pt2 is false.", .explanation = "", .command = "", .bad = "", .good = ""},
    [RULE_OUTPUT_MISMATCH] = {.name = "output-mismatch", .severity = DYNSHAPE_ERROR, .summary = "An output differs from what the spec says of it.", .explanation = "", .command = "", .bad = "", .good = ""},
    [RULE_UNDECIDED_LAYER] = {.name = "undecided-layer", .severity = DYNSHAPE_WARNING, .summary = "A layer could be neither proved nor refuted.", .explanation = "", .command = "", .bad = "", .good = ""},
    [RULE_ASSUMED_CONDITION] = {.name = "assumed-condition", .severity = DYNSHAPE_WARNING, .summary = "A .pt2 asserts something that no input shape decides.", .explanation = "", .command = "", .bad = "", .good = ""},
    [RULE_FROZEN_OUTPUT] = {.name = "frozen-output", .severity = DYNSHAPE_WARNING, .summary = "An output does not follow the dims that the model declares for it.", .explanation = "", .command = "", .bad = "", .good = ""},
    [RULE_LENIENT_RUNTIME] = {.name = "lenient-runtime", .severity = DYNSHAPE_WARNING, .summary = "The runtime lets through what the standard forbids.", .explanation = "", .command = "", .bad = "", .good = ""},
};
