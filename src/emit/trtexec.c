/* --minShapes=a:1x3,b:scalar --optShapes=... --maxShapes=... */
#include "base/text.h"
#include "emit/emit.h"

static bool is_bare_word(const char *text) {
    while (*text && (is_word_byte(*text) || strchr(":,./-", *text))) {
        text++;
    }
    return !*text;
}

static void write_shell_word(struct buffer *out, const char *text) {
    if (is_bare_word(text)) {
        buffer_string(out, text);
    } else if (!strpbrk(text, "\"$`\\!")) {
        buffer_format(out, "\"%s\"", text);
    } else {
        buffer_char(out, '\'');
        for (; *text; text++) {
            if (*text == '\'') {
                buffer_string(out, "'\\'");
            }
            buffer_char(out, *text);
        }
        buffer_char(out, '\'');
    }
}

static const char *shapes_at(struct emitter *emitter, enum profile_point point) {
    struct buffer shapes = {0};
    for (size_t i = 0; i < emitter->input_count; i++) {
        const struct flat_input *input = &emitter->inputs[i];
        /* These quotes are trtexec's own, and must survive the shell. */
        const char *mark = strchr(input->name, ':') ? "'" : "";
        buffer_format(&shapes, "%s%s%s%s:%s", i ? "," : "", mark, input->name, mark,
                      input->shape->count ? "" : "scalar");
        write_profile_shape(&shapes, emitter, input, point);
    }
    return emitter_keep(emitter, &shapes);
}

static void doubt_flags(struct emitter *emitter) {
    struct reporter *reporter = &emitter->reporter;
    struct repeats starred = {0};
    bool is_dynamic = false;
    for (size_t i = 0; i < emitter->input_count; i++) {
        is_dynamic |= input_is_dynamic(&emitter->inputs[i]);
        if (strchr(emitter->inputs[i].name, '*')) {
            count_repeat(&starred, &emitter->inputs[i], 0);
        }
    }
    if (!is_dynamic) {
        report(reporter, RULE_DOUBTFUL_OUTPUT, at_key(at_node(reporter, emitter->spec->tree)),
               "the spec has no dynamic axis, and trtexec refuses shape flags for a static model");
        report_help(reporter, "run trtexec without them, unless they are to fix the sizes of a "
                              "dynamic model");
    }
    if (starred.count) {
        report(reporter, RULE_DOUBTFUL_OUTPUT, at_node(reporter, starred.input->leaf),
               "trtexec reads the \"*\" in the name %s as a wildcard%s",
               quote(starred.input->name).text, and_more(starred.count).text);
        report_help(reporter, "every input that matches and is not listed gets this shape");
    }
}

void emit_trtexec(struct emitter *emitter) {
    static const char *const flags[] = {"--minShapes=", " --optShapes=", " --maxShapes="};
    if (!select_profile_inputs(emitter, (const char *const[]){",", "'", NULL})) {
        return;
    }
    for (enum profile_point point = PROFILE_MIN; point < PROFILE_POINTS; point++) {
        buffer_string(&emitter->out, flags[point]);
        write_shell_word(&emitter->out, shapes_at(emitter, point));
    }
    buffer_char(&emitter->out, '\n');
    doubt_flags(emitter);
    report_losses(emitter, KEEPS_ONLY_RANGES);
}
