/* Finds the graph in a .pt2 archive. No weight is read. */
#include "formats/pt2/pt2.h"

#include "base/quote.h"
#include "base/text.h"
#include "formats/pt2/archive.h"
#include "formats/pt2/constants.h"
#include "formats/pt2/program.h"

/* Memory follows the graph's bytes and its values. A small archive may unpack to the last two
 * limits only, which together need less than 1 GiB. */
enum { MAX_GRAPH_BYTES = 512 << 20, MAX_INFLATED_BYTES = 96 << 20, MAX_INFLATED_VALUES = 3000000 };

/* Of a graph with more values than that. PyTorch writes 13 bytes or more for each. */
enum { LEAST_BYTES_PER_VALUE = 8 };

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
};

/* Up to 2.7 the graph has a fixed name. Later it is <stem>/models/<name>.json, where the name may
 * hold slashes. macOS adds a twin that begins with "._". */
static bool is_graph(const char *name) {
    const char *slash = strchr(name, '/');
    if (!slash) {
        return equals(name, "serialized_exported_program.json");
    }
    return starts_with(slash, "/models/") && ends_with(name, ".json") &&
           !starts_with(strrchr(name, '/'), "/._");
}

static const char *describe_foreign(const struct pt2_archive *archive) {
    for (size_t i = 0; i < COUNT_OF(FOREIGN_ZIPS); i++) {
        const struct foreign_zip *kind = &FOREIGN_ZIPS[i];
        for (size_t member = 0; member < pt2_archive_count(archive); member++) {
            const char *name = pt2_archive_name(archive, member);
            if (kind->is_suffix ? ends_with(name, kind->mark) : strstr(name, kind->mark) != NULL) {
                return kind->description;
            }
        }
    }
    return "a zip archive with no exported program in it";
}

static bool find_graph(struct reporter *reporter, const struct pt2_archive *archive,
                       size_t *graph) {
    size_t count = 0;
    for (size_t i = 0; i < pt2_archive_count(archive); i++) {
        const char *name = pt2_archive_name(archive, i);
        if (is_graph(name) && (++count == 1 || ends_with(name, "/models/model.json"))) {
            *graph = i;
        }
    }
    if (!count) {
        report(reporter, RULE_BAD_MODEL, at_origin(0), "the file is %s", describe_foreign(archive));
        report_help(reporter, EXPORT_HELP);
    } else if (count > 1) {
        report(reporter, RULE_LOSSY_CONVERSION, at_origin(0),
               "the archive holds %zu programs, and only %s is imported", count,
               quote(pt2_archive_name(archive, *graph)).text);
        report_help(reporter, "to import another, save it alone with torch.export.save");
    }
    return count > 0;
}

/* No fewer than the JSON holds, with the JSON inside its strings, where \u can spell a comma. */
static int64_t count_values(const char *text) {
    int64_t count = 0;
    for (; *(text += strcspn(text, ",[{\\")); text++) {
        count += *text != '\\' || text[1] == 'u';
    }
    return count;
}

static bool report_inflated(struct reporter *reporter, const char *name, int limit,
                            const char *unit) {
    report(reporter, RULE_LIMIT_EXCEEDED, at_origin(0),
           "the model's graph, %s, unpacks to more than the limit of %d %s", quote(name).text,
           limit, unit);
    report_help(reporter, "the limit is for compressed graphs; store it as it is, with `zip -0`");
    return false;
}

static bool unpack_graph(struct reporter *reporter, struct pt2_archive *archive, size_t graph,
                         int64_t archive_size, struct buffer *text) {
    const char *name = pt2_archive_name(archive, graph);
    const uint64_t size = pt2_archive_size(archive, graph);
    if (size > MAX_GRAPH_BYTES) {
        report(reporter, RULE_LIMIT_EXCEEDED, at_origin(0),
               "the model's graph, %s, is larger than the limit of %d MiB", quote(name).text,
               MAX_GRAPH_BYTES >> 20);
        return false;
    }
    const bool is_inflated = size > (uint64_t)archive_size;
    if (is_inflated && size > MAX_INFLATED_BYTES) {
        return report_inflated(reporter, name, MAX_INFLATED_BYTES >> 20, "MiB");
    }
    if (!pt2_archive_read(archive, graph, "its graph", text)) {
        return false;
    }
    const int64_t values = size > MAX_INFLATED_VALUES ? count_values(text->bytes) : 0;
    if (values > MAX_INFLATED_VALUES && is_inflated) {
        return report_inflated(reporter, name, MAX_INFLATED_VALUES, "values");
    }
    if (values > MAX_INFLATED_VALUES && (uint64_t)values > size / LEAST_BYTES_PER_VALUE) {
        report(reporter, RULE_LIMIT_EXCEEDED, at_origin(0),
               "the model's graph, %s, has more than the limit of one value for each %d bytes",
               quote(name).text, LEAST_BYTES_PER_VALUE);
        report_help(reporter,
                    "PyTorch writes no such graph; save the model again with torch.export.save");
        return false;
    }
    return true;
}

void read_pt2(struct reading *reading) {
    struct pt2_archive *archive = pt2_archive_open(reading);
    if (!archive) {
        return;
    }
    size_t graph = 0;
    struct buffer text = {0};
    const bool has_graph = find_graph(reading->reporter, archive, &graph) &&
                           unpack_graph(reading->reporter, archive, graph, reading->size, &text);
    if (has_graph) {
        read_pt2_program(reading, text.bytes, text.length);
        pt2_read_constants(reading, archive, graph);
    }
    pt2_archive_close(archive);
    buffer_free(&text);
}
