/* Python source that defines `inputs`, a torch_tensorrt.Input for each tensor. */
#include "base/text.h"
#include "emit/emit.h"

/* The axes that are spelt alike. */
struct shared_size {
    size_t uses;
    const char *name;
};

/* Those that torch_tensorrt.dtype converts, or NULL. */
static const char *type_name(enum element_type type) {
    static const char *const names[] = {
        [ELEMENT_BOOL] = "bool",        [ELEMENT_UINT8] = "uint8",
        [ELEMENT_INT8] = "int8",        [ELEMENT_INT32] = "int32",
        [ELEMENT_INT64] = "int64",      [ELEMENT_FLOAT16] = "float16",
        [ELEMENT_FLOAT32] = "float32",  [ELEMENT_FLOAT64] = "float64",
        [ELEMENT_BFLOAT16] = "bfloat16"};
    return (size_t)type < COUNT_OF(names) ? names[type] : NULL;
}

static bool axis_varies(const struct emitter *emitter, const struct flat_input *input,
                        size_t axis) {
    return profile_size(emitter, input, axis, PROFILE_MIN) !=
           profile_size(emitter, input, axis, PROFILE_MAX);
}

static bool input_varies(const struct emitter *emitter, const struct flat_input *input) {
    for (size_t i = 0; i < input->shape->count; i++) {
        if (axis_varies(emitter, input, i)) {
            return true;
        }
    }
    return false;
}

/* A Dim's name must be an identifier, which the text of an expression is not. */
static const char *name_for(struct emitter *emitter, const dynshape_axis *axis,
                            const char *const *roots, size_t number) {
    if (affine_is_root(&axis->form)) {
        return roots[axis->form.terms->dim];
    }
    struct buffer name = {0};
    size_t dim = 0;
    buffer_format(&name, "size%zu", number);
    while (!name.failed && dynshape_dim_find(emitter->spec, buffer_text(&name), &dim)) {
        buffer_char(&name, 'x');
    }
    return emitter_keep(emitter, &name);
}

/* From the text of each axis that varies to its shared_size. */
static struct map find_shared_sizes(struct emitter *emitter) {
    const char **roots = choose_dim_names(emitter, is_torch_name);
    struct map sizes = {0};
    for (size_t i = 0; roots && i < emitter->input_count; i++) {
        const struct flat_input *input = &emitter->inputs[i];
        for (size_t j = 0; j < input->shape->count; j++) {
            const dynshape_axis *axis = &input->shape->axes[j];
            if (!axis_has_form(axis) || !axis_varies(emitter, input, j)) {
                continue;
            }
            struct shared_size *size = (struct shared_size *)map_get(&sizes, axis->text);
            if (!size && (size = ARENA_NEW(&emitter->arena, struct shared_size))) {
                size->name = name_for(emitter, axis, roots, sizes.count);
                map_add(&sizes, &emitter->arena, axis->text, size);
            }
            if (size) {
                size->uses++;
            }
        }
    }
    return sizes;
}

static void write_shared_dims(struct buffer *out, const struct map *sizes,
                              const dynshape_node *shape) {
    size_t count = 0;
    for (size_t i = 0; i < shape->count; i++) {
        const dynshape_axis *axis = &shape->axes[i];
        const struct shared_size *size =
            axis->kind == DYNSHAPE_AXIS_EXPRESSION ? map_get(sizes, axis->text) : NULL;
        if (size && size->uses > 1) {
            buffer_format(out, "%s%zu: ", count++ ? ", " : "        shared_dims={", i);
            write_python_string(out, size->name);
        }
    }
    buffer_string(out, count ? "},\n" : "");
}

static void write_shape(struct emitter *emitter, const struct flat_input *input, const char *key,
                        enum profile_point point) {
    struct buffer *out = &emitter->out;
    buffer_format(out, "        %s=(", key);
    for (size_t i = 0; i < input->shape->count; i++) {
        buffer_string(out, i ? ", " : "");
        buffer_integer(out, profile_size(emitter, input, i, point));
    }
    buffer_string(out, input->shape->count == 1 ? ",),\n" : "),\n");
}

