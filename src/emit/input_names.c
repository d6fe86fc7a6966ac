/* Gives the flat inputs the names that the model has for them. */
#include "base/text.h"
#include "base/utf8.h"
#include "emit/emit.h"

static size_t count_tensors(const struct emitter *emitter) {
    size_t tensors = 0;
    for (size_t i = 0; i < emitter->input_count; i++) {
        tensors += emitter->inputs[i].shape != NULL;
    }
    return tensors;
}

/* --names may cover the dynamic integers too, or none of them. */
static bool assign_names(struct emitter *emitter) {
    struct reporter *reporter = &emitter->reporter;
    const size_t count = emitter->options->name_count;
    const size_t tensors = count_tensors(emitter);
    if (count && count != tensors && count != emitter->input_count) {
        report(reporter, RULE_BAD_OPTION, at_key(at_node(reporter, emitter->spec->tree)),
               "--names gives %zu name%s for %zu tensor%s", count, plural(count), tensors,
               plural(tensors));
        report_help(reporter, "name each tensor in order, static ones too; a null counts only "
                              "where --inputs shows a tensor");
        return false;
    }
    size_t next = 0;
    for (size_t i = 0; i < emitter->input_count; i++) {
        struct flat_input *input = &emitter->inputs[i];
        const bool is_given = count && (input->shape || count == emitter->input_count);
        input->name = is_given ? emitter->options->names[next++] : input->path;
    }
    return true;
}

static void check_names(struct emitter *emitter) {
    struct reporter *reporter = &emitter->reporter;
    const enum rule rule = emitter->options->name_count ? RULE_BAD_OPTION : RULE_CANNOT_EMIT;
    struct map seen = {0};
    for (size_t i = 0; i < emitter->input_count; i++) {
        const struct flat_input *input = &emitter->inputs[i];
        if (!input->name && !input->shape) {
            continue;
        }
        if (!input->name) {
            const size_t tensors = count_tensors(emitter);
            report(reporter, rule, at_node(reporter, input->leaf),
                   "%s needs a name for each input, and the spec lists them by position",
                   emitter->tool);
            report_help(reporter,
                        "add --names with %zu name%s, or --inputs FILE with an object of arguments",
                        tensors, plural(tensors));
            return;
        }
        const struct flat_input *earlier = map_add(&seen, &emitter->arena, input->name, input);
        if (earlier) {
            report(reporter, rule, at_node(reporter, input->leaf), "%s and %s are both named %s",
                   input_path(earlier).text, input_path(input).text, quote(input->name).text);
            report_help(reporter, "give each input a name of its own with --names");
        } else if (!*input->name || !utf8_is_valid_name(input->name)) {
            report(reporter, rule, at_node(reporter, input->leaf), "the name of %s is %s",
                   input_path(input).text, *input->name ? "not UTF-8" : "empty");
            report_help(reporter, "give it the name that the model has for it with --names");
        }
    }
}

static void doubt_order(struct emitter *emitter) {
    struct reporter *reporter = &emitter->reporter;
    struct map paths = {0};
    struct repeats moved = {0};
    for (size_t i = 0; i < emitter->input_count; i++) {
        if (emitter->inputs[i].path) {
            map_add(&paths, &emitter->arena, emitter->inputs[i].path, &emitter->inputs[i]);
        }
    }
    for (size_t i = 0; i < emitter->input_count; i++) {
        const struct flat_input *input = &emitter->inputs[i];
        if (input->path && !equals(input->name, input->path) && map_get(&paths, input->name)) {
            count_repeat(&moved, input, 0);
        }
    }
    if (moved.count) {
        report(reporter, RULE_DOUBTFUL_OUTPUT, at_node(reporter, moved.input->leaf),
               "--names renames %s to %s, the name of another input%s",
               quote(moved.input->path).text, quote(moved.input->name).text,
               and_more(moved.count).text);
        report_help(reporter, "--names goes by position: list the names in the spec's order");
    }
}

static void doubt_spelling(struct emitter *emitter) {
    struct reporter *reporter = &emitter->reporter;
    struct repeats odd = {0};
    for (size_t i = 0; i < emitter->input_count; i++) {
        if (emitter->inputs[i].has_odd_key) {
            count_repeat(&odd, &emitter->inputs[i], 0);
        }
    }
    if (odd.count) {
        report(reporter, RULE_DOUBTFUL_OUTPUT, at_node(reporter, odd.input->leaf),
               "torch.onnx would not spell the name %s with its capitals or signs%s",
               quote(odd.input->name).text, and_more(odd.count).text);
        report_help(reporter, "add --model FILE, or --names with the names that the model has");
    }
}

bool name_inputs(struct emitter *emitter) {
    const size_t earlier_errors = emitter->reporter.errors;
    if (emitter->model) {
        return flatten_inputs(emitter) && take_model_inputs(emitter);
    }
    if (!flatten_inputs(emitter) || !assign_names(emitter)) {
        return false;
    }
    check_names(emitter);
    if (emitter->reporter.errors > earlier_errors) {
        return false;
    }
    if (emitter->options->name_count) {
        doubt_order(emitter);
    } else {
        doubt_spelling(emitter);
    }
    return !emitter->arena.failed;
}

/* The first part of `name` that is unprintable or forbidden, quoted; or "". */
static struct quoted bad_part(const char *name, const char *const *forbidden) {
    for (const char *end = name + strlen(name); name < end;) {
        const struct code_point point = utf8_decode_name(name, (size_t)(end - name));
        if (code_point_is_unprintable(point.value)) {
            return quote_span(name, point.length);
        }
        for (const char *const *part = forbidden; *part; part++) {
            if (starts_with(name, *part)) {
                return quote(*part);
            }
        }
        name += point.length;
    }
    return (struct quoted){""};
}

void check_characters(struct emitter *emitter, const char *const *forbidden) {
    struct reporter *reporter = &emitter->reporter;
    struct repeats bad = {0};
    for (size_t i = 0; i < emitter->input_count; i++) {
        const struct flat_input *input = &emitter->inputs[i];
        if (input->name && *bad_part(input->name, forbidden).text) {
            count_repeat(&bad, input, 0);
        }
    }
    if (bad.count) {
        report(reporter, RULE_CANNOT_EMIT, at_node(reporter, bad.input->leaf),
               "%s cannot take the name %s, which holds %s%s", emitter->tool,
               quote(bad.input->name).text, bad_part(bad.input->name, forbidden).text,
               and_more(bad.count).text);
        report_help(reporter, "rename the model's input, and add --names with the new names");
    }
}
