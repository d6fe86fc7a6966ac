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
static dynshape_status change_ignored(dynshape_findings *findings, const char *prefix,
                                      void (*change)(rule_set *, enum rule)) {
    dynshape_status status = DYNSHAPE_MISUSE;
    for (enum rule rule = 0; findings && prefix && *prefix && rule < RULE_COUNT; rule++) {
        const dynshape_rule *entry = dynshape_rule_get(rule);
        if (entry->severity == DYNSHAPE_WARNING && starts_with(entry->name, prefix)) {
            change(&findings->ignored, rule);
            status = DYNSHAPE_OK;
        }
    }
    return status;
}

dynshape_status dynshape_findings_ignore(dynshape_findings *findings, const char *prefix) {
    return change_ignored(findings, prefix, rule_set_add);
}

dynshape_status dynshape_findings_keep(dynshape_findings *findings, const char *prefix) {
    return change_ignored(findings, prefix, rule_set_remove);
}

size_t dynshape_findings_count(const dynshape_findings *findings) {
    return findings ? findings->count : 0;
}

const dynshape_finding *dynshape_findings_get(const dynshape_findings *findings, size_t index) {
    return index < dynshape_findings_count(findings) ? &findings->items[index]->view : NULL;
}
