/* What the targets of dynshape_emit share. */
#ifndef EMIT_EMIT_H
#define EMIT_EMIT_H

#include "analysis/verify/pairing/pairing.h"
#include "spec/hint.h"
#include "spec/spec.h"

#include <dynshape/emit.h>

/* A tensor or a dynamic integer, for the targets that know no nesting. */
struct flat_input {
    const char *name;           /* NULL if nothing names it */
    const char *path;           /* its name but for --names, or NULL */
    bool has_odd_key;           /* whether torch.onnx would respell a nested path */
    const dynshape_node *leaf;  /* its slot in the spec, where findings go */
    const dynshape_node *shape; /* the leaf; `given`, if that only says null; NULL for an integer */
    const dynshape_node *given; /* its tensor in the example, or NULL */

    /* With a model, `shape` is a copy that has the model's fixed sizes. It is NULL too for a
     * sequence, and for a tensor whose rank nothing gives. */
    const struct argument *argument; /* or NULL without a model */
    bool is_integer;
    bool is_stated; /* the axes of the leaf are those of this tensor */
};

/* One fault that is seen in many places, and reported at the first. */
struct repeats {
    const struct flat_input *input;
    size_t axis;
    size_t count;
};

/* Where a root's tuning size comes from, in order of rank. */
enum opt_source { OPT_OPTION, OPT_SPEC, OPT_EXAMPLE, OPT_MIDDLE };

/* How a target takes the inputs. */
enum input_form {
    AS_TREE,
    AS_LIST,
    AS_TRACED_LIST /* the opt shapes are traced, which would fix an axis of size 0 or 1 */
};

struct emitter {
    const dynshape_spec *spec;
    const dynshape_emit_options *options;
    const char *tool; /* the target, as messages name it */
    enum input_form form;
    struct reporter reporter;
    struct arena arena;
    struct buffer out;
    int64_t *opt_values; /* for each root; a point that the spec takes, if there is no error */
    enum opt_source *opt_sources;
    const int64_t **opt_shapes; /* by slot: the sizes that an option gives, or NULL */
    bool has_names;             /* name_inputs has succeeded */
    struct flat_input *inputs;
    size_t input_count;
    const dynshape_node *unseen; /* the first null or list of nulls that no example explains */
    size_t unseen_count;
    dynshape_model *model; /* or NULL */
    struct input_pairing pairing;
    const struct dim *batch; /* a root whose max and ties the target keeps, or NULL */
};

/* The targets. Each appends to `out`, which is dropped if there is an error. One that takes a list
 * runs only once `inputs` have their names. */
void emit_torch(struct emitter *emitter);
void emit_python(struct emitter *emitter);
void emit_trtexec(struct emitter *emitter);
void emit_onnxruntime(struct emitter *emitter);
void emit_openvino(struct emitter *emitter);
void emit_dynamic_axes(struct emitter *emitter);
void emit_triton(struct emitter *emitter);
void emit_torch_tensorrt(struct emitter *emitter);

/* Moves `text` to the arena, and frees it. Gives "" if memory runs out. */
const char *emitter_keep(struct emitter *emitter, struct buffer *text);

static inline bool axis_is_dynamic(const dynshape_axis *axis) {
    return axis->kind == DYNSHAPE_AXIS_EXPRESSION || axis_is_open_hint(axis);
}

static inline int64_t middle_of(int64_t min, int64_t max) {
    return min + (max - min) / 2;
}

static inline void count_repeat(struct repeats *repeats, const struct flat_input *input,
                                size_t axis) {
    if (!repeats->count++) {
        repeats->input = input;
        repeats->axis = axis;
    }
}

/* Ends a message on the first of `count`: " (and 3 more like it)", or nothing. */
struct quoted and_more(size_t count);

/* The path of its tensor for messages, or the model's name for it. */
struct quoted input_path(const struct flat_input *input);
struct quoted input_axis_path(const struct flat_input *input, size_t axis);

/* The axis in the spec, or the null that stands for its tensor. */
struct place at_input_axis(struct reporter *reporter, const struct flat_input *input, size_t axis);

/* model.c */

/* Fills in `model` and `pairing`. Call close_model whatever this returns. */
dynshape_status open_and_pair(struct emitter *emitter, dynshape_findings *findings);
void close_model(struct emitter *emitter);

/* model_inputs.c */

/* Replaces `inputs` with the model's, in its order. Returns false having reported why not. */
bool take_model_inputs(struct emitter *emitter);

/* opt.c */

