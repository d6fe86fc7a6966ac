#include "cli/reports/formats.h"

#include "base/text.h"

const struct format *format_named(const char *name) {
    static const struct format *const formats[] = {&concise_format, &json_format, &sarif_format,
                                                   &github_format, &junit_format};
    for (size_t i = 0; name && i < COUNT_OF(formats); i++) {
        if (equals(formats[i]->name, name)) {
            return formats[i];
        }
    }
    return &full_format;
}
