/* A trtexec command line as a model that has only inputs. */
#ifndef IMPORT_TRTEXEC_H
#define IMPORT_TRTEXEC_H

#include "import/importer.h"
#include "import/known_shapes.h"

/* Fills the importer's model and opt sizes, and notes the shapes that its spec must take. */
void model_from_trtexec(struct importer *importer, const struct buffer *text,
                        struct shape_list *shapes);

#endif
