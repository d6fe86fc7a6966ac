#include "formats/open.h"

#include "base/file.h"
#include "base/text.h"
#include "formats/onnx/onnx.h"
#include "formats/pt2/pt2.h"
#include "formats/trtexec/flags.h"
#include "json/encoding.h"
#include "json/foreign_file.h"
#include "json/source.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HEAD_BYTES = 32, COPY_BYTES = 1 << 20 };

struct binary_format {
    enum model_format format;
    const char *name;
    const char *package;
    void (*read)(struct reading *reading); /* NULL if this build lacks it */
};

#ifdef HAVE_LIBZIP
static const struct binary_format pt2_format = {MODEL_PT2, ".pt2", "libzip-dev", read_pt2};
#else
static const struct binary_format pt2_format = {MODEL_PT2, ".pt2", "libzip-dev", NULL};
#endif

#ifdef HAVE_NANOPB
static const struct binary_format onnx_format = {MODEL_ONNX, ".onnx", "libnanopb-dev", read_onnx};
#else
static const struct binary_format onnx_format = {MODEL_ONNX, ".onnx", "libnanopb-dev", NULL};
#endif

static bool is_text(const struct buffer *head) {
    const bool is_wide = detect_encoding(head->bytes, head->length).encoding != ENCODING_UTF8;
    for (size_t i = 0; i < (is_wide ? 1 : head->length); i++) {
        const char byte = head->bytes[i];
        const bool is_colour = byte == '\x1B'; /* of a log */
        if ((unsigned char)byte < ' ' && !is_json_space(byte) && !is_colour && (byte || !is_wide)) {
            return false;
        }
    }
    return true;
}

static const struct binary_format *binary_format_of(const struct buffer *head) {
    static const char model_proto_tags[] = "\x08\x12\x1A\x22\x28\x32\x3A\x42\x72\xA2\xCA\xD2";
    if (starts_with(head->bytes, "PK")) {
        return &pt2_format;
    }
    return head->bytes[0] && strchr(model_proto_tags, head->bytes[0]) ? &onnx_format : NULL;
}

/* Returns whether the status is DYNSHAPE_OK. */
static bool note_status(struct reading *reading, dynshape_status status) {
    reading->reporter->out_of_memory |= status == DYNSHAPE_NO_MEMORY;
    reading->io_error = status == DYNSHAPE_IO_ERROR ? errno : reading->io_error;
    return status == DYNSHAPE_OK;
}

/* A pipe cannot seek, so what it holds is copied to a file that can. */
static FILE *spool(struct reading *reading, int descriptor, struct buffer *chunk) {
    FILE *file = tmpfile();
    dynshape_status status = file ? DYNSHAPE_OK : DYNSHAPE_IO_ERROR;
    while (status == DYNSHAPE_OK && chunk->length) {
        const bool is_written = fwrite(chunk->bytes, 1, chunk->length, file) == chunk->length;
        buffer_truncate(chunk, 0);
        status = is_written ? read_descriptor(descriptor, COPY_BYTES, chunk) : DYNSHAPE_IO_ERROR;
    }
    note_status(reading, status);
    return file;
}

static FILE *reopen(struct reading *reading, int descriptor) {
    const int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    FILE *file = copy < 0 ? NULL : fdopen(copy, "rb");
    note_status(reading, file ? DYNSHAPE_OK : DYNSHAPE_IO_ERROR);
    if (!file && copy >= 0) {
        close_quietly(copy);
    }
    return file;
}

static void read_binary(struct reading *reading, const struct binary_format *format, int descriptor,
                        struct buffer *head) {
    struct stat status;
    const bool can_seek = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
    FILE *file = can_seek ? reopen(reading, descriptor) : spool(reading, descriptor, head);
    if (!file) {
        return;
    }
    reading->model->format = format->format;
    reading->file = file;
    reading->size = fseeko(file, 0, SEEK_END) == 0 ? ftello(file) : -1;
    if (reading->size < 0 || fseeko(file, 0, SEEK_SET) != 0) {
        note_status(reading, DYNSHAPE_IO_ERROR);
    }
    if (!reading->io_error && !reading->reporter->out_of_memory) {
        format->read(reading);
    }
    (void)fclose(file);
}

static void read_text(struct reading *reading, int descriptor, struct buffer *text) {
    if (!note_status(reading, read_descriptor(descriptor, DYNSHAPE_MAX_DOCUMENT_BYTES, text))) {
        return;
    }
    const struct detected_encoding detected = detect_encoding(text->bytes, text->length);
    const struct foreign_file *foreign =
        detected.encoding == ENCODING_UTF8 && text->length <= DYNSHAPE_MAX_DOCUMENT_BYTES
            ? identify_text(buffer_text(text) + detected.mark_length,
                            text->length - detected.mark_length)
            : NULL;
    if (foreign && !is_trtexec_text(&reading->model->arena, text)) {
        report(reading->reporter, RULE_BAD_MODEL, at_origin(0),
               "this is %s, not a model or a JSON config", foreign->what);
        report_help(reading->reporter, "%s", foreign->help);
    }
}

static void read_by_content(struct reading *reading, int descriptor, struct buffer *head) {
    struct reporter *reporter = reading->reporter;
    if (!note_status(reading, read_descriptor(descriptor, HEAD_BYTES, head))) {
        return;
    }
    const struct foreign_file *foreign = identify_foreign_model(head->bytes, head->length);
    const struct binary_format *format = binary_format_of(head);
    if (foreign) {
        report(reporter, RULE_BAD_MODEL, at_origin(0), "this is %s", foreign->what);
        report_help(reporter, "%s", foreign->help);
    } else if (is_text(head)) {
        read_text(reading, descriptor, head);
    } else if (!format) {
        foreign = identify_binary(head->bytes, head->length);
        report(reporter, RULE_BAD_MODEL, at_origin(0), "this is %s, not a .pt2, an .onnx or JSON",
               (foreign ? foreign : &unknown_binary)->what);
        report_help(reporter, EXPORT_MODEL_HELP);
    } else if (!format->read) {
        report(reporter, RULE_BAD_MODEL, at_origin(0),
               "this build of dynshape cannot read %s files", format->name);
        report_help(reporter, "install %s, and build it again", format->package);
        reading->lacks_library = true;
    } else {
        read_binary(reading, format, descriptor, head);
    }
}

static dynshape_status status_of(const struct reading *reading) {
    if (reading->io_error) {
        return DYNSHAPE_IO_ERROR;
    }
    if (reading->reporter->out_of_memory) {
        return DYNSHAPE_NO_MEMORY;
    }
    if (reading->lacks_library) {
        return DYNSHAPE_UNSUPPORTED;
    }
    return reading->reporter->errors ? DYNSHAPE_INVALID : DYNSHAPE_OK;
}

dynshape_status open_model(const char *path, enum model_depth depth, struct reporter *reporter,
                           struct model *model, struct buffer *config) {
    model_start(model, MODEL_CONFIG);
    /* Not every kind of standard input can be opened by its name. */
    const int descriptor = equals(path, "/dev/stdin") ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                      : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return DYNSHAPE_IO_ERROR;
    }
    struct reading reading = {.reporter = reporter, .model = model, .depth = depth};
    struct buffer bytes = {0};
    read_by_content(&reading, descriptor, &bytes);
    reporter->out_of_memory |= model->arena.failed;
    if (config && model->format == MODEL_CONFIG) {
        *config = bytes;
    } else {
        buffer_free(&bytes);
    }
    close_quietly(descriptor);
    errno = reading.io_error;
    return status_of(&reading);
}
