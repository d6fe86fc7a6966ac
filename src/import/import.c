/* Tells by its content what a file is, and hands it to its reader. */
#include "base/file.h"
#include "base/options.h"
#include "base/text.h"
#include "import/config.h"
#include "json/encoding.h"
#include "json/foreign_config.h"
#include "json/source.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HEAD_BYTES = 32, COPY_BYTES = 1 << 20 };

#define EXPORT_HELP "export the model, and save it with torch.export.save or as ONNX"

typedef void binary_reader(struct importer *importer, FILE *file, int64_t size);

struct binary_format {
    const char *name;
    const char *package;
    binary_reader *read; /* NULL if this build lacks it */
};

#ifdef HAVE_LIBZIP
static const struct binary_format pt2_format = {".pt2", "libzip-dev", read_pt2};
#else
static const struct binary_format pt2_format = {".pt2", "libzip-dev", NULL};
#endif

#ifdef HAVE_NANOPB
static const struct binary_format onnx_format = {".onnx", "libnanopb-dev", read_onnx};
#else
static const struct binary_format onnx_format = {".onnx", "libnanopb-dev", NULL};
#endif

static bool has_signature(const struct buffer *head, size_t offset, const char *signature) {
    return head->length >= offset + strlen(signature) &&
           memcmp(head->bytes + offset, signature, strlen(signature)) == 0;
}

static bool report_foreign_file(struct reporter *reporter, const struct buffer *head) {
    static const struct {
        size_t offset;
        const char *signature;
        const char *what;
        const char *help;
    } kinds[] = {
        {8, "{\"", "a safetensors file, which holds only weights", EXPORT_HELP},
        {0, "\x80\x02", "a pickled checkpoint, which records no input shapes", EXPORT_HELP},
        {0, "\x80\x03", "a pickled checkpoint, which records no input shapes", EXPORT_HELP},
        {0, "\x80\x04", "a pickled checkpoint, which records no input shapes", EXPORT_HELP},
        {0, "\x80\x05", "a pickled checkpoint, which records no input shapes", EXPORT_HELP},
        {0, "\x1F\x8B", "a gzip file", "unpack it first"},
        {0, "\x89HDF", "an HDF5 file", EXPORT_HELP},
        {0, "\x93NUMPY", "a NumPy array", EXPORT_HELP},
        {0, "GGUF", "a GGUF file", EXPORT_HELP},
        {4, "TFL3", "a TensorFlow Lite model", EXPORT_HELP},
        {4, "ORTM", "a model in ONNX Runtime's own format",
         "import the .onnx that it was made from"},
        {4, "ET12", "an ExecuTorch program", "import the .pt2 that it was made from"}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        /* A safetensors header follows its length, whose top byte is 0; no JSON text has that. */
        if (has_signature(head, kinds[i].offset, kinds[i].signature) &&
            (kinds[i].offset != 8 || head->bytes[7] == '\0')) {
            report(reporter, RULE_BAD_MODEL, at_origin(0), "this is %s", kinds[i].what);
            report_help(reporter, "%s", kinds[i].help);
            return true;
        }
    }
    return false;
}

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
    if (has_signature(head, 0, "PK")) {
        return &pt2_format;
    }
    return head->bytes[0] && strchr(model_proto_tags, head->bytes[0]) ? &onnx_format : NULL;
}

static void note_status(struct importer *importer, dynshape_status status) {
    importer->reporter->out_of_memory |= status == DYNSHAPE_NO_MEMORY;
    importer->io_error = status == DYNSHAPE_IO_ERROR ? errno : importer->io_error;
}

/* A pipe cannot seek, so what it holds is copied to a file that can. */
static FILE *spool(struct importer *importer, int descriptor, struct buffer *chunk) {
    FILE *file = tmpfile();
    dynshape_status status = file ? DYNSHAPE_OK : DYNSHAPE_IO_ERROR;
    while (status == DYNSHAPE_OK && chunk->length) {
        const bool is_written = fwrite(chunk->bytes, 1, chunk->length, file) == chunk->length;
        buffer_truncate(chunk, 0);
        status = is_written ? read_descriptor(descriptor, COPY_BYTES, chunk) : DYNSHAPE_IO_ERROR;
    }
    note_status(importer, status);
    return file;
}

static FILE *reopen(struct importer *importer, int descriptor) {
    const int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    FILE *file = copy < 0 ? NULL : fdopen(copy, "rb");
    note_status(importer, file ? DYNSHAPE_OK : DYNSHAPE_IO_ERROR);
    if (!file && copy >= 0) {
        close_quietly(copy);
    }
    return file;
}

