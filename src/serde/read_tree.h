/* JSON to a tree of arguments. */
#ifndef SERDE_READ_TREE_H
#define SERDE_READ_TREE_H

#include "spec/tree.h"
#include "json/value.h"

enum tree_kind {
    TREE_OF_SPEC,  /* or of a draft: an array of scalars is a tensor */
    TREE_OF_INPUTS /* an array of integers is */
};

struct tree_reader {
    enum tree_kind kind;
    const struct source *source;
    struct arena *arena;   /* for the tree; a failure shows here */
    struct arena *scratch; /* for text that only validation reads */
};

/* Judges nothing. Returns NULL if memory runs out. */
dynshape_node *read_tree(const struct tree_reader *reader, const json_value *value);

#endif
