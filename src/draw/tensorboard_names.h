/* Names that TensorBoard's viewer takes for nothing but names. */
#ifndef DRAW_TENSORBOARD_NAMES_H
#define DRAW_TENSORBOARD_NAMES_H

#include "draw/view.h"

/* Paths parted by "/". No two are the same. */
struct board_names {
    const char **layers;
    const char **tensors; /* of those that no layer gives, in the module of their first user */
};

/* A failure shows in the view's arena. */
struct board_names name_for_board(struct view *view);

void write_board_op(struct buffer *out, const struct layer *layer);

#endif
