/* Normalizations that are fused with the embedding or the sum before them. */
#include "ops/onnx/normalization.h"

#include "ops/microsoft/operands.h"
#include "ops/onnx/quantization.h"

static void require_like_tokens(struct step *step, const struct tensor *tensor) {
    if (tensor) {
        require_rank(step, tensor, 2, 2);
        require_same_size(step, axis_of(tensor, 0), axis_of(input(step, 0), 0));
        require_same_size(step, axis_of(tensor, 1), axis_of(input(step, 0), 1));
    }
}

static void require_table(struct step *step, const struct tensor *table, const struct tensor *ids) {
    require_rank(step, table, 2, 2);
    require_same_size(step, axis_of(table, 1), axis_of(input(step, 2), 1));
    if (ids) {
        require_indices(step, ids, NULL, axis_of(table, 0), false,
                        expr_not(is_empty(input(step, 0))));
    }
}

static void embed(struct step *step, const struct tensor *positions, enum element_type type) {
    const struct tensor *tokens = input(step, 0);
    const struct tensor *words = input(step, 2);
    const struct tensor *places = input(step, 3);
    const struct tensor *segments = optional_input(step, 1);
    if (!segments != !optional_input(step, 4)) {
        give_up(step, "has only one of segment ids and a table for them");
    }
    require_rank(step, tokens, 2, 2);
    require_like_tokens(step, segments);
    require_like_tokens(step, optional_input(step, 7));
    require_table(step, words, tokens);
    require_table(step, places, positions);
    if (segments) {
        require_table(step, input(step, 4), segments);
    }
    if (positions) {
        require_rank(step, positions, 2, 2);
        require_same_size(step, axis_of(positions, 1), axis_of(tokens, 1));
        require(step,
                expr_or(expr_is(positions->sizes[0], 1),
                        expr_equal(positions->sizes[0], tokens->sizes[0])),
                "has the positions {} for a batch of {}", positions, axis_of(tokens, 0),
                axis_of(positions, 0));
    } else {
        require(step,
                expr_or(expr_is(tokens->sizes[0], 0),
                        expr_less_equal(tokens->sizes[1], places->sizes[0])),
                "is given {} tokens, and its position table has {} rows", axis_of(tokens, 1),
                axis_of(places, 0));
    }
    require_vector_along(step, input(step, 5), axis_of(words, 1));
    require_vector_along(step, input(step, 6), axis_of(words, 1));
    const struct shape shape = *SHAPE(tokens->sizes[0], tokens->sizes[1], words->sizes[1]);
    set_output(step, 0, type, &shape);
    set_output(step, 1, ELEMENT_INT32, SHAPE(tokens->sizes[0]));
    set_output(step, 2, type, &shape);
}

static void embed_layer(struct step *step) {
    embed(step, optional_input(step, 8), input(step, 2)->type);
}

static void quantized_embed_layer(struct step *step) {
    embed(step, NULL, ELEMENT_FLOAT32);
    for (size_t i = 8; i < step->input_count; i++) {
        require_one_value(step, optional_input(step, i));
    }
}

/* The runtime goes round and round the skip, whatever its batch. */
static void skip_layer(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct tensor *skip = input(step, 1);
    require_rank(step, x, 2, 3);
    if (skip->constant && x->type == ELEMENT_FLOAT16) { /* repacked on loading, and not checked */
        trust_count(step, skip, size_product(x, x->rank - 2, x->rank));
    }
    require_rank(step, skip, 2, x->rank);
    for (size_t i = 1; i <= 2; i++) {
        require(step, expr_equal(x->sizes[x->rank - i], skip->sizes[skip->rank - i]),
                "cannot add {} and {}: axis {} differs", x, skip, x->rank - i,
                axis_of(x, x->rank - i), axis_of(skip, skip->rank - i));
    }
    if (skip->rank == 3) {
        require(step, expr_or(is_empty(x), expr_at_least(skip->sizes[0], 1)),
                "cannot add {} and the empty {}", x, skip, axis_of(skip, 0));
        warn_unless(step,
                    expr_or(expr_is(skip->sizes[0], 1), expr_equal(skip->sizes[0], x->sizes[0])),
                    "adds {} and {}, though their batches differ", x, skip);
    }
    for (size_t i = 2; i < step->input_count; i++) {
        require_vector_along(step, optional_input(step, i), last_axis(x));
    }
    trust_only(step, expr_at_least(last_size(x), 1), "is given {}, which has no features", x);
    struct shape mean = shape_of(x);
    mean.sizes[x->rank - 1] = number(step, 1);
    set_output_like(step, 0, x);
    set_output(step, 1, ELEMENT_FLOAT32, &mean);
    set_output(step, 2, ELEMENT_FLOAT32, &mean);
    set_output_like(step, 3, x);
}

