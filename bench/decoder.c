#include "decoder.h"

bool decoder_fits(const dynshape_shape *shapes, int64_t *bindings) {
    if (shapes[0].rank != 2 || shapes[1].rank != 2 || shapes[2].rank != 4) {
        return false;
    }
    const int64_t batch = bindings[0] = shapes[0].sizes[0];
    const int64_t past = bindings[1] = shapes[2].sizes[2];
    const int64_t seq = bindings[2] = shapes[0].sizes[1];
    if (batch < 1 || batch > MAX_BATCH || past < 0 || past > MAX_PAST || seq < 1 || seq > MAX_SEQ ||
        shapes[1].sizes[0] != batch || shapes[1].sizes[1] != past + seq) {
        return false;
    }
    for (size_t slot = 2; slot < DECODER_SLOTS; slot++) {
        const int64_t *sizes = shapes[slot].sizes;
        if (shapes[slot].rank != 4 || sizes[0] != batch || sizes[1] != HEADS || sizes[2] != past ||
            sizes[3] != HEAD_SIZE) {
            return false;
        }
    }
    return true;
}
