/* A file of JSON that a user gives: a spec, a draft, inputs or a config. */
#ifndef JSON_DOCUMENT_H
#define JSON_DOCUMENT_H

#include "json/value.h"

/* source_open and json_parse, under the limits of a document. Names a file of another kind. */
json_value *parse_document(struct reporter *reporter, struct arena *arena, const char *text,
                           size_t length);

#endif
