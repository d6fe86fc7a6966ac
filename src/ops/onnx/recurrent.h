/* Recurrent layers, for the operators that are one with other weights. */
#ifndef OPS_ONNX_RECURRENT_H
#define OPS_ONNX_RECURRENT_H

#include "ops/rule.h"

enum gate_count { RNN_GATES = 1, GRU_GATES = 3, LSTM_GATES = 4 };

struct recurrence {
    struct tensor_axis length;
    struct tensor_axis batch;
    const struct expr *directions;
    const struct expr *hidden;
};

/* States the conditions on every input in the standard's places but W and R, and gives the
 * outputs. */
struct recurrence recur(struct step *step, enum gate_count gates);

#endif
