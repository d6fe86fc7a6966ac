/* Pairs the spec's "outputs" with the model's, and requires the sizes that they state. */
#include "analysis/verify/outputs.h"

#include "analysis/outputs/formula_value.h"
#include "analysis/verify/messages/wording.h"
#include "base/suggest.h"
#include "base/text.h"
#include "spec/node_flat_name.h"
#include "symbolic/print.h"

enum { MOST_LISTED_NAMES = 8, MOST_SUGGESTIONS = 50 };

/* The part of the spec that a requirement is from. */
struct output_claim {
    const dynshape_node *node;
    const dynshape_axis *axis;   /* one of the node's, or NULL for all of it */
    const struct expr *returned; /* on that axis */
    const char *help;            /* NULL if advice on the dims serves */
};

struct checker {
    struct verification *verification;
    struct run *run;
    const struct graph *graph;
    struct map by_name; /* to an entry of the graph's outputs */
    size_t next;        /* in pairing by position */
    size_t missing;
    struct buffer text;
};

static const char *kept_text(struct checker *checker) {
    const char *kept = arena_string(&checker->run->arena, buffer_text(&checker->text));
    buffer_truncate(&checker->text, 0);
    return kept ? kept : "";
}

static void add_claim(struct checker *checker, struct output_claim claim,
                      struct requirement requirement) {
    struct verification *verification = checker->verification;
    struct output_claim *claims = arena_grow(&checker->run->arena, verification->claims,
                                             verification->claim_count, sizeof claim);
    if (claims) {
        claims[verification->claim_count++] = claim;
        verification->claims = claims;
        requirement.rule = RULE_OUTPUT_MISMATCH;
        add_requirement(checker->run, requirement);
    }
}

/* With REQUIREMENT_EXACT the node is wrong at every shape; with _SUFFICIENT it is not checked. */
static void refuse(struct checker *checker, enum requirement_kind kind, const dynshape_node *node,
                   const char *help, struct wording wording) {
    add_claim(checker, (struct output_claim){.node = node, .help = help},
              (struct requirement){.kind = kind,
                                   .path = checker->run->path,
                                   .condition = expr_integer(&checker->run->algebra, 0),
                                   .wording = wording});
}

static void require_axis(struct checker *checker, const dynshape_node *node, const char *name,
                         struct tensor_axis place) {
    struct verification *verification = checker->verification;
    const dynshape_axis *axis = &node->axes[place.axis];
    const struct expr *returned = place.tensor->sizes[place.axis];
    const struct formula_value stated =
        formula_value(&checker->run->algebra, verification->spec, verification->dims, axis);
    if (!expr_is_constant(stated.is_defined, 1)) {
        add_claim(
            checker,
            (struct output_claim){node, axis, NULL, "keep the divisor above 0, or write null"},
            (struct requirement){.path = checker->run->path,
                                 .condition = stated.is_defined,
                                 .wording = WORDING("{} divides by 0, so it is no size for "
                                                    "axis {} of the output {}",
                                                    model_text(axis->text), place.axis,
                                                    model_text(name))});
    }
    add_claim(checker, (struct output_claim){node, axis, returned, NULL},
              (struct requirement){
                  .path = stated.is_defined,
                  .condition = expr_equal(returned, stated.size),
                  .wording = WORDING("axis {} of the output {} is {}, where the spec has {}",
                                     place.axis, model_text(name), place, stated.size)});
}

static const struct tensor *output_tensor(const struct checker *checker, size_t index) {
    return tensor_of(checker->run, checker->graph->outputs[index]);
}

static bool may_be_sequence(const struct checker *checker, size_t index) {
    const struct value *value = checker->graph->outputs[index];
    const struct tensor *tensor = output_tensor(checker, index);
    return (tensor && tensor->kind == TENSOR_SEQUENCE) ||
           (value && (value->kind == VALUE_SEQUENCE || value->kind == VALUE_OPTIONAL_SEQUENCE));
}

