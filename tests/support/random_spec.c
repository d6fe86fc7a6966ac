#include "support/random_spec.h"

#include "base/buffer.h"
#include "support/prng.h"
#include "support/unit.h"

#include <inttypes.h>

enum { MAX_ROOTS = 4, MAX_DERIVED = 2, MAX_DEPTH = 3, MAX_CHILDREN = 4, MAX_RANK = 4 };

struct name {
    const char *plain;
    const char *escaped;
};

static const struct name root_names[] = {{"batch", "b\\u0061tch"},   {"h", "\\u0068"},
                                         {"_k2", "\\u005Fk2"},       {"seq_len", "seq\\u005flen"},
                                         {"δ", "\\u03b4"},           {"größe", "gr\\u00f6\\u00dfe"},
                                         {"长度", "\\u957f\\u5ea6"}, {"𠀀", "\\ud840\\udc00"}};

static const struct name keys[] = {{"x", "\\u0078"},       {"mask", "m\\u0061sk"},
                                   {"a/b~c", "a\\/b~c"},   {"past key", "past\\u0020key"},
                                   {"é", "\\u00E9"},       {"q\\\"\\n", "q\\u0022\\u000a"},
                                   {"😀", "\\ud83d\\ude00"}};

struct derived {
    int64_t a;
    int64_t b;
};

struct root {
    const struct name *name;
    int64_t min;
    int64_t max; /* negative if unbounded */
    struct derived derived[MAX_DERIVED];
    size_t derived_count;
};

/* Meaning and spelling draw on separate streams, so that one can change without the other. */
struct generator {
    struct random_spec_options options;
    struct prng meaning;
    struct prng spelling;
    struct buffer out;
    struct root roots[MAX_ROOTS];
    size_t root_count;
    bool has_sum; /* of the first two roots */
    struct derived sum;
};

static size_t pick_spelling(struct generator *generator, size_t count) {
    return generator->options.spelling ? prng_below(&generator->spelling, count) : 0;
}

static const char *spell(struct generator *generator, const struct name *name) {
    return pick_spelling(generator, 2) ? name->escaped : name->plain;
}

static void put(struct generator *generator, const char *token) {
    static const char *const spaces[] = {"", "", " ", "\n", "\t", "\r\n  "};
    buffer_format(&generator->out, "%s%s", token,
                  spaces[pick_spelling(generator, COUNT_OF(spaces))]);
}

static void put_key(struct generator *generator, const char *key) {
    buffer_format(&generator->out, "\"%s", key);
    put(generator, "\"");
    put(generator, ":");
}

static void put_integer(struct generator *generator, int64_t value) {
    buffer_format(&generator->out, "%" PRId64, value);
}

static void put_derived(struct generator *generator, const struct root *root, struct derived form) {
    struct buffer *out = &generator->out;
    const char *name = spell(generator, root->name);
    switch (pick_spelling(generator, 4)) {
    case 1:
        buffer_format(out, "\"%" PRId64 "+%s * %" PRId64 "\"", form.b, name, form.a);
        break;
    case 2:
        buffer_format(out, "\"%" PRId64 "*(%s + 1) - (%" PRId64 ")\"", form.a, name,
                      form.a - form.b);
        break;
    case 3:
        buffer_format(out, "\"-(%s - %" PRId64 ") + %" PRId64 "*%s\"", name, form.b, form.a + 1,
                      name);
        break;
    default:
        buffer_string(out, "\"");
        if (form.a != 1) {
            buffer_format(out, "%" PRId64 "*", form.a);
        }
        buffer_format(out, "%s", name);
        if (form.b) {
            buffer_format(out, " %c %" PRId64, form.b < 0 ? '-' : '+', imaxabs(form.b));
        }
        buffer_string(out, "\"");
    }
}

static void put_root(struct generator *generator, const struct root *root) {
    put_derived(generator, root, (struct derived){1, 0});
}

static void put_sum(struct generator *generator) {
    const char *first = spell(generator, generator->roots[0].name);
    const char *second = spell(generator, generator->roots[1].name);
    const struct derived sum = generator->sum;
    if (pick_spelling(generator, 2)) {
        buffer_format(&generator->out, "\"%" PRId64 "+(%s+%s*%" PRId64 ")\"", sum.b, second, first,
                      sum.a);
    } else {
        buffer_format(&generator->out, "\"%" PRId64 "*%s + %s + %" PRId64 "\"", sum.a, first,
                      second, sum.b);
    }
}

