/* Layers whose weights are packed in blocks of a few bits each, and mixtures of experts. */
#include "ops/microsoft/operands.h"
#include "ops/onnx/matmul.h"

static int64_t bits_attribute(struct step *step, const char *name) {
    const int64_t bits = integer_attribute(step, name, 4);
    if (bits != 2 && bits != 4 && bits != 8) {
        stop_damaged(step, "has weights of %lld bits", (long long)bits);
    }
    return bits;
}

static int64_t block_attribute(struct step *step) {
    const int64_t block = count_attribute(step, "block_size");
    if (block < 16 || (block & (block - 1))) {
        stop_damaged(step, "has a block size that is not a power of two from 16 up");
    }
    return block;
}

static int64_t divided_up(int64_t count, int64_t divisor) {
    return (count + divisor - 1) / divisor;
}

static void multiply_by_unpacked(struct step *step, int64_t rows, int64_t columns) {
    const struct tensor *a = input(step, 0);
    const struct shape shape =
        matrix_product(step, a, seen_as(step, SHAPE(number(step, rows), number(step, columns))));
    set_output(step, 0, a->type, &shape);
}

/* A table of one row for each column of the product, which may be flattened. */
static void trust_table(struct step *step, const struct tensor *table, int64_t rows,
                        int64_t width) {
    if (table) {
        trust_shape(step, table,
                    table->rank == 1 ? SHAPE(number(step, rows * width))
                                     : SHAPE(number(step, rows), number(step, width)));
    }
}

/* The runtime checks no weight that it has repacked on loading. */
static void matmul_n_bits(struct step *step) {
    const int64_t depth = count_attribute(step, "K");
    const int64_t columns = count_attribute(step, "N");
    const int64_t bits = bits_attribute(step, "bits");
    const int64_t block = block_attribute(step);
    const int64_t blocks = divided_up(depth, block);
    const struct tensor *zero_points = optional_input(step, 3);
    const struct tensor *groups = optional_input(step, 4);
    multiply_by_unpacked(step, depth, columns);
    trust_shape(step, input(step, 1),
                SHAPE(number(step, columns), number(step, blocks), number(step, block * bits / 8)));
    trust_table(step, input(step, 2), columns, blocks);
    trust_table(step, zero_points, columns,
                zero_points && zero_points->type == ELEMENT_UINT8 ? divided_up(blocks * bits, 8)
                                                                  : blocks);
    if (groups && !expr_is_constant(has_shape(groups, SHAPE(number(step, depth))), 1)) {
        trust_shape(step, groups, SHAPE(number(step, blocks * block)));
    }
    trust_shape(step, optional_input(step, 5), SHAPE(number(step, columns)));
}

static void matmul_bnb4(struct step *step) {
    const int64_t depth = count_attribute(step, "K");
    const int64_t columns = count_attribute(step, "N");
    const bool is_turned = integer_attribute(step, "transB", 1) != 0;
    multiply_by_unpacked(step, is_turned ? depth : columns, is_turned ? columns : depth);
    trust_count(step, input(step, 1), number(step, divided_up(depth * columns, 2)));
    trust_count(step, input(step, 2),
                number(step, divided_up(depth * columns, block_attribute(step))));
}

/* Bytes hold several values each, along the last axis. */
static void gather_blocks(struct step *step) {
    const struct tensor *data = input(step, 0);
    const struct tensor *indices = input(step, 1);
    const size_t axis = axis_in(step, integer_attribute(step, "gather_axis", 0), data->rank);
    const size_t blocked = axis_in(step, integer_attribute(step, "quantize_axis", 1), data->rank);
    const int64_t block = any_attribute(step, "block_size") ? block_attribute(step) : 128;
    const int64_t per_byte = data->type == ELEMENT_UINT8 ? 8 / bits_attribute(step, "bits") : 1;
    if (data->type == ELEMENT_UINT8 && (axis != 0 || blocked != data->rank - 1 || data->rank < 2)) {
        give_up(step, "packs bytes along another axis than the last, or gathers along another than "
                      "the first");
    }
    struct shape blocks = shape_of(data);
    blocks.sizes[blocked] =
        expr_divide_up(expr_times(data->sizes[blocked], per_byte), number(step, block));
    require_shape(step, input(step, 2), &blocks);
    blocks.sizes[blocked] = expr_divide_up(blocks.sizes[blocked], number(step, per_byte));
    if (optional_input(step, 3)) {
        require_shape(step, input(step, 3), &blocks);
    }
    struct shape shape = {0};
    append_sizes(step, &shape, data, 0, axis);
    append_sizes(step, &shape, indices, 0, indices->rank);
    append_sizes(step, &shape, data, axis + 1, data->rank);
    if (per_byte > 1) {
        shape.sizes[shape.rank - 1] = expr_times(last_size(data), per_byte);
    }
    require_indices(step, indices, NULL, axis_of(data, axis), true,
                    expr_at_least(size_product(data, 0, axis), 1));
    set_output(step, 0, input(step, 2)->type, &shape);
}

