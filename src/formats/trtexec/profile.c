#include "formats/trtexec/profile.h"

#include "base/quote.h"
#include "json/source.h"

#include <dynshape/spec.h>
#include <inttypes.h>

struct merger {
    struct reporter *reporter;
    struct arena *arena;
    struct profile_input *first;
    struct profile_input **end;
    struct map inputs; /* by name */
};

/* trtexec fills a flag that is missing from the first of these that is there. */
static const struct shape_flag *flag_at(const struct flag_profile *profile,
                                        enum shape_point point) {
    const enum shape_point order[] = {point, POINT_OPT, POINT_MAX};
    for (size_t i = 0; i < sizeof order / sizeof *order; i++) {
        if (profile->points[order[i]].name) {
            return &profile->points[order[i]];
        }
    }
    return &profile->points[POINT_MIN];
}

static void report_missing_flags(struct reporter *reporter, const struct flag_profile *profile) {
    for (enum shape_point point = POINT_MIN; point < POINT_COUNT; point++) {
        const struct shape_flag *flag = flag_at(profile, point);
        if (!profile->points[point].name) {
            report(reporter, RULE_LOSSY_CONVERSION, flag->place,
                   "%s is missing, so %s stands in for it, as in trtexec", flag_of_point(point),
                   flag->name);
            report_help(reporter, "give all of --minShapes, --optShapes and --maxShapes");
        }
    }
}

static bool has_same_rank(struct reporter *reporter, const struct flag_shape *shape,
                          const struct flag_shape *first) {
    if (shape->rank != first->rank) {
        report(reporter, RULE_RANK_MISMATCH, shape->place,
               "%s has rank %zu here, but rank %zu where it is first named",
               quote(shape->name).text, shape->rank, first->rank);
        report_help(reporter, "a profile lets sizes vary, and never the number of axes");
    }
    return shape->rank == first->rank;
}

static struct profile_input *add_input(struct merger *merger, const struct flag_shape *shape) {
    struct profile_input *input = ARENA_NEW(merger->arena, struct profile_input);
    struct profile_axis *axes = ARENA_ARRAY(merger->arena, struct profile_axis, shape->rank);
    if (!input || !axes) {
        return NULL;
    }
    for (size_t i = 0; i < shape->rank; i++) {
        const int64_t size = shape->sizes[i].value;
        axes[i] = (struct profile_axis){{size, size, size}};
    }
    *input = (struct profile_input){shape, axes, NULL};
    map_add(&merger->inputs, merger->arena, shape->name, input);
    *merger->end = input;
    merger->end = &input->next;
    return input;
}

static void add_inputs(struct merger *merger, const struct shape_flag *flag) {
    for (const struct flag_shape *shape = flag->first; shape; shape = shape->next) {
        if (!map_get(&merger->inputs, shape->name)) {
            add_input(merger, shape);
        }
    }
}

/* Fills `shapes`, and returns whether each flag has the input, with its rank. */
static bool find_shapes(struct reporter *reporter, const struct flag_profile *profile,
                        const struct profile_input *input, const struct flag_shape **shapes) {
    for (enum shape_point point = POINT_MIN; point < POINT_COUNT; point++) {
        const struct shape_flag *flag = flag_at(profile, point);
        shapes[point] = map_get(&flag->shapes, input->source->name);
        if (!shapes[point]) {
            report(reporter, RULE_STRUCTURE_MISMATCH, flag->place, "%s has no shape for %s",
                   flag->name, quote(input->source->name).text);
            report_help(reporter, "list the same inputs in every flag, spelt alike");
            return false;
        }
        if (!has_same_rank(reporter, shapes[point], input->source)) {
            return false;
        }
    }
    return true;
}

