/* A window that slides over the spatial axes of an image: what convolution and pooling share. */
#ifndef OPS_ONNX_WINDOW_H
#define OPS_ONNX_WINDOW_H

#include "ops/rule.h"

enum layout { CHANNELS_FIRST, CHANNELS_LAST };

/* These two need a rank of 2 or more. */
static inline size_t channel_axis(const struct tensor *image, enum layout layout) {
    return layout == CHANNELS_LAST ? image->rank - 1 : 1;
}

static inline size_t spatial_axis(size_t index, enum layout layout) {
    return index + (layout == CHANNELS_LAST ? 1 : 2);
}

enum auto_pad { PAD_AS_LISTED, PAD_VALID, PAD_SAME };

/* Along one axis. Each number fits 32 bits, so that sums and products of two cannot overflow. */
struct window {
    enum auto_pad auto_pad;
    int64_t stride;
    int64_t dilation;
    int64_t before; /* both pads are 0 unless PAD_AS_LISTED */
    int64_t after;
};

/* An attribute that lists `count` numbers of at least `least`. If it is missing they are all
 * `least`, or 0 if that is negative. */
const int64_t *window_attribute(struct step *step, const char *name, size_t count, int64_t least);

/* From auto_pad, strides, dilations and pads: one for each of `count` spatial axes. */
const struct window *read_windows(struct step *step, size_t count);

/* From the kernel's first cell to its last, with the gaps of dilation. */
const struct expr *window_span(const struct window *window, const struct expr *kernel);

/* Whether size >= threshold, without a floor that has no say in it. */
const struct expr *size_reaches(struct step *step, const struct expr *size,
                                const struct expr *threshold);

/* (size + offset) // stride + 1, right wherever `size` is at least `least`. A size that an earlier
 * pooling held above some floor keeps that floor outermost, so that it does not nest. */
const struct expr *count_windows(const struct expr *size, int64_t least, const struct expr *offset,
                                 int64_t stride);

/* The same, but the division rounds toward zero; right wherever the result is not negative. */
const struct expr *count_windows_toward_zero(struct step *step, const struct expr *size,
                                             int64_t least, const struct expr *offset,
                                             int64_t stride);

#endif
