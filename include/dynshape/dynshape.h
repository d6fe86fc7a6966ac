/* dynshape: dump, load and validate the dynamic-shape spec of an exported model.
 *
 * Conventions, for every header:
 * - A call that can fail returns a status. Its results come through its last parameters, and
 *   pointers among them are NULL unless the status is DYNSHAPE_OK.
 * - Results belong to the caller, who frees them with the matching *_free function (text with
 *   dynshape_free). Getters lend: what they return lives as long as the object that was asked.
 * - `findings` may be NULL when only the status matters. Calls append to the list.
 * - Strings are UTF-8. A name holds U+0000 as the bytes C0 80.
 * - Enums may gain values, and lent structs may gain fields at the end.
 * - Nothing prints, exits or aborts, and there is no global state.
 */
#ifndef DYNSHAPE_DYNSHAPE_H
#define DYNSHAPE_DYNSHAPE_H

#include <dynshape/builder.h>
#include <dynshape/common.h>
#include <dynshape/diff.h>
#include <dynshape/draw.h>
#include <dynshape/emit.h>
#include <dynshape/findings.h>
#include <dynshape/import.h>
#include <dynshape/infer.h>
#include <dynshape/inputs.h>
#include <dynshape/ops.h>
#include <dynshape/ranges.h>
#include <dynshape/refine.h>
#include <dynshape/sample.h>
#include <dynshape/serving.h>
#include <dynshape/spec.h>
#include <dynshape/traffic.h>
#include <dynshape/verify.h>

#endif
