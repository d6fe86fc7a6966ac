#include "formats/onnx/onnx.h"

#include "base/text.h"
#include "formats/onnx/interface.h"
#include "formats/onnx/layers.h"
#include "formats/onnx/ranges.h"

/* PyTorch calls the sizes that it computes from data u0, u1 and so on. */
static void mark_data_dependent(struct model *model, size_t input_symbol_count) {
    for (size_t i = input_symbol_count; i < model->symbol_count; i++) {
        const char *name = model->symbols[i]->expr->name;
        model->symbols[i]->is_data_dependent = name[0] == 'u' && is_digit(name[1]);
    }
}

void read_onnx(struct reading *reading) {
    struct wire wire = {.reading = reading};
    const char *ranges = read_interface(&wire);
    const size_t input_symbol_count = reading->model->symbol_count;
    if (ranges) {
        read_ranges(&wire, ranges);
    }
    if (reading->depth == READ_LAYERS && wire_is_sound(&wire)) {
        read_layers(&wire);
    }
    mark_data_dependent(reading->model, input_symbol_count);
    wire_finish(&wire);
}
