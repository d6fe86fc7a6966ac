/* Builds ONNX files in memory. Each function returns protobuf fields, and frees those it is given.
 * Lists are texts with commas, and the fields of one message are joined with FIELDS:
 *
 *   onnx_model(17, FIELDS(onnx_input("x", ELEMENT_FLOAT32, "n,3,?"),
 *                         onnx_node("Softmax", "x", "y", onnx_int("axis", 1)),
 *                         onnx_output("y", ELEMENT_FLOAT32, NULL)))
 */
#ifndef SUPPORT_ONNX_WRITER_H
#define SUPPORT_ONNX_WRITER_H

#include "base/buffer.h"
#include "graph/graph.h"

#define NO_FIELDS ((struct buffer){0})
#define FIELDS(...)                                                                                \
    join_fields((struct buffer[]){__VA_ARGS__},                                                    \
                sizeof((struct buffer[]){__VA_ARGS__}) / sizeof(struct buffer))

/* Any field, by its number in onnx.proto. */
struct buffer join_fields(const struct buffer *fields, size_t count);
struct buffer number_field(unsigned number, int64_t value);
struct buffer float_field(unsigned number, float value);
struct buffer bytes_field(unsigned number, const char *bytes, size_t length);
struct buffer string_field(unsigned number, const char *text);
struct buffer message_field(unsigned number, struct buffer fields);

/* Of a model. More of them, such as functions, may be joined to what onnx_model returns. */
struct buffer onnx_model(int64_t opset, struct buffer graph);
struct buffer onnx_opset(const char *domain, int64_t version);

/* `op` is as in struct node. `more` is other fields of the function. */
struct buffer onnx_function(const char *op, const char *inputs, const char *outputs,
                            struct buffer nodes, struct buffer more);

/* Of a graph. A shape is NULL if the rank is unknown, and "" for a scalar. */
struct buffer onnx_input(const char *name, enum element_type type, const char *shape);
struct buffer onnx_output(const char *name, enum element_type type, const char *shape);
struct buffer onnx_value_info(const char *name, enum element_type type, const char *shape);
struct buffer onnx_initializer(const char *name, struct buffer tensor);
struct buffer onnx_node(const char *op, const char *inputs, const char *outputs,
                        struct buffer more);

/* Of a tensor. The first has no data, as a weight that is kept elsewhere. */
struct buffer onnx_tensor(enum element_type type, const char *shape);
struct buffer onnx_int64_tensor(const char *shape, const char *elements);
struct buffer onnx_float_tensor(const char *shape, const char *elements);

/* Of a TypeProto. */
struct buffer onnx_tensor_type(enum element_type type, const char *shape);

/* Of a node: its name, and its attributes. */
struct buffer onnx_name(const char *name);
struct buffer onnx_attribute(const char *name, int type, struct buffer value);
struct buffer onnx_int(const char *name, int64_t value);
struct buffer onnx_ints(const char *name, const char *values);
struct buffer onnx_float(const char *name, float value);
struct buffer onnx_floats(const char *name, const char *values);
struct buffer onnx_string(const char *name, const char *text);
struct buffer onnx_tensor_attribute(const char *name, struct buffer tensor);
struct buffer onnx_subgraph(const char *name, struct buffer graph);

#endif
