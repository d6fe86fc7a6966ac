/* What the spec's "outputs" and the model's own declaration ask of the outputs. These requirements
 * come after those of the layers, so that one fails only where the model has run. */
#ifndef ANALYSIS_VERIFY_OUTPUTS_H
#define ANALYSIS_VERIFY_OUTPUTS_H

#include "analysis/verify/verification.h"

/* outputs.c */
void require_stated_outputs(struct verification *verification);

/* For a fault in a stated output, sets the place of the next finding, amends its help and returns
 * true. */
bool refer_to_output(struct verification *verification, const struct fault *fault,
                     struct place *place, struct buffer *help);

/* frozen_outputs.c */
void require_declared_outputs(struct verification *verification);

static inline const char *output_name(const struct model *model, size_t index) {
    return model->output_names ? model->output_names[index] : model->graph->outputs[index]->name;
}

#endif
