/* The rules for "constraints". They run once it is known which dims the inputs give a value to. */
#include "base/text.h"
#include "spec/effective.h"
#include "spec/expansion.h"
#include "spec/validate_expressions.h"

#include <inttypes.h>
#include <stdlib.h>

#define FORM_HELP "a constraint bounds a sum of products of dims, as in \"batch*seq <= 8192\""

/* One entry of the list, as it is being judged. */
struct entry {
    struct validator *validator;
    struct site site;
    const char *text;
    struct arena scratch;
    struct constraint constraint;
    bool has_unreadable_dim;
};

static bool refuse(struct entry *entry, const char *reason) {
    struct reporter *reporter = entry->validator->reporter;
    report(reporter, RULE_BAD_CONSTRAINT, at_site(reporter, &entry->site), "the constraint %s %s",
           quote(entry->text).text, reason);
    report_help(reporter, FORM_HELP);
    return false;
}

static bool refuse_length(struct entry *entry, const char *when) {
    struct reporter *reporter = entry->validator->reporter;
    report(reporter, RULE_LIMIT_EXCEEDED, at_site(reporter, &entry->site),
           "%sthe constraint is longer than the limit of %d bytes", when, MAX_EXPRESSION_BYTES);
    return false;
}

/* Takes the bound, and returns a copy of what stands before "<=", or NULL. */
static const char *split(struct entry *entry) {
    const size_t length = strcspn(entry->text, "<>=!");
    const char *rest = entry->text + length;
    if (strlen(entry->text) > MAX_EXPRESSION_BYTES) {
        refuse_length(entry, "");
    } else if (!take(&rest, "<=")) {
        refuse(entry, *rest ? "compares by something other than \"<=\"" : "has no \"<=\"");
    } else if (skip_spaces(&rest), (rest[0] == '0' && is_digit(rest[1])) ||
                                       !take_integer(&rest, &entry->constraint.bound) ||
                                       rest[strspn(rest, " ")]) {
        refuse(entry, "has no 64-bit decimal integer on its right");
    } else {
        return arena_copy(&entry->scratch, entry->text, length);
    }
    return NULL;
}

static bool check_names(struct entry *entry, const struct expression *left) {
    struct validator *validator = entry->validator;
    struct reporter *reporter = validator->reporter;
    for (size_t i = 0; i < left->name_count; i++) {
        const struct span name = left->names[i];
        const struct declared_dim *named =
            map_find(&validator->dims, left->text + name.start, name.length);
        if (!named) {
            report_unknown_dim(validator, &entry->site, left->text, name);
            return false;
        }
        if (!named->is_used && !named->is_mentioned && !validator->outline->has_unreadable_tree) {
            report(reporter, RULE_BAD_CONSTRAINT, within(at_site(reporter, &entry->site), name),
                   "no input has the dim %s, so nothing gives it a value",
                   quote(named->dim.name).text);
            report_help(reporter, "put it on an axis, or remove the constraint");
            return false;
        }
        entry->has_unreadable_dim |= named->has_unreadable_range;
    }
    return true;
}

static bool check_left(struct entry *entry, const char *text) {
    struct reporter *reporter = entry->validator->reporter;
    struct expression left;
    expression_parse_formula(&left, text);
    if (left.syntax) {
        expression_report(&left, reporter, at_site(reporter, &entry->site));
        return false;
    }
    if (!check_names(entry, &left)) {
        return false;
    }
    if (left.non_linear_span.length || strchr(text, '/')) {
        return refuse(entry, "uses an operator other than \"+\" and \"*\"");
    }
    return !left.overflow_span.length || refuse(entry, "overflows a 64-bit integer");
}

/* A constant on the left moves to the right. */
static bool take_terms(struct entry *entry, const char *left) {
    struct constraint *constraint = &entry->constraint;
    struct expansion sum;
    const enum expansion_fault fault = expand(entry->validator->spec, left, &entry->scratch, &sum);
    if (entry->scratch.failed) {
        return false;
    }
    if (fault == EXPANSION_TOO_LONG) {
        return refuse_length(entry, "multiplied out, ");
    }
    const size_t constants = sum.count && !sum.terms[0].degree;
    if (fault || (constants && __builtin_sub_overflow(constraint->bound, sum.terms[0].coefficient,
                                                      &constraint->bound))) {
        return refuse(entry, "overflows a 64-bit integer");
    }
    if (sum.count == constants) {
        return refuse(entry, "depends on no dim");
    }
    constraint->terms = sum.terms + constants;
    constraint->count = sum.count - constants;
    for (size_t i = 0; i < constraint->count; i++) {
        if (constraint->terms[i].coefficient < 0) {
            return refuse(entry, "subtracts a dim");
        }
    }
    return true;
}

