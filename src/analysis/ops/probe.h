/* A model of one node, made from an operator and the words of a command line. */
#ifndef ANALYSIS_OPS_PROBE_H
#define ANALYSIS_OPS_PROBE_H

#include "analysis/ops/words.h"
#include "ops/declared.h"

#include <dynshape/ops.h>

/* It must not move. */
struct probe {
    struct model model;
    struct run run;
    struct graph graph;
    struct node node;
    const struct node *nodes[1];
    const struct op *op;
    struct reporter *reporter;
    struct value **shapes; /* each has the name of its input */
    size_t shape_count;
    struct given_attribute *attributes;
    size_t attribute_count;
    struct attribute *arguments; /* the node's */
};

/* Runs the rule. Returns false if it has reported a faulty argument, or memory ran out, which the
 * reporter then knows. Either way, end with probe_free. */
bool probe_run(struct probe *probe, const dynshape_ops *ops, const struct op *op,
               const dynshape_op_arguments *arguments, struct reporter *reporter);
void probe_free(struct probe *probe);

#endif
