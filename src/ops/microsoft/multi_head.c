/* Attention on queries, keys and values that are given apart. */
#include "ops/microsoft/scores.h"
#include "ops/onnx/quantization.h"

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
    require_rank(step, key, 3, 4);
    require_rank(step, value, key->rank, key->rank);
    *scores = (struct scores){query->sizes[0], number(step, heads), query->sizes[1],
                              key->sizes[key->rank - 2]};
    const struct expr *has_rows = expr_at_least(scores->batch, 1);
    require(step,
            expr_or(has_rows, expr_or(expr_at_most(scores->queries, 1), expr_is(scores->keys, 0))),
            "crashes the runtime on the empty batch {}", query, axis_of(query, 0));
    trust_only(step, has_rows, "may crash the runtime on the empty batch {}", query);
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
    if (optional_input(step, 3)) {
        trust_only(step, expr_at_least(scores.keys, 1),
                   "adds a bias to the empty keys {}, which may crash the runtime", input(step, 1));
    }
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
    require_rank(step, query, 3, 3);
    require_batch(step, query);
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

static const struct op ops[] = {
    {MICROSOFT("DecoderMaskedMultiHeadAttention"),
     "query key? value? mask_index? attention_bias? past_key? past_value? past_sequence_length? "
     "beam_width? cache_indirection? bias?",
     "output present_key? present_value? qk?", decoder_attention, 0, 0},
    {MICROSOFT("MultiHeadAttention"),
     "query key? value? bias? key_padding_mask? attention_bias? past_key? past_value? "
     "past_sequence_length? cache_indirection?",
     "output present_key? present_value? qk?", multi_head_attention, 0, 0},
};

const struct op_family microsoft_multi_head_ops =
    OP_FAMILY("ONNX Runtime's multi-head attention", ops);
