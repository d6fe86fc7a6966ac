/* The one table behind `explain`, the rules of a SARIF report and docs/rules.md. */
#include "base/rules.h"

/* Examples that several rules share. */
static const char sound_spec[] = "{\"dynamic_shapes\": {\"x\": [\"n\", 3]},\n"
                                 " \"dims\": {\"n\": {\"min\": 1, \"max\": 64, \"derived\": []}}}";
static const char checked_spec[] =
    "{\"dynamic_shapes\": {\"x\": [\"n\", \"8*h\"], \"y\": [\"n\"]},\n"
    " \"dims\": {\"h\": {\"min\": 2, \"max\": 16, \"derived\": [\"8*h\"]},\n"
    "          \"n\": {\"min\": 1, \"max\": 64, \"derived\": []}}}";
static const char fitting_inputs[] = "{\"x\": [4, 32], \"y\": [4]}";

static const dynshape_rule rules[RULE_COUNT] = {
    [RULE_JSON_SYNTAX] =
        {.name = "json-syntax",
         .severity = DYNSHAPE_ERROR,
         .summary = "The file is not JSON.",
         .explanation =
             "Every tool must read the same spec from a file, so only RFC 8259 is accepted: no "
             "comments, trailing commas, code fences, Python literals, NaN or Infinity.",
         .command = "lint example",
         .bad = "{\"dynamic_shapes\": None, \"dims\": {},}",
         .good = "{\"dynamic_shapes\": null, \"dims\": {}}"},
    [RULE_DUPLICATE_KEY] =
        {.name = "duplicate-key",
         .severity = DYNSHAPE_ERROR,
         .summary = "An object has the same key twice.",
         .explanation =
             "Parsers disagree on which value wins, and most drop the other without a word.",
         .command = "lint example",
         .bad = "{\"dynamic_shapes\": {\"x\": [\"n\", 3]},\n"
                " \"dims\": {\"n\": {\"min\": 1, \"max\": 64, \"derived\": []},\n"
                "          \"n\": {\"min\": 1, \"max\": 8, \"derived\": []}}}",
         .good = sound_spec},
    [RULE_LIMIT_EXCEEDED] =
        {.name = "limit-exceeded",
         .severity = DYNSHAPE_ERROR,
         .summary = "The input is larger than dynshape reads.",
         .explanation = "A document may have 64 MiB and 128 levels of nesting, an expression or a "
                        "dim name 1,024 bytes, and the graph of a model 512 MiB. The limits keep a "
                        "stray or hostile file from exhausting a machine.",
         .command = "lint example",
         .bad = "{\"dynamic_shapes\": "
                "[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[["
                "[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]"
                "]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]"
                "]]]]]]]]]], \"dims\": {}}",
         .good = "{\"dynamic_shapes\": [[]], \"dims\": {}}"},
    [RULE_MISSING_KEY] = {.name = "missing-key",
                          .severity = DYNSHAPE_ERROR,
                          .summary = "The document or a dim lacks a key.",
                          .explanation =
                              "A spec has \"dynamic_shapes\" and \"dims\", and each dim has "
                              "\"min\", \"max\" and \"derived\". Only a draft, which `dynshape "
                              "dump` completes, may leave out the keys of a dim.",
                          .fix = "adds an empty \"derived\" list",
                          .command = "lint example",
                          .bad = "{\"dynamic_shapes\": {\"x\": [\"n\", 3]},\n"
                                 " \"dims\": {\"n\": {\"min\": 1, \"max\": 64}}}",
                          .good = sound_spec},
    [RULE_UNKNOWN_KEY] =
        {.name = "unknown-key",
         .severity = DYNSHAPE_ERROR,
         .summary = "The document or a dim has a key that the format lacks.",
         .explanation = "PyTorch refuses extra keys, and a misspelt one would otherwise be "
                        "ignored. Keys are case-sensitive.",
         .command = "lint example",
         .bad = "{\"dynamic_shapes\": {\"x\": [\"n\", 3]},\n"
                " \"dims\": {\"n\": {\"min\": 1, \"opt\": 8, \"max\": 64, \"derived\": []}}}",
         .good = sound_spec},
    [RULE_WRONG_TYPE] =
        {.name = "wrong-type",
         .severity = DYNSHAPE_ERROR,
         .summary = "A value has the wrong JSON type.",
         .explanation = "Bounds are integers written without quotes, a point or an exponent; "
                        "\"dims\" and each dim are objects; \"derived\" and \"sums\" are arrays of "
                        "strings; \"$schema\" is a string.",
         .fix = "rewrites a bound such as 4.0 or \"4\" as 4",
         .command = "lint example",
         .bad = "{\"dynamic_shapes\": {\"x\": [\"n\", 3]},\n"
                " \"dims\": {\"n\": {\"min\": 1.0, \"max\": \"64\", \"derived\": []}}}",
         .good = sound_spec},
    [RULE_BAD_DIM_NAME] =
        {.name = "bad-dim-name",
         .severity = DYNSHAPE_ERROR,
         .summary = "A dim name is not an identifier.",
         .explanation =
             "Names appear in expressions and in Python code, so each is a Python identifier: a "
             "letter or an underscore, then letters, digits and underscores, in any script.",
         .command = "lint example",
         .bad = "{\"dynamic_shapes\": {\"x\": [\"batch size\"]},\n"
                " \"dims\": {\"batch size\": {\"min\": 1, \"max\": 64, \"derived\": []}}}",
         .good = "{\"dynamic_shapes\": {\"x\": [\"batch_size\"]},\n"
                 " \"dims\": {\"batch_size\": {\"min\": 1, \"max\": 64, \"derived\": []}}}"},
    [RULE_BAD_RANGE] = {.name = "bad-range",
                        .severity = DYNSHAPE_ERROR,
                        .summary = "The bounds of a dim leave it no room to vary.",
                        .explanation = "A dim needs 0 <= min < max <= 2^63-1, or a null max. An "
                                       "axis with one possible size is written as that size.",
                        .command = "lint example",
                        .bad = "{\"dynamic_shapes\": {\"x\": [\"n\", 3]},\n"
                               " \"dims\": {\"n\": {\"min\": 8, \"max\": 8, \"derived\": []}}}",
                        .good = "{\"dynamic_shapes\": {\"x\": [8, 3]}, \"dims\": {}}"},
    [RULE_EXPRESSION_SYNTAX] =
        {.name = "expression-syntax",
         .severity = DYNSHAPE_ERROR,
         .summary = "An expression cannot be parsed.",
         .explanation = "An expression has decimal integers, names, +, -, *, parentheses and "
                        "spaces. Nothing in it is run as code.",
         .command = "lint example",
         .bad = "{\"dynamic_shapes\": {\"x\": [\"n\", \"2n\"]},\n"
                " \"dims\": {\"n\": {\"min\": 1, \"max\": 64, \"derived\": [\"2n\"]}}}",
         .good = "{\"dynamic_shapes\": {\"x\": [\"n\", \"2*n\"]},\n"
                 " \"dims\": {\"n\": {\"min\": 1, \"max\": 64, \"derived\": [\"2*n\"]}}}"},
    [RULE_FOREIGN_SYMBOL] =
        {.name = "foreign-symbol",
         .severity = DYNSHAPE_ERROR,
         .summary = "A derived dim uses a name other than its root.",
         .explanation = "A derived dim is a*root + b and is listed under that root. An axis that "
                        "adds several dims belongs in \"sums\".",
         .command = "lint example",
         .bad = "{\"dynamic_shapes\": {\"x\": [\"h\", \"2*w\"]},\n"
                " \"dims\": {\"h\": {\"min\": 1, \"max\": 64, \"derived\": [\"2*w\"]},\n"
                "          \"w\": {\"min\": 1, \"max\": 64, \"derived\": []}}}",
         .good = "{\"dynamic_shapes\": {\"x\": [\"h\", \"2*w\"]},\n"
                 " \"dims\": {\"h\": {\"min\": 1, \"max\": 64, \"derived\": []},\n"
                 "          \"w\": {\"min\": 1, \"max\": 64, \"derived\": [\"2*w\"]}}}"},
    [RULE_NON_LINEAR_EXPRESSION] =
        {.name = "non-linear-expression",
         .severity = DYNSHAPE_ERROR,
         .summary = "An expression divides, takes a power or multiplies two dims.",
         .explanation =
             "A size must give back its root exactly, which only linear expressions allow. To say "
             "that one axis is half of another, make the smaller one the root.",
         .command = "lint example",
         .bad = "{\"dynamic_shapes\": {\"x\": [\"n\", \"n//2\"]},\n"
                " \"dims\": {\"n\": {\"min\": 1, \"max\": 64, \"derived\": [\"n//2\"]}}}",
         .good = "{\"dynamic_shapes\": {\"x\": [\"n\", \"2*n\"]},\n"
                 " \"dims\": {\"n\": {\"min\": 1, \"max\": 64, \"derived\": [\"2*n\"]}}}"},
    [RULE_NON_INCREASING_EXPRESSION] =
        {.name = "non-increasing-expression",
         .severity = DYNSHAPE_ERROR,
         .summary = "An expression does not grow with its dims.",
         .explanation = "PyTorch supports only positive coefficients. An expression with no name "
                        "in it is a fixed size, and is written as a number.",
         .command = "lint example",
         .bad = "{\"dynamic_shapes\": {\"x\": [\"n\", \"100 - n\"]},\n"
                " \"dims\": {\"n\": {\"min\": 1, \"max\": 64, \"derived\": [\"100 - n\"]}}}",
         .good = "{\"dynamic_shapes\": {\"x\": [\"n\", \"n + 100\"]},\n"
                 " \"dims\": {\"n\": {\"min\": 1, \"max\": 64, \"derived\": [\"n + 100\"]}}}"},
    [RULE_EXPRESSION_OUT_OF_RANGE] =
        {.name = "expression-out-of-range",
         .severity = DYNSHAPE_ERROR,
         .summary = "An expression can be negative, or overflows.",
         .explanation = "Over the whole range of its dims, an expression must stay within "
                        "0..2^63-2. PyTorch loads such a spec and fails only at export. Over an "
                        "unbounded dim only the lower end is checked.",
         .command = "lint example",
         .bad = "{\"dynamic_shapes\": {\"x\": [\"n\", \"n - 5\"]},\n"
                " \"dims\": {\"n\": {\"min\": 1, \"max\": 64, \"derived\": [\"n - 5\"]}}}",
         .good = "{\"dynamic_shapes\": {\"x\": [\"n\", \"n - 5\"]},\n"
                 " \"dims\": {\"n\": {\"min\": 5, \"max\": 64, \"derived\": [\"n - 5\"]}}}"},
    [RULE_BAD_SUM] = {.name = "bad-sum",
                      .severity = DYNSHAPE_ERROR,
                      .summary = "A sum has too few dims, or cannot be solved.",
                      .explanation =
                          "A sum adds two or more dims. Each must also be an axis by itself or as "
                          "a derived dim, so that the shapes give its value.",
                      .command = "lint example",
                      .bad = "{\"dynamic_shapes\": {\"x\": [\"p\"], \"mask\": [\"p + s\"]},\n"
                             " \"dims\": {\"p\": {\"min\": 1, \"max\": 64, \"derived\": []},\n"
                             "          \"s\": {\"min\": 1, \"max\": 64, \"derived\": []}},\n"
                             " \"sums\": [\"p + s\"]}",
                      .good =
                          "{\"dynamic_shapes\": {\"x\": [\"p\", \"s\"], \"mask\": [\"p + s\"]},\n"
                          " \"dims\": {\"p\": {\"min\": 1, \"max\": 64, \"derived\": []},\n"
                          "          \"s\": {\"min\": 1, \"max\": 64, \"derived\": []}},\n"
                          " \"sums\": [\"p + s\"]}"},
    [RULE_UNKNOWN_DIM] =
        {.name = "unknown-dim",
         .severity = DYNSHAPE_ERROR,
         .summary = "An axis or a sum names a dim that is not declared.",
         .explanation = "Every name needs an entry in \"dims\", which gives its range.",
         .command = "lint example",
         .bad = "{\"dynamic_shapes\": {\"x\": [\"btach\"]},\n"
                " \"dims\": {\"batch\": {\"min\": 1, \"max\": 64, \"derived\": []}}}",
         .good = "{\"dynamic_shapes\": {\"x\": [\"batch\"]},\n"
                 " \"dims\": {\"batch\": {\"min\": 1, \"max\": 64, \"derived\": []}}}"},
    [RULE_UNDECLARED_EXPRESSION] =
        {.name = "undeclared-expression",
         .severity = DYNSHAPE_ERROR,
         .summary = "An axis is an expression that is not listed.",
         .explanation = "PyTorch looks each axis up among the listed expressions. A derived dim is "
                        "listed under its root, and a sum in \"sums\".",
         .fix = "lists the expression",
         .command = "lint example",
         .bad = "{\"dynamic_shapes\": {\"x\": [\"n\", \"2*n\"]},\n"
                " \"dims\": {\"n\": {\"min\": 1, \"max\": 64, \"derived\": []}}}",
         .good = "{\"dynamic_shapes\": {\"x\": [\"n\", \"2*n\"]},\n"
                 " \"dims\": {\"n\": {\"min\": 1, \"max\": 64, \"derived\": [\"2*n\"]}}}"},
    [RULE_BAD_AXIS] =
        {.name = "bad-axis",
         .severity = DYNSHAPE_ERROR,
         .summary = "An axis is not a size, an expression or a hint.",
         .explanation =
             "A size is an integer from 0 up. A dynamic axis is a dim or a hint, never -1. The "
             "hints are \"_DimHint.STATIC\", \"_DimHint.AUTO\" and \"_DimHint.DYNAMIC\"; the last "
             "two may have bounds, as in \"_DimHint.DYNAMIC(min=4, max=77)\".",
         .fix = "rewrites 4.0 as 4 and \"Dim.AUTO\" as \"_DimHint.AUTO\"",
         .command = "lint example",
         .bad = "{\"dynamic_shapes\": {\"x\": [-1, 3]}, \"dims\": {}}",
         .good = sound_spec},
    [RULE_AXIS_MAP] = {.name = "axis-map",
                       .severity = DYNSHAPE_ERROR,
                       .summary = "A tensor is written as a map from axis numbers.",
                       .explanation =
                           "That form belongs to a draft, and lacks the rank and the fixed sizes. "
                           "`dynshape dump` completes a draft from example inputs.",
                       .command = "lint example",
                       .bad = "{\"dynamic_shapes\": {\"x\": {\"0\": \"n\"}},\n"
                              " \"dims\": {\"n\": {\"min\": 1, \"max\": 64, \"derived\": []}}}",
                       .good = sound_spec},
    [RULE_BAD_TREE] = {.name = "bad-tree",
                       .severity = DYNSHAPE_ERROR,
                       .summary = "A size or a dim stands where an argument belongs.",
                       .explanation =
                           "\"dynamic_shapes\" holds the arguments, and each tensor among them is "
                           "an array of axes. The usual cause is a missing pair of brackets.",
                       .command = "lint example",
                       .bad = "{\"dynamic_shapes\": [\"n\", 3],\n"
                              " \"dims\": {\"n\": {\"min\": 1, \"max\": 64, \"derived\": []}}}",
                       .good = "{\"dynamic_shapes\": [[\"n\", 3]],\n"
                               " \"dims\": {\"n\": {\"min\": 1, \"max\": 64, \"derived\": []}}}"},
    [RULE_UNUSED_DIM] =
        {.name = "unused-dim",
         .severity = DYNSHAPE_WARNING,
         .summary = "A dim is declared and never used.",
         .explanation =
             "It constrains nothing. Often an axis that was meant to use it has a fixed size.",
         .fix = "removes the dim, once the spec has no errors",
         .command = "lint example",
         .bad = "{\"dynamic_shapes\": {\"x\": [8, 3]},\n"
                " \"dims\": {\"n\": {\"min\": 1, \"max\": 64, \"derived\": []}}}",
         .good = sound_spec},
    [RULE_UNUSED_EXPRESSION] =
        {.name = "unused-expression",
         .severity = DYNSHAPE_WARNING,
         .summary = "An expression is listed twice, or never used.",
         .explanation = "It constrains nothing, and PyTorch would not have written it.",
         .fix = "removes the entry, once the spec has no errors",
         .command = "lint example",
         .bad = "{\"dynamic_shapes\": {\"x\": [\"n\", 3]},\n"
                " \"dims\": {\"n\": {\"min\": 1, \"max\": 64, \"derived\": [\"2*n\"]}}}",
         .good = sound_spec},
    [RULE_NON_CANONICAL_EXPRESSION] =
        {.name = "non-canonical-expression",
         .severity = DYNSHAPE_WARNING,
         .summary = "An expression is not in its canonical spelling.",
         .explanation = "dynshape compares expressions by value, but PyTorch matches them as text, "
                        "so \"1+n\" on an axis does not find \"n + 1\" in a list.",
         .fix = "respells the expression",
         .command = "lint example",
         .bad = "{\"dynamic_shapes\": {\"x\": [\"n\", \"1+n\"]},\n"
                " \"dims\": {\"n\": {\"min\": 1, \"max\": 64, \"derived\": [\"1+n\"]}}}",
         .good = "{\"dynamic_shapes\": {\"x\": [\"n\", \"n + 1\"]},\n"
                 " \"dims\": {\"n\": {\"min\": 1, \"max\": 64, \"derived\": [\"n + 1\"]}}}"},
    [RULE_FILE_ENCODING] = {.name = "file-encoding",
                            .severity = DYNSHAPE_WARNING,
                            .summary = "The file has a byte-order mark, or is UTF-16.",
                            .explanation =
                                "dynshape reads it all the same, but Python's json module and many "
                                "other tools do not. Windows PowerShell writes both forms.",
                            .fix = "saves the file as plain UTF-8",
                            .command = "lint example",
                            .bad = "\xEF\xBB\xBF{\"dynamic_shapes\": null, \"dims\": {}}",
                            .good = "{\"dynamic_shapes\": null, \"dims\": {}}"},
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
                              .summary = "PyTorch's loader refuses sums and bounded hints.",
                              .explanation =
                                  "Both are extensions of the format. Keep them and ignore this "
                                  "warning, unless PyTorch loads the file directly.",
                              .fix = "removes an empty \"sums\" list",
                              .command = "lint example",
                              .bad = "{\"dynamic_shapes\": {\"x\": [\"_DimHint.DYNAMIC(min=1, "
                                     "max=64)\", 3]}, \"dims\": {}}",
                              .good = sound_spec},
    [RULE_STRUCTURE_MISMATCH] = {.name = "structure-mismatch",
                                 .severity = DYNSHAPE_ERROR,
                                 .summary =
                                     "The inputs are not the arguments that the spec describes.",
                                 .explanation =
                                     "Objects must have the same keys, in any order, lists the "
                                     "same length, and each tensor of the spec a shape.",
                                 .command = "check spec.json example",
                                 .spec = checked_spec,
                                 .bad = "{\"x\": [4, 32], \"z\": [4]}",
                                 .good = fitting_inputs},
    [RULE_RANK_MISMATCH] = {.name = "rank-mismatch",
                            .severity = DYNSHAPE_ERROR,
                            .summary = "A tensor has the wrong number of axes.",
                            .explanation =
                                "A spec fixes the rank of every tensor that it describes.",
                            .command = "check spec.json example",
                            .spec = checked_spec,
                            .bad = "{\"x\": [4, 32], \"y\": [4, 1]}",
                            .good = fitting_inputs},
    [RULE_SIZE_MISMATCH] = {.name = "size-mismatch",
                            .severity = DYNSHAPE_ERROR,
                            .summary = "An axis differs from the size that the spec requires.",
                            .explanation = "The size is fixed in the spec, or follows from dims "
                                           "that other axes have already given a value.",
                            .command = "check spec.json example",
                            .spec = checked_spec,
                            .bad = "{\"x\": [4, 32], \"y\": [5]}",
                            .good = fitting_inputs},
    [RULE_OUT_OF_RANGE] = {.name = "out-of-range",
                           .severity = DYNSHAPE_ERROR,
                           .summary = "An axis is outside its range.",
                           .explanation =
                               "Bounds are exact and include both ends, although PyTorch does not "
                               "enforce a minimum of 2 or less at run time.",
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
    [RULE_MATCHED_BY_POSITION] =
        {.name = "matched-by-position",
         .severity = DYNSHAPE_WARNING,
         .summary = "Named inputs were matched to a spec that has no names.",
         .explanation = "The order of the keys then decides which tensor is which, and any tool "
                        "that sorts keys would shuffle them.",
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
    [RULE_SKIPPED_FIX] = {.name = "skipped-fix",
                          .severity = DYNSHAPE_WARNING,
                          .summary =
                              "A line of a log is or may be a suggested fix, and is not applied.",
                          .explanation =
                              "A fix for an axis that has a hint is left out, since the hint "
                              "exports as it is. So is a line that looks like a fix but stands "
                              "apart from the others. The other fixes are applied.",
                          .command = "refine spec.json example",
                          .spec = sound_spec,
                          .bad = "Suggested fixes:\n  n = 8\n  L['y'].size()[0] = n",
                          .good = "Suggested fixes:\n  n = 8"},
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
    [RULE_BAD_MODEL] = {.name = "bad-model",
                        .severity = DYNSHAPE_ERROR,
                        .summary = "The file is not a model or a config that can be imported.",
                        .explanation =
                            "`import` reads a .pt2 from torch.export.save, an .onnx, and Olive or "
                            "dynamic_axes JSON. The file is cut short, corrupt or of another kind, "
                            "or it leaves out a rank that --inputs must supply.",
                        .command = "import example",
                        .bad = "version https://git-lfs.github.com/spec/v1",
                        .good = "{\"input_names\": [\"x\"], \"input_shapes\": [[2, 3]], "
                                "\"dynamic_axes\": {\"x\": {\"0\": \"n\"}}}"},
    [RULE_BAD_OPTION] =
        {.name = "bad-option",
         .severity = DYNSHAPE_ERROR,
         .summary = "An option does not fit the spec.",
         .explanation = "--opt and --rename must name dims that exist, an opt size must lie in its "
                        "dim's range, and --names must give each tensor a name of its own.",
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
         .summary = "An import or an emit drops or widens a constraint.",
         .explanation = "The result accepts shapes that the source does not: a guard, a sum, a "
                        "multiple, an equality or a range has no place in it.",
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
         .explanation = "It depends on the model, which emit does not see: trtexec refuses shape "
                        "flags for a static model and reads * in a name as a wildcard, torch.onnx "
                        "respells nested keys, and --names in the wrong order gives one input the "
                        "shape of another.",
         .command = "emit example --to trtexec",
         .bad = "{\"dynamic_shapes\": {\"x\": [1, 3]}, \"dims\": {}}",
         .good = sound_spec},
};

const dynshape_rule *dynshape_rule_get(size_t index) {
    return index < RULE_COUNT ? &rules[index] : NULL;
}

rule_set every_warning(void) {
    rule_set warnings = 0;
    for (size_t i = 0; i < RULE_COUNT; i++) {
        warnings |= rules[i].severity == DYNSHAPE_WARNING ? RULE_BIT(i) : 0;
    }
    return warnings;
}
