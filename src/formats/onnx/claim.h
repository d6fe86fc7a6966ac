/* Memory that a file asks for. It all counts against one limit, which weights do not touch. Each
 * function returns NULL on failure. */
#ifndef FORMATS_ONNX_CLAIM_H
#define FORMATS_ONNX_CLAIM_H

#include "formats/onnx/wire.h"

/* As arena_array and arena_grow. */
void *claim_array(struct wire *wire, struct arena *arena, size_t count, size_t item_size);
void *claim_item(struct wire *wire, struct arena *arena, void *items, size_t count,
                 size_t item_size);

/* The text, with UTF8_ENCODED_NUL for U+0000. Bytes that are not UTF-8 are a fault. */
const char *claim_text(struct wire *wire, struct arena *arena, struct wire_bytes bytes);

/* The same, in the model, for bytes that need not be text: if they are not, it is NULL with no
 * fault. */
const char *claim_text_if_any(struct wire *wire, struct wire_bytes bytes);

/* The same, in the model, for text that will be parsed. It claims more, for the symbols that it may
 * hold. */
const char *claim_formula(struct wire *wire, struct wire_bytes bytes);

#endif