static void simplified_layer(struct step *step) {
    const struct shape mean = normalize_layer(step, input(step, 0), input(step, 1), NULL);
    set_output_like(step, 0, input(step, 0))->type = input(step, 1)->type;
    set_output(step, 1, ELEMENT_FLOAT32, &mean);
}

/* It has no CPU kernel. The skip is a whole image, or one value for each channel of each. */
static void group_norm(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct tensor *skip = optional_input(step, 3);
    const int64_t groups = count_attribute(step, "groups");
    require_rank(step, x, 4, 4);
    const struct tensor_axis channels =
        axis_of(x, integer_attribute(step, "channels_last", 1) ? 3 : 1);
    const struct expr *count = x->sizes[channels.axis];
    require(step, is_multiple(count, groups), "cannot part {} channels into {} groups", channels,
            groups);
    require_vector_along(step, input(step, 1), channels);
    require_vector_along(step, input(step, 2), channels);
    require_vector_along(step, optional_input(step, 4), channels);
    if (skip) {
        const struct shape whole = shape_of(x);
        const struct expr *one = number(step, 1);
        require(step,
                expr_or(has_shape(skip, &whole),
                        expr_or(has_shape(skip, SHAPE(x->sizes[0], count)),
                                has_shape(skip, SHAPE(x->sizes[0], one, one, count)))),
                "cannot add {} and {}", x, skip);
    }
    set_output_like(step, 0, x);
    set_output_like(step, 1, x);
}

static const struct op ops[] = {
    {"SimplifiedLayerNormalization", "X scale", "Y inv_std_var?", simplified_layer, 0, 0},
    {MICROSOFT("EmbedLayerNormalization"),
     "input_ids segment_ids? @word_embedding @position_embedding @segment_embedding? gamma beta "
     "mask? position_ids?",
     "output mask_index? embedding_sum?", embed_layer, 0, 0},
    {MICROSOFT("GroupNorm"), "X gamma beta", "Y", group_norm, 0, 0},
    {MICROSOFT("QEmbedLayerNormalization"),
     "input_ids segment_ids? @word_embedding_quant @position_embedding_quant @segment_embedding? "
     "gamma_quant beta_quant mask? word_embedding_scale position_embedding_scale "
     "segment_embedding_scale? gamma_scale beta_scale word_embedding_zero_point "
     "position_embedding_zero_point segment_embedding_zero_point? gamma_zero_point beta_zero_point",
     "layernorm_out mask_index_out", quantized_embed_layer, 0, 0},
    {MICROSOFT("SkipGroupNorm"), "X gamma beta skip bias?", "Y S?", group_norm, 0, 0},
    {MICROSOFT("SkipLayerNormalization"), "input skip gamma beta? bias?",
     "output mean? inv_std_var? input_skip_bias_sum?", skip_layer, 0, 0},
    {MICROSOFT("SkipSimplifiedLayerNormalization"), "input skip gamma bias?",
     "output mean? inv_std_var? input_skip_bias_sum?", skip_layer, 0, 0},
};

const struct op_family microsoft_normalization_ops = OP_FAMILY("ONNX Runtime's normalization", ops);
