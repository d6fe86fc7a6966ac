/* The texts of the rules. Each family fills its own slots of the table and leaves the rest empty.
 */
#ifndef BASE_RULES_FAMILIES_H
#define BASE_RULES_FAMILIES_H

#include "base/rules.h"

extern const dynshape_rule loading_rules[RULE_COUNT];
extern const dynshape_rule dims_rules[RULE_COUNT];
extern const dynshape_rule torch_rules[RULE_COUNT];
extern const dynshape_rule inputs_rules[RULE_COUNT];
extern const dynshape_rule refining_rules[RULE_COUNT];
extern const dynshape_rule conversion_rules[RULE_COUNT];
extern const dynshape_rule verifying_rules[RULE_COUNT];

/* Examples that several rules share. */
static const char sound_spec[] = "{\"dynamic_shapes\": {\"x\": [\"n\", 3]},\n"
                                 " \"dims\": {\"n\": {\"min\": 1, \"max\": 64, \"derived\": []}}}";
static const char checked_spec[] =
    "{\"dynamic_shapes\": {\"x\": [\"n\", \"8*h\"], \"y\": [\"n\"]},\n"
    " \"dims\": {\"h\": {\"min\": 2, \"max\": 16, \"derived\": [\"8*h\"]},\n"
    "          \"n\": {\"min\": 1, \"max\": 64, \"derived\": []}}}";
static const char fitting_inputs[] = "{\"x\": [4, 32], \"y\": [4]}";

#define BUDGETED(constraint)                                                                       \
    "{\"dynamic_shapes\": {\"x\": [\"n\", \"s\"]},\n"                                              \
    " \"dims\": {\"n\": {\"min\": 1, \"max\": 64, \"derived\": []},\n"                             \
    "          \"s\": {\"min\": 16, \"max\": 512, \"derived\": []}},\n"                            \
    " \"constraints\": [\"" constraint "\"]}"

#endif