/* One layer of every expert. Its weights are at `index`, then any scales, then its bias. */
static void trust_experts(struct step *step, size_t index, const struct expr *outputs,
                          const struct expr *inputs, int64_t per_byte) {
    const struct expr *experts = input(step, 1)->sizes[1];
    const bool has_scales = step->op->variant;
    const int64_t block = integer_attribute(step, "block_size", 0);
    trust_shape(step, input(step, index), SHAPE(experts, outputs, expr_over(inputs, per_byte)));
    if (has_scales) {
        trust_shape(step, input(step, index + 1),
                    block > 0 ? SHAPE(experts, outputs, expr_divide_up(inputs, number(step, block)))
                              : SHAPE(experts, outputs));
    }
    trust_shape(step, optional_input(step, index == 2 ? 11 : 12), /* zero points */
                block > 0 ? SHAPE(experts, outputs,
                                  expr_divide_up(expr_divide_up(inputs, number(step, block)),
                                                 number(step, per_byte)))
                          : SHAPE(experts, expr_divide_up(outputs, number(step, per_byte))));
    trust_shape(step, optional_input(step, index + 1 + has_scales), SHAPE(experts, outputs));
}

static void mixture_of_experts(struct step *step) {
    const struct tensor *x = input(step, 0);
    const struct tensor *router = input(step, 1);
    const bool is_quantized = step->op->variant;
    const size_t second = is_quantized ? 5 : 4;
    const int64_t per_byte = is_quantized ? 8 / bits_attribute(step, "expert_weight_bits") : 1;
    const bool is_gated =
        choice_attribute(step, "activation_type", "relu gelu silu identity swiglu") == 4;
    if (optional_input(step, 2 * second - 2) ||
        (is_gated && integer_attribute(step, "swiglu_fusion", 0) != 1) ||
        (is_quantized && !is_gated)) {
        give_up(step, "is in a form that the runtime has only for a GPU");
    }
    require_rank(step, x, 2, 3);
    require_rank(step, input(step, 2), 3, 3);
    require_rank(step, input(step, second), 3, 3);
    require_rank(step, router, 2, 2);
    require(step, expr_equal(router->sizes[0], size_product(x, 0, x->rank - 1)),
            "has routes for {} tokens, and its input is {}", axis_of(router, 0), x);
    require_same_size(step, axis_of(router, 1), axis_of(input(step, 2), 0));
    trust_only(step, expr_at_least(router->sizes[1], integer_attribute(step, "k", 1)),
               "picks more experts than the {} that it has", axis_of(router, 1));
    const struct expr *inner = expr_times(input(step, second)->sizes[2], per_byte);
    trust_experts(step, 2, expr_times(inner, 1 + is_gated), last_size(x), per_byte);
    trust_experts(step, second, last_size(x), inner, per_byte);
    trust_shape(step, optional_input(step, 14), SHAPE(router->sizes[0], router->sizes[1]));
    set_output_like(step, 0, x);
}

static const struct op ops[] = {
    {MICROSOFT("GatherBlockQuantized"), "@data indices scales zero_points?", "output",
     gather_blocks, 0, 0},
    {MICROSOFT("MatMulBnb4"), "A @B absmax", "Y", matmul_bnb4, 0, 0},
    {MICROSOFT("MatMulNBits"), "A @B scales zero_points? g_idx? bias?", "Y", matmul_n_bits, 0, 0},
    {MICROSOFT("MoE"),
     "input router_probs @fc1_experts_weights fc1_experts_bias? @fc2_experts_weights "
     "fc2_experts_bias? @fc3_experts_weights? fc3_experts_bias?",
     "output", mixture_of_experts, 0, false},
    {MICROSOFT("QMoE"),
     "input router_probs @fc1_experts_weights fc1_scales fc1_experts_bias? @fc2_experts_weights "
     "fc2_scales fc2_experts_bias? @fc3_experts_weights? fc3_scales? fc3_experts_bias? "
     "fc1_zero_points? fc2_zero_points? fc3_zero_points? router_weights?",
     "output", mixture_of_experts, 0, true},
};

const struct op_family microsoft_packed_weight_ops =
    OP_FAMILY("ONNX Runtime's packed weights", ops);
