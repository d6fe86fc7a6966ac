/* Collects the findings of one call on one document, and turns them into its status. */
#ifndef BASE_REPORT_H
#define BASE_REPORT_H

#include "base/buffer.h"
#include "base/findings.h"

enum { POINTER_BYTES = 2048 };

/* A document as findings refer to it. `text` is NULL for one that was built in code. */
struct source {
    const char *name;
    const char *text; /* UTF-8, terminated */
    size_t length;
};

struct reporter {
    dynshape_findings *list; /* NULL if only the status is wanted */
    struct source source;
    rule_set ignored;
    size_t errors;
    bool out_of_memory; /* set it to have reporter_finish say so */

    struct finding **pending; /* joins the list in reporter_finish */
    size_t pending_count;
    struct finding *latest; /* NULL if the latest finding was not kept */
    struct buffer text;

    char pointer[POINTER_BYTES];
    size_t pointer_length;
    bool pointer_is_cut;
};

void reporter_start(struct reporter *reporter, dynshape_findings *list, struct source source);

/* Moves the findings to the list and returns the call's status. */
dynshape_status reporter_finish(struct reporter *reporter);

/* Puts the pending findings in order of offset. */
void reporter_sort(struct reporter *reporter);

/* Whether a finding of this rule would be kept; lets a caller skip costly work on a warning. */
bool reporter_wants(const struct reporter *reporter, enum rule rule);

/* These build the JSON Pointer of the next finding, which starts empty. */
void point_to_key(struct reporter *reporter, const char *key);
void point_to_index(struct reporter *reporter, size_t index);

/* Users' text goes into `format` only through base/quote.h. */
PRINTF_LIKE(4, 5)
void report(struct reporter *reporter, enum rule rule, struct place place, const char *format, ...);

/* These add to the finding just reported. */
PRINTF_LIKE(2, 3) void report_help(struct reporter *reporter, const char *format, ...);
void report_edit(struct reporter *reporter, enum edit_kind kind, origin_t target);
PRINTF_LIKE(4, 5)
void report_edit_with(struct reporter *reporter, enum edit_kind kind, origin_t target,
                      const char *format, ...);

static inline struct place at_origin(origin_t origin) {
    return (struct place){.origin = origin};
}

static inline struct place at_key(struct place value) {
    return (struct place){.origin = value.origin, .extent = EXTENT_KEY};
}

/* Narrows the place of a string to part of its text. */
static inline struct place within(struct place string, struct span span) {
    return (struct place){string.origin, EXTENT_IN_STRING, span};
}

/* Of two steps' statuses, the one to return: any failure to reach a verdict outranks a verdict. */
static inline dynshape_status worse_status(dynshape_status a, dynshape_status b) {
    /* DYNSHAPE_UNSUPPORTED promises a finding, which a lack of memory may have lost. */
    return a == DYNSHAPE_NO_MEMORY || b == DYNSHAPE_NO_MEMORY ? DYNSHAPE_NO_MEMORY : a > b ? a : b;
}

#endif
