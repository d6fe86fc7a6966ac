/* The rules for a root dim by itself. */
#include "base/identifier.h"
#include "spec/expression.h"
#include "spec/validator.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static int compare_dims(const void *a, const void *b) {
    return strcmp((*(struct declared_dim *const *)a)->dim.name,
                  (*(struct declared_dim *const *)b)->dim.name);
}

static void sort_dims(struct outline *outline) {
    for (size_t i = 1; i < outline->dim_count; i++) {
        if (compare_dims(&outline->dims[i - 1], &outline->dims[i]) > 0) {
            qsort(outline->dims, outline->dim_count, sizeof(struct declared_dim *), compare_dims);
            return;
        }
    }
}

/* Whatever depends on a dim that cannot be understood is left unjudged. */
static void give_up_on(struct declared_dim *declared) {
    declared->has_unreadable_range = true;
    declared->derived.is_unreadable = true;
    declared->is_mentioned = true;
}

static bool check_name(struct validator *validator, const struct declared_dim *declared) {
    struct reporter *reporter = validator->reporter;
    const char *name = declared->dim.name;
    if (strlen(name) > MAX_EXPRESSION_BYTES) {
        report(reporter, RULE_LIMIT_EXCEEDED, at_dim(reporter, &declared->dim),
               "the dim name is longer than the limit of %d bytes", MAX_EXPRESSION_BYTES);
    } else if (!is_identifier(name)) {
        buffer_truncate(&validator->text, 0);
        make_identifier(&validator->text, name);
        report(reporter, RULE_BAD_DIM_NAME, at_dim(reporter, &declared->dim),
               "the dim name %s is not an identifier", quote(name).text);
        report_help(reporter, "use letters, digits and underscores, as in %s",
                    quote(buffer_text(&validator->text)).text);
    } else {
        return true;
    }
    return false;
}

static bool check_range(struct reporter *reporter, const struct declared_dim *declared) {
    const struct dim *dim = &declared->dim;
    if (dim->range.low < 0 || (!dim->has_max && dim->range.low == INT64_MAX)) {
        point_to_dim(reporter, dim->name, "min");
        report(reporter, RULE_BAD_RANGE, at_origin(declared->min_origin), "%s has the min %" PRId64,
               quote(dim->name).text, dim->range.low);
        report_help(reporter, "a min is from 0 to 2^63-2");
    } else if (dim->range.low == dim->range.high) {
        report(reporter, RULE_BAD_RANGE, at_dim_max(reporter, dim),
               "%s cannot vary: its min and max are both %" PRId64, quote(dim->name).text,
               dim->range.low);
        report_help(reporter, "raise the max, or remove the dim and write %" PRId64 " on its axes",
                    dim->range.low);
    } else if (dim->range.low > dim->range.high) {
        report(reporter, RULE_BAD_RANGE, at_dim_max(reporter, dim),
               "%s has the max %" PRId64 ", below its min %" PRId64, quote(dim->name).text,
               dim->range.high, dim->range.low);
        report_help(reporter, dim->range.high < 0 ? "for no upper bound, write null"
                                                  : "swap the two, or raise the max");
    } else {
        return true;
    }
    return false;
}

void validate_dims(struct validator *validator) {
    dynshape_spec *spec = validator->spec;
    struct outline *outline = validator->outline;
    spec->dims = ARENA_ARRAY(&spec->arena, struct dim, outline->dim_count);
    if (!spec->dims || !map_reserve(&validator->dims, &outline->scratch, outline->dim_count)) {
        return;
    }
    spec->dim_count = outline->dim_count;
    sort_dims(outline);

    for (size_t i = 0; i < outline->dim_count; i++) {
        struct declared_dim *declared = dim_in_turn(outline, i);
        declared->dim.self = (dynshape_term){1, i};
        declared->dim.greatest = declared->dim.range.high;
        spec->dims[i] = declared->dim;
        declared->has_unreadable_range |= !validate_value_order(validator->reporter, declared);
        if (!declared->has_unreadable_range) {
            declared->has_unreadable_range = !check_range(validator->reporter, declared);
        }
        if (!declared->has_unreadable_range) {
            validate_values(validator->reporter, declared);
        }
        if (!check_name(validator, declared)) {
            declared->has_bad_name = true;
            give_up_on(declared);
        }

        /* Whoever filled the outline has reported a repeated name. */
        struct declared_dim *twin =
            map_add(&validator->dims, &outline->scratch, declared->dim.name, declared);
        if (twin) {
            give_up_on(twin);
            give_up_on(declared);
        }
    }
}
