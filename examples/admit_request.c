/* A server's admission check for examples/vision.json: refuse a bad shape before the model runs. */
#include <dynshape/dynshape.h>
#include <inttypes.h>
#include <stdio.h>

enum { MOST_SLOTS = 16, MOST_DIMS = 16 };

/* Set up once, then shared by every thread. */
struct gate {
    dynshape_spec *spec;
    size_t image_slot;
    size_t batch_dim;
};

static bool open_gate(struct gate *gate, const char *path) {
    return dynshape_spec_load_file(path, NULL, &gate->spec) == DYNSHAPE_OK &&
           dynshape_slot_count(gate->spec) <= MOST_SLOTS &&
           dynshape_dim_count(gate->spec) <= MOST_DIMS &&
           dynshape_slot_find(gate->spec, "image", &gate->image_slot) &&
           dynshape_dim_find(gate->spec, "batch", &gate->batch_dim);
}

static void refuse(const struct gate *gate, const dynshape_shape *shapes) {
    dynshape_findings *findings = NULL;
    if (dynshape_findings_new(&findings) == DYNSHAPE_OK &&
        dynshape_explain_shapes(gate->spec, shapes, findings) == DYNSHAPE_INVALID) {
        printf("400 %s\n", dynshape_findings_get(findings, 0)->message);
    } else {
        puts("400");
    }
    dynshape_findings_free(findings);
}

static void handle_request(const struct gate *gate, const int64_t *image, size_t rank) {
    dynshape_shape shapes[MOST_SLOTS] = {{NULL, 0}};
    int64_t bindings[MOST_DIMS];
    shapes[gate->image_slot] = (dynshape_shape){image, rank};
    if (dynshape_fits(gate->spec, shapes, bindings)) {
        printf("200 a batch of %" PRId64 "\n", bindings[gate->batch_dim]);
    } else {
        refuse(gate, shapes);
    }
}

int main(int argc, char **argv) {
    struct gate gate = {NULL, 0, 0};
    const bool is_open = argc == 2 && open_gate(&gate, argv[1]);
    if (is_open) {
        handle_request(&gate, (const int64_t[]){8, 3, 224, 224}, 4);
        handle_request(&gate, (const int64_t[]){100, 3, 224, 224}, 4);
        handle_request(&gate, (const int64_t[]){8, 3, 224, 50}, 4);
    } else {
        (void)fputs("usage: admit_request examples/vision.json\n", stderr);
    }
    dynshape_spec_free(gate.spec);
    return is_open ? 0 : 2;
}
