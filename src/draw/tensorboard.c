/* An event file that holds the model as one of TensorFlow's GraphDefs. */
#include "base/quote.h"
#include "base/text.h"
#include "draw/event_file.h"
#include "draw/forms.h"
#include "draw/tensorboard_names.h"

/* Field numbers, from TensorFlow's .proto files. */
enum {
    EVENT_FILE_VERSION = 3,
    EVENT_GRAPH = 4,
    GRAPH_NODE = 1,
    NODE_NAME = 1,
    NODE_OP = 2,
    NODE_INPUT = 3,
    NODE_ATTRIBUTE = 5,
    ENTRY_KEY = 1,
    ENTRY_VALUE = 2,
    ATTRIBUTE_LIST_FIELD = 1,
    ATTRIBUTE_TEXT_FIELD = 2,
    LIST_SHAPE = 7,
    SHAPE_DIM = 2,
    SHAPE_UNKNOWN_RANK = 3,
    DIM_SIZE = 1
};

/* A buffer for each level of message. */
enum level { GRAPH, NODE, ENTRY, VALUE, LIST, SIZES, TEXT, LEVEL_COUNT };

struct board {
    struct board_names names;
    struct buffer at[LEVEL_COUNT];
};

static void put_attribute(struct board *board, const char *key) {
    put_text_field(&board->at[ENTRY], ENTRY_KEY, key);
    put_nested_field(&board->at[ENTRY], ENTRY_VALUE, &board->at[VALUE]);
    put_nested_field(&board->at[NODE], NODE_ATTRIBUTE, &board->at[ENTRY]);
}

/* Its value is `text`, after whatever has been written at TEXT. */
static void put_text_attribute(struct board *board, const char *key, const char *text) {
    buffer_string(&board->at[TEXT], text);
    put_nested_field(&board->at[VALUE], ATTRIBUTE_TEXT_FIELD, &board->at[TEXT]);
    put_attribute(board, key);
}

/* These label the edges. The viewer shows only numbers there, and "?" for -1. */
static void put_output_shapes(struct board *board, struct view_tensor *const *tensors,
                              size_t count) {
    for (size_t i = 0; i < count; i++) {
        const struct view_shape *shape = tensors[i] ? &tensors[i]->shape : NULL;
        const bool is_known = shape && shape->has_rank && !shape->is_guess;
        for (size_t axis = 0; is_known && axis < shape->rank; axis++) {
            int64_t size = -1;
            const bool is_number = shape->sizes[axis] && parse_integer(shape->sizes[axis], &size);
            put_number_field(&board->at[TEXT], DIM_SIZE, is_number && size >= 0 ? size : -1);
            put_nested_field(&board->at[SIZES], SHAPE_DIM, &board->at[TEXT]);
        }
        if (!is_known) {
            put_number_field(&board->at[SIZES], SHAPE_UNKNOWN_RANK, 1);
        }
        put_nested_field(&board->at[LIST], LIST_SHAPE, &board->at[SIZES]);
    }
    put_nested_field(&board->at[VALUE], ATTRIBUTE_LIST_FIELD, &board->at[LIST]);
    put_attribute(board, "_output_shapes");
}

static void put_input(struct board *board, const struct view_tensor *tensor) {
    const char *name = !tensor            ? NULL
                       : tensor->producer ? board->names.layers[tensor->producer->index]
                                          : board->names.tensors[tensor->index];
    if (name) {
        buffer_string(&board->at[TEXT], name);
        if (tensor->port) {
            buffer_format(&board->at[TEXT], ":%zu", tensor->port);
        }
        put_nested_field(&board->at[NODE], NODE_INPUT, &board->at[TEXT]);
    }
}

static void put_layer(struct board *board, const struct layer *layer) {
    put_text_field(&board->at[NODE], NODE_NAME, board->names.layers[layer->index]);
    write_board_op(&board->at[TEXT], layer);
    put_nested_field(&board->at[NODE], NODE_OP, &board->at[TEXT]);
    for (size_t i = 0; i < layer->operand_count; i++) {
        put_input(board, layer->operands[i].tensor);
    }
    for (size_t i = 0; i < layer->body_count; i++) {
        for (size_t j = 0; j < layer->bodies[i].graph->output_count; j++) {
            put_input(board, layer->bodies[i].results[j]);
        }
    }
    put_output_shapes(board, layer->outputs, layer->output_count);
    write_layer_shapes(&board->at[TEXT], layer);
    put_text_attribute(board, "shape", "");
    put_text_attribute(board, "name", escaped(layer->name).text);
    if (layer->weight_count) {
        write_count(&board->at[TEXT], layer->weight_count);
        put_text_attribute(board, "weights", "");
    }
    if (layer->state != STATE_FINE) {
        put_text_attribute(board, "verdict", layer_state_word(layer->state));
    }
    put_nested_field(&board->at[GRAPH], GRAPH_NODE, &board->at[NODE]);
}

/* A weight, which the viewer tucks in beside its layer, or an input of a body. */
static void put_source(struct board *board, struct view_tensor *tensor) {
    put_text_field(&board->at[NODE], NODE_NAME, board->names.tensors[tensor->index]);
    put_text_field(&board->at[NODE], NODE_OP, tensor->value->is_weight ? "Const" : "argument");
    put_input(board, tensor->source);
    put_output_shapes(board, &tensor, 1);
    write_view_shape(&board->at[TEXT], tensor);
    put_text_attribute(board, "shape", "");
    put_text_attribute(board, "name", escaped(tensor->value->name).text);
    put_nested_field(&board->at[GRAPH], GRAPH_NODE, &board->at[NODE]);
}

void draw_tensorboard(struct buffer *out, struct view *view) {
    struct board board = {.names = name_for_board(view)};
    if (view->arena.failed) {
        return;
    }
    for (size_t i = 0; i < view->layer_count; i++) {
        put_layer(&board, view->layers[i]);
    }
    for (size_t i = 0; i < view->tensor_count; i++) {
        if (board.names.tensors[i]) {
            put_source(&board, view->tensors[i]);
        }
    }
    struct buffer *event = &board.at[NODE];
    put_text_field(event, EVENT_FILE_VERSION, "brain.Event:2");
    put_record(out, event);
    put_nested_field(event, EVENT_GRAPH, &board.at[GRAPH]);
    put_record(out, event);
    for (size_t i = 0; i < LEVEL_COUNT; i++) {
        buffer_free(&board.at[i]);
    }
}