static bool check_minima(struct entry *entry, const int64_t *minima) {
    struct reporter *reporter = entry->validator->reporter;
    if (constraint_holds(&entry->constraint, minima)) {
        return true;
    }
    const uint64_t total = constraint_total(&entry->constraint, minima);
    report(reporter, RULE_BAD_CONSTRAINT, at_site(reporter, &entry->site),
           "no inputs meet %s: with each dim at its min, the dims already come to %s%" PRIu64,
           quote(entry->text).text, total == UINT64_MAX ? "at least " : "", total);
    report_help(reporter, "raise the bound, or lower a min");
    return false;
}

static void store(struct entry *entry, const char *canonical) {
    dynshape_spec *spec = entry->validator->spec;
    struct constraint kept = entry->constraint;
    struct monomial *terms = ARENA_ARRAY(&spec->arena, struct monomial, kept.count);
    for (size_t i = 0; terms && i < kept.count; i++) {
        size_t *dims = ARENA_ARRAY(&spec->arena, size_t, kept.terms[i].degree);
        if (dims) {
            memcpy(dims, kept.terms[i].dims, kept.terms[i].degree * sizeof *dims);
        }
        terms[i] = (struct monomial){kept.terms[i].coefficient, dims, kept.terms[i].degree};
    }
    kept.terms = terms;
    kept.text = arena_string(&spec->arena, canonical);
    if (!spec->arena.failed) {
        spec->constraints[spec->constraint_count++] = kept;
        map_add(&entry->validator->constraints, scratch_of(entry->validator), kept.text, spec);
    }
}

/* Returns whether the entry is sound. */
static bool validate_entry(struct entry *entry, const int64_t *minima) {
    struct validator *validator = entry->validator;
    struct reporter *reporter = validator->reporter;
    const char *left = split(entry);
    if (!left || !check_left(entry, left) || !take_terms(entry, left) ||
        entry->has_unreadable_dim || !check_minima(entry, minima)) {
        return false;
    }
    buffer_truncate(&validator->text, 0);
    constraint_write(&validator->text, validator->spec, &entry->constraint);
    const char *canonical = buffer_text(&validator->text);
    if (validator->text.length > MAX_EXPRESSION_BYTES) {
        return refuse_length(entry, "in its canonical spelling ");
    }
    check_expression_spelling(validator, &entry->site, entry->text);
    if (!map_get(&validator->constraints, canonical)) {
        store(entry, canonical);
    } else if (validator->outline->kind != OUTLINE_BUILT) {
        report(reporter, RULE_UNUSED_EXPRESSION, at_site(reporter, &entry->site),
               "%s is listed twice", quote(canonical).text);
        report_help(reporter, "remove this entry");
        report_edit(reporter, EDIT_REMOVE, entry->site.origin);
    }
    return true;
}

static void warn_for_torch(struct reporter *reporter, const struct declared_list *list) {
    point_to_key(reporter, CONSTRAINTS_KEY);
    report(reporter, RULE_TORCH_EXTENSION, at_key(at_origin(list->origin)),
           "PyTorch's loader refuses \"" CONSTRAINTS_KEY "\"");
    if (list->count) {
        report_help(reporter, "`dynshape emit --to torch` writes a copy that it takes");
    } else {
        report_help(reporter, "remove the empty list");
        report_edit(reporter, EDIT_REMOVE, list->origin);
    }
}

static int compare_constraints(const void *a, const void *b) {
    return strcmp(((const struct constraint *)a)->text, ((const struct constraint *)b)->text);
}

void validate_constraints(struct validator *validator) {
    dynshape_spec *spec = validator->spec;
    const struct declared_list *list = &validator->outline->constraints;
    if (!list->origin && !list->count) {
        return;
    }
    warn_for_torch(validator->reporter, list);
    int64_t *minima = least_point(spec, scratch_of(validator));
    spec->constraints = ARENA_ARRAY(&spec->arena, struct constraint, list->count);
    if (!minima || !spec->constraints) {
        return;
    }
    for (size_t i = 0; i < list->count; i++) {
        const struct declared_text *declared = &list->entries[i];
        struct entry entry = {
            .validator = validator,
            .site = {.is_constraint = true, .index = i, .origin = declared->origin},
            .text = declared->text,
            .constraint = {.origin = declared->origin, .written_index = i}};
        if (entry.text && !validate_entry(&entry, minima)) {
            mention_names(validator, entry.text);
        }
        validator->reporter->out_of_memory |= entry.scratch.failed;
        arena_free(&entry.scratch);
    }
    qsort(spec->constraints, spec->constraint_count, sizeof *spec->constraints,
          compare_constraints);
    if (!validator->reporter->errors) {
        find_greatest_sizes(spec, minima);
    }
}
