/* Completes a draft from example inputs. */
#include "analysis/check/check.h"
#include "analysis/check/match.h"
#include "analysis/check/pairing.h"
#include "base/text.h"
#include "serde/load.h"
#include "spec/builder.h"
#include "spec/flat_index.h"
#include "json/source.h"

struct completer {
    dynshape_builder *builder;
    bool is_torch_exact;
    bool has_flat_names;
    struct arena scratch;
    struct reporter on_draft;
    struct reporter on_example;
    struct pairing pairing;
};

static bool is_null(const dynshape_node *node) {
    return !node || node->kind == DYNSHAPE_NODE_NULL;
}

static void add_axis(struct completer *completer, const dynshape_axis *drafted,
                     const dynshape_axis *example) {
    const bool is_drafted = drafted && drafted->kind != DYNSHAPE_AXIS_NULL;
    builder_copy_axis(completer->builder, is_drafted ? drafted : example);
}

/* `{}` and `{"0": null}` are axis maps too, which only a tensor in the example can tell. */
static bool can_be_axis_map(const dynshape_node *draft) {
    if (draft->kind != DYNSHAPE_NODE_DICT) {
        return false;
    }
    for (size_t i = 0; !draft->is_axis_map && i < draft->count; i++) {
        if (!is_null(draft->children[i]) || !is_axis_key(draft->children[i]->name)) {
            return false;
        }
    }
    return true;
}

static void place_entry(struct completer *completer, const dynshape_node *entry,
                        const dynshape_node *tensor, const dynshape_node **entries) {
    struct reporter *reporter = &completer->on_draft;
    const int64_t rank = (int64_t)tensor->count;
    int64_t axis = 0;
    if (!parse_integer(entry->name, &axis) || axis >= rank || axis < -rank) {
        report(reporter, RULE_RANK_MISMATCH, at_key(at_node(reporter, entry)),
               "%s has no axis %s: its rank in the example is %zu", node_name(tensor).text,
               escaped(entry->name).text, tensor->count);
        report_help(reporter, "axes count from 0, or from -1 at the end");
        return;
    }
    const size_t index = (size_t)(axis < 0 ? axis + rank : axis);
    if (entries[index]) {
        report(reporter, RULE_DUPLICATE_KEY, at_key(at_node(reporter, entry)),
               "%s and %s are both %s", quote(entries[index]->name).text, quote(entry->name).text,
               axis_path(tensor, index).text);
        report_help(reporter, "remove one of the two");
    }
    entries[index] = entry;
}

static void add_mapped_axes(struct completer *completer, const dynshape_node *map,
                            const dynshape_node *tensor) {
    const dynshape_node **entries =
        ARENA_ARRAY(&completer->scratch, const dynshape_node *, tensor->count);
    for (size_t i = 0; entries && i < map->count; i++) {
        place_entry(completer, map->children[i], tensor, entries);
    }
    for (size_t i = 0; entries && i < tensor->count; i++) {
        add_axis(completer, is_null(entries[i]) ? NULL : entries[i]->axes, &tensor->axes[i]);
    }
}

static void complete_tensor(struct completer *completer, const dynshape_node *draft,
                            const dynshape_node *tensor, const char *name) {
    dynshape_begin_tensor(completer->builder, name);
    if (is_null(draft)) {
        for (size_t i = 0; i < tensor->count; i++) {
            if (completer->is_torch_exact) {
                dynshape_add_hint(completer->builder, DYNSHAPE_AXIS_STATIC, 0, DYNSHAPE_UNBOUNDED);
            } else {
                add_axis(completer, NULL, &tensor->axes[i]);
            }
        }
    } else if (can_be_axis_map(draft)) {
        add_mapped_axes(completer, draft, tensor);
    } else if (draft->kind != DYNSHAPE_NODE_TENSOR) {
        report_wrong_kind(&completer->pairing, draft, tensor);
    } else if (draft->count != tensor->count && tensor->count == 0) {
        report(&completer->on_draft, RULE_RANK_MISMATCH, at_node(&completer->on_draft, draft),
               "%s is %s here, but %s in the example", node_name(tensor).text,
               node_description(draft).text, node_description(tensor).text);
        report_help(&completer->on_draft, "give its shape in the example, or write [] here");
    } else if (draft->count != tensor->count) {
        report(&completer->on_draft, RULE_RANK_MISMATCH, at_node(&completer->on_draft, draft),
               "%s has rank %zu here, but rank %zu in the example", node_name(tensor).text,
               draft->count, tensor->count);
        report_help(&completer->on_draft, "list every axis, with null for a fixed one, or map only "
                                          "the dynamic ones, as in {\"0\": \"batch\"}");
    } else {
        for (size_t i = 0; i < tensor->count; i++) {
            add_axis(completer, &draft->axes[i], &tensor->axes[i]);
        }
    }
    dynshape_end(completer->builder);
}

