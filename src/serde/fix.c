/* Mends a spec in rounds, as one fix can bring the next fault to light. */
#include "serde/edit.h"
#include "serde/load.h"
#include "serde/read_spec.h"
#include "json/document.h"

/* The longest chain is far shorter: add "sums", list a sum, remove what is unused, remove "sums".
 */
enum { MOST_ROUNDS = 16 };

/* Nothing is removed beside an error: it may be what the faulty text was meant to use. */
static size_t collect_edits(const struct reporter *reporter, struct edit *edits) {
    size_t count = 0;
    for (size_t i = 0; i < reporter->pending_count; i++) {
        const struct finding *finding = reporter->pending[i];
        if (finding->view.fixable && !(finding->edit.kind == EDIT_REMOVE && reporter->errors)) {
            edits[count++] = finding->edit;
        }
    }
    return count;
}

/* Writes the text with one round of fixes to `out`, unless there are none. */
static dynshape_status fix_once(const char *text, size_t length, rule_set ignored,
                                struct buffer *out, size_t *fix_count) {
    dynshape_findings list = {.ignored = ignored};
    dynshape_spec *spec = spec_new();
    if (!spec) {
        return DYNSHAPE_NO_MEMORY;
    }
    struct reporter reporter;
    reporter_start(&reporter, &list, (struct source){0});
    json_value *document = parse_document(&reporter, &spec->arena, text, length);
    struct outline outline = {.kind = OUTLINE_SPEC};
    if (document && read_outline(document, &reporter, spec, &outline)) {
        validate(spec, &outline, &reporter);
    }
    arena_free(&outline.scratch);
    struct edit *edits = ARENA_ARRAY(&list.arena, struct edit, reporter.pending_count);
    reporter.out_of_memory |= !edits;
    *fix_count = document && edits && !reporter.out_of_memory ? collect_edits(&reporter, edits) : 0;
    if (*fix_count) {
        apply_edits(&reporter.source, document, edits, *fix_count, out);
    }
    reporter.out_of_memory |= out->failed;
    const dynshape_status status = reporter_finish(&reporter);
    json_free(document);
    dynshape_spec_free(spec);
    dynshape_findings_clear(&list);
    return status == DYNSHAPE_NO_MEMORY ? status : DYNSHAPE_OK;
}

dynshape_status dynshape_fix(const char *text, size_t length, const char *name,
                             dynshape_findings *findings, char **fixed, size_t *fix_count) {
    if (fixed) {
        *fixed = NULL;
    }
    if (!fixed || (!text && length)) {
        return DYNSHAPE_MISUSE;
    }
    struct buffer mended = {0};
    size_t total = 0;
    dynshape_status status = DYNSHAPE_OK;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        struct buffer next = {0};
        size_t count = 0;
        status =
            fix_once(text, length, findings ? findings->ignored : (rule_set){0}, &next, &count);
        if (status != DYNSHAPE_OK || !count || next.length > DYNSHAPE_MAX_DOCUMENT_BYTES) {
            buffer_free(&next);
            break;
        }
        buffer_free(&mended);
        mended = next;
        text = mended.bytes;
        length = mended.length;
        total += count;
    }
    dynshape_spec *spec = NULL;
    if (status == DYNSHAPE_OK) {
        status = dynshape_spec_load(text, length, name, findings, &spec);
    }
    dynshape_spec_free(spec);
    if (status == DYNSHAPE_NO_MEMORY) {
        buffer_free(&mended);
    }
    *fixed = mended.bytes;
    if (fix_count) {
        *fix_count = *fixed ? total : 0;
    }
    return status;
}
