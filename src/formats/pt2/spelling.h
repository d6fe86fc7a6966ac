/* sympy's srepr as messages quote it. */
#ifndef FORMATS_PT2_SPELLING_H
#define FORMATS_PT2_SPELLING_H

#include "base/arena.h"

/* `2*s0` for `Mul(Integer(2), Symbol('s0'))`, or a copy of an srepr that has no such spelling; NULL
 * if memory runs out. It goes term by term: a normal form may look nothing like what the model's
 * author wrote. */
const char *pt2_spell(struct arena *arena, const char *srepr);

#endif
