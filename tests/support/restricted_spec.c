#include "support/restricted_spec.h"

#include "base/buffer.h"

#include <inttypes.h>
#include <stdlib.h>

static int last_bit(unsigned bits) {
    return 31 - __builtin_clz(bits);
}

static void draw_root(struct prng *prng, struct restricted_root *root) {
    const unsigned last = 1U << prng_between(prng, 1, WIDEST - 1);
    const unsigned kept = prng_one_in(prng, 3) ? (unsigned)prng_next(prng) : ~0U;
    const int opt = (int)prng_below(prng, WIDEST);
    root->taken = (kept & (last - 1)) | last | 1;
    root->opt = root->taken >> opt & 1 && prng_one_in(prng, 2) ? opt : -1;
}

/* Returns false if it passes INT64_MAX. */
static bool total_of(const struct restricted_constraint *constraint, const int64_t *roots,
                     int64_t *total) {
    bool fits = true;
    *total = 0;
    for (size_t i = 0; i < MOST_TERMS; i++) {
        int64_t product = constraint->terms[i].coefficient;
        bool is_zero = product == 0;
        bool overflows = false;
        for (size_t root = 0; root < ROOTS; root++) {
            for (int power = 0; power < constraint->terms[i].powers[root]; power++) {
                is_zero |= roots[root] == 0;
                overflows |= __builtin_mul_overflow(product, roots[root], &product);
            }
        }
        fits &= is_zero || (!overflows && !__builtin_add_overflow(*total, product, total));
    }
    return fits;
}

/* Its edge passes through the box of the roots. */
static void draw_constraint(struct prng *prng, struct restricted_spec *model, size_t index) {
    struct restricted_constraint *constraint = &model->constraints[index];
    int64_t roots[ROOTS];
    *constraint = (struct restricted_constraint){0};
    for (size_t i = prng_below(prng, MOST_TERMS); i < MOST_TERMS; i++) {
        constraint->terms[i].coefficient = prng_one_in(prng, 4) ? 2 : 1;
        for (int64_t degree = prng_between(prng, 1, 2); degree > 0; degree--) {
            constraint->terms[i].powers[prng_below(prng, ROOTS)]++;
        }
    }
    for (size_t i = 0; i < ROOTS; i++) {
        roots[i] = model->roots[i].min + prng_between(prng, 0, last_bit(model->roots[i].taken));
    }
    if (!total_of(constraint, roots, &constraint->bound) || prng_one_in(prng, 4)) {
        constraint->bound = -1;
    }
}

/* The first axes have a root each, and the last is anything. */
static void draw_axis(struct prng *prng, struct restricted_spec *model, size_t index) {
    struct restricted_axis *axis = &model->axes[index];
    *axis = (struct restricted_axis){.constant = prng_one_in(prng, 4) ? 1 : 0};
    for (size_t i = 0; i < ROOTS; i++) {
        const bool is_used = index < ROOTS ? i == index : prng_one_in(prng, 2);
        axis->coefficients[i] = !is_used ? 0 : prng_one_in(prng, 4) ? 2 : 1;
    }
}

struct restricted_spec random_restricted(struct prng *prng, uint64_t seed) {
    const int64_t square_root = 3037000490;
    const int64_t bases[][ROOTS] = {{0}, {0}, {0}, {INT64_MAX - 40}, {square_root, square_root}};
    struct restricted_spec model;
    for (size_t i = 0; i < ROOTS; i++) {
        model.roots[i].min = bases[seed % 5][i] + prng_between(prng, 0, 3);
        draw_root(prng, &model.roots[i]);
    }
    for (size_t i = 0; i < RANK; i++) {
        draw_axis(prng, &model, i);
    }
    for (size_t i = 0; i < MOST_CONSTRAINTS; i++) {
        draw_constraint(prng, &model, i);
    }
    return model;
}

/* Swaps its axis with the last, so that a root here may be a sum in the other spec. */
static void move_root(struct restricted_spec *model, size_t root) {
    const struct restricted_axis last = model->axes[ROOTS];
    model->axes[ROOTS] = model->axes[root];
    model->axes[root] = last;
}

void change_restricted(struct prng *prng, struct restricted_spec *model) {
    const size_t root = prng_below(prng, ROOTS);
    const size_t constraint = prng_below(prng, MOST_CONSTRAINTS);
    switch (prng_below(prng, 8)) {
    case 0:
        draw_axis(prng, model, prng_below(prng, RANK));
        break;
    case 1:
        move_root(model, root);
        break;
    case 2:
        model->roots[root].taken |= 1U << prng_below(prng, WIDEST);
        break;
    case 3:
    case 4:
        draw_root(prng, &model->roots[root]);
        break;
    default:
        draw_constraint(prng, model, constraint);
    }
}

static int root_count(const struct restricted_axis *axis) {
    return !!axis->coefficients[0] + !!axis->coefficients[1] + !!axis->coefficients[2];
}

