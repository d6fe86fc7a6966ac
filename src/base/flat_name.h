/* One name for a value that lies deep in an argument, as flat formats need: "past_0_key". */
#ifndef BASE_FLAT_NAME_H
#define BASE_FLAT_NAME_H

#include "base/buffer.h"

/* The examples are for batch["Image-RGB"][0]. */
enum flat_style {
    FLAT_UNDERSCORES, /* batch_Image-RGB_0 */
    FLAT_DOTS,        /* batch.Image-RGB.0 */
    FLAT_DYNAMO,      /* batch_image_rgb_0, as torch.onnx's dynamo exporter spells it */
    FLAT_STYLES
};

/* Appends the first step: the name of the argument. */
void flat_name_begin(struct buffer *out, enum flat_style style, const char *argument);

/* These append a step below it. */
void flat_name_add_key(struct buffer *out, enum flat_style style, const char *key);
void flat_name_add_index(struct buffer *out, enum flat_style style, size_t index);

/* Whether FLAT_DYNAMO would leave the name as it is. */
bool flat_name_is_dynamo_spelling(const char *name);

#endif
