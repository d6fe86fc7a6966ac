/* What a server must know of a model beyond its inputs: its outputs, and whether it batches. */
#ifndef EMIT_SERVING_H
#define EMIT_SERVING_H

#include "emit/emit.h"

enum { ANY_SIZE = -1 };

struct served_output {
    const char *name;
    enum element_type type;
    bool is_tensor;
    bool has_shape;
    size_t rank;
    int64_t *sizes;     /* each may be ANY_SIZE */
    bool leads;         /* its first axis is that of the first input */
    bool repeats_batch; /* a later axis depends on that one */
};

struct served_outputs {
    struct served_output *items;
    size_t count;
};

/* outputs.c: follows name_inputs. Each name is listed once. A failure shows in the arena. */
struct served_outputs list_outputs(struct emitter *emitter);

/* batching.c: the greatest batch, or 0 unless the first axis of every input and output is one
 * batch. Warns of why not, and sets the emitter's `batch`. */
int64_t choose_batch_size(struct emitter *emitter, struct served_outputs outputs);

/* What the model declares of an input's first axis, or NULL. */
static inline const struct expr *declared_first_size(const struct flat_input *input) {
    const struct value *value = input->argument->value;
    return input->shape && value->has_shape && value->rank ? value->axes[0].size : NULL;
}

static inline bool is_defaulted(const struct emitter *emitter, const struct flat_input *input) {
    return input->argument->parent == &emitter->model->model.defaulted;
}

/* Whether `size` may depend on a symbol of `part`. Either may be NULL. */
bool size_depends_on(const struct expr *size, const struct expr *part);

#endif
