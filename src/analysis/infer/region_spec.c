/* Turns a spec into a region, and a region into a spec. */
#include "analysis/infer/region.h"
#include "analysis/outputs/formula_value.h"
#include "spec/builder.h"
#include "spec/constraint.h"
#include "spec/formula.h"
#include "symbolic/node.h"

#include <string.h>

static void note_appearances(struct region *region) {
    size_t place = 0;
    for (size_t i = 0; i < region->spec->slot_count; i++) {
        const dynshape_node *leaf = region->spec->slots[i];
        for (size_t j = 0; j < leaf->count; j++) {
            const dynshape_axis *axis = &leaf->axes[j];
            for (size_t k = 0; axis_has_form(axis) && k < axis->form.count; k++) {
                struct region_dim *dim = &region->dims[axis->form.terms[k].dim];
                dim->appearance = dim->appearance ? dim->appearance : ++place;
            }
        }
    }
}

static void copy_values(struct region *region, struct region_dim *copy, const struct dim *dim) {
    copy->values = dim->value_count ? ARENA_ARRAY(&region->arena, int64_t, dim->value_count) : NULL;
    if (copy->values) {
        memcpy(copy->values, dim->values, dim->value_count * sizeof *dim->values);
        copy->value_count = dim->value_count;
    }
}

static const struct expr *excess_of(struct region *region, const struct constraint *constraint) {
    const struct expr *excess = expr_integer(&region->algebra, -constraint->bound);
    for (size_t i = 0; i < constraint->count; i++) {
        const struct monomial *term = &constraint->terms[i];
        const struct expr *product = expr_integer(&region->algebra, term->coefficient);
        for (size_t j = 0; j < term->degree; j++) {
            product = expr_multiply(product, region->dims[term->dims[j]].given);
        }
        excess = expr_add(excess, product);
    }
    return excess;
}

bool region_start(struct region *region, const dynshape_spec *spec) {
    *region = (struct region){.spec = spec, .algebra.arena = &region->arena};
    region->dims = ARENA_ARRAY(&region->arena, struct region_dim, spec->dim_count);
    for (size_t i = 0; region->dims && i < spec->dim_count; i++) {
        const struct dim *dim = &spec->dims[i];
        const struct expr *symbol = expr_symbol(&region->algebra, dim->name, ROLE_DIM, EVERY_SIZE);
        region->dims[i] = (struct region_dim){.symbol = symbol,
                                              .given = symbol,
                                              .tried = symbol,
                                              .is_root = true,
                                              .has_max = dim->has_max,
                                              .range = dim->range,
                                              .opt = dim->has_opt ? dim->opt : NO_VALUE,
                                              .example = NO_VALUE};
        copy_values(region, &region->dims[i], dim);
    }
    for (size_t i = 0; region->dims && i < spec->constraint_count; i++) {
        region->is_void |= !region_constrain(region, excess_of(region, &spec->constraints[i]));
    }
    if (region->dims) {
        note_appearances(region);
    }
    return !region->arena.failed;
}

void region_free(struct region *region) {
    arena_free(&region->arena);
}

static void write_terms(struct buffer *out, const struct expr *polynomial) {
    for (size_t i = 0; i < sum_count(polynomial); i++) {
        const struct term term = sum_term(polynomial, i);
        affine_write_term(out, i, term.coefficient, factor_of(term.expr, 0)->name);
        for (size_t j = 1; j < factor_count(term.expr); j++) {
            buffer_format(out, "*%s", factor_of(term.expr, j)->name);
        }
    }
}

void write_polynomial(struct buffer *out, const struct expr *polynomial) {
    write_terms(out, polynomial);
    affine_write_constant(out, sum_count(polynomial), sum_constant(polynomial));
}

void write_constraint(struct buffer *out, const struct expr *excess) {
    write_terms(out, excess);
    buffer_string(out, " <= ");
    buffer_integer(out, -sum_constant(excess));
}

struct rewriter {
    struct region *region;
    const struct expr **given; /* of each dim */
    struct buffer text;
};

static void add_written(struct rewriter *rewriter, dynshape_builder *builder,
                        const struct expr *size) {
    if (expr_is_integer(size, NULL)) {
        dynshape_add_size(builder, size->integer);
        buffer_truncate(&rewriter->text, 0);
    } else {
        builder_add_written_axis(builder, &rewriter->text);
    }
}

