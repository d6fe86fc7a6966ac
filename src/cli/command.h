/* Commands, their options, and a parsed command line. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "base/arena.h"
#include "base/buffer.h"

enum exit_code {
    EXIT_FINE = 0,
    EXIT_FAULTS = 1, /* the input has faults, or the answer is no */
    EXIT_TROUBLE = 2 /* the job could not be done */
};

struct option {
    const char *name;       /* without the dashes */
    const char *value_name; /* NULL for a flag; "FILE" for a file, which is then guarded */
    const char *help;
    const char *const *choices; /* NULL, or a list that ends in NULL */
    char letter;
    bool repeats;
};

struct arguments;
struct job;

struct command {
    const char *name;
    const char *operands; /* as the usage line shows them */
    size_t least_operands;
    size_t most_operands;
    const char *summary;
    const char *example;
    const struct option *const *options; /* ends in NULL */
    enum exit_code (*run)(struct job *job);

    /* The result may not land in an operand's file, unless one of these says otherwise. */
    bool reads_no_operand;
    bool (*renews_first_operand)(const struct arguments *arguments); /* the result is that spec */
    bool renews_second_operand;

    /* Makes the faults of the project file, in the job's findings, the result. May be NULL. */
    void (*report_project)(struct job *job);
};

struct given_option {
    const struct option *option;
    const char *value;
};

struct arguments {
    const struct command *command;
    const char **operands;
    size_t operand_count;
    struct given_option *options;
    size_t option_count;
    bool wants_help;
};

/* Options that many commands share. */
extern const struct option output_option, strict_option, select_option, ignore_option, color_option,
    exclude_option, only_specs_option, inputs_option;
extern const struct option isolated_option, show_project_option;
extern const struct option *const universal_options[]; /* of every command; ends in NULL */
#define FINDINGS_OPTIONS &strict_option, &select_option, &ignore_option, &color_option

/* Parses what follows the command's name. Returns false, having said why, on a mistake. */
bool parse_arguments(const struct command *command, size_t count, char **words, struct arena *arena,
                     struct arguments *arguments);

/* The command's own option of that name, or NULL. */
const struct option *option_named(const struct command *command, const char *name);

/* The option's value, "" for a flag, or NULL if it was not given. */
const char *option_value(const struct arguments *arguments, const struct option *option);

/* Each value of a repeated option in turn, then NULL. `*cursor` starts at 0. */
const char *next_option_value(const struct arguments *arguments, const struct option *option,
                              size_t *cursor);

/* The comma-separated items of all of an option's values, ending in NULL. Returns NULL, having
 * said so, if memory runs out. */
const char **option_items(const struct arguments *arguments, const struct option *option,
                          struct arena *arena);

static inline size_t count_items(const char *const *items) {
    size_t count = 0;
    while (items[count]) {
        count++;
    }
    return count;
}

/* Says what is wrong with the command line and where help is. `command` may be NULL. */
PRINTF_LIKE(3, 4)
enum exit_code usage_error(const struct command *command, const char *suggestion,
                           const char *format, ...);

void write_overview(struct buffer *out, const struct command *const *commands);
void write_command_help(struct buffer *out, const struct command *command);

static inline enum exit_code worse_exit(enum exit_code a, enum exit_code b) {
    return a > b ? a : b;
}

#endif
