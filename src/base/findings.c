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

/* An empty prefix names nothing, so that an unset setting cannot hide every warning. */
static rule_set warnings_beginning_with(const char *prefix) {
    rule_set rules = 0;
    for (size_t index = 0; prefix && *prefix && index < RULE_COUNT; index++) {
        rules |= starts_with(dynshape_rule_get(index)->name, prefix) ? RULE_BIT(index) : 0;
    }
    return rules & every_warning();
}

dynshape_status dynshape_findings_ignore(dynshape_findings *findings, const char *prefix) {
    const rule_set warnings = warnings_beginning_with(prefix);
    if (!findings || !warnings) {
        return DYNSHAPE_MISUSE;
    }
    findings->ignored |= warnings;
    return DYNSHAPE_OK;
}

dynshape_status dynshape_findings_keep(dynshape_findings *findings, const char *prefix) {
    const rule_set warnings = warnings_beginning_with(prefix);
    if (!findings || !warnings) {
        return DYNSHAPE_MISUSE;
    }
    findings->ignored &= ~warnings;
    return DYNSHAPE_OK;
}

size_t dynshape_findings_count(const dynshape_findings *findings) {
    return findings ? findings->count : 0;
}

const dynshape_finding *dynshape_findings_get(const dynshape_findings *findings, size_t index) {
    return index < dynshape_findings_count(findings) ? &findings->items[index]->view : NULL;
}