static void write_input(struct emitter *emitter, const struct flat_input *input,
                        const struct map *sizes) {
    struct buffer *out = &emitter->out;
    struct reporter *reporter = &emitter->reporter;
    const char *type = input->argument ? type_name(input->argument->value->type) : NULL;
    buffer_string(out, "    torch_tensorrt.Input(\n");
    if (input_varies(emitter, input)) {
        write_shape(emitter, input, "min_shape", PROFILE_MIN);
        write_shape(emitter, input, "opt_shape", PROFILE_OPT);
        write_shape(emitter, input, "max_shape", PROFILE_MAX);
        write_shared_dims(out, sizes, input->shape);
    } else {
        write_shape(emitter, input, "shape", PROFILE_MIN);
    }
    if (type) {
        buffer_format(out, "        dtype=torch.%s,\n", type);
    } else if (input->argument) {
        report(reporter, RULE_CANNOT_EMIT, at_node(reporter, input->leaf),
               "the model's input %s has an element type that is not written for Torch-TensorRT",
               quote(input->name).text);
        report_help(reporter, "take bool, uint8, int8, int32, int64 or a float of 16 bits or more, "
                              "and cast it inside the model");
    }
    buffer_string(out, "        name=");
    write_python_string(out, input->name);
    buffer_string(out, ",\n    ),\n");
}

static void doubt_sizes(struct emitter *emitter) {
    struct reporter *reporter = &emitter->reporter;
    struct repeats empty = {0};
    struct repeats small = {0};
    for (size_t i = 0; i < emitter->input_count; i++) {
        const struct flat_input *input = &emitter->inputs[i];
        for (size_t j = 0; j < input->shape->count; j++) {
            if (axis_varies(emitter, input, j) && !profile_size(emitter, input, j, PROFILE_MIN)) {
                count_repeat(&empty, input, j);
            }
            if (axis_varies(emitter, input, j) &&
                profile_size(emitter, input, j, PROFILE_OPT) < 2) {
                count_repeat(&small, input, j);
            }
        }
    }
    if (empty.count) {
        report(reporter, RULE_LOSSY_CONVERSION, at_input_axis(reporter, empty.input, empty.axis),
               "Torch-TensorRT raises the minimum 0 of %s to 1%s",
               input_axis_path(empty.input, empty.axis).text, and_more(empty.count).text);
        report_help(reporter, "send no empty tensor to the compiled module");
    }
    if (small.count) {
        report(reporter, RULE_DOUBTFUL_OUTPUT, at_input_axis(reporter, small.input, small.axis),
               "Torch-TensorRT traces at the opt shape, where a size below 2 fixes %s%s",
               input_axis_path(small.input, small.axis).text, and_more(small.count).text);
        report_help(reporter, "give it 2 or more with --opt");
    }
}

/* The tracer names a Dim after its input. Beyond ASCII, Python is left to judge. */
static bool can_begin_dim_name(const char *name) {
    for (const char *at = name; *at; at++) {
        if (!is_word_byte(*at) && (unsigned char)*at < 0x80) {
            return false;
        }
    }
    return !is_digit(*name);
}

static void doubt_inputs(struct emitter *emitter) {
    struct reporter *reporter = &emitter->reporter;
    struct repeats nested = {0};
    struct repeats odd = {0};
    for (size_t i = 0; i < emitter->input_count; i++) {
        const struct flat_input *input = &emitter->inputs[i];
        if (input->leaf->parent && input->leaf->parent->parent) {
            count_repeat(&nested, input, 0);
        }
        if (input_varies(emitter, input) && !can_begin_dim_name(input->name)) {
            count_repeat(&odd, input, 0);
        }
    }
    if (nested.count) {
        report(
            reporter, RULE_DOUBTFUL_OUTPUT, at_node(reporter, nested.input->leaf),
            "Torch-TensorRT takes each item of the list for an argument, and %s lies inside one%s",
            input_path(nested.input).text, and_more(nested.count).text);
        report_help(reporter, "compile a wrapper whose forward takes the tensors one by one");
    }
    if (odd.count) {
        report(reporter, RULE_DOUBTFUL_OUTPUT, at_node(reporter, odd.input->leaf),
               "Torch-TensorRT names a Dim after the input %s, which is no identifier%s",
               quote(odd.input->name).text, and_more(odd.count).text);
        report_help(reporter, "name it as the parameter of forward is named");
    }
}

void emit_torch_tensorrt(struct emitter *emitter) {
    if (!select_profile_inputs(emitter, NULL)) {
        return;
    }
    const struct map sizes = find_shared_sizes(emitter);
    buffer_string(&emitter->out, emitter->model ? "import torch\n" : "");
    buffer_string(&emitter->out, "import torch_tensorrt\n\ninputs = [\n");
    for (size_t i = 0; i < emitter->input_count; i++) {
        write_input(emitter, &emitter->inputs[i], &sizes);
    }
    buffer_string(&emitter->out, "]\n");
    doubt_sizes(emitter);
    doubt_inputs(emitter);
    report_unseen(emitter, emitter->tool);
    report_losses(emitter, KEEPS_ONLY_RANGES);
}
