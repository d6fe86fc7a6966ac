/* Picks the command. */
#include "base/quote.h"
#include "base/suggest.h"
#include "base/text.h"
#include "cli/commands/commands.h"

#include <signal.h>
#include <unistd.h>

/* In the order of --help: a model's commands, then making a spec, keeping it sound and using it. */
static const struct command *const commands[] = {
    &verify_command, &infer_command, &graph_command,   &ops_command,
    &import_command, &dump_command,  &refine_command,  &lint_command,
    &fmt_command,    &show_command,  &explain_command, &check_command,
    &sample_command, &diff_command,  &emit_command,    NULL};

static const char *nearest_command(const char *word) {
    static const char *const synonyms[][2] = {
        {"validate", "lint"}, {"format", "fmt"}, {"version", "--version"}};
    struct suggestion suggestion = suggest_for(word, strlen(word));
    for (size_t i = 0; i < COUNT_OF(synonyms); i++) {
        if (equals(word, synonyms[i][0])) {
            return synonyms[i][1];
        }
    }
    for (const struct command *const *command = commands; *command; command++) {
        suggest_consider(&suggestion, (*command)->name);
    }
    suggest_consider(&suggestion, "--help");
    suggest_consider(&suggestion, "--version");
    return suggestion.best;
}

static const struct command *find_command(const char *word) {
    for (const struct command *const *command = commands; *command; command++) {
        if (equals((*command)->name, word)) {
            return *command;
        }
    }
    const char *nearest = nearest_command(word);
    if (!nearest && ends_with(word, ".json")) {
        usage_error(NULL, NULL, "a command comes first, as in `dynshape lint %s`",
                    escaped(word).text);
    } else {
        usage_error(NULL, nearest, "there is no command %s", quote(word).text);
    }
    return NULL;
}

/* `command` is NULL for the overview. */
static enum exit_code print_help(const struct command *command, int descriptor) {
    struct output output = output_to_stream(descriptor);
    if (command) {
        write_command_help(&output.text, command);
    } else {
        write_overview(&output.text, commands);
    }
    return output_commit(&output);
}

static enum exit_code print_version(void) {
    struct output output = output_to_stream(STDOUT_FILENO);
    buffer_format(&output.text, "dynshape %s\n", dynshape_version());
    return output_commit(&output);
}

static enum exit_code run_command(const struct command *command, size_t count, char **words) {
    struct job job = {0};
    enum exit_code code = EXIT_TROUBLE;
    if (parse_arguments(command, count, words, &job.arena, &job.arguments)) {
        code = job.arguments.wants_help ? print_help(command, STDOUT_FILENO) : run_job(&job);
    }
    arena_free(&job.arena);
    return code;
}

static enum exit_code dispatch(size_t count, char **words) {
    if (count == 0) {
        print_help(NULL, STDERR_FILENO);
        return EXIT_TROUBLE;
    }
    if (equals(words[0], "--version") || equals(words[0], "-V")) {
        return print_version();
    }
    const bool wants_help =
        equals(words[0], "--help") || equals(words[0], "-h") || equals(words[0], "help");
    if (wants_help && count == 1) {
        return print_help(NULL, STDOUT_FILENO);
    }
    const struct command *command = find_command(words[wants_help ? 1 : 0]);
    if (!command) {
        return EXIT_TROUBLE;
    }
    return wants_help ? print_help(command, STDOUT_FILENO)
                      : run_command(command, count - 1, words + 1);
}

int main(int argc, char **argv) {
    /* A size limit on files then fails the write, and the temporary file is removed. */
    (void)signal(SIGXFSZ, SIG_IGN);
    return (int)dispatch(argc > 0 ? (size_t)argc - 1 : 0, argv + 1);
}