static void complete_non_tensor(struct completer *completer, const dynshape_axis *hint,
                                const char *name) {
    if (hint && hint->kind != DYNSHAPE_AXIS_NULL) {
        builder_begin_integer(completer->builder, name);
        builder_copy_axis(completer->builder, hint);
        dynshape_end(completer->builder);
    } else {
        dynshape_add_null(completer->builder, name);
    }
}

static void complete_node(struct completer *completer, const dynshape_node *draft,
                          const dynshape_node *example, const char *name);

/* The draft's list has only scalars, so it was read as a tensor. */
static void complete_scalar_list(struct completer *completer, const dynshape_node *draft,
                                 const dynshape_node *list, const char *name) {
    dynshape_begin_list(completer->builder, name);
    for (size_t i = 0; i < list->count; i++) {
        if (draft->axes[i].kind == DYNSHAPE_AXIS_NULL) {
            complete_node(completer, NULL, list->children[i], NULL);
        } else {
            complete_non_tensor(completer, &draft->axes[i], NULL);
        }
    }
    dynshape_end(completer->builder);
}

/* Where the example has flat names, the draft gives the nesting. */
static void complete_parts(struct completer *completer, const dynshape_node *draft,
                           const struct placed *place, const char *name) {
    if (place && place->given) {
        complete_node(completer, draft, place->given, name);
    } else if (node_has_flat_parts(draft)) {
        builder_begin_like(completer->builder, draft, name);
        for (size_t i = 0; i < draft->count; i++) {
            complete_parts(completer, draft->children[i],
                           place && place->parts ? &place->parts[i] : NULL,
                           draft->children[i]->name);
        }
        dynshape_end(completer->builder);
    }
}

/* Both are dicts. An argument stands where the example first has a part of it. */
static void complete_arguments(struct completer *completer, const dynshape_node *draft,
                               const dynshape_node *example, const dynshape_node **partners) {
    const struct placed *places = place_partners(&completer->scratch, draft, example, partners);
    bool *is_written = ARENA_ARRAY(&completer->scratch, bool, draft->count);
    const bool has_names = !completer->is_torch_exact;
    (has_names ? dynshape_begin_dict : dynshape_begin_list)(completer->builder, NULL);
    for (size_t i = 0; places && is_written && i < example->count; i++) {
        const dynshape_node *given = example->children[i];
        const dynshape_node *argument = partners[i] ? node_argument(partners[i]) : NULL;
        completer->has_flat_names |= argument && !equals(argument->name, given->name);
        if (!argument) {
            complete_node(completer, NULL, given, has_names ? given->name : NULL);
        } else if (!is_written[argument->index]) {
            is_written[argument->index] = true;
            complete_parts(completer, argument, &places[argument->index],
                           has_names ? argument->name : NULL);
        }
    }
    dynshape_end(completer->builder);
}

static void complete_container(struct completer *completer, const dynshape_node *draft,
                               const dynshape_node *example, const char *name) {
    const dynshape_node **partners =
        is_null(draft) ? NULL : pair_children(&completer->pairing, draft, example);
    if (!is_null(draft) && !partners) {
        return;
    }
    if (partners && !draft->parent && draft->kind == DYNSHAPE_NODE_DICT &&
        example->kind == DYNSHAPE_NODE_DICT) {
        complete_arguments(completer, draft, example, partners);
        return;
    }
    /* At the top the names may come from either side. */
    const dynshape_node *named = partners && example->kind == DYNSHAPE_NODE_LIST ? draft : example;
    const bool has_names =
        named->kind == DYNSHAPE_NODE_DICT && (example->parent || !completer->is_torch_exact);
    (has_names ? dynshape_begin_dict : dynshape_begin_list)(completer->builder, name);
    for (size_t i = 0; i < example->count; i++) {
        complete_node(completer, partners ? partners[i] : NULL, example->children[i],
                      has_names ? named->children[i]->name : NULL);
    }
    dynshape_end(completer->builder);
}