static void put_hint(struct generator *generator) {
    static const struct name hints[] = {{"STATIC", "\\u0053TATIC"},
                                        {"AUTO", "\\u0041UTO"},
                                        {"DYNAMIC", "\\u0044YNAMIC"},
                                        {"AUTO(min=2)", "AUTO(min = 2)"},
                                        {"DYNAMIC(max=6)", "DYNAMIC( max=6 )"},
                                        {"DYNAMIC(min=3, max=7)", "DYNAMIC(max=7,min=3)"}};
    const struct name *hint = &hints[prng_below(&generator->meaning, COUNT_OF(hints))];
    buffer_format(&generator->out, "\"_DimHint.%s\"", spell(generator, hint));
}

static void put_axis(struct generator *generator) {
    struct prng *meaning = &generator->meaning;
    const struct root *root = &generator->roots[prng_below(meaning, generator->root_count)];
    const size_t choice = prng_below(meaning, generator->options.no_hints ? 6 : 8);
    if (choice == 7) {
        put(generator, "null");
    } else if (choice == 6) {
        put_hint(generator);
    } else if (choice == 5 && generator->has_sum) {
        put_sum(generator);
    } else if (choice >= 3 && root->derived_count) {
        put_derived(generator, root, root->derived[prng_below(meaning, root->derived_count)]);
    } else if (choice >= 1) {
        put_root(generator, root);
    } else {
        put_integer(generator, prng_between(meaning, 0, 8));
    }
}

static void put_tensor(struct generator *generator) {
    const size_t rank = prng_below(&generator->meaning, MAX_RANK + 1);
    put(generator, "[");
    for (size_t i = 0; i < rank; i++) {
        put(generator, i ? "," : "");
        put_axis(generator);
    }
    put(generator, "]");
}

/* Each root of a sum must also be an axis by itself. */
static void put_tensor_that_solves_sum(struct generator *generator) {
    put(generator, "[");
    put_root(generator, &generator->roots[0]);
    put(generator, ",");
    put_sum(generator);
    put(generator, ",");
    put_root(generator, &generator->roots[1]);
    put(generator, "]");
}

/* An output may name only dims that an input has. */
static void put_tensor_of_roots(struct generator *generator) {
    put(generator, "[");
    put(generator, "\"pinned\"");
    for (size_t i = 0; i < generator->root_count; i++) {
        put(generator, ",");
        put_root(generator, &generator->roots[i]);
    }
    put(generator, "]");
}

static void put_constraints(struct generator *generator) {
    static const char *const sides[][2] = {
        {"count*listed", "listed * count"},
        {"count + 2*listed", "listed+(count+listed)"},
        {"count*count + count*listed", "count*(listed + count)"}};
    put(generator, ",\"constraints\":[");
    for (size_t i = 1 + prng_below(&generator->meaning, 2); i > 0; i--) {
        const size_t side = prng_below(&generator->meaning, COUNT_OF(sides));
        const int64_t bound = prng_between(&generator->meaning, 5, 30);
        buffer_format(&generator->out, "\"%s <= %" PRId64 "\"",
                      sides[side][pick_spelling(generator, 2)], bound);
        put(generator, i > 1 ? "," : "]");
    }
}

static void put_outputs(struct generator *generator) {
    static const char *const signs[] = {"+", " - ", "*", "//"};
    struct prng *meaning = &generator->meaning;
    const bool is_named = prng_one_in(meaning, 2);
    put(generator, is_named ? ",\"outputs\":{\"y\":" : ",\"outputs\":[");
    put(generator, "[\"pinned*pinned // 2\",null");
    for (size_t i = prng_below(meaning, MAX_RANK); i > 0; i--) {
        const struct root *root = &generator->roots[prng_below(meaning, generator->root_count)];
        buffer_format(&generator->out, ",\"(%s+9)%spinned\",", spell(generator, root->name),
                      signs[prng_below(meaning, COUNT_OF(signs))]);
        put_root(generator, root);
    }
    put(generator, is_named ? "],\"z\":[null,[7]]}" : "],null,{\"z\":[]}]");
}

static void put_container(struct generator *generator, size_t depth) {
    struct prng *meaning = &generator->meaning;
    const bool is_named = prng_one_in(meaning, 2);
    const size_t count = prng_below(meaning, MAX_CHILDREN) + (depth == 0);
    const size_t first_key = prng_below(meaning, COUNT_OF(keys));
    put(generator, is_named ? "{" : "[");
    for (size_t i = 0; i < count; i++) {
        put(generator, i ? "," : "");
        if (is_named) {
            put_key(generator, spell(generator, &keys[(first_key + i) % COUNT_OF(keys)]));
        }
        const size_t choice = prng_below(meaning, generator->options.no_hints ? 8 : 10);
        if (depth == 0 && i == count - 1 && generator->has_sum) {
            put_tensor_that_solves_sum(generator);
        } else if (choice == 9) {
            put(generator, "null");
        } else if (choice == 8) {
            put_hint(generator);
        } else if (choice < 2 && depth < MAX_DEPTH) {
            put_container(generator, depth + 1);
        } else {
            put_tensor(generator);
        }
    }
    if (depth == 0 && generator->options.outputs) {
        put(generator, is_named ? ",\"roots\":" : ",");
        put_tensor_of_roots(generator);
    }
    if (depth == 0 && generator->options.constraints) {
        put(generator, is_named ? ",\"budget\":" : ",");
        put(generator, "[\"count\",\"listed\"]");
    }
    put(generator, is_named ? "}" : "]");
}

