/* Runs the tables of cases in tests/ops/, or the ones named as arguments. A case is a line, and the
 * indented lines after it: a graph (support/onnx_text.h), its dims and opset, and the outcome.
 *
 *   Reshape([n, 4], {-1, 2}) | n=0..8 => [2*n, 2]           holds, with these outputs; ? is unknown
 *   Squeeze([n, 1], axes={1}) | n=1..8 opset=11 => [n]      the opset is 19 unless it is given
 *   Add([n], [3]) | n=1..8 => fails: a piece of the message; or "undecided:", or "damaged:"
 *   MaxPool(...) => [1, 1, 1] warns: a piece of the message
 */
#include "base/text.h"
#include "support/onnx_text.h"
#include "support/onnx_writer.h"
#include "support/specs.h"
#include "support/texts.h"
#include "support/unit.h"

#include <dynshape/verify.h>

#include <glob.h>
#include <stdio.h>

#if defined(HAVE_NANOPB) && defined(HAVE_ISL)

enum { MOST_DIMS = 16 };

struct dim {
    char name[32];
    int64_t min;
    int64_t max;
    struct buffer derived;
};

struct setting {
    int64_t opset;
    struct dim dims[MOST_DIMS];
    size_t dim_count;
    struct buffer sums;
};

static void read_setting(const char **cursor, struct setting *setting) {
    take_token(cursor, "|");
    while (!take_token(cursor, "=>")) {
        if (take(cursor, "opset=") && take_integer(cursor, &setting->opset)) {
            continue;
        }
        REQUIRE(setting->dim_count < MOST_DIMS, "too many dims");
        struct dim *dim = &setting->dims[setting->dim_count++];
        for (size_t i = 0; is_word_byte(**cursor) && i + 1 < sizeof dim->name; i++) {
            dim->name[i] = *(*cursor)++;
        }
        REQUIRE(take(cursor, "=") && take_integer(cursor, &dim->min) && take(cursor, "..") &&
                    take_integer(cursor, &dim->max),
                "expected a range such as n=1..8, or =>, at: %s", *cursor);
    }
}

static bool mentions(const char *axis, const char *name) {
    for (const char *at = strstr(axis, name); at; at = strstr(at + 1, name)) {
        if ((at == axis || !is_word_byte(at[-1])) && !is_word_byte(at[strlen(name)])) {
            return true;
        }
    }
    return false;
}

/* Also lists it as a derived dim or a sum. */
static void write_axis(struct buffer *spec, const char *axis, struct setting *setting) {
    struct buffer *list = NULL;
    for (size_t i = 0; i < setting->dim_count; i++) {
        if (mentions(axis, setting->dims[i].name)) {
            list = list ? &setting->sums : &setting->dims[i].derived;
        }
    }
    if (list) {
        buffer_format(list, "%s'%s'", list->length ? ", " : "", axis);
    }
    buffer_format(spec, list ? "'%s'" : "%s", axis);
}

static dynshape_spec *spec_of(char *inputs, struct setting *setting) {
    struct buffer text = {0};
    char *later = NULL;
    buffer_format(&text, "{'dynamic_shapes': {");
    for (char *input = strtok_r(inputs, ";", &later); input; input = strtok_r(NULL, ";", &later)) {
        char *rest = NULL;
        buffer_format(&text, "%s'%s': [", input == inputs ? "" : ", ", strtok_r(input, ":", &rest));
        for (const char *axis = NULL, *comma = ""; (axis = strtok_r(NULL, ",", &rest));) {
            buffer_format(&text, "%s", comma);
            write_axis(&text, axis, setting);
            comma = ", ";
        }
        buffer_format(&text, "]");
    }
    buffer_format(&text, "}, 'dims': {");
    for (size_t i = 0; i < setting->dim_count; i++) {
        const struct dim *dim = &setting->dims[i];
        buffer_format(&text, "%s'%s': {'min': %lld, 'max': %lld, 'derived': [%s]}", i ? ", " : "",
                      dim->name, (long long)dim->min, (long long)dim->max,
                      buffer_text(&dim->derived));
        free(dim->derived.bytes);
    }
    buffer_format(&text, "}, 'sums': [%s]}", buffer_text(&setting->sums));
    dynshape_spec *spec = spec_or_fail(text.bytes);
    free(setting->sums.bytes);
    free(text.bytes);
    return spec;
}

