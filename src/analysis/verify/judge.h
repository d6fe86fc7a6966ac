/* Decides a run's requirements. It knows nothing of specs or of wording. */
#ifndef ANALYSIS_VERIFY_JUDGE_H
#define ANALYSIS_VERIFY_JUDGE_H

#include "ops/run.h"

enum fault_kind {
    FAULT_FAILS,    /* the model fails at `point`, whatever else is so */
    FAULT_MAY_FAIL, /* the requirement is false at `point`, but that hangs on more than the dims */
    FAULT_UNPROVED, /* neither a proof nor a point was found */
    FAULT_ADVISORY, /* an advisory requirement is false at `point` */

    /* Failures that a later check did not uphold. */
    FAULT_TOO_LARGE,  /* a tensor would pass 2^63 elements at `point` */
    FAULT_UNCONFIRMED /* the spec refuses `point`, or the requirement is not false there */
};

struct fault {
    enum fault_kind kind;
    const struct requirement *requirement;
    struct bindings point;     /* a symbol that it leaves out takes the value nearest to 0 */
    const struct expr *given;  /* the facts, and that no earlier fault occurs; true at `point` */
    const struct expr *works;  /* where neither it nor a repeat occurs */
    size_t repeats;            /* later layers or guards with the same fault on the same dims */
    const struct step *latest; /* the last of them, or the fault's own */
};

/* In the order of the layers. No fault merely follows from an earlier one, and at the point of the
 * first that fails, no earlier layer is known to. With none but advisories, the model is proved. */
struct judgement {
    struct fault *faults;
    size_t count;
    size_t left_out; /* requirements that were not settled, once the list was full */
};

/* A failure shows in the run's arena. */
struct judgement judge_run(struct run *run);

#endif
