/* Fused attention with as many heads for keys as for queries. */
#include "ops/microsoft/operands.h"
#include "ops/onnx/quantization.h"

/* The sizes of the scores, each query against each key. */
struct scores {
    const struct expr *batch;
    const struct expr *heads;
    const struct expr *queries;
    const struct expr *keys;
};

static bool takes_output(const struct step *step, size_t index) {
    return index < step->output_count && step->node->outputs[index];
}

static void require_score_bias(struct step *step, const struct tensor *bias, struct scores scores) {
    if (!bias) {
        return;
    }
    require_shape(step, bias, SHAPE(NULL, NULL, scores.queries, scores.keys));
    for (size_t i = 0; i < 2; i++) {
        const struct expr *due = i ? scores.heads : scores.batch;
        require(step, expr_or(expr_is(bias->sizes[i], 1), expr_equal(bias->sizes[i], due)),
                "needs the size 1 or {} on axis {} of the attention bias {}", due, i, bias,
                axis_of(bias, i));
    }
}

/* A vector gives each row's length, and Attention also takes each row's end and start, or one
 * column that masks nothing. */
static void require_mask(struct step *step, const struct tensor *mask, struct scores scores,
                         bool is_lenient) {
    if (!mask) {
        return;
    }
    require_rank(step, mask, 1, 3);
    const struct expr *rows = mask->sizes[0];
    const struct expr *fits = expr_equal(rows, scores.batch);
    const struct expr *also = number(step, 0);
    if (mask->rank == 1) {
        also = expr_equal(rows, expr_times(scores.batch, 2));
        fits = expr_or(fits, expr_equal(rows, expr_plus(expr_times(scores.batch, 3), 2)));
    } else if (mask->rank == 2) {
        also = expr_and(expr_is(mask->sizes[1], 1), expr_or(fits, expr_is(rows, 1)));
        fits = has_shape(mask, SHAPE(scores.batch, scores.keys));
    } else {
        fits = has_shape(mask, SHAPE(scores.batch, scores.queries, scores.keys));
    }
    require(step, is_lenient ? expr_or(fits, also) : fits,
            "has the mask {} for a batch of {} with {} queries and {} keys", mask, scores.batch,
            scores.queries, scores.keys, last_axis(mask));
    if (mask->rank < 3) {
        trust_only(step,
                   expr_or(expr_at_least(scores.queries, 1),
                           expr_is(expr_min(scores.batch, scores.keys), 0)),
                   "masks {} keys for no query, and the runtime then writes out of bounds",
                   scores.keys);
    }
}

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

/* Keys and values are laid out as the queries are, or are already cut into heads. Gives the width
 * of the values. */
static const struct expr *require_keys(struct step *step, struct scores *scores) {
    const struct tensor *query = input(step, 0);
    const struct tensor *key = optional_input(step, 1);
    const int64_t heads = count_attribute(step, "num_heads");
    if (!key || key->rank == 5) {
        give_up(step, "takes packed queries or keys, which the runtime has only for a GPU");
    }
    const struct tensor *value = paired_input(step, 1) ? input(step, 2) : key;
    require_rank(step, query, 3, 3);
    require_batch(step, query);
    require_rank(step, key, 3, 4);
    require_rank(step, value, key->rank, key->rank);
    *scores = (struct scores){query->sizes[0], number(step, heads), query->sizes[1],
                              key->sizes[key->rank - 2]};
    require_same_size(step, axis_of(key, 0), axis_of(query, 0));
    for (size_t i = 0; i + 1 < key->rank; i++) {
        require_same_size(step, axis_of(value, i), axis_of(key, i));
    }
    const struct expr *width = value->sizes[2];
    if (key->rank == 3) {
        require_same_size(step, axis_of(key, 2), axis_of(query, 2));
    } else {
        require_shape(step, key,
                      SHAPE(NULL, scores->heads, NULL, expr_over(query->sizes[2], heads)));
        require_same_size(step, axis_of(value, 3), axis_of(key, 3));
        width = expr_times(value->sizes[3], heads);
    }
    trust_only(step,
               expr_and(expr_and(is_multiple(query->sizes[2], heads), is_multiple(width, heads)),
                        expr_at_least(expr_min(query->sizes[2], width), 1)),
               "cannot share the widths of {} and {} among {} heads", query, value, heads);
    return width;
}

/* Keys at `index`, and values after them. */
static const struct tensor *require_past(struct step *step, size_t index, struct scores scores) {
    const struct tensor *past = paired_input(step, index);
    if (past) {
        const struct expr *head = expr_divide(input(step, 0)->sizes[2], scores.heads);
        require_shape(step, past, SHAPE(scores.batch, scores.heads, NULL, head));
        require_shape(step, input(step, index + 1),
                      SHAPE(scores.batch, scores.heads, past->sizes[2], head));
    }
    return past;
}

