/* Runs every ```console block of the docs and of tests/cli, and compares what it prints.
 *
 * "$ " begins a command and "> " continues it. Its output follows, standard error included, then
 * "[N]" unless it exits 0. A page runs in a fresh folder that holds copies of examples/ and, as
 * data/, tests/data. With DYNSHAPE_UPDATE=1 the pages are rewritten instead: read the diff. */
#include "base/file.h"
#include "base/text.h"
#include "support/features.h"
#include "support/shell.h"
#include "support/unit.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

static const char *next_line(const char *line) {
    line += strcspn(line, "\n");
    return line + (*line == '\n');
}

/* Appends the command at `line` and its real output. Returns the line after the command. */
static const char *replay_command(const char *folder, const char *line, struct buffer *actual) {
    struct buffer script = {0};
    do {
        const size_t length = (size_t)(next_line(line) - line);
        buffer_append(actual, line, length);
        buffer_append(&script, line + 2, length - 2);
        line += length;
    } while (starts_with(line, "> "));
    const int code = run_script(folder, buffer_text(&script), actual);
    if (!ends_with(buffer_text(actual), "\n")) {
        buffer_string(actual, " (no line end)\n");
    }
    if (code) {
        buffer_format(actual, "[%d]\n", code);
    }
    buffer_free(&script);
    return line;
}

static void replay(const char *folder, const char *page, struct buffer *actual) {
    bool in_block = false;
    for (const char *line = page; *line;) {
        if (in_block && starts_with(line, "$ ")) {
            line = replay_command(folder, line, actual);
            continue;
        }
        const bool is_fence = starts_with(line, "```");
        if (!in_block || is_fence) {
            buffer_append(actual, line, (size_t)(next_line(line) - line));
        }
        in_block = is_fence ? starts_with(line, "```console\n") : in_block;
        line = next_line(line);
    }
}

static bool needs_a_missing_library(const char *page) {
    const bool verifies = strstr(page, "dynshape verify") || strstr(page, "verify_model") ||
                          strstr(page, "dynshape graph") ||
                          strstr(page, "infer examples/unet.onnx");
    const bool reads_models = strstr(page, "data/models") || strstr(page, "--model ");
    return verifies ? !can_verify(page) : reads_models && !can_read_models(page);
}

static void page_shows_what_its_commands_print(void **state) {
    const char *path = *state;
    char folder[] = "/tmp/dynshape-XXXXXX";
    struct buffer page = {0};
    struct buffer actual = {0};
    assert_int_equal(read_file(path, DYNSHAPE_MAX_DOCUMENT_BYTES, &page), DYNSHAPE_OK);
    if (needs_a_missing_library(buffer_text(&page))) {
        buffer_free(&page);
        print_message("This page needs libzip, nanopb or isl, which the build lacks.\n");
        skip();
    }
    assert_non_null(mkdtemp(folder));
    assert_int_equal(setenv("SANDBOX", folder, 1) | setenv("PAGE", path, 1), 0);
    run_or_fail("cp -R examples tests/data \"$SANDBOX\"");

    replay(folder, buffer_text(&page), &actual);

    buffer_truncate(&page, 0);
    buffer_format(&page, "%s/.actual", folder);
    FILE *file = fopen(buffer_text(&page), "w");
    assert_non_null(file);
    assert_int_equal(fwrite(buffer_text(&actual), 1, actual.length, file), actual.length);
    assert_int_equal(fclose(file), 0);
    buffer_free(&page);
    buffer_free(&actual);
    run_or_fail("trap 'rm -rf \"$SANDBOX\"' EXIT\n"
                "[ -z \"$DYNSHAPE_UPDATE\" ] || cp \"$SANDBOX/.actual\" \"$PAGE\"\n"
                "diff -u \"$PAGE\" \"$SANDBOX/.actual\"");
}

static bool has_commands(const char *path) {
    struct buffer page = {0};
    const bool found = read_file(path, DYNSHAPE_MAX_DOCUMENT_BYTES, &page) != DYNSHAPE_OK ||
                       strstr(buffer_text(&page), "```console\n");
    buffer_free(&page);
    return found;
}

/* Arguments, if any, name the pages to run. */
int main(int argc, char **argv) {
    static char *const every_page[] = {"README.md", "docs/*.md", "tests/cli/*.md", NULL};
    if (!put_build_on_path()) {
        return 1;
    }
    glob_t pages = {0};
    int flags = GLOB_NOCHECK;
    for (char *const *pattern = argc > 1 ? argv + 1 : every_page; *pattern; pattern++) {
        glob(*pattern, flags, NULL, &pages);
        flags |= GLOB_APPEND;
    }
    struct CMUnitTest *tests = calloc(pages.gl_pathc + 1, sizeof *tests);
    size_t count = 0;
    for (size_t i = 0; tests && i < pages.gl_pathc; i++) {
        if (has_commands(pages.gl_pathv[i])) {
            tests[count++] = (struct CMUnitTest){.name = pages.gl_pathv[i],
                                                 .test_func = page_shows_what_its_commands_print,
                                                 .initial_state = pages.gl_pathv[i]};
        }
    }
    const int failed = count ? _cmocka_run_group_tests("transcripts", tests, count, NULL, NULL) : 1;
    free(tests);
    globfree(&pages);
    return failed != 0;
}
