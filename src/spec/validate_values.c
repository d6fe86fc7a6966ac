/* The rules for a root's "values" and "opt". */
#include "spec/constraint.h"
#include "spec/validator.h"

#include <inttypes.h>

static struct place at_values(struct reporter *reporter, const struct declared_dim *declared) {
    point_to_dim(reporter, declared->dim.name, "values");
    return at_origin(declared->values_origin);
}

static struct place at_opt(struct reporter *reporter, const struct declared_dim *declared) {
    point_to_dim(reporter, declared->dim.name, "opt");
    return at_origin(declared->opt_origin);
}

static bool check_order(struct reporter *reporter, const struct declared_dim *declared) {
    const struct dim *dim = &declared->dim;
    if (dim->value_count < 2) {
        report(reporter, RULE_BAD_RANGE, at_values(reporter, declared),
               "%s cannot vary: it lists %s", quote(dim->name).text,
               dim->value_count ? "one value" : "no values");
        report_help(reporter, "list two or more sizes, or remove \"values\"");
        return false;
    }
    for (size_t i = 1; i < dim->value_count; i++) {
        if (dim->values[i] <= dim->values[i - 1]) {
            report(reporter, RULE_BAD_RANGE, at_values(reporter, declared),
                   "the values of %s do not ascend: %" PRId64 " follows %" PRId64,
                   quote(dim->name).text, dim->values[i], dim->values[i - 1]);
            report_help(reporter, "list each size once, from the least to the greatest");
            return false;
        }
    }
    return true;
}

static bool check_ends(struct reporter *reporter, const struct declared_dim *declared) {
    const struct dim *dim = &declared->dim;
    const dynshape_range listed = {dim->values[0], dim->values[dim->value_count - 1]};
    if (dim->has_max && listed.min == dim->range.low && listed.max == dim->range.high) {
        return true;
    }
    report(reporter, RULE_BAD_RANGE, at_values(reporter, declared),
           "the values of %s run from %" PRId64 " to %" PRId64 ", but its range is %s",
           quote(dim->name).text, listed.min, listed.max, range_text(dim_range(dim)).text);
    report_help(reporter, "the first value must be the min, and the last the max");
    return false;
}

static void check_opt(struct reporter *reporter, const struct declared_dim *declared) {
    const struct dim *dim = &declared->dim;
    if (!interval_holds(dim->range, dim->opt)) {
        report(reporter, RULE_BAD_RANGE, at_opt(reporter, declared),
               "%s has the opt %" PRId64 ", outside its range %s", quote(dim->name).text, dim->opt,
               range_text(dim_range(dim)).text);
    } else if (!dim_takes(dim, dim->opt)) {
        report(reporter, RULE_BAD_RANGE, at_opt(reporter, declared),
               "%s has the opt %" PRId64 ", which is not among its values", quote(dim->name).text,
               dim->opt);
    } else {
        return;
    }
    report_help(reporter, "write a size that the dim takes, or remove \"opt\"");
}

static void warn_for_torch(struct reporter *reporter, struct place place, const char *key) {
    report(reporter, RULE_TORCH_EXTENSION, at_key(place), "PyTorch's loader refuses \"%s\"", key);
    report_help(reporter, "`dynshape emit --to torch` writes a copy that it takes");
}

bool validate_value_order(struct reporter *reporter, const struct declared_dim *declared) {
    return !declared->has_values || check_order(reporter, declared);
}

void validate_values(struct reporter *reporter, const struct declared_dim *declared) {
    if (declared->has_values) {
        if (!check_ends(reporter, declared)) {
            return;
        }
        warn_for_torch(reporter, at_values(reporter, declared), "values");
    }
    if (declared->dim.has_opt) {
        check_opt(reporter, declared);
        warn_for_torch(reporter, at_opt(reporter, declared), "opt");
    }
}
