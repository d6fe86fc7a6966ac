/* Finds each layer's module: in its scope, "down.0.conv", or in its name, "/down.0/conv/Conv". */
#include "base/text.h"
#include "draw/build.h"

#include <stdio.h>

/* What lies deeper stays in the layer's own name. */
enum { MAX_PATH_PARTS = 16 };

struct placer {
    struct view *view;
    struct map by_place;
    struct buffer key;
};

static struct module *add_module(struct view *view, struct module *parent, const char *name) {
    struct module *module = ARENA_NEW(&view->arena, struct module);
    struct module **all =
        arena_grow(&view->arena, view->modules, view->module_count, sizeof(struct module *));
    if (!module || !all || !name) {
        return parent;
    }
    *module = (struct module){name, view->module_count, parent};
    view->modules = all;
    return all[view->module_count++] = module;
}

/* The child that the key names, which is made at its first mention. */
static struct module *keyed_module(struct placer *placer, struct module *parent, const char *name,
                                   size_t length) {
    struct arena *arena = &placer->view->arena;
    struct module *module = map_get(&placer->by_place, buffer_text(&placer->key));
    if (!module) {
        const char *key = arena_string(arena, buffer_text(&placer->key));
        module = add_module(placer->view, parent, arena_copy(arena, name, length));
        if (key) {
            map_add(&placer->by_place, arena, key, module);
        }
    }
    arena->failed |= placer->key.failed;
    buffer_truncate(&placer->key, 0);
    return module;
}

struct path {
    const char *text;
    size_t length;
    char separator;
};

static struct path path_of(const struct layer *layer) {
    if (layer->node->scope) {
        return (struct path){layer->node->scope, strlen(layer->node->scope), '.'};
    }
    const char *slash = strrchr(layer->name, '/');
    return (struct path){layer->name, slash && slash[1] ? (size_t)(slash - layer->name) : 0, '/'};
}

/* Where the part that begins at `start` ends. A number stays with its list: "down.0". */
static size_t part_end(struct path path, size_t start) {
    size_t end = start;
    while (end < path.length && (path.text[end] != path.separator ||
                                 (path.separator == '.' && is_digit(path.text[end + 1])))) {
        end++;
    }
    return end;
}

/* A layer in a body repeats the path of the body's owner, whose box it is in already. */
static size_t past_shared_parts(struct path path, struct path outer) {
    size_t start = 0;
    while (start < path.length && start < outer.length) {
        const size_t end = part_end(path, start);
        if (end > outer.length || memcmp(path.text + start, outer.text + start, end - start) != 0 ||
            (end < outer.length && outer.text[end] != outer.separator)) {
            break;
        }
        start = end + 1;
    }
    return start;
}

static struct module *module_of_body(struct placer *placer, const struct layer *layer) {
    const struct layer *owner = layer->owner;
    if (!owner || owner->body_count == 1) {
        return owner ? owner->module : placer->view->modules[0];
    }
    const size_t place = (size_t)(layer->within - owner->bodies);
    char numbered[32];
    (void)snprintf(numbered, sizeof numbered, "branch %zu", place + 1);
    const char *name = *layer->within->name ? layer->within->name : numbered;
    buffer_format(&placer->key, "%zu:%zu", owner->module->index, place);
    return keyed_module(placer, owner->module, name, strlen(name));
}

static void place_node(struct placer *placer, struct layer *layer, const struct path *paths) {
    const struct path path = paths[layer->index];
    struct module *module = module_of_body(placer, layer);
    size_t start = layer->owner ? past_shared_parts(path, paths[layer->owner->index]) : 0;
    for (size_t parts = 0; start < path.length && parts < MAX_PATH_PARTS; parts++) {
        const size_t end = part_end(path, start);
        if (end > start) {
            buffer_format(&placer->key, "%zu/", module->index);
            buffer_append(&placer->key, path.text + start, end - start);
            module = keyed_module(placer, module, path.text + start, end - start);
        }
        start = end + 1;
    }
    const char *slash = strrchr(layer->name, '/');
    if (start < path.length && path.separator == '/') {
        layer->short_name = layer->name + start;
    } else if (slash && slash[1]) {
        layer->short_name = slash + 1;
    }
    layer->module =
        layer->body_count ? add_module(placer->view, module, layer->short_name) : module;
}

void place_in_modules(struct view *view) {
    struct placer placer = {.view = view};
    struct path *paths = ARENA_ARRAY(&view->arena, struct path, view->layer_count);
    add_module(view, NULL, "");
    for (size_t i = 0; i < view->layer_count && !view->arena.failed; i++) {
        struct layer *layer = view->layers[i];
        layer->short_name = layer->name;
        layer->module = view->modules[0];
        if (layer->node) {
            paths[i] = path_of(layer);
            place_node(&placer, layer, paths);
        }
    }
    buffer_free(&placer.key);
}
