/* An exporter describes a decoder with a KV cache and prints its spec. */
#include <dynshape/dynshape.h>
#include <stdio.h>

enum { LAYERS = 2, HEADS = 8, HEAD_SIZE = 64 };

static void add_cache_tensor(dynshape_builder *builder) {
    dynshape_begin_tensor(builder, NULL);
    dynshape_add_axis(builder, "batch");
    dynshape_add_size(builder, HEADS);
    dynshape_add_axis(builder, "past");
    dynshape_add_size(builder, HEAD_SIZE);
    dynshape_end(builder);
}

static void describe_decoder(dynshape_builder *builder) {
    dynshape_add_dim(builder, "batch", 1, 32);
    dynshape_add_dim(builder, "seq", 1, 512);
    dynshape_add_dim(builder, "past", 0, 4096);

    dynshape_begin_dict(builder, NULL);

    dynshape_begin_tensor(builder, "ids");
    dynshape_add_axis(builder, "batch");
    dynshape_add_axis(builder, "seq");
    dynshape_end(builder);

    dynshape_begin_tensor(builder, "mask");
    dynshape_add_axis(builder, "batch");
    dynshape_add_axis(builder, "past + seq");
    dynshape_end(builder);

    dynshape_begin_list(builder, "kv");
    for (int layer = 0; layer < LAYERS; layer++) {
        dynshape_begin_list(builder, NULL);
        add_cache_tensor(builder);
        add_cache_tensor(builder);
        dynshape_end(builder);
    }
    dynshape_end(builder);

    dynshape_add_null(builder, "use_cache");
    dynshape_end(builder);
}

int main(void) {
    dynshape_builder *builder = NULL;
    dynshape_spec *spec = NULL;
    char *json = NULL;

    dynshape_status status = dynshape_builder_new(&builder);
    if (status == DYNSHAPE_OK) {
        describe_decoder(builder);
        status = dynshape_builder_finish(builder, NULL, &spec);
    }
    if (status == DYNSHAPE_OK) {
        status = dynshape_spec_dump(spec, &json);
    }
    if (status == DYNSHAPE_OK) {
        (void)fputs(json, stdout);
    } else {
        (void)fprintf(stderr, "%s\n", dynshape_status_message(status));
    }

    dynshape_free(json);
    dynshape_spec_free(spec);
    dynshape_builder_free(builder);
    return status == DYNSHAPE_OK ? 0 : 1;
}
