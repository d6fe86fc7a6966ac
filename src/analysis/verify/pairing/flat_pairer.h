/* What the ways of pairing with flat inputs share. */
#ifndef ANALYSIS_VERIFY_PAIRING_FLAT_PAIRER_H
#define ANALYSIS_VERIFY_PAIRING_FLAT_PAIRER_H

#include "analysis/verify/pairing/pairer.h"

/* In place of the index of an item in an array of nulls and hints. */
enum { WHOLE = -1 };

struct flat_pairer {
    struct pairer *pairer;
    struct sides sides;
    struct map inputs;            /* by name, those with a default too */
    const dynshape_node **owners; /* by the index of an input's value */
    bool *is_settled;             /* by slot */
    bool is_dynamo;               /* torch.onnx's spelling is being tried, on what is left over */
    struct buffer name;
};

static inline bool is_optional(const struct argument *input) {
    return input->value->kind == VALUE_OPTIONAL || input->value->kind == VALUE_OPTIONAL_SEQUENCE;
}

/* flat_pairer.c: an input that is claimed twice is reported. */
void claim_input(struct flat_pairer *flat, const dynshape_node *node, ptrdiff_t item,
                 const struct argument *input);

/* Adds a help to the latest finding, and rules out a verdict. */
void help_with_ambiguity(struct flat_pairer *flat);

/* pair_order.c: each returns false, after a finding, if it has paired nothing. */
bool pair_flat_by_position(struct flat_pairer *flat);
bool pair_flat_by_names(struct flat_pairer *flat, const dynshape_verify_options *options);

#endif
