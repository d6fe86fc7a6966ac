/* The registry of operators, and rules for a team's own. */
#ifndef DYNSHAPE_OPS_H
#define DYNSHAPE_OPS_H

#include <dynshape/findings.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Declared rules. They never change once loaded, so threads may share them. Wherever a call takes
 * them, NULL means the built-in rules alone. */
typedef struct dynshape_ops dynshape_ops;

/* `text` is JSON as in ops.schema.json. `name` is the file name for findings, or NULL. */
DYNSHAPE_API dynshape_status dynshape_ops_load(const char *text, size_t length, const char *name,
                                               dynshape_findings *findings, dynshape_ops **ops);
DYNSHAPE_API void dynshape_ops_free(dynshape_ops *ops);

/* The name of each operator in turn, family by family, with the declared ones last; NULL past the
 * last. Unless it is NULL, `family` receives the family's title. Both are lent. */
DYNSHAPE_API const char *dynshape_op_name(const dynshape_ops *ops, size_t index,
                                          const char **family);

/* The library allocates it, and later releases may add fields. Each list ends in NULL. */
typedef struct dynshape_op {
    const char *name;          /* in full, as in "com.microsoft::QGemm" */
    const char *signature;     /* for people: "(X, W, B?) -> Y" */
    const char *const *inputs; /* other than the weights */
    const char *const *weights;
    const char *const *outputs;
    const char *const *quantized_forms;
    const char *bias; /* one of the inputs, or NULL */
    bool quantizable;
    bool simulated; /* quantization is simulated around its weight */
    bool quantized; /* it is itself a quantized form */
} dynshape_op;

/* `name` may also be a layer's, such as "Conv2D", or lack its domain if only one has such an
 * operator. DYNSHAPE_INVALID means that there is none, and a finding suggests one. */
DYNSHAPE_API dynshape_status dynshape_op_find(const dynshape_ops *ops, const char *name,
                                              dynshape_findings *findings, dynshape_op **op);
DYNSHAPE_API void dynshape_op_free(dynshape_op *op);

/* Start from {sizeof(dynshape_op_arguments)}; later releases may add fields. The lists end in NULL,
 * or are NULL. */
typedef struct dynshape_op_arguments {
    size_t size;
    const char *const *shapes;     /* such as "X=2x3x8", "X=n,3,2*h" and "X=scalar" */
    const char *const *attributes; /* such as "strides=[2, 2]"; or the values of an input */
    int64_t opset;                 /* 0 for the newest */
    size_t output_count;           /* 0 for those that the operator always gives */
} dynshape_op_arguments;

/* Test for DYNSHAPE_OP_ACCEPTS: nothing else is a plain yes. */
typedef enum dynshape_op_verdict {
    DYNSHAPE_OP_UNDECIDED = 0,
    DYNSHAPE_OP_ACCEPTS = 1,    /* whatever the names are */
    DYNSHAPE_OP_REFUSES = 2,    /* whatever the names are */
    DYNSHAPE_OP_CONDITIONAL = 3 /* it accepts them where both lists of conditions hold */
} dynshape_op_verdict;

/* The library allocates it, and later releases may add fields. Each list ends in NULL. */
typedef struct dynshape_op_result {
    dynshape_op_verdict verdict;
    const char *const *shapes;           /* JSON for each output, as in dynshape_model_output */
    const char *const *conditions;       /* Python; where one is false, the operator refuses */
    const char *const *undecided_unless; /* where one is false, the rule does not know */
    const char *const *unread;           /* attributes at which the rule did not look */
} dynshape_op_result;

/* Applies an operator's rule. Gives a result with DYNSHAPE_INVALID if the verdict is "refuses".
 * DYNSHAPE_INVALID with no result means an unknown operator or a faulty argument. */
DYNSHAPE_API dynshape_status dynshape_op_apply(const dynshape_ops *ops, const char *name,
                                               const dynshape_op_arguments *arguments,
                                               dynshape_findings *findings,
                                               dynshape_op_result **result);
DYNSHAPE_API void dynshape_op_result_free(dynshape_op_result *result);

#ifdef __cplusplus
}
#endif

#endif
