/* Tells by its content what a file is that is not JSON. */
#ifndef JSON_FOREIGN_FILE_H
#define JSON_FOREIGN_FILE_H

#include <stddef.h>

#define EXPORT_MODEL_HELP "export the model, and save it with torch.export.save or as ONNX"

struct foreign_file {
    const char *what; /* completes "this is ..." */
    const char *help;
};

/* These say what a file is that was given as a JSON document, or return NULL if it may be meant as
 * one. The first needs only the file's first bytes, and takes them as they are; the second takes
 * terminated UTF-8. */
const struct foreign_file *identify_binary(const char *bytes, size_t length);
const struct foreign_file *identify_text(const char *text, size_t length);

/* As identify_binary, for a file that was given as a model. NULL unless it is of a kind that people
 * mistake for a .pt2 or an .onnx. */
const struct foreign_file *identify_foreign_model(const char *bytes, size_t length);

/* What identify_binary returns for a format that it does not know. */
extern const struct foreign_file unknown_binary;

#endif
