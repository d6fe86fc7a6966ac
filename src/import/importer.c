#include "import/importer.h"

#include "import/symbols.h"
#include "serde/load.h"
#include "spec/expression.h"
#include "spec/hint.h"
#include "json/source.h"

struct rewriter {
    struct symbols symbols;
    struct buffer text;
};

void importer_add_range(struct importer *importer, const char *expression, dynshape_range range) {
    if (is_placeholder(expression)) {
        report(importer->reporter, RULE_LOSSY_CONVERSION, at_origin(0),
               "the range of %s is left out, because that stands for any size and names no dim",
               quote(expression).text);
        report_help(importer->reporter, "give the axis a name");
        return;
    }
    if (range.min < 0) {
        report(importer->reporter, RULE_LOSSY_CONVERSION, at_origin(0),
               "the min of %s is %lld, and becomes 0", quote(expression).text,
               (long long)range.min);
        report_help(importer->reporter, "no size is negative");
        range.min = 0;
    }
    struct stored_range *ranges =
        arena_grow(&importer->scratch, importer->ranges, importer->range_count, sizeof *ranges);
    const char *kept = arena_string(&importer->scratch, expression);
    if (ranges && kept) {
        /* Older releases of PyTorch store the largest size where they mean no bound. */
        range.max = range.max >= AFFINE_MAX ? DYNSHAPE_UNBOUNDED : range.max;
        ranges[importer->range_count++] = (struct stored_range){kept, range};
        importer->ranges = ranges;
    }
}

static void index_example(struct importer *importer, const dynshape_node *node,
                          struct buffer *name) {
    const size_t length = name->length;
    for (size_t i = 0; i < dynshape_node_child_count(node); i++) {
        const dynshape_node *child = node->children[i];
        buffer_string(name, node->parent ? "_" : "");
        if (child->name) {
            buffer_string(name, child->name);
        } else {
            buffer_integer(name, (int64_t)i);
        }
        /* Without a bound, one long key above many tensors would take quadratic memory. */
        if (name->length <= MAX_EXPRESSION_BYTES) {
            index_example(importer, child, name);
        }
        buffer_truncate(name, length);
    }
    const char *key = node->kind == DYNSHAPE_NODE_TENSOR
                          ? arena_string(&importer->scratch, buffer_text(name))
                          : NULL;
    struct named_example *examples = key ? arena_grow(&importer->scratch, importer->examples,
                                                      importer->example_count, sizeof *examples)
                                         : NULL;
    if (examples) {
        examples[importer->example_count++] = (struct named_example){key, node};
        importer->examples = examples;
        map_add(&importer->examples_by_name, &importer->scratch, key, node);
    }
}

bool importer_start(struct importer *importer, struct reporter *reporter,
                    const dynshape_import_options *options) {
    *importer = (struct importer){.reporter = reporter, .options = options};
    if (options->example) {
        struct buffer name = {0};
        index_example(importer, options->example->tree, &name);
        importer->scratch.failed |= name.failed;
        buffer_free(&name);
    }
    importer->scratch.failed |= dynshape_builder_new(&importer->source) != DYNSHAPE_OK;
    return !importer->scratch.failed;
}

const dynshape_node *importer_example(struct importer *importer, const char *name) {
    return map_get(&importer->examples_by_name, name);
}

static void rewrite_axis(void *context, dynshape_builder *builder, const dynshape_node *node,
                         size_t index) {
    struct rewriter *rewriter = context;
    const dynshape_axis *raw = &node->axes[index];
    const struct source_axis *axis =
        raw->state == AXIS_TEXT ? map_get(&rewriter->symbols.axes_by_text, raw->text) : NULL;
    if (raw->state != AXIS_TEXT) {
        builder_copy_axis(builder, raw);
    } else if (!axis && !is_placeholder(raw->text)) {
        struct hint hint;
        hint_parse(raw->text, &hint);
        dynshape_add_hint(builder, hint.kind, hint.bounds.low,
                          range_as_stated(hint.bounds, hint.has_max).max);
    } else if (!axis || axis->loss) {
        dynshape_add_hint(builder, DYNSHAPE_AXIS_DYNAMIC, 0, DYNSHAPE_UNBOUNDED);
    } else {
        /* The axis is known to fit at its least, and so does this part of it. */
        struct affine_total fixed = {0};
        int64_t constant = 0;
        size_t written = 0;
        for (size_t i = 0; i < axis->term_count; i++) {
            const struct symbol_term *term = &axis->terms[i];
            if (symbol_is_fixed(term->symbol)) {
                affine_total_add(&fixed, term->coefficient, term->symbol->range.min);
            } else {
                affine_write_term(&rewriter->text, written++, term->coefficient,
                                  term->symbol->name);
            }
        }
        affine_total_finish(fixed, axis->constant, &constant);
        builder_add_written_form(builder, &rewriter->text, written, constant);
    }
}

