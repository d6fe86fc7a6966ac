/* Whether a server may join requests along the first axis, and cut the outputs apart there. */
#include "emit/serving.h"

#include <inttypes.h>

struct batch {
    const struct flat_input *first;
    const struct dim *root; /* NULL for a hint */
    struct interval sizes;  /* that every input takes */
};

static bool names_root(const dynshape_axis *axis, const struct dim *root) {
    for (size_t i = 0; root && axis_has_form(axis) && i < axis->form.count; i++) {
        if (axis->form.terms[i].dim == root->self.dim) {
            return true;
        }
    }
    return false;
}

/* Where the spec leaves the axis to the model, the model must give both one name. */
static bool input_leads(const struct batch *batch, const struct flat_input *input) {
    if (!input->shape || !input->shape->count) {
        return false;
    }
    const dynshape_axis *axis = input->shape->axes;
    if (axis_has_form(axis)) {
        return affine_is_root(&axis->form) && names_root(axis, batch->root);
    }
    const struct expr *declared = declared_first_size(input);
    return input == batch->first || (axis->kind != DYNSHAPE_AXIS_STATIC && declared &&
                                     declared == declared_first_size(batch->first));
}

static bool input_repeats_batch(const struct batch *batch, const struct flat_input *input) {
    const struct value *value = input->argument->value;
    for (size_t i = 1; i < input->shape->count; i++) {
        if (names_root(&input->shape->axes[i], batch->root) ||
            (i < value->rank &&
             size_depends_on(value->axes[i].size, declared_first_size(batch->first)))) {
            return true;
        }
    }
    return false;
}

static int64_t refuse(struct emitter *emitter, const struct batch *batch, const char *what,
                      const char *name, const char *why) {
    struct reporter *reporter = &emitter->reporter;
    report(reporter, RULE_LOSSY_CONVERSION, at_input_axis(reporter, batch->first, 0),
           "%s cannot batch along %s, since the %s %s %s", emitter->tool,
           input_axis_path(batch->first, 0).text, what, quote(name).text, why);
    report_help(reporter, "max_batch_size is 0, so each request runs by itself with all its axes");
    return 0;
}

/* The input that says most of the first axis: the first with a dim there, or else with a hint. */
static struct batch find_batch(const struct emitter *emitter) {
    struct batch batch = {0};
    for (size_t i = 0; !batch.root && i < emitter->input_count; i++) {
        const struct flat_input *input = &emitter->inputs[i];
        const dynshape_axis *axis = input->shape && input->shape->count ? input->shape->axes : NULL;
        if (axis && axis_has_form(axis) && affine_is_root(&axis->form)) {
            batch = (struct batch){input, &emitter->spec->dims[axis->form.terms->dim],
                                   axis_sizes(emitter->spec, axis)};
        } else if (axis && axis_is_open_hint(axis) && !batch.first) {
            batch = (struct batch){input, NULL, axis->bounds};
        }
    }
    return batch;
}

static int64_t check_inputs_lead(struct emitter *emitter, struct batch *batch) {
    for (size_t i = 0; i < emitter->input_count; i++) {
        const struct flat_input *input = &emitter->inputs[i];
        const char *why = !input_leads(batch, input)          ? "does not begin with that size"
                          : input_repeats_batch(batch, input) ? "has that size on a later axis too"
                          : expr_is_integer(declared_first_size(input), NULL)
                              ? "has a fixed first axis in the model"
                          : is_defaulted(emitter, input) ? "is optional"
                                                         : NULL;
        if (why) {
            return refuse(emitter, batch, "input", input->name, why);
        }
        batch->sizes =
            interval_intersect(batch->sizes, axis_sizes(emitter->spec, input->shape->axes));
    }
    if (batch->sizes.high > INT32_MAX) {
        return refuse(emitter, batch, "input", batch->first->name,
                      "has no max there that fits 32 bits");
    }
    return interval_is_empty(batch->sizes) ? 0 : batch->sizes.high;
}

int64_t choose_batch_size(struct emitter *emitter, struct served_outputs outputs) {
    struct reporter *reporter = &emitter->reporter;
    struct batch batch = find_batch(emitter);
    if (!batch.first || !check_inputs_lead(emitter, &batch)) {
        return 0;
    }
    for (size_t i = 0; i < outputs.count; i++) {
        const struct served_output *output = &outputs.items[i];
        const char *why = !output->leads                 ? "is not known to begin with that size"
                          : output->repeats_batch        ? "has that size on a later axis too"
                          : output->sizes[0] != ANY_SIZE ? "has a fixed first axis in the model"
                                                         : NULL;
        if (why) {
            return refuse(emitter, &batch, "output", output->name, why);
        }
    }
    if (batch.sizes.low > 1) {
        report(reporter, RULE_LOSSY_CONVERSION, at_input_axis(reporter, batch.first, 0),
               "%s drops the minimum %" PRId64 " of %s, and takes batches from 1", emitter->tool,
               batch.sizes.low, input_axis_path(batch.first, 0).text);
        report_help(reporter, CHECK_HELP);
    }
    emitter->batch = batch.root;
    return batch.sizes.high;
}
