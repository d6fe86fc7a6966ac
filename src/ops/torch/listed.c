#include "ops/torch/listed.h"

#include "base/text.h"

#include <string.h>

static const char POINTWISE[] =
    "acos asin atan atan2 bitwise_xor ceil celu cos cosh dropout elu erf erfc exp exp2 expm1 "
    "floor fmax fmin gelu hardshrink hardsigmoid hardswish hardtanh isfinite isinf isnan "
    "leaky_relu lerp log10 log1p log2 log_sigmoid logaddexp logical_xor logit mish nan_to_num "
    "native_dropout pow reciprocal relu relu6 round rsqrt selu sigmoid sign silu sin sinh softplus "
    "softshrink sqrt square tan tanh threshold trunc addcmul addcdiv polar complex __xor__";

/* An operator belongs in these two only if all that it asks of sizes is that they be equal, and
 * the formula for its result has no cases. */
static const char SAFE_AT_ZERO[] =
    "_log_softmax _native_batch_norm_legit_no_training _softmax addmm argsort baddbmm batch_norm "
    "bmm copy cumprod flip layer_norm log_softmax "
    "matmul mm native_layer_norm outer prelu rand_like randn_like rms_norm roll "
    "scaled_dot_product_attention softmax sort tril triu zero fill view_as_real glu einsum";

static const char SAFE_AT_ONE[] =
    "affine_grid_generator "
    "cosine_similarity grid_sampler grid_sampler_2d gru linalg_vector_norm lstm "
    "meshgrid native_group_norm pixel_shuffle view_as_complex _weight_norm cdist";

static bool is_among(const char *op, const char *names) {
    if (!take(&op, "aten::")) {
        return false;
    }
    while (*names) {
        const size_t length = strcspn(names, " ");
        if (span_equals(names, length, op)) {
            return true;
        }
        names += length + (names[length] == ' ');
    }
    return false;
}

bool is_pointwise(const char *op) {
    return is_among(op, POINTWISE);
}

enum safe_from listed_safety(const char *op) {
    return is_among(op, SAFE_AT_ZERO)  ? SAFE_FROM_ZERO
           : is_among(op, SAFE_AT_ONE) ? SAFE_FROM_ONE
                                       : SAFE_FROM_TWO;
}

bool is_random(const char *op) {
    return is_among(op, "bernoulli normal rand rand_like randn randn_like uniform");
}
