#include "json/foreign_file.h"

#include "base/text.h"
#include "json/encoding.h"
#include "json/source.h"

enum { HEAD_BYTES = 1024, ZIP_NAME_OFFSET = 30, ZIP_NAME_BYTES = 128 };

#define WEIGHTS_HELP                                                                               \
    "it records no input shapes; export the model, and run `dynshape import` on that"
#define MODEL_HELP "`dynshape import` makes a spec from the .pt2 or .onnx that it came from"
#define ARRAY_HELP                                                                                 \
    "inputs are JSON that gives each tensor's shape, as in {\"image\": [2, 3, 64, 64]}"
#define DUMP_HELP "write the data out with json.dump"

const struct foreign_file unknown_binary = {"binary data",
                                            "specs, drafts and inputs are JSON text"};

static bool has_at(const char *bytes, size_t length, size_t offset, const char *signature) {
    return length >= offset + strlen(signature) &&
           memcmp(bytes + offset, signature, strlen(signature)) == 0;
}

/* Goes by the name of the first entry. */
static const struct foreign_file *identify_zip(const char *bytes, size_t length) {
    static const struct foreign_file checkpoint = {"a PyTorch checkpoint", WEIGHTS_HELP};
    static const struct foreign_file arrays = {"an archive of NumPy arrays", ARRAY_HELP};
    static const struct foreign_file archive = {"a .pt2 model or another zip archive",
                                                "`dynshape import` makes a spec from a .pt2 file"};
    const size_t end = ZIP_NAME_OFFSET + ZIP_NAME_BYTES;
    length = length < end ? length : end;
    if (find_word(bytes, length, "/data.pkl")) {
        return &checkpoint;
    }
    return find_word(bytes, length, ".npy") ? &arrays : &archive;
}

/* Field 1 is the IR version, 3 or more since ONNX 1.0, and the tag of another field follows. */
static bool is_onnx(const char *bytes, size_t length) {
    static const char tags[] = "\x12\x1A\x22\x28\x32\x3A\x42\x72";
    return length > 2 && bytes[0] == '\x08' && (unsigned char)bytes[1] >= 3 &&
           (unsigned char)bytes[1] < ' ' && memchr(tags, bytes[2], sizeof tags - 1);
}

/* A stray control character in JSON, or a coloured log, is still text. */
static bool is_binary(const char *bytes, size_t length) {
    const struct detected_encoding detected = detect_encoding(bytes, length);
    size_t i = detected.mark_length;
    while (i < length && is_json_space(bytes[i])) {
        i++;
    }
    if (detected.encoding != ENCODING_UTF8 || i == length || bytes[i] == '{' || bytes[i] == '[') {
        return false;
    }
    for (; i < length && i < HEAD_BYTES; i++) {
        if ((unsigned char)bytes[i] < '\t' && bytes[i] != '\a') {
            return true;
        }
    }
    return false;
}

struct known_format {
    size_t offset;
    const char *signature;
    struct foreign_file as_document;
    struct foreign_file as_model; /* if there is more to say than that it is none */
};

static const struct known_format *find_format(const char *bytes, size_t length) {
    static const struct known_format safetensors = {
        .as_document = {"a safetensors file", WEIGHTS_HELP},
        .as_model = {"a safetensors file, which holds only weights", EXPORT_MODEL_HELP}};
    static const struct known_format pickle = {
        .as_document = {"a Python pickle", WEIGHTS_HELP},
        .as_model = {"a pickled checkpoint, which records no input shapes", EXPORT_MODEL_HELP}};
    static const struct known_format formats[] = {
        {0, "\x1F\x8B", {"a gzip file", "unpack it first"}, {"a gzip file", "unpack it first"}},
        {0, "\x89HDF", {"an HDF5 file", WEIGHTS_HELP}, {"an HDF5 file", EXPORT_MODEL_HELP}},
        {0, "\x93NUMPY", {"a NumPy array", ARRAY_HELP}, {"a NumPy array", EXPORT_MODEL_HELP}},
        {0, "\x89PNG", {"a PNG image", ARRAY_HELP}, {0}},
        {0, "\xFF\xD8\xFF", {"a JPEG image", ARRAY_HELP}, {0}},
        {0, "GGUF", {"a GGUF model", WEIGHTS_HELP}, {"a GGUF file", EXPORT_MODEL_HELP}},
        {4,
         "TFL3",
         {"a TensorFlow Lite model", MODEL_HELP},
         {"a TensorFlow Lite model", EXPORT_MODEL_HELP}},
        {4,
         "ORTM",
         {"a model in ONNX Runtime's own format", MODEL_HELP},
         {"a model in ONNX Runtime's own format", "import the .onnx that it was made from"}},
        {4,
         "ET12",
         {"an ExecuTorch model", MODEL_HELP},
         {"an ExecuTorch program", "import the .pt2 that it was made from"}}};
    /* Its header follows a 64-bit length, whose top bytes are 0. */
    if (has_at(bytes, length, 8, "{\"") && !bytes[5] && !bytes[6] && !bytes[7]) {
        return &safetensors;
    }
    if (length > 1 && bytes[0] == '\x80' && bytes[1] >= 2 && bytes[1] <= 5) {
        return &pickle;
    }
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        /* A signature at offset 4 could be a key of a JSON document. */
        if (has_at(bytes, length, formats[i].offset, formats[i].signature) &&
            (!formats[i].offset || is_binary(bytes, length))) {
            return &formats[i];
        }
    }
    return NULL;
}

