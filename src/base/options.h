/* Options structs, which begin with their size so that a later release can add fields. */
#ifndef BASE_OPTIONS_H
#define BASE_OPTIONS_H

#include <dynshape/emit.h>
#include <dynshape/import.h>
#include <dynshape/sample.h>

#define END_OF_FIELD(type, field, field_type) (offsetof(type, field) + sizeof(field_type))

/* Where each struct ended in the release that brought it. These never change. */
#define FIRST_EMIT_OPTIONS_SIZE END_OF_FIELD(dynshape_emit_options, name_count, size_t)
#define FIRST_IMPORT_OPTIONS_SIZE END_OF_FIELD(dynshape_import_options, renaming_count, size_t)
#define FIRST_SAMPLE_OPTIONS_SIZE END_OF_FIELD(dynshape_sample_options, example, void *)

/* Fills `copy` with as much as the caller gave, which may be NULL, and the rest with zeros: so zero
 * must be the default of every field. Returns `copy`, or NULL if `given` is shorter than
 * `first_size`, or sets a field beyond `copy_size`, which this release could only disregard. */
const void *read_options(const void *given, size_t first_size, void *copy, size_t copy_size);

#endif
