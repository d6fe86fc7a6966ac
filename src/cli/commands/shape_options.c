#include "cli/commands/shape_options.h"

#include "base/quote.h"
#include "base/text.h"
#include "json/write.h"

#include <stdio.h>
#include <stdlib.h>

const struct option shape_option = {
    .name = "shape",
    .value_name = "NAME=2x3",
    .repeats = true,
    .help = "the shape of one input, in place of INPUTS; repeat it for each"};

struct given_shape {
    const char *name;
    const char *sizes; /* as the items of a JSON array */
    bool has_slot;
    size_t slot;
};

struct shape_writer {
    const dynshape_spec *spec;
    struct buffer *out;
    struct given_shapes *given;
    struct given_shape *shapes;
    size_t count;
    const char **sizes_by_slot;
    size_t next_slot;
};

static bool write_sizes(struct buffer *out, const char *text) {
    if (equals(text, "scalar") || *text == '\0') {
        return true;
    }
    int64_t size = 0;
    do {
        if (!take_integer(&text, &size)) {
            return false;
        }
        buffer_string(out, out->length ? ", " : "");
        buffer_integer(out, size);
    } while (take(&text, "x") || take(&text, ","));
    return *text == '\0';
}

static enum exit_code read_shape(struct job *job, struct shape_writer *writer, const char *value) {
    const char *sign = strrchr(value, '=');
    struct buffer sizes = {0};
    const bool is_readable = sign && write_sizes(&sizes, sign + 1);
    struct given_shape *shape = &writer->shapes[writer->count++];
    shape->name = arena_copy(&job->arena, value, sign ? (size_t)(sign - value) : 0);
    shape->sizes = sizes.failed ? NULL : arena_string(&job->arena, buffer_text(&sizes));
    buffer_free(&sizes);
    if (!is_readable) {
        return usage_error(job->arguments.command, NULL,
                           "--shape is written as in image=2x3x224 or step=scalar, not %s",
                           quote(value).text);
    }
    if (!shape->name || !shape->sizes) {
        return out_of_memory();
    }
    shape->has_slot = dynshape_slot_find(writer->spec, shape->name, &shape->slot);
    const size_t slot = shape->slot;
    if (shape->has_slot && writer->sizes_by_slot[slot]) {
        return usage_error(job->arguments.command, NULL, "--shape is given twice for %s",
                           quote(shape->name).text);
    }
    if (shape->has_slot) {
        writer->sizes_by_slot[slot] = shape->sizes;
    }
    return EXIT_FINE;
}

/* A tensor that is left out stays out of its dict, or is null in its list, so that the check names
 * it. Returns false in that case. */
static bool write_leaf(struct shape_writer *writer, const dynshape_node *leaf) {
    const char *sizes = writer->sizes_by_slot[writer->next_slot++];
    const dynshape_node_kind kind = dynshape_node_kind_of(leaf);
    if (sizes) {
        const bool is_bare = kind == DYNSHAPE_NODE_INTEGER && *sizes && !strchr(sizes, ',');
        buffer_format(writer->out, is_bare ? "%s" : "[%s]", sizes);
        return true;
    }
    bool needs_sizes = false;
    for (size_t i = 0; kind == DYNSHAPE_NODE_TENSOR && i < dynshape_node_axis_count(leaf); i++) {
        needs_sizes |= dynshape_axis_kind_of(dynshape_node_axis(leaf, i)) != DYNSHAPE_AXIS_NULL;
    }
    if (kind != DYNSHAPE_NODE_TENSOR || needs_sizes) {
        writer->given->gaps[writer->given->gap_count++] = (struct gap){writer->out->length, leaf};
        buffer_string(writer->out, "null");
        return !needs_sizes;
    }
    buffer_char(writer->out, '[');
    for (size_t i = 0; i < dynshape_node_axis_count(leaf); i++) {
        buffer_string(writer->out, i ? ", null" : "null");
    }
    buffer_char(writer->out, ']');
    return true;
}

static void write_members(struct shape_writer *writer, bool all, size_t written) {
    for (size_t i = 0; i < writer->count; i++) {
        if (all || !writer->shapes[i].has_slot) {
            buffer_string(writer->out, written++ ? ", " : "");
            json_write_key(writer->out, writer->shapes[i].name);
            buffer_format(writer->out, "[%s]", writer->shapes[i].sizes);
        }
    }
}

static bool write_node(struct shape_writer *writer, const dynshape_node *node) {
    struct buffer *out = writer->out;
    const bool is_dict = dynshape_node_kind_of(node) == DYNSHAPE_NODE_DICT;
    if (!is_dict && dynshape_node_kind_of(node) != DYNSHAPE_NODE_LIST) {
        return write_leaf(writer, node);
    }
    size_t written = 0;
    buffer_char(out, is_dict ? '{' : '[');
    for (size_t i = 0; i < dynshape_node_child_count(node); i++) {
        const dynshape_node *child = dynshape_node_child(node, i);
        const size_t start = out->length;
        buffer_string(out, written ? ", " : "");
        if (is_dict) {
            json_write_key(out, dynshape_node_name(child));
        }
        if (write_node(writer, child) || !is_dict) {
            written++;
        } else {
            buffer_truncate(out, start);
            writer->given->gap_count--;
        }
    }
    if (is_dict && node == dynshape_spec_tree(writer->spec)) {
        write_members(writer, false, written);
    }
    buffer_char(out, is_dict ? '}' : ']');
    return true;
}

/* Whether the names can stand as they were typed, as the keys of a flat request: none has an index
 * in brackets, and one at least is a flat name. */
