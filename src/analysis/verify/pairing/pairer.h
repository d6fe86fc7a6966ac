/* What the ways of pairing share. */
#ifndef ANALYSIS_VERIFY_PAIRING_PAIRER_H
#define ANALYSIS_VERIFY_PAIRING_PAIRER_H

#include "analysis/verify/pairing/pairing.h"

struct pairer {
    const struct model *model;
    const dynshape_spec *spec;
    struct reporter *reporter;
    struct arena *arena;
    struct input_pairing *result;
    bool is_unclear;
    size_t helps; /* each looks at every name, so only the first few faults get one */
};

/* pairer.c */

void add_pair(struct pairer *pairer, struct input_pair pair);

/* These report it if the two are not of one kind and rank. A container is paired here only with a
 * sequence. */
void pair_node(struct pairer *pairer, const dynshape_node *node, const struct argument *argument);
void pair_item(struct pairer *pairer, const dynshape_node *array, size_t index,
               const struct argument *argument);

/* The children of one container on each side, with a mark on those that have a partner. */
struct sides {
    const dynshape_node *node;
    const struct argument *argument;
    bool *is_taken; /* by the argument's index */
};

/* Reports a part of the spec that the model lacks. If its name, which may be NULL, is near that of
 * an argument not yet taken, that one is taken to be meant. */
void report_stray(struct pairer *pairer, struct sides sides, const dynshape_node *stray,
                  const char *name);
void report_missing(struct pairer *pairer, struct sides sides, const struct argument *missing);

/* Adds a help that lists both sides, after `advice`. */
void help_with_sides(struct pairer *pairer, struct sides sides, const char *advice);

/* pair_tree.c */
void pair_trees(struct pairer *pairer);

/* pair_flat.c */
void pair_flat(struct pairer *pairer, const dynshape_verify_options *options);

#endif
