#include "analysis/sample/draw.h"

void drawer_start(struct drawer *drawer, const struct sample_space *space, uint64_t seed,
                  struct arena *arena) {
    *drawer = (struct drawer){seed, ARENA_ARRAY(arena, size_t, space->varying_count)};
    for (size_t i = 0; drawer->order && i < space->varying_count; i++) {
        drawer->order[i] = space->varying[i];
    }
}

/* By SplitMix64, which takes any seed and is the same on every machine. */
static uint64_t draw_below(struct drawer *drawer, uint64_t count) {
    uint64_t bits = drawer->state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return (bits ^ (bits >> 31)) % count;
}

/* The root that is drawn first has the most room, so each takes its turn at that. */
static void shuffle(struct drawer *drawer, size_t count) {
    for (size_t i = count; i > 1; i--) {
        const size_t other = (size_t)draw_below(drawer, i);
        const size_t variable = drawer->order[other];
        drawer->order[other] = drawer->order[i - 1];
        drawer->order[i - 1] = variable;
    }
}

/* Under a product, nearly every uniform size leaves the other roots no room. So half of the draws
 * first choose an order of magnitude. */
static uint64_t draw_width(struct drawer *drawer, uint64_t width) {
    if (width < 2 || draw_below(drawer, 2)) {
        return width;
    }
    return width >> draw_below(drawer, 64 - (uint64_t)__builtin_clzll(width));
}

static int64_t draw_restricted(struct drawer *drawer, struct sample_space *space, int64_t *values,
                               size_t variable) {
    struct domain *domain = &space->domain;
    const int64_t high = domain_largest(domain, values, variable, space->ranges[variable].high);
    if (domain_is_listed(domain, variable)) {
        const struct dim *dim = &space->spec->dims[variable];
        return dim->values[draw_below(drawer, values_below(dim, high) + 1)];
    }
    uint64_t width = (uint64_t)(high - values[variable]);
    width = domain_limit_count(domain, variable) ? draw_width(drawer, width) : width;
    return values[variable] + (int64_t)draw_below(drawer, width + 1);
}

void draw_values(struct drawer *drawer, struct sample_space *space, int64_t *values) {
    if (space->is_restricted) {
        shuffle(drawer, space->varying_count);
    }
    for (size_t i = 0; i < space->varying_count; i++) {
        const size_t variable = drawer->order[i];
        const struct interval range = space->ranges[variable];
        values[variable] =
            space->is_restricted
                ? draw_restricted(drawer, space, values, variable)
                : range.low + (int64_t)draw_below(drawer, (uint64_t)(range.high - range.low) + 1);
    }
}
