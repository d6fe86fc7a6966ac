/* Finds the graph in a .pt2 archive. Only the zip's directory and that one member are read. */
#include "interop/pt2.h"

#include "base/text.h"

#include <errno.h>
#include <minizip/unzip.h>

enum { MAX_GRAPH_BYTES = 512 << 20, CHUNK_BYTES = 1 << 16, MAX_NAME_BYTES = 1024 };

#define EXPORT_HELP "import the file that torch.export.save(torch.export.export(...), path) writes"

/* What else a zip may be, by a piece of a member's name. The first that applies wins. */
static const struct foreign_zip {
    const char *mark;
    bool is_suffix;
    const char *description;
} FOREIGN_ZIPS[] = {
    {"data/aotinductor/", false, "an AOTInductor package, which holds compiled code and no graph"},
    {"/constants.pkl", true, "a TorchScript archive, which records no dynamic shapes"},
    {"/data.pkl", true, "a torch.save checkpoint, which records no input shapes"},
    {".npy", true, "a NumPy .npz archive, not a model"},
    {"model.weights.h5", true, "a Keras model, not a PyTorch export"},
    {".pt2", true, "a zip with a .pt2 inside it, which must be unpacked first"},
    {"", true, "a zip archive with no exported program in it"},
};

struct archive {
    struct importer *importer;
    FILE *file;
    int64_t size;
    unzFile zip;

    size_t foreign; /* an index into FOREIGN_ZIPS */
    size_t graph_count;
    unz64_file_pos graph;
    char graph_name[MAX_NAME_BYTES];
};

static voidpf open_stream(voidpf archive, const void *name, int mode) {
    (void)name;
    (void)mode;
    return ((struct archive *)archive)->file;
}

static uLong read_stream(voidpf archive, voidpf file, void *bytes, uLong count) {
    const size_t done = fread(bytes, 1, count, file);
    if (done < count && ferror(file)) {
        ((struct archive *)archive)->importer->io_error = errno ? errno : EIO;
    }
    return done;
}

static ZPOS64_T tell_stream(voidpf archive, voidpf file) {
    (void)archive;
    return (ZPOS64_T)ftello(file);
}

static long seek_stream(voidpf archive, voidpf file, ZPOS64_T offset, int origin) {
    const int whence = origin == ZLIB_FILEFUNC_SEEK_SET   ? SEEK_SET
                       : origin == ZLIB_FILEFUNC_SEEK_CUR ? SEEK_CUR
                                                          : SEEK_END;
    return offset > (ZPOS64_T)((struct archive *)archive)->size
               ? -1
               : fseeko(file, (off_t)offset, whence);
}

/* The file is the caller's to close. */
static int leave_stream(voidpf archive, voidpf file) {
    (void)archive;
    (void)file;
    return 0;
}

static int stream_error(voidpf archive, voidpf file) {
    (void)archive;
    return ferror(file);
}

/* Reports damage, unless minizip's `code` or a failed read shows that the file is not to blame. */
static bool report_damage(struct archive *archive, int code, const char *damage) {
    struct importer *importer = archive->importer;
    if (code == UNZ_INTERNALERROR || code == Z_MEM_ERROR) {
        importer->scratch.failed = true;
    } else if (!importer->io_error) {
        report(importer->reporter, RULE_BAD_MODEL, at_origin(0), "the archive is %s", damage);
        report_help(importer->reporter, "copy or download the model again, or save it again");
    }
    return false;
}

static bool report_too_large(struct archive *archive) {
    report(archive->importer->reporter, RULE_LIMIT_EXCEEDED, at_origin(0),
           "the model's graph, %s, is larger than the limit of %d MiB",
           quote(archive->graph_name).text, MAX_GRAPH_BYTES >> 20);
    return false;
}

/* Up to 2.7 the graph has a fixed name. Later it is <stem>/models/<name>.json. */
static bool is_graph(const char *name) {
    const char *slash = strchr(name, '/');
    if (!slash) {
        return equals(name, "serialized_exported_program.json");
    }
    return take(&slash, "/models/") && !strchr(slash, '/') && ends_with(slash, ".json") &&
           !starts_with(slash, "._");
}

static int consider_member(struct archive *archive, const char *name) {
    for (size_t i = 0; i < archive->foreign; i++) {
        const struct foreign_zip *kind = &FOREIGN_ZIPS[i];
        if (kind->is_suffix ? ends_with(name, kind->mark) : strstr(name, kind->mark) != NULL) {
            archive->foreign = i;
        }
    }
    if (is_graph(name) && (++archive->graph_count == 1 || ends_with(name, "/model.json"))) {
        memcpy(archive->graph_name, name, strlen(name) + 1);
        return unzGetFilePos64(archive->zip, &archive->graph);
    }
    return UNZ_OK;
}

