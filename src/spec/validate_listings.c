/* Lists the entries of "derived" and "sums", and matches the axes with them. */
#include "spec/validate_expressions.h"

#include <string.h>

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
    if (!resolve_expression(validator, site, text, &resolved) ||
        !check_sum_size(validator, site, text, &resolved.form) ||
        !(affine_is_root(&resolved.form) ||
          check_expression_range(validator, site, text, &resolved.form))) {
        excuse(validator, site, text);
        if (resolved.form.count) {
            excuse(validator, site, buffer_text(&validator->text));
        }
        return;
    }
    check_expression_spelling(validator, site, text);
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
        struct declared_dim *declared = dim_in_turn(outline, i);
        validate_list(validator, &declared->derived, declared);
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

static void settle_as_form(struct validator *validator, dynshape_axis *axis, const char *text,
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
static bool settle_if_known(struct validator *validator, dynshape_axis *axis, const char *text) {
    const size_t length = strlen(text);
    const struct declared_dim *root = map_find(&validator->dims, text, length);
    if (root) {
        const struct dim *dim = &validator->spec->dims[root->dim.self.dim];
        settle_as_form(validator, axis, dim->name, (struct affine){&dim->self, 1, 0});
        return true;
    }
    struct listing *listing = map_find(&validator->listings_by_text, text, length);
    if (listing) {
        listing->is_used = true;
        settle_as_form(validator, axis, listing->text, listing->form);
    }
    return listing != NULL;
}

static bool settle_by_value(struct validator *validator, const struct site *site,
                            dynshape_axis *axis) {
    const char *text = axis->text;
    struct resolved resolved;
    if (is_excused(validator, text) || !resolve_expression(validator, site, text, &resolved)) {
        return false;
    }
    const char *canonical = buffer_text(&validator->text);
    if (!settle_if_known(validator, axis, canonical)) {
        if (is_excused(validator, canonical) ||
            !check_expression_range(validator, site, text, &resolved.form)) {
            return false;
        }
        const struct listing *listing = add_listing(validator, site, &resolved.form);
        if (!listing) {
            return false;
        }
        report_undeclared(validator, listing);
        settle_if_known(validator, axis, canonical);
    }
    check_expression_spelling(validator, site, text);
    return true;
}

void settle_expression(struct validator *validator, const dynshape_node *node, size_t index) {
    dynshape_axis *axis = &node->axes[index];
    const char *text = axis->text;
    const struct site site = {.node = node, .index = index, .origin = axis->origin};
    if (!settle_if_known(validator, axis, text) && !settle_by_value(validator, &site, axis)) {
        mention_names(validator, text);
    }
}
