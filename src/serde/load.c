#include "serde/load.h"

#include "base/file.h"
#include "serde/read_plain_inputs.h"
#include "serde/read_spec.h"
#include "serde/read_tree.h"
#include "json/document.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

/* dynshape_fix edits only a spec that parses, and removes nothing while an error stays. */
static void withdraw_blocked_fixes(struct reporter *reporter, bool can_edit) {
    bool error_stays = false;
    for (size_t i = 0; i < reporter->pending_count; i++) {
        const dynshape_finding *view = &reporter->pending[i]->view;
        error_stays |= view->rule->severity == DYNSHAPE_ERROR && !view->fixable;
    }
    for (size_t i = 0; i < reporter->pending_count; i++) {
        struct finding *finding = reporter->pending[i];
        finding->view.fixable &= can_edit && !(finding->edit.kind == EDIT_REMOVE && error_stays);
    }
}

dynshape_status load_document(const char *text, size_t length, const char *name,
                              enum outline_kind kind, dynshape_findings *findings,
                              dynshape_spec **result) {
    if (!result) {
        return DYNSHAPE_MISUSE;
    }
    dynshape_spec *spec = spec_new();
    if (!spec || (!text && length)) {
        return spec_hand_over(spec, spec ? DYNSHAPE_MISUSE : DYNSHAPE_NO_MEMORY, result);
    }
    struct reporter reporter;
    reporter_start(&reporter, findings, (struct source){.name = name});
    if (kind == OUTLINE_DRAFT) {
        /* None of these reaches the completed spec. */
        rule_set_add(&reporter.ignored, RULE_UNUSED_DIM);
        rule_set_add(&reporter.ignored, RULE_UNUSED_EXPRESSION);
        rule_set_add(&reporter.ignored, RULE_NON_CANONICAL_EXPRESSION);
        rule_set_add(&reporter.ignored, RULE_FILE_ENCODING);
        rule_set_add(&reporter.ignored, RULE_TORCH_SCHEMA_KEY);
    }
    json_value *document = parse_document(&reporter, &spec->arena, text, length);
    spec->source = reporter.source;
    struct outline outline = {.kind = kind};
    const bool can_edit = document && kind == OUTLINE_SPEC;
    const bool has_outline = document && read_outline(document, &reporter, spec, &outline);
    json_free(document); /* the largest user of memory, so validation can have its room */
    if (has_outline) {
        validate(spec, &outline, &reporter);
    }
    arena_free(&outline.scratch);
    withdraw_blocked_fixes(&reporter, can_edit);
    return spec_hand_over(spec, source_finish(&reporter), result);
}

dynshape_status dynshape_spec_load(const char *text, size_t length, const char *name,
                                   dynshape_findings *findings, dynshape_spec **spec) {
    return load_document(text, length, name, OUTLINE_SPEC, findings, spec);
}

dynshape_status dynshape_spec_load_file(const char *path, dynshape_findings *findings,
                                        dynshape_spec **spec) {
    if (!spec) {
        return DYNSHAPE_MISUSE;
    }
    *spec = NULL;
    struct buffer contents = {0};
    dynshape_status status =
        path ? read_file(path, DYNSHAPE_MAX_DOCUMENT_BYTES, &contents) : DYNSHAPE_MISUSE;
    const int cause = errno;
    if (status == DYNSHAPE_OK) {
        status = dynshape_spec_load(contents.bytes, contents.length, path, findings, spec);
    }
    buffer_free(&contents);
    errno = cause;
    return status;
}

static void report_negative_sizes(struct reporter *reporter, const dynshape_node *node) {
    for (size_t i = 0; i < node->count; i++) {
        if (node_is_container(node)) {
            report_negative_sizes(reporter, node->children[i]);
        } else if (node->kind == DYNSHAPE_NODE_TENSOR && node->axes[i].form.constant < 0) {
            report(reporter, RULE_BAD_AXIS, at_axis(reporter, node, i),
                   "%s is %" PRId64 ", which is not a size", axis_path(node, i).text,
                   node->axes[i].form.constant);
            report_help(reporter, "inputs hold the real sizes of one call; a list of integer "
                                  "arguments is written as nulls");
        }
    }
}

static void read_inputs(const json_value *document, struct reporter *reporter,
                        dynshape_inputs *inputs) {
    if (!json_is_container(document)) {
        report(reporter, RULE_WRONG_TYPE, at_origin(json_origin(document)),
               "the inputs are %s, not an object or an array", json_type_name(document));
        report_help(reporter, "give each argument's shape, as in {\"image\": [2, 3, 64, 64]}");
        return;
    }
    const struct tree_reader reader = {TREE_OF_INPUTS, &inputs->source, &inputs->arena,
                                       &inputs->arena};
    inputs->tree = read_tree(&reader, document);
    if (inputs->tree) {
        report_negative_sizes(reporter, inputs->tree);
    }
    reporter->out_of_memory |= inputs->arena.failed;
}

static dynshape_status load_inputs_in_full(const char *text, size_t length, const char *name,
                                           dynshape_findings *findings, dynshape_inputs *loaded) {
    struct reporter reporter;
    reporter_start(&reporter, findings, (struct source){.name = name});
    rule_set_add(&reporter.ignored, RULE_FILE_ENCODING); /* no other tool reads inputs */
    json_value *document = parse_document(&reporter, &loaded->arena, text, length);
    loaded->source = reporter.source;
    if (document) {
        read_inputs(document, &reporter, loaded);
        json_free(document);
    }
    return source_finish(&reporter);
}

/* Returns DYNSHAPE_INVALID, with `loaded` left empty, if the text needs to be loaded in full. */
static dynshape_status load_plain_inputs(const char *text, size_t length, const char *name,
                                         dynshape_inputs *loaded) {
    if (!length || length > DYNSHAPE_MAX_DOCUMENT_BYTES || (*text != '{' && *text != '[')) {
        return DYNSHAPE_INVALID;
    }
    struct arena *arena = &loaded->arena;
    const char *kept = arena_copy(arena, text, length);
    loaded->source = (struct source){arena_string(arena, name ? name : ""), kept, length};
    loaded->tree = kept ? read_plain_inputs(kept, length, arena) : NULL;
    if (arena->failed) {
        return DYNSHAPE_NO_MEMORY;
    }
    if (!loaded->tree) {
        arena_free(arena);
    }
    return loaded->tree ? DYNSHAPE_OK : DYNSHAPE_INVALID;
}

dynshape_status dynshape_inputs_load(const char *text, size_t length, const char *name,
                                     dynshape_findings *findings, dynshape_inputs **inputs) {
    if (inputs) {
        *inputs = NULL;
    }
    if (!inputs || (!text && length)) {
        return DYNSHAPE_MISUSE;
    }
    dynshape_inputs *loaded = calloc(1, sizeof *loaded);
    if (!loaded) {
        return DYNSHAPE_NO_MEMORY;
    }
    dynshape_status status = load_plain_inputs(text, length, name, loaded);
    if (status == DYNSHAPE_INVALID) {
        status = load_inputs_in_full(text, length, name, findings, loaded);
    }
    if (status == DYNSHAPE_OK) {
        *inputs = loaded;
    } else {
        dynshape_inputs_free(loaded);
    }
    return status;
}

void dynshape_inputs_free(dynshape_inputs *inputs) {
    if (inputs) {
        arena_free(&inputs->arena);
        free(inputs);
    }
}