static bool find_graph(struct archive *archive) {
    struct reporter *reporter = archive->importer->reporter;
    unz_global_info64 directory = {0};
    int code = unzGetGlobalInfo64(archive->zip, &directory);
    for (ZPOS64_T i = 0; code == UNZ_OK && i < directory.number_entry; i++) {
        char name[MAX_NAME_BYTES] = "";
        code = i ? unzGoToNextFile(archive->zip) : unzGoToFirstFile(archive->zip);
        if (code == UNZ_OK) {
            code = unzGetCurrentFileInfo64(archive->zip, NULL, name, sizeof name - 1, NULL, 0, NULL,
                                           0);
        }
        if (code == UNZ_OK) {
            code = consider_member(archive, name);
        }
    }
    if (code != UNZ_OK) {
        return report_damage(archive, code, "corrupt: its directory cannot be read");
    }
    if (!archive->graph_count) {
        report(reporter, RULE_BAD_MODEL, at_origin(0), "the file is %s",
               FOREIGN_ZIPS[archive->foreign].description);
        report_help(reporter, EXPORT_HELP);
    } else if (archive->graph_count > 1) {
        report(reporter, RULE_LOSSY_CONVERSION, at_origin(0),
               "the archive holds %zu programs, and only %s is imported", archive->graph_count,
               quote(archive->graph_name).text);
        report_help(reporter, "to import another, save it alone with torch.export.save");
    }
    return archive->graph_count > 0;
}

/* The buffer grows with the bytes that arrive, since the declared size may be false. */
static bool inflate_member(struct archive *archive, ZPOS64_T declared_size, struct buffer *text) {
    for (int count = 1; count > 0;) {
        if (!buffer_reserve(text, CHUNK_BYTES)) {
            archive->importer->scratch.failed = true;
            return false;
        }
        count = unzReadCurrentFile(archive->zip, text->bytes + text->length, CHUNK_BYTES);
        if (count < 0) {
            return report_damage(archive, count, "corrupt: its graph cannot be unpacked");
        }
        text->length += (size_t)count;
        text->bytes[text->length] = '\0';
        if (text->length > MAX_GRAPH_BYTES) {
            return report_too_large(archive);
        }
    }
    /* minizip checks the CRC only of a member that it has read to its declared end. */
    if (text->length != declared_size) {
        return report_damage(archive, UNZ_OK, "corrupt: its graph is not of the declared size");
    }
    const int code = unzCloseCurrentFile(archive->zip);
    return code == UNZ_OK || report_damage(archive, code, "corrupt: its graph fails its checksum");
}

static bool unpack_graph(struct archive *archive, struct buffer *text) {
    enum { ENCRYPTED_FLAG = 1 };
    unz_file_info64 member = {0};
    int code = unzGoToFilePos64(archive->zip, &archive->graph);
    if (code == UNZ_OK) {
        code = unzGetCurrentFileInfo64(archive->zip, &member, NULL, 0, NULL, 0, NULL, 0);
    }
    if (member.uncompressed_size > MAX_GRAPH_BYTES) {
        return report_too_large(archive);
    }
    if ((member.flag & ENCRYPTED_FLAG) ||
        (member.compression_method && member.compression_method != Z_DEFLATED)) {
        return report_damage(archive, UNZ_OK,
                             "encrypted, or compressed by a method other than deflate");
    }
    if (code == UNZ_OK) {
        code = unzOpenCurrentFile(archive->zip);
    }
    return code == UNZ_OK
               ? inflate_member(archive, member.uncompressed_size, text)
               : report_damage(archive, code,
                               "corrupt: its graph's header does not match its directory");
}

void read_pt2(struct importer *importer, FILE *file, int64_t size) {
    struct archive archive = {
        .importer = importer, .file = file, .size = size, .foreign = COUNT_OF(FOREIGN_ZIPS) - 1};
    zlib_filefunc64_def stream = {.zopen64_file = open_stream,
                                  .zread_file = read_stream,
                                  .ztell64_file = tell_stream,
                                  .zseek64_file = seek_stream,
                                  .zclose_file = leave_stream,
                                  .zerror_file = stream_error,
                                  .opaque = &archive};
    errno = 0;
    archive.zip = unzOpen2_64("", &stream);
    if (!archive.zip) {
        report_damage(&archive, errno == ENOMEM ? Z_MEM_ERROR : UNZ_BADZIPFILE,
                      "truncated or corrupt: it begins as a zip, but has no directory at its end");
        return;
    }
    struct buffer text = {0};
    const bool has_graph = find_graph(&archive) && unpack_graph(&archive, &text);
    unzClose(archive.zip);
    if (has_graph) {
        read_pt2_graph(importer, text.bytes, text.length);
    }
    buffer_free(&text);
}
