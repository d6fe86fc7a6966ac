/* Naming a file that is given in place of a spec, a draft or inputs. */
#include "support/specs.h"
#include "support/unit.h"

#define ROW(bytes, words)                                                                          \
    { bytes, sizeof(bytes) - 1, words }
#define ZIP_ENTRY "PK\x03\x04\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"

struct row {
    const char *bytes;
    size_t length;
    const char *words;
};

static void assert_says(dynshape_findings *findings, const char *words) {
    const dynshape_finding *finding = finding_or_fail(findings, 0);
    REQUIRE(strstr(finding->message, words), "%s, not %s", finding->message, words);
    dynshape_findings_clear(findings);
}

static void assert_named(const char *bytes, size_t length, const char *words) {
    dynshape_findings *findings = findings_or_fail();
    dynshape_inputs *example = inputs_or_fail("[]");
    dynshape_inputs *inputs = NULL;
    dynshape_spec *spec = NULL;
    dynshape_findings_ignore(findings, "file-encoding");
    assert_int_equal(dynshape_spec_load(bytes, length, "f", findings, &spec), DYNSHAPE_INVALID);
    assert_says(findings, words);
    assert_int_equal(dynshape_inputs_load(bytes, length, "f", findings, &inputs), DYNSHAPE_INVALID);
    assert_rules(findings, "json-syntax", words);
    assert_int_equal(finding_or_fail(findings, 0)->length, 0); /* so no bytes of it are shown */
    assert_says(findings, words);
    assert_int_equal(dynshape_complete_draft(bytes, length, "f", example, 0, findings, &spec),
                     DYNSHAPE_INVALID);
    assert_says(findings, words);
    dynshape_inputs_free(example);
    dynshape_findings_free(findings);
}

static void names_each_kind_of_file(void **state) {
    (void)state;
    static const struct row rows[] = {
        ROW(ZIP_ENTRY "m/archive_format", ".pt2 model"),
        ROW(ZIP_ENTRY "m/data.pkl", "checkpoint"),
        ROW(ZIP_ENTRY "x.npy", "NumPy"),
        ROW("\x08\x0A\x12\x07pytorch", "ONNX model"),
        ROW("\x08\x01\x12\x07", "binary data"),
        ROW("\x5B\x01\0\0\0\0\0\0{\"w\":", "safetensors"),
        ROW("\x80\x04\x95", "pickle"),
        ROW("\x1F\x8B\x08", "gzip"),
        ROW("\x1C\0\0\0TFL3", "TensorFlow Lite"),
        ROW("\177ELF\x02\x01", "binary data"),
        ROW("\0\0\0\0\0\0", "binary data"),
        ROW("# Licence\r\nname: \"m\"\r\nmax_batch_size: 8\r\n", "config.pbtxt"),
        ROW("name: \"m\"\ninput [\n  { dims: [ -1 ] }\n]\n", "config.pbtxt"),
        ROW("Traceback (most recent call last):\n", "a log"),
        ROW("[rank0]: Traceback", "a log"),
        ROW("[2025-01-02 03:04:05] export", "a log"),
        ROW("2025-01-02T03:04:05Z export", "a log"),
        ROW("\x1B[31mUserError\x1B[0m: Constraints violated (n)!", "a log"),
        ROW("\xFF\xFEI\0N\0F\0O\0", "a log"),
        ROW("dims: {}\ndynamic_shapes:\n  x: [3]\n", "YAML"),
        ROW("import os\nimport torch\n", "Python"),
        ROW("version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        ROW("<!DOCTYPE html>", "HTML")};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_named(rows[i].bytes, rows[i].length, rows[i].words);
    }
}

static void names_a_model_that_is_over_the_size_limit(void **state) {
    (void)state;
    const size_t length = DYNSHAPE_MAX_DOCUMENT_BYTES + 1;
    char *bytes = calloc(length, 1);
    assert_non_null(bytes);
    memcpy(bytes, ZIP_ENTRY, sizeof ZIP_ENTRY);
    assert_named(bytes, length, ".pt2 model");
    free(bytes);
}

static void json_is_not_taken_for_another_format(void **state) {
    (void)state;
    static const char *const sound[] = {"{'a_TFL3': [1]}", "{'a TFL3': 'Suggested fixes:'}",
                                        "[  'ET12:', {'a': 1}]", "[{'INFO': []}]", "[\n1\n]"};
    for (size_t i = 0; i < COUNT_OF(sound); i++) {
        dynshape_inputs_free(inputs_or_fail(sound[i]));
    }
}

static void faulty_and_other_json_keep_their_own_messages(void **state) {
    (void)state;
    static const struct row rows[] = {ROW("# INFO\n{}", "no comments"),
                                      ROW("```json\ndynamic_shapes: 1", "code fence"),
                                      ROW("<<<<<<< HEAD\n{}", "merge conflict"),
                                      ROW("{\"a\x01\": 1}", "control character"),
                                      ROW("{\"x\": [2, 3]}", "inputs"),
                                      ROW("{\"model_type\": \"bert\"}", "Hugging Face")};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct outcome outcome = outcome_of_bytes(rows[i].bytes, rows[i].length);
        assert_says(outcome.findings, rows[i].words);
        outcome_free(&outcome);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_each_kind_of_file),
        cmocka_unit_test(names_a_model_that_is_over_the_size_limit),
        cmocka_unit_test(json_is_not_taken_for_another_format),
        cmocka_unit_test(faulty_and_other_json_keep_their_own_messages)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