static void rewrite_axis(void *context, dynshape_builder *builder, const dynshape_node *node,
                         size_t index) {
    struct rewriter *rewriter = context;
    const dynshape_axis *axis = &node->axes[index];
    bool has_changed = false;
    for (size_t i = 0; axis_has_form(axis) && i < axis->form.count; i++) {
        const struct region_dim *dim = &rewriter->region->dims[axis->form.terms[i].dim];
        has_changed |= dim->given != dim->symbol;
    }
    if (!has_changed) {
        builder_copy_axis(builder, axis);
        return;
    }
    const struct expr *size = expr_integer(&rewriter->region->algebra, axis->form.constant);
    for (size_t i = 0; i < axis->form.count; i++) {
        const dynshape_term term = axis->form.terms[i];
        size = expr_add(size, expr_times(rewriter->given[term.dim], term.coefficient));
    }
    if (size) {
        write_polynomial(&rewriter->text, size);
        add_written(rewriter, builder, size);
    }
    rewriter->region->is_void |= !size;
}

static void write_given(void *context, struct buffer *out, const char *name, size_t length) {
    const struct region *region = context;
    const struct expr *given = region->dims[spec_dim_named(region->spec, name, length)].given;
    const bool is_whole = given->kind != EXPR_SUM;
    buffer_string(out, is_whole ? "" : "(");
    write_polynomial(out, given);
    buffer_string(out, is_whole ? "" : ")");
}

/* With 8*h for h, "h // 8" is plainer as "h". Any other formula stays as its author wrote it. */
static void rewrite_output_axis(void *context, dynshape_builder *builder, const dynshape_node *node,
                                size_t index) {
    struct rewriter *rewriter = context;
    struct region *region = rewriter->region;
    const dynshape_axis *axis = &node->axes[index];
    if (axis->kind != DYNSHAPE_AXIS_FORMULA) {
        builder_copy_axis(builder, axis);
        return;
    }
    const struct formula_value value =
        formula_value(&region->algebra, region->spec, rewriter->given, axis);
    formula_write(&rewriter->text, axis->text, write_given, region);
    const bool is_plain = strcmp(buffer_text(&rewriter->text), axis->text) != 0 &&
                          expr_is_constant(value.is_defined, 1) &&
                          is_rising_polynomial(value.size, MAX_TERMS);
    if (is_plain) {
        buffer_truncate(&rewriter->text, 0);
        write_polynomial(&rewriter->text, value.size);
    }
    add_written(rewriter, builder, is_plain ? value.size : NULL);
}

static void add_dims(struct region *region, dynshape_builder *builder) {
    for (size_t i = 0; i < region->spec->dim_count; i++) {
        struct region_dim *dim = &region->dims[i];
        if (dim->is_root) {
            dim->tried = dim->symbol;
            builder_copy_dim(builder, &(struct dim){.name = dim->symbol->name,
                                                    .range = dim->range,
                                                    .has_max = dim->has_max,
                                                    .values = dim->values,
                                                    .value_count = dim->value_count,
                                                    .has_opt = dim->opt != NO_VALUE,
                                                    .opt = dim->opt});
        }
    }
}

static void add_constraints(struct rewriter *rewriter, dynshape_builder *builder) {
    const struct region *region = rewriter->region;
    for (size_t i = 0; i < region->constraint_count; i++) {
        if (is_constraint_needed(region, i)) {
            write_constraint(&rewriter->text, region->constraints[i]);
            dynshape_add_constraint(builder, buffer_text(&rewriter->text));
            buffer_truncate(&rewriter->text, 0);
        }
    }
}

dynshape_status region_spec(struct region *region, const char *name, dynshape_spec **spec) {
    const dynshape_spec *given = region->spec;
    struct rewriter rewriter = {
        .region = region,
        .given = ARENA_ARRAY(&region->arena, const struct expr *, given->dim_count)};
    dynshape_builder *builder = NULL;
    *spec = NULL;
    if (region->arena.failed || region->is_void) {
        return region->arena.failed ? DYNSHAPE_NO_MEMORY : DYNSHAPE_INVALID;
    }
    const dynshape_status status = dynshape_builder_new(&builder);
    if (status != DYNSHAPE_OK) {
        return status;
    }
    for (size_t i = 0; i < given->dim_count; i++) {
        rewriter.given[i] = region->dims[i].given;
    }
    builder_set_schema(builder, given->schema);
    add_dims(region, builder);
    add_constraints(&rewriter, builder);
    builder_copy_tree(builder, given->tree, rewrite_axis, &rewriter);
    builder_copy_outputs(builder, given, rewrite_output_axis, &rewriter);
    builder_fail(builder, region->arena.failed || rewriter.text.failed ? DYNSHAPE_NO_MEMORY
                          : region->is_void                            ? DYNSHAPE_INVALID
                                                                       : DYNSHAPE_OK);
    buffer_free(&rewriter.text);
    return builder_finish_derived(builder, name, NULL, spec);
}
