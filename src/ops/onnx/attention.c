/* Attention in its several forms, and the layers that go with it. */
#include "ops/subgraph.h"

/* Queries, keys or values, whether they have an axis of heads or have them packed in the last. */
struct heads {
    const struct expr *count;
    const struct expr *width;
    struct tensor_axis length;
};

static const struct expr *size_at(struct tensor_axis place) {
    return place.tensor->sizes[place.axis];
}

static struct heads heads_of(struct step *step, const struct tensor *x, const char *attribute) {
    const int64_t count = integer_attribute(step, attribute, 0);
    if (x->rank == 4) {
        return (struct heads){x->sizes[1], x->sizes[3], axis_of(x, 2)};
    }
    require_rank(step, x, 3, 4);
    require_that(step, count > 0, "needs \"{}\" to find the heads in {}", attribute, x);
    return (struct heads){number(step, count), expr_over(x->sizes[2], count), axis_of(x, 1)};
}

static const struct expr *parts_evenly(const struct tensor *x, const struct heads *heads) {
    return expr_equal(size_product(x, 2, 3), expr_multiply(heads->count, heads->width));
}

static struct heads whole_heads(struct step *step, const struct tensor *x, const char *attribute) {
    const struct heads heads = heads_of(step, x, attribute);
    if (x->rank == 3) {
        require(step, parts_evenly(x, &heads), "cannot part the last axis of {} into {} heads", x,
                heads.count, axis_of(x, 2));
    }
    return heads;
}

static void require_groups(struct step *step, const struct heads *q, const struct heads *k) {
    require(step,
            expr_and(expr_at_least(k->count, 1),
                     expr_is(expr_remainder(q->count, expr_max(k->count, number(step, 1))), 0)),
            "cannot share {} heads of keys among {} of queries", k->count, q->count);
}

static void require_same_batch(struct step *step, size_t rank) {
    for (size_t i = 0; i < 3; i++) {
        require_rank(step, input(step, i), rank, rank);
        require_same_size(step, axis_of(input(step, 0), 0), axis_of(input(step, i), 0));
    }
}

/* What keys and values with an axis of heads must share with the queries and with each other. */
static void require_paired_heads(struct step *step) {
    require_same_size(step, axis_of(input(step, 0), 3), axis_of(input(step, 1), 3));
    require_same_size(step, axis_of(input(step, 1), 1), axis_of(input(step, 2), 1));
    require_same_size(step, axis_of(input(step, 1), 2), axis_of(input(step, 2), 2));
}

static void require_stated_heads(struct step *step, const struct tensor *x, const char *attribute) {
    const int64_t count = integer_attribute(step, attribute, 0);
    if (count > 0) {
        require_shape(step, x, SHAPE(NULL, number(step, count), NULL, NULL));
    }
}

/* The runtime broadcasts a mask over batch and heads only, and does not pad a short one. */
static void require_mask(struct step *step, const struct tensor *mask, const struct heads *q,
                         const struct expr *total) {
    const struct tensor *queries = q->length.tensor;
    require_rank(step, mask, 2, 4);
    const struct tensor_axis rows = axis_of(mask, mask->rank - 2);
    const struct tensor_axis columns = axis_of(mask, mask->rank - 1);
    if (queries->rank == 4) {
        require_same_size(step, rows, q->length);
    } else {
        trust_only(step, expr_equal(size_at(rows), size_at(q->length)),
                   "has the mask {} for the queries {}, which the runtime reads unchecked", mask,
                   queries);
    }
    require(step, expr_equal(size_at(columns), total),
            "has the mask {} for {} keys, past ones included", mask, total, columns);
    for (size_t i = 0; i + 2 < mask->rank; i++) {
        const struct expr *wanted = i + 3 == mask->rank ? q->count : queries->sizes[0];
        require(step, expr_or(expr_is(mask->sizes[i], 1), expr_equal(mask->sizes[i], wanted)),
                "needs 1 or {} on axis {} of the mask {}", wanted, i, mask, axis_of(mask, i));
    }
}

static void require_key_counts(struct step *step, const struct tensor *counts,
                               const struct expr *total) {
    require_that(step, !optional_input(step, 4), "takes either past keys or counts of keys");
    require_shape(step, counts, SHAPE(input(step, 0)->sizes[0]));
    for (int is_greatest = 1; !counts->is_from_values && is_greatest >= 0; is_greatest--) {
        const struct extreme_element count = extreme_element(counts, is_greatest, NULL);
        const struct expr *fits =
            is_greatest ? expr_less_equal(count.element, total) : expr_at_least(count.element, 0);
        require(step, expr_implies(count.is_met, fits), "is told to use {} of {} keys",
                count.element, total);
    }
}

