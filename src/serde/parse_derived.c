/* One derived expression, outside any spec. */
#include "base/identifier.h"
#include "base/quote.h"
#include "base/text.h"
#include "base/utf8.h"
#include "spec/expression.h"
#include "json/source.h"

#include <dynshape/spec.h>

/* The source is the bare expression, so spans count its bytes, and none may pass its end. */
static void place_in_bare_text(struct reporter *reporter) {
    const uint32_t length = (uint32_t)reporter->source.length;
    for (size_t i = 0; i < reporter->pending_count; i++) {
        struct place *place = &reporter->pending[i]->place;
        if (place->extent != EXTENT_IN_STRING || place->span.start == length) {
            place->span.length = length - place->span.start;
        }
        place->extent = EXTENT_BYTES;
    }
}

dynshape_status dynshape_parse_derived(const char *expression, const char *root,
                                       dynshape_findings *findings, int64_t *a, int64_t *b) {
    if (!expression || !root || !a || !b || !utf8_is_valid_name(expression)) {
        return DYNSHAPE_MISUSE;
    }
    struct reporter reporter;
    reporter_start(&reporter, findings,
                   (struct source){NULL, expression, strnlen(expression, MAX_EXPRESSION_BYTES)});
    struct expression parsed;
    expression_parse(&parsed, expression);
    const struct span *foreign = expression_foreign_name(&parsed, root);
    const struct place whole = at_origin(origin_of_offset(0));

    if (!is_identifier(root)) {
        report(&reporter, RULE_BAD_DIM_NAME, at_origin(0), "the dim name %s is not an identifier",
               quote(root).text);
    } else if (foreign && !parsed.syntax) {
        report(&reporter, RULE_FOREIGN_SYMBOL, within(whole, *foreign),
               "%s depends on %s, which is not its root %s", quote(expression).text,
               quote_span(expression + foreign->start, foreign->length).text, quote(root).text);
    } else if (!expression_is_sound(&parsed)) {
        expression_report(&parsed, &reporter, whole);
    } else {
        *a = parsed.terms[0].coefficient;
        *b = parsed.constant;
    }
    place_in_bare_text(&reporter);
    return source_finish(&reporter);
}
