/* Fails each allocation of a public call in turn. The call must give DYNSHAPE_NO_MEMORY and no
 * result, or just what it gives when nothing fails, and must leak nothing. */
#ifndef SUPPORT_FAILING_CALLS_H
#define SUPPORT_FAILING_CALLS_H

#include <dynshape/dynshape.h>
#include <stdio.h>

/* The arguments of a call. Each call uses those that it needs. */
struct subject {
    const char *label;
    const char *text; /* a document, a log, an expression or a path */
    size_t length;    /* of `text`, if it holds NUL */
    const dynshape_spec *spec;
    const dynshape_spec *other;
    const dynshape_inputs *example;
    unsigned flags; /* or the target of emit */
};

struct results {
    dynshape_findings *findings;
    dynshape_spec *spec;
    char *text;
    FILE *record; /* takes every other result, without an allocation that could be failed */
};

typedef dynshape_status public_call(const struct subject *subject, struct results *results);

void record_text(FILE *record, const char *text);
void record_number(FILE *record, int64_t number);

/* Holds the model at the path `text` to `spec`, and records the whole proof. */
public_call open_and_verify;

/* Returns the status of the call when nothing fails. */
dynshape_status fail_in_turn(public_call *call, struct subject subject);

/* So far, in all calls. */
size_t failed_allocation_count(void);

#endif
