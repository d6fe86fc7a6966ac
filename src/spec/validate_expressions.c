#include "spec/validate_expressions.h"

#include "base/text.h"

#include <inttypes.h>
#include <stdlib.h>

static struct declared_dim *dim_named(const struct validator *validator,
                                      const struct expression *expression, size_t name) {
    const struct span span = expression->names[name];
    return map_find(&validator->dims, expression->text + span.start, span.length);
}

static const struct span *first_unknown_name(const struct validator *validator,
                                             const struct expression *expression) {
    for (size_t i = 0; i < expression->name_count; i++) {
        if (!dim_named(validator, expression, i)) {
            return &expression->names[i];
        }
    }
    return NULL;
}

static int compare_terms(const void *a, const void *b) {
    const size_t left = ((const dynshape_term *)a)->dim;
    const size_t right = ((const dynshape_term *)b)->dim;
    return (left > right) - (left < right);
}

static void normalize(struct validator *validator, const struct expression *expression,
                      struct resolved *resolved) {
    for (size_t i = 0; i < expression->term_count; i++) {
        const struct expression_term *term = &expression->terms[i];
        const size_t dim = dim_named(validator, expression, term->name)->dim.self.dim;
        resolved->terms[i] = (dynshape_term){term->coefficient, dim};
    }
    qsort(resolved->terms, expression->term_count, sizeof *resolved->terms, compare_terms);
    resolved->form = (struct affine){resolved->terms, expression->term_count, expression->constant};
    buffer_truncate(&validator->text, 0);
    form_write(&validator->text, validator->spec, &resolved->form);
}

static void offer_size(struct reporter *reporter, const struct site *site, const char *text) {
    int64_t size = 0;
    if (site->node && parse_integer(text, &size) && size >= 0) {
        report_edit_with(reporter, EDIT_REPLACE, site->origin, "%" PRId64, size);
    }
}

bool resolve_expression(struct validator *validator, const struct site *site, const char *text,
                        struct resolved *resolved) {
    struct reporter *reporter = validator->reporter;
    struct expression expression;
    expression_parse(&expression, text);
    const struct span *unknown = first_unknown_name(validator, &expression);
    const struct span *foreign =
        site->owner ? expression_foreign_name(&expression, site->owner->dim.name) : NULL;
    const bool is_sound = expression_is_sound(&expression);

    resolved->form = (struct affine){0};
    if (is_sound && !unknown) {
        normalize(validator, &expression, resolved);
    }
    if (foreign && !expression.syntax) {
        report_foreign_symbol(validator, site, text, *foreign, expression.name_count > 1);
    } else if (unknown && !expression.syntax) {
        report_unknown_dim(validator, site, text, *unknown);
    } else if (!is_sound) {
        expression_report(&expression, reporter, at_site(reporter, site));
        offer_size(reporter, site, text);
    } else if (validator->text.length > MAX_EXPRESSION_BYTES) {
        report(reporter, RULE_LIMIT_EXCEEDED, at_site(reporter, site),
               "in its canonical spelling the expression is longer than the limit of %d bytes",
               MAX_EXPRESSION_BYTES);
    } else {
        return !validator->text.failed && resolved->form.count;
    }
    return false;
}

static void report_negative(struct validator *validator, const struct site *site, const char *text,
                            const struct affine *form, int64_t min) {
    struct reporter *reporter = validator->reporter;
    const struct dim *root = &validator->spec->dims[form->terms[0].dim];
    if (form->count > 1) {
        report(reporter, RULE_EXPRESSION_OUT_OF_RANGE, at_site(reporter, site),
               "%s is %" PRId64 " when its dims are at their minimums", quote(text).text, min);
        report_help(reporter, "raise the min of one of them");
        return;
    }
    report(reporter, RULE_EXPRESSION_OUT_OF_RANGE, at_site(reporter, site),
           "%s is %" PRId64 " when %s is %" PRId64, quote(text).text, min, quote(root->name).text,
           root->range.low);
    report_help(reporter, "raise the min of %s to %" PRId64, quote(root->name).text,
                affine_preimage(form, AFFINE_SIZES).low);
}

bool check_expression_range(struct validator *validator, const struct site *site, const char *text,
                            const struct affine *form) {
    const dynshape_spec *spec = validator->spec;
    struct reporter *reporter = validator->reporter;
    for (size_t i = 0; i < form->count; i++) {
        if (validator->outline->dims[form->terms[i].dim]->has_unreadable_range) {
            return true;
        }
    }
    int64_t min = 0;
    int64_t max = 0;
    const bool min_fits = form_min(spec, form, &min) && min <= AFFINE_MAX;
    if (min_fits && min < 0) {
        report_negative(validator, site, text, form, min);
        return false;
    }
    if (min_fits &&
        (form_is_unbounded(spec, form) || (form_max(spec, form, &max) && max <= AFFINE_MAX))) {
        return true;
    }
    report(reporter, RULE_EXPRESSION_OUT_OF_RANGE, at_site(reporter, site),
           "%s can exceed the largest size, 2^63-2", quote(text).text);

    if (min_fits && form->count == 1) {
        report_help(reporter, "lower the max of %s to %" PRId64 " or less",
                    quote(spec->dims[form->terms[0].dim].name).text,
                    affine_preimage(form, AFFINE_SIZES).high);
    } else {
        report_help(reporter, "lower the bounds of its dims");
    }
    return false;
}

void check_expression_spelling(struct validator *validator, const struct site *site,
                               const char *text) {
    struct reporter *reporter = validator->reporter;
    const char *canonical = buffer_text(&validator->text);
    if (!equals(text, canonical) && reporter_wants(reporter, RULE_NON_CANONICAL_EXPRESSION)) {
        report(reporter, RULE_NON_CANONICAL_EXPRESSION, at_site(reporter, site),
               "%s is another spelling of %s", quote(text).text, quote(canonical).text);
        report_help(reporter,
                    site->is_constraint ? "write %s"
                                        : "write %s, since PyTorch matches expressions as text",
                    quote(canonical).text);
        /* A canonical spelling holds nothing that JSON must escape. */
        report_edit_with(reporter, EDIT_REPLACE, site->origin, "\"%s\"", canonical);
    }
}
