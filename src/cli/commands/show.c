#include "base/text.h"
#include "base/width.h"
#include "cli/commands/commands.h"

#include <inttypes.h>

/* One long name must not widen every row. */
enum { COLUMNS = 3, WIDEST_COLUMN = 60, MOST_VALUES_ON_AXIS = 6 };

/* The rows are made twice: to measure the columns while `out` is NULL, then to print them. */
struct table {
    const dynshape_spec *spec;
    struct output *out;
    struct buffer cells[COLUMNS];
    size_t widths[COLUMNS];
    bool failed;
};

static void end_row(struct table *table) {
    struct buffer *out = table->out ? &table->out->text : NULL;
    for (size_t i = 0; i < COLUMNS; i++) {
        struct buffer *cell = &table->cells[i];
        const size_t width = write_for_display(out, cell->bytes, cell->length);
        if (width > table->widths[i] && width <= WIDEST_COLUMN) {
            table->widths[i] = width;
        }
        if (out && i + 1 < COLUMNS && table->cells[i + 1].length) {
            buffer_repeat(out, ' ', 2 + (width < table->widths[i] ? table->widths[i] - width : 0));
        }
        table->failed |= cell->failed;
        buffer_truncate(cell, 0);
    }
    if (out) {
        buffer_char(out, '\n');
        output_drain(table->out);
    }
}

static void write_range(struct buffer *cell, dynshape_range range) {
    buffer_integer(cell, range.min);
    buffer_string(cell, range.max == range.min ? "" : "..");
    if (range.max > range.min) {
        buffer_integer(cell, range.max);
    }
}

/* Returns false, and writes nothing, unless the axis follows one dim of a few listed values. */
static bool write_listed_sizes(struct table *table, const dynshape_axis *axis) {
    const dynshape_term *term = dynshape_axis_term(axis, 0);
    size_t count = 0;
    const int64_t *values = term ? dynshape_dim_values(table->spec, term->dim, &count) : NULL;
    if (!values || dynshape_axis_term(axis, 1)) {
        return false;
    }
    while (values[count - 1] > dynshape_dim_effective_range(table->spec, term->dim).max) {
        count--;
    }
    if (count > MOST_VALUES_ON_AXIS) {
        return false;
    }
    const int64_t least = dynshape_axis_range(table->spec, axis).min;
    for (size_t i = 0; i < count; i++) {
        buffer_string(&table->cells[2], i ? "|" : "");
        buffer_integer(&table->cells[2], least + term->coefficient * (values[i] - values[0]));
    }
    return true;
}

static void write_axis(struct table *table, const dynshape_axis *axis) {
    struct buffer *shape = &table->cells[1];
    struct buffer *sizes = &table->cells[2];
    const dynshape_axis_kind kind = dynshape_axis_kind_of(axis);
    const dynshape_range range = dynshape_axis_effective_range(table->spec, axis);
    const char *text = dynshape_axis_text(axis);
    if (text) {
        take(&text, "_DimHint.");
        buffer_string(shape, text);
    } else {
        buffer_integer(shape, range.min);
    }
    if (write_listed_sizes(table, axis)) {
        return;
    }
    const dynshape_term *term = dynshape_axis_term(axis, 0);
    if (!term && kind != DYNSHAPE_AXIS_SIZE && !range.min && range.max == DYNSHAPE_UNBOUNDED) {
        buffer_char(sizes, '?');
    } else {
        write_range(sizes, range);
    }
    if (term && term->coefficient > 1 && !dynshape_axis_term(axis, 1)) {
        buffer_format(sizes, " by %" PRId64, term->coefficient);
    }
}

static void add_input(struct table *table, const dynshape_node *node) {
    const dynshape_node_kind kind = dynshape_node_kind_of(node);
    if (kind == DYNSHAPE_NODE_LIST || kind == DYNSHAPE_NODE_DICT) {
        for (size_t i = 0; i < dynshape_node_child_count(node); i++) {
            add_input(table, dynshape_node_child(node, i));
        }
        return;
    }
    char *path = NULL;
    table->failed |= dynshape_node_path(node, &path) != DYNSHAPE_OK;
    buffer_string(&table->cells[0],
                  node == dynshape_spec_tree(table->spec) || !path ? "(all)" : path);
    dynshape_free(path);

    const bool is_tensor = kind == DYNSHAPE_NODE_TENSOR;
    if (!is_tensor) {
        buffer_string(&table->cells[1],
                      kind == DYNSHAPE_NODE_NULL ? "static, or no tensor" : "integer ");
    }
    for (size_t i = 0; i <= dynshape_node_axis_count(node); i++) {
        const dynshape_axis *axis = dynshape_node_axis(node, i);
        for (size_t column = 1; is_tensor && column < COLUMNS; column++) {
            buffer_string(&table->cells[column], i ? "" : "[");
            buffer_string(&table->cells[column], axis ? (i ? ", " : "") : "]");
        }
        if (axis) {
            write_axis(table, axis);
        }
    }
    end_row(table);
}