static void multi_head_attention(struct step *step) {
    const struct tensor *query = input(step, 0);
    if (optional_input(step, 8) || optional_input(step, 9)) {
        give_up(step, "keeps its past in a buffer that the caller must bind to its present");
    }
    struct scores scores = {0};
    const struct expr *width = require_keys(step, &scores);
    const struct tensor *past = require_past(step, 6, scores);
    require_vector(step, optional_input(step, 3), expr_add(expr_times(query->sizes[2], 2), width));
    if (past) {
        if (input(step, 1)->rank == 4 || !takes_output(step, 1) || !takes_output(step, 2)) {
            give_up(step, "takes a past that it does not extend");
        }
        trust_only(step, expr_equal(width, query->sizes[2]),
                   "takes a past, though its keys and values differ in width");
        scores.keys = expr_add(scores.keys, past->sizes[2]);
    }
    if (!past || optional_input(step, 3)) {
        trust_only(step, expr_at_least(scores.queries, 1),
                   "is given the empty {}, on which some of the runtime's methods crash", query);
    }
    require_mask(step, optional_input(step, 4), scores, false);
    require_score_bias(step, optional_input(step, 5), scores);
    set_output(step, 0, query->type, SHAPE(scores.batch, scores.queries, width));
    for (size_t i = 1; i <= 2; i++) {
        const struct expr *head = expr_divide(i == 1 ? query->sizes[2] : width, scores.heads);
        set_output(step, i, query->type, SHAPE(scores.batch, scores.heads, scores.keys, head));
    }
    set_output(step, 3, query->type,
               SHAPE(scores.batch, scores.heads, scores.queries, scores.keys));
}

/* The past is a buffer of fixed length, and an input says how much of it is filled. */
static const struct expr *keys_in_buffer(struct step *step, struct scores scores) {
    const struct tensor *past = require_past(step, 5, scores);
    const struct tensor *filled = optional_input(step, 7);
    const struct tensor *beams = optional_input(step, 9);
    if (!past || !filled || !takes_output(step, 1) || !takes_output(step, 2) ||
        !integer_attribute(step, "past_present_share_buffer", 0) ||
        (optional_input(step, 8) && !beams) || (beams && beams->rank != 3)) {
        give_up(step, "attends to its own keys without a buffer for its past and its beams");
    }
    require_one_value(step, filled);
    const struct expr *keys = filled->is_from_values ? data_dependent_size(step, 1, past->sizes[2])
                                                     : expr_plus(only_element(step, filled), 1);
    trust_only(step,
               expr_and(expr_is(scores.keys, 1),
                        expr_and(expr_at_least(keys, 1),
                                 expr_less_equal(filled->is_from_values ? number(step, 1) : keys,
                                                 past->sizes[2]))),
               "writes {} to its past {} unchecked", input(step, 1), past);
    if (beams) {
        trust_only(step,
                   expr_and(expr_equal(size_product(beams, 0, 2), scores.batch),
                            expr_equal(beams->sizes[2], past->sizes[2])),
                   "has the beams {} for its past {}", beams, past);
    }
    set_output_like(step, 1, past);
    set_output_like(step, 2, past);
    return keys;
}

/* One step of a beam search, over an encoder's keys or its own. */
static void decoder_attention(struct step *step) {
    const struct tensor *query = input(step, 0);
    struct scores scores = {0};
    const struct expr *width = require_keys(step, &scores);
    require(step, expr_is(scores.queries, 1), "takes one query at a time, and is given {}", query,
            axis_of(query, 1));
    require(step, expr_equal(width, query->sizes[2]), "needs values as wide as its queries {}",
            query);
    if (input(step, 1)->rank == 3) {
        scores.keys = keys_in_buffer(step, scores);
    } else if (optional_input(step, 4) || optional_input(step, 5) || takes_output(step, 1)) {
        give_up(step, "attends to an encoder's keys with a bias or a past");
    }
    if (optional_input(step, 3)) {
        require_shape(step, input(step, 3), SHAPE(scores.batch, scores.keys));
    }
    require_score_bias(step, optional_input(step, 4), scores);
    require_vector(step, optional_input(step, 10), expr_times(width, 3));
    set_output_like(step, 0, query);
    set_output(step, 3, query->type,
               SHAPE(scores.batch, scores.heads, scores.queries, scores.keys));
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
    {MICROSOFT("DecoderMaskedMultiHeadAttention"),
     "query key? value? mask_index? attention_bias? past_key? past_value? past_sequence_length? "
     "beam_width? cache_indirection? bias?",
     "output present_key? present_value? qk?", decoder_attention, 0, 0},
    {MICROSOFT("MultiHeadAttention"),
     "query key? value? bias? key_padding_mask? attention_bias? past_key? past_value? "
     "past_sequence_length? cache_indirection?",
     "output present_key? present_value? qk?", multi_head_attention, 0, 0},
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
