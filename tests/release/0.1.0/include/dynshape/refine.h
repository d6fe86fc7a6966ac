/* Applying the "Suggested fixes" of a failed torch.export to a spec. */
#ifndef DYNSHAPE_REFINE_H
#define DYNSHAPE_REFINE_H

#include <dynshape/spec.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Makes a copy of `spec` with every suggested fix in `log` applied. The log is `length` bytes of
 * UTF-8 or UTF-16, 512 MiB at most, and nothing in it is evaluated. `name`, which may be NULL, is
 * its file name for findings.
 *
 * A log with no fixes, or with one that cannot be applied, is DYNSHAPE_INVALID. Unless `changes`
 * is NULL it receives prose for people, a line for each dim that changed: "" if none did. */
DYNSHAPE_API dynshape_status dynshape_refine(const dynshape_spec *spec, const char *log,
                                             size_t length, const char *name,
                                             dynshape_findings *findings, dynshape_spec **refined,
                                             char **changes);

#ifdef __cplusplus
}
#endif

#endif
