#include "base/log_text.h"

#include <string.h>

size_t skip_colour(const char *text, size_t offset) {
    while (text[offset] == '\033' && text[offset + 1] == '[') {
        offset += 2;
        while (text[offset] >= ' ' && text[offset] < '@') {
            offset++;
        }
        offset += text[offset] >= '@' && text[offset] <= '~';
    }
    return offset;
}

const char *find_process_tag(const char *text, size_t *length) {
    /* torch.distributed, torchrun's --tee, and Ray. */
    static const char *const starts[] = {"[rank", "[default", "pid="};
    *length = 0;
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++) {
        const char *tag = strstr(text, starts[i]);
        const size_t digits = tag ? strspn(tag + strlen(starts[i]), "0123456789") : 0;
        if (digits) {
            *length = strlen(starts[i]) + digits;
            return tag;
        }
    }
    return text;
}