static void complete_node(struct completer *completer, const dynshape_node *draft,
                          const dynshape_node *example, const char *name) {
    if (example->kind == DYNSHAPE_NODE_TENSOR) {
        complete_tensor(completer, draft, example, name);
    } else if (!draft || draft->kind == DYNSHAPE_NODE_NULL) {
        if (node_is_container(example)) {
            complete_container(completer, NULL, example, name);
        } else {
            complete_non_tensor(completer, NULL, name);
        }
    } else if (draft->kind == DYNSHAPE_NODE_INTEGER && !node_is_container(example)) {
        complete_non_tensor(completer, draft->axes, name);
    } else if (node_is_container(draft) && !draft->is_axis_map) {
        complete_container(completer, draft, example, name);
    } else if (draft->kind == DYNSHAPE_NODE_TENSOR && fits_as_list(draft, example)) {
        complete_scalar_list(completer, draft, example, name);
    } else {
        report_wrong_kind(&completer->pairing, draft, example);
    }
}

static dynshape_status complete(const dynshape_spec *draft, const dynshape_inputs *example,
                                unsigned flags, dynshape_findings *findings, bool *has_flat_names,
                                dynshape_spec **spec) {
    struct completer completer = {.is_torch_exact = flags & DYNSHAPE_TORCH_EXACT};
    dynshape_status status = dynshape_builder_new(&completer.builder);
    if (status != DYNSHAPE_OK) {
        return status;
    }
    reporter_start(&completer.on_draft, findings, draft->source);
    reporter_start(&completer.on_example, findings, example->source);
    completer.pairing = (struct pairing){&completer.on_example, &completer.scratch, true, draft};
    builder_copy_dims(completer.builder, draft);
    /* PyTorch writes a null tree back as it is. */
    if (!completer.is_torch_exact || !is_null(draft->tree)) {
        complete_node(&completer, draft->tree, example->tree, NULL);
    }
    if (!completer.is_torch_exact) {
        builder_copy_outputs(completer.builder, draft, NULL, NULL);
    } else if (draft->outputs) {
        report(&completer.on_draft, RULE_LOSSY_CONVERSION,
               at_key(at_node(&completer.on_draft, draft->outputs)),
               "PyTorch's layout has no place for \"" OUTPUTS_KEY "\", so they are dropped");
        report_help(&completer.on_draft, "to keep them, dump without --torch-exact");
    }
    completer.on_draft.out_of_memory |= completer.scratch.failed;
    *has_flat_names = completer.has_flat_names;
    arena_free(&completer.scratch);
    status = source_finish(&completer.on_draft);
    status = worse_status(status, source_finish(&completer.on_example));
    if (status != DYNSHAPE_OK) {
        dynshape_builder_free(completer.builder);
        return status;
    }
    return builder_finish_derived(completer.builder, draft->source.name, findings, spec);
}

dynshape_status dynshape_complete_draft(const char *text, size_t length, const char *name,
                                        const dynshape_inputs *example, unsigned flags,
                                        dynshape_findings *findings, dynshape_spec **spec) {
    if (spec) {
        *spec = NULL;
    }
    if (!spec || !example || (flags & ~(unsigned)DYNSHAPE_TORCH_EXACT)) {
        return DYNSHAPE_MISUSE;
    }
    dynshape_spec *draft = NULL;
    dynshape_spec *completed = NULL;
    dynshape_spec *named = NULL;
    bool has_flat_names = false;
    dynshape_status status = load_document(text, length, name, OUTLINE_DRAFT, findings, &draft);
    if (status == DYNSHAPE_OK) {
        status = complete(draft, example, flags, findings, &has_flat_names, &completed);
    }
    /* PyTorch's layout has no names by which to pair a flat example. */
    if (status == DYNSHAPE_OK && has_flat_names && (flags & DYNSHAPE_TORCH_EXACT)) {
        status = complete(draft, example, 0, NULL, &has_flat_names, &named);
    }
    if (status == DYNSHAPE_OK) {
        rule_set settled = rule_set_of(RULE_UNCHECKED_AXIS);
        rule_set_add(&settled, RULE_MATCHED_BY_POSITION);
        status = check_inputs(named ? named : completed, example, DYNSHAPE_CHECK_TRACING, settled,
                              findings, NULL);
    }
    dynshape_spec_free(named);
    dynshape_spec_free(draft);
    return spec_hand_over(completed, status, spec);
}
