/* --minShapes=a:1x3,b:scalar --optShapes=... --maxShapes=... */
#include "base/text.h"
#include "interop/emit.h"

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

void emit_trtexec(struct emitter *emitter) {
    static const char *const flags[] = {"--minShapes=", " --optShapes=", " --maxShapes="};
    if (!select_profile_inputs(emitter, ",'")) {
        return;
    }
    for (enum profile_point point = PROFILE_MIN; point < PROFILE_POINTS; point++) {
        buffer_string(&emitter->out, flags[point]);
        write_shell_word(&emitter->out, shapes_at(emitter, point));
    }
    buffer_char(&emitter->out, '\n');
    report_losses(emitter, KEEPS_ONLY_RANGES);
}
