/* Exported programs written by hand. The pieces are JSON with ' in place of ", and ` in place of '.
 */
#ifndef SUPPORT_TINY_PROGRAMS_H
#define SUPPORT_TINY_PROGRAMS_H

#include "base/buffer.h"

#include <dynshape/verify.h>
#include <stdint.h>

/* Trees of arguments or outputs, which lie within a string. A context is within one more. */
#define TREE(type, context, children)                                                              \
    "{\\'type\\': " type ", \\'context\\': " context ", \\'children_spec\\': [" children "]}"
#define LEAF TREE("null", "null", "")
#define TUPLE(children) TREE("\\'builtins.tuple\\'", "\\'null\\'", children)
#define KEY(name) "\\\\\\'" name "\\\\\\'"
#define DICT(keys, children) TREE("\\'builtins.dict\\'", "\\'[" keys "]\\'", children)

/* Sizes, and the entries of a graph's tables. */
#define SYMBOL(name) "Symbol(`" name "`, positive=True, integer=True)"
#define SREPR(text) "{'as_expr': {'expr_str': '" text "'}}"
#define FIXED(size) "{'as_int': " #size "}"
#define SHAPED(name, sizes) "'" name "': {'dtype': 7, 'sizes': [" sizes "]}"

/* Arguments, and what holds them. */
#define TENSOR(name) "{'as_tensor': {'name': '" name "'}}"
#define NUMBER(sort, name) "{'as_sym_" sort "': {'as_name': '" name "'}}"
#define NAMED(name, argument) "{'name': '" name "', 'arg': " argument "}"
#define USER_INPUT(argument) "{'user_input': {'arg': " argument "}}"
#define USER_OUTPUT(argument) "{'user_output': {'arg': " argument "}}"
#define NODE(target, inputs, outputs)                                                              \
    "{'target': '" target "', 'inputs': [" inputs "], 'outputs': [" outputs "]}"

/* Most are the items of a list or an object. With none given, the program returns its one input x,
 * of the sizes 2*s0 and s1, with s0 in 3..4 and s1 in 3..9. */
struct tiny_program {
    const char *names;      /* of the arguments */
    const char *positional; /* their trees */
    const char *inputs;     /* "input_specs" */
    const char *outputs;    /* "output_specs" */
    const char *returned;   /* the tree of the outputs */
    const char *nodes;
    const char *tensors; /* besides x */
    const char *integers;
    const char *booleans;
    const char *ranges;
    const char *guards;    /* if NULL, it has no "guards_code" */
    const char *constants; /* the entries of their list; if NULL, the archive has none */
    int64_t elements[2];   /* of the constant in the member tensor_0 */
};

/* The bytes of its .pt2. */
struct buffer tiny_program_file(struct tiny_program program);

/* Fails the test if it does not open. */
dynshape_model *open_tiny_program(struct tiny_program program);

#endif
