#include "ops/onnx/contents.h"

struct extreme_element each_element(const struct tensor *tensor) {
    const struct expr *position[MAX_RANK] = {0};
    const struct expr *is_met = expr_integer(&tensor->run->algebra, 1);
    for (size_t i = 0; i < tensor->rank; i++) {
        const int64_t most = expr_bounds(tensor->sizes[i]).high;
        const struct interval range = {0, most < 1 ? 0 : most - (most != NO_UPPER_BOUND)};
        position[i] = fresh_symbol(tensor->run, ROLE_STEP, range);
        is_met = expr_and(is_met, expr_less(position[i], tensor->sizes[i]));
    }
    return (struct extreme_element){element_at(tensor, position), is_met};
}

const struct expr *uniform_element(const struct tensor *tensor) {
    const struct expr *element = tensor->is_from_values ? NULL : each_element(tensor).element;
    const bool is_known = element && element->kind != EXPR_LOOKUP;
    return is_known && !(element->roles & ~(ROLE_DIM | ROLE_HINT)) ? element : NULL;
}

const struct expr *whole_number(const struct expr *e) {
    const struct expr *whole = real_round(e, EXPR_FLOOR);
    return whole && real_of(whole) == real_of(e) ? whole : NULL;
}

const struct expr *picked_position(const struct tensor *tensor,
                                   const struct expr *const *position) {
    return expr_min(unknown_element(tensor, position, EVERY_SIZE), expr_plus(tensor->context, -1));
}

const struct expr *scalar_argument(struct step *step, const struct tensor *tensor) {
    require_rank(step, tensor, 0, 1);
    return only_element(step, tensor);
}

enum element_type type_attribute(struct step *step, const char *name, enum element_type fallback) {
    if (!any_attribute(step, name)) {
        return fallback;
    }
    const int64_t type = required_integer(step, name);
    if (type < 1 || type > INT16_MAX) {
        stop_damaged(step, "names the type %lld, which there is not", (long long)type);
    }
    return (enum element_type)type;
}
