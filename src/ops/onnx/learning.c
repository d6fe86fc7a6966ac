/* Classical machine learning. A model takes a row of features, or a matrix of such rows. */
#include "ops/subgraph.h"

/* The length of whichever of two list attributes the node has. */
static int64_t list_length(struct step *step, const char *name, const char *other_name) {
    const struct attribute *list = any_attribute(step, name);
    list = list && list->count ? list : any_attribute(step, other_name);
    return list ? (int64_t)list->count : 0;
}

static enum element_type label_type(struct step *step, const char *strings) {
    return list_length(step, strings, strings) ? ELEMENT_STRING : ELEMENT_INT64;
}

static const struct expr *row_count(struct step *step) {
    const struct tensor *x = input(step, 0);
    require_rank(step, x, 1, MAX_RANK);
    trust_only(step, number(step, x->rank <= 2), "is given {}, which is more than rows of features",
               x);
    return size_product(x, 0, x->rank - 1);
}

static struct tensor_axis features(struct step *step) {
    return axis_of(input(step, 0), input(step, 0)->rank - 1);
}

static const struct expr *feature_count(struct step *step) {
    return input(step, 0)->sizes[features(step).axis];
}

static void set_scores(struct step *step, size_t index, const struct expr *rows,
                       const struct expr *count) {
    set_output(step, index, ELEMENT_FLOAT32, SHAPE(rows, count))->is_from_values = true;
}

static void set_labels(struct step *step, const struct expr *rows) {
    set_output(step, 0, label_type(step, "classlabels_strings"), SHAPE(rows))->is_from_values =
        true;
}

static void same_shape(struct step *step) {
    struct tensor *out = set_output_like(step, 0, input(step, 0));
    out->type = step->op->variant ? (enum element_type)step->op->variant : out->type;
}

static void encoder(struct step *step) {
    const struct attribute *values = find_attribute(step, "values_tensor", ATTRIBUTE_TENSOR);
    const bool maps_both_ways =
        any_attribute(step, "cats_strings") || any_attribute(step, "classes_strings");
    const bool gives_text = maps_both_ways ? input(step, 0)->type != ELEMENT_STRING
                                           : any_attribute(step, "values_strings") != NULL;
    set_output_like(step, 0, input(step, 0))->type = values       ? values->tensor->type
                                                     : gives_text ? ELEMENT_STRING
                                                     : any_attribute(step, "values_floats")
                                                         ? ELEMENT_FLOAT32
                                                         : ELEMENT_INT64;
}

static void imputer(struct step *step) {
    require_rank(step, input(step, 0), 1, MAX_RANK);
    same_shape(step);
}

static void normalizer(struct step *step) {
    require_rank(step, input(step, 0), 0, 2);
    trust_only(step, number(step, input(step, 0)->rank > 0), "is given a scalar");
    same_shape(step);
}

static void scaler(struct step *step) {
    const int64_t count = list_length(step, "scale", "offset");
    row_count(step);
    require(step, expr_or(number(step, count == 1), expr_is(feature_count(step), count)),
            "scales {} features, and is given {}", count, features(step));
    same_shape(step);
}

static void one_hot(struct step *step) {
    struct shape shape = shape_of(input(step, 0));
    append_size(step, &shape, number(step, list_length(step, "cats_int64s", "cats_strings")));
    set_output(step, 0, ELEMENT_FLOAT32, &shape);
}

static void extractor(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct tensor *indices = input(step, 1);
    require_rank(step, x, 1, MAX_RANK);
    require(step, expr_not(is_empty(indices)), "is given no index");
    const struct extreme_element least = extreme_element(indices, false, NULL);
    trust_only(step,
               expr_or(number(step, indices->is_from_values),
                       expr_implies(least.is_met, expr_at_least(least.element, 0))),
               "is given a negative index");
    require_indices(step, indices, NULL, features(step), false, number(step, 1));
    struct shape shape = x->rank == 1 ? *SHAPE(number(step, 1), NULL) : shape_of(x);
    shape.sizes[shape.rank - 1] = size_product(indices, 0, indices->rank);
    set_output(step, 0, x->type, &shape);
}