const struct foreign_file *identify_binary(const char *bytes, size_t length) {
    static const struct foreign_file onnx = {"an ONNX model",
                                             "`dynshape import` makes a spec from an .onnx file"};
    /* Each line of a log comes this way. Only a safetensors file can begin so, with a 0 there. */
    if (length > 7 && (bytes[0] == '{' || bytes[0] == '[') && bytes[7]) {
        return NULL;
    }
    if (has_at(bytes, length, 0, "PK\x03\x04") || has_at(bytes, length, 0, "PK\x05\x06")) {
        return identify_zip(bytes, length);
    }
    const struct known_format *format = find_format(bytes, length);
    if (format) {
        return &format->as_document;
    }
    if (is_onnx(bytes, length)) {
        return &onnx;
    }
    return is_binary(bytes, length) ? &unknown_binary : NULL;
}

const struct foreign_file *identify_foreign_model(const char *bytes, size_t length) {
    const struct known_format *format = find_format(bytes, length);
    return format && format->as_model.what ? &format->as_model : NULL;
}

static const char *next_line(const char *line) {
    line += strcspn(line, "\r\n");
    return line + strspn(line, " \t\r\n");
}

/* In a pattern, "9" stands for any digit and a space for any number of spaces. */
static bool begins_like(const char *text, const char *pattern) {
    for (; *pattern; pattern++) {
        if (*pattern == ' ') {
            text += strspn(text, " \t");
        } else if (*pattern == '9' ? is_digit(*text) : *text == *pattern) {
            text++;
        } else {
            return false;
        }
    }
    return true;
}

/* "[rank0]" or "[12:00:01]", which no JSON array can be. */
static bool is_log_prefix(const char *text) {
    return starts_with(text, "[rank") || text[1 + strcspn(text + 1, ":[]{\"'#/\r\n")] == ':' ||
           begins_like(text, "[99/99/99");
}

/* The first line that shows a format decides. */
static const struct foreign_file *identify_lines(const char *line, const char *end) {
    static const struct foreign_file triton = {
        "a Triton config.pbtxt", "`dynshape import` makes a spec from the model that it serves"};
    static const struct foreign_file yaml = {"YAML", "convert it to JSON"};
    static const struct foreign_file python = {"Python", DUMP_HELP};
    static const struct foreign_file log = {
        "a log", "`dynshape refine SPEC LOG` applies the fixes that PyTorch suggests in a log"};
    static const struct {
        const char *pattern;
        const struct foreign_file *kind;
    } marks[] = {{"max_batch_size :", &triton},
                 {"platform : \"", &triton},
                 {"backend : \"", &triton},
                 {"data_type : TYPE_", &triton},
                 {"input [", &triton},
                 {"input {", &triton},
                 {"instance_group", &triton},
                 {"dynamic_shapes:", &yaml},
                 {"dynamic_axes:", &yaml},
                 {"dynamic_shapes =", &python},
                 {"dynamic_axes =", &python},
                 {"import torch", &python},
                 {"from torch", &python},
                 {"Traceback (most", &log},
                 {"9999-99-99", &log},
                 {"99:99:99", &log},
                 {"I9999 99:", &log},
                 {"W9999 99:", &log},
                 {"E9999 99:", &log},
                 {"INFO", &log},
                 {"WARNING", &log},
                 {"ERROR", &log},
                 {"DEBUG", &log}};
    static const char *const log_phrases[] = {"Suggested fixes:", "Constraints violated",
                                              "Traceback (most recent call last)", "Warning: "};
    const char *start = line;
    if (*line == '[') {
        return is_log_prefix(line) ? &log : NULL;
    }
    for (; *line; line = next_line(line)) {
        for (size_t i = 0; i < COUNT_OF(marks); i++) {
            if (begins_like(line, marks[i].pattern)) {
                return marks[i].kind;
            }
        }
    }
    for (size_t i = 0; i < COUNT_OF(log_phrases); i++) {
        if (find_word(start, (size_t)(end - start), log_phrases[i])) {
            return &log;
        }
    }
    return starts_with(start, "---") ? &yaml : NULL;
}

const struct foreign_file *identify_text(const char *text, size_t length) {
    static const struct {
        const char *opening;
        struct foreign_file kind;
    } openings[] = {
        {"version https://git-lfs", {"a Git LFS pointer", "run `git lfs pull` to get the file"}},
        {"DynamicShapesSpec(",
         {"a printed Python object", "dump it with to_dict=True and write it out with json.dump"}},
        {"<", {"HTML or XML", "a download may have saved a web page instead"}}};
    const char *start = text + strspn(text, " \t\r\n");
    while (*start == '#' || starts_with(start, "//")) {
        start = next_line(start);
    }
    /* The scanner has more to say of these: JSON, quotes, a fence, a comment, a merge conflict. */
    if (!*start || strchr("{\"'`/", *start) || starts_with(start, "<<<<<<<")) {
        return NULL;
    }
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        if (starts_with(start, openings[i].opening)) {
            return &openings[i].kind;
        }
    }
    return identify_lines(start, text + length);
}
