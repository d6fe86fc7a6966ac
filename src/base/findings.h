/* The inside of a findings list. Code that reports uses base/report.h. */
#ifndef BASE_FINDINGS_H
#define BASE_FINDINGS_H

#include "base/arena.h"
#include "base/rules.h"

/* Where a value came from. Only json/ knows what the number means; 0 is nowhere. */
typedef uint32_t origin_t;

struct span {
    uint32_t start;
    uint32_t length;
};

enum place_extent {
    EXTENT_TOKEN,     /* the token at the origin */
    EXTENT_KEY,       /* the key of the value at the origin */
    EXTENT_IN_STRING, /* `span` of the decoded string at the origin */
    EXTENT_BYTES      /* `span` of the source, counted from the origin */
};

struct place {
    origin_t origin;
    enum place_extent extent;
    struct span span;
};

enum edit_kind {
    EDIT_NONE,
    EDIT_REENCODE, /* write the file as plain UTF-8 */
    EDIT_REPLACE,  /* the scalar at the target becomes `json` */
    EDIT_REMOVE,   /* the value at the target goes, with its key; only for a sound spec */
    EDIT_APPEND    /* the container at the target gains the element or member `json` */
};

struct edit {
    enum edit_kind kind;
    origin_t target;
    const char *json;
};

struct finding {
    dynshape_finding view;
    struct place place;
    struct edit edit;
    size_t sequence; /* breaks ties in file order */
};

struct dynshape_findings {
    struct arena arena;
    struct finding **items;
    size_t count;
    rule_set ignored;
};

#endif
