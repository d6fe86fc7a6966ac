/* The forms in which `ops` prints the registry. */
#ifndef CLI_REPORTS_OPERATORS_H
#define CLI_REPORTS_OPERATORS_H

#include "base/buffer.h"

#include <dynshape/ops.h>

void write_op_list(struct buffer *out, const dynshape_ops *ops, bool is_markdown);
void write_op_list_json(struct buffer *out, const dynshape_ops *ops);

/* `result` is NULL unless the rule was applied. */
void write_op(struct buffer *out, const dynshape_op *op, const dynshape_op_result *result);
void write_op_json(struct buffer *out, const dynshape_op *op, const dynshape_op_result *result);

#endif
