#include "spec/validator.h"

struct place at_site(struct reporter *reporter, const struct site *site) {
    if (site->node) {
        return at_axis(reporter, site->node, site->index);
    }
    if (site->owner) {
        point_to_dim(reporter, site->owner->dim.name, "derived");
    } else {
        point_to_key(reporter, site->is_constraint ? "constraints" : "sums");
    }
    point_to_index(reporter, site->index);
    return at_origin(site->origin);
}
