#include "base/options.h"
#include "draw/build.h"
#include "draw/forms.h"

#include <dynshape/draw.h>

/* In the order of dynshape_drawing_form. */
static void (*const forms[])(struct buffer *out, struct view *view) = {draw_table, draw_json,
                                                                       draw_dot, draw_tensorboard};

struct drawing {
    dynshape_drawing_form form;
    bool shows_all;
    bool is_drawn;
    struct buffer out;
};

static void draw(void *context, struct verification *verification, const dynshape_proof *proof) {
    struct drawing *drawing = context;
    struct run *run = &verification->run;
    struct view view = {.proof = proof, .shows_all = drawing->shows_all};
    if (unfold_layers(&view, run->model)) {
        place_in_modules(&view);
        take_shapes(&view, verification);
        classify_layers(&view, &run->ops);
        drawing->is_drawn = !view.arena.failed;
    } else if (!view.arena.failed) {
        report(
            run->reporter, RULE_LIMIT_EXCEEDED, at_origin(0),
            "with each call of a function written out, the model is too large or too deep to draw");
    }
    if (drawing->is_drawn) {
        forms[drawing->form](&drawing->out, &view);
    }
    run->arena.failed |= view.arena.failed || drawing->out.failed;
    arena_free(&view.arena);
}

dynshape_status dynshape_draw(dynshape_model *model, const dynshape_spec *spec,
                              dynshape_drawing_form form, const dynshape_draw_options *options,
                              dynshape_findings *findings, char **bytes, size_t *length) {
    dynshape_draw_options copy;
    options = read_options(options, END_OF_FIELD(dynshape_draw_options, shows_all, bool), &copy,
                           sizeof copy);
    if (bytes) {
        *bytes = NULL;
    }
    if (length) {
        *length = 0;
    }
    if (!options || !bytes || (size_t)form >= COUNT_OF(forms)) {
        return DYNSHAPE_MISUSE;
    }
    struct drawing drawing = {.form = form, .shows_all = options->shows_all};
    dynshape_proof *proof = NULL;
    dynshape_status status = verify_and_inspect(model, spec, options->verify, findings,
                                                (struct inspector){draw, &drawing}, &proof);
    if (proof && drawing.is_drawn) {
        const size_t written = drawing.out.length;
        status = buffer_release(&drawing.out, bytes);
        if (length && status == DYNSHAPE_OK) {
            *length = written;
        }
    }
    dynshape_proof_free(proof);
    buffer_free(&drawing.out);
    return status;
}
