#include "analysis/diff/outputs.h"

#include "analysis/diff/conditions.h"
#include "analysis/outputs/formula_value.h"
#include "base/text.h"
#include "spec/formula.h"
#include "symbolic/decide/solver.h"

#include <inttypes.h>
#include <stdio.h>

struct comparer {
    struct differ *differ;
    struct algebra algebra;
    struct solver solver;
    const struct expr **dims[2]; /* both in the old dims; NULL for a new one that nothing ties */
    const struct expr *tied;     /* where the new dims are whole numbers */
    struct buffer text;
};

static void tie_dim(struct comparer *comparer, const struct shared_axis *shared) {
    const dynshape_axis *old = &shared->leaves[SIDE_OLD]->axes[shared->index];
    const dynshape_axis *new = &shared->leaves[SIDE_NEW]->axes[shared->index];
    if (!axis_has_form(old) || !axis_has_form(new) || new->form.count != 1 ||
        comparer->dims[SIDE_NEW][new->form.terms->dim]) {
        return;
    }
    const dynshape_term root = new->form.terms[0];
    const struct expr *size = expr_subtract(expr_integer(&comparer->algebra, old->form.constant),
                                            expr_integer(&comparer->algebra, new->form.constant));
    for (size_t i = 0; i < old->form.count; i++) {
        const dynshape_term term = old->form.terms[i];
        size = expr_add(size, expr_times(comparer->dims[SIDE_OLD][term.dim], term.coefficient));
    }
    comparer->dims[SIDE_NEW][root.dim] = expr_over(size, root.coefficient);
    comparer->tied = expr_and(comparer->tied, expr_is(expr_modulo(size, root.coefficient), 0));
}

/* Outputs need agree only where the old spec accepts inputs. What cannot be said is left out. */
static void assume_restrictions(struct comparer *comparer) {
    const struct region *region = &comparer->differ->old_region;
    const struct expr *const *dims = comparer->dims[SIDE_OLD];
    for (size_t i = 0; i < region->spec->dim_count; i++) {
        comparer->tied =
            and_if_built(comparer->tied, values_condition(&region->spec->dims[i], dims[i]));
    }
    for (size_t i = 0; i < region->spec->constraint_count; i++) {
        comparer->tied =
            and_if_built(comparer->tied, constraint_condition(&comparer->algebra,
                                                              &region->spec->constraints[i], dims));
    }
}

static bool tie_dims(struct comparer *comparer) {
    struct differ *differ = comparer->differ;
    for (size_t side = SIDE_OLD; side <= SIDE_NEW; side++) {
        comparer->dims[side] =
            ARENA_ARRAY(&differ->scratch, const struct expr *, differ->specs[side]->dim_count);
    }
    if (differ->scratch.failed) {
        return false;
    }
    for (size_t i = 0; i < differ->specs[SIDE_OLD]->dim_count; i++) {
        const struct dim *dim = &differ->specs[SIDE_OLD]->dims[i];
        comparer->dims[SIDE_OLD][i] =
            expr_symbol(&comparer->algebra, dim->name, ROLE_DIM, dim->range);
    }
    comparer->tied = expr_integer(&comparer->algebra, 1);
    for (size_t i = 0; i < differ->axis_count; i++) {
        tie_dim(comparer, &differ->axes[i]);
    }
    if (differ->old_region.is_searched) {
        assume_restrictions(comparer);
    }
    return true;
}

static void write_old_name(void *context, struct buffer *out, const char *name, size_t length) {
    const struct comparer *comparer = context;
    const struct expr *dim =
        comparer->dims[SIDE_NEW][spec_dim_named(comparer->differ->specs[SIDE_NEW], name, length)];
    buffer_string(out, dim && dim->kind == EXPR_SYMBOL ? dim->name : "?");
}

