/* The text of --help. */
#include "cli/command.h"

enum { HELP_COLUMN = 27 };

void write_overview(struct buffer *out, const struct command *const *commands) {
    buffer_string(out, "Verify an exported model against its dynamic-shape spec; dump, load and "
                       "validate specs.\n\n"
                       "Usage: dynshape COMMAND [OPTIONS]\n\nCommands:\n");
    for (; *commands; commands++) {
        buffer_format(out, "  %-8s %s\n  %-8s   dynshape %s\n", (*commands)->name,
                      (*commands)->summary, "", (*commands)->example);
    }
    buffer_string(out, "\nA file named - is standard input. `dynshape COMMAND --help` lists the "
                       "options,\nand `dynshape --version` prints the version.\n"
                       "Settings come from the nearest .dynshape.json, which `dynshape lint "
                       "--show-project` names.\n"
                       "Exit codes: 0 fine; 1 the input has faults, or the answer is no; 2 the job "
                       "could not be done.\n");
}

static void write_option(struct buffer *out, const struct option *option) {
    const size_t start = out->length;
    if (option->letter) {
        buffer_format(out, "  -%c, ", option->letter);
    } else {
        buffer_string(out, "      ");
    }
    buffer_format(out, "--%s %s", option->name, option->value_name ? option->value_name : "");
    const size_t width = out->length - start;
    buffer_repeat(out, ' ', width + 2 < HELP_COLUMN ? HELP_COLUMN - width : 2);
    buffer_string(out, option->help);
    for (size_t i = 0; option->choices && option->choices[i]; i++) {
        buffer_format(out, "%s%s", i ? ", " : ": ", option->choices[i]);
    }
    buffer_char(out, '\n');
}

void write_command_help(struct buffer *out, const struct command *command) {
    buffer_format(out, "%s\n\nUsage: dynshape %s [OPTIONS] %s\n\nOptions:\n", command->summary,
                  command->name, command->operands);
    for (const struct option *const *option = command->options; *option; option++) {
        write_option(out, *option);
    }
    for (const struct option *const *option = universal_options; *option; option++) {
        write_option(out, *option);
    }
    write_option(out, &(struct option){.name = "help", .letter = 'h', .help = "show this text"});
    buffer_format(out, "\nExample:\n  dynshape %s\n", command->example);
}
