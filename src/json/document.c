#include "json/document.h"

#include "base/limits.h"
#include "json/foreign_file.h"
#include "json/source.h"

#include <dynshape/spec.h>

json_value *parse_document(struct reporter *reporter, struct arena *arena, const char *text,
                           size_t length) {
    text = text ? text : "";
    /* A model is named as one whatever its size, and none of its bytes are kept to be shown. */
    const struct foreign_file *foreign = identify_binary(text, length);
    if (foreign == &unknown_binary && length > DYNSHAPE_MAX_DOCUMENT_BYTES) {
        foreign = NULL;
    }
    if (!source_open(reporter, arena, text, foreign ? 0 : length, DYNSHAPE_MAX_DOCUMENT_BYTES)) {
        return NULL;
    }
    foreign = foreign ? foreign : identify_text(reporter->source.text, reporter->source.length);
    if (foreign) {
        report(reporter, RULE_JSON_SYNTAX, at_bytes(0, 0), "this is %s, not JSON", foreign->what);
        report_help(reporter, "%s", foreign->help);
        return NULL;
    }
    return json_parse(reporter, MAX_NESTING);
}