static bool are_same_size(struct comparer *comparer, const dynshape_axis *old,
                          const dynshape_axis *new) {
    const dynshape_spec *const *specs = comparer->differ->specs;
    if (old->kind == DYNSHAPE_AXIS_NULL || new->kind == DYNSHAPE_AXIS_NULL) {
        return old->kind == new->kind;
    }
    /* A mere renaming is settled by its text, however hard the formula is. */
    if (old->text && new->text) {
        buffer_truncate(&comparer->text, 0);
        formula_write(&comparer->text, new->text, write_old_name, comparer);
        if (equals(old->text, buffer_text(&comparer->text))) {
            return true;
        }
    }
    const struct formula_value was =
        formula_value(&comparer->algebra, specs[SIDE_OLD], comparer->dims[SIDE_OLD], old);
    const struct formula_value is =
        formula_value(&comparer->algebra, specs[SIDE_NEW], comparer->dims[SIDE_NEW], new);
    const struct expr *agree =
        expr_and(expr_equal(was.is_defined, is.is_defined),
                 expr_implies(was.is_defined, expr_equal(was.size, is.size)));
    return was.size && is.size && agree &&
           solver_find(&comparer->solver, expr_and(comparer->tied, expr_not(agree)), NULL) ==
               ANSWER_NEVER;
}

static struct quoted describe_axis(const dynshape_axis *axis) {
    struct quoted result = escaped(axis->text ? axis->text : "");
    if (!axis->text) {
        (void)snprintf(result.text, sizeof result.text, "%" PRId64, axis->form.constant);
    }
    return result;
}

static struct quoted describe(const dynshape_node *node) {
    return !node                              ? escaped("not stated")
           : node->kind == DYNSHAPE_NODE_NULL ? escaped("null")
                                              : node_description(node);
}

static void add_replacement(struct differ *differ, const dynshape_node *old,
                            const dynshape_node *new) {
    const dynshape_node *node = old ? old : new;
    add_change(differ, DYNSHAPE_UNDECIDED, node, "%s%s was %s and is now %s",
               node->parent ? "the output " : "",
               node->parent ? node_name(node).text : "\"" OUTPUTS_KEY "\"", describe(old).text,
               describe(new).text);
}

static void compare_nodes(struct comparer *comparer, const dynshape_node *old,
                          const dynshape_node *new);

static void compare_dicts(struct comparer *comparer, const dynshape_node *old,
                          const dynshape_node *new) {
    struct child_finder in_old = {.dict = old, .scratch = &comparer->differ->scratch};
    struct child_finder in_new = {.dict = new, .scratch = &comparer->differ->scratch};
    for (size_t i = 0; i < old->count; i++) {
        compare_nodes(comparer, old->children[i], find_child(&in_new, old->children[i]->name, i));
    }
    for (size_t i = 0; i < new->count; i++) {
        if (!find_child(&in_old, new->children[i]->name, i)) {
            add_replacement(comparer->differ, NULL, new->children[i]);
        }
    }
}

static void compare_nodes(struct comparer *comparer, const dynshape_node *old,
                          const dynshape_node *new) {
    if (old && new && old->kind == DYNSHAPE_NODE_DICT &&new->kind == DYNSHAPE_NODE_DICT) {
        compare_dicts(comparer, old, new);
        return;
    }
    if (!old || !new || old->kind != new->kind || old->count != new->count) {
        add_replacement(comparer->differ, old, new);
        return;
    }
    for (size_t i = 0; i < old->count; i++) {
        if (node_is_container(old)) {
            compare_nodes(comparer, old->children[i], new->children[i]);
        } else if (!are_same_size(comparer, &old->axes[i], &new->axes[i])) {
            add_change(comparer->differ, DYNSHAPE_UNDECIDED, old,
                       "axis %zu of the output %s was %s and is now %s, which may be another size",
                       i, node_name(old).text, describe_axis(&old->axes[i]).text,
                       describe_axis(&new->axes[i]).text);
        }
    }
}

void compare_outputs(struct differ *differ) {
    const dynshape_node *old = differ->specs[SIDE_OLD]->outputs;
    const dynshape_node *new = differ->specs[SIDE_NEW]->outputs;
    struct comparer comparer = {.differ = differ, .algebra.arena = &differ->scratch};
    if ((old || new) && tie_dims(&comparer)) {
        compare_nodes(&comparer, old, new);
    }
    differ->scratch.failed |= comparer.text.failed;
    buffer_free(&comparer.text);
    solver_free(&comparer.solver);
}
