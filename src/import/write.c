#include "import/write.h"

#include "base/identifier.h"
#include "import/axes.h"
#include "import/non_tensors.h"

struct writer {
    const struct symbols *symbols;
    dynshape_builder *builder;
    struct buffer text;
    struct map dim_names; /* only for a declaration */
};

/* The example inputs stand in for a shape that the model leaves out. */
static void write_example(struct writer *writer, const char *name) {
    const dynshape_node *example =
        name ? find_example(&writer->symbols->importer->examples, name) : NULL;
    if (!example) {
        dynshape_add_null(writer->builder, name);
        return;
    }
    dynshape_begin_tensor(writer->builder, name);
    for (size_t i = 0; i < example->count; i++) {
        builder_copy_axis(writer->builder, &example->axes[i]);
    }
    dynshape_end(writer->builder);
}

/* Named as in "image_2". The suffix of a name that is taken is new each time, for linear time. */
static void write_own_dim(struct writer *writer, const struct argument *leaf, size_t axis) {
    struct arena *arena = writer->symbols->importer->arena;
    struct buffer *name = &writer->text;
    make_identifier(name, argument_path(leaf).text);
    buffer_format(name, "_%zu", axis);
    while (!name->failed && map_get(&writer->dim_names, buffer_text(name))) {
        buffer_format(name, "_%zu", writer->dim_names.count);
    }
    const char *kept = arena_string(arena, buffer_text(name));
    if (kept) {
        map_add(&writer->dim_names, arena, kept, kept);
        dynshape_add_dim(writer->builder, kept, 1, DYNSHAPE_UNBOUNDED);
    }
    builder_add_written_axis(writer->builder, name);
}

static void write_leaf(struct writer *writer, const struct argument *leaf) {
    const struct value *value = leaf->value;
    if (is_dynamic_integer(value)) {
        const dynshape_range bounds = range_of_interval(integer_bounds(writer->symbols, value));
        dynshape_add_integer(writer->builder, leaf->name, DYNSHAPE_AXIS_DYNAMIC, bounds.min,
                             bounds.max);
    } else if (value->kind != VALUE_TENSOR && value->kind != VALUE_UNSTATED) {
        dynshape_add_null(writer->builder, leaf->name);
    } else if (!value->has_shape) {
        write_example(writer, leaf->name);
    } else {
        dynshape_begin_tensor(writer->builder, leaf->name);
        for (size_t i = 0; i < axis_count(value); i++) {
            if (writer->symbols->importer->is_declaration && !value->axes[i].size &&
                writer->symbols->importer->model->format == MODEL_ONNX) {
                write_own_dim(writer, leaf, i);
            } else {
                write_axis(writer->builder, writer->symbols, leaf, i, &writer->text);
            }
        }
        dynshape_end(writer->builder);
    }
}

static void write_argument(struct writer *writer, const struct argument *argument) {
    switch (argument->kind) {
    case ARGUMENT_CONSTANT:
        dynshape_add_null(writer->builder, argument->name);
        return;
    case ARGUMENT_LEAF:
        write_leaf(writer, argument);
        return;
    case ARGUMENT_DICT:
        dynshape_begin_dict(writer->builder, argument->name);
        break;
    case ARGUMENT_LIST:
        dynshape_begin_list(writer->builder, argument->name);
        break;
    }
    for (size_t i = 0; i < argument->child_count; i++) {
        write_argument(writer, argument->children[i]);
    }
    dynshape_end(writer->builder);
}

dynshape_builder *write_spec(const struct symbols *symbols) {
    struct reporter *reporter = symbols->importer->reporter;
    struct writer writer = {.symbols = symbols};
    if (dynshape_builder_new(&writer.builder) != DYNSHAPE_OK) {
        reporter->out_of_memory = true;
        return NULL;
    }
    for (size_t i = 0; i < symbols->root_count; i++) {
        const dynshape_range range = range_of_interval(symbols->roots[i]->range);
        dynshape_add_dim(writer.builder, symbols->roots[i]->name, range.min, range.max);
        const int64_t *opt = map_get(&symbols->importer->opts, symbols->roots[i]->expr->name);
        if (opt) {
            dynshape_set_dim_opt(writer.builder, symbols->roots[i]->name, *opt);
        }
        if (symbols->importer->is_declaration) {
            map_add(&writer.dim_names, symbols->importer->arena, symbols->roots[i]->name,
                    symbols->roots[i]);
        }
    }
    write_argument(&writer, &symbols->importer->model->arguments);
    buffer_free(&writer.text);

    switch (builder_status(writer.builder)) {
    case DYNSHAPE_OK:
        return writer.builder;
    case DYNSHAPE_NO_MEMORY:
        reporter->out_of_memory = true;
        break;
    case DYNSHAPE_INVALID:
        report(reporter, RULE_LIMIT_EXCEEDED, at_origin(0),
               "the arguments nest deeper than the limit of %d levels", MAX_NESTING);
        break;
    default:
        report(reporter, RULE_BAD_MODEL, at_origin(0), "a name in the file is not UTF-8");
    }
    dynshape_builder_free(writer.builder);
    return NULL;
}