static void put_dim(struct generator *generator, const struct root *root) {
    put_key(generator, spell(generator, root->name));
    put(generator, "{");
    put_key(generator, "min");
    put_integer(generator, root->min);
    put(generator, ",");
    put_key(generator, "max");
    if (root->max < 0) {
        put(generator, "null");
    } else {
        put_integer(generator, root->max);
    }
    put(generator, ",");
    put_key(generator, "derived");
    put(generator, "[");
    const size_t first = pick_spelling(generator, MAX_DERIVED);
    for (size_t i = 0; i < root->derived_count; i++) {
        put(generator, i ? "," : "");
        put_derived(generator, root, root->derived[(first + i) % root->derived_count]);
    }
    put(generator, "]");
    put(generator, "}");
}

static void put_dims(struct generator *generator) {
    const size_t first = pick_spelling(generator, MAX_ROOTS);
    put_key(generator, "dims");
    put(generator, "{");
    for (size_t i = 0; i < generator->root_count; i++) {
        put(generator, i ? "," : "");
        put_dim(generator, &generator->roots[(first + i) % generator->root_count]);
    }
    if (generator->options.constraints) {
        put(generator, ",\"count\":{\"min\":1,\"max\":5,\"derived\":[]}");
        put(generator,
            ",\"listed\":{\"opt\":4,\"values\":[2,4,5],\"min\":2,\"max\":5,\"derived\":[]}");
    }
    if (generator->options.outputs) {
        put(generator, ",\"pinned\":{\"min\":2,\"max\":5,\"derived\":[]}");
    }
    put(generator, "}");
}

static void choose_root(struct generator *generator, struct root *root) {
    /* The widest passes 2^53, where a double loses integers, and leaves room for coefficients. */
    static const int64_t widths[] = {4, 1000, INT64_C(1) << 58};
    struct prng *meaning = &generator->meaning;
    const bool is_small = generator->options.small_ranges;
    const int64_t width = widths[is_small ? 0 : prng_below(meaning, COUNT_OF(widths))];
    root->min = prng_between(meaning, 0, 4);
    root->max =
        !is_small && prng_one_in(meaning, 5) ? -1 : root->min + prng_between(meaning, 1, width);
    root->derived_count = prng_below(meaning, MAX_DERIVED + 1);
    int64_t a = 0;
    for (size_t i = 0; i < root->derived_count; i++) {
        a += prng_between(meaning, 1, 3);
        const int64_t b = prng_between(meaning, a == 1 ? 1 : -a * root->min, 5);
        root->derived[i] = (struct derived){a, b};
    }
}

static void choose_dims(struct generator *generator) {
    struct prng *meaning = &generator->meaning;
    const size_t first_name = prng_below(meaning, COUNT_OF(root_names));
    generator->root_count = 1 + prng_below(meaning, MAX_ROOTS);
    for (size_t i = 0; i < generator->root_count; i++) {
        generator->roots[i].name = &root_names[(first_name + i) % COUNT_OF(root_names)];
        choose_root(generator, &generator->roots[i]);
    }
    generator->has_sum =
        !generator->options.no_sums && generator->root_count >= 2 && prng_one_in(meaning, 3);
    generator->sum.a = prng_between(meaning, 1, 3);
    generator->sum.b = prng_between(meaning, 0, 2);
}

char *random_spec_json(uint64_t seed, struct random_spec_options options) {
    struct generator generator = {
        .options = options, .meaning = {seed}, .spelling = {options.spelling}};
    choose_dims(&generator);
    const bool dims_come_first = pick_spelling(&generator, 2);
    put(&generator, "{");
    if (dims_come_first) {
        put_dims(&generator);
        put(&generator, ",");
    }
    put_key(&generator, "dynamic_shapes");
    put_container(&generator, 0);
    if (generator.has_sum) {
        put(&generator, ",");
        put_key(&generator, "sums");
        put(&generator, "[");
        put_sum(&generator);
        put(&generator, "]");
    }
    if (options.constraints) {
        put_constraints(&generator);
    }
    if (options.outputs) {
        put_outputs(&generator);
    }
    if (!dims_come_first) {
        put(&generator, ",");
        put_dims(&generator);
    }
    put(&generator, "}");
    return generator.out.bytes;
}
