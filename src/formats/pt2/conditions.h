/* The guards of a program, and the assertions among its nodes. */
#ifndef FORMATS_PT2_CONDITIONS_H
#define FORMATS_PT2_CONDITIONS_H

#include "formats/pt2/reader.h"
#include "formats/pt2/references.h"

/* Adds each text to the model once, guards first. */
bool pt2_read_conditions(struct pt2_reader *reader, const json_value *program,
                         const struct pt2_references *references);

#endif
