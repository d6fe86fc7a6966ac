#include "import/trtexec.h"

#include "base/identifier.h"
#include "base/text.h"
#include "formats/trtexec/profile.h"
#include "import/config.h"

/* Leaves room in an expression's 1,024 bytes for the suffixes. */
enum { LONGEST_STEM = 200 };

/* Named as in "image_2". NULL if memory runs out. */
static const char *add_dim(struct importer *importer, const char *input, size_t axis,
                           const int64_t *opt) {
    struct buffer name = {0};
    make_identifier(&name, input);
    if (name.length > LONGEST_STEM) {
        buffer_truncate(&name, LONGEST_STEM);
        buffer_truncate(&name, identifier_length(name.bytes));
    }
    buffer_format(&name, "_%zu", axis);
    while (!name.failed && map_get(&importer->opts, buffer_text(&name))) {
        buffer_format(&name, "_%zu", importer->opts.count);
    }
    const char *kept = name.failed ? NULL : arena_string(importer->arena, buffer_text(&name));
    importer->arena->failed |= name.failed;
    buffer_free(&name);
    if (kept) {
        map_add(&importer->opts, importer->arena, kept, opt);
    }
    return kept;
}

static void add_input(struct config_import *import, const struct profile_input *input) {
    struct importer *importer = import->importer;
    const struct flag_shape *source = input->source;
    const struct config_entry entry = {
        .origin = source->place.origin,
        .is_tensor = true,
        .is_list = true,
        .axes = ARENA_ARRAY(importer->arena, struct config_axis, source->rank),
        .axis_count = source->rank};
    for (size_t i = 0; entry.axes && i < source->rank; i++) {
        const int64_t *at = input->axes[i].at;
        const bool varies = at[POINT_MIN] < at[POINT_MAX];
        entry.axes[i] = (struct config_axis){
            .kind = varies ? CONFIG_AXIS_NAMED : CONFIG_AXIS_SIZE,
            .index = (int64_t)i,
            .place = source->sizes[i].place,
            .size = at[POINT_MIN],
            .name = varies ? add_dim(importer, source->name, i, &at[POINT_OPT]) : NULL,
            .has_range = varies,
            .min = at[POINT_MIN],
            .max = at[POINT_MAX]};
    }
    if (importer->arena->failed) {
        return;
    }
    const dynshape_node *example = find_example(&importer->examples, source->name);
    const bool has_other_rank = example && example->count != source->rank;
    if (has_other_rank) {
        report(importer->reporter, RULE_RANK_MISMATCH, source->place,
               "%s has rank %zu here, but rank %zu in the example", quote(source->name).text,
               source->rank, example->count);
        return;
    }
    add_config_input(import, (struct slot){&importer->model->arguments, source->name},
                     &(struct config_input){.name = source->name, .axes = &entry}, example);
    if (strchr(source->name, '*')) {
        report(importer->reporter, RULE_LOSSY_CONVERSION, source->place,
               "trtexec reads the \"*\" in %s as a wildcard, and the spec takes it for one name",
               quote(source->name).text);
        report_help(importer->reporter, "list each input that it matches");
    }
}

void model_from_trtexec(struct importer *importer, const struct buffer *text,
                        struct shape_list *shapes) {
    struct reporter *reporter = importer->reporter;
    const struct profile_input *first = read_trtexec(reporter, importer->arena, text);
    struct config_import import = {
        .importer = importer, .config = &(struct config){.input_count = 0}, .shapes = shapes};
    struct map listed = {0};
    for (const struct profile_input *input = first; input; input = input->next) {
        add_input(&import, input);
        map_add(&listed, importer->arena, input->source->name, input);
    }
    /* A profile may leave out the inputs that are static. */
    for (size_t i = 0; first && i < importer->examples.count; i++) {
        const struct named_example *example = &importer->examples.items[i];
        if (!map_get(&listed, example->name)) {
            add_config_input(&import, (struct slot){&importer->model->arguments, example->name},
                             &(struct config_input){.name = example->name}, example->tensor);
        }
    }
    if (first && importer->opts.count > 1 && !reporter->errors) {
        report(reporter, RULE_LOSSY_CONVERSION, at_origin(0),
               "a profile does not say which axes are equal, so each of the %zu that vary has a "
               "dim of its own",
               importer->opts.count);
        report_help(reporter, "`dynshape infer MODEL SPEC` ties those that the model needs equal");
    }
}
