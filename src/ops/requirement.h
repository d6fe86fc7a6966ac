/* What a layer asks of the sizes, kept with the words for when it is not so. */
#ifndef OPS_REQUIREMENT_H
#define OPS_REQUIREMENT_H

#include "base/rules.h"
#include "ops/tensor.h"

enum requirement_kind {
    REQUIREMENT_EXACT,      /* where it is false, the model fails */
    REQUIREMENT_SUFFICIENT, /* where it is false, the rule does not know what happens */
    REQUIREMENT_ADVISORY    /* where it is false, the model runs, and a warning is due */
};

enum detail_kind {
    DETAIL_END,
    DETAIL_INTEGER,
    DETAIL_WORDS,    /* the project's own */
    DETAIL_NAME,     /* text from the model, which is quoted */
    DETAIL_EXPR,     /* its value at the counterexample */
    DETAIL_TENSOR,   /* its shape there, as in 1x3x20x16 */
    DETAIL_ELEMENTS, /* the contents of a small tensor there, as in [1, -1, 4] */
    DETAIL_AXIS      /* its size there; the finding goes on to say where the size came from */
};

struct detail {
    enum detail_kind kind;
    union {
        int64_t integer;
        const char *text;
        const struct expr *expr;
        struct tensor_axis place;
    };
};

/* `format` goes on from the layer's name, as in "cannot join {} and {}". Each {} takes the next
 * detail. Axes that are left over are only traced. */
struct wording {
    const char *format;
    const struct detail *details; /* ends in DETAIL_END */
};

struct requirement {
    enum requirement_kind kind;
    enum rule rule;          /* of the finding; undecided-layer stands in wherever there is doubt */
    const struct step *step; /* NULL for one on the model's inputs or outputs */
    const struct expr *path; /* where the layer is run at all */
    const struct expr *condition; /* NULL if it could not be built */
    struct wording wording;
};

static inline const struct expr *where_broken(const struct requirement *requirement) {
    return expr_and(requirement->path, expr_not(requirement->condition));
}

static inline struct detail detail_of_integer(int64_t integer) {
    return (struct detail){DETAIL_INTEGER, {.integer = integer}};
}

static inline struct detail detail_of_count(size_t count) {
    return detail_of_integer((int64_t)count);
}

static inline struct detail detail_of_words(const char *words) {
    return (struct detail){DETAIL_WORDS, {.text = words}};
}

static inline struct detail model_text(const char *text) {
    return (struct detail){DETAIL_NAME, {.text = text}};
}

static inline struct detail detail_of_expr(const struct expr *expr) {
    return (struct detail){DETAIL_EXPR, {.expr = expr}};
}

static inline struct detail detail_of_tensor(const struct tensor *tensor) {
    return (struct detail){DETAIL_TENSOR, {.place = {tensor, 0}}};
}

static inline struct detail elements_detail(const struct tensor *tensor) {
    return (struct detail){DETAIL_ELEMENTS, {.place = {tensor, 0}}};
}

static inline struct detail detail_of_axis(struct tensor_axis place) {
    return (struct detail){DETAIL_AXIS, {.place = place}};
}

static inline struct detail detail_as_given(struct detail detail) {
    return detail;
}

// clang-format off
#define DETAIL(x) _Generic((x),                                                                    \
    struct detail: detail_as_given,                                                                \
    char *: detail_of_words, const char *: detail_of_words,                                        \
    const struct expr *: detail_of_expr,                                                           \
    struct tensor *: detail_of_tensor, const struct tensor *: detail_of_tensor,                    \
    struct tensor_axis: detail_of_axis,                                                            \
    size_t: detail_of_count,                                                                       \
    default: detail_of_integer)(x)
// clang-format on

#define END_OF_DETAILS ((struct detail){DETAIL_END, {0}})
#define WORDING_OF(format, a, b, c, d, e, f, ...)                                                  \
    ((struct wording){format, (const struct detail[]){DETAIL(a), DETAIL(b), DETAIL(c), DETAIL(d),  \
                                                      DETAIL(e), DETAIL(f), END_OF_DETAILS}})

/* A format and up to six details, each known by its type. Text from the model goes in model_text.
 */
#define WORDING(...)                                                                               \
    WORDING_OF(__VA_ARGS__, END_OF_DETAILS, END_OF_DETAILS, END_OF_DETAILS, END_OF_DETAILS,        \
               END_OF_DETAILS, END_OF_DETAILS, 0)

#endif
