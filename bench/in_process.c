/* usage: in_process SPEC DECODER_SPEC
 * Prints, as JSON, the seconds that one call takes for dynshape and for its peers in C. */
#include "base/file.h"
#include "decoder.h"

#include <cJSON.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { ROUNDS = 41, LOADS = 2000, CHECKS = 200000 };

struct workload {
    struct buffer text;
    dynshape_spec *decoder;
    int64_t sizes[DECODER_SLOTS][4];
    dynshape_shape shapes[DECODER_SLOTS];
    int64_t bindings[DECODER_DIMS];
};

static bool load(struct workload *work) {
    dynshape_findings *findings = NULL;
    dynshape_spec *spec = NULL;
    const bool is_loaded = dynshape_findings_new(&findings) == DYNSHAPE_OK &&
                           dynshape_spec_load(work->text.bytes, work->text.length, NULL, findings,
                                              &spec) == DYNSHAPE_OK;
    dynshape_spec_free(spec);
    dynshape_findings_free(findings);
    return is_loaded;
}

static bool parse(struct workload *work) {
    cJSON *tree = cJSON_Parse(work->text.bytes);
    const bool is_parsed = tree != NULL;
    cJSON_Delete(tree);
    return is_parsed;
}

static bool check_by_slot(struct workload *work) {
    return dynshape_fits(work->decoder, work->shapes, work->bindings);
}

static bool check_by_hand(struct workload *work) {
    return decoder_fits(work->shapes, work->bindings);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void make_request(struct workload *work) {
    static const int64_t shapes[][4] = {{4, 3}, {4, 103}, {4, HEADS, 100, HEAD_SIZE}};
    for (size_t slot = 0; slot < DECODER_SLOTS; slot++) {
        memcpy(work->sizes[slot], shapes[slot < 2 ? slot : 2], sizeof shapes[0]);
        work->shapes[slot] = (dynshape_shape){work->sizes[slot], slot < 2 ? 2 : 4};
    }
}

/* The contenders take turns, and each keeps its best round. */
static bool measure(struct workload *work) {
    struct {
        const char *name;
        bool (*call)(struct workload *);
        int calls;
        double best;
    } contenders[] = {{"load", load, LOADS, 1},
                      {"parse", parse, LOADS, 1},
                      {"by_slot", check_by_slot, CHECKS, 1},
                      {"by_hand", check_by_hand, CHECKS, 1}};
    for (size_t turn = 0; turn < ROUNDS * COUNT_OF(contenders); turn++) {
        const size_t i = turn % COUNT_OF(contenders);
        const double start = now();
        for (int call = 0; call < contenders[i].calls; call++) {
            if (!contenders[i].call(work)) {
                return false;
            }
        }
        const double seconds = (now() - start) / contenders[i].calls;
        contenders[i].best = seconds < contenders[i].best ? seconds : contenders[i].best;
    }
    for (size_t i = 0; i < COUNT_OF(contenders); i++) {
        printf("%s\"%s\": %g", i ? ", " : "{", contenders[i].name, contenders[i].best);
    }
    puts("}");
    return true;
}

int main(int argc, char **argv) {
    struct workload work = {0};
    make_request(&work);
    const bool is_measured =
        argc == 3 && read_file(argv[1], DYNSHAPE_MAX_DOCUMENT_BYTES, &work.text) == DYNSHAPE_OK &&
        dynshape_spec_load_file(argv[2], NULL, &work.decoder) == DYNSHAPE_OK &&
        dynshape_slot_count(work.decoder) == DECODER_SLOTS &&
        dynshape_dim_count(work.decoder) == DECODER_DIMS && measure(&work);
    if (!is_measured) {
        (void)fputs("in_process: a spec did not load, or the request did not fit\n", stderr);
    }
    buffer_free(&work.text);
    dynshape_spec_free(work.decoder);
    return !is_measured;
}
