/* Chooses the values of each sample, and writes it. */
#include "analysis/check/check.h"
#include "analysis/sample/boundaries.h"
#include "analysis/sample/draw.h"
#include "analysis/sample/misses.h"
#include "analysis/sample/request.h"
#include "analysis/verify/given_model.h"
#include "base/options.h"
#include "serde/write_inputs.h"
#include "json/source.h"
#include "json/write.h"

#include <dynshape/sample.h>
#include <errno.h>
#include <stdlib.h>

struct dynshape_sampler {
    struct arena arena;
    struct sample_space space;
    int64_t *values; /* one a variable */
    struct boundary *boundaries;
    size_t boundary_count;
    struct miss *misses;
    size_t miss_count;         /* 0 if the samples are to fit */
    const struct miss *miss;   /* of the document being written, or NULL */
    dynshape_node **arguments; /* room for the top level with an argument left out */
    struct request request;    /* its `inputs` are NULL without a model */
    uint64_t position;
    struct drawer drawer;
    struct buffer text;
};

static void choose_values(dynshape_sampler *sampler) {
    struct sample_space *space = &sampler->space;
    sample_space_lowest(space, sampler->values);
    if (sampler->position >= dynshape_sampler_boundary_count(sampler)) {
        draw_values(&sampler->drawer, space, sampler->values);
    } else if (!sampler->miss_count) {
        boundary_place(&sampler->boundaries[sampler->position], space, sampler->values);
    }
    if (sampler->miss_count) {
        sampler->miss = &sampler->misses[sampler->position % sampler->miss_count];
        miss_prepare(sampler->miss, space, sampler->values);
    }
}

static void write_leaf(void *context, struct buffer *out, const dynshape_node *leaf) {
    const dynshape_sampler *sampler = context;
    const struct sample_space *space = &sampler->space;
    const struct miss *miss = sampler->miss;
    if (space->slots[leaf->slot].text) {
        buffer_string(out, space->slots[leaf->slot].text);
        return;
    }
    const bool is_tensor = leaf->kind == DYNSHAPE_NODE_TENSOR;
    const bool is_target = miss && miss->node == leaf;
    const size_t first = is_target && miss->kind == MISS_MISSING_AXIS ? 1 : 0;
    buffer_string(out, is_tensor ? "[" : "");
    for (size_t i = first; i < leaf->count; i++) {
        const int64_t size = sample_size(space, sampler->values, leaf, i);
        buffer_string(out, i > first ? ", " : "");
        buffer_integer(out, miss ? miss_size(miss, space->spec, &leaf->axes[i], size) : size);
    }
    if (is_target && miss->kind == MISS_EXTRA_AXIS) {
        buffer_string(out, leaf->count ? ", 1" : "1");
    }
    buffer_string(out, is_tensor ? "]" : "");
}

static void write_without(dynshape_sampler *sampler, const dynshape_node *argument) {
    const dynshape_node *whole = sampler->space.spec->tree;
    dynshape_node top = {.kind = whole->kind, .children = sampler->arguments};
    for (size_t i = 0; i < whole->count; i++) {
        if (whole->children[i] != argument) {
            top.children[top.count++] = whole->children[i];
        }
    }
    write_inputs(&sampler->text, &top, write_leaf, sampler);
}

static void write_request(dynshape_sampler *sampler, const dynshape_node *left_out) {
    struct buffer *out = &sampler->text;
    const char *separator = "";
    buffer_char(out, '{');
    for (size_t i = 0; i < sampler->request.count; i++) {
        const struct request_input *input = &sampler->request.inputs[i];
        if (request_input_is_in(input, left_out)) {
            continue;
        }
        buffer_string(out, separator);
        separator = ", ";
        json_write_key(out, input->name);
        if (input->text) {
            buffer_string(out, input->text);
        } else {
            write_inputs(out, input->node, write_leaf, sampler);
        }
    }
    buffer_char(out, '}');
}

static void write_document(dynshape_sampler *sampler) {
    const dynshape_spec *spec = sampler->space.spec;
    const struct miss *miss = sampler->miss;
    const bool is_request = sampler->request.inputs != NULL;
    if (is_request && !(miss && miss->kind == MISS_EXTRA_ARGUMENT)) {
        write_request(sampler, miss && miss->kind == MISS_MISSING_ARGUMENT ? miss->node : NULL);
    } else if (sampler->space.text) {
        buffer_string(&sampler->text, sampler->space.text);
    } else if (miss && miss->kind == MISS_MISSING_ARGUMENT) {
        write_without(sampler, miss->node);
    } else if (miss && miss->kind == MISS_EXTRA_ARGUMENT) {
        buffer_string(&sampler->text, is_request || spec->tree->kind == DYNSHAPE_NODE_DICT
                                          ? "{\"extra\": [1]}"
                                          : "[[1]]");
    } else {
        write_inputs(&sampler->text, spec->tree, write_leaf, sampler);
    }
}

/* A request lacks nothing for the want of an argument that the model does not take. */
static void keep_visible_misses(dynshape_sampler *sampler) {
    size_t kept = 0;
    for (size_t i = 0; i < sampler->miss_count; i++) {
        const struct miss miss = sampler->misses[i];
        bool is_visible = miss.kind != MISS_MISSING_ARGUMENT;
        for (size_t j = 0; !is_visible && j < sampler->request.count; j++) {
            is_visible = request_input_is_in(&sampler->request.inputs[j], miss.node);
        }
        if (is_visible) {
            sampler->misses[kept++] = miss;
        }
    }
    sampler->miss_count = kept;
}

