/* An optional is what it holds, or else TENSOR_ABSENT. */
#include "ops/subgraph.h"

static void optional(struct step *step) {
    const struct tensor *content = optional_input(step, 0);
    pass_through(step, 0, content ? content : made(step, new_tensor(step->run, TENSOR_ABSENT)));
}

static bool is_present(struct step *step) {
    const struct tensor *x = optional_input(step, 0);
    if (x && x->kind == TENSOR_UNKNOWN) {
        give_up(step, "reads {}, which may or may not hold something", name_of(x));
    }
    return x && x->kind != TENSOR_ABSENT;
}

static void get_element(struct step *step) {
    require_that(step, is_present(step), "reads {}, which holds nothing", name_of(input(step, 0)));
    pass_through(step, 0, input(step, 0));
}

static void has_element(struct step *step) {
    const struct tensor *x = optional_input(step, 0);
    const struct expr *answer = x && x->kind == TENSOR_UNKNOWN
                                    ? fresh_symbol(step->run, ROLE_OPAQUE, (struct interval){0, 1})
                                    : number(step, is_present(step));
    pass_through(step, 0, scalar_tensor(step, ELEMENT_BOOL, answer));
}

static const struct op ops[] = {
    {"Optional", "input?", "output", optional, OP_TAKES_ANY_KIND, 0},
    {"OptionalGetElement", "input", "output", get_element, OP_TAKES_ANY_KIND, 0},
    {"OptionalHasElement", "input?", "output", has_element, OP_TAKES_ANY_KIND, 0},
};

const struct op_family onnx_optional_ops = OP_FAMILY("Optionals", ops);
