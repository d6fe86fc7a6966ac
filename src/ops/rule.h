/* What a shape rule is written with. A rule reads like its operator's definition: it takes inputs
 * and attributes, states conditions, and gives outputs. It checks no results, because whatever
 * cannot go on leaves the rule at once: a condition that is always false, a faulty attribute, a
 * lack of memory. So a rule holds nothing but the run's memory, and past `require_rank` it may
 * index.
 *
 * A rule must be exact. Where its conditions hold the runtime runs and gives these shapes, and
 * where one does not it fails. Where that is not known, the rule says so with `trust_only` or
 * `give_up`. */
#ifndef OPS_RULE_H
#define OPS_RULE_H

#include "base/compiler.h"
#include "ops/elements.h"

enum op_flags {
    OP_TAKES_ANY_KIND = 1, /* else the rule is reached only if every input is TENSOR_SHAPED */
    OP_IS_DECLARED = 2     /* it is a struct declared_op */
};

/* `inputs` and `outputs` are the standard's names, parted by spaces. A name may begin with "@" for
 * a weight, and end in "?" if it may be left out or in "..." if it repeats. */
struct op {
    const char *name;
    const char *inputs;
    const char *outputs;
    void (*rule)(struct step *step);
    unsigned flags;
    int variant; /* tells apart the operators that share a rule */
};

struct op_family {
    const char *title;
    const struct op *ops;
    size_t count;
};

#define OP_FAMILY(title, ops)                                                                      \
    { title, ops, COUNT_OF(ops) }

/* conditions.c */

/* The model fails at this layer wherever the condition is false. */
#define require(step, condition, ...)                                                              \
    state_condition(step, REQUIREMENT_EXACT, RULE_LAYER_FAILS, condition, WORDING(__VA_ARGS__))

/* The same for a truth that C can work out, such as a rank. */
#define require_that(step, truth, ...) ((truth) ? (void)0 : refuse(step, __VA_ARGS__))
#define refuse(step, ...) stop_failing(step, WORDING(__VA_ARGS__))

/* The rule is right only where the condition holds; elsewhere the verdict is undecided. */
#define trust_only(step, condition, ...)                                                           \
    state_condition(step, REQUIREMENT_SUFFICIENT, RULE_UNDECIDED_LAYER, condition,                 \
                    WORDING(__VA_ARGS__))
#define give_up(step, ...) stop_undecided(step, WORDING(__VA_ARGS__))

#define HAS_NO_RULE "is an operator for which there is no rule"

/* The standard asks for the condition, and the runtime goes on without it. */
#define warn_unless(step, condition, ...)                                                          \
    state_condition(step, REQUIREMENT_ADVISORY, RULE_LENIENT_RUNTIME, condition,                   \
                    WORDING(__VA_ARGS__))

void state_condition(struct step *step, enum requirement_kind kind, enum rule rule,
                     const struct expr *condition, struct wording wording);
_Noreturn void stop_failing(struct step *step, struct wording wording);
_Noreturn void stop_undecided(struct step *step, struct wording wording);

/* For a layer whose subgraph always fails, which has been recorded there. */
_Noreturn void stop_unreached(struct step *step);

/* Reports bad-model: the node is faulty whatever the shapes. `format` goes on from its name. */
PRINTF_LIKE(2, 3) _Noreturn void stop_damaged(struct step *step, const char *format, ...);

/* The tensor, unless it is NULL for want of memory. */
static inline const struct tensor *made(struct step *step, const struct tensor *tensor) {
    if (!tensor) {
        give_up(step, "ran out of memory");
    }
    return tensor;
}

/* Zeroed room in the run's memory. */
void *step_array(struct step *step, size_t count, size_t item_size);
#define STEP_ARRAY(step, type, count) ((type *)step_array(step, count, sizeof(type)))

/* Whether a short effort shows the condition to hold wherever this layer runs. False says nothing:
 * use it only to choose the plainer of two right answers. */
bool always(struct step *step, const struct expr *condition);

/* The condition's truth, for a rank or a count that depends on it. If it can go either way, the
 * model is run once more for the other side. Prefer expr_choice, which costs nothing. */
bool split_on(struct step *step, const struct expr *condition);

/* arguments.c */

static inline const struct expr *number(struct step *step, int64_t value) {
    return expr_integer(&step->run->algebra, value);
}

const struct tensor *input(struct step *step, size_t index);

static inline const struct tensor *optional_input(const struct step *step, size_t index) {
    return index < step->input_count ? step->inputs[index] : NULL;
}

struct integers {
    const int64_t *items;
    size_t count;
};

struct exprs {
    const struct expr *const *items;
    size_t count;
};

