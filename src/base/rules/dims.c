/* Rules on dims and expressions. */
#include "base/rules/families.h"

const dynshape_rule dims_rules[RULE_COUNT] = {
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
    [RULE_BAD_RANGE] =
        {.name = "bad-range",
         .severity = DYNSHAPE_ERROR,
         .summary = "The bounds, values or opt of a dim are unsound.",
         .explanation = "A dim needs 0 <= min < max <= 2^63-1, or a null max. An "
                        "axis with one possible size is written as that size. Its \"values\" "
                        "ascend from the min to the max, and its \"opt\" is a size that it takes.",
         .command = "lint example",
         .bad = "{\"dynamic_shapes\": {\"x\": [\"n\", 3]},\n"
                " \"dims\": {\"n\": {\"min\": 8, \"max\": 8, \"derived\": []}}}",
         .good = "{\"dynamic_shapes\": {\"x\": [8, 3]}, \"dims\": {}}"},
    [RULE_EXPRESSION_SYNTAX] =
        {.name = "expression-syntax",
         .severity = DYNSHAPE_ERROR,
         .summary = "An expression cannot be parsed.",
         .explanation = "An expression has decimal integers, names, +, -, *, parentheses and "
                        "spaces. One in \"outputs\" may also have //, and one in a rules file "
                        "whatever `verify` prints in a shape. Nothing in it is run as code.",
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
         .explanation = "A size must give back its root exactly, which only linear expressions "
                        "allow. To say that one axis is half of another, make the smaller one the "
                        "root. \"outputs\" may multiply dims and use //. In a rules file, such a "
                        "size needs its names bound by other sizes.",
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
                        "unbounded dim only the lower end is checked. In \"outputs\", this is a "
                        "number that overflows or a division by a constant 0.",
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
    [RULE_BAD_CONSTRAINT] = {.name = "bad-constraint",
                             .severity = DYNSHAPE_ERROR,
                             .summary = "A constraint has another form, or no inputs can meet it.",
                             .explanation =
                                 "A constraint is a sum of products of dims with positive "
                                 "coefficients, then <=, then an integer. Each of its dims must be "
                                 "on an axis, and it must hold when all are at their min.",
                             .command = "lint example --ignore torch-extension",
                             .bad = BUDGETED("n*s <= 8"),
                             .good = BUDGETED("n*s <= 512")},
    [RULE_UNKNOWN_DIM] =
        {.name = "unknown-dim",
         .severity = DYNSHAPE_ERROR,
         .summary = "An expression names a dim that is not declared.",
         .explanation = "Every name needs an entry in \"dims\", which gives its range. One in "
                        "\"outputs\" must also be on an axis of an input, which gives its value. "
                        "In a rules file, the inputs must bind each name that an output uses.",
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
};
