/* Reads a zip with libzip, which is loaded on first use: it brings in a cryptography library, and
 * linking it would slow the start of every command. Debian 12's minizip fails past 4 GiB. */
#include "formats/pt2/archive.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>
#include <zip.h>

enum { CHUNK_BYTES = 1 << 16 };

#define LIBZIP_FUNCTIONS(X)                                                                        \
    X(zip_source_function_create)                                                                  \
    X(zip_source_seek_compute_offset)                                                              \
    X(zip_source_free)                                                                             \
    X(zip_open_from_source)                                                                        \
    X(zip_discard)                                                                                 \
    X(zip_get_error)                                                                               \
    X(zip_get_num_entries)                                                                         \
    X(zip_get_name)                                                                                \
    X(zip_stat_index)                                                                              \
    X(zip_fopen_index)                                                                             \
    X(zip_fread)                                                                                   \
    X(zip_file_get_error)                                                                          \
    X(zip_fclose)                                                                                  \
    X(zip_error_code_zip)                                                                          \
    X(zip_error_to_data)

/* NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is being declared. */
#define DECLARE(name) __typeof__(name) *name;
#define LOCATE(name) {#name, offsetof(struct pt2_archive, name)},

struct pt2_archive {
    struct reading *reading;
    zip_error_t file_error;
    zip_t *zip;
    LIBZIP_FUNCTIONS(DECLARE)
};

/* The library stays loaded. Debian 12 numbers it 4, and libzip's own build 5. */
static bool load_libzip(struct pt2_archive *archive) {
    static const struct {
        const char *name;
        size_t offset;
    } functions[] = {LIBZIP_FUNCTIONS(LOCATE)};
    void *library = dlopen("libzip.so.4", RTLD_LAZY);
    library = library ? library : dlopen("libzip.so.5", RTLD_LAZY);
    void *address = library;
    for (size_t i = 0; address && i < COUNT_OF(functions); i++) {
        address = dlsym(library, functions[i].name);
        memcpy((char *)archive + functions[i].offset, &address, sizeof address);
    }
    if (!address) {
        archive->reading->lacks_library = true;
        report(archive->reading->reporter, RULE_BAD_MODEL, at_origin(0),
               "reading a .pt2 needs libzip, which cannot be loaded");
        report_help(archive->reading->reporter, "install libzip (Debian 12: libzip4)");
    }
    return address != NULL;
}

static zip_int64_t fail_to_read(struct pt2_archive *archive) {
    archive->reading->io_error = errno ? errno : EIO;
    archive->file_error.zip_err = ZIP_ER_READ;
    return -1;
}

static zip_int64_t seek_file(struct pt2_archive *archive, void *request, zip_uint64_t length) {
    const zip_int64_t offset = archive->zip_source_seek_compute_offset(
        (zip_uint64_t)ftello(archive->reading->file), (zip_uint64_t)archive->reading->size, request,
        length, &archive->file_error);
    if (offset < 0) {
        return -1;
    }
    return fseeko(archive->reading->file, offset, SEEK_SET) == 0 ? 0 : fail_to_read(archive);
}

/* libzip's own source for a FILE would close it, and take a failed read for damage. */
static zip_int64_t serve_file(void *context, void *data, zip_uint64_t length,
                              zip_source_cmd_t command) {
    struct pt2_archive *archive = context;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_SEEKABLE;
    case ZIP_SOURCE_STAT:
        ((zip_stat_t *)data)->size = (zip_uint64_t)archive->reading->size;
        ((zip_stat_t *)data)->valid |= ZIP_STAT_SIZE;
        return sizeof(zip_stat_t);
    case ZIP_SOURCE_READ: {
        const size_t count = fread(data, 1, (size_t)length, archive->reading->file);
        return ferror(archive->reading->file) ? fail_to_read(archive) : (zip_int64_t)count;
    }
    case ZIP_SOURCE_SEEK:
        return seek_file(archive, data, length);
    case ZIP_SOURCE_TELL:
        return ftello(archive->reading->file);
    case ZIP_SOURCE_ERROR:
        return archive->zip_error_to_data(&archive->file_error, data, length);
    default:
        return 0;
    }
}

