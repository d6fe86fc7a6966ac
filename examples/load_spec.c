/* Loads a spec, prints its findings, and walks its tree. */
#include <dynshape/dynshape.h>
#include <inttypes.h>
#include <stdio.h>

static void print_axis(const dynshape_spec *spec, const dynshape_axis *axis) {
    const dynshape_range range = dynshape_axis_range(spec, axis);
    if (dynshape_axis_kind_of(axis) == DYNSHAPE_AXIS_SIZE) {
        printf(" %" PRId64, range.min);
    } else if (range.max == DYNSHAPE_UNBOUNDED) {
        printf(" %s=%" PRId64 "..", dynshape_axis_text(axis), range.min);
    } else {
        printf(" %s=%" PRId64 "..%" PRId64, dynshape_axis_text(axis), range.min, range.max);
    }
}

static void print_node(const dynshape_spec *spec, const dynshape_node *node, int depth) {
    const char *name = dynshape_node_name(node);
    printf("%*s%s:", 2 * depth, "", name ? name : "-");
    for (size_t i = 0; i < dynshape_node_axis_count(node); i++) {
        print_axis(spec, dynshape_node_axis(node, i));
    }
    putchar('\n');
    for (size_t i = 0; i < dynshape_node_child_count(node); i++) {
        print_node(spec, dynshape_node_child(node, i), depth + 1);
    }
}

int main(int argc, char **argv) {
    if (argc != 2) {
        (void)fputs("usage: load_spec SPEC\n", stderr);
        return 2;
    }
    dynshape_findings *findings = NULL;
    dynshape_spec *spec = NULL;
    dynshape_status status = dynshape_findings_new(&findings);
    if (status == DYNSHAPE_OK) {
        status = dynshape_spec_load_file(argv[1], findings, &spec);
    }

    for (size_t i = 0; i < dynshape_findings_count(findings); i++) {
        const dynshape_finding *finding = dynshape_findings_get(findings, i);
        (void)fprintf(stderr, "%s:%zu:%zu: %s: %s\n", finding->file, finding->line, finding->column,
                      finding->rule->name, finding->message);
    }
    if (status == DYNSHAPE_OK) {
        print_node(spec, dynshape_spec_tree(spec), 0);
    } else {
        (void)fprintf(stderr, "%s: %s\n", argv[1], dynshape_status_message(status));
    }

    dynshape_spec_free(spec);
    dynshape_findings_free(findings);
    return status == DYNSHAPE_OK ? 0 : 1;
}
