"""Strings and classical machine learning."""

import numpy as np
from builder import generator, no_generator

ML = "ai.onnx.ml::"
WIDTH = 3

no_generator(
    "its input is a map, which a spec cannot describe", f"{ML}CastMap", f"{ML}DictVectorizer"
)


def words(g, rank=(0, 3)):
    return g.input(g.shape(rank), "str", values="a b")


@generator("StringConcat", since=20)
def string_concat(g):
    x = words(g)
    return g.node("StringConcat", x, g.input(g.broadcastable(x.dims), "str"))


@generator("RegexFullMatch", since=20)
def regex_full_match(g):
    return g.node("RegexFullMatch", words(g), pattern="a.*")


@generator("StringSplit", since=20)
def string_split(g):
    return g.node("StringSplit", words(g), outputs=2)


@generator("StringNormalizer", since=10)
def string_normalizer(g):
    x = g.input(g.near(g.pick([g.size()], [1, g.size()], g.shape())), "str")
    stopwords = g.maybe([g.pick("a", "b")])
    return g.node("StringNormalizer", x, stopwords=stopwords, is_case_sensitive=1, locale="C")


@generator("TfIdfVectorizer", since=9)
def tf_idf(g):
    lengths = {"min_gram_length": 1, "max_gram_length": 1, "max_skip_count": 0}
    pool = {"ngram_counts": [0], "ngram_indexes": [g.int(0, 4), 1], "pool_int64s": [1, 2]}
    return g.node("TfIdfVectorizer", g.tensor((0, 3), "int64"), mode="TF", **lengths, **pool)


def rows(g, dtype="float32"):
    width = g.near(WIDTH, 0.4)
    return g.input(g.pick(*[[g.size(), width]] * 6, [width], g.shape()), dtype)


def floats(count):
    return [0.5] * count


def labels(g, count, name="classlabels_ints"):
    if g.chance():
        return {name: list(range(count))}
    return {"classlabels_strings": [f"c{i}" for i in range(count)]}


@generator(*(ML + op for op in ("Binarizer", "Imputer", "Normalizer", "Scaler", "ZipMap")))
def preprocessing(g):
    count = g.pick(1, WIDTH)
    attributes = {
        "Imputer": {"imputed_value_floats": floats(count), "replaced_value_float": 0.0},
        "Normalizer": {"norm": "L2"},
        "Scaler": {"scale": floats(count), "offset": floats(count)},
        "ZipMap": labels(g, WIDTH, "classlabels_int64s"),
    }
    x = rows(g)
    made = g.node(g.op, x, **attributes.get(g.op.removeprefix(ML), {}))
    return g.node("Identity", x) if g.op.endswith("ZipMap") else made


@generator(f"{ML}CategoryMapper", f"{ML}LabelEncoder", f"{ML}OneHotEncoder")
def encoding(g):
    attributes = {
        "CategoryMapper": {"cats_int64s": [1], "cats_strings": ["a"]},
        "LabelEncoder": {"keys_int64s": [1], "values_floats": [0.5]},
        "OneHotEncoder": {"cats_int64s": [1, 5, 7]},
    }
    return g.node(g.op, g.tensor(dtype="int64"), **attributes[g.op.removeprefix(ML)])


@generator(f"{ML}ArrayFeatureExtractor", since=11)
def extractor(g):
    return g.node(g.op, g.tensor((0, 3)), g.counting(g.shape((1, 2))))


@generator(f"{ML}FeatureVectorizer", undecided="the runtime aborts on some empty inputs")
def vectorizer(g):
    count = g.size()
    parts = [g.input([g.near(count, 0.03), g.size()]) for _ in range(g.int(1, 3))]
    return g.node(g.op, *parts, inputdimensions=[g.int(1, 4) for _ in parts])


@generator(
    f"{ML}LinearRegressor",
    f"{ML}LinearClassifier",
    undecided="too many features are read past the end",
)
def linear(g):
    count = g.int(1, 3)
    weights = {"coefficients": floats(count * WIDTH), "intercepts": floats(count)}
    if "Regressor" in g.op:
        return g.node(g.op, rows(g), targets=count, **weights)
    return g.node(g.op, rows(g), outputs=2, **weights, **labels(g, max(count, g.int(1, 2))))


@generator(f"{ML}SVMRegressor")
def svm_regressor(g):
    count = g.pick(0, 2)
    vectors = {"support_vectors": floats(count * WIDTH), "n_supports": count} if count else {}
    weights = {"coefficients": floats(count or WIDTH), "rho": [0.0], "kernel_params": floats(3)}
    return g.node(g.op, rows(g), **weights, **vectors)


@generator(f"{ML}SVMClassifier")
def svm_classifier(g):
    classes = g.int(2, 4)
    pairs = classes * (classes - 1) // 2
    attributes = {"coefficients": floats(classes * WIDTH), "rho": floats(classes)}
    if g.chance(0.7):
        attributes = {
            "vectors_per_class": [1] * classes,
            "support_vectors": floats(classes * WIDTH),
            "coefficients": floats(classes * (classes - 1)),
            "rho": floats(pairs),
        } | g.pick({}, {"prob_a": floats(pairs), "prob_b": floats(pairs)})
    attributes |= labels(g, classes) | {"kernel_params": floats(3)}
    return g.node(g.op, rows(g), outputs=2, **attributes)


@generator(f"{ML}TreeEnsembleRegressor", f"{ML}TreeEnsembleClassifier", chains=False)
def old_trees(g):
    g.domains["ai.onnx.ml"] = 3
    count = g.int(2, 3)
    kind = "target" if "Regressor" in g.op else "class"
    tree = {
        "nodes_treeids": [0, 0, 0],
        "nodes_nodeids": [0, 1, 2],
        "nodes_featureids": [WIDTH - 1, g.pick(0, 9), 0],
        "nodes_modes": ["BRANCH_LEQ", "LEAF", "LEAF"],
        "nodes_values": floats(3),
        "nodes_truenodeids": [1, 0, 0],
        "nodes_falsenodeids": [2, 0, 0],
        f"{kind}_treeids": [0, 0],
        f"{kind}_nodeids": [1, 2],
        f"{kind}_ids": [0, count - 1],
        f"{kind}_weights": floats(2),
    }
    if kind == "target":
        return g.node(g.op, rows(g), n_targets=count, **tree)
    return g.node(g.op, rows(g), outputs=2, **labels(g, count, "classlabels_int64s"), **tree)


@generator(f"{ML}TreeEnsemble")
def trees(g):
    branches = {
        "nodes_featureids": [WIDTH - 1],
        "nodes_modes": np.zeros(1, "uint8"),
        "nodes_splits": np.zeros(1, "float32"),
        "nodes_truenodeids": [0],
        "nodes_falsenodeids": [1],
        "nodes_trueleafs": [1],
        "nodes_falseleafs": [1],
    }
    leaves = {"leaf_targetids": [0, 1], "leaf_weights": np.ones(2, "float32")}
    return g.node(g.op, rows(g), n_targets=g.int(2, 3), tree_roots=[0], **branches, **leaves)
