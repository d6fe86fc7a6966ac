/* Carries what a run found over to the view: each tensor's shape, and each layer's state. */
#include "base/text.h"
#include "draw/build.h"

enum { MAX_FRAMES = 4 * MAX_GRAPH_DEPTH };

struct taker {
    struct view *view;
    struct verification *verification;
    struct buffer text;
};

/* Valid until the next call; NULL if the size is not known in the spec's dims. */
static const char *size_text(struct taker *taker, const struct expr *size) {
    buffer_truncate(&taker->text, 0);
    return write_size(&taker->text, taker->verification, size) ? buffer_text(&taker->text) : NULL;
}

static void set_shape(struct taker *taker, struct view_tensor *tensor, const struct tensor *found) {
    struct arena *arena = &taker->view->arena;
    const char **sizes =
        found->kind == TENSOR_SHAPED ? ARENA_ARRAY(arena, const char *, found->rank) : NULL;
    tensor->type = found->type ? found->type : tensor->value->type;
    if (!sizes) {
        return;
    }
    for (size_t i = 0; i < found->rank; i++) {
        const char *text = size_text(taker, found->sizes[i]);
        sizes[i] = text ? arena_string(arena, text) : NULL;
    }
    tensor->shape = (struct view_shape){true, found->is_guessed, found->rank, sizes};
    tensor->count = constant_count(found);
}

/* A body may be run many times. Only what is the same each time is kept. */
static void meet_shape(struct taker *taker, struct view_tensor *tensor,
                       const struct tensor *found) {
    if (!tensor || !found || found->kind == TENSOR_UNREACHED) {
        return;
    }
    if (!tensor->is_reached) {
        tensor->is_reached = true;
        set_shape(taker, tensor, found);
        return;
    }
    struct view_shape *shape = &tensor->shape;
    shape->has_rank &= found->kind == TENSOR_SHAPED && found->rank == shape->rank;
    shape->is_guess |= found->is_guessed;
    for (size_t i = 0; shape->has_rank && i < shape->rank; i++) {
        const char *text = shape->sizes[i] ? size_text(taker, found->sizes[i]) : NULL;
        shape->sizes[i] = text && equals(text, shape->sizes[i]) ? shape->sizes[i] : NULL;
    }
}

static void take_state(struct layer *layer, const struct step *step,
                       const struct judgement *judgement) {
    for (size_t i = 0; i < judgement->count; i++) {
        const struct fault *fault = &judgement->faults[i];
        if (fault->requirement->step == step && fault->kind != FAULT_ADVISORY &&
            layer->state != STATE_FAILS) {
            layer->state = fault->kind == FAULT_FAILS ? STATE_FAILS : STATE_UNDECIDED;
        }
    }
}

/* A step whose body is being followed, and how far that has got. */
struct frame {
    const struct step *step;
    const struct body *bodies;
    size_t body_count;
    const struct body *body;
    size_t next;
};

/* The steps of a body come in the order of its nodes, each time that it is run. */
static struct layer *layer_of_step(struct frame *frame, const struct step *step) {
    for (size_t i = 0; i < frame->body_count; i++) {
        const struct graph *graph = frame->bodies[i].graph;
        if (graph->node_count && graph->nodes[0] == step->node) {
            frame->body = &frame->bodies[i];
            frame->next = 0;
        }
    }
    const struct body *body = frame->body;
    const bool is_next = body && frame->next < body->graph->node_count &&
                         body->graph->nodes[frame->next] == step->node;
    return is_next ? body->layers[frame->next++] : NULL;
}

static void take_inner_shapes(struct taker *taker, const struct layer *layer,
                              const struct step *step) {
    for (size_t i = 0; i < layer->operand_count; i++) {
        struct view_tensor *tensor = layer->operands[i].tensor;
        if (tensor && !tensor->producer) {
            meet_shape(taker, tensor, step->inputs[i]);
        }
    }
    for (size_t i = 0; i < layer->output_count; i++) {
        meet_shape(taker, layer->outputs[i], step->outputs[i]);
    }
}

static void follow_steps(struct taker *taker) {
    struct frame frames[MAX_FRAMES] = {{.bodies = &taker->view->top, .body_count = 1}};
    size_t top = 0;
    for (const struct step *step = taker->verification->run.first_step; step; step = step->next) {
        while (top && frames[top].step != step->caller) {
            top--;
        }
        struct layer *layer = layer_of_step(&frames[top], step);
        if (!layer) {
            continue;
        }
        take_state(layer, step, &taker->verification->judgement);
        if (layer->owner) {
            take_inner_shapes(taker, layer, step);
        }
        if (layer->body_count && top + 1 < MAX_FRAMES) {
            frames[++top] = (struct frame){step, layer->bodies, layer->body_count, NULL, 0};
        }
    }
}

/* Past a layer that always fails, and in a branch that is never taken, there is only the file. */
static void take_stored_shape(struct taker *taker, struct view_tensor *tensor) {
    const struct tensor *stored = stored_tensor(&taker->verification->run, tensor->value);
    if (stored) {
        set_shape(taker, tensor, stored);
        tensor->shape.is_guess = true;
    }
}

void take_shapes(struct view *view, struct verification *verification) {
    struct taker taker = {view, verification, {0}};
    struct run *run = &verification->run;
    follow_steps(&taker);
    for (size_t i = 0; i < view->tensor_count; i++) {
        struct view_tensor *tensor = view->tensors[i];
        if (tensor->value->is_weight) {
            meet_shape(&taker, tensor, tensor_of(run, tensor->value));
        } else if (tensor->producer && !tensor->producer->owner) {
            meet_shape(&taker, tensor, run->tensors[tensor->value->index]);
        }
        if (tensor->value->kind == VALUE_SCALAR) {
            tensor->shape = (struct view_shape){.has_rank = true};
        } else if (!tensor->is_reached) {
            take_stored_shape(&taker, tensor);
        }
    }
    view->arena.failed |= taker.text.failed;
    buffer_free(&taker.text);
}
