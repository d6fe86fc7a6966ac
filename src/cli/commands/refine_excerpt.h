/* The few lines of a log, which may be of any size, that `refine` hands to the library. */
#ifndef CLI_COMMANDS_REFINE_EXCERPT_H
#define CLI_COMMANDS_REFINE_EXCERPT_H

#include "cli/commands/commands.h"

/* Lines that follow each other both in the excerpt and in the log. */
struct passage {
    size_t first_line; /* in the excerpt */
    size_t lines_left_out;
};

/* The lines of a log that may be suggestions. The library decides which of them are. */
struct excerpt {
    struct buffer text;
    size_t lines;
    struct passage *passages;
    size_t passage_count;
};

/* Free `excerpt->text` whatever this returns. */
enum exit_code read_excerpt(const char *path, const dynshape_spec *spec, struct arena *arena,
                            struct excerpt *excerpt);

#endif
