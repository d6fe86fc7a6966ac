#include "formats/pt2/constants.h"

#include "formats/pt2/reader.h"

#include <string.h>

enum { MAX_CONFIG_BYTES = 4 << 20, MAX_TOTAL_BYTES = 16 << 20 };

struct shelf {
    struct pt2_reader reader;
    struct pt2_archive *archive;
    struct map members; /* their indexes, by their names after the archive's own folder */
    uint64_t bytes_read;
};

static void index_members(struct shelf *shelf, const char *folder, size_t length) {
    const size_t count = pt2_archive_count(shelf->archive);
    size_t *indexes = ARENA_ARRAY(&shelf->reader.scratch, size_t, count);
    for (size_t i = 0; indexes && i < count; i++) {
        const char *name = pt2_archive_name(shelf->archive, i);
        indexes[i] = i;
        if (strncmp(name, folder, length) == 0) {
            map_add(&shelf->members, &shelf->reader.scratch, name + length, &indexes[i]);
        }
    }
}

/* False, with no fault, if the member is missing or too large. */
static bool read_member(struct shelf *shelf, struct buffer *name, uint64_t most,
                        struct buffer *bytes) {
    const size_t *index = map_get(&shelf->members, buffer_text(name));
    const uint64_t size = index ? pt2_archive_size(shelf->archive, *index) : 0;
    shelf->reader.scratch.failed |= name->failed;
    buffer_free(name);
    if (!index || size > most || shelf->bytes_read > MAX_TOTAL_BYTES) {
        return false;
    }
    shelf->bytes_read += size;
    return pt2_archive_read(shelf->archive, *index, "one of its constants", bytes);
}

static bool is_stored_integer(const json_value *stored, int64_t expected) {
    int64_t value = 0;
    return json_integer(json_get(stored, "as_int"), &value) && value == expected;
}

/* Whether the member begins with just these elements, in row-major order. */
static bool is_plain(const struct shelf *shelf, const json_value *entry,
                     const struct constant *constant) {
    const json_value *meta = json_get(entry, "tensor_meta");
    const json_value *pickled = json_get(entry, "use_pickle");
    const json_value *strides = json_get(meta, "strides");
    bool is_so = pickled && *pt2_token_of(&shelf->reader, pickled) == 'f' &&
                 is_stored_integer(json_get(meta, "storage_offset"), 0) &&
                 json_count(strides) == constant->rank;
    int64_t step = constant->count;
    const json_value *stride = json_first(strides);
    for (size_t i = 0; is_so && i < constant->rank; i++, stride = json_next(stride)) {
        step /= constant->sizes[i];
        is_so = constant->sizes[i] == 1 || is_stored_integer(stride, step);
    }
    return is_so;
}

static int64_t little_endian(const char *bytes, size_t width) {
    uint64_t bits = 0;
    for (size_t i = width; i-- > 0;) {
        bits = bits << 8 | (unsigned char)bytes[i];
    }
    return width == sizeof(int32_t) ? (int32_t)bits : (int64_t)bits;
}

static size_t width_of(const struct constant *constant) {
    return constant->type == ELEMENT_INT64   ? sizeof(int64_t)
           : constant->type == ELEMENT_INT32 ? sizeof(int32_t)
                                             : 0;
}

static bool is_wanted(const struct value *weight) {
    return weight->data_key && weight->constant && weight->constant->count &&
           width_of(weight->constant);
}

static bool read_constant(struct shelf *shelf, const json_value *entry, struct constant *constant) {
    const char *file = json_string(json_get(entry, "path_name"));
    if (!file || !is_plain(shelf, entry, constant)) {
        return true;
    }
    const size_t width = width_of(constant);
    struct buffer name = {0};
    struct buffer bytes = {0};
    buffer_format(&name, "data/constants/%s", file);
    if (read_member(shelf, &name, MAX_CONSTANT_BYTES, &bytes) &&
        (uint64_t)constant->count <= bytes.length / width) {
        const size_t count = (size_t)constant->count;
        int64_t *integers = ARENA_ARRAY(&shelf->reader.model->arena, int64_t, count);
        for (size_t i = 0; integers && i < count; i++) {
            integers[i] = little_endian(bytes.bytes + i * width, width);
        }
        constant->integers = integers;
    }
    buffer_free(&bytes);
    return !shelf->reader.reporter->errors;
}

static void read_listed(struct shelf *shelf, const struct buffer *text) {
    shelf->reader.text = text->bytes;
    json_value *config =
        pt2_parse_json(&shelf->reader, text->bytes, text->length, "the list of constants");
    struct map entries = {0};
    JSON_FOR_EACH (entry, json_get(config, "config")) {
        if (json_key(entry)) {
            map_add(&entries, &shelf->reader.scratch, json_key(entry), entry);
        }
    }
    const struct graph *graph = shelf->reader.model->graph;
    for (size_t i = 0; i < graph->weight_count; i++) {
        /* The reader made it, and the model is not yet handed over. */
        struct constant *constant = (struct constant *)graph->weights[i]->constant;
        if (is_wanted(graph->weights[i]) &&
            !read_constant(shelf, map_get(&entries, graph->weights[i]->data_key), constant)) {
            break;
        }
    }
    json_free(config);
}

void pt2_read_constants(struct reading *reading, struct pt2_archive *archive, size_t graph) {
    const struct graph *layers = reading->model->graph;
    bool has_any = false;
    for (size_t i = 0; layers && i < layers->weight_count; i++) {
        has_any |= is_wanted(layers->weights[i]);
    }
    const char *path = pt2_archive_name(archive, graph);
    const char *slash = strchr(path, '/');
    if (!has_any || !slash) {
        return;
    }
    struct shelf shelf = {.reader = {.reporter = reading->reporter, .model = reading->model},
                          .archive = archive};
    index_members(&shelf, path, (size_t)(slash + 1 - path));
    const size_t *order = map_get(&shelf.members, "byteorder");
    const char *program = slash + strlen("/models/");
    struct buffer name = {0};
    struct buffer text = {0};
    if (!order || pt2_archive_size(archive, *order) == strlen("little")) {
        buffer_string(&name, "data/constants/");
        buffer_append(&name, program, strlen(program) - strlen(".json"));
        buffer_string(&name, "_constants_config.json");
        if (read_member(&shelf, &name, MAX_CONFIG_BYTES, &text)) {
            read_listed(&shelf, &text);
        }
    }
    reading->model->arena.failed |= shelf.reader.scratch.failed;
    buffer_free(&text);
    arena_free(&shelf.reader.scratch);
}
