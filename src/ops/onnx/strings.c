/* Operators on tensors of strings. */
#include "ops/rule.h"

static void concat(struct step *step) {
    const struct shape shape = broadcast(step, step->inputs, step->input_count, 0);
    set_output(step, 0, ELEMENT_STRING, &shape);
}

static void full_match(struct step *step) {
    set_output_like(step, 0, input(step, 0))->type = ELEMENT_BOOL;
}

static void split(struct step *step) {
    struct shape shape = shape_of(input(step, 0));
    set_output(step, 1, ELEMENT_INT64, &shape);
    append_size(step, &shape, data_dependent_size(step, 0, NULL));
    set_output(step, 0, ELEMENT_STRING, &shape);
}

/* If every word is a stop word, one empty string is left. */
static void normalizer(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct attribute *stopwords = find_attribute(step, "stopwords", ATTRIBUTE_TEXTS);
    require_rank(step, x, 1, 2);
    require(step, expr_is(size_product(x, 0, x->rank - 1), 1), "takes one row of words, not {}", x,
            axis_of(x, 0));
    require(step, expr_not(is_empty(x)), "needs at least one word, and {} has none", x,
            axis_of(x, x->rank - 1));
    struct shape shape = shape_of(x);
    if (stopwords && stopwords->count) {
        shape.sizes[x->rank - 1] = data_dependent_size(step, 1, shape.sizes[x->rank - 1]);
    }
    set_output(step, 0, ELEMENT_STRING, &shape);
}

static void tf_idf(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct attribute *indexes = required_attribute(step, "ngram_indexes", ATTRIBUTE_INTEGERS);
    const struct expr *last = number(step, -1);
    for (size_t i = 0; i < indexes->count; i++) {
        last = expr_max(last, number(step, indexes->integers[i]));
    }
    require_rank(step, x, 0, 2);
    struct shape shape = {0};
    if (x->rank == 2) {
        require(step, expr_at_least(x->sizes[0], 1), "needs at least one row, and {} has none", x,
                axis_of(x, 0));
        append_size(step, &shape, x->sizes[0]);
    }
    append_size(step, &shape, expr_plus(last, 1));
    set_output(step, 0, ELEMENT_FLOAT32, &shape);
}

static const struct op ops[] = {
    {"RegexFullMatch", "X", "Y", full_match, 0, 0},   {"StringConcat", "X Y", "Z", concat, 0, 0},
    {"StringNormalizer", "X", "Y", normalizer, 0, 0}, {"StringSplit", "X", "Y Z", split, 0, 0},
    {"TfIdfVectorizer", "X", "Y", tf_idf, 0, 0},
};

const struct op_family onnx_string_ops = OP_FAMILY("Strings", ops);
