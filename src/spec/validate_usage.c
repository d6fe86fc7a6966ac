/* The rules that need to know how every dim and listing is used, and what PyTorch refuses. */
#include "spec/torch_names.h"
#include "spec/validator.h"

static bool may_be_used(const struct validator *validator, const struct declared_dim *declared) {
    return declared->is_mentioned || validator->outline->has_unreadable_tree;
}

static void check_for_torch(struct reporter *reporter, const struct declared_dim *declared) {
    const struct dim *dim = &declared->dim;
    if (reporter_wants(reporter, RULE_TORCH_RESERVED_NAME) && is_reserved_name(dim->name)) {
        report(reporter, RULE_TORCH_RESERVED_NAME, at_dim(reporter, dim),
               "PyTorch's loader takes %s for a name of Python's or sympy's",
               quote(dim->name).text);
        report_help(reporter, "rename the dim, for example to \"%s_\"", dim->name);
    }
    if (!declared->has_bad_name && !is_portable_name(dim->name)) {
        report(reporter, RULE_TORCH_RESERVED_NAME, at_dim(reporter, dim),
               "PyTorch's loader refuses %s on older Pythons, which lack one of its characters",
               quote(dim->name).text);
        report_help(reporter, "rename the dim, with characters of Unicode 13");
    }
    if (!dim->has_max && !declared->has_unreadable_range) {
        report(reporter, RULE_TORCH_NULL_MAX, at_dim_max(reporter, dim),
               "PyTorch's loader refuses %s, which has no max", quote(dim->name).text);
        report_help(reporter, "give it the largest size that the model must take");
    }
}

static void check_dim(struct validator *validator, const struct declared_dim *declared) {
    struct reporter *reporter = validator->reporter;
    if (declared->is_used || validator->outline->kind != OUTLINE_DRAFT) {
        check_for_torch(reporter, declared);
    }
    if (!declared->is_used && !may_be_used(validator, declared)) {
        report(reporter, RULE_UNUSED_DIM, at_dim(reporter, &declared->dim), "no axis uses %s",
               quote(declared->dim.name).text);
        report_help(reporter, "put it on an axis, or remove it");
        report_edit(reporter, EDIT_REMOVE, declared->dim.origin);
    }
}

static bool check_sum(struct validator *validator, const struct listing *sum) {
    struct reporter *reporter = validator->reporter;
    for (size_t i = 0; i < sum->form.count; i++) {
        struct declared_dim *root = validator->outline->dims[sum->form.terms[i].dim];
        if (!root->is_determined && !may_be_used(validator, root)) {
            report(reporter, RULE_BAD_SUM, at_site(reporter, &sum->site),
                   "%s cannot be solved: no other axis gives the value of %s",
                   quote(sum->text).text, quote(root->dim.name).text);
            report_help(reporter, "use %s on an axis by itself, or give the sum a dim of its own",
                        quote(root->dim.name).text);
            return false;
        }
    }
    return true;
}

static void check_listing(struct validator *validator, const struct listing *listing) {
    struct reporter *reporter = validator->reporter;
    /* An undeclared sum has drawn its one error already. */
    const bool is_undeclared = listing->site.node && validator->outline->kind == OUTLINE_SPEC;
    if (listing->form.count > 1 && !is_undeclared && !check_sum(validator, listing)) {
        return;
    }
    for (size_t i = 0; i < listing->form.count; i++) {
        const struct declared_dim *root = validator->outline->dims[listing->form.terms[i].dim];
        if (!root->is_used || may_be_used(validator, root)) {
            return;
        }
    }
    if (!listing->is_used) {
        report(reporter, RULE_UNUSED_EXPRESSION, at_site(reporter, &listing->site),
               "no axis uses %s", quote(listing->text).text);
        report_help(reporter, "put it on an axis, or remove it");
        report_edit(reporter, EDIT_REMOVE, listing->site.origin);
    }
}

static void warn_of_sums(struct validator *validator, const struct listing *first_sum) {
    struct reporter *reporter = validator->reporter;
    const struct declared_list *sums = &validator->outline->sums;
    const bool is_spec = validator->outline->kind == OUTLINE_SPEC;
    if (is_spec ? !sums->origin : !first_sum) {
        return;
    }
    if (is_spec) {
        point_to_key(reporter, "sums");
    }
    report(reporter, RULE_TORCH_EXTENSION,
           is_spec ? at_key(at_origin(sums->origin)) : at_site(reporter, &first_sum->site),
           "PyTorch's loader refuses sums");
    if (is_spec && sums->count == 0) {
        report_help(reporter, "remove the empty list");
        report_edit(reporter, EDIT_REMOVE, sums->origin);
    } else {
        report_help(reporter, "`dynshape emit --to torch` writes a copy that it takes");
    }
}

void validate_usage(struct validator *validator) {
    struct reporter *reporter = validator->reporter;
    const struct outline *outline = validator->outline;
    const struct listing *first_sum = NULL;
    for (size_t i = 0; i < validator->listing_count; i++) {
        const struct listing *listing = validator->listings[i];
        check_listing(validator, listing);
        if (!first_sum && listing->is_used && listing->form.count > 1) {
            first_sum = listing;
        }
    }
    for (size_t i = 0; i < outline->dim_count; i++) {
        check_dim(validator, dim_in_turn(outline, i));
    }
    warn_of_sums(validator, first_sum);
    if (validator->spec->schema) {
        point_to_key(reporter, "$schema");
        report(reporter, RULE_TORCH_SCHEMA_KEY, at_key(at_origin(outline->schema_origin)),
               "PyTorch's loader refuses the \"$schema\" key");
        report_help(reporter, "if PyTorch must load this file, name the schema in the editor's "
                              "settings instead");
    }
}
