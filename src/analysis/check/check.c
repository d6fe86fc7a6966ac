#include "analysis/check/check.h"

#include "analysis/check/match.h"
#include "serde/load.h"
#include "json/source.h"

dynshape_status check_inputs(const dynshape_spec *spec, const dynshape_inputs *inputs,
                             unsigned flags, rule_set ignored, dynshape_findings *findings,
                             int64_t *bindings) {
    struct arena scratch = {0};
    struct reporter reporter;
    reporter_start(&reporter, findings, inputs->source);
    rule_set_add_all(&reporter.ignored, ignored);
    const struct slot_argument *arguments = match_inputs(spec, inputs->tree, &reporter, &scratch);
    if (arguments) {
        solve_arguments(spec, arguments, flags, &reporter, bindings);
    }
    reporter.out_of_memory |= scratch.failed;
    arena_free(&scratch);
    return source_finish(&reporter);
}

dynshape_status dynshape_check(const dynshape_spec *spec, const dynshape_inputs *inputs,
                               unsigned flags, dynshape_findings *findings, int64_t *bindings) {
    if (!spec || !inputs || (flags & ~(unsigned)DYNSHAPE_CHECK_TRACING)) {
        return DYNSHAPE_MISUSE;
    }
    return check_inputs(spec, inputs, flags, (rule_set){0}, findings, bindings);
}
