/* `lint` of many files uses threads, and must say what it says of each file alone. */
#include "support/prng.h"
#include "support/random_spec.h"
#include "support/shell.h"
#include "support/unit.h"

#include <stdio.h>

enum { FILES = 200 };

static const char clean[] = "{\"dynamic_shapes\": {\"x\": [3]}, \"dims\": {}}";

static void write_file(const char *folder, size_t index, struct prng *prng) {
    static const char *const odd[] = {"{\"dynamic_shapes\": {\"x\": [\"n\"]}, \"dims\": {}}",
                                      "{\"name\": \"no spec\"}", "{\"dynamic_shapes\": ", "",
                                      "\xEF\xBB\xBF{\"dynamic_shapes\": [], \"dims\": {}}"};
    char *random = random_spec_json(index, (struct random_spec_options){0});
    const char *usual = prng_one_in(prng, 4) ? random : clean;
    struct buffer path = {0};
    buffer_format(&path, "%s/%03zu.json", folder, index);
    FILE *file = fopen(buffer_text(&path), "w");
    REQUIRE(file, "cannot write %s", buffer_text(&path));
    assert_true(fputs(prng_one_in(prng, 8) ? odd[prng_below(prng, COUNT_OF(odd))] : usual, file) >=
                0);
    assert_int_equal(fclose(file), 0);
    buffer_free(&path);
    free(random);
}

static void require_same_output(const char *folder, const char *together, const char *apart) {
    struct buffer outputs[2] = {0};
    assert_int_equal(run_script(folder, together, &outputs[0]), 0);
    assert_int_equal(run_script(folder, apart, &outputs[1]), 0);
    assert_true(outputs[0].length > 0);
    assert_string_equal(buffer_text(&outputs[0]), buffer_text(&outputs[1]));
    buffer_free(&outputs[0]);
    buffer_free(&outputs[1]);
}

/* Twenty files at a time are too few for a thread. */
#define BY_TWENTIES "ls *.json | xargs -n 20 "
#define LINT "dynshape lint --format concise "
#define FINDINGS " | grep json:"
#define CASES " | grep '<testcase'"

static void many_files_give_what_few_do(void **state) {
    (void)state;
    char folder[] = "/tmp/dynshape-screen-XXXXXX";
    assert_non_null(mkdtemp(folder));
    struct prng prng = {1};
    for (size_t i = 0; i < FILES; i++) {
        write_file(folder, i, &prng);
    }
    require_same_output(folder, LINT "*.json" FINDINGS, BY_TWENTIES LINT FINDINGS);
    require_same_output(folder, LINT "." FINDINGS, BY_TWENTIES LINT "--only-specs" FINDINGS);
    require_same_output(folder, "dynshape lint --format junit ." CASES,
                        BY_TWENTIES "dynshape lint --format junit --only-specs" CASES);
    require_same_output(
        folder,
        "echo '{\"per-file-ignores\": {\"0*.json\": [\"file\"]}}' >.dynshape.json; " LINT
        "*.json" FINDINGS " | grep file-encoding",
        BY_TWENTIES LINT FINDINGS " | grep file-encoding");
    /* A pipe can be read only once. */
    require_same_output(folder, "echo '{}' | " LINT "/dev/stdin *.json | grep stdin:",
                        "echo '{}' | " LINT "/dev/stdin | grep stdin:");
    struct buffer output = {0};
    assert_int_equal(run_script(folder, "rm *.json .dynshape.json", &output), 0);
    assert_int_equal(remove(folder), 0);
    buffer_free(&output);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(many_files_give_what_few_do)};
    return put_build_on_path() ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
}
