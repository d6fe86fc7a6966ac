/* What language-model builders write: attention whose heads share keys, and rotary positions. */
#include "ops/microsoft/operands.h"
#include "ops/onnx/contents.h"
#include "ops/onnx/quantization.h"

enum {
    KEY = 1,
    VALUE,
    PAST_KEY,
    PAST_VALUE,
    LAST_KEYS,
    TOTAL,
    COSINES,
    SINES,
    POSITIONS,
    SCORE_BIAS,
    SINKS
};

static const struct expr *head_size(struct step *step, int64_t heads, int64_t key_heads) {
    const struct tensor *query = input(step, 0);
    const struct tensor *key = paired_input(step, KEY);
    const int64_t parts = key ? heads : heads + 2 * key_heads;
    require_rank(step, query, 3, 3);
    require_batch(step, query);
    const struct expr *head = expr_over(query->sizes[2], parts);
    require(step, is_multiple(head, 8),
            "needs heads whose size is a multiple of 8, and {} gives {}", query, head,
            axis_of(query, 2));
    trust_only(step, expr_and(is_multiple(query->sizes[2], parts), expr_at_least(head, 1)),
               "cannot share the width of {} among {} heads", query, parts);
    for (size_t i = KEY; key && i <= VALUE; i++) {
        require_shape(step, input(step, i), SHAPE(NULL, NULL, expr_times(head, key_heads)));
        require_same_size(step, axis_of(input(step, i), 0), axis_of(query, 0));
        require_same_size(step, axis_of(input(step, i), 1), axis_of(query, 1));
    }
    return head;
}

/* `total` is NULL if it depends on values. */
static void require_rotary_tables(struct step *step, const struct expr *head,
                                  const struct expr *total) {
    if (!paired_input(step, COSINES)) {
        require_that(step, integer_attribute(step, "do_rotary", 0) != 1,
                     "is to rotate its queries, and has no tables for that");
        return;
    }
    require(step, is_multiple(head, 16),
            "can rotate only heads whose size is a multiple of 16, not {}", head);
    for (size_t i = COSINES; i <= SINES; i++) {
        const struct tensor *table = input(step, i);
        if (table->rank != 2) {
            give_up(step, "has the rotary table {}, which the runtime reads unchecked", table);
        }
        require(step, expr_less_equal(total ? total : input(step, 0)->sizes[1], table->sizes[0]),
                "has {} positions in its rotary table {}, and the sequence is {} long",
                axis_of(table, 0), name_of(table), total ? total : input(step, 0)->sizes[1]);
        require(step,
                expr_and(is_multiple(table->sizes[1], 8),
                         expr_less_equal(expr_times(table->sizes[1], 2), head)),
                "cannot rotate heads of {} with the table {}", head, table);
    }
    require_same_size(step, axis_of(input(step, COSINES), 1), axis_of(input(step, SINES), 1));
}

/* seqlens_k holds the place of each row's last key. If it comes from values, as from the sum of a
 * mask, any row may be full. */
static void require_last_keys(struct step *step, const struct expr *total, const struct expr *past,
                              const struct expr *present) {
    const struct tensor *query = input(step, 0);
    const struct tensor *places = input(step, LAST_KEYS);
    const struct expr *length = query->sizes[1];
    require_rank(step, places, 1, MAX_RANK);
    require(step, expr_equal(size_product(places, 0, places->rank), query->sizes[0]),
            "has the key lengths {} for a batch of {}", places, axis_of(query, 0),
            axis_of(places, 0));
    trust_only(step,
               expr_or(expr_equal(places->sizes[0], query->sizes[0]),
                       expr_equal(last_size(places), query->sizes[0])),
               "has the key lengths {}, which are no vector", places);
    if (!total) {
        return;
    }
    const struct expr *is_prompt = expr_equal(length, total);

    require(step, expr_less_equal(length, present),
            "has {} new tokens, and a total length of only {}", axis_of(query, 1), total);
    for (int is_greatest = 1; is_greatest >= 0; is_greatest--) {
        struct extreme_element last = {expr_plus(total, -1), number(step, 1)};
        if (!places->is_from_values) {
            last = extreme_element(places, is_greatest, NULL);
        }
        const struct expr *keys = expr_plus(last.element, 1);
        const struct expr *fits = is_greatest
                                      ? expr_less_equal(keys, present)
                                      : expr_and(expr_at_least(keys, 1),
                                                 expr_or(is_prompt, expr_less_equal(length, keys)));
        if (places->is_from_values) {
            trust_only(step, expr_implies(last.is_met, fits),
                       "has {} new tokens, and a total length of only {}", axis_of(query, 1),
                       total);
        } else {
            require(step, expr_implies(last.is_met, fits),
                    "is told of {} keys, with {} new tokens and room for {}", keys,
                    axis_of(query, 1), present);
        }
        const struct expr *is_held =
            expr_and(expr_less_equal(keys, expr_add(past, length)), expr_less_equal(keys, total));
        trust_only(step, expr_implies(last.is_met, is_held),
                   "is told of {} keys, with {} in its past, {} new and a total of {}; the runtime "
                   "reads the rest unchecked",
                   keys, past, axis_of(query, 1), total);
    }
}

