#include "spec/formula.h"

#include "base/identifier.h"
#include "base/text.h"

void formula_write(struct buffer *out, const char *text, name_writer *write_name, void *context) {
    bool follows_operand = false;
    for (skip_spaces(&text); *text; skip_spaces(&text)) {
        const size_t name = identifier_length(text);
        const size_t operand = name ? name : strspn(text, "0123456789");
        const size_t length = operand ? operand : starts_with(text, "//") ? 2 : 1;
        const char *space = follows_operand && strchr("+-/", *text) ? " " : "";
        buffer_string(out, space);
        if (name && write_name) {
            write_name(context, out, text, name);
        } else {
            buffer_append(out, text, length);
        }
        buffer_string(out, space);
        follows_operand = operand || *text == ')';
        text += length;
    }
}