/* In the form of a case's outcome, with every finding. */
static struct buffer outcome_text(const dynshape_proof *proof, const dynshape_findings *findings) {
    struct buffer text = {0};
    const dynshape_model_output *output = NULL;
    if (!proof || proof->verdict != DYNSHAPE_PROOF_HOLDS) {
        const bool fails = proof && proof->verdict == DYNSHAPE_PROOF_FAILS;
        buffer_format(&text, "%s:", fails ? "fails" : proof ? "undecided" : "damaged");
    } else {
        buffer_format(&text, "%s", "");
        for (size_t i = 0; (output = dynshape_proof_output(proof, i)); i++) {
            buffer_format(&text, "%s", i ? " " : "");
            for (const char *at = output->shape; *at;) {
                if (take(&at, "null")) {
                    buffer_append(&text, "?", 1);
                } else if (!take(&at, "\"")) {
                    buffer_append(&text, at++, 1);
                }
            }
        }
        buffer_format(&text, "%s", dynshape_findings_count(findings) ? " warns:" : "");
    }
    for (size_t i = 0; i < dynshape_findings_count(findings); i++) {
        const dynshape_finding *finding = finding_or_fail(findings, i);
        buffer_format(&text, " %s %s", finding->message, finding->help ? finding->help : "");
    }
    return text;
}

/* What comes before a colon must be the same, and what follows it must be found. */
static bool is_as_expected(const char *outcome, const char *expected) {
    const size_t head = strcspn(expected, ":");
    if (strcspn(outcome, ":") != head || strncmp(outcome, expected, head) != 0) {
        return false;
    }
    expected += head;
    take(&expected, ":");
    skip_spaces(&expected);
    return strstr(outcome + head, expected) != NULL;
}

static bool case_passes(const char *path, const char *text) {
    const char *cursor = text;
    struct setting setting = {.opset = 19};
    struct buffer inputs = {0};
    buffer_append(&inputs, "", 0);
    const struct buffer graph = onnx_graph_from_text(&cursor, &inputs);
    read_setting(&cursor, &setting);
    skip_spaces(&cursor);
    dynshape_findings *findings = findings_or_fail();
    buffer_char(&inputs, ';'); /* a graph may have no input */
    dynshape_spec *spec = spec_of(inputs.bytes, &setting);
    dynshape_model *model = model_of_graph(graph, setting.opset, findings);
    dynshape_proof *proof = NULL;
    if (model) {
        dynshape_verify(model, spec, NULL, findings, &proof);
    }
    const struct buffer outcome = outcome_text(proof, findings);
    const bool passes = is_as_expected(buffer_text(&outcome), cursor);
    if (!passes) {
        print_error("%s: %s\n    gives %s\n", path, text, buffer_text(&outcome));
    }
    free(outcome.bytes);
    free(inputs.bytes);
    dynshape_proof_free(proof);
    dynshape_model_free(model);
    dynshape_spec_free(spec);
    dynshape_findings_free(findings);
    return passes;
}

static void join_indented_lines(char *text) {
    char *out = text;
    for (const char *at = text; *at;) {
        if (take(&at, "\n ")) {
            skip_spaces(&at);
            *out++ = ' ';
        } else {
            *out++ = *at++;
        }
    }
    *out = '\0';
}

static void each_case_has_its_outcome(void **state) {
    struct buffer table = {0};
    size_t count = 0;
    size_t wrong = 0;
    char *rest = NULL;
    append_file(&table, *state);
    join_indented_lines(table.bytes);
    for (char *line = strtok_r(table.bytes, "\n", &rest); line;
         line = strtok_r(NULL, "\n", &rest)) {
        if (*line != '#') {
            count++;
            wrong += !case_passes(*state, line);
        }
    }
    free(table.bytes);
    REQUIRE(count && !wrong, "%zu of %zu cases are wrong", wrong, count);
}

#else

static void each_case_has_its_outcome(void **state) {
    print_message("%s is skipped: this build lacks nanopb or isl\n", (const char *)*state);
    skip();
}

#endif

int main(int argc, char **argv) {
    glob_t tables = {0};
    glob("tests/ops/*.txt", 0, NULL, &tables);
    const size_t count = argc > 1 ? (size_t)argc - 1 : tables.gl_pathc;
    struct CMUnitTest *tests = calloc(count + 1, sizeof *tests);
    for (size_t i = 0; tests && i < count; i++) {
        char *path = argc > 1 ? argv[i + 1] : tables.gl_pathv[i];
        tests[i] = (struct CMUnitTest){
            .name = path, .test_func = each_case_has_its_outcome, .initial_state = path};
    }
    const int failed =
        tests && count ? _cmocka_run_group_tests("operators", tests, count, NULL, NULL) : 1;
    free(tests);
    globfree(&tables);
    return failed;
}
