#include "analysis/verify/pairing/pairer.h"

enum pairing_outcome pair_inputs(const struct model *model, const dynshape_spec *spec,
                                 const dynshape_verify_options *options, struct reporter *reporter,
                                 struct arena *arena, struct input_pairing *pairing) {
    const size_t earlier_errors = reporter->errors;
    struct pairer pairer = {
        .model = model, .spec = spec, .reporter = reporter, .arena = arena, .result = pairing};
    *pairing = (struct input_pairing){
        .partners = ARENA_ARRAY(arena, struct leaf_partner, spec->slot_count)};
    if (!pairing->partners) {
        return PAIRING_UNCLEAR;
    }
    if (model->format != MODEL_ONNX && options->name_count) {
        report(reporter, RULE_BAD_OPTION, at_origin(0),
               "--names is for flat inputs, and a .pt2 keeps the tree of its arguments");
        report_help(reporter, "name the spec's arguments as the model does, or list them in order");
        return PAIRING_UNCLEAR;
    }
    if (model->format != MODEL_ONNX ||
        (spec->tree->kind == DYNSHAPE_NODE_NULL && !options->name_count)) {
        pair_trees(&pairer);
    } else {
        pair_flat(&pairer, options);
    }
    if (pairer.is_unclear || arena->failed) {
        return PAIRING_UNCLEAR;
    }
    return reporter->errors > earlier_errors ? PAIRING_MISMATCH : PAIRING_FOUND;
}
