/* Puts one input of a config together from its dynamic axes and its example shape. */
#include "base/text.h"
#include "import/config.h"

#include <inttypes.h>

static void note_fault(struct repeated_fault *fault, const char *name, origin_t origin) {
    if (!fault->count++) {
        fault->name = name;
        fault->place = at_origin(origin);
    }
}

static struct quoted others(const struct repeated_fault *fault, const char *joiner) {
    struct quoted text = {""};
    if (fault->count > 1) {
        (void)snprintf(text.text, sizeof text.text, "%s %zu more", joiner, fault->count - 1);
    }
    return text;
}

void report_repeated_faults(const struct config_import *import) {
    struct reporter *reporter = import->importer->reporter;
    const struct repeated_fault *fault = &import->no_rank;
    if (fault->count) {
        report(reporter, RULE_BAD_MODEL, fault->place, "the rank of %s is not recorded%s",
               quote(fault->name).text, others(fault, ", nor that of").text);
        report_help(reporter, "%s, as in {%s: [2, 16]}",
                    import->importer->options->example
                        ? "the example has no tensor of that name; add it"
                        : "give the inputs' shapes with --inputs FILE",
                    quote(fault->name).text);
    }
    fault = &import->tables_differ;
    if (fault->count) {
        report(reporter, RULE_LOSSY_CONVERSION, fault->place,
               "\"dynamic_axes\" and \"dynamic_shapes\" differ on %s%s, and the spec follows %s",
               quote(fault->name).text, others(fault, " and").text,
               quote(import->config->table.key).text);
        report_help(reporter, "make them agree: Olive reads \"dynamic_shapes\" with "
                              "\"use_dynamo_exporter\", and \"dynamic_axes\" without it");
    }
}

static void report_repeated_axis(struct reporter *reporter, const char *name,
                                 const struct config_axis *first, const struct config_axis *again) {
    if (again->kind == CONFIG_AXIS_NUMBERED && again->index == first->index) {
        /* torch.onnx only warns of this too. */
        report(reporter, RULE_LOSSY_CONVERSION, again->place,
               "axis %" PRId64 " of %s is listed twice", again->index, quote(name).text);
    } else {
        report(reporter, RULE_DUPLICATE_KEY, again->place,
               "%" PRId64 " and %" PRId64 " are the same axis of %s", first->index, again->index,
               quote(name).text);
    }
    report_help(reporter, "remove one of the two");
}

/* For each axis of the tensor, what the entry says of it, or NULL. */
static const struct config_axis **place_axes(struct importer *importer, const char *name,
                                             const struct config_entry *entry, size_t rank) {
    struct reporter *reporter = importer->reporter;
    const struct config_axis **placed =
        ARENA_ARRAY(&importer->scratch, const struct config_axis *, rank);
    if (!placed || !entry) {
        return placed;
    }
    if (entry->is_list && entry->axis_count != rank && entry_states_axes(entry)) {
        report(reporter, RULE_BAD_MODEL, at_origin(entry->origin),
               "this list is for a tensor of rank %zu, but %s has rank %zu", entry->axis_count,
               quote(name).text, rank);
        report_help(reporter, "list every axis, with null for one that is static");
        return placed;
    }
    for (size_t i = 0; i < entry->axis_count && (!entry->is_list || i < rank); i++) {
        const struct config_axis *axis = &entry->axes[i];
        const int64_t index = axis->index + (axis->index < 0 ? (int64_t)rank : 0);
        if ((uint64_t)index >= rank) {
            report(reporter, RULE_BAD_MODEL, axis->place,
                   "%s has no axis %" PRId64 ": its rank is %zu", quote(name).text, axis->index,
                   rank);
            report_help(reporter, "axes count from 0, or from -1 at the end");
        } else if (placed[index]) {
            report_repeated_axis(reporter, name, placed[index], axis);
        } else {
            placed[index] = axis;
        }
    }
    return placed;
}

static bool is_stated(const struct config_axis *axis) {
    return axis && axis->kind != CONFIG_AXIS_UNSTATED;
}

static bool is_dynamic(const struct config_axis *axis) {
    return is_stated(axis) && axis->kind != CONFIG_AXIS_SIZE;
}