static void require_positions(struct step *step) {
    const struct tensor *query = input(step, 0);
    const struct tensor *positions = optional_input(step, POSITIONS);
    if (!positions) {
        return;
    }
    if (positions->rank != 2) {
        give_up(step, "has the positions {}, which the runtime reads unchecked", positions);
    }
    require_same_size(step, axis_of(positions, 0), axis_of(query, 0));
    require(step, expr_less_equal(query->sizes[1], positions->sizes[1]),
            "has {} positions for {} tokens", axis_of(positions, 1), axis_of(query, 1));
    if (!positions->is_from_values && integer_attribute(step, "do_rotary", 0) == 1) {
        const struct expr *rows = input(step, COSINES)->sizes[0];
        const struct extreme_element each = each_element(positions);
        trust_only(step,
                   expr_implies(each.is_met, expr_and(expr_at_least(each.element, 0),
                                                      expr_less(each.element, rows))),
                   "is given the position {}, and its rotary table has {}", each.element, rows);
    }
}

static void require_grouped_bias(struct step *step, int64_t heads, const struct expr *total) {
    const struct tensor *query = input(step, 0);
    const struct tensor *bias = optional_input(step, SCORE_BIAS);
    if (!bias) {
        return;
    }
    if (bias->rank != 4) {
        give_up(step, "has the attention bias {}, which the runtime reads unchecked", bias);
    }
    trust_only(step, number(step, total != NULL),
               "has an attention bias, and a total length that depends on values");
    require_shape(step, bias, SHAPE(NULL, NULL, query->sizes[1], total));
    require(
        step,
        expr_and(expr_or(expr_is(bias->sizes[0], 1), expr_equal(bias->sizes[0], query->sizes[0])),
                 expr_or(expr_is(bias->sizes[1], 1), expr_is(bias->sizes[1], heads))),
        "has the attention bias {} for a batch of {} and {} heads", bias, axis_of(query, 0), heads);
}

static void group_query_attention(struct step *step) {
    const struct tensor *query = input(step, 0);
    const int64_t heads = count_attribute(step, "num_heads");
    const int64_t key_heads = count_attribute(step, "kv_num_heads");
    if (heads % key_heads) {
        stop_damaged(step, "cannot share its keys' heads evenly among its queries' heads");
    }
    if (integer_attribute(step, "kv_cache_bit_width", 0)) {
        give_up(step, "quantizes its past, which the runtime does only on a GPU");
    }
    const struct expr *head = head_size(step, heads, key_heads);
    const struct expr *batch = query->sizes[0];
    const struct expr *length = query->sizes[1];
    const struct expr *past = number(step, 0);
    struct shape cache = *SHAPE(batch, number(step, key_heads), NULL, head);
    for (size_t i = PAST_KEY; paired_input(step, PAST_KEY) && i <= PAST_VALUE; i++) {
        require_shape(step, input(step, i), &cache);
        past = cache.sizes[2] = input(step, i)->sizes[2];
    }
    require_one_value(step, input(step, TOTAL));
    const struct expr *total =
        input(step, TOTAL)->is_from_values ? NULL : only_element(step, input(step, TOTAL));
    const struct expr *any_total = total ? total : data_dependent_size(step, 1, NULL);
    if (total) {
        require(step, expr_at_least(total, 1), "needs a total length of at least 1, not {}", total);
        require(
            step,
            expr_or(expr_equal(length, total), expr_or(expr_at_most(length, 1), expr_is(batch, 1))),
            "takes several new tokens after a past only in a batch of 1, and is given {} with a "
            "total length of {}",
            query, total, axis_of(query, 0), axis_of(query, 1));
    } else {
        trust_only(step,
                   expr_or(expr_is(past, 0), expr_or(expr_at_most(length, 1), expr_is(batch, 1))),
                   "takes several new tokens after a past only in a batch of 1, and is given {} "
                   "with a total length that depends on values",
                   query);
    }
    require(step, expr_at_least(length, 1), "needs at least one new token, and is given {}", query,
            axis_of(query, 1));
    cache.sizes[2] =
        always(step, expr_less_equal(past, any_total)) ? any_total : expr_max(past, any_total);
    require_rotary_tables(step, head, total);
    require_last_keys(step, total, past, cache.sizes[2]);
    require_positions(step);
    require_grouped_bias(step, heads, total);
    require_vector(step, optional_input(step, SINKS), number(step, heads));
    set_output(step, 0, query->type, SHAPE(batch, length, expr_times(head, heads)));
    set_output(step, 1, query->type, &cache);
    set_output(step, 2, query->type, &cache);
    set_output(step, 3, query->type, SHAPE(batch, number(step, heads), length, any_total));
}

