/* What the registry says of one operator. */
#include "analysis/ops/lists.h"
#include "analysis/ops/lookup.h"
#include "ops/quantized.h"

#include <dynshape/ops.h>
#include <stdlib.h>

struct description {
    dynshape_op view; /* first, so that each is the other's address */
    struct arena arena;
};

static void write_ports(struct buffer *out, const char *names) {
    struct port port;
    for (size_t i = 0; next_port(&names, &port); i++) {
        buffer_string(out, i ? ", " : "");
        buffer_append(out, port.name, port.length);
        buffer_string(out, port.is_optional ? "?" : port.repeats ? "..." : "");
    }
}

static const char *const *list_ports(struct arena *arena, const char *names) {
    struct text_list list = {0};
    struct port port;
    while (next_port(&names, &port)) {
        list_add(&list, arena, arena_copy(arena, port.name, port.length));
    }
    return list_end(&list, arena);
}

static void describe(dynshape_op *view, struct arena *arena, const struct op *op) {
    const struct quantization quantization = quantization_of(op->name);
    const size_t bias = weight_positions(op->name, op).bias;
    struct text_list inputs = {0};
    struct text_list weights = {0};
    const char *names = op->inputs;
    struct port port;
    for (size_t i = 0; next_port(&names, &port); i++) {
        const char *name = arena_copy(arena, port.name, port.length);
        list_add(port.is_weight && i != bias ? &weights : &inputs, arena, name);
        view->bias = i == bias ? name : view->bias;
    }
    struct buffer signature = {0};
    buffer_char(&signature, '(');
    write_ports(&signature, op->inputs);
    buffer_string(&signature, *op->outputs ? ") -> " : ")");
    write_ports(&signature, op->outputs);

    view->name = arena_string(arena, op->name);
    view->signature = keep_text(arena, &signature);
    view->inputs = list_end(&inputs, arena);
    view->weights = list_end(&weights, arena);
    view->outputs = list_ports(arena, op->outputs);
    view->quantized_forms = list_ports(arena, quantization.forms);
    view->quantizable = quantization.is_quantizable;
    view->simulated = quantization.is_simulated;
    view->quantized = is_quantized_form(op->name);
}

dynshape_status dynshape_op_find(const dynshape_ops *ops, const char *name,
                                 dynshape_findings *findings, dynshape_op **op) {
    if (op) {
        *op = NULL;
    }
    if (!name || !op) {
        return DYNSHAPE_MISUSE;
    }
    struct description *made = calloc(1, sizeof *made);
    if (!made) {
        return DYNSHAPE_NO_MEMORY;
    }
    struct reporter reporter;
    reporter_start(&reporter, findings, (struct source){.name = ARGUMENTS_NAME});
    const struct op *found = look_up_op(ops, name, &reporter);
    if (found) {
        describe(&made->view, &made->arena, found);
    }
    reporter.out_of_memory |= made->arena.failed;
    const dynshape_status status = reporter_finish(&reporter);
    if (status == DYNSHAPE_OK) {
        *op = &made->view;
    } else {
        dynshape_op_free(&made->view);
    }
    return status;
}

void dynshape_op_free(dynshape_op *op) {
    if (op) {
        arena_free(&((struct description *)op)->arena);
        free(op);
    }
}