static bool axes_agree(const struct config_axis *a, const struct config_axis *b) {
    if (!is_dynamic(a) || !is_dynamic(b)) {
        return is_dynamic(a) == is_dynamic(b);
    }
    return a->kind != CONFIG_AXIS_NAMED || b->kind != CONFIG_AXIS_NAMED || equals(a->name, b->name);
}

static void add_axis(struct importer *importer, const struct config_axis *axis) {
    if (axis->kind == CONFIG_AXIS_SIZE) {
        dynshape_add_size(importer->source, axis->size);
    } else if (axis->kind == CONFIG_AXIS_ANY) {
        dynshape_add_hint(importer->source, DYNSHAPE_AXIS_DYNAMIC, 0, DYNSHAPE_UNBOUNDED);
    } else {
        dynshape_add_axis(importer->source, axis->name);
    }
    if (axis->has_range) {
        importer_add_range(importer, axis->name, (dynshape_range){axis->min, axis->max});
    }
}

/* The config's own shape wins, so the example is not held against a spec that cannot take it. */
static bool example_suits_shape(const struct config_entry *shape,
                                const struct config_axis *const *placed,
                                const dynshape_node *example) {
    for (size_t i = 0; i < shape->axis_count && i < example->count; i++) {
        if (!is_stated(placed[i]) && shape->axes[i].kind == CONFIG_AXIS_SIZE &&
            shape->axes[i].size != example->axes[i].form.constant) {
            return false;
        }
    }
    return shape->axis_count == example->count;
}

static void add_tensor(struct config_import *import, const char *key,
                       const struct config_input *input, const dynshape_node *example,
                       size_t rank) {
    struct importer *importer = import->importer;
    const struct config_axis **placed = place_axes(importer, input->name, input->axes, rank);
    const struct config_axis **other = place_axes(importer, input->name, input->other_axes, rank);
    if (!placed || !other) {
        return;
    }
    bool tables_agree = true;
    dynshape_begin_tensor(importer->source, key);
    for (size_t i = 0; i < rank; i++) {
        const bool agrees = axes_agree(placed[i], other[i]);
        tables_agree &= agrees;
        if (is_stated(placed[i])) {
            const bool other_says_more =
                agrees && other[i] && other[i]->has_range && !placed[i]->has_range;
            add_axis(importer, other_says_more ? other[i] : placed[i]);
        } else if (input->shape && is_stated(&input->shape->axes[i])) {
            add_axis(importer, &input->shape->axes[i]);
        } else if (example && example->count == rank) {
            builder_copy_axis(importer->source, &example->axes[i]);
        } else {
            dynshape_add_null(importer->source, NULL);
        }
    }
    dynshape_end(importer->source);
    if (!tables_agree && import->config->other_table.key) {
        note_fault(&import->tables_differ, input->name,
                   (input->other_axes ? input->other_axes : input->axes)->origin);
    }
    if (example && input->shape && !example_suits_shape(input->shape, placed, example)) {
        report(importer->reporter, RULE_LOSSY_CONVERSION, at_origin(input->shape->origin),
               "the example gives %s another shape, and the spec follows this one",
               quote(input->name).text);
        report_help(importer->reporter, "make the two agree, or mark the axis as dynamic");
        example = NULL;
    }
    note_shapes(&importer->shapes, &importer->scratch,
                (struct known_shapes){input->shape, example});
}

void add_config_input(struct config_import *import, const char *key,
                      const struct config_input *input, const dynshape_node *example) {
    const struct config_entry *axes = input->axes;
    const struct config_entry *other = input->other_axes;
    if (input->shape) {
        add_tensor(import, key, input, example, input->shape->axis_count);
    } else if (example) {
        add_tensor(import, key, input, example, example->count);
    } else if (axes && axes->is_list) {
        add_tensor(import, key, input, NULL, axes->axis_count);
    } else if (other && other->is_list) {
        add_tensor(import, key, input, NULL, other->axis_count);
    } else {
        if (axes && entry_states_axes(axes)) {
            note_fault(&import->no_rank, input->name, axes->origin);
        } else if (other && entry_states_axes(other)) {
            note_fault(&import->tables_differ, input->name, other->origin);
        }
        dynshape_add_null(import->importer->source, key);
    }
}
