/* Works out which entry of a table describes each of a config's input names. */
#include "base/text.h"
#include "formats/config/reader.h"

struct leaf {
    const struct config_entry *entry;
    const struct config_entry *argument; /* the entry at the top that holds it */
    bool is_used;
};

struct pairing {
    const struct config_reader *reader;
    const struct config_table *table;
    struct leaf *leaves;
    size_t count;
};

void *find_by_flat_name(const struct map *map, struct arena *arena, const char *name) {
    void *found = map_get(map, name);
    char *flat = found || !strchr(name, '.') ? NULL : arena_string(arena, name);
    if (!flat) {
        return found;
    }
    char *last = strrchr(flat, '.') + 1;
    for (char *dot = strchr(flat, '.'); dot; dot = strchr(dot, '.')) {
        *dot = '_';
    }
    found = map_get(map, flat);
    if (found || !(equals(last, "key") || equals(last, "value"))) {
        return found;
    }
    last[0] = last[0] == 'k' ? '0' : '1';
    last[1] = '\0';
    return map_get(map, flat);
}

bool entry_states_axes(const struct config_entry *entry) {
    for (size_t i = 0; entry && i < entry->axis_count; i++) {
        if (entry->axes[i].kind != CONFIG_AXIS_UNSTATED) {
            return true;
        }
    }
    for (size_t i = 0; entry && i < entry->child_count; i++) {
        if (entry_states_axes(&entry->children[i])) {
            return true;
        }
    }
    return false;
}

void report_unused_entry(struct reporter *reporter, const struct config *config,
                         const struct config_table *table, const struct config_entry *entry) {
    const bool is_output = map_get(&config->outputs, entry->name);
    if (!entry_states_axes(entry) || (is_output && !table->is_nested)) {
        return;
    }
    const struct place place = at_origin(entry->origin);
    if (is_output) {
        report(reporter, RULE_LOSSY_CONVERSION, place, "%s is an output, so its axes are left out",
               quote(entry->name).text);
        report_help(reporter, "remove it: PyTorch takes only inputs in \"dynamic_shapes\"");
        return;
    }
    report(reporter, RULE_LOSSY_CONVERSION, place,
           "%s is not among the inputs, so its axes are left out", quote(entry->name).text);
    report_help(reporter, "%s",
                table->is_nested || config->outputs.count
                    ? "check the spelling"
                    : "that is right for an output; for an input, check the spelling");
}

static void collect_leaves(struct pairing *pairing, const struct config_entry *parent,
                           const struct config_entry *argument) {
    for (size_t i = 0; i < parent->child_count; i++) {
        const struct config_entry *entry = &parent->children[i];
        if (!entry->is_tensor) {
            collect_leaves(pairing, entry, argument ? argument : entry);
            continue;
        }
        struct leaf *leaves =
            arena_grow(pairing->reader->arena, pairing->leaves, pairing->count, sizeof *leaves);
        if (leaves) {
            leaves[pairing->count++] = (struct leaf){entry, argument ? argument : entry, false};
            pairing->leaves = leaves;
        }
    }
}

static const struct config_entry **entry_of_input(const struct pairing *pairing, size_t index) {
    struct config *config = pairing->reader->config;
    struct config_input *input = &config->inputs[index];
    return pairing->table == &config->table ? &input->axes : &input->other_axes;
}

/* Returns the number of inputs that are left without an entry. */
static size_t pair_by_name(struct pairing *pairing) {
    const struct config *config = pairing->reader->config;
    struct arena *arena = pairing->reader->arena;
    struct map by_name = {0};
    for (size_t i = 0; i < pairing->count && !pairing->table->root.is_list; i++) {
        map_add(&by_name, arena, pairing->leaves[i].entry->name, &pairing->leaves[i]);
    }
    size_t left = config->input_count;
    /* An exact name comes first. Only dynamic_shapes has names of another style than the inputs. */
    for (int pass = 0; pass < (pairing->table->is_nested ? 2 : 1); pass++) {
        for (size_t i = 0; i < config->input_count; i++) {
            const char *name = config->inputs[i].name;
            struct leaf *leaf =
                pass ? find_by_flat_name(&by_name, arena, name) : map_get(&by_name, name);
            if (leaf && !leaf->is_used) {
                leaf->is_used = true;
                *entry_of_input(pairing, i) = leaf->entry;
                left--;
            }
        }
    }
    return left;
}

/* An argument that is no tensor has a null in the table, and no input name. */
static bool is_free(const struct pairing *pairing, const struct leaf *leaf, bool skips_nulls) {
    return !leaf->is_used && !map_get(&pairing->reader->config->outputs, leaf->entry->name) &&
           (!skips_nulls || leaf->entry->axis_count);
}

static size_t count_free(const struct pairing *pairing, bool skips_nulls) {
    size_t count = 0;
    for (size_t i = 0; i < pairing->count; i++) {
        count += is_free(pairing, &pairing->leaves[i], skips_nulls);
    }
    return count;
}

/* dynamic_shapes is keyed by the arguments of forward(), which input_names may rename. */
static void pair_in_order(struct pairing *pairing, size_t inputs_left) {
    struct reporter *reporter = pairing->reader->reporter;
    const struct config *config = pairing->reader->config;
    const struct config_entry *root = &pairing->table->root;
    const size_t free_count = count_free(pairing, false);
    const bool skips_nulls = free_count != inputs_left && count_free(pairing, true) == inputs_left;
    if (free_count != inputs_left && !skips_nulls) {
        if (!root->is_list) {
            return;
        }
        report(reporter, RULE_LOSSY_CONVERSION, at_origin(root->origin),
               "\"dynamic_shapes\" and \"input_names\" differ in length, %zu against %zu, and are "
               "paired from the start",
               free_count, inputs_left);
        report_help(reporter, "give each input an entry, which is null if it is static");
    }
    const struct leaf *first = NULL;
    bool is_guess = false;
    size_t input = 0;
    for (size_t i = 0; i < pairing->count; i++) {
        struct leaf *leaf = &pairing->leaves[i];
        while (input < config->input_count && *entry_of_input(pairing, input)) {
            input++;
        }
        if (input < config->input_count && is_free(pairing, leaf, skips_nulls)) {
            leaf->is_used = true;
            *entry_of_input(pairing, input) = leaf->entry;
            first = first ? first : leaf;
            is_guess |= !root->is_list && leaf->argument != first->argument;
        }
    }
    if (is_guess) {
        report(reporter, RULE_MATCHED_BY_POSITION, at_key(at_origin(first->argument->origin)),
               "%s and other keys are not in \"input_names\", so they are paired with it in order",
               quote(first->argument->name).text);
        report_help(reporter, "that is right if the keys are in the order of forward()");
    }
}

void pair_entries(const struct config_reader *reader, const struct config_table *table) {
    struct pairing pairing = {reader, table, NULL, 0};
    collect_leaves(&pairing, &table->root, NULL);
    const size_t inputs_left = pair_by_name(&pairing);
    if (table->is_nested && inputs_left) {
        pair_in_order(&pairing, inputs_left);
    }
    for (size_t i = 0; i < pairing.count; i++) {
        if (!pairing.leaves[i].is_used) {
            report_unused_entry(reader->reporter, reader->config, table, pairing.leaves[i].entry);
        }
    }
}
