/* Pairs the leaves of a spec with the inputs of a model. */
#include "analysis/verify/verification.h"
#include "base/text.h"
#include "spec/node_flat_name.h"

static const struct expr *form_expr(struct verification *verification, const struct affine *form) {
    const struct expr *total = expr_integer(&verification->run.algebra, form->constant);
    for (size_t i = 0; i < form->count; i++) {
        total = expr_add(
            total, expr_times(verification->dims[form->terms[i].dim], form->terms[i].coefficient));
    }
    return total;
}

static const struct value *partner_of(struct verification *verification,
                                      const dynshape_node *leaf) {
    const struct graph *graph = verification->run.model->graph;
    const struct value *partner = NULL;
    struct buffer name = {0};
    node_write_flat_name(&name, FLAT_UNDERSCORES, leaf);
    for (size_t i = 0; i < graph->input_count; i++) {
        partner = equals(graph->inputs[i]->name, buffer_text(&name)) ? graph->inputs[i] : partner;
    }
    verification->run.arena.failed |= name.failed;
    buffer_free(&name);
    return partner;
}

static bool bind_leaf(struct verification *verification, const dynshape_node *leaf) {
    struct run *run = &verification->run;
    const struct value *value = partner_of(verification, leaf);
    if (!value || leaf->count > MAX_RANK || (value->has_shape && value->rank != leaf->count)) {
        return false;
    }
    struct shape shape = {leaf->count, {0}};
    for (size_t i = 0; i < leaf->count; i++) {
        if (!axis_has_form(&leaf->axes[i])) {
            return false;
        }
        shape.sizes[i] = form_expr(verification, &leaf->axes[i].form);
        int64_t size = 0;
        if (value->has_shape && expr_is_integer(value->axes[i].size, &size)) {
            add_requirement(run, (struct requirement){REQUIREMENT_EXACT, RULE_SIZE_MISMATCH, NULL,
                                                      run->path, expr_is(shape.sizes[i], size),
                                                      WORDING("the model fixes axis {} of {} at {}",
                                                              i, model_text(value->name), size)});
        }
    }
    struct tensor *tensor = new_shaped_tensor(run, value->type, &shape);
    if (tensor) {
        tensor->is_from_values = true;
        tensor->value = value;
    }
    run->tensors[value->index] = tensor;
    verification->slots[leaf->slot] = tensor;
    return tensor != NULL;
}

bool bind_inputs(struct verification *verification) {
    struct run *run = &verification->run;
    const dynshape_spec *spec = verification->spec;
    verification->dims = ARENA_ARRAY(&run->arena, const struct expr *, spec->dim_count);
    verification->slots = ARENA_ARRAY(&run->arena, const struct tensor *, spec->slot_count);
    for (size_t i = 0; verification->dims && i < spec->dim_count; i++) {
        struct interval range = spec->dims[i].range;
        if (!spec->dims[i].has_max) {
            range.high =
                interval_add(interval_point(range.low), interval_point(UNBOUNDED_REACH)).high;
        }
        verification->dims[i] = expr_symbol(&run->algebra, spec->dims[i].name, ROLE_DIM, range);
    }
    bool is_paired = !run->arena.failed && spec->slot_count == run->model->graph->input_count;
    for (size_t i = 0; is_paired && i < spec->slot_count; i++) {
        is_paired = bind_leaf(verification, spec->slots[i]);
    }
    return is_paired;
}
