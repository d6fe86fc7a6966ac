/* Attention that is fused with its projections, or packed to leave out padding. */
#include "ops/microsoft/scores.h"
#include "ops/onnx/quantization.h"

/* The widths into which one product of weights is cut. Keys are as wide as queries. */
struct widths {
    const struct expr *key;
    const struct expr *value;
};

static struct widths projected_widths(struct step *step, const struct tensor *x, int64_t heads) {
    const struct tensor *weights = input(step, 1);
    require_rank(step, weights, 2, 2);
    require(step, expr_equal(last_size(x), weights->sizes[0]),
            "has weights for a width of {}, and its input {} is {} wide", axis_of(weights, 0), x,
            last_axis(x));
    require_vector_along(step, optional_input(step, 2), axis_of(weights, 1));
    const struct integers listed = integers_attribute(step, "qkv_hidden_sizes");
    if (listed.count && (listed.count != 3 || listed.items[0] != listed.items[1] ||
                         listed.items[0] % heads || listed.items[2] % heads)) {
        stop_damaged(step, "has \"qkv_hidden_sizes\" that do not suit its heads");
    }
    const struct expr *third = expr_over(weights->sizes[1], 3);
    const struct widths widths = {listed.count ? number(step, listed.items[0]) : third,
                                  listed.count ? number(step, listed.items[2]) : third};
    require(step, expr_equal(weights->sizes[1], expr_add(expr_times(widths.key, 2), widths.value)),
            "cannot cut its weights {} into queries, keys and values", weights);
    trust_only(step,
               expr_and(is_multiple(widths.key, heads),
                        expr_at_least(expr_min(widths.key, widths.value), 1)),
               "cannot share a width of {} among {} heads", widths.key, heads);
    return widths;
}

static void self_attention(struct step *step, const struct tensor *mask, const struct tensor *past,
                           const struct tensor *score_bias, enum element_type type) {
    const struct tensor *x = input(step, 0);
    const int64_t heads = count_attribute(step, "num_heads");
    if (integer_attribute(step, "past_present_share_buffer", 0) ||
        integer_attribute(step, "do_rotary", 0) || (mask && mask->rank == 4) ||
        !optional_input(step, 2)) {
        give_up(step, "is in a form that the runtime has only for a GPU");
    }
    require_rank(step, x, 3, 3);
    const struct widths widths = projected_widths(step, x, heads);
    const struct expr *head = expr_over(widths.value, heads);
    struct scores scores = {x->sizes[0], number(step, heads), x->sizes[1], x->sizes[1]};
    if (past) {
        require_that(step, !score_bias, "cannot take both a past and an attention bias");
        require_that(step, takes_output(step, 1), "takes a past, and gives no present");
        require(step, expr_equal(widths.key, widths.value),
                "takes a past, though its keys and values differ in width");
        require_shape(step, past, SHAPE(number(step, 2), scores.batch, scores.heads, NULL, head));
        scores.keys = expr_add(scores.keys, past->sizes[3]);
    }
    require_mask(step, mask, scores, true);
    require_score_bias(step, score_bias, scores);
    set_output(step, 0, type, SHAPE(scores.batch, scores.queries, widths.value));
    set_output(step, 1, type,
               SHAPE(number(step, 2), scores.batch, scores.heads, scores.keys, head));
}

static void attention(struct step *step) {
    self_attention(step, optional_input(step, 3), optional_input(step, 4), optional_input(step, 5),
                   input(step, 0)->type);
}

static void quantized_attention(struct step *step) {
    self_attention(step, optional_input(step, 5), optional_input(step, 8), NULL,
                   input(step, 2)->type);
    require_batch(step, input(step, 0));
    require_one_value(step, input(step, 3));
    require_one_value(step, optional_input(step, 6));
    for (size_t i = 4; i <= 7; i += 3) {
        const struct tensor *parameter = optional_input(step, i);
        if (parameter && !always(step, is_one_value(parameter))) {
            trust_count(step, parameter, input(step, 1)->sizes[1]);
        }
    }
}

