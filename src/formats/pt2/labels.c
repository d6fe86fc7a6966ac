#include "formats/pt2/labels.h"

#include "base/text.h"
#include "formats/pt2/scope.h"

/* Older files store no name, but a node's first output is named after it. */
static const char *name_of(const json_value *stored) {
    const char *name = json_string(json_get(stored, "name"));
    const json_value *output = json_first(json_get(stored, "outputs"));
    name = name ? name : pt2_mention_in(output).name;
    name = name ? name : json_string(json_get(json_first(json_get(output, "as_tensors")), "name"));
    return name ? name : "";
}

/* "torch.ops.aten.add.Tensor" is the overload Tensor of aten::add. A function of Python's, such as
 * "_operator.add", has none. */
static void read_target(struct pt2_reader *reader, const char *target, struct node *node) {
    const bool is_registered = take(&target, "torch.ops.");
    const char *dot = is_registered ? strchr(target, '.') : strrchr(target, '.');
    if (!dot) {
        node->op = pt2_keep(reader, target);
        return;
    }
    const char *name = dot + 1;
    const size_t length = strcspn(name, ".");
    struct buffer op = {0};
    buffer_append(&op, target, (size_t)(dot - target));
    buffer_string(&op, "::");
    buffer_append(&op, name, length);
    node->op = pt2_keep(reader, buffer_text(&op));
    node->overload = name[length] ? pt2_keep(reader, name + length + 1) : NULL;
    reader->scratch.failed |= op.failed;
    buffer_free(&op);
}

/* A field ends at a comma outside brackets, since a path may hold `slice(None, 2, None)`. */
static size_t field_length(const char *field) {
    size_t length = 0;
    for (ptrdiff_t depth = 0; field[length] && (field[length] != ',' || depth > 0); length++) {
        depth += (strchr("([", field[length]) != NULL) - (strchr(")]", field[length]) != NULL);
    }
    return length;
}

/* The stack is "key,path,class" for each module, outermost first, joined by ";". The root's path is
 * empty, and nodes that PyTorch itself adds have a stand-in. */
static const char *innermost_path(struct pt2_reader *reader, const char *stack) {
    const char *last = strrchr(stack, ';');
    const char *path = last ? last + 1 : stack;
    path += field_length(path);
    if (!take(&path, ",") || !field_length(path) || starts_with(path, "_empty_nn_module_stack")) {
        return NULL;
    }
    return arena_copy(&reader->model->arena, path, field_length(path));
}

bool pt2_label_node(struct pt2_reader *reader, const json_value *stored, struct node *node) {
    const char *target = json_string(json_get(stored, "target"));
    const char *name = name_of(stored);
    reader->node = *name || !target ? name : target;
    if (!target) {
        return pt2_malformed(reader, "\"target\"");
    }
    node->name = pt2_keep(reader, name);
    read_target(reader, target, node);
    const char *stack = json_string(json_get(json_get(stored, "metadata"), "nn_module_stack"));
    node->scope = stack ? innermost_path(reader, stack) : NULL;
    return node->name && node->op;
}
