#include "analysis/diff/differ.h"

void add_change(struct differ *differ, dynshape_verdict verdict, const dynshape_node *node,
                const char *format, ...) {
    dynshape_difference *difference = differ->difference;
    struct arena *arena = &difference->arena;
    va_list arguments;
    va_start(arguments, format);
    buffer_truncate(&differ->text, 0);
    buffer_vformat(&differ->text, format, arguments);
    va_end(arguments);

    dynshape_change *changes =
        arena_grow(arena, difference->changes, difference->change_count, sizeof *changes);
    if (changes) {
        changes[difference->change_count++] = (dynshape_change){
            verdict, arena_string(arena, node->parent ? node_path(node).text : ""),
            arena_string(arena, buffer_text(&differ->text))};
        difference->changes = changes;
    }
    difference->verdict = verdict > difference->verdict ? verdict : difference->verdict;
}

/* Raising several roots at once can push a sum over an unbounded root past int64_t. Whether other
 * inputs show the same break is then an integer program, which is left open. */
dynshape_verdict witness_break(struct differ *differ) {
    struct buffer *counterexample = &differ->difference->counterexample;
    if (counterexample->length || counterexample->failed ||
        region_write_point(&differ->old_region, counterexample)) {
        return DYNSHAPE_BREAKING;
    }
    buffer_truncate(counterexample, 0);
    return DYNSHAPE_UNDECIDED;
}
