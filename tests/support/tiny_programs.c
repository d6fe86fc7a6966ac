#include "support/tiny_programs.h"

#include "support/tiny_models.h"
#include "support/unit.h"

#include <unistd.h>

static void append_little_endian(struct buffer *out, uint64_t value, size_t bytes) {
    for (size_t i = 0; i < bytes; i++, value >>= 8) {
        buffer_append(out, (const char *)&(unsigned char){(unsigned char)value}, 1);
    }
}

static uint32_t checksum(const struct buffer *data) {
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < data->length; i++) {
        crc ^= (unsigned char)data->bytes[i];
        for (int bit = 0; bit < 8; bit++) {
            crc = (crc >> 1) ^ (crc & 1 ? 0xEDB88320 : 0);
        }
    }
    return ~crc;
}

struct member {
    const char *name;
    struct buffer data;
};

/* The fields that a member's header and its entry in the directory share. */
static void describe_member(struct buffer *zip, const struct member *member) {
    append_little_endian(zip, 20, 10); /* the version; no flags, compression or date */
    append_little_endian(zip, checksum(&member->data), 4);
    append_little_endian(zip, member->data.length, 4);
    append_little_endian(zip, member->data.length, 4);
    append_little_endian(zip, strlen(member->name), 4); /* and no extra field */
}

static struct buffer zip_of(const struct member *members, size_t count) {
    struct buffer zip = {0};
    struct buffer directory = {0};
    for (size_t i = 0; i < count; i++) {
        buffer_format(&directory, "PK\1\2");
        append_little_endian(&directory, 20, 2);
        describe_member(&directory, &members[i]);
        append_little_endian(&directory, 0, 10); /* no comment or attributes */
        append_little_endian(&directory, zip.length, 4);
        buffer_format(&directory, "%s", members[i].name);

        buffer_format(&zip, "PK\3\4");
        describe_member(&zip, &members[i]);
        buffer_format(&zip, "%s", members[i].name);
        buffer_append(&zip, members[i].data.bytes, members[i].data.length);
    }
    const size_t start = zip.length;
    buffer_append(&zip, directory.bytes, directory.length);
    buffer_format(&zip, "PK\5\6");
    append_little_endian(&zip, 0, 4);
    append_little_endian(&zip, count, 2);
    append_little_endian(&zip, count, 2);
    append_little_endian(&zip, directory.length, 4);
    append_little_endian(&zip, start, 6); /* and no comment */
    free(directory.bytes);
    return zip;
}

static void mend_quotes(char *json) {
    for (char *at = json; (at = strpbrk(at, "'`")); at++) {
        *at = *at == '`' ? '\'' : '"';
    }
}

static const char *given_or(const char *given, const char *fallback) {
    return given ? given : fallback;
}

static void append_graph(struct buffer *json, const struct tiny_program *program) {
    buffer_format(json, "'graph': {'nodes': [%s], 'sym_int_values': {%s}, 'sym_bool_values': {%s},",
                  given_or(program->nodes, ""), given_or(program->integers, ""),
                  given_or(program->booleans, ""));
    buffer_format(json, "'tensor_values': {%s%s%s}},",
                  SHAPED("x", SREPR("Mul(Integer(2), " SYMBOL("s0") ")") "," SREPR(SYMBOL("s1"))),
                  program->tensors ? "," : "", given_or(program->tensors, ""));
}

static void append_signatures(struct buffer *json, const struct tiny_program *program) {
    buffer_format(json, "'signature': {'input_specs': [%s], 'output_specs': [%s]},",
                  given_or(program->inputs, USER_INPUT(TENSOR("x"))),
                  given_or(program->outputs, USER_OUTPUT(TENSOR("x"))));
    buffer_format(json,
                  "'module_call_graph': [{'signature': {'forward_arg_names': [%s],"
                  "'in_spec': '[1, " TUPLE(TUPLE("%s") "," DICT("", "")) "]',"
                                                                         "'out_spec': '[1, %s]'}}]",
                  given_or(program->names, "'x'"), given_or(program->positional, LEAF),
                  given_or(program->returned, LEAF));
}

struct buffer tiny_program_file(struct tiny_program program) {
    struct buffer json = {0};
    buffer_format(&json, "{'schema_version': {'major': 8}, 'torch_version': '2.14.1',");
    buffer_format(&json, "'range_constraints': {%s},",
                  given_or(program.ranges, "'s0': {'min_val': 3, 'max_val': 4},"
                                           "'s1': {'min_val': 3, 'max_val': 9}"));
    if (program.guards) {
        buffer_format(&json, "'guards_code': [%s],", program.guards);
    }
    buffer_format(&json, "'graph_module': {");
    append_graph(&json, &program);
    append_signatures(&json, &program);
    buffer_format(&json, "}}");
    struct member members[] = {{"model/models/model.json", json},
                               {"model/data/constants/model_constants_config.json", {0}},
                               {"model/data/constants/tensor_0", {0}}};
    buffer_format(&members[1].data, "{'config': {%s}}", given_or(program.constants, ""));
    for (size_t i = 0; i < COUNT_OF(program.elements); i++) {
        append_little_endian(&members[2].data, (uint64_t)program.elements[i], sizeof(int64_t));
    }
    mend_quotes(members[0].data.bytes);
    mend_quotes(members[1].data.bytes);
    const struct buffer zip = zip_of(members, program.constants ? COUNT_OF(members) : 1);
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        free(members[i].data.bytes);
    }
    return zip;
}

dynshape_model *open_tiny_program(struct tiny_program program) {
    const struct buffer file = tiny_program_file(program);
    char path[] = TINY_MODEL_PATH;
    dynshape_model *model = NULL;
    write_temporary(path, file.bytes, file.length);
    assert_int_equal(dynshape_model_open(path, NULL, NULL, &model), DYNSHAPE_OK);
    unlink(path);
    free(file.bytes);
    return model;
}
