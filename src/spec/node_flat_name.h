/* The flat name of a node of a spec, a draft or inputs. */
#ifndef SPEC_NODE_FLAT_NAME_H
#define SPEC_NODE_FLAT_NAME_H

#include "base/flat_name.h"
#include "spec/tree.h"

/* Appends the step from the parent of `node`, which is an argument or lies in one. */
void node_add_flat_step(struct buffer *out, enum flat_style style, const dynshape_node *node);

/* Appends the whole name. Returns false, with nothing appended, if the argument is positional. */
bool node_write_flat_name(struct buffer *out, enum flat_style style, const dynshape_node *node);

#endif
