/* Proves a model against its spec, as a server might before it takes requests. */
#include <dynshape/dynshape.h>
#include <stdio.h>

static void print_proof(const dynshape_proof *proof) {
    const dynshape_model_output *output = NULL;
    puts(proof->summary);
    if (proof->counterexample) {
        printf("%s breaks %s\n", proof->counterexample,
               proof->node_name ? proof->node_name : "the model");
        return;
    }
    for (size_t i = 0; (output = dynshape_proof_output(proof, i)); i++) {
        printf("%s: %s\n", output->name, output->shape);
    }
}

int main(int argc, char **argv) {
    if (argc != 3) {
        (void)fputs("usage: verify_model MODEL SPEC\n", stderr);
        return 2;
    }
    dynshape_findings *findings = NULL;
    dynshape_model *model = NULL;
    dynshape_spec *spec = NULL;
    dynshape_proof *proof = NULL;
    dynshape_status status = dynshape_findings_new(&findings);
    if (status == DYNSHAPE_OK) {
        status = dynshape_model_open(argv[1], NULL, findings, &model);
    }
    if (status == DYNSHAPE_OK) {
        status = dynshape_spec_load_file(argv[2], findings, &spec);
    }
    if (status == DYNSHAPE_OK) {
        status = dynshape_verify(model, spec, NULL, findings, &proof);
    }

    for (size_t i = 0; i < dynshape_findings_count(findings); i++) {
        const dynshape_finding *finding = dynshape_findings_get(findings, i);
        (void)fprintf(stderr, "%s: %s\n", finding->rule->name, finding->message);
    }
    if (proof) {
        print_proof(proof);
    } else {
        (void)fprintf(stderr, "no verdict: %s\n", dynshape_status_message(status));
    }

    /* DYNSHAPE_OK is not enough: "undecided" has it too. */
    const bool holds = proof && proof->verdict == DYNSHAPE_PROOF_HOLDS;
    dynshape_proof_free(proof);
    dynshape_spec_free(spec);
    dynshape_model_free(model);
    dynshape_findings_free(findings);
    return holds ? 0 : 1;
}
