/* Rules on PyTorch's suggestions. */
#include "base/rules/families.h"

const dynshape_rule refining_rules[RULE_COUNT] = {
    [RULE_BAD_FIX] = {.name = "bad-fix",
                      .severity = DYNSHAPE_ERROR,
                      .summary = "A log has no suggested fixes, or one that cannot be applied.",
                      .explanation = "`refine` applies the lines after \"Suggested fixes:\" in a "
                                     "PyTorch error. A fix for a dim that the spec lacks means "
                                     "that the log is from another spec, so nothing is written.",
                      .command = "refine spec.json example",
                      .spec = sound_spec,
                      .bad = "Suggested fixes:\n  batch = Dim('batch', max=32)",
                      .good = "Suggested fixes:\n  n = Dim('n', max=32)"},
    [RULE_SPECIALIZING_FIX] = {.name = "specializing-fix",
                               .severity = DYNSHAPE_WARNING,
                               .summary = "A suggested fix pins a dim at 0 or 1.",
                               .explanation =
                                   "PyTorch suggests this when the example had that size, not "
                                   "because the model needs it. The fix is applied, but exporting "
                                   "again with a larger example usually keeps the dim.",
                               .command = "refine spec.json example",
                               .spec = sound_spec,
                               .bad = "Suggested fixes:\n  n = 1",
                               .good = "Suggested fixes:\n  n = 8"},
    [RULE_SKIPPED_FIX] =
        {.name = "skipped-fix",
         .severity = DYNSHAPE_WARNING,
         .summary = "A line of a log is or may be a suggested fix, and is not applied.",
         .explanation =
             "A fix for an axis that has a hint is left out unless the spec names that input and "
             "the fix gives it a dim; the hint exports as it is. So is a line that looks like a "
             "fix but stands apart from the others. The other fixes are applied.",
         .command = "refine spec.json example",
         .spec = sound_spec,
         .bad = "Suggested fixes:\n  n = 8\n  L['y'].size()[0] = n",
         .good = "Suggested fixes:\n  n = 8"},
};