/* The operators below have no CPU kernel, and work on the tokens of a batch without its padding. */
static void require_offsets(struct step *step, size_t index, int64_t heads) {
    const struct tensor *offsets = input(step, index);
    require_rank(step, offsets, 2, 2);
    require_vector(step, input(step, index + 1), expr_plus(offsets->sizes[0], 1));
    require_score_bias(step, optional_input(step, index + 2),
                       (struct scores){offsets->sizes[0], number(step, heads), offsets->sizes[1],
                                       offsets->sizes[1]});
}

static void packed_attention(struct step *step) {
    const struct tensor *x = input(step, 0);
    const int64_t heads = count_attribute(step, "num_heads");
    require_rank(step, x, 2, 2);
    require_offsets(step, 3, heads);
    set_output(step, 0, x->type, SHAPE(x->sizes[0], projected_widths(step, x, heads).value));
}

static void packed_multi_head_attention(struct step *step) {
    const struct tensor *query = input(step, 0);
    const int64_t heads = count_attribute(step, "num_heads");
    const struct expr *width = NULL;
    if (paired_input(step, 1)) {
        require_rank(step, query, 2, 2);
        require_shape(step, input(step, 1), SHAPE(query->sizes[0], query->sizes[1]));
        require_shape(step, input(step, 2), SHAPE(query->sizes[0], NULL));
        width = input(step, 2)->sizes[1];
    } else {
        require_shape(step, query, SHAPE(NULL, number(step, heads), number(step, 3), NULL));
        width = expr_times(query->sizes[3], heads);
    }
    require_vector(step, optional_input(step, 3),
                   expr_add(width, expr_times(query->rank == 2 ? query->sizes[1] : width, 2)));
    require_offsets(step, 4, heads);
    set_output(step, 0, query->type, SHAPE(query->sizes[0], width));
}

static void remove_padding(struct step *step) {
    const struct tensor *x = input(step, 0);
    require_rank(step, x, 3, 3);
    require_vector_along(step, input(step, 1), axis_of(x, 0));
    set_output(step, 0, x->type,
               SHAPE(data_dependent_size(step, 0, size_product(x, 0, 2)), x->sizes[2]));
    set_output(step, 1, ELEMENT_INT32, SHAPE(x->sizes[0], x->sizes[1]));
    set_output(step, 2, ELEMENT_INT32, SHAPE(expr_plus(x->sizes[0], 1)));
    set_output(step, 3, ELEMENT_INT32, SHAPE(number(step, 1)));
}

static void restore_padding(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct tensor *offsets = input(step, 1);
    require_rank(step, x, 2, 2);
    require_rank(step, offsets, 2, 2);
    set_output(step, 0, x->type, SHAPE(offsets->sizes[0], offsets->sizes[1], x->sizes[1]));
}

static const struct op ops[] = {
    {MICROSOFT("Attention"),
     "input @weights bias? mask_index? past? attention_bias? past_sequence_length?",
     "output present?", attention, 0, 0},
    {MICROSOFT("PackedAttention"),
     "input @weights bias token_offset cumulative_sequence_length attention_bias?", "output",
     packed_attention, 0, 0},
    {MICROSOFT("PackedMultiHeadAttention"),
     "query key? value? bias? token_offset cumulative_sequence_length attention_bias?", "output",
     packed_multi_head_attention, 0, 0},
    {MICROSOFT("QAttention"),
     "input @weight bias input_scale weight_scale mask_index? input_zero_point? weight_zero_point? "
     "past?",
     "output present?", quantized_attention, 0, 0},
    {MICROSOFT("RemovePadding"), "input sequence_token_count",
     "output token_offset cumulated_seq_len max_seq_len", remove_padding, 0, 0},
    {MICROSOFT("RestorePadding"), "input token_offset", "output", restore_padding, 0, 0},
};

const struct op_family microsoft_attention_ops = OP_FAMILY("ONNX Runtime's attention", ops);
