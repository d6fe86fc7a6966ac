/* The one table behind `explain`, the rules of a SARIF report and docs/rules.md. */
#include "base/rules/families.h"

static const dynshape_rule *const families[] = {
    loading_rules,  dims_rules,       torch_rules,     inputs_rules,
    refining_rules, conversion_rules, verifying_rules,
};

const dynshape_rule *dynshape_rule_get(size_t index) {
    for (size_t i = 0; index < RULE_COUNT && i < sizeof families / sizeof families[0]; i++) {
        if (families[i][index].name) {
            return &families[i][index];
        }
    }
    return NULL;
}

rule_set every_warning(void) {
    rule_set warnings = {0};
    for (enum rule rule = 0; rule < RULE_COUNT; rule++) {
        if (dynshape_rule_get(rule)->severity == DYNSHAPE_WARNING) {
            rule_set_add(&warnings, rule);
        }
    }
    return warnings;
}