/* Fills in `opt_values` from the spec and the example, and returns the verdict on the example. */
dynshape_status default_opt_values(struct emitter *emitter, dynshape_findings *findings);

/* Applies the options to them, and then the constraints. It follows name_inputs, if that is run. */
void settle_opt_values(struct emitter *emitter);

/* opt_options.c */

/* Fills in `opt_shapes`, and gives the source OPT_OPTION to each root that an option sets. */
void apply_opt_options(struct emitter *emitter);

/* opt_shapes.c */

/* An option's shape, and the tensor of the spec that it is for. */
struct tuned_input {
    dynshape_opt_shape shape;
    const dynshape_node *leaf;
    const struct flat_input *input; /* or NULL */
};

/* Reports each size that the spec refuses, and sets the roots from the others. */
void solve_opt_shapes(struct emitter *emitter, const struct tuned_input *tuned, size_t count);

/* inputs.c */

/* Fills in `inputs`, each with its path. Returns false having reported why not. */
bool flatten_inputs(struct emitter *emitter);

/* input_names.c */

/* flatten_inputs; then gives each tensor a name of its own, and each integer if it can. */
bool name_inputs(struct emitter *emitter);

/* Reports each name that has a control character or one of `forbidden`, which ends in NULL. */
void check_characters(struct emitter *emitter, const char *const *forbidden);

/* sizes.c */

/* Whether it is a tensor with a dynamic axis. */
bool input_is_dynamic(const struct flat_input *input);

/* Whether it is a tensor, and the spec or the example gives the sizes of each axis. */
bool input_is_sized(const struct flat_input *input);

/* Reports a dynamic tensor that is not sized, and a list in which none is. With `needs_all`, a
 * tensor is dynamic too if only the model says so, and a traced list needs the static ones. */
void require_sizes(struct emitter *emitter, bool needs_all);

/* The axis that gives the sizes: that of the spec or, for a static one, of the example. */
const dynshape_axis *input_axis(const struct flat_input *input, size_t axis);

/* profile.c */

enum profile_point { PROFILE_MIN, PROFILE_OPT, PROFILE_MAX, PROFILE_POINTS };

/* Leaves the sized inputs in `inputs`, and reports what a profile cannot hold. Returns whether
 * there has been no error at all. With no `forbidden`, a name may hold anything. */
bool select_profile_inputs(struct emitter *emitter, const char *const *forbidden);

int64_t profile_size(const struct emitter *emitter, const struct flat_input *input, size_t index,
                     enum profile_point point);

/* Appends "1x3x224". */
void write_profile_shape(struct buffer *out, const struct emitter *emitter,
                         const struct flat_input *input, enum profile_point point);

/* losses.c */

enum loss {
    LOSES_SUMS = 1,
    LOSES_MULTIPLES = 2,
    LOSES_EQUALITIES = 4, /* between any two axes of a root */
    LOSES_RELATIONS = 8,  /* only between those that are spelt differently */
    LOSES_RANGES = 16,
    LOSES_HINT_BOUNDS = 32,
    LOSES_INTEGERS = 64,
    LOSES_OPT = 128,
    KEEPS_FIRST_AXES = 256, /* an exception to LOSES_HINT_BOUNDS */
    KEEPS_ONLY_RANGES = LOSES_SUMS | LOSES_MULTIPLES | LOSES_EQUALITIES | LOSES_INTEGERS
};

#define CHECK_HELP "run `dynshape check` on requests to keep enforcing it"

/* Warns that the target, which needs every input listed, may lack one. */
void report_unseen(struct emitter *emitter, const char *tool);

/* Warns once of each constraint of these kinds, and of the spec's values and constraints, which no
 * target keeps. It says nothing after an error. */
void report_losses(struct emitter *emitter, unsigned losses);

/* python.c */

void write_python_string(struct buffer *out, const char *text);

/* torch.c */

/* For each root, its max; or, if it has none, the greatest at which its derived dims fit. NULL if
 * memory runs out. */
int64_t *finite_maxes(struct emitter *emitter);

/* dim_names.c */

/* A name for each root: its own if `is_usable`, or else a like one that is, and that no other root
 * has. `is_usable` accepts all but a few names of the form "word_2". NULL if memory runs out. */
const char **choose_dim_names(struct emitter *emitter, bool (*is_usable)(const char *name));

bool is_torch_name(const char *name);

/* form_write, with these names for the roots. */
void write_renamed_form(struct buffer *out, const struct affine *form, const char *const *names);

#endif
