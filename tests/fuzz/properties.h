/* What must hold of the library for any input. A property that fails aborts, which libFuzzer
 * reports as a crash. */
#ifndef FUZZ_PROPERTIES_H
#define FUZZ_PROPERTIES_H

#include <dynshape/dynshape.h>

/* Each target defines this, and libFuzzer calls it. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

_Noreturn void property_failed(const char *condition, const char *file, int line);

#define EXPECT(condition) ((condition) ? (void)0 : property_failed(#condition, __FILE__, __LINE__))

/* Not terminated. */
struct bytes {
    const char *start;
    size_t length;
};

/* A target that needs two documents parts them with a form feed. Returns what comes before the
 * first, or else everything, and leaves what follows in `rest`. */
struct bytes take_document(struct bytes *rest);

/* A terminated copy, which is the caller's to free. */
char *terminated(struct bytes bytes);

/* The length that positions count in: that of the document as UTF-8, whatever its encoding. */
size_t decoded_length(struct bytes document);

dynshape_findings *new_findings(void);

/* The status is a verdict, and is DYNSHAPE_INVALID just if there is an error. Every message can be
 * printed, and every position lies within `length` bytes. Empties the list. */
void expect_verdict(dynshape_status status, dynshape_findings *findings, size_t length);

/* The same, for a call that has a result just if it succeeds. */
void expect_outcome(dynshape_status status, const void *result, dynshape_findings *findings,
                    size_t length);

/* Loads inputs, or returns NULL if the text is faulty. */
dynshape_inputs *load_inputs(struct bytes text);

/* Neither direction of dynshape_diff lists a change. */
void expect_same_meaning(const dynshape_spec *first, const dynshape_spec *second);

/* The dump loads as an equal spec, which dumps the same. */
void expect_round_trip(const dynshape_spec *spec);

#endif
