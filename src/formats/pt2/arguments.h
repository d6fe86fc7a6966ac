/* The tree of a program's arguments. */
#ifndef FORMATS_PT2_ARGUMENTS_H
#define FORMATS_PT2_ARGUMENTS_H

#include "formats/pt2/references.h"
#include "formats/pt2/scope.h"

/* Fills in the model's arguments and the zeroed `references`, and defines the leaves' values. */
bool pt2_read_arguments(struct pt2_scope *scope, const json_value *module,
                        struct pt2_references *references);

#endif
