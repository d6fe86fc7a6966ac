/* The request check for a decoder with a KV cache, written by hand for that one spec. */
#ifndef BENCH_DECODER_H
#define BENCH_DECODER_H

#include <dynshape/dynshape.h>

enum { LAYERS = 12, HEADS = 8, HEAD_SIZE = 64, DECODER_SLOTS = 2 + 2 * LAYERS, DECODER_DIMS = 3 };
enum { MAX_BATCH = 32, MAX_PAST = 4096, MAX_SEQ = 512 };

/* In a file of its own, so that it is a real call, as dynshape_fits is. */
bool decoder_fits(const dynshape_shape *shapes, int64_t *bindings);

#endif