static void require_output(struct checker *checker, const dynshape_node *node, size_t index) {
    const struct tensor *tensor = output_tensor(checker, index);
    const char *name = output_name(checker->run->model, index);
    if (node->kind == DYNSHAPE_NODE_NULL || (tensor && tensor->kind == TENSOR_UNREACHED)) {
        return;
    }
    if (!tensor || tensor->kind != TENSOR_SHAPED || tensor->is_guessed) {
        refuse(checker, REQUIREMENT_SUFFICIENT, node,
               "check that output when the model runs, and write null for it here",
               WORDING("the output {} was not held to the spec, since {}", model_text(name),
                       may_be_sequence(checker, index) ? "it is a sequence"
                                                       : "its shape could not be followed"));
    } else if (node_is_container(node)) {
        refuse(checker, REQUIREMENT_EXACT, node, "write one array of axes for it",
               WORDING("the output {} is one tensor, where the spec has a container",
                       model_text(name)));
    } else if (tensor->rank != node->count) {
        buffer_string(&checker->text, "if the model is right, write ");
        write_json_shape(&checker->text, checker->verification, tensor);
        refuse(checker, REQUIREMENT_EXACT, node, kept_text(checker),
               WORDING("the output {} has rank {} ({}), where the spec has rank {}",
                       model_text(name), tensor->rank, tensor, node->count));
    } else {
        for (size_t i = 0; i < node->count; i++) {
            if (node->axes[i].kind != DYNSHAPE_AXIS_NULL) {
                require_axis(checker, node, name, axis_of(tensor, i));
            }
        }
    }
}

/* Of the model's outputs, or with `stated` of its keys. */
static const char *list_names(struct checker *checker, const dynshape_node *stated) {
    const size_t count = stated ? stated->count : checker->graph->output_count;
    for (size_t i = 0; i < count && i < MOST_LISTED_NAMES; i++) {
        buffer_string(&checker->text, list_separator(i, count));
        buffer_string(
            &checker->text,
            quote(stated ? stated->children[i]->name : output_name(checker->run->model, i)).text);
    }
    if (count > MOST_LISTED_NAMES) {
        buffer_format(&checker->text, " and %zu more", count - MOST_LISTED_NAMES);
    }
    buffer_string(&checker->text, count ? "" : "nothing");
    return kept_text(checker);
}

/* Unless it `requires`, this only counts. */
static void pair_by_position(struct checker *checker, const dynshape_node *node, bool requires) {
    const bool is_sequence = node->parent && checker->next < checker->graph->output_count &&
                             may_be_sequence(checker, checker->next);
    if (node_is_container(node) && !is_sequence) {
        for (size_t i = 0; i < node->count; i++) {
            pair_by_position(checker, node->children[i], requires);
        }
        return;
    }
    if (requires) {
        require_output(checker, node, checker->next);
    }
    checker->next++;
}

static void require_by_position(struct checker *checker, const dynshape_node *top) {
    const size_t count = checker->graph->output_count;
    pair_by_position(checker, top, false);
    if (checker->next == count) {
        checker->next = 0;
        pair_by_position(checker, top, true);
        return;
    }
    const char *names = list_names(checker, NULL);
    refuse(checker, REQUIREMENT_EXACT, top,
           "list each output in order, with null for any shape; or state some of them by name",
           WORDING("the model returns {} output{}, where the spec has {}\nthe model returns {}",
                   count, plural(count), checker->next, names));
}

/* A null may stand for a container, and then for each output whose name goes on from its own. */
static bool begins_a_name(const struct checker *checker, const char *flat) {
    for (size_t i = 0; i < checker->graph->output_count; i++) {
        const char *name = output_name(checker->run->model, i);
        if (take(&name, flat) && (*name == '_' || *name == '.')) {
            return true;
        }
    }
    return false;
}

