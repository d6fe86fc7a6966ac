/* Rules on inputs that are checked or sampled. */
#include "base/rules/families.h"

const dynshape_rule inputs_rules[RULE_COUNT] = {
    [RULE_STRUCTURE_MISMATCH] =
        {.name = "structure-mismatch",
         .severity = DYNSHAPE_ERROR,
         .summary = "The inputs are not the arguments that the spec describes.",
         .explanation =
             "Objects must have the same keys, in any order, lists the same length, and each "
             "tensor of the spec a shape. The same holds between a spec and the inputs of its "
             "model, the requests of a log given to `infer`, and the flags of a trtexec profile.",
         .command = "check spec.json example",
         .spec = checked_spec,
         .bad = "{\"x\": [4, 32], \"z\": [4]}",
         .good = fitting_inputs},
    [RULE_RANK_MISMATCH] = {.name = "rank-mismatch",
                            .severity = DYNSHAPE_ERROR,
                            .summary = "A tensor has the wrong number of axes.",
                            .explanation =
                                "A spec fixes the rank of every tensor that it describes. So its "
                                "model must agree, and each request of a log given to `infer`, or "
                                "each flag of a trtexec profile, must give a tensor the same rank.",
                            .command = "check spec.json example",
                            .spec = checked_spec,
                            .bad = "{\"x\": [4, 32], \"y\": [4, 1]}",
                            .good = fitting_inputs},
    [RULE_SIZE_MISMATCH] = {.name = "size-mismatch",
                            .severity = DYNSHAPE_ERROR,
                            .summary = "An axis differs from the size that is required.",
                            .explanation =
                                "The size is fixed in the spec, or follows from dims that other "
                                "axes have already given a value. Against a model, the spec allows "
                                "another size on an axis that the model fixes.",
                            .command = "check spec.json example",
                            .spec = checked_spec,
                            .bad = "{\"x\": [4, 32], \"y\": [5]}",
                            .good = fitting_inputs},
    [RULE_OUT_OF_RANGE] =
        {.name = "out-of-range",
         .severity = DYNSHAPE_ERROR,
         .summary = "An axis is outside its range.",
         .explanation = "Bounds are exact and include both ends, although PyTorch does not enforce "
                        "a minimum of 2 or less at run time. A dim that lists \"values\" takes no "
                        "size between them. In a trtexec command, each axis needs min <= opt <= "
                        "max, and --shapes must lie within the profile.",
         .command = "check spec.json example",
         .spec = checked_spec,
         .bad = "{\"x\": [100, 32], \"y\": [100]}",
         .good = fitting_inputs},
    [RULE_NOT_A_MULTIPLE] = {.name = "not-a-multiple",
                             .severity = DYNSHAPE_ERROR,
                             .summary =
                                 "An axis falls between the sizes that a derived dim allows.",
                             .explanation =
                                 "For a*root + b, the size less b must be a multiple of a. An "
                                 "exported PyTorch module may run without checking this.",
                             .command = "check spec.json example",
                             .spec = checked_spec,
                             .bad = "{\"x\": [4, 50], \"y\": [4]}",
                             .good = fitting_inputs},
    [RULE_CONSTRAINT_VIOLATED] =
        {.name = "constraint-violated",
         .severity = DYNSHAPE_ERROR,
         .summary = "The sizes fit one by one, but not together.",
         .explanation =
             "The spec's \"constraints\" bound several dims at once, such as the tokens in a "
             "batch. The finding gives each dim's value, and the axis that it came from.",
         .command = "check spec.json example",
         .spec = BUDGETED("n*s <= 512"),
         .bad = "{\"x\": [4, 256]}",
         .good = "{\"x\": [2, 256]}"},
    [RULE_MATCHED_BY_POSITION] =
        {.name = "matched-by-position",
         .severity = DYNSHAPE_WARNING,
         .summary = "Named inputs were paired by the order of their keys.",
         .explanation =
             "That happens when the spec has no names, and when the keys of a config's "
             "\"dynamic_shapes\" are not among its \"input_names\". The order then decides which "
             "tensor is which, and any tool that sorts keys would shuffle them.",
         .command = "check spec.json example",
         .spec = "{\"dynamic_shapes\": [[\"n\", 3]],\n"
                 " \"dims\": {\"n\": {\"min\": 1, \"max\": 64, \"derived\": []}}}",
         .bad = "{\"x\": [4, 3]}",
         .good = "[[4, 3]]"},
    [RULE_UNCHECKED_AXIS] =
        {.name = "unchecked-axis",
         .severity = DYNSHAPE_WARNING,
         .summary = "A hint or a null accepted a size that the model may refuse.",
         .explanation = "A hint leaves the last word to the model, whose own guards still apply. "
                        "Only sizes and dims are a full contract.",
         .command = "check example --shape x=4x3",
         .bad = "{\"dynamic_shapes\": {\"x\": [\"_DimHint.AUTO\", 3]}, \"dims\": {}}",
         .good = sound_spec},
    [RULE_SPECIALIZED_EXAMPLE] =
        {.name = "specialized-example",
         .severity = DYNSHAPE_WARNING,
         .summary = "A dynamic axis is 0 or 1 in a tracing example.",
         .explanation =
             "PyTorch treats the sizes 0 and 1 as special, so it fixes such an axis or refuses to "
             "export. The same holds when the root of a derived dim comes out as 0 or 1.",
         .command = "check --tracing spec.json example",
         .spec = checked_spec,
         .bad = "{\"x\": [1, 32], \"y\": [1]}",
         .good = fitting_inputs},
    [RULE_CANNOT_SAMPLE] =
        {.name = "cannot-sample",
         .severity = DYNSHAPE_ERROR,
         .summary = "The spec does not say enough to make the samples asked for.",
         .explanation =
             "A STATIC or AUTO hint or a null axis records no size, so `sample` takes it from the "
             "example given with --inputs. A spec that accepts everything has no near misses.",
         .command = "sample example",
         .bad = "{\"dynamic_shapes\": {\"x\": [\"_DimHint.STATIC\", 3]}, \"dims\": {}}",
         .good = sound_spec},
};
