/* Other names for the dims that PyTorch or Python would misread. */
#include "emit/emit.h"
#include "spec/torch_names.h"

bool is_torch_name(const char *name) {
    return !is_reserved_name(name) && is_portable_name(name);
}

struct namer {
    struct emitter *emitter;
    bool (*is_usable)(const char *name);
    struct map taken;
    size_t number; /* shared by all names, so that no candidate is tried twice */
};

/* "N_" if that is free, else "N_1"; "dim_1" if the fault is in the name's characters. */
static const char *replacement(struct namer *namer, const char *name) {
    struct buffer text = {0};
    buffer_format(&text, "%s_", name);
    const bool keeps_stem = namer->is_usable(buffer_text(&text));
    if (!keeps_stem) {
        buffer_truncate(&text, 0);
        buffer_format(&text, "dim_%zu", ++namer->number);
    }
    while (!text.failed &&
           (map_get(&namer->taken, buffer_text(&text)) || !namer->is_usable(buffer_text(&text)))) {
        buffer_truncate(&text, 0);
        buffer_format(&text, "%s_%zu", keeps_stem ? name : "dim", ++namer->number);
    }
    const char *chosen = emitter_keep(namer->emitter, &text);
    map_add(&namer->taken, &namer->emitter->arena, chosen, chosen);
    return chosen;
}

const char **choose_dim_names(struct emitter *emitter, bool (*is_usable)(const char *name)) {
    const dynshape_spec *spec = emitter->spec;
    struct namer namer = {.emitter = emitter, .is_usable = is_usable};
    const char **names = ARENA_ARRAY(&emitter->arena, const char *, spec->dim_count);
    for (size_t i = 0; i < spec->dim_count; i++) {
        map_add(&namer.taken, &emitter->arena, spec->dims[i].name, &spec->dims[i]);
    }
    for (size_t i = 0; names && i < spec->dim_count; i++) {
        const char *name = spec->dims[i].name;
        names[i] = is_usable(name) ? name : replacement(&namer, name);
    }
    return emitter->arena.failed ? NULL : names;
}

void write_renamed_form(struct buffer *out, const struct affine *form, const char *const *names) {
    for (size_t i = 0; i < form->count; i++) {
        affine_write_term(out, i, form->terms[i].coefficient, names[form->terms[i].dim]);
    }
    affine_write_constant(out, form->count, form->constant);
}
