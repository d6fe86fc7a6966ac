#include "support/tiny_programs.h"

#include "support/unit.h"

#define MEMBER "model/models/model.json"

static void append_little_endian(struct strbuf *out, uint64_t value, size_t bytes) {
    for (size_t i = 0; i < bytes; i++, value >>= 8) {
        strbuf_append(out, (const char *)&(unsigned char){(unsigned char)value}, 1);
    }
}

static uint32_t checksum(const struct strbuf *data) {
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < data->length; i++) {
        crc ^= (unsigned char)data->bytes[i];
        for (int bit = 0; bit < 8; bit++) {
            crc = (crc >> 1) ^ (crc & 1 ? 0xEDB88320 : 0);
        }
    }
    return ~crc;
}

/* The fields that a member's header and its entry in the directory share. */
static void describe_member(struct strbuf *zip, const struct strbuf *data) {
    append_little_endian(zip, 20, 10); /* the version; no flags, compression or date */
    append_little_endian(zip, checksum(data), 4);
    append_little_endian(zip, data->length, 4);
    append_little_endian(zip, data->length, 4);
    append_little_endian(zip, strlen(MEMBER), 4); /* and no extra field */
}

static struct strbuf zip_of(const struct strbuf *data) {
    struct strbuf zip = {0};
    strbuf_printf(&zip, "PK\3\4");
    describe_member(&zip, data);
    strbuf_printf(&zip, MEMBER "%s", data->bytes);

    const size_t directory = zip.length;
    strbuf_printf(&zip, "PK\1\2");
    append_little_endian(&zip, 20, 2);
    describe_member(&zip, data);
    append_little_endian(&zip, 0, 14); /* no comment or attributes, and the member's offset */
    strbuf_printf(&zip, MEMBER);

    const size_t directory_size = zip.length - directory;
    strbuf_printf(&zip, "PK\5\6");
    append_little_endian(&zip, 0, 4);
    append_little_endian(&zip, 1, 2);
    append_little_endian(&zip, 1, 2);
    append_little_endian(&zip, directory_size, 4);
    append_little_endian(&zip, directory, 6); /* and no comment */
    return zip;
}

static const char *given_or(const char *given, const char *fallback) {
    return given ? given : fallback;
}

static void append_graph(struct strbuf *json, const struct tiny_program *program) {
    strbuf_printf(json, "'graph': {'nodes': [%s], 'sym_int_values': {%s}, 'sym_bool_values': {%s},",
                  given_or(program->nodes, ""), given_or(program->integers, ""),
                  given_or(program->booleans, ""));
    strbuf_printf(json, "'tensor_values': {%s%s%s}},",
                  SHAPED("x", SREPR("Mul(Integer(2), " SYMBOL("s0") ")") "," SREPR(SYMBOL("s1"))),
                  program->tensors ? "," : "", given_or(program->tensors, ""));
}

static void append_signatures(struct strbuf *json, const struct tiny_program *program) {
    strbuf_printf(json, "'signature': {'input_specs': [%s], 'output_specs': [%s]},",
                  given_or(program->inputs, USER_INPUT(TENSOR("x"))),
                  given_or(program->outputs, USER_OUTPUT(TENSOR("x"))));
    strbuf_printf(json,
                  "'module_call_graph': [{'signature': {'forward_arg_names': [%s],"
                  "'in_spec': '[1, " TUPLE(TUPLE("%s") "," DICT("", "")) "]',"
                                                                         "'out_spec': '[1, %s]'}}]",
                  given_or(program->names, "'x'"), given_or(program->positional, LEAF),
                  given_or(program->returned, LEAF));
}

struct strbuf tiny_program_file(struct tiny_program program) {
    struct strbuf json = {0};
    strbuf_printf(&json, "{'schema_version': {'major': 8}, 'torch_version': '2.14.1',");
    strbuf_printf(&json, "'range_constraints': {%s},",
                  given_or(program.ranges, "'s0': {'min_val': 3, 'max_val': 4},"
                                           "'s1': {'min_val': 3, 'max_val': 9}"));
    if (program.guards) {
        strbuf_printf(&json, "'guards_code': [%s],", program.guards);
    }
    strbuf_printf(&json, "'graph_module': {");
    append_graph(&json, &program);
    append_signatures(&json, &program);
    strbuf_printf(&json, "}}");
    for (char *at = json.bytes; (at = strpbrk(at, "'`")); at++) {
        *at = *at == '`' ? '\'' : '"';
    }
    const struct strbuf zip = zip_of(&json);
    free(json.bytes);
    return zip;
}