static void write_axis(struct buffer *out, const struct restricted_axis *axis) {
    const char *quote = root_count(axis) ? "\"" : "";
    buffer_format(out, "%s", quote);
    for (int i = 0; i < ROOTS; i++) {
        if (axis->coefficients[i]) {
            buffer_format(out, "%" PRId64 "*%c + ", axis->coefficients[i], 'a' + i);
        }
    }
    buffer_format(out, "%" PRId64 "%s", axis->constant, quote);
}

/* The axes that have this root alone; or for ROOTS, the sums. */
static void write_listing(struct buffer *out, const struct restricted_spec *model, int root) {
    const char *separator = "";
    for (const struct restricted_axis *axis = model->axes; axis < model->axes + RANK; axis++) {
        if (root == ROOTS ? root_count(axis) > 1
                          : root_count(axis) == 1 && axis->coefficients[root]) {
            buffer_format(out, "%s", separator);
            write_axis(out, axis);
            separator = ", ";
        }
    }
}

static void write_root(struct buffer *out, const struct restricted_spec *model, int index) {
    const struct restricted_root *root = &model->roots[index];
    buffer_format(out, "%s\"%c\": {\"min\": %" PRId64 ", \"max\": %" PRId64 ", \"derived\": [",
                  index ? ", " : "", 'a' + index, root->min, root->min + last_bit(root->taken));
    write_listing(out, model, index);
    for (int i = 0; root->taken & (root->taken + 1) && i < WIDEST; i++) {
        if (root->taken >> i & 1) {
            buffer_format(out, "%s%" PRId64, i ? ", " : "], \"values\": [", root->min + i);
        }
    }
    buffer_format(out, "]");
    if (root->opt >= 0) {
        buffer_format(out, ", \"opt\": %" PRId64, root->min + root->opt);
    }
    buffer_format(out, "}");
}

static void write_constraint(struct buffer *out, const struct restricted_constraint *constraint) {
    const char *separator = "\"";
    for (size_t i = 0; i < MOST_TERMS; i++) {
        if (constraint->terms[i].coefficient) {
            buffer_format(out, "%s%" PRId64, separator, constraint->terms[i].coefficient);
            separator = " + ";
        }
        for (int root = 0; root < ROOTS; root++) {
            for (int power = 0; power < constraint->terms[i].powers[root]; power++) {
                buffer_format(out, "*%c", 'a' + root);
            }
        }
    }
    buffer_format(out, " <= %" PRId64 "\"", constraint->bound);
}

dynshape_spec *load_restricted(const struct restricted_spec *model, char **text) {
    struct buffer out = {0};
    const char *separator = "";
    dynshape_spec *spec = NULL;
    for (size_t i = 0; i < RANK; i++) {
        buffer_format(&out, "%s", i ? ", " : "{\"dynamic_shapes\": [[");
        write_axis(&out, &model->axes[i]);
    }
    buffer_format(&out, "]], \"dims\": {");
    for (int i = 0; i < ROOTS; i++) {
        write_root(&out, model, i);
    }
    buffer_format(&out, "}, \"sums\": [");
    write_listing(&out, model, ROOTS);
    buffer_format(&out, "], \"constraints\": [");
    for (size_t i = 0; i < MOST_CONSTRAINTS; i++) {
        if (model->constraints[i].bound >= 0) {
            buffer_format(&out, "%s", separator);
            write_constraint(&out, &model->constraints[i]);
            separator = ", ";
        }
    }
    buffer_format(&out, "]}");
    *text = out.bytes;
    return dynshape_spec_load(out.bytes, out.length, NULL, NULL, &spec) == DYNSHAPE_OK ? spec
                                                                                       : NULL;
}

bool restricted_takes(const struct restricted_root *root, int64_t value) {
    return value >= root->min && value - root->min < WIDEST &&
           root->taken >> (value - root->min) & 1;
}

unsigned restricted_breaks(const struct restricted_spec *model, const int64_t *roots) {
    unsigned broken = 0;
    for (size_t i = 0; i < MOST_CONSTRAINTS; i++) {
        const struct restricted_constraint *constraint = &model->constraints[i];
        int64_t total = 0;
        if (constraint->bound >= 0 &&
            (!total_of(constraint, roots, &total) || total > constraint->bound)) {
            broken |= 1U << i;
        }
    }
    return broken;
}

bool next_restricted_point(const struct restricted_spec *model, size_t *position,
                           struct restricted_point *point) {
    bool is_taken = false;
    for (; !is_taken && *position < (size_t)WIDEST * WIDEST * WIDEST; ++*position) {
        is_taken = true;
        for (size_t i = 0, rest = *position; i < ROOTS; i++, rest /= WIDEST) {
            point->roots[i] = model->roots[i].min + (int64_t)(rest % WIDEST);
            is_taken &= restricted_takes(&model->roots[i], point->roots[i]);
        }
    }
    for (size_t i = 0; is_taken && i < RANK; i++) {
        point->sizes[i] = model->axes[i].constant;
        for (size_t root = 0; root < ROOTS; root++) {
            point->sizes[i] += model->axes[i].coefficients[root] * point->roots[root];
        }
    }
    return is_taken;
}
