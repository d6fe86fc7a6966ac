/* Writes an inputs document that has the structure of a spec. */
#ifndef SERDE_WRITE_INPUTS_H
#define SERDE_WRITE_INPUTS_H

#include "model/spec.h"

/* Appends the JSON value of one slot. */
typedef void leaf_writer(void *context, struct buffer *out, const dynshape_node *leaf);

/* On one line, with no line end. An all-static spec gives `[]`. */
void write_inputs(struct buffer *out, const dynshape_spec *spec, leaf_writer *write_leaf,
                  void *context);

#endif
