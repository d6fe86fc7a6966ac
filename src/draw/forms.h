/* The forms, a file each, and the words that they share. A failure shows in `out` or in the view's
 * arena. */
#ifndef DRAW_FORMS_H
#define DRAW_FORMS_H

#include "draw/view.h"

void draw_table(struct buffer *out, struct view *view);
void draw_json(struct buffer *out, struct view *view);
void draw_dot(struct buffer *out, struct view *view);
void draw_tensorboard(struct buffer *out, struct view *view);

/* footnotes.c */

struct footnotes {
    const char **sizes; /* the first is "#1" */
    size_t count;
};

/* In the tensors that shown layers give, puts "#N" for each size that is too long for a row. */
struct footnotes shorten_sizes(struct view *view);
void write_footnotes(struct buffer *out, struct footnotes notes);

/* words.c */

const char *element_type_word(enum element_type type); /* NULL if it is not known */
const char *layer_state_word(enum layer_state state);  /* NULL if it is fine */
const char *verdict_word(dynshape_proof_verdict verdict);

/* "[batch, 16, h // 2, ?]", with "~" before a guess; "?" alone if the rank is not known. */
void write_view_shape(struct buffer *out, const struct view_tensor *tensor);

/* Those of a layer's outputs or, for an output of the model, that of its tensor. */
void write_layer_shapes(struct buffer *out, const struct layer *layer);

/* With commas between the thousands. */
void write_count(struct buffer *out, int64_t count);

#endif
