/* Matrix products, for the operators that contain one. */
#ifndef OPS_ONNX_MATMUL_H
#define OPS_ONNX_MATMUL_H

#include "ops/rule.h"

/* These state the conditions of MatMul and of Gemm, and give the product's shape. The second reads
 * "transA" and "transB"; `bias` may be NULL. */
struct shape matrix_product(struct step *step, const struct tensor *a, const struct tensor *b);
struct shape general_matrix_product(struct step *step, const struct tensor *a,
                                    const struct tensor *b, const struct tensor *bias);

/* Requires a scale or a zero point to be one value, or one for each column of the matrices `b`. It
 * may be NULL. */
void require_column_parameter(struct step *step, const struct tensor *parameter,
                              const struct tensor *b);

#endif