static void attention(struct step *step) {
    const struct tensor *queries = input(step, 0);
    const struct tensor *keys = input(step, 1);
    const struct tensor *values = input(step, 2);
    const struct heads q = whole_heads(step, queries, "q_num_heads");
    require_same_batch(step, queries->rank);
    const struct heads k = heads_of(step, keys, "kv_num_heads");
    const struct heads v = whole_heads(step, values, "kv_num_heads");
    const struct expr *batch = queries->sizes[0];
    require(step, expr_not(is_empty(queries)), "cannot take the empty queries {}", queries);
    require(step, expr_and(expr_at_least(size_at(k.length), 1), expr_at_least(v.width, 1)),
            "cannot take the empty keys {} and values {}", keys, values, k.length);
    require_groups(step, &q, &k);
    if (queries->rank == 4) {
        require_stated_heads(step, queries, "q_num_heads");
        require_stated_heads(step, keys, "kv_num_heads");
        require_paired_heads(step);
    } else {
        trust_only(
            step,
            expr_and(expr_equal(keys->sizes[2], expr_multiply(k.count, q.width)),
                     expr_equal(keys->sizes[1], values->sizes[1])),
            "has the keys {} for the queries {} and values {}, which the runtime reads unchecked",
            keys, queries, values);
    }
    const struct expr *total = size_at(k.length);
    const struct tensor *past = optional_input(step, 4);
    require_that(step, !past == !optional_input(step, 5),
                 "needs past keys and past values together");
    if (past) {
        require_shape(step, past, SHAPE(batch, k.count, NULL, q.width));
        require_shape(step, input(step, 5), SHAPE(batch, k.count, past->sizes[2], v.width));
        const bool gives_present =
            step->output_count > 2 && step->node->outputs[1] && step->node->outputs[2];
        trust_only(step, expr_or(number(step, gives_present), expr_not(is_empty(past))),
                   "has the empty past {} and gives no present, which the runtime may overlook",
                   past);
        require_that(step, gives_present,
                     "takes past keys and values, and so must give the present ones");
        total = expr_add(past->sizes[2], total);
    }
    if (optional_input(step, 3)) {
        require_mask(step, input(step, 3), &q, total);
    }
    if (optional_input(step, 6)) {
        require_key_counts(step, input(step, 6), total);
    }
    const struct expr *length = size_at(q.length);
    set_output(step, 0, queries->type,
               queries->rank == 4 ? SHAPE(batch, q.count, length, v.width)
                                  : SHAPE(batch, length, expr_multiply(q.count, v.width)));
    set_output(step, 1, keys->type, SHAPE(batch, k.count, total, q.width));
    set_output(step, 2, values->type, SHAPE(batch, k.count, total, v.width));
    set_output(step, 3, queries->type, SHAPE(batch, q.count, length, total));
}

static void modify_scores(struct step *step, const char *name, const struct shape *shape) {
    const struct attribute *modifier = find_attribute(step, name, ATTRIBUTE_GRAPH);
    if (!modifier) {
        return;
    }
    const struct graph *graph = modifier->graph;
    if (graph->input_count != 1 || graph->output_count != 1) {
        stop_damaged(step, "needs \"%s\" to have one input and one output", name);
    }
    struct tensor *fresh = new_shaped_tensor(step->run, graph->inputs[0]->type, shape);
    const struct tensor *scores = made(step, fresh);
    fresh->is_from_values = true;
    fresh->is_guessed = step->is_guessed;
    const struct tensor *result = run_subgraph(step, graph, &scores, 1, number(step, 1))[0];
    require_shape(step, of_kind(step, result, TENSOR_SHAPED), shape);
}

static void flex_attention(struct step *step) {
    require_same_batch(step, 4);
    require_paired_heads(step);
    const struct heads q = heads_of(step, input(step, 0), "q_num_heads");
    const struct heads v = heads_of(step, input(step, 2), "kv_num_heads");
    require_groups(step, &q, &v);
    struct shape shape = shape_of(input(step, 0));
    shape.sizes[3] = size_at(v.length);
    modify_scores(step, "score_mod", &shape);
    modify_scores(step, "prob_mod", &shape);
    shape.sizes[3] = v.width;
    set_output(step, 0, input(step, 0)->type, &shape);
}

/* A gate has a value for each step and head, or else `other_width` for each step. */
static void require_gate(struct step *step, size_t index, bool is_needed, const struct expr *heads,
                         const struct expr *other_width) {
    const struct tensor *x = input(step, 0);
    const struct tensor *gate = is_needed ? input(step, index) : optional_input(step, index);
    if (gate) {
        require_shape(step, gate, SHAPE(x->sizes[0], x->sizes[1], NULL));
        require(step,
                expr_or(expr_equal(gate->sizes[2], heads), expr_equal(gate->sizes[2], other_width)),
                "needs {} to be {} or {} wide, and its shape is {}", name_of(gate), heads,
                other_width, gate, axis_of(gate, 2));
    }
}

