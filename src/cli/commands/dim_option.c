#include "cli/commands/dim_option.h"

#include "base/quote.h"
#include "base/text.h"

const struct option dim_option = {
    .name = "dim",
    .value_name = "NAME=LO..HI",
    .repeats = true,
    .help = "set a dim's range, comma-separated; NAME=LO.. has no max, and NAME=N pins it"};

static bool take_size(const char **cursor, int64_t *size) {
    skip_spaces(cursor);
    return is_digit(**cursor) && take_integer(cursor, size);
}

static bool parse_range(const char *text, dynshape_range *range) {
    if (!take_size(&text, &range->min)) {
        return false;
    }
    range->max = range->min;
    if (take_token(&text, "..") && !take_size(&text, &range->max)) {
        range->max = DYNSHAPE_UNBOUNDED;
    }
    skip_spaces(&text);
    return !*text;
}

static bool parse_setting(struct job *job, const char *item, dynshape_range_setting *setting) {
    const char *sign = strchr(item, '=');
    if (!sign || sign == item || !parse_range(sign + 1, &setting->range)) {
        usage_error(job->arguments.command, NULL,
                    "--dim is written as in h=32..512, h=32.. or h=224, not %s", quote(item).text);
        return false;
    }
    setting->dim = arena_copy(&job->arena, item, strcspn(item, "="));
    return true;
}

static dynshape_status copy_with_ranges(struct job *job, const dynshape_spec *spec,
                                        dynshape_spec **copy) {
    const char **items = option_items(&job->arguments, &dim_option, &job->arena);
    if (!items) {
        return DYNSHAPE_NO_MEMORY;
    }
    const size_t count = *items ? count_items(items) : 1; /* so that --dim '' is a mistake */
    dynshape_range_setting *settings = ARENA_ARRAY(&job->arena, dynshape_range_setting, count);
    for (size_t i = 0; settings && i < count; i++) {
        if (!parse_setting(job, items[i] ? items[i] : "", &settings[i])) {
            return DYNSHAPE_MISUSE;
        }
    }
    return job->arena.failed
               ? DYNSHAPE_NO_MEMORY
               : dynshape_spec_with_ranges(spec, settings, count, job->findings, copy);
}

dynshape_status set_given_ranges(struct job *job, dynshape_spec **spec) {
    if (!job_has(job, &dim_option)) {
        return DYNSHAPE_OK;
    }
    dynshape_spec *copy = NULL;
    const dynshape_status status = copy_with_ranges(job, *spec, &copy);
    dynshape_spec_free(*spec);
    *spec = copy;
    return status;
}

enum exit_code apply_dim_option(struct job *job, dynshape_spec **spec) {
    const dynshape_status status = set_given_ranges(job, spec);
    return status == DYNSHAPE_MISUSE ? EXIT_TROUBLE : job_report(job, status);
}