static void plan_misses(dynshape_sampler *sampler, struct reporter *reporter) {
    const dynshape_node *top = sampler->space.spec->tree;
    sampler->arguments = ARENA_ARRAY(&sampler->arena, dynshape_node *, top->count);
    sampler->misses = list_misses(&sampler->space, &sampler->arena, &sampler->miss_count);
    if (sampler->request.inputs) {
        keep_visible_misses(sampler);
    }
    if (!sampler->miss_count && !sampler->arena.failed) {
        report(reporter, RULE_CANNOT_SAMPLE, at_node(reporter, top),
               "the spec accepts any inputs, so it has no near misses");
        report_help(reporter,
                    "list the arguments and their sizes; `dump` takes them from an example");
    }
}

static bool is_whole(const dynshape_sampler *sampler, const struct reporter *reporter) {
    return !reporter->errors && !reporter->out_of_memory && !sampler->arena.failed;
}

static void plan_for_model(dynshape_sampler *sampler, const dynshape_spec *spec,
                           const dynshape_sample_options *options, const struct model *model,
                           struct reporter *reporter) {
    struct arena *arena = &sampler->arena;
    const dynshape_verify_options names = {sizeof names, options->names, options->name_count, NULL};
    struct input_pairing pairing = {0};
    if (pair_inputs(model, spec, &names, reporter, arena, &pairing) != PAIRING_FOUND) {
        return;
    }
    const struct slot_in_model *slots = slots_in_model(&pairing, spec, reporter, arena);
    if (is_whole(sampler, reporter)) {
        sample_space_build(&sampler->space, spec, options->example, slots, reporter, arena);
    }
    if (is_whole(sampler, reporter)) {
        sampler->request = plan_request(model, &pairing, &sampler->space, reporter, arena);
    }
}

/* `model` may be NULL. */
static dynshape_status plan(dynshape_sampler *sampler, const dynshape_spec *spec,
                            const dynshape_sample_options *options, const struct model *model,
                            dynshape_findings *findings) {
    struct reporter reporter;
    reporter_start(&reporter, findings, spec->source);
    if (model) {
        plan_for_model(sampler, spec, options, model, &reporter);
        reporter.out_of_memory |= model->arena.failed;
    } else {
        sample_space_build(&sampler->space, spec, options->example, NULL, &reporter,
                           &sampler->arena);
    }
    if (is_whole(sampler, &reporter)) {
        sampler->values = ARENA_ARRAY(&sampler->arena, int64_t, sampler->space.variable_count);
        drawer_start(&sampler->drawer, &sampler->space, options->seed, &sampler->arena);
    }
    if (is_whole(sampler, &reporter) && (options->flags & DYNSHAPE_SAMPLE_INVALID)) {
        plan_misses(sampler, &reporter);
    } else if (is_whole(sampler, &reporter)) {
        sampler->boundaries =
            list_boundaries(&sampler->space, &sampler->arena, &sampler->boundary_count);
    }
    reporter.out_of_memory |= sampler->arena.failed;
    return source_finish(&reporter);
}

static dynshape_status open_and_plan(dynshape_sampler *sampler, const dynshape_spec *spec,
                                     const dynshape_sample_options *options,
                                     dynshape_findings *findings) {
    if (!options->model_path) {
        return plan(sampler, spec, options, NULL, findings);
    }
    struct model model = {0};
    dynshape_status status = open_given_model(options->model_path, findings, &model);
    const int cause = errno;
    status = status == DYNSHAPE_OK ? plan(sampler, spec, options, &model, findings) : status;
    model_free(&model);
    errno = cause;
    return status;
}

static bool are_sound(const dynshape_sample_options *options) {
    const dynshape_verify_options names = {sizeof names, options->names, options->name_count, NULL};
    return !(options->flags & ~(unsigned)DYNSHAPE_SAMPLE_INVALID) && are_names_given(&names) &&
           (options->model_path || !options->name_count);
}

dynshape_status dynshape_sampler_new(const dynshape_spec *spec,
                                     const dynshape_sample_options *options,
                                     dynshape_findings *findings, dynshape_sampler **sampler) {
    dynshape_sample_options copy;
    options = read_options(options, FIRST_SAMPLE_OPTIONS_SIZE, &copy, sizeof copy);
    if (sampler) {
        *sampler = NULL;
    }
    if (!spec || !sampler || !options || !are_sound(options)) {
        return DYNSHAPE_MISUSE;
    }
    dynshape_status status = DYNSHAPE_OK;
    if (options->example) {
        status = check_inputs(spec, options->example, 0, rule_set_of(RULE_UNCHECKED_AXIS), findings,
                              NULL);
    }
    if (status != DYNSHAPE_OK) {
        return status;
    }
    dynshape_sampler *made = calloc(1, sizeof *made);
    status = made ? open_and_plan(made, spec, options, findings) : DYNSHAPE_NO_MEMORY;
    if (status == DYNSHAPE_OK) {
        *sampler = made;
    } else {
        dynshape_sampler_free(made);
    }
    return status;
}

void dynshape_sampler_free(dynshape_sampler *sampler) {
    if (sampler) {
        buffer_free(&sampler->text);
        arena_free(&sampler->arena);
        free(sampler);
    }
}

size_t dynshape_sampler_boundary_count(const dynshape_sampler *sampler) {
    return sampler->miss_count ? sampler->miss_count : sampler->boundary_count;
}

dynshape_status dynshape_sampler_next(dynshape_sampler *sampler, const char **json) {
    if (json) {
        *json = NULL;
    }
    if (!sampler || !json) {
        return DYNSHAPE_MISUSE;
    }
    buffer_truncate(&sampler->text, 0);
    choose_values(sampler);
    write_document(sampler);
    if (sampler->text.failed) {
        return DYNSHAPE_NO_MEMORY;
    }
    sampler->position++;
    *json = buffer_text(&sampler->text);
    return DYNSHAPE_OK;
}
