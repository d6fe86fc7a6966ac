/* Finds the working shapes of a spec that a part of it leaves out. */
#ifndef ANALYSIS_INFER_LOSS_H
#define ANALYSIS_INFER_LOSS_H

#include "analysis/infer/account.h"

/* Warns unless the region is shown to have them all. `first` is the trial of the given spec. */
void report_loss(struct reporter *reporter, dynshape_model *model, struct trial *first,
                 const struct account *account);

/* The given spec with each dim at its size in `sizes`, unless that is NO_VALUE. */
dynshape_status spec_at(const dynshape_spec *spec, const int64_t *sizes, const char *name,
                        dynshape_spec **fixed);

#endif