/* Reports libzip's `code` as damage to `what`, unless the file is not to blame. Returns false. */
static bool report_fault(struct pt2_archive *archive, int code, const char *what) {
    struct reading *reading = archive->reading;
    struct reporter *reporter = reading->reporter;
    if (code == ZIP_ER_MEMORY || reading->io_error) {
        reading->model->arena.failed |= code == ZIP_ER_MEMORY;
        return false;
    }
    if (code == ZIP_ER_NOPASSWD || code == ZIP_ER_ENCRNOTSUPP || code == ZIP_ER_COMPNOTSUPP) {
        report(reporter, RULE_BAD_MODEL, at_origin(0), "the archive cannot be read: %s is %s", what,
               code == ZIP_ER_COMPNOTSUPP ? "compressed by an unknown method" : "encrypted");
        report_help(reporter, "import the file as torch.export.save wrote it");
        return false;
    }
    if (code == ZIP_ER_NOZIP && !archive->zip) {
        report(reporter, RULE_BAD_MODEL, at_origin(0),
               "the archive is truncated or corrupt: it begins as a zip, but has no directory at "
               "its end");
    } else {
        report(reporter, RULE_BAD_MODEL, at_origin(0), "the archive is corrupt: %s %s", what,
               code == ZIP_ER_CRC                      ? "fails its checksum"
               : code == ZIP_ER_INCONS && archive->zip ? "is not of the declared size"
                                                       : "cannot be read");
    }
    report_help(reporter, "copy or download the model again, or save it again");
    return false;
}

struct pt2_archive *pt2_archive_open(struct reading *reading) {
    struct pt2_archive *archive = ARENA_NEW(&reading->model->arena, struct pt2_archive);
    if (!archive) {
        return NULL;
    }
    *archive = (struct pt2_archive){.reading = reading};
    if (!load_libzip(archive)) {
        return NULL;
    }
    zip_error_t error = {0};
    zip_source_t *source = archive->zip_source_function_create(serve_file, archive, &error);
    archive->zip = source ? archive->zip_open_from_source(source, ZIP_RDONLY, &error) : NULL;
    if (!archive->zip) {
        archive->zip_source_free(source);
        report_fault(archive, archive->zip_error_code_zip(&error), "its directory");
        return NULL;
    }
    return archive;
}

void pt2_archive_close(struct pt2_archive *archive) {
    archive->zip_discard(archive->zip);
}

size_t pt2_archive_count(const struct pt2_archive *archive) {
    return (size_t)archive->zip_get_num_entries(archive->zip, 0);
}

const char *pt2_archive_name(const struct pt2_archive *archive, size_t index) {
    const char *name = archive->zip_get_name(archive->zip, index, ZIP_FL_ENC_RAW);
    return name ? name : "";
}

uint64_t pt2_archive_size(const struct pt2_archive *archive, size_t index) {
    zip_stat_t member;
    return archive->zip_stat_index(archive->zip, index, ZIP_FL_ENC_RAW, &member) == 0 ? member.size
                                                                                      : 0;
}

/* Returns libzip's code. The buffer grows with what arrives, since the declared size may be false.
 */
static int unpack(struct pt2_archive *archive, zip_file_t *member, uint64_t size,
                  struct buffer *bytes) {
    for (zip_int64_t count = 1; count > 0 && bytes->length <= size;) {
        if (!buffer_reserve(bytes, CHUNK_BYTES)) {
            return ZIP_ER_MEMORY;
        }
        count = archive->zip_fread(member, bytes->bytes + bytes->length, CHUNK_BYTES);
        if (count < 0) {
            const int code = archive->zip_error_code_zip(archive->zip_file_get_error(member));
            return code == ZIP_ER_OK ? ZIP_ER_READ : code;
        }
        bytes->length += (size_t)count;
        bytes->bytes[bytes->length] = '\0';
    }
    return bytes->length == size ? ZIP_ER_OK : ZIP_ER_INCONS;
}

bool pt2_archive_read(struct pt2_archive *archive, size_t index, const char *what,
                      struct buffer *bytes) {
    zip_file_t *member = archive->zip_fopen_index(archive->zip, index, 0);
    if (!member) {
        return report_fault(
            archive, archive->zip_error_code_zip(archive->zip_get_error(archive->zip)), what);
    }
    const int code = unpack(archive, member, pt2_archive_size(archive, index), bytes);
    archive->zip_fclose(member);
    return code == ZIP_ER_OK || report_fault(archive, code, what);
}
