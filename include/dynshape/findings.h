/* Rules, and the list in which calls report what they found. */
#ifndef DYNSHAPE_FINDINGS_H
#define DYNSHAPE_FINDINGS_H

#include <dynshape/common.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum dynshape_severity {
    DYNSHAPE_ERROR = 0,  /* the call returns DYNSHAPE_INVALID */
    DYNSHAPE_WARNING = 1 /* stops nothing */
} dynshape_severity;

/* Lent for the life of the program. The name and the severity are stable; the prose is not. */
typedef struct dynshape_rule {
    const char *name;
    dynshape_severity severity;
    const char *summary;
    const char *explanation;
    const char *fix; /* what dynshape_fix does about it, or NULL */
    /* The tool's arguments `command` draw the rule when the file "example" holds `bad`, and do
     * not when it holds `good`. `spec` is NULL, or the file "spec.json" of that command. */
    const char *command;
    const char *spec;
    const char *bad;
    const char *good;
} dynshape_rule;

/* Lent until its list is cleared or freed. */
typedef struct dynshape_finding {
    const dynshape_rule *rule;
    const char *message; /* one line, to which dynshape_verify may add more */
    const char *help;    /* a way out, or NULL */
    const char *file;    /* the name that the document was loaded under, or "" */
    const char *pointer; /* RFC 6901; one of over 2 KiB is cut back to an ancestor */
    size_t line;         /* from 1; 0 if there is no position, as on a built spec */
    size_t column;       /* from 1, in code points */
    size_t end_column;   /* just past the token, on the same line */
    size_t offset;       /* of the token, in bytes of UTF-8 after any byte-order mark */
    size_t length;       /* of the token, in bytes */
    bool fixable;        /* dynshape_fix can mend it */
} dynshape_finding;

/* A list is used by one thread at a time. */
typedef struct dynshape_findings dynshape_findings;

/* Every rule in turn, from index 0; NULL past the last. Indexes differ between releases. */
DYNSHAPE_API const dynshape_rule *dynshape_rule_get(size_t index);

DYNSHAPE_API dynshape_status dynshape_findings_new(dynshape_findings **findings);
DYNSHAPE_API void dynshape_findings_free(dynshape_findings *findings);

/* Empties the list. Ignored warnings stay ignored. */
DYNSHAPE_API void dynshape_findings_clear(dynshape_findings *findings);

/* Leaves each warning whose name begins with `prefix` out of the list from now on. A prefix that is
 * empty, or begins the name of no warning, is misuse. */
DYNSHAPE_API dynshape_status dynshape_findings_ignore(dynshape_findings *findings,
                                                      const char *prefix);

/* Undoes dynshape_findings_ignore for the warnings of `prefix`, which is as above. */
DYNSHAPE_API dynshape_status dynshape_findings_keep(dynshape_findings *findings,
                                                    const char *prefix);

/* 0 for NULL. Each call's findings on a document are in file order. */
DYNSHAPE_API size_t dynshape_findings_count(const dynshape_findings *findings);

/* NULL past the last. */
DYNSHAPE_API const dynshape_finding *dynshape_findings_get(const dynshape_findings *findings,
                                                           size_t index);

#ifdef __cplusplus
}
#endif

#endif
