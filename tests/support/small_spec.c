#include "support/small_spec.h"

#include "support/unit.h"

#include <inttypes.h>
#include <stdio.h>

static void choose_range(struct prng *prng, struct small_spec *small, size_t root) {
    small->min[root] = prng_between(prng, 0, 3);
    small->max[root] = small->min[root] + prng_between(prng, 1, 3);
}

static void choose_terms(struct prng *prng, int64_t *coefficients) {
    memset(coefficients, 0, SMALL_ROOTS * sizeof *coefficients);
    for (size_t terms = (prng_below(prng, 8) + 5) / 6; terms; terms--) {
        coefficients[prng_below(prng, SMALL_ROOTS)] = prng_between(prng, 1, 3);
    }
}

struct small_spec random_small_spec(struct prng *prng, int64_t base) {
    struct small_spec small;
    for (size_t root = 0; root < SMALL_ROOTS; root++) {
        choose_range(prng, &small, root);
    }
    for (size_t axis = 0; axis < SMALL_AXES; axis++) {
        choose_terms(prng, small.coefficients[axis]);
        small.constants[axis] = base + prng_between(prng, 0, 2);
    }
    return small;
}

void mutate_small_spec(struct prng *prng, struct small_spec *small) {
    const size_t root = prng_below(prng, SMALL_ROOTS);
    const size_t axis = prng_below(prng, SMALL_AXES);
    switch (prng_below(prng, 4)) {
    case 0:
        choose_range(prng, small, root);
        break;
    case 1:
        choose_terms(prng, small->coefficients[axis]);
        break;
    case 2:
        small->constants[axis] += prng_between(prng, -1, 1);
        break;
    default: /* the same sizes, from a root that counts from one higher */
        small->min[root]++;
        small->max[root]++;
        for (size_t i = 0; i < SMALL_AXES; i++) {
            small->constants[i] -= small->coefficients[i][root];
        }
    }
}

static void add_axis(dynshape_builder *builder, const int64_t *coefficients, int64_t constant) {
    char text[128];
    (void)snprintf(text, sizeof text, "%" PRId64 " + %" PRId64 "*a + %" PRId64 "*b + %" PRId64 "*c",
                   constant, coefficients[0], coefficients[1], coefficients[2]);
    if (coefficients[0] || coefficients[1] || coefficients[2]) {
        dynshape_add_axis(builder, text);
    } else {
        dynshape_add_size(builder, constant);
    }
}

dynshape_spec *build_small_spec(const struct small_spec *small) {
    static const char *const names[] = {"a", "b", "c"};
    dynshape_builder *builder = NULL;
    dynshape_spec *spec = NULL;
    assert_int_equal(dynshape_builder_new(&builder), DYNSHAPE_OK);
    for (size_t root = 0; root < SMALL_ROOTS; root++) {
        dynshape_add_dim(builder, names[root], small->min[root], small->max[root]);
    }
    dynshape_begin_list(builder, NULL);
    for (size_t axis = 0; axis < SMALL_AXES; axis += 2) {
        dynshape_begin_tensor(builder, NULL);
        add_axis(builder, small->coefficients[axis], small->constants[axis]);
        add_axis(builder, small->coefficients[axis + 1], small->constants[axis + 1]);
        dynshape_end(builder);
    }
    dynshape_end(builder);
    assert_in_range(dynshape_builder_finish(builder, NULL, &spec), DYNSHAPE_OK, DYNSHAPE_INVALID);
    dynshape_builder_free(builder);
    return spec;
}

size_t enumerate_small_spec(const struct small_spec *small,
                            struct small_sizes points[SMALL_MOST_POINTS]) {
    size_t count = 0;
    for (int64_t a = small->min[0]; a <= small->max[0]; a++) {
        for (int64_t b = small->min[1]; b <= small->max[1]; b++) {
            for (int64_t c = small->min[2]; c <= small->max[2]; c++, count++) {
                for (size_t axis = 0; axis < SMALL_AXES; axis++) {
                    const int64_t *by = small->coefficients[axis];
                    points[count].of_axis[axis] =
                        small->constants[axis] + (by[0] * a + by[1] * b + by[2] * c);
                }
            }
        }
    }
    return count;
}

bool small_spec_accepts(const struct small_spec *small, const struct small_sizes *sizes) {
    struct small_sizes points[SMALL_MOST_POINTS];
    for (size_t i = enumerate_small_spec(small, points); i > 0; i--) {
        if (memcmp(&points[i - 1], sizes, sizeof *sizes) == 0) {
            return true;
        }
    }
    return false;
}