static void refuse_name(struct checker *checker, const dynshape_node *node) {
    node_write_flat_name(&checker->text, FLAT_UNDERSCORES, node);
    const char *flat = kept_text(checker);
    struct suggestion suggestion = suggest_for(flat, strlen(flat));
    checker->missing++;
    for (size_t i = 0; checker->missing <= MOST_SUGGESTIONS && i < checker->graph->output_count;
         i++) {
        suggest_consider(&suggestion, output_name(checker->run->model, i));
    }
    if (suggestion.best) {
        buffer_format(&checker->text, "did you mean %s?", quote(suggestion.best).text);
    } else {
        buffer_string(&checker->text, "use the model's names, or list the outputs by position");
    }
    const char *help = kept_text(checker);
    const char *stated = list_names(checker, checker->verification->spec->outputs);
    const char *returned = list_names(checker, NULL);
    refuse(checker, REQUIREMENT_EXACT, node, help,
           WORDING("the model has no output {}\nthe spec states {}\nthe model returns {}",
                   model_text(flat), stated, returned));
}

static void require_by_name(struct checker *checker, const dynshape_node *node) {
    const struct value *const *found = NULL;
    bool is_covered = false;
    for (int style = 0; node->parent && style < FLAT_STYLES && !found; style++) {
        node_write_flat_name(&checker->text, (enum flat_style)style, node);
        found = map_get(&checker->by_name, buffer_text(&checker->text));
        is_covered |= !found && node->kind == DYNSHAPE_NODE_NULL &&
                      begins_a_name(checker, buffer_text(&checker->text));
        buffer_truncate(&checker->text, 0);
    }
    if (found) {
        require_output(checker, node, (size_t)(found - checker->graph->outputs));
    } else if (node_is_container(node)) {
        for (size_t i = 0; i < node->count; i++) {
            require_by_name(checker, node->children[i]);
        }
    } else if (!is_covered) {
        refuse_name(checker, node);
    }
}

void require_stated_outputs(struct verification *verification) {
    struct run *run = &verification->run;
    const dynshape_node *top = verification->spec->outputs;
    struct checker checker = {.verification = verification, .run = run, .graph = run->model->graph};
    verification->first_claim = run->requirement_count;
    if (!top) {
        return;
    }
    if (top->kind == DYNSHAPE_NODE_LIST) {
        require_by_position(&checker, top);
    } else if (run->model->format == MODEL_PT2 && !run->model->output_names) {
        refuse(&checker, REQUIREMENT_SUFFICIENT, top, "list the outputs by position",
               WORDING("the outputs were not held to the spec, since the program does not give "
                       "each a name of its own"));
    } else {
        for (size_t i = 0; i < checker.graph->output_count; i++) {
            map_add(&checker.by_name, &run->arena, output_name(run->model, i),
                    &checker.graph->outputs[i]);
        }
        require_by_name(&checker, top);
    }
    run->arena.failed |= checker.text.failed;
    buffer_free(&checker.text);
}

static void offer_size(struct buffer *help, const struct expr *size) {
    struct buffer text = {0};
    expr_write(&text, size);
    const char *written = buffer_text(&text);
    /* A call, a choice or a remainder cannot be written in a spec. */
    const bool can_be_stated = expr_is_printable(size) && !(size->roles & ~ROLE_DIM) &&
                               !strpbrk(written, "%,<>=") && !strstr(written, " / ") &&
                               (size->is_affine || !strchr(written, '('));
    buffer_format(help, "%sif the model is right, write %s here", help->length ? "; " : "",
                  !can_be_stated                ? "null"
                  : expr_is_integer(size, NULL) ? written
                                                : quote(written).text);
    help->failed |= text.failed;
    buffer_free(&text);
}

bool refer_to_output(struct verification *verification, const struct fault *fault,
                     struct place *place, struct buffer *help) {
    const size_t index = (size_t)(fault->requirement - verification->run.requirements);
    if (index < verification->first_claim ||
        index - verification->first_claim >= verification->claim_count) {
        return false;
    }
    const struct output_claim *claim = &verification->claims[index - verification->first_claim];
    if (claim->help) {
        buffer_truncate(help, 0);
        buffer_string(help, claim->help);
    } else if (fault->kind == FAULT_FAILS) {
        offer_size(help, claim->returned);
    }
    *place = claim->axis ? at_axis(&verification->reporter, claim->node,
                                   (size_t)(claim->axis - claim->node->axes))
                         : at_node(&verification->reporter, claim->node);
    return true;
}
