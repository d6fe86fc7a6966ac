/* Runs the bad and the good example of every rule through the tool. */
#include "base/text.h"
#include "support/features.h"
#include "support/shell.h"
#include "support/unit.h"

#include <dynshape/dynshape.h>
#include <stdlib.h>
#include <string.h>

/* Runs the rule's command, with `options` added, in a folder that holds its files. */
static int run_example(const dynshape_rule *rule, const char *example, const char *options,
                       struct buffer *output) {
    struct buffer script = {0};
    assert_int_equal(setenv("EXAMPLE", example, 1), 0);
    assert_int_equal(setenv("SPEC", rule->spec ? rule->spec : "", 1), 0);
    buffer_format(&script,
                  "cd \"$(mktemp -d)\" && trap 'rm -rf \"$PWD\"' EXIT\n"
                  "ln -s \"$OLDPWD/examples\" .\n"
                  "printf %%s \"$EXAMPLE\" >example; printf %%s \"$SPEC\" >spec.json\n"
                  "dynshape %s %s",
                  rule->command, options);
    buffer_truncate(output, 0);
    const int code = run_script(".", buffer_text(&script), output);
    buffer_free(&script);
    return code;
}

static bool can_run(const dynshape_rule *rule) {
    const bool proves = starts_with(rule->command, "verify") || starts_with(rule->command, "infer");
    const bool is_built = !proves || can_verify(rule->command);
    if (!is_built) {
        print_message("The example of %s needs a library that the build lacks.\n", rule->name);
    }
    return is_built;
}

static void bad_examples_draw_their_rule(void **state) {
    (void)state;
    struct buffer output = {0};
    struct buffer heading = {0};
    const dynshape_rule *rule = NULL;
    for (size_t i = 0; (rule = dynshape_rule_get(i)); i++) {
        if (!can_run(rule)) {
            continue;
        }
        const bool is_error = rule->severity == DYNSHAPE_ERROR;
        const int code = run_example(rule, rule->bad, "", &output);
        buffer_truncate(&heading, 0);
        buffer_format(&heading, "%s[%s]", is_error ? "error" : "warning", rule->name);
        REQUIRE(strstr(buffer_text(&output), heading.bytes) && (code != 0) == is_error,
                "%s exits %d with: %s", rule->name, code, buffer_text(&output));
    }
    buffer_free(&output);
    buffer_free(&heading);
}

static void good_examples_draw_nothing(void **state) {
    (void)state;
    struct buffer output = {0};
    const dynshape_rule *rule = NULL;
    for (size_t i = 0; (rule = dynshape_rule_get(i)); i++) {
        /* A sum is the mended form of bad-sum, though PyTorch's loader refuses it. */
        const char *options = strcmp(rule->name, "bad-sum") != 0 ? "--strict" : "";
        REQUIRE(!can_run(rule) || run_example(rule, rule->good, options, &output) == 0, "%s: %s",
                rule->name, buffer_text(&output));
    }
    buffer_free(&output);
}

static void the_rules_page_is_current(void **state) {
    (void)state;
    run_or_fail("dynshape explain --format markdown | diff docs/rules.md - ||"
                " { echo 'Run make manual.'; exit 1; }");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(bad_examples_draw_their_rule),
                                       cmocka_unit_test(good_examples_draw_nothing),
                                       cmocka_unit_test(the_rules_page_is_current)};
    return !put_build_on_path() || cmocka_run_group_tests(tests, NULL, NULL);
}
