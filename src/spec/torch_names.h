/* Identifiers that make poor names for a dim which PyTorch is to load. */
#ifndef SPEC_TORCH_NAMES_H
#define SPEC_TORCH_NAMES_H

#include <stdbool.h>

/* Whether PyTorch's loader would take the name for something of Python's or sympy's. */
bool is_reserved_name(const char *name);

/* Whether every Python that PyTorch runs on knows all the characters of an identifier. */
bool is_portable_name(const char *name);

#endif
