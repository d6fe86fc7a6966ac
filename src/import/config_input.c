/* Puts one input of a config together from its dynamic axes and its example shape. */
#include "base/text.h"
#include "graph/axis_text.h"
#include "import/config.h"

#include <inttypes.h>
#include <stdio.h>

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
        ARENA_ARRAY(importer->arena, const struct config_axis *, rank);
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

/* Of what the two tables and the shape say of one axis, the one to follow. Any may be NULL. */
static const struct config_axis *telling_axis(const struct config_axis *axis,
                                              const struct config_axis *other,
                                              const struct config_axis *in_shape) {
    if (!is_stated(axis)) {
        return in_shape;
    }
    const bool other_says_more =
        other && other->has_range && !axis->has_range && axes_agree(axis, other);
    return other_says_more ? other : axis;
}

static struct interval range_of(struct reporter *reporter, const struct config_axis *axis) {
    if (axis->min < 0) {
        report(reporter, RULE_LOSSY_CONVERSION, at_origin(0),
               "the min of %s is %" PRId64 ", and becomes 0", quote(axis->name).text, axis->min);
        report_help(reporter, "no size is negative");
    }
    return interval_of_range((dynshape_range){axis->min < 0 ? 0 : axis->min, axis->max});
}

static struct interval range_of_placeholder(struct reporter *reporter,
                                            const struct config_axis *axis) {
    const struct interval range = range_of(reporter, axis);
    if (interval_is_empty(range)) {
        report(reporter, RULE_BAD_MODEL, axis->place, "%s has the empty range %s",
               quote(axis->name).text, range_text(range_of_interval(range)).text);
    }
    return range;
}

static void read_name(struct config_import *import, const char *name, struct stored_axis *stored) {
    struct model *model = import->importer->model;
    const struct stored_axis *same = map_add(&import->axes_by_name, &model->arena, name, stored);
    *stored = same ? *same : axis_from_text(model, name);
}

static void read_stated_axis(struct config_import *import, const struct config_axis *axis,
                             struct stored_axis *stored, struct unnamed_axis *unnamed) {
    struct model *model = import->importer->model;
    struct reporter *reporter = import->importer->reporter;
    if (axis->kind == CONFIG_AXIS_SIZE) {
        stored->size = expr_integer(&model->algebra, axis->size);
    } else if (axis->kind != CONFIG_AXIS_ANY) {
        read_name(import, axis->name, stored);
    }
    if (axis->has_range && is_placeholder(axis->name)) {
        unnamed->range = range_of_placeholder(reporter, axis);
    } else if (axis->has_range) {
        model_add_range(model, *stored, range_of(reporter, axis));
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

static void add_shape(struct config_import *import, struct argument *argument, struct value *tensor,
                      const struct config_input *input, const dynshape_node *example) {
    struct importer *importer = import->importer;
    const size_t rank = tensor->rank;
    const struct config_axis **placed = place_axes(importer, input->name, input->axes, rank);
    const struct config_axis **other = place_axes(importer, input->name, input->other_axes, rank);
    struct unnamed_axis *unnamed = ARENA_ARRAY(importer->arena, struct unnamed_axis, rank);
    tensor->axes = ARENA_ARRAY(importer->arena, struct stored_axis, rank);
    argument->unnamed_axes = unnamed;
    if (!placed || !other || !unnamed || !tensor->axes) {
        return;
    }
    bool tables_agree = true;
    for (size_t i = 0; i < rank; i++) {
        const struct config_axis *axis =
            telling_axis(placed[i], other[i], input->shape ? &input->shape->axes[i] : NULL);
        tables_agree &= axes_agree(placed[i], other[i]);
        unnamed[i].range = EVERY_SIZE;
        if (is_stated(axis)) {
            read_stated_axis(import, axis, &tensor->axes[i], &unnamed[i]);
        } else if (example && example->count == rank) {
            tensor->axes[i].size =
                expr_integer(&importer->model->algebra, example->axes[i].form.constant);
        } else {
            unnamed[i].is_static = true;
        }
    }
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
    note_shapes(import->shapes, importer->arena, (struct known_shapes){input->shape, example});
}

/* Returns false if nothing records it. */
static bool find_rank(const struct config_input *input, const dynshape_node *example,
                      size_t *rank) {
    if (input->shape) {
        *rank = input->shape->axis_count;
    } else if (example) {
        *rank = example->count;
    } else if (input->axes && input->axes->is_list) {
        *rank = input->axes->axis_count;
    } else if (input->other_axes && input->other_axes->is_list) {
        *rank = input->other_axes->axis_count;
    } else {
        return false;
    }
    return true;
}

void add_config_input(struct config_import *import, struct slot slot,
                      const struct config_input *input, const dynshape_node *example) {
    struct model *model = import->importer->model;
    struct argument *argument = add_argument(model, slot.parent, ARGUMENT_LEAF, slot.key);
    struct value *tensor = model_value(model, input->name);
    if (!argument || !tensor) {
        return;
    }
    argument->value = tensor;
    tensor->kind = VALUE_TENSOR;
    tensor->has_shape = find_rank(input, example, &tensor->rank);
    if (tensor->has_shape) {
        add_shape(import, argument, tensor, input, example);
    } else if (input->axes && entry_states_axes(input->axes)) {
        note_fault(&import->no_rank, input->name, input->axes->origin);
    } else if (input->other_axes && entry_states_axes(input->other_axes)) {
        note_fault(&import->tables_differ, input->name, input->other_axes->origin);
    }
}
