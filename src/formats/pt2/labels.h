/* What a node is called, what it runs, and where it sits among the modules. */
#ifndef FORMATS_PT2_LABELS_H
#define FORMATS_PT2_LABELS_H

#include "formats/pt2/reader.h"

/* Fills in `name`, `op`, `overload` and `scope`, and makes it the node that the reader is at. */
bool pt2_label_node(struct pt2_reader *reader, const json_value *stored, struct node *node);

#endif
