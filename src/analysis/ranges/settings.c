#include "analysis/ranges/settings.h"

#include "base/suggest.h"
#include "spec/constraint.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_LISTED_DIMS = 8 };

static void report_unknown(const dynshape_spec *spec, const char *name, struct reporter *reporter) {
    struct suggestion suggestion = suggest_for(name, strlen(name));
    struct buffer names = {0};
    for (size_t i = 0; i < spec->dim_count; i++) {
        suggest_consider(&suggestion, spec->dims[i].name);
        if (i < MOST_LISTED_DIMS) {
            buffer_format(&names, "%s%s", i ? ", " : "", quote(spec->dims[i].name).text);
        }
    }
    if (spec->dim_count > MOST_LISTED_DIMS) {
        buffer_format(&names, " and %zu more", spec->dim_count - MOST_LISTED_DIMS);
    }
    report(reporter, RULE_BAD_OPTION, at_origin(0), "there is no dim %s to give a range",
           quote(name).text);
    if (suggestion.best) {
        report_help(reporter, "did you mean %s?", quote(suggestion.best).text);
    } else if (spec->dim_count) {
        report_help(reporter, "the spec has %s", buffer_text(&names));
    } else {
        report_help(reporter, "the spec has no dims");
    }
    reporter->out_of_memory |= names.failed;
    buffer_free(&names);
}

static void warn_of_losses(const struct dim *dim, const struct dim *set, dynshape_range range,
                           struct reporter *reporter) {
    if (dim->value_count) {
        const size_t kept =
            values_below(dim, set->range.high) - values_below(dim, set->range.low) + 1;
        report(reporter, RULE_LOSSY_CONVERSION, at_dim(reporter, dim),
               "%s takes only its listed values: %s keeps %zu of the %zu, and adds none",
               quote(dim->name).text, range_text(range).text, kept, dim->value_count);
        report_help(reporter, "for other sizes, change the \"values\" in the spec");
    }
    if (dim->has_opt && !interval_holds(set->range, dim->opt)) {
        report(reporter, RULE_LOSSY_CONVERSION, at_dim(reporter, dim),
               "the opt of %s, %" PRId64 ", is outside %s, and is dropped", quote(dim->name).text,
               dim->opt, range_text(range).text);
        report_help(reporter, "emit takes another size to tune for from --opt");
    }
}

static void set_range(struct dim *dim, dynshape_range range, struct reporter *reporter) {
    if (range.min < 0 || (range.max != DYNSHAPE_UNBOUNDED && range.max < range.min)) {
        report(reporter, RULE_BAD_OPTION, at_origin(0), "%s is no range of sizes for %s",
               range_text(range).text, quote(dim->name).text);
        report_help(reporter, "sizes start at 0, and the least comes first");
        return;
    }
    struct dim widest = *dim;
    widest.range = dim->value_count ? dim->range : EVERY_SIZE;
    struct dim set = dim_within(&widest, interval_of_range(range));
    set.has_max = dim->value_count || range.max != DYNSHAPE_UNBOUNDED;
    if (interval_is_empty(set.range)) {
        report(reporter, RULE_BAD_OPTION, at_dim(reporter, dim),
               "none of the values of %s is in %s", quote(dim->name).text, range_text(range).text);
        report_help(reporter, "take in one of them, or change the \"values\" in the spec");
        return;
    }
    if (range.min != range.max) { /* a pin gives just what was asked for */
        warn_of_losses(dim, &set, range, reporter);
    }
    *dim = set;
}

struct dim *apply_settings(const dynshape_spec *spec, const dynshape_range_setting *settings,
                           size_t count, struct reporter *reporter, struct arena *arena) {
    struct dim *dims = ARENA_ARRAY(arena, struct dim, spec->dim_count);
    bool *is_set = ARENA_ARRAY(arena, bool, spec->dim_count);
    if (!dims || !is_set) {
        return NULL;
    }
    for (size_t i = 0; i < spec->dim_count; i++) {
        dims[i] = spec->dims[i];
    }
    for (size_t i = 0; i < count; i++) {
        size_t at = 0;
        if (!dynshape_dim_find(spec, settings[i].dim, &at)) {
            report_unknown(spec, settings[i].dim, reporter);
        } else if (is_set[at]) {
            report(reporter, RULE_BAD_OPTION, at_origin(0), "%s is given a range twice",
                   quote(settings[i].dim).text);
            report_help(reporter, "keep one of them");
        } else {
            is_set[at] = true;
            set_range(&dims[at], settings[i].range, reporter);
        }
    }
    return dims;
}
