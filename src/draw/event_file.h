/* The encodings of a TensorBoard event file: protobuf's fields, and the records around them. nanopb
 * is not used, since a build may lack it. */
#ifndef DRAW_EVENT_FILE_H
#define DRAW_EVENT_FILE_H

#include "base/buffer.h"

void put_number_field(struct buffer *out, unsigned field, int64_t number);
void put_text_field(struct buffer *out, unsigned field, const char *text);

/* Moves `inner` into a field, and leaves it empty. Its failure becomes that of `out`. */
void put_nested_field(struct buffer *out, unsigned field, struct buffer *inner);

/* The same, into a record with its length and checksums. */
void put_record(struct buffer *out, struct buffer *event);

#endif