static bool are_flat_names(const struct shape_writer *writer) {
    bool has_flat_name = false;
    for (size_t i = 0; i < writer->count; i++) {
        const struct given_shape *shape = &writer->shapes[i];
        char *path = NULL;
        if (!shape->has_slot) {
            continue;
        }
        if (dynshape_node_path(dynshape_slot_node(writer->spec, shape->slot), &path) !=
            DYNSHAPE_OK) {
            writer->out->failed = true;
            return false;
        }
        const bool is_path = equals(path, shape->name);
        dynshape_free(path);
        if (is_path && strchr(shape->name, '[')) {
            return false;
        }
        has_flat_name |= !is_path;
    }
    return has_flat_name;
}

static void write_flat_request(struct shape_writer *writer) {
    buffer_char(writer->out, '{');
    for (size_t i = 0; i < writer->count; i++) {
        const struct given_shape *shape = &writer->shapes[i];
        buffer_string(writer->out, i ? ", " : "");
        json_write_key(writer->out, shape->name);
        if (shape->has_slot) {
            writer->next_slot = shape->slot;
            write_leaf(writer, dynshape_slot_node(writer->spec, shape->slot));
        } else {
            buffer_format(writer->out, "[%s]", shape->sizes);
        }
    }
    buffer_char(writer->out, '}');
}

enum exit_code write_given_shapes(struct job *job, const dynshape_spec *spec,
                                  struct given_shapes *given) {
    struct buffer *out = &given->document.bytes;
    given->gaps = ARENA_ARRAY(&job->arena, struct gap, dynshape_slot_count(spec));
    struct shape_writer writer = {
        .spec = spec,
        .out = out,
        .given = given,
        .shapes = ARENA_ARRAY(&job->arena, struct given_shape, job->arguments.option_count),
        .sizes_by_slot = ARENA_ARRAY(&job->arena, const char *, dynshape_slot_count(spec))};
    if (!given->gaps || !writer.shapes || !writer.sizes_by_slot) {
        return out_of_memory();
    }
    bool all_have_slots = true;
    size_t cursor = 0;
    const char *value = NULL;
    while ((value = next_option_value(&job->arguments, &shape_option, &cursor))) {
        if (read_shape(job, &writer, value) != EXIT_FINE) {
            return EXIT_TROUBLE;
        }
        all_have_slots &= writer.shapes[writer.count - 1].has_slot;
    }
    const dynshape_node *tree = dynshape_spec_tree(spec);
    if (are_flat_names(&writer)) {
        write_flat_request(&writer);
    } else if (dynshape_node_kind_of(tree) == DYNSHAPE_NODE_DICT ||
               (all_have_slots && dynshape_slot_count(spec))) {
        write_node(&writer, tree);
    } else {
        /* The spec has no names, so the shapes count by position. */
        buffer_char(out, '{');
        write_members(&writer, true, 0);
        buffer_char(out, '}');
    }
    return out->failed ? out_of_memory() : EXIT_FINE;
}

static int compare_to_gap(const void *offset, const void *gap) {
    const size_t a = *(const size_t *)offset;
    const size_t b = ((const struct gap *)gap)->offset;
    return (a > b) - (a < b);
}

static const struct gap *gap_under(const struct given_shapes *given,
                                   const dynshape_finding *finding) {
    return equals(finding->rule->name, "structure-mismatch")
               ? bsearch(&finding->offset, given->gaps, given->gap_count, sizeof *given->gaps,
                         compare_to_gap)
               : NULL;
}

static void print_gaps(struct printer *printer, struct shown_finding shown,
                       const dynshape_node *first, size_t count) {
    char message[2 * QUOTE_BYTES];
    char help[QUOTE_BYTES] = "the spec has an integer there";
    char others[QUOTE_BYTES / 2] = "";
    char *path = NULL;
    if (dynshape_node_path(first, &path) != DYNSHAPE_OK) {
        printer->output->text.failed = true;
        return;
    }
    if (count > 1) {
        (void)snprintf(others, sizeof others, ", nor for %zu more input%s", count - 1,
                       plural(count - 1));
    }
    (void)snprintf(message, sizeof message, "no --shape is given for \"%s\"%s", escaped(path).text,
                   others);
    dynshape_free(path);
    if (dynshape_node_kind_of(first) == DYNSHAPE_NODE_TENSOR) {
        (void)snprintf(help, sizeof help, "the spec has a tensor of rank %zu there",
                       dynshape_node_axis_count(first));
    }
    dynshape_finding reworded = *shown.finding;
    reworded.message = message;
    reworded.help = help;
    shown.finding = &reworded;
    print_finding(printer, &shown);
}

void print_shape_findings(struct job *job, struct given_shapes *given) {
    const size_t count = dynshape_findings_count(job->findings);
    size_t on_gaps = 0;
    for (size_t i = 0; i < count; i++) {
        on_gaps += gap_under(given, dynshape_findings_get(job->findings, i)) != NULL;
    }
    for (size_t i = 0; i < count; i++) {
        const dynshape_finding *finding = dynshape_findings_get(job->findings, i);
        const bool is_here = finding->line && equals(finding->file, given->document.name);
        const struct shown_finding shown = {finding, finding->line,
                                            is_here ? &given->document.bytes : NULL, i};
        const struct gap *gap = gap_under(given, finding);
        if (!gap) {
            print_finding(&job->printer, &shown);
        } else if (on_gaps) {
            print_gaps(&job->printer, shown, gap->node, on_gaps);
            on_gaps = 0;
        }
    }
}
