/* One pass of symbolic sizes through a model. It decides nothing: it gives each value a tensor, and
 * lists what the layers require. */
#ifndef OPS_RUN_H
#define OPS_RUN_H

#include "graph/model.h"
#include "ops/requirement.h"
#include "symbolic/decide/solver.h"

#include <setjmp.h>

/* Start with run_start and end with run_free. It must not move. */
struct run {
    struct arena arena; /* holds all that the run makes; a failure shows here */
    struct algebra algebra;
    struct solver solver;
    const struct model *model;
    struct reporter *reporter; /* for bad-model */
    struct map ops;            /* the registry, by name */

    const struct tensor **tensors; /* the latest of each value, by its index */
    struct map model_symbols;      /* what each stands for, by name */
    struct requirement *requirements;
    size_t requirement_count;

    const struct expr *facts; /* taken to be true throughout */
    const struct expr *path;  /* where the layer at hand is run: the case, and the branches taken */

    /* Where no reduction so far has left the shape that the standard gives it. */
    const struct expr *is_as_inferred;

    /* A rule that must know whether a condition holds splits the shapes into cases, and the model
     * is run once for each. The list grows, and the case at hand narrows, as it runs. */
    const struct expr **cases;
    size_t case_count;
    size_t case_index;

    struct step *first_step; /* each leads to the next that was begun */
    struct step *last_step;

    size_t steps;         /* layers applied, in all cases and turns of loops */
    size_t trusted_steps; /* of these, those whose shapes are taken from the file */
    bool trusts_indices;  /* a layer reads at indices that come from values */
    uint64_t max_work;    /* of the algebra */
    uint64_t max_bytes;   /* of the arena */
    size_t element_depth;
    size_t element_steps;

    const struct op **declared; /* the declared rules that were applied, each once */
    size_t declared_count;

    /* Set where attributes are text with no type: gives the one of that name, in that kind if it
     * can be read so, or NULL. */
    const struct attribute *(*loose_attribute)(void *context, const char *name,
                                               enum attribute_kind kind);
    void *loose_context;
    bool forgets_data_bounds; /* so a size that depends on values never comes out as a number */

    /* Runs a subgraph, whose inputs have their tensors. It is here so that rules need not call back
     * into what calls them. */
    void (*run_graph)(struct run *run, const struct graph *graph, const struct step *caller);
};

enum step_outcome { STEP_FOLLOWED, STEP_ALWAYS_FAILS, STEP_GIVEN_UP };

/* One application of a rule to a node. It lasts as long as the run. */
struct step {
    struct run *run;
    const struct node *node;
    const struct op *op;          /* NULL if there is no rule */
    const struct step *caller;    /* whose subgraph or function holds the node, or NULL */
    const struct tensor **inputs; /* as the node's; NULL where one is left out */
    size_t input_count;
    struct tensor **outputs;
    size_t output_count;
    int64_t version;
    bool is_guessed; /* an input is */
    enum step_outcome outcome;
    const struct step *next;
    jmp_buf *escape; /* while the rule runs */
};

/* Its name or, if it has none, that of its first output. */
static inline const char *node_label(const struct node *node) {
    const bool has_output = node->output_count && node->outputs[0];
    return node->name[0] || !has_output ? node->name : node->outputs[0]->name;
}

/* Whether the run has reached a limit on its work or its memory, and follows no further layer. */
static inline bool run_is_spent(const struct run *run) {
    return run->algebra.work > run->max_work || arena_size(&run->arena) > run->max_bytes;
}

#define PAST_WORK_LIMIT "comes after the limit on work has been reached"

/* A failure shows in the run's arena. */
void add_requirement(struct run *run, struct requirement requirement);

/* A symbol with no name. */
const struct expr *fresh_symbol(struct run *run, enum symbol_role role, struct interval range);

/* A stored expression in the run's terms. A symbol of the model that nothing has bound becomes a
 * fresh one, the same each time. */
const struct expr *from_model(struct run *run, const struct expr *stored);

/* A zeroed tensor of this kind, or NULL. */
struct tensor *new_tensor(struct run *run, enum tensor_kind kind);

/* Copies the sizes; each that is NULL becomes a symbol of ROLE_OPAQUE. NULL if memory runs out. */
struct tensor *new_shaped_tensor(struct run *run, enum element_type type,
                                 const struct shape *shape);

/* What the file says of a value. Its elements are taken to depend on values. */
struct tensor *stored_tensor(struct run *run, const struct value *value);
struct tensor *constant_tensor(struct run *run, const struct constant *constant);

/* The tensor that a value has now; NULL if `value` is, or if memory ran out. */
const struct tensor *tensor_of(struct run *run, const struct value *value);

#endif