static void add_output(struct table *table, const dynshape_node *node) {
    const dynshape_node_kind kind = dynshape_node_kind_of(node);
    struct buffer *shape = &table->cells[1];
    if (kind == DYNSHAPE_NODE_LIST || kind == DYNSHAPE_NODE_DICT) {
        for (size_t i = 0; i < dynshape_node_child_count(node); i++) {
            add_output(table, dynshape_node_child(node, i));
        }
        return;
    }
    char *path = NULL;
    table->failed |= dynshape_node_path(node, &path) != DYNSHAPE_OK;
    buffer_string(&table->cells[0], path ? path : "");
    dynshape_free(path);
    buffer_string(shape, kind == DYNSHAPE_NODE_NULL ? "not stated" : "[");
    for (size_t i = 0; i < dynshape_node_axis_count(node); i++) {
        const dynshape_axis *axis = dynshape_node_axis(node, i);
        buffer_string(shape, i ? ", " : "");
        if (dynshape_axis_text(axis)) {
            buffer_string(shape, dynshape_axis_text(axis));
        } else {
            buffer_integer(shape, dynshape_axis_constant(axis));
        }
    }
    buffer_string(shape, kind == DYNSHAPE_NODE_NULL ? "" : "]");
    end_row(table);
}

static void add_dim(struct table *table, size_t dim) {
    struct buffer *notes = &table->cells[2];
    const dynshape_range range = dynshape_dim_range(table->spec, dim);
    const dynshape_range effective = dynshape_dim_effective_range(table->spec, dim);
    size_t count = 0;
    const int64_t *values = dynshape_dim_values(table->spec, dim, &count);
    int64_t opt = 0;
    buffer_string(&table->cells[0], dynshape_dim_name(table->spec, dim));
    write_range(&table->cells[1], range);
    for (size_t i = 0; i < count; i++) {
        buffer_format(notes, "%s%" PRId64, i ? ", " : "only ", values[i]);
    }
    if (effective.max != range.max) {
        buffer_format(notes, "%sconstrained to ", notes->length ? "; " : "");
        write_range(notes, effective);
    }
    if (dynshape_dim_opt(table->spec, dim, &opt)) {
        buffer_format(notes, "%sopt %" PRId64, notes->length ? "; " : "", opt);
    }
    end_row(table);
}

/* They stand below the table, so as not to widen its first column. */
static void write_constraints(const dynshape_spec *spec, struct output *out) {
    const char *text = NULL;
    for (size_t i = 0; (text = dynshape_constraint_text(spec, i)); i++) {
        buffer_string(&out->text, i ? "" : "\nconstraint\n");
        write_for_display(&out->text, text, strlen(text));
        buffer_char(&out->text, '\n');
        output_drain(out);
    }
}

static void add_rows(struct table *table) {
    buffer_string(&table->cells[0], "input");
    buffer_string(&table->cells[1], "shape");
    buffer_string(&table->cells[2], "sizes");
    end_row(table);
    add_input(table, dynshape_spec_tree(table->spec));
    if (dynshape_spec_outputs(table->spec)) {
        end_row(table);
        buffer_string(&table->cells[0], "output");
        buffer_string(&table->cells[1], "shape");
        end_row(table);
        add_output(table, dynshape_spec_outputs(table->spec));
    }
    if (dynshape_dim_count(table->spec)) {
        end_row(table);
        buffer_string(&table->cells[0], "dim");
        buffer_string(&table->cells[1], "range");
        end_row(table);
    }
    for (size_t i = 0; i < dynshape_dim_count(table->spec); i++) {
        add_dim(table, i);
    }
}

static enum exit_code run(struct job *job) {
    dynshape_spec *spec = job_load_spec(job, job->arguments.operands[0]);
    if (!spec) {
        return EXIT_TROUBLE;
    }
    struct table table = {.spec = spec};
    add_rows(&table);
    table.out = &job->result;
    add_rows(&table);
    write_constraints(spec, table.out);
    for (size_t i = 0; i < COLUMNS; i++) {
        buffer_free(&table.cells[i]);
    }
    dynshape_spec_free(spec);
    job->has_result = !table.failed;
    return table.failed ? out_of_memory() : EXIT_FINE;
}

const struct command show_command = {
    .name = "show",
    .operands = "SPEC",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Print a table of a spec's inputs, axes and ranges.",
    .example = "show examples/decoder.json",
    .options = (const struct option *const[]){&color_option, &output_option, NULL},
    .run = run};