/* NULL if the node has none of that name. With a kind, any other kind is bad-model. */
const struct attribute *any_attribute(const struct step *step, const char *name);
const struct attribute *find_attribute(struct step *step, const char *name,
                                       enum attribute_kind kind);
const struct attribute *required_attribute(struct step *step, const char *name,
                                           enum attribute_kind kind);

int64_t integer_attribute(struct step *step, const char *name, int64_t fallback);
int64_t required_integer(struct step *step, const char *name);
double real_attribute(struct step *step, const char *name, double fallback);
const char *text_attribute(struct step *step, const char *name, const char *fallback);
struct integers integers_attribute(struct step *step, const char *name); /* empty if missing */

/* The index of the attribute's text among `choices`, which are parted by spaces; 0 if it is
 * missing. */
size_t choice_attribute(struct step *step, const char *name, const char *choices);

/* The elements of a tensor, none of them NULL. These give up if its length is not a constant, and
 * the second if an element is not. */
struct exprs elements_of(struct step *step, const struct tensor *tensor);
struct integers constants_of(struct step *step, const struct tensor *tensor);

/* Requires exactly one element. */
const struct expr *only_element(struct step *step, const struct tensor *tensor);

/* What older operator sets give as the attribute `name`, and newer ones as an input. `items` is
 * NULL if neither is there. */
struct exprs listed_argument(struct step *step, size_t index, const char *name);
struct integers constant_argument(struct step *step, size_t index, const char *name);

/* An axis that may count from the end, which is required to be one of `rank`. */
size_t axis_in(struct step *step, int64_t axis, size_t rank);

/* The same for many, as bits. */
uint64_t axes_in(struct step *step, struct integers axes, size_t rank);

/* shapes.c */

struct shape shape_of(const struct tensor *tensor);
void append_size(struct step *step, struct shape *shape, const struct expr *size);

/* The axes from `start` up to `end`. */
void append_sizes(struct step *step, struct shape *shape, const struct tensor *tensor, size_t start,
                  size_t end);
const struct expr *size_product(const struct tensor *tensor, size_t start, size_t end);
const struct expr *is_empty(const struct tensor *tensor);

#define SHAPE(...)                                                                                 \
    (&(struct shape){sizeof((const struct expr *[]){__VA_ARGS__}) / sizeof(const struct expr *),   \
                     {__VA_ARGS__}})
#define SCALAR_SHAPE (&(struct shape){0})

/* A size that depends on the values in a tensor. `most` is NULL for no bound. */
const struct expr *data_dependent_size(struct step *step, int64_t least, const struct expr *most);

/* Gives an output, whether or not the node takes it, and requires that no size is negative. Its
 * elements are unknown, and depend on values if those of any input do. */
struct tensor *set_output(struct step *step, size_t index, enum element_type type,
                          const struct shape *shape);
struct tensor *set_output_like(struct step *step, size_t index, const struct tensor *like);

/* The output is this very tensor, of any kind, with its elements. */
struct tensor *pass_through(struct step *step, size_t index, const struct tensor *tensor);

static inline void define_elements(struct tensor *tensor, element_rule *rule, const void *context) {
    tensor->element = rule;
    tensor->context = context;
}

/* In an element rule: an input of the layer that made the tensor. */
static inline const struct tensor *source_of(const struct tensor *tensor, size_t index) {
    return optional_input(tensor->producer, index);
}

/* Its name in the model, for a message. */
static inline struct detail name_of(const struct tensor *tensor) {
    return model_text(tensor->value ? tensor->value->name : "");
}

void require_rank(struct step *step, const struct tensor *tensor, size_t least, size_t most);
void require_same_size(struct step *step, struct tensor_axis a, struct tensor_axis b);

/* A size of NULL may be anything. */
void require_shape(struct step *step, const struct tensor *tensor, const struct shape *shape);

/* As NumPy does, over all but the last `ignored` axes of each. `tensors` may hold NULLs. */
struct shape broadcast(struct step *step, const struct tensor *const *tensors, size_t count,
                       size_t ignored);

/* What two sizes broadcast to, and whether they do. */
const struct expr *broadcast_size(struct step *step, const struct expr *a, const struct expr *b);
const struct expr *can_broadcast(const struct expr *a, const struct expr *b);

/* Requires each index to be below the axis's size, and at least 0 or, if `may_wrap`, minus that
 * size. `last` is as for extreme_element. Indices that come from values are taken to be valid if
 * any can be. Nothing is asked where `is_read` is false. */
void require_indices(struct step *step, const struct tensor *indices, const struct expr *last,
                     struct tensor_axis axis, bool may_wrap, const struct expr *is_read);

#endif
