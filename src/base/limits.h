/* Limits that documents and models share. */
#ifndef BASE_LIMITS_H
#define BASE_LIMITS_H

/* Of a whole document, so a spec's tree has one level less. */
enum { MAX_NESTING = 128 };

#endif
