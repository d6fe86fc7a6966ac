/* Getting a spec from an exported model or from another tool's config. */
#ifndef DYNSHAPE_IMPORT_H
#define DYNSHAPE_IMPORT_H

#include <dynshape/inputs.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct dynshape_renaming {
    const char *from; /* a dim's name as it would be imported */
    const char *to;
} dynshape_renaming;

/* Start from {sizeof(dynshape_import_options)}; later releases may add fields. */
typedef struct dynshape_import_options {
    size_t size;
    const char *name;               /* the file name for findings; NULL for the path */
    const dynshape_inputs *example; /* gives ranks and sizes where the source has none, or NULL */
    const dynshape_renaming *renamings;
    size_t renaming_count;
} dynshape_import_options;

/* Reads a .pt2, an .onnx, or an Olive or dynamic_axes config, which it tells apart by content.
 * Weights are never read, unless `path` is a pipe, which is copied to a temporary file. `options`
 * may be NULL. DYNSHAPE_UNSUPPORTED means that the library was built without the format's reader;
 * a finding names what it needs. */
DYNSHAPE_API dynshape_status dynshape_import(const char *path,
                                             const dynshape_import_options *options,
                                             dynshape_findings *findings, dynshape_spec **spec);

#ifdef __cplusplus
}
#endif

#endif
