#include "ops/run.h"

#include "symbolic/substitute.h"

#include <string.h>

void add_requirement(struct run *run, struct requirement requirement) {
    size_t count = 1;
    while (requirement.wording.details[count - 1].kind != DETAIL_END) {
        count++;
    }
    struct detail *details = ARENA_ARRAY(&run->arena, struct detail, count);
    struct requirement *all =
        arena_grow(&run->arena, run->requirements, run->requirement_count, sizeof *all);
    if (details && all) {
        requirement.wording.details =
            memcpy(details, requirement.wording.details, count * sizeof *details);
        all[run->requirement_count++] = requirement;
        run->requirements = all;
    }
}

const struct expr *fresh_symbol(struct run *run, enum symbol_role role, struct interval range) {
    return expr_symbol(&run->algebra, NULL, role, range);
}

static const struct expr *meaning_of(void *context, const struct expr *symbol) {
    struct run *run = context;
    const struct expr *meaning = map_get(&run->model_symbols, symbol->name);
    if (!meaning) {
        const struct model_symbol *stored = map_get(&run->model->symbols_by_name, symbol->name);
        meaning = fresh_symbol(run, stored && stored->is_data_dependent ? ROLE_DATA : ROLE_OPAQUE,
                               expr_bounds(symbol));
        if (meaning) {
            map_add(&run->model_symbols, &run->arena, symbol->name, meaning);
        }
    }
    return meaning;
}

const struct expr *from_model(struct run *run, const struct expr *stored) {
    return expr_translate(stored, &run->algebra, meaning_of, run);
}

struct tensor *new_tensor(struct run *run, enum tensor_kind kind) {
    struct tensor *tensor = ARENA_NEW(&run->arena, struct tensor);
    if (tensor) {
        tensor->kind = kind;
        tensor->run = run;
    }
    return tensor;
}

struct tensor *new_shaped_tensor(struct run *run, enum element_type type,
                                 const struct shape *shape) {
    struct tensor *tensor = new_tensor(run, TENSOR_SHAPED);
    const struct expr **sizes = ARENA_ARRAY(&run->arena, const struct expr *, shape->rank);
    if (!tensor || !sizes) {
        return NULL;
    }
    for (size_t i = 0; i < shape->rank; i++) {
        const bool is_size = shape->sizes[i] && !shape->sizes[i]->is_real;
        sizes[i] = is_size ? shape->sizes[i] : fresh_symbol(run, ROLE_OPAQUE, EVERY_SIZE);
        if (!sizes[i]) {
            tensor->kind = TENSOR_UNKNOWN;
            return tensor;
        }
    }
    tensor->type = type;
    tensor->rank = shape->rank;
    tensor->sizes = sizes;
    return tensor;
}

struct tensor *stored_tensor(struct run *run, const struct value *value) {
    const bool is_shaped =
        value->kind == VALUE_TENSOR && value->has_shape && value->rank <= MAX_RANK;
    struct shape shape = {is_shaped ? value->rank : 0, {0}};
    for (size_t i = 0; i < shape.rank; i++) {
        shape.sizes[i] = from_model(run, value->axes[i].size);
    }
    struct tensor *tensor =
        is_shaped ? new_shaped_tensor(run, value->type, &shape) : new_tensor(run, TENSOR_UNKNOWN);
    if (tensor) {
        tensor->type = value->type;
        tensor->is_from_values = true;
        tensor->value = value;
    }
    return tensor;
}

struct tensor *constant_tensor(struct run *run, const struct constant *constant) {
    if (constant->rank > MAX_RANK) {
        return new_tensor(run, TENSOR_UNKNOWN);
    }
    struct shape shape = {constant->rank, {0}};
    for (size_t i = 0; i < shape.rank; i++) {
        shape.sizes[i] = expr_integer(&run->algebra, constant->sizes[i]);
    }
    struct tensor *tensor = new_shaped_tensor(run, constant->type, &shape);
    if (tensor) {
        tensor->is_from_values = constant->count && !constant->integers && !constant->reals;
        tensor->constant = tensor->is_from_values ? NULL : constant;
    }
    return tensor;
}

const struct tensor *tensor_of(struct run *run, const struct value *value) {
    if (value && !run->tensors[value->index]) {
        struct tensor *tensor =
            value->constant ? constant_tensor(run, value->constant) : stored_tensor(run, value);
        if (tensor) {
            tensor->value = value;
        }
        run->tensors[value->index] = tensor;
    }
    return value ? run->tensors[value->index] : NULL;
}
