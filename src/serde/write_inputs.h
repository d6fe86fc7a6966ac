/* Writes inputs that have the structure of a tree. */
#ifndef SERDE_WRITE_INPUTS_H
#define SERDE_WRITE_INPUTS_H

#include "spec/spec.h"

/* Appends the JSON value of one leaf. */
typedef void leaf_writer(void *context, struct buffer *out, const dynshape_node *leaf);

/* On one line, with no line end. */
void write_inputs(struct buffer *out, const dynshape_node *node, leaf_writer *write_leaf,
                  void *context);

#endif
