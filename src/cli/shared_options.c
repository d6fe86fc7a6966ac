/* The options that several commands take. */
#include "cli/command.h"

static const char *const colors[] = {"auto", "always", "never", NULL};

const struct option output_option = {.name = "output",
                                     .letter = 'o',
                                     .value_name = "FILE",
                                     .help = "write the result to FILE, not to standard output"};
const struct option strict_option = {.name = "strict", .help = "exit 1 on warnings too"};
const struct option select_option = {
    .name = "select",
    .value_name = "RULES",
    .repeats = true,
    .help = "report only these warnings: names or prefixes, comma-separated"};
const struct option ignore_option = {.name = "ignore",
                                     .value_name = "RULES",
                                     .repeats = true,
                                     .help = "do not report these warnings"};
const struct option color_option = {
    .name = "color", .value_name = "WHEN", .choices = colors, .help = "colour the findings"};
const struct option exclude_option = {.name = "exclude",
                                      .value_name = "GLOB",
                                      .repeats = true,
                                      .help = "in folders, pass over what matches GLOB"};
const struct option only_specs_option = {
    .name = "only-specs", .help = "pass over named files that are not specs, as in a folder"};
const struct option inputs_option = {
    .name = "inputs", .value_name = "FILE", .help = "example inputs: the shape of each argument"};
const struct option isolated_option = {.name = "isolated", .help = "ignore any .dynshape.json"};
const struct option show_project_option = {
    .name = "show-project", .help = "print the path of the .dynshape.json in use, and stop"};
const struct option *const universal_options[] = {&isolated_option, &show_project_option, NULL};
