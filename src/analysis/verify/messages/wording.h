/* Sizes, shapes and layers in words. Each symbol that `point` lacks is added to it. */
#ifndef ANALYSIS_VERIFY_MESSAGES_WORDING_H
#define ANALYSIS_VERIFY_MESSAGES_WORDING_H

#include "ops/run.h"

void write_value(struct buffer *out, const struct expr *e, struct bindings *point);
void write_sizes(struct buffer *out, const struct tensor *tensor, const char *separator,
                 struct bindings *point);
void write_wording(struct buffer *out, struct wording wording, struct bindings *point);

/* As in: Concat "/up.0/Concat". */
void write_layer(struct buffer *out, const struct step *step);

/* What goes before an item in "a, b and c". */
static inline const char *list_separator(size_t index, size_t count) {
    return index == 0 ? "" : index + 1 == count ? " and " : ", ";
}

#endif
