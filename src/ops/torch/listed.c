#include "ops/torch/listed.h"

#include "base/text.h"

#include <string.h>

static const char POINTWISE[] =
    "__xor__ acos acosh addcdiv addcmul alpha_dropout angle asin asinh atan atan2 atanh "
    "bitwise_xor "
    "ceil celu complex cos cosh dropout elu erf erfc exp exp2 expm1 feature_dropout floor fmax "
    "fmin fmod gelu hardshrink hardsigmoid hardswish hardtanh hypot isclose isfinite isinf isnan "
    "leaky_relu lerp log10 log1p log2 log_sigmoid logaddexp logical_xor logit mish nan_to_num "
    "native_dropout polar pow reciprocal relu relu6 round rsqrt selu sigmoid sign silu sin sinh "
    "softplus softshrink sqrt square tan tanh threshold true_divide trunc";

/* An operator belongs in these two only if all that it asks of sizes is that they be equal, and
 * the formula for its result has no cases. */
static const char SAFE_AT_ZERO[] =
    "_log_softmax _native_batch_norm_legit_no_training _safe_softmax _softmax addmm argsort "
    "baddbmm batch_norm bmm copy cumprod dot einsum eye fill flip glu imag layer_norm linspace "
    "log_softmax matmul mm movedim mv native_layer_norm numpy_T outer prelu rand_like randn_like "
    "real rms_norm roll scaled_dot_product_attention softmax sort swapaxes tile tril triu "
    "view_as_real zero";

static const char SAFE_AT_ONE[] =
    "_scaled_dot_product_flash_attention_for_cpu _weight_norm affine_grid_generator cdist "
    "channel_shuffle cosine_similarity grid_sampler grid_sampler_2d gru linalg_vector_norm lstm "
    "meshgrid native_group_norm norm pixel_shuffle pixel_unshuffle repeat_interleave "
    "view_as_complex";

/* These do the same to each entry of the first axis, from this rank on. */
static const char BATCHED_FROM_RANK_2[] = "diff fft_ifft fft_irfft stft";
static const char BATCHED_FROM_RANK_3[] = "col2im fft_fft2 fft_ifft2 fft_irfft2 fft_rfft2 istft";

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

static bool takes_batch(const char *op, size_t rank) {
    return (rank >= 2 && is_among(op, BATCHED_FROM_RANK_2)) ||
           (rank >= 3 && is_among(op, BATCHED_FROM_RANK_3));
}

enum safe_from listed_safety(const char *op, size_t rank) {
    return is_among(op, SAFE_AT_ZERO)  ? SAFE_FROM_ZERO
           : is_among(op, SAFE_AT_ONE) ? SAFE_FROM_ONE
           : takes_batch(op, rank)     ? SAFE_WITH_BATCH_OF_ONE
                                       : SAFE_FROM_TWO;
}

bool is_random(const char *op) {
    return is_among(op, "bernoulli normal rand rand_like randn randn_like uniform");
}
