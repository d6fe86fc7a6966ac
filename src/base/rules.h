/* Indexes into the one table of rules, which dynshape_rule_get reads. */
#ifndef BASE_RULES_H
#define BASE_RULES_H

#include <dynshape/findings.h>

/* A rule whose name begins with that of another comes after it. */
enum rule {
    RULE_JSON_SYNTAX,
    RULE_DUPLICATE_KEY,
    RULE_LIMIT_EXCEEDED,
    RULE_MISSING_KEY,
    RULE_UNKNOWN_KEY,
    RULE_WRONG_TYPE,
    RULE_BAD_DIM_NAME,
    RULE_BAD_RANGE,
    RULE_EXPRESSION_SYNTAX,
    RULE_FOREIGN_SYMBOL,
    RULE_NON_LINEAR_EXPRESSION,
    RULE_NON_INCREASING_EXPRESSION,
    RULE_EXPRESSION_OUT_OF_RANGE,
    RULE_BAD_SUM,
    RULE_BAD_CONSTRAINT,
    RULE_UNKNOWN_DIM,
    RULE_UNDECLARED_EXPRESSION,
    RULE_BAD_AXIS,
    RULE_AXIS_MAP,
    RULE_BAD_TREE,
    RULE_UNUSED_DIM,
    RULE_UNUSED_EXPRESSION,
    RULE_NON_CANONICAL_EXPRESSION,
    RULE_FILE_ENCODING,
    RULE_TORCH_NULL_MAX,
    RULE_TORCH_RESERVED_NAME,
    RULE_TORCH_SCHEMA_KEY,
    RULE_TORCH_EXTENSION,
    RULE_STRUCTURE_MISMATCH,
    RULE_RANK_MISMATCH,
    RULE_SIZE_MISMATCH,
    RULE_OUT_OF_RANGE,
    RULE_NOT_A_MULTIPLE,
    RULE_CONSTRAINT_VIOLATED,
    RULE_MATCHED_BY_POSITION,
    RULE_UNCHECKED_AXIS,
    RULE_SPECIALIZED_EXAMPLE,
    RULE_BAD_FIX,
    RULE_SPECIALIZING_FIX,
    RULE_SKIPPED_FIX,
    RULE_CANNOT_SAMPLE,
    RULE_BAD_MODEL,
    RULE_BAD_OPTION,
    RULE_CANNOT_EMIT,
    RULE_LOSSY_CONVERSION,
    RULE_LOSSY_CONVERSION_MINIMUM,
    RULE_DOUBTFUL_OUTPUT,
    RULE_LAYER_FAILS,
    RULE_GUARD_FAILS,
    RULE_OUTPUT_MISMATCH,
    RULE_UNDECIDED_LAYER,
    RULE_ASSUMED_CONDITION,
    RULE_FROZEN_OUTPUT,
    RULE_LENIENT_RUNTIME,
    RULE_CANNOT_INFER,
    RULE_COUNT
};

/* Starts empty as `{0}`. */
typedef struct {
    uint64_t words[(RULE_COUNT + 63) / 64];
} rule_set;

static inline bool rule_set_has(const rule_set *set, enum rule rule) {
    return set->words[rule / 64] >> rule % 64 & 1;
}

static inline void rule_set_add(rule_set *set, enum rule rule) {
    set->words[rule / 64] |= UINT64_C(1) << rule % 64;
}

static inline void rule_set_remove(rule_set *set, enum rule rule) {
    set->words[rule / 64] &= ~(UINT64_C(1) << rule % 64);
}

static inline void rule_set_add_all(rule_set *set, rule_set others) {
    for (size_t i = 0; i < sizeof set->words / sizeof set->words[0]; i++) {
        set->words[i] |= others.words[i];
    }
}

static inline rule_set rule_set_of(enum rule rule) {
    rule_set set = {0};
    rule_set_add(&set, rule);
    return set;
}

rule_set every_warning(void);

#endif
