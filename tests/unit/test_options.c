/* Options structs from callers built against other releases. Each lies in a heap block of exactly
 * its size, so that the sanitizers see a read past its end. */
#include "base/options.h"
#include "support/specs.h"
#include "support/unit.h"

struct grown_options {
    size_t size;
    size_t first_field;
    size_t added_field;
};

static unsigned char *zeroed_options(size_t size) {
    unsigned char *block = calloc(1, size);
    REQUIRE(block, "out of memory");
    memcpy(block, &size, sizeof size);
    return block;
}

static void fields_that_the_caller_lacks_are_zero(void **state) {
    (void)state;
    const size_t first_size = offsetof(struct grown_options, added_field);
    size_t *given = (size_t *)zeroed_options(first_size);
    given[1] = 7;
    struct grown_options copy = {1, 1, 1};
    assert_ptr_equal(read_options(given, first_size, &copy, sizeof copy), &copy);
    assert_int_equal(copy.first_field, 7);
    assert_int_equal(copy.added_field, 0);
    assert_ptr_equal(read_options(NULL, first_size, &copy, sizeof copy), &copy);
    assert_int_equal(copy.first_field, 0);
    free(given);
}

static dynshape_status try_emit(const void *options) {
    dynshape_spec *spec = spec_or_fail(SPEC("[[3]]", ""));
    char *text = NULL;
    const dynshape_status status = dynshape_emit(spec, DYNSHAPE_TARGET_TORCH, options, NULL, &text);
    dynshape_free(text);
    dynshape_spec_free(spec);
    return status;
}

static dynshape_status try_import(const void *options) {
    dynshape_spec *spec = NULL;
    const dynshape_status status = dynshape_import("examples/olive.json", options, NULL, &spec);
    dynshape_spec_free(spec);
    return status;
}

static dynshape_status try_sample(const void *options) {
    dynshape_spec *spec = spec_or_fail(SPEC("[[3]]", ""));
    dynshape_sampler *sampler = NULL;
    const dynshape_status status = dynshape_sampler_new(spec, options, NULL, &sampler);
    dynshape_sampler_free(sampler);
    dynshape_spec_free(spec);
    return status;
}

static void assert_every_size(dynshape_status (*call)(const void *), size_t first, size_t current) {
    for (size_t size = sizeof size; size <= current + 16; size++) {
        unsigned char *options = zeroed_options(size);
        assert_int_equal(call(options), size < first ? DYNSHAPE_MISUSE : DYNSHAPE_OK);
        if (size > current) {
            options[size - 1] = 1;
            assert_int_equal(call(options), DYNSHAPE_MISUSE);
        }
        free(options);
    }
    const size_t never_set = SIZE_MAX;
    assert_int_equal(call(&never_set), DYNSHAPE_MISUSE);
}

static void any_size_from_the_first_is_taken_unless_it_sets_an_unknown_field(void **state) {
    (void)state;
    assert_every_size(try_emit, FIRST_EMIT_OPTIONS_SIZE, sizeof(dynshape_emit_options));
    assert_every_size(try_import, FIRST_IMPORT_OPTIONS_SIZE, sizeof(dynshape_import_options));
    assert_every_size(try_sample, FIRST_SAMPLE_OPTIONS_SIZE, sizeof(dynshape_sample_options));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fields_that_the_caller_lacks_are_zero),
        cmocka_unit_test(any_size_from_the_first_is_taken_unless_it_sets_an_unknown_field)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