static void linear_attention(struct step *step) {
    enum { GATED_DELTA, LINEAR, GATED, DELTA };
    const size_t rule = choice_attribute(step, "update_rule", "gated_delta linear gated delta");
    require_same_batch(step, 3);
    const struct tensor *x = input(step, 0);
    const struct heads q = whole_heads(step, x, "q_num_heads");
    const struct heads v = whole_heads(step, input(step, 2), "kv_num_heads");
    const struct expr *key_width = expr_multiply(v.count, q.width);
    require_groups(step, &q, &v);
    require_shape(step, input(step, 1), SHAPE(NULL, x->sizes[1], key_width));
    require_same_size(step, q.length, v.length);
    const struct shape *state = SHAPE(x->sizes[0], v.count, q.width, v.width);
    const struct tensor *past = optional_input(step, 3);
    if (past) {
        require_shape(step, past, state);
    }
    require_gate(step, 4, rule == GATED || rule == GATED_DELTA, v.count, key_width);
    require_gate(step, 5, rule == DELTA || rule == GATED_DELTA, v.count, number(step, 1));
    set_output(step, 0, x->type, SHAPE(x->sizes[0], x->sizes[1], expr_multiply(q.count, v.width)));
    set_output(step, 1, past ? past->type : x->type, state);
}

static void causal_conv_with_state(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct tensor *weight = input(step, 1);
    require_rank(step, x, 3, 3);
    require_shape(step, weight, SHAPE(x->sizes[1], number(step, 1), NULL));
    const struct shape *state = SHAPE(x->sizes[0], x->sizes[1], expr_plus(weight->sizes[2], -1));
    if (optional_input(step, 2)) {
        require_shape(step, input(step, 2), SHAPE(x->sizes[1]));
    }
    if (optional_input(step, 3)) {
        require_shape(step, input(step, 3), state);
    }
    set_output_like(step, 0, x);
    set_output(step, 1, x->type, state);
}

static void rotary_embedding(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct tensor *cosines = input(step, 1);
    const struct tensor *positions = optional_input(step, 3);
    const int64_t asked = integer_attribute(step, "rotary_embedding_dim", 0);
    const struct heads heads = heads_of(step, x, "num_heads");
    if (x->rank == 3) {
        trust_only(step, parts_evenly(x, &heads), "cannot part the last axis of {} into {} heads",
                   x, heads.count);
    }
    trust_only(step, expr_at_least(heads.width, 1), "is given {}, whose heads are empty", x);
    const struct expr *length = size_at(heads.length);
    const struct expr *turned = asked > 0 ? number(step, asked) : heads.width;
    require(step, expr_less_equal(turned, heads.width), "cannot turn {} elements of heads of {}",
            turned, heads.width, axis_of(x, x->rank - 1));
    if (positions) {
        require_shape(step, cosines, SHAPE(NULL, expr_over(turned, 2)));
        require_shape(step, positions, SHAPE(x->sizes[0], length));
        require(step, expr_less_equal(length, cosines->sizes[0]),
                "has angles for {} positions, and {} has {}", axis_of(cosines, 0), x, heads.length);
        require_indices(step, positions, NULL, axis_of(cosines, 0), false, number(step, 1));
    } else {
        require_shape(step, cosines, SHAPE(x->sizes[0], length, expr_over(turned, 2)));
    }
    const struct shape angles = shape_of(cosines);
    require_shape(step, input(step, 2), &angles);
    trust_only(step, expr_is(expr_modulo(turned, 2), 0), "turns {} elements, which make no pairs",
               turned);
    set_output_like(step, 0, x);
}

static const struct op ops[] = {
    {"Attention", "Q K V attn_mask? past_key? past_value? nonpad_kv_seqlen?",
     "Y present_key? present_value? qk_matmul_output?", attention, 0, 0},
    {"CausalConvWithState", "input @weight bias? past_state?", "output present_state",
     causal_conv_with_state, 0, 0},
    {"LinearAttention", "query key value past_state? decay? beta?", "output present_state",
     linear_attention, 0, 0},
    {"RotaryEmbedding", "X cos_cache sin_cache position_ids?", "Y", rotary_embedding, 0, 0},
    {"ai.onnx.preview::FlexAttention", "Q K V", "Y", flex_attention, 0, 0},
};

const struct op_family onnx_attention_ops = OP_FAMILY("Attention", ops);
