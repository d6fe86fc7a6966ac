/* Names in expressions that do not belong there. */
#include "base/identifier.h"
#include "base/suggest.h"
#include "base/text.h"
#include "spec/validator.h"

/* Each suggestion looks at every dim, so they stop before they could make a run quadratic. */
enum { MOST_SUGGESTION_WORK = 200000 };

void mention_names(struct validator *validator, const char *text) {
    while (*text) {
        const size_t length = identifier_length(text);
        struct declared_dim *named = map_find(&validator->dims, text, length);
        if (named) {
            named->is_mentioned = true;
        }
        text += length ? length : 1;
    }
}

static struct declared_dim *nearest_dim(struct validator *validator, const char *name,
                                        size_t length) {
    const struct outline *outline = validator->outline;
    if (validator->suggestion_work > MOST_SUGGESTION_WORK) {
        return NULL;
    }
    validator->suggestion_work += outline->dim_count;
    struct suggestion suggestion = suggest_for(name, length);
    struct declared_dim *nearest = NULL;
    for (size_t i = 0; i < outline->dim_count; i++) {
        if (suggest_consider(&suggestion, outline->dims[i]->dim.name)) {
            nearest = outline->dims[i];
        }
    }
    return nearest;
}

static bool help_with_hint_word(struct reporter *reporter, const char *name, size_t length) {
    static const struct {
        const char *word;
        const char *spelling;
    } words[] = {{"AUTO", "\"_DimHint.AUTO\""},       {"auto", "\"_DimHint.AUTO\""},
                 {"DYNAMIC", "\"_DimHint.DYNAMIC\""}, {"dynamic", "\"_DimHint.DYNAMIC\""},
                 {"STATIC", "\"_DimHint.STATIC\""},   {"static", "\"_DimHint.STATIC\""},
                 {"None", "null, with no quotes"},    {"null", "null, with no quotes"}};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (span_equals(name, length, words[i].word)) {
            report_help(reporter, "did you mean %s?", words[i].spelling);
            return true;
        }
    }
    return false;
}

void report_unknown_dim(struct validator *validator, const struct site *site, const char *text,
                        struct span name) {
    struct reporter *reporter = validator->reporter;
    if (validator->outline->has_unreadable_dims) {
        return;
    }
    const struct quoted quoted = quote_span(text + name.start, name.length);
    report(reporter, RULE_UNKNOWN_DIM, within(at_site(reporter, site), name),
           "%s is not declared in \"dims\"", quoted.text);

    struct declared_dim *nearest = nearest_dim(validator, text + name.start, name.length);
    if (nearest) {
        nearest->is_mentioned = true;
        report_help(reporter, "did you mean %s?", quote(nearest->dim.name).text);
    } else if (!help_with_hint_word(reporter, text + name.start, name.length)) {
        report_help(reporter,
                    "declare it there, as in %s: {\"min\": 1, \"max\": 64, \"derived\": []}",
                    quoted.text);
    }
}

void report_foreign_symbol(struct validator *validator, const struct site *site, const char *text,
                           struct span name, bool names_owner) {
    struct reporter *reporter = validator->reporter;
    const struct quoted owner = quote(site->owner->dim.name);
    const struct quoted foreign = quote_span(text + name.start, name.length);
    report(reporter, RULE_FOREIGN_SYMBOL, within(at_site(reporter, site), name),
           "%s is listed under %s but depends on %s", quote(text).text, owner.text, foreign.text);

    if (!map_find(&validator->dims, text + name.start, name.length)) {
        report_help(reporter, "a derived dim names only its root; did you mean %s?", owner.text);
    } else if (names_owner) {
        report_help(reporter, "an axis that adds two dims is listed in \"sums\", beside \"dims\"");
    } else {
        report_help(reporter, "move it to the \"derived\" list of %s", foreign.text);
    }
}