static void merge_input(struct merger *merger, const struct flag_profile *profile, bool is_first,
                        struct profile_input *input) {
    const struct flag_shape *shapes[POINT_COUNT];
    if (!find_shapes(merger->reporter, profile, input, shapes)) {
        return;
    }
    for (size_t i = 0; i < input->source->rank; i++) {
        int64_t *at = input->axes[i].at;
        for (enum shape_point point = POINT_MIN; point < POINT_COUNT; point++) {
            const struct flag_size *size = &shapes[point]->sizes[i];
            if (point < POINT_MAX && size->value > shapes[point + 1]->sizes[i].value) {
                report(merger->reporter, RULE_OUT_OF_RANGE, size->place,
                       "%s axis %zu is %" PRId64 " in %s, but only %" PRId64 " in %s",
                       escaped(input->source->name).text, i, size->value,
                       flag_at(profile, point)->name, shapes[point + 1]->sizes[i].value,
                       flag_at(profile, point + 1)->name);
                report_help(merger->reporter, "TensorRT needs min <= opt <= max on every axis");
            }
            if (is_first || (point == POINT_MIN && size->value < at[point]) ||
                (point == POINT_MAX && size->value > at[point])) {
                at[point] = size->value;
            }
        }
    }
}

static void merge_profiles(struct merger *merger, const struct flag_profile *first) {
    struct reporter *reporter = merger->reporter;
    for (const struct flag_profile *profile = first; profile; profile = profile->next) {
        for (enum shape_point point = POINT_MIN; point < POINT_COUNT; point++) {
            add_inputs(merger, &profile->points[point]);
        }
    }
    for (const struct flag_profile *profile = first; profile && !reporter->errors;
         profile = profile->next) {
        report_missing_flags(reporter, profile);
        for (struct profile_input *input = merger->first; input; input = input->next) {
            merge_input(merger, profile, profile == first, input);
        }
    }
    if (first && first->next && !reporter->errors) {
        report(reporter, RULE_LOSSY_CONVERSION, flag_at(first->next, POINT_MIN)->place,
               "the spec spans all the profiles, so it may take shapes that none of them does");
        report_help(reporter,
                    "opt sizes are the first one's; import a profile alone for its own spec");
    }
}

/* An input that only --shapes names is fixed at that shape. */
static void merge_run(struct merger *merger, const struct shape_flag *run) {
    add_inputs(merger, run);
    for (const struct flag_shape *shape = run->first; shape; shape = shape->next) {
        const struct profile_input *input = map_get(&merger->inputs, shape->name);
        if (!input || !has_same_rank(merger->reporter, shape, input->source)) {
            continue;
        }
        for (size_t i = 0; i < shape->rank; i++) {
            const int64_t *at = input->axes[i].at;
            const struct flag_size *size = &shape->sizes[i];
            if (size->value < at[POINT_MIN] || size->value > at[POINT_MAX]) {
                report(merger->reporter, RULE_OUT_OF_RANGE, size->place,
                       "%s axis %zu is %" PRId64 " in --shapes, outside the profile's %" PRId64
                       "..%" PRId64,
                       escaped(shape->name).text, i, size->value, at[POINT_MIN], at[POINT_MAX]);
            }
        }
    }
}

const struct profile_input *read_trtexec(struct reporter *reporter, struct arena *arena,
                                         const struct buffer *text) {
    struct trtexec_flags flags = {0};
    struct merger merger = {.reporter = reporter, .arena = arena, .end = &merger.first};
    rule_set_add(&reporter->ignored, RULE_FILE_ENCODING); /* it is another tool's file */
    if (!source_open(reporter, arena, text->bytes, text->length, DYNSHAPE_MAX_DOCUMENT_BYTES)) {
        return NULL;
    }
    read_trtexec_flags(reporter, arena, &flags);
    if (!reporter->errors && !arena->failed) {
        merge_profiles(&merger, flags.first);
    }
    if (!reporter->errors && !arena->failed) {
        merge_run(&merger, &flags.run);
    }
    if (!reporter->errors && !arena->failed && !merger.first) {
        report(reporter, RULE_BAD_MODEL, at_origin(0), "this trtexec command gives no shapes");
        report_help(reporter, "with no --minShapes, --optShapes, --maxShapes or --shapes, import "
                              "the .onnx itself");
    }
    return reporter->errors || arena->failed ? NULL : merger.first;
}
