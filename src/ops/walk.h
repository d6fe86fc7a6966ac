/* Takes a run through a model's layers. */
#ifndef OPS_WALK_H
#define OPS_WALK_H

#include "ops/run.h"

enum { OLDEST_OPSET = 7, NEWEST_OPSET = 27 };

/* Returns false if memory runs out. Either way, end with run_free. */
bool run_start(struct run *run, const struct model *model, struct reporter *reporter);
void run_free(struct run *run);

/* Runs every case, once the graph's inputs have their tensors. Each value is then left with a
 * tensor that serves in all of them. */
void run_model(struct run *run);

#endif
