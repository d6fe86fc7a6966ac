/* Builds ONNX files in memory. Each function returns protobuf fields, and frees those it is given.
 * Lists are texts with commas, and the fields of one message are joined with FIELDS:
 *
 *   onnx_model(17, FIELDS(onnx_input("x", ELEMENT_FLOAT32, "n,3,?"),
 *                         onnx_node("Softmax", "x", "y", onnx_int("axis", 1)),
 *                         onnx_output("y", ELEMENT_FLOAT32, NULL)))
 */
#ifndef SUPPORT_ONNX_WRITER_H
#define SUPPORT_ONNX_WRITER_H

#include "graph/graph.h"
#include "support/strbuf.h"

#define NO_FIELDS ((struct strbuf){0})
#define FIELDS(...)                                                                                \
    join_fields((struct strbuf[]){__VA_ARGS__},                                                    \
                sizeof((struct strbuf[]){__VA_ARGS__}) / sizeof(struct strbuf))

/* Any field, by its number in onnx.proto. */
struct strbuf join_fields(const struct strbuf *fields, size_t count);
struct strbuf number_field(unsigned number, int64_t value);
struct strbuf float_field(unsigned number, float value);
struct strbuf bytes_field(unsigned number, const char *bytes, size_t length);
struct strbuf string_field(unsigned number, const char *text);
struct strbuf message_field(unsigned number, struct strbuf fields);

/* Of a model. More of them, such as functions, may be joined to what onnx_model returns. */
struct strbuf onnx_model(int64_t opset, struct strbuf graph);
struct strbuf onnx_opset(const char *domain, int64_t version);

/* `op` is as in struct node. `more` is other fields of the function. */
struct strbuf onnx_function(const char *op, const char *inputs, const char *outputs,
                            struct strbuf nodes, struct strbuf more);

/* Of a graph. A shape is NULL if the rank is unknown, and "" for a scalar. */
struct strbuf onnx_input(const char *name, enum element_type type, const char *shape);
struct strbuf onnx_output(const char *name, enum element_type type, const char *shape);
struct strbuf onnx_value_info(const char *name, enum element_type type, const char *shape);
struct strbuf onnx_initializer(const char *name, struct strbuf tensor);
struct strbuf onnx_node(const char *op, const char *inputs, const char *outputs,
                        struct strbuf more);

/* Of a tensor. The first has no data, as a weight that is kept elsewhere. */
struct strbuf onnx_tensor(enum element_type type, const char *shape);
struct strbuf onnx_int64_tensor(const char *shape, const char *elements);
struct strbuf onnx_float_tensor(const char *shape, const char *elements);

/* Of a TypeProto. */
struct strbuf onnx_tensor_type(enum element_type type, const char *shape);

/* Of a node: its name, and its attributes. */
struct strbuf onnx_name(const char *name);
struct strbuf onnx_attribute(const char *name, int type, struct strbuf value);
struct strbuf onnx_int(const char *name, int64_t value);
struct strbuf onnx_ints(const char *name, const char *values);
struct strbuf onnx_float(const char *name, float value);
struct strbuf onnx_floats(const char *name, const char *values);
struct strbuf onnx_string(const char *name, const char *text);
struct strbuf onnx_tensor_attribute(const char *name, struct strbuf tensor);
struct strbuf onnx_subgraph(const char *name, struct strbuf graph);

#endif
