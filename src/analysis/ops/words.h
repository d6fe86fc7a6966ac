/* Reads the words of --shape and --attr into a model's terms. A failure shows in its arena. */
#ifndef ANALYSIS_OPS_WORDS_H
#define ANALYSIS_OPS_WORDS_H

#include "graph/model.h"

/* Text has no type of its own, so each reading of it is kept. */
struct given_attribute {
    struct attribute plain;    /* the likeliest */
    const struct expr **items; /* NULL unless all are numbers or sizes */
    const char **texts;
    struct constant constant; /* has elements if all are numbers */
    const double *reals;      /* likewise */
    bool is_read;
};

/* These return false having reported why. The shapes bring the names that a value may use. */
bool read_shape_word(struct model *model, struct reporter *reporter, const char *word,
                     struct value **input);
bool read_attribute_word(struct model *model, struct reporter *reporter, const char *word,
                         struct given_attribute *given);

/* In this kind if it can be read so, else the plain one. */
struct attribute attribute_as(const struct given_attribute *given, enum attribute_kind kind);

#endif
