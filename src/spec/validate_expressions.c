/* The rules for expressions, in lists and on axes. */
#include "base/text.h"
#include "spec/expression.h"
#include "spec/validator.h"

#include <inttypes.h>

/* An expression over the spec's dims. Its canonical text is in the validator's buffer. */
struct resolved {
    struct affine form; /* has no terms if the expression has no value */
    dynshape_term terms[MAX_EXPRESSION_NAMES];
};

struct place at_site(struct reporter *reporter, const struct site *site) {
    if (site->node) {
        return at_axis(reporter, site->node, site->index);
    }
    if (site->owner) {
        point_to_dim(reporter, site->owner->dim.name, "derived");
    } else {
        point_to_key(reporter, "sums");
    }
    point_to_index(reporter, site->index);
    return at_origin(site->origin);
}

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

static void normalize(struct validator *validator, const struct expression *expression,
                      struct resolved *resolved) {
    for (size_t i = 0; i < expression->term_count; i++) {
        const struct expression_term *term = &expression->terms[i];
        const size_t dim = dim_named(validator, expression, term->name)->dim.self.dim;
        size_t place = i;
        for (; place > 0 && resolved->terms[place - 1].dim > dim; place--) {
            resolved->terms[place] = resolved->terms[place - 1];
        }
        resolved->terms[place] = (dynshape_term){term->coefficient, dim};
    }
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

/* Returns whether the text is sound where it stands, apart from its range. */
static bool resolve(struct validator *validator, const struct site *site, const char *text,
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

static bool check_range(struct validator *validator, const struct site *site, const char *text,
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

static void check_spelling(struct validator *validator, const struct site *site, const char *text) {
    struct reporter *reporter = validator->reporter;
    const char *canonical = buffer_text(&validator->text);
    if (!equals(text, canonical) && reporter_wants(reporter, RULE_NON_CANONICAL_EXPRESSION)) {
        report(reporter, RULE_NON_CANONICAL_EXPRESSION, at_site(reporter, site),
               "%s is another spelling of %s", quote(text).text, quote(canonical).text);
        report_help(reporter, "write %s, since PyTorch matches expressions as text",
                    quote(canonical).text);
        /* A canonical spelling holds nothing that JSON must escape. */
        report_edit_with(reporter, EDIT_REPLACE, site->origin, "\"%s\"", canonical);
    }
}

/* Lists the expression that was resolved last. Returns NULL if memory runs out. */
static struct listing *add_listing(struct validator *validator, const struct site *site,
                                   const struct affine *form) {
    struct arena *arena = &validator->spec->arena;
    struct arena *scratch = scratch_of(validator);
    struct listing *listing = ARENA_NEW(scratch, struct listing);
    dynshape_term *terms = ARENA_ARRAY(arena, dynshape_term, form->count);
    const char *text = arena_string(arena, buffer_text(&validator->text));
    struct listing **listings = arena_grow(scratch, validator->listings, validator->listing_count,
                                           sizeof(struct listing *));
    if (!listing || !terms || !text || !listings) {
        return NULL;
    }
    memcpy(terms, form->terms, form->count * sizeof *terms);
    *listing = (struct listing){text, {terms, form->count, form->constant}, *site, false};
    listings[validator->listing_count++] = listing;
    validator->listings = listings;
    map_add(&validator->listings_by_text, scratch, text, listing);
    return listing;
}

/* An axis that is spelt like a faulty entry, or has its value, draws nothing of its own. */
static void excuse(struct validator *validator, const struct site *site, const char *text) {
    struct arena *scratch = scratch_of(validator);
    struct site *kept = ARENA_NEW(scratch, struct site);
    const char *key = arena_string(scratch, text);
    if (kept && key) {
        *kept = *site;
        map_add(&validator->excused, scratch, key, kept);
    }
}

static bool is_excused(struct validator *validator, const char *text) {
    const struct site *site = map_get(&validator->excused, text);
    if (site && site->owner) {
        site->owner->is_mentioned = true;
    }
    return site != NULL;
}

static bool check_sum_size(struct validator *validator, const struct site *site, const char *text,
                           const struct affine *form) {
    struct reporter *reporter = validator->reporter;
    if (site->owner || form->count > 1) {
        return true;
    }
    const struct quoted root = quote(validator->spec->dims[form->terms[0].dim].name);
    report(reporter, RULE_BAD_SUM, at_site(reporter, site), "the sum %s has only one dim, %s",
           quote(text).text, root.text);
    report_help(reporter, "move it to the \"derived\" list of %s", root.text);
    return false;
}

static void validate_entry(struct validator *validator, const struct site *site, const char *text) {
    struct reporter *reporter = validator->reporter;
    struct resolved resolved;
    if (!resolve(validator, site, text, &resolved) ||
        !check_sum_size(validator, site, text, &resolved.form) ||
        !(affine_is_root(&resolved.form) || check_range(validator, site, text, &resolved.form))) {
        excuse(validator, site, text);
        if (resolved.form.count) {
            excuse(validator, site, buffer_text(&validator->text));
        }
        return;
    }
    check_spelling(validator, site, text);
    if (map_get(&validator->listings_by_text, buffer_text(&validator->text))) {
        report(reporter, RULE_UNUSED_EXPRESSION, at_site(reporter, site), "%s is listed twice",
               quote(buffer_text(&validator->text)).text);
        report_help(reporter, "remove this entry");
        report_edit(reporter, EDIT_REMOVE, site->origin);
    } else if (!affine_is_root(&resolved.form)) {
        add_listing(validator, site, &resolved.form);
    }
}

static void validate_list(struct validator *validator, const struct declared_list *list,
                          struct declared_dim *owner) {
    for (size_t i = 0; i < list->count; i++) {
        const struct declared_text *entry = &list->entries[i];
        const struct site site = {.owner = owner, .index = i, .origin = entry->origin};
        if (entry->text && owner && owner->has_bad_name) {
            /* An expression over such a name cannot parse, through no fault of its own. */
            excuse(validator, &site, entry->text);
        } else if (entry->text) {
            validate_entry(validator, &site, entry->text);
        }
    }
}

void validate_lists(struct validator *validator) {
    const struct outline *outline = validator->outline;
    for (size_t i = 0; i < outline->dim_count; i++) {
        validate_list(validator, &outline->dims[i]->derived, outline->dims[i]);
    }
    validate_list(validator, &outline->sums, NULL);
}

static void report_undeclared(struct validator *validator, const struct listing *listing) {
    struct reporter *reporter = validator->reporter;
    const struct outline *outline = validator->outline;
    const struct declared_dim *root = outline->dims[listing->form.terms[0].dim];
    const bool is_sum = listing->form.count > 1;
    const struct declared_list *list = is_sum ? &outline->sums : &root->derived;
    if (outline->kind != OUTLINE_SPEC || list->is_unreadable || outline->has_unreadable_dims) {
        return;
    }
    const struct quoted text = quote(listing->text);
    report(reporter, RULE_UNDECLARED_EXPRESSION, at_site(reporter, &listing->site),
           "%s is not listed %s%s", text.text, is_sum ? "in \"sums\"" : "under ",
           is_sum ? "" : quote(root->dim.name).text);
    if (!is_sum) {
        report_help(reporter, "add %s to the \"derived\" list of %s", text.text,
                    quote(root->dim.name).text);
    } else if (list->origin) {
        report_help(reporter, "add %s to that list", text.text);
    } else {
        report_help(reporter, "add \"sums\": [%s] after \"dims\"", text.text);
        report_edit_with(reporter, EDIT_APPEND, outline->origin, "\"sums\": []");
    }
    report_edit_with(reporter, EDIT_APPEND, list->origin, "\"%s\"", listing->text);
}

static void use(struct validator *validator, dynshape_axis *axis, const char *text,
                struct affine form) {
    *axis = (dynshape_axis){
        .kind = DYNSHAPE_AXIS_EXPRESSION, .origin = axis->origin, .text = text, .form = form};
    for (size_t i = 0; i < form.count; i++) {
        struct declared_dim *root = validator->outline->dims[form.terms[i].dim];
        root->is_used = true;
        root->is_determined |= form.count == 1;
    }
}

/* Settles the axis if `text` is a root or is listed. */
static bool use_known(struct validator *validator, dynshape_axis *axis, const char *text) {
    const size_t length = strlen(text);
    const struct declared_dim *root = map_find(&validator->dims, text, length);
    if (root) {
        const struct dim *dim = &validator->spec->dims[root->dim.self.dim];
        use(validator, axis, dim->name, (struct affine){&dim->self, 1, 0});
        return true;
    }
    struct listing *listing = map_find(&validator->listings_by_text, text, length);
    if (listing) {
        listing->is_used = true;
        use(validator, axis, listing->text, listing->form);
    }
    return listing != NULL;
}

static bool settle_by_value(struct validator *validator, const struct site *site,
                            dynshape_axis *axis) {
    const char *text = axis->text;
    struct resolved resolved;
    if (is_excused(validator, text) || !resolve(validator, site, text, &resolved)) {
        return false;
    }
    const char *canonical = buffer_text(&validator->text);
    if (!use_known(validator, axis, canonical)) {
        if (is_excused(validator, canonical) ||
            !check_range(validator, site, text, &resolved.form)) {
            return false;
        }
        const struct listing *listing = add_listing(validator, site, &resolved.form);
        if (!listing) {
            return false;
        }
        report_undeclared(validator, listing);
        use_known(validator, axis, canonical);
    }
    check_spelling(validator, site, text);
    return true;
}

void settle_expression(struct validator *validator, const dynshape_node *node, size_t index) {
    dynshape_axis *axis = &node->axes[index];
    const char *text = axis->text;
    const struct site site = {.node = node, .index = index, .origin = axis->origin};
    if (!use_known(validator, axis, text) && !settle_by_value(validator, &site, axis)) {
        mention_names(validator, text);
    }
}
