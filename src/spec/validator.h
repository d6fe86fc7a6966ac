/* The state that the steps of validation share. */
#ifndef SPEC_VALIDATOR_H
#define SPEC_VALIDATOR_H

#include "spec/outline.h"

/* Where an expression is written: on an axis of `node`, else under `owner`, else in "sums" or
 * "constraints". */
struct site {
    const dynshape_node *node;
    struct declared_dim *owner;
    bool is_constraint;
    size_t index;
    origin_t origin;
};

/* A sound derived dim or sum. There is one for each value, however often it is written. */
struct listing {
    const char *text; /* canonical */
    struct affine form;
    struct site site;
    bool is_used;
};

struct validator {
    dynshape_spec *spec;
    struct outline *outline;
    struct reporter *reporter;
    struct map dims;             /* name to declared_dim */
    struct map listings_by_text; /* canonical text to listing */
    struct map excused;          /* the text of a faulty entry to its site */
    struct map constraints;      /* the canonical texts so far */
    struct listing **listings;
    size_t listing_count;
    size_t suggestion_work; /* candidates compared so far */
    struct buffer text;
};

static inline struct arena *scratch_of(const struct validator *validator) {
    return &validator->outline->scratch;
}

/* Sets the pointer of the next finding, and returns its place. */
struct place at_site(struct reporter *reporter, const struct site *site);

/* validate_dims.c: sorts and indexes the dims, and checks their names and ranges. */
void validate_dims(struct validator *validator);

/* validate_values.c: the second is for a dim that has passed the first, and has a sound range. */
bool validate_value_order(struct reporter *reporter, const struct declared_dim *declared);
void validate_values(struct reporter *reporter, const struct declared_dim *declared);

/* validate_listings.c */
void validate_lists(struct validator *validator);
void settle_expression(struct validator *validator, const dynshape_node *node, size_t index);

/* validate_names.c: marks the dims that faulty text names, so that they are not called unused. */
void mention_names(struct validator *validator, const char *text);
void report_unknown_dim(struct validator *validator, const struct site *site, const char *text,
                        struct span name);
void report_foreign_symbol(struct validator *validator, const struct site *site, const char *text,
                           struct span name, bool names_owner);

/* validate_tree.c */
void validate_tree(struct validator *validator);

/* validate_constraints.c */
void validate_constraints(struct validator *validator);

/* validate_outputs.c */
void validate_outputs(struct validator *validator);

/* validate_usage.c: the rules that need to know how every dim and listing is used. */
void validate_usage(struct validator *validator);

/* For a pass over all dims. They lie in memory as they were written and are visited by name, so in
 * a large spec each would miss the cache unless it were fetched some turns ahead. */
static inline struct declared_dim *dim_in_turn(const struct outline *outline, size_t index) {
    enum { NEAR = 4, FAR = 8, CACHE_LINE_BYTES = 64 };
    if (index + FAR < outline->dim_count) {
        const char *far = (const char *)outline->dims[index + FAR];
        for (size_t offset = 0; offset < sizeof(struct declared_dim); offset += CACHE_LINE_BYTES) {
            __builtin_prefetch(far + offset);
        }
        __builtin_prefetch(outline->dims[index + NEAR]->dim.name);
        __builtin_prefetch(outline->dims[index + NEAR]->derived.entries);
    }
    return outline->dims[index];
}

#endif
