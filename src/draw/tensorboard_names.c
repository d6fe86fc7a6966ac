#include "draw/tensorboard_names.h"

#include "base/quote.h"
#include "base/text.h"
#include "draw/forms.h"
#include "draw/names.h"

/* Shape arithmetic gets a scope of its own in each module, so that the viewer shows it closed. */
struct scope {
    const struct module *module;
    bool is_for_shapes;
};

struct namer {
    struct view *view;
    const char **modules;
    struct scope *scopes; /* by layer */
    struct map taken;
    struct buffer path;
};

/* The viewer keeps its nodes in JavaScript objects, which have these from the start. */
static bool is_reserved(const char *name) {
    static const char *const members[] = {
        "constructor",    "toString",      "toLocaleString",      "valueOf",
        "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable"};
    bool is_member = starts_with(name, "__") && ends_with(name, "__");
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        is_member |= equals(name, members[i]);
    }
    return is_member;
}

/* "/" would nest, ":" pick an output, "^" make a control edge, and "(" clash with the viewer's own
 * name for a node beside a scope. It would fold relu_1, relu_2... into one box: they get relu[1].
 */
static void write_part(struct buffer *out, const char *name, bool is_node) {
    const struct quoted safe = escaped(*name ? name : "unnamed");
    const size_t length = strlen(safe.text);
    size_t digits = length;
    while (digits && is_digit(safe.text[digits - 1])) {
        digits--;
    }
    const bool is_numbered =
        is_node && digits > 1 && digits < length && safe.text[digits - 1] == '_';
    for (size_t i = 0; i < length; i++) {
        const char byte = safe.text[i];
        const bool is_special = byte == '/' || byte == ':' || (!i && (byte == '^' || byte == '('));
        buffer_char(out, (char)(is_numbered && i == digits - 1 ? '[' : is_special ? '-' : byte));
    }
    buffer_string(out, is_numbered ? "]" : is_reserved(safe.text) ? "." : "");
}

static void start_path(struct namer *namer, struct scope scope, const char *name, bool is_node) {
    if (scope.module->parent) {
        buffer_format(&namer->path, "%s/", namer->modules[scope.module->index]);
    }
    buffer_string(&namer->path, scope.is_for_shapes ? "[shapes]/" : "");
    write_part(&namer->path, name, is_node);
}

static const char *claim_path(struct namer *namer, enum layer_state state) {
    if (state != STATE_FINE) {
        buffer_format(&namer->path, " (%s)", layer_state_word(state));
    }
    return claim_name(&namer->taken, &namer->view->arena, &namer->path);
}

static void name_source(struct namer *namer, const char **names, const struct view_tensor *tensor,
                        const struct layer *user) {
    if (tensor && !tensor->producer && !names[tensor->index]) {
        start_path(namer, namer->scopes[user->index], tensor->value->name, true);
        names[tensor->index] = claim_path(namer, STATE_FINE);
    }
}

static void name_sources(struct namer *namer, const char **names, const struct layer *layer) {
    for (size_t i = 0; i < layer->operand_count; i++) {
        name_source(namer, names, layer->operands[i].tensor, layer);
    }
    for (size_t i = 0; i < layer->body_count; i++) {
        for (size_t j = 0; j < layer->bodies[i].graph->output_count; j++) {
            name_source(namer, names, layer->bodies[i].results[j], layer);
        }
    }
}

/* A constant goes with its first user, since exporters leave many outside all modules. */
static struct scope *choose_scopes(struct view *view) {
    struct scope *scopes = ARENA_ARRAY(&view->arena, struct scope, view->layer_count);
    for (size_t i = view->layer_count; scopes && i-- > 0;) {
        const struct layer *layer = view->layers[i];
        if (!scopes[i].module) {
            scopes[i] = (struct scope){layer->module, !is_shown(view, layer)};
        }
        for (size_t j = 0; j < layer->operand_count; j++) {
            const struct view_tensor *tensor = layer->operands[j].tensor;
            const struct layer *maker = tensor ? tensor->producer : NULL;
            if (maker && !maker->is_main && tensor->flow == FLOW_CONSTANT &&
                maker->owner == layer->owner) {
                scopes[maker->index] = scopes[i];
            }
        }
    }
    return scopes;
}

/* Scopes start closed, so each bears the worst mark within it. */
static enum layer_state *states_of_modules(struct view *view) {
    enum layer_state *states = ARENA_ARRAY(&view->arena, enum layer_state, view->module_count);
    for (size_t i = 0; states && i < view->layer_count; i++) {
        const struct layer *layer = view->layers[i];
        for (const struct module *module = layer->module;
             module && states[module->index] < layer->state; module = module->parent) {
            states[module->index] = layer->state;
        }
    }
    return states;
}

struct board_names name_for_board(struct view *view) {
    struct arena *arena = &view->arena;
    struct namer namer = {
        view, ARENA_ARRAY(arena, const char *, view->module_count), choose_scopes(view), {0}, {0}};
    const struct board_names names = {ARENA_ARRAY(arena, const char *, view->layer_count),
                                      ARENA_ARRAY(arena, const char *, view->tensor_count)};
    const enum layer_state *states = states_of_modules(view);
    if (!namer.modules || !namer.scopes || !states || !names.layers || !names.tensors) {
        return names;
    }
    for (size_t i = 1; i < view->module_count && !arena->failed; i++) {
        start_path(&namer, (struct scope){view->modules[i]->parent, false}, view->modules[i]->name,
                   false);
        namer.modules[i] = claim_path(&namer, states[i]);
    }
    for (size_t i = 0; i < view->layer_count && !arena->failed; i++) {
        const struct layer *layer = view->layers[i];
        start_path(&namer, namer.scopes[i], layer->short_name, true);
        names.layers[i] = claim_path(&namer, layer->state);
        name_sources(&namer, names.tensors, layer);
    }
    buffer_free(&namer.path);
    return names;
}

/* The viewer takes any operator with "Const" in its name for a constant, and one that ends in
 * "Summary" for a note: both leave the flow. */
void write_board_op(struct buffer *out, const struct layer *layer) {
    struct quoted op = escaped(layer->op);
    for (char *found = op.text; layer->operand_count && (found = strstr(found, "Const"));) {
        *found = 'c';
    }
    buffer_string(out, layer->kind == LAYER_INPUT ? "Placeholder" : op.text);
    buffer_string(out, ends_with(op.text, "Summary") || is_reserved(op.text) ? "." : "");
}