/* One number is the first position of every row. */
static void require_first_position(struct step *step, const struct tensor *first,
                                   struct tensor_axis tokens, const struct tensor *table) {
    require_one_value(step, first);
    if (!first->is_from_values) {
        const struct expr *start = only_element(step, first);
        const struct expr *end = expr_add(start, tokens.tensor->sizes[tokens.axis]);
        require(step, expr_and(expr_at_least(start, 0), expr_less_equal(end, table->sizes[0])),
                "rotates {} tokens from position {}, and its table has {} positions", tokens, start,
                axis_of(table, 0));
    }
}

/* A table's row has an angle for each pair of a head, or of the part of it that is rotated. */
static void require_rotated_heads(struct step *step, const struct tensor *x,
                                  const struct tensor *table) {
    const int64_t rotated = integer_attribute(step, "rotary_embedding_dim", 0);
    const int64_t heads =
        rotated || integer_attribute(step, "num_heads", 0) ? count_attribute(step, "num_heads") : 0;
    const struct expr *pairs = table->sizes[1];
    const struct expr *head = x->rank == 4 ? x->sizes[3]
                              : heads      ? expr_over(x->sizes[2], heads)
                                           : expr_times(pairs, 2);
    trust_only(
        step,
        expr_at_least(expr_min(pairs, x->rank == 4 ? expr_min(x->sizes[1], head) : x->sizes[2]), 1),
        "is given {} and the table {}, of which one has no features", x, table);
    if (x->rank == 3) {
        const struct expr *unit = heads ? number(step, heads) : expr_max(head, number(step, 1));
        require(step, expr_is(expr_remainder(x->sizes[2], unit), 0),
                "needs the width of {} to be a multiple of {}", x, unit, last_axis(x));
    }
    require(step, expr_at_least(head, rotated), "cannot rotate {} values of heads of {}", rotated,
            head, last_axis(x));
    const struct expr *fits = expr_equal(pairs, expr_over(head, 2));
    require(step, rotated ? expr_or(fits, expr_is(pairs, rotated / 2)) : fits,
            "has the rotary table {}, which does not suit heads of {}", table, head, last_axis(x));
    const struct expr *is_even = is_multiple(rotated ? number(step, rotated) : head, 2);
    trust_only(step,
               heads && x->rank == 4 ? expr_and(is_even, expr_is(x->sizes[1], heads)) : is_even,
               "rotates an odd number of values, or is told of other heads than {} has", x);
}

static void rotary_embedding(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct tensor *positions = input(step, 1);
    const struct tensor *table = input(step, 2);
    require_rank(step, x, 3, 4);
    require_rank(step, table, 2, 2);
    require_shape(step, input(step, 3), SHAPE(table->sizes[0], table->sizes[1]));
    const struct tensor_axis tokens = axis_of(x, x->rank - 2);
    require_rotated_heads(step, x, table);
    if (!integer_attribute(step, "is_packed_batching", 0)) {
        require(step, expr_less_equal(x->sizes[tokens.axis], table->sizes[0]),
                "has {} positions in its rotary table, and the sequence is {} long",
                axis_of(table, 0), tokens);
    }
    if (positions->rank < 2) {
        require_first_position(step, positions, tokens, table);
    } else {
        require_rank(step, positions, 2, 2);
        require_same_size(step, axis_of(positions, 0), axis_of(x, 0));
        require_same_size(step, axis_of(positions, 1), tokens);
        require_indices(step, positions, NULL, axis_of(table, 0), false, number(step, 1));
    }
    set_output_like(step, 0, x);
}

static const struct op ops[] = {
    {MICROSOFT("GroupQueryAttention"),
     "query key? value? past_key? past_value? seqlens_k total_sequence_length cos_cache? "
     "sin_cache? position_ids? attention_bias? head_sink? k_scale? v_scale?",
     "output present_key present_value output_qk?", group_query_attention, 0, 0},
    {MICROSOFT("RotaryEmbedding"), "input position_ids cos_cache sin_cache", "output",
     rotary_embedding, 0, 0},
};

const struct op_family microsoft_decoding_ops = OP_FAMILY("ONNX Runtime's decoding", ops);
