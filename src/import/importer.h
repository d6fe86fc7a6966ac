/* What the readers of the sources share. A reader describes the source as it is, and
 * importer_finish works out what a spec can say of it. */
#ifndef IMPORT_IMPORTER_H
#define IMPORT_IMPORTER_H

#include "import/config_examples.h"
#include "spec/builder.h"

#include <dynshape/import.h>
#include <stdio.h>

struct stored_range {
    const char *expression;
    dynshape_range range;
};

struct named_example {
    const char *name; /* flat, as in "past_0_1" */
    const dynshape_node *tensor;
};

struct importer {
    /* Faults of the file are bad-model or limit-exceeded, at origin 0 if it is binary. */
    struct reporter *reporter;
    const dynshape_import_options *options;
    struct arena scratch; /* lasts until the import ends; a failure shows here */
    int io_error;         /* the errno of a failed read, which is no fault of the file */
    bool lacks_library;   /* the reader has reported one that it cannot load */

    /* The reader describes one dict of arguments here, and declares no dims. The text given to
     * dynshape_add_axis is any UTF-8: an infix expression, linear or not, or else a free name
     * such as "batch size", or a placeholder such as "?". The builder refuses other bytes, so the
     * reader reports them. */
    dynshape_builder *source;

    struct stored_range *ranges;
    size_t range_count;
    bool has_torch_ranges;          /* a minimum of 2 may then be assumed rather than required */
    struct named_example *examples; /* the tensors of the example inputs, in order */
    size_t example_count;
    struct map examples_by_name;
    struct shape_list shapes; /* that the spec must take */
};

/* Returns false if memory runs out. Either way, end with importer_finish. */
bool importer_start(struct importer *importer, struct reporter *reporter,
                    const dynshape_import_options *options);

/* Records the range of a symbol or of an infix expression, at any time. The text is copied. One
 * that concerns no axis is passed over. */
void importer_add_range(struct importer *importer, const char *expression, dynshape_range range);

/* The tensor of that flat name in the example inputs, or NULL. */
const dynshape_node *importer_example(struct importer *importer, const char *name);

/* Finishes the reporter too, and frees all that the importer holds. */
dynshape_status importer_finish(struct importer *importer, dynshape_findings *findings,
                                dynshape_spec **spec);

/* The readers of binary sources. `file` is seekable, at its start, and `size` bytes long. */
void read_pt2(struct importer *importer, FILE *file, int64_t size);
void read_onnx(struct importer *importer, FILE *file, int64_t size);

#endif
