/* UTF-16 to UTF-8, whole and in pieces. */
#include "support/unit.h"
#include "json/encoding.h"

#define BYTES(literal) literal, sizeof(literal) - 1

static void assert_decodes(enum encoding encoding, const char *bytes, size_t length,
                           const char *expected) {
    for (size_t first = 0; first <= length; first++) {
        struct buffer out = {0};
        const size_t used = transcode(encoding, bytes, first, false, &out);
        assert_int_equal(transcode(encoding, bytes + used, length - used, true, &out),
                         length - used);
        assert_string_equal(buffer_text(&out), expected);
        buffer_free(&out);
    }
}

static void a_cut_anywhere_changes_nothing(void **state) {
    (void)state;
    static const struct {
        const char *little_endian;
        size_t length;
        const char *expected;
    } rows[] = {{BYTES("x\0\xE9\0\xAC\x20"), "x\xC3\xA9\xE2\x82\xAC"},
                {BYTES("\x3D\xD8\x00\xDEx\0"), "\xF0\x9F\x98\x80x"},
                {BYTES("\xFF\xFE\xFE\xFF"), "\xEF\xBB\xBF\xEF\xBF\xBE"},
                {BYTES("\x3D\xD8x\0"), "\xFFx"},
                {BYTES("\x00\xDEx\0"), "\xFFx"},
                {BYTES("\x3D\xD8\x3D\xD8\x00\xDE"), "\xFF\xF0\x9F\x98\x80"},
                {BYTES("x\0\x3D\xD8"), "x\xFF"},
                {BYTES("\x3D\xD8x"), "\xFF\xFF"},
                {BYTES("x\0y"), "x\xFF"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        char swapped[8] = {0};
        for (size_t j = 0; j < rows[i].length; j++) {
            swapped[j] = rows[i].little_endian[j ^ 1];
        }
        assert_decodes(ENCODING_UTF16_LE, rows[i].little_endian, rows[i].length, rows[i].expected);
        assert_decodes(ENCODING_UTF16_BE, swapped, rows[i].length, rows[i].expected);
    }
}

static void text_may_grow(void **state) {
    (void)state;
    const size_t characters = 100000;
    struct buffer daggers = {0};
    struct buffer out = {0};
    buffer_repeat(&daggers, '\x20', 2 * characters);
    transcode(ENCODING_UTF16_LE, daggers.bytes, daggers.length, true, &out);
    assert_int_equal(out.length, 3 * characters);
    for (size_t i = 0; i < characters; i++) {
        assert_memory_equal(out.bytes + 3 * i, "\xE2\x80\xA0", 3);
    }
    buffer_free(&daggers);
    buffer_free(&out);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_cut_anywhere_changes_nothing),
                                       cmocka_unit_test(text_may_grow)};
    return cmocka_run_group_tests_name("encoding", tests, NULL, NULL);
}
