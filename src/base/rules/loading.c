/* Rules on reading a document: its JSON, its keys and the tree of a spec. */
#include "base/rules/families.h"

const dynshape_rule loading_rules[RULE_COUNT] = {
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
    [RULE_DUPLICATE_KEY] = {.name = "duplicate-key",
                            .severity = DYNSHAPE_ERROR,
                            .summary = "An object has the same key twice.",
                            .explanation =
                                "Parsers disagree on which value wins, and most drop the other "
                                "without a word. A trtexec command draws this for an input that a "
                                "flag lists twice, or a flag that is repeated with other shapes.",
                            .command = "lint example",
                            .bad =
                                "{\"dynamic_shapes\": {\"x\": [\"n\", 3]},\n"
                                " \"dims\": {\"n\": {\"min\": 1, \"max\": 64, \"derived\": []},\n"
                                "          \"n\": {\"min\": 1, \"max\": 8, \"derived\": []}}}",
                            .good = sound_spec},
    [RULE_LIMIT_EXCEEDED] =
        {.name = "limit-exceeded",
         .severity = DYNSHAPE_ERROR,
         .summary = "The input is larger than dynshape reads.",
         .explanation = "A document may have 64 MiB and 128 levels of nesting, an expression or a "
                        "dim name 1,024 bytes, and the graph of a model 2 million nodes and, in a "
                        ".pt2, 512 MiB. The finding names the limit. The limits keep a stray or "
                        "hostile file from exhausting a machine.",
         .command = "lint example",
         .bad = "{\"dynamic_shapes\": "
                "[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[["
                "[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]"
                "]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]"
                "]]]]]]]]]], \"dims\": {}}",
         .good = "{\"dynamic_shapes\": [[]], \"dims\": {}}"},
    [RULE_MISSING_KEY] =
        {.name = "missing-key",
         .severity = DYNSHAPE_ERROR,
         .summary = "An object lacks a key that it must have.",
         .explanation =
             "A spec has \"dynamic_shapes\" and \"dims\", and each dim has \"min\", \"max\" and "
             "\"derived\". Only a draft, which `dynshape dump` completes, may leave out the keys "
             "of a dim. A rule for an operator has \"inputs\" and \"outputs\", and each of the "
             "\"models\" in .dynshape.json has \"model\".",
         .fix = "adds an empty \"derived\" list",
         .command = "lint example",
         .bad = "{\"dynamic_shapes\": {\"x\": [\"n\", 3]},\n"
                " \"dims\": {\"n\": {\"min\": 1, \"max\": 64}}}",
         .good = sound_spec},
    [RULE_UNKNOWN_KEY] =
        {.name = "unknown-key",
         .severity = DYNSHAPE_ERROR,
         .summary = "An object has a key that its format lacks.",
         .explanation =
             "A misspelt key would otherwise be ignored, in a spec, a rules file or "
             ".dynshape.json, and PyTorch refuses extra keys in a spec. Keys are case-sensitive. A "
             "rules file also draws this for an operator whose rule is built in.",
         .command = "lint example",
         .bad = "{\"dynamic_shapes\": {\"x\": [\"n\", 3]},\n"
                " \"dims\": {\"n\": {\"min\": 1, \"step\": 8, \"max\": 64, \"derived\": []}}}",
         .good = sound_spec},
    [RULE_WRONG_TYPE] =
        {.name = "wrong-type",
         .severity = DYNSHAPE_ERROR,
         .summary = "A value has the wrong JSON type.",
         .explanation = "Bounds are integers written without quotes, a point or an exponent; "
                        "\"dims\" and each dim are objects; \"derived\" and \"sums\" are arrays of "
                        "strings; \"$schema\" is a string. In a rules file or .dynshape.json, the "
                        "finding says which type belongs there.",
         .fix = "rewrites a bound such as 4.0 or \"4\" as 4",
         .command = "lint example",
         .bad = "{\"dynamic_shapes\": {\"x\": [\"n\", 3]},\n"
                " \"dims\": {\"n\": {\"min\": 1.0, \"max\": \"64\", \"derived\": []}}}",
         .good = sound_spec},
    [RULE_BAD_AXIS] =
        {.name = "bad-axis",
         .severity = DYNSHAPE_ERROR,
         .summary = "An axis is not a size, an expression or a hint.",
         .explanation =
             "A size is an integer from 0 up. A dynamic axis is a dim or a hint, never -1. The "
             "hints are \"_DimHint.STATIC\", \"_DimHint.AUTO\" and \"_DimHint.DYNAMIC\"; the last "
             "two may have bounds, as in \"_DimHint.DYNAMIC(min=4, max=77)\". A rules file has no "
             "hints: null stands for any size.",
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
};