static void feature_vectorizer(struct step *step) {
    const struct integers widths = integers_attribute(step, "inputdimensions");
    const struct expr *rows = row_count(step);
    const struct expr *total = number(step, 0);
    require_that(step, widths.count == step->input_count, "has {} inputs and {} widths",
                 step->input_count, widths.count);
    for (size_t i = 0; i < widths.count; i++) {
        const struct tensor *x = input(step, i);
        trust_only(step,
                   expr_and(number(step, x->rank == 1 || x->rank == 2), expr_not(is_empty(x))),
                   "is given {}, which is not rows of features", x);
        trust_only(step, expr_equal(size_product(x, 0, x->rank - 1), rows),
                   "joins {} and {}, whose rows differ in number", input(step, 0), x);
        total = expr_add(total, number(step, widths.items[i]));
    }
    set_output(step, 0, ELEMENT_FLOAT32, SHAPE(rows, total));
}

/* The runtime takes as many coefficients as there are features, so too few features run. */
static void weigh_features(struct step *step, int64_t targets) {
    const struct expr *coefficients = number(step, list_length(step, "coefficients", ""));
    const struct expr *needed = expr_times(feature_count(step), targets);
    const char *const words = "has {} coefficients for {} targets, and is given {} features";
    trust_only(step, expr_and(expr_at_least(needed, 1), expr_less_equal(needed, coefficients)),
               words, coefficients, targets, features(step));
    warn_unless(step, expr_equal(needed, coefficients), words, coefficients, targets,
                features(step));
}

static void linear_regressor(struct step *step) {
    const struct expr *rows = row_count(step);
    const int64_t targets = integer_attribute(step, "targets", 1);
    weigh_features(step, targets);
    set_scores(step, 0, rows, number(step, targets));
}

static void linear_classifier(struct step *step) {
    const struct expr *rows = row_count(step);
    const int64_t scores = list_length(step, "intercepts", "intercepts");
    const bool is_binary =
        scores == 1 && list_length(step, "classlabels_ints", "classlabels_strings") == 2;
    weigh_features(step, scores);
    set_labels(step, rows);
    set_scores(step, 1, rows, number(step, is_binary ? 2 : scores));
}

static void require_support_width(struct step *step, const struct expr *vectors, int64_t classes) {
    const bool is_linear = expr_is_constant(vectors, 0);
    const int64_t total = list_length(step, is_linear ? "coefficients" : "support_vectors", "");
    const struct expr *width =
        expr_divide(number(step, total), is_linear ? number(step, classes) : vectors);
    require(step, expr_equal(feature_count(step), width),
            "is made for {} features, and is given {}", width, features(step));
}

static void svm_regressor(struct step *step) {
    const struct expr *rows = row_count(step);
    require_support_width(step, number(step, integer_attribute(step, "n_supports", 0)), 1);
    set_scores(step, 0, rows, number(step, 1));
}

static void svm_classifier(struct step *step) {
    const struct expr *rows = row_count(step);
    const struct integers per_class = integers_attribute(step, "vectors_per_class");
    const int64_t classes = list_length(step, "classlabels_ints", "classlabels_strings");
    const struct expr *vectors = number(step, 0);
    for (size_t i = 0; i < per_class.count; i++) {
        vectors = expr_add(vectors, number(step, per_class.items[i]));
    }
    require_support_width(step, vectors, classes);
    const bool scores_pairs =
        !expr_is_constant(vectors, 0) && !list_length(step, "prob_a", "prob_a");
    const struct expr *pairs = expr_over(expr_times(number(step, classes), classes - 1), 2);
    set_labels(step, rows);
    set_scores(step, 1, rows, scores_pairs && classes > 2 ? pairs : number(step, classes));
}

static const struct expr *tree_rows(struct step *step) {
    const struct expr *rows = row_count(step);
    const struct integers used = integers_attribute(step, "nodes_featureids");
    int64_t last = 0;
    for (size_t i = 0; i < used.count; i++) {
        last = used.items[i] > last ? used.items[i] : last; /* a leaf's counts too */
    }
    require(step, expr_less(number(step, last), feature_count(step)),
            "reads feature {}, and is given {}", last, features(step));
    return rows;
}