static void report_losses(const struct symbols *symbols) {
    struct reporter *reporter = symbols->importer->reporter;
    for (size_t i = 0; i < symbols->axis_count; i++) {
        const struct source_axis *axis = symbols->axes[i];
        if (axis->loss) {
            report(reporter, RULE_LOSSY_CONVERSION, at_origin(0), "%s is %s, which %s",
                   axis_path(axis->node, axis->index).text, quote(axis->text).text, axis->loss);
            report_help(reporter, "it becomes \"_DimHint.DYNAMIC\", so only the model checks it");
        }
    }
}

/* Returns a builder that holds the spec, or NULL if memory runs out. */
static dynshape_builder *rewrite(struct importer *importer, const dynshape_node *tree) {
    static void (*const steps[])(struct symbols *) = {name_symbols, bound_symbols};
    struct rewriter rewriter = {.symbols.importer = importer};
    struct symbols *symbols = &rewriter.symbols;
    dynshape_builder *builder = NULL;
    collect_symbols(symbols, tree);
    for (size_t i = 0; i < COUNT_OF(steps) && !importer->scratch.failed; i++) {
        steps[i](symbols);
    }
    if (importer->scratch.failed || dynshape_builder_new(&builder) != DYNSHAPE_OK) {
        return NULL;
    }
    report_losses(symbols);
    for (size_t i = 0; i < symbols->count; i++) {
        const struct symbol *symbol = symbols->all[i];
        dynshape_add_dim(builder, symbol->name, symbol->range.min, symbol->range.max);
    }
    builder_copy_tree(builder, tree, rewrite_axis, &rewriter);
    buffer_free(&rewriter.text);
    return builder;
}

static dynshape_builder *translate(struct importer *importer) {
    struct reporter *reporter = importer->reporter;
    const dynshape_node *tree = NULL;
    const dynshape_status status = builder_peek(importer->source, &tree);
    reporter->out_of_memory |= status == DYNSHAPE_NO_MEMORY || importer->scratch.failed;
    if (reporter->errors || reporter->out_of_memory || importer->io_error) {
        return NULL;
    }
    if (status == DYNSHAPE_INVALID) {
        report(reporter, RULE_LIMIT_EXCEEDED, at_origin(0),
               "the arguments nest deeper than the limit of %d levels", MAX_NESTING);
        return NULL;
    }
    if (status != DYNSHAPE_OK) {
        report(reporter, RULE_BAD_MODEL, at_origin(0), "a name in the file is not UTF-8");
        return NULL;
    }
    dynshape_builder *builder = rewrite(importer, tree);
    reporter->out_of_memory |= !builder;
    return builder;
}

dynshape_status importer_finish(struct importer *importer, dynshape_findings *findings,
                                dynshape_spec **spec) {
    dynshape_builder *builder = translate(importer);
    dynshape_status status = source_finish(importer->reporter);
    status = importer->io_error ? DYNSHAPE_IO_ERROR : status;
    status = importer->lacks_library && status == DYNSHAPE_INVALID ? DYNSHAPE_UNSUPPORTED : status;
    if (status == DYNSHAPE_OK) {
        status = builder_finish_derived(builder, importer->reporter->source.name, findings, spec);
    } else {
        dynshape_builder_free(builder);
    }
    if (status == DYNSHAPE_OK && importer->shapes.count) {
        dynshape_spec *made = *spec;
        *spec = NULL;
        status = check_known_shapes(made, &importer->shapes, importer->reporter->source,
                                    importer->options->example, findings);
        status = spec_hand_over(made, status, spec);
    }
    dynshape_builder_free(importer->source);
    arena_free(&importer->scratch);
    return status;
}