static void read_binary(struct importer *importer, binary_reader *read, int descriptor,
                        struct buffer *head) {
    struct stat status;
    const bool can_seek = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
    FILE *file = can_seek ? reopen(importer, descriptor) : spool(importer, descriptor, head);
    if (!file) {
        return;
    }
    const off_t size = fseeko(file, 0, SEEK_END) == 0 ? ftello(file) : -1;
    if (size < 0 || fseeko(file, 0, SEEK_SET) != 0) {
        note_status(importer, DYNSHAPE_IO_ERROR);
    }
    if (!importer->io_error && !importer->reporter->out_of_memory) {
        read(importer, file, size);
    }
    (void)fclose(file);
}

static void read_text(struct importer *importer, struct buffer *text) {
    const struct detected_encoding detected = detect_encoding(text->bytes, text->length);
    const struct foreign_file *foreign =
        detected.encoding == ENCODING_UTF8 && text->length <= DYNSHAPE_MAX_DOCUMENT_BYTES
            ? identify_text(buffer_text(text) + detected.mark_length,
                            text->length - detected.mark_length)
            : NULL;
    if (foreign) {
        report(importer->reporter, RULE_BAD_MODEL, at_origin(0),
               "this is %s, not a model or a JSON config", foreign->what);
        report_help(importer->reporter, "%s", foreign->help);
    } else {
        read_config(importer, text->bytes, text->length);
    }
}

/* Returns false if the file needs a reader that this build lacks. */
static bool read_source(struct importer *importer, int descriptor, struct buffer *head) {
    struct reporter *reporter = importer->reporter;
    note_status(importer, read_descriptor(descriptor, HEAD_BYTES, head));
    if (importer->io_error || reporter->out_of_memory || report_foreign_file(reporter, head)) {
        return true;
    }
    const struct binary_format *format = binary_format_of(head);
    if (is_text(head)) {
        const dynshape_status status =
            read_descriptor(descriptor, DYNSHAPE_MAX_DOCUMENT_BYTES, head);
        note_status(importer, status);
        if (status == DYNSHAPE_OK) {
            read_text(importer, head);
        }
    } else if (!format) {
        const struct foreign_file *foreign = identify_binary(head->bytes, head->length);
        report(reporter, RULE_BAD_MODEL, at_origin(0), "this is %s, not a .pt2, an .onnx or JSON",
               (foreign ? foreign : &unknown_binary)->what);
        report_help(reporter, EXPORT_HELP);
    } else if (format->read) {
        read_binary(importer, format->read, descriptor, head);
    } else {
        report(reporter, RULE_BAD_MODEL, at_origin(0),
               "this build of dynshape cannot read %s files", format->name);
        report_help(reporter, "install %s, and build it again", format->package);
        return false;
    }
    return true;
}

static bool are_sound_options(const dynshape_import_options *options) {
    if (options->renaming_count && !options->renamings) {
        return false;
    }
    for (size_t i = 0; i < options->renaming_count; i++) {
        if (!options->renamings[i].from || !options->renamings[i].to) {
            return false;
        }
    }
    return true;
}

dynshape_status dynshape_import(const char *path, const dynshape_import_options *options,
                                dynshape_findings *findings, dynshape_spec **spec) {
    dynshape_import_options copy;
    options = read_options(options, FIRST_IMPORT_OPTIONS_SIZE, &copy, sizeof copy);
    if (spec) {
        *spec = NULL;
    }
    if (!path || !spec || !options || !are_sound_options(options)) {
        return DYNSHAPE_MISUSE;
    }
    /* Not every kind of standard input can be opened by its name. */
    const int descriptor = equals(path, "/dev/stdin") ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                      : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return DYNSHAPE_IO_ERROR;
    }
    struct reporter reporter;
    struct importer importer;
    struct buffer head = {0};
    reporter_start(&reporter, findings,
                   (struct source){.name = options->name ? options->name : path});
    const bool is_supported =
        !importer_start(&importer, &reporter, options) || read_source(&importer, descriptor, &head);
    buffer_free(&head);
    close_quietly(descriptor);
    const dynshape_status status = importer_finish(&importer, findings, spec);
    errno = importer.io_error;
    return status == DYNSHAPE_INVALID && !is_supported ? DYNSHAPE_UNSUPPORTED : status;
}
