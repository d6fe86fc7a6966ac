#include "base/findings.h"

#include "base/text.h"

#include <stdlib.h>

dynshape_status dynshape_findings_new(dynshape_findings **findings) {
    if (!findings) {
        return DYNSHAPE_MISUSE;
    }
    *findings = calloc(1, sizeof **findings);
    return *findings ? DYNSHAPE_OK : DYNSHAPE_NO_MEMORY;
}

void dynshape_findings_free(dynshape_findings *findings) {
    dynshape_findings_clear(findings);
    free(findings);
}

void dynshape_findings_clear(dynshape_findings *findings) {
    if (findings) {
        arena_free(&findings->arena);
        findings->items = NULL;
        findings->count = 0;
    }
}

dynshape_status dynshape_findings_ignore(dynshape_findings *findings, const char *warning) {
    for (size_t index = 0; findings && warning && index < RULE_COUNT; index++) {
        const dynshape_rule *rule = dynshape_rule_get(index);
        if (rule->severity == DYNSHAPE_WARNING && equals(rule->name, warning)) {
            findings->ignored |= RULE_BIT(index);
            return DYNSHAPE_OK;
        }
    }
    return DYNSHAPE_MISUSE;
}

size_t dynshape_findings_count(const dynshape_findings *findings) {
    return findings ? findings->count : 0;
}

const dynshape_finding *dynshape_findings_get(const dynshape_findings *findings, size_t index) {
    return index < dynshape_findings_count(findings) ? &findings->items[index]->view : NULL;
}
