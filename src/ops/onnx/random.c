/* Operators that draw random numbers. No shape decides those, so they count as values. */
#include "ops/onnx/contents.h"

static void drawn(struct step *step, enum element_type fallback, const struct shape *shape) {
    set_output(step, 0, type_attribute(step, "dtype", fallback), shape)->is_from_values = true;
}

static void random_of_shape(struct step *step) {
    const struct attribute *sizes = required_attribute(step, "shape", ATTRIBUTE_INTEGERS);
    struct shape shape = {0};
    for (size_t i = 0; i < sizes->count; i++) {
        append_size(step, &shape, number(step, sizes->integers[i]));
    }
    drawn(step, ELEMENT_FLOAT32, &shape);
}

static void random_like(struct step *step) {
    const struct shape shape = shape_of(input(step, 0));
    drawn(step, input(step, 0)->type, &shape);
}

static void multinomial(struct step *step) {
    const struct tensor *x = input(step, 0);
    const int64_t samples = integer_attribute(step, "sample_size", 1);
    require_rank(step, x, 2, 2);
    require_that(step, samples >= 1, "is asked for {} samples", samples);
    require(step, expr_not(is_empty(x)), "cannot draw from {}, which is empty", x, axis_of(x, 0),
            axis_of(x, 1));
    drawn(step, ELEMENT_INT32, SHAPE(x->sizes[0], number(step, samples)));
}

static const struct op ops[] = {
    {"Bernoulli", "input", "output", random_like, 0, 0},
    {"Multinomial", "input", "output", multinomial, 0, 0},
    {"RandomNormal", "", "output", random_of_shape, 0, 0},
    {"RandomNormalLike", "input", "output", random_like, 0, 0},
    {"RandomUniform", "", "output", random_of_shape, 0, 0},
    {"RandomUniformLike", "input", "output", random_like, 0, 0},
};

const struct op_family onnx_random_ops = OP_FAMILY("Random numbers", ops);
