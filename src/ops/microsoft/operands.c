#include "ops/microsoft/operands.h"

int64_t count_attribute(struct step *step, const char *name) {
    const int64_t count = required_integer(step, name);
    if (count < 1 || count > INT32_MAX) {
        stop_damaged(step, "has %lld for \"%s\"", (long long)count, name);
    }
    return count;
}

const struct expr *has_shape(const struct tensor *tensor, const struct shape *shape) {
    const struct expr *has = expr_integer(&tensor->run->algebra, tensor->rank == shape->rank);
    for (size_t i = 0; i < tensor->rank && i < shape->rank; i++) {
        has = expr_and(has, expr_equal(tensor->sizes[i], shape->sizes[i]));
    }
    return has;
}

void require_vector(struct step *step, const struct tensor *vector, const struct expr *length) {
    if (vector) {
        require_shape(step, vector, SHAPE(length));
    }
}

void require_vector_along(struct step *step, const struct tensor *vector, struct tensor_axis axis) {
    if (vector) {
        require_rank(step, vector, 1, 1);
        require(step, expr_equal(vector->sizes[0], axis.tensor->sizes[axis.axis]),
                "has {} values in {} for axis {} of {}", axis_of(vector, 0), name_of(vector),
                axis.axis, axis.tensor, axis);
    }
}

void require_batch(struct step *step, const struct tensor *x) {
    require(step, expr_at_least(x->sizes[0], 1), "crashes the runtime on the empty batch {}", x,
            axis_of(x, 0));
}

void trust_shape(struct step *step, const struct tensor *tensor, const struct shape *shape) {
    if (tensor) {
        trust_only(step, has_shape(tensor, shape),
                   "is given {} as {} where {} is due, which the runtime may read unchecked",
                   tensor, name_of(tensor), seen_as(step, shape));
    }
}

void trust_count(struct step *step, const struct tensor *tensor, const struct expr *count) {
    if (tensor) {
        trust_only(
            step, expr_equal(size_product(tensor, 0, tensor->rank), count),
            "is given {} as {} where {} values are due, which the runtime may read unchecked",
            tensor, name_of(tensor), count);
    }
}

const struct tensor *paired_input(struct step *step, size_t first) {
    const struct tensor *one = optional_input(step, first);
    const struct tensor *other = optional_input(step, first + 1);
    require_that(step, !one == !other, "needs both or neither of its inputs {} and {}", first,
                 first + 1);
    return one;
}

const struct tensor *seen_as(struct step *step, const struct shape *shape) {
    const struct tensor *tensor = new_shaped_tensor(step->run, ELEMENT_UNKNOWN, shape);
    if (!tensor) {
        give_up(step, "could not be followed for lack of memory");
    }
    return tensor;
}