static void tree_regressor(struct step *step) {
    const struct expr *rows = tree_rows(step);
    set_scores(step, 0, rows, number(step, required_integer(step, "n_targets")));
    if (step->op->variant && step->output_count && step->outputs[0]) {
        step->outputs[0]->type = input(step, 0)->type;
    }
}

static void tree_classifier(struct step *step) {
    const struct expr *rows = tree_rows(step);
    set_labels(step, rows);
    set_scores(step, 1, rows,
               number(step, list_length(step, "classlabels_int64s", "classlabels_strings")));
}

static void zip_map(struct step *step) {
    const int64_t labels = list_length(step, "classlabels_int64s", "classlabels_strings");
    require_rank(step, input(step, 0), 1, 2);
    require(step, expr_is(feature_count(step), labels), "has {} labels, and is given {} scores",
            labels, features(step));
    pass_through(step, 0, made(step, new_tensor(step->run, TENSOR_UNKNOWN)));
}

static void dict_vectorizer(struct step *step) {
    const int64_t words = list_length(step, "int64_vocabulary", "string_vocabulary");
    set_output(step, 0, ELEMENT_UNKNOWN, SHAPE(number(step, 1), number(step, words)))
        ->is_from_values = true;
}

static void cast_map(struct step *step) {
    static const enum element_type types[] = {ELEMENT_FLOAT32, ELEMENT_STRING, ELEMENT_INT64};
    const struct expr *width = choice_attribute(step, "map_form", "DENSE SPARSE")
                                   ? number(step, integer_attribute(step, "max_map", 1))
                                   : data_dependent_size(step, 0, NULL);
    const size_t type = choice_attribute(step, "cast_to", "TO_FLOAT TO_STRING TO_INT64");
    set_output(step, 0, types[type], SHAPE(number(step, 1), width))->is_from_values = true;
}

static const struct op ops[] = {
    {"ai.onnx.ml::ArrayFeatureExtractor", "X Y", "Z", extractor, 0, 0},
    {"ai.onnx.ml::Binarizer", "X", "Y", same_shape, 0, 0},
    {"ai.onnx.ml::CastMap", "X", "Y", cast_map, OP_TAKES_ANY_KIND, 0},
    {"ai.onnx.ml::CategoryMapper", "X", "Y", encoder, 0, 0},
    {"ai.onnx.ml::DictVectorizer", "X", "Y", dict_vectorizer, OP_TAKES_ANY_KIND, 0},
    {"ai.onnx.ml::FeatureVectorizer", "X...", "Y", feature_vectorizer, 0, 0},
    {"ai.onnx.ml::Imputer", "X", "Y", imputer, 0, 0},
    {"ai.onnx.ml::LabelEncoder", "X", "Y", encoder, 0, 0},
    {"ai.onnx.ml::LinearClassifier", "X", "Y Z", linear_classifier, 0, 0},
    {"ai.onnx.ml::LinearRegressor", "X", "Y", linear_regressor, 0, 0},
    {"ai.onnx.ml::Normalizer", "X", "Y", normalizer, 0, ELEMENT_FLOAT32},
    {"ai.onnx.ml::OneHotEncoder", "X", "Y", one_hot, 0, 0},
    {"ai.onnx.ml::SVMClassifier", "X", "Y Z", svm_classifier, 0, 0},
    {"ai.onnx.ml::SVMRegressor", "X", "Y", svm_regressor, 0, 0},
    {"ai.onnx.ml::Scaler", "X", "Y", scaler, 0, ELEMENT_FLOAT32},
    {"ai.onnx.ml::TreeEnsemble", "X", "Y", tree_regressor, 0, true},
    {"ai.onnx.ml::TreeEnsembleClassifier", "X", "Y Z", tree_classifier, 0, 0},
    {"ai.onnx.ml::TreeEnsembleRegressor", "X", "Y", tree_regressor, 0, false},
    {"ai.onnx.ml::ZipMap", "X", "Z", zip_map, 0, 0},
};

const struct op_family onnx_learning_ops = OP_FAMILY("Classical machine learning", ops);
