/* The short way to a tree of inputs, held against the long one. */
#include "support/prng.h"
#include "support/texts.h"
#include "support/unit.h"

#include "serde/load.h"
#include "serde/read_plain_inputs.h"
#include "serde/read_tree.h"
#include "json/document.h"

enum { SEEDS = 20000 };

#define PICK(prng, words) ((words)[prng_below(prng, COUNT_OF(words))])

static void require_same(const dynshape_node *plain, const dynshape_node *full, const char *text) {
    REQUIRE(plain->kind == full->kind && plain->origin == full->origin &&
                plain->index == full->index && plain->count == full->count &&
                !plain->name == !full->name && (!full->name || !strcmp(plain->name, full->name)),
            "a node differs in %s", text);
    for (size_t i = 0; i < full->count; i++) {
        if (node_is_container(full)) {
            assert_ptr_equal(plain->children[i]->parent, plain);
            require_same(plain->children[i], full->children[i], text);
            continue;
        }
        const dynshape_axis *a = &plain->axes[i];
        const dynshape_axis *b = &full->axes[i];
        REQUIRE(a->kind == b->kind && a->state == b->state && a->origin == b->origin &&
                    a->text == b->text && a->form.count == b->form.count &&
                    a->form.constant == b->form.constant && a->form.constant >= 0,
                "an axis differs in %s", text);
    }
}

/* Fails the test if the short way takes the text and the long one disagrees. */
static bool is_plain(const char *text, size_t length) {
    struct arena arena = {0};
    const dynshape_node *plain = read_plain_inputs(text, length, &arena);
    if (plain) {
        struct reporter reporter;
        reporter_start(&reporter, NULL, (struct source){0});
        json_value *document = parse_document(&reporter, &arena, text, length);
        REQUIRE(json_is_container(document) && !reporter.errors, "%s is faulty", text);
        const struct tree_reader reader = {TREE_OF_INPUTS, &reporter.source, &arena, &arena};
        require_same(plain, read_tree(&reader, document), text);
        json_free(document);
        reporter_finish(&reporter);
    }
    arena_free(&arena);
    return plain != NULL;
}

static void write_value(struct prng *prng, struct buffer *text, size_t depth) {
    static const char *const spaces[] = {"", "", " ", "\r\n\t"};
    static const char *const scalars[] = {"null",
                                          "true",
                                          "false",
                                          "0.7",
                                          "3.0",
                                          "\"\"",
                                          "\"a b\"",
                                          "0",
                                          "-1",
                                          "1e3",
                                          "\"\\n\"",
                                          "999999999999999999",
                                          "9223372036854775807",
                                          "9223372036854775808",
                                          "\"\xC3\xA9\""};
    const size_t kind = depth ? prng_below(prng, depth < 3 ? 6 : 3) : 4 + prng_below(prng, 2);
    if (kind == 0) {
        buffer_format(text, "%s", PICK(prng, scalars));
        return;
    }
    const size_t count = prng_below(prng, prng_one_in(prng, 12) ? 20 : 4);
    buffer_format(text, "%c", kind == 5 ? '{' : '[');
    for (size_t i = 0; i < count; i++) {
        buffer_format(text, "%s%s", i ? "," : "", PICK(prng, spaces));
        if (kind == 5) {
            buffer_format(text, "\"k%zu\"%s: ", prng_below(prng, 40), PICK(prng, spaces));
        }
        if (kind < 4 ? prng_one_in(prng, 30) : !prng_one_in(prng, 4)) {
            write_value(prng, text, depth + 1);
        } else {
            buffer_format(text, "%zu", prng_below(prng, 2000));
        }
        buffer_format(text, "%s", PICK(prng, spaces));
    }
    buffer_format(text, "%c", kind == 5 ? '}' : ']');
}

static void agrees_on_random_and_damaged_text(void **state) {
    (void)state;
    static const char bytes[] = "[]{},:\"\\ 019.-e/#n\t\x7F\xFF"; /* and the NUL */
    size_t taken = 0;
    size_t taken_damaged = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct prng prng = {seed};
        struct buffer text = {0};
        write_value(&prng, &text, 0);
        taken += is_plain(text.bytes, text.length);
        for (size_t i = 0; i < 4; i++) {
            char *byte = &text.bytes[prng_below(&prng, text.length)];
            const char before = *byte;
            *byte = PICK(&prng, bytes);
            taken_damaged += is_plain(text.bytes, text.length);
            *byte = before;
        }
        free(text.bytes);
    }
    assert_in_range(taken, SEEDS / 3, SEEDS - 1);
    assert_in_range(taken_damaged, SEEDS / 20, SEEDS * 2);
}

static void takes_an_everyday_request(void **state) {
    (void)state;
    const char *text = "{\"ids\": [2, 7], \"kv\": [[[2, 8], [2, 8]]], \"step\": [], \"top_k\": 5, "
                       "\"heat\": 0.7, \"mode\": \"fast\", \"cache\": true, \"mask\": null}";
    assert_true(is_plain(text, strlen(text)));
}

static void stops_at_the_limit_of_nesting(void **state) {
    (void)state;
    for (size_t depth = MAX_NESTING - 1; depth <= MAX_NESTING + 1; depth++) {
        struct buffer text = {0};
        append_copies(&text, "[", depth);
        append_copies(&text, "]", depth);
        assert_int_equal(is_plain(text.bytes, text.length), depth <= MAX_NESTING);
        free(text.bytes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_on_random_and_damaged_text),
                                       cmocka_unit_test(takes_an_everyday_request),
                                       cmocka_unit_test(stops_at_the_limit_of_nesting)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
