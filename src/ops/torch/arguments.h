/* How a rule for one of PyTorch's operators reads its arguments: by their names in its schema. One
 * that is None counts as left out. A rule gives up on one that it cannot read. */
#ifndef OPS_TORCH_ARGUMENTS_H
#define OPS_TORCH_ARGUMENTS_H

#include "ops/rule.h"

/* Among an operator's flags: its results may share memory with its first input. */
enum { OP_GIVES_VIEW = 1 << 8 };

#define ATEN(name, inputs, rule, variant)                                                          \
    { "aten::" name, inputs, "result", rule, 0, variant }
#define ATEN_VIEW(name, inputs, rule, variant)                                                     \
    { "aten::" name, inputs, "result", rule, OP_GIVES_VIEW, variant }

struct tensors {
    const struct tensor *const *items; /* NULL is None */
    size_t count;
};

/* NULL if it is left out. */
const struct attribute *schema_argument(const struct step *step, const char *name);

/* NULL unless it is a tensor. */
const struct tensor *optional_tensor(const struct step *step, const char *name);
const struct tensor *tensor_argument(struct step *step, const char *name);
struct tensors tensors_argument(struct step *step, const char *name);

/* An integer or a real; NULL if the argument is, or is no number that can be followed. */
const struct expr *number_in(struct step *step, const struct attribute *argument);

/* Integers, which may be symbolic. A list that is left out is empty, and one integer is a list. */
const struct expr *size_argument(struct step *step, const char *name);
const struct expr *size_argument_or(struct step *step, const char *name, int64_t fallback);
struct exprs sizes_argument(struct step *step, const char *name);

/* Integers and booleans that must be constants. */
int64_t setting(struct step *step, const char *name, int64_t fallback);
struct integers settings(struct step *step, const char *name);

/* One of `rank` axes. As in PyTorch, a scalar takes the axes 0 and -1. */
size_t dim_argument(struct step *step, const char *name, int64_t fallback, size_t rank);

/* The type that the file stores for an output, or else that of the first input. */
enum element_type result_type(const struct step *step, size_t index);

/* As in aten::add_, which writes to its first input. */
bool is_in_place(const struct node *node);

#endif
