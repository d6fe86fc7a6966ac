/* The arguments of a node. */
#ifndef FORMATS_PT2_ATTRIBUTES_H
#define FORMATS_PT2_ATTRIBUTES_H

#include "formats/pt2/scope.h"

/* Fills in a named attribute from an Argument of PyTorch's schema that is no graph. A variant that
 * no size goes through, or that a later PyTorch adds, is ATTRIBUTE_OTHER. */
bool pt2_read_attribute(struct pt2_scope *scope, const json_value *argument,
                        struct attribute *attribute);

#endif
